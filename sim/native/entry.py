"""Entry points: compiled once, kept as object files under their digest, and called without the GIL.

A warm start loads the object file and never imports Numba.
"""

import ctypes
import functools
import hashlib
import logging
import threading
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from sim.native import cache
from sim.native.constants import object_file_with
from sim.native.digest import digest
from sim.native.faults import IN_OUR_CODE, KernelFailed
from sim.native.machine import ENTRY_SYMBOL, Needs, checks_bounds, target_machine
from sim.support.capacities import Outgrown
from sim.support.waiting import on_new_thread

log = logging.getLogger("bitbalance")
_DEEP_STACK_BYTES = 255 * 2**20  # the most that Windows allows
_SLOTS = 2  # A call begins with the addresses for its result and its exception.
_ARRAY_WORDS = 7  # Numba passes an array of one axis as so many words; see `_call`.
_lock = threading.RLock()
_by_digest: dict[str, "Entry"] = {}


class Entry:
    """A loaded entry point, which is called like the kernel that it was compiled from."""

    # One entry point calls another by address, so if any needs a deep stack, all get one.
    _deep_stacks = False

    def __init__(self, name: str, object_file: bytes, needs: Needs, is_guarded: bool) -> None:
        self.name, self.needs, self.is_guarded = name, needs, is_guarded
        self._specials: dict[bytes, Entry] = {}
        Entry._deep_stacks |= Needs.DEEP_STACK in needs
        if Needs.RUNTIME in needs:
            from numba.core.registry import cpu_target

            cpu_target.target_context.refresh()
        # An engine of its own, so that no two entry points can share a symbol.
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address(ENTRY_SYMBOL)

    def specialise(self, arguments: tuple[Any, ...], place: int, record: bytes) -> None:
        """Builds the copy that `given` returns, with `record` as a constant argument in that place. Takes seconds."""
        word = _SLOTS + sum(_ARRAY_WORDS if isinstance(argument, tuple) else 1 for argument in arguments[:place])
        if object_file := object_file_with(self.name, word, record):
            self._specials[record] = Entry(self.name, object_file, self.needs, self.is_guarded)

    def given(self, record: bytes) -> "Entry":
        """Returns the copy that was specialised for this record, or else the general entry point."""
        return self._specials.get(record, self)

    def __call__(self, *arguments: Any) -> int:
        if Entry._deep_stacks:
            return on_new_thread(self._call, *arguments, stack_bytes=_DEEP_STACK_BYTES)
        return self._call(*arguments)

    def _call(self, *arguments: Any) -> int:
        """Calls by Numba's convention: result and exception slots first, then arrays spread into words."""
        result, exception = ctypes.c_int64(), ctypes.c_char_p()
        words = [ctypes.addressof(result), ctypes.addressof(exception)]
        for argument in arguments:
            if not isinstance(argument, np.ndarray):
                words.append(int(argument))
            elif argument.ndim == 0:
                words.append(argument.ctypes.data)
            else:
                count, size = len(argument), argument.itemsize
                words += [0, 0, count, size, argument.ctypes.data, count, size]
        function = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_int64] * len(words))(self.address)
        if status := function(*words):
            cause = (exception.value or b"").decode() if status >= IN_OUR_CODE else ""
            raise Outgrown(cause) if cause.startswith(Outgrown.__name__) else KernelFailed(status, cause)
        return result.value


def entry_point(
    function: Callable[..., Any], arguments: tuple[Any, ...], label: str, *, unoptimised: bool = False
) -> Entry:
    """Returns the kernel as an entry point, from the cache or newly compiled.

    `arguments` holds `int`, a record class, or a 1-tuple of a dtype or record class for an array.
    With `unoptimised`, a user's code is not optimised unless it has been already, which suits a few calls after an
    edit. Such code is kept under a name of its own, so no other caller gets it.
    """
    with _lock:
        name, is_users = _digest(function, arguments, checks_bounds())
        if _is_ready(name, is_users):
            return _by_digest[name]
        may_skip_optimising = unoptimised and is_users
        if may_skip_optimising and _is_ready(_unoptimised_name(name), is_users):
            return _by_digest[_unoptimised_name(name)]

        log.info(
            "Compiling %s (%s)...", label, "for the checks" if may_skip_optimising else "once; later runs reuse it"
        )
        from sim.native.compiler import compile_entry

        bitcode, object_file, needs = compile_entry(function, arguments, is_users, may_skip_optimising)
        if bitcode is None:
            name = _unoptimised_name(name)
        else:
            cache.keep(f"{name}.bc", bitcode)
        stored = bytes([needs]) + object_file
        cache.keep(f"{name}.o", stored)
        _load(name, stored, is_users)
        return _by_digest[name]


def is_compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    """Returns whether the entry point is ready without compiling, and loads it if it is in the cache."""
    with _lock:
        return _is_ready(*_digest(function, arguments, checks_bounds()))


def reaches_users(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    """Returns whether the entry point reaches a user's code, and so is guarded. It compiles nothing."""
    return _digest(function, arguments, checks_bounds())[1]


def _is_ready(name: str, is_guarded: bool) -> bool:
    if name not in _by_digest and (stored := cache.recall(f"{name}.o")):
        _load(name, stored, is_guarded)
    return name in _by_digest


def _unoptimised_name(name: str) -> str:
    return hashlib.sha256(f"unoptimised {name}".encode()).hexdigest()[: len(name)]


@functools.cache
def _digest(function: Callable[..., Any], arguments: tuple[Any, ...], bounds_checked: bool) -> tuple[str, bool]:
    return digest(function, arguments)


def _load(name: str, stored: bytes, is_guarded: bool) -> None:
    _by_digest[name] = Entry(name, stored[1:], Needs(stored[0]), is_guarded)


def entry_at(address: int) -> Entry:
    return next(entry for entry in _by_digest.values() if entry.address == address)
