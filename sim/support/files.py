"""Reading users' text files, and writing ours so that nothing is half written or taken for a formula."""

import csv
import io
import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sim.support.errors import InputError

FORMAT_VERSION = 1
MAX_TEXT_BYTES = 2_000_000
MAX_NESTING = 16
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
# TOML parsing takes time quadratic in the length of a dotted key.
_DEEP_KEY = re.compile(rf"""^[ \t\[]*(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+') *+\. *+){{{MAX_NESTING}}}""", re.MULTILINE)


def check_size(path: Path, limit: int) -> None:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > limit:
        raise InputError(f"{path}: found {path.stat().st_size:,} bytes; allowed: at most {limit:,}.")


def read_text(path: Path) -> str:
    # A fixed order (a byte-order mark, UTF-8, Windows-1252): statistical guessers misread short tables.
    from bs4.dammit import UnicodeDammit

    check_size(path, MAX_TEXT_BYTES)
    return UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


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
    check_version(content.pop("format_version", FORMAT_VERSION), path)
    return content


def _check_nesting(value: Any, depth: int) -> None:
    if depth > MAX_NESTING:
        raise RecursionError
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _check_nesting(item, depth + 1)


def check_version(version: object, path: Path) -> None:
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has format version {version!r}; this bitbalance reads version {FORMAT_VERSION}.")


def check_unused(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} already exists. Choose a new name, so that nothing is overwritten.")


def write_whole(path: Path, content: bytes | str) -> None:
    """After a crash or a full disk, `path` is either as it was or complete."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which `unguard` removes."""
    out = io.StringIO()
    guarded = ([f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(out, lineterminator="\n").writerows(guarded)
    return out.getvalue()


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
