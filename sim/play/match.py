"""A game, its rules and its players, ready to play any range of game numbers."""

import contextlib
import functools
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.interface.game import MAX_KINDS, Game
from sim.interface.strategy import Player
from sim.language.calls import with_stand_ins
from sim.language.records import Array, dtype_of, pack
from sim.native.entry import Entry, entry_point
from sim.native.faults import KernelFailed
from sim.native.machine import is_users
from sim.play.failures import explain_changed_rules, explain_failure
from sim.play.loop import Loop, loop_of
from sim.play.origin import resume_address
from sim.play.picking import likings
from sim.play.seated import Seated, script_arguments, script_entry
from sim.play.summing import Summing
from sim.support.waiting import off_main_thread

# Each character is dealt this often to measure it, which gives its win rate to about a point.
_TRIALS_OF_A_CHARACTER = 3000
_TRIALS_AT_ONCE = 1000  # The games in one chunk of the trials that weigh the characters.
_TRIAL_SEED = 0x7069636B73  # Fixed, so that players like the same characters whatever the seed. It spells "picks".
_wants_unoptimised_loops = ContextVar("wants_unoptimised_loops", default=False)


@contextlib.contextmanager
def unoptimised_loops() -> Iterator[None]:
    """Spares the time to optimise the loop of a user's game, for a block that plays only a few games."""
    token = _wants_unoptimised_loops.set(True)
    try:
        yield
    finally:
        _wants_unoptimised_loops.reset(token)


@dataclass(frozen=True)
class Chunk:
    """Played games. `players` has the shape (games, seats).

    So has `midgame`, if the games were watched: the standings halfway, signed so that higher is better.
    `by_round` (games, rounds, seats) holds them after each round, and NaN once the game is over.
    """

    numbers: Array
    games: Array
    players: Array
    kind_uses: Array
    card_uses: Array
    midgame: Array
    trace: Array
    by_round: Array
    fingerprints: Array
    """Equal for games without chance that are the same game, and 0 for a game with chance."""


@functools.cache
def _narrowed(game: Game, stand_ins: tuple[tuple[Any, Any], ...]) -> Game:
    if not stand_ins:
        return game
    members = [name for name in ("setup", "legal", "apply", "apply_and_list", "move_spends") if getattr(game, name)]
    kernels = with_stand_ins([getattr(game, member) for member in members], dict(stand_ins))
    return replace(game, **dict(zip(members, kernels, strict=True)))


