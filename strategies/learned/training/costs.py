"""What a game's own code costs, so that an effort takes about as long in a game with slow rules or a slow script.

A clock would give another player each time. So the lines are counted that a few decisions run through as Python.
"""

import functools
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any, TypeVar

from sim.language.records import dtype_of
from sim.play.playthrough import Playthrough
from sim.play.seated import Seated
from strategies.learned.value.declarations import is_on_the_kit, kit_readings
from strategies.learned.value.records import How

T = TypeVar("T")
_USUAL_LINES = 7000  # Counted work allows for so many lines in a decision.
_USUAL_MOVING_LINES = 2500  # The same for making a move and working out every seat's points.
_DECISIONS = 120  # So many are counted, in as many games as that takes,
_MOST_LINES = 2_000_000  # unless they run through more lines than this.
# The size of a kit game's state is estimated from these, in bytes.
_BYTES_OF_ANY_STATE = 1000
_BYTES_FOR_A_NUMBER = 2
_BYTES_FOR_A_CARD = 24  # In the ledger of what each seat knows.
_BYTES_FOR_A_CARD_IN_A_PILE = 6  # Every pile has a place for every card.


@dataclass(frozen=True)
class Slowness:
    """How many times as long as usual the game's code takes. It is never below 1."""

    deciding: float
    """A whole decision: the legal moves, the script, the move and every seat's points."""
    moving: float
    """Only the last two of these."""


class _LineCounter:
    def __init__(self) -> None:
        self.lines = 0

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        self.lines += 1
        return self._trace

    def run(self, function: Callable[[], T]) -> T:
        earlier = sys.gettrace()
        sys.settrace(self._trace)
        try:
            return function()
        finally:
            sys.settrace(earlier)


def _move(play: Playthrough, move: int) -> None:
    play.game.apply(play.state, play.rules, move)
    for seat in range(play.rules.players):
        play.game.standing(play.state, play.rules, seat)


def slowness_of(match: Seated) -> Slowness:
    """Returns the slowness in the first games of this table, whose players are scripts or random."""
    choosing, moving, decisions, number = _LineCounter(), _LineCounter(), 0, 0
    play = Playthrough(match, number)
    while decisions < _DECISIONS and choosing.lines + moving.lines < _MOST_LINES:
        if play.state.over:
            number += 1
            play = Playthrough(match, number)
        else:
            moving.run(functools.partial(_move, play, choosing.run(play.choose)))
        decisions += 1
    return Slowness(
        _times_as_slow((choosing.lines + moving.lines) / decisions, _USUAL_LINES),
        _times_as_slow(moving.lines / decisions, _USUAL_MOVING_LINES),
    )


def counted_bytes(match: Seated) -> int:
    """Returns the size of a state as training counts it, for the work of copying it and for the memory that it takes.

    A kit game's records have whatever room earlier commands happened to need, which must not decide what is learned.
    Its size is therefore estimated from what it declares, and from the cards that it is set up with.
    """
    if not is_on_the_kit(match.game):
        return dtype_of(match.game.state).itemsize
    readings = kit_readings(match, seat=0)
    numbers = sum(len(reading.names) for reading in readings if reading.how != How.PATTERNS)
    piles = sum(reading.how == How.KNOWN_CARDS for reading in readings)
    cards = int(Playthrough(match).state._ledger.size)
    for_a_card = _BYTES_FOR_A_CARD + piles * _BYTES_FOR_A_CARD_IN_A_PILE
    return _BYTES_OF_ANY_STATE + numbers * _BYTES_FOR_A_NUMBER + cards * for_a_card


def _times_as_slow(lines: float, usual: float) -> float:
    """Many lines are mostly tight loops, which compile well, so the time grows about as the root of their number."""
    return round(max(1.0, math.sqrt(lines / usual)), 1)
