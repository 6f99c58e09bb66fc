"""Timing on a machine whose speed drifts."""

import time
from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

Gauge = Callable[[], float]
"""Takes one measurement."""
ROUNDS = 7


class Comparison(NamedTuple):
    """Medians over the rounds, and the least and the greatest ratio."""

    ours: float
    theirs: float
    ratio: float
    low: float
    high: float

    def __str__(self) -> str:
        digits = 1 if self.ratio > 3 else 2
        return f"{self.ratio:.{digits}f}× ({self.low:.{digits}f} to {self.high:.{digits}f})"


def seconds(work: Callable[[], Any]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_turns(ours: Gauge, theirs: Gauge, rounds: int = ROUNDS) -> Comparison:
    """Each of our measurements is set against theirs just before and just after it, so that drift cancels."""
    mine, yardsticks, before = [], [], theirs()
    for _ in range(rounds):
        mine.append(ours())
        after = theirs()
        yardsticks.append((before + after) / 2)
        before = after
    ratios = [found / yardstick for found, yardstick in zip(mine, yardsticks, strict=True)]
    return Comparison(median(mine), median(yardsticks), median(ratios), min(ratios), max(ratios))
