"""One point of a game, and the worlds that a seat cannot tell from it.

A seat's view and labels are read from such worlds, never from the true state. A redeal depends on the seat's view
alone, so nothing hidden can get through, whatever a game's labels and scenes look at. What the worlds do not agree on
is unknown to the seat, and is left out.
"""

import copy
from collections.abc import Iterable
from typing import Any, TypeVar

from sim.interface.game import Game
from sim.language.streams import Stream, start
from sim.play.playthrough import Playthrough

T = TypeVar("T")


def has_redeal(game: Game) -> bool:
    return game.redeal is not Game.redeal


def conceals(game: Game) -> bool:
    """Whether the game hides anything but chance to come."""
    return bool(game.hidden or game.hidden_at_times) or has_redeal(game)


def agreed(values: Iterable[T]) -> T | None:
    first, *others = values
    return first if all(other == first for other in others) else None


class Moment:
    """Never changes, so that games in progress can share their past."""

    def __init__(
        self, play: Playthrough, move: int | None = None, *, rolls: tuple[int, ...] = (), is_arranged: bool = False
    ) -> None:
        self.play, self.match, self.game, self.state = play, play.match, play.game, play.state
        self.move = move
        """The move that led here."""
        self.rolls = rolls
        """The faces that the coming die rolls are to show."""
        self.is_arranged = is_arranged
        self.memo: dict[Any, Any] = {}

    def branch(self) -> Playthrough:
        """A copy to play on."""
        play = copy.copy(self.play)
        play.state, play.seating = self.state.clone(), self.play.seating.clone()
        return play

    def world(self, seat: int, number: int = 0) -> Any:
        stream = Stream()
        start(stream, 0, number)
        return self.play.redealt(seat, stream)

    def worlds(self, seat: int, count: int) -> list[Any]:
        return [self.world(seat, number) for number in range(count)]
