"""One stored game, played again and told in words."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from experiments.planning.flags import Location, Words
from experiments.planning.options import listed
from experiments.planning.plan import Plan, plan_from_json, trusted_files
from experiments.statistics.columns import columns_of, layout_of
from experiments.storage.parts import read_columns
from experiments.storage.runs import StoredRun
from experiments.studies.run import runs_in
from sim.play.playthrough import tell
from sim.support.errors import InputError
from sim.support.played import note_played

_OWN_CODE = ("game", "strategies")


@dataclass(frozen=True)
class Replay:
    lines: list[str]
    matches: bool
    """Whether today's code gives the stored result."""

    def __str__(self) -> str:
        return "\n".join(self.lines)


def stored_plan(run: StoredRun, game: Location | None = None, strategy: Words = ()) -> Plan:
    """`game` and `strategy` name the run's `.py` files, where this user has not played them."""
    files = trusted_files(run.manifest, game and os.fspath(game), [os.fspath(file) for file in listed(strategy)])
    try:
        plan = plan_from_json(run.manifest, files)
        plan.check()
    except InputError as error:
        raise InputError(f"The game has changed since {run.folder} was stored, and cannot play it: {error}") from error
    for file in filter(None, files):
        note_played(file)
    return plan


def _has_other_code(plan: Plan, run: StoredRun) -> bool:
    return any(plan.stored["code_version"][part] != run.manifest["code_version"].get(part) for part in _OWN_CODE)


def replay_game(folder: Path, number: int, game: Location | None = None, strategy: Words = ()) -> Replay:
    runs = runs_in(folder) or [run for inner in sorted(folder.glob("examples*")) for run in runs_in(inner)]
    if len(runs) != 1:
        choices = ", ".join(str(run.folder) for run in runs) or "none"
        raise InputError(f"replay needs the folder of one run. In {folder}: {choices}.")
    (run,) = runs
    part = next((part for part in run.parts if part.first <= number < part.first + part.count), None)
    if part is None:
        last = run.parts[-1].first + run.parts[-1].count - 1
        raise InputError(f"{folder} holds no game {number}. Its games are numbered 0 to {last}.")
    plan, stored = stored_plan(run, game, strategy), read_columns(run.layout, part)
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
    elif _has_other_code(plan, run):
        lines.append("The game's code has changed since this run was stored. This game still ends as it did then.")
    return Replay(lines, not changed)
