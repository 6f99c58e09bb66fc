"""The suite checks array bounds, and users' builds do not. Both must play the same games."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from sim.catalog import find_game
from strategies.catalog import strategies_of
from tests.support import ROOT, games_slow_except, match_of

GAMES = 500
# A process of its own, since Numba reads the variable once.
_PLAY_UNCHECKED = """
import pickle, sys
from sim.native.machine import checks_bounds
from tests.support import match_of

assert not checks_bounds()
game, games, *seats = sys.argv[1:]
pickle.dump(match_of(game, seats).play(0, int(games), watch=True), sys.stdout.buffer)
"""


@pytest.mark.parametrize("name", games_slow_except("empire"))
def test_the_build_without_bounds_checks_gives_the_same_rows(name):
    # A random player reaches what the script avoids, and needs no compiling.
    seats = ["random", *[next(iter(strategies_of(name)))] * (find_game(name).default_players - 1)]
    played = subprocess.run(
        [sys.executable, "-c", _PLAY_UNCHECKED, name, str(GAMES), *seats],
        cwd=ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "0"},
        stdout=subprocess.PIPE,
        check=True,
    )
    unchecked, checked = pickle.loads(played.stdout), match_of(name, seats).play(0, GAMES, watch=True)
    for part, rows in vars(checked).items():
        np.testing.assert_array_equal(getattr(unchecked, part), rows, err_msg=part)
