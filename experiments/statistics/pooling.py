"""One figure from the several tables of a panel.

The tables play different games, so their errors are independent. Except in `by_precision`, each table counts alike,
however many games it played.

Learned players that were trained apart are a sample of all who might have been. So where they differ by more than their
games explain, that spread widens the interval too, as in a random-effects meta-analysis.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist, fmean
from typing import Any

import numpy as np

from experiments.statistics.estimates import Z95, Estimate, z_for
from experiments.statistics.rows import GroupRateRow, PanelRow, Spread, TableRateRow
from experiments.statistics.tally import GROUPS, Tally, worst_gap
from experiments.statistics.verdicts import Obstacle, Verdict, verdict
from strategies.learned.choice import LEARNED

JUDGED = ("seat", "character", "team")
"""The groups that a panel gives verdicts on."""
AnyRow = Mapping[str, Any]
"""A row of any of the TypedDicts that studies return."""

# A true win rate lies below, inside or above the band.
_ZONES = frozenset((Verdict.WEAK, Verdict.FAIR, Verdict.STRONG))
# An error of 0 is raised to this, so that its weight is finite.
_LEAST_ERROR = 1e-9
# The columns that hold a conclusion, which tables can agree on but cannot average.
_CONCLUSIONS = ("verdict", "cause")


def is_learner(table: str) -> bool:
    """Return whether the table of this name seats one of the game's learned players, as in `learned:number=2`."""
    return table.partition(":number=")[0] == LEARNED


def margin_for_learners(by_table: Mapping[str, Estimate], count: int | None = None) -> float:
    """Return what the spread between the learners adds to a 95% interval of their mean, by Student's t.

    With a `count`, it is what the same spread would add among so many learners.
    """
    learners = [one for table, one in by_table.items() if is_learner(table) and math.isfinite(one.error)]
    if len(learners) < 2:
        return 0.0
    from scipy.special import stdtrit  # It is slow to import, and a plain run has no use for it.

    values, variances = np.array([(one.value, one.error**2) for one in learners]).T
    between = max(values.var(ddof=1) - variances.mean(), 0.0)
    count = count or len(learners)
    return float(stdtrit(count - 1, NormalDist().cdf(Z95))) * math.sqrt(between / count)


def pooled(by_table: Mapping[str, Estimate]) -> Estimate:
    """Return the plain mean of the tables' estimates."""
    mean = fmean(estimate.value for estimate in by_table.values())
    error_of_games = math.hypot(*(estimate.error for estimate in by_table.values())) / len(by_table)
    return Estimate(mean, math.hypot(error_of_games, margin_for_learners(by_table) / Z95))


def by_precision(estimates: Iterable[Estimate]) -> Estimate:
    """Return the mean in which each estimate counts by its precision, with DerSimonian and Laird's weights.

    This is for a card, of which a slow table gets few games. The more the tables truly differ, the more alike they
    count. Otherwise players who never use a card, and so measure it exactly, would outvote the rest.
    """
    known = [estimate for estimate in estimates if math.isfinite(estimate.error)]
    if not known:
        return Estimate(0.0, math.inf)
    values, variances = np.array([(one.value, max(one.error, _LEAST_ERROR) ** 2) for one in known]).T
    weights = 1 / (variances + _variance_between(values, variances))
    return Estimate(float(weights @ values / weights.sum()), math.sqrt(1 / weights.sum()))


def _variance_between(values: np.ndarray, variances: np.ndarray) -> float:
    """Return the variance of the true values behind these estimates: how far Cochran's Q exceeds chance, scaled."""
    weights = 1 / variances
    cochrans_q = weights @ (values - np.average(values, weights=weights)) ** 2
    excess = cochrans_q - (len(values) - 1)
    scale = weights.sum() - weights @ weights / weights.sum()
    if excess > 0 and scale > 0:
        return float(excess / scale)
    return 0.0


def pooled_interval(by_table: Mapping[str, tuple[float, float, float]], z: float = Z95) -> tuple[float, float]:
    """Return the interval for the mean over the tables, from each one's value and the ends of its interval at `z`.

    The distances to each end add in squares (Newcombe's method), so intervals that are lopsided, as near 0, stay so.
    """
    figures = by_table.values()
    estimates = {table: Estimate(value, (high - low) / 2 / z) for table, (value, low, high) in by_table.items()}
    for_learners = margin_for_learners(estimates)
    below = math.hypot(*(value - low for value, low, _ in figures)) / len(figures)
    above = math.hypot(*(high - value for value, _, high in figures)) / len(figures)
    mean = fmean(value for value, _, _ in figures)
    return mean - math.hypot(below, for_learners), mean + math.hypot(above, for_learners)


def spread(by_table: Mapping[str, float]) -> Spread:
    """Return the least and the most of the tables' figures, with the table of each."""
    least_at = min(by_table, key=by_table.__getitem__)
    most_at = max(by_table, key=by_table.__getitem__)
    return Spread(least=by_table[least_at], most=by_table[most_at], least_at=least_at, most_at=most_at)


