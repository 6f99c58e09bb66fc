"""Plays one stored game again, tells it in words, and checks that it still ends as it was stored."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from experiments.interactive.live import GameInProgress
from experiments.planning.flags import Location, Words, whole_number
from experiments.planning.options import listed
from experiments.planning.plan import Plan, plan_from_json, trusted_files
from experiments.statistics.columns import Columns, columns_of, layout_of
from experiments.storage.parts import Part, read_columns
from experiments.storage.runs import StoredRun, runs_in
from experiments.storage.weights import read_stored_weights
from sim.language.records import pack
from sim.play.match import Chunk
from sim.play.playthrough import Playthrough
from sim.play.telling import tell_to_end
from sim.support.capacities import Outgrown
from sim.support.errors import InputError, PlayError
from sim.support.played import note_played
from sim.support.watchdog import watchdog

# The parts of a code version that can change how a game goes.
_GAME_CODE_PARTS = ("game", "strategies")


@dataclass(frozen=True)
class Replay:
    """A stored game, told line by line."""

    lines: list[str]
    matches: bool
    """Whether today's code gives the stored result, both compiled and as it is told."""
    _plan: Plan = field(repr=False, compare=False)
    _number: int = field(repr=False)
    _moves: list[int] = field(repr=False)

    @property
    def decisions(self) -> int:
        """How many moves the game took."""
        return self._plan.match.lineup.decisions_before + len(self._moves)

    def at(self, move: int) -> GameInProgress:
        """Returns the game after this many moves, to look at or to play on."""
        first = self.decisions - len(self._moves)
        made = whole_number("move", move, first, self.decisions) - first
        return GameInProgress(self._plan, self._number, self._moves[:made])

    def __str__(self) -> str:
        return "\n".join(self.lines)


def stored_plan(run: StoredRun, game: Location | None = None, strategy: Words = ()) -> Plan:
    """Returns the plan that a run was played with, under today's code.

    `game` and `strategy` name the run's `.py` files, which is needed if this user has not played them.
    """
    files = trusted_files(run.manifest, game and os.fspath(game), [os.fspath(file) for file in listed(strategy)])
    nets = [player["learned"]["weights"] for player in run.manifest["strategies"] if player.get("learned")]
    weights = read_stored_weights(run.folder, nets)
    try:
        plan = plan_from_json(run.manifest, files, weights)
        plan.check()
    except InputError as error:
        raise InputError(f"The game has changed since {run.folder} was stored, and cannot play it: {error}") from error
    for file in filter(None, files):
        note_played(file)
    return plan


def _has_other_code(plan: Plan, run: StoredRun) -> bool:
    """Returns whether the game or its strategies have been edited since the run was stored."""
    today, then = plan.stored["code_version"], run.manifest["code_version"]
    return any(today[part] != then.get(part) for part in _GAME_CODE_PARTS)


def only_run(folder: Path) -> StoredRun:
    """Returns the one run in the folder, or in its example games. Raises InputError if there are more, or none."""
    runs = runs_in(folder) or [run for inner in sorted(folder.glob("examples*")) for run in runs_in(inner)]
    if len(runs) != 1:
        choices = ", ".join(str(run.folder) for run in runs) or "none"
        raise InputError(f"A stored game needs the folder of one run. In {folder}: {choices}.")
    return runs[0]


def replay_game(
    folder: Path, number: int, game: Location | None = None, strategy: Words = (), *, numbered: bool = False
) -> Replay:
    """Plays a stored game again and tells it, with a warning first and last if it differs from what was stored.

    The game is played twice: compiled, which gives its moves, and then as Python, which gives the words.
    """
    run = only_run(folder)
    part = _part_with(run, number, folder)
    plan = stored_plan(run, game, strategy)
    stored = _StoredGame(read_columns(run.layout, part), number - part.first)

    moves, warning = None, ""
    try:
        chunk = plan.match.play(number, 1, trace=True)
        moves = chunk.trace.tolist()
        changed = stored.differences(plan, chunk)
        if changed:
            warning = f"The code has changed this game since it was stored: {changed} differ. This is today's game."
    except Outgrown:
        raise
    except PlayError as error:
        warning = f"The stored result cannot be trusted. {error}"

    with watchdog():
        play = Playthrough(plan.match, number)
        told = list(tell_to_end(play, moves, numbered=numbered))
    if not warning:
        changed = stored.differences(plan, _as_told(chunk, play))
        if changed:
            warning = f"The game told here is not the stored one: {changed} differ. `bitbalance check` looks closer."

    lines = [f"{plan.game.title}, game {number} of seed {plan.seed}", *told]
    if warning:
        lines = [warning, *lines, warning]
    elif _has_other_code(plan, run):
        lines.append("The game's code has changed since this run was stored. This game still ends as it did then.")
    return Replay(lines, not warning, plan, number, moves or [])


def _part_with(run: StoredRun, number: int, folder: Path) -> Part:
    """Returns the part of the run that holds this game. Raises InputError if none does."""
    for part in run.parts:
        if part.first <= number < part.first + part.count:
            return part
    last = run.parts[-1].first + run.parts[-1].count - 1
    raise InputError(f"{folder} holds no game {number}. Its games are numbered 0 to {last}.")


def _as_told(chunk: Chunk, play: Playthrough) -> Chunk:
    """Returns the chunk of one game, with the result of playing it as Python in place of the compiled one."""
    game_row, player_rows = play.result()
    try:
        return replace(chunk, games=pack(game_row)[None], players=np.stack([pack(row) for row in player_rows])[None])
    except OverflowError as error:
        raise PlayError(f"Game {play.number}, played as Python, differs from the stored one: {error}.") from error


@dataclass(frozen=True)
class _StoredGame:
    """One game's stored result, as its `index` among the `columns` of its part."""

    columns: Columns
    index: int

    def differences(self, plan: Plan, chunk: Chunk) -> str:
        """Lists the stored columns in which the chunk's one game differs. Those that are gone today are skipped."""
        today = columns_of(plan, layout_of(plan), chunk)
        changed = []
        for now, then in ((today.games, self.columns.games), (today.players, self.columns.players)):
            for name in then:
                if name in now and not np.array_equal(now[name][0], then[name][self.index], equal_nan=True):
                    changed.append(name)
        return ", ".join(changed)
