"""What comes of a move once the cards have left the hand."""

from sim.games.hackers.components import Card, Rules, Skill, skill_of
from sim.games.hackers.play.coded import altered_answers, can_firewall
from sim.games.hackers.play.turns import largest_set
from sim.games.hackers.state import Seat, State
from sim.language.kernels import has, kernel, lowest_bit
from strategies.hackers.hand import collection_value, collects, effect_value, set_progress
from strategies.hackers.outlook import Count, closeness, hack_chance, menace
from strategies.hackers.style import Style

# Rough odds for the usual deck.
_FRESH_CARD_MISSES = 0.55
_TWO_CARDS_PAIR = 0.055


@kernel
def hack_cost(rules: Rules, habits: Style, pile: int) -> float:
    return habits.lost_turn + habits.dread * rules.penalty[pile]


@kernel
def passing_value(state: State, rules: Rules, habits: Style, me: Seat, count: Count, played: Card, pile: int) -> float:
    """The value of making a rival answer this card, on a pile of this size."""
    seat = played.next_seat[state.active]
    rival = state.seats[seat]
    chance = hack_chance(count, me, played, rival)
    if has(me.sees, seat):
        chance = 0.0 if rival.held & played.answered_by else 1.0
    if_hacked = habits.free_lead + habits.harm * rules.penalty[pile] * menace(rules, habits, rival)
    return chance * if_hacked - habits.keep_sharp * played.sharpness


@kernel
def can_follow(rules: Rules, skill: Skill, card: int, left: int) -> bool:
    """Whether the cards that are `left` can answer the player's own card."""
    answers = left & rules.cards[card].answered_by
    if left & rules.alterations:
        alteration = lowest_bit(left & rules.alterations)
        answers |= left & ~(1 << alteration) & altered_answers(rules, card, alteration, skill.leeway)
    return answers != 0


@kernel
def staying_value(rules: Rules, habits: Style, skill: Skill, card: int, left: int, pile: int) -> float:
    """The value of a play after which the player is active again, and holds the cards that are `left`."""
    if not can_follow(rules, skill, card, left):
        return -habits.self_hack - habits.dread * rules.penalty[pile]
    return habits.spare * (left & rules.cards[card].same_number != 0) - habits.keep_returning


@kernel
def _attack_value(state: State, rules: Rules, habits: Style, seat: int, cards: int) -> float:
    if cards == 0 or skill_of(state, rules, seat).immune:
        return 0.0
    victim = state.seats[seat]
    firewall = min(1.0, _TWO_CARDS_PAIR * victim.size * (victim.size - 1) / 2)
    if has(state.seats[state.active].sees, seat):
        firewall = 1.0 if can_firewall(rules, victim) else 0.0
    if_drawn = cards * (habits.harm + habits.block * closeness(victim.size))
    return menace(rules, habits, victim) * ((1 - firewall) * if_drawn - firewall * 2 * habits.harm)


@kernel
def malice_value(state: State, rules: Rules, habits: Style, skill: Skill, played: Card) -> float:
    seat, factor = state.active, skill.attack_factor
    right = _attack_value(state, rules, habits, rules.right_of[seat], factor * played.attack_right)
    left = _attack_value(state, rules, habits, rules.left_of[seat], factor * played.attack_left)
    return right + left


@kernel
def special_cards(rules: Rules, skill: Skill) -> int:
    """The cards that may have a `special_value`."""
    return rules.alterations | rules.backdoors | rules.malicious | -int(collects(skill))


@kernel
def special_value(state: State, rules: Rules, habits: Style, me: Seat, skill: Skill, card: int) -> float:
    """What playing the card does through malicious code, less what it could have done later."""
    value = -collection_value(rules, habits, me, skill, card) if collects(skill) else 0.0
    if has(rules.malicious, card):
        value += malice_value(state, rules, habits, skill, rules.cards[card])
    if has(rules.alterations | rules.backdoors, card):
        value -= effect_value(rules, habits, me, skill, card)
    return value


@kernel
def wants_hack(state: State, rules: Rules, habits: Style, me: Seat, skill: Skill) -> bool:
    """Whether a hack gains more than it costs. Two quick tests rule that out for most hands."""
    drawn, cost = rules.penalty[state.pile_size], hack_cost(rules, habits, state.pile_size)
    may_open_backdoor = (me.held & rules.backdoors != 0) & (me.size + drawn > rules.lowest_backdoor)
    may_fish = (skill.set_size != 0) & (habits.fish * drawn > cost)
    return (may_open_backdoor | may_fish) and hack_gain(state, rules, habits, me, skill) > cost


@kernel
def hack_gain(state: State, rules: Rules, habits: Style, me: Seat, skill: Skill) -> float:
    """The cards drawn for a hack may open a backdoor or complete a set."""
    drawn = rules.penalty[state.pile_size]
    value = 0.0
    if skill.set_size:
        value += habits.fish * drawn * set_progress(skill, max(1, largest_set(rules, me)))
    backdoors = me.held & rules.backdoors
    if backdoors and not rules.backdoor_needs_pile:
        size = min(me.size + drawn, rules.deck_size)
        if me.size <= rules.cards[lowest_bit(backdoors)].backdoor + (not rules.backdoor_counts_itself) < size:
            value += habits.bait * max(0, me.size - (skill.backdoor_draw or rules.backdoor_draw[size]))
    return value


@kernel
def backdoor_value(state: State, rules: Rules, habits: Style, me: Seat, drawn: int) -> float:
    misses = 1.0 if state.pile_size or rules.backdoor_must_comply else 0.0
    for _ in range(drawn):
        misses *= _FRESH_CARD_MISSES
    return habits.swap * (me.size - drawn) + (1 - misses) - misses * hack_cost(rules, habits, state.pile_size)
