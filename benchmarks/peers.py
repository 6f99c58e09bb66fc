"""The classics against OpenSpiel's, on one idle core: `python -m benchmarks.peers [random] [search]`."""

import os
import sys
import time
from collections.abc import Callable, Mapping
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
import pyspiel

import bitbalance
from benchmarks import openspiel
from benchmarks.agreement import four_in_a_row, kalah
from benchmarks.agreement import hex as hex_game
from benchmarks.timing import Comparison, Gauge, in_turns, seconds
from benchmarks.win_rates import FRESH_SEED
from bitbalance.shipped import example_games
from experiments.execution.tallies import tally_chunk
from experiments.planning.options import Options
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.statistics.estimates import Z95
from sim.play.playthrough import Playthrough

_SECONDS_A_ROUND = 0.8  # Long enough that starting a run counts for little.
_CHUNK = 50_000  # The games that are tallied in one call.
_GAMES_AGAINST_MCTS = 200
_SIMULATIONS = 1000  # For each of MCTS's moves. Our budget is whatever fits into the same time.
_TIMING_GAMES = 10
_TIME_SHARE = 0.9  # The budget aims at this share of MCTS's time, so that drift does not take it over.


class Pair(NamedTuple):
    """An example game with its settings, and the same game as `pyspiel.load_game` takes it."""

    example: str
    theirs: str
    settings: Mapping[str, Any] = {}
    action_of: Callable[[Playthrough, int], int] | None = None
    """Returns OpenSpiel's action for one of our moves. Only the games that `search` is measured on have it."""

    def __str__(self) -> str:
        return ", ".join([f"`{self.example}`", *(f"`{name}={value}`" for name, value in self.settings.items())])

    @property
    def source(self) -> str:
        return str(example_games()[self.example])

    def plan(self, strategy: str, seed: int = FRESH_SEED) -> Plan:
        (plan,) = Planner(Options(self.source, strategy=strategy, set=dict(self.settings), seed=seed)).plans
        return plan


# The kit's speed and the search's defaults were worked on with these.
TUNED = [
    Pair("four-in-a-row", "connect_four", action_of=four_in_a_row.action_of),
    Pair("kalah", "mancala", action_of=kalah.action_of),
    Pair("hex", "hex(board_size=7)", action_of=hex_game.action_of),
    Pair("liars-dice", "liars_dice"),
    Pair("hearts", "hearts"),
]
UNTUNED = [
    Pair(
        "four-in-a-row",
        "connect_four(columns=8,rows=9,x_in_row=5)",
        {"columns": 8, "rows": 9, "line": 5},
        four_in_a_row.action_of,
    ),
    Pair("hex", "hex(board_size=5)", {"size": 5}, hex_game.action_of),
    Pair("hex", "hex(board_size=9)", {"size": 9}, hex_game.action_of),
    Pair("liars-dice", "liars_dice(numdice=3)", {"dice_each": 3}),
]


# ---- Random games


def _gauge(play: Callable[[int], object]) -> Gauge:
    """Returns a gauge of games a second, for a function that plays so many."""
    play(1)
    games = 1000
    for _ in range(3):
        games = int(games / seconds(lambda games=games: play(games)) * _SECONDS_A_ROUND)  # type: ignore[misc]
    return lambda: games / seconds(lambda: play(games))


def random_play(pair: Pair) -> tuple[Comparison, Comparison]:
    """Returns our random games a second against OpenSpiel's: tallied as in a study, and stored by a whole `run`."""
    plan = pair.plan("random")

    def tally(games: int) -> None:
        for first in range(0, games, _CHUNK):
            tally_chunk([plan], first, min(_CHUNK, games - first), watch=False)

    def run(games: int) -> None:
        bitbalance.run(pair.source, games=games, strategy="random", set=dict(pair.settings))

    their_rate = openspiel.random_games(pair.theirs, 1000)()
    theirs = openspiel.random_games(pair.theirs, int(their_rate * _SECONDS_A_ROUND))
    return in_turns(_gauge(tally), theirs), in_turns(_gauge(run), theirs)


def random() -> None:
    print("| Game | Games/s | OpenSpiel | Tallied | With every game stored |\n|---|--:|--:|--:|--:|")
    for pairs in (TUNED, UNTUNED):
        ratios = []
        for pair in pairs:
            tallied, stored = random_play(pair)
            print(f"| {pair} | {tallied.ours:,.0f} | {tallied.theirs:,.0f} | {tallied} | {stored} |", flush=True)
            ratios.append((tallied.ratio, stored.ratio))
        means = " | ".join(f"{geometric_mean(column):.1f}×" for column in zip(*ratios, strict=True))
        print(f"| Geometric mean | | | {means} |")
    print()


# ---- Search


class Duel(NamedTuple):
    wins: list[float]
    """Our share of each game's win, which is a half for a draw."""
    time_share: float
    """Our processor time over MCTS's."""


def duel(pair: Pair, strategy: str, games: int, seed: int = FRESH_SEED) -> Duel:
    """Plays a strategy against OpenSpiel's MCTS, from each seat in turn."""
    assert pair.action_of
    match, game = pair.plan(strategy, seed).match, pyspiel.load_game(pair.theirs)
    Playthrough(match).choose()
    wins, ours, theirs = [], 0.0, 0.0
    for number in range(games):
        bot = openspiel.mcts_bot(game, _SIMULATIONS, seed % 2**20 + number)
        play, state, seat = Playthrough(match, number), game.new_initial_state(), number % 2
        while play.running:
            legal = play.legal()
            moves = {pair.action_of(play, move): move for move in legal}
            began = time.process_time()
            if play.state.active == seat:
                chosen = play.choose(moves=legal)
                ours += time.process_time() - began
                action = pair.action_of(play, chosen)
            else:
                action = bot.step(state)
                theirs += time.process_time() - began
            play.apply(moves[action])
            state.apply_action(action)
        wins.append(play.result()[1][seat].win)
    return Duel(wins, ours / theirs)


def budget_for_equal_time(pair: Pair) -> int:
    budget = _SIMULATIONS
    for _ in range(3):
        budget = int(budget * _TIME_SHARE / duel(pair, f"search:budget={budget}", _TIMING_GAMES).time_share)
    return budget


def search() -> None:
    print("| Game | Budget | Time against MCTS's | Wins |\n|---|--:|--:|--:|")
    for pair in filter(lambda pair: pair.action_of, TUNED + UNTUNED):
        budget = budget_for_equal_time(pair)
        wins, time_share = duel(pair, f"search:budget={budget}", _GAMES_AGAINST_MCTS)
        margin = Z95 * np.std(wins) / len(wins) ** 0.5
        print(f"| {pair} | {budget:,} | {time_share:.2f}× | {np.mean(wins):.0%} ± {100 * margin:.0f} |", flush=True)
    print()


def main(names: list[str]) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    for table in (random, search):
        if table.__name__ in names or not names:
            table()


if __name__ == "__main__":
    main(sys.argv[1:])
