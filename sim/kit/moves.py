"""Moves declared as a kind with named fields: their numbers and their labels.

A move's number holds its kind in the low `KIND_BITS` bits, and its fields above them. A kind from 32 on also sets the
bit above the last field.
"""

import inspect
import string
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from sim.interface.game import MAX_KINDS, NO_CARD
from sim.kit.boards.declaring import is_cell
from sim.kit.layout import Layout
from sim.kit.offers import Offers
from sim.kit.parts.piles import SeenBy
from sim.kit.parts.state import SeatNumber
from sim.kit.rows import CHARACTERS, Row, cells_of, enum_of
from sim.language.kernels import F, kernel
from sim.language.records import Array, Record
from sim.language.streams import Stream, below
from sim.language.writing import hints_of, shaped, written
from sim.rules.ruleset import RuleSet
from sim.support.errors import PlayError
from sim.support.names import spoken

KIND_BITS = 5
FIELD_BITS = 14
MAX_FIELDS = 4
_LOW_KIND = (1 << KIND_BITS) - 1
_ALL_FIELDS_BITS = FIELD_BITS * MAX_FIELDS
_HIGH_KIND = 1 << KIND_BITS + _ALL_FIELDS_BITS
KIND_MASK = _HIGH_KIND | _LOW_KIND
_FIELD = (1 << FIELD_BITS) - 1
_LOWEST = -(1 << FIELD_BITS - 1)
_NOTHING_TO_SEAL = -1
RESERVED_FIELDS = ("offer", "matches", "moves", "declared")


@dataclass(frozen=True)
class Declared:
    label: str | None
    sealed: Callable[[Any, Any], None] | None
    uses_card: bool
    seen_by: SeenBy | None = None


def move(
    label: str | None = None,
    *,
    sealed: Callable[[Any, Any], None] | None = None,
    uses_card: bool = True,
    seen_by: SeenBy | None = None,
) -> Callable[[F], F]:
    """Declares a kind of move. The function makes it, and its arguments after `state, rules` are the move's fields."""
    if callable(label):
        raise TypeError('write @move() or @move("Its label"), with the brackets')
    if seen_by not in (None, SeenBy.EVERYONE, SeenBy.OWNER):
        raise TypeError("a move's seen_by is SeenBy.EVERYONE or SeenBy.OWNER")

    def declare(function: F) -> F:
        function.__dict__["declared"] = Declared(label, sealed, uses_card, seen_by)
        return kernel(function)

    return declare


@dataclass(frozen=True)
class Kind:
    function: Any
    fields: Mapping[str, Any]
    """Whether it answers a choice in a flow, and so has no function of the author's."""

    @property
    def name(self) -> str:
        return spoken(self.function.__name__).replace(" ", "-")

    @property
    def declared(self) -> Declared:
        return self.function.declared

    @property
    def label(self) -> str:
        plain = " ".join([spoken(self.function.__name__).capitalize(), *(f"{{{name}}}" for name in self.fields)])
        return self.declared.label or plain

    @property
    def card(self) -> tuple[str, type[Row]] | None:
        """The field that names what the move uses, and its table."""
        return next(
            ((name, hint) for name, hint in self.fields.items() if _is_row(hint) and self.declared.uses_card), None
        )


def _is_row(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Row)


def kind_from(function: Any, layout: Layout) -> Kind:
    names, hints = list(inspect.signature(function).parameters), hints_of(function)
    hints = {name: layout.board_of(hint).cell_hint if is_cell(hint) else hint for name, hint in hints.items()}
    kind = Kind(function, {name: hints.get(name) for name in names[2:]})
    if not 2 <= len(names) <= 2 + MAX_FIELDS:
        raise TypeError(f"the move {function.__name__} takes state, rules and up to {MAX_FIELDS} fields")
    for name, hint in kind.fields.items():
        if name in RESERVED_FIELDS:
            raise TypeError(f"the move {function.__name__} cannot have a field named {name}")
        if _is_row(hint):
            layout.table_of(hint)
        elif not (hint in (int, bool, SeatNumber) or enum_of(hint) or is_cell(hint)):
            raise TypeError(
                f"the field {name} of the move {function.__name__} needs a type: int, bool, SeatNumber, Cell, an "
                "IntEnum or the class of a table's rows"
            )
    check_label(kind)
    return kind


