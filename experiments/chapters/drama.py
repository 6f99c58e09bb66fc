"""Leaders and comebacks at every table, and a few games that are worth telling."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from experiments.analysis.drama import (
    LEADER,
    MOST_ROUNDS,
    MarginRow,
    StandingRow,
    drama_terms,
    margin_rows,
    standing_rows,
)
from experiments.chapters import Chapter, Sitting
from experiments.execution.workers import Task, Workers, ranges
from experiments.issues import Issue
from experiments.planning.plan import Plan
from experiments.statistics.columns import columns_of, layout_of
from experiments.statistics.tally import Tally, observe, sums_of
from sim.play.telling import tell

_MOST_LINES = 3000
_MOST_GAMES_IN_A_CHUNK = 2000
_RUNAWAY = 0.6
"""Of the way from an even chance to a sure win: the halfway leader wins 80% of duels, or 70% at a table of four."""


class Example(TypedDict):
    name: str
    game: int
    decisions: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Runaway(Issue):
    leader: StandingRow


@dataclass(kw_only=True)
class Drama(Chapter):
    standings: list[StandingRow]
    margins: list[MarginRow]
    examples: list[Example]
    """From the first table, whose games the report's folder holds."""


def look(sitting: Sitting) -> Drama:
    tallies, examples, played = {}, list[Example](), sitting.rates[sitting.plan.count].tallies
    for table, plan in sitting.panel.at(sitting.plan).items():
        games = min(sitting.games(plan, 0.04 / len(played), 6000), played[table].games)
        tallies[table], notable = _watch(sitting.workers, plan, games)
        examples = examples or [_example(plan, name, number) for name, number in notable.items()]
    rows, issues = standing_rows(tallies), list[Issue]()
    for row in rows:
        limit = row["fair"] + _RUNAWAY * (1 - row["fair"])
        if (row["name"], row["round"]) == (LEADER, 0) and row["low"] > limit:
            issues.append(
                Runaway(
                    about="runaway",
                    players=sitting.plan.count,
                    severity=0.1 + (row["win_rate"] - limit) / (1 - row["fair"]),
                    games=row["n"],
                    tables=len(tallies),
                    is_agreed=row["least"] > limit,
                    is_headline=True,
                    command=sitting.command("run"),
                    leader=row,
                )
            )
    return Drama(issues=issues, standings=rows, margins=margin_rows(tallies), examples=examples)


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


def _watch(workers: Workers, plan: Plan, games: int) -> tuple[Tally, dict[str, int]]:
    tally = Tally(layout_of(plan), plan.count)
    notable: dict[str, list[float]] = {}
    workers.progress.begin("Watching games unfold", games)
    steps = ranges(0, games, min(max(plan.chunk_size // 4, 1), _MOST_GAMES_IN_A_CHUNK))
    for result in workers.results(Task(drama_chunk, (plan,), step, step[1]) for step in steps):
        tally.add(result["sums"])
        notable |= {name: max(found, notable.get(name, found)) for name, found in result["games"].items()}
    if not notable["biggest upset"][0] or tally.cooperative:
        del notable["biggest upset"]
    return tally, {name: int(found[1]) for name, found in notable.items()}


def _example(plan: Plan, name: str, number: int) -> Example:
    moves = plan.match.play(number, 1, trace=True).trace.tolist()
    lines = list(tell(plan.match, number, moves))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["[...]"]
    return {"name": name, "game": number, "decisions": len(moves), "text": "\n".join(lines)}
