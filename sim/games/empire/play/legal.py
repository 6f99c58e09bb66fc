"""Which moves are legal."""

from sim.games.empire.components import CounterAttack, Rules, SatoshiPurge
from sim.games.empire.moves import CARD_SHIFT, FEW, PAIR, SEVERAL, TARGET_SHIFT, Action, move_of
from sim.games.empire.play.piles import attacks_with_a_target, seat_after
from sim.games.empire.state import MAX_CARD_ROWS, MAX_SEATS, Phase, Seat, State
from sim.language.kernels import bit_count, bits, has, kernel, lowest_bit
from sim.language.records import Array


@kernel
def learnable_cards(state: State, rules: Rules) -> int:
    is_banned = state.purged and rules.satoshi_purge == SatoshiPurge.LASTING_BAN
    return rules.learnable & ~rules.meltdowns if is_banned else rules.learnable


@kernel
def meltdowns_of(rules: Rules, player: Seat) -> int:
    """Those that count for Nakamoto Obliterate: in the hand or learned."""
    count = 0
    for card in bits(rules.meltdowns & (player.in_hand | player.any_learned)):
        count += player.hand[card] + player.learned[card]
    return count


@kernel
def _offer(moves: Array, count: int, move: int, shift: int, options: int, batch: int) -> int:
    """Add `move` once for each bit of `options`, as its card or its target.

    Moves are written `batch` at a time and the surplus is overwritten later, since a loop that mostly runs just
    once is far faster than one of varying length.
    """
    end = count + bit_count(options)
    while True:
        for place in range(batch):
            moves[count + place] = move | lowest_bit(options | 1 << MAX_CARD_ROWS) << shift
            options &= options - 1
        if not options:
            return end
        count += batch


@kernel
def _offer_cards(moves: Array, count: int, action: int, cards: int, target: int, batch: int) -> int:
    return _offer(moves, count, move_of(action, 0, target), CARD_SHIFT, cards, batch)


@kernel
def _offer_targets(moves: Array, count: int, action: int, card: int, targets: int, rival: int) -> int:
    return _offer(moves, count, move_of(action, card, 0, rival), TARGET_SHIFT, targets, PAIR)


@kernel
def _draws(state: State, player: Seat, moves: Array) -> int:
    moves[0] = move_of(Action.DRAW)
    count = 1
    for place in bits(0 if state.stalled else player.unlocked):
        count = _offer_cards(moves, count, Action.TAKE, player.holders[place].faces, place, FEW)
    return count


@kernel
def _uses(state: State, rules: Rules, moves: Array, cards: int) -> int:
    """Pass, or build or learn one of `cards`."""
    moves[0] = move_of(Action.PASS)
    count = _offer_cards(moves, 1, Action.BUILD, cards & rules.exchanges, 0, 1)
    return _offer_cards(moves, count, Action.LEARN, cards & learnable_cards(state, rules), 0, FEW)


@kernel
def _actions(state: State, rules: Rules, player: Seat, moves: Array) -> int:
    hand = player.in_hand
    count = _uses(state, rules, moves, hand)
    for place in bits(player.with_room):
        count = _offer_cards(moves, count, Action.STORE, hand, place, SEVERAL)
    # Rivals come clockwise, so that a script that takes the first of equal moves picks on no seat in particular.
    for card in bits(hand & attacks_with_a_target(player)):
        for step in range(1, MAX_SEATS):
            rival = seat_after(state.active, step)
            targets = state.seats[rival].unlocked * has(player.attacks_on[rival], card)
            count = _offer_targets(moves, count, Action.ATTACK, card, targets, rival)
    for card in bits(hand & rules.head_hunters):
        for step in range(1, MAX_SEATS):
            rival = seat_after(state.active, step)
            count = _offer_targets(moves, count, Action.HUNT, card, state.seats[rival].any_learned, rival)
    if rules.nakamoto_obliterate and meltdowns_of(rules, player) >= rules.meltdowns_to_obliterate:
        moves[count] = move_of(Action.OBLITERATE)
        count += 1
    return count


@kernel
def _defences(state: State, rules: Rules, player: Seat, moves: Array) -> int:
    moves[0] = move_of(Action.ALLOW)
    count = _offer_cards(moves, 1, Action.BLOCK, player.in_hand & rules.blockers, 0, 1)
    if not rules.knives_out or state.attack.is_hunt:
        return count
    attacker = state.attack.attacker
    cards = rules.attacks if rules.counter_attack == CounterAttack.NO_SKILL_TEST else player.attacks_on[attacker]
    cards = (cards | rules.blockers) & player.in_hand
    targets = state.seats[attacker].unlocked
    for card in bits(cards):
        count = _offer_targets(moves, count, Action.COUNTER, card, targets, attacker)
    return count


@kernel
def legal(state: State, rules: Rules, moves: Array) -> int:
    player = state.seats[state.active]
    if state.phase == Phase.DRAW:
        return _draws(state, player, moves)
    if state.phase == Phase.ACTION:
        return _actions(state, rules, player, moves)
    if state.phase == Phase.DEFENCE:
        return _defences(state, rules, player, moves)
    return _uses(state, rules, moves, 1 << state.spoils)
