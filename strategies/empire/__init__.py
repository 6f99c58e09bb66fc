"""Players of Bitcoin Empire. All three share one script."""

from sim.strategy import Strategy
from strategies.empire.script import play
from strategies.empire.style import Style

_PEACEFUL = {"hit_leader": 0, "hit_anyone": 0, "hit_only_rival": 0, "loot": 0, "offence": 0, "keep_attack": 0}
_WARLIKE = {"hit_anyone": 0.8, "hit_refilled": 0.6, "offence": 0.25, "hunting": 1.0}

STRATEGIES = [
    Strategy("balanced", "Counts cards, saves Skullduggery for what matters and times the last card.", play, Style),
    Strategy("builder", "Builds, stores and learns, and leaves its rivals' Bitcoins alone.", play, Style, _PEACEFUL),
    Strategy("raider", "Learns to outdo its rivals, and attacks whenever that hurts them.", play, Style, _WARLIKE),
]
