"""Finds the cell at which to show each fault of the rules, and words it for the grid."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bitbalance.studio.rules.change_file import ChangeFile
from bitbalance.studio.rules.edits import SETTING_COLUMN, WHOLE_ROW, Cell, Edits
from bitbalance.studio.rules.references import named_table
from experiments.interactive.rule_view import RuleView
from sim.rules.ruleset import Fault
from sim.rules.schema import SETTINGS
from sim.support.errors import quote
from sim.support.names import spaced


class PlacedFault(NamedTuple):
    """A fault, and where the page leads for it."""

    message: str
    cell: Cell | None = None
    table: str | None = None
    """The sheet of a fault that has no cell, if it has a sheet."""


def without_folders(message: str, files: Iterable[Path]) -> str:
    """Returns a message with these files, and those beside them, called by their names alone."""
    folders = {str(file.parent) for file in files if file.is_absolute() and file.parent.name}
    for folder in sorted(folders, key=len, reverse=True):
        message = re.sub(re.escape(folder) + r"[/\\]", "", message)
    return message


def as_in_the_grid(message: str, rules: RuleView) -> str:
    """Returns a message with the settings and columns spelt as the grid spells them. What is quoted stays as it is."""
    names = {*rules.settings, *(column for table in rules.tables.values() for column in table.headings)}
    quoted_or_name = r"(?<!\w)'[^']*'|\w+(?!\w|\.\w)"
    return re.sub(quoted_or_name, lambda found: spaced(found[0]) if found[0] in names else found[0], message)


def faults_of_edits(edits: Edits, faults: Sequence[Fault]) -> Iterator[PlacedFault]:
    """Yields the edits' faulty names, and the faults that loading the other edits gave."""
    for name_cell, error in edits.name_errors().items():
        yield PlacedFault(error, name_cell)
    loaded = edits.with_valid_names()
    for fault in faults:
        cell = _cell_of(fault, loaded)
        if cell and _waits_for_a_name(edits, cell):
            continue
        if cell:
            yield PlacedFault(fault.message or fault.text, cell)
        elif fault.table in edits.base.tables:
            yield PlacedFault(fault.message or fault.text, table=fault.table)
        else:
            yield PlacedFault(fault.text)


def faults_of_files(base: RuleView, faults: Sequence[Fault]) -> Iterator[PlacedFault]:
    """Yields the faults of the files that are at a cell of `base`, their last version that loaded."""
    for fault in faults:
        if cell := _cell_of(fault, Edits(base, {})):
            source = f"In your file ({fault.place})" if fault.place else "With your files as they are"
            yield PlacedFault(f"{source}: {fault.message or fault.text}", cell)


def _waits_for_a_name(edits: Edits, cell: Cell) -> bool:
    """Says whether a cell names a row of a table with a faulty name. It will follow once that name is mended."""
    table, _, column = cell
    other = named_table(edits.base.column(table, column)) if table != SETTINGS else None
    return other is not None and edits.has_name_error_in(other)


def _cell_of(fault: Fault, edits: Edits) -> Cell | None:
    """Returns the cell at which to show a fault, if any. A fault of a whole row goes to the row's name."""
    if fault.table == SETTINGS and fault.row in edits.base.settings:
        return SETTINGS, fault.row, SETTING_COLUMN
    if fault.table not in edits.base.tables:
        return None
    row = _row_named(fault, edits) if fault.row or fault.column else _row_to_blame(fault, edits)
    if row is None:
        return None
    if fault.column in edits.base.tables[fault.table].headings:
        return fault.table, row, fault.column
    return fault.table, row, edits.key_columns(fault.table)[0]


def _row_named(fault: Fault, edits: Edits) -> str | None:
    """Returns the row that a fault names, which it calls as the change file does, perhaps by a temporary name.

    A fault may name several rows by their first cell, as all those of one deck. It goes to the one edited last.
    """
    table = fault.table
    rows = edits.kept_rows(table)
    row_by_name = {edits.name(table, row): row for row in rows}
    row_by_name |= {name: row for (other, name), row in ChangeFile(edits).temporary_names.items() if other == table}
    if fault.row in row_by_name:
        return row_by_name[fault.row]
    first_column = edits.key_columns(table)[0]
    # A name with a dot in it has been taken for a row and a column.
    names = (fault.row, f"{fault.row}.{fault.column}")
    group = [row for row in rows if edits.text(table, row, first_column) in names]
    edited = [edit.row for edit in edits if edit.table == table and edit.row in group]
    return edited[-1] if edited else next(iter(group), None)


def _row_to_blame(fault: Fault, edits: Edits) -> str | None:
    """Returns the row for a fault of a whole table: one whose old name it misses, or else the one edited last."""
    edited = [edit for edit in edits if edit.table == fault.table and edits.has_cell(*edit.cell)]
    key_columns = (WHOLE_ROW, *edits.key_columns(fault.table))
    missed = [edit for edit in edited if edit.column in key_columns and quote(edit.row) in fault.message]
    blamed = missed or edited
    return blamed[-1].row if blamed else None
