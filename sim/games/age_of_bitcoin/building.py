"""From a rule set to the rules record, and the checks that make that safe."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from statistics import median, median_low

from sim.games.age_of_bitcoin.components import ERAS, MAX_RING, Card, Character, Rules
from sim.games.age_of_bitcoin.state import MAX_DECK, MAX_EXPERIENCE, ROWS, SEATS, Asset, Kind
from sim.games.age_of_bitcoin.tables import LESSON_COLUMNS, LEVEL_COLUMNS, SMALL_SIDE, TRACK_NAMES, TRUST_COLUMNS
from sim.games.age_of_bitcoin.vocabulary import LEVEL_PERK, VARYING_PERK, Count, Gain, Perk, Trigger
from sim.rules.effects import NONE, Ability, Effect
from sim.rules.ruleset import Problem, Row, RuleSet
from sim.support.errors import fold

KINDS = tuple(kind.name.lower().replace("_", "-") for kind in Kind)
_TOKENS = {Asset.BITCOIN: "bitcoin", Asset.GOLD: "gold"}


def side_key(ruleset: RuleSet, name: str, players: int) -> str:
    """The setting that stands for `name` on the side of the boards that this many players use."""
    return name + SMALL_SIDE if players <= 2 and name + SMALL_SIDE in ruleset.settings else name


def _on_side(ruleset: RuleSet, players: int) -> RuleSet:
    return replace(ruleset, settings={name: ruleset[side_key(ruleset, name, players)] for name in ruleset.settings})


def build_rules(ruleset: RuleSet, players: int) -> Rules:
    rules, side = Rules(), _on_side(ruleset, players)
    side.copy_settings(rules)
    _build_boards(side, rules)
    _build_cards(ruleset, rules)
    _build_scoring(rules)
    _build_tag_appeal(rules)
    for index, row in enumerate(ruleset.tables["characters"]):
        character = rules.characters[index]
        _build_character(row, character)
        character.card = rules.investment_count + index
        _set_ability(rules.cards[character.card], ruleset.ability("characters", row))
    return rules


def _build_boards(side: RuleSet, rules: Rules) -> None:
    rules.market_size = len(side["bitcoin_fees"])
    rules.seller_fees[:] = rules.bitcoin_fees if side["seller_fee"] == "added" else -rules.bitcoin_fees
    rules.seller_fees_before[1:], rules.lowest_seller_fee = rules.seller_fees.cumsum(), int(rules.seller_fees.min())
    rules.fomo_top[:] = side["fomo_tracks"]
    for asset, name in _TOKENS.items():
        for step in set(side[f"{name}_price_icons"]):
            rules.icons_up_to[asset, step:] += 1
    levels = side["global_trust_levels"]
    rules.trust_level_at[:] = [bisect_right(levels, space) for space in range(MAX_RING + 1)]
    rules.locked_from = levels[-1] if side["global_trust_lock"] == "level 4" else rules.global_trust_top
    rules.lowest_payment_level = min(side["bitcoin_payment_levels"])
    rules.machines_for_sale = len(side["machine_prices"])
    for machines, icon in enumerate(side["machine_icons"]):
        rules.mining_faces[machines] = icon - 1 if side["mining_roll"] == "below" else icon
    rules.investment_crash_bitcoin_rises = 1 if side["investment_crash_bitcoin"] == "once" else 2
    rules.selling_lowers_price = side["selling_moves_price"] == "down"
    rules.crash_closes_action = side["crashed_action"] == "closed"
    rules.purchases_raise_global_trust = side["global_trust_gain"] == "learning and purchases"


def _build_cards(ruleset: RuleSet, rules: Rules) -> None:
    tables, tags = ruleset.tables, ruleset.names("tags")
    rules.investment_count, rules.learning_count = len(tables["investments"]), len(tables["learning"])
    rules.news_count, rules.fomo_count, rules.tag_count = len(tables["news"]), len(tables["fomo"]), len(tags)
    for index, row in enumerate(tables["investments"]):
        card = rules.cards[index]
        card.era, card.price, card.points = row["era"] - 1, row["price"], row["points"]
        card.income, card.maintenance = row["income"], row["maintenance"]
        rules.era_cards[card.era, rules.era_size[card.era]] = index
        rules.era_size[card.era] += 1
        for tag in {tags.index(name) for name in row["tags"]}:
            card.tags |= 1 << tag
            rules.tag_share[tag] += 1 / rules.investment_count
        _set_ability(card, ruleset.ability("investments", row))
        if ruleset["tag_bonus"] == "once":
            for effect in filter(_is_group_bonus, card.ability.effects):
                effect.limit = min(effect.limit, abs(effect.amount))
    for learning, row in zip(rules.learning, tables["learning"], strict=False):
        learning.price, learning.experience = row["price"], row["experience"]
        learning.lessons[:] = [row[column] for column in LESSON_COLUMNS]
    for index, row in enumerate(tables["news"]):
        rules.news[index] = ruleset.ability("news", row, "effect")
    for index, row in enumerate(tables["fomo"]):
        rules.fomo_cards[index] = [row[name] for name in TRACK_NAMES]


def _build_scoring(rules: Rules) -> None:
    first, second = rules.majority_points
    rules.majority_award[0, 1], rules.majority_award[1, 1] = first, second
    for tied in range(2, SEATS + 1):
        rules.majority_award[0, tied] = (first + second) // tied
    # The median, so that one odd card does not move the yardstick.
    markup = int(rules.inflation[-1])
    late_cards = [rules.cards[card] for card in rules.era_cards[-1, : rules.era_size[-1]]]
    rules.typical_price = max(1, median_low(card.price for card in late_cards) + markup)
    rules.per_typical_price = 1 / rules.typical_price
    rules.typical_points = float(median(card.points + card.ability.count for card in late_cards))
    rates = (
        rules.typical_points / rules.typical_price,
        rules.gold_points / (rules.gold_price + markup + 1),
        rules.bitcoin_points / (rules.bitcoin_price + markup + 1),
    )
    rules.points_per_kept_dollar = 1 / rules.cash_per_point
    rules.points_per_dollar = max(rules.points_per_kept_dollar, *rates)


def _build_tag_appeal(rules: Rules) -> None:
    late_cards = [rules.cards[card] for card in rules.era_cards[-1, : rules.era_size[-1]]]
    appeal = [0.0] * rules.tag_count
    for card in late_cards:
        for effect in card.ability.effects[: card.ability.count]:
            if effect.trigger == Trigger.GAME_END and effect.per >= Count.TAG:
                appeal[effect.per - Count.TAG] += effect.amount / (effect.each + effect.other_count) / len(late_cards)
    for card in rules.cards[: rules.investment_count]:
        total = sum(points for tag, points in enumerate(appeal) if card.tags >> tag & 1)
        card.tag_appeal = round(100 * max(-1, min(1, total)))


def _is_group_bonus(effect: Effect) -> bool:
    return effect.trigger == Trigger.GAME_END and effect.per >= Count.TAG and effect.each > 1


def _set_ability(card: Card, ability: Ability) -> None:
    card.ability = ability
    for effect in ability.effects[: ability.count]:
        card.hooks |= 1 << effect.trigger
        low_is_good = effect.trigger == Trigger.ALWAYS and effect.what == Perk.MINING_ROLL
        card.has_drawback |= effect.amount > 0 if low_is_good else effect.amount < 0
        if effect.trigger == Trigger.ALWAYS:
            card.hooks |= (Count.LEVEL in (effect.per, effect.test)) << LEVEL_PERK
            is_steady = {effect.per, effect.test} <= {NONE, Count.LEVEL} and not effect.other_count
            card.hooks |= (not is_steady) << VARYING_PERK
        elif effect.what == Gain.POINTS or (effect.what == Gain.CASH and effect.trigger == Trigger.INCOME):
            for counter in (effect.per, effect.test, *effect.others.tolist()):
                if counter >= Count.TAG:
                    card.counted_tags |= 1 << (counter - Count.TAG)


def levels_of(row: Row) -> tuple[int, ...]:
    """The experience at which each of a character's levels begins."""
    return (0, *takewhile(bool, (row[column] for column in LEVEL_COLUMNS)))


