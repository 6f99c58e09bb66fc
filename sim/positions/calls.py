"""Steps into a game that is played as Python, just before it calls a given kernel."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any


@contextlib.contextmanager
def before_each_call(function: Callable[..., Any], action: Callable[[FrameType], None]) -> Iterator[None]:
    """Runs `action` with the frame of each call of `function` in this thread. Such blocks may be nested."""
    outer, code, module = sys.getprofile(), function.__code__, function.__globals__

    def on_event(frame: FrameType, event: Any, argument: Any) -> None:
        # Reading `f_code` calls the audit hooks, so the cheaper test comes first.
        if event == "call" and frame.f_globals is module and frame.f_code is code:
            action(frame)
        if callable(outer):
            outer(frame, event, argument)

    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(outer)
