"""Lists a kit game's legal moves, each once.

The array of moves ends in work places: one for a move that is written but not kept, the count, a filter of hashed
bits, and for each kind of move a mask of the small numbers that have been offered as its only field.
"""

from typing import Any

from sim.language.kernels import kept_apart, kernel
from sim.language.records import Array
from sim.support.errors import PlayError

WORK_PLACES = 2
"""So many follow the moves themselves before the filter begins. The count is the last of them."""
TOO_MANY_MOVES = "legal offered more moves than max_moves; raise it, or split the choice into several"
_FILTER_WORDS = 16
_FILTER_BITS = 997  # a prime
_WORD = 63  # bits, less the sign


@kernel
def offer_nothing(state: Any, rules: Any, moves: Array) -> None:
    """Stands for `legal` in a game that has none."""


class Offers:
    """`legal` offers the moves. If it offers none while a flow waits, `last_resort` offers one."""

    def __init__(self, legal: Any, last_resort: Any, most: int, kinds: int) -> None:
        count, hashes = most + WORK_PLACES - 1, most + WORK_PLACES
        masks = hashes + _FILTER_WORDS
        self.length = masks + kinds

        @kernel
        def keep(moves: Array, move: int, repeat: int) -> None:
            """Repeats are common and hard to predict, so one is dropped without a branch."""
            place = moves[count]
            moves[place], moves[count] = move, place + 1 - repeat
            if place - repeat == most:
                raise PlayError(TOO_MANY_MOVES)

        @kept_apart
        @kernel
        def add(moves: Array, move: int) -> None:
            word, bit = hashes + move % _FILTER_BITS // _WORD, move % _FILTER_BITS % _WORD
            repeat = 0
            for place in range(moves[count] if moves[word] >> bit & 1 else 0):
                repeat |= moves[place] == move
            moves[word] |= 1 << bit
            keep(moves, move, repeat)

        @kernel
        def add_simple(moves: Array, move: int, kind: int, field: int) -> None:
            """For a kind with at most one field."""
            if 0 <= field < _WORD:
                offered = moves[masks + kind]
                moves[masks + kind] = offered | 1 << field
                keep(moves, move, offered >> field & 1)
            else:
                add(moves, move)

        self.add, self.add_simple, self._count = add, add_simple, count
        self.legal = self.lister(legal, last_resort)

    def lister(self, legal: Any, last_resort: Any = offer_nothing) -> Any:
        """Returns a kernel that lists what `legal` offers, and returns the number of moves."""
        count, length = self._count, self.length

        @kernel
        def list_moves(state: Any, rules: Any, moves: Array) -> int:
            if len(moves) < length:
                raise PlayError("legal needs an array of max_moves places")
            for place in range(count, length):
                moves[place] = 0
            legal(state, rules, moves)
            if moves[count] == 0 and state._flow.is_waiting:
                last_resort(state, rules, moves)
            return moves[count]

        return list_moves