def _build_character(row: Row, character: Character) -> None:
    levels = levels_of(row)
    character.cash, character.top_experience = row["cash"], levels[-1]
    character.trust[:] = [row[column] for column in TRUST_COLUMNS]
    for asset, name in _TOKENS.items():
        character.tokens[asset] = row[name]
    character.level_at[:] = [bisect_right(levels, experience) - 1 for experience in range(MAX_EXPERIENCE + 1)]
    character.income[: len(levels)] = row["income"]
    character.points[: len(levels)] = row["points"]


def problems(ruleset: RuleSet, players: int) -> Iterator[Problem]:
    side = _on_side(ruleset, players)
    for name, allowed in _board_faults(side):
        found = ruleset.declared_settings[name].column.show(side[name])
        yield Problem(side_key(ruleset, name, players), f"found {found}; allowed: {allowed}.")
    yield from _deck_problems(side)
    for row in ruleset.tables["characters"]:
        for column, allowed in _character_faults(row, ruleset["max_trust"]):
            found = ruleset.declared_tables["characters"].by_name[column].show(row[column])
            yield Problem(f"characters.{row['name']}.{column}", f"found {found}; allowed: {allowed}.")
    if ruleset["mode"] == "first game" and not any(row["first_game"] for row in ruleset.tables["characters"]):
        yield Problem("characters", "found no row with first_game = yes, which the mode 'first game' needs.")


