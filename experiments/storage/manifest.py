"""A folder's manifest: what made its results, and whether they are finished."""

import contextlib
import json
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from experiments.storage.migrations import MANIFEST_MIGRATIONS
from sim.support.errors import InputError
from sim.support.files import write_whole
from sim.support.formats import FORMAT_VERSION, Migrations, Stored, upgraded

log = logging.getLogger("bitbalance")
MANIFEST = "manifest.json"
SPARE = ".manifest.json"


def stored_json(content: Mapping[str, Any], indent: int | None = None) -> str:
    return json.dumps({"format_version": FORMAT_VERSION, **content}, indent=indent)


def read_json(path: Path) -> Stored | None:
    """None where the file is missing, cut off or holds something else."""
    try:
        content = json.loads(path.read_bytes()) if path.is_file() else None
    except (ValueError, RecursionError):
        return None
    return content if isinstance(content, dict) else None


def in_todays_format(content: Stored, path: Path, migrations: Migrations) -> Stored:
    try:
        return upgraded(content, path, migrations)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged, or is not bitbalance's: {error!r}.") from error


def read_manifest(folder: Path) -> Stored:
    # Pydantic is slow to import, and a new run reads nothing.
    from experiments.storage import shapes

    path = folder / MANIFEST
    if not path.exists():
        raise InputError(f"{folder} is not a folder of results: it has no {MANIFEST}.")
    manifest = in_todays_format(read_json(path) or _spare(folder), path, MANIFEST_MIGRATIONS)
    shapes.check_shape(shapes.Run if manifest.get("kind") == "run" else shapes.Manifest, manifest, path)
    return manifest


def _spare(folder: Path) -> Stored:
    spare = read_json(folder / SPARE)
    if not spare:
        raise InputError(
            f"{folder / MANIFEST} is cut off or damaged, and has no spare copy. Copy it here again from where the "
            "folder came from, or repeat the command with a new --out: the same seed gives the same games. "
            "The folder's .parquet and .csv files still open by themselves."
        )
    log.warning("%s is cut off; using its spare copy. The same command with --resume mends it.", folder / MANIFEST)
    return spare


def write_manifest(folder: Path, manifest: Mapping[str, Any]) -> None:
    text = stored_json(manifest, indent=1)
    for name in (SPARE, MANIFEST):
        write_whole(folder / name, text)


@contextlib.contextmanager
def partial_until_done(folder: Path, manifest: Mapping[str, Any]) -> Iterator[None]:
    """Where the work is refused, finished results stay finished."""
    before = read_manifest(folder) if (folder / MANIFEST).exists() else None
    write_manifest(folder, {"status": "partial", **manifest})
    try:
        yield
    except InputError:
        if before and before["status"] == "complete":
            write_manifest(folder, before)
        raise
    write_manifest(folder, {"status": "complete", **manifest})
