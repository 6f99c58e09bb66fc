"""The two scripts: one that plays whatever it can, and one that weighs every move."""

from sim.games.hackers.state import MASTER, Action, Rules, State, action_of, card_of, has, second_of, skill_of
from sim.games.hackers.supply import cards_left
from sim.kernels import kernel
from sim.records import Array
from sim.streams import Stream, below, uniform
from strategies.hackers.draft import skill_value
from strategies.hackers.habits import Habits, Impulse
from strategies.hackers.odds import Outlook, keeps_turn, survey
from strategies.hackers.runs import LONGEST_RUN, starts_winning_run
from strategies.hackers.values import (
    backdoor_value,
    hack_value,
    keep_value,
    malice_value,
    passing_value,
    staying_value,
)

_ACCESS = 1000.0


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
    outlook = Outlook()
    survey(state, rules, habits, outlook)
    best, best_value = moves[0], -_ACCESS
    for move in moves:
        action = action_of(move)
        if action == Action.PLAY or action == Action.ALTER:
            value = _play_value(state, rules, habits, outlook, move)
        elif action == Action.TAKE_HACK:
            value = hack_value(state, rules, habits)
        elif action == Action.DRAFT:
            value = skill_value(rules, card_of(move)) + habits.draft_whim * uniform(stream)
        else:
            value = _other_value(state, rules, habits, outlook, move)
        if value > best_value:
            best, best_value = move, value
    return best


@kernel
def _play_value(state: State, rules: Rules, habits: Habits, outlook: Outlook, move: int) -> float:
    me, card = state.seats[state.active], card_of(move)
    shed, left = 1, cards_left(me, card)
    value = -keep_value(state, rules, habits, outlook, card)
    if action_of(move) == Action.ALTER:
        alteration = second_of(move)
        shed = 2
        left &= ~(int(me.copies[alteration] == 1 + (alteration == card)) << alteration)
        value -= keep_value(state, rules, habits, outlook, alteration)
    if has(rules.malicious, card):
        value += malice_value(state, rules, habits, card)
    if shed == me.size:
        return _ACCESS + value
    pile = state.pile_size + shed
    if has(keeps_turn(state, rules), card):
        if outlook.bound <= 1 and me.size <= LONGEST_RUN and starts_winning_run(state, rules, move):
            return _ACCESS + value
        return shed + value + staying_value(state, rules, habits, card, left, pile)
    if card == MASTER:
        return shed + value + habits.reveal
    return shed + value + passing_value(state, rules, habits, outlook, card, pile)


@kernel
def _other_value(state: State, rules: Rules, habits: Habits, outlook: Outlook, move: int) -> float:
    me, skill = state.seats[state.active], skill_of(state, rules, state.active)
    action, card = action_of(move), card_of(move)
    if action == Action.BACKDOOR:
        return backdoor_value(state, rules, habits, rules.backdoor_draw[me.size])
    if action == Action.SHORT_BACKDOOR:
        return backdoor_value(state, rules, habits, skill.backdoor_draw)
    if action == Action.DECLINE:
        return -_ACCESS / 2
    if action == Action.DISCARD:
        return -keep_value(state, rules, habits, outlook, card)
    if action == Action.FIREWALL:
        twin = second_of(move)
        return -keep_value(state, rules, habits, outlook, card) - keep_value(state, rules, habits, outlook, twin)
    return 2 * _ACCESS  # a set, or a shorter new hand
