"""What a stored run tells beyond a study's tally: each character in each seat, and how long games last."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from experiments.statistics.columns import Columns, Layout, plain_measures
from experiments.statistics.drafts import by_place, draft_sums
from experiments.statistics.rows import Rate
from experiments.statistics.tally import Sums, Tally, key, observe, sums_of

_LENGTHS = ("decisions", "turns", "rounds")


class SeatedRow(Rate):
    name: str
    seat: int
    fair: float


class LengthRow(TypedDict):
    name: str
    mean: float
    median: int
    p95: int
    longest: int


def run_sums(layout: Layout, columns: Columns) -> Sums:
    sums = sums_of(observe(layout, columns)) | draft_sums(layout, columns)
    if layout["characters"]:
        sums |= by_place(layout["characters"], columns.players["character"], columns.players["win"], "in seat")
    for name in _length_measures(layout):
        if columns.games[name].dtype.kind == "i":
            values, counts = np.unique(columns.games[name], return_counts=True)
            sums |= {key(f"length {name}", v): [n] for v, n in zip(values.tolist(), counts.tolist(), strict=True)}
    return sums


def _length_measures(layout: Layout) -> list[str]:
    return [name for name in plain_measures(layout, "games") if name in _LENGTHS]


def character_by_seat_rows(tally: Tally) -> Iterator[SeatedRow]:
    for name in tally.names("character"):
        for seat in range(1, tally.seats + 1):
            if (ratio := tally.ratio(f"in seat {seat}", name)).bottom:
                yield {"name": name, "seat": seat, **ratio.rate(), "fair": tally.fair}


def length_counts(tally: Tally, name: str) -> dict[int, int]:
    """How many games had each length, shortest first."""
    lengths = sorted(map(int, tally.names(f"length {name}")))
    return {length: int(tally.sums[key(f"length {name}", str(length))][0]) for length in lengths}


def length_rows(tally: Tally) -> Iterator[LengthRow]:
    """A percentile is the least length that so large a share of the games do not exceed."""
    for name in _length_measures(tally.layout):
        if counts := length_counts(tally, name):
            lengths, weights = list(counts), list(counts.values())
            median, p95 = np.quantile(lengths, (0.5, 0.95), weights=weights, method="inverted_cdf").tolist()
            mean = tally.ratio("game", name).value
            yield LengthRow(name=name, mean=mean, median=int(median), p95=int(p95), longest=lengths[-1])
