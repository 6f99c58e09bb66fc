"""The search space: every value that the levers can take, and the features by which their effects are fitted.

As in the design of experiments, a level is one lever at one value. The levels of all levers are numbered together, so
a patch is a set of numbers, and the search can score all levels at once as an array.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from experiments.studies.balance.levers import Lever, Owner
from sim.language.records import Array

Patch = frozenset[int]
"""Levels, at most one for each lever."""

_LEVELS_IN_ALL = 3000  # About so many, since each step of the beam search scores them all.
_FEWEST_LEVELS = 8  # However many levers there are, a range is not thinned to fewer values.
_MOST_RAMPS = 10  # On each side of today's value. The search has too few batches to fit more.


class PatchSpace:
    """The levels of some levers. Each array has an entry for each level, unless it says otherwise."""

    def __init__(self, levers: Sequence[Lever]) -> None:
        self.levers = list(levers)
        most_levels = max(_LEVELS_IN_ALL // len(levers), _FEWEST_LEVELS)
        values_by_lever = [_values_to_try(lever, most_levels) for lever in levers]
        features_by_lever = [_features(values) for values in values_by_lever]
        lever_numbers = np.arange(len(levers))

        self.value = np.concatenate(values_by_lever)
        self.lever = np.repeat(lever_numbers, [len(values) for values in values_by_lever])
        """The number of its lever."""
        self.distance = np.concatenate([np.abs(features[:, 0]) for features in features_by_lever])
        """How far it moves its lever: 0 for today's value, and 1 for the furthest."""
        self.unmoved = np.searchsorted(self.lever, lever_numbers)
        """For each lever, the level that leaves it as it is."""
        self.features = sparse.block_diag(features_by_lever, format="csr")
        """A row for each level, and a column for each feature."""
        self.lever_of_feature = np.repeat(lever_numbers, [features.shape[1] for features in features_by_lever])
        self.is_ramp = np.concatenate([np.arange(features.shape[1]) > 0 for features in features_by_lever])
        """For each feature, whether it is a ramp and not its lever's straight line."""

    def start_for(self, owner: Owner) -> Patch:
        """Returns the patch that takes one character's far-off levers to their starts. Usually it has none."""
        levers = [self.levers[number] for number in self.lever]
        return frozenset(
            level for level, lever in enumerate(levers) if lever.owner == owner and self.value[level] == lever.start
        )

    def design(self, patches: Sequence[Patch]) -> Array:
        """Returns the design matrix, which has the features of each patch as a row."""
        return np.array([np.ravel(self.features[sorted(patch)].sum(axis=0)) for patch in patches])

    def levels_under(self, patch: Patch) -> Array:
        """Returns each lever's level under the patch."""
        levels = self.unmoved.copy()
        levels[self.lever[list(patch)]] = list(patch)
        return levels

    def with_level(self, patch: Patch, level: int) -> Patch:
        """Returns the patch with one lever set to this level. Today's value takes the lever out of the patch."""
        others = frozenset(other for other in patch if self.lever[other] != self.lever[level])
        return others | {level} if self.distance[level] else others

    def levers_in(self, patch: Patch) -> set[int]:
        """Returns the numbers of the levers that the patch moves."""
        return set(self.lever[list(patch)].tolist())

    def moved(self, patch: Patch) -> dict[Lever, int]:
        """Returns the new value of each lever that the patch moves."""
        return {self.levers[self.lever[level]]: int(self.value[level]) for level in sorted(patch)}


def _values_to_try(lever: Lever, most: int) -> Array:
    """Returns a lever's values, today's first. A range of more than `most` is thinned out, except near today's."""
    spread = np.linspace(lever.low, lever.high, min(lever.high - lever.low + 1, most)).round().astype(int)
    radius = most // 8
    near = np.clip(lever.now + np.arange(-radius, radius + 1), lever.low, lever.high)
    return np.array([lever.now, *np.setdiff1d(np.union1d(spread, near), [lever.now])])


def _features(values: Array) -> Array:
    """Returns a piecewise linear basis for one lever, with a row for each value. It is 0 at the first, today's.

    The first column is a straight line. Each other is a ramp over one stretch of the range, since an effect may be flat
    for long and then jump. A ramp's height is the root of its length, which makes their prior a random walk.
    """
    steps = values - values[0]
    furthest = np.abs(steps).max()
    columns = [steps / furthest]
    for outward in (-steps, steps):
        knots = np.linspace(0, outward.max(), min(outward.max(), _MOST_RAMPS) + 1)
        for start, length in zip(knots[:-1], np.diff(knots), strict=True):
            columns.append(np.clip((outward - start) / length, 0, 1) * np.sqrt(length / furthest))
    return np.column_stack(columns)
