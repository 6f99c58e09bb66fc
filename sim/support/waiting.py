"""Waiting for compiled code in a way that Ctrl-C can end, since a user's loop may never return."""

import contextvars
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

T = TypeVar("T")
_POLL_SECONDS = 0.1  # Short enough that Ctrl-C seems to act at once.
_starting = threading.Lock()


def result_of(future: Future[T]) -> T:
    """Waits for a future's result, in steps.

    Polars' signal handler resumes an interrupted wait, so Python only notices Ctrl-C between short ones.
    """
    while not future.done():
        wait([future], _POLL_SECONDS)
    return future.result()


def off_main_thread(function: Callable[..., T], *arguments: Any) -> T:
    if threading.current_thread() is not threading.main_thread():
        return function(*arguments)
    return on_new_thread(function, *arguments)


def on_new_thread(function: Callable[..., T], *arguments: Any, stack_bytes: int = 0) -> T:
    return result_of(_started(function, *arguments, stack_bytes=stack_bytes))


def on_new_threads(functions: Iterable[Callable[[], T]]) -> list[T]:
    """Calls the functions at the same time, and returns their results in order."""
    outcomes = [_started(contextvars.copy_context().run, function) for function in functions]
    return [result_of(outcome) for outcome in outcomes]


def _started(function: Callable[..., T], *arguments: Any, stack_bytes: int = 0) -> Future[T]:
    """Returns the future result of a call on a new thread, which does not keep the process from ending."""
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(function(*arguments))
        except Exception as error:
            outcome.set_exception(error)

    with _starting:
        usual = threading.stack_size(stack_bytes)
        try:
            threading.Thread(target=work, daemon=True).start()
        finally:
            threading.stack_size(usual)
    return outcome
