"""Times one report, step by step, in a process of its own on two cores."""

import json
import logging
import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import ROOT

_CORES = 2


class Seconds(NamedTuple):
    wall: float
    cpu: float
    """Of all threads, and of the processes that were started and have ended."""


@dataclass(frozen=True)
class ReportTimes:
    whole: Seconds
    steps: dict[str, Seconds]
    """By the title that the progress bar shows."""
    megabytes: float
    """The most memory that the process held."""


def timed_report(game: Path, cache: Path, **options: Any) -> ReportTimes:
    """Returns the times of `report` with these options, and with this folder as the cache."""
    words = [sys.executable, "-m", __name__, json.dumps({"game": os.fspath(game), **options})]
    before = _now()
    done = subprocess.run(
        words, cwd=ROOT, env=os.environ | {"BITBALANCE_CACHE": os.fspath(cache)}, stdout=subprocess.PIPE, check=True
    )
    whole = _since(before)
    steps, megabytes = json.loads(done.stdout.splitlines()[-1])
    return ReportTimes(whole, {title: Seconds(*seconds) for title, seconds in steps.items()}, megabytes)


def _now() -> Seconds:
    times = os.times()
    return Seconds(time.monotonic(), times.user + times.system + times.children_user + times.children_system)


def _since(earlier: Seconds) -> Seconds:
    now = _now()
    return Seconds(now.wall - earlier.wall, now.cpu - earlier.cpu)


class _StepClock:
    """Times the steps of a command, from the statuses that it shows."""

    def __init__(self) -> None:
        self.steps: dict[str, Seconds] = {}
        self._title = "Starting, compiling and checking"
        self._began = _now()

    def enter(self, title: str) -> None:
        if title != self._title:
            self.steps[self._title] = _since(self._began)
            self._title, self._began = title, _now()


def _report_here(options: dict[str, Any]) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:_CORES])
    clock = _StepClock()
    import bitbalance
    from bitbalance.progress import receiving

    logging.getLogger("bitbalance").setLevel(logging.ERROR)
    with receiving(lambda status: clock.enter(status.what)):
        bitbalance.report(**options)
    clock.enter("")
    print(json.dumps([clock.steps, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


if __name__ == "__main__":
    _report_here(json.loads(sys.argv[1]))
