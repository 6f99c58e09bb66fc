"""What a move changes alike in every world in which it was tried, in words for the mover."""

import functools
import operator
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sim.interface.scene import Face, Gauge, Scene, Zone
from sim.stepping.fields import Place
from sim.stepping.moment import agreed
from sim.support.counting import counted

_NUMBER = re.compile(r"(\d+)")

Part = TypeVar("Part", bound=Zone | Gauge)
Versions = tuple[Part | None, Part | None]
"""A zone or a number before and after a move, with None where it is not in the scene."""


@dataclass(frozen=True)
class _ZoneChange:
    """How a zone changed in one world. `size`, which is the new one, and `growth` count unseen cards too."""

    held: Counter[str]
    """The cards that were in sight there before."""
    gained: Counter[str]
    lost: Counter[str]
    size: int
    growth: int
    lost_unseen: bool
    notes: tuple[tuple[Face, Face], ...]
    """The cards that stayed but stand or read differently, each before and after."""


def _zone_change(before: Zone, after: Zone) -> _ZoneChange:
    old, new = (Counter(face.name for face in zone.cards) for zone in (before, after))
    came, went = Counter(after.cards) - Counter(before.cards), Counter(before.cards) - Counter(after.cards)
    earlier = {face.name: face for face in went}
    return _ZoneChange(
        held=old,
        gained=new - old,
        lost=old - new,
        size=int(len(after.cards) + after.unseen),
        growth=int(len(after.cards) + after.unseen - len(before.cards) - before.unseen),
        lost_unseen=bool(after.unseen < before.unseen),
        notes=tuple((earlier[face.name], face) for face in came if face.name in earlier),
    )


def _union(counters: Iterable[Counter[str]]) -> Counter[str]:
    return functools.reduce(operator.or_, counters, Counter())


def _names(cards: Counter[str]) -> str:
    return str(Zone("", [Face(name) for name in cards.elements()]))


def _shortened(old: str, new: str) -> str:
    """Returns a change of words. If only one number differs, the rest is said once, as in "2 → 3 of 8"."""
    olds, news = _NUMBER.split(old), _NUMBER.split(new)
    differing = [place for place, (was, now) in enumerate(zip(olds, news, strict=False)) if was != now]
    # The split puts the numbers at the odd places.
    if len(olds) != len(news) or len(differing) != 1 or differing[0] % 2 == 0:
        return f"{old} → {new}"
    news[differing[0]] = f"{olds[differing[0]]} → {news[differing[0]]}"
    return "".join(news)


