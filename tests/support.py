"""Short ways to set a table in tests."""

from pathlib import Path

from sim.catalog import find_game
from sim.match import Match
from sim.playthrough import Playthrough
from sim.rules.defaults import changed, default_rules
from sim.strategy import Player
from strategies.catalog import strategies_of

ROOT = Path(__file__).parent.parent
PIG = str(ROOT / "examples" / "pig.py")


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
