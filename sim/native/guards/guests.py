"""What a user's kernel may do in Python, but not compiled."""

import dis
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from sim.language.kernels import announce
from sim.native.faults import with_inner
from sim.support.errors import InputError

_OWN_CHANCE = (
    "draws from `random` or `np.random`, so no seed could repeat its games. Use below(stream, n) or uniform(stream)"
)
# By the function of Numba's runtime that gives it away.
_REFUSED = {
    "numba_get_np_random_state": _OWN_CHANCE,
    "numba_get_py_random_state": _OWN_CHANCE,
    "numba_gil_ensure": "needs the Python interpreter, which compiled code runs without",
}


def without_print(function: Callable[..., Any]) -> Callable[..., Any]:
    """`print` becomes `announce`, which compiled code drops."""
    if "print" not in function.__code__.co_names or "print" in function.__globals__:
        return function
    names = function.__globals__ | {"print": announce}
    return FunctionType(function.__code__, names, function.__name__, function.__defaults__, function.__closure__)


def check_source(function: Callable[..., Any]) -> None:
    for code in with_inner(function.__code__):
        if code.co_flags & inspect.CO_GENERATOR:
            yields = (step.positions for step in dis.get_instructions(code) if step.opname == "YIELD_VALUE")
            line = getattr(next(yields, None), "lineno", code.co_firstlineno)
            raise InputError(
                f"{code.co_filename}, line {line}: the kernel {function.__name__} holds a generator (`yield`, or "
                "`x for x in ...` with no square brackets), which cannot be compiled. Write a plain loop."
            )


def check_calls(function: Callable[..., Any], module: Any) -> None:
    """`module` is the function's LLVM code, with that of the library functions that it calls."""
    for callee in module.functions:
        if callee.name in _REFUSED:
            code = function.__code__
            place = f"{code.co_filename}, line {code.co_firstlineno}"
            raise InputError(f"{place}: {function.__name__} {_REFUSED[callee.name]}.")
