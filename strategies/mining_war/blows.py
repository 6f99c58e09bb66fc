"""What one attack or spell would do to a card."""

from sim.games.mining_war.abilities import amount_of
from sim.games.mining_war.combat import free_damage
from sim.games.mining_war.state import MAX_AMOUNT, POOL_CARD, POOL_SLOT, CardRules, Rules, State, Unit
from sim.games.mining_war.vocabulary import Target, What
from sim.kernels import kernel
from strategies.mining_war.style import Style

_SPARE_SPELL = 0.3  # the share of its price that a spell keeps when holding it has little point


@kernel
def damage_dealt(attacker: Unit, damage: int, defender: Unit) -> int:
    """The most that the attacker deals in a fight, at this much damage a blow."""
    if free_damage(defender, defender.damage, attacker) >= attacker.health:
        return 0
    return free_damage(attacker, damage, defender) + damage


@kernel
def damage_taken(attacker: Unit, damage: int, defender: Unit, health: int) -> int:
    """What comes back from a defender that has this much health left."""
    if free_damage(attacker, damage, defender) >= health:
        return 0
    return free_damage(defender, defender.damage, attacker) + defender.damage


@kernel
def aimed_damage(state: State, rules: Rules, spell: CardRules) -> int:
    total = 0
    for clause in range(spell.ability.count):
        effect = spell.ability.effects[clause]
        if effect.target >= Target.ANY_ENEMY:
            amount = amount_of(state, rules, effect, 1)
            total += amount * MAX_AMOUNT if effect.what == What.DESTROY else amount
    return total


@kernel
def spell_price(state: State, rules: Rules, style: Style, spell: CardRules) -> float:
    """A spell is cheap when the hand is full, when it alone blocks the double draw, or when the deck has run out."""
    seat = state.seats[state.active]
    is_spare = seat.hand.size > rules.hand_limit or seat.hand.size == 1 or seat.library_size == 0
    return style.hold * max(spell.worth, 0.0) * (_SPARE_SPELL if is_spare else 1.0)


@kernel
def point_gain(state: State, rules: Rules, style: Style, player: int) -> float:
    """The gain from a point of lasting damage to a player's base."""
    left = state.seats[player].units[POOL_SLOT].health / rules.cards[POOL_CARD].health
    return style.face * (1.0 + style.focus * (1.0 - left))
