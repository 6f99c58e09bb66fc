"""The state of a game.

Within a deck, each distinct card is a *kind*: a bit in masks, with the dearest card first. On the table each card has
a *slot*, also a bit: the Pool, then the Firewalls, the Neutrino and the fighters.
"""

from enum import IntEnum
from typing import Annotated

from sim.interface.game import GameState
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import Stream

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


class FaceDown(IntEnum):
    UPRIGHT = 0  # revealed on the owner's next turn
    SIDEWAYS = 1  # turned upright on the owner's next turn
    STASH = 2  # discarded over the hand limit, to serve as resources for one turn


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
