"""Games played with an eye on the standings, which costs more than playing them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from experiments.analysis.drama import MOST_ROUNDS, MarginRow, StandingRow, drama_terms, margin_rows, standing_rows
from experiments.execution.workers import Task, Workers, ranges
from experiments.planning.plan import Plan
from experiments.statistics.columns import columns_of, layout_of
from experiments.statistics.tally import Tally, observe, sums_of

_MOST_GAMES_IN_A_CHUNK = 2000
_WATCHED_SHARE, _FEWEST_WATCHED, _MOST_WATCHED = 0.1, 200, 20_000


@dataclass(frozen=True)
class Unfolding:
    standings: list[StandingRow]
    margins: list[MarginRow]


def drama_chunk(plans: Sequence[Plan], first: int, count: int) -> dict[str, Any]:
    (plan,) = plans
    layout, chunk = layout_of(plan), plan.match.play(first, count, watch=True, rounds=MOST_ROUNDS)
    terms = observe(layout, columns_of(plan, layout, chunk)) | drama_terms(chunk, plan.game.score_sign)
    standing, lengths = chunk.midgame, chunk.games["decisions"]
    deficit = ((standing.max(axis=1)[:, None] - standing) * (chunk.players["win"] == 1)).max(axis=1)
    typical = int(np.argsort(lengths, kind="stable")[count // 2])
    extremes = {"longest": lengths, "biggest upset": deficit}
    found = {name: [float(values.max()), first + int(values.argmax())] for name, values in extremes.items()}
    return {"sums": sums_of(terms), "games": {"typical": [-first, first + typical], **found}}


def watch(workers: Workers, plan: Plan, games: int) -> tuple[Tally, dict[str, int]]:
    """The tally, and the numbers of the games that are worth telling. They were played before, so they do not count."""
    tally = Tally(layout_of(plan), plan.count)
    notable: dict[str, list[float]] = {}
    workers.progress.begin("Watching games unfold", None)
    steps = ranges(0, games, min(max(plan.chunk_size // 4, 1), _MOST_GAMES_IN_A_CHUNK))
    for result in workers.results(Task(drama_chunk, (plan,), step, 0) for step in steps):
        tally.add(result["sums"])
        notable |= {name: max(found, notable.get(name, found)) for name, found in result["games"].items()}
    if not notable["biggest upset"][0] or tally.cooperative:
        del notable["biggest upset"]
    return tally, {name: int(found[1]) for name, found in notable.items()}


def unfolding(workers: Workers, tables: Mapping[str, Plan], played: Mapping[str, Tally]) -> Unfolding:
    """From the first tenth of the games that each table has played."""
    tallies = {}
    for table, plan in tables.items():
        games = played[table].games
        watched = min(max(int(games * _WATCHED_SHARE), _FEWEST_WATCHED), _MOST_WATCHED, games)
        tallies[table], _ = watch(workers, plan, watched)
    return Unfolding(standing_rows(tallies), margin_rows(tallies))