class Match(Seated):
    def compile(self) -> Entry:
        """Compiles or loads every player's script and the play loop, which is returned."""
        self.compiled_entrants()
        self._resuming()
        self.weigh_characters()
        return self.loop()

    def loop_kernels(self) -> Loop:
        """Returns the game's loop, less the kernels that these rules never reach."""
        return loop_of(_narrowed(self.game, tuple(self.game.stand_ins(self.ruleset))))

    def loop(self) -> Entry:
        loop = self.loop_kernels()
        return entry_point(loop.play, loop.arguments, self.game.title, unoptimised=_wants_unoptimised_loops.get())

    def fix_rules(self) -> None:
        """Compiles the rules into the loop and the scripts, for all later games. Any thread may play meanwhile."""
        entries = {self.loop(): loop_of(self.game).arguments}
        for strategy in (player.strategy for player in self.players if player.strategy.script):
            entries[script_entry(self.game, strategy)] = script_arguments(self.game, strategy)
        # A user's code might write to the rules, which is noticed only in a copy.
        if not any(entry.is_guarded for entry in entries):
            for entry, arguments in entries.items():
                entry.specialise(arguments, arguments.index(self.game.rules), self.packed_rules.tobytes())

    def _with_fixed_rules(self, loop: Entry) -> tuple[Entry, Array]:
        """Returns the loop and the entrants, with whatever `fix_rules` has finished."""
        entrants, rules = self.compiled_entrants(), self.packed_rules.tobytes()
        for player, entrant in zip(self.players, entrants, strict=True):
            if player.strategy.script and not player.learned:
                entrant["script"] = script_entry(self.game, player.strategy).given(rules).address
        return loop.given(rules), entrants

    def weigh_characters(self) -> None:
        picking, seats = self.lineup.picking, len(self.players)
        if picking.pool and self.lineup.forced_count < seats and not picking.liking.any():
            picking.liking[:seats, : len(self.cast.names)] = [self._likings_of(player) for player in self.players]
            self.packed_lineup = pack(self.lineup)

    def _likings_of(self, player: Player) -> Array:
        """Returns a player's odds of picking each character.

        They come from dealt games at a table of its own kind, the same for every seed. Search goes by its script.
        """
        player, seats = replace(player, label="", search=None, forbidden=(), wanted=()), len(self.players)
        known = self.ruleset.memo.setdefault(("likings", self.game, seats), [])
        if (found := next((liked for other, liked in known if other == player), None)) is None:
            table = self.reseated([player] * seats, _TRIAL_SEED, (), fixed_seats=False, tied=False).dealt()
            firsts = range(0, _TRIALS_OF_A_CHARACTER * len(self.cast.pool) // seats, _TRIALS_AT_ONCE)
            rows = [table.play(first, _TRIALS_AT_ONCE).players[["character", "win"]] for first in firsts]
            known.append((player, found := likings(np.concatenate(rows), len(self.cast.names))))
        return found

    def _resuming(self) -> tuple[Array, int]:
        if self.origin is None:
            return np.zeros(0, dtype_of(self.game.state)), 0
        return pack(self.origin.state).reshape(1), resume_address(self.game)

    def play(self, first: int, count: int, *, watch: bool = False, trace: bool = False, rounds: int = 0) -> Chunk:
        return self.play_numbers(
            np.arange(first, first + count, dtype=np.int64), watch=watch, trace=trace, rounds=rounds
        )

    def play_numbers(self, numbers: Array, *, watch: bool = False, trace: bool = False, rounds: int = 0) -> Chunk:
        """Plays the games with these numbers.

        `watch` counts moves by kind and card, and notes standings halfway and after this many `rounds`.

        `trace` keeps the moves.
        """
        game, count, seats = self.game, len(numbers), len(self.players)
        watched = count if watch else 0
        games = np.zeros(count, dtype_of(game.game_row))
        players = np.zeros((count, seats), dtype_of(game.player_row))
        uses = np.zeros((watched, seats, MAX_KINDS + len(self.cards)), np.int32)
        midgame = np.full((watched, 1 + rounds, seats), np.nan)
        moves_made = np.zeros(game.max_decisions if trace else 0, np.int64)
        fingerprints = np.zeros(count, np.int64)
        watching = (uses.ravel(), midgame.ravel(), moves_made)
        failure, changed_rules = self._call_loop(numbers, (games, players.ravel()), watching, fingerprints)
        if changed_rules:
            # Halving finds the first game that writes.
            for half in np.array_split(numbers, 2) if count > 1 else ():
                self.play_numbers(half, watch=watch)
            raise explain_changed_rules(self, int(numbers[0]))
        if failure:
            raise explain_failure(self, int(numbers[np.argmax(games["decisions"] < 0)]), failure)
        kind_uses, card_uses = uses[:, :, : len(game.kinds)], uses[:, :, MAX_KINDS:]
        moves_made = moves_made[self.lineup.decisions_before : games["decisions"][-1]]
        return Chunk(
            numbers, games, players, kind_uses, card_uses, midgame[:, 0], moves_made, midgame[:, 1:], fingerprints
        )

    def play_sums(self, first: int, count: int, summing: Summing) -> Array | None:
        """Plays these games into the sums, and returns their fingerprints. After None, `play` raises the reason."""
        numbers, fingerprints = np.arange(first, first + count), np.zeros(count, np.int64)
        unwatched = (np.zeros(0, np.int32), np.zeros(0), np.zeros(0, np.int64))
        rows = (summing.game_rows, summing.player_rows)
        failure, changed_rules = self._call_loop(numbers, rows, unwatched, fingerprints, summing)
        return None if failure or changed_rules else fingerprints

    def _call_loop(
        self,
        numbers: Array,
        rows: tuple[Array, Array],
        watching: tuple[Array, Array, Array],
        fingerprints: Array,
        summing: Summing | None = None,
    ) -> tuple[KernelFailed | None, bool]:
        """Has the compiled loop fill these arrays. Returns how it failed, and whether it wrote to the rules."""
        loop, scripts = self.compile(), [player.strategy.script for player in self.players if player.strategy.script]
        # A user's code gets a copy of the rules, to show whether it wrote to them.
        pristine = self.packed_rules.tobytes() if loop.is_guarded or any(map(is_users, scripts)) else None
        rules = (
            np.frombuffer(bytearray(pristine), self.packed_rules.dtype).reshape(()) if pristine else self.packed_rules
        )
        loop, entrants = self._with_fixed_rules(loop)
        given = (self.packed_lineup, entrants, rules, np.ascontiguousarray(numbers, np.int64))
        work = (np.zeros(self.game.max_moves, np.int64), self.nodes())
        call = functools.partial(summing.play, loop.address) if summing else loop
        failure = None
        try:
            off_main_thread(call, *given, *rows, *work, *watching, fingerprints, *self._resuming())
        except KernelFailed as error:
            failure = error
        return failure, bool(pristine) and rules.tobytes() != pristine
