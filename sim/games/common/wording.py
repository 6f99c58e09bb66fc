"""A built-in game's labels, scenes and replay, from one set of words."""

import itertools
import string
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from sim.interface.faces import face_of
from sim.interface.game import Step
from sim.interface.scene import BoardView, Face, Gauge, Scene, Seen, Spot, Zone
from sim.language.kernels import Event
from sim.language.records import fields_of
from sim.rules.ruleset import RuleSet
from sim.support.names import spoken

Entries = dict[str, Any]
"""By name, a number or word, a list of faces, `unseen(...)`, or None for what is not there now."""
_LISTS = "+"


def unseen(count: int, beside: Sequence[Face] = ()) -> Zone:
    return Zone("", beside, int(count))


def is_heading(event: Event) -> bool:
    """Returns whether an announcement opens a turn or a part of the round, as one without a full stop does."""
    return not event[0].endswith(".")


class Wording(string.Formatter):
    """The words for one moment of a game, as `viewer` may read them; None sees everything.

    Labels, and what the rules `announce`, are format strings. A field is a fact of the event, a part of the move or an
    attribute of this class. After its colon comes the table that it is a row of (`cards`, `cards.cost`,
    `cards.text`), a method that words it, or a noun to count (`#card`). Where the last field ends in `+`, like events
    in a row are told as one. An event that does not end in a full stop is a heading.
    """

    parts: ClassVar[Sequence[Callable[[int], int]]]
    """The readers of a move. The first picks the label."""
    labels: ClassVar[Mapping[Any, str]]
    explanations: ClassVar[Mapping[Any, str]] = {}
    """For the kinds of move that lead to more than shows at once, what the mover is told besides the label."""
    prompts: ClassVar[Mapping[Any, str]] = {}
    """The question that the mover is asked in each phase."""
    secret_labels: ClassVar[Mapping[Any, str]] = {}
    """For the moves that are made face down, what the other seats see. All others are made in the open."""
    secret_events: ClassVar[Mapping[str, str]] = {}
    """For each announcement that names cards of a seat, its first fact, what those read who cannot see these cards.

    Where the announcement ends in a list, they are given its length. All others are heard by everyone.
    """
    recapped: ClassVar[Sequence[str]] = ()
    """The entries that a replay shows as each period begins, and those of the table whenever they change."""
    period: ClassVar[str] = "round"
    """The field of the state that counts those periods."""

    def __init__(self, state: Any, rules: Any, ruleset: RuleSet, viewer: int | None = None) -> None:
        self.state, self.rules, self.ruleset, self.viewer = state, rules, ruleset, viewer
        self.player = state.seats[state.active]

    def table(self) -> Entries:
        raise NotImplementedError

    def side(self, seat: int, player: Any, is_own: bool) -> Entries:
        raise NotImplementedError

    def boards(self) -> Sequence[BoardView]:
        return ()

    def spots(self, move: int) -> Sequence[Spot]:
        """Returns the cells and links of the boards that a move is about."""
        return ()

    def aside(self) -> str:
        """Returns what a replay says of the mover, in brackets before the move."""
        return ""

    def label(self, move: int) -> str:
        return self._worded(self.labels[self.parts[0](move)], move)

    def explanation(self, move: int) -> str:
        return self._worded(self.explanations.get(self.parts[0](move), ""), move)

    def prompt(self) -> str:
        return self.format(self.prompts.get(self.state.phase, ""))

    def label_for_others(self, move: int, after: Any) -> str | None:
        """Returns what the other seats see of a move that leads to the state `after`, or None if they notice none."""
        secret = self.secret_labels.get(self.parts[0](move))
        return self._worded(secret, move) if secret else self.label(move)

    def turned_up(self, move: int, after: Any) -> Iterable[str]:
        """Returns a sentence for any hidden cards that a move shows to all, and that no announcement names."""
        return ()

    def sees_cards_of(self, seat: int) -> bool:
        return self.viewer in (None, seat)

    def _worded(self, words: str, move: int) -> str:
        parts = {part.__name__.removesuffix("_of"): part(move) for part in self.parts[1:]}
        return self.format(words, move=move, **parts)

    def seat(self, seat: int) -> str:
        return f"Seat {seat + 1}"

    def nth(self, place: int) -> int:
        return place + 1

    def signed(self, amount: int) -> str:
        return f"+{amount}" if amount >= 0 else f"−{-amount}"

    def face(self, table: str, row: int, note: str = "") -> Face:
        return replace(face_of(self.ruleset, table, row), note=note)

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return args[key] if isinstance(key, int) else kwargs[key] if key in kwargs else getattr(self, key)

    def format_field(self, value: Any, spec: str) -> str:
        table, _, column = spec.partition(".")
        if spec.endswith(_LISTS):
            return ", ".join(self.format_field(item, spec[:-1]) for item in value)
        if spec.startswith("#"):
            return f"{value} {spec[1:]}{'' if value == 1 else 's'}"
        if table in self.ruleset.tables:
            row = self.ruleset.tables[table][value]
            return self.face(table, value).text if column == "text" else str(row[column or "name"])
        worded = getattr(self, spec)(value) if spec else value
        return worded.name if isinstance(worded, Face) else str(worded)

    def _entries(self) -> Iterator[Zone | Gauge]:
        owned: dict[int | None, Entries] = {None: self.table()}
        for seat in range(self.rules.players):
            owned[seat] = self.side(seat, self.state.seats[seat], self.viewer in (None, seat))
        for owner, entries in owned.items():
            for name, value in entries.items():
                if isinstance(value, list | Zone):
                    yield replace(value if isinstance(value, Zone) else unseen(0, value), name=name, owner=owner)
                elif value is not None:
                    yield Gauge(name, value if isinstance(value, str) else int(value), owner)

    def _told(self, events: Iterable[Event]) -> Iterator[str]:
        for (sentence, *facts), like in itertools.groupby(events, key=lambda event: event[:-1] or event):
            lasts = [event[-1] for event in like]
            is_list = _LISTS + "}" in sentence
            if sentence in self.secret_events and not self.sees_cards_of(facts[0]):
                sentence = self.secret_events[sentence]
                lasts = [len(lasts)] if is_list else lasts
            elif is_list:
                lasts = [lasts]
            for last in lasts:
                indent = "" if is_heading((sentence,)) else "  "
                yield indent + self.format(sentence, *facts, last)

    def _recap(self, before: "Wording | None") -> Iterator[str]:
        """Yields the recapped entries: all of them without `before`, and otherwise what is new on the table."""
        entries = [entry for entry in self._entries() if entry.name in self.recapped] if self.recapped else []
        if before and entries:
            old = {entry.name: entry for entry in before._entries() if entry.owner is None}
            news = (_news(old.get(entry.name), entry) for entry in entries if entry.owner is None)
            entries = [entry for entry in news if entry]
        for owner, owned in itertools.groupby(entries, key=lambda entry: entry.owner):
            whose = "now" if before else "table" if owner is None else self.seat(owner)
            yield f"    [{whose}] {'; '.join(f'{entry.name}: {entry}' for entry in owned)}"

    @classmethod
    def label_of(cls, state: Any, rules: Any, ruleset: RuleSet, move: int) -> str:
        return cls(state, rules, ruleset, state.active).label(int(move))

    @classmethod
    def explanation_of(cls, state: Any, rules: Any, ruleset: RuleSet, move: int) -> str:
        return cls(state, rules, ruleset, state.active).explanation(int(move))

    @classmethod
    def prompt_of(cls, state: Any, rules: Any, ruleset: RuleSet) -> str:
        return cls(state, rules, ruleset, state.active).prompt()

    @classmethod
    def scene_of(cls, state: Any, rules: Any, ruleset: RuleSet, seat: int) -> Scene:
        wording = cls(state, rules, ruleset, seat)
        entries = list(wording._entries())
        zones = [entry for entry in entries if isinstance(entry, Zone)]
        return Scene(zones, [entry for entry in entries if isinstance(entry, Gauge)], wording.boards())

    @classmethod
    def spots_of(cls, state: Any, rules: Any, ruleset: RuleSet, move: int) -> Sequence[Spot]:
        return cls(state, rules, ruleset, state.active).spots(int(move))

    @classmethod
    def narrate(cls, scoring: Any, step: Step) -> Iterator[str]:
        before, after = (cls(state, step.rules, step.ruleset) for state in (step.before, step.after))
        if step.move is not None:
            aside = before.aside()
            yield f"{step.names[step.before.active]}{aside and f' ({aside})'}: {before.label(step.move)}"
        yield from after._sequel(scoring, step, before)

    @classmethod
    def witness(cls, scoring: Any, step: Step, seat: int) -> Seen:
        before, after = (cls(state, step.rules, step.ruleset, seat) for state in (step.before, step.after))
        sequel = list(after._sequel(scoring, step, before))
        if step.move is None:
            return Seen(lines=sequel)
        move = int(step.move)
        words = before.label(move) if seat == step.before.active else before.label_for_others(move, step.after)
        turned_up = [f"  {sentence}" for sentence in before.turned_up(move, step.after)]
        return Seen(words or False, turned_up + sequel, changes=False)

    def _sequel(self, scoring: Any, step: Step, before: "Wording") -> Iterator[str]:
        """Yields all that followed from a move or the set-up, in order, up to this moment."""
        yield from self._told(step.events)
        is_new = step.move is None or getattr(step.before, self.period) != getattr(step.after, self.period)
        yield from self._recap(None if is_new or step.after.over else before)
        if step.after.over:
            yield from _points(scoring, step)


def _news(old: Any, new: Zone | Gauge) -> Zone | Gauge | None:
    """Returns a number that has changed, or the cards that have come to a zone."""
    if isinstance(new, Gauge) or old is None:
        return None if new == old else new
    gained = Counter(face.name for face in new.cards) - Counter(face.name for face in old.cards)
    return Zone(f"new in {new.name}", [face for face in new.cards if gained[face.name]]) if gained else None


def _points(scoring: Any, step: Step) -> Iterator[str]:
    rows = [scoring.PlayerMeasures() for _ in step.names]
    scoring.finish(step.after, step.rules, scoring.GameMeasures(), rows)
    for name, row in zip(step.names, rows, strict=True):
        if by_kind := points_by_kind(row):
            parts = [f"{kind} {points}" for kind, points in by_kind.items() if points]
            yield f"{name}'s points: {', '.join(parts) or 'none'}."


def points_by_kind(row: Any) -> dict[str, int]:
    """Returns the measures of a player's row that add up to the score, by their names in words."""
    kinds = [field.name for field in fields_of(row.__class__) if field.note and field.note.points]
    return {spoken(kind).removesuffix(" points"): int(getattr(row, kind)) for kind in kinds}
