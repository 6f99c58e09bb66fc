"""A digest of all that an entry point's machine code depends on.

It follows the code itself: every kernel reached, with the constants, enums and record layouts it reads.
So an edit anywhere that matters changes it, and an edit to another game or to narration does not.
"""

import enum
import functools
import hashlib
import importlib.util
import pickle
import sys
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numpy as np

from sim.language.records import Record, constants_of, fields_of, kernels_of
from sim.native.faults import line_ranks, with_inner
from sim.native.machine import checks_bounds, host, is_engine, is_users
from sim.support.errors import USER_MODULE

# The walk does not enter these, since the toolchain's digest has their versions.
_LIBRARIES = ("numpy", "math", "numba", "builtins")


@functools.cache
def _toolchain() -> bytes:
    """Returns what all compiled code depends on: the versions, the CPU and the source of this package."""
    numba = importlib.util.find_spec("numba")
    assert numba and numba.origin
    sources = [Path(numba.origin).with_name("_version.py"), *sorted(Path(__file__).parent.rglob("*.py"))]
    versions = (sys.version, sys.platform, llvmlite.__version__, np.__version__, host())
    return repr(versions).encode() + b"".join(source.read_bytes() for source in sources)


def digest(*parts: Any) -> tuple[str, bool]:
    """Returns the digest, and whether any of the code reached is a user's."""
    walk = _Walk()
    walk.add(parts, ())
    seen = repr((checks_bounds(), walk.reached_users, walk.seen_in_order)).encode()
    return hashlib.sha256(_toolchain() + seen).hexdigest()[:32], walk.reached_users


def users_code_in(*parts: Any) -> list[CodeType]:
    walk = _Walk()
    walk.add(parts, ())
    return walk.users_code


@functools.cache
def reaches(caller: Any, callee: Any) -> bool:
    walk = _Walk()
    walk.add(caller, ())
    return id(callee) in walk.numbers


class _Walk:
    """Visits all that a kernel reaches, and notes what its machine code depends on."""

    def __init__(self) -> None:
        self.seen_in_order: list[Any] = []
        self.numbers: dict[Any, int] = {}
        self.users_code: list[CodeType] = []
        self.reached_users = False

    def add(self, value: Any, names: tuple[str, ...]) -> None:
        """Adds a value and all that it reaches. A module counts only for the `names` that its reader mentions."""
        note = self.seen_in_order.append
        if value is None or isinstance(value, int | float | str | bytes | np.generic):
            note(value)
        elif isinstance(value, tuple | list):
            note((len(value), getattr(value, "_fields", None)))
            for item in value:
                self.add(item, names)
        elif isinstance(value, frozenset):
            note(sorted(map(repr, value)))
        elif isinstance(value, np.ndarray):
            note((str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()))
        elif isinstance(value, CodeType):
            note((value.co_code, value.co_names, value.co_varnames, value.co_exceptiontable))
            self.add(value.co_consts, names)
        elif isinstance(value, ModuleType):
            # A helper's package is named after its folder.
            note(value.__name__.partition(".")[2] if value.__name__.startswith(USER_MODULE) else value.__name__)
            if value.__name__.partition(".")[0] not in _LIBRARIES and self._is_new((id(value), names)):
                self.add([vars(value).get(name) for name in names], names)
        elif self._is_new(id(value)):
            self._add_definition(getattr(value, "py_func", value))

    def _is_new(self, key: Any) -> bool:
        is_new = key not in self.numbers
        self.seen_in_order.append(("#", self.numbers.setdefault(key, len(self.numbers))))
        return is_new

    def _add_definition(self, value: Any) -> None:
        note = self.seen_in_order.append
        if isinstance(value, FunctionType) and hasattr(value, "is_primitive"):
            # Its twin is part of the toolchain, but may call kernels of its own module.
            module = sys.modules[value.__module__]
            note((value.__name__, hashlib.sha256(Path(str(module.__file__)).read_bytes()).digest()))
        elif isinstance(value, FunctionType):
            names = tuple(dict.fromkeys(name for code in with_inner(value.__code__) for name in code.co_names))
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            read = [value.__globals__.get(name) for name in names]
            self.reached_users |= is_users(value)
            note((is_users(value), is_engine(value), sorted(vars(value))))
            if is_users(value):
                self.users_code.append(value.__code__)
                note((value.__code__.co_name, line_ranks(value.__code__)))
            held = [member for member in vars(value).values() if hasattr(member, "is_kernel")]
            self.add((value.__code__, value.__defaults__, cells, read, held), names)
        elif isinstance(value, enum.EnumType):
            note([(name, member.value) for name, member in vars(value)["_member_map_"].items()])
        elif isinstance(value, type) and issubclass(value, Record):
            self.reached_users |= is_users(value)
            note((value.__name__, constants_of(value)))
            self.add([(f.name, f.dtype.str, f.shape, f.record) for f in fields_of(value)], ())
            self.add(list(kernels_of(value).items()), ())
        else:
            try:
                note(pickle.dumps(value))
            except (pickle.PicklingError, TypeError, AttributeError):
                # Compiled code cannot read such an object; its name only matches a field's.
                note(type(value).__qualname__)
