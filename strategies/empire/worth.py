"""What cards and moves are worth to the active player."""

from sim.games.empire.components import Rules
from sim.games.empire.state import CHARACTER, SKILLS, Holder, State
from sim.interface.game import NO_CARD
from sim.language.kernels import has, kernel, lowest_bit
from strategies.empire.outlook import Outlook, clamp, flag, least, most
from strategies.empire.style import Style

DECISIVE = 1e6
_MOST_BLOCKED = 0.9


@kernel
def coin_worth(style: Style, outlook: Outlook, holder: Holder, extra_room: int = 0) -> float:
    """One more Bitcoin on one's own holder. It adds nothing if mining would fill that room anyway."""
    room = holder.capacity - holder.count + extra_room
    worth = clamp(room - outlook.mine_phases, 0.0, 1.0) + style.locking * flag(holder.card != NO_CARD)
    return worth - style.patience * least(1.0, outlook.mine_phases)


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
def meltdown_side_worth(state: State, rules: Rules, style: Style, outlook: Outlook, card: int) -> float:
    """What learning the card does beside its skills: a Meltdown still counts to Obliterate, and Satoshi purges."""
    worth = outlook.meltdown_worth * flag(has(rules.meltdowns, card))
    if not has(rules.purgers, card):
        return worth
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
def loss_to_attack(holder: Holder, place: int, mine_phases: float) -> float:
    """How many Bitcoins fewer the owner will end with. A Character stays in play, and may fill up again."""
    refill = least(float(holder.capacity), mine_phases) * flag(place == CHARACTER)
    return least(float(holder.capacity), holder.count + mine_phases) - refill


@kernel
def strike_worth(state: State, rules: Rules, style: Style, outlook: Outlook, rival: int, place: int) -> float:
    """An attack that lands on a rival's holder."""
    holder, future = state.seats[rival].holders[place], outlook.rivals[rival]
    aim = style.hit_anyone + style.hit_only_rival * flag(rules.players == 2)
    aim += most(0.0, style.hit_leader - style.hit_falloff * (outlook.top - future.bitcoins))
    # Without Anarchy, a captured Exchange waits a turn to be built.
    loot = clamp(outlook.mine_phases - flag(not rules.anarchy), 0.0, float(holder.capacity))
    loss = loss_to_attack(holder, place, future.mine_phases)
    # Near the end, what counts is how far the attack closes the gap to the winner.
    urgency = most(0.0, 1.0 - style.overtake_fade * outlook.actions)
    closed = urgency * clamp(future.bitcoins - outlook.to_beat, 0.0, loss)
    return aim * loss + style.overtake * closed + style.loot * loot * flag(place != CHARACTER)
