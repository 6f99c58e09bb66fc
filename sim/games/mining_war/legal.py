"""The legal moves. Those with the same target stand together."""

from sim.games.mining_war.combat import exposed, ready_attackers
from sim.games.mining_war.moves import MAX_MOVES, Action, encode, target_at
from sim.games.mining_war.state import (
    FIGHTERS,
    FIREWALLS,
    MAX_COST,
    MAX_DECK_KINDS,
    MAX_FIGHTERS,
    MIDDLE,
    POOL,
    POOL_SLOT,
    Aims,
    Phase,
    Rules,
    Seat,
    State,
)
from sim.games.mining_war.turn import hackable
from sim.kernels import kernel, lowest_bit
from sim.records import Array

_ROOM_FOR_A_TARGET = MAX_MOVES - 2 * MAX_FIGHTERS - MAX_DECK_KINDS


@kernel
def _list_sources(moves: Array, count: int, action: int, sources: int, target: int) -> int:
    while sources:
        moves[count] = encode(action, lowest_bit(sources), target)
        count += 1
        sources &= sources - 1
    return count


@kernel
def _list_targets(moves: Array, count: int, player: int, slots: int, attackers: int, multis: int, spells: int) -> int:
    if not attackers | spells:
        return count
    while slots and count <= _ROOM_FOR_A_TARGET:
        target = target_at(player, lowest_bit(slots))
        count = _list_sources(moves, count, Action.ATTACK, attackers, target)
        count = _list_sources(moves, count, Action.MULTI, attackers & multis, target)
        count = _list_sources(moves, count, Action.AIM, spells, target)
        slots &= slots - 1
    return count


@kernel
def _distinct_slots(seat: Seat) -> int:
    """Undamaged Firewalls are all alike, so the first stands for the rest."""
    intact = seat.in_play & FIREWALLS & ~seat.wounded
    return seat.in_play ^ (intact & (intact - 1))


@kernel
def _list_side(moves: Array, count: int, state: State, player: int, attackers: int, spells: int, aims: Aims) -> int:
    seat, multis = state.seats[player], state.seats[state.active].multis
    slots, front = _distinct_slots(seat), exposed(seat)
    if not spells & (aims.fighter | aims.firewall | aims.pool):
        return _list_targets(moves, count, player, slots & front, attackers, multis, 0)
    for layer, aimed in ((FIGHTERS, aims.fighter), (FIREWALLS, aims.firewall), (POOL, aims.pool)):
        able = attackers if front & layer else 0
        count = _list_targets(moves, count, player, slots & layer, able, multis, spells & aimed)
    return count


@kernel
def _list_turn_moves(state: State, rules: Rules, moves: Array) -> int:
    seat = state.seats[state.active]
    deck = rules.decks[seat.deck]
    playable = seat.hand.kinds & deck.affordable[min(state.funds, MAX_COST)]
    attackers, spells = ready_attackers(state), playable & deck.spells
    count = 0
    if state.phase == Phase.RESOURCE and state.lays_left:
        count = _list_sources(moves, count, Action.LAY, playable & deck.resources, 0)
    moves[count] = encode(Action.END, 0, 0)
    count += 1
    if state.phase != Phase.COMBAT:
        count = _list_sources(moves, count, Action.DEPLOY, playable & deck.fighters, 0)
    if spells:
        count = _list_sources(moves, count, Action.CAST, spells & deck.unaimed, 0)
        count = _list_side(moves, count, state, state.active, 0, spells, deck.at_own)
    if attackers | spells:
        neutrino = state.seats[MIDDLE].in_play
        count = _list_targets(moves, count, MIDDLE, neutrino, attackers, seat.multis, spells & deck.at_neutrino)
        opponents = state.alive & ~(1 << state.active)
        while opponents:
            count = _list_side(moves, count, state, lowest_bit(opponents), attackers, spells, deck.at_enemy)
            opponents &= opponents - 1
    return count


@kernel
def legal(state: State, rules: Rules, moves: Array) -> int:
    if Phase.RESOURCE <= state.phase <= Phase.COMBAT and not state.hacks:
        return _list_turn_moves(state, rules, moves)
    hand = state.seats[state.active].hand
    if state.phase == Phase.DISCARD and hand.size > rules.hand_limit:
        return _list_sources(moves, 0, Action.STASH, hand.kinds, 0)
    moves[0] = encode(Action.PASS, 0, 0)
    if state.phase == Phase.DISCARD:
        return _list_sources(moves, 1, Action.DISCARD, hand.kinds, 0)
    if state.phase == Phase.DRAW:
        moves[1] = encode(Action.DOUBLE_DRAW, 0, 0)
        return 2
    count, victims = 1, hackable(state, rules)
    while victims:
        moves[count] = encode(Action.HACK, 0, target_at(lowest_bit(victims), POOL_SLOT))
        count += 1
        victims &= victims - 1
    return count
