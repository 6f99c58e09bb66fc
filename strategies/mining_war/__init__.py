"""Strategies for Crypto Mining War: one script in three styles."""

from sim.interface.strategy import Strategy
from strategies.mining_war.script import play
from strategies.mining_war.style import Style

STRATEGIES = [
    Strategy("balanced", "Trades fighters when it gains by it, and otherwise wears down the base.", play, Style),
    Strategy(
        "aggro",
        "Deploys fast fighters, trades freely to get through, and throws spells and MULTI at the base.",
        play,
        Style,
        {"face": 0.8, "burn": 0.5, "clear": 0.35, "hold": 0.4, "tempo": 1.6, "sturdy": 0.2, "neutrino": 0.8},
    ),
    Strategy(
        "control",
        "Keeps its fighters alive, saves spells for worthy targets, and plays for cards and the Neutrino.",
        play,
        Style,
        {"face": 0.15, "burn": 0.1, "kill": 0.9, "clear": 0.05, "hold": 0.9, "tempo": 0.3, "neutrino": 1.0},
    ),
]
