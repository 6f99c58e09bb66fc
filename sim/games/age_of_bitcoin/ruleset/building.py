"""Fills the rules record from a rule set that has no problems."""

from bisect import bisect_right
from dataclasses import replace
from itertools import takewhile
from statistics import median, median_low

from sim.games.age_of_bitcoin.components import MAX_RING, Card, Character, Rules
from sim.games.age_of_bitcoin.ruleset.tables import (
    LESSON_COLUMNS,
    LEVEL_COLUMNS,
    SMALL_SIDE,
    TRACK_NAMES,
    TRUST_COLUMNS,
)
from sim.games.age_of_bitcoin.ruleset.vocabulary import LEVEL_PERK, VARYING_PERK, Count, Gain, Perk, Trigger
from sim.games.age_of_bitcoin.state import MAX_EXPERIENCE, MAX_SEATS, Asset
from sim.rules.effects import NONE, Ability
from sim.rules.ruleset import Row, RuleSet

TOKENS = {Asset.BITCOIN: "bitcoin", Asset.GOLD: "gold"}


def side_key(ruleset: RuleSet, name: str, players: int) -> str:
    """The setting that stands for `name` on the side of the boards that this many players use."""
    return name + SMALL_SIDE if players <= 2 and name + SMALL_SIDE in ruleset.settings else name


def on_side(ruleset: RuleSet, players: int) -> RuleSet:
    return replace(ruleset, settings={name: ruleset[side_key(ruleset, name, players)] for name in ruleset.settings})


def build_rules(ruleset: RuleSet, players: int) -> Rules:
    rules, side = Rules(), on_side(ruleset, players)
    side.copy_settings(rules)
    _build_boards(side, rules)
    _build_cards(ruleset, rules)
    late_cards = [rules.cards[card] for card in rules.era_cards[-1, : rules.era_size[-1]]]
    _build_scoring(rules, late_cards)
    _build_tag_appeal(rules, late_cards)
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
    for asset, name in TOKENS.items():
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
    for index, (card, row) in enumerate(zip(rules.cards, tables["investments"], strict=False)):
        card.era, card.price, card.points = row["era"] - 1, row["price"], row["points"]
        card.income, card.maintenance = row["income"], row["maintenance"]
        rules.era_cards[card.era, rules.era_size[card.era]] = index
        rules.era_size[card.era] += 1
        for tag in {tags.index(name) for name in row["tags"]}:
            card.tags |= 1 << tag
            rules.tag_share[tag] += 1 / rules.investment_count
        _set_ability(card, ruleset.ability("investments", row))
        for effect in card.ability.effects if ruleset["tag_bonus"] == "once" else ():
            if effect.trigger == Trigger.GAME_END and effect.per >= Count.TAG and effect.each > 1:
                effect.limit = min(effect.limit, abs(effect.amount))
    for learning, row in zip(rules.learning, tables["learning"], strict=False):
        learning.price, learning.experience = row["price"], row["experience"]
        learning.lessons[:] = [row[column] for column in LESSON_COLUMNS]
    for index, row in enumerate(tables["news"]):
        rules.news[index] = ruleset.ability("news", row, "effect")
    for index, row in enumerate(tables["fomo"]):
        rules.fomo_cards[index] = [row[name] for name in TRACK_NAMES]


def _build_scoring(rules: Rules, late_cards: list[Card]) -> None:
    first, second = rules.majority_points
    rules.majority_award[0, 1], rules.majority_award[1, 1] = first, second
    for tied in range(2, MAX_SEATS + 1):
        rules.majority_award[0, tied] = (first + second) // tied
    # The median, so that one odd card does not move the yardstick.
    markup = int(rules.inflation[-1])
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


def _build_tag_appeal(rules: Rules, late_cards: list[Card]) -> None:
    appeal = [0.0] * rules.tag_count
    for card in late_cards:
        for effect in card.ability.effects[: card.ability.count]:
            if effect.trigger == Trigger.GAME_END and effect.per >= Count.TAG:
                appeal[effect.per - Count.TAG] += effect.amount / (effect.each + effect.other_count) / len(late_cards)
    for card in rules.cards[: rules.investment_count]:
        total = sum(points for tag, points in enumerate(appeal) if card.tags >> tag & 1)
        card.tag_appeal = round(100 * max(-1, min(1, total)))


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
    for asset, name in TOKENS.items():
        character.tokens[asset] = row[name]
    character.level_at[:] = [bisect_right(levels, experience) - 1 for experience in range(MAX_EXPERIENCE + 1)]
    character.income[: len(levels)] = row["income"]
    character.points[: len(levels)] = row["points"]
