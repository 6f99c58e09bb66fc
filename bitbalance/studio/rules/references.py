"""Carries a row's new name, or its removal, through the cells that name it, such as a card's rows in the decks."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bitbalance.studio.rules.edits import ADDED, REMOVED, WHOLE_ROW, Cell, Edit, Edits
from sim.rules.columns import Column, Reference, References, Words
from sim.support.errors import InputError


def carried_through(edits: Edits, history: Sequence[Edits]) -> Edits:
    """Returns the edits, and with them what follows from the rows that they have just renamed or removed.

    `history` holds the edits as they were before, the latest first. While a name is refused, the cells keep the one
    before it, so a table is compared with its last state in which all names were valid.
    """
    for table in edits.base.tables:
        if len(edits.key_columns(table)) > 1 or edits.has_name_error_in(table):
            continue
        before = next((past for past in history if not past.has_name_error_in(table)), Edits(edits.base, {}))
        old_names, new_names = _names_by_row(before, table), _names_by_row(edits, table)
        renamed = {old: new_names[row] for row, old in old_names.items() if new_names.get(row, old) != old}
        removed = {old for row, old in old_names.items() if row not in new_names and old not in new_names.values()}
        edits = _without_names(edits, table, removed)
        edits = edits.then(_renamings(edits, table, renamed))
    return edits


def followers(edits: Edits, cause: Edit) -> list[Edit]:
    """Returns the edits that `carried_through` made for a renamed or removed row, as far as they still stand."""
    if (
        cause.table not in edits.base.tables
        or edits.key_columns(cause.table) != [cause.column]
        and not cause.removes_row
    ):
        return []
    alone = carried_through(Edits(edits.base, {cause.cell: cause.text}), [])
    return [edit for edit in alone if edit != cause and edits.texts.get(edit.cell) == edit.text]


def named_table(column: Column) -> str | None:
    """Returns the table whose rows a column names, if it names any."""
    return column.table if isinstance(column, Reference) else None


def _names_by_row(edits: Edits, table: str) -> dict[str, str]:
    return {row: edits.name(table, row) for row in edits.kept_rows(table)}


def _cells(edits: Edits, rows_of: Mapping[str, Iterable[str]]) -> Iterator[tuple[Cell, Column]]:
    """Yields each cell of these rows, with its column."""
    for table, rows in rows_of.items():
        for row in rows:
            for name in edits.base.tables[table].headings:
                yield (table, row, name), edits.base.column(table, name)


def _names_in(edits: Edits, cell: Cell, column: Column) -> tuple[str, ...]:
    """Returns the names that a cell of references holds. One that is refused holds none."""
    try:
        value = column.parse(edits.text(*cell))
    except InputError:
        return ()
    return tuple(value) if isinstance(column, References) else (value,)


def _renamings(edits: Edits, table: str, renamed: Mapping[str, str]) -> Iterator[Edit]:
    """Yields the cells that name a renamed row, with its new name. Removed rows follow too, for when they return."""
    if not renamed:
        return
    for cell, column in _cells(edits, {other: edits.rows(other) for other in edits.base.tables}):
        if named_table(column) == table:
            names = _names_in(edits, cell, column)
            if any(name in renamed for name in names):
                yield Edit(*cell, ", ".join(renamed.get(name, name) for name in names))
        elif isinstance(column, Words) and _vocabulary_names_rows_of(edits, column, table):
            text = _with_words_replaced(edits.text(*cell), renamed)
            if text != edits.text(*cell):
                yield Edit(*cell, text)


def _vocabulary_names_rows_of(edits: Edits, column: Words, table: str) -> bool:
    """Says whether abilities speak of a table's rows, as `per House` does of a tag. Its every row is then a term."""
    vocabulary = edits.base.ruleset.vocabulary(column)
    terms = [*vocabulary.effects, *vocabulary.triggers, *vocabulary.targets, *vocabulary.counters]
    card_names = vocabulary.cards.names if vocabulary.cards else ()
    words = " ".join([*(term.words for term in terms), *card_names]).casefold()
    return all(name.casefold() in words for name in edits.base.tables[table].rows)


def _with_words_replaced(text: str, renamed: Mapping[str, str]) -> str:
    """Returns an ability with each old name, in any letter case and perhaps in the plural, replaced by the new."""
    new_names = {old.casefold(): new for old, new in renamed.items()}
    any_name = "|".join(map(re.escape, sorted(renamed, key=len, reverse=True)))
    pattern = rf"(?<!\w)({any_name})(?:e?s)?(?!\w)"
    return re.sub(pattern, lambda found: new_names.get(found[1].casefold(), found[0]), text, flags=re.IGNORECASE)


def _without_names(edits: Edits, table: str, removed: set[str]) -> Edits:
    """Returns the edits with the removed rows named nowhere. A row that is nothing without one is removed too."""
    if not removed:
        return edits
    lost_rows = []
    for cell, column in list(_cells(edits, {other: edits.kept_rows(other) for other in edits.base.tables})):
        if named_table(column) != table or removed.isdisjoint(names := _names_in(edits, cell, column)):
            continue
        if isinstance(column, References) or _may_be_empty(edits, cell, column):
            edits = edits.then([Edit(*cell, ", ".join(name for name in names if name not in removed))])
        else:
            lost_rows.append(cell[:2])
    for other, row in dict.fromkeys(lost_rows):
        if row in edits.kept_rows(other):
            name = edits.name(other, row)
            edits = _without_names(without_row(edits, other, row), other, {name})
    return edits


def without_row(edits: Edits, table: str, row: str) -> Edits:
    """Returns the edits with a row of the base struck out, or an added row taken away altogether."""
    if edits.row_change(table, row) == ADDED:
        return Edits.of(edits.base, [edit for edit in edits if (edit.table, edit.row) != (table, row)])
    return edits.then([Edit(table, row, WHOLE_ROW, REMOVED)])


def _may_be_empty(edits: Edits, cell: Cell, column: Column) -> bool:
    """Says whether a reference is optional, which shows in some row of the base leaving it empty."""
    table = cell[0]
    texts = [edits.unedited(table, row, column.name) for row in edits.base.tables[table].rows]
    return column.blank is not None and "" in texts
