"""What cards and moves are worth to the active player, in cards shed."""

from sim.games.hackers.coded import altered_answers, can_firewall
from sim.games.hackers.state import MASTER, Rules, Skill, State, Trigger, has, skill_of
from sim.games.hackers.turns import copies_among, largest_set
from sim.kernels import bit_count, kernel, lowest_bit
from strategies.hackers.habits import Habits
from strategies.hackers.odds import Outlook, hack_chance, keeps_turn, menace, nearly_out

_FRESH_CARD_MISSES = 0.6  # about how often a card just drawn fails the requirement


@kernel
def discards_on(skill: Skill, trigger: int) -> int:
    cards = 0
    for clause in range(skill.discards.count):
        effect = skill.discards.effects[clause]
        cards += effect.amount * (effect.trigger == trigger)
    return cards


@kernel
def _set_progress(skill: Skill, cards: int) -> float:
    """1 for a set that is one card short, and about 0 for a single card."""
    done = min(1.0, (cards - 0.8) / max(0.2, skill.set_size - 1.8))
    return done * done


@kernel
def keep_value(state: State, rules: Rules, habits: Habits, outlook: Outlook, card: int) -> float:
    """What the hand loses with this card."""
    me, skill, printed = state.seats[state.active], skill_of(state, rules, state.active), rules.cards[card]
    value = habits.cover * bit_count(printed.meets & ~outlook.met_twice)
    value += habits.keep_master * (card == MASTER)
    can_follow = me.held & printed.answered_by != 0
    value += has(keeps_turn(state, rules), card) * (habits.keep_returning if can_follow else habits.keep_stranded)
    value += habits.keep_malicious * ((printed.attack_right + printed.attack_left) * skill.attack_factor)
    value += habits.keep_alteration * (printed.alteration > 0)
    value += habits.keep_backdoor * ((printed.backdoor > 0) & (me.size + (skill.backdoor_draw > 0) >= printed.backdoor))
    is_paired = (me.held & printed.twins != 0) & (rules.malicious != 0) & (not skill.immune)
    value += habits.keep_pair * (is_paired * (2 + discards_on(skill, Trigger.FIREWALL)))
    if skill.set_size and card != MASTER:
        value += habits.keep_set * _set_progress(skill, copies_among(me, printed.same_number))
    return value


@kernel
def _attack_value(state: State, rules: Rules, habits: Habits, seat: int, cards: int) -> float:
    if cards == 0 or skill_of(state, rules, seat).immune:
        return 0.0
    victim = state.seats[seat]
    # A hand has about one firewall pair for every dozen pairs of cards.
    firewall = min(1.0, victim.size * (victim.size - 1) / 36)
    if has(state.seats[state.active].sees, seat):
        firewall = 1.0 if can_firewall(rules, victim) else 0.0
    drawn = cards * (habits.harm + habits.block * nearly_out(state, seat))
    return menace(state, rules, habits, seat) * ((1 - firewall) * drawn - firewall * 2 * habits.harm)


@kernel
def malice_value(state: State, rules: Rules, habits: Habits, card: int) -> float:
    seat, printed = state.active, rules.cards[card]
    factor = skill_of(state, rules, seat).attack_factor
    right = _attack_value(state, rules, habits, rules.right_of[seat], factor * printed.attack_right)
    return right + _attack_value(state, rules, habits, rules.left_of[seat], factor * printed.attack_left)


@kernel
def passing_value(state: State, rules: Rules, habits: Habits, outlook: Outlook, card: int, pile: int) -> float:
    """What comes of making a rival answer this card, on a pile of this size."""
    seat = rules.cards[card].next_seat[state.active]
    weight = menace(state, rules, habits, seat)
    if_hacked = habits.free_lead + habits.harm * weight * rules.penalty[pile]
    if_answered = -habits.starve * weight * nearly_out(state, seat)
    return if_answered + hack_chance(state, rules, habits, outlook, card, seat) * (if_hacked - if_answered)


@kernel
def staying_value(state: State, rules: Rules, habits: Habits, card: int, left: int, pile: int) -> float:
    """What comes of having to answer one's own card with the cards that are `left`."""
    if card == MASTER:
        return habits.run_on * (1.0 if rules.master_expert_leads else 0.5)
    answers = left & rules.cards[card].answered_by
    alterations = left & rules.alterations
    if alterations:
        alteration, leeway = lowest_bit(alterations), skill_of(state, rules, state.active).leeway
        answers |= left & ~(1 << alteration) & altered_answers(rules, card, alteration, leeway)
    return habits.run_on if answers else -habits.dread * rules.penalty[pile]


@kernel
def hack_value(state: State, rules: Rules, habits: Habits) -> float:
    """A hack costs cards and gives a rival the lead, but may open a backdoor or complete a set."""
    me, skill = state.seats[state.active], skill_of(state, rules, state.active)
    drawn = rules.penalty[state.pile_size]
    value = -habits.dread * drawn
    if skill.set_size:
        value += habits.fish * drawn * _set_progress(skill, max(1, largest_set(rules, me)))
    backdoors = me.held & rules.backdoors
    if backdoors and not rules.backdoor_needs_pile:
        size = min(me.size + drawn, rules.deck_size)
        if me.size <= rules.cards[lowest_bit(backdoors)].backdoor < size:
            value += habits.swap * 0.5 * (size - (skill.backdoor_draw or rules.backdoor_draw[size]))
    return value


@kernel
def backdoor_value(state: State, rules: Rules, habits: Habits, drawn: int) -> float:
    misses = 1.0 if state.pile_size else 0.0
    for _ in range(drawn):
        misses *= _FRESH_CARD_MISSES
    hack = habits.dread * rules.penalty[state.pile_size]
    return habits.swap * (state.seats[state.active].size - drawn) + (1 - misses) * habits.run_on - misses * hack
