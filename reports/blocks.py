"""The blocks that a result is laid out in: tables, charts, boards and stories. The terminal and the page share them.

Blocks are made from a stored `Study`, so their rows are plain dicts, and may be those of an earlier release.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from experiments.storage.study import Row
from reports.boards.picture import Picture
from reports.words import percent, who

Cell = Callable[[Row], str]
"""A function that gives one column's text for a row."""
Headings = dict[str, Cell | str]
"""A table's columns by heading. Each is a `Cell`, or the key of a value to show as it is."""

GUESS_MARK = " *"
GUESS_NOTE = "* Its own rule is a guess."
# From this size on, a number is shown whole, since four significant digits would need an exponent.
_LARGE_NUMBER = 1000


@dataclass(frozen=True)
class TableBlock:
    """Rows under headings."""

    title: str
    rows: Sequence[Row]
    columns: Mapping[str, Cell | str]
    """See `Headings`."""
    note: str = ""
    in_terminal: bool = True
    folded: bool = False
    """Whether a page keeps it closed until the reader opens it."""

    def cells(self) -> list[list[str]]:
        """Returns the text of every cell, row by row."""
        return [[_cell_text(row, column) for column in self.columns.values()] for row in self.rows]

    def numeric(self) -> list[bool]:
        """Returns for each column whether its cells are all numbers or empty, so that it is aligned to the right."""
        return [all(cell[:1] in "0123456789+-" for cell in column) for column in zip(*self.cells(), strict=True)]


def _cell_text(row: Row, column: Cell | str) -> str:
    return plain(row[column]) if isinstance(column, str) else column(row)


@dataclass(frozen=True)
class Chart:
    """A figure, described without being drawn."""

    name: str
    """What `Results.plot` and the figure's files call it."""
    title: str
    kind: str
    """The name of a function in `reports.figures.kinds`."""
    rows: Sequence[Row]
    options: Mapping[str, Any] = field(default_factory=dict)
    """That function's keyword arguments."""


@dataclass(frozen=True)
class Story:
    """Lines of text, such as a game told move by move. Only a page shows them."""

    title: str
    rows: Sequence[str]
    pictures: Sequence[tuple[str, Picture]] = ()
    """Boards to show above the text, each with its caption."""


@dataclass(frozen=True)
class BoardsBlock:
    """Pictures of boards side by side, each with its caption. Only a page shows them."""

    title: str
    rows: Sequence[tuple[str, Picture]]


Block = TableBlock | Chart | Story | BoardsBlock


class Part(Enum):
    """The parts of a report's page that follow its first screen, in order and by their headings."""

    WHO = "Who wins"
    CARDS = "The cards"
    COURSE = "How a game goes"
    PLAYERS = "Who played"
    APPENDIX = "Appendix"


@dataclass
class Section:
    """Blocks under one title. Those that have no rows are dropped."""

    title: str
    blocks: list[Block]
    intro: str = ""
    part: Part = Part.APPENDIX
    """Where a report puts it. The pages of other studies have no parts."""

    def __post_init__(self) -> None:
        self.blocks = [block for block in self.blocks if block.rows]


def where(rows: Iterable[Row], **wanted: object) -> list[Row]:
    """Returns the rows that have these values."""
    return [row for row in rows if all(row.get(name) == value for name, value in wanted.items())]


def distinct(rows: Iterable[Row], column: str) -> list[Any]:
    """Returns a column's different values, in the order in which they first appear."""
    return list(dict.fromkeys(row[column] for row in rows))


def plain(value: object) -> str:
    """Returns any stored value as the text of a cell."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= _LARGE_NUMBER else f"{value:.4g}"
    return str(value)


def share(column: str) -> Cell:
    """Returns a cell that shows a rate as a percentage, or nothing where it is missing."""
    return lambda row: "" if row[column] is None else percent(row[column])


def signed_points(column: str) -> Cell:
    """Returns a cell that shows a difference of rates in points, with its sign."""
    return lambda row: f"{100 * row[column]:+.1f}"


def interval(scale: float = 100, form: str = ".1f") -> Cell:
    """Returns a cell that shows the row's interval, multiplied by `scale` and in the number format `form`."""
    return _span("low", "high", scale, form)


def _span(start: str, end: str, scale: float, form: str) -> Cell:
    """Returns a cell that shows two columns as "A to B", or nothing where they are missing."""

    def cell(row: Row) -> str:
        if row.get(start) is None:
            return ""
        return f"{scale * row[start]:{form}} to {scale * row[end]:{form}}"

    return cell


def named(row: Row) -> str:
    """Returns the name of a row's seat, character or team, with a mark if its rule is a guess."""
    name = who(row.get("group", ""), row["name"])
    return name + GUESS_MARK if row.get("guessed") else name


RATE_COLUMNS: Headings = {"Win rate": share("win_rate"), "95% interval": interval(), "n": "n"}


def if_several(rows: Sequence[Row], *columns: str) -> Headings:
    """Returns headings for those of the columns that tell the rows apart."""
    return {column.capitalize(): column for column in columns if len(distinct(rows, column)) > 1}


def has_range(rows: Iterable[Row]) -> bool:
    """Returns whether the rows are pooled over tables of the panel that differ."""
    return any(row.get("least") != row.get("most") for row in rows)


def range_column(rows: Sequence[Row], scale: float = 100, form: str = ".1f") -> Headings:
    """Returns a column for the least and the most over the panel's tables, or no column if they do not differ."""
    if not has_range(rows):
        return {}
    span = _span("least", "most", scale, form)
    return {"Least to most, by table": lambda row: span(row) if has_range([row]) else ""}


def rate_table(title: str, rows: Sequence[Row], first: str, *, folded: bool = False) -> TableBlock:
    """Returns a table of judged win rates, in which `first` is the heading of the names."""
    columns = {**if_several(rows, "players"), first: named, **RATE_COLUMNS, **range_column(rows), "Verdict": "verdict"}
    note = GUESS_NOTE if any(row.get("guessed") for row in rows) else ""
    return TableBlock(title, rows, columns, note, folded=folded)


def fair_share(rows: Sequence[Row]) -> float:
    """Returns the fair share of win rates that are all at one player count, or 0 if there are none."""
    if not rows:
        return 0
    # Format 1 stored no `fair`, since every player then stood alone.
    return rows[0].get("fair", 1 / rows[0]["players"])


def rate_chart(name: str, title: str, rows: Sequence[Row], tolerance: float, series: str | None = None) -> Chart:
    """Returns a chart of win rates against the band around the fair share, with a colour for each value of `series`."""
    fair = fair_share(rows)
    options = {"value": "win_rate", "axis": "Win rate (%)", "line": fair, "band": fair * tolerance, "series": series}
    return Chart(name, title, "intervals", [row | {"label": named(row)} for row in rows], options)


def mean_with_interval(row: Row) -> str:
    """Returns a row's mean, with its interval in brackets."""
    bounds = interval(1, ".4g")(row)
    return f"{row['mean']:.4g} ({bounds})" if bounds else f"{row['mean']:.4g}"
