"""Describes a rule set as an editor shows it: every value as text, with its source and what it may be."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from experiments.planning.options import Options
from experiments.planning.planner import Planner
from sim.catalog import files_of, is_file
from sim.rulefiles.defaults import data_files
from sim.rulefiles.listing import guide_grid
from sim.rulefiles.provenance import notice
from sim.rules.columns import Choice, Column, Flag, Number, Wholes, Words
from sim.rules.ruleset import Row, RuleSet
from sim.rules.schema import SETTINGS, YOURS, Table

# Which kind of input an editor offers for a value.
InputKind = Literal["number", "choice", "ability", "text"]


@dataclass(frozen=True)
class ColumnView:
    """What a table's column or a setting means, and which values it takes."""

    name: str
    about: str
    allowed: str
    kind: InputKind
    choices: list[str]


@dataclass(frozen=True)
class ValueView:
    """One cell or setting as text, with where its value comes from."""

    text: str
    source: str
    understood: str = ""
    """An ability in the standard words, as it will be played."""


@dataclass(frozen=True)
class TableView:
    """One of the game's tables of components."""

    about: str
    key_columns: int
    """How many of the first columns name a row."""
    headings: dict[str, ColumnView]
    rows: dict[str, dict[str, ValueView]]
    """The cells by row name and column. The column `source` holds the source of the whole row."""


@dataclass(frozen=True)
class RuleView:
    """A game with one rule set: its settings, its tables, and the files that it is made from."""

    name: str
    title: str
    about: str
    player_counts: list[int]
    players: int
    characters: list[str]
    """The characters that are dealt, and so can be asked for."""
    cast: list[str]
    """All the characters, dealt or not."""
    settings: dict[str, tuple[ColumnView, ValueView]]
    tables: dict[str, TableView]
    vocabulary: list[list[str]]
    """The words that abilities may use, as rows of where, name, allowed and about."""
    notice: list[str]
    caveats: list[str]
    digest: str
    """Equal for rule sets with equal values."""
    code_files: list[Path]
    data_files: list[Path]
    ruleset: RuleSet = field(repr=False, compare=False)

    @property
    def cast_table(self) -> str | None:
        """Returns the table whose first column names the characters, if there is one."""
        for name, table in self.tables.items():
            first_cells = {next(iter(cells.values())).text for cells in table.rows.values()}
            if self.cast and first_cells.issuperset(self.cast):
                return name
        return None

    def column(self, table: str, name: str) -> Column:
        """Returns what reads a column's cells. With the table `settings`, `name` is a setting."""
        if table == SETTINGS:
            return self.ruleset.declared_settings[name].column
        return self.ruleset.declared_tables[table].by_name[name]


def view_of(planner: Planner[Options]) -> RuleView:
    """Returns the view of the game and the rules that the options name."""
    game, ruleset, plan = planner.definition, planner.ruleset, planner.plans[0]
    return RuleView(
        name=game.name,
        title=game.title,
        about=game.about,
        player_counts=list(game.players),
        players=plan.count,
        characters=[plan.match.cast.names[number] for number in plan.match.cast.pool],
        cast=list(plan.match.cast.names),
        settings={
            name: (_column_view(setting.column), ValueView(setting.column.show(ruleset[name]), ruleset.sources[name]))
            for name, setting in ruleset.declared_settings.items()
        },
        tables={name: _table_view(ruleset, table) for name, table in ruleset.declared_tables.items()},
        vocabulary=[row for row in guide_grid(ruleset)[1:] if row[0] not in (SETTINGS, *ruleset.tables)],
        notice=notice(game, ruleset, plan.count),
        caveats=list(ruleset.remarks),
        digest=ruleset.identity(),
        code_files=list(files_of(Path(planner.source))) if is_file(planner.source) else [],
        data_files=data_files(game),
        ruleset=ruleset,
    )


def _column_view(column: Column) -> ColumnView:
    return ColumnView(column.name, column.about, column.allowed, _input_kind(column), _choices(column))


def _choices(column: Column) -> list[str]:
    """Returns the values to pick from, or none if the column's values are typed."""
    if isinstance(column, Choice):
        return list(column.choices)
    if isinstance(column, Flag):
        return ["yes", "no"]
    return []


def _input_kind(column: Column) -> InputKind:
    """Returns the kind of input that suits the column. A list of whole numbers is typed as text."""
    if _choices(column):
        return "choice"
    if isinstance(column, Number) and not isinstance(column, Wholes):
        return "number"
    if isinstance(column, Words):
        return "ability"
    return "text"


def _table_view(ruleset: RuleSet, table: Table) -> TableView:
    columns = table.by_name
    headings = {name: _column_view(column) for name, column in columns.items()}
    rows = {
        table.row_name(row): {name: _cell_view(ruleset, table, row, column) for name, column in columns.items()}
        for row in ruleset.tables[table.name]
    }
    return TableView(table.about, table.key_columns, headings, rows)


def _cell_view(ruleset: RuleSet, table: Table, row: Row, column: Column) -> ValueView:
    source = ruleset.source_of(table.name, row, column.name) or YOURS
    return ValueView(column.show(row[column.name]), source, ruleset.understood(table.name, row, column.name))
