"""Worths and shares are whole numbers, which compiled code adds and compares much faster than fractions."""

import numpy as np

from sim.language.kernels import kernel
from sim.language.records import Array

_SHARE_BITS = 8
WHOLE = 1 << _SHARE_BITS
"""A share, chance or weight of 1."""
POINT = WHOLE * WHOLE
"""The worth of 1 WP."""


def chances(table: Array) -> Array:
    return np.rint(WHOLE * np.clip(table, 0, 1)).astype(np.int64)


@kernel
def points(wealth_points: float) -> int:
    return int(wealth_points * POINT)


@kernel
def share(weight: float) -> int:
    return int(weight * WHOLE)


@kernel
def part(of_whole: int, worth: int) -> int:
    return of_whole * worth >> _SHARE_BITS


@kernel
def weighted(weight: float, worth: int) -> int:
    return part(share(weight), worth)


@kernel
def quotient(amount: int, divisor: int) -> int:
    """For numbers that are not negative, which spares the sign tests of `//`."""
    return int(np.int64(np.uint64(amount) // np.uint64(divisor)))


@kernel
def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))
