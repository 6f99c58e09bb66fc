"""Short ways to set a table in tests."""

import collections
import functools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sim.catalog import find_game, game_names
from sim.interface.strategy import Player
from sim.play.match import Match
from sim.play.playthrough import Playthrough
from sim.rulefiles.defaults import changed, default_rules
from strategies.catalog import strategies_of

ROOT = Path(__file__).parent.parent
PIG = str(ROOT / "examples" / "pig.py")
HARVEST = str(ROOT / "tests" / "toy" / "harvest.py")


def match_of(game, seats, changes=None, **options):
    """`seats` is a number of random players, or a list of strategy names or (name, parameters) pairs."""
    players = []
    for seat in ["random"] * seats if isinstance(seats, int) else seats:
        name, values = (seat, {}) if isinstance(seat, str) else seat
        strategy = strategies_of(game)[name]
        players.append(Player(name, strategy, strategy.default_values() | values))
    found = find_game(game)
    return Match(found, changed(default_rules(found), changes or {}), players, **options)


def start_game(game, seats, changes=None, characters=(), number=0):
    """A game just set up, as Python, with strategies and characters seated in the order given."""
    return Playthrough(match_of(game, seats, changes, characters=characters, fixed_seats=True), number)


def win_rates(match, games):
    """The win rate of each of the match's players, in the order given, from compiled play."""
    rows = match.play(0, games).players
    return [rows["win"][rows["strategy"] == index].mean() for index in range(len(match.players))]


def command(*arguments, cwd=None, env=None, wait=True):
    """The installed command, in a process of its own."""
    words = [Path(sys.executable).with_name("bitbalance"), *map(str, arguments)]
    options = {"cwd": cwd, "env": os.environ | (env or {}), "text": True}
    if wait:
        return subprocess.run(words, capture_output=True, check=False, **options)
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def edited_pig(folder, *replacements, name="pig.py"):
    source = Path(PIG).read_text()
    for old, new in replacements:
        assert old in source
        source = source.replace(old, new)
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(source)
    return str(folder / name)


@functools.cache
def exact_pig(goal, at=20):
    """The first player's chance when both hold at `at`, worked out with no simulation."""

    @functools.cache
    def turn(target, stake=0):
        if stake >= target:
            return {stake: 1.0}
        chances = collections.Counter({0: 1 / 6})
        for face in range(2, 7):
            chances.update({gain: chance / 6 for gain, chance in turn(target, stake + face).items()})
        return chances

    def bust_and_rest(mine, theirs):
        gains = turn(min(at, goal - mine))
        rest = sum(
            p * (1 if mine + gain >= goal else 1 - win(theirs, mine + gain)) for gain, p in gains.items() if gain
        )
        return gains[0], rest

    @functools.cache
    def win(mine, theirs):
        (my_bust, my_rest), (their_bust, their_rest) = bust_and_rest(mine, theirs), bust_and_rest(theirs, mine)
        return (my_rest + my_bust * (1 - their_rest - their_bust)) / (1 - my_bust * their_bust)

    return win(0, 0)


def games_slow_except(*quick):
    """The built-in games as parameters, each in its own group. All but these are marked slow."""
    return [
        pytest.param(name, marks=[pytest.mark.xdist_group(name), *([] if name in quick else [pytest.mark.slow])])
        for name in game_names()
    ]
