"""A run's rows as Parquet parts. A part's name holds its games and its checksum, so that it vouches for itself."""

import base64
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from experiments.statistics.columns import FINGERPRINT, ColumnLayout, Columns, labels_of
from experiments.storage.parquet import Column, Counter, Labelled, parquet_file
from sim.language.records import Array
from sim.support.files import write_whole

TABLES = ("games", "players")
_NAME = re.compile(r"(\d{12})-(\d{12})-([0-9a-f]{8})\.parquet")
"""The numbers of a part's first and last game, and the CRC-32 of its file."""
_FINGERPRINT_TYPE = "<i8"  # The same bytes on any machine.


@dataclass(frozen=True)
class Part:
    """Names the files that hold `count` games, from the game number `first` on."""

    first: int
    count: int
    paths: dict[str, Path]
    """The file for each of `TABLES`."""


def encode(layout: ColumnLayout, columns: Columns) -> dict[str, bytes]:
    """Returns the content of a Parquet file for each of `TABLES`. The games' numbers follow each other."""
    games, seats = columns.players["win"].shape
    per_game = dict(columns.games)
    first, metadata = int(per_game.pop("game")[0]), {FINGERPRINT: _packed(per_game.pop(FINGERPRINT))}
    game_columns = {"game": Counter(first, games, times=1), **_with_labels(per_game, labels_of(layout, "games"))}
    player_columns = {
        "game": Counter(first, games, times=seats),
        "seat": np.tile(np.arange(1, seats + 1, dtype=np.int8), games),
        **_with_labels(columns.players, labels_of(layout, "players")),
    }
    return {
        "games": parquet_file(game_columns, games, metadata),
        "players": parquet_file(player_columns, games * seats, {}),
    }


def _with_labels(columns: dict[str, Array], labels: dict[str, list[str]]) -> dict[str, Column]:
    """Returns the columns with one value to a row, and with their labels where they have any."""
    flat = {name: values.ravel() for name, values in columns.items()}
    return {name: Labelled(values, labels[name]) if name in labels else values for name, values in flat.items()}


def _packed(fingerprints: Array) -> str:
    """Returns the fingerprints as text for a file's metadata. It is empty if every game had chance."""
    return base64.b64encode(fingerprints.astype(_FINGERPRINT_TYPE).tobytes()).decode() if fingerprints.any() else ""


def _unpacked(text: str, games: int) -> Array:
    return np.frombuffer(base64.b64decode(text), _FINGERPRINT_TYPE) if text else np.zeros(games, _FINGERPRINT_TYPE)


def write_part(folder: Path, first: int, count: int, encoded: dict[str, bytes]) -> None:
    """Writes a part's files. `games` is written last, so a game that is listed there has its players too."""
    for table in reversed(TABLES):
        name = f"{first:012}-{first + count - 1:012}-{zlib.crc32(encoded[table]):08x}.parquet"
        write_whole(folder / table / name, encoded[table])


def find_parts(folder: Path) -> tuple[list[Part], list[Path], list[Path]]:
    """Returns the whole parts in order, the damaged files, and the sound files whose other half is not there."""
    sound: dict[tuple[int, int], dict[str, Path]] = {}
    damaged = []
    for table in TABLES:
        for path in sorted((folder / table).glob("*.parquet")):
            name = _NAME.fullmatch(path.name)
            if not name:
                continue
            first, last, checksum = int(name[1]), int(name[2]), int(name[3], 16)
            if zlib.crc32(path.read_bytes()) == checksum:
                sound.setdefault((first, last), {})[table] = path
            else:
                damaged.append(path)

    whole: list[Part] = []
    halves: list[Path] = []
    for (first, last), paths in sorted(sound.items()):
        if len(paths) == len(TABLES):
            whole.append(Part(first, last - first + 1, paths))
        else:
            halves += paths.values()
    return whole, damaged, halves


def read_columns(layout: ColumnLayout, part: Part) -> Columns:
    """Returns a part's columns as they were before `encode`."""
    files = {table: path.read_bytes() for table, path in part.paths.items()}
    games = dict(_arrays_in(files["games"], labels_of(layout, "games")))
    metadata = pl.read_parquet_metadata(files["games"])
    if FINGERPRINT in metadata:
        games[FINGERPRINT] = _unpacked(metadata[FINGERPRINT], part.count)
    players = _arrays_in(files["players"], labels_of(layout, "players"))
    return Columns(games, {name: values.reshape(part.count, -1) for name, values in players})


def _arrays_in(parquet: bytes, labels: dict[str, list[str]]) -> Iterator[tuple[str, Array]]:
    """Yields each column of one of a part's files, with its name."""
    for series in pl.read_parquet(parquet):
        if series.name in labels:
            yield series.name, _label_positions(series, labels[series.name])
        else:
            yield series.name, series.to_numpy()


def _label_positions(series: pl.Series, labels: list[str]) -> Array:
    """Returns where each value first stands in `labels`, or -1 for a null. The file's enum has each label only once."""
    position_of_code = np.array([*(labels.index(label) for label in dict.fromkeys(labels)), -1])
    codes = series.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
    return position_of_code[codes]


def scan(parts: list[Part], table: str) -> pl.LazyFrame:
    """Returns one table's rows, lazily. Labels come as plain strings, which join and compare across runs."""
    # A part whose scores all happen to be whole holds integers, where another of the same run holds fractions.
    frames = [pl.scan_parquet(part.paths[table], glob=False) for part in parts]
    frame = pl.concat(frames, how="vertical_relaxed")
    return frame.with_columns(pl.selectors.enum().cast(pl.String))
