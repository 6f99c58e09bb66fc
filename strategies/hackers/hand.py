"""What each card is worth to the hand that holds it."""

from sim.games.hackers.components import Rules, Skill
from sim.games.hackers.moves import Action, action_of, card_of, second_of
from sim.games.hackers.play.piles import cards_left
from sim.games.hackers.play.turns import copies_among
from sim.games.hackers.state import MASTER, NEVER_EMPTY, Seat, State
from sim.language.kernels import bit_count, has, kernel, lowest_bit
from sim.language.records import Int64, Record
from strategies.hackers.style import Style

_USUAL_HAND = 4


class Shape(Record):
    """Masks of cards, worked out once for each decision."""

    thinly_met: Int64  # requirements that just one card of the hand meets
    twice_met: Int64  # those that just two meet
    thinly_linked: Int64  # self-returning cards of the hand that just one other can follow
    cover: float  # what a requirement is worth, which grows with the pile


@kernel
def read_hand(state: State, rules: Rules, habits: Style, me: Seat, shape: Shape) -> None:
    met = met_twice = met_thrice = 0
    cards = me.held
    # Small hands all take the same number of rounds, which costs less than a loop that ends unpredictably.
    for _ in range(max(_USUAL_HAND, bit_count(cards))):
        card = lowest_bit(cards | NEVER_EMPTY)
        meets, doubled = rules.cards[card].meets, -int(me.copies[card] > 1)
        met_thrice |= meets & (met_twice | met & doubled)
        met_twice |= meets & (met | doubled)
        met |= meets
        cards &= cards - 1
    plain_cards = (1 << rules.first_coded) - 1
    shape.cover = habits.cover + habits.cover_pile * state.pile_size
    shape.thinly_met = met & ~met_twice & plain_cards
    shape.twice_met = met_twice & ~met_thrice & plain_cards
    shape.thinly_linked = met & ~met_twice & me.held & rules.returning


@kernel
def turn_keepers(rules: Rules, skill: Skill) -> int:
    """The cards after which the player plays again."""
    return rules.returning | int(skill.plays_again) << MASTER


@kernel
def turn_enders(rules: Rules, skill: Skill, cards: int) -> int:
    """How many different cards among these need a turn of their own. A run can end with one."""
    return bit_count(cards & ~(turn_keepers(rules, skill) | rules.alterations))


@kernel
def cards_after(me: Seat, move: int) -> int:
    """The cards still held after a play, with or without an alteration."""
    card, alteration = card_of(move), second_of(move)
    alteration_is_gone = (action_of(move) == Action.ALTER) & (me.copies[alteration] == 1 + (alteration == card))
    return cards_left(me, card) & ~(int(alteration_is_gone) << alteration)


@kernel
def collects(skill: Skill) -> bool:
    return skill.set_size + skill.firewall_discards > 0


@kernel
def set_progress(skill: Skill, cards: int) -> float:
    """1 for a set that is one card short, and about 0 for a single card."""
    done = min(1.0, (cards - 0.8) / max(0.2, skill.set_size - 1.8))
    return done * done


@kernel
def cover_value(rules: Rules, habits: Style, shape: Shape, card: int) -> float:
    """What the hand loses in answers with this card."""
    meets = rules.cards[card].meets
    requirements = bit_count(meets & shape.thinly_met) + habits.second_cover * bit_count(meets & shape.twice_met)
    return shape.cover * requirements + habits.keep_link * bit_count(meets & shape.thinly_linked)


@kernel
def effect_value(rules: Rules, habits: Style, me: Seat, skill: Skill, card: int) -> float:
    """What the hand loses with the card's effect."""
    printed = rules.cards[card]
    value = 0.0
    if printed.alteration:
        value += habits.keep_alteration + habits.keep_reach * min(3, printed.alteration + skill.leeway)
    if printed.backdoor:
        value += habits.keep_backdoor * (1 + (skill.backdoor_draw > 0)) / max(1, printed.backdoor + 1 - me.size)
    return value


@kernel
def collection_value(rules: Rules, habits: Style, me: Seat, skill: Skill, card: int) -> float:
    """What the hand loses with the card's part in a pair or a set."""
    printed = rules.cards[card]
    value = habits.keep_pair * (skill.firewall_discards * (me.held & printed.twins != 0))
    if skill.set_size and card != MASTER:
        value += habits.keep_set * set_progress(skill, copies_among(me, printed.same_number))
    return value


@kernel
def keep_value(rules: Rules, habits: Style, me: Seat, skill: Skill, shape: Shape, card: int) -> float:
    """All that the hand loses when the card leaves it unplayed."""
    in_a_run = has(turn_keepers(rules, skill), card) and me.held & rules.cards[card].answered_by != 0
    value = cover_value(rules, habits, shape, card) + effect_value(rules, habits, me, skill, card)
    value += collection_value(rules, habits, me, skill, card)
    return value + habits.keep_returning * in_a_run + habits.keep_master * (card == MASTER)
