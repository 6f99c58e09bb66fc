"""Measures each game's scores themselves, for figures that sums cannot give."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from experiments.planning.plan import Plan
from sim.interface.game import Outcome
from sim.language.records import Array

_PROBE_GAMES = 200
_DECIDED_SHARE = 0.9  # A score decides a game if the best score wins at least this share of its games.
_FEWEST_DIFFERENT_SCORES = 4  # With fewer, a score only marks the winner, and a point would decide every game.


def scores_chunk(plans: Sequence[Plan], first: int, count: int) -> dict[str, Any]:
    """Plays a chunk, and returns what `ScoreSamples` keeps of it."""
    chunk = plans[0].match.play(first, count)
    columns = {name: chunk.players[name].tolist() for name in ("score", "win", "character", "out")}
    return columns | {"capped": (chunk.games["outcome"] == Outcome.CAPPED).tolist()}


class ScoreSamples:
    """The total of `scores_chunk`. Its arrays are by game and seat."""

    def __init__(self) -> None:
        self._columns: dict[str, list[Any]] = {}

    def add(self, result: Mapping[str, list[Any]]) -> None:
        for name, rows in result.items():
            self._columns.setdefault(name, []).extend(rows)

    @property
    def scores(self) -> Array:
        return np.array(self._columns["score"], float)

    @property
    def wins(self) -> Array:
        return np.array(self._columns["win"], float)

    @property
    def characters(self) -> Array:
        return np.array(self._columns["character"], int)

    @property
    def is_out(self) -> Array:
        return np.array(self._columns["out"], bool)

    @property
    def is_capped(self) -> Array:
        """By game."""
        return np.array(self._columns["capped"], bool)


def score_decides(plan: Plan) -> bool:
    """Returns whether the score varies, and either is all that counts or mostly picks the winner."""
    rows = plan.match.play(0, _PROBE_GAMES).players
    scores = plan.game.score_sign * rows["score"]
    if len(np.unique(scores)) < _FEWEST_DIFFERENT_SCORES:
        return False
    if plan.game.is_cooperative(plan.count):
        return True
    if len(np.unique(scores[rows["win"] > 0])) < _FEWEST_DIFFERENT_SCORES:
        # It is a race to a goal, and the score only tells how far each player got.
        return False
    scores = np.where(rows["out"], -np.inf, scores)
    is_best = scores == scores.max(axis=1, keepdims=True)
    return bool((is_best | (rows["win"] == 0)).all(axis=1).mean() >= _DECIDED_SHARE)
