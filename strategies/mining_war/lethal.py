"""Seeing that an opponent can be eliminated this turn, whatever it costs."""

from sim.games.mining_war.combat import ready_attackers
from sim.games.mining_war.moves import Action, encode, target_at
from sim.games.mining_war.state import FIGHTERS, FIREWALLS, POOL_SLOT, Rules, State, Unit
from sim.language.kernels import bit_count, kernel, lowest_bit
from strategies.mining_war.baskets import best_burn
from strategies.mining_war.blows import damage_dealt, next_in_turn
from strategies.mining_war.style import NO_MOVE, Style


@kernel
def _hardest_blow(state: State, rules: Rules, slot: int, defender: Unit) -> int:
    seat = state.seats[state.active]
    factor = rules.multi_factor if seat.multis >> slot & 1 else 1
    return damage_dealt(seat.units[slot], seat.units[slot].damage * factor, defender)


@kernel
def reach(state: State, rules: Rules, attackers: int, defender: Unit) -> int:
    """All that these fighters can deal to one card."""
    total = 0
    while attackers:
        total += _hardest_blow(state, rules, lowest_bit(attackers), defender)
        attackers &= attackers - 1
    return total


@kernel
def _best_fit(state: State, rules: Rules, attackers: int, defender: Unit, health: int) -> tuple[int, int]:
    """The weakest fighter that finishes the defender, or else the strongest, and its damage."""
    best, best_dealt = lowest_bit(attackers), 0
    while attackers:
        dealt = _hardest_blow(state, rules, lowest_bit(attackers), defender)
        if health <= dealt < best_dealt or best_dealt < min(dealt, health):
            best, best_dealt = lowest_bit(attackers), dealt
        attackers &= attackers - 1
    return best, best_dealt


@kernel
def _break_through(state: State, rules: Rules, player: int, burn: int) -> int:
    """The first attack of a run that clears every protector and leaves the Pool with at most `burn` health."""
    seat, enemy = state.seats[state.active], state.seats[player]
    attackers, standing, first = ready_attackers(state), enemy.in_play, NO_MOVE
    if bit_count(attackers) < bit_count(standing):
        return NO_MOVE
    while standing:
        slot = lowest_bit(standing & FIGHTERS or standing & FIREWALLS or standing)
        standing &= ~(1 << slot)
        health = enemy.units[slot].health - (burn if slot == POOL_SLOT else 0)
        while health > 0:
            if not attackers:
                return NO_MOVE
            attacker, dealt = _best_fit(state, rules, attackers, enemy.units[slot], health)
            if first == NO_MOVE:
                plain = damage_dealt(seat.units[attacker], seat.units[attacker].damage, enemy.units[slot])
                action = Action.MULTI if plain < min(dealt, health) else Action.ATTACK
                first = encode(action, attacker, target_at(player, slot))
            attackers &= ~(1 << attacker)
            health -= dealt
    return first


@kernel
def _lethal_against(state: State, rules: Rules, style: Style, player: int, spells: int) -> int:
    burn, spell = best_burn(state, rules, style, spells, state.funds)
    if burn < state.seats[player].units[POOL_SLOT].health:
        return _break_through(state, rules, player, int(burn))
    if rules.decks[state.seats[state.active].deck].unaimed >> spell & 1:
        return encode(Action.CAST, spell, 0)
    return encode(Action.AIM, spell, target_at(player, POOL_SLOT))


@kernel
def lethal_move(state: State, rules: Rules, style: Style, spells: int, siege: int) -> int:
    """The first move of a turn that eliminates an opponent. `siege` bounds what fighters and aimed spells deal."""
    deck = rules.decks[state.seats[state.active].deck]
    opponents = state.alive & ~(1 << state.active)
    while opponents:
        player = next_in_turn(state, opponents)
        opponents ^= 1 << player
        if siege >= state.seats[player].units[POOL_SLOT].health or spells & deck.burn & deck.unaimed:
            move = _lethal_against(state, rules, style, player, spells & deck.burn)
            if move != NO_MOVE:
                return move
    return NO_MOVE