def check_label(kind: Kind) -> None:
    """Refuses a label that has anything in braces but the kind's fields and their cells."""
    known = [*kind.fields]
    known += [f"{name}.{cell}" for name, hint in kind.fields.items() if _is_row(hint) for cell in cells_of(hint)]
    for _, wanted, _, _ in string.Formatter().parse(kind.label):
        if wanted is not None and wanted not in known:
            allowed = ", ".join(known) or "none"
            raise TypeError(f"the label of {kind.function.__name__} has {{{wanted}}}; allowed: {allowed}")


def kind_code(number: int) -> int:
    """Returns the bits of a move that say that it is of this kind."""
    return number & _LOW_KIND | (_HIGH_KIND if number > _LOW_KIND else 0)


def by_kind(
    kinds: Sequence[Kind], header: str, line: Callable[[int, Kind], str | None], *last: str, **names: Any
) -> Any:
    """Returns a kernel that returns the expression `line(number, kind)` for the kind of `move`, if there is one."""
    cases = [(number, line(number, kind)) for number, kind in enumerate(kinds)]
    lines = [f"if move & {KIND_MASK} == {kind_code(number)}: return {case}" for number, case in cases if case]
    return written(header, [*lines, *last], field=_field, **names)


def field_in_words(layout: Layout, state: Any, ruleset: RuleSet, hint: Any, value: int) -> Any:
    """Returns what stands for a field's value in a label."""
    if _is_row(hint):
        rows = ruleset.tables[layout.table_of(hint)]
        return _Named(rows[value] if value >= 0 else dict.fromkeys(rows[0], "nothing"))
    if is_cell(hint):
        site = layout.board_of(hint)
        return site.label(getattr(state.me if site.owned else state, site.name), ruleset, value)
    if hint is SeatNumber:
        return f"seat {value + 1}"
    if hint is bool:
        return "yes" if value else "no"
    return spoken(hint(value).name) if enum_of(hint) else value


@kernel
def _checked(value: int) -> int:
    if not _LOWEST <= value < -_LOWEST:
        raise PlayError("a move's field must lie from -8192 to 8191")
    return value & _FIELD


@kernel
def _field(move: int, place: int) -> int:
    return ((move >> KIND_BITS + FIELD_BITS * place & _FIELD) ^ -_LOWEST) + _LOWEST


Wording = Callable[[Any, Any, RuleSet, Kind, int | None], str | None]
"""Given the state, the rules, the rule set, a kind and its first field, returns a label in place of the kind's."""


