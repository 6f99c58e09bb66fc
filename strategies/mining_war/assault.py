"""Plans against one opposing card, made from a run of moves that all have it as their target.

A plan is its gain, its first move and the resources that it needs. The script has no memory and plans afresh after
every move; a plan that is under way only gets cheaper, so it is carried through.
"""

from sim.games.mining_war.moves import Action, action_of, seat_of, slot_of, source_of
from sim.games.mining_war.piles import card_of
from sim.games.mining_war.state import (
    FIGHTERS,
    MIDDLE,
    NEUTRINO_CARD,
    POOL_SLOT,
    FaceDown,
    Rules,
    State,
    Unit,
)
from sim.kernels import bit_count, kernel
from sim.records import Array
from strategies.mining_war.blows import aimed_damage, damage_dealt, damage_taken, point_gain, spell_price
from strategies.mining_war.spells import other_effects
from strategies.mining_war.style import DECISIVE, NO_MOVE, Style

Plan = tuple[float, int, int]

_EFFORT = 0.004  # for each point that an attack could deal, so that the smaller of two sufficient fighters goes
_HIDDEN_SIEGE = 3  # the guess for a face-down fighter
_SOFTENING = 0.5  # the share of a kill's gain that lasting damage to a fighter earns
_WASTE = 0.8  # the share of overkill on a Firewall that could have been used on the next
_SPELL_AT_FIREWALL = 0.6  # a spell could as well pass it


@kernel
def _spell_blow(state: State, rules: Rules, style: Style, move: int) -> tuple[int, float, int]:
    spell = card_of(rules, state.seats[state.active], source_of(move))
    price = spell_price(state, rules, style, spell)
    if spell.ability.count > 1:
        price -= other_effects(state, rules, style, spell, move)[0]
    return aimed_damage(state, rules, spell), price, int(spell.cost)


@kernel
def _blow(state: State, rules: Rules, style: Style, move: int, defender: Unit, health: int) -> tuple[int, float, int]:
    """The damage that a move deals to a defender with this much health, the worth it gives up, and its cost."""
    if action_of(move) == Action.AIM:
        return _spell_blow(state, rules, style, move)
    attacker = state.seats[state.active].units[source_of(move)]
    card, is_multi = rules.cards[attacker.card], action_of(move) == Action.MULTI
    damage = attacker.damage * (rules.multi_factor if is_multi else 1)
    dealt, taken = damage_dealt(attacker, damage, defender), damage_taken(attacker, damage, defender, health)
    lost = 1.0 * (is_multi | (taken >= attacker.health))
    if card.fragile and not lost:
        lost = _SOFTENING * taken / card.health
    # A doomed fighter loses nothing by doubling, so it gets the benefit of the tie.
    return dealt, lost * card.worth + _EFFORT * (dealt + 1) * (1.0 - lost), 0


@kernel
def _kill(state: State, rules: Rules, style: Style, run: Array, defender: Unit, gain: float) -> Plan:
    """The cheapest combined attack found: blows in order of price for each point, then the best finisher."""
    hand = state.seats[state.active].hand
    best_gain, best_move, best_cost = 0.0, NO_MOVE, 0
    health, spent, opening = int(defender.health), 0, NO_MOVE
    used_fighters = used_spells = repeats = 0
    previous = NO_MOVE
    while gain > best_gain:
        next_move, next_dealt, next_price, next_cost, possible = NO_MOVE, 0, 1.0, 0, 0
        for move in run:
            is_spell = action_of(move) == Action.AIM
            if (used_spells if is_spell else used_fighters) >> source_of(move) & 1:
                continue
            dealt, price, cost = _blow(state, rules, style, move, defender, health)
            if spent + cost > state.funds:
                continue
            possible += dealt * hand.copies[source_of(move)] if is_spell else dealt
            if dealt >= health:
                if gain - price > best_gain:
                    best_gain, best_move, best_cost = (
                        gain - price,
                        move if opening == NO_MOVE else opening,
                        spent + cost,
                    )
            elif dealt and price * next_dealt < next_price * dealt:
                next_move, next_dealt, next_price, next_cost = move, dealt, price, cost
        if next_move == NO_MOVE or possible < health:
            break
        opening = next_move if opening == NO_MOVE else opening
        health, spent, gain = health - next_dealt, spent + next_cost, gain - next_price
        if action_of(next_move) == Action.AIM:
            repeats, previous = repeats + 1 if next_move == previous else 1, next_move
            used_spells |= int(repeats == hand.copies[source_of(next_move)]) << source_of(next_move)
        else:
            used_fighters |= 1 << source_of(next_move)
    return best_gain, best_move, best_cost


