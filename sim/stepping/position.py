"""A position, kept as the way to it: a deal and the moves since.

Unlike a copy of the state, that cannot be out of range, and it is checked against the rules each time it is played.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sim.interface.game import NO_CHARACTER
from sim.play.origin import ALL_SEEN, Origin
from sim.play.playthrough import Playthrough
from sim.play.seated import Seated
from sim.support.errors import InputError


@dataclass(frozen=True)
class Position:
    """Game `number` of `seed` after `moves`. That game began at the set-up, or else at `earlier`."""

    seed: int
    number: int
    characters: tuple[str, ...]
    moves: tuple[int, ...] = ()
    earlier: "Position | None" = None
    seen_by: int = ALL_SEEN
    """Games that go on from here redeal what this seat cannot see."""

    def origin(self, match: Seated) -> Origin:
        seats = len(match.players)
        dealt = match.reseated(match.players, self.seed, self.characters, fixed_seats=True, tied=False)
        play = Playthrough(dealt.resumed(self.earlier.origin(match)) if self.earlier else dealt, self.number)
        for move in self.moves:
            if not play.running or move not in play.legal():
                raise InputError(f"These rules do not lead to the position: its move {play.decisions + 1} is illegal.")
            play.apply(move)
        if not play.running:
            raise InputError("The game is over at this position, so there is nothing left to play.")
        if not ALL_SEEN <= self.seen_by < seats:
            raise InputError(f"seen_by: found {self.seen_by + 1}; allowed: a seat from 1 to {seats}, or all.")
        return Origin(play.state, play.seating.character[:seats].tolist(), play.decisions, self.seen_by)


def dealt_characters(play: Playthrough) -> tuple[str, ...]:
    dealt = play.seating.character[: len(play.match.players)].tolist()
    names = tuple("" if character == NO_CHARACTER else play.match.cast.names[character] for character in dealt)
    return names if any(names) else ()


def position_from_json(stored: Mapping[str, Any]) -> Position:
    try:
        numbers = [stored["seed"], stored["number"], stored["seen_by"], *stored["moves"]]
        seed, number, seen_by, *moves = numbers
        if not all(type(value) is int for value in numbers) or not (0 <= seed < 2**63 and 0 <= number < 2**63):
            raise TypeError("a number is out of range")
        earlier = position_from_json(stored["earlier"]) if stored["earlier"] else None
        return Position(seed, number, tuple(map(str, stored["characters"])), tuple(moves), earlier, seen_by)
    except (KeyError, TypeError, RecursionError) as error:
        raise InputError(f"The stored start position is damaged: {error}.") from error
