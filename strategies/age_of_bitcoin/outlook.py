"""What a player makes of the table before choosing: what cash, tokens and majorities are worth, in final WP."""

from typing import Annotated

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.state import ASSETS, ROUNDS, TOP_TRUST_LEVEL, Asset, Seat, State, room
from sim.kernels import kernel
from sim.records import Array, Record
from strategies.age_of_bitcoin.style import Style

CASH = ASSETS  # its place among the majorities
_STEPS_AHEAD = 3  # of a FOMO track, that a trader looks at
_PULL_TO_USUAL_PRICE = 0.3


class Outlook(Record):
    later: int  # rounds after this one
    budget: float  # cash, and the income that can still be spent
    dollar: float  # WP for a dollar, given what else it could buy
    spare_dollar: float  # the same when nothing else is wanted: in the last round, little
    late_dollar: float  # WP for a dollar received in a later round
    income: float  # WP for a dollar of income in every round left
    upkeep_risk: float  # WP at stake in being unable to pay maintenance
    majority_weight: float
    sharpness: float  # the chance of staying ahead that one more piece adds
    first: Annotated[Array, "f8", (ASSETS + 1,)]  # the best rival's holding
    second: Annotated[Array, "f8", (ASSETS + 1,)]
    price: Annotated[Array, "f8", (ASSETS,)]
    token: Annotated[Array, "f8", (2,)]


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


@kernel
def _printed_income(rules: Rules, seat: Seat) -> int:
    return rules.characters[seat.character].income[seat.level] + seat.card_income


@kernel
def look(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook) -> None:
    later = outlook.later = ROUNDS - 1 - state.round
    outlook.price[Asset.BITCOIN] = state.market.price + rules.bitcoin_fees[state.market.tokens]
    outlook.price[Asset.GOLD], outlook.price[Asset.INVESTMENT] = state.gold_price, rules.typical_price
    outlook.budget = float(seat.cash + later * max(0, _printed_income(rules, seat)))
    kept, spent = 1 / rules.cash_per_point, style.thrift * rules.points_per_dollar
    outlook.late_dollar = spent * (1 + style.early_cash * max(0, later - 1) * 0.5)
    outlook.income = later * outlook.late_dollar + kept
    if later:
        outlook.dollar = outlook.spare_dollar = spent * (1 + style.early_cash * later)
    else:
        outlets = 0.0
        for asset in range(ASSETS):
            outlets += room(seat, asset) * outlook.price[asset]
        outlook.spare_dollar = kept
        outlook.dollar = max(kept, spent * clamp(outlets / (seat.cash + 1), 0.0, 1.0))
    at_stake = 0.4 if later else rules.typical_points * 0.6
    outlook.upkeep_risk = style.caution * at_stake * crash_chance(state, rules, Asset.INVESTMENT)
    _size_up_rivals(state, rules, seat, style, outlook)
    outlook.token[Asset.BITCOIN] = style.bitcoin * _bitcoin_points(state, rules, later)
    outlook.token[Asset.GOLD] = style.gold * rules.gold_points
    if later:
        _speculate(state, rules, outlook, Asset.BITCOIN, style.bitcoin_trading, rules.bitcoin_price)
        _speculate(state, rules, outlook, Asset.GOLD, style.gold_trading, rules.gold_price)


@kernel
def _size_up_rivals(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook) -> None:
    for asset in range(ASSETS):
        first = second = 0
        for other in range(rules.players):
            held = state.seats[other].held[asset] * (other != state.active)
            first, second = max(first, held), max(second, min(first, held))
        outlook.first[asset], outlook.second[asset] = first, second
    still_playing = rules.players - 1 - state.rested
    outlook.majority_weight = style.majorities / (1 + 0.25 * outlook.later)
    outlook.sharpness = 1 / (1.2 + 1.5 * outlook.later + 0.5 * max(0, still_playing))
    if outlook.later == 0:
        first = second = 0
        for other in range(rules.players):
            rival = state.seats[other]
            if other != state.active:
                # A rival who is still acting will spend most of it.
                lead = (rival.cash if rival.resting else rival.cash // 4) + _printed_income(rules, rival)
                first, second = max(first, lead), max(second, min(first, lead))
        outlook.first[CASH] = first - _printed_income(rules, seat)
        outlook.second[CASH] = second - _printed_income(rules, seat)


@kernel
def _placing(rules: Rules, over_first: float, over_second: float) -> float:
    """Expected majority WP, from the leads over the two best rivals. A tie is worse than an even chance."""
    top, runner_up = rules.majority_points[0], rules.majority_points[1]
    return (top - runner_up) * clamp(0.4 + over_first, 0.0, 1.0) + runner_up * clamp(0.4 + over_second, 0.0, 1.0)


@kernel
def majority(rules: Rules, outlook: Outlook, asset: int, held: int) -> float:
    over_first, over_second = held - outlook.first[asset], held - outlook.second[asset]
    return outlook.majority_weight * _placing(rules, over_first * outlook.sharpness, over_second * outlook.sharpness)


@kernel
def purse(rules: Rules, seat: Seat, outlook: Outlook, cash: int) -> float:
    """What ending the round with so much cash is worth beyond its dollars: maintenance covered, and the majority."""
    worth = -outlook.upkeep_risk * (cash < seat.card_maintenance)
    if outlook.later == 0:
        scale = 0.25 * outlook.sharpness
        placing = _placing(rules, (cash - outlook.first[CASH]) * scale, (cash - outlook.second[CASH]) * scale)
        worth += outlook.majority_weight * placing
    return worth


@kernel
def crash_chance(state: State, rules: Rules, track: int) -> float:
    """Before this round is over."""
    steps_left = rules.fomo_top[track] - state.fomo[track]
    expected = 1.2 + 0.5 * (rules.players - state.rested)
    return clamp(0.5 + 0.3 * (expected - steps_left), 0.0, 1.0) * (steps_left > 0)


@kernel
def _bitcoin_points(state: State, rules: Rules, later: int) -> float:
    if state.global_trust >= rules.locked_from:
        full_trust = 1.0
    elif state.trust_level == TOP_TRUST_LEVEL:
        full_trust = 0.75
    else:
        full_trust = 0.06 * state.trust_level * min(2, later + 1)
    return rules.bitcoin_points + full_trust * (0.5 * rules.bitcoin_pair_points - rules.bitcoin_points)


@kernel
def _speculate(state: State, rules: Rules, outlook: Outlook, asset: int, trading: float, opening: int) -> None:
    """Blend a token's WP with what it will sell for, going by the icons and the crash ahead on its track."""
    marker, top = state.fomo[asset], rules.fomo_top[asset]
    reach = min(top, marker + _STEPS_AHEAD)
    steps = rules.icons_up_to[asset, reach] - rules.icons_up_to[asset, marker]
    steps -= rules.crash_price_drop * ((marker < top) & (reach == top))
    usual = opening + rules.inflation[state.round] + 1
    today = state.gold_price if asset == Asset.GOLD else state.market.price
    coming = outlook.price[asset] + steps * rules.price_step + _PULL_TO_USUAL_PRICE * (usual - today)
    outlook.token[asset] += trading * (coming * outlook.dollar - outlook.token[asset])
