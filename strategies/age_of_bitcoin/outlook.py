"""What a player makes of the table before choosing: what cash, tokens and majorities are worth."""

from typing import Annotated

import numpy as np

from sim.games.age_of_bitcoin.components import MAX_TRACK, Rules
from sim.games.age_of_bitcoin.state import ASSETS, MAX_TRUST, ROUNDS, SEATS, Asset, Seat, State, room
from sim.kernels import kernel
from sim.records import Array, Int64, Record
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.units import POINT, WHOLE, clamp, part, points, quotient, share, weighted

CASH = ASSETS  # its place among the majorities
_STEPS_AHEAD = 3  # of a FOMO track, that a trader looks at
_PULL_TO_USUAL_PRICE = share(0.3)
_DOLLARS_AS_A_PIECE = 4


def _chances(table: Array) -> Array:
    return np.rint(WHOLE * np.clip(table, 0, 1)).astype(np.int64)


# Of ending ahead of a rival, by how much play is left and by today's lead. A tie is less than even.
_LEADS = np.arange(-MAX_TRUST, MAX_TRUST + 1)
_DOUBT = np.array([1.2 + 0.5 * acting for acting in range(SEATS)] + [2.2 + 1.5 * later for later in range(1, ROUNDS)])
_AHEAD = _chances(0.4 + _LEADS / _DOUBT[:, None]).ravel()
# Of ending at the top level of global trust, by the rounds left, and by today's level or else its being locked.
_FULL_TRUST = _chances(np.outer(1 + 0.15 * np.arange(ROUNDS), [0, 0.02, 0.08, 0.25, 0.7, 1]))
# Of a crash before the round is over, by the players still acting and the steps left on the track.
_STEPS_LEFT, _STEPS_TO_COME = np.arange(MAX_TRACK + 1), 1.2 + 0.5 * np.arange(SEATS + 1)
_CRASH = _chances((0.5 + 0.3 * (_STEPS_TO_COME[:, None] - _STEPS_LEFT)) * (_STEPS_LEFT > 0))
_MAJORITY_WEIGHT = WHOLE * (1 - 0.12 * np.arange(ROUNDS))  # by the rounds left


class Outlook(Record):
    later: Int64  # rounds after this one
    dollar: Int64  # the worth of a dollar, given what else it could buy
    spare_dollar: Int64  # the same when nothing else is wanted: in the last round, little
    late_dollar: Int64  # of a dollar received in a later round
    income: Int64  # of a dollar of income in every round left
    upkeep_risk: Int64  # at stake in being unable to pay maintenance
    purse: Int64  # of the cash in hand
    level_pegging: Int64  # where `_AHEAD` has a lead of 0
    for_first: Int64  # for each unit of the chance of passing the best rival in a majority
    for_second: Int64
    token_majorities: Int64  # the share of their majorities that tokens are credited with
    cashing_in: Int64  # the share of its worth that a piece bought with the proceeds of a sale counts for
    first: Annotated[Array, "i8", (ASSETS + 1,)]  # the best rival's holding
    second: Annotated[Array, "i8", (ASSETS + 1,)]
    price: Annotated[Array, "i8", (ASSETS,)]
    piece: Annotated[Array, "i8", (ASSETS,)]  # the worth of a token, or of a typical card


@kernel
def printed_income(rules: Rules, seat: Seat) -> int:
    return rules.characters[seat.character].income[seat.level] + seat.card_income


@kernel
def look(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook) -> None:
    later = outlook.later = ROUNDS - 1 - state.round
    outlook.price[Asset.BITCOIN] = state.market.price + rules.bitcoin_fees[state.market.tokens]
    outlook.price[Asset.GOLD], outlook.price[Asset.INVESTMENT] = state.gold_price, rules.typical_price
    outlook.piece[Asset.BITCOIN] = share(style.bitcoin) * _bitcoin_points(state, rules, later)
    outlook.piece[Asset.GOLD] = points(style.gold) * rules.gold_points
    outlook.piece[Asset.INVESTMENT] = points(rules.typical_points)
    _size_up_rivals(state, rules, style, outlook)
    kept, spent = points(style.cash * rules.points_per_kept_dollar), points(style.thrift * rules.points_per_dollar)
    early = weighted(style.early_cash, spent)
    outlook.late_dollar = spent + early * max(0, later - 1) // 2
    outlook.income = later * outlook.late_dollar + kept
    outlook.upkeep_risk = share(style.upkeep) * crash_chance(state, rules, Asset.INVESTMENT)
    if later:
        # The more cash in hand, the less the last of it will buy.
        plenty = min(seat.cash, 3 * rules.typical_price) - rules.typical_price
        per_dollar = points(0.5 * style.plenty * rules.per_typical_price)
        outlook.dollar = outlook.spare_dollar = spent + early * later - plenty * per_dollar * spent // POINT
        _speculate(state, rules, outlook, Asset.BITCOIN, style.bitcoin_trading, rules.bitcoin_price)
        _speculate(state, rules, outlook, Asset.GOLD, style.gold_trading, rules.gold_price)
    else:
        outlets = 0
        for asset in range(ASSETS):
            outlets += room(seat, asset) * outlook.price[asset]
        outlook.spare_dollar = kept
        usable = quotient(spent * clamp(outlets, 0, seat.cash + 1), seat.cash + 1)
        outlook.dollar = max(kept, weighted(style.last_cash, usable))
        outlook.cashing_in = share(style.cashing_in)
        # A card sold now cannot be replaced.
        outlook.upkeep_risk = weighted(1 + rules.typical_points, outlook.upkeep_risk)
        _size_up_purses(state, rules, seat, outlook)
    outlook.purse = purse(seat, outlook, seat.cash)


