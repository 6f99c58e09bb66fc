"""The running sums of a run, and the win rates and verdicts that they give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from experiments.statistics.columns import Columns, Layout, plain_measures
from experiments.statistics.estimates import Z95, Estimate, Ratio, Terms, moments, paired_difference, verdict, z_for
from sim.interface.game import Outcome
from sim.language.records import Array

GROUPS = ("seat", "strategy", "character")
Sums = dict[str, list[float]]
Row = dict[str, Any]


def key(measure: str, name: str) -> str:
    return f"{measure}/{name}"


def group_terms(codes: Array, values: Array, names: Sequence[str]) -> Iterator[tuple[str, Terms]]:
    """For each name that appears, its players' total and their number in each game."""
    by_seat, values = np.ascontiguousarray(codes.T), np.ascontiguousarray(values.T, np.float64)
    for code in np.flatnonzero(np.bincount(by_seat.ravel() + 1, minlength=1)[1:]).tolist():
        belongs = by_seat == code
        yield names[code], ((values * belongs).sum(axis=0), belongs.sum(axis=0, dtype=np.int8).astype(np.float64))


def observe(layout: Layout, columns: Columns) -> dict[str, Terms]:
    win = columns.players["win"]
    seats = win.shape[1]
    terms: dict[str, Terms] = {key("seat", str(seat + 1)): (win[:, seat].copy(), 1.0) for seat in range(seats)}
    for group, names in (("strategy", layout["strategies"]), ("character", layout["characters"])):
        terms |= {key(group, name): found for name, found in group_terms(columns.players[group], win, names)}
    for outcome in (Outcome.TIE, Outcome.CAPPED):
        terms[key("outcome", outcome.name.lower())] = ((columns.games["outcome"] == outcome.value) * 1.0, 1.0)
    for name in plain_measures(layout, "games"):
        terms[key("game", name)] = (columns.games[name].astype(np.float64), 1.0)
    for name in plain_measures(layout, "players"):
        terms[key("player", name)] = (np.einsum("gs->g", columns.players[name].astype(np.float64)), float(seats))
    return terms


def sums_of(terms: Mapping[str, Terms]) -> Sums:
    return {name: moments(found) for name, found in terms.items()}


class Tally:
    def __init__(self, layout: Layout, seats: int) -> None:
        self.layout, self.seats, self.fair = layout, seats, 1 / seats
        self.sums: dict[str, Array] = {}

    def add(self, sums: Mapping[str, Iterable[float]]) -> None:
        for name, values in sums.items():
            self.sums[name] = self.sums.get(name, 0) + np.array(values)

    @property
    def games(self) -> int:
        return int(self.ratio("game", "decisions").games) if self.sums else 0

    def ratio(self, measure: str, name: str) -> Ratio:
        return Ratio(*self.sums.get(key(measure, name), np.zeros(6)).tolist())

    def names(self, measure: str) -> list[str]:
        found = [name.partition("/")[2] for name in self.sums if name.startswith(f"{measure}/")]
        order = {"strategy": self.layout["strategies"], "character": self.layout["characters"]}.get(measure, found)
        return [name for name in order if name in found]

    def rates(self, group: str) -> dict[str, float]:
        return {name: self.ratio(group, name).value for name in self.names(group)}

    def interval(self, ratio: Ratio, z: float = Z95) -> tuple[float, float]:
        # Whoever fills every seat has exactly the fair share.
        return (self.fair, self.fair) if ratio.bottom == self.games * self.seats else ratio.rate_interval(z)

    def rate_row(self, group: str, name: str, tolerance: float) -> Row:
        ratio = self.ratio(group, name)
        low, high = self.interval(ratio)
        judged = verdict(*self.interval(ratio, z_for(len(self.names(group)))), self.fair, tolerance)
        rate = {"win_rate": min(max(ratio.value, low), high), "low": low, "high": high, "verdict": judged}
        return {"name": name, "n": int(ratio.bottom), **rate, "players": self.seats}

    def rate_rows(self, group: str, tolerance: float) -> list[Row]:
        rows = [self.rate_row(group, name, tolerance) for name in self.names(group)]
        return (
            [row | {"guessed": row["name"] in self.layout["guessed"]} for row in rows] if group == "character" else rows
        )

    def mean_rows(self) -> list[Row]:
        abouts = {(m["table"][:-1], m["name"]): m["about"] for m in self.layout["measures"]}
        abouts |= {("game", "decisions"): "Moves made, forced ones too", ("player", "score"): "Final score"}
        return [
            {"per": per, "name": name, **self.ratio(per, name).mean.row("mean"), "about": abouts[per, name]}
            | {"players": self.seats}
            for per in ("game", "player")
            for name in self.names(per)
        ]

    def widest_half_interval(self) -> float:
        intervals = [self.interval(self.ratio(group, name)) for group in GROUPS for name in self.names(group)]
        return max(high - low for low, high in intervals) / 2

    def difference(self, baseline: "Tally", measure: str, name: str) -> Estimate:
        """This tally less the baseline that it was paired with."""
        cross = self.sums.get(key("cross", key(measure, name)), np.zeros(4))
        return paired_difference(baseline.ratio(measure, name), self.ratio(measure, name), cross.tolist())

    def shared_names(self, baseline: "Tally", measure: str) -> list[str]:
        return [name for name in self.names(measure) if name in baseline.names(measure)]


def worst_gap(tally: Tally, group: str) -> tuple[str, float] | None:
    """Who is furthest from the fair share, and by how much. None where there is nobody to compare with."""
    gaps = {name: rate - tally.fair for name, rate in tally.rates(group).items()}
    return max(gaps.items(), key=lambda item: abs(item[1])) if len(gaps) > 1 else None
