"""What a player can work out about the rivals: who can answer, and who is a threat."""

from typing import Annotated

import numpy as np

from sim.games.hackers.state import MASTER, MAX_NUMBER, Rules, State, has
from sim.kernels import kernel, lowest_bit
from sim.records import Array, Record
from strategies.hackers.habits import Habits

_SHARES = 64
_LARGEST_HAND = 15
# The chance that a hand misses, by the share of the unseen cards that would answer and by the hand's size.
_MISSES = np.ones((_SHARES + 1, _LARGEST_HAND + 1))
_MISSES[:, 1:] = np.cumprod(np.outer(1 - np.arange(_SHARES + 1) / _SHARES, np.ones(_LARGEST_HAND)), axis=1)
_NEARLY_OUT = 1 / np.maximum(1, np.arange(_LARGEST_HAND + 1)) ** 2


class Outlook(Record):
    """Worked out once for each decision."""

    met_twice: int  # the requirements that two or more cards of the hand meet
    bound: int  # the cards in hand that end the turn and cannot go under another
    share_each: float
    up_to: Annotated[Array, "i2", (MAX_NUMBER + 1,)]  # unseen cards up to each number; master codes come first


@kernel
def keeps_turn(state: State, rules: Rules) -> int:
    """The cards after which the active player plays again."""
    return rules.returning | int(rules.skills[state.seats[state.active].skill].plays_again) << MASTER


@kernel
def survey(state: State, rules: Rules, habits: Habits, outlook: Outlook) -> None:
    me = state.seats[state.active]
    for number in range(MAX_NUMBER + 1):
        outlook.up_to[number] = state.face_down[number] if habits.counting else rules.of_number[number]
    free = keeps_turn(state, rules) | rules.alterations
    met = met_twice = bound = 0
    cards = me.held
    while cards:
        card = lowest_bit(cards)
        copies, meets = me.copies[card], rules.cards[card].meets
        outlook.up_to[rules.cards[card].number] -= copies
        met_twice |= meets & (met | -int(copies > 1))
        met |= meets
        bound += copies * (not has(free, card))
        cards &= cards - 1
    unseen = 0
    for number in range(MAX_NUMBER + 1):
        unseen += outlook.up_to[number]
        outlook.up_to[number] = unseen
    outlook.met_twice, outlook.bound, outlook.share_each = met_twice, bound, _SHARES / max(1, unseen)


@kernel
def hack_chance(state: State, rules: Rules, habits: Habits, outlook: Outlook, card: int, seat: int) -> float:
    """The chance that the seat holds no answer to the card."""
    played, rival = rules.cards[card], state.seats[seat]
    if has(state.seats[state.active].sees, seat):
        return 0.0 if rival.held & played.answered_by else 1.0
    higher = outlook.up_to[MAX_NUMBER] - outlook.up_to[played.number] + outlook.up_to[MASTER]
    answers = higher if played.sign > 0 else outlook.up_to[played.number - 1]
    share = int(answers * outlook.share_each)
    blind = _MISSES[share, min(rival.size, _LARGEST_HAND)]
    known_misses = rival.stale * (played.answered_by & ~rival.refused == 0)
    informed = _MISSES[share, min(rival.size - known_misses, _LARGEST_HAND)]
    return blind + habits.counting * habits.reading * (informed - blind)


@kernel
def nearly_out(state: State, seat: int) -> float:
    """1 for a hand of one card, and falling fast."""
    return _NEARLY_OUT[min(state.seats[seat].size, _LARGEST_HAND)]


@kernel
def menace(state: State, rules: Rules, habits: Habits, seat: int) -> float:
    """How much the seat's progress matters."""
    return 1.0 + habits.leader * _NEARLY_OUT[min(rules.access_to_win - state.seats[seat].access, _LARGEST_HAND)]
