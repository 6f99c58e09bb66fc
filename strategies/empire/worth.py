"""What cards and moves are worth to the active player."""

from sim.games.empire.state import CHARACTER, SKILLS, Rules, State
from sim.games.empire.zones import has
from sim.kernels import kernel, lowest_bit
from strategies.empire.outlook import Outlook, clamp, flag, least, most
from strategies.empire.style import Style

_MOST_BLOCKED = 0.9


@kernel
def coin_worth(style: Style, outlook: Outlook, place: int, room: int) -> float:
    """A Bitcoin on one's own holder that has `room` without it. It adds nothing if mining would fill that room."""
    position = style.locking - (style.locking + style.patience) * flag(place == CHARACTER)
    return clamp(room - outlook.mine_phases, 0.0, 1.0) + position * least(1.0, outlook.mine_phases)


@kernel
def build_worth(rules: Rules, style: Style, outlook: Outlook, card: int) -> float:
    mined = least(float(rules.cards[card].storage), outlook.mine_phases)
    return style.building * mined * (1.0 - style.build_risk * least(1.0, outlook.danger * outlook.exposure))


@kernel
def learn_worth(rules: Rules, outlook: Outlook, card: int) -> float:
    worth = 0.0
    for skill in range(SKILLS):
        worth += rules.cards[card].skills[skill] * outlook.skill_worth[skill]
    return worth


@kernel
def purge_worth(state: State, rules: Rules, style: Style, outlook: Outlook) -> float:
    worth = 0.0
    for seat in range(rules.players):
        cards = state.seats[seat].any_learned & rules.meltdowns
        while cards:
            lost = learn_worth(rules, outlook, lowest_bit(cards)) + outlook.meltdown_worth
            worth += -lost if seat == state.active else style.hunting * lost
            cards &= cards - 1
    return worth


@kernel
def keep_worth(rules: Rules, style: Style, outlook: Outlook, has_target: int, card: int) -> float:
    """Having the card in the hand after this turn. `has_target` holds the attack cards that the skills allow."""
    worth = style.keep_exchange * clamp(outlook.mine_phases - 1.0, 0.0, float(rules.cards[card].storage))
    worth += style.keep_skill * rules.cards[card].skill_total
    worth += style.keep_attack * flag(has(has_target, card))
    worth += style.keep_hunter * flag(has(rules.head_hunters, card))
    if rules.nakamoto_obliterate:
        worth += outlook.meltdown_worth * flag(has(rules.meltdowns, card))
    return worth * least(1.0, outlook.actions) + outlook.blocker_worth * flag(has(rules.blockers, card))


@kernel
def landing_chance(state: State, rules: Rules, style: Style, outlook: Outlook, rival: int) -> float:
    """Cards that a rival held when they last let an attack through are taken not to be blockers."""
    other = state.seats[rival]
    blocked = style.fear_block * outlook.block_chance * min(other.untested, other.hand_size)
    return 1.0 - least(_MOST_BLOCKED, blocked + flag(other.any_shown & rules.blockers != 0))


@kernel
def strike_worth(state: State, rules: Rules, style: Style, outlook: Outlook, rival: int, place: int) -> float:
    """An attack that lands on a rival's holder."""
    holder, future = state.seats[rival].holders[place], outlook.seats[rival]
    count, capacity, is_character = float(holder.count), float(holder.capacity), flag(place == CHARACTER)
    unmined = least(capacity - count, future.mine_phases)
    refilled = least(capacity, future.mine_phases) - unmined
    loss = count - is_character * (1.0 - style.hit_refilled) * refilled
    loss += (1.0 - is_character) * style.hit_unmined * unmined

    aim = style.hit_leader * most(0.0, 1.0 - style.hit_falloff * (outlook.best_rival - future.bitcoins))
    aim += style.hit_anyone + style.hit_only_rival * flag(rules.players == 2)
    # Without Anarchy, a captured Exchange waits a turn to be built.
    loot = clamp(outlook.mine_phases - flag(not rules.anarchy), 0.0, capacity)
    return aim * loss + (1.0 - is_character) * style.loot * loot


@kernel
def loss_to_attack(state: State, style: Style, outlook: Outlook, place: int) -> float:
    """An attack that lands on one's own holder."""
    holder = state.seats[state.active].holders[place]
    loss = least(float(holder.capacity), holder.count + outlook.mine_phases)
    if place == CHARACTER:
        loss -= least(float(holder.capacity), outlook.mine_phases)
        loss += style.hit_refilled * (holder.count - loss)
    return loss
