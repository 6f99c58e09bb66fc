"""How a move is written as a number, and which moves are legal."""

from enum import IntEnum

from sim.game import NO_CARD
from sim.games.empire.state import (
    MAX_CARD_ROWS,
    MAX_EXCHANGES,
    MAX_SEATS,
    SKILLS,
    CounterAttack,
    MoreSkills,
    Phase,
    Rules,
    SatoshiPurge,
    Seat,
    State,
)
from sim.kernels import kernel, lowest_bit
from sim.records import Array


class Action(IntEnum):
    DRAW = 0  # from the deck
    TAKE = 1  # `card` from one's own holder `target`
    STORE = 2  # `card` on one's own holder `target`
    PASS = 3
    ALLOW = 4  # let an attack through
    OBLITERATE = 5
    # The rest reveal `card`.
    BUILD = 6
    LEARN = 7
    ATTACK = 8  # the holder `target` of `rival`
    HUNT = 9  # the learned card `target` of `rival`
    BLOCK = 10
    COUNTER = 11  # against the holder `target` of `rival`


_CARD_SHIFT, _TARGET_SHIFT, _RIVAL_SHIFT, _PART = 6, 12, 18, 63
# A card may be built, learned, stored on or played against each holder, or played against each learned card.
MAX_MOVES = 2 + MAX_CARD_ROWS * (2 + MAX_SEATS + MAX_EXCHANGES + (MAX_SEATS - 1) * MAX_CARD_ROWS)


@kernel
def move_of(action: int, card: int = 0, target: int = 0, rival: int = 0) -> int:
    return action | card << _CARD_SHIFT | target << _TARGET_SHIFT | rival << _RIVAL_SHIFT


@kernel
def action_of(move: int) -> int:
    return move & _PART


@kernel
def card_of(move: int) -> int:
    return move >> _CARD_SHIFT & _PART


@kernel
def target_of(move: int) -> int:
    return move >> _TARGET_SHIFT & _PART


@kernel
def rival_of(move: int) -> int:
    return move >> _RIVAL_SHIFT


@kernel
def move_kind(state: State, rules: Rules, move: int) -> int:
    return action_of(move)


@kernel
def move_card(state: State, rules: Rules, move: int) -> int:
    """A card that is only stored or taken back is not used: a blank one would do as well."""
    return card_of(move) if action_of(move) >= Action.BUILD else NO_CARD


@kernel
def skill_total(player: Seat) -> int:
    total = 0
    for skill in range(SKILLS):
        total += player.skills[skill]
    return total


@kernel
def usable_attacks(rules: Rules, attacker: Seat, defender: Seat) -> int:
    """The attack cards, held or not, for which the attacker has more skill than the defender."""
    if rules.more_skills == MoreSkills.TOTAL:
        return rules.attacks if skill_total(attacker) > skill_total(defender) else 0
    cards = 0
    for skill in range(SKILLS):
        cards |= rules.attacks_by_skill[skill] * (attacker.skills[skill] > defender.skills[skill])
    return cards


@kernel
def learnable_cards(state: State, rules: Rules) -> int:
    is_banned = state.purged and rules.satoshi_purge == SatoshiPurge.LASTING_BAN
    return rules.learnable & ~rules.meltdowns if is_banned else rules.learnable


@kernel
def meltdowns_of(rules: Rules, player: Seat) -> int:
    """Those that count for Nakamoto Obliterate: in the hand or learned."""
    count, cards = 0, rules.meltdowns & (player.in_hand | player.any_learned)
    while cards:
        count += player.hand[lowest_bit(cards)] + player.learned[lowest_bit(cards)]
        cards &= cards - 1
    return count


@kernel
def _offer(moves: Array, count: int, cards: int, action: int, target: int, rival: int) -> int:
    """Add one move for each of `cards`."""
    while cards:
        moves[count] = move_of(action, lowest_bit(cards), target, rival)
        count += 1
        cards &= cards - 1
    return count


@kernel
def _offer_strikes(state: State, moves: Array, count: int, cards: int, action: int, rival: int) -> int:
    if cards:
        defender = state.seats[rival]
        for place in range(defender.holder_count):
            if not defender.holders[place].locked:
                count = _offer(moves, count, cards, action, place, rival)
    return count


@kernel
def _draws(state: State, player: Seat, moves: Array) -> int:
    moves[0] = move_of(Action.DRAW)
    count = 1
    if state.stalled:
        return count
    for place in range(player.holder_count):
        holder = player.holders[place]
        if not holder.locked:
            faces = 0
            for coin in range(holder.count):
                faces |= 1 << holder.coins[coin]
            count = _offer(moves, count, faces, Action.TAKE, place, 0)
    return count


@kernel
def _uses(state: State, rules: Rules, moves: Array, cards: int) -> int:
    """Pass, or build or learn one of `cards`."""
    moves[0] = move_of(Action.PASS)
    count = _offer(moves, 1, cards & rules.exchanges, Action.BUILD, 0, 0)
    return _offer(moves, count, cards & learnable_cards(state, rules), Action.LEARN, 0, 0)


@kernel
def _actions(state: State, rules: Rules, player: Seat, moves: Array) -> int:
    hand = player.in_hand
    count = _uses(state, rules, moves, hand)
    for place in range(player.holder_count):
        if player.holders[place].count < player.holders[place].capacity:
            count = _offer(moves, count, hand, Action.STORE, place, 0)
    if hand & rules.attacks:
        for rival in range(rules.players):
            # Nobody has more skill than themselves.
            cards = hand & usable_attacks(rules, player, state.seats[rival])
            count = _offer_strikes(state, moves, count, cards, Action.ATTACK, rival)
    if hand & rules.head_hunters:
        for rival in range(rules.players):
            prey = state.seats[rival].any_learned if rival != state.active else 0
            while prey:
                count = _offer(moves, count, hand & rules.head_hunters, Action.HUNT, lowest_bit(prey), rival)
                prey &= prey - 1
    if rules.nakamoto_obliterate and meltdowns_of(rules, player) >= rules.meltdowns_to_obliterate:
        moves[count] = move_of(Action.OBLITERATE)
        count += 1
    return count


@kernel
def _defences(state: State, rules: Rules, player: Seat, moves: Array) -> int:
    moves[0] = move_of(Action.ALLOW)
    count = _offer(moves, 1, player.in_hand & rules.blockers, Action.BLOCK, 0, 0)
    if not rules.knives_out or state.attack.is_hunt:
        return count
    cards = usable_attacks(rules, player, state.seats[state.attack.attacker])
    if rules.counter_attack == CounterAttack.NO_SKILL_TEST:
        cards = rules.attacks
    elif rules.counter_attack == CounterAttack.SKULLDUGGERY_REFLECTS:
        cards |= rules.blockers
    return _offer_strikes(state, moves, count, player.in_hand & cards, Action.COUNTER, state.attack.attacker)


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
