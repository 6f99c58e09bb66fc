"""Picking the best of several options without a branch, which would be mispredicted half the time.

An option's worth and its number (a move, or an amount) are packed into one integer, so that `max` does the choosing.
"""

from sim.language.kernels import kernel

NOTHING = -(1 << 40)
"""The worth of an option that is not there."""
WORST = -(1 << 62)
LAST_RESORT = -(1 << 60)
"""Above every option that is out of the question, and below all others."""

_OPTION_BITS = 18
_LAST_OPTION = (1 << _OPTION_BITS) - 1


@kernel
def rank(worth: int, option: int, is_wanted: bool) -> int:
    """Of equal options, the lowest ranks highest."""
    packed = (worth << _OPTION_BITS) + _LAST_OPTION - option
    return packed + 2 * LAST_RESORT * (not is_wanted)


@kernel
def option_of(ranking: int) -> int:
    return _LAST_OPTION - (ranking & _LAST_OPTION)


@kernel
def worth_of(ranking: int) -> int:
    """Of an option that is wanted."""
    return ranking >> _OPTION_BITS
