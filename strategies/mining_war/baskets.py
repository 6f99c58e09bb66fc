"""The best use of the resources at hand, for fighters or for damage to a Pool."""

from collections.abc import Callable

from sim.games.mining_war.components import CardRules, Rules
from sim.games.mining_war.play.abilities import amount_of
from sim.games.mining_war.play.piles import card_of
from sim.games.mining_war.ruleset.vocabulary import ENEMY_SLOTS, OWN_SLOTS, What
from sim.games.mining_war.state import MAX_COST, POOL, POOL_SLOT, State
from sim.language.kernels import kernel, lowest_bit
from strategies.mining_war.style import Style

NO_KIND = -1
Valuation = Callable[[State, Rules, Style, CardRules], float]


def _basket_by(value_of: Valuation) -> Callable[[State, Rules, Style, int, int], tuple[float, int]]:
    @kernel
    def basket(state: State, rules: Rules, style: Style, kinds: int, funds: int) -> tuple[float, int]:
        """The value of the best set of these cards that the funds pay for, and its dearest kind.

        Each kind is tried as the dearest, with the rest filled from there down.
        """
        player = state.seats[state.active]
        affordable = rules.decks[player.deck].affordable
        kinds &= affordable[min(funds, MAX_COST)]
        best, dearest = 0.0, NO_KIND
        while kinds:
            total, left, rest, copies = 0.0, funds, kinds, 0
            while rest:
                kind = lowest_bit(rest)
                card = card_of(rules, player, kind)
                value = value_of(state, rules, style, card)
                if value > 0:
                    total += value
                    left -= card.cost
                    copies += 1
                elif rest == kinds:
                    break
                if value <= 0 or copies == player.hand.copies[kind] or card.cost > left:
                    rest &= (rest - 1) & affordable[min(left, MAX_COST)]
                    copies = 0
            if total > best:
                best, dearest = total, lowest_bit(kinds)
            kinds &= kinds - 1
        return best, dearest

    return basket


@kernel
def _fighter_value(state: State, rules: Rules, style: Style, card: CardRules) -> float:
    taste = style.ranged * max(card.siege - card.damage, 0) + style.sturdy * card.health * (1 - card.fragile)
    # However slow, a fighter that does no harm is better deployed than held.
    return max(card.worth + taste - style.tempo * card.speed, min(card.worth, 0.1)) + style.body


@kernel
def _pool_damage(state: State, rules: Rules, style: Style, spell: CardRules) -> float:
    """A spell that would destroy the caster's own Pool counts for nothing."""
    total = recoil = 0
    for clause in range(spell.ability.count):
        effect = spell.ability.effects[clause]
        if effect.what == What.DAMAGE:
            amount = amount_of(state, rules, effect, 1)
            total += amount if ENEMY_SLOTS[effect.target] & POOL else 0
            recoil += amount if OWN_SLOTS[effect.target] & POOL else 0
    return float(total) if recoil < state.seats[state.active].units[POOL_SLOT].health else 0.0


best_fighters = _basket_by(_fighter_value)
best_burn = _basket_by(_pool_damage)
