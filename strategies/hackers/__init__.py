"""Strategies for Bitcoin Hackers."""

from sim.interface.strategy import Strategy
from strategies.hackers.habits import Habits, Impulse
from strategies.hackers.scripts import play_anything, weigh_moves

_OWN_HAND_ONLY = dict.fromkeys(("counting", "free_lead", "harm", "leader", "block", "keep_sharp"), 0)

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
