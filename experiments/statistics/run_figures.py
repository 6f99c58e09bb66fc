"""What a stored run tells beyond a study's tally: each character in each seat, and how long games last."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from experiments.statistics.columns import Columns, Layout, plain_measures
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
    sums = sums_of(observe(layout, columns))
    names, games = layout["characters"], len(columns)
    for seat in range(columns.players["win"].shape[1]) if names else ():
        codes, win = columns.players["character"][:, seat].astype(np.intp) + 1, columns.players["win"][:, seat]
        sat, won, squared = (np.bincount(codes, w, len(names) + 1)[1:].tolist() for w in (None, win, win * win))
        for code in np.flatnonzero(sat).tolist():
            moments = [games, won[code], sat[code], squared[code], won[code], sat[code]]
            sums[key(f"in seat {seat + 1}", names[code])] = moments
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
