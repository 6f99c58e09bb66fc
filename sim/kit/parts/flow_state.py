"""The part of a kit game's state that says which choice is being made, and the methods by which a flow asks."""

from typing import Annotated, Any

from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.support.errors import PlayError


class FlowState(Record):
    is_waiting: bool  # the flow has stopped at a choice
    is_listing: bool  # it is on its way there only to list the choice's moves
    choice: Int16  # which of the game's choices that is
    turn_seat: Int8  # the active seat from before the question, which it is again afterwards
    answer: Int64  # the move, on its way to the place where the flow stopped
    sealed_choice: Int16  # the last choice that all made at once
    no_moves: Annotated[Array, "i8", (1,)]  # an empty slice of it tells a flow not to list the next choice's moves


class Frames(Record):
    """The base of the record that holds a frame for each of a game's flows."""


def only_in_a_flow(*_: Any, **__: Any) -> Any:
    """Stands for each method that asks. The kit replaces their calls as the game loads, so it runs only by mistake."""
    raise PlayError("a choice can be asked only in the course of play: not in legal, score, a counter or a script")
