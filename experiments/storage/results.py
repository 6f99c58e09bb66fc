"""A finished study in its folder. Later work may replace it, but never with less."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from experiments.storage.manifest import in_todays_format, read_json, stored_json
from experiments.storage.migrations import RESULTS_MIGRATIONS
from experiments.storage.outputs import write_outputs
from experiments.storage.study import Study
from sim.support.errors import InputError
from sim.support.files import write_whole
from sim.support.formats import Stored
from sim.support.paths import without_paths

RESULTS = "results.json"
_KEYS = ("kind", "context", "findings", "facts", "tables", "files")
Size = Mapping[str, Any]


def save_study(study: Study, folder: Path, size: Size | None = None) -> Study:
    """Returns the study as it is stored. `size` holds the games, precision and tolerance that were asked for."""
    stored = without_paths({key: getattr(study, key) for key in _KEYS})
    write_outputs(folder, stored["files"])
    write_whole(folder / RESULTS, stored_json(stored | {"size": size}))
    return Study(**stored)


def _read(folder: Path) -> Stored | None:
    from experiments.storage import shapes

    path = folder / RESULTS
    if stored := read_json(path):
        shapes.check_shape(shapes.Results, in_todays_format(stored, path, RESULTS_MIGRATIONS), path)
    return stored


def read_study(folder: Path) -> Study:
    if not (stored := _read(folder)):
        raise InputError(f"{folder} holds no whole {RESULTS}. Run the command again with --resume.")
    return Study(**{key: stored[key] for key in _KEYS})


def check_not_smaller(folder: Path, size: Size, played: int | None = None) -> None:
    """Where the sizes alone do not tell, the games `played` do, so ask both before playing and before saving."""
    stored = _read(folder) if (folder / RESULTS).exists() else None
    if not stored or not (before := stored["size"]) or before == size:
        return
    games = size["games"] - before["games"] if size["games"] and before["games"] else 0
    precision = before["precision"] - size["precision"] if size["precision"] and before["precision"] else 0
    finished = stored["context"].get("games_played", 0)
    is_same_rule = all(bool(size[key]) == bool(before[key]) for key in ("games", "precision"))
    asks_for_more = is_same_rule and (games > 0 or precision > 0)
    if games < 0 or precision < 0 or (not asks_for_more and played is not None and played < finished):
        asked = ", ".join(f"{name} {value:,}" for name, value in before.items() if value)
        raise InputError(
            f"{folder} already holds finished results of {finished:,} games ({asked}), and these would be smaller. "
            "Ask for at least as much, or choose another folder."
        )
