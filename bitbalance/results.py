"""What the Python functions return."""

import functools
import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from experiments.storage.parts import TABLES, scan
from experiments.storage.runs import StoredRun, runs_in
from experiments.storage.study import Study, frame_of
from experiments.studies.run.study import summarise
from reports.studies import caption, charts_of, tell
from sim.support.errors import InputError, did_you_mean, pick
from sim.support.files import check_unused, user_path, write_whole

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class TemporaryFolder:
    """Owns a folder that is removed when nothing holds it any more. All results that are read from it hold it."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="bitbalance-")).resolve()
        self.remove = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        _temporary[self.path] = self

    def __reduce__(self) -> tuple[Any, ...]:
        """Makes a copy share this object, so that the folder is neither removed early nor twice."""
        return _holder_of, (self.path,)


_temporary: weakref.WeakValueDictionary[Path, TemporaryFolder] = weakref.WeakValueDictionary()
"""The temporary folders that something still holds."""
_scanned: set[TemporaryFolder | None] = set()
"""The temporary folders that a lazy frame may yet read. They stay until the program ends."""


def _holder_of(folder: Path) -> TemporaryFolder | None:
    """Returns the temporary folder that this one is, or lies in."""
    for path in (folder, *folder.parents):
        if holder := _temporary.get(path):
            return holder
    return None


class Results:
    """Holds what a command found. Printing it shows what the command shows.

    Each of `tables` is also an attribute, as in `results.by_character`.
    """

    def __init__(self, study: Study, folder: Path | None = None) -> None:
        self._study = study
        self.folder = folder
        """Where the results are stored. Without `out`, a temporary folder that lives as long as this object."""
        # Rows are read later, perhaps from another working folder.
        self._home = folder and folder.resolve()
        self._holder = _holder_of(self._home) if self._home else None

    @property
    def findings(self) -> list[str]:
        """What was found, in sentences."""
        return list(self._study.findings)

    @property
    def notice(self) -> list[str]:
        """The stand-in values, guessed rules and unmodelled rows that the results rest on."""
        return list(self._study.context.get("notice", ()))

    @property
    def caveats(self) -> list[str]:
        """Whatever else qualifies the results, such as a row of a sheet that was left out."""
        return list(self._study.context.get("caveats", ()))

    @property
    def success(self) -> dict[str, Any]:
        """How often the players of a cooperative or solo game win: `win_rate`, `low`, `high`, `n`, `players`."""
        if "success" not in self._study.facts:
            raise AttributeError("success")
        return dict(self._study.facts["success"])

    @property
    def summary(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return self._study.to_json() | ({"folder": str(self.folder)} if self.folder else {})

    @functools.cached_property
    def tables(self) -> dict[str, pl.DataFrame]:
        """The tables by name, as Polars frames."""
        return {name: frame_of(rows) for name, rows in self._study.tables.items()}

    def __getattr__(self, name: str) -> pl.DataFrame:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self.tables:
            raise AttributeError(f"These results have no {name!r}. {did_you_mean(name, self.tables)}")
        return self.tables[name]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._study.tables})

    def __fspath__(self) -> str:
        """Returns the folder, so that results can stand for it, as in `replay(results, 7)`."""
        if self._home is None:
            raise InputError(f"{self._study.kind} stores no folder.")
        return str(self._home)

    @functools.cached_property
    def _runs(self) -> list[StoredRun]:
        return runs_in(self._home) if self._home and self._study.kind in ("run", "report") else []

    def scan(self, table: str = "players") -> pl.LazyFrame:
        """Return the stored `games` or `players` rows, lazily. Several player counts add the column `players`."""
        # The frame reads the folder later, so a temporary one must outlive this object.
        _scanned.add(self._holder)
        return self._scan(table)

    def _scan(self, table: str) -> pl.LazyFrame:
        if not self._runs:
            raise InputError(
                f"{self._study.kind} stores no rows for each game; its tables are {', '.join(self.tables)}."
            )
        frames = {run.seats: scan(run.parts, pick(table, TABLES, "table")) for run in self._runs}
        if len(frames) > 1:
            frames = {seats: frame.with_columns(players=pl.lit(seats, pl.Int8)) for seats, frame in frames.items()}
        return pl.concat(frames.values())

    @functools.cached_property
    def games(self) -> pl.DataFrame:
        """One row for each game."""
        return self.tables["games"] if "games" in self._study.tables else self._scan("games").collect()

    @functools.cached_property
    def players(self) -> pl.DataFrame:
        """One row for each player of each game."""
        return self._scan("players").collect()

    def to_pandas(self, table: str | None = None) -> "pd.DataFrame":
        """Return a table as a pandas frame: by default a run's `players`, or a study's first table."""
        import pandas as pd

        names = list(self.tables)
        if self._runs:
            names = ["players", "games", *names]
        frame = getattr(self, pick(table, names, "table") if table else names[0])
        return pd.DataFrame({column.name: _for_pandas(column) for column in frame})

    @functools.cached_property
    def _detailed(self) -> Study:
        """Returns the study with a run's closer looks. They take a pass over its rows, so they wait until needed."""
        if self._study.kind == "run" and "lengths" not in self._study.tables:
            return tell("run", summarise(self._runs, detailed=True, tolerance=self._study.context["tolerance"]))
        return self._study

    @property
    def figures(self) -> list[str]:
        """The names that `plot` takes."""
        return list(charts_of(self._detailed))

    def plot(self, name: str | None = None) -> "Figure":
        """Return one of `figures`, by default the first, as a Matplotlib figure."""
        from reports.figures import draw

        charts = charts_of(self._detailed)
        if not charts:
            raise InputError(f"{self._study.kind} has no figures.")
        return draw(charts[pick(name or next(iter(charts)), charts, "figure")], caption(self._study))

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """Return the self-contained page, and also write it to `path` if one is given and free."""
        from reports.page import page_html

        if "command" not in self._study.context:
            raise InputError(f"{self._study.kind} has no page.")
        if path is not None:
            check_unused(user_path(path))
        html = page_html(self._detailed)
        if path is not None:
            write_whole(user_path(path), html)
        return html

    def __repr__(self) -> str:
        from reports.terminal import as_text

        return as_text(self._study)


def _for_pandas(column: pl.Series) -> Any:
    """Returns a column as pandas takes it. Polars' own conversion needs PyArrow, which weighs 190 MB."""
    import pandas as pd

    if isinstance(column.dtype, pl.Enum):
        codes = column.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
        return pd.Categorical.from_codes(codes, column.dtype.categories.to_list(), ordered=True)
    return column.to_list() if column.dtype.is_nested() else column.to_numpy()
