"""The contract that every game and strategy must keep, checked on whole games played as Python."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.language.records import Array, pack
from sim.language.streams import Stream, below, next_bits, start, streams_in
from sim.play.match import Match
from sim.play.playthrough import Playthrough, describe_exception
from sim.support.errors import PlayError

# A hidden field may stay as it is by chance, but not in this many redeals.
_REDEALS_TO_EXPECT_CHANGE = 20


def check_contract(match: Match, games: int, *, probe_every: int = 7, compiled: bool = True) -> list[str]:
    """What is broken, if anything. `compiled` also compares each game with the compiled loop's."""
    checker = _Checker(match, probe_every)
    for number in range(games):
        try:
            checker.check_game(number, compiled)
        except Exception as error:
            return [f"Game {number}, decision {checker.decision}: {describe_exception(error)}"]
    unchanged = set(match.game.hidden) - checker.changed if checker.redeals >= _REDEALS_TO_EXPECT_CHANGE else ()
    return [f"No redeal changed the hidden field {name}." for name in sorted(unchanged)]


def _leaves(packed: Array, prefix: str = "") -> Iterator[tuple[str, Array]]:
    for name in packed.dtype.names or ():
        if packed[name].dtype.names:
            yield from _leaves(packed[name], f"{prefix}{name}.")
        else:
            yield prefix + name, packed[name]


def _differing(first: Array, second: Array) -> set[str]:
    pairs = zip(_leaves(first), _leaves(second), strict=True)
    return {name for (name, mine), (_, theirs) in pairs if not np.array_equal(mine, theirs)}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def _require(holds: object, breach: str) -> None:
    if not holds:
        raise PlayError(breach)


class _Checker:
    def __init__(self, match: Match, probe_every: int) -> None:
        self.match, self.game, self.probe_every = match, match.game, probe_every
        self.stream = Stream()
        start(self.stream, 1, 0)
        self.changed: set[str] = set()
        self.redeals = self.decision = 0

    def check_game(self, number: int, compiled: bool) -> None:
        self.decision = 0
        play = Playthrough(self.match, number)
        made = []
        while play.running:
            self.decision = play.decisions
            self._check_state(play, play.state)
            self._check_moves(play)
            if below(self.stream, self.probe_every) == 0:
                self._check_redeal(play, below(self.stream, play.rules.players))
                self._check_choice(play)
            made.append(play.choose())
            play.apply(made[-1])
        self._check_state(play, play.state)
        _require(play.state.over, f"the game did not end within {self.game.max_decisions} decisions")
        pack(play.state)
        game_row, player_rows = play.result()
        _require(not _differing(pack(play.rules), self.match.packed_rules), "a kernel wrote to the rules")
        expected = [pack(row) for row in (game_row, *player_rows)]
        if compiled:
            chunk = self.match.play(number, 1, watch=True, trace=True)
            _require(chunk.trace.tolist() == made, "compiled and Python play chose different moves")
            for mine, theirs in zip(expected, (chunk.games[0], *chunk.players[0]), strict=True):
                different = _differing(mine, np.asarray(theirs))
                _require(not different, f"compiled and Python play differ in {sorted(different)}")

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
            seen, seen_after = (_plain(self.game.view(state, play.rules, seat)) for state in (play.state, twin))
            _require(seen == seen_after, f"a redeal changed what seat {seat + 1} sees")
        # Dealing from another world that looks the same must give the same world.
        other = play.redealt(seat, stream.clone(), play.redealt(seat, self._fresh_stream()))
        leaks = _differing(pack(twin), pack(other))
        _require(not leaks, f"a redeal depends on what seat {seat + 1} cannot see: {sorted(leaks)}")
        for theirs, mine in zip(streams_in(twin), streams_in(play.state), strict=True):
            _require(theirs.counter != mine.counter, "a redeal kept a chance stream")
            theirs.counter = mine.counter
        changed = _differing(pack(play.state), pack(twin))
        hidden = {*self.game.hidden, *self.game.hidden_at_times}
        _require(changed <= hidden, f"a redeal changed public fields among {sorted(changed)}")
        self.changed |= changed
        self.redeals += 1

    def _check_choice(self, play: Playthrough) -> None:
        seat, moves, stream = play.state.active, play.legal(), self._fresh_stream()
        label, before = play.player(seat).label, pack(play.state)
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
        _require(not _differing(before, pack(play.state)), f"{label} or the move list changed the state")
