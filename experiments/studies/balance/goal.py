"""The objective of the search: the gaps that a patch should close, and the limits that all other metrics must keep."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from experiments.statistics.estimates import Z95, z_for
from experiments.statistics.tally import Tally
from experiments.studies.balance.evaluation import Tallies
from experiments.studies.balance.metrics import (
    LENGTH,
    SUCCESS,
    TIES,
    Measurement,
    Metric,
    fair_share,
    gap_of,
    log_length,
    log_odds,
    measurement_of,
    metrics_of,
    unwon_share,
)
from sim.language.records import Array

_AIM = 0.7  # Of the tolerance: well inside it, so that the patch still holds on fresh games.
_LENGTH_SLACK = 0.15  # A game may become longer or shorter by this fraction.
_TIE_SLACK = 0.02  # The share of ties may always grow by this much.
_BASELINE_SLACK = 0.15  # Whatever its limits, a metric outside the target may move by this part of a step.
_LOPSIDED_TOLERANCES = 5  # A gap of more tolerances than this distorts the other metrics.
_LEAST_SUSPENSE_KEPT = 0.8  # A cooperative game keeps this share of the variance of its outcome.
_SUCCESS_STEP = 0.2  # In log odds: about 5 points of an even success rate.
_HARM_COST = 4  # Passing a limit by one step is as bad as a gap of so many tolerances.


@dataclass(frozen=True)
class Harm:
    """A metric that a patch takes beyond its limits. `before` and `after` are rates, or decisions for a length."""

    metric: Metric
    before: float
    after: float


class _Limits(NamedTuple):
    """The range that a metric must stay in, on its scale."""

    low: float
    high: float
    step: float
    """An excess that counts as much as one tolerance."""


class Goal:
    """Scores values of the metrics. An array of values has the metrics along its last axis."""

    def __init__(self, before: Tallies, target: str, tolerance: float, counts: Collection[int]) -> None:
        """Sets the limits from the unpatched rules. Outside the player `counts`, the target need only keep them."""
        self.before = before
        self.target = target
        self.tolerance = tolerance
        self.metrics = list(metrics_of(before, target))
        self.is_target = np.array([metric.group == target and metric.players in counts for metric in self.metrics])
        self.baseline = self.measurement(before)
        self._fair_shares = np.array([fair_share(metric, before) for metric in self.metrics])[self.is_target]
        low, high, self._steps = np.array(list(map(self._limits, self.metrics, self.is_target))).T
        # Nothing counts as harm that the game does today.
        slack = np.where(self.is_target, 0.0, _BASELINE_SLACK * self._steps)
        self._low = np.minimum(low, self.baseline.values - slack)
        self._high = np.maximum(high, self.baseline.values + slack)

    def measurement(self, tallies: Tallies) -> Measurement:
        """Returns the goal's metrics as these tallies estimate them."""
        return measurement_of(self.metrics, tallies, self.before)

    def gaps(self, values: Array) -> Array:
        """Returns each target metric's distance from fair, in tolerances. For ties the distance is their share."""
        targets = values[..., self.is_target]
        if self.target == TIES:
            return np.maximum(targets, 0) ** 2 / self.tolerance
        return np.abs(expit(targets) / self._fair_shares - 1) / self.tolerance

    @property
    def most_unfair(self) -> tuple[str, str]:
        """The group and the name of the target's member that is furthest from fair today."""
        targets = [metric for metric, is_target in zip(self.metrics, self.is_target, strict=True) if is_target]
        worst = targets[int(self.gaps(self.baseline.values).argmax())]
        return worst.group, worst.name

    def worst_gap(self, measured: Measurement) -> float:
        """Returns the target's largest gap, as a rate."""
        return float((self.gaps(measured.values) * self._fair_shares).max() * self.tolerance)

    def loss(self, values: Array, margin: Array | float = 0.0) -> Array:
        """Returns what the search minimises: about the worst gap in tolerances, plus a penalty for broken limits.

        A limit counts as broken only where it is passed by more than the `margin`.
        """
        gaps = self.gaps(values)
        # The maximum is blended with the 4-norm, so that closing the second worst gap counts too.
        four_norm = np.square(np.square(gaps)).sum(axis=-1) ** 0.25
        worst = 0.7 * gaps.max(axis=-1) + 0.3 * four_norm
        # Below half of the aim little is gained, so the slope falls from 1 to 0.3 there.
        flattened = np.maximum(worst, 0.3 * worst + 0.7 * _AIM / 2)
        return flattened + _HARM_COST * self._steps_beyond_limits(values, margin).sum(axis=-1)

    def measured_loss(self, measured: Measurement) -> float:
        """Returns the loss of a measurement, which may pass each limit by one standard error."""
        return float(self.loss(measured.values, self._errors_of_change(measured)))

    def harms(self, measured: Measurement) -> list[Harm]:
        """Returns the limits that are broken beyond sampling error, the worst first."""
        # Few metrics lie near a limit, so the Bonferroni correction counts a quarter of them.
        z = np.where(self.is_target, Z95, z_for(len(self.metrics) // 4))
        excess = self._steps_beyond_limits(measured.values, z * self._errors_of_change(measured))
        harms = []
        for index in np.argsort(-excess)[: np.count_nonzero(excess)]:
            metric = self.metrics[index]
            before = metric.unscaled(self.baseline.values[index])
            harms.append(Harm(metric, before, metric.unscaled(measured.values[index])))
        return harms

    def narrows(self, measured: Measurement) -> bool:
        """Returns whether the worst gap is smaller than it was, by more than a standard error."""
        before, errors = self.baseline.values, self._errors_of_change(measured)
        least_gaps_before = np.minimum(self.gaps(before - errors), self.gaps(before + errors))
        return bool(self.gaps(measured.values).max() < least_gaps_before[self.gaps(before).argmax()])

    def _errors_of_change(self, measured: Measurement) -> Array:
        """Returns the standard error of each metric's difference from the baseline."""
        return np.sqrt(measured.variances + self.baseline.variances)

    def _steps_beyond_limits(self, values: Array, margin: Array | float) -> Array:
        """Returns how far each value lies outside its limits and the margin, in steps."""
        outside = np.maximum(self._low - values, values - self._high)
        return np.maximum(outside - margin, 0) / self._steps

    def _limits(self, metric: Metric, is_target: bool) -> _Limits:
        """Returns the range that a patch must keep the metric in."""
        tally = self.before[metric.table_key]
        if metric.group == TIES:
            return _tie_limits(tally, is_target, self._lopsidedness(tally))
        if metric.group == LENGTH:
            return _length_limits(tally, self._lopsidedness(tally))
        if metric.group == SUCCESS:
            return _success_limits(tally)
        fair = fair_share(metric, self.before)
        gap = self._allowed_gap(metric, is_target)
        # A relative change in a rate p moves its log odds 1 / (1 - p) times as far.
        return _Limits(log_odds(fair - gap), log_odds(fair + gap), self.tolerance / max(1 - fair, 0.1))

    def _lopsidedness(self, tally: Tally) -> float:
        """Returns how far the target's gap exceeds a very large one, as a rate.

        A side far ahead of the rest cuts games short, breaks ties and hides other edges. A patch that evens the sides
        must undo that, so the other limits are widened in proportion.
        """
        if self.target == TIES:
            return 0
        return max(gap_of(tally, self.target) - _LOPSIDED_TOLERANCES * self.tolerance * tally.even, 0)

    def _allowed_gap(self, metric: Metric, is_target: bool) -> float:
        """Returns how far from the fair share a patch may leave a win rate."""
        tally = self.before[metric.table_key]
        fair = fair_share(metric, self.before)
        band = fair * self.tolerance
        worst_here = gap_of(tally, metric.group)
        if is_target:
            return max(worst_here, _AIM * band)
        # Evening out one group lets the others' edges show more. A table may go halfway to the panel's worst.
        worst_in_panel = max(
            gap_of(other, metric.group) for (_, count), other in self.before.items() if count == metric.players
        )
        allowed = (worst_here + worst_in_panel) / 2
        is_fair_today = abs(tally.ratio(metric.group, metric.name).value - fair) <= band
        if not is_fair_today:
            return allowed + self._lopsidedness(tally) / 5
        if worst_here > band:
            # Beside a rate that is far out, the others trade places with any change. None may become as bad.
            return max(band, (band + allowed) / 2)
        return band


def _tie_limits(tally: Tally, is_target: bool, lopsidedness: float) -> _Limits:
    """Returns the limits on ties. Unless they are the target, they may grow by a quarter or by the slack."""
    most = unwon_share(tally)
    if not is_target:
        most += max(_TIE_SLACK, most / 4) + lopsidedness / 2
    return _Limits(-math.inf, math.sqrt(most), math.sqrt(most + _TIE_SLACK) - math.sqrt(most))


def _length_limits(tally: Tally, lopsidedness: float) -> _Limits:
    """Returns the limits on the length of a game."""
    length = log_length(tally)
    shortest = length + math.log(1 - _LENGTH_SLACK)
    longest = length + math.log(1 + _LENGTH_SLACK + lopsidedness)
    return _Limits(shortest, longest, _LENGTH_SLACK / 2)


def _success_limits(tally: Tally) -> _Limits:
    """Returns the limits on the success rate. Without them, a game that is always won would count as balanced."""
    least_variance = _LEAST_SUSPENSE_KEPT * tally.fair * (1 - tally.fair)
    # The rate p above a half at which p(1 - p) falls to that variance.
    furthest = log_odds(0.5 + math.sqrt(0.25 - least_variance))
    return _Limits(-furthest, furthest, _SUCCESS_STEP)
