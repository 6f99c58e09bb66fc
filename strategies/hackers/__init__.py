"""Strategies for Bitcoin Hackers."""

from sim.strategy import Strategy
from strategies.hackers.habits import Habits, Impulse
from strategies.hackers.scripts import play_anything, weigh_moves

_OWN_HAND_ONLY = {"counting": 0, "reading": 0, "free_lead": 0, "harm": 0, "leader": 0, "starve": 0, "block": 0}

STRATEGIES = (
    Strategy(
        "counter",
        "Plays like combo, and also counts cards, aims at rivals who cannot answer, and goes after the leader.",
        weigh_moves,
        Habits,
    ),
    Strategy(
        "combo", "Saves self-returning cards for one run, and ignores the rivals.", weigh_moves, Habits, _OWN_HAND_ONLY
    ),
    Strategy("greedy", "Plays any legal card sooner than take a hack.", play_anything, Impulse),
)
