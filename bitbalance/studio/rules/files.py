"""The designer's own rule files. They are only ever read, and the page picks from a list or sends a copy."""

import contextlib
import filecmp
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

from sim.rulefiles.loading import WORKBOOK_SUFFIXES
from sim.sheets.editing import MAX_COPIED_BYTES
from sim.sheets.text import TEXT_SUFFIXES
from sim.support.errors import InputError, quote
from sim.support.files import MAX_TEXT_BYTES, make_folder, stamp_of

_SUFFIXES = (*WORKBOOK_SUFFIXES, *TEXT_SUFFIXES, ".toml")
_MOST_NEARBY = 100


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def upload_limit(name: str) -> int:
    return MAX_COPIED_BYTES if is_workbook(Path(name)) else MAX_TEXT_BYTES


def rule_files_in(folder: Path) -> list[Path]:
    """Without the lock files that a spreadsheet program leaves."""
    found = (path for path in folder.glob("*") if path.suffix.lower() in _SUFFIXES and path.name[0] not in ".~")
    return sorted(path for path in found if path.is_file())


def nearby() -> dict[str, Path]:
    """What the page may ask to follow: the files in the folder where the studio was started, workbooks first."""
    paths = sorted(rule_files_in(Path.cwd()), key=lambda path: not is_workbook(path))
    return {path.name: path for path in paths[:_MOST_NEARBY]}


def stamps(paths: Collection[Path]) -> list[object]:
    files = [file for path in paths for file in (rule_files_in(path) if path.is_dir() else [path])]
    return [(str(file), stamp_of(file)) for file in files]


def original_of(upload: Path) -> Path:
    """A browser does not say where a file came from. If it lies nearby, it can be followed all the same."""
    twin = nearby().get(upload.name)
    return twin if twin and filecmp.cmp(twin, upload, shallow=False) else upload


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def holds(self, path: Path) -> bool:
        return path.is_relative_to(self._folder)

    @contextlib.contextmanager
    def place_for(self, name: str) -> Iterator[Path]:
        """The copy keeps its name, which may say what table it is."""
        if Path(name).suffix.lower() not in _SUFFIXES:
            raise InputError(f"Found {quote(name)}; allowed: a file that ends in {', '.join(_SUFFIXES)}.")
        make_folder(self._folder)
        path = Path(tempfile.mkdtemp(dir=self._folder), re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", name)[-80:])
        try:
            yield path
        except BaseException:
            self.discard(path)
            raise

    def discard(self, path: Path) -> None:
        if path.parent.parent == self._folder:
            shutil.rmtree(path.parent, ignore_errors=True)
