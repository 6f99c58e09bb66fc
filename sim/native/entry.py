"""Entry points: compiled once, kept as object files under their digest, and called without the GIL.

A warm start loads the object file and never imports Numba.
"""

import contextlib
import ctypes
import hashlib
import logging
import os
import threading
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numpy as np
import platformdirs

from sim.native.digest import digest
from sim.native.machine import ENTRY_SYMBOL, checks_bounds, target_machine

log = logging.getLogger("bitbalance")
_CHECKSUM_BYTES = 32
_lock = threading.RLock()
_by_function: dict[Any, "Entry"] = {}
_by_digest: dict[str, "Entry"] = {}


class KernelFailed(Exception):
    """Compiled code raised. Running the same kernels as Python tells where and why."""


class Entry:
    def __init__(self, object_file: bytes, needs_runtime: bool) -> None:
        if needs_runtime:
            from numba.core.registry import cpu_target

            cpu_target.target_context.refresh()
        # An engine of its own, so that no two entry points can share a symbol.
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address(ENTRY_SYMBOL)

    def __call__(self, *arguments: Any) -> int:
        """Numba's calling convention: result and exception slots first, then arrays spread into words."""
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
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
        if function(*words) != 0:
            raise KernelFailed
        return result.value


def cache_folder() -> Path:
    return Path(os.environ.get("BITBALANCE_CACHE") or platformdirs.user_cache_dir("bitbalance"))


def entry_point(function: Callable[..., Any], arguments: tuple[Any, ...], label: str) -> Entry:
    """`arguments` holds `int`, a record class, or a 1-tuple of a dtype or record class for an array."""
    with _lock:
        key = (function, arguments, checks_bounds())
        if key not in _by_function:
            name, is_users = digest(function, arguments)
            if name not in _by_digest:
                path = cache_folder() / f"{name}.o"
                stored = _read(path) or _compile(path, label, function, arguments, is_users)
                _by_digest[name] = Entry(stored[1:], needs_runtime=bool(stored[0]))
            _by_function[key] = _by_digest[name]
        return _by_function[key]


def _read(path: Path) -> bytes | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, stored = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    return stored if hashlib.sha256(stored).digest() == checksum else None


def _compile(path: Path, label: str, *entry: Any) -> bytes:
    log.info("Compiling %s (once; later runs reuse it)...", label)
    from sim.native.compiler import compile_entry

    object_file, needs_runtime = compile_entry(*entry)
    stored = bytes([needs_runtime]) + object_file
    draft = path.with_suffix(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(hashlib.sha256(stored).digest() + stored)
        draft.replace(path)
    except OSError as error:
        log.warning("Cannot keep the compiled code (%s). Set BITBALANCE_CACHE to a writable folder.", error)
        with contextlib.suppress(OSError):
            draft.unlink()
    return stored


def entry_at(address: int) -> Entry:
    return next(entry for entry in _by_digest.values() if entry.address == address)
