"""What the compiler, the cache and the loader must agree on."""

import contextlib
import enum
import functools
import os
from collections.abc import Callable, Iterator
from typing import Any

import llvmlite.binding as llvm

from sim.support.reading import OUR_PACKAGES

ENTRY_SYMBOL = "bitbalance_entry"  # The one symbol that an object file exports.
# A game's conditions turn on chance, so a branch is often mispredicted where a conditional move cannot be.
# Each option has our value, then LLVM's default, since llvmlite can set an option but cannot read one.
_SELECT_OPTIONS = {
    "phi-node-folding-threshold": ("6", "2"),
    "two-entry-phi-node-folding-threshold": ("12", "4"),
}
_X86_SELECT_OPTIONS = {"x86-cmov-converter": ("false", "true")}


class Needs(enum.IntFlag):
    """What an object file needs of the process that loads it."""

    RUNTIME = 1  # Numba's, for allocation
    DEEP_STACK = 2


def checks_bounds() -> bool:
    return os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")


def is_users(definition: Callable[..., Any]) -> bool:
    """Returns whether a function or class is a user's, and not one of ours."""
    return definition.__module__.partition(".")[0] not in OUR_PACKAGES


def is_engine(function: Callable[..., Any]) -> bool:
    """Returns whether this is the loop or a generic player. They index only by vetted numbers, so need no guards."""
    return function.__module__.startswith(("sim.play.", "strategies.", "experiments."))


def host() -> tuple[str, str]:
    """Returns the name of this machine's CPU, and its features."""
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def target_machine(effort: int = 3) -> Any:
    """Returns a new LLVM target for this machine's CPU. `effort` is the level of its code generator, from 0 to 3."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    cpu, features = host()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(cpu, features, opt=effort, reloc=reloc, codemodel="jitdefault", jit=True)


@contextlib.contextmanager
def _preferring_selects() -> Iterator[None]:
    """Has LLVM prefer conditional moves to branches. Its options hold for the whole process, so they are set back."""
    options = dict(_SELECT_OPTIONS)
    if llvm.get_process_triple().startswith("x86"):
        options |= _X86_SELECT_OPTIONS
    for name, (ours, _) in options.items():
        llvm.set_option("", f"-{name}={ours}")
    try:
        yield
    finally:
        for name, (_, default) in options.items():
            llvm.set_option("", f"-{name}={default}")


@functools.cache
def _effortless_machine() -> Any:
    return target_machine(effort=0)


def tidy(module: Any) -> None:
    """Turns a module's variables from memory into registers, in place. That drops most of what Numba writes."""
    builder = llvm.create_pass_builder(_effortless_machine(), llvm.create_pipeline_tuning_options(speed_level=0))
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, builder)


def unoptimised_object_file_of(module: Any) -> bytes:
    """Returns machine code for an LLVM module as it is, which is far quicker to make and slower to run."""
    return _effortless_machine().emit_object(module)


def optimise(module: Any) -> None:
    """Optimises an LLVM module in place, for this machine."""
    machine, options = target_machine(), llvm.create_pipeline_tuning_options(speed_level=3)
    # The loops of a board game are too short for vector code or unrolling to pay for the branches that set them up.
    options.loop_vectorization = options.loop_interleaving = options.loop_unrolling = False
    with _preferring_selects():
        builder = llvm.create_pass_builder(machine, options)
        builder.getModulePassManager().run(module, builder)


def object_file_of(module: Any) -> bytes:
    """Returns the machine code of an optimised LLVM module."""
    with _preferring_selects():
        return target_machine().emit_object(module)
