"""Spares Numba work that it repeats for every statement of every kernel."""

import contextlib
import functools
import gc
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.registry import cpu_target

_SIMPLE = (types.Number, types.Boolean, types.EnumMember, types.Array, types.Record)


@contextlib.contextmanager
def shortcuts(manner: Callable[[], Hashable]) -> Iterator[None]:
    """`manner` tells how the kernel in hand is compiled. All is undone at the end, for a user's own Numba code."""
    typing, measure, threshold = cpu_target.typing_context, ir.Type.get_abi_size, gc.get_threshold()
    resolve, signatures = typing.resolve_function_type, {}

    def resolve_once(function: Any, arguments: Any, keywords: Any) -> Any:
        """Numba tries every overload of `+` again each time that it meets two integers."""
        if keywords or not _is_builtin(function) or not all(isinstance(each, _SIMPLE) for each in arguments):
            return resolve(function, arguments, keywords)
        key = (function, tuple(arguments), manner())
        if key not in signatures:
            signatures[key] = resolve(function, arguments, keywords)
        return signatures[key]

    typing.resolve_function_type = resolve_once
    # Each measurement prints and parses a whole LLVM module.
    ir.Type.get_abi_size = functools.cache(measure)
    # Numba makes millions of long-lived objects, which the collector would walk again and again.
    gc.set_threshold(300_000, 50, 50)
    try:
        yield
    finally:
        del typing.resolve_function_type
        ir.Type.get_abi_size = measure
        gc.set_threshold(*threshold)


def _is_builtin(function: Any) -> bool:
    definition = function.typing_key if isinstance(function, types.Function) else function
    return isinstance(definition, str) or getattr(definition, "__module__", None) in ("builtins", "_operator")
