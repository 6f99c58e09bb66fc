"""Skymines strategies: one script that prices every option in coins, with four sets of priorities."""

from sim.interface.strategy import Strategy
from strategies.skymines.script import play
from strategies.skymines.style import Style

STRATEGIES = (
    Strategy("balanced", "Takes whatever is worth most: shares, helium or research.", play, Style),
    Strategy(
        "shareholder",
        "Climbs company tracks and expands the companies that it owns.",
        play,
        Style,
        {"shares": 2.1, "helium": 1.3, "research": 1.15},
    ),
    Strategy(
        "researcher",
        "Collects plans that fit together and plans its slots to upload them.",
        play,
        Style,
        {"shares": 1.35, "helium": 1.3, "research": 1.9},
    ),
    Strategy(
        "helium",
        "Fills the tank with field scientists and helium sectors.",
        play,
        Style,
        {"shares": 1.35, "helium": 2.2, "research": 1.15},
    ),
)
