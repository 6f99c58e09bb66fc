"""A replay's lines: each move's label, then what came of it, as one who sees everything would tell it."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sim.interface.game import Step
from sim.interface.scene import with_copies
from sim.kit.derived.scenes import reading
from sim.kit.layout import Layout, Site
from sim.kit.moves import Moves
from sim.kit.parts.happenings import Happening
from sim.kit.parts.pieces import Dice, Spaces
from sim.kit.parts.piles import Cards, SeenBy
from sim.kit.rows import CHARACTERS
from sim.language.kernels import Event, listening, public_line
from sim.support.names import capitalised

# Where more cards than this go face down together, as in a reshuffle, only their number is told.
_MOST_NAMED_FACE_DOWN = 5
_EMPTY_READINGS = ("", "0", "0.0", "no", "none")


@dataclass(frozen=True, eq=False)
class _Part:
    """One pile, number or set of dice: a declared field, of one seat or of the table."""

    site: Site
    name: str
    owner: int | None


@dataclass(frozen=True)
class _Roll:
    """How dice lie. `rolls` changes whenever they are rolled, even to the same faces."""

    faces: str
    rolls: int

    def __str__(self) -> str:
        return self.faces or "none"


@dataclass(frozen=True)
class _Deed:
    """What a seat, or else the table, does with cards: the words that come before and after their names."""

    owner: int | None
    verb: str
    rest: str = ""


def narrate(layout: Layout, moves: Moves, apply: Callable[[Any, Any, int], None], step: Step) -> Iterator[str]:
    """Yields the lines of the set-up or of a move."""
    if step.move is None:
        yield from (_announced(event) for event in step.events if not _is_of_a_component(event))
        yield from _Narrator(layout, step, step.after).whole_table()
        return
    label = moves.label(step.before, step.rules, step.ruleset, step.move)
    yield f"{step.names[step.before.active]}: {label}"
    # The move is made again on a copy, so that the numbers can be read between one card's movement and the next.
    state = step.before.clone()
    narrator = _Narrator(layout, step, state, label)
    with listening(narrator.hear), contextlib.redirect_stdout(None):
        apply(state, step.rules, step.move)
    yield from narrator.finish()


def _is_of_a_component(event: Event) -> bool:
    return bool(event) and isinstance(event[0], Happening)


def _announced(event: Event) -> str:
    line = public_line(event)
    return line.in_log if line else "  " + " ".join(map(str, event))


def _deed(source: _Part | None, target: _Part) -> _Deed:
    """Returns the words for cards that go from one pile to another. Without a source, they are new to the game."""
    to_hand = target.site.seen_by == SeenBy.OWNER
    into = "" if to_hand else f" into their {target.name}"
    if source is None or (source.owner is None and target.owner is None):
        if target.owner is None:
            return _Deed(None, f"the {target.name} gets")
        return _Deed(target.owner, "gains", into)
    if source.owner is not None and target.owner in (None, source.owner) and target.name.startswith("discard"):
        return _Deed(source.owner, "discards")
    if target.owner is None:
        return _Deed(source.owner, "moves", f" from their {source.name} to the {target.name}")
    if source.owner not in (None, target.owner):
        return _Deed(target.owner, "takes", f" from Seat {(source.owner or 0) + 1}'s {source.name}{into}")
    if source.site.seen_by == SeenBy.NOBODY and to_hand:
        return _Deed(target.owner, "draws")
    if source.owner is None:
        return _Deed(target.owner, "takes", f" from the {source.name}{into}")
    return _Deed(target.owner, "moves", f" from their {source.name} to their {target.name}")


def _counted(names: Iterable[str]) -> str:
    """Returns names with like ones counted, as in "Penny x7, Croft"."""
    return ", ".join(with_copies(name, copies) for name, copies in Counter(names).items())


def _turns_back(first: Any, second: Any, third: Any) -> bool:
    """Returns whether a reading would be lost if only the first and the third were told."""
    if isinstance(first, int | float):
        return bool((second - first) * (third - second) < 0)
    return bool(first != second and second != third)


class _Narrator:
    """Watches a state while a move is made on it, and writes down what happens.

    It gathers cards and numbers, and writes a line for each seat that they concern. It does so when a turn begins,
    when the game announces something, and before a number turns back.
    """

    def __init__(self, layout: Layout, step: Step, state: Any, label: str = "") -> None:
        self._layout, self._step, self._state = layout, step, state
        self._label = label
        """The move's label, until the first card has moved."""
        self._lines: list[str] = []
        self._parts = {
            site.field: [_Part(site, name, owner) for name, owner, _ in site.instances(state)] for site in layout.sites
        }
        self._piles = {id(pile): part for part, pile in self._values(layout.of(Cards))}
        self._last_told = self._last_read = self._readings()
        self._gathered: dict[_Deed, list[str]] = {}
        """The names of the cards that have moved since the last line."""
        self._face_down: set[_Deed] = set()

    def whole_table(self) -> list[str]:
        """Returns lines for the characters, and for all that is not empty or face down."""
        shown = {part: str(value) for part, value in self._last_read.items() if str(value) not in _EMPTY_READINGS}
        for part, pile in self._values(self._layout.of(Cards)):
            if pile.size and part.site.seen_by != SeenBy.NOBODY and self._layout.shows(part.site):
                shown[part] = _counted(self._names(part, pile))
        for owner in (*range(self._step.rules.players), None):
            own = "; ".join(f"{part.name} {text}" for part, text in shown.items() if part.owner == owner)
            subject = "The table" if owner is None else self._step.names[owner]
            if character := self._character_of(owner):
                self._lines.append(f"  {subject} is {character}{own and f', and starts with {own}'}.")
            elif own:
                self._lines.append(f"  {subject} starts with {own}.")
        return self._lines

    def hear(self, event: Event) -> None:
        """Notes an announcement, after any numbers that have changed since the last one."""
        self._read_numbers()
        if not _is_of_a_component(event):
            self._write()
            self._lines.append(_announced(event))
        elif event[0] == Happening.TURN:
            self._write()
            self._label = ""
        elif event[0] == Happening.CARRYING:
            _, source, place, target = event
            self._gather(self._piles[id(source)], self._piles[id(target)], [int(source._cards[place])])
        elif event[0] == Happening.ADDING:
            _, card, target, copies = event
            self._gather(None, self._piles[id(target)], [int(card)] * copies)
        elif event[0] == Happening.SWAPPED:
            for pile in event[1:]:
                part = self._piles[id(pile)]
                verb = f"the {part.name} now holds" if part.owner is None else "now has"
                deed = _Deed(part.owner, verb, "" if part.owner is None else f" in their {part.name}")
                self._gathered[deed] = self._names(part, pile)

    def finish(self) -> list[str]:
        """Returns all the lines, once the move is made."""
        self._read_numbers()
        self._write()
        return self._lines

    def _character_of(self, seat: int | None) -> str:
        if seat is None or CHARACTERS not in self._layout.tables or self._state.seats[seat].character < 0:
            return ""
        return self._step.ruleset.names(CHARACTERS)[self._state.seats[seat].character]

    def _values(self, sites: Iterable[Site]) -> Iterator[tuple[_Part, Any]]:
        for site in sites:
            for part, (_, _, value) in zip(self._parts[site.field], site.instances(self._state), strict=True):
                yield part, value

    def _names(self, pile: _Part, cards: Iterable[int]) -> list[str]:
        names = self._step.ruleset.names(self._layout.table_of(pile.site.shape.table))
        return [names[card] for card in cards]

    def _readings(self) -> dict[_Part, Any]:
        """Returns each number and each set of dice that the players are shown."""
        sites = [site for site in self._layout.sites if not (site.holds(Cards) or site.holds(Spaces))]
        readings: dict[_Part, Any] = {}
        for part, value in self._values(filter(self._layout.shows, sites)):
            if part.site.holds(Dice):
                readings[part] = _Roll(" ".join(map(str, value)), int(value._chance.counter))
            else:
                readings[part] = reading(part.site, value)
        return readings

    def _read_numbers(self) -> None:
        now = self._readings()
        if any(_turns_back(self._last_told[part], self._last_read[part], value) for part, value in now.items()):
            self._write()
        self._last_read = now

    def _gather(self, source: _Part | None, target: _Part, cards: list[int]) -> None:
        """Notes cards that move, unless the label has said it: that the mover plays this card from their hand."""
        names, label, self._label = self._names(target, cards), self._label, ""
        is_from_hand = source and source.owner == self._step.before.active and source.site.seen_by == SeenBy.OWNER
        if not names or source is target or (is_from_hand and names[0] in label) or not self._layout.shows(target.site):
            return
        deed = _deed(source, target)
        self._gathered.setdefault(deed, []).extend(names)
        if target.site.seen_by == SeenBy.NOBODY:
            self._face_down.add(deed)

    def _write(self) -> None:
        """Writes what has been gathered: a line for each seat, in the order of acting, and then one for the table."""
        changed = [part for part, value in self._last_read.items() if value != self._last_told[part]]
        owners = dict.fromkeys([*(deed.owner for deed in self._gathered), *(part.owner for part in changed)])
        for owner in sorted(owners, key=lambda owner: owner is None):
            clauses = [self._deed_in_words(deed) for deed in self._gathered if deed.owner == owner]
            has_a_verb = bool(clauses)
            clauses += [self._change_in_words(part) for part in changed if part.owner == owner]
            sentence = "; ".join(clauses)
            if owner is not None:
                name = self._step.names[owner]
                sentence = f"{name} {sentence}" if has_a_verb else f"{name}'s {sentence}"
            self._lines.append(f"  {capitalised(sentence)}.")
        self._last_told, self._gathered, self._face_down = self._last_read, {}, set()

    def _deed_in_words(self, deed: _Deed) -> str:
        names = self._gathered[deed]
        is_many_face_down = deed in self._face_down and len(names) > _MOST_NAMED_FACE_DOWN
        cards = f"{len(names)} cards" if is_many_face_down else _counted(names)
        return f"{deed.verb} {cards or 'nothing'}{deed.rest}"

    def _change_in_words(self, part: _Part) -> str:
        old, new = self._last_told[part], self._last_read[part]
        return f"{part.name} rolled: {new}" if isinstance(new, _Roll) else f"{part.name} {old} → {new}"