@kernel
def _size_up_rivals(state: State, rules: Rules, style: Style, outlook: Outlook) -> None:
    one, two, three = _rival(state, 1).held, _rival(state, 2).held, _rival(state, 3).held
    for asset in range(ASSETS):
        _note_leaders(outlook, asset, one[asset], two[asset], three[asset])
    weight = int(style.majorities * _MAJORITY_WEIGHT[outlook.later])
    outlook.for_first = weight * (rules.majority_points[0] - rules.majority_points[1])
    outlook.for_second = weight * rules.majority_points[1]
    outlook.token_majorities = share(style.early_majorities) if outlook.later else WHOLE
    doubt = SEATS - 1 + outlook.later if outlook.later else max(0, rules.players - 1 - state.rested)
    outlook.level_pegging = doubt * len(_LEADS) + MAX_TRUST


@kernel
def _rival(state: State, number: int) -> Seat:
    """Rivals 1 to 3 are the other seats. An empty one holds nothing."""
    return state.seats[state.active ^ number]


@kernel
def _note_leaders(outlook: Outlook, asset: int, one: int, two: int, three: int) -> None:
    more, less = max(one, two), min(one, two)
    outlook.first[asset], outlook.second[asset] = max(more, three), max(less, min(more, three))


@kernel
def _final_cash(state: State, rules: Rules, number: int) -> int:
    """A rival who is still acting will spend most of what is in hand."""
    rival = _rival(state, number)
    cash = (rival.cash >> 2 * (not rival.resting)) + printed_income(rules, rival)
    return max(0, cash) * (state.active ^ number < rules.players)


@kernel
def _size_up_purses(state: State, rules: Rules, seat: Seat, outlook: Outlook) -> None:
    """The cash to keep in the last round to draw level with the two richest rivals."""
    _note_leaders(
        outlook, CASH, _final_cash(state, rules, 1), _final_cash(state, rules, 2), _final_cash(state, rules, 3)
    )
    outlook.first[CASH] -= printed_income(rules, seat)
    outlook.second[CASH] -= printed_income(rules, seat)


@kernel
def _placing(outlook: Outlook, over_first: int, over_second: int) -> int:
    first, second = outlook.level_pegging + over_first, outlook.level_pegging + over_second
    return outlook.for_first * _AHEAD[first] + outlook.for_second * _AHEAD[second]


@kernel
def majority(outlook: Outlook, asset: int, held: int) -> int:
    """What to expect from a majority with so many pieces."""
    return _placing(outlook, held - outlook.first[asset], held - outlook.second[asset])


@kernel
def _as_pieces(dollars: int) -> int:
    return clamp((dollars + 2) // _DOLLARS_AS_A_PIECE, -MAX_TRUST, MAX_TRUST)


@kernel
def purse(seat: Seat, outlook: Outlook, cash: int) -> int:
    """What ending the round with so much cash is worth beyond its dollars: maintenance covered, and the majority."""
    worth = outlook.upkeep_risk * (cash >= seat.card_maintenance)
    if outlook.later == 0:
        worth += _placing(outlook, _as_pieces(cash - outlook.first[CASH]), _as_pieces(cash - outlook.second[CASH]))
    return worth


@kernel
def crash_chance(state: State, rules: Rules, track: int) -> int:
    """Before this round is over."""
    return _CRASH[rules.players - state.rested, rules.fomo_top[track] - state.fomo[track]]


@kernel
def _bitcoin_points(state: State, rules: Rules, later: int) -> int:
    """The WP to expect of a token, with `WHOLE` as 1."""
    is_locked = state.global_trust >= rules.locked_from
    full_trust = _FULL_TRUST[later, state.trust_level + is_locked]
    return WHOLE * rules.bitcoin_points + full_trust * (rules.bitcoin_pair_points - 2 * rules.bitcoin_points) // 2


@kernel
def _speculate(state: State, rules: Rules, outlook: Outlook, asset: int, trading: float, opening: int) -> None:
    """Blend a token's WP with what it will sell for, going by the icons and the crash ahead on its track."""
    marker, top = state.fomo[asset], rules.fomo_top[asset]
    reach = min(top, marker + _STEPS_AHEAD)
    steps = rules.icons_up_to[asset, reach] - rules.icons_up_to[asset, marker]
    steps -= rules.crash_price_drop * ((marker < top) & (reach == top))
    usual = opening + state.inflation + 1
    today = state.gold_price if asset == Asset.GOLD else state.market.price
    coming = WHOLE * (outlook.price[asset] + steps * rules.price_step) + _PULL_TO_USUAL_PRICE * (usual - today)
    outlook.piece[asset] += weighted(trading, part(coming, outlook.dollar) - outlook.piece[asset])
