"""Plans against opposing cards and the Neutrino: single blows and combined attacks.

The script has no memory and plans afresh after every move. A plan that is under way only gets cheaper, so it is
carried through.
"""

from sim.games.mining_war.components import Rules
from sim.games.mining_war.moves import target_at
from sim.games.mining_war.play.combat import distinct_slots, exposed, opposing_sides
from sim.games.mining_war.state import FIGHTERS, MIDDLE, NEUTRINO_SLOT, POOL, POOL_SLOT, FaceDown, State, Unit
from sim.language.kernels import bit_count, kernel, lowest_bit
from sim.language.records import Array, Int64, Record
from strategies.mining_war.arsenal import ANY_FIGHTER, GRAIN, MAX_WEAPONS, UNPROTECTED, Arsenal, Weapon, in_grains
from strategies.mining_war.plans import Planning, is_offered, propose
from strategies.mining_war.style import DECISIVE, NO_MOVE, SOFTENING, Style
from strategies.mining_war.worth import SHARES, burn_gain, kill_gain, next_in_turn, point_gain

_HIDDEN_SIEGE = 3  # the guess for a face-down fighter
_BARGAIN = GRAIN // 8  # a finisher this cheap is not worth combining to avoid


class _Prize(Record):
    """A target, and what there is to gain from it, in grains."""

    target: Int64
    layer: Int64  # matches `Weapon.hits`
    kill: Int64
    overkill: Int64  # lost for each point of damage beyond the kill
    point: Int64  # for each point of damage short of a kill
    safe_damage: Int64  # the most that may be dealt short of a kill
    is_indivisible: bool  # a kill is worth more than its points, so blows are planned together


@kernel
def _blow(weapon: Weapon, prize: _Prize, defender: Unit, health: int) -> tuple[int, int]:
    """The damage that a weapon deals to a defender with this much health left, and its price.

    Each point costs a grain, so that the smaller of two sufficient weapons is used.
    """
    gap = (weapon.range - defender.range) * weapon.is_fighter
    first_dealt, first_taken = weapon.damage * max(gap, 0), defender.damage * max(-gap, 0)
    lands = (first_taken < weapon.health) & (weapon.hits & prize.layer != 0)
    dealt = (first_dealt + weapon.damage) * lands
    taken = (first_taken + defender.damage) * (first_dealt < health)
    loss = max(weapon.death_price * (taken >= weapon.health), min(weapon.wound_price * taken, weapon.death_price))
    return dealt, weapon.price + loss + min(dealt, _BARGAIN)


@kernel
def _combine(
    arsenal: Arsenal, planning: Planning, moves: Array, prize: _Prize, defender: Unit, best_gain: int
) -> tuple[int, int, int]:
    """The gain, first move and cost of the cheapest combined kill found, if it beats `best_gain`.

    Each pass looks for a finisher, then pencils in the blow with the lowest price for each point of damage.
    """
    best_cost = used = spent = 0
    health, gain, opening = int(defender.health), prize.kill, NO_MOVE
    while gain > best_gain:
        chosen, chosen_dealt, chosen_price = 0, 0, 1
        for index in range(arsenal.count):
            weapon = arsenal.weapons[index]
            dealt, price = _blow(weapon, prize, defender, health)
            dealt *= (~used >> weapon.token & 1) & (spent + weapon.cost <= planning.funds)
            if planning.is_restricted and not is_offered(moves, weapon.move | prize.target):
                continue
            if dealt >= health:
                if opening != NO_MOVE and gain - price > best_gain:
                    best_gain, best_cost = gain - price, spent + weapon.cost
            elif price * chosen_dealt < chosen_price * dealt:
                chosen, chosen_dealt, chosen_price = index, dealt, price
        if chosen_dealt == 0 or gain - best_gain < 2 * _BARGAIN:
            break
        weapon = arsenal.weapons[chosen]
        opening = weapon.move if opening == NO_MOVE else opening
        health, gain, spent = health - chosen_dealt, gain - chosen_price, spent + weapon.cost
        used |= 1 << weapon.token
    return best_gain, opening, best_cost


