"""Fills the rules record from a rule set that has no problems."""

from collections.abc import Sequence
from itertools import accumulate, combinations, takewhile

from sim.games.skymines.components import Plan, Reward, Rules
from sim.games.skymines.play.rewards import FIRST_DEPOSIT_COUNTER
from sim.games.skymines.ruleset.tables import KIND_NAMES, SEAT_DECKS, STACK_NAMES, START, TILE
from sim.games.skymines.ruleset.vocabulary import CATEGORY_NAMES
from sim.games.skymines.state import (
    CARD_LETTERS,
    COMPANY_NAMES,
    FIXED_CLAUSES,
    MIN_SEATS,
    NOTHING,
    PERKS,
    RESOURCES,
    Category,
    Gain,
    Kind,
    Perk,
    Stack,
)
from sim.language.records import Array
from sim.rules.effects import NONE, Ability, Effect
from sim.rules.ruleset import Row, RuleSet


def build_rules(ruleset: RuleSet, players: int) -> Rules:
    rules = Rules()
    ruleset.copy_settings(rules)
    rules.marker_count = ruleset["markers"][players - MIN_SEATS]
    rules.tank_end = _lab_track(ruleset.tables["tank"], rules.tank_coins)
    rules.screens = _lab_track(ruleset.tables["research"], rules.research_coins)
    for add in (_cards, _decks, _plans, _tokens, _tracks, _spaces, _stations, _map):
        add(ruleset, rules)
    return rules


def clauses(ability: Ability) -> list[Effect]:
    return ability.effects[: ability.count]


def cards_in(ruleset: RuleSet, *decks: str) -> list[int]:
    rows = enumerate(ruleset.tables["cards"])
    return [card for card, row in rows if row["deck"] in decks for _ in range(row["copies"])]


def perks_of(ruleset: RuleSet, track: Row, column: str) -> list[int]:
    effects = clauses(ruleset.ability("tracks", track, column))
    return [sum(effect.amount for effect in effects if effect.what == perk) for perk in range(PERKS)]


def _position(names: Sequence[str], name: str) -> int:
    return names.index(name) if name else NOTHING


def _fill(target: Array, values: Sequence[int]) -> None:
    target[: len(values)] = values


def _read_reward(ability: Ability, reward: Reward) -> None:
    effects = clauses(ability)
    fixed = list(takewhile(lambda effect: effect.per == NONE and effect.test == NONE, effects[:FIXED_CLAUSES]))
    reward.fixed_count, reward.rest.count = len(fixed), len(effects) - len(fixed)
    _fill(reward.what, [effect.what for effect in fixed])
    _fill(reward.amount, [effect.amount for effect in fixed])
    reward.rest.effects[: reward.rest.count] = effects[len(fixed) :]


def _lab_track(rows: list[Row], coins: Array) -> int:
    for row in sorted(rows, key=lambda row: row["position"]):
        coins[row["position"] :] = row["coins"]
    return max(row["position"] for row in rows)


def _cards(ruleset: RuleSet, rules: Rules) -> None:
    for row, card in zip(ruleset.tables["cards"], rules.cards, strict=False):
        card.kind = KIND_NAMES.index(row["kind"])
        card.value, card.cost, card.copies = row["value"], row["cost"], row["copies"]
        card.category = NOTHING
        if card.kind <= Kind.ENERGY:
            card.category, card.counts = card.kind, card.value
        elif card.kind in (Kind.RESEARCH, Kind.FIELD):
            card.category, card.counts = Category.SCIENTISTS, 1
        if row["company"]:
            card.company, card.shares = COMPANY_NAMES.index(row["company"]), row["shares"]
        _read_reward(ruleset.ability("cards", row), card.reward)
        counted = [effect.per - FIRST_DEPOSIT_COUNTER for effect in clauses(card.reward.rest)]
        card.surveys = max([NOTHING, *counted])
        card.listed_as = rules.listed_cards
        rules.listed_cards += row["deck"] != TILE


def _decks(ruleset: RuleSet, rules: Rules) -> None:
    letters = [cards_in(ruleset, letter) for letter in CARD_LETTERS]
    _fill(rules.deck, [card for letter in letters for card in letter])
    _fill(rules.letter_start, list(accumulate(map(len, letters), initial=0)))
    for seat, deck in enumerate(SEAT_DECKS):
        cards = cards_in(ruleset, START, deck)
        rules.start_count[seat] = len(cards)
        _fill(rules.start_cards[seat], cards)
    surcharges = [coins for coins in reversed(ruleset["surcharges"]) for _ in range(rules.display_rows)]
    rules.display_size = len(surcharges)
    _fill(rules.surcharge, surcharges)


def _read_plan(ruleset: RuleSet, table: str, row: Row, plan: Plan) -> None:
    needs = clauses(ruleset.ability(table, row, "needs"))
    plan.need_count = len(needs)
    _fill(plan.need, [need.what for need in needs])
    _fill(plan.amount, [need.amount for need in needs])
    pairs = combinations(sorted(need.what for need in needs), 2)
    plan.needs_compete = any(low == high or (low < RESOURCES and high == Category.ANY_RESOURCE) for low, high in pairs)
    _read_reward(ruleset.ability(table, row, "reward"), plan.reward)


