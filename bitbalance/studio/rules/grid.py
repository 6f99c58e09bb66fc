"""Lays the edited rules out for the page: sheets of cells, each fault at its cell, and the list of changes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bitbalance.studio.rules.edits import REMOVED, SETTING_COLUMN, WHOLE_ROW, Cell, Edit, Edits
from bitbalance.studio.rules.faults import PlacedFault
from bitbalance.studio.rules.references import followers
from bitbalance.studio.rules.views import CellView, ChangeView, ErrorView, HeadingView, RowView, SheetView
from experiments.interactive.rule_view import ColumnView, RuleView, ValueView
from sim.rules.columns import Reference, References
from sim.rules.schema import CONFIRMED, SETTINGS, SOURCE, UNMODELLED, YOURS
from sim.support.counting import counted


class Grid:
    """Makes the views of one state of the edits."""

    def __init__(self, edits: Edits, edited: RuleView | None, faults: Sequence[PlacedFault]) -> None:
        """`edited` is the result of loading the edits. It is None while there are faults."""
        self._edits = edits
        self._base = edits.base
        self._edited = edited
        self._faults = faults
        self._errors: dict[Cell, list[str]] = {}
        for fault in faults:
            if fault.cell:
                self._errors.setdefault(fault.cell, []).append(fault.message)

    def sheets(self) -> list[SheetView]:
        """Returns a sheet for each table, and then one for the settings."""
        sheets = [self._table_sheet(table) for table in self._base.tables]
        if self._base.settings:
            sheets.append(self._settings_sheet())
        return sheets

    def changes(self) -> Iterator[ChangeView]:
        """Yields each edit in words. An added or removed row is one change, and so is all that follows from a name."""
        following = {edit: followers(self._edits, edit) for edit in self._edits}
        followed = {follower for found in following.values() for follower in found}
        for edit, found in following.items():
            is_part_of_a_row = edit.column != WHOLE_ROW and self._edits.row_change(edit.table, edit.row)
            if edit not in followed and not is_part_of_a_row:
                what, how, also = self._what(edit), self._how(edit), _also(found)
                yield ChangeView(table=edit.table, row=edit.row, column=edit.column, what=what, how=how, also=also)

    def errors(self) -> Iterator[ErrorView]:
        """Yields each fault with its place."""
        for message, cell, sheet in self._faults:
            if cell is None:
                yield ErrorView(table=sheet, row=None, column=None, where=sheet or "", message=message)
                continue
            table, row, column = cell
            yield ErrorView(table=table, row=row, column=column, where=f"{table}: {self._place(cell)}", message=message)

    def _place(self, cell: Cell) -> str:
        """Returns a cell's place in its sheet. The first of several cells that name a row stands for a whole deck."""
        table, row, column = cell
        if table == SETTINGS:
            return row
        first_key, *other_keys = self._edits.key_columns(table)
        if other_keys and column == first_key:
            return self._edits.text(*cell)
        return f"{self._edits.title(table, row)} · {column}"

    def _settings_sheet(self) -> SheetView:
        rows = []
        for name, (heading, unedited) in self._base.settings.items():
            loaded = self._edited.settings[name][1] if self._edited else None
            cell = self._cell_view((SETTINGS, name, SETTING_COLUMN), loaded, unedited)
            rows.append(RowView(id=name, name=name, heading=_heading_view(heading), cells=[cell]))
        return SheetView(name=SETTINGS, about="The numbers and options of play.", rows=rows)

    def _table_sheet(self, table: str) -> SheetView:
        base_table = self._base.tables[table]
        # Found by name, ignoring case, since a name that refers to another table is respelt as that table has it.
        loaded_rows = {}
        if self._edited:
            loaded_rows = {name.casefold(): cells for name, cells in self._edited.tables[table].rows.items()}
        rows = []
        for row in self._edits.rows(table):
            name = self._edits.name(table, row)
            change = self._edits.row_change(table, row)
            loaded = {} if change == REMOVED else loaded_rows.get(name.casefold(), {})
            unedited = base_table.rows.get(row, {})
            cells = [
                self._cell_view((table, row, column), loaded.get(column), unedited.get(column))
                for column in base_table.headings
            ]
            rows.append(RowView(id=row, name=self._edits.title(table, row), fate=change, cells=cells))
        headings = [self._column_heading(table, heading) for heading in base_table.headings.values()]
        # The last column is the row's source, of which a designer may set only these two.
        headings[-1]["choices"] = [CONFIRMED, UNMODELLED]
        headings[-1]["allowed"] = f"{CONFIRMED} or {UNMODELLED}"
        return SheetView(name=table, about=base_table.about, keys=base_table.key_columns, headings=headings, rows=rows)

    def _column_heading(self, table: str, heading: ColumnView) -> HeadingView:
        """Returns a heading. That of a column which names rows offers the rows as they are after the edits."""
        view = _heading_view(heading)
        column = self._base.column(table, heading.name)
        if isinstance(column, Reference):
            names = [self._edits.name(column.table, row) for row in self._edits.kept_rows(column.table)]
            if isinstance(column, References):
                view["names"] = names
            else:
                view["kind"] = "choice"
                view["choices"] = names if column.blank is None else ["", *names]
        return view

    def _cell_view(self, cell: Cell, loaded: ValueView | None, unedited: ValueView | None) -> CellView:
        """Returns a cell as it will be played, or as it was typed while the rules cannot be loaded."""
        _, _, column = cell
        is_edited = cell in self._edits.texts
        if loaded:
            value = loaded
        elif unedited and not is_edited:
            value = unedited
        else:
            value = ValueView("", YOURS)

        text = self._edits.text(*cell)
        if column == SOURCE.name:
            # A row's source follows from its values, unless the designer has typed one.
            if not (is_edited and text):
                text = value.source
        elif loaded:
            text = loaded.text

        view = CellView(text=text, source=value.source, understood=value.understood)
        if is_edited and unedited:
            view["was"] = unedited.text
        if cell in self._errors:
            view["error"] = " ".join(self._errors[cell])
        return view

    def _what(self, edit: Edit) -> str:
        """Returns what an edit changes, such as `Ash · bonus`."""
        if edit.table == SETTINGS:
            return edit.row
        is_renaming = self._edits.has_cell(*edit.cell) and edit.column in self._edits.key_columns(edit.table)
        named_by = Edits(self._base, {}) if is_renaming else self._edits
        return f"{named_by.title(edit.table, edit.row)} · {edit.column or edit.table}"

    def _how(self, edit: Edit) -> str:
        """Returns how an edit changes it, such as `10 → 5` or `added`."""
        if not self._edits.has_cell(*edit.cell):
            return f"{edit.text}: not applied, since the rules no longer have it"
        if edit.column == WHOLE_ROW:
            return edit.text
        return f"{self._edits.unedited(*edit.cell) or 'empty'} → {edit.text or 'empty'}"


def _also(following: Sequence[Edit]) -> str:
    """Returns what has followed from a change, such as `Carried through to 2 rows of decks.`."""
    rows = dict.fromkeys((edit.table, edit.row) for edit in following)
    counts = Counter(table for table, _ in rows)
    places = [f"{counted(count, 'row')} of {table}" for table, count in counts.items()]
    return f"Carried through to {' and '.join(places)}." if places else ""


def _heading_view(heading: ColumnView) -> HeadingView:
    return HeadingView(
        name=heading.name, about=heading.about, allowed=heading.allowed, kind=heading.kind, choices=heading.choices
    )
