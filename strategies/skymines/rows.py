"""How to arrange the collection rows."""

from typing import Annotated

from sim.games.skymines.cards import open_slots
from sim.games.skymines.components import Rules
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import NOTHING, SLOTS, Gain, Kind, Move, kind_of, move_of, subject_of
from sim.kernels import bit_count, kernel, lowest_bit
from sim.records import Array, Record
from strategies.skymines.forecast import Strength, add_claimed_tiles, add_hand, uploads_with_row
from strategies.skymines.outlook import WORTHLESS, CardValues, Outlook, card_worth
from strategies.skymines.params import Style

MOST_CARDS = 40  # of a hand that planning looks at
_UPLOAD_UNITS = 3
_COIN_UNITS = 0.6


class _Ranking(Record):
    row: Annotated[Array, "f8", (SLOTS,)]
    card: Annotated[Array, "f8", (MOST_CARDS,)]


@kernel
def _rank(worths: Array, among: int, item: int) -> int:
    """How many of the others are worth more; earlier ones win ties."""
    rank = 0
    while among:
        other = lowest_bit(among)
        rank += (worths[other] > worths[item]) | ((worths[other] == worths[item]) & (other < item))
        among &= among - 1
    return rank


@kernel
def _ranked(worths: Array, among: int, rank: int) -> int:
    rest = among
    while rest & (rest - 1) and _rank(worths, among, lowest_bit(rest)) != min(rank, bit_count(among) - 1):
        rest &= rest - 1
    return lowest_bit(rest)


@kernel
def row_worth(state: State, rules: Rules, seat: Seat, outlook: Outlook, values: CardValues, row: int) -> float:
    worth = 0.0
    for place in range(seat.row_size[row]):
        worth += card_worth(state, rules, seat, outlook, values, seat.rows[row, place])
    return worth


@kernel
def choose_row_to_take(
    state: State, rules: Rules, seat: Seat, moves: Array, style: Style, outlook: Outlook, values: CardValues
) -> int:
    """The richest, counting the screens that its cards would let the next round upload."""
    at_hand = Strength()
    add_hand(rules, seat, at_hand)
    add_claimed_tiles(rules, seat, at_hand)
    best, best_worth = moves[0], WORTHLESS
    for move in moves:
        if kind_of(move) == Move.DROP_OUT:
            worth = row_worth(state, rules, seat, outlook, values, subject_of(move))
            worth += style.recall * outlook.screen * uploads_with_row(rules, seat, at_hand, subject_of(move))
            if worth > best_worth:
                best, best_worth = move, worth
    return best


@kernel
def card_for_linked_slot(
    state: State, rules: Rules, seat: Seat, outlook: Outlook, values: CardValues, cards: Array, picked: int, slots: int
) -> int:
    """The better cards go under the richer rows, except that the richest is about to be taken back."""
    worths = _Ranking()
    for row in range(SLOTS):
        worths.row[row] = row_worth(state, rules, seat, outlook, values, row)
    worths.row[_ranked(worths.row, open_slots(rules, seat), 0)] = 0.0
    for option, card in enumerate(cards):
        worths.card[option] = card_worth(state, rules, seat, outlook, values, card)
    return _ranked(worths.card, picked, _rank(worths.row, slots, state.slot))


@kernel
def _rough_worth(rules: Rules, seat: Seat, card: int) -> float:
    """In resource units. Rows are arranged so often that pricing the whole position would not pay."""
    printed = rules.cards[card]
    worth = float(printed.value + _UPLOAD_UNITS * ((printed.kind == Kind.RESEARCH) & (seat.uploaded < rules.screens)))
    for clause in range(printed.reward.count):
        effect = printed.reward.effects[clause]
        worth += effect.amount * (_COIN_UNITS if effect.what == Gain.COINS or effect.what == Gain.RESEARCH else 1.0)
    return worth


@kernel
def choose_row(state: State, rules: Rules, seat: Seat, moves: Array) -> int:
    """The better cards join the richer rows, which come back sooner."""
    if state.round + 1 >= rules.rounds:
        return moves[0]
    worths, rows, slots = _Ranking(), 0, 0
    for move in moves:
        row = subject_of(move)
        rows |= 1 << row
        for place in range(seat.row_size[row]):
            worths.row[row] += _rough_worth(rules, seat, seat.rows[row, place])
    for slot in range(SLOTS):
        if seat.played[slot] != NOTHING:
            slots |= 1 << slot
            worths.card[slot] = _rough_worth(rules, seat, seat.played[slot])
    return move_of(Move.COLLECT, _ranked(worths.row, rows, _rank(worths.card, slots, state.slot)))
