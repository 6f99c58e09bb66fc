"""An output folder: claimed by one process, never taken from other work, and marked partial until it is done."""

import contextlib
import itertools
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from experiments.storage.migrations import MANIFEST_MIGRATIONS
from sim.rulefiles.loading import flatten
from sim.support.errors import InputError
from sim.support.files import names_in, write_whole
from sim.support.formats import FORMAT_VERSION, upgraded

MANIFEST = "manifest.json"
_LOCK = ".lock"
_MOST_DIFFERENCES = 8


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        _ = manifest["kind"]
    except FileNotFoundError as error:
        raise InputError(f"{folder} is not a folder of results: it has no {MANIFEST}.") from error
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or is not bitbalance's: {error!r}.") from error
    return upgraded(manifest, path, MANIFEST_MIGRATIONS)


def write_manifest(folder: Path, manifest: Mapping[str, Any]) -> None:
    write_whole(folder / MANIFEST, json.dumps({"format_version": FORMAT_VERSION, **manifest}, indent=1))


@contextlib.contextmanager
def partial_until_done(folder: Path, manifest: Mapping[str, Any]) -> Iterator[None]:
    write_manifest(folder, {"status": "partial", **manifest})
    yield
    write_manifest(folder, {"status": "complete", **manifest})


def new_folder(parent: Path, stem: str) -> Path:
    parent.mkdir(parents=True, exist_ok=True)
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            (parent / f"{stem}-{number}").mkdir()
            break
    return parent / f"{stem}-{number}"


def holds_work(folder: Path) -> bool:
    return folder.exists() and (not folder.is_dir() or any(name != _LOCK for name in names_in(folder)))


def other_work(folder: Path) -> InputError:
    return InputError(f"{folder} already holds other work. Choose a new or empty folder.")


def check_free(folder: Path, identity: Mapping[str, Any], resume: bool) -> dict[str, Any] | None:
    """The manifest of the work to go on with, if there is any."""
    if not holds_work(folder):
        return None
    if not (folder / MANIFEST).is_file():
        raise other_work(folder)
    if not resume:
        raise InputError(f"{folder} already holds results. Choose another folder, or add --resume to go on with them.")
    stored = read_manifest(folder)
    if differences := differences_from(stored, identity):
        shown = "\n  ".join(differences[:_MOST_DIFFERENCES] + ["..."] * (len(differences) > _MOST_DIFFERENCES))
        raise InputError(f"Cannot resume {folder}, which was made with something else:\n  {shown}")
    return stored


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    import filelock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / _LOCK).acquire(blocking=False)
    except filelock.Timeout as error:
        raise InputError(f"Another process is writing to {folder}.") from error
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    with lock:
        yield


def _by_position(value: Any) -> Any:
    """Lists of objects become objects, so that a difference can be named by its path."""
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        return {
            f"{number} ({next(iter(item.values()), '')})": _by_position(item) for number, item in enumerate(value, 1)
        }
    return {name: _by_position(item) for name, item in value.items()} if isinstance(value, dict) else value


def differences_from(stored: Mapping[str, Any], identity: Mapping[str, Any]) -> list[str]:
    if stored["kind"] != identity["kind"]:
        return [f"it holds the results of {stored['kind']}, not of {identity['kind']}"]
    before = flatten(_by_position({name: stored.get(name) for name in identity}))
    now = flatten(_by_position(json.loads(json.dumps(identity))))
    # Neither a value's source nor a release that leaves the game's code alone changes a game.
    harmless = (".source", "code_version.bitbalance")
    return [
        f"{name}: was {before.get(name, 'absent')}, now {now.get(name, 'absent')}"
        for name in {**before, **now}
        if before.get(name) != now.get(name) and not name.endswith(harmless) and "rules.sources." not in name
    ]
