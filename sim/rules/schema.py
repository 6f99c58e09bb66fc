"""What a game's rule set is made of: its settings and the shapes of its tables."""

import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.rules.columns import Choice, Column, Flag, Number, Whole, Wholes
from sim.support.modules import note_read

STAND_IN = "stand-in"  # The source of a value that we made up, for want of the published one.
YOURS = "yours"  # The source of a value that the user gave or confirmed.
UNMODELLED = "unmodelled"  # The source of a row whose ability is not played.
CONFIRMED = "confirmed"
COPIES = "copies"  # The column that says how many of a card there are.
SETTINGS = "settings"  # The name of the sheet of settings.
GUIDE = "guide"  # The name of the sheet that explains the others.
SETTING_COLUMNS = ("setting", "value", "source", "allowed", "about")
_COUNT_COLUMNS = ("copies", "count")
SOURCE = Choice(
    "source",
    "Where the values come from. Write confirmed once you have checked a stand-in against the real game, "
    "or unmodelled to load a row without its ability.",
    blank="",
    choices=("rulebook", "published", STAND_IN, YOURS, CONFIRMED, UNMODELLED),
)


@dataclass(frozen=True)
class Setting:
    column: Column
    value: Any
    source: str
    ruling: bool
    """A reading of an unclear rule, as opposed to a number or an option of play."""
    before_play: bool = False
    """It only says who gets which character, so what a player has learned or been tuned on holds either way."""
    is_handicap: bool = False
    """The engine plays it, and not the game: see `handicaps`."""

    @property
    def name(self) -> str:
        return self.column.name


def setting(
    name: str,
    value: Any,
    about: str,
    *,
    source: str = YOURS,
    ruling: bool = False,
    choices: Sequence[str] = (),
    low: float = 0,
    high: float = 10_000,
    shortest: int | None = None,
    longest: int | None = None,
) -> Setting:
    """Returns a setting whose kind follows from its default value."""
    column: Column
    if isinstance(value, bool):
        column = Flag(name, about)
    elif isinstance(value, str):
        column = Choice(name, about, choices=tuple(choices) or (value,))
    elif isinstance(value, int):
        column = Whole(name, about, low=int(low), high=int(high))
    elif isinstance(value, float):
        column = Number(name, about, low=low, high=high)
    else:
        fewest = len(value) if shortest is None else shortest
        limits: dict[str, Any] = {
            "low": low,
            "high": high,
            "shortest": fewest,
            "longest": longest or len(value),
        }
        column = Wholes(name, about, blank=None if fewest else (), **limits)
    return Setting(column, column.parse(value), SOURCE.parse(source), ruling)


def read_settings(path: Path) -> tuple[Setting, ...]:
    """Reads a game's `settings.toml`: one TOML table for each setting, with the arguments of `setting`."""
    note_read(path)
    return tuple(setting(name, **entry) for name, entry in tomllib.loads(path.read_text("utf-8")).items())


@dataclass(frozen=True)
class Table:
    """The first `key_columns` columns name a row. Every table also has the column `source`."""

    name: str
    about: str
    columns: tuple[Column, ...]
    max_rows: int
    min_rows: int = 1
    key_columns: int = 1
    order_matters: bool = True
    """If not, the rows are put in one order as they load, so that no tie is broken by how a sheet is sorted."""
    max_rows_advice: str = ""
    """A sentence that tells the game's author where to allow more rows."""
    wording: Callable[[Any, dict[str, Any]], Iterable[str]] | None = None
    """Given the rule set and a row, yields the statements of its card. Without it, the columns describe the cells."""

    @property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in (*self.columns, SOURCE)}

    @property
    def value_columns(self) -> tuple[Column, ...]:
        """Returns the columns whose cells have a source. In a table of nothing but names, the names do."""
        return self.columns[self.key_columns :] or self.columns

    @property
    def count_columns(self) -> tuple[Whole, ...]:
        """Returns the columns that count a row's copies: `copies` or `count`, then any such as `starting_copies`."""
        wholes = [column for column in self.columns[self.key_columns :] if type(column) is Whole]
        main = [column for column in wholes if column.name in _COUNT_COLUMNS]
        if len(main) != 1:
            return ()
        return (*main, *(column for column in wholes if column.name.endswith("_copies")))

    def wrong_row_count(self, rows: int) -> str:
        """Returns the message for a table of too few or too many rows."""
        message = f"found {rows} rows; allowed: {self.min_rows} to {self.max_rows}"
        if rows <= self.max_rows:
            return f"{message}."
        return f"{message} (the table's max_rows). {self.max_rows_advice}".strip()

    def row_name(self, row: Mapping[str, Any]) -> str:
        return ".".join(str(row[column.name]) for column in self.columns[: self.key_columns])

    def in_standard_order(self, rows: Sequence[dict[str, Any]], known: Sequence[str]) -> list[dict[str, Any]]:
        """Returns the rows with the `known` names in that order, and the others after them by name."""
        place = {name.casefold(): number for number, name in enumerate(known)}
        by_name = sorted(rows, key=lambda row: [row[column.name] for column in self.columns[: self.key_columns]])
        return sorted(by_name, key=lambda row: place.get(self.row_name(row).casefold(), len(known)))


def in_any_order(*tables: Table) -> tuple[Table, ...]:
    """Returns the tables marked as free of order, for a game in which no rule goes by a row's position."""
    return tuple(replace(table, order_matters=False) for table in tables)
