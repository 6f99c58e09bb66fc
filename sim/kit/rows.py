"""Settings and tables, declared as the fields of the rules record that they fill."""

import functools
import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Annotated, Any

from sim.interface.game import GameRules
from sim.kit.lists import Lists, fill_lists
from sim.kit.parts.named_series import named_series_of
from sim.language.records import Array, Int16, Record, fields_of
from sim.language.writing import hints_of, note_of
from sim.rules.columns import Choice, Column, Flag, Number, Reference, Text, Whole, Wholes, Words
from sim.rules.effects import Vocabulary
from sim.rules.ruleset import RuleSet
from sim.rules.schema import COPIES, YOURS, Setting, Table, setting
from sim.rules.steps import Ability
from sim.support.capacities import CARDS, MOST, ROWS
from sim.support.modules import capacity_for
from sim.support.names import spoken

CHARACTERS = "characters"
VocabularyFor = Callable[["type[Row]", type[IntEnum] | None], Callable[[RuleSet], Vocabulary]]


class Row(Record):
    """The base of a table's rows. Each field is a column; the first column, `name`, needs no field."""

    index: Int16
    max_rows = 64
    max_cards = 200
    _growing = frozenset((ROWS, CARDS))  # those of the two sizes that follow the game's needs

    def __init_subclass__(cls) -> None:
        """Gives the class the sizes that its author has not set. Outside a game's file, it keeps those above."""
        found = {size: capacity_for(cls, size) for size in cls._growing if size not in vars(cls)}
        cls._growing = frozenset(size for size, capacity in found.items() if capacity)
        for size in cls._growing:
            setattr(cls, size, found[size])


def limit_of(row: type[Row], size: str) -> int:
    """Returns the most ROWS or CARDS that a table may ever have."""
    return MOST[size] if size in row._growing else int(getattr(row, size))


@dataclass(frozen=True)
class Rows:
    """`Rows[Card]`: the table in the file that has the field's name."""

    row: type[Row]

    def __class_getitem__(cls, row: type[Row]) -> Any:
        if not (isinstance(row, type) and issubclass(row, Row)):
            raise TypeError("write Rows[Card], where Card is a subclass of Row")
        return Annotated[_rows_of(row), cls(row)]


@functools.cache
def _rows_of(row: type[Row]) -> Any:
    return named_series_of(row, row.max_rows)


@dataclass(frozen=True)
class Cell:
    about: str = ""
    low: float = 0
    high: float = 999
    blank: Any = None
    benefit: bool = False
    fixed: bool = False
    table: str | None = None
    triggers: type[IntEnum] | None = None
    printed: bool = True


def column(
    about: str,
    *,
    low: float = 0,
    high: float = 999,
    blank: Any = None,
    benefit: bool = False,
    fixed: bool = False,
    table: str | None = None,
    triggers: type[IntEnum] | None = None,
    printed: bool = True,
) -> Any:
    """Describes a field of a `Row`."""
    return Cell(about, low, high, blank, benefit, fixed, table, triggers, printed)


@dataclass(frozen=True)
class Rule:
    value: Any
    about: str
    low: float = 0
    high: float = 999
    fixed: bool = False
    source: str = YOURS


def rule(value: Any, about: str, *, low: float = 0, high: float = 999, fixed: bool = False, source: str = YOURS) -> Any:
    """Makes a field of the rules a setting."""
    return Rule(value, about, low, high, fixed, source)


def base_of(hint: Any) -> Any:
    return typing.get_args(hint)[0] if typing.get_origin(hint) is Annotated else hint


def marker(hint: Any, kind: type) -> Any:
    """The extra of this kind in an `Annotated` hint, if there is one."""
    return next((extra for extra in getattr(hint, "__metadata__", ()) if isinstance(extra, kind)), None)


def enum_of(hint: Any) -> type[IntEnum] | None:
    return hint if isinstance(hint, type) and issubclass(hint, IntEnum) else None


def members_of(enum: type[IntEnum]) -> dict[str, int]:
    return {spoken(member.name): member.value for member in enum}


def cells_of(row: type[Row]) -> dict[str, Cell]:
    cells = {name: note_of(row, name) or Cell() for name in hints_of(row) if name != "index"}
    for name, cell in cells.items():
        if name in ("name", "source") or name in vars(row).get("__annotations__", ()) and name in hints_of(Row):
            raise TypeError(f"{row.__name__}.{name}: every table has {name} already; leave the field out")
        if not isinstance(cell, Cell) or not isinstance(note_of(row, name), Cell | None):
            raise TypeError(f"{row.__name__}.{name}: a column has no default, or is described with column(...)")
    return cells


def tables_in(rules: type) -> dict[str, type[Row]]:
    return {name: found.row for name, hint in hints_of(rules).items() if (found := marker(hint, Rows))}


def lists_in(rules: type) -> dict[str, Lists]:
    return {name: found for name, hint in hints_of(rules).items() if (found := marker(hint, Lists))}


