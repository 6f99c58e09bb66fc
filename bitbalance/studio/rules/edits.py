"""The designer's edits of the grid.

A row is identified by its name in the base, so that it stays the same row when it is renamed. An argument called
`row` is that id; `name` returns what the row is called after the edits.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from experiments.interactive.rule_view import RuleView
from sim.rules.columns import Reference, References
from sim.rules.schema import SETTINGS
from sim.sheets.grid import clean
from sim.support.errors import InputError, fold, quote

WHOLE_ROW = ""
"""The column of an edit that adds or removes a row. Its text is ADDED or REMOVED."""
ADDED = "added"
REMOVED = "removed"
SETTING_COLUMN = "value"
"""A setting is edited as a row of the table `settings`, which has this one column."""
NEW_ROW = "\t"
"""Begins the id of an added row. No real name holds a control character."""

Cell = tuple[str, str, str]
"""A table, a row and a column."""


class Edit(NamedTuple):
    """A text typed into a cell, or a row added or removed."""

    table: str
    row: str
    column: str
    text: str

    @property
    def cell(self) -> Cell:
        return self.table, self.row, self.column

    @property
    def adds_row(self) -> bool:
        return self.column == WHOLE_ROW and self.text == ADDED

    @property
    def removes_row(self) -> bool:
        return self.column == WHOLE_ROW and self.text == REMOVED


@dataclass(frozen=True)
class Edits:
    """A base with edits on top, read as text. The edits need not be valid."""

    base: RuleView
    texts: dict[Cell, str]

    @classmethod
    def of(cls, base: RuleView, edits: Iterable[Edit]) -> "Edits":
        """Returns the last edit of each cell as it will be played, without those that change nothing."""
        typed = cls(base, {edit.cell: edit.text for edit in edits})
        played = {cell: typed._as_played(*cell) for cell in typed.texts}
        return cls(base, {cell: text for cell, text in played.items() if text != typed.unedited(*cell)})

    def __iter__(self) -> Iterator[Edit]:
        return (Edit(*cell, text) for cell, text in self.texts.items())

    def then(self, later: Iterable[Edit]) -> "Edits":
        """Returns these edits with more on top."""
        return Edits.of(self.base, [*self, *later])

    def unedited(self, table: str, row: str, column: str) -> str | None:
        """Returns a cell's text in the base, or None if the base has no such cell."""
        if table == SETTINGS:
            if row not in self.base.settings or column != SETTING_COLUMN:
                return None
            _, value = self.base.settings[row]
            return value.text
        if table not in self.base.tables:
            return None
        cells = self.base.tables[table].rows.get(row, {})
        return cells[column].text if column in cells else None

    def text(self, table: str, row: str, column: str) -> str:
        """Returns a cell's text after the edits."""
        return self.texts.get((table, row, column), self.unedited(table, row, column) or "")

    def cells(self, table: str, row: str) -> dict[str, str]:
        """Returns a row's texts after the edits, by column."""
        return {column: self.text(table, row, column) for column in self.base.tables[table].headings}

    def has_cell(self, table: str, row: str, column: str) -> bool:
        """Says whether a cell exists. That of an edit is gone once the designer's file has lost the row."""
        if table not in self.base.tables:
            return self.unedited(table, row, column) is not None
        has_row = row in self.base.tables[table].rows or self.row_change(table, row) == ADDED
        return has_row and column in (WHOLE_ROW, *self.base.tables[table].headings)

    def row_change(self, table: str, row: str) -> str | None:
        """Returns ADDED, REMOVED, or None for a row of the base that is kept."""
        return self.texts.get((table, row, WHOLE_ROW))

    def rows(self, table: str) -> list[str]:
        """Returns the rows of the base, removed or not, and then the added rows."""
        added = [
            row
            for (other, row, column), text in self.texts.items()
            if (other, column, text) == (table, WHOLE_ROW, ADDED)
        ]
        return [*self.base.tables[table].rows, *added]

    def kept_rows(self, table: str) -> list[str]:
        """Returns the rows that will be played."""
        return [row for row in self.rows(table) if self.row_change(table, row) != REMOVED]

    def key_columns(self, table: str) -> list[str]:
        """Returns the columns whose cells together name a row."""
        return list(self.base.tables[table].headings)[: self.base.tables[table].key_columns]

    def key(self, table: str, row: str) -> dict[str, str]:
        """Returns the cells that name a row after the edits."""
        return {column: clean(self.text(table, row, column)) for column in self.key_columns(table)}

    def unedited_key(self, table: str, row: str) -> dict[str, str]:
        """Returns the cells that name a row in the base."""
        return {column: self.unedited(table, row, column) or "" for column in self.key_columns(table)}

    def name(self, table: str, row: str) -> str:
        """Returns what a row is called after the edits."""
        return ".".join(self.key(table, row).values())

    def title(self, table: str, row: str) -> str:
        """Returns a row's name as the designer reads it, such as `Fortress · Miner`."""
        if table not in self.base.tables or not self.has_cell(table, row, WHOLE_ROW):
            return row.replace(NEW_ROW, "new row ")
        return " · ".join(self.key(table, row).values())

    def name_errors(self) -> dict[Cell, str]:
        """Returns what is wrong with each edited name: it is refused by its column, or another row has it too."""
        errors = {}
        for edit in self:
            if self._names_a_kept_row(edit) and (error := self._name_error(edit)):
                errors[edit.cell] = error
        return errors

    def has_name_error_in(self, table: str) -> bool:
        return any(edit.table == table and self._names_a_kept_row(edit) and self._name_error(edit) for edit in self)

    def with_valid_names(self) -> "Edits":
        """Returns these edits without the faulty names. An added row has no name to go back to, so it is left out."""
        edits = self
        # A row that goes back to its old name may now clash with another row's new one.
        while errors := edits.name_errors():
            dropped_rows = {(table, row) for table, row, _ in errors if row.startswith(NEW_ROW)}
            kept = [edit for edit in edits if edit.cell not in errors and (edit.table, edit.row) not in dropped_rows]
            edits = Edits(self.base, {edit.cell: edit.text for edit in kept})
        return edits

    def _names_a_kept_row(self, edit: Edit) -> bool:
        if edit.table == SETTINGS or not self.has_cell(*edit.cell):
            return False
        return edit.column in self.key_columns(edit.table) and self.row_change(edit.table, edit.row) != REMOVED

    def _name_error(self, edit: Edit) -> str | None:
        try:
            self.base.column(edit.table, edit.column).parse(edit.text)
        except InputError as error:
            return str(error)
        name = self.name(edit.table, edit.row)
        other_names = [self.name(edit.table, row).casefold() for row in self.kept_rows(edit.table) if row != edit.row]
        if name.casefold() in other_names:
            return f"another row is named {quote(self.title(edit.table, edit.row))} too."
        return None

    def _as_played(self, table: str, row: str, column: str) -> str:
        """Returns `7` for `$7.0`, or a card's name as its table spells it. Text that is refused stays as typed."""
        text = self.texts[table, row, column]
        if column == WHOLE_ROW or not self.has_cell(table, row, column):
            return text
        reader = self.base.column(table, row if table == SETTINGS else column)
        try:
            value = reader.parse(text)
        except InputError:
            return text
        if isinstance(reader, References):
            value = tuple(self._spelling_in(reader.table, name) for name in value)
        elif isinstance(reader, Reference):
            value = self._spelling_in(reader.table, value)
        return reader.show(value)

    def _spelling_in(self, table: str, name: str) -> str:
        """Returns a name as a table spells it, or as it is given unless exactly one row matches."""
        names = [self.name(table, row) for row in self.kept_rows(table)]
        matches = [other for other in names if fold(other) == fold(name)]
        return matches[0] if len(matches) == 1 else name
