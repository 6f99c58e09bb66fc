"""The state and rules records.

Within a deck, each distinct card is a *kind*: a bit in masks, with the dearest card first. On the table each card has
a *slot*, also a bit: the Pool, then the Firewalls, the Neutrino and the fighters.
"""

from enum import IntEnum
from typing import Annotated

from sim.interface.game import GameRules, GameState
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import Stream
from sim.rules.effects import Ability

MAX_SEATS = 6
MAX_CARD_ROWS = 2000
MAX_HELD_CARDS = 200  # different cards in all the decks together
MAX_BONUSES = 24
MAX_DECKS = 32
MAX_DECK_SIZE = 80
MAX_DECK_KINDS = 56
MAX_FIGHTERS = 54
MAX_FIREWALLS = 6
MAX_COST = 20
MAX_RANGE = 9
MAX_AMOUNT = 999
NOBODY = NO_BONUS = -1

MIDDLE = MAX_SEATS  # the extra seat that holds the Neutrino
POOL_SLOT = 0
NEUTRINO_SLOT = MAX_FIREWALLS + 1
FIRST_FIGHTER_SLOT = NEUTRINO_SLOT + 1
SLOTS = FIRST_FIGHTER_SLOT + MAX_FIGHTERS
POOL = 1 << POOL_SLOT
NEUTRINO = 1 << NEUTRINO_SLOT
FIREWALLS = NEUTRINO - 1 - POOL
FIGHTERS = (1 << SLOTS) - (1 << FIRST_FIGHTER_SLOT)

# `Rules.cards` holds the base cards, then the bonuses, then the rows of the table `cards`.
POOL_CARD, FIREWALL_CARD, NEUTRINO_CARD, FIRST_BONUS_CARD = range(4)
FIRST_TABLE_CARD = FIRST_BONUS_CARD + MAX_BONUSES


class Phase(IntEnum):
    """Disengagement needs no decision. From RESOURCE to COMBAT, a move of a later phase closes the earlier ones."""

    REVEAL = 0
    DRAW = 1
    RESOURCE = 2
    DEPLOY = 3
    COMBAT = 4
    DISCARD = 5


class Speed(IntEnum):
    FAST = 0
    MEDIUM = 1
    SLOW = 2


class EmptyDeck(IntEnum):
    NOTHING = 0
    LOSE = 1
    RESHUFFLE = 2
    FATIGUE = 3


class FaceDown(IntEnum):
    UPRIGHT = 0  # revealed on the owner's next turn
    SIDEWAYS = 1  # turned upright on the owner's next turn
    STASH = 2  # discarded over the hand limit, to serve as resources for one turn


class Event(IntEnum):
    TURN = 0
    DRAW = 1
    REVEAL = 2
    FREE_SHOTS = 3
    EXCHANGE = 4
    EFFECT = 5
    DESTROYED = 6
    SACRIFICE = 7
    BONUS = 8
    ELIMINATED = 9
    EMPTY_DECK = 10
    STALLED = 11
    COMPENSATED = 12


class CardRules(Record):
    cost: Int8
    speed: Int8
    range: Int8
    health: Int16
    damage: Int16
    fragile: bool
    building: bool
    multi: bool
    hack: bool
    acts_when_played: bool
    acts_each_turn: bool
    listed: Int16  # the position in `Game.cards`
    siege: Int16  # the damage of one attack on a base card
    worth: float  # a rough value in resources, worked out from the rest
    ability: Ability


class Deck(Record):
    size: Int8
    pool_damage: int  # roughly what all its abilities together can deal to a protected Pool
    resources: Int64  # this and the following masks are of kinds
    fighters: Int64
    spells: Int64
    unaimed: Int64
    burn: Int64  # the spells that can damage an opposing Pool
    at_opponents: Int64
    affordable: Annotated[Array, "i8", (MAX_COST + 1,)]
    card: Annotated[Array, "i2", (MAX_DECK_KINDS,)]
    aims: Annotated[Array, "i8", (MAX_DECK_KINDS,)]  # the slots that a spell can be aimed at
    lookalikes: Annotated[Array, "i8", (MAX_DECK_KINDS,)]  # fighters of the same cost and speed
    contents: Annotated[Array, "i1", (MAX_DECK_SIZE,)]


class Rules(GameRules):
    firewalls: Int8
    starting_hand: Int8
    second_player_cards: Int8
    second_player_resources: Int16
    hand_limit: Int8
    empty_hand_draw: Int8
    resources_per_turn: Int8
    multi_factor: Int8
    empty_deck: Int8
    fatigue_damage: Int8
    stall_rounds: Int8
    max_rounds: Int16
    bonus_count: Int8
    bonuses: Annotated[Array, "i1", (MAX_BONUSES,)]  # the rows that may lie under the Neutrino
    bonus_worth: float  # their mean
    cards: Annotated[list[CardRules], (FIRST_TABLE_CARD + MAX_HELD_CARDS,)]
    decks: Annotated[list[Deck], (MAX_DECKS,)]


class Pile(Record):
    """Cards whose order does not matter."""

    kinds: Int64
    size: Int8
    copies: Annotated[Array, "i1", (MAX_DECK_KINDS,)]


class Unit(Record):
    """A face-up card that can be hit, with its present characteristics."""

    card: Int16
    health: Int16
    damage: Int16
    range: Int8
    kind: Int8


class Seat(Record):
    deck: Int8
    library_size: Int8
    on_loan: Int8  # resources that the active player has hacked
    empty_draws: Int16
    out_in_round: Int16
    siege: int  # the sum over the revealed fighters
    deployed: int
    spells_cast: int
    stashed: int
    kills: int
    in_play: Int64  # this and the following masks are of slots
    attackers: Int64
    multis: Int64
    recurring: Int64
    fragile: Int64
    wounded: Int64
    shuffling: Stream
    hand: Pile
    resources: Pile
    landfill: Pile
    face_down: Annotated[list[Pile], (len(FaceDown),)]
    library: Annotated[Array, "i1", (MAX_DECK_SIZE,)]  # the top card is the last
    units: Annotated[list[Unit], (SLOTS,)]


class State(GameState):
    phase: Int8
    round: Int16
    alive: Int8  # this and the next three masks are of seats
    fallen: Int8  # lost their Pool during the present move
    last_fallen: Int8
    to_heal: Int8
    funds: Int16  # the active player's resources that are not engaged
    lays_left: Int8
    hacks: Int8  # HACK abilities waiting for a decision
    has_hacked: bool
    began_empty_handed: bool
    engaged: Int64  # this and the next two masks are of the active player's slots
    boosted: Int64
    sacrificed: Int64
    quiet_turns: Int8  # turns begun since the last lasting change
    stalled: bool
    capped: bool
    bonus: Int8
    bonus_owner: Int8
    neutrino_round: Int16
    bonus_draw: Stream
    seats: Annotated[list[Seat], (MAX_SEATS + 1,)]
