"""Sets of up to 64 small numbers, each in the bits of one whole number. Python's results wrap as compiled ones do."""

from typing import Any

import numpy as np

from sim.language.kernels import kernel, primitive
from sim.language.records import Array

WORD = 64  # The bits in one number. The highest is its sign.


def _wrapped(bits: int) -> int:
    return (bits + 2 ** (WORD - 1)) % 2**WORD - 2 ** (WORD - 1)


@primitive
def shifted_up(mask: int, places: int) -> int:
    """Returns the mask with each member so much higher, for 0 to 63 places."""
    return _wrapped(int(mask) << int(places))


@primitive
def shifted_down(mask: int, places: int) -> int:
    """Returns the mask with each member so much lower, for 0 to 63 places. Unlike `>>`, it copies no sign."""
    return _wrapped(int(mask) % 2**WORD >> int(places))


@kernel
def lowest_bits(count: int) -> int:
    """Returns the mask of the numbers below `count`, which is at least 0."""
    return -1 if count >= WORD else ~shifted_up(-1, count)


@primitive
def places_holding(field: Array, value: int, first: int) -> int:
    """Returns the mask of the 64 places from `first` on at which a record's array of bytes holds the value.

    Compiled code compares them all in one step.
    """
    return _wrapped(int.from_bytes(np.packbits(field[first : first + WORD] == value, bitorder="little"), "little"))


@kernel
def mask_by_loop(numbers: Any, first: int) -> int:
    mask = 0
    for number in numbers:
        if first <= number < first + WORD:
            mask |= shifted_up(1, number - first)
    return mask


@kernel
def mask_at_hand(numbers: Any, first: int) -> int:
    word, bit = first // WORD, first % WORD
    mask = shifted_down(numbers._masks[word], bit)
    if bit and word + 1 < len(numbers._masks):
        mask |= shifted_up(numbers._masks[word + 1], WORD - bit)
    return mask


@primitive
def mask_of(numbers: Any, first: int) -> int:
    """Returns the mask of those among the 64 numbers from `first` on. A record with `_masks` has it at hand."""
    return mask_at_hand(numbers, first) if hasattr(numbers, "_masks") else mask_by_loop(numbers, first)
