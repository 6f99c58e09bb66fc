"""Which moves are legal."""

from sim.games.mining_war.components import Rules
from sim.games.mining_war.moves import MAX_MOVES, Action, move_of, target_at
from sim.games.mining_war.play.combat import distinct_slots, exposed, opposing_sides, ready_attackers
from sim.games.mining_war.play.turns import hackable
from sim.games.mining_war.state import MAX_COST, MAX_FIGHTERS, MAX_SEATS, POOL_SLOT, SLOTS, Phase, State
from sim.language.kernels import bits, kernel, lowest_bit
from sim.language.records import Array

_ROOM_FOR_A_TARGET = MAX_MOVES - 2 * MAX_FIGHTERS - 1
_ROOM_FOR_A_SPELL = MAX_MOVES - MAX_SEATS * SLOTS
_BEYOND_ANY_SOURCE = 1 << SLOTS


@kernel
def _list_sources(moves: Array, count: int, action: int, sources: int, target: int) -> int:
    while sources:
        moves[count] = move_of(action, lowest_bit(sources), target)
        count += 1
        sources &= sources - 1
    return count


@kernel
def _list_few(moves: Array, count: int, action: int, sources: int, target: int, few: int) -> int:
    """The same, but the first few are written whether or not they exist, which is faster than a wrong branch."""
    for _ in range(few):
        moves[count] = move_of(action, lowest_bit(sources | _BEYOND_ANY_SOURCE), target)
        count += int(sources != 0)
        sources &= sources - 1
    return _list_sources(moves, count, action, sources, target)


@kernel
def _list_fights(state: State, rules: Rules, moves: Array, count: int, attackers: int) -> int:
    sides, multis = opposing_sides(state), attackers & state.seats[state.active].multis
    for seat in bits(sides):
        slots = distinct_slots(state.seats[seat]) & exposed(state.seats[seat])
        while slots and count <= _ROOM_FOR_A_TARGET:
            target = target_at(seat, lowest_bit(slots))
            slots &= slots - 1
            count = _list_few(moves, count, Action.ATTACK, attackers, target, 3)
            count = _list_few(moves, count, Action.MULTI, multis, target, 1)
    return count


@kernel
def _list_aimed_spells(state: State, rules: Rules, moves: Array, count: int, spells: int) -> int:
    deck = rules.decks[state.seats[state.active].deck]
    while spells and count <= _ROOM_FOR_A_SPELL:
        kind = lowest_bit(spells)
        spells &= spells - 1
        for seat in bits(opposing_sides(state) if deck.at_opponents >> kind & 1 else 1 << state.active):
            for slot in bits(distinct_slots(state.seats[seat]) & deck.aims[kind]):
                moves[count] = move_of(Action.AIM, kind, target_at(seat, slot))
                count += 1
    return count


@kernel
def _list_turn_moves(state: State, rules: Rules, moves: Array) -> int:
    player = state.seats[state.active]
    deck = rules.decks[player.deck]
    playable = player.hand.kinds & deck.affordable[min(state.funds, MAX_COST)]
    may_lay, may_deploy = (state.phase == Phase.RESOURCE) & (state.lays_left > 0), state.phase != Phase.COMBAT
    count = _list_few(moves, 0, Action.LAY, may_lay * (playable & deck.resources), 0, 1)
    moves[count] = move_of(Action.END, 0, 0)
    count = _list_few(moves, count + 1, Action.DEPLOY, may_deploy * (playable & deck.fighters), 0, 3)
    count = _list_few(moves, count, Action.CAST, playable & deck.unaimed, 0, 1)
    if ready_attackers(state):
        count = _list_fights(state, rules, moves, count, ready_attackers(state))
    return _list_aimed_spells(state, rules, moves, count, playable & deck.spells & ~deck.unaimed)


@kernel
def legal(state: State, rules: Rules, moves: Array) -> int:
    if Phase.RESOURCE <= state.phase <= Phase.COMBAT and not state.hacks:
        return _list_turn_moves(state, rules, moves)
    hand = state.seats[state.active].hand
    if state.phase == Phase.DISCARD and hand.size > rules.hand_limit:
        return _list_sources(moves, 0, Action.STASH, hand.kinds, 0)
    moves[0] = move_of(Action.PASS, 0, 0)
    if state.phase == Phase.DISCARD:
        return _list_sources(moves, 1, Action.DISCARD, hand.kinds, 0)
    if state.phase == Phase.DRAW:
        moves[1] = move_of(Action.DOUBLE_DRAW, 0, 0)
        return 2
    count = 1
    for victim in bits(hackable(state, rules)):
        moves[count] = move_of(Action.HACK, 0, target_at(victim, POOL_SLOT))
        count += 1
    return count
