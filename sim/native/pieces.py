"""A kernel's unoptimised LLVM code, kept in the cache so that other entry points and later edits reuse it."""

import functools
import pickle
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import llvmlite.binding as llvm
from numba.core import types

from sim.native import cache
from sim.native.digest import digest
from sim.native.machine import ENTRY_SYMBOL, tidy
from sim.native.primitives import RecordType


@dataclass(frozen=True, eq=False)
class Piece:
    name: str
    """Its digest, and the one symbol that it exports."""
    returns: Any
    """The Numba type. None in a recalled piece if that names a class, since two games' classes can share a digest."""
    bitcode: bytes = field(repr=False)
    callees: tuple[str, ...] = field(repr=False)
    """By name, since flows may call each other in a ring."""


_known: dict[str, Piece] = {}


def name_of(function: Callable[..., Any], arguments: tuple[Any, ...], *manner: Any) -> str:
    return digest(function, tuple(map(_spelt, arguments)), manner)[0]


@functools.cache
def _record_digest(cls: type) -> tuple[str, bool]:
    """Returns the digest of a record class. Most kernels take the state, which reaches every method of every part."""
    return digest(cls)


def _is_plain(kind: Any) -> bool:
    if isinstance(kind, types.BaseAnonymousTuple):
        return all(map(_is_plain, kind))
    return isinstance(kind, types.Number | types.Boolean | types.NoneType)


def _spelt(kind: Any) -> Any:
    """Returns a type in terms that `digest` follows. A kernel that takes any other gets a name of its own each time."""
    if isinstance(kind, RecordType):
        return _record_digest(kind.cls)
    if isinstance(kind, types.Array):
        return (_spelt(kind.dtype), getattr(kind, "shape", None), kind.ndim, kind.layout, kind.mutable, kind.aligned)
    if isinstance(kind, types.BaseAnonymousTuple):
        return ("tuple", *map(_spelt, kind))
    return kind.name if _is_plain(kind) else uuid.uuid4().hex


def keep(name: str, returns: Any, module: Any, symbol: str, callees: Iterable[str]) -> Piece:
    """Caches a kernel's code. Numba's `symbol` for it repeats between processes, so it is not left visible."""
    _export_only(module, symbol, name)
    tidy(module)
    stored = (returns if _is_plain(returns) else None, module.as_bitcode(), tuple(dict.fromkeys(callees)))
    _known[name] = Piece(name, *stored)
    cache.keep(f"{name}.piece", pickle.dumps(stored))
    return replace(_known[name], returns=returns)


def recall(name: str) -> Piece | None:
    """Returns a cached piece with all that it calls, or None if any of them is missing."""
    recalled: dict[str, Piece] = {}
    wanted = [name]
    for each in wanted:
        if each not in _known and each not in recalled:
            stored = cache.recall(f"{each}.piece")
            if stored is None:
                return None
            recalled[each] = Piece(each, *pickle.loads(stored))
            wanted += recalled[each].callees
    _known.update(recalled)
    return _known[name]


def link(entry: Piece) -> Any:
    """Returns one LLVM module with the piece and all that it reaches."""
    names = [entry.name]
    for name in names:
        names += [callee for callee in _known[name].callees if callee not in names]
    module = _joined(names)
    _export_only(module, entry.name, ENTRY_SYMBOL)
    return module


def _joined(names: list[str]) -> Any:
    """Links these pieces by halves, since each link reads all that the module already holds."""
    if len(names) == 1:
        return llvm.parse_bitcode(_known[names[0]].bitcode)
    middle = len(names) // 2
    module = _joined(names[:middle])
    module.link_in(_joined(names[middle:]))
    return module


def _export_only(module: Any, symbol: str, new_name: str) -> None:
    for value in (*module.functions, *module.global_variables):
        if value.name == symbol:
            value.name = new_name
        elif not value.is_declaration:
            value.linkage = "internal"