def rules_in(rules: type) -> dict[str, Rule]:
    found = {}
    for name in hints_of(rules):
        if name not in hints_of(GameRules) and name not in tables_in(rules) | lists_in(rules):
            if (note := note_of(rules, name)) is None:
                raise TypeError(f"{rules.__name__}.{name} must be Rows[...], or have a value: {name}: int = rule(...)")
            found[name] = note if isinstance(note, Rule) else Rule(note, spoken(name).capitalize())
    return found


def settings_of(rules: type) -> Iterator[Setting]:
    for name, declared in rules_in(rules).items():
        value, hint = declared.value, hints_of(rules)[name]
        choices = tuple(members_of(hint)) if enum_of(hint) else ()
        value = spoken(hint(value).name) if choices else float(value) if hint is float else value
        if isinstance(value, float) and hint is not float:
            raise TypeError(f"{rules.__name__}.{name} has the value {value}, so declare it a float")
        shape = marker(hint, tuple)
        limits: dict[str, Any] = {"low": declared.low, "high": declared.high, "longest": shape and shape[0]}
        yield setting(name, value, declared.about, source=declared.source, choices=choices, **limits)


def _column(row: type[Row], name: str, cell: Cell, vocabulary_for: VocabularyFor) -> Column:
    hint, about = hints_of(row)[name], cell.about or spoken(name).capitalize()
    shape, low, high = marker(hint, tuple), int(cell.low), int(cell.high)
    if hint is Ability:
        return Words(name, about, vocabulary=vocabulary_for(row, cell.triggers))
    if hint is bool:
        return Flag(name, about, blank=False)
    if hint is float:
        return Number(name, about, blank=cell.blank, low=cell.low, high=cell.high)
    if enum_of(hint):
        blank = None if cell.blank is None else spoken(hint(cell.blank).name)
        return Choice(name, about, blank=blank, choices=tuple(members_of(hint)))
    if base_of(hint) is int and cell.table:
        return Reference(name, about, blank="", table=cell.table)
    if base_of(hint) is int:
        return Whole(name, about, blank=cell.blank, low=low, high=high)
    if base_of(hint) == Array and shape and len(shape) == 1:
        return Wholes(name, about, blank=(), low=low, high=high, longest=shape[0])
    raise TypeError(
        f"{row.__name__}.{name}: a column is an int, a float, a bool, an IntEnum, an Ability or "
        "Annotated[Array, 'i2', (5,)]"
    )


def tables_of(rules: type, vocabulary_for: VocabularyFor) -> Iterator[Table]:
    for name, row in tables_in(rules).items():
        columns = [
            replace(_column(row, column, cell, vocabulary_for), printed=cell.printed)
            for column, cell in cells_of(row).items()
        ]
        for each in columns:
            if isinstance(each, Reference) and each.table not in tables_in(rules):
                raise TypeError(f"{row.__name__}.{each.name} names the table {each.table!r}, which the rules lack")
        about = (row.__doc__ or spoken(name).capitalize()).strip()
        advice = "" if ROWS in row._growing else f"To allow more, take max_rows out of the class {row.__name__}."
        yield Table(name, about, (Text("name", "Its name"), *columns), limit_of(row, ROWS), max_rows_advice=advice)
    for name, lists in lists_in(rules).items():
        yield lists.table(name, tables_in(rules), limit_of(lists.row, ROWS), limit_of(lists.row, CARDS))


def fill_row(record: Record, ruleset: RuleSet, table: str, row: dict[str, Any]) -> None:
    """Fill each field that has a column's name.

    An ability is parsed, a list fills from the front, a choice becomes its enum's member or else its position, and a
    reference the number of its row, or -1.
    """
    columns, hints = ruleset.declared_tables[table].by_name, _hints(type(record))
    for field in fields_of(type(record)):
        if (column := columns.get(field.name)) is None:
            continue
        value = row[field.name]
        if isinstance(column, Words):
            value = ruleset.ability(table, row, field.name)
        elif isinstance(column, Choice):
            enum = enum_of(hints[field.name])
            value = members_of(enum)[value] if enum else column.choices.index(value)
        elif isinstance(column, Reference):
            names = ruleset.names(column.table)
            value = [names.index(name) for name in value] if field.shape else names.index(value) if value else -1
        if field.shape:
            getattr(record, field.name)[: len(value)] = value
        else:
            setattr(record, field.name, value)


_hints = functools.cache(hints_of)


def build_rules(cls: type, ruleset: RuleSet, players: int) -> Any:
    rules = cls()
    ruleset.copy_settings(rules)
    for name, hint in _hints(cls).items():
        if enum_of(hint):
            setattr(rules, name, members_of(hint)[ruleset[name]])
    for number, name in enumerate(tables_in(cls)):
        table = getattr(rules, name)
        table._table, table._size = number, len(ruleset.tables[name])
        table.enter_names(ruleset.names(name))
        for index, row in enumerate(ruleset.tables[name]):
            table[index].index, table._copies[index] = index, row.get(COPIES, 1)
            fill_row(table[index], ruleset, name, row)
            for column in ruleset.declared_tables[name].columns:
                if isinstance(column, Words):
                    getattr(table[index], column.name).row = index
    for name in lists_in(cls):
        fill_lists(getattr(rules, name), ruleset, name)
    return rules
