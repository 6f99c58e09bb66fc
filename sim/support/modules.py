"""Runs a user's `.py` file, with the helpers that lie beside it.

A folder's files become modules of a private package, so that two helpers called `cards.py` never mix, while a game and
a strategy in one folder share theirs. Once one of the files is edited, or one that they read as they loaded, the folder
gets a new package. So it does when a game's records need more room.
"""

import ast
import builtins
import contextlib
import functools
import hashlib
import importlib.abc
import importlib.machinery
import importlib.util
import itertools
import keyword
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from sim.support.capacities import LEAST, Capacities, key_of, size_in
from sim.support.errors import USER_MODULE, InputError, at_line, fault_in_users_file
from sim.support.reading import (
    OUR_PACKAGES,
    Author,
    Reads,
    author_of,
    content_of,
    current_reads,
    our_folders,
    recording,
    watch_library_calls,
)

_NEVER_HELPERS = sys.stdlib_module_names | {"bitbalance", "numba", "numpy"}
_lock = threading.RLock()
_current: dict[Path, "_Folder"] = {}
_by_package: dict[str, "_Folder"] = {}
# What each of the user's modules read when it was last run.
_read_by: dict[Path, list[Path]] = {}
# For each of the user's modules that Python imported by itself: its bytes, and those of what it read.
_outside: dict[str, dict[Path, bytes | None]] = {}


def load_module(path: Path) -> ModuleType:
    with _lock:
        return _folder_of(path).run(path.resolve())


def sources_of(path: Path) -> dict[Path, bytes]:
    """Returns the file, each of the user's files that it imports however indirectly, and each that they read.

    The bytes are those that were loaded.
    """
    with _lock:
        load_module(path)
        return _folder_of(path).sources_of(path.resolve())


def capacity_for(row: type, size: str) -> int | None:
    """Returns one size of a table's class that is being defined, or None if it is not in a file that we load."""
    folder = _by_package.get(row.__module__.partition(".")[0])
    return folder.capacities.get(key_of(row, size), LEAST[size]) if folder else None


def capacities_of(path: Path) -> Capacities:
    """Returns the sizes with which the files of this one's folder are loaded, where they are above the least."""
    with _lock:
        return _folder_of(path).capacities


def enlarge(path: Path, wanted: Capacities) -> bool:
    """Has the files of this one's folder load with at least so much room. Returns whether they had less."""
    with _lock:
        room = capacities_of(path) if wanted else {}
        larger = {key: size for key, size in wanted.items() if size > room.get(key, LEAST[size_in(key)])}
        if larger:
            _current[path.resolve().parent] = _Folder(path.resolve().parent, {**room, **larger})
        return bool(larger)


def can_be_imported(stem: str) -> bool:
    """Returns whether an `import` statement can name the file `stem.py`, from a file that lies beside it."""
    return stem.isascii() and stem.isidentifier() and not keyword.iskeyword(stem) and stem not in _NEVER_HELPERS


def note_read(path: Path) -> None:
    """Records a file that bitbalance reads for a user's module as it loads, such as its settings."""
    if reads := current_reads():
        reads.note(path, sys._getframe())


def _folder_of(file: Path) -> "_Folder":
    path = file.resolve().parent
    if path not in _current or _current[path].is_edited():
        _forget_edited_outside_modules()
        _current[path] = _Folder(path, _current[path].capacities if path in _current else {})
    return _current[path]


def _is_edited(contents: Mapping[Path, bytes | None]) -> bool:
    return any(content_of(path) != content for path, content in list(contents.items()))


def _forget_edited_outside_modules() -> None:
    """Has Python import them afresh. All go if one is edited, since they may hold each other's values."""
    if any(map(_is_edited, _outside.values())):
        for name in _outside:
            module = sys.modules.pop(name, None)
            # Python's bytecode cache misses a quick edit that keeps the file's size.
            with contextlib.suppress(OSError):
                Path(getattr(module, "__cached__", None) or "").unlink()
        _outside.clear()


