"""A game's choices, each with its words, and the kinds of move that they compile onto."""

import re
import string
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.kit.flow.program import Function
from sim.kit.flow.syntax import FlowError
from sim.kit.moves import RESERVED_FIELDS, Declared, Kind, check_label
from sim.kit.parts.piles import SeenBy
from sim.kit.parts.state import SeatNumber
from sim.kit.rows import Row
from sim.language.kernels import kernel
from sim.native.machine import is_users
from sim.rules.ruleset import RuleSet
from sim.support.names import spoken

DECLINE = "decline"
"""The one kind of move by which any optional choice is turned down."""


@dataclass(frozen=True)
class Asked:
    """What a label or a prompt is given, if it is a function. `variables` are those that the asking function keeps."""

    state: Any
    rules: Any
    ruleset: RuleSet
    variables: Mapping[str, Any]
    option: int | None = None


Words = str | Callable[[Asked], str]


@dataclass
class Choice:
    """One place in the source at which a player is asked."""

    function: Function
    prompt: Words
    labels: dict[Any, Words] = field(default_factory=dict)
    """By the function of a kind of move. A declared move keeps its own label."""
    gathers: tuple[str, Any] | None = None
    """For a choice of several, the list that holds what was picked so far, and the type of its items."""
    has_hidden_options: bool = False


@kernel
def _after_all_have_chosen(state: Any, rules: Any) -> None:
    """Marks a kind as sealed. The flow itself goes on once all have chosen."""


class Choices:
    """Collects the choices as the flows are rewritten. Choices whose labels begin alike share a kind of move."""

    def __init__(self, declared: Sequence[Kind]) -> None:
        self.all: list[Choice] = []
        self.kinds: dict[str, Kind] = {}
        self._declared = {kind.name: kind for kind in declared}

    def add(self, choice: Choice) -> int:
        """Returns the choice's number. They count from 1, since a state that is not waiting holds 0."""
        self.all.append(choice)
        if is_users(choice.function.source):
            for kind_function in choice.labels:
                vars(kind_function).pop("is_the_kits", None)
        return len(self.all)

    def declared(self, move: Any) -> Kind | None:
        return next((kind for kind in self._declared.values() if kind.function is move), None)

    def decline(self) -> Kind:
        name = DECLINE if DECLINE not in self._declared else f"{DECLINE}-a-choice"
        return self.kinds.setdefault(name, _new_kind(name, {}, Declared("Pass", None, False)))

    def kind_for(
        self, function: Function, line: int, label: Words, hint: Any, *, name: str | None, **traits: bool
    ) -> tuple[Kind, Words]:
        """Returns a choice's kind of move, and its label in terms of that kind's field. `hint` is None for no field."""
        try:
            field_name = _field_in(label, hint)
            name = "-".join(re.findall(r"[^\W_]+", name.lower())) if name else _name_from(label, field_name)
            fresh = _choice_kind(name, label, {field_name: hint} if hint else {}, **traits)
            check_label(fresh)
            kind = self._shared(fresh)
        except (TypeError, ValueError) as error:
            raise FlowError(function.source, line, f"{error}.") from error
        if isinstance(label, str) and hint:
            label = re.sub(rf"\{{{field_name}\b", "{" + next(iter(kind.fields)), label)
        return kind, label

    def _shared(self, fresh: Kind) -> Kind:
        advice = 'Give this choice a name of its own, with kind="..."'
        if fresh.name in self._declared or fresh.name == DECLINE:
            raise TypeError(f"there is already a move called {fresh.name!r}. {advice}")
        kind = self.kinds.setdefault(fresh.name, fresh)
        if _traits_of(kind) != _traits_of(fresh):
            raise TypeError(f"another choice called {fresh.name!r} has other options or arguments. {advice}")
        if fresh.declared.seen_by is None:
            vars(kind.function)["declared"] = fresh.declared
        return kind


def _traits_of(kind: Kind) -> tuple[Any, ...]:
    return list(kind.fields.values()), kind.declared.sealed, kind.card is None


def _field_in(label: Words, hint: Any) -> str:
    """Returns the name of the move's field: the one in the label's braces, or else one that suits its type."""
    if not isinstance(label, str):
        return "card" if hint and issubclass(hint, Row) else "seat" if hint is SeatNumber else "option"
    named = [wanted.partition(".")[0] for _, wanted, _, _ in string.Formatter().parse(label) if wanted is not None]
    if not hint:
        return ""
    if not named or not named[0].isidentifier() or named[0] in RESERVED_FIELDS:
        raise TypeError(f'the label {label!r} must name the option in braces, as in "Play {{card}}"')
    return named[0]


def _name_from(label: Words, field_name: str) -> str:
    if not isinstance(label, str):
        raise TypeError('a choice whose label is a function needs kind="..."')
    return "-".join(re.findall(r"[^\W_]+", label.partition("{")[0].lower())) or f"choose-{spoken(field_name)}"


def _choice_kind(
    name: str, label: Words, fields: Mapping[str, Any], *, uses_card: bool, is_sealed: bool, is_hidden: bool
) -> Kind:
    # What is chosen from open options lands in a variable, and so everyone knows it.
    seen_by = None if is_hidden or is_sealed else SeenBy.EVERYONE
    sealed = _after_all_have_chosen if is_sealed else None
    return _new_kind(name, fields, Declared(label if isinstance(label, str) else None, sealed, uses_card, seen_by))


def _new_kind(name: str, fields: Mapping[str, Any], declared: Declared) -> Kind:
    @kernel
    def answer() -> None:
        """Holds a kind's `offer`, `matches` and field readers. The flow itself acts on the answer."""

    answer.__name__ = name.replace("-", "_")
    # Until a choice of the author's has the kind, only the kit asks for it, and perhaps never in this game.
    vars(answer).update(declared=declared, is_the_kits=True)
    return Kind(answer, fields)


def default_prompt(label: Words, hint: Any) -> str:
    """Returns a question made from the label: "Buy {card} for {card.cost}" asks "Buy which card?"."""
    if not isinstance(label, str):
        return "Choose."
    if not hint:
        return label if label.endswith("?") else f"{label}?"
    verb = label.partition("{")[0].strip() or "Choose"
    return f"{verb} how many?" if hint is int else f"{verb} which {spoken(_field_in(label, hint))}?"
