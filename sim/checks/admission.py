"""What `check` looks for at one table, and its quick form, which a user's code must pass before it first plays."""

import contextlib
import itertools
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import sim
from sim.catalog import version_of
from sim.checks.contract import Effort, check_contract, check_secrets
from sim.checks.last_items import computed_last_items
from sim.checks.secrets import at_random
from sim.interface.strategy import Player
from sim.native import cache
from sim.native.digest import digest
from sim.native.entry import reaches_users
from sim.native.machine import is_users
from sim.play.loop import loop_of
from sim.play.match import Match
from sim.support.errors import PlayError

log = logging.getLogger("bitbalance")
GAMES = 3
_COMPILED_GAMES = 200
# Three games of two moves each would let most faults through.
_FEWEST_DECISIONS = 200
_QUICK_SECONDS = 10
_QUICK_DECISIONS = 2000
_FEWEST_DECIDED_GAMES = 30
_SHARE_AGAINST = 0.8
_admitted: set[tuple[Any, ...]] = set()


def examine(match: Match, games: int = GAMES, *, quick: bool = False, whole_game: bool = True) -> list[str]:
    """`whole_game` is False to look at the strategies only. `quick` lets a game hit the cap, which a run reports."""
    searches = any(player.search for player in match.players)
    effort = Effort(_FEWEST_DECISIONS, *((_QUICK_DECISIONS, _QUICK_SECONDS) if quick else ()))
    scripts = Match(match.game, match.ruleset, [replace(player, search=None) for player in match.players])
    # Compiled play comes first: it has the clearest messages, and is quick to end an endless loop.
    match.compile()
    found = _scores_against_winners(scripts)
    found = found or check_contract(match, games, probe_every=3, effort=Effort() if searches else effort)
    if whole_game and not found:
        found = check_contract(at_random(match), games, effort=effort)
        # Ours are tested with every change, and their states are large.
        at_times = match.game.hidden_at_times if match.compile().is_guarded else ()
        found = found or check_secrets(scripts, at_times)
    return found


def likely_mistakes(match: Match, games: int = GAMES) -> list[str]:
    """Returns what a user's code is allowed to do but seldom means, in a match that `examine` has passed."""
    loop = match.loop_kernels()
    if not (reaches_users(loop.play, loop.arguments) or any(map(_has_users_script, match.players))):
        return []
    scripts = Match(match.game, match.ruleset, [replace(player, search=None) for player in match.players])
    tables = (scripts, at_random(match))
    return [line for table in tables for line in computed_last_items(table, games, _FEWEST_DECISIONS)]


def _scores_against_winners(match: Match) -> list[str]:
    chunk, lowest_wins = match.play(0, _COMPILED_GAMES), match.game.lowest_wins
    rows = chunk.players[~chunk.games["capped"]]
    won, score = rows["win"] > 0, rows["score"] * match.game.score_sign
    # A player who is out loses whatever their score.
    lost = ~won & ~rows["out"]
    pairs = (won[:, :, None] & lost[:, None, :]) * np.sign(score[:, :, None] - score[:, None, :])
    with_winners, against = ((pairs == sign).sum() for sign in (1, -1))
    if pairs.any(axis=(1, 2)).sum() < _FEWEST_DECIDED_GAMES or against < _SHARE_AGAINST * (with_winners + against):
        return []
    scores, advice = ("higher", "Take away") if lowest_wins else ("lower", "Give the Game")
    return [
        f"The scores run against the winners: a winner has a {scores} score than a loser "
        f"{against / (with_winners + against):.0%} of the time, which would mislead search and the reports. "
        f"{advice} lowest_wins=True, or mend `finish`."
    ]


def admit(match: Match, game_file: Path | None) -> None:
    """Checks a user's game and scripts before they first play.

    Each script is checked once for each version of its files and the game's, and for each player count.
    """
    game, count = match.game, len(match.players)
    users_players = {player.strategy: player for player in match.players if _has_users_script(player)}
    # None stands for the game itself.
    waiting: dict[Any, Player | None] = {**users_players, **({None: None} if game_file else {})}
    waiting = {key: player for key, player in waiting.items() if (game, count, key) not in _admitted}
    marks = {key: _mark(match, game_file, player) for key, player in waiting.items()}
    if new := [key for key, mark in marks.items() if cache.recall(mark) is None]:
        _examine_once(match, list(users_players.values()), whole_game=None in new)
        for key in new:
            cache.keep(marks[key], b"")
    _admitted.update((game, count, key) for key in waiting)


def _has_users_script(player: Player) -> bool:
    return player.strategy.script is not None and is_users(player.strategy.script)


def _mark(match: Match, game_file: Path | None, player: Player | None) -> str:
    """The files' text is not enough: a file may build its game from the environment or from data."""
    game, files = match.game, (game_file, player and player.file)
    versions = [version_of(Path(file)) for file in files if file]
    declared = (loop_of(game).play, game.state, game.redeal, list(game.hidden), list(game.hidden_at_times))
    script = player and (player.strategy.script, list(player.strategy.default_values().values()))
    return digest(sim.__version__, versions, len(match.players), declared, script)[0] + ".checked"


def _examine_once(match: Match, players: Sequence[Player], *, whole_game: bool) -> None:
    seated = [replace(player, search=None, learned=None, forbidden=()) for player in players]
    seats = list(itertools.islice(itertools.cycle(seated), len(match.players)))
    table = Match(match.game, match.ruleset, seats) if seats else at_random(match)
    table.compile()
    log.info("Checking your code (once for each version of it)...")
    # Only `check` shows what a user's code prints.
    with contextlib.redirect_stdout(None):
        problems = examine(table, quick=True, whole_game=whole_game)
    if problems:
        raise PlayError("\n".join(problems))
