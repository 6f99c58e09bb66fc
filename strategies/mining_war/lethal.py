"""Seeing that an opponent can be eliminated this turn, whatever it costs."""

from sim.games.mining_war.components import Rules
from sim.games.mining_war.moves import Action, move_of, target_at
from sim.games.mining_war.play.combat import ready_attackers
from sim.games.mining_war.state import FIGHTERS, FIREWALLS, POOL_SLOT, State, Unit
from sim.language.kernels import bit_count, kernel, lowest_bit
from strategies.mining_war.baskets import best_burn
from strategies.mining_war.style import NO_MOVE, Style
from strategies.mining_war.worth import damage_dealt, next_in_turn


@kernel
def _hardest_blow(state: State, rules: Rules, slot: int, defender: Unit) -> int:
    player = state.seats[state.active]
    factor = rules.multi_factor if player.multis >> slot & 1 else 1
    return damage_dealt(player.units[slot], player.units[slot].damage * factor, defender)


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
def _break_through(state: State, rules: Rules, seat: int, burn: int) -> int:
    """The first attack of a run that clears every protector and leaves the Pool with at most `burn` health."""
    player, enemy = state.seats[state.active], state.seats[seat]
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
                plain = damage_dealt(player.units[attacker], player.units[attacker].damage, enemy.units[slot])
                action = Action.MULTI if plain < min(dealt, health) else Action.ATTACK
                first = move_of(action, attacker, target_at(seat, slot))
            attackers &= ~(1 << attacker)
            health -= dealt
    return first


@kernel
def _lethal_against(state: State, rules: Rules, style: Style, seat: int, spells: int) -> int:
    burn, spell = best_burn(state, rules, style, spells, state.funds)
    if burn < state.seats[seat].units[POOL_SLOT].health:
        return _break_through(state, rules, seat, int(burn))
    if rules.decks[state.seats[state.active].deck].unaimed >> spell & 1:
        return move_of(Action.CAST, spell, 0)
    return move_of(Action.AIM, spell, target_at(seat, POOL_SLOT))


@kernel
def lethal_move(state: State, rules: Rules, style: Style, spells: int, siege: int) -> int:
    """The first move of a turn that eliminates an opponent. `siege` bounds what fighters and aimed spells deal."""
    deck = rules.decks[state.seats[state.active].deck]
    opponents = state.alive & ~(1 << state.active)
    while opponents:
        seat = next_in_turn(state, opponents)
        opponents ^= 1 << seat
        if siege >= state.seats[seat].units[POOL_SLOT].health or spells & deck.burn & deck.unaimed:
            move = _lethal_against(state, rules, style, seat, spells & deck.burn)
            if move != NO_MOVE:
                return move
    return NO_MOVE
