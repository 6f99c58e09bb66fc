"""The kernels by which a flow lists the moves of a choice.

The array of moves ends in two work places: one for a move that is written but not kept, and the count. Where the array
is empty, the flow only wants to know whether there is a move, and nothing is written.
"""

from typing import Any

from sim.interface.game import NO_CARD
from sim.kit.moves import KIND_BITS
from sim.kit.offers import TOO_MANY_MOVES, WORK_PLACES
from sim.language.bitsets import WORD, shifted_up
from sim.language.kernels import bit_count, bits, kernel
from sim.language.records import Array
from sim.support.errors import PlayError


@kernel
def append(moves: Array, count: int, move: int, is_kept: bool) -> int:
    """Returns the count after a move that is not yet listed. Which are kept is hard to predict, so each is written."""
    if len(moves):
        moves[count] = move
        if count + is_kept > len(moves) - WORK_PLACES:
            raise PlayError(TOO_MANY_MOVES)
    return count + is_kept


@kernel
def append_if_new(moves: Array, count: int, move: int, is_kept: bool) -> int:
    """As `append`, for a move that may be listed already."""
    for place in range(count if len(moves) else 0):
        is_kept &= moves[place] != move
    return append(moves, count, move, is_kept)


@kernel
def append_each(moves: Array, count: int, first_move: int, options: int) -> int:
    """Returns the count after a move for each bit of a mask. Bit 0 stands for `first_move`, which has one field."""
    if len(moves):
        if count + bit_count(options) > len(moves) - WORK_PLACES:
            raise PlayError(TOO_MANY_MOVES)
        place = count
        for option in bits(options):
            moves[place] = first_move + (option << KIND_BITS)
            place += 1
    return count + bit_count(options)


@kernel
def finish(moves: Array, count: int) -> None:
    if len(moves):
        moves[len(moves) - 1] = count


@kernel
def places_to_try(pile: Any, rows: int) -> int:
    """Returns how many places `card_to_try` has. A large pile, such as a supply, is gone through by row."""
    return min(pile.size, rows)


@kernel
def card_to_try(pile: Any, rows: int, place: int, tried: int) -> tuple[int, int]:
    """Returns a card of the pile or NO_CARD, and the mask `tried` with it. In all, each card comes once."""
    if pile.size > rows:
        return (place if pile.copies[place] else NO_CARD), tried
    card = int(pile._cards[place])
    bit = shifted_up(1, card & WORD - 1)
    is_repeat = tried & bit != 0
    if len(pile.copies) > WORD and is_repeat:
        # Rows that lie 64 apart share a bit.
        is_repeat = False
        for lower in range(place):
            is_repeat |= pile._cards[lower] == card
    return (NO_CARD if is_repeat else card), tried | bit
