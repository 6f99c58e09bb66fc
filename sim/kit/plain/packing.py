"""Several small numbers in one move, and lists of moves."""

from itertools import accumulate
from typing import Any

from sim.kit.writing import written
from sim.language.kernels import bits, kernel
from sim.language.records import Array


def packing(**widths: int) -> tuple[Any, ...]:
    """`move_of, action_of, card_of = packing(action=4, card=7)`: kernels that pack and read fields of so many bits.

    The first field takes the lowest bits. `move_of` takes 0 for those left out, and checks nothing.
    """
    shifts = dict(zip(widths, accumulate(widths.values(), initial=0), strict=False))
    packed = " | ".join(f"int({name}) << {shift}" for name, shift in shifts.items())
    pack = written(f"move_of({', '.join(f'{name}=0' for name in widths)})", [f"return {packed}"])
    readers = [
        written(f"{name}_of(move)", [f"return move >> {shift} & {(1 << widths[name]) - 1}"])
        for name, shift in shifts.items()
    ]
    return (pack, *readers)


@kernel
def offer_if(moves: Array, count: int, move: int, is_legal: bool) -> int:
    """Returns the new count. Writes the move either way, which saves a branch that is hard to predict."""
    moves[count] = move
    return count + is_legal


@kernel
def offer_each(moves: Array, count: int, move: int, members: int, step: int) -> int:
    """List `move + step * member` for each member of a mask, and return the new count."""
    for member in bits(members):
        moves[count] = move + step * member
        count += 1
    return count
