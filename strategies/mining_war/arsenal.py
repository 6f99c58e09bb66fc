"""All that the player could still throw at an opposing card this turn, in one form for fighters and spells.

Prices are whole numbers of `GRAIN`ths of a resource, so that the planner's inner loop needs no branches.
"""

from typing import Annotated

from sim.games.mining_war.components import CardRules, Rules
from sim.games.mining_war.moves import Action, move_of
from sim.games.mining_war.play.abilities import amount_of
from sim.games.mining_war.play.combat import ready_attackers
from sim.games.mining_war.play.piles import card_of
from sim.games.mining_war.ruleset.vocabulary import Target, What
from sim.games.mining_war.state import FIRST_FIGHTER_SLOT, MAX_AMOUNT, POOL, POOL_CARD, State
from sim.language.kernels import kernel, lowest_bit
from sim.language.records import Int8, Int16, Record
from strategies.mining_war.spells import other_effects
from strategies.mining_war.style import DECISIVE, SOFTENING, Style
from strategies.mining_war.worth import spell_price

GRAIN = 256
MAX_WEAPONS = 16  # more wait until some of these are used
ANY_FIGHTER = 1 << FIRST_FIGHTER_SLOT
UNPROTECTED = ANY_FIGHTER << 1


class Weapon(Record):
    move: int  # without its target
    price: int  # of using it at all
    death_price: int  # further, if the defender destroys it
    wound_price: Int16  # further, for each point of damage that it takes
    damage: Int16
    health: Int16
    hits: Int16  # the base slots that it can be aimed at, ANY_FIGHTER, or whatever is UNPROTECTED
    range: Int8
    cost: Int8
    is_fighter: Int8
    token: Int8  # shared by a fighter's plain and MULTI attacks, since only one can be made


class Arsenal(Record):
    count: int
    siege: int  # no less than all that the weapons could deal to base cards
    most: int  # the same for any one card with a range of at least 1; for range 0, twice this
    hits: int
    weapons: Annotated[list[Weapon], (MAX_WEAPONS,)]


@kernel
def in_grains(resources: float) -> int:
    return int(resources * GRAIN)


@kernel
def _add_fighter(arsenal: Arsenal, state: State, rules: Rules, slot: int, action: int, token: int) -> None:
    unit, weapon = state.seats[state.active].units[slot], arsenal.weapons[arsenal.count]
    card = rules.cards[unit.card]
    weapon.move, weapon.token, weapon.hits, weapon.is_fighter = move_of(action, slot, 0), token, UNPROTECTED, 1
    weapon.damage, weapon.range, weapon.health = unit.damage, unit.range, unit.health
    if action == Action.MULTI:
        weapon.damage *= rules.multi_factor
        # A grain less, so that a fighter that is doomed anyway doubles.
        weapon.price = in_grains(card.worth) - 1
    else:
        weapon.death_price = in_grains(card.worth)
        if card.fragile:
            weapon.wound_price = max(0, min(int(SOFTENING * weapon.death_price / card.health), MAX_AMOUNT))
    # MULTI replaces the plain attack, which is counted already.
    added = weapon.damage - unit.damage * (action == Action.MULTI)
    arsenal.siege += added * (1 + max(0, unit.range - rules.cards[POOL_CARD].range))
    arsenal.most += added * max(1, unit.range)
    arsenal.count += 1


@kernel
def _aimed_damage(state: State, rules: Rules, spell: CardRules) -> int:
    total = 0
    for clause in range(spell.ability.count):
        effect = spell.ability.effects[clause]
        if effect.target >= Target.ANY_ENEMY:
            total += amount_of(state, rules, effect, 1) * (MAX_AMOUNT if effect.what == What.DESTROY else 1)
    return min(total, MAX_AMOUNT)


@kernel
def _add_spell(arsenal: Arsenal, state: State, rules: Rules, style: Style, kind: int) -> None:
    player, move = state.seats[state.active], move_of(Action.AIM, kind, 0)
    spell = card_of(rules, player, kind)
    damage, slots = _aimed_damage(state, rules, spell), rules.decks[player.deck].aims[kind]
    price = spell_price(state, rules, style, spell)
    if spell.ability.count > 1:
        price -= max(-DECISIVE, min(other_effects(state, rules, style, spell, move)[0], DECISIVE))
    for copy in range(min(player.hand.copies[kind], MAX_WEAPONS - arsenal.count)):
        if (copy + 1) * spell.cost > state.funds:
            break
        weapon = arsenal.weapons[arsenal.count]
        weapon.move, weapon.token, weapon.hits = move, arsenal.count, slots & (UNPROTECTED - 1)
        weapon.damage, weapon.health, weapon.cost, weapon.price = damage, 1, spell.cost, in_grains(price)
        arsenal.siege += damage * (slots & POOL)
        arsenal.most += damage
        arsenal.hits |= weapon.hits
        arsenal.count += 1


@kernel
def gather(arsenal: Arsenal, state: State, rules: Rules, style: Style, aimed_spells: int) -> None:
    player, attackers = state.seats[state.active], ready_attackers(state)
    while aimed_spells:
        _add_spell(arsenal, state, rules, style, lowest_bit(aimed_spells))
        aimed_spells &= aimed_spells - 1
    while attackers and arsenal.count < MAX_WEAPONS - 1:
        slot, token = lowest_bit(attackers), arsenal.count
        attackers &= attackers - 1
        _add_fighter(arsenal, state, rules, slot, Action.ATTACK, token)
        if player.multis >> slot & 1:
            _add_fighter(arsenal, state, rules, slot, Action.MULTI, token)
    if attackers:
        arsenal.siege += MAX_AMOUNT
