"""The designer's edits, as typed, and the change file that they amount to.

A row goes by its name in the unedited rules, so that it stays the same row when it is renamed.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from experiments.interactive.rule_view import RuleView
from sim.rules.schema import SETTINGS
from sim.sheets.grid import clean

ADDED, REMOVED = "added", "removed"
WHOLE_ROW = ""
NEW_ROW = "\t"
"""Begins the stand-in name of an added row. No real name holds a control character."""


class Edit(NamedTuple):
    """A setting is a `row` of the table `settings`. With the column WHOLE_ROW, the text is ADDED or REMOVED."""

    table: str
    row: str
    column: str
    text: str


@dataclass(frozen=True)
class Edits:
    base: RuleView
    texts: dict[tuple[str, str, str], str]

    @classmethod
    def of(cls, base: RuleView, edits: Iterable[Edit]) -> "Edits":
        """The last edit of a cell holds, and one that changes nothing is dropped."""
        given = cls(base, {(edit.table, edit.row, edit.column): edit.text for edit in edits})
        return cls(base, {cell: text for cell, text in given.texts.items() if clean(text) != given.unedited(*cell)})

    def __iter__(self) -> Iterator[Edit]:
        return (Edit(*cell, text) for cell, text in self.texts.items())

    def unedited(self, table: str, row: str, column: str) -> str | None:
        if table == SETTINGS:
            return self.base.settings[row][1].text if row in self.base.settings and column == "value" else None
        cells = self.base.tables[table].rows.get(row, {}) if table in self.base.tables else {}
        return cells[column].text if column in cells else None

    def text(self, table: str, row: str, column: str) -> str:
        return self.texts.get((table, row, column), self.unedited(table, row, column) or "")

    def fate(self, table: str, row: str) -> str | None:
        return self.texts.get((table, row, WHOLE_ROW))

    def rows(self, table: str) -> list[str]:
        added = [edit.row for edit in self if edit.table == table and edit[2:] == (WHOLE_ROW, ADDED)]
        return [*self.base.tables[table].rows, *added]

    def has_place(self, table: str, row: str, column: str) -> bool:
        """An edit loses its place when the designer's file loses the row."""
        if table not in self.base.tables:
            return self.unedited(table, row, column) is not None
        is_row = row in self.base.tables[table].rows or self.fate(table, row) == ADDED
        return is_row and column in (WHOLE_ROW, *self.base.tables[table].headings)

    def keys(self, table: str) -> list[str]:
        return list(self.base.tables[table].headings)[: self.base.tables[table].key_columns]

    def name(self, table: str, row: str) -> str:
        return ".".join(clean(self.text(table, row, column)) for column in self.keys(table))

    def change_file(self) -> dict[str, Any]:
        """What `--rules` takes. An edit that has lost its place is left out."""
        changes: dict[str, Any] = {}
        placed = [edit for edit in self if self.has_place(*edit[:3])]
        if removed := [f"{edit.table}.{edit.row}" for edit in placed if edit[2:] == (WHOLE_ROW, REMOVED)]:
            changes["remove"] = removed
        for table, row in dict.fromkeys((edit.table, edit.row) for edit in placed):
            if table == SETTINGS:
                changes[row] = _typed(self.texts[table, row, "value"])
            elif self.fate(table, row) == ADDED:
                cells = {column: _typed(self.text(table, row, column)) for column in self.base.tables[table].headings}
                changes.setdefault(table, []).append(cells)
            elif not self.fate(table, row):
                changes |= self._row_changes(table, row)
        return changes

    def _row_changes(self, table: str, row: str) -> dict[str, Any]:
        """Names come last, since each changes how the row is called from then on."""
        name = {column: self.unedited(table, row, column) or "" for column in self.keys(table)}
        changes = {}
        for column in sorted(self.base.tables[table].headings, key=lambda column: column in name):
            if (table, row, column) in self.texts:
                changes[f"{table}.{'.'.join(name.values())}.{column}"] = _typed(self.texts[table, row, column])
                if column in name:
                    name[column] = clean(self.texts[table, row, column])
        return changes


def _typed(text: str) -> int | str:
    return int(text) if re.fullmatch("0|-?[1-9][0-9]{0,8}", text) else text
