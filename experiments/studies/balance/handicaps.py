"""Finds the handicap in points that evens the seats or the characters of a game that a score decides.

If nobody played differently for it, the scores of games already played would give the win rates under any handicap. So
it is solved on those scores, and then once more on the games of players who have adapted to the first answer.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import multimode

import numpy as np

from experiments.execution.measuring import Arm, measure
from experiments.execution.scores import ScoreSamples, score_decides, scores_chunk
from experiments.execution.workers import ranges
from experiments.studies.balance.budget import HANDICAP_SHARE
from experiments.studies.balance.evaluation import TablePlans
from sim.language.records import Array
from sim.rules.handicaps import handicap_name, handicaps_of

HANDICAPPED_GROUPS = ("seat", "character")
_PASSES = 2
_MOST_GAMES = 20_000  # At each table, since the scores are held in memory.
_STEPS = [sign * 2**power for power in range(11) for sign in (1, -1)]  # In points. Large ones cross a plateau.


@dataclass(frozen=True)
class _Games:
    """One table's games. Arrays are by game and seat."""

    scores: Array
    """Without the group's handicaps, the higher the better, and minus infinity for a player who is out."""
    members: Array
    """Each player's seat or character, as a position among the group's members."""

    def squared_gaps(self, points: Array) -> float:
        """Returns the sum of the members' squared gaps, as shares of the fair share, under these handicaps."""
        scores = self.scores + points[self.members]
        is_best = scores == scores.max(axis=1, keepdims=True)
        wins = np.bincount(self.members.ravel(), (is_best / is_best.sum(axis=1, keepdims=True)).ravel())
        appearances = np.bincount(self.members.ravel())
        rates = wins[appearances > 0] / appearances[appearances > 0]
        return float(((rates * scores.shape[1] - 1) ** 2).sum())


def find_handicap(tables: TablePlans, group: str, adapted: Callable[[TablePlans], TablePlans]) -> dict[str, int]:
    """Returns the changes to the handicaps that even the group best. There are none if the game cannot take them."""
    plan = max(tables.plans.values(), key=lambda one: one.count)
    if group not in HANDICAPPED_GROUPS or plan.game.teams or plan.game.is_cooperative(plan.count):
        return {}
    if not score_decides(plan):
        return {}
    members = [str(seat + 1) for seat in range(plan.count)] if group == "seat" else plan.match.cast.names
    names = [handicap_name(group, member) for member in members]
    today = {name: handicaps_of(plan.ruleset).get(name, 0) for name in names}
    changes: dict[str, int] = {}
    for number in range(_PASSES):
        patched = tables.patched(changes)
        if patched is None or len(set(names)) < len(names):
            return {}
        games = _play(adapted(patched) if changes else tables, group, list((today | changes).values()), number)
        points = plan.game.score_sign * _best_points(games, len(names))
        changes = {name: int(own) for name, own in zip(names, points, strict=True) if own != today[name]}
        if not changes:
            break
    return changes


def _play(tables: TablePlans, group: str, handicaps: Sequence[int], number: int) -> list[_Games]:
    """Plays each table under the handicaps that its rules have, and returns the scores without them."""
    arms = []
    for key, plan in tables.plans.items():
        count = int(np.clip(HANDICAP_SHARE * tables.games[key], 2, _MOST_GAMES))
        seeded = plan.reseeded(f"handicap {number}")
        arms.append(Arm(scores_chunk, (seeded,), ranges(0, count, plan.chunk_size), ScoreSamples()))
    found = []
    for total in measure(tables.workers, arms, "Looking for a handicap"):
        members = total.characters if group == "character" else np.indices(total.scores.shape)[1]
        scores = tables.first_plan.game.score_sign * (total.scores - np.array(handicaps)[members])
        usable = ~total.is_capped & (members >= 0).all(axis=1)
        if usable.any():
            found.append(_Games(np.where(total.is_out, -np.inf, scores)[usable], members[usable]))
    return found


def _best_points(tables: Sequence[_Games], members: int) -> Array:
    """Returns the points for each member that leave the least gaps, by coordinate descent.

    Only their differences matter, so as many members as possible are left with none.
    """

    def loss(points: Array) -> float:
        return sum(games.squared_gaps(points) for games in tables)

    present = np.unique(np.concatenate([games.members.ravel() for games in tables])) if tables else np.array([], int)
    points, has_gained = np.zeros(members, int), True
    while has_gained:
        has_gained = False
        for member in present:
            trials = [points + step * (np.arange(members) == member) for step in itertools.chain([0], _STEPS)]
            best = min(trials, key=loss)
            has_gained |= best is not trials[0]
            points = best
    if len(present):
        points[present] -= min(multimode(points[present].tolist()))
    return points
