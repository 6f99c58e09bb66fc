"""What one attack or spell would do to a card."""

import numpy as np

from sim.games.mining_war.components import CardRules, Rules
from sim.games.mining_war.play.combat import free_damage
from sim.games.mining_war.state import MAX_AMOUNT, POOL_CARD, POOL_SLOT, State, Unit
from sim.language.kernels import bit_count, kernel, lowest_bit
from strategies.mining_war.style import Style

SHARES = 1.0 / np.maximum(np.arange(MAX_AMOUNT + 1), 1)  # 1/n, since dividing is slow
_AMPLE_BURN = 2.0  # as a multiple of the Pool's health
_SPARE_SPELL = 0.3  # the share of its price that a spell keeps when holding it has little point


@kernel
def damage_dealt(attacker: Unit, damage: int, defender: Unit) -> int:
    """The most that the attacker deals in a fight, at this much damage a blow."""
    arrives = free_damage(defender, defender.damage, attacker) < attacker.health
    return arrives * (free_damage(attacker, damage, defender) + damage)


@kernel
def spell_price(state: State, rules: Rules, style: Style, spell: CardRules) -> float:
    """A spell is cheap when it alone blocks the double draw, or when the deck has run out."""
    player = state.seats[state.active]
    is_spare = player.hand.size == 1 or player.library_size == 0
    return style.hold * max(spell.worth, 0.0) * (_SPARE_SPELL if is_spare else 1.0)


@kernel
def kill_gain(state: State, style: Style, fighter: CardRules) -> float:
    worth = fighter.worth + style.threat * fighter.siege
    return worth * (style.kill / (1.0 + style.crowd * (bit_count(state.alive) - 2)))


@kernel
def _run_down(state: State, rules: Rules, seat: int) -> float:
    """The share of its health that a player's Pool has lost."""
    return 1.0 - state.seats[seat].units[POOL_SLOT].health * SHARES[rules.cards[POOL_CARD].health]


@kernel
def point_gain(state: State, rules: Rules, style: Style, seat: int) -> float:
    """The gain from a point of lasting damage to a player's base."""
    return style.face * (1.0 + style.focus * _run_down(state, rules, seat))


@kernel
def burn_gain(state: State, rules: Rules, style: Style, seat: int) -> float:
    """The same for a protected Pool: it is worth starting on only as far as the deck could finish it that way."""
    in_deck = rules.decks[state.seats[state.active].deck].pool_damage
    point = style.burn + style.scorch * _run_down(state, rules, seat)
    return point * min(in_deck * SHARES[state.seats[seat].units[POOL_SLOT].health], _AMPLE_BURN)


@kernel
def next_in_turn(state: State, seats: int) -> int:
    """Of these seats, the first after the active one. Ties broken by seat number would skew the seats' win rates."""
    return lowest_bit(seats >> state.active << state.active or seats)
