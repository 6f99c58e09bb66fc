"""How games unfold: who leads halfway, who comes back, and which games are worth telling."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from experiments.execution.workers import Task, Workers, ranges
from experiments.planning.plan import Plan
from experiments.statistics.columns import layout_of
from experiments.statistics.estimates import Terms
from experiments.statistics.rows import Rate
from experiments.statistics.tally import Tally, key, sums_of
from sim.play.telling import tell

_MOST_LINES = 3000


class Example(TypedDict):
    name: str
    game: int
    decisions: int
    text: str


@dataclass(frozen=True)
class Drama:
    halfway: dict[str, Rate]
    """How the `leader` and the `last` player at halfway end."""
    examples: list[Example]


def drama_chunk(plans: Sequence[Plan], first: int, count: int) -> dict[str, Any]:
    chunk = plans[0].match.play(first, count, watch=True)
    win, standing, lengths = chunk.players["win"], chunk.midgame, chunk.games["decisions"]
    terms: dict[str, Terms] = {}
    for name, extreme in (("leader", standing.max(axis=1)), ("last", standing.min(axis=1))):
        there = standing == extreme[:, None]
        alone = there.sum(axis=1) == 1
        terms[key("halfway", name)] = ((win * there).sum(axis=1) * alone, alone * 1.0)
    deficit = ((standing.max(axis=1)[:, None] - standing) * (win == 1)).max(axis=1)
    typical = int(np.argsort(lengths, kind="stable")[count // 2])
    extremes = {"longest": lengths, "biggest upset": deficit}
    found = {name: [float(values.max()), first + int(values.argmax())] for name, values in extremes.items()}
    return {"sums": sums_of(terms), "games": {"typical": [-first, first + typical], **found}}


def watch_drama(workers: Workers, plan: Plan, games: int) -> Drama:
    tally = Tally(layout_of(plan), plan.count)
    notable: dict[str, list[float]] = {}
    workers.progress.begin("Watching games unfold", games)
    tasks = (Task(drama_chunk, (plan,), step, step[1]) for step in ranges(0, games, max(plan.chunk_size // 4, 1)))
    for result in workers.results(tasks):
        tally.add(result["sums"])
        notable |= {name: max(found, notable.get(name, found)) for name, found in result["games"].items()}
    if not notable["biggest upset"][0] or tally.cooperative:
        del notable["biggest upset"]
    ratios = {name: tally.ratio("halfway", name) for name in tally.names("halfway") if not tally.cooperative}
    halfway = {name: ratio.rate() for name, ratio in ratios.items() if ratio.bottom}
    return Drama(halfway, [_example(plan, name, int(found[1])) for name, found in notable.items()])


def _example(plan: Plan, name: str, number: int) -> Example:
    moves = plan.match.play(number, 1, trace=True).trace.tolist()
    lines = list(tell(plan.match, number, moves))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["[...]"]
    return {"name": name, "game": number, "decisions": len(moves), "text": "\n".join(lines)}