class _Folder(importlib.abc.Loader):
    def __init__(self, path: Path, capacities: Capacities) -> None:
        self.path, self.capacities = path, capacities
        self._sources: dict[Path, bytes] = {}
        self._missing: set[Path] = set()
        self._modules: dict[Path, ModuleType] = {}
        self._uses_libraries = False
        stem = USER_MODULE + hashlib.sha256(bytes(path)).hexdigest()[:12]
        self.package = next(name for n in itertools.count() if (name := f"{stem}_{n}") not in _by_package)
        _by_package[self.package] = self
        spec = importlib.machinery.ModuleSpec(self.package, None, is_package=True)
        spec.submodule_search_locations = [str(path)]
        sys.modules[self.package] = importlib.util.module_from_spec(spec)
        if _FINDER not in sys.meta_path:
            sys.meta_path.insert(0, _FINDER)

    def is_edited(self) -> bool:
        return _is_edited(self._sources | dict.fromkeys(self._missing))

    def _source(self, path: Path) -> bytes:
        if path not in self._sources:
            try:
                self._sources[path] = path.read_bytes()
            except OSError as error:
                raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        return self._sources[path]

    def run(self, path: Path) -> ModuleType:
        if path not in self._modules:
            self._source(path)
            name = f"{self.package}.{path.stem.replace('.', '-')}"
            module = sys.modules[name] = importlib.util.module_from_spec(self.spec(name, path))
            try:
                self._run_recording(module)
            except Exception as error:
                del sys.modules[name]
                # A syntax error has no frame in the file that holds it, which may be a helper.
                if isinstance(error, SyntaxError) and error.lineno and Path(error.filename or "").is_file():
                    fault = f"{type(error).__name__}: {error.msg}"
                    raise InputError(at_line(str(error.filename), error.lineno, fault)) from error
                unframed = f"{path}, line 1: {type(error).__name__}: {error}"
                raise InputError(fault_in_users_file(error) or unframed) from error
        return self._modules[path]

    def _run_recording(self, module: ModuleType) -> None:
        imported_before = set(sys.modules)
        try:
            with recording() as reads:
                if self._uses_libraries:
                    watch_library_calls()
                self.exec_module(module)
        finally:
            # The helpers that loaded stay loaded, even if the module itself fails.
            self._keep(reads, set(sys.modules) - imported_before)

    def _keep(self, reads: Reads, imported: set[str]) -> None:
        outside = {name: file for name in imported if not name.startswith(USER_MODULE) and (file := _users_file(name))}
        for file in (*map(Path, reads.module_files), *outside.values()):
            _read_by.pop(file, None)
        for file, read in reads.by_module.items():
            _read_by[file] = sorted(path for path in read if reads.contents[path] is not None)
        for path, content in reads.contents.items():
            if content is None:
                self._missing.add(path)
            else:
                self._sources.setdefault(path, content)
        for name, file in outside.items():
            _outside[name] = {file: content_of(file)} | {path: reads.contents[path] for path in reads.by_module[file]}

    def spec(self, name: str, path: Path) -> importlib.machinery.ModuleSpec:
        spec = importlib.machinery.ModuleSpec(name, self, origin=str(path))
        spec.has_location = True
        spec.submodule_search_locations = [str(path.parent)] if path.name == "__init__.py" else None
        return spec

    def exec_module(self, module: ModuleType) -> None:
        """Runs the module from its source. Python's bytecode cache misses a quick edit that keeps the file's size."""
        path = Path(str(module.__file__))
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        if reads := current_reads():
            reads.module_files.add(str(path))
        exec(compile(self._source(path), str(path), "exec"), vars(module))
        self._modules[path] = module

    def _holds(self, name: str) -> bool:
        file = _module_file(self.path / name)
        if name in _NEVER_HELPERS or (file and file.parent in our_folders()):
            return False
        if file or not (self.path / name).is_dir():
            return bool(file)
        # As in Python, a folder with no `__init__.py` gives way to a real package.
        installed = importlib.machinery.PathFinder.find_spec(name)
        return name not in OUR_PACKAGES and not (installed and installed.origin)

    def _import(self, name: str, scope: Any = None, _: Any = None, fromlist: Any = (), level: int = 0) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self._holds(top):
            if not level and top not in _NEVER_HELPERS and top not in OUR_PACKAGES:
                self._uses_libraries = True
                watch_library_calls()
            return builtins.__import__(name, scope, None, fromlist, level)
        return builtins.__import__(name, {"__package__": self.package}, None, fromlist, 1)

    def sources_of(self, path: Path) -> dict[Path, bytes]:
        found = [path]
        # Imports come first, so that the order does not depend on which module was the first to run a helper.
        for follows_reads in (False, True):
            for file in found:
                needed = [*self._imported_by(file)] if file == path or file.suffix == ".py" else []
                if follows_reads:
                    needed += _read_by.get(file, [])
                found += [other for other in dict.fromkeys(needed) if other not in found]
        return {file: self._source(file) for file in found}

    def _imported_by(self, file: Path) -> Iterator[Path]:
        """Yields the user's files that this one imports.

        They are read from the source, so that an import inside a function counts before it has run.
        """
        for level, parts in _imports(self._source(file)):
            beside = file.parents[min(level, len(file.parents)) - 1] if level else self.path
            is_beside = level or self._holds(parts[0])
            for end in range(1, len(parts) + 1):
                found = _module_file(beside.joinpath(*parts[:end])) if is_beside else _users_file(".".join(parts[:end]))
                if found:
                    yield found


class _Finder(importlib.abc.MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        folder = _by_package.get(name.partition(".")[0])
        if not folder or not path:
            return None
        file = _module_file(Path(next(iter(path)), name.rpartition(".")[2]))
        return file and folder.spec(name, file)


_FINDER = _Finder()


def _module_file(stem: Path) -> Path | None:
    return next((file for file in (stem / "__init__.py", Path(f"{stem}.py")) if file.is_file()), None)


@functools.lru_cache(maxsize=256)
def _imports(source: bytes) -> list[tuple[int, list[str]]]:
    """Returns each dotted name that may be a module, with the number of dots before it."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return []
    found = []
    for node in nodes:
        if isinstance(node, ast.Import):
            found += [(0, alias.name.split(".")) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            found += [(node.level, [*module, alias.name]) for alias in node.names]
    return found


def _users_file(module: str) -> Path | None:
    """Returns the file of a module that Python found by itself, unless it is part of a library."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file or not file.endswith(".py") or module.partition(".")[0] in _NEVER_HELPERS.union(OUR_PACKAGES):
        return None
    return Path(file).resolve() if author_of(file) is Author.USER else None