@kernel
def _assail(
    state: State,
    rules: Rules,
    style: Style,
    arsenal: Arsenal,
    planning: Planning,
    moves: Array,
    prize: _Prize,
    defender: Unit,
) -> None:
    """Propose the best single blow at one target, or a combined attack if that is better."""
    best = together = 0
    for index in range(arsenal.count):
        weapon = arsenal.weapons[index]
        dealt, price = _blow(weapon, prize, defender, defender.health)
        if planning.is_restricted and not is_offered(moves, weapon.move | prize.target):
            continue
        kills, wears = dealt >= defender.health, dealt <= prize.safe_damage
        finishing = max(prize.kill - prize.overkill * (dealt - defender.health), prize.point)
        gain = (kills * finishing + wears * prize.point * dealt - price) * (dealt > 0)
        best = max(best, gain * MAX_WEAPONS + index)
        together += dealt
    weapon = arsenal.weapons[best % MAX_WEAPONS]
    gain, move, cost = best // MAX_WEAPONS, weapon.move, int(weapon.cost)
    to_beat = max(gain, in_grains(planning.gain))
    if prize.is_indivisible & (together >= defender.health) & (arsenal.count > 1) & (prize.kill - _BARGAIN > to_beat):
        combined = _combine(arsenal, planning, moves, prize, defender, to_beat)
        if combined[0] > to_beat:
            gain, move, cost = combined
    # While there is something to deploy, attacks that need no resources can wait.
    if (gain > planning.gain * GRAIN) & ((cost > 0) | (planning.deploying == 0)):
        propose(state, rules, style, planning, gain / GRAIN, move | prize.target, cost)


@kernel
def _threat_to_neutrino(state: State, rules: Rules) -> int:
    """The most that any opponent can be seen to deal it in their next turn."""
    most, opponents = 0, state.alive & ~(1 << state.active)
    for seat in range(rules.players):
        player = state.seats[seat]
        threat = player.siege + _HIDDEN_SIEGE * player.face_down[FaceDown.UPRIGHT].size
        most = max(most, threat * (opponents >> seat & 1))
    return most


@kernel
def _appraise(state: State, rules: Rules, style: Style, seat: int, slot: int, prize: _Prize) -> None:
    enemy = state.seats[seat]
    defender, card = enemy.units[slot], rules.cards[enemy.units[slot].card]
    prize.target = target_at(seat, slot)
    prize.layer = min(1 << slot, ANY_FIGHTER) | UNPROTECTED * (exposed(enemy) >> slot & 1)
    prize.overkill, prize.is_indivisible = 0, True
    if FIGHTERS >> slot & 1:
        player = state.seats[state.active]
        held_up = player.siege * SHARES[bit_count(enemy.in_play & FIGHTERS)]
        kill = kill_gain(state, style, card) + (style.clear if player.library_size else style.press) * held_up
        point = kill * (SOFTENING * SHARES[card.health])
    elif slot == NEUTRINO_SLOT:
        kill = style.neutrino * rules.bonus_worth
        point = kill * (style.chip * SHARES[card.health])
    else:
        point = point_gain(state, rules, style, seat)
        if not prize.layer & UNPROTECTED:
            point = burn_gain(state, rules, style, seat)
        kill = DECISIVE if slot == POOL_SLOT else point * (defender.health + style.breach)
        prize.overkill, prize.is_indivisible = in_grains(point * style.thrift), not card.fragile
    prize.kill, prize.point = in_grains(kill), in_grains(point)


@kernel
def plan_assaults(state: State, rules: Rules, style: Style, arsenal: Arsenal, planning: Planning, moves: Array) -> None:
    """A Firewall is left alone while fighters protect it, since the Pool is the better target for a spell."""
    prize, sides = _Prize(), opposing_sides(state)
    while sides:
        seat = next_in_turn(state, sides)
        sides ^= 1 << seat
        enemy = state.seats[seat]
        margin = _threat_to_neutrino(state, rules) + int(style.caution) if seat == MIDDLE else 0
        slots = distinct_slots(enemy) & (exposed(enemy) | arsenal.hits & POOL)
        while slots:
            slot = lowest_bit(slots)
            slots &= slots - 1
            defender = enemy.units[slot]
            prize.safe_damage = (enemy.fragile >> slot & 1) * (defender.health - 1 - margin)
            if (prize.safe_damage > 0) | (arsenal.most * (1 + (defender.range == 0)) >= defender.health):
                _appraise(state, rules, style, seat, slot, prize)
                _assail(state, rules, style, arsenal, planning, moves, prize, defender)
