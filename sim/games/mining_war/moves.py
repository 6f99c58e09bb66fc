"""A move packs an action, a source (a kind in hand or a fighter's slot) and a target (a seat and a slot)."""

from enum import IntEnum

import numpy as np

from sim.games.mining_war.components import Rules
from sim.games.mining_war.play.piles import card_of
from sim.games.mining_war.state import MIDDLE, State
from sim.interface.game import NO_CARD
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
def move_of(action: int, source: int, target: int) -> int:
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


class Kind(IntEnum):
    END = 0
    PASS = 1
    LAY = 2
    DEPLOY = 3
    CAST = 4
    ATTACK = 5
    MULTI = 6
    HACK = 7
    DOUBLE_DRAW = 8
    STASH = 9
    DISCARD = 10
    NEUTRINO = 11  # any attack or spell at it


KINDS = tuple(kind.name.lower().replace("_", "-") for kind in Kind)
_KIND_OF_ACTION = np.array([Kind.CAST if action == Action.AIM else Kind[action.name] for action in Action])


@kernel
def move_kind(state: State, rules: Rules, move: int) -> int:
    return Kind.NEUTRINO.value if seat_of(move) == MIDDLE else _KIND_OF_ACTION[action_of(move)]


@kernel
def move_card(state: State, rules: Rules, move: int) -> int:
    """A card counts as used when it is deployed or cast."""
    if Action.DEPLOY <= action_of(move) <= Action.AIM:
        return card_of(rules, state.seats[state.active], source_of(move)).listed
    return NO_CARD
