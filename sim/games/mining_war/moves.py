"""A move packs an action, a source (a kind in hand or a fighter's slot) and a target (a seat and a slot)."""

from enum import IntEnum

from sim.language.kernels import kernel

MAX_MOVES = 2048
_SEAT_SHIFT, _SOURCE_SHIFT, _ACTION_SHIFT = 6, 9, 15


class Action(IntEnum):
    END = 0
    PASS = 1  # declines a HACK, the double draw or the discard of a lone card
    LAY = 2
    DEPLOY = 3
    CAST = 4  # a spell with no target to choose
    AIM = 5  # a spell at one card
    ATTACK = 6
    MULTI = 7
    HACK = 8
    DOUBLE_DRAW = 9
    STASH = 10
    DISCARD = 11


@kernel
def target_at(seat: int, slot: int) -> int:
    return seat << _SEAT_SHIFT | slot


@kernel
def encode(action: int, source: int, target: int) -> int:
    return action << _ACTION_SHIFT | source << _SOURCE_SHIFT | target


@kernel
def action_of(move: int) -> int:
    return move >> _ACTION_SHIFT


@kernel
def source_of(move: int) -> int:
    return move >> _SOURCE_SHIFT & (1 << _ACTION_SHIFT - _SOURCE_SHIFT) - 1


@kernel
def target_of(move: int) -> int:
    return move & (1 << _SOURCE_SHIFT) - 1


@kernel
def seat_of(move: int) -> int:
    """The seat of a target, or of a move's target."""
    return target_of(move) >> _SEAT_SHIFT


@kernel
def slot_of(move: int) -> int:
    """The slot of a target, or of a move's target."""
    return move & (1 << _SEAT_SHIFT) - 1
