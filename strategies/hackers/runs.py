"""Looks for a run of self-returning cards that empties the hand in one go."""

from typing import Annotated

from sim.games.hackers.components import Rules, Skill, skill_of
from sim.games.hackers.moves import Action, action_of, card_of, second_of
from sim.games.hackers.play.coded import altered_answers
from sim.games.hackers.state import ANY_CARD, MASTER, Seat, State
from sim.language.kernels import has, kernel, lowest_bit
from sim.language.records import Array, Record
from strategies.hackers.hand import cards_after, turn_enders, turn_keepers
from strategies.hackers.worth import can_follow

LONGEST_RUN = 7
_MOST_TRIES = 32


class _Search(Record):
    """Positions still to try: the places of `hand` that are left, and the requirement."""

    count: int
    hand: Annotated[Array, "i1", (LONGEST_RUN,)]
    left: Annotated[Array, "i1", (_MOST_TRIES,)]
    requirement: Annotated[Array, "i1", (_MOST_TRIES,)]


@kernel
def _note(search: _Search, left: int, top: int) -> None:
    if search.count < _MOST_TRIES:
        search.left[search.count] = left
        search.requirement[search.count] = ANY_CARD if top == MASTER else top
        search.count += 1


@kernel
def may_empty_hand(state: State, rules: Rules, me: Seat, skill: Skill) -> bool:
    """A quick test that most hands fail."""
    can_start = me.held & (rules.cards[state.top].answered_by & turn_keepers(rules, skill) | rules.alterations) != 0
    return (turn_enders(rules, skill, me.held) <= 1) & (can_start | (me.size == 1)) & (me.size <= LONGEST_RUN)


@kernel
def empties_hand(state: State, rules: Rules, me: Seat, skill: Skill, move: int) -> bool:
    """Whether the move plays the last cards, or starts a run that does."""
    action, card = action_of(move), card_of(move)
    if action != Action.PLAY and action != Action.ALTER:
        return False
    size = me.size - 1 - (action == Action.ALTER)
    if size == 0:
        return True
    if not has(turn_keepers(rules, skill), card) or (card == MASTER and not rules.master_expert_leads):
        return False
    if card != MASTER and not can_follow(rules, skill, card, cards_after(me, move)):
        return False
    return size == 1 or _starts_winning_run(state, rules, move)


@kernel
def _starts_winning_run(state: State, rules: Rules, move: int) -> bool:
    """Whether the rest of the hand can follow this self-returning play. The hand has at most LONGEST_RUN cards."""
    me, search = state.seats[state.active], _Search()
    size = 0
    cards = me.held
    while cards:
        card = lowest_bit(cards)
        used = int(card == card_of(move)) + int(action_of(move) == Action.ALTER and card == second_of(move))
        for _ in range(me.copies[card] - used):
            search.hand[size] = card
            size += 1
        cards &= cards - 1
    _note(search, (1 << size) - 1, card_of(move))
    for _ in range(_MOST_TRIES):
        if search.count == 0:
            break
        search.count -= 1
        if _try_each_play(state, rules, search, search.left[search.count], search.requirement[search.count]):
            return True
    return False


@kernel
def _try_each_play(state: State, rules: Rules, search: _Search, left: int, requirement: int) -> bool:
    if _try_plays(state, rules, search, left, rules.cards[requirement].answered_by):
        return True
    places = left
    while places:
        place = lowest_bit(places)
        if has(rules.alterations, search.hand[place]):
            leeway = skill_of(state, rules, state.active).leeway
            partners = altered_answers(rules, requirement, search.hand[place], leeway)
            if _try_plays(state, rules, search, left ^ 1 << place, partners):
                return True
        places &= places - 1
    return False


@kernel
def _try_plays(state: State, rules: Rules, search: _Search, left: int, playable: int) -> bool:
    """Whether one of these cards is the last; those that keep the turn are noted to be followed up."""
    keeping = (
        rules.returning | int(rules.master_expert_leads and skill_of(state, rules, state.active).plays_again) << MASTER
    )
    places = left
    while places:
        place = lowest_bit(places)
        card = search.hand[place]
        if has(playable, card):
            if left == 1 << place:
                return True
            if has(keeping, card):
                _note(search, left ^ 1 << place, card)
        places &= places - 1
    return False
