"""What cards and moves are worth to the active player, in Bitcoins at the end of the game."""

from sim.games.empire.moves import learnable_cards, meltdowns_of, usable_attacks
from sim.games.empire.state import CHARACTER, SKILLS, MoreSkills, Rules, State
from sim.games.empire.zones import has, left_of
from sim.kernels import kernel, lowest_bit
from strategies.empire.outlook import Outlook, clamp, lead, least, most, reach, unseen_share
from strategies.empire.style import Style

_SKILL_HORIZON = 4.0  # actions beyond which a skill gets no more valuable


@kernel
def holding(rules: Rules, style: Style, outlook: Outlook, mines: float, place: int, capacity: int, count: int) -> float:
    """One's own holder with `count` Bitcoins: what it will end with, less the risk until it locks."""
    open_rounds = clamp(float(rules.lock_at - count), 0.0, outlook.rival_actions)
    risk = style.character_risk if place == CHARACTER else open_rounds
    safety = most(0.25, 1.0 - style.caution * outlook.danger * risk)
    return least(float(capacity), count + mines) * safety + style.haste * count * least(1.0, mines)


@kernel
def coin_worth(state: State, rules: Rules, style: Style, outlook: Outlook, place: int, count: int) -> float:
    """What the Bitcoin that brings one's own holder to `count` adds."""
    mines, capacity = outlook.seats[state.active].mine_phases, state.seats[state.active].holders[place].capacity
    with_it = holding(rules, style, outlook, mines, place, capacity, count)
    return with_it - holding(rules, style, outlook, mines, place, capacity, count - 1)


@kernel
def build_worth(state: State, rules: Rules, style: Style, outlook: Outlook, card: int) -> float:
    mines = outlook.seats[state.active].mine_phases
    return style.building * holding(rules, style, outlook, mines, CHARACTER + 1, rules.cards[card].storage, 0)


@kernel
def _yield_if_built_later(state: State, rules: Rules, outlook: Outlook, card: int) -> float:
    return clamp(outlook.seats[state.active].mine_phases - 1.0, 0.0, float(rules.cards[card].storage))


@kernel
def _points(rules: Rules, card: int) -> int:
    points = 0
    for skill in range(SKILLS):
        points += rules.cards[card].skills[skill]
    return points


@kernel
def keep_worth(state: State, rules: Rules, style: Style, outlook: Outlook, card: int) -> float:
    """Having the card in the hand after this turn."""
    player = state.seats[state.active]
    worth = style.keep_exchange * _yield_if_built_later(state, rules, outlook, card)
    worth += style.keep_skill * _points(rules, card)
    worth += style.keep_attack * has(outlook.usable_attacks, card)
    worth += style.keep_hunter * has(rules.head_hunters, card)
    if rules.nakamoto_obliterate and has(rules.meltdowns, card):
        worth += style.keep_meltdown * meltdowns_of(rules, player)
    as_blocker = (style.keep_block + style.keep_block_in_danger * outlook.danger) * least(1.0, outlook.rival_actions)
    return worth * least(1.0, outlook.seats[state.active].actions) + as_blocker * has(rules.blockers, card)


@kernel
def _edge_worth(state: State, rules: Rules, style: Style, outlook: Outlook, rival: int, card: int) -> float:
    """Gaining the card's skills on one rival: the attacks that this shuts out and those that it opens."""
    player = state.seats[state.active]
    shut = opened = 0.0
    for skill in range(SKILLS):
        gain = _points(rules, card) if rules.more_skills == MoreSkills.TOTAL else rules.cards[card].skills[skill]
        ahead, share = lead(state, rules, rival, skill), outlook.attack_share[skill]
        cards = rules.attacks_by_skill[skill] & player.in_hand & ~(int(player.hand[card] <= 1) << card)
        shut += share * ((ahead < 0) & (ahead + gain >= 0))
        opened += (style.offence * (cards != 0) + style.offence_later * share) * ((ahead <= 0) & (ahead + gain > 0))
    defence = style.defence * shut * reach(state, outlook, rival)
    return (defence + opened * least(2.0, outlook.seats[state.active].actions)) * outlook.per_rival


