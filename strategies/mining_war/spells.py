"""The gain from the effects that are not aimed at an opposing card."""

from sim.games.mining_war.components import CardRules, Rules
from sim.games.mining_war.moves import slot_of
from sim.games.mining_war.play.abilities import amount_of, group_slots
from sim.games.mining_war.play.combat import exposed, ready_attackers
from sim.games.mining_war.ruleset.vocabulary import Target, What
from sim.games.mining_war.state import (
    FIGHTERS,
    FIREWALL_CARD,
    FIREWALLS,
    MAX_AMOUNT,
    MAX_FIREWALLS,
    POOL,
    POOL_SLOT,
    State,
    Unit,
)
from sim.language.kernels import bit_count, kernel, lowest_bit
from sim.rules.effects import Effect
from strategies.mining_war.lethal import reach
from strategies.mining_war.style import DECISIVE, SOFTENING, Style
from strategies.mining_war.worth import damage_dealt, kill_gain, point_gain


@kernel
def _brings_within_reach(state: State, rules: Rules, unit: Unit, damage: int) -> bool:
    """Whether the ready fighters could destroy the card after this damage, but not without it."""
    return 0 < unit.health - reach(state, rules, ready_attackers(state), unit) <= damage


@kernel
def _harm(state: State, rules: Rules, style: Style, seat: int, slots: int, damage: int) -> float:
    player, total = state.seats[seat], 0.0
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        unit = player.units[slot]
        if slot == POOL_SLOT and damage >= unit.health:
            total += 2 * DECISIVE if seat == state.active else DECISIVE
        elif slot == POOL_SLOT:
            total += (player.fragile & POOL) * damage * point_gain(state, rules, style, seat)
        elif damage >= unit.health:
            total += kill_gain(state, style, rules.cards[unit.card])
        elif seat != state.active and _brings_within_reach(state, rules, unit, damage):
            total += style.sweep * kill_gain(state, style, rules.cards[unit.card])
        elif player.fragile >> slot & 1:
            total += SOFTENING * rules.cards[unit.card].worth * damage / rules.cards[unit.card].health
    return -total if seat == state.active else total


@kernel
def _boost_gain(state: State, rules: Rules, style: Style, attacker: Unit, boost: int) -> float:
    """The best that the extra damage does: more damage to a base, or a kill that was out of this fighter's reach."""
    best, opponents = 0.0, state.alive & ~(1 << state.active)
    while opponents:
        seat = lowest_bit(opponents)
        opponents &= opponents - 1
        slots = exposed(state.seats[seat])
        while slots:
            slot = lowest_bit(slots)
            slots &= slots - 1
            defender = state.seats[seat].units[slot]
            plain = damage_dealt(attacker, attacker.damage, defender)
            boosted = damage_dealt(attacker, attacker.damage + boost, defender)
            if FIGHTERS >> slot & 1:
                if plain < defender.health <= boosted and defender.damage < attacker.health:
                    best = max(best, kill_gain(state, style, rules.cards[defender.card]))
                continue
            best = max(best, (boosted - plain) * point_gain(state, rules, style, seat))
            if slot == POOL_SLOT:
                if reach(state, rules, ready_attackers(state), defender) + boosted - plain >= defender.health:
                    return DECISIVE
    return best


@kernel
def _help(state: State, rules: Rules, style: Style, what: int, amount: int, slots: int) -> float:
    player, total = state.seats[state.active], 0.0
    slots &= ready_attackers(state) if what == What.BOOST else player.wounded & player.fragile
    while slots:
        unit = player.units[lowest_bit(slots)]
        slots &= slots - 1
        if what == What.BOOST:
            total += _boost_gain(state, rules, style, unit, amount)
        else:
            full = rules.cards[unit.card].health
            total += style.repair * min(amount, full - unit.health) * (2.0 - unit.health / full)
    return total


@kernel
def _effect_gain(state: State, rules: Rules, style: Style, effect: Effect, amount: int, move: int) -> float:
    player = state.seats[state.active]
    if effect.what == What.DRAW:
        room = max(rules.hand_limit + 1 - player.hand.size, 0)
        return style.draw * min(amount, player.library_size, room)
    if effect.what == What.FIREWALL:
        added = min(amount, MAX_FIREWALLS - bit_count(player.in_play & FIREWALLS))
        return style.repair * added * rules.cards[FIREWALL_CARD].health
    if effect.what == What.REPAIR or effect.what == What.BOOST:
        slots = 1 << slot_of(move) if effect.target >= Target.ANY_ENEMY else group_slots(state, effect, state.active)
        return _help(state, rules, style, effect.what, amount, slots)
    total, damage = 0.0, MAX_AMOUNT if effect.what == What.DESTROY else amount
    for seat in range(rules.players):
        total += _harm(state, rules, style, seat, group_slots(state, effect, seat), damage)
    return total


@kernel
def other_effects(state: State, rules: Rules, style: Style, spell: CardRules, move: int) -> tuple[float, int]:
    """The gain from all but the spell's aimed damage, and its cost less the resources that it mines."""
    gain, cost = 0.0, int(spell.cost)
    for clause in range(spell.ability.count):
        effect = spell.ability.effects[clause]
        amount = amount_of(state, rules, effect, 1)
        if effect.what == What.MINE:
            cost -= amount
        elif amount and not Target.ANY_ENEMY <= effect.target < Target.OWN_FIGHTER:
            gain += _effect_gain(state, rules, style, effect, amount, move)
    return gain, cost
