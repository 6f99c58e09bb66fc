"""Measures how games unfold. It records the standings in every round, which costs more than plain play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from experiments.execution.measuring import Arm, measure
from experiments.execution.tallies import empty_tally
from experiments.execution.workers import Workers, ranges
from experiments.planning.plan import Plan
from experiments.statistics.columns import columns_of, layout_of
from experiments.statistics.drama import MOST_ROUNDS, MarginRow, StandingRow, drama_terms, margin_rows, standing_rows
from experiments.statistics.tally import Sums, Tally, observe, sums_of

_STAGE = "Watching games unfold"
_UPSET = "biggest upset"
_CHUNK_DIVISOR = 4  # A watched game is dearer, so a chunk holds fewer.
_MOST_GAMES_IN_A_CHUNK = 2000  # Each game keeps its standings of every round in memory.
_WATCHED_SHARE = 0.1  # Of the games that a study played, so that watching stays a small part of its time.
_FEWEST_WATCHED = 200  # With fewer, the rates of comebacks say little.
_MOST_WATCHED = 20_000  # More would sharpen nothing that a reader can see.


@dataclass(frozen=True)
class Unfolding:
    """Who led in the course of the games, and by how much they were won."""

    standings: list[StandingRow]
    margins: list[MarginRow]


class WatchedChunk(TypedDict):
    sums: Sums
    games: dict[str, list[float]]
    """For each kind of notable game, the claim of the chunk's best one, and its number. The highest claim wins."""


class _Watched:
    """The total of `drama_chunk`: a tally, and the best game so far of each notable kind."""

    def __init__(self, plan: Plan) -> None:
        self.tally = empty_tally(plan)
        self._best: dict[str, list[float]] = {}

    def add(self, result: WatchedChunk) -> None:
        self.tally.add(result["sums"])
        for kind, candidate in result["games"].items():
            self._best[kind] = max(candidate, self._best.get(kind, candidate))

    def notable_games(self) -> dict[str, int]:
        """Returns the number of each notable game. An upset needs a winner who once trailed a rival."""
        numbers = {kind: int(number) for kind, (_, number) in self._best.items()}
        deficit, _ = self._best[_UPSET]
        if not deficit or self.tally.cooperative:
            del numbers[_UPSET]
        return numbers


def watch(workers: Workers, plan: Plan, games: int) -> tuple[Tally, dict[str, int]]:
    """Returns the tally of so many watched games, and the numbers of those that are worth telling."""
    (watched,) = measure(workers, [_arm(plan, games)], _STAGE)
    return watched.tally, watched.notable_games()


def unfoldings(workers: Workers, sides: Sequence[tuple[Mapping[str, Plan], Mapping[str, Tally]]]) -> list[Unfolding]:
    """Returns how the games of each side unfold, from the first of those that it has played.

    A side is its plans and their tallies, by table. One queue for all the sides keeps every worker busy.
    """
    arms_by_side = [
        {table: _arm(plan, _games_to_watch(played[table].games)) for table, plan in plans.items()}
        for plans, played in sides
    ]
    measure(workers, [arm for arms in arms_by_side for arm in arms.values()], _STAGE)
    tallies_by_side = [{table: arm.total.tally for table, arm in arms.items()} for arms in arms_by_side]
    return [Unfolding(standing_rows(tallies), margin_rows(tallies)) for tallies in tallies_by_side]


def _games_to_watch(played: int) -> int:
    return min(max(int(played * _WATCHED_SHARE), _FEWEST_WATCHED), _MOST_WATCHED, played)


def _arm(plan: Plan, games: int) -> Arm[_Watched]:
    """Returns the arm that watches the plan's first games. They were played before, so they are not counted."""
    size = min(max(plan.chunk_size // _CHUNK_DIVISOR, 1), _MOST_GAMES_IN_A_CHUNK)
    return Arm(drama_chunk, (plan,), ranges(0, games, size), _Watched(plan), games_per_deal=0)


def drama_chunk(plans: Sequence[Plan], first: int, count: int) -> WatchedChunk:
    """Watches one chunk, and returns its sums with its typical game, its longest and its biggest upset."""
    (plan,) = plans
    layout, chunk = layout_of(plan), plan.match.play(first, count, watch=True, rounds=MOST_ROUNDS)
    terms = observe(layout, columns_of(plan, layout, chunk)) | drama_terms(chunk, plan.game.score_sign)
    lengths = chunk.games["decisions"]
    behind_at_midgame = chunk.midgame.max(axis=1)[:, None] - chunk.midgame
    winners_deficits = (behind_at_midgame * (chunk.players["win"] == 1)).max(axis=1)
    # The typical game is the one of median length in the first chunk, so an earlier chunk has the higher claim.
    median = int(np.argsort(lengths, kind="stable")[count // 2])
    games: dict[str, list[float]] = {"typical": [-first, first + median]}
    for kind, values in (("long", lengths), (_UPSET, winners_deficits)):
        games[kind] = [float(values.max()), first + int(values.argmax())]
    return {"sums": sums_of(terms), "games": games}
