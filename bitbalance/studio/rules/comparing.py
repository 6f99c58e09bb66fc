"""Says what the win rates are compared with, and which character of those figures is which of today's."""

from dataclasses import dataclass
from typing import Literal

from bitbalance.studio.rules.edits import Edits
from bitbalance.studio.rules.measurements import MeasurementCache
from bitbalance.studio.work.jobs import Measurement
from experiments.interactive.rule_view import RuleView

Since = Literal["edits", "save", "files"]
"""What lies between the two sets of rates: the edits, the last save of a file, or all the designer's files."""


@dataclass(frozen=True)
class Baseline:
    """The rules whose win rates are shown as `before`, and where those are kept."""

    since: Since
    rules: RuleView
    cache: MeasurementCache


def names_after_edits(edits: Edits) -> dict[str, str | None]:
    """Returns what the edits call each character of the base, or None for one that they remove."""
    table = edits.base.cast_table
    if table is None:
        return {}
    column = edits.key_columns(table)[0]
    # A deck has many rows, and keeps its name as long as one of them does.
    new_names: dict[str, set[str]] = {name: set() for name in edits.base.cast}
    for row in edits.kept_rows(table):
        if (old_name := edits.unedited(table, row, column)) in new_names:
            new_names[old_name].add(edits.key(table, row)[column])
    return {old: old if old in new else min(new, default=None) for old, new in new_names.items()}


def names_after_a_save(old: RuleView, new: RuleView) -> dict[str, str | None]:
    """Returns the new name of each character that a file has renamed, which shows in its having the same values."""
    gone = [name for name in old.cast if name not in new.cast]
    come = [name for name in new.cast if name not in old.cast]
    names: dict[str, str | None] = {}
    for old_name in gone:
        alike = [name for name in come if _values_of(new, name) == _values_of(old, old_name)]
        if len(alike) == 1:
            names[old_name] = alike[0]
    return names


def with_new_names(measurement: Measurement, names: dict[str, str | None]) -> Measurement:
    """Returns a measurement with its characters called as they are now, and without those that are gone."""
    rows = []
    for row in measurement["rows"]:
        name = names.get(row["name"], row["name"]) if row["group"] == "character" else row["name"]
        if name is not None:
            rows.append(row | {"name": name})
    return {**measurement, "rows": rows}


def edited_but_not_dealt(edits: Edits, edited: RuleView) -> list[str]:
    """Returns the edited characters that no game deals, with or without the edits."""
    table = edited.cast_table
    # A game without a pool hands out its characters itself.
    if table is None or not edited.characters:
        return []
    column = edits.key_columns(table)[0]
    rows = dict.fromkeys(edit.row for edit in edits if edit.table == table and edit.row in edits.kept_rows(table))
    names = [
        edits.key(table, row)[column] for row in rows if edits.unedited(table, row, column) not in edits.base.characters
    ]
    return [name for name in dict.fromkeys(names) if name in edited.cast and name not in edited.characters]


def changes_no_game(edits: Edits, edited: RuleView) -> bool:
    """Says whether every edit is of a character that is not dealt."""
    idle, table = edited_but_not_dealt(edits, edited), edited.cast_table
    if not idle or table is None:
        return False
    return all(
        edit.table == table and edits.text(table, edit.row, edits.key_columns(table)[0]) in idle for edit in edits
    )


def _values_of(rules: RuleView, character: str) -> list[list[str]]:
    """Returns the texts of a character's rows, without its name and their sources."""
    if rules.cast_table is None:
        return []
    rows = [[value.text for value in cells.values()] for cells in rules.tables[rules.cast_table].rows.values()]
    return [values for name, *values, _source in rows if name == character]
