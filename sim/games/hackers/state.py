"""The records of Bitcoin Hackers, and its moves.

A card is a position in `Rules.cards`, so copies of it are alike. A set of cards is a bit mask of such positions.
The pile is what the rulebook calls the code deck.
"""

from enum import IntEnum
from typing import Annotated

from sim.interface.game import GameRules, GameState
from sim.language.kernels import kernel
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import Stream
from sim.rules.effects import Ability

MIN_SEATS, MAX_SEATS = 3, 6
MAX_NUMBER = 12
MAX_FACES = 2 * MAX_NUMBER
MAX_CODED = 38
MAX_DECK = 400
MAX_SKILLS = 60

MASTER = 0
ANY_CARD = 1 + MAX_FACES + MAX_CODED  # the requirement of an empty pile
NEVER_EMPTY = -1 << ANY_CARD  # added to a mask, so that its lowest card is at worst ANY_CARD
NO_SKILL = MAX_SKILLS
MAX_MOVES = (MAX_CODED + 1) * (ANY_CARD + 1)

_CARD_BITS = 6
_CARD_MASK = (1 << _CARD_BITS) - 1


# Positions in arrays. Unsigned, so that compiled code skips the test for counting from the end.
Index = Annotated[int, "u1"]
Size = Annotated[int, "u2"]


class Action(IntEnum):
    PLAY = 0
    TAKE_HACK = 1
    ALTER = 2  # the card goes on top of the second card, an alteration
    BACKDOOR = 3
    SHORT_BACKDOOR = 4  # with the smaller draw of a skill
    SHOW_SET = 5
    FIREWALL = 6  # the card and the second card are the pair
    DISCARD = 7
    SHORT_HAND = 8
    DECLINE = 9
    DRAFT = 10  # the card is a skill


class Phase(IntEnum):
    """What the active seat is asked."""

    TURN = 0
    FIREWALL = 1
    DISCARD = 2
    NEW_HAND = 3
    DRAFT = 4


class Sequel(IntEnum):
    """How a turn ends once everyone has reacted to it."""

    COUNT_SEATS = 0
    MASTER_CODE = 1
    NEW_PILE = 2


class Trigger(IntEnum):
    ALWAYS = 0
    FIREWALL = 1
    RIVAL_ACCESS = 2
    ACCESS = 3
    BACKDOOR = 4
    MASTER_CODE = 5


class Counter(IntEnum):
    CARDS_IN_HAND = 0
    ACCESS_CARDS = 1


class News(IntEnum):
    """What the rules announce to the narrator."""

    DRAW = 0
    RESHUFFLE = 1
    REVEAL = 2
    NOTHING_TO_REVEAL = 3
    ACCESS = 4
    ATTACK = 5
    IMMUNE = 6
    PUT_BACK = 7
    OUT_OF_CARDS = 8


class Card(Record):
    answered_by: Int64  # the cards that comply when this one is the requirement
    meets: Int64  # the requirements that it complies with
    twins: Int64  # the cards that make a firewall with it
    same_number: Int64
    sharpness: float  # the chance that a few cards from the whole deck hold no answer to it
    next_seat: Annotated[Array, "u1", (MAX_SEATS,)]  # by the seat that plays it
    number: Index  # 0 for a master code
    sign: Int8
    floor: Index  # an answer's number is above the floor, and at most the ceiling
    ceiling: Index
    attack_right: Int8
    attack_left: Int8
    alteration: Index
    backdoor: Int8


class Skill(Record):
    immune: bool
    plays_again: bool
    sees_neighbours: bool
    attack_factor: Int8
    leeway: Int8
    backdoor_draw: Int8  # 0 without that choice
    set_size: Int8  # 0 without that way to an access card
    extra_first_hand: Int8
    new_hand: Int8
    short_hand: Int8  # the new hand that the player may take instead
    firewall_discards: Int8  # as printed, before any `if` or `per`
    rival_access_discards: Int8
    discards: Ability  # only the clauses that allow a discard


class Rules(GameRules):
    draft: bool
    access_to_win: Int8
    first_hand: Int8
    new_hand: Int8
    decision_cap: int
    firewall_may_empty_hand: bool
    pair_cancels_all: bool
    backdoor_needs_pile: bool
    backdoor_must_comply: bool
    backdoor_counts_itself: bool
    master_expert_leads: bool
    offer_size: Int8
    lowest_backdoor: Int8
    first_coded: Index
    card_count: Int8
    deck_size: Int16
    skill_pool: Int64
    plus_cards: Int64
    malicious: Int64
    alterations: Int64
    backdoors: Int64
    eventful: Int64  # the cards that do more than pass the turn on
    returning: Int64  # the cards that count round to the seat that plays them
    right_of: Annotated[Array, "i1", (MAX_SEATS,)]
    left_of: Annotated[Array, "i1", (MAX_SEATS,)]
    of_number: Annotated[Array, "i2", (MAX_NUMBER + 1,)]  # copies in the whole deck
    cards: Annotated[list[Card], (ANY_CARD + 1,)]
    skills: Annotated[list[Skill], (NO_SKILL + 1,)]
    deck: Annotated[Array, "u1", (MAX_DECK,)]
    penalty: Annotated[Array, "i2", (MAX_DECK + 1,)]  # by the size of the pile
    backdoor_draw: Annotated[Array, "i2", (MAX_DECK + 1,)]  # by the size of the hand
    altered_answers: Annotated[Array, "i8", (ANY_CARD + 1, MAX_NUMBER)]  # by requirement and amount


class Seat(Record):
    held: Int64
    copies: Annotated[Array, "i1", (ANY_CARD + 1,)]
    size: Size
    access: Index
    skill: Index
    sees: Int8  # the other seats whose hands this one sees
    discards_left: Int8
    attack: Int16  # cards still to draw for a malicious code
    has_firewalled: bool  # against that malicious code
    offer: Int64
    hacked: int
    hacks_made: int
    skill_uses: int


class State(GameState):
    phase: Int8
    top: Index
    hacker: Index  # who played or revealed the top card
    sequel: Int8
    mid_turn: bool  # the active player has stayed so, without becoming active anew
    capped: bool
    choosing_hand: Int8  # a mask of seats, as is the next
    discarding: Int8
    deck_size: Int16
    discard_size: Int16
    pile_size: Size
    decisions: int
    self_hacks: int
    reshuffles: int
    shuffling: Stream
    face_down: Annotated[Array, "i2", (MAX_NUMBER + 1,)]  # cards in the deck and in hands, by number
    seats: Annotated[list[Seat], (MAX_SEATS,)]
    deck: Annotated[Array, "u1", (MAX_DECK,)]  # drawn from the end
    face_up: Annotated[Array, "u1", (MAX_DECK,)]  # the discards and then the pile, so clearing the pile moves nothing


@kernel
def move_of(action: int, card: int = 0, second: int = 0) -> int:
    return action << 2 * _CARD_BITS | second << _CARD_BITS | card


@kernel
def action_of(move: int) -> int:
    return move >> 2 * _CARD_BITS


@kernel
def card_of(move: int) -> int:
    return move & _CARD_MASK


@kernel
def second_of(move: int) -> int:
    return move >> _CARD_BITS & _CARD_MASK


@kernel
def skill_of(state: State, rules: Rules, seat: int) -> Skill:
    return rules.skills[state.seats[seat].skill]