def _rises(numbers: tuple[int, ...]) -> bool:
    return all(first < second for first, second in pairwise(numbers))


def _board_faults(side: RuleSet) -> Iterator[tuple[str, str]]:
    spaces = len(side["bitcoin_fees"])
    for name in ("market_start", "market_refill", "market_removal"):
        if side[name] >= spaces:
            yield name, f"less than the market's {spaces} spaces, which is the number of Bitcoin fees"
    if side["bitcoin_tokens"] < side["market_start"]:
        yield "bitcoin_tokens", f"at least market_start, {side['market_start']}"
    for asset, name in _TOKENS.items():
        low, high = side[f"{name}_price_range"]
        if low > high:
            yield f"{name}_price_range", "the lowest price, then the highest"
        elif not low <= side[f"{name}_price"] <= high:
            yield f"{name}_price", f"{low} to {high}, the price range"
        top = side["fomo_tracks"][asset]
        if any(step >= top for step in side[f"{name}_price_icons"]):
            yield f"{name}_price_icons", f"steps below the crash, which is step {top}"
    levels = side["global_trust_levels"]
    if not _rises(levels) or levels[-1] > side["global_trust_top"]:
        yield "global_trust_levels", f"rising spaces up to the ring's last, {side['global_trust_top']}"
    if len(side["machine_icons"]) != len(side["machine_prices"]) + 1:
        yield "machine_icons", f"{len(side['machine_prices']) + 1} icons, one more than machine_prices"


def _deck_problems(side: RuleSet) -> Iterator[Problem]:
    shown = ROWS * side["investment_columns"]
    for era in range(1, ERAS + 1):
        count = sum(row["era"] == era for row in side.tables["investments"])
        if not shown <= count <= MAX_DECK:
            yield Problem("investments", f"found {count} cards of era {era}; allowed: {shown} to {MAX_DECK}.")
    shown, count = ROWS * side["learning_columns"], len(side.tables["learning"])
    if count < shown:
        yield Problem("learning", f"found {count} cards; allowed: at least {shown}, to fill the board.")
    taken = set(map(fold, KINDS))
    for table in ("investments", "learning"):
        for name in side.names(table):
            if fold(name) in taken:
                yield Problem(f"{table}.{name}", "found a name that another card or a kind of move has; rename it.")
            taken.add(fold(name))


def _character_faults(row: Row, max_trust: int) -> Iterator[tuple[str, str]]:
    levels = levels_of(row)
    for column, (lower, level) in zip(LEVEL_COLUMNS, pairwise(levels), strict=False):
        if level <= lower:
            yield column, f"more than the level before, which begins at {lower}"
    for column in LEVEL_COLUMNS[len(levels) :]:
        if row[column]:
            yield column, f"0, since the character has no {LEVEL_COLUMNS[len(levels) - 1]}"
    for column in ("income", "points"):
        if len(row[column]) != len(levels):
            yield column, f"{len(levels)} numbers, one for each level"
    for column in TRUST_COLUMNS:
        if row[column] > max_trust:
            yield column, f"at most max_trust, {max_trust}"
    for name in _TOKENS.values():
        if row[name] > row[f"{name}_trust"]:
            yield name, f"at most the character's {name}_trust, {row[f'{name}_trust']}"
