"""What a player makes of the table before choosing: what cash, tokens and majorities are worth, in final WP."""

from typing import Annotated

import numpy as np

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.state import ASSETS, MAX_TRUST, ROUNDS, SEATS, Asset, Seat, State, room
from sim.kernels import kernel
from sim.records import Array, Record
from strategies.age_of_bitcoin.style import Style

CASH = ASSETS  # its place among the majorities
_STEPS_AHEAD = 3  # of a FOMO track, that a trader looks at
_PULL_TO_USUAL_PRICE = 0.3


# The chance of ending ahead of a rival, by how much play is left and by today's lead. A tie is less than even.
_LEADS = np.arange(-MAX_TRUST, MAX_TRUST + 1)
_DOUBT = np.array([1.2 + 0.5 * acting for acting in range(SEATS)] + [2.2 + 1.5 * later for later in range(1, ROUNDS)])
_AHEAD = np.clip(0.4 + _LEADS / _DOUBT[:, None], 0, 1)
_DOLLARS_AS_A_PIECE = 4
# Of ending at the top level, by today's level and then once it is locked.
_CHANCE_OF_FULL_TRUST = np.array([0, 0.02, 0.08, 0.25, 0.7, 1])


class Outlook(Record):
    later: int  # rounds after this one
    budget: float  # cash, and the income that can still be spent
    dollar: float  # WP for a dollar, given what else it could buy
    spare_dollar: float  # the same when nothing else is wanted: in the last round, little
    late_dollar: float  # WP for a dollar received in a later round
    income: float  # WP for a dollar of income in every round left
    upkeep_risk: float  # WP at stake in being unable to pay maintenance
    doubt: int  # a row of _AHEAD
    for_first: float  # WP for passing the best rival in a majority
    for_second: float
    first: Annotated[Array, "i4", (ASSETS + 1,)]  # the best rival's holding
    second: Annotated[Array, "i4", (ASSETS + 1,)]
    price: Annotated[Array, "f8", (ASSETS,)]
    token: Annotated[Array, "f8", (2,)]


@kernel
def larger(first: float, second: float) -> float:
    """One instruction, where `max` also has to mind NaN."""
    return first if first > second else second


@kernel
def clamp(value: float, low: float, high: float) -> float:
    value = value if value < high else high
    return larger(value, low)


@kernel
def _printed_income(rules: Rules, seat: Seat) -> int:
    return rules.characters[seat.character].income[seat.level] + seat.card_income


@kernel
def look(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook) -> None:
    later = outlook.later = ROUNDS - 1 - state.round
    outlook.price[Asset.BITCOIN] = state.market.price + rules.bitcoin_fees[state.market.tokens]
    outlook.price[Asset.GOLD], outlook.price[Asset.INVESTMENT] = state.gold_price, rules.typical_price
    outlook.budget = float(seat.cash + later * max(0, _printed_income(rules, seat)))
    outlook.token[Asset.BITCOIN] = style.bitcoin * _bitcoin_points(state, rules, later)
    outlook.token[Asset.GOLD] = style.gold * rules.gold_points
    _size_up_rivals(state, rules, style, outlook)
    kept, spent = style.cash * rules.points_per_kept_dollar, style.thrift * rules.points_per_dollar
    outlook.late_dollar = spent * (1 + style.early_cash * max(0, later - 1) * 0.5)
    outlook.income = later * outlook.late_dollar + kept
    outlook.upkeep_risk = style.upkeep * crash_chance(state, rules, Asset.INVESTMENT)
    if later:
        # The more cash in hand, the less the last of it will buy.
        plenty = clamp(seat.cash * (0.5 / rules.typical_price), 0.0, 1.5)
        outlook.dollar = outlook.spare_dollar = spent * (1 + style.early_cash * later - style.plenty * (plenty - 0.5))
        _speculate(state, rules, outlook, Asset.BITCOIN, style.bitcoin_trading, rules.bitcoin_price)
        _speculate(state, rules, outlook, Asset.GOLD, style.gold_trading, rules.gold_price)
    else:
        outlets = 0.0
        for asset in range(ASSETS):
            outlets += room(seat, asset) * outlook.price[asset]
        outlook.spare_dollar = kept
        outlook.dollar = max(kept, spent * clamp(outlets / (seat.cash + 1), 0.0, 1.0))
        # A card sold now cannot be replaced.
        outlook.upkeep_risk *= 1 + rules.typical_points
        _size_up_purses(state, rules, seat, outlook)


