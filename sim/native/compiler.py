"""Compiles one entry point and all the kernels it reaches into an object file.

Numba types and lowers each kernel once and optimises nothing; LLVM then optimises the linked whole once.
Numba's own pipeline would optimise a kernel again inside each of its callers.
"""

import contextlib
import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, codegen, compiler, errors, imputils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, Signature
from numba.core.typing.typeof import typeof_impl

from sim.language.records import RecordClass
from sim.language.sizes import check_size
from sim.native import bitsets, frames, members, memory, patches, pieces, primitives, vectors
from sim.native.guards import unsupported
from sim.native.machine import (
    Needs,
    checks_bounds,
    is_engine,
    is_users,
    object_file_of,
    optimise,
    unoptimised_object_file_of,
)
from sim.native.mistakes.finding import Mistakes, Refusal
from sim.native.pipelines import pipeline
from sim.support.errors import InputError

# LLVM turns plain loops into calls of these. Every process has them, so they are no reason to load Numba.
_C_LIBRARY = frozenset(("bcmp", "memchr", "memcmp", "memcpy", "memmove", "memset", "strlen", "wcslen"))
# Three entry points may be on a thread's stack at once, and Windows gives it 1 MB.
_SHALLOW_STACK_BYTES = 2**18


class _Unoptimised(codegen.JITCodeLibrary):
    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.callees: list[str] = []

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """Left to `_link`."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


@dataclass(frozen=True)
class _Mode:
    allocates: bool
    reaches_users: bool
    """Whether the entry point reaches any code of a user's."""
    guarded: bool = False

    def within(self, callee: Callable[..., Any]) -> "_Mode":
        guarded = self.guarded or is_users(callee) or (self.reaches_users and not is_engine(callee))
        return replace(self, guarded=guarded)


# The kernels being lowered, outermost first.
_in_progress: dict[Callable[..., Any], _Mode] = {}
# The same kernels, each with its arguments' types and its piece's name, for a flow that calls itself.
_signatures: dict[Callable[..., Any], tuple[tuple[Any, ...], str]] = {}
_mistakes = Mistakes()
# Numba asks for a kernel that failed again and again, from each of its callers in turn.
_failed: dict[str, str] = {}


@functools.cache
def _piece(function: Callable[..., Any], arguments: tuple[Any, ...], returns: Any, mode: _Mode) -> pieces.Piece:
    name = pieces.name_of(function, arguments, str(returns), mode.allocates, mode.reaches_users, mode.guarded)
    if (piece := pieces.recall(name)) and piece.returns is not None:
        return piece
    if name in _failed:
        raise errors.TypingError(_failed[name])
    if function in _in_progress:
        raise Refusal(f"the kernel {function.__name__} calls itself, which compiled code cannot do. Use a loop.")
    _in_progress[function], _signatures[function] = mode, (arguments, name)
    try:
        lowered = _lower(function, arguments, returns, mode)
        if hasattr(function, "may_recurse") and _widen(lowered.signature.return_type) != types.int64:
            raise Refusal(f"{function.__name__} can call itself, so it may return only a whole number or a flag.")
    except InputError:
        raise
    except Exception as error:
        # This may not be the end: the caller's types may be provisional, and it may succeed with others.
        _failed[name] = _mistakes.note(function, error)
        raise errors.TypingError(_failed[name]) from error
    finally:
        del _in_progress[function], _signatures[function]
    module, symbol = lowered.library._final_module, lowered.fndesc.llvm_func_name
    if hasattr(function, "is_kept_apart"):
        module.get_function(symbol).add_function_attribute("noinline")
    return pieces.keep(name, lowered.signature.return_type, module, symbol, lowered.library.callees)


