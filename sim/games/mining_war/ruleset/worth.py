"""A rough value for any card, in resources, from what it does and never from its name or cost.

It decides nothing in the rules: the standing and the strategies use it.
"""

import math

from sim.games.mining_war.components import CardRules
from sim.games.mining_war.ruleset.vocabulary import ENEMY_SLOTS, Target, Trigger, What
from sim.games.mining_war.state import POOL
from sim.rules.effects import NONE, Effect, scaled

_TYPICAL_COUNT = 3
_TURNS_IN_PLAY = 2
_TURNS_WITH_BONUS = 5
_POINT_WORTH = {What.REPAIR: 0.2, What.BOOST: 0.4, What.DRAW: 1.0, What.MINE: 0.5, What.FIREWALL: 1.5}
_DAMAGE_WORTH = {
    Target.OWN_POOL: -0.2,
    Target.ENEMY_POOLS: 0.3,
    Target.ALL_POOLS: 0.15,
    Target.ALL_ENEMY_FIGHTERS: 1.5,
    Target.ALL_FIGHTERS: 0.8,
    Target.ANY_ENEMY: 0.7,
    Target.ENEMY_FIGHTER: 0.6,
    Target.ENEMY_BASE: 0.4,
    Target.ENEMY_FIREWALL: 0.25,
}
_DAMAGE_THAT_DESTROYS = 7


def _typical_amount(effect: Effect) -> int:
    return effect.amount if effect.per == NONE else scaled(effect, max(_TYPICAL_COUNT, effect.each))


def pool_damage(card: CardRules) -> int:
    """What the card's ability can deal to an opposing Pool."""
    return sum(
        _typical_amount(effect) * (_TURNS_IN_PLAY if effect.trigger == Trigger.EACH_TURN else 1)
        for effect in card.ability.effects[: card.ability.count]
        if effect.what == What.DAMAGE and ENEMY_SLOTS[effect.target] & POOL
    )


def _effect_worth(effect: Effect) -> float:
    amount = _typical_amount(effect)
    chance = 1.0 if effect.test == NONE else 0.6
    if effect.what in (What.DAMAGE, What.DESTROY):
        damage = amount if effect.what == What.DAMAGE else _DAMAGE_THAT_DESTROYS
        return chance * damage * _DAMAGE_WORTH[Target(effect.target)]
    reach = _TYPICAL_COUNT if effect.target == Target.ALL_OWN_FIGHTERS else 1
    return chance * amount * reach * _POINT_WORTH.get(What(effect.what), 0.0)


def _ability_worth(card: CardRules, turns: int) -> float:
    effects = card.ability.effects[: card.ability.count]
    return sum(_effect_worth(effect) * (turns if effect.trigger == Trigger.EACH_TURN else 1) for effect in effects)


def bonus_worth(bonus: CardRules) -> float:
    return _ability_worth(bonus, _TURNS_WITH_BONUS)


def card_worth(card: CardRules) -> float:
    punch = card.damage * (0.3 + 0.7 * card.range) * (0.4 if card.building else 1.15 if card.multi else 1.0)
    toughness = card.health * (0.7 if card.fragile else 1.0)
    body = 0.5 * math.sqrt(punch * toughness) + 0.25 * punch + (0.2 if card.building else 0.1) * toughness
    return body + 0.2 * card.hack + _ability_worth(card, _TURNS_IN_PLAY)
