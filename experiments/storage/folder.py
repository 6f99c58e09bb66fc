"""An output folder: claimed by one process, never taken from other work, and resumed only by the same work."""

import contextlib
import itertools
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from experiments.storage.manifest import MANIFEST, SPARE, Manifest, read_manifest
from sim.rulefiles.loading import flatten
from sim.support.errors import InputError
from sim.support.files import make_folder, names_in

_LOCK = ".lock"
_SECONDS_FOR_THE_LOCK = 0.2
"""A process that only asks `is_being_written` holds the lock for a moment."""
_JUNCTION = 0xA0000003
"""IO_REPARSE_TAG_MOUNT_POINT, which `stat` only has on Windows."""
_MOST_DIFFERENCES = 8
"""A refusal to resume lists no more than this."""
_CODE_IN_WORDS = {
    "engine": "bitbalance's own code",
    "game": "the game's code, or a helper that it imports,",
    "strategies": "a strategy's code, or a helper that it imports,",
}


def new_folder(parent: Path, stem: str) -> Path:
    """Makes and returns the first of `stem-1`, `stem-2` and so on that does not exist."""
    make_folder(parent)
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            make_folder(parent / f"{stem}-{number}", exist_ok=False)
            break
    return parent / f"{stem}-{number}"


def holds_work(folder: Path) -> bool:
    """Says whether anything is there, beyond what a command leaves that was stopped before its first result."""
    return folder.exists() and (not folder.is_dir() or any(name not in (_LOCK, SPARE) for name in names_in(folder)))


def other_work(folder: Path) -> InputError:
    """Returns the error for a folder that holds something else."""
    return InputError(f"{folder} already holds other work. Choose a new or empty folder.")


def check_free(folder: Path, identity: Mapping[str, Any], resume: bool) -> Manifest | None:
    """Raises InputError unless the folder is free or may be resumed. Returns the manifest of the work to resume.

    `identity` holds the keys of a manifest that must be the same.
    """
    if not holds_work(folder):
        return None
    if not (folder / MANIFEST).is_file():
        raise other_work(folder)
    if not resume:
        raise InputError(f"{folder} already holds results. Choose another folder, or add --resume to go on with them.")
    stored = read_manifest(folder)
    differences = differences_from(stored, identity)
    if len(differences) > _MOST_DIFFERENCES:
        differences = [*differences[:_MOST_DIFFERENCES], "..."]
    if differences:
        shown = "\n  ".join(differences)
        raise InputError(
            f"Cannot resume {folder}, which was made with something else:\n  {shown}\n"
            "What it holds is untouched. To play anew, choose another folder."
        )
    return stored


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other processes out during the block. Whatever writes to a folder holds this."""
    import filelock

    _check_no_links(folder)
    try:
        make_folder(folder)
        lock = filelock.FileLock(folder / _LOCK).acquire(timeout=_SECONDS_FOR_THE_LOCK)
    except filelock.Timeout as error:
        raise InputError(f"Another process is writing to {folder}.") from error
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    with lock:
        yield


def is_being_written(folder: Path) -> bool:
    """Says whether a process holds the folder `locked`. One that was killed no longer does."""
    import filelock

    # Taking the lock would make its file, or empty the file that a link leads to.
    if (folder / _LOCK).is_symlink() or not (folder / _LOCK).is_file():
        return False
    try:
        with filelock.FileLock(folder / _LOCK, blocking=False):
            return False
    except filelock.Timeout:
        return True
    except OSError:
        return False


def _check_no_links(folder: Path) -> None:
    """Refuses a folder with a link in it, since it may come from anyone."""
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            if _is_link(path):
                raise InputError(f"{path} is a link, and could lead a write out of {folder}. Remove it to go on.")


def _is_link(path: Path) -> bool:
    """Says whether this is a symbolic link, or one of the junctions of Windows, which lead elsewhere too."""
    if path.is_symlink():
        return True
    # Another process may remove a draft of its own at any moment.
    with contextlib.suppress(FileNotFoundError):
        return getattr(os.lstat(path), "st_reparse_tag", 0) == _JUNCTION
    return False


def _by_position(value: Any) -> Any:
    """Returns JSON whose lists of objects have become objects, so that a difference can be named by its path."""
    if isinstance(value, dict):
        return {name: _by_position(item) for name, item in value.items()}
    if not (isinstance(value, list) and value and all(isinstance(item, dict) for item in value)):
        return value
    numbered = {}
    for number, item in enumerate(value, 1):
        # The first field is what a user knows the item by, such as a row's name or a player's label.
        first_field = next(iter(item.values()), "")
        numbered[f"{number} ({first_field})"] = _by_position(item)
    return numbered


def deciding_values(identity: Mapping[str, Any]) -> dict[str, Any]:
    """Returns each value by its path, less what changes no game: sources and the release's number."""
    return {
        name: value
        for name, value in flatten(_by_position(json.loads(json.dumps(identity)))).items()
        if not name.endswith((".source", "code_version.bitbalance")) and "rules.sources." not in name
    }


def differences_from(stored: Mapping[str, Any], identity: Mapping[str, Any]) -> list[str]:
    """Returns in words how a stored manifest differs from `identity`. Changed code comes first, as the cause."""
    if stored["kind"] != identity["kind"]:
        return [f"it holds the results of {stored['kind']}, not of {identity['kind']}"]
    before = deciding_values({name: stored.get(name) for name in identity})
    now = deciding_values(identity)
    changed = [name for name in {**before, **now} if before.get(name) != now.get(name)]
    of_code = [
        f"{words} has changed (code_version.{part})"
        for part, words in _CODE_IN_WORDS.items()
        if any(name.endswith(f"code_version.{part}") for name in changed)
    ]
    of_values = [
        f"{name}: was {before.get(name, 'absent')}, now {now.get(name, 'absent')}"
        for name in changed
        if "code_version." not in name
    ]
    return of_code + of_values
