"""A rule set being edited. It collects every problem, and `finish` raises them all at once."""

import contextlib
import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from sim.rules.columns import Reference, References, Words, clean
from sim.rules.ruleset import Problem, Row, RuleError, RuleSet
from sim.rules.schema import SOURCE, STAND_IN, UNMODELLED, YOURS, Table
from sim.support.errors import InputError, did_you_mean, fold, pick, quote

log = logging.getLogger("bitbalance")
_NOTE_COLUMNS = ("note", "notes", "comment", "comments", "remark", "remarks")
_HEADER_WITHIN_ROWS = 20
_MAX_COLUMNS = 200


class Draft:
    def __init__(self, base: RuleSet) -> None:
        self.base = base
        self.settings = dict(base.settings)
        self.sources = dict(base.sources)
        self.tables = {name: [dict(row) for row in rows] for name, rows in base.tables.items()}
        self.places = dict(base.places)
        self.problems: list[str] = []

    @contextlib.contextmanager
    def at(self, place: str | None) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(f"{place}: {error}" if place else str(error))

    def assign(self, key: str, raw: object, place: str) -> None:
        """Change a setting or a cell `table.row.column`."""
        with self.at(place):
            key = resolve_key(self._snapshot(), key)
            self.places[key] = place
            if key in self.settings:
                self.settings[key] = self.base.declared_settings[key].column.parse(raw)
            else:
                table, row, column = split_key(key)
                self._row(table, row)[column] = self.base.declared_tables[table].by_name[column].parse(raw)

    def confirm(self, key: str, place: str) -> None:
        """Mark a setting, a row or a whole table as checked against the real game."""
        with self.at(place):
            name, _, row = key.partition(".")
            name = pick(name, [*self.settings, *self.tables], "setting or table")
            if name in self.settings:
                self.sources[name] = YOURS
                return
            for found in [self._row(name, row)] if row else self.tables[name]:
                found["source"] = UNMODELLED if found["source"] == UNMODELLED else YOURS

    def remove_row(self, key: str, place: str) -> None:
        with self.at(place):
            table, _, row = key.partition(".")
            table = pick(table, self.tables, "table")
            self.tables[table].remove(self._row(table, row))

    def add_rows(self, name: str, rows: Sequence[Mapping[str, Any]], place: str) -> None:
        table = self.base.declared_tables[name]
        if len(rows) > table.max_rows:
            self.problems.append(f"{place}: found {len(rows)} rows; allowed: at most {table.max_rows}.")
            return
        for number, cells in enumerate(rows, 1):
            columns = self._match_header(table, list(cells), f"{place} {number}")
            if columns is not None:
                self._append(table, dict(zip(columns, cells.values(), strict=True)), f"{place} {number}")

    def replace_table(self, name: str, grid: Sequence[Sequence[Any]], place: str) -> None:
        """`grid` is the sheet as saved: it may have a title above the header, and empty rows."""
        table = self.base.declared_tables[name]
        top, hits = find_header(grid, table.by_name)
        if not hits:
            self.problems.append(f"{place}: found no header row; expected {', '.join(table.by_name)}.")
            return
        columns = self._match_header(table, grid[top], f"{place}, row {top + 1}")
        rows = [(n, cells) for n, cells in enumerate(grid[top + 1 :], top + 2) if any(map(clean, cells))]
        if len(rows) > table.max_rows:
            self.problems.append(f"{place}: found {len(rows)} rows; allowed: at most {table.max_rows}.")
        elif columns is not None:
            self._warn_of_absent_columns(table, columns, place)
            self.tables[name] = []
            self.places[name] = place
            for number, cells in rows:
                for position, cell in enumerate(cells):
                    if clean(cell) and (position >= len(columns) or not clean(grid[top][position])):
                        self.problems.append(
                            f"{place}, row {number}: found {quote(cell)} in column {position + 1}, which has no "
                            "heading. Head it 'notes', or quote a cell that holds the separator."
                        )
                named = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
                filled = [cell for cell in named.values() if clean(cell)]
                if len(filled) == 1 and len(table.columns) > 2:
                    self.problems.append(
                        f"{place}, row {number}: found only {quote(filled[0])}. Move a remark to a column headed "
                        "'notes'; for a real row, fill in another cell."
                    )
                elif filled:
                    self._append(table, named, f"{place}, row {number}")

    def _warn_of_absent_columns(self, table: Table, found: Collection[str | None], place: str) -> None:
        """A column may be left out, but one that the game was using is more likely lost than meant to be empty."""
        for column in table.columns:
            if column.name not in found and any(row[column.name] != column.blank for row in self.tables[table.name]):
                value = column.show(column.blank)
                log.warning("%s has no column %s, so it is %s in every row.", place, column.name, value or "empty")

    def check_headings(self, header: Sequence[Any], names: Collection[str], place: str) -> list[str | None]:
        """The column that each heading names. A misspelt one is a problem, never skipped."""
        known = {fold(name): name for name in names}
        columns = [known.get(fold(clean(heading))) for heading in header]
        for heading, column in zip(header, columns, strict=True):
            if column is None and clean(heading) and fold(heading) not in _NOTE_COLUMNS:
                hint = did_you_mean(heading, [*names, "notes"])
                self.problems.append(f"{place}: unknown column {quote(heading)}. {hint}")
            elif column and columns.count(column) > 1:
                self.problems.append(f"{place}: the column {column} appears twice.")
        return columns

    def _match_header(self, table: Table, header: Sequence[Any], place: str) -> list[str | None] | None:
        if len(header) > _MAX_COLUMNS:
            self.problems.append(f"{place}: found {len(header)} columns; allowed: at most {_MAX_COLUMNS}.")
            return None
        columns = self.check_headings(header, table.by_name, place)
        for declared in table.columns:
            if declared.name not in columns and declared.blank is None:
                self.problems.append(f"{place}: the column {declared.name} ({declared.allowed}) is missing.")
        is_usable = all(c.name in columns or c.blank is not None for c in table.columns)
        return columns if is_usable else None

    def _append(self, table: Table, cells: Mapping[Any, Any], place: str) -> None:
        row: Row = {}
        for name, column in table.by_name.items():
            row[name] = column.blank
            with self.at(f"{place}, column {name}"):
                row[name] = column.parse(cells.get(name))
        if any(row[column.name] is None for column in table.columns[: table.key_columns]):
            return
        key = f"{table.name}.{table.row_name(row)}"
        first_key, wanted = table.columns[0].name, table.row_name(row).casefold()
        alike = [old for old in self.tables[table.name] if wanted.startswith(str(old[first_key]).casefold())]
        twins = [old for old in alike if table.row_name(old).casefold() == wanted]
        if twins:
            first = self.places.get(f"{table.name}.{table.row_name(twins[0])}", "the default rules")
            self.problems.append(f"{place}: {quote(table.row_name(row))} is a duplicate; see {first}.")
            return
        self.tables[table.name].append(row)
        self.places[key] = place

    def _row(self, table: str, name: str) -> Row:
        names = [self.base.declared_tables[table].row_name(row) for row in self.tables[table]]
        return self.tables[table][names.index(pick(name, names, f"row of {table}"))]

    def _snapshot(self) -> RuleSet:
        declared = (self.base.declared_settings, self.base.declared_tables)
        return RuleSet(*declared, self.settings, self.sources, self.tables, self.places)

    def finish(self, *, keep_sources: bool = False) -> RuleSet:
        ruleset = self._snapshot()
        self.problems += map(ruleset.locate, [*_table_problems(ruleset), *_ability_problems(ruleset)])
        if self.problems:
            raise RuleError(self.problems)
        if not keep_sources:
            self._label_sources()
            for name, table in self.base.declared_tables.items():
                if not table.order_matters:
                    self.tables[name] = table.in_standard_order(self.tables[name], self.base.tables[name])
        return ruleset

    def without_faults(self) -> RuleSet:
        """Faulty rows put back to their defaults, or else left out, so that the rest can be checked further."""
        ruleset, rest = self._snapshot(), Draft(self._snapshot())
        faulty = {
            problem.key.rpartition(".")[0] for problem in (*_table_problems(ruleset), *_ability_problems(ruleset))
        }
        for name, table in self.base.declared_tables.items():
            defaults = {table.row_name(row): row for row in self.base.tables[name]}
            rows = [
                defaults.get(table.row_name(row))
                if None in row.values() or f"{name}.{table.row_name(row)}" in faulty
                else row
                for row in self.tables[name]
            ]
            rest.tables[name] = [dict(row) for row in rows if row]
        return rest.finish()

    def _label_sources(self) -> None:
        """What differs from the base, or was confirmed, is the user's; the rest keeps the base's source."""
        for name, value in self.settings.items():
            if value != self.base[name]:
                self.sources[name] = YOURS
        for name, table in self.base.declared_tables.items():
            before = {table.row_name(row): row for row in self.base.tables[name]}
            for row in self.tables[name]:
                old = before.get(table.row_name(row))
                if row["source"] == UNMODELLED:
                    continue
                if old is None or row["source"] not in ("", STAND_IN, old["source"]) or old["source"] == UNMODELLED:
                    row["source"] = YOURS
                else:
                    is_same = all(row[column.name] == old[column.name] for column in table.columns)
                    row["source"] = old["source"] if is_same else YOURS


