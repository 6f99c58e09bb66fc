"""The state of a game. A `card` is a row of the table `cards`; a set of cards is a bit mask of rows."""

from enum import IntEnum
from typing import Annotated

from sim.interface.game import GameState
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import Stream

MAX_SEATS = 4
MAX_CHARACTERS = 64
MAX_CARD_ROWS = 32
MAX_DECK = 120
MAX_EXCHANGES = 20
MAX_STORAGE = 12
SKILL_NAMES = ("law", "coding", "marketing")
SKILLS = len(SKILL_NAMES)
CHARACTER = 0  # the Character's place among a seat's holders
NOBODY = -1

ByCard = Annotated[Array, "i1", (MAX_CARD_ROWS,)]
Skills = Annotated[Array, "i2", (SKILLS,)]


class Phase(IntEnum):
    """What is being decided. Mining needs no decision."""

    DRAW = 0
    ACTION = 1
    DEFENCE = 2
    SPOILS = 3  # under Anarchy: whether to use a captured card at once


class Ending(IntEnum):
    MINED = 0
    DRAWN = 1
    OBLITERATED = 2


class Holder(Record):
    """A Character or an Exchange, with the Bitcoins stored on it."""

    faces: Int64  # private: the set of `coins`
    card: Int8  # of an Exchange
    capacity: Int8
    count: Int8
    suspects: Int8  # how many of the Bitcoins may be `traced` cards
    coins: ByCard  # private


class Seat(Record):
    """One player's side of the table in the current game. Only the owner may read the private fields."""

    in_hand: Int64  # private
    hand: ByCard  # private
    held: ByCard  # private: hand, Bitcoins and those lost face down, together
    hand_size: Int8
    lost_count: Int8

    # What the others have seen.
    any_shown: Int64
    shown: ByCard  # captured openly, and certainly still in the hand
    traced: ByCard  # captured openly, but a card has since been stored from the hand
    traced_count: Int8
    lost_suspects: Int8
    untested: Int8  # cards drawn since the seat last let an attack through

    any_learned: Int64
    learned: ByCard
    skills: Skills
    leads: Annotated[Array, "i2", (MAX_SEATS, SKILLS)]  # over each seat; an attack needs at least 1
    attacks_on: Annotated[Array, "i8", (MAX_SEATS,)]  # the attack cards, held or not, for which the skills suffice

    bitcoins: Int8
    capacity: Int16
    mining: Annotated[Array, "i1", (MAX_STORAGE,)]  # what each coming Mine phase takes, if nothing else changes
    unlocked: int  # a bit for each such holder
    with_room: int  # likewise
    ripe: int  # likewise: those with enough Bitcoins to lock
    doomed: Int64  # a bit for each target of an attack that has landed but is not yet resolved
    holder_count: Int8
    holders: Annotated[list[Holder], (1 + MAX_EXCHANGES,)]  # the Character, then Exchanges from the oldest


class Attack(Record):
    """The attack that awaits an answer."""

    attacker: Int8
    defender: Int8
    is_hunt: bool
    target: Int8  # a holder, or for a Head Hunter a learned card


class Tally(Record):
    """What a seat keeps from game to game."""

    turns: int
    bitcoins: Int16
    bitcoins_lost: Int16
    exchanges_built: Int16
    exchanges_locked: Int16
    cards_learned: Int16
    attacks: Int16
    blocks: Int16
    character: Int8
    tokens: Int8


class State(GameState):
    phase: Int8
    turn: Int8  # whose turn it is
    dealer: Int8
    attack: Attack
    spoils: Int8  # the card just captured
    purged: bool
    idle_turns: Int8  # turns begun since a card last left the deck
    stalled: bool
    ending: Int8
    obliterator: Int8

    games: Int8
    stalled_games: Int8
    tokens_left: Int8
    capped: bool
    tallies: Annotated[list[Tally], (MAX_SEATS,)]

    shuffler: Stream
    deck_size: Int8
    deck: Annotated[Array, "i1", (MAX_DECK,)]  # hidden; the top card is the last
    discards: ByCard  # face up
    face_up: ByCard  # discarded, built or learned
    seats: Annotated[list[Seat], (MAX_SEATS,)]
