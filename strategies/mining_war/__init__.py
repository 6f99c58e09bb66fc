"""Strategies for Crypto Mining War: one script in three styles."""

from sim.strategy import Strategy
from strategies.mining_war.script import play
from strategies.mining_war.style import Style

STRATEGIES = [
    Strategy("balanced", "Trades fighters when it gains by it, and otherwise wears down the base.", play, Style),
    Strategy(
        "aggro",
        "Deploys fast fighters, trades freely to get through, and throws spells and MULTI at the base.",
        play,
        Style,
        {"face": 0.8, "clear": 0.25, "hold": 0.3, "tempo": 0.8, "body": 1.0, "neutrino": 0.6},
    ),
    Strategy(
        "control",
        "Keeps its fighters alive, saves spells for worthy targets, and plays for cards and the Neutrino.",
        play,
        Style,
        {"face": 0.15, "kill": 1.1, "clear": 0.05, "hold": 0.7, "tempo": 0.0, "draw": 1.5, "neutrino": 0.8},
    ),
]