def find_header(grid: Sequence[Sequence[Any]], names: Iterable[str]) -> tuple[int, int]:
    """The early row that names the most columns, and how many it names."""
    wanted = set(map(fold, names))
    hits = [len(wanted & {fold(clean(cell)) for cell in row}) for row in grid[:_HEADER_WITHIN_ROWS]]
    return (hits.index(max(hits)), max(hits)) if hits else (0, 0)


def split_key(key: str) -> tuple[str, str, str]:
    """A row's name may hold dots; a table's and a column's cannot."""
    table, _, rest = key.partition(".")
    row, _, column = rest.rpartition(".")
    return table, row, column


def resolve_key(ruleset: RuleSet, key: str) -> str:
    """The key of a setting or cell as the rule set spells it."""
    if "." not in key:
        return pick(key, ruleset.settings, "setting")
    table, row, column = split_key(key)
    table = pick(table, ruleset.tables, "table")
    if not row:
        raise InputError(f"A cell is named table.row.column; found {quote(key)}.")
    row = pick(row, ruleset.names(table), f"row of {table}")
    return f"{table}.{row}.{pick(column, ruleset.declared_tables[table].by_name, f'column of {table}')}"


def _table_problems(ruleset: RuleSet) -> Iterator[Problem]:
    """Checks row counts and references, and respells each reference as its table has it."""
    for name, table in ruleset.declared_tables.items():
        rows = ruleset.tables[name]
        if not table.min_rows <= len(rows) <= table.max_rows:
            yield Problem(name, f"found {len(rows)} rows; allowed: {table.min_rows} to {table.max_rows}.")
        for column in table.columns:
            if not isinstance(column, Reference):
                continue
            known, what = ruleset.names(column.table), f"name in {column.table}"
            for row in rows:
                try:
                    if isinstance(column, References):
                        row[column.name] = tuple(pick(item, known, what) for item in row[column.name] or ())
                    elif row[column.name]:
                        row[column.name] = pick(row[column.name], known, what)
                except InputError as error:
                    yield Problem(f"{name}.{table.row_name(row)}.{column.name}", str(error))
        names = [row_name.casefold() for row_name in ruleset.names(name)]
        if len(set(names)) < len(names):
            twin = next(row_name for row_name in names if names.count(row_name) > 1)
            yield Problem(name, f"two rows are named {quote(twin)}.")


def _ability_problems(ruleset: RuleSet) -> Iterator[Problem]:
    for name, table in ruleset.declared_tables.items():
        for column in table.columns:
            for row in ruleset.tables[name] if isinstance(column, Words) else ():
                try:
                    ruleset.ability(name, row, column.name)
                except InputError as error:
                    advice = f"To load the row without its ability, set its {SOURCE.name} to {UNMODELLED}."
                    yield Problem(f"{name}.{table.row_name(row)}.{column.name}", f"{error} {advice}")