@kernel
def _size_up_rivals(state: State, rules: Rules, style: Style, outlook: Outlook) -> None:
    for asset in range(ASSETS):
        first = second = 0
        for step in range(1, SEATS):
            held = state.seats[(state.active + step) & (SEATS - 1)].held[asset]
            first, second = max(first, held), max(second, min(first, held))
        outlook.first[asset], outlook.second[asset] = first, second
    weight = style.majorities * (1 - 0.12 * outlook.later)
    outlook.for_first = weight * (rules.majority_points[0] - rules.majority_points[1])
    outlook.for_second = weight * rules.majority_points[1]
    outlook.doubt = SEATS - 1 + outlook.later if outlook.later else max(0, rules.players - 1 - state.rested)


@kernel
def _size_up_purses(state: State, rules: Rules, seat: Seat, outlook: Outlook) -> None:
    """The cash to keep in the last round to draw level with the two richest rivals."""
    first = second = 0
    for other in range(rules.players):
        rival = state.seats[other]
        # A rival who is still acting will spend most of it.
        cash = (rival.cash if rival.resting else rival.cash >> 2) + _printed_income(rules, rival)
        cash *= other != state.active
        first, second = max(first, cash), max(second, min(first, cash))
    outlook.first[CASH] = first - _printed_income(rules, seat)
    outlook.second[CASH] = second - _printed_income(rules, seat)


@kernel
def majority(outlook: Outlook, asset: int, held: int) -> float:
    """The WP to expect from a majority with so many pieces."""
    over_first = _AHEAD[outlook.doubt, MAX_TRUST + held - outlook.first[asset]]
    over_second = _AHEAD[outlook.doubt, MAX_TRUST + held - outlook.second[asset]]
    return outlook.for_first * over_first + outlook.for_second * over_second


@kernel
def _richer(outlook: Outlook, lead: int) -> float:
    return _AHEAD[outlook.doubt, max(0, min(2 * MAX_TRUST, MAX_TRUST + (lead + 2) // _DOLLARS_AS_A_PIECE))]


@kernel
def purse(seat: Seat, outlook: Outlook, cash: int) -> float:
    """What ending the round with so much cash is worth beyond its dollars: maintenance covered, and the majority."""
    worth = outlook.upkeep_risk * (cash >= seat.card_maintenance)
    if outlook.later == 0:
        worth += outlook.for_first * _richer(outlook, cash - outlook.first[CASH])
        worth += outlook.for_second * _richer(outlook, cash - outlook.second[CASH])
    return worth


@kernel
def crash_chance(state: State, rules: Rules, track: int) -> float:
    """Before this round is over."""
    steps_left = rules.fomo_top[track] - state.fomo[track]
    expected = 1.2 + 0.5 * (rules.players - state.rested)
    return clamp(0.5 + 0.3 * (expected - steps_left), 0.0, 1.0) * (steps_left > 0)


@kernel
def _bitcoin_points(state: State, rules: Rules, later: int) -> float:
    is_locked = state.global_trust >= rules.locked_from
    full_trust = _CHANCE_OF_FULL_TRUST[state.trust_level + is_locked] * (1 + 0.15 * later)
    return rules.bitcoin_points + clamp(full_trust, 0.0, 1.0) * (0.5 * rules.bitcoin_pair_points - rules.bitcoin_points)


@kernel
def _speculate(state: State, rules: Rules, outlook: Outlook, asset: int, trading: float, opening: int) -> None:
    """Blend a token's WP with what it will sell for, going by the icons and the crash ahead on its track."""
    marker, top = state.fomo[asset], rules.fomo_top[asset]
    reach = min(top, marker + _STEPS_AHEAD)
    steps = rules.icons_up_to[asset, reach] - rules.icons_up_to[asset, marker]
    steps -= rules.crash_price_drop * ((marker < top) & (reach == top))
    usual = opening + state.inflation + 1
    today = state.gold_price if asset == Asset.GOLD else state.market.price
    coming = outlook.price[asset] + steps * rules.price_step + _PULL_TO_USUAL_PRICE * (usual - today)
    outlook.token[asset] += trading * (coming * outlook.dollar - outlook.token[asset])
