"""Chooses the patches to play: first a survey of the whole of the bounds, and then the best by the fitted model."""

from collections.abc import Iterator

import numpy as np

from experiments.studies.balance.goal import Goal
from experiments.studies.balance.model import FittedEffects
from experiments.studies.balance.space import Patch, PatchSpace
from sim.language.records import Array

# In a batch of the survey, about so many of each character's or seat's levers move, and so many of the other levers.
_MOVED_FOR_EACH_OWNER = 1.7
_MOVED_WITHOUT_OWNER = 3.0
_MOST_SHARE_OF_BATCHES = 0.6  # Levers that moved in all batches could hardly be told apart.

# Penalties on the loss, which is in tolerances. A longer patch, or a larger step, must earn its place.
_PENALTY_PER_CHANGE = 0.025
_RELATIVE_PENALTY_PER_CHANGE = 0.01  # Where the loss stays large, a further change must gain more.
_PENALTY_FOR_DISTANCE = 0.03  # For moving a lever all the way.
_PENALTY_FOR_REFUSAL = 0.05  # Shared by the levels of a patch that the game refused.

_MOST_DEPTH = 60  # Steps of the beam search: more than the longest patch that may be asked for.
_MOST_STALLS = 2  # A coarse step and a fine one back may pay only together, so one step without a gain is allowed.
_NEIGHBOURS_PER_WIDTH = 3  # More neighbours are listed than the beam holds, since some have been seen before.


def survey(space: PatchSpace, start: Patch, batches: int, random: np.random.Generator) -> list[Patch]:
    """Returns a random design of up to so many patches, each of which differs from `start` in some levers.

    Each lever moves in its share of them, to values that are spread evenly from one bound to the other.
    """
    owners = [lever.owner for lever in space.levers]
    most_share = _MOST_SHARE_OF_BATCHES if len(owners) > 1 else 1
    patches = [start] * batches
    for lever, owner in enumerate(owners):
        moved_together = _MOVED_FOR_EACH_OWNER if owner else _MOVED_WITHOUT_OWNER
        share = min(moved_together / owners.count(owner), most_share)
        moves = max(round(batches * share), min(batches, 2))  # At least once to each bound.
        levels = np.flatnonzero((space.lever == lever) & (space.distance > 0))
        spread = levels[np.linspace(0, len(levels) - 1, moves).round().astype(int)]
        for batch, level in zip(random.choice(batches, moves, replace=False), spread, strict=True):
            patches[batch] = space.with_level(patches[batch], int(level))
    return [patch for patch in patches if patch]


class Proposer:
    """Finds the patches with the least penalised loss under fitted effects. It plays no games."""

    def __init__(self, space: PatchSpace, goal: Goal, most_changes: int) -> None:
        self._space = space
        self._goal = goal
        self._most_changes = most_changes
        self._refusal_penalties = np.zeros(len(space.value))

    def note_refusal(self, patch: Patch) -> None:
        """Makes the levels of a patch that the game refused less likely to be proposed again."""
        self._refusal_penalties[list(patch)] += _PENALTY_FOR_REFUSAL / len(patch)

    def penalised(self, loss: Array | float, patch: Patch) -> float:
        """Returns a patch's loss with the penalties for its length and its levels added."""
        return float(_penalised(loss, len(patch), self._level_penalties()[sorted(patch)].sum()))

    def beam_search(self, fit: FittedEffects, start: Patch, width: int, barred: frozenset[int]) -> list[Patch]:
        """Returns the patches that a beam search visits, the best first.

        Each step may set any lever to any value, except for the `barred` levers.
        """
        start = frozenset(level for level in start if self._space.lever[level] not in barred)
        is_barred = np.isin(self._space.lever, list(barred))
        visited = {start: self.penalised(self._goal.loss(fit.predict(start)), start)}
        beam = [start]
        stalls = 0
        for _ in range(_MOST_DEPTH):
            least_so_far = min(visited.values())
            neighbours: dict[Patch, float] = {}
            for patch in beam:
                neighbours.update(self._best_neighbours(fit, patch, is_barred, _NEIGHBOURS_PER_WIDTH * width))
            unvisited = [patch for patch in neighbours if patch not in visited]
            beam = sorted(unvisited, key=neighbours.__getitem__)[:width]
            visited |= {patch: neighbours[patch] for patch in beam}
            stalls = 0 if min(visited.values()) < least_so_far else stalls + 1
            if stalls == _MOST_STALLS:
                break
        return sorted((patch for patch in visited if patch), key=visited.__getitem__)

    def by_importance(self, fit: FittedEffects, patch: Patch) -> list[int]:
        """Returns the patch's levels, beginning with the one without which the loss would be largest."""
        return sorted(sorted(patch), key=lambda level: -float(self._goal.loss(fit.predict(patch - {level}))))

    def _level_penalties(self) -> Array:
        return _PENALTY_FOR_DISTANCE * self._space.distance + self._refusal_penalties

    def _best_neighbours(
        self, fit: FittedEffects, patch: Patch, is_barred: Array, most: int
    ) -> Iterator[tuple[Patch, float]]:
        """Yields the best patches that differ from this one in one lever, each with its penalised loss."""
        space, penalties = self._space, self._level_penalties()
        # Each array has an entry for each level, about the patch that has it in the place of its lever's present level.
        replaced = space.levels_under(patch)[space.lever]
        losses = self._goal.loss(fit.predict(patch) + fit.effects - fit.effects[replaced])
        lengths = len(patch) + np.sign(space.distance) - np.sign(space.distance[replaced])
        scores = _penalised(losses, lengths, penalties[sorted(patch)].sum() + penalties - penalties[replaced])
        is_unchanged = replaced == np.arange(len(replaced))
        scores[is_barred | is_unchanged | (lengths > self._most_changes)] = np.inf
        for level in np.argsort(scores, kind="stable")[:most].tolist():
            if np.isfinite(scores[level]):
                yield space.with_level(patch, level), float(scores[level])


def _penalised(loss: Array | float, changes: Array | int, level_penalties: Array | float) -> Array:
    """Returns the penalised loss of one patch, or of an array of them."""
    scaled_loss = loss * (1 + _RELATIVE_PENALTY_PER_CHANGE * changes)
    return np.asarray(scaled_loss + _PENALTY_PER_CHANGE * changes + level_penalties)