def pooled_rows(
    by_table: Mapping[str, Iterable[AnyRow]], keys: Sequence[str], value: str, ranged: str = ""
) -> list[Any]:
    """Merge the tables' rows that are equal in the columns `keys`, and return rows of the same type plus a `Spread`.

    A merged row has the total `n` and the mean of each figure. Its `low` and `high` are about the column `value`, and
    so is the `Spread` unless another column is `ranged`. Its `verdict` is the one that the tables have reached, or
    `depends` if they have reached several.
    """
    matching: dict[tuple[object, ...], dict[str, AnyRow]] = defaultdict(dict)
    for table, rows in by_table.items():
        for row in rows:
            matching[tuple(row[key] for key in keys)][table] = row
    merged = []
    for row_at in matching.values():
        figures = {table: row[ranged or value] for table, row in row_at.items()}
        merged.append({**_merged_row(row_at, value), **spread(figures)})
    return merged


def _merged_row(row_at: Mapping[str, AnyRow], value: str) -> AnyRow:
    """Return one row for the rows that different tables have of the same thing."""
    rows = list(row_at.values())
    merged = dict(rows[0])
    if len(rows) == 1:
        return merged
    for column in rows[0]:
        if column in _CONCLUSIONS:
            merged[column] = _common_conclusion(row[column] for row in rows)
        elif column == "n":
            merged[column] = sum(row[column] for row in rows)
        elif all(isinstance(row[column], float) for row in rows):
            merged[column] = fmean(row[column] for row in rows)
    if "low" in merged:
        if any(row["low"] is None for row in rows):
            merged["low"] = merged["high"] = None
        else:
            low, high = pooled_interval({table: (row[value], row["low"], row["high"]) for table, row in row_at.items()})
            merged["low"], merged["high"] = (max(low, 0.0), min(high, 1.0)) if value == "win_rate" else (low, high)
    return merged


def _common_conclusion(conclusions: Iterable[str]) -> str:
    """Return what all the tables that have decided say, or `depends` if they disagree."""
    decided = set(conclusions) - {Verdict.UNDECIDED}
    if not decided:
        return Verdict.UNDECIDED
    if len(decided) > 1:
        return Verdict.DEPENDS
    return decided.pop()


def zones(tally: Tally, group: str, name: str, tolerance: float, z: float) -> frozenset[Verdict]:
    """Return which of weak, fair and strong this table's games leave possible, at the critical value `z`."""
    return _zones_of_kind({"": tally}, group, name, tolerance, z)


def _zones_of_kind(
    tallies: Mapping[str, Tally], group: str, name: str, tolerance: float, z: float
) -> frozenset[Verdict]:
    """Return `zones` for the mean over the tables of one kind of player."""
    low, high = _interval_of_mean_rate(tallies, group, name, z)
    fair = fmean(tally.fair_for(group) for tally in tallies.values())
    floor, ceiling = fair * (1 - tolerance), fair * (1 + tolerance)
    possible = set()
    if low < floor:
        possible.add(Verdict.WEAK)
    if high > ceiling:
        possible.add(Verdict.STRONG)
    if high >= floor and low <= ceiling:
        possible.add(Verdict.FAIR)
        obstacles = (tally.obstacle(group, tolerance) for tally in _varied(tallies).values())
        if any(obstacle and obstacle.rules_out_fair for obstacle in obstacles):
            # Its rates would be even whatever the truth.
            return _ZONES
    return frozenset(possible)