@kernel
def _wear_down(state: State, rules: Rules, style: Style, run: Array, defender: Unit, point: float, most: int) -> Plan:
    """The best single blow of up to `most` damage, where each point of it lasts and gains `point`."""
    best_gain, best_move, best_cost = 0.0, NO_MOVE, 0
    for move in run:
        dealt, price, cost = _blow(state, rules, style, move, defender, defender.health)
        if 0 < dealt <= most and dealt * point - price > best_gain:
            best_gain, best_move, best_cost = dealt * point - price, move, cost
    return best_gain, best_move, best_cost


@kernel
def _besiege(state: State, rules: Rules, style: Style, run: Array, defender: Unit) -> Plan:
    """The best single blow at a Pool or Firewall that does not heal."""
    point, is_pool = point_gain(state, rules, style, seat_of(run[0])), slot_of(run[0]) == POOL_SLOT
    best_gain, best_move, best_cost = 0.0, NO_MOVE, 0
    for move in run:
        dealt, price, cost = _blow(state, rules, style, move, defender, defender.health)
        if dealt < defender.health:
            gain = point * dealt
        elif is_pool:
            gain = DECISIVE
        else:
            gain = point * (1 + defender.health * defender.health / (_WASTE * dealt + (1 - _WASTE) * defender.health))
        if action_of(move) == Action.AIM and not is_pool:
            gain *= _SPELL_AT_FIREWALL
        if gain - price > best_gain:
            best_gain, best_move, best_cost = gain - price, move, cost
    return best_gain, best_move, best_cost


@kernel
def _threat_to_neutrino(state: State, rules: Rules) -> int:
    """The most that any opponent can be seen to deal it in their next turn."""
    most = 0
    for player in range(rules.players):
        seat = state.seats[player]
        if player != state.active and seat.in_play:
            most = max(most, seat.siege + _HIDDEN_SIEGE * seat.face_down[FaceDown.UPRIGHT].size)
    return most


@kernel
def plan_assault(state: State, rules: Rules, style: Style, run: Array) -> Plan:
    player, slot = seat_of(run[0]), slot_of(run[0])
    seat, enemy = state.seats[state.active], state.seats[player]
    defender, lasts = enemy.units[slot], enemy.fragile >> slot & 1
    safe_damage = defender.health - 1
    if player == MIDDLE:
        gain = style.neutrino * rules.bonus_worth
        point = style.chip * gain / rules.cards[NEUTRINO_CARD].health
        safe_damage -= _threat_to_neutrino(state, rules) + int(style.caution)
    elif FIGHTERS >> slot & 1:
        card = rules.cards[defender.card]
        gain = style.kill * card.worth + style.clear * seat.siege / bit_count(enemy.in_play & FIGHTERS)
        point = _SOFTENING * gain / card.health
    elif lasts:
        return _besiege(state, rules, style, run, defender)
    else:
        point = point_gain(state, rules, style, player)
        gain = DECISIVE if slot == POOL_SLOT else point * defender.health
    plan = _kill(state, rules, style, run, defender, gain)
    if plan[1] == NO_MOVE and lasts and safe_damage > 0:
        return _wear_down(state, rules, style, run, defender, point, safe_damage)
    return plan
