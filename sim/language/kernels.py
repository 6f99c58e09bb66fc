"""The `kernel` decorator, and the few operations that compiled code does differently from Python."""

import contextlib
import functools
import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

from sim.language.records import R, Record, overwrite

F = TypeVar("F", bound=Callable[..., Any])
Event = tuple[Any, ...]

_heard: ContextVar[Callable[[Event], None] | None] = ContextVar("heard", default=None)


def kernel(function: F) -> F:
    """Lets compiled code call this function. Called from Python, it stays a plain Python function."""
    function.__dict__["is_kernel"] = True
    return function


def kept_apart(function: F) -> F:
    """Marks a kernel as never to be inlined, so that its caller stays small enough to be inlined itself."""
    function.__dict__["is_kept_apart"] = True
    return function


def returns_record(record_class: str) -> Callable[[Callable[..., None]], Any]:
    """Marks a method `(self, result, ...)` that fills a new record. Callers leave `result` out, and get it back.

    A kernel cannot return a record of its own, since that lives on its stack. `record_class` names the attribute of
    the method's class that holds the record's class.
    """

    def declare(filler: Callable[..., None]) -> Any:
        @functools.wraps(filler)
        def method(self: Any, *arguments: Any, **keywords: Any) -> Any:
            result = getattr(self, record_class)()
            filler(self, result, *arguments, **keywords)
            return result

        this, _, *others = inspect.signature(filler).parameters.values()
        vars(method).update(filler=kernel(filler), record_class=record_class)
        vars(method)["__signature__"] = inspect.Signature([this, *others])
        return kernel(method)

    return declare


def primitive(function: F) -> F:
    """Marks a Python function whose compiled twin is written by hand in `sim.native`."""
    function.__dict__["is_primitive"] = True
    return function


@functools.cache
def name_key(name: str) -> int:
    """Returns the number above 0 that stands for a name in compiled code, which holds no text."""
    return 1 + (int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) >> 2)


@primitive
def copy_record(target: R, source: R) -> None:
    overwrite(target, source)


@primitive
def clear_record(record: Record) -> None:
    overwrite(record, type(record)())


@kernel
def has(mask: int, member: int) -> bool:
    return mask >> member & 1 != 0


@primitive
def lowest_bit(mask: int) -> int:
    """Returns the position of the lowest set bit of a mask that is not 0."""
    return (int(mask) & -int(mask)).bit_length() - 1


@primitive
def bits(mask: int) -> Iterator[int]:
    """Yields the positions of the set bits, lowest first, for a `for` loop. The mask is read once."""
    left = int(mask) % 2**64
    while left:
        yield (left & -left).bit_length() - 1
        left &= left - 1


@primitive
def bit_count(mask: int) -> int:
    return (int(mask) % 2**64).bit_count()


@primitive
def call_at(address: int, *arguments: Any) -> int:
    """Calls another compiled entry point, so that a new script does not recompile the game."""
    raise NotImplementedError("only compiled code can call an address")


@primitive
def announce(*event: Any) -> None:
    """Tells the narrator what just happened. Compiled code drops the call."""
    hear = _heard.get()
    if hear is not None:
        hear(event)


class PublicLine(str):
    """A line that every seat may read."""

    @property
    def is_heading(self) -> bool:
        return not self.endswith(".")

    @property
    def in_log(self) -> str:
        """Returns the line as a log or a replay shows it: indented, unless it is a heading."""
        return str(self) if self.is_heading else f"  {self}"


@primitive
def tell_all(sentence: str, *values: Any) -> None:
    """Announces a line for every seat's log, with the values in place of each `{}`. Compiled code drops the call.

    A line that does not end in a full stop is a heading.
    """
    announce(PublicLine(sentence.format(*values)))


def public_line(event: Event) -> PublicLine | None:
    """Returns the line of an event that comes from `tell_all`, or None for any other."""
    return event[0] if event and isinstance(event[0], PublicLine) else None


@contextlib.contextmanager
def listening(hear: Callable[[Event], None] | None = None) -> Iterator[list[Event]]:
    """Collects what is announced in a list, or else hands each announcement to `hear` as it is made."""
    heard: list[Event] = []
    token = _heard.set(hear or heard.append)
    try:
        yield heard
    finally:
        _heard.reset(token)
