"""Finds the position from which `--start` begins every game of a run."""

import os
import re
from dataclasses import replace

from experiments.interactive.live import GameInProgress
from experiments.interactive.replay import only_run, replay_game, stored_plan
from experiments.planning.flags import whole_number
from experiments.planning.plan import Plan
from sim.catalog import find_game, is_file
from sim.play.origin import ALL_SEEN
from sim.positions.position import Position
from sim.sizing import is_same_game
from sim.support.errors import InputError, fold, quote
from sim.support.files import user_path

# A position in a stored run is written FOLDER:GAME:MOVE.
_STORED_MOVE = re.compile(r"(.+):([0-9]{1,15}):([0-9]{1,15})")


def start_of(given: object, source: str, seen_by: int | str | None) -> tuple[Plan, Position]:
    """Returns the plan under which the position was reached, and the position."""
    if isinstance(given, GameInProgress):
        plan, position = given.plan, _seen_by_mover(given)
    elif isinstance(given, str | os.PathLike):
        plan, position = _stored_start(os.fspath(given), source if is_file(source) else None)
    else:
        raise InputError(f"start: found {quote(given)}; allowed: a game in progress, or FOLDER:GAME:MOVE.")
    if not is_same_game(plan.game, find_game(source)):
        raise InputError(f"The position is from another game or version ({plan.game.title}, {plan.source}).")
    if seen_by is None:
        return plan, position
    if fold(seen_by) == "all":
        return plan, replace(position, seen_by=ALL_SEEN)
    seat = int(seen_by) if isinstance(seen_by, str) and re.fullmatch("[0-9]{1,3}", seen_by) else seen_by
    return plan, replace(position, seen_by=whole_number("seen_by", seat, 1, plan.count) - 1)


def _seen_by_mover(game: GameInProgress) -> Position:
    """Returns the game's position, as the player who is to move sees it."""
    if game.active is None:
        raise InputError("The game is over at this position, so there is nothing left to play.")
    return replace(game.position(), seen_by=game.active)


def _stored_start(text: str, file: str | None) -> tuple[Plan, Position]:
    """Returns the position after a move of a stored game, or the one from which a stored run itself started.

    `file` is the game's file, if it is a user's game.
    """
    if found := _STORED_MOVE.fullmatch(text):
        folder, number, move = found.groups()
        replay = replay_game(user_path(folder), int(number), file)
        if not replay.matches:
            raise InputError(f"Today's code does not play that game as it was stored. {replay.lines[0]}")
        game = replay.at(int(move))
        return game.plan, _seen_by_mover(game)
    if user_path(text).is_dir():
        plan = stored_plan(only_run(user_path(text)), file)
        if plan.start:
            return plan, plan.start
    raise InputError(f"start: found {quote(text)}; allowed: FOLDER:GAME:MOVE, or a run that had a start itself.")
