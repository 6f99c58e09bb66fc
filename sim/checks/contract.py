"""The contract that every game and strategy must keep, checked on whole games played as Python."""

import math
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.checks.comparing import differing, plain
from sim.checks.secrets import idle_redeals
from sim.language.records import pack
from sim.language.streams import Stream, below, next_bits, start, streams_in
from sim.native.machine import is_users
from sim.play.failures import describe_exception, explain_changed_rules, line_that_changes, snapshot
from sim.play.match import Match
from sim.play.playthrough import Playthrough
from sim.support.capacities import Outgrown
from sim.support.errors import PlayError, at_line
from sim.support.watchdog import watchdog


@dataclass(frozen=True)
class Effort:
    fewest_decisions: int = 0
    """Further games are played until so many decisions are checked."""
    most_in_a_game: float = math.inf
    """Where this is finite, a game need not end."""
    seconds: float = math.inf


_WHOLE_GAMES = Effort()


def check_contract(
    match: Match, games: int, *, probe_every: int = 7, compiled: bool = True, effort: Effort = _WHOLE_GAMES
) -> list[str]:
    """What is broken, if anything. `compiled` also compares each game with the compiled loop's."""
    checker, number, decisions = _Checker(match, probe_every, effort), 0, 0
    try:
        with watchdog():
            while (number < games or decisions < effort.fewest_decisions) and checker.has_time():
                checker.check_game(number, compiled)
                number, decisions = number + 1, decisions + checker.decision + 1
    except Outgrown:
        raise
    except Exception as error:
        return [f"Game {number}, decision {checker.decision}: {describe_exception(error)}"]
    return check_secrets(match, set(match.game.hidden) - checker.changed)


def check_secrets(match: Match, names: Collection[str]) -> list[str]:
    try:
        with watchdog():
            return idle_redeals(match, names) if names else []
    except Outgrown:
        raise
    except Exception as error:
        return [f"While redealing: {describe_exception(error)}"]


def _require(holds: object, breach: str) -> None:
    if not holds:
        raise PlayError(breach)


def _differing_fields(first: Any, second: Any) -> set[str]:
    """Returns where two states differ. They seldom do, which a snapshot shows sooner than packing them."""
    return set() if snapshot(first) == snapshot(second) else differing(pack(first), pack(second))


class _Checker:
    def __init__(self, match: Match, probe_every: int, effort: Effort) -> None:
        self.match, self.game, self.probe_every, self.effort = match, match.game, probe_every, effort
        self.stream = Stream()
        start(self.stream, 1, 0)
        self.changed: set[str] = set()
        self.decision = 0
        self._deadline = time.thread_time() + effort.seconds

    def has_time(self) -> bool:
        return time.thread_time() < self._deadline

    def check_game(self, number: int, compiled: bool) -> None:
        self.decision = 0
        play = Playthrough(self.match, number)
        made: list[int] = []
        while play.running:
            self.decision = play.decisions
            if len(made) >= self.effort.most_in_a_game or not self.has_time():
                return
            self._check_state(play, play.state)
            self._check_moves(play)
            made.append(self._choose(play))
            if below(self.stream, self.probe_every) == 0:
                self._check_redeal(play, below(self.stream, play.rules.players))
                self._check_choice(play)
            play.apply(made[-1])
        self._check_state(play, play.state)
        may_not_end = math.isfinite(self.effort.most_in_a_game)
        _require(play.state.over or may_not_end, f"the game did not end within {self.game.max_decisions} decisions")
        pack(play.state)
        game_row, player_rows = play.result()
        if differing(pack(play.rules), self.match.packed_rules):
            raise explain_changed_rules(self.match, number)
        expected = [pack(row) for row in (game_row, *player_rows)]
        if compiled:
            chunk = self.match.play(number, 1, watch=True, trace=True)
            _require(chunk.trace.tolist() == made, "compiled and Python play chose different moves")
            for mine, theirs in zip(expected, (chunk.games[0], *chunk.players[0]), strict=True):
                different = differing(mine, np.asarray(theirs))
                _require(not different, f"compiled and Python play differ in {sorted(different)}")

    def _choose(self, play: Playthrough) -> int:
        """A user's code is watched at every decision: after its first write, the next may change nothing."""
        player = play.player(play.state.active)
        if not (is_users(self.game.state) or (player.strategy.script and is_users(player.strategy.script))):
            return play.choose()
        before = snapshot(play.state)
        move = play.choose()
        if snapshot(play.state) != before:
            again = Playthrough(self.match, play.number)
            while again.decisions < play.decisions:
                again.apply(again.choose())
            changed = ", ".join(sorted(differing(pack(again.state), pack(play.state))))
            place = line_that_changes(again.state, again.choose)
            breach = f"{player.label} or the move list changed the state ({changed})"
            raise PlayError(at_line(*place, breach) if place else breach)
        return move

    def _check_state(self, play: Playthrough, state: Any) -> None:
        breaches = list(self.game.audit(state, play.rules))
        _require(not breaches, "; ".join(breaches))

    def _check_moves(self, play: Playthrough) -> None:
        _require(0 <= play.state.active < play.rules.players, f"seat {play.state.active} is active")
        moves = play.legal()
        _require(len(set(moves)) == len(moves), f"a legal move is listed twice in {moves}")
        for move in moves:
            play.check_declared(move)

    def _fresh_stream(self) -> Stream:
        stream = Stream()
        stream.counter = next_bits(self.stream)
        return stream

    def _check_redeal(self, play: Playthrough, seat: int) -> None:
        stream = self._fresh_stream()
        twin = play.redealt(seat, stream.clone())
        self._check_state(play, twin)
        if self.game.view:
            seen, seen_after = (plain(self.game.view(state, play.rules, seat)) for state in (play.state, twin))
            _require(seen == seen_after, f"a redeal changed what seat {seat + 1} sees")
        # Dealing from another world that looks the same must give the same world.
        other = play.redealt(seat, stream.clone(), play.redealt(seat, self._fresh_stream()))
        leaks = _differing_fields(twin, other)
        _require(not leaks, f"a redeal depends on what seat {seat + 1} cannot see: {sorted(leaks)}")
        for theirs, mine in zip(streams_in(twin), streams_in(play.state), strict=True):
            _require(theirs.counter != mine.counter, "a redeal kept a chance stream")
            theirs.counter = mine.counter
        changed = differing(pack(play.state), pack(twin))
        hidden = {*self.game.hidden, *self.game.hidden_at_times}
        _require(changed <= hidden, f"a redeal changed public fields among {sorted(changed)}")
        self.changed |= changed

    def _check_choice(self, play: Playthrough) -> None:
        seat, moves, stream = play.state.active, play.legal(), self._fresh_stream()
        label, before = play.player(seat).label, play.state.clone()
        twin = play.redealt(seat, self._fresh_stream())
        _require(play.legal(twin) == moves, "the legal moves depend on what the player cannot see")
        # A forbidden move or a search leaves a script only some of the legal moves.
        some = [move for move in moves if below(self.stream, 2)] or moves
        for options in (moves, some):
            move = play.choose(play.state, options, stream.clone())
            _require(move in options, f"{label} chose the illegal move {move}; it was offered {options}")
            _require(
                move == play.choose(twin, options, stream.clone()),
                f"{label} peeks: its move changes with what seat {seat + 1} cannot see",
            )
        _require(not _differing_fields(before, play.state), f"{label} or the move list changed the state")
