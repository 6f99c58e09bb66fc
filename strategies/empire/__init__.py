"""Players of Bitcoin Empire. All three share one script."""

from sim.interface.strategy import Strategy
from strategies.empire.script import play
from strategies.empire.style import Style

_REASONS_TO_ATTACK = ("hit_leader", "hit_only_rival", "overtake", "loot", "offence_only_rival", "keep_attack")
_PEACEFUL = dict.fromkeys(_REASONS_TO_ATTACK, 0.0)
_WARLIKE = {"hit_anyone": 0.8, "offence": 0.25}

STRATEGIES = [
    Strategy("balanced", "Counts cards, saves Skullduggery for what matters and times the last card.", play, Style),
    Strategy("builder", "Builds, stores and learns, and leaves its rivals' Bitcoins alone.", play, Style, _PEACEFUL),
    Strategy("raider", "Learns to outdo its rivals, and attacks whenever that hurts them.", play, Style, _WARLIKE),
]