def _lower(function: Callable[..., Any], arguments: tuple[Any, ...], returns: Any, mode: _Mode) -> Any:
    unsupported.check_source(function)
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = mode.allocates
    flags.boundscheck = mode.guarded or checks_bounds()
    steps = pipeline(forward_indexes=not is_users(function), guarded=mode.guarded)
    contexts = (cpu_target.typing_context, cpu_target.target_context)
    source = unsupported.without_python_only(unsupported.without_print(function))
    library = _Unoptimised(function.__qualname__)
    lowered = compiler.compile_extra(*contexts, source, arguments, returns, flags, {}, library, steps)
    lowered.library._ensure_finalized()
    if is_users(function):
        unsupported.check_calls(function, lowered.library._final_module)
    return lowered


def _widen(argument: Any) -> Any:
    """Returns int64 for any integer width, literal or enum, so that one compilation of a kernel serves them all."""
    argument = types.unliteral(argument)
    is_whole = isinstance(argument, types.Integer | types.IntEnumMember)
    return types.int64 if is_whole and argument != types.uint64 else argument


def _unfinished_piece(function: Callable[..., Any], arguments: tuple[Any, ...]) -> pieces.Piece:
    """Returns what a caller must know of a flow that is still being lowered. Its code joins them as they are linked."""
    earlier, name = _signatures[function]
    if earlier != arguments:
        raise Refusal(f"{function.__name__} is called again within itself, with other kinds of value than before.")
    return pieces.Piece(name, types.int64, b"", ())


def _call_returning_record(method: Any, arguments: tuple[Any, ...]) -> primitives.Typed:
    """Types a method marked `returns_record`. Its caller makes the record on its own stack, and the method fills it."""
    made, emit_record = primitives.new_record(getattr(arguments[0].cls, method.record_class))
    filling, emit_filling = _call_kernel(method.filler, (arguments[0], made.return_type, *arguments[1:]))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        record = emit_record(context, builder, made, ())
        emit_filling(context, builder, filling, [values[0], record, *values[1:]])
        return record

    return Signature(made.return_type, (filling.args[0], *filling.args[2:]), None), emit


