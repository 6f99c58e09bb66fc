"""Makes the coming die rolls fall as an example says, in a game that is played as Python.

The game's code is left as it is. Just before a die is rolled, its random stream is wound on to a place that gives the
wanted face.
"""

from contextlib import AbstractContextManager
from types import FrameType

from sim.kit.parts.pieces import Dice
from sim.kit.parts.state import KitState
from sim.language.streams import Stream, below, next_bits
from sim.positions.calls import before_each_call
from sim.support.errors import USER_MODULE, InputError

_KIT_ROLLS = (KitState.die.__code__, Dice.reroll.__code__)
_GAME_MODULES = (USER_MODULE, "sim.games.")


def loaded_dice(faces: list[int]) -> AbstractContextManager[None]:
    """Returns a block in which each roll takes the first of `faces` off that list, for as long as it has any."""

    def load(frame: FrameType) -> None:
        if faces and _rolls_a_die(frame.f_back):
            _wind_to(frame.f_locals["stream"], int(frame.f_locals["limit"]), faces.pop(0))

    return before_each_call(below, load)


def _rolls_a_die(caller: FrameType | None) -> bool:
    """Returns whether a call of `below` is a roll: the kit's dice or the game's own call, and never a shuffle."""
    if caller is None:
        return False
    return caller.f_code in _KIT_ROLLS or caller.f_globals.get("__name__", "").startswith(_GAME_MODULES)


def _wind_to(stream: Stream, sides: int, face: int) -> None:
    if face > sides:
        raise InputError(f"A roll of {face} was given for a die with {sides} sides.")
    while 1 + below(stream.clone(), sides) != face:
        next_bits(stream)
