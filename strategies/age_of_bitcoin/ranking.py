"""Picking the best of several options without a branch, which would be mispredicted half the time.

An option's worth and its number are packed into one integer, so that `max` does the choosing.
"""

from sim.kernels import kernel

NOTHING = -1e6
"""The worth of an option that is not there."""
WORST = -(1 << 62)
LAST_RESORT = -(1 << 55)
"""Above every option that is out of the question, and below all others."""

_OPTION_BITS = 6
_LAST_OPTION = (1 << _OPTION_BITS) - 1
_STEPS_IN_A_POINT = 4096


@kernel
def rank(worth: float, option: int, is_wanted: bool) -> int:
    """Of equal options, the first ranks highest."""
    packed = (int(worth * _STEPS_IN_A_POINT) << _OPTION_BITS) + _LAST_OPTION - option
    return packed + (int(not is_wanted) * 2 * LAST_RESORT)


@kernel
def option_of(ranking: int) -> int:
    return _LAST_OPTION - (ranking & _LAST_OPTION)
