"""Cards on the battlefield: protection, fights, wounds and healing."""

from sim.games.mining_war.piles import add, note_change
from sim.games.mining_war.state import (
    FIGHTERS,
    FIREWALL_CARD,
    FIREWALLS,
    FIRST_FIGHTER_SLOT,
    MIDDLE,
    POOL,
    Event,
    Rules,
    Seat,
    State,
    Unit,
)
from sim.language.kernels import announce, kernel, lowest_bit


@kernel
def place(seat: Seat, rules: Rules, slot: int, number: int) -> None:
    """Put card `number` of the rules face up in a free slot."""
    unit, card = seat.units[slot], rules.cards[number]
    unit.card, unit.health, unit.damage, unit.range = number, card.health, card.damage, card.range
    seat.in_play |= 1 << slot
    seat.fragile |= int(card.fragile) << slot


@kernel
def add_firewalls(seat: Seat, rules: Rules, count: int) -> None:
    for _ in range(count):
        free = FIREWALLS & ~seat.in_play
        if free:
            place(seat, rules, lowest_bit(free), FIREWALL_CARD)


@kernel
def exposed(seat: Seat) -> int:
    """The slots that fighters may attack: fighters protect Firewalls, and both protect the Pool."""
    return seat.in_play & FIGHTERS or seat.in_play & FIREWALLS or seat.in_play


@kernel
def distinct_slots(seat: Seat) -> int:
    """Undamaged Firewalls are all alike, so the first stands for the rest."""
    intact = seat.in_play & FIREWALLS & ~seat.wounded
    return seat.in_play ^ (intact & (intact - 1))


@kernel
def opposing_sides(state: State) -> int:
    """The seats with cards to hit: the opponents, and the middle while the Neutrino is there."""
    return state.alive & ~(1 << state.active) | int(state.seats[MIDDLE].in_play != 0) << MIDDLE


@kernel
def ready_attackers(state: State) -> int:
    return state.seats[state.active].attackers & ~state.engaged


@kernel
def destroy(state: State, rules: Rules, player: int, slot: int) -> None:
    seat, unit, others = state.seats[player], state.seats[player].units[slot], ~(1 << slot)
    announce(Event.DESTROYED, player, unit.card)
    note_change(state)
    unit.health = 0
    seat.in_play &= others
    seat.wounded &= others
    seat.fragile &= others
    if slot < FIRST_FIGHTER_SLOT:
        if 1 << slot == POOL:
            state.fallen |= 1 << player
        return
    seat.attackers &= others
    seat.multis &= others
    seat.recurring &= others
    seat.siege -= rules.cards[unit.card].siege
    add(seat.landfill, unit.kind)
    if player == state.active:
        state.engaged &= others
        state.boosted &= others
        state.sacrificed &= others
    else:
        state.seats[state.active].kills += 1


@kernel
def wound(state: State, rules: Rules, player: int, slot: int, damage: int) -> None:
    seat = state.seats[player]
    if damage >= seat.units[slot].health:
        destroy(state, rules, player, slot)
    elif damage > 0:
        seat.units[slot].health -= damage
        seat.wounded |= 1 << slot
        if seat.fragile >> slot & 1:
            note_change(state)
        else:
            state.to_heal |= 1 << player


@kernel
def repair(state: State, rules: Rules, player: int, slot: int, points: int) -> None:
    seat = state.seats[player]
    unit = seat.units[slot]
    if (seat.wounded & seat.fragile) >> slot & 1:
        note_change(state)
    unit.health = min(unit.health + points, rules.cards[unit.card].health)
    if unit.health == rules.cards[unit.card].health:
        seat.wounded &= ~(1 << slot)


@kernel
def free_damage(shooter: Unit, damage: int, other: Unit) -> int:
    """What a card deals before the two meet: one blow for each point by which it outranges the other."""
    return damage * max(0, shooter.range - other.range)


@kernel
def fight(state: State, rules: Rules, slot: int, player: int, target_slot: int, factor: int) -> None:
    """The active player's fighter attacks, with its damage multiplied by `factor`."""
    attacker, defender = state.seats[state.active].units[slot], state.seats[player].units[target_slot]
    damage = attacker.damage * factor
    dealt, taken = free_damage(attacker, damage, defender), free_damage(defender, defender.damage, attacker)
    announce(Event.FREE_SHOTS, attacker.health - taken, defender.health - dealt)
    if dealt < defender.health and taken < attacker.health:
        dealt += damage
        taken += defender.damage
        announce(Event.EXCHANGE, attacker.health - taken, defender.health - dealt)
    state.engaged |= 1 << slot
    wound(state, rules, player, target_slot, dealt)
    wound(state, rules, state.active, slot, taken)


@kernel
def restore_characteristics(state: State, rules: Rules) -> None:
    """At the end of a turn boosts lapse, and every player's cards heal unless they are fragile."""
    while state.boosted:
        unit = state.seats[state.active].units[lowest_bit(state.boosted)]
        unit.damage = rules.cards[unit.card].damage
        state.boosted &= state.boosted - 1
    while state.to_heal:
        seat = state.seats[lowest_bit(state.to_heal)]
        healing = seat.wounded & ~seat.fragile
        seat.wounded &= seat.fragile
        while healing:
            unit = seat.units[lowest_bit(healing)]
            unit.health = rules.cards[unit.card].health
            healing &= healing - 1
        state.to_heal &= state.to_heal - 1