@kernel
def learn_worth(state: State, rules: Rules, style: Style, outlook: Outlook, card: int) -> float:
    worth = style.study * _points(rules, card) * least(_SKILL_HORIZON, outlook.seats[state.active].actions)
    rival = state.active
    for _ in range(rules.players - 1):
        rival = left_of(rules, rival)
        worth += _edge_worth(state, rules, style, outlook, rival, card)
    if has(rules.purgers, card):
        worth += _purge_worth(state, rules, style, outlook)
    if rules.nakamoto_obliterate and has(rules.meltdowns, card):
        worth += style.keep_meltdown * meltdowns_of(rules, state.seats[state.active])
    return worth


@kernel
def _purge_worth(state: State, rules: Rules, style: Style, outlook: Outlook) -> float:
    points = 0.0
    for seat in range(rules.players):
        cards = state.seats[seat].any_learned & rules.meltdowns
        while cards:
            points += _points(rules, lowest_bit(cards)) * (-1.0 if seat == state.active else outlook.per_rival)
            cards &= cards - 1
    return style.keep_skill * points


@kernel
def landing_chance(state: State, rules: Rules, style: Style, outlook: Outlook, rival: int) -> float:
    other = state.seats[rival]
    if other.any_shown & rules.blockers:
        return 0.0
    blocked = (
        style.fear_block * unseen_share(state, rules, outlook, rules.blockers) * min(other.untested, other.hand_size)
    )
    return 1.0 / (1.0 + blocked + 0.5 * blocked * blocked)


@kernel
def strike_worth(state: State, rules: Rules, style: Style, outlook: Outlook, rival: int, place: int) -> float:
    """An attack that lands on a rival's holder."""
    holder, future = state.seats[rival].holders[place], outlook.seats[rival]
    loss, loot = least(float(holder.capacity), holder.count + future.mine_phases), 0.0
    if place == CHARACTER:
        loss -= least(float(holder.capacity), future.mine_phases)
    elif rules.anarchy:
        loot = build_worth(state, rules, style, outlook, holder.card)
    else:
        loot = style.loot * _yield_if_built_later(state, rules, outlook, holder.card)
    loss += style.hit_now * most(0.0, holder.count - loss)
    off_the_top = least(loss, most(0.0, future.bitcoins - outlook.runner_up))
    return loot + style.hit_leader * off_the_top + style.hit_anyone * loss * outlook.per_rival


@kernel
def hunt_worth(state: State, rules: Rules, style: Style, outlook: Outlook, rival: int, card: int) -> float:
    """A Head Hunt that lands on a rival's learned card."""
    worth = style.hunting * _edge_worth(state, rules, style, outlook, rival, card)
    if rules.anarchy:
        return worth + learn_worth(state, rules, style, outlook, card)
    return worth + keep_worth(state, rules, style, outlook, card)


@kernel
def best_use(state: State, rules: Rules, style: Style, outlook: Outlook, card: int) -> float:
    """The best that revealing the card this turn would bring."""
    player, best = state.seats[state.active], 0.0
    if has(rules.exchanges, card):
        best = build_worth(state, rules, style, outlook, card)
    if has(learnable_cards(state, rules), card):
        best = most(best, learn_worth(state, rules, style, outlook, card))
    if has(outlook.usable_attacks, card):
        for rival in range(rules.players):
            other = state.seats[rival]
            if has(usable_attacks(rules, player, other), card):
                chance = landing_chance(state, rules, style, outlook, rival)
                for place in range(other.holder_count):
                    if not other.holders[place].locked:
                        best = most(best, chance * strike_worth(state, rules, style, outlook, rival, place))
    return best