def _call_kernel(function: Callable[..., Any], arguments: tuple[Any, ...]) -> primitives.Typed:
    if hasattr(function, "filler"):
        return _call_returning_record(function, arguments)
    widened = tuple(map(_widen, arguments))

    def piece() -> pieces.Piece:
        """Numba keeps `emit` for any later caller, whose mode may differ."""
        if function in _in_progress and hasattr(function, "may_recurse"):
            return _unfinished_piece(function, widened)
        caller = next(reversed(_in_progress.values()))
        return _piece(function, widened, None, caller.within(function))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee, convention = piece(), context.call_conv
        context.active_code_library.callees.append(callee.name)
        declared = convention.get_function_type(signature.return_type, signature.args)
        if function is next(reversed(_in_progress)):
            symbol = builder.function
        else:
            symbol = cgutils.get_or_insert_function(builder.module, declared, callee.name)
        status, result = convention.call_function(builder, symbol, signature.return_type, signature.args, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return imputils.fix_returning_optional(context, builder, signature, status, result)

    return Signature(piece().returns, widened, None), emit


_RECORD_TEMPLATES = members.install(_call_kernel)
_TWINS = primitives.TWINS | bitsets.TWINS | frames.TWINS | memory.TWINS | vectors.TWINS


@functools.cache
def _callable_type(callee: Any) -> Any:
    emitters = {}

    class Template(AbstractTemplate):
        key = callee

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            if keywords and not hasattr(callee, "is_kernel"):
                raise errors.TypingError(f"compiled code cannot pass {', '.join(keywords)}= here")
            if isinstance(callee, RecordClass):
                if arguments:
                    raise Refusal(f"`{callee.__name__}()` takes no arguments. It starts as zeros; then set its fields.")
                check_size(callee)
                signature, emit = primitives.new_record(callee)
            elif hasattr(callee, "is_primitive"):
                signature, emit = _TWINS[callee](_call_kernel, *map(_widen, arguments))
            else:
                python_signature = inspect.signature(callee)
                try:
                    bound = python_signature.bind(*arguments, **keywords)
                except TypeError as error:
                    raise errors.TypingError(f"{callee.__name__}: {error}") from None
                bound.apply_defaults()
                typed = [a if isinstance(a, types.Type) else numba.typeof(a) for a in bound.args]
                signature, emit = _call_kernel(callee, tuple(typed))
                signature = signature.replace(pysig=python_signature)
            emitters[signature.args] = emit
            return signature

        def get_impl_key(self, signature: Any) -> Any:
            cpu_target.target_context.insert_func_defn([(emitters[signature.args], callee, signature.args)])
            return callee

    return types.Function(Template)


@typeof_impl.register(FunctionType)
def _typeof_function(function: FunctionType, context: Any) -> Any:
    """Types a kernel while one of ours is compiled, and leaves all else to Numba, which cannot unregister this."""
    marked = hasattr(function, "is_kernel") or hasattr(function, "is_primitive")
    return _callable_type(function) if marked and _in_progress else typeof_impl.dispatch(object)(function, context)


@typeof_impl.register(RecordClass)
def _typeof_record_class(cls: RecordClass, context: Any) -> Any:
    return _callable_type(cls) if _in_progress else typeof_impl.dispatch(type)(cls, context)


def _numba_type(argument: Any) -> Any:
    if argument is int:
        return types.int64
    if isinstance(argument, RecordClass):
        return primitives.RecordType(argument)
    (item,) = argument
    dtype = primitives.RecordType(item) if isinstance(item, RecordClass) else numba.from_dtype(np.dtype(item))
    return types.Array(dtype, 1, "C")


def _lower_entry(function: Callable[..., Any], arguments: tuple[Any, ...], reaches_users: bool) -> pieces.Piece:
    """Lowers an entry point. A user's code may allocate, but is tried first without the reference counts for that."""
    try:
        if reaches_users:
            with contextlib.suppress(errors.TypingError):
                return _piece(function, arguments, types.int64, _Mode(False, True).within(function))
        return _piece(function, arguments, types.int64, _Mode(reaches_users, reaches_users).within(function))
    except errors.TypingError as error:
        # A fault of ours keeps Numba's account as its cause. A user's needs none.
        raise InputError(_mistakes.report(error)) from (None if reaches_users else error)
    finally:
        _failed.clear()
        _mistakes.clear()


def _stack_bytes(module: Any) -> int:
    """Returns the size of all the records that the functions hold, as if each function called the next."""
    return sum(map(int, re.findall(r"= alloca \[(\d+) x i8\]", str(module))))


def _needs_of(module: Any, reaches_users: bool) -> Needs:
    outside = {f.name for f in module.functions if f.is_declaration and not f.name.startswith("llvm.")}
    needs = Needs.RUNTIME if outside - _C_LIBRARY else Needs(0)
    if reaches_users and _stack_bytes(module) > _SHALLOW_STACK_BYTES:
        needs |= Needs.DEEP_STACK
    return needs


def _points_into_this_process(module: Any) -> bool:
    return any(variable.name.startswith("numba.dynamic") for variable in module.global_variables)


@global_compiler_lock
def compile_entry(
    function: Callable[..., Any], arguments: tuple[Any, ...], reaches_users: bool, may_skip_optimising: bool
) -> tuple[bytes | None, bytes, Needs]:
    """Returns the optimised bitcode, or None if it was not optimised; the object file; and what that needs."""
    with patches.applied(_RECORD_TEMPLATES, lambda: next(reversed(_in_progress.values()))):
        entry = _lower_entry(function, tuple(map(_numba_type, arguments)), reaches_users)
    module = pieces.link(entry)
    # Only the optimiser can tell whether such a pointer is ever used.
    if may_skip_optimising and not _points_into_this_process(module):
        needs = _needs_of(module, reaches_users)
        return None, unoptimised_object_file_of(module), needs
    optimise(module)
    if _points_into_this_process(module):
        raise InputError(f"{function.__name__} uses a global object that is too large to compile in.")
    needs = _needs_of(module, reaches_users)
    return module.as_bitcode(), object_file_of(module), needs
