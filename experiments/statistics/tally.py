"""The running sums of a run, and the win rates and verdicts that they give.

`observe` turns a chunk of games into each figure's terms, `sums_of` reduces those to a few sums, and a `Tally` adds up
the sums of all chunks. A figure is known by a measure and a name, such as `seat` and `1`, or `game` and `decisions`.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from experiments.statistics.columns import FINGERPRINT, ColumnLayout, Columns, plain_measures
from experiments.statistics.estimates import (
    Z95,
    Estimate,
    Ratio,
    Terms,
    cross_moments,
    moments,
    paired_difference,
)
from experiments.statistics.repeats import Variety, merged_sketch, sketch_of, variety_of
from experiments.statistics.rows import GroupRateRow, MeanRow, RateRow, SuccessRow
from experiments.statistics.sequential import BonferroniLooks
from experiments.statistics.verdicts import (
    UNFAIR,
    MaskCause,
    Obstacle,
    Verdict,
    skill_decides,
    undecided_games,
    verdict,
)
from sim.interface.game import Outcome
from sim.language.records import Array

GROUPS = ("seat", "strategy", "character", "team")
"""The measures whose members have win rates."""
Sums = dict[str, list[float]]
"""The sums of some games, by each figure's `key`. Most are the `moments` of a ratio."""

# Sums of the same games can differ by this share, from the order in which they were added.
_ROUNDING = 1e-12
# The one entry of a tally that is merged and not added.
_SKETCH = "fingerprints/sketch"


def key(measure: str, name: str) -> str:
    """Return the key under which a figure's sums are kept."""
    return f"{measure}/{name}"


def group_terms(codes: Array, values: Array, names: Sequence[str]) -> Iterator[tuple[str, Terms]]:
    """Yield each name that appears, with its players' total value and their number in each game.

    `codes` holds each player's position in `names`, or -1. Like `values`, it has the shape (games, seats).
    """
    # With one contiguous row for each seat, summing over the seats is much faster.
    codes_by_seat = np.ascontiguousarray(codes.T)
    values_by_seat = np.ascontiguousarray(values.T, np.float64)
    appearances = np.bincount(codes_by_seat.ravel() + 1, minlength=1)[1:]
    for code in np.flatnonzero(appearances).tolist():
        is_member = codes_by_seat == code
        totals = (values_by_seat * is_member).sum(axis=0)
        members = is_member.sum(axis=0, dtype=np.int8).astype(np.float64)
        yield names[code], (totals, members)


def observe(layout: ColumnLayout, columns: Columns) -> dict[str, Terms]:
    """Return the terms of every figure that a tally keeps: the win rates, the outcomes and the means."""
    return _win_terms(layout, columns) | _outcome_terms(layout, columns) | _mean_terms(layout, columns)


def _win_terms(layout: ColumnLayout, columns: Columns) -> dict[str, Terms]:
    """Return the terms of the win rate of each seat, strategy, character and team."""
    win = columns.players["win"]
    terms: dict[str, Terms] = {}
    for seat in range(win.shape[1]):
        terms[key("seat", str(seat + 1))] = (win[:, seat].copy(), 1.0)
    for group, names in (("strategy", layout["strategies"]), ("character", layout["characters"])):
        for name, member_terms in group_terms(columns.players[group], win, names):
            terms[key(group, name)] = member_terms
    if layout.get("teams"):
        for name, (wins, size) in group_terms(columns.players["team"], win, layout["teams"]):
            # A team counts once in a game, whatever its size.
            terms[key("team", name)] = (wins / np.maximum(size, 1), np.minimum(size, 1))
    return terms


def _outcome_terms(layout: ColumnLayout, columns: Columns) -> dict[str, Terms]:
    """Return the terms of the shares of games that are tied, capped, and in a cooperative game won."""
    terms: dict[str, Terms] = {}
    if layout.get("cooperative"):
        terms[key("outcome", "success")] = (columns.players["win"][:, 0].copy(), 1.0)
    for outcome in (Outcome.TIE, Outcome.CAPPED):
        ended_so = columns.games["outcome"] == outcome.value
        terms[key("outcome", outcome.name.lower())] = (ended_so.astype(np.float64), 1.0)
    return terms


