"""Which moves are legal."""

from sim.games.hackers.components import Rules, Skill, skill_of
from sim.games.hackers.moves import Action, move_of
from sim.games.hackers.play.access import may_discard
from sim.games.hackers.play.coded import altered_answers, backdoor_is_open
from sim.games.hackers.play.piles import cards_left
from sim.games.hackers.play.turns import largest_set
from sim.games.hackers.state import NEVER_EMPTY, Phase, Seat, State
from sim.language.kernels import bit_count, bits, kernel, lowest_bit
from sim.language.records import Array

_USUAL_PLAYS = 6


@kernel
def _list_each(moves: Array, count: int, action: int, cards: int, second: int) -> int:
    for card in bits(cards):
        moves[count] = move_of(action, card, second)
        count += 1
    return count


@kernel
def _list_plays(moves: Array, cards: int) -> int:
    """Fills a fixed number of places, needed or not: a loop that ends unpredictably costs more."""
    count = bit_count(cards)
    for place in range(_USUAL_PLAYS):
        moves[place] = move_of(Action.PLAY, lowest_bit(cards | NEVER_EMPTY), 0)
        cards &= cards - 1
    _list_each(moves, _USUAL_PLAYS, Action.PLAY, cards, 0)
    return count


@kernel
def _may_hold_set(player: Seat, skill: Skill) -> bool:
    return (skill.set_size > 0) & (skill.set_size <= player.size)


@kernel
def legal(state: State, rules: Rules, moves: Array) -> int:
    if state.phase != Phase.TURN:
        return _list_answers(state, rules, moves)
    player, skill = state.seats[state.active], skill_of(state, rules, state.active)
    count = _list_plays(moves, player.held & rules.cards[state.top].answered_by)
    count = _list_coded_plays(state, rules, moves, count)
    if _may_hold_set(player, skill) and not state.mid_turn and largest_set(rules, player) >= skill.set_size:
        moves[count] = move_of(Action.SHOW_SET, 0, 0)
        count += 1
    moves[count] = move_of(Action.TAKE_HACK, 0, 0)
    return count + (state.pile_size > 0)


@kernel
def _list_coded_plays(state: State, rules: Rules, moves: Array, count: int) -> int:
    player, skill = state.seats[state.active], skill_of(state, rules, state.active)
    for alteration in bits(player.held & rules.alterations):
        partners = cards_left(player, alteration) & altered_answers(rules, state.top, alteration, skill.leeway)
        count = _list_each(moves, count, Action.ALTER, partners, alteration)
    counted = state.pile_size if rules.backdoor_needs_pile else player.size
    for backdoor in bits(player.held & rules.backdoors & -int(counted > rules.lowest_backdoor)):
        if backdoor_is_open(state, rules, player, backdoor):
            moves[count] = move_of(Action.BACKDOOR, backdoor, 0)
            moves[count + 1] = move_of(Action.SHORT_BACKDOOR, backdoor, 0)
            count += 2 if 0 < skill.backdoor_draw < rules.backdoor_draw[player.size] else 1
    return count


@kernel
def _list_answers(state: State, rules: Rules, moves: Array) -> int:
    """The moves of every phase but a player's own turn."""
    player = state.seats[state.active]
    if state.phase == Phase.DRAFT:
        return _list_each(moves, 0, Action.DRAFT, player.offer, 0)
    count = 0
    if state.phase == Phase.NEW_HAND:
        moves[0] = move_of(Action.SHORT_HAND, 0, 0)
        count = 1
    elif state.phase == Phase.DISCARD:
        count = _list_each(moves, 0, Action.DISCARD, player.held, 0)
    elif may_discard(rules, player, 2):
        for card in bits(player.held & ~rules.plus_cards):
            count = _list_each(moves, count, Action.FIREWALL, player.held & rules.cards[card].twins, card)
    moves[count] = move_of(Action.DECLINE, 0, 0)
    return count + 1
