"""What the compiler, the cache and the loader must agree on."""

import os
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm

ENTRY_SYMBOL = "bitbalance_entry"


def checks_bounds() -> bool:
    return os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")


def is_users(function: Callable[..., Any]) -> bool:
    """Users' kernels may allocate, and are always bounds-checked."""
    return function.__module__.partition(".")[0] not in ("sim", "strategies")


def host() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    cpu, features = host()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(cpu, features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True)
