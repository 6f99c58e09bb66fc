"""Rates, means and paired differences with their intervals.

Every figure is a ratio of two sums over games, such as wins over appearances. The game is the independent unit, so a
handful of sums gives its variance, and sums from chunks add up.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from experiments.statistics.rows import Bounds, Rate
from sim.language.records import Array

# The chance that a 95% interval misses on one given side.
TAIL = 0.025
# A sum of squared residuals below this share of the sum of squares is what rounding leaves of equal terms.
_ROUNDING_OF_A_VARIANCE = 1e-12
# A paired variance below this share of the unpaired one is what rounding leaves of games that all came out the same.
_ROUNDING_OF_A_PAIRED_VARIANCE = 1e-9

Z95 = NormalDist().inv_cdf(0.975)
"""The standard errors that a 95% interval reaches on each side."""
Terms = tuple[Array, Array | float]
"""A numerator and a denominator for each game. A denominator that is the same in every game can be one number."""


def z_for(comparisons: int) -> float:
    """Return the critical value at which so many intervals all hold together 95% of the time or more (Bonferroni)."""
    return NormalDist().inv_cdf(1 - TAIL / max(comparisons, 1))


def _sum_of_products(first: Array | float, second: Array | float, games: int) -> float:
    """Return the sum over the games of `first * second`, where a plain number stands for itself in every game."""
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        # Not np.dot: BLAS would start threads of its own, and sum in an order that depends on them.
        return float(np.einsum("i,i", first, second))
    if isinstance(first, np.ndarray):
        return float(first.sum()) * float(second)
    if isinstance(second, np.ndarray):
        return float(first) * float(second.sum())
    return float(first) * float(second) * games


def moments(terms: Terms) -> list[float]:
    """Return the six sums that make a `Ratio`, in the order of its fields."""
    top, bottom = terms
    pairs = ((1.0, 1.0), (top, 1.0), (bottom, 1.0), (top, top), (top, bottom), (bottom, bottom))
    return [_sum_of_products(first, second, len(top)) for first, second in pairs]


def cross_moments(first: Terms, second: Terms) -> list[float]:
    """Return the four sums of products that give the covariance of two ratios over the same games."""
    games = len(first[0])
    return [_sum_of_products(of_first, of_second, games) for of_first in first for of_second in second]


@dataclass(frozen=True)
class Estimate:
    """A figure whose sampling error is about normal."""

    value: float
    error: float
    """The standard error. It is infinite where there are too few games to tell."""

    def interval(self, z: float = Z95) -> tuple[float, float]:
        """Return the value less and plus `z` standard errors."""
        return self.value - z * self.error, self.value + z * self.error

    def differs_from(self, value: float, z: float = Z95) -> bool:
        """Return whether `value` lies outside the interval."""
        return abs(self.value - value) > z * self.error

    def bounds(self) -> Bounds:
        """Return the 95% interval as the columns of a row."""
        if not math.isfinite(self.error):
            return Bounds(low=None, high=None)
        low, high = self.interval()
        return Bounds(low=low, high=high)


@dataclass(frozen=True)
class Ratio:
    """A ratio estimator: the sum of each game's numerator (`top`) over the sum of its denominator (`bottom`).

    The last three fields are the sums of their squares and of their product.
    """

    games: float
    top: float
    bottom: float
    top_top: float
    top_bottom: float
    bottom_bottom: float

    @property
    def value(self) -> float:
        """The ratio itself, or 0 if nothing was counted."""
        return self.top / self.bottom if self.bottom else 0.0

    @property
    def variance(self) -> float:
        """The sampling variance of `value`, by the delta method."""
        if self.games < 2 or not self.bottom:
            return math.inf
        value = self.value
        squared_residuals = self.top_top - 2 * value * self.top_bottom + value * value * self.bottom_bottom
        if squared_residuals > _ROUNDING_OF_A_VARIANCE * self.top_top:
            return squared_residuals / self.bottom**2 * self.games / (self.games - 1)
        return 0.0

    @property
    def mean(self) -> Estimate:
        """The ratio with its standard error."""
        return Estimate(self.value, math.sqrt(self.variance))

    def rate_interval(self, z: float = Z95) -> tuple[float, float]:
        """Return Wilson's interval for a ratio that lies between 0 and 1."""
        if not self.bottom:
            return 0.0, 1.0
        rate = min(max(self.value, 0.0), 1.0)
        trials = self._effective_trials(rate)
        shrinkage = 1 + z * z / trials
        centre = (rate + z * z / (2 * trials)) / shrinkage
        half_width = z * math.sqrt(rate * (1 - rate) / trials + z * z / (4 * trials * trials)) / shrinkage
        low = min(rate, centre - half_width)
        high = max(rate, centre + half_width)
        return max(0.0, low), min(1.0, high)

    def _effective_trials(self, rate: float) -> float:
        """Return the number of independent trials that would give the same variance."""
        variance = self.variance
        if 0 < variance < math.inf and 0 < rate < 1:
            return rate * (1 - rate) / variance
        # The games show no variance to go by, so take Kish's effective sample size.
        return self.bottom**2 / self.bottom_bottom

    def rate(self) -> Rate:
        """Return the ratio as a win rate with its 95% interval, in the columns of a row."""
        low, high = self.rate_interval()
        return Rate(n=int(self.bottom), win_rate=self.value, low=low, high=high)


def share_interval(count: int, games: int, z: float = Z95) -> tuple[float, float]:
    """Return the interval for the chance of something that happened in `count` of the games."""
    ratio = Ratio(games, top=count, bottom=games, top_top=count, top_bottom=count, bottom_bottom=games)
    return ratio.rate_interval(z)


def paired_difference(before: Ratio, after: Ratio, cross: Iterable[float]) -> Estimate:
    """Return `after - before` for two ratios over the same game numbers, given their `cross_moments`."""
    difference = after.value - before.value
    unpaired_variance = before.variance + after.variance
    if not math.isfinite(unpaired_variance):
        return Estimate(difference, math.inf)
    top_top, top_bottom, bottom_top, bottom_bottom = cross
    residual_products = top_top - after.value * top_bottom - before.value * bottom_top
    residual_products += before.value * after.value * bottom_bottom
    covariance = residual_products / (before.bottom * after.bottom) * before.games / (before.games - 1)
    variance = unpaired_variance - 2 * covariance
    if variance > _ROUNDING_OF_A_PAIRED_VARIANCE * unpaired_variance > 0:
        return Estimate(difference, math.sqrt(variance))
    return Estimate(difference, 0.0)