def _mean_terms(layout: ColumnLayout, columns: Columns) -> dict[str, Terms]:
    """Return the terms of the mean of each measure, for a game or for a player."""
    seats = columns.players["win"].shape[1]
    terms: dict[str, Terms] = {}
    for name in plain_measures(layout, "games"):
        terms[key("game", name)] = (columns.games[name].astype(np.float64), 1.0)
    for name in plain_measures(layout, "players"):
        totals = np.einsum("gs->g", columns.players[name].astype(np.float64))
        terms[key("player", name)] = (totals, float(seats))
    return terms


def sums_of(terms: Mapping[str, Terms]) -> Sums:
    """Return the `moments` of each figure."""
    return {name: moments(figure) for name, figure in terms.items()}


def repeat_sums(columns: Columns) -> Sums:
    """Return what a tally needs to count the games that repeat. It is empty where fingerprints were not stored."""
    if FINGERPRINT not in columns.games:
        return {}
    return sketch_sums(columns.games[FINGERPRINT])


def sketch_sums(fingerprints: Array) -> Sums:
    """Return the `repeat_sums` of games with these fingerprints."""
    return {_SKETCH: sketch_of(fingerprints[fingerprints != 0])}


def cross_sums(baseline: Mapping[str, Terms], terms: Mapping[str, Terms]) -> Sums:
    """Return the sums that pair a tally with a baseline on the same game numbers, for `Tally.difference`."""
    return {key("cross", name): cross_moments(baseline[name], terms[name]) for name in terms if name in baseline}


