"""Messages and progress, on standard error."""

import contextlib
import logging
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING

from experiments.execution.progress import Progress, Status
from sim.support.errors import printable

if TYPE_CHECKING:
    import rich.progress

_QUIET_SECONDS = 1.0
"""Work that is done by then shows no bar."""
_SECONDS_BETWEEN_LINES = 10.0
"""Where there is no terminal, so that a log stays short."""
_MOST_SINGLE_MINUTES = 10
"""A longer time left is rounded to five minutes, since it is not known any better."""
_MOST_MINUTES = 100
"""A longer time left is given in hours."""

Watcher = Callable[[str, int, int | None], None]
_receiver: ContextVar[Callable[[Status], None] | None] = ContextVar("receiver", default=None)


@contextlib.contextmanager
def receiving(receiver: Callable[[Status], None]) -> Iterator[None]:
    """Sends each status to `receiver` and shows none. What it raises stops the work."""
    token = _receiver.set(receiver)
    try:
        yield
    finally:
        _receiver.reset(token)


def watching(watcher: Watcher) -> contextlib.AbstractContextManager[None]:
    """Send each stage's progress to `watcher(what, games_done, games_in_all)`. What it raises stops the work."""
    return receiving(lambda status: watcher(printable(status.stage.what), status.games_in_stage, status.stage.games))


def how_far(status: Status) -> str:
    """Returns the share done and the time left, as far as they are known, or else the games played."""
    if status.share is None:
        return f"{status.games:,} games so far" if status.games else ""
    done = f"{math.floor(100 * status.share)}% done"
    if status.seconds_left is None:
        return f"{done}, {status.games:,} games so far"
    return f"{done}, {_rough_time(status.seconds_left)} left"


def _rough_time(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 60:
        return "probably under a minute"
    if minutes == 1:
        return "roughly a minute"
    if minutes <= _MOST_SINGLE_MINUTES:
        return f"roughly {minutes} minutes"
    if minutes <= _MOST_MINUTES:
        return f"roughly {5 * round(minutes / 5)} minutes"
    return f"roughly {round(minutes / 60)} hours"


class _Messages(logging.Handler):
    """Prints each message to whatever standard error is at the time, without control characters."""

    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr, flush=True)


def show_messages() -> None:
    """Prints the messages of the logger `bitbalance`. Raising its level quietens them, and the progress too."""
    log = logging.getLogger("bitbalance")
    if not log.handlers:
        log.addHandler(_Messages())
        log.propagate = False
        log.setLevel(log.level or logging.INFO)


class _Display:
    """Shows progress as a bar on a terminal, or else as a line now and then. Quick work shows nothing."""

    def __init__(self) -> None:
        first_wait = _QUIET_SECONDS if sys.stderr.isatty() else _SECONDS_BETWEEN_LINES / 2
        self._next_update = time.monotonic() + first_wait
        self._bar: rich.progress.Progress | None = None

    def show(self, status: Status) -> None:
        """Passes the status to whoever is `receiving`, or else shows it to the user."""
        if receiver := _receiver.get():
            receiver(status)
            return
        if time.monotonic() < self._next_update or not logging.getLogger("bitbalance").isEnabledFor(logging.INFO):
            return
        line = ": ".join(filter(None, [printable(status.what), how_far(status)]))
        if sys.stderr.isatty():
            self._bar = self._bar or _start_bar()
            total = None if status.share is None else 1
            self._bar.update(self._bar.task_ids[0], description=line, total=total, completed=status.share)
        elif status.games:
            print(line, file=sys.stderr, flush=True)
            self._next_update = time.monotonic() + _SECONDS_BETWEEN_LINES

    def close(self) -> None:
        if self._bar:
            self._bar.stop()


def _start_bar() -> "rich.progress.Progress":
    """Shows and returns a bar with one task. The bar comes first, so that it stays in place as the words change."""
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn
    from rich.progress import Progress as Bar

    words = TextColumn("{task.description}", markup=False)
    bar = Bar(BarColumn(bar_width=12), words, console=Console(stderr=True), transient=True)
    bar.add_task("", total=None)
    bar.start()
    return bar


@contextlib.contextmanager
def meter() -> Iterator[Progress]:
    """Yields the progress of one command, and takes its bar off the screen afterwards."""
    log = logging.getLogger("bitbalance")
    with contextlib.closing(_Display()) as display:
        progress = Progress(display.show)

        def note_message(record: logging.LogRecord) -> bool:
            """A message announces a wait that no plan holds, such as compiling. It is let through."""
            progress.interrupt()
            return True

        log.addFilter(note_message)
        try:
            yield progress
        finally:
            log.removeFilter(note_message)
