"""Reading users' text files, and writing ours so that nothing is half written or taken for a formula."""

import contextlib
import csv
import io
import os
import re
import sys
import time
import tomllib
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sim.support.errors import InputError
from sim.support.formats import FORMAT_VERSION as FORMAT_VERSION
from sim.support.formats import upgraded
from sim.support.paths import note_network_share

MAX_TEXT_BYTES = 2_000_000  # Far more than any table of rules, so a wrong file is refused before it fills memory.
MAX_NESTING = 16  # Deeper files are refused, since the parsers recurse.
# Given a free choice, every library that was tried misreads many short Windows-1252 tables.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp932")
_DRAFT = re.compile(r"\..+\.tmp")
# What a file browser leaves in any folder that it shows.
_LITTER = re.compile(r"\.DS_Store|\._.*|\.localized|\.directory|Thumbs\.db|desktop\.ini", re.IGNORECASE)
# Windows takes these for a device or for a hidden stream of another file, or drops the name's last character.
_NO_NAME_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]) *(\..*)?|.*:.*|.*[. ]", re.IGNORECASE)
_REPLACE_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0)
"""Seconds between tries to replace a file that another program has open."""
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
# TOML parsing takes time quadratic in the length of a dotted key.
_DEEP_KEY = re.compile(rf"""^[ \t\[]*(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+') *+\. *+){{{MAX_NESTING}}}""", re.MULTILINE)


def user_path(typed: str | os.PathLike[str]) -> Path:
    """Returns the path that a user typed. A leading `~` means home, also where no shell has expanded it."""
    path = Path(os.path.expanduser(typed))
    note_network_share(path)
    return path


def check_size(path: Path, limit: int) -> None:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > limit:
        raise InputError(f"{path}: found {path.stat().st_size:,} bytes; allowed: at most {limit:,}.")


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    import chardet

    check_size(path, limit)
    content = path.read_bytes()
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=limit)
    return content.decode(found["encoding"] or "utf-8", "replace")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        if _DEEP_KEY.search(text):
            raise RecursionError
        content = tomllib.loads(text)
        _check_nesting(content, 0)
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}.") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply; allowed: {MAX_NESTING} levels.") from error
    return upgraded(content, path)


def _check_nesting(value: Any, depth: int) -> None:
    if depth > MAX_NESTING:
        raise RecursionError
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _check_nesting(item, depth + 1)


def names_in(folder: Path) -> list[str]:
    """Returns what a folder holds, less a file browser's litter and the drafts of writes that were cut off."""
    return [name for name in os.listdir(folder) if not _LITTER.fullmatch(name) and not _DRAFT.fullmatch(name)]


def stamp_of(path: Path) -> tuple[int, ...]:
    """Changes whenever the file is saved, also by replacing it. Empty while it is missing."""
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_mtime_ns, found.st_size, found.st_ino


def check_unused(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} already exists. Choose a new name, so that nothing is overwritten.")


def write_whole(path: Path, content: bytes | str, durable: bool = True) -> None:
    """Writes a file atomically.

    After a crash, a full disk or a power cut, `path` is as it was or complete. A link there is not followed.
    """
    check_name(path)
    # A new name each time, so that no other writer, and no link left in the folder, can have it.
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    make_folder(path.parent)
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    if durable:
        _sync_names(path.parent)


def _replace(draft: Path, path: Path) -> None:
    """Moves the draft into place, and tries again if it must.

    Windows replaces no file that is open, and a virus scanner or a reader may hold one for a moment.
    """
    for pause in _REPLACE_PAUSES if sys.platform == "win32" else ():
        try:
            return os.replace(draft, path)
        except PermissionError:
            time.sleep(pause)
    os.replace(draft, path)


def check_name(path: Path) -> None:
    """Refuses, on Windows, a name that the system would take for a device or silently change."""
    if sys.platform == "win32" and path.name != ".." and _NO_NAME_ON_WINDOWS.fullmatch(path.name):
        raise InputError(f"Windows allows no file or folder named {path.name!r}. Choose another name.")


def make_folder(folder: Path, exist_ok: bool = True) -> None:
    missing = [path for path in (folder, *folder.parents) if not path.is_dir()]
    for path in missing:
        check_name(path)
    folder.mkdir(parents=True, exist_ok=exist_ok)
    for path in missing:
        _sync_names(path.parent)


def _sync_names(folder: Path) -> None:
    """Writes a folder's entries to disk, where that is possible.

    Windows and some network disks cannot sync a folder.
    """
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """Returns the rows as CSV.

    Text that a spreadsheet would run as a formula gets a leading apostrophe, which `unguard` removes.
    """
    out = io.StringIO()
    guarded = ([f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(out, lineterminator="\n").writerows(guarded)
    return out.getvalue()


def csv_file(rows: Iterable[Sequence[Any]]) -> bytes:
    """Returns the rows as the bytes of a CSV file.

    Without a byte-order mark, Excel reads UTF-8 as a Windows encoding.
    """
    text = csv_text(rows)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
