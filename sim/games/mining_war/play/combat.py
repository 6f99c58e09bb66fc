"""Cards on the battlefield: protection, fights, wounds and healing."""

from sim.games.mining_war.components import Rules
from sim.games.mining_war.play.piles import add, note_change
from sim.games.mining_war.state import (
    FIGHTERS,
    FIREWALL_CARD,
    FIREWALLS,
    FIRST_FIGHTER_SLOT,
    MIDDLE,
    POOL,
    Seat,
    State,
    Unit,
)
from sim.language.kernels import announce, bits, kernel, lowest_bit


@kernel
def place(player: Seat, rules: Rules, slot: int, number: int) -> None:
    """Put card `number` of the rules face up in a free slot."""
    unit, card = player.units[slot], rules.cards[number]
    unit.card, unit.health, unit.damage, unit.range = number, card.health, card.damage, card.range
    player.in_play |= 1 << slot
    player.fragile |= int(card.fragile) << slot


@kernel
def add_firewalls(player: Seat, rules: Rules, count: int) -> None:
    for _ in range(count):
        free = FIREWALLS & ~player.in_play
        if free:
            place(player, rules, lowest_bit(free), FIREWALL_CARD)


@kernel
def exposed(seat: Seat) -> int:
    """The slots that fighters may attack: fighters protect Firewalls, and both protect the Pool."""
    return seat.in_play & FIGHTERS or seat.in_play & FIREWALLS or seat.in_play


@kernel
def distinct_slots(player: Seat) -> int:
    """Undamaged Firewalls are all alike, so the first stands for the rest: `x & (x - 1)` is all but the first."""
    intact = player.in_play & FIREWALLS & ~player.wounded
    return player.in_play ^ (intact & (intact - 1))


@kernel
def opposing_sides(state: State) -> int:
    """The seats with cards to hit: the opponents, and the middle while the Neutrino is there."""
    return state.alive & ~(1 << state.active) | int(state.seats[MIDDLE].in_play != 0) << MIDDLE


@kernel
def ready_attackers(state: State) -> int:
    return state.seats[state.active].attackers & ~state.engaged


@kernel
def destroy(state: State, rules: Rules, seat: int, slot: int) -> None:
    player, unit, others = state.seats[seat], state.seats[seat].units[slot], ~(1 << slot)
    announce("Destroyed: {:owner} {:card}.", seat, unit.card)
    note_change(state)
    unit.health = 0
    player.in_play &= others
    player.wounded &= others
    player.fragile &= others
    if slot < FIRST_FIGHTER_SLOT:
        if 1 << slot == POOL:
            state.fallen |= 1 << seat
        return
    player.attackers &= others
    player.multis &= others
    player.recurring &= others
    player.siege -= rules.cards[unit.card].siege
    add(player.landfill, unit.kind)
    if seat == state.active:
        state.engaged &= others
        state.boosted &= others
        state.sacrificed &= others
    else:
        state.seats[state.active].kills += 1


@kernel
def wound(state: State, rules: Rules, seat: int, slot: int, damage: int) -> None:
    player = state.seats[seat]
    if damage >= player.units[slot].health:
        destroy(state, rules, seat, slot)
    elif damage > 0:
        player.units[slot].health -= damage
        player.wounded |= 1 << slot
        if player.fragile >> slot & 1:
            note_change(state)
        else:
            state.to_heal |= 1 << seat


@kernel
def repair(state: State, rules: Rules, seat: int, slot: int, points: int) -> None:
    player = state.seats[seat]
    unit = player.units[slot]
    if (player.wounded & player.fragile) >> slot & 1:
        note_change(state)
    unit.health = min(unit.health + points, rules.cards[unit.card].health)
    if unit.health == rules.cards[unit.card].health:
        player.wounded &= ~(1 << slot)


@kernel
def free_damage(shooter: Unit, damage: int, other: Unit) -> int:
    """What a card deals before the two meet: one blow for each point by which it outranges the other."""
    return damage * max(0, shooter.range - other.range)


@kernel
def fight(state: State, rules: Rules, slot: int, seat: int, target_slot: int, factor: int) -> None:
    """The active player's fighter attacks, with its damage multiplied by `factor`."""
    attacker, defender = state.seats[state.active].units[slot], state.seats[seat].units[target_slot]
    damage = attacker.damage * factor
    dealt, taken = free_damage(attacker, damage, defender), free_damage(defender, defender.damage, attacker)
    if dealt or taken:
        announce("At range, the attacker deals {} and takes {}.", dealt, taken)
    if dealt < defender.health and taken < attacker.health:
        dealt += damage
        taken += defender.damage
        announce("They meet: the attacker deals {} and takes {}.", damage, defender.damage)
    state.engaged |= 1 << slot
    wound(state, rules, seat, target_slot, dealt)
    wound(state, rules, state.active, slot, taken)


@kernel
def restore_characteristics(state: State, rules: Rules) -> None:
    """At the end of a turn boosts lapse, and every player's cards heal unless they are fragile."""
    for slot in bits(state.boosted):
        unit = state.seats[state.active].units[slot]
        unit.damage = rules.cards[unit.card].damage
    for seat in bits(state.to_heal):
        player = state.seats[seat]
        for slot in bits(player.wounded & ~player.fragile):
            player.units[slot].health = rules.cards[player.units[slot].card].health
        player.wounded &= player.fragile
    state.boosted = state.to_heal = 0
