"""Strategies for Bitcoin Hackers."""

from sim.interface.strategy import Strategy
from strategies.hackers.script import play, play_anything
from strategies.hackers.style import Impulse, Style

_OWN_HAND_ONLY = dict.fromkeys(("counting", "free_lead", "harm", "leader", "block", "keep_sharp"), 0)

STRATEGIES = (
    Strategy(
        "counter",
        "Plays like combo, and also counts cards, aims at rivals who cannot answer, and goes after the leader.",
        play,
        Style,
    ),
    Strategy("combo", "Saves self-returning cards for one run, and ignores the rivals.", play, Style, _OWN_HAND_ONLY),
    Strategy("greedy", "Plays any legal card sooner than take a hack.", play_anything, Impulse),
)
