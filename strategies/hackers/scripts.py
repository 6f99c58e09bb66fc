"""The two scripts: one that plays whatever it can, and one that weighs every move."""

from sim.games.hackers.state import (
    MASTER,
    Action,
    Phase,
    Rules,
    Seat,
    Skill,
    State,
    action_of,
    card_of,
    has,
    move_of,
    second_of,
)
from sim.games.hackers.supply import cards_left
from sim.kernels import bit_count, kernel
from sim.records import Array
from sim.streams import Stream, below, uniform
from strategies.hackers.draft import pick_skill
from strategies.hackers.habits import Habits, Impulse
from strategies.hackers.hand import Shape, cover_value, effect_value, keep_value, read_hand
from strategies.hackers.odds import Count, count_cards
from strategies.hackers.outcomes import (
    backdoor_value,
    can_follow,
    hack_cost,
    hack_gain,
    malice_value,
    may_want_hack,
    passing_value,
)
from strategies.hackers.runs import LONGEST_RUN, starts_winning_run

_ACCESS = 1000.0
_WORST = -1e9
_TAKE_HACK = move_of(Action.TAKE_HACK)


@kernel
def play_anything(state: State, rules: Rules, moves: Array, impulse: Impulse, stream: Stream) -> int:
    for place in range(len(moves)):
        if action_of(moves[place]) in (Action.TAKE_HACK, Action.DECLINE):
            if len(moves) == 1 or uniform(stream) < impulse.give_up:
                return moves[place]
            other = below(stream, len(moves) - 1)
            return moves[other + (other >= place)]
    return moves[below(stream, len(moves))]


@kernel
def weigh_moves(state: State, rules: Rules, moves: Array, habits: Habits, stream: Stream) -> int:
    me = state.seats[state.active]
    skill = rules.skills[me.skill]
    if state.phase != Phase.TURN:
        return _react(state, rules, moves, habits, stream)
    # The hack is listed last, and is seldom wanted: without it there is often nothing to weigh.
    skips_hack = moves[len(moves) - 1] == _TAKE_HACK and not may_want_hack(rules, me, skill)
    options = len(moves) - skips_hack
    if options == 1 and not has(rules.returning | 1 << MASTER, card_of(moves[0])):
        return moves[0]
    shape, count = Shape(), Count()
    count_cards(state, rules, habits, me, count)
    read_hand(state, rules, habits, me, skill, shape)
    best, best_value = moves[len(moves) - 1], -hack_cost(rules, habits, state.pile_size) if skips_hack else _WORST
    for place in range(options):
        move = moves[place]
        if action_of(move) == Action.PLAY or action_of(move) == Action.ALTER:
            value = _play_value(state, rules, habits, me, skill, shape, count, move)
        else:
            value = _other_value(state, rules, habits, me, skill, action_of(move))
        if value > best_value:
            best, best_value = move, value
    return best


@kernel
def _play_value(
    state: State, rules: Rules, habits: Habits, me: Seat, skill: Skill, shape: Shape, count: Count, move: int
) -> float:
    card, shed = card_of(move), 1
    value = 1 - cover_value(rules, habits, shape, card)
    if has(shape.special, card):
        value -= effect_value(rules, habits, me, skill, card)
        if has(rules.malicious, card):
            value += malice_value(state, rules, habits, skill, rules.cards[card])
    if action_of(move) == Action.ALTER:
        shed = 2
        value += habits.pair_up - cover_value(rules, habits, shape, second_of(move))
    if shed == me.size:
        return _ACCESS + value
    pile = state.pile_size + shed
    if not has(shape.keeping | 1 << MASTER, card):
        return value + passing_value(state, rules, habits, me, count, rules.cards[card], pile)
    if not has(shape.keeping, card):
        return value - habits.keep_master
    return value + _staying_value(state, rules, habits, me, skill, shape, move, pile)


@kernel
def _staying_value(
    state: State, rules: Rules, habits: Habits, me: Seat, skill: Skill, shape: Shape, move: int, pile: int
) -> float:
    """The value of a play after which the player is active again."""
    card = card_of(move)
    left = cards_left(me, card)
    if action_of(move) == Action.ALTER:
        alteration = second_of(move)
        left &= ~(int(me.copies[alteration] == 1 + (alteration == card)) << alteration)
    if card != MASTER and not can_follow(rules, skill, card, left):
        return -habits.self_hack - habits.dread * rules.penalty[pile]
    turn_enders = bit_count(left & ~(shape.keeping | rules.alterations))
    if turn_enders <= 1 and me.size <= LONGEST_RUN and starts_winning_run(state, rules, move):
        return _ACCESS
    if card == MASTER:
        return -habits.keep_master
    return habits.spare * (left & rules.cards[card].same_number != 0) - habits.keep_returning


@kernel
def _other_value(state: State, rules: Rules, habits: Habits, me: Seat, skill: Skill, action: int) -> float:
    if action == Action.TAKE_HACK:
        return hack_gain(state, rules, habits, me, skill) - hack_cost(rules, habits, state.pile_size)
    if action == Action.SHOW_SET:
        return 2 * _ACCESS
    drawn = skill.backdoor_draw if action == Action.SHORT_BACKDOOR else rules.backdoor_draw[me.size]
    return backdoor_value(state, rules, habits, me, drawn)


@kernel
def _react(state: State, rules: Rules, moves: Array, habits: Habits, stream: Stream) -> int:
    """Never declines to shed cards, and gives up those that the hand misses least."""
    if state.phase == Phase.DRAFT:
        return pick_skill(rules, moves, habits, stream)
    me, shape = state.seats[state.active], Shape()
    skill = rules.skills[me.skill]
    read_hand(state, rules, habits, me, skill, shape)
    best, least_loss = moves[0], -_WORST
    for move in moves:
        if action_of(move) == Action.SHORT_HAND:
            return move
        if action_of(move) != Action.DECLINE:
            loss = keep_value(rules, habits, me, skill, shape, card_of(move))
            if action_of(move) == Action.FIREWALL:
                loss += keep_value(rules, habits, me, skill, shape, second_of(move))
            if loss < least_loss:
                best, least_loss = move, loss
    return best
