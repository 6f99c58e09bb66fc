"""How to arrange the collection rows."""

from typing import Annotated

from sim.games.skymines.cards import open_slots
from sim.games.skymines.components import Rules
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import NOTHING, SLOTS, Move, move_of, subject_of
from sim.kernels import bit_count, kernel, lowest_bit
from sim.records import Array, Record
from strategies.skymines.outlook import CardValues, Outlook, card_worth

MOST_CARDS = 40  # of a hand that planning looks at


class _Ranking(Record):
    row: Annotated[Array, "f8", (SLOTS,)]
    card: Annotated[Array, "f8", (MOST_CARDS,)]


@kernel
def _rank(worths: Array, among: int, item: int) -> int:
    """How many of the others are worth more; earlier ones win ties."""
    rank = 0
    while among:
        other = lowest_bit(among)
        rank += worths[other] > worths[item] or (worths[other] == worths[item] and other < item)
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
def choose_row(state: State, rules: Rules, seat: Seat, moves: Array, outlook: Outlook, values: CardValues) -> int:
    """The better cards join the richer rows, which come back sooner."""
    worths, rows, slots = _Ranking(), 0, 0
    for move in moves:
        rows |= 1 << subject_of(move)
        worths.row[subject_of(move)] = row_worth(state, rules, seat, outlook, values, subject_of(move))
    for slot in range(SLOTS):
        if seat.played[slot] != NOTHING:
            slots |= 1 << slot
            worths.card[slot] = card_worth(state, rules, seat, outlook, values, seat.played[slot])
    return move_of(Move.COLLECT, _ranked(worths.row, rows, _rank(worths.card, slots, state.slot)))
