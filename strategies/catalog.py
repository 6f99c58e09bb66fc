"""Finds a game's strategies."""

import importlib

from sim.catalog import game_module, is_file
from sim.errors import InputError
from sim.strategy import Strategy

RANDOM = Strategy("random", "Picks uniformly among the legal moves.", None)


def strategies_of(game: str) -> dict[str, Strategy]:
    """The game's scripts and then `random`. The first is the default."""
    module = game_module(game)
    if not is_file(game):
        module = importlib.import_module(f"strategies.{module.__name__.rpartition('.')[2]}")
    scripts = getattr(module, "STRATEGIES", ())
    if not isinstance(scripts, list | tuple) or not all(isinstance(script, Strategy) for script in scripts):
        raise InputError(f"{game}: STRATEGIES must be a list of Strategy(...).")
    return {strategy.name: strategy for strategy in (*scripts, RANDOM)}
