"""Most turns are a choice among ordinary cards. Weighing only those is much quicker."""

from sim.games.hackers.components import Rules, Skill
from sim.games.hackers.play.piles import cards_left
from sim.games.hackers.state import MASTER, Seat, State
from sim.language.kernels import bit_count, has, kernel, lowest_bit
from strategies.hackers.hand import Shape, cover_value, read_hand
from strategies.hackers.outlook import Count, count_cards
from strategies.hackers.style import Style
from strategies.hackers.worth import passing_value, special_cards, special_value, staying_value


@kernel
def _wildcards(rules: Rules) -> int:
    """The cards that wait for an emergency or a run."""
    return rules.alterations & ~rules.malicious | 1 << MASTER


@kernel
def can_pass_turn(rules: Rules, playable: int) -> bool:
    return playable & ~(_wildcards(rules) | rules.returning) != 0


@kernel
def routine_card(state: State, rules: Rules, habits: Style, me: Seat, skill: Skill, playable: int) -> int:
    cards = playable & ~_wildcards(rules)
    best, best_value = lowest_bit(cards), -1e9
    if bit_count(cards) == 1:
        return best
    shape, count = Shape(), Count()
    count_cards(state, rules, habits, me, count)
    read_hand(state, rules, habits, me, shape)
    pile = state.pile_size + 1
    while cards:
        card = lowest_bit(cards)
        played = rules.cards[card]
        value = -cover_value(rules, habits, shape, card)
        if has(special_cards(rules, skill), card):
            value += special_value(state, rules, habits, me, skill, card)
        if has(rules.returning, card):
            value += staying_value(rules, habits, skill, card, cards_left(me, card), pile)
        else:
            value += passing_value(state, rules, habits, me, count, played, pile)
        if value > best_value:
            best, best_value = card, value
        cards &= cards - 1
    return best