class Certainties:
    """Compares a seat's scenes before and after a move, world by world.

    Without `has_cards`, the zones are a state's lists of values, and each is told whole.
    """

    def __init__(
        self, befores: Sequence[Scene], afters: Sequence[Scene], seat: int, *, used_chance: bool, has_cards: bool
    ) -> None:
        self._seat = seat
        self._numbers = _by_place([scene.numbers for scene in befores], [scene.numbers for scene in afters])
        self._zones = _by_place([scene.zones for scene in befores], [scene.zones for scene in afters])
        self._has_cards = has_cards
        self._changes = {
            place: [_zone_change(old or Zone(""), new or Zone("")) for old, new in pairs]
            for place, pairs in self._zones.items()
        }
        changes = [change for by_world in self._changes.values() for change in by_world]
        self._draws_blind = used_chance or any(change.lost_unseen for change in changes)
        self._gains = {place: self._sure_gains(place) for place in self._changes}
        self._losses = {place: _union(it.lost for it in by_world) for place, by_world in self._changes.items()}
        """What each zone loses in any world."""

    @property
    def is_incomplete(self) -> bool:
        """Returns whether the worlds differ on a number, or on how many cards a player has somewhere."""
        numbers = (agreed(pairs) for pairs in self._numbers.values())
        sizes = (
            agreed(it.growth for it in by_world) for (_, owner), by_world in self._changes.items() if owner is not None
        )
        return any(value is None for value in (*numbers, *sizes))

    def statements(self) -> list[str]:
        """Returns the changes: the mover's first, then the table's, and last the rivals'."""
        found = [(place, words) for place in self._numbers for words in self._of_number(place)]
        of_zone = self._of_cards if self._has_cards else self._of_values
        found += [(place, words) for place in self._zones for words in of_zone(place)]
        found.sort(key=lambda pair: self._rank(pair[0][1]))
        return [words for _, words in found]

    def cards_touched(self) -> set[tuple[Place, str]]:
        """Returns the zone and the name of each card in sight that leaves or changes in some world."""
        touched = {(place, name) for place, names in self._losses.items() for name in names}
        for place, by_world in self._changes.items():
            touched |= {(place, face.name) for change in by_world for face, _ in change.notes}
        return touched

    def _rank(self, owner: int | None) -> int:
        if owner is None:
            return -1
        return -2 if owner == self._seat else owner

    def _called(self, place: Place) -> str:
        name, owner = place
        if owner is None:
            return name
        return f"your {name}" if owner == self._seat else f"Seat {owner + 1}'s {name}"

    def _of_number(self, place: Place) -> Iterator[str]:
        old, new = agreed(self._numbers[place]) or (None, None)
        if new is None:
            return
        if old is None:
            yield f"{self._called(place)}: {new}"
        elif isinstance(old.value, str) or isinstance(new.value, str):
            yield f"{self._called(place)}: {_shortened(str(old), str(new))}"
        else:
            sign = "+" if new.value > old.value else "−"
            yield f"{self._called(place)} {sign}{abs(new.value - old.value):g} ({old} → {new})"

    def _sure_gains(self, place: Place) -> Counter[str]:
        """Returns the cards that a zone gains. One that only a blind draw could bring is not named, however likely."""
        gained = agreed(change.gained for change in self._changes[place]) or Counter()
        if not self._draws_blind:
            return gained
        in_sight = _union(changes[0].held for other, changes in self._changes.items() if other != place)
        return Counter({name: copies for name, copies in gained.items() if name in in_sight})

    def _moved_on(self, place: Place) -> Counter[str]:
        """Returns the cards that surely go from a zone to another. Like cards that it draws may hide their loss."""
        others = [other for other in self._changes if other != place]
        arrived = sum((self._gains[other] for other in others), Counter[str]())
        if self._draws_blind:
            from_others = sum((self._losses[other] for other in others), Counter[str]())
            return self._losses[place] & arrived | self._changes[place][0].held & (arrived - from_others)
        return self._losses[place] & arrived

    def _of_values(self, place: Place) -> Iterator[str]:
        old, new = agreed(self._zones[place]) or (None, None)
        if new is not None:
            yield f"{self._called(place)}: {old or 'empty'} → {new}"

    def _of_cards(self, place: Place) -> Iterator[str]:
        called, by_world, gained = self._called(place), self._changes[place], self._gains[place]
        if place[1] is None:
            if gained:
                yield f"{_names(gained)} to the {called}"
            # Where a shared zone gains or loses cards, the notes change only because the others move up.
            if not any(change.gained or change.lost for change in by_world):
                yield from self._of_notes(place)
            return

        moved_on = self._moved_on(place)
        lost = moved_on | (agreed(change.lost for change in by_world) or Counter())
        growth = agreed(change.growth for change in by_world)
        unnamed = 0 if growth is None else growth - gained.total() + lost.total()
        varies = agreed((change.gained, change.lost) for change in by_world) is None
        if gained:
            yield f"{_names(gained)} to {called}"
        if unnamed > 0:
            yield f"{counted(unnamed, 'more card' if gained else 'card')} to {called}"
        elif varies and place[1] == self._seat and (size := agreed(change.size for change in by_world)):
            yield f"{called} changes, and then holds {counted(size, 'card')}"
        if lost - moved_on:
            yield f"{_names(lost - moved_on)} out of {called}"
        # That the mover's own deck shrinks goes without saying.
        if unnamed < 0 and place[1] != self._seat:
            yield f"{counted(-unnamed, 'card')} out of {called}"
        yield from self._of_notes(place)

    def _of_notes(self, place: Place) -> Iterator[str]:
        for old, new in agreed(change.notes for change in self._changes[place]) or ():
            if old.note == new.note:
                continue
            change = _shortened(old.note, new.note) if old.note and new.note else new.note or f"no longer {old.note}"
            yield f"{self._called((new.name, place[1]))}: {change}"


def _by_place(befores: Sequence[Sequence[Part]], afters: Sequence[Sequence[Part]]) -> dict[Place, list[Versions[Part]]]:
    """Returns the zones or numbers that change in any world, each with its two versions in every world."""

    def keyed(parts: Sequence[Part]) -> dict[Place, Part]:
        return {(part.name, part.owner): part for part in parts}

    worlds = [(keyed(before), keyed(after)) for before, after in zip(befores, afters, strict=True)]
    found: dict[Place, list[Versions[Part]]] = {}
    for place in dict.fromkeys(place for before, after in worlds for place in (*after, *before)):
        versions = [(before.get(place), after.get(place)) for before, after in worlds]
        if any(old != new for old, new in versions):
            found[place] = versions
    return found