class Tally:
    """The sums of all games played so far at one table, and the figures that follow from them."""

    def __init__(self, layout: ColumnLayout, seats: int) -> None:
        self.layout = layout
        self.seats = seats
        self.cooperative = bool(layout.get("cooperative"))
        self.is_for_score = bool(layout.get("for_score"))
        """Whether nobody wins or loses, so that there are no win rates to tell."""
        self.teams = layout.get("teams", [])
        self.sums: dict[str, Array] = {}
        self.looks = 1
        """How often a study may judge these games as they grow. Verdicts allow for that: see `BonferroniLooks`."""

    def add(self, sums: Mapping[str, Iterable[float]]) -> None:
        """Add the sums of more games."""
        for name, values in sums.items():
            if name == _SKETCH:
                self.sums[name] = merged_sketch(self.sums.get(name, [0]), values)
            else:
                self.sums[name] = self.sums.get(name, 0) + np.array(values)

    @property
    def variety(self) -> Variety:
        """How far the games differ from each other."""
        return variety_of(self.games, self.sums.get(_SKETCH))

    @property
    def distinct_games(self) -> int | None:
        """The number of games that differ, or None for an old run that cannot tell."""
        return self.variety.distinct if _SKETCH in self.sums else None

    @property
    def games(self) -> int:
        """The number of games so far."""
        return int(self.ratio("game", "decisions").games)

    @property
    def even(self) -> float:
        """The win rate of an evenly matched side. Unlike `fair`, it does not depend on how the games went."""
        if self.cooperative:
            return 1 / 2
        if self.teams:
            return 1 / min(len(self.teams), self.seats)
        return 1 / self.seats

    @property
    def fair(self) -> float:
        """The win rate of the average player: what each would have if none had an edge."""
        if self.cooperative or self.teams:
            return self._average_rate("seat")
        return self.even

    def fair_for(self, group: str) -> float:
        """Return the fair share for the members of a group."""
        return self._average_rate("team") if group == "team" else self.fair

    def _average_rate(self, group: str) -> float:
        """Return the win rate of all members of a group taken together."""
        ratios = [self.ratio(group, name) for name in self.names(group)]
        if not ratios:
            return self.even
        return sum(ratio.top for ratio in ratios) / sum(ratio.bottom for ratio in ratios)

    def ratio(self, measure: str, name: str) -> Ratio:
        """Return one figure. One that was never observed is a ratio of no games."""
        return Ratio(*self.sums.get(key(measure, name), np.zeros(6)).tolist())

    def names(self, measure: str) -> list[str]:
        """Return the names that were observed under a measure, in the game's order where it has one."""
        prefix = key(measure, "")
        observed = [name.partition("/")[2] for name in self.sums if name.startswith(prefix)]
        orders = {"strategy": self.layout["strategies"], "character": self.layout["characters"], "team": self.teams}
        if measure in orders:
            return [name for name in orders[measure] if name in observed]
        return observed

    def rates(self, group: str) -> dict[str, float]:
        """Return the win rate of each member of a group."""
        return {name: self.ratio(group, name).value for name in self.names(group)}

    def interval(self, ratio: Ratio, z: float = Z95) -> tuple[float, float]:
        """Return the interval of a win rate. It is a single point where the rules alone fix the rate."""
        # Where the number of winners varies, even the rate of the whole table has a sampling error.
        winners_vary = self.cooperative or (self.teams and ratio.variance)
        if self._fills_table(ratio) and not winners_vary:
            return self.fair, self.fair
        return ratio.rate_interval(z * math.sqrt(self.variety.design_effect))

    def _fills_table(self, ratio: Ratio) -> bool:
        """Return whether this is the rate of someone who had every seat, and so has exactly the fair share."""
        return ratio.bottom == self.games * self.seats

    def judged_interval(self, group: str, name: str, z: float) -> tuple[float, float]:
        """Return the interval that a verdict rests on. It is the fair share itself where the rate cannot differ."""
        ratio = self.ratio(group, name)
        if self._fills_table(ratio) or (self.cooperative and group == "seat"):
            fair = self.fair_for(group)
            return fair, fair
        return self.interval(ratio, z)

    def _verdict(self, group: str, name: str, tolerance: float, obstacle: Obstacle | None) -> Verdict:
        """Return the verdict on one member, allowing for the size of its group and for the number of looks."""
        z = BonferroniLooks(self.looks).z(comparisons=len(self.names(group)))
        low, high = self.judged_interval(group, name, z)
        return verdict(low, high, self.fair_for(group), tolerance, obstacle)

    def obstacle(self, group: str, tolerance: float) -> Obstacle | None:
        """Return what could make this group's rates even although the game is unfair, if anything could."""
        if self.variety.is_a_handful:
            return Obstacle(Verdict.REPEATS, self.seats)
        capped, tied = self.ratio("outcome", "capped").value, self.ratio("outcome", "tie").value
        unwon = undecided_games(capped, tied, self.seats)
        if unwon and unwon.rules_out_fair:
            return unwon
        if group in self.layout["fixed"]:
            cause = MaskCause.FIXED_SEATS if "seat" in self.layout["fixed"] else MaskCause.BOUND
            return Obstacle(Verdict.MASKED, self.seats, cause=cause)
        if group != "strategy" and self._is_decided_by_skill(tolerance):
            return Obstacle(Verdict.MASKED, self.seats, cause=MaskCause.SKILL)
        return unwon

    def _is_decided_by_skill(self, tolerance: float) -> bool:
        """Return whether the strategies surely differ, and by so much that they hide other edges."""
        names = self.names("strategy")
        if not any(self._verdict("strategy", name, tolerance, None) in UNFAIR for name in names):
            return False
        ratios = [self.ratio("strategy", name) for name in names]
        return skill_decides([ratio.value for ratio in ratios], [ratio.bottom for ratio in ratios], self.fair)

    def obstacles(self, tolerance: float, groups: Sequence[str] = GROUPS) -> list[Obstacle]:
        """Return the obstacles to tell the reader of: a cap or fixed seats always, others where they took a verdict."""
        found = []
        for group in groups:
            if self.is_for_score or not self.names(group):
                continue
            obstacle = self.obstacle(group, tolerance)
            if obstacle is None or obstacle in found:
                continue
            is_always_told = obstacle.verdict == Verdict.CAPPED or obstacle.cause == MaskCause.FIXED_SEATS
            if is_always_told or any(row["verdict"] == obstacle.verdict for row in self.rate_rows(group, tolerance)):
                found.append(obstacle)
        return found

    def rate_row(self, group: str, name: str, tolerance: float) -> RateRow:
        """Return one member's win rate with its verdict."""
        ratio = self.ratio(group, name)
        low, high = self.interval(ratio)
        return RateRow(
            name=name,
            n=int(ratio.bottom),
            # Rounding can leave a rate just outside an interval that is a single point.
            win_rate=min(max(ratio.value, low), high),
            low=low,
            high=high,
            verdict=self._verdict(group, name, tolerance, self.obstacle(group, tolerance)),
            fair=self.fair_for(group),
            players=self.seats,
        )

    def success_row(self) -> SuccessRow:
        """Return how often the players win, where they win or lose together."""
        success = self.ratio("outcome", "success")
        low, high = self.interval(success)
        return {**success.rate(), "low": low, "high": high, "players": self.seats}

    def rate_rows(self, group: str, tolerance: float) -> list[RateRow]:
        """Return the win rate and the verdict of each member of a group."""
        rows = [self.rate_row(group, name, tolerance) for name in self.names(group)]
        if group == "character":
            for row in rows:
                row["guessed"] = row["name"] in self.layout["guessed"]
        return rows

    def group_rows(self, groups: Sequence[str], tolerance: float) -> list[GroupRateRow]:
        """Return the `rate_rows` of several groups in one list, all with the same columns, if the game has wins."""
        if self.is_for_score:
            return []
        return [
            {"group": group, **row, "guessed": row.get("guessed", False)}
            for group in groups
            for row in self.rate_rows(group, tolerance)
        ]

    def mean_rows(self) -> list[MeanRow]:
        """Return the mean of each measure of a game, and then of each measure of a player."""
        about = {(m["table"].removesuffix("s"), m["name"]): m["about"] for m in self.layout["measures"]}
        about["game", "decisions"] = "Moves made, forced ones too"
        about["player", "score"] = "Final score"
        rows: list[MeanRow] = []
        for per in ("game", "player"):
            for name in self.names(per):
                as_played = self.ratio(per, name).mean
                mean = Estimate(as_played.value, as_played.error * math.sqrt(self.variety.design_effect))
                rows.append(
                    {
                        "per": per,
                        "name": name,
                        "mean": mean.value,
                        **mean.bounds(),
                        "about": about[per, name],
                        "players": self.seats,
                    }
                )
        return rows

    def is_like(self, other: "Tally", measures: Sequence[str] = ()) -> bool:
        """Return whether the games of both tallies came out the same in these measures, by default in all."""
        keys = self._keys_of(measures)
        if keys != other._keys_of(measures):
            return False
        return all(np.allclose(self.sums[name], other.sums[name], rtol=_ROUNDING, atol=0) for name in keys)

    def _keys_of(self, measures: Sequence[str]) -> set[str]:
        """Return the keys of the figures under these measures, or of all figures if no measure is named."""
        if not measures:
            return set(self.sums) - {_SKETCH}
        prefixes = tuple(key(measure, "") for measure in measures)
        return {name for name in self.sums if name.startswith(prefixes)}

    def widest_half_interval(self) -> float:
        """Return the precision that has been reached: half the width of the widest interval of any win rate."""
        intervals = [self.interval(self.ratio(group, name)) for group in GROUPS for name in self.names(group)]
        return max(high - low for low, high in intervals) / 2

    def difference(self, baseline: "Tally", measure: str, name: str) -> Estimate:
        """Return a figure of this tally less that of the baseline with which `cross_sums` paired it."""
        cross = self.sums.get(key("cross", key(measure, name)), np.zeros(4))
        return paired_difference(baseline.ratio(measure, name), self.ratio(measure, name), cross.tolist())

    def shared_names(self, baseline: "Tally", measure: str) -> list[str]:
        """Return the names under a measure that both tallies observed."""
        return [name for name in self.names(measure) if name in baseline.names(measure)]


def shortfall(tallies: Iterable[Tally], precision: float | None) -> float | None:
    """Return the precision that was reached if it is worse than the one asked for, and otherwise None."""
    widest = max((tally.widest_half_interval() for tally in tallies), default=0.0)
    if precision and widest > precision:
        return widest
    return None


def worst_gap(tally: Tally, group: str) -> tuple[str, float] | None:
    """Return who is furthest from the fair share and by how much, or None where there is nobody to compare with."""
    if tally.cooperative and group == "seat":
        return None
    fair = tally.fair_for(group)
    gaps = {name: rate - fair for name, rate in tally.rates(group).items()}
    if len(gaps) < 2:
        return None
    return max(gaps.items(), key=lambda item: abs(item[1]))
