"""Fills in a row that is being added, so that it does not begin as an error."""

import itertools
from collections.abc import Iterator

from bitbalance.studio.rules.edits import ADDED, NEW_ROW, WHOLE_ROW, Edit, Edits
from experiments.planning.options import unused_name
from sim.rules.columns import Choice, Flag, Number, Reference
from sim.rules.schema import SOURCE

_MOST_NAMES_TRIED = 4
"""Each draft is loaded to see whether the game accepts it, and that takes a moment."""


def unused_row_id(edits: Edits, table: str) -> str:
    """Returns the id for a table's next added row."""
    ids = (f"{NEW_ROW}{number}" for number in itertools.count(1))
    return next(row for row in ids if row not in edits.rows(table))


def drafts_of_row(edits: Edits, table: str, new_row: str, like: str) -> Iterator[list[Edit]]:
    """Yields ways to add a copy of the row `like` under a free name, the closest copy first.

    Later drafts have fewer copies of the card, since a deck or a pile may have no room for as many.
    """
    cells = edits.cells(table, like) | {SOURCE.name: "", WHOLE_ROW: ADDED}
    column = edits.key_columns(table)[-1]
    names = list(itertools.islice(_free_names(edits, table, like), _MOST_NAMES_TRIED)) or [cells[column]]
    counts = [count.name for count in edits.base.ruleset.declared_tables[table].count_columns]
    amounts = [{}, dict.fromkeys(counts, "1"), dict.fromkeys(counts, "0")] if counts else [{}]
    for amount, name in itertools.product(amounts, names):
        yield [Edit(table, new_row, heading, text) for heading, text in (cells | amount | {column: name}).items()]


def _free_names(edits: Edits, table: str, like: str) -> Iterator[str]:
    """Yields values for the last of the cells that name a row, with which a copy of `like` has a name of its own."""
    *shared, own = edits.key(table, like).values()
    keys = [list(edits.key(table, row).values()) for row in edits.rows(table)]
    taken = [key[-1] for key in keys if key[:-1] == shared]
    column = edits.base.column(table, edits.key_columns(table)[-1])
    if isinstance(column, Reference):
        values = [edits.name(column.table, row) for row in edits.kept_rows(column.table)]
    elif isinstance(column, Choice):
        values = list(column.choices)
    elif isinstance(column, Flag):
        values = ["yes", "no"]
    elif isinstance(column, Number):
        low, high = int(column.low), int(column.high)
        start = int(own) if own.isdecimal() else low
        above, below = range(start, high + 1), range(min(start, high), low - 1, -1)
        values = [str(number) for numbers in (above, below) for number in numbers[: len(taken) + _MOST_NAMES_TRIED]]
    else:
        values = [unused_name(own or "New", taken)]
    return (value for value in values if value not in taken and value not in shared)