def _plans(ruleset: RuleSet, rules: Rules) -> None:
    stacks: list[list[int]] = [[] for _ in Stack]
    for number, row in enumerate(ruleset.tables["plans"]):
        plan = rules.plans[number]
        plan.stack = STACK_NAMES.index(row["stack"])
        stacks[plan.stack].append(number)
        _read_plan(ruleset, "plans", row, plan)
    _fill(rules.plan_stacks, [plan for stack in stacks for plan in stack])
    _fill(rules.stack_start, list(accumulate(map(len, stacks), initial=0)))


def _tokens(ruleset: RuleSet, rules: Rules) -> None:
    cards = ruleset.names("cards")
    for number, row in enumerate(ruleset.tables["tokens"]):
        token = rules.tokens[number]
        token.plan = len(ruleset.tables["plans"]) + number
        _read_plan(ruleset, "tokens", row, rules.plans[token.plan])
        _fill(token.collected, [cards.index(name) for name in row["collected"]])
        _fill(token.gift, [row[name.lower()] for name in COMPANY_NAMES])
        token.gift[Gain.HELIUM], token.gift[Gain.COINS] = row["helium"], row["coins"]


def _tracks(ruleset: RuleSet, rules: Rules) -> None:
    boards = [row["board"].casefold() for row in ruleset.tables["tracks"]]
    rules.track_count = len(boards)
    for row, track in zip(ruleset.tables["tracks"], rules.tracks, strict=False):
        track.board, track.length = boards.index(row["board"].casefold()), row["length"]
        for space in row["shares_at"]:
            track.shares[space:] += 1
        for space, coins in zip(row["tolls_after"], row["tolls"], strict=True):
            track.toll[space] = coins
            track.tolls_paid[space + 1 :] += coins
        _fill(track.threshold_after, row["thresholds_after"])
        _fill(track.threshold_coins, row["threshold_coins"])
        track.perks[:] = [perks_of(ruleset, row, column) for column in ("first_bonus", "second_bonus")]
        for upgrade, added in zip(
            track.upgrades, (track.perks[0], (track.perks[1] - track.perks[0]).clip(0)), strict=True
        ):
            upgrade.resources, upgrade.discount = float(added[:RESOURCES].sum()), float(added[Perk.DISCOUNT])
            upgrade.other_perks = float(added.sum()) - upgrade.resources - upgrade.discount
        shares_ahead = track.shares[track.length] - track.shares[: track.length]
        _fill(track.shares_per_step, shares_ahead / range(track.length, 0, -1))
        for space in sorted(row["shares_at"], reverse=True):
            _fill(track.to_share, range(space, 0, -1))


def _spaces(ruleset: RuleSet, rules: Rules) -> None:
    rows, cards, tracks = ruleset.tables["spaces"], ruleset.names("cards"), ruleset.names("tracks")
    rules.space_count = len(rows)
    for number, row in enumerate(rows):
        space = rules.spaces[number]
        space.cost, reward = row["cost"], ruleset.ability("spaces", row)
        _read_reward(reward, space.reward)
        effects = clauses(reward)
        space.buys = any(effect.what == Gain.BUY_CARD for effect in effects)
        space.sale_premium = max((e.amount for e in effects if e.what == Gain.SELL_CARD), default=NOTHING)
        space.majority, space.tile = _position(CATEGORY_NAMES, row["majority"]), _position(cards, row["tile"])
        if row["track"]:
            track, level = rules.tracks[tracks.index(row["track"])], row["threshold"] - 1
            track.spaces[level] |= 1 << number
            track.upgrades[level].spaces += 1
            space.same_track = sum(1 << other for other, twin in enumerate(rows) if twin["track"] == row["track"])
        else:
            rules.board_spaces |= 1 << number


def _stations(ruleset: RuleSet, rules: Rules) -> None:
    for row in ruleset.tables["companies"]:
        station = rules.stations[COMPANY_NAMES.index(row["company"])]
        station.sector = ruleset.names("sectors").index(row["station"])
        station.preset_track = _position(ruleset.names("tracks"), row["track"])
    for row in sorted(ruleset.tables["stations"], key=lambda row: row["column"]):
        station = rules.stations[COMPANY_NAMES.index(row["company"])]
        _fill(station.icons[station.columns], row["icons"])
        station.length[station.columns] = len(row["icons"])
        station.columns += 1
        station.outposts += len(row["icons"])
        station.all_icons += sum(row["icons"])


def _map(ruleset: RuleSet, rules: Rules) -> None:
    names, stations = ruleset.names("sectors"), {station.sector for station in rules.stations}
    rules.sector_count = len(names)
    for number, row in enumerate(ruleset.tables["sectors"]):
        sector = rules.sectors[number]
        sector.deposits, reward = row["deposits"], ruleset.ability("sectors", row, "reward")
        _read_reward(reward, sector.reward)
        for effect in clauses(reward) if number not in stations else ():
            rules.mean_sector_reward[effect.what] += effect.amount / (len(names) - len(stations))
    for row in ruleset.tables["borders"]:
        ends = names.index(row["sector"]), names.index(row["neighbour"])
        for origin, target in (ends, ends[::-1]):
            # No border leads into a station.
            bit = 0 if target in stations else 1 << target
            if row["border"] == "single":
                rules.sectors[origin].single |= bit
            else:
                rules.sectors[origin].double |= bit
