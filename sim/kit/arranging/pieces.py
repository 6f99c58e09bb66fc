"""Dice, tracks and worker spaces."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sim.kit.arranging.numbers import number_of
from sim.kit.arranging.parts import Part, Position, Wish, about, comma_list, items_of, keyed, seat_of, whole
from sim.kit.parts.pieces import MAX_DICE
from sim.kit.rows import marker, tables_in
from sim.support.errors import InputError

_USUAL_SIDES = 6
# A die's sides are kept in 16 bits.
MOST_SIDES = 2**15 - 1


def arrange_tracks(position: Position, wishes: Sequence[Wish]) -> None:
    for part, written in wishes:
        track = part.value
        with about(part.key):
            track.value = whole(written, track._low, track._high)


def compare_track(position: Position, part: Part, written: Any) -> Iterator[str]:
    if part.value.value != number_of(written, fractions=False):
        yield f"expected {written}, found {part.value.value}"


def arrange_dice(position: Position, wishes: Sequence[Wish]) -> None:
    """Lays the dice with these faces up. They have as many sides as those that lie there, or else six."""
    for part, written in wishes:
        dice = part.value
        sides = int(dice._sides[0]) or _USUAL_SIDES
        with about(part.key):
            if isinstance(written, Mapping):
                entries = keyed(written, ("faces", "sides"))
                sides = whole(entries.get("sides", sides), 1, MOST_SIDES)
                written = entries.get("faces", list(dice))
            faces = [whole(face, 1, sides, "a face") for face in items_of(written)]
            if len(faces) > MAX_DICE:
                raise InputError(f"found {len(faces)} dice; allowed: at most {MAX_DICE}.")
        dice.size = len(faces)
        dice.faces[:], dice._sides[:] = 0, 0
        dice.faces[: len(faces)], dice._sides[: len(faces)] = faces, sides


def compare_dice(position: Position, part: Part, written: Any) -> Iterator[str]:
    faces = [whole(face, 1, MOST_SIDES, "a face") for face in items_of(written)]
    if sorted(faces) != sorted(part.value):
        yield f"expected {comma_list(faces)}, found {comma_list(list(part.value))}"


def arrange_spaces(position: Position, wishes: Sequence[Wish]) -> None:
    """Puts on each named space a worker for each listed seat, in place of those that stand there."""
    for part, written in wishes:
        spaces = part.value
        with about(part.key):
            for name, space, seats in _workers(position, part, written):
                spaces.room[space] += spaces.workers[space].sum()
                spaces.workers[space] = 0
                if len(seats) > spaces.room[space]:
                    raise InputError(f"found {len(seats)} workers on {name}; it has room for {spaces.room[space]}.")
                for seat in seats:
                    spaces.place(space, seat)


def compare_spaces(position: Position, part: Part, written: Any) -> Iterator[str]:
    for name, space, seats in _workers(position, part, written):
        found = [seat for seat in range(position.rules.players) for _ in range(part.value.count(space, seat))]
        if found != sorted(seats):
            expected, standing = (comma_list([f"seat {seat + 1}" for seat in each]) for each in (seats, found))
            yield f"expected {expected} on {name}, found {standing}"


def _workers(position: Position, part: Part, written: Any) -> Iterator[tuple[str, int, list[int]]]:
    """Yields each named space, its number, and the seats of the workers on it."""
    table = next(name for name, row in tables_in(type(position.rules)).items() if row is marker(part.hint, type))
    names = position.ruleset.names(table)
    for name, seats in keyed(written, names, "space").items():
        yield name, names.index(name), [seat_of(seat, position.rules.players) for seat in items_of(seats)]