class Moves:
    """A game's kinds of move. Each kind's function gains the kernels `offer`, `matches` and one for each field."""

    def __init__(
        self, kinds: Sequence[Kind], layout: Layout, offers: Offers, wording: Wording, spent_tables: Collection[str]
    ) -> None:
        if not 1 <= len(kinds) <= MAX_KINDS:
            raise TypeError(f"found {len(kinds)} kinds of move and choice; allowed: 1 to {MAX_KINDS}")
        self.kinds, self.layout, self.offers, self._wording = kinds, layout, offers, wording
        self.sealed = sum(1 << number for number, kind in enumerate(kinds) if kind.declared.sealed)
        used = {kind.card[1] for kind in kinds if kind.card}
        used |= {layout.tables[name] for name in spent_tables}
        self.card_tables = [name for name, row in layout.tables.items() if row in used and name != CHARACTERS]
        for number, kind in enumerate(kinds):
            _equip(kind, number, self.offers)

    def move_card(self) -> Any:
        def card(_: int, kind: Kind) -> str | None:
            if not kind.card or (table := self.layout.table_of(kind.card[1])) not in self.card_tables:
                return None
            before = "".join(f" + len(rules.{name})" for name in self.card_tables[: self.card_tables.index(table)])
            field = f"field(move, {list(kind.fields).index(kind.card[0])})"
            return f"{NO_CARD} if {field} < 0 else {field}{before}"

        return by_kind(self.kinds, "move_card(state, rules, move)", card, f"return {NO_CARD}")

    def kind(self, move: int) -> Kind:
        return self.kinds[move_kind(None, None, int(move))]

    def fields(self, move: int) -> dict[str, int]:
        """Returns the values of a move's fields, by name."""
        return {name: _field(int(move), place) for place, name in enumerate(self.kind(move).fields)}

    def label(self, state: Any, rules: Any, ruleset: RuleSet, move: int, unseen: Collection[str] = ()) -> str:
        """Returns the move in words, which give away nothing of the fields in `unseen`."""
        kind, fields = self.kind(move), self.fields(move)
        values = {
            name: _Unseen() if name in unseen else field_in_words(self.layout, state, ruleset, kind.fields[name], value)
            for name, value in fields.items()
        }
        option = None if unseen else next(iter(fields.values()), None)
        return (self._wording(state, rules, ruleset, kind, option) or kind.label).format(**values)

    def reseal(self, offer: Any) -> Any:
        """Returns a kernel that gives each other seat that has sealed a move one of those from `offer`, at random."""
        legal, sealed = self.offers.lister(offer), self.sealed
        scratch = shaped(Record, "Offered", moves=Annotated[Array, "i8", (self.offers.length,)])

        @kernel
        def reseal(state: Any, rules: Any, viewer: int, stream: Stream) -> None:
            moves, active = scratch().moves, state.active
            for player in state.seats:
                if player.sealed and player.seat != viewer:
                    state.active, player.sealed, found = player.seat, _NOTHING_TO_SEAL, 0
                    for place in range(legal(state, rules, moves)):
                        if sealed >> move_kind(state, rules, moves[place]) & 1:
                            found += 1
                            if below(stream, found) == 0:
                                player.sealed = moves[place] + 1
            state.active = active

        return reseal


class _Unseen:
    """A field in a label, or any of its cells, that the reader did not see."""

    def __getattr__(self, cell: str) -> "_Unseen":
        return self

    def __format__(self, spec: str) -> str:
        return "(unseen)"


class _Named:
    """A row in a label: its name, with its cells as attributes."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        vars(self).update(row)

    def __format__(self, spec: str) -> str:
        return format(vars(self)["name"], spec)


@kernel
def move_kind(state: Any, rules: Any, move: int) -> int:
    return move & _LOW_KIND | (move & _HIGH_KIND) >> _ALL_FIELDS_BITS


def _coder(kind: Kind, number: int) -> Any:
    """Returns the kernel `(is_kept, the fields)` that gives a move's number. One that is not kept need not fit."""
    source = str(kind_code(number))
    for place, hint in enumerate(kind.fields.values()):
        # The number of a card, a cell or a seat always fits.
        value = f"checked(field{place} * is_kept)" if hint in (int, bool) or enum_of(hint) else f"field{place}"
        source += f" | {value} << {KIND_BITS + FIELD_BITS * place}"
    fields = "".join(f", field{place}" for place in range(len(kind.fields)))
    return written(f"code(is_kept{fields})", [f"return {source}"], checked=_checked)


def _equip(kind: Kind, number: int, offers: Offers) -> None:
    names = list(kind.fields)
    packed = "".join(f" | _checked({name}) << {KIND_BITS + FIELD_BITS * place}" for place, name in enumerate(names))
    simple = f", {number}, {names[0] if names else 0} + 0" if len(names) < 2 else ""
    members = vars(kind.function)
    members["offer"] = written(
        f"offer({', '.join(['moves', *names])})",
        [f"_add(moves, {kind_code(number)}{packed}{simple})"],
        _add=offers.add_simple if simple else offers.add,
        _checked=_checked,
    )
    members["_code"] = _coder(kind, number)
    members["matches"] = written("matches(move)", [f"return move & {KIND_MASK} == {kind_code(number)}"])
    for place, name in enumerate(names):
        refusal = f"raise PlayError('{kind.function.__name__}.{name} was given a move of another kind')"
        lines = [f"if move & {KIND_MASK} != {kind_code(number)}: {refusal}", f"return _field(move, {place})"]
        members[name] = written(f"{name}(move)", lines, _field=_field, PlayError=PlayError)
