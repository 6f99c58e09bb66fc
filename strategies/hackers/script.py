"""The two scripts: one that plays whatever it can, and one that weighs every move."""

from sim.games.hackers.components import Rules, Skill
from sim.games.hackers.moves import Action, action_of, card_of, move_of, second_of
from sim.games.hackers.state import MASTER, Phase, Seat, State
from sim.language.kernels import bit_count, has, kernel
from sim.language.records import Array
from sim.language.streams import Stream, below, uniform
from strategies.hackers.draft import pick_skill
from strategies.hackers.hand import Shape, cards_after, cover_value, keep_value, read_hand
from strategies.hackers.outlook import Count, count_cards
from strategies.hackers.routine import can_pass_turn, routine_card
from strategies.hackers.runs import empties_hand, may_empty_hand
from strategies.hackers.style import Impulse, Style
from strategies.hackers.worth import (
    backdoor_value,
    hack_cost,
    hack_gain,
    passing_value,
    special_cards,
    special_value,
    staying_value,
    wants_hack,
)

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
def play(state: State, rules: Rules, moves: Array, habits: Style, stream: Stream) -> int:
    me = state.seats[state.active]
    skill = rules.skills[me.skill]
    if state.phase != Phase.TURN:
        return _react(state, rules, moves, habits, stream)
    # Moves are listed by kind: single cards in order, alterations, backdoors, a set, and the hack.
    last = len(moves) - 1
    options = moves[: len(moves) - (moves[last] == _TAKE_HACK and last > 0)]
    only_cards = action_of(options[len(options) - 1]) <= Action.ALTER and not wants_hack(
        state, rules, habits, me, skill
    )
    if only_cards & (len(options) == 1) and _is_safe(rules, me, options[0]):
        return options[0]
    if may_empty_hand(state, rules, me, skill):
        for move in options:
            if empties_hand(state, rules, me, skill, move):
                return move
    playable = me.held & rules.cards[state.top].answered_by
    if only_cards & can_pass_turn(rules, playable):
        card = routine_card(state, rules, habits, me, skill, playable)
        place = min(bit_count(playable & (1 << card) - 1), last)
        if moves[place] == move_of(Action.PLAY, card):  # unless some moves are withheld
            return moves[place]
    return _best_move(state, rules, moves, habits, me, skill)


@kernel
def _is_safe(rules: Rules, me: Seat, move: int) -> bool:
    """Whether the play surely leads into no self-hack."""
    card = card_of(move)
    return (not has(rules.returning, card)) | (cards_after(me, move) & rules.cards[card].answered_by != 0)


@kernel
def _best_move(state: State, rules: Rules, moves: Array, habits: Style, me: Seat, skill: Skill) -> int:
    shape, count = Shape(), Count()
    count_cards(state, rules, habits, me, count)
    read_hand(state, rules, habits, me, shape)
    best, best_value = moves[0], _WORST
    for move in moves:
        if action_of(move) == Action.PLAY or action_of(move) == Action.ALTER:
            value = _play_value(state, rules, habits, me, skill, shape, count, move)
        else:
            value = _other_value(state, rules, habits, me, skill, action_of(move))
        if value > best_value:
            best, best_value = move, value
    return best


@kernel
def _play_value(
    state: State, rules: Rules, habits: Style, me: Seat, skill: Skill, shape: Shape, count: Count, move: int
) -> float:
    card, pile = card_of(move), state.pile_size + 1
    value = 1 - cover_value(rules, habits, shape, card)
    if has(special_cards(rules, skill), card):
        value += special_value(state, rules, habits, me, skill, card)
    if action_of(move) == Action.ALTER:
        pile += 1
        value += habits.pair_up - cover_value(rules, habits, shape, second_of(move))
    if card == MASTER:
        return value - habits.keep_master
    if has(rules.returning, card):
        return value + staying_value(rules, habits, skill, card, cards_after(me, move), pile)
    return value + passing_value(state, rules, habits, me, count, rules.cards[card], pile)


@kernel
def _other_value(state: State, rules: Rules, habits: Style, me: Seat, skill: Skill, action: int) -> float:
    if action == Action.TAKE_HACK:
        return hack_gain(state, rules, habits, me, skill) - hack_cost(rules, habits, state.pile_size)
    if action == Action.SHOW_SET:
        return _ACCESS
    drawn = skill.backdoor_draw if action == Action.SHORT_BACKDOOR else rules.backdoor_draw[me.size]
    return backdoor_value(state, rules, habits, me, drawn)


@kernel
def _react(state: State, rules: Rules, moves: Array, habits: Style, stream: Stream) -> int:
    """Never declines to shed cards, and gives up those that the hand misses least."""
    if state.phase == Phase.DRAFT:
        return pick_skill(rules, moves, habits, stream)
    me, shape = state.seats[state.active], Shape()
    skill = rules.skills[me.skill]
    read_hand(state, rules, habits, me, shape)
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
