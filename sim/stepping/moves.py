"""The legal moves, labelled for a seat."""

import functools
import os
from collections import Counter
from typing import Any

from sim.interface.game import Step
from sim.interface.scene import Spot
from sim.language.kernels import listening
from sim.play.labels import card_of, kind_of, label_of
from sim.play.telling import seat_names
from sim.stepping.moment import Moment, agreed, conceals
from sim.stepping.preview import Preview, Previewer

_WORLDS = 12
_UNNAMED = "move"


class Labeller:
    """Words for the moves of one moment, as `seat` may read them."""

    def __init__(self, moment: Moment, seat: int) -> None:
        self._moment, self._seat = moment, seat

    @functools.cached_property
    def worlds(self) -> list[Any]:
        game = self._moment.game
        return self._moment.worlds(self._seat, _WORLDS if conceals(game) or not game.label else 1)

    def kind(self, move: int) -> str:
        return agreed(kind_of(self._moment.match, world, move) for world in self.worlds) or _UNNAMED

    def card(self, move: int) -> str | None:
        return agreed(card_of(self._moment.match, world, move) for world in self.worlds)

    def spots(self, move: int) -> tuple[Spot, ...]:
        match = self._moment.match
        by_world = (match.game.move_spots(world, match.rules, match.ruleset, move) for world in self.worlds)
        return agreed(map(tuple, by_world)) or ()

    def explanation(self, move: int) -> str:
        match = self._moment.match
        if not (explain := match.game.explain):
            return ""
        return agreed(explain(world, match.rules, match.ruleset, move) for world in self.worlds) or ""

    @functools.cached_property
    def previewer(self) -> Previewer:
        return Previewer(self._moment)

    def plain(self, move: int) -> str | None:
        """None where the words rest on something that the seat cannot see."""
        return agreed(label_of(self._moment.match, world, move) for world in self.worlds)

    @functools.cached_property
    def _uses(self) -> Counter[str]:
        return Counter(self.plain(move) or self.kind(move) for move in self._moment.play.legal())

    def label(self, move: int) -> str:
        """No two legal moves get the same."""
        words = self.plain(move) or self.kind(move)
        if self._uses[words] == 1 and words != _UNNAMED:
            return words
        told = "" if self._moment.game.label else self._foretold(move)
        return f"{told if told and words == _UNNAMED else f'{words}: {told}' if told else words} ({move})"

    def _foretold(self, move: int) -> str:
        """The narrator's words for the move, as far as they hold whatever the cards and dice."""
        match, game = self._moment.match, self._moment.game
        if not game.narrate:
            return ""
        names = seat_names(match)
        mover, tellings = names[self._moment.state.active], list[list[str]]()
        for world in self.worlds:
            after = world.clone()
            with listening() as events:
                game.apply(after, match.rules, move)
            lines = game.narrate(Step(world, after, move, events, match.rules, match.ruleset, names))
            tellings.append(next((line.partition(mover)[2].split() for line in lines if mover in line), []))
        words = " ".join(os.path.commonprefix(tellings)).strip(":,. ")
        return words + " ..." * bool(words and agreed(tellings) is None)


class Move:
    """A legal move. `number` is the game's own code for it."""

    def __init__(self, number: int, labeller: Labeller) -> None:
        self.number, self._labeller = number, labeller

    @functools.cached_property
    def label(self) -> str:
        return self._labeller.label(self.number)

    @property
    def kind(self) -> str:
        return self._labeller.kind(self.number)

    @property
    def card(self) -> str | None:
        return self._labeller.card(self.number)

    @property
    def spots(self) -> tuple[Spot, ...]:
        """The cells and links that the move is about."""
        return self._labeller.spots(self.number)

    @property
    def explanation(self) -> str:
        """What the game itself says of the move beyond its label, if anything."""
        return self._labeller.explanation(self.number)

    @functools.cached_property
    def preview(self) -> Preview:
        """What the move will cost and give, as far as the mover can know."""
        return self._labeller.previewer.preview(self.number)

    def __index__(self) -> int:
        return self.number

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and other.number == self.number

    def __hash__(self) -> int:
        return hash(self.number)

    def __str__(self) -> str:
        return self.label

    def __repr__(self) -> str:
        return f"Move({self.number}, {self.label!r})"
