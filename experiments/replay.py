"""One stored game, played again and told in words."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from experiments.planning.plan import plan_from_json
from experiments.statistics.columns import columns_of, layout_of
from experiments.storage.parts import read_columns
from experiments.studies.run import runs_in
from sim.play.playthrough import tell
from sim.support.errors import InputError


@dataclass(frozen=True)
class Replay:
    lines: list[str]
    matches: bool
    """Whether today's code gives the stored result."""

    def __str__(self) -> str:
        return "\n".join(self.lines)


def replay_game(folder: Path, number: int) -> Replay:
    runs = runs_in(folder) or [run for inner in sorted(folder.glob("examples*")) for run in runs_in(inner)]
    if len(runs) != 1:
        choices = ", ".join(str(run.folder) for run in runs) or "none"
        raise InputError(f"replay needs the folder of one run. In {folder}: {choices}.")
    (run,) = runs
    part = next((part for part in run.parts if part.first <= number < part.first + part.count), None)
    if part is None:
        last = run.parts[-1].first + run.parts[-1].count - 1
        raise InputError(f"{folder} holds no game {number}. Its games are numbered 0 to {last}.")
    plan, stored = plan_from_json(run.manifest), read_columns(run.layout, part)
    chunk = plan.match.play(number, 1, trace=True)
    today = columns_of(plan, layout_of(plan), chunk)
    changed = [
        name
        for now, then in ((today.games, stored.games), (today.players, stored.players))
        for name in then
        if name in now and not np.array_equal(now[name][0], then[name][number - part.first])
    ]
    lines = [f"{plan.game.title}, game {number} of seed {plan.seed}", *tell(plan.match, number, chunk.trace.tolist())]
    if changed:
        warning = (
            f"The code has changed this game since it was stored: {', '.join(changed)} differ. This is today's game."
        )
        lines = [warning, *lines, warning]
    return Replay(lines, not changed)