@dataclass(frozen=True)
class PanelTally:
    """The games of one rule set at one player count, with a tally for each table of the panel."""

    tallies: Mapping[str, Tally]

    @property
    def seats(self) -> int:
        """The number of players."""
        return next(iter(self.tallies.values())).seats

    @property
    def games(self) -> int:
        """The number of games at all tables together."""
        return sum(tally.games for tally in self.tallies.values())

    @property
    def voting(self) -> Mapping[str, Tally]:
        """The tallies that verdicts rest on. A script whose games repeat has no say, if there are others."""
        varied = {
            table: tally for table, tally in self.tallies.items() if is_learner(table) or not tally.variety.is_a_handful
        }
        return varied or self.tallies

    def names(self, group: str) -> list[str]:
        """Return the members of a group that appeared at any table."""
        return list(dict.fromkeys(name for tally in self.tallies.values() for name in tally.names(group)))

    def rows(self, tolerance: float, groups: Sequence[str] = JUDGED) -> list[PanelRow]:
        """Return the mean win rate of each member of these groups, with the panel's verdict."""
        by_table = {table: tally.group_rows(groups, tolerance) for table, tally in self.voting.items()}
        rows: list[PanelRow] = pooled_rows(by_table, ("group", "name"), "win_rate")
        for row in rows:
            row["fair"], row["verdict"] = self._fair_share_and_verdict(row["group"], row["name"], tolerance)
        return rows

    def all_rows(self, tolerance: float) -> Sequence[GroupRateRow]:
        """Return `rows`, or for a lone table its own rows, which include those of the strategies that it seats."""
        if len(self.tallies) > 1:
            return self.rows(tolerance)
        (tally,) = self.tallies.values()
        return tally.group_rows(GROUPS, tolerance)

    def table_rows(self, tolerance: float, groups: Sequence[str] = JUDGED) -> list[TableRateRow]:
        """Return the win rates and verdicts of each table by itself."""
        return [
            {"table": table, **row}
            for table, tally in self.tallies.items()
            for row in tally.group_rows(groups, tolerance)
        ]

    def _fair_share_and_verdict(self, group: str, name: str, tolerance: float) -> tuple[float, Verdict]:
        """Return the fair share, and the verdict on the tables' mean rate unless a kind of player contradicts it."""
        by_table = {table: tally for table, tally in self.voting.items() if name in tally.names(group)}
        tallies = list(by_table.values())
        comparisons = len(self.names(group)) * max(tally.looks for tally in tallies)
        fair = fmean(tally.fair_for(group) for tally in tallies)
        low, high = _interval_of_mean_rate(by_table, group, name, z_for(comparisons))
        obstacles = (tally.obstacle(group, tolerance) for tally in _varied(by_table).values())
        of_the_mean = verdict(low, high, fair, tolerance, next(filter(None, obstacles), None))

        kinds = _kinds_of_player(by_table)
        z_for_a_kind = z_for(comparisons * len(kinds))
        possible_at_all = _ZONES.intersection(
            *(_zones_of_kind(kind, group, name, tolerance, z_for_a_kind) for kind in kinds)
        )
        ruled_out_at_some = _ZONES - possible_at_all
        if of_the_mean == Verdict.REPEATS:
            return fair, of_the_mean
        if not possible_at_all or of_the_mean in ruled_out_at_some:
            return fair, Verdict.DEPENDS
        return fair, of_the_mean

    def would_settle(self, tolerance: float, learners: int) -> bool:
        """Return whether only the learners' spread leaves a rate inside the band, and would not among so many."""
        for row in self.rows(tolerance):
            group, name = row["group"], row["name"]
            by_table = {table: tally.ratio(group, name).mean for table, tally in self.voting.items()}
            beyond_the_band = abs(row["win_rate"] - row["fair"]) - tolerance * row["fair"]
            if margin_for_learners(by_table, learners) < beyond_the_band < margin_for_learners(by_table):
                return True
        return False

    def has_contradiction(self, tolerance: float) -> bool:
        """Return whether one table shows a seat, character or team to be strong that another shows to be weak."""
        verdicts: dict[tuple[str, str], set[Verdict]] = defaultdict(set)
        for row in self.table_rows(tolerance):
            verdicts[row["group"], row["name"]].add(row["verdict"])
        return any({Verdict.STRONG, Verdict.WEAK} <= found for found in verdicts.values())

    def worst_gap(self, group: str) -> tuple[str, str, float] | None:
        """Return the table and the name that are furthest from the fair share, and by how much."""
        gaps = []
        for table, tally in self.tallies.items():
            if worst := worst_gap(tally, group):
                name, gap = worst
                gaps.append((table, name, gap))
        return max(gaps, key=lambda found: abs(found[2]), default=None)

    def obstacles(self, tolerance: float) -> list[Obstacle]:
        """Return the obstacles of all tables. Each names its table if there are several."""
        is_several = len(self.tallies) > 1
        return [
            replace(obstacle, where=table if is_several else "")
            for table, tally in _varied(self.voting).items()
            for obstacle in tally.obstacles(tolerance)
        ]


def _varied(tallies: Mapping[str, Tally]) -> Mapping[str, Tally]:
    """Return the tables whose games do not repeat, if there are any. The others' repeats only widen the interval."""
    return {table: tally for table, tally in tallies.items() if not tally.variety.is_a_handful} or tallies


def _kinds_of_player(tallies: Mapping[str, Tally]) -> list[dict[str, Tally]]:
    """Return the tables of each kind of player. The learners are one kind, since only chance sets them apart."""
    learners = {table: tally for table, tally in tallies.items() if is_learner(table)}
    others = [{table: tally} for table, tally in tallies.items() if table not in learners]
    return [learners, *others] if learners else others


def _interval_of_mean_rate(tallies: Mapping[str, Tally], group: str, name: str, z: float) -> tuple[float, float]:
    """Return the interval on which the mean of these tables' win rates is judged."""
    by_table = {}
    for table, tally in tallies.items():
        low, high = tally.judged_interval(group, name, z)
        # A rate that is fair by rule has a single point for its interval, and counts as that point.
        by_table[table] = (min(max(tally.ratio(group, name).value, low), high), low, high)
    return pooled_interval(by_table, z)
