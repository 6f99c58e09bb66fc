"""Players of Bitcoin Empire. All three share one script."""

from sim.strategy import Strategy
from strategies.empire.script import play
from strategies.empire.style import Style

STRATEGIES = [
    Strategy("balanced", "Counts cards, saves Skullduggery for what matters and times the last card.", play, Style),
    Strategy(
        "builder",
        "Builds, stores and learns for defence; never attacks.",
        play,
        Style,
        {"hit_leader": 0, "hit_anyone": 0, "loot": 0, "hunting": 0, "offence": 0, "keep_attack": 0},
    ),
    Strategy(
        "raider",
        "Learns to outdo its rivals and attacks whenever it hurts them.",
        play,
        Style,
        {"hit_leader": 1.5, "hit_anyone": 2.5, "hit_refilled": 0.5, "offence": 1.5, "hunting": 1.5},
    ),
]
