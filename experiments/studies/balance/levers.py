"""Levers, which are the numbers that a patch may move, and the changes to the rules that moving them makes.

A lever is a setting, a cell of a table, or one place of a list, such as the second seat's starting cash.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

from experiments.planning.plan import Plan
from sim.rulefiles.draft import split_key
from sim.rules.columns import Column
from sim.rules.handicaps import handicap_name, handicaps_of, with_handicap_declared
from sim.rules.ruleset import RuleSet

Values = Mapping[str, int | Sequence[int]]
"""A patch as `set=` takes it: the new value of each key that changes."""
Owner = tuple[str, str]
"""The group and the name of a character or a seat."""


@dataclass(frozen=True)
class Lever:
    """A whole number of the rules, with its value today and the bounds within which it may move."""

    key: str
    now: int
    low: int
    high: int
    owner: Owner | None = None
    """The character or seat that it belongs to."""
    place: int | None = None
    """In a list, from 0."""
    start: int | None = None
    """Where a search begins, if today's value lies far from those of the other characters."""


class Change(TypedDict):
    """One change of a patch, as it is shown and stored. A list is given as it is typed."""

    key: str
    before: int | str
    after: int | str
    row: NotRequired[str]
    """Where several cells name the row, such as a deck and a card: those cells, with commas between them."""
    handicap_for: NotRequired[str]
    """For a handicap: whose it is, as `Seat 2` or a character's name."""


def column_of(ruleset: RuleSet, key: str) -> Column:
    """Returns the declaration of the setting or the table's column that a key names."""
    table, row, name = split_key(key)
    return ruleset.declared_tables[table].by_name[name] if row else ruleset.declared_settings[key].column


def value_of(ruleset: RuleSet, key: str) -> Any:
    """Returns a key's value, whose type is its column's. The values are listed only once for each rule set."""
    if "values" not in ruleset.memo:
        ruleset.memo["values"] = ruleset.values()
    return ruleset.memo["values"][key]


def naming_cells(ruleset: RuleSet, key: str) -> list[str]:
    """Returns the cells that name a key's row, and none for a setting. Each may hold dots of its own."""
    name, row_name, _ = split_key(key)
    if not row_name:
        return []
    table = ruleset.declared_tables[name]
    row = next(row for row in ruleset.tables[name] if table.row_name(row) == row_name)
    return [str(row[column.name]) for column in table.columns[: table.key_columns]]


def new_values(ruleset: RuleSet, moved: Mapping[Lever, int]) -> Values:
    """Returns the values that set these levers. A list is given whole, with its other places as they are."""
    values: dict[str, int | Sequence[int]] = {}
    lists: dict[str, list[int]] = {}
    for lever, value in moved.items():
        if lever.place is None:
            values[lever.key] = value
        else:
            places = lists.setdefault(lever.key, list(value_of(ruleset, lever.key)))
            places[lever.place] = value
            values[lever.key] = places
    return values


def changes_of(plan: Plan, values: Values) -> list[Change]:
    """Returns what the values change in the plan's rules."""
    handicapped = {handicap_name("character", name): name for name in plan.match.cast.names}
    handicapped |= {handicap_name("seat", str(seat)): f"Seat {seat}" for seat in range(1, plan.game.players[-1] + 1)}
    changes = []
    for key, value in values.items():
        ruleset = with_handicap_declared(plan.ruleset, key)
        change = Change(key=key, before=_as_typed(value_of(ruleset, key)), after=_as_typed(value))
        cells = naming_cells(ruleset, key)
        if len(cells) > 1:
            change["row"] = ", ".join(cells)
        if key in handicaps_of(ruleset):
            change["handicap_for"] = handicapped[key]
        changes.append(change)
    return changes


def typed_patch(changes: Sequence[Change]) -> str:
    """Returns the changes as `--variant` takes them."""
    return ",".join(f"{change['key']}={change['after']}" for change in changes)


def _as_typed(value: int | Sequence[int]) -> int | str:
    return value if isinstance(value, int) else " ".join(map(str, value))
