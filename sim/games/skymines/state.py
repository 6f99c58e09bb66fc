"""The state of a game."""

from typing import Annotated

from sim.games.skymines.terms import (
    CATEGORIES,
    COMPANIES,
    MAX_CARD_KINDS,
    MAX_COLUMNS,
    MAX_DECK,
    MAX_DISPLAY,
    MAX_HAND,
    MAX_OFFERS,
    MAX_PLANS,
    MAX_PRICE,
    MAX_ROUNDS,
    MAX_SCREENS,
    MAX_SECTORS,
    PERKS,
    PLACES,
    SEATS,
    SLOTS,
    STACKS,
)
from sim.interface.game import GameState
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import Stream


class Seat(Record):
    spaces: Int64  # the bonus spaces open to this player
    occupied: Int64  # those that hold the player's markers
    coins: int
    helium: Int8
    uploaded: Int8  # the screen of the upload marker; screens count from 1
    dropped_out: bool
    token: Int8
    position: Annotated[Array, "i1", (COMPANIES,)]
    shares: Annotated[Array, "i2", (COMPANIES,)]  # from the track and from cards
    perks: Annotated[Array, "i1", (PERKS,)]
    played: Annotated[Array, "i1", (PLACES,)]  # the action slots, then bonus tiles
    face_up: Int16  # a mask over `played`
    totals: Annotated[Array, "i2", (CATEGORIES,)]  # of the face-up cards
    cards_owned: Int16
    surveyors: Annotated[Array, "i2", (COMPANIES,)]  # cards owned that count the company's deposits
    cards_bought: Int16
    printed_costs: Int16  # of all cards owned
    outposts_placed: Int16
    row_size: Annotated[Array, "i1", (SLOTS,)]
    rows: Annotated[Array, "i1", (SLOTS, MAX_ROUNDS + 1)]
    screens: Annotated[Array, "i2", (MAX_SCREENS + 1,)]
    hand_size: Int16
    hand: Annotated[Array, "i1", (MAX_HAND,)]  # sorted


class Company(Record):
    held: Int64  # sectors, its station among them
    across_single: Int64  # the sectors that adjoin those
    across_double: Int64
    value: Int16  # uncovered coin icons
    deposits: Int16
    steps: Int16  # that all players have taken on its track
    track: Int8
    in_station: Int8
    lost: Int8
    # A column's last space is never covered again, so it is kept apart from those above it.
    vacant: Annotated[Array, "i1", (MAX_COLUMNS,)]
    last_vacant: Annotated[Array, "i1", (MAX_COLUMNS,)]


class Turn(Record):
    """The action under way, and what it has earned that is still to be settled."""

    entered: Int64
    units: Int16  # resources, steps or energy left
    resource: Int8
    may_add: bool
    may_buy: bool
    company: Int8
    sector: Int8
    ousted: Int8
    scientist: Int8
    may_flip: bool
    points: Int8
    free_steps: Int8
    steps: Annotated[Array, "i1", (COMPANIES,)]
    cash_purchase: bool
    sale: bool
    sale_premium: Int8
    crossed_threshold: bool
    rows_used: Int8
    plans_taken: Int8
    plans_placed: Int8
    plans: Annotated[Array, "i2", (MAX_OFFERS,)]


class State(GameState):
    phase: Int8
    round: Int8  # from 1; 0 while the starting tokens are resolved
    first_player: Int8
    next_first_player: Int8
    slot: Int8  # the action slot being filled or cleared
    occupied: Int64
    turn: Turn
    companies: Annotated[list[Company], (COMPANIES,)]
    seats: Annotated[list[Seat], (SEATS,)]
    owner: Annotated[Array, "i1", (MAX_SECTORS,)]

    display: Annotated[Array, "i1", (MAX_DISPLAY,)]
    stocked: int  # a mask of the display spaces that hold a card
    priced_up_to: Annotated[Array, "i4", (MAX_PRICE + 1,)]  # for each price, such a mask at the last deal
    deck_top: Int16
    deck: Annotated[Array, "i1", (MAX_DECK,)]
    discarded: Annotated[Array, "i1", (MAX_CARD_KINDS,)]

    offer_count: Int8  # the lettered spaces, then the special plans revealed so far
    offers: Annotated[Array, "i2", (MAX_OFFERS,)]
    supplement: Annotated[Array, "i2", (MAX_OFFERS,)]
    stack_top: Annotated[Array, "i2", (STACKS,)]
    plan_stacks: Annotated[Array, "i2", (MAX_PLANS,)]
    plans_gone: Int16  # covered, turned face down or discarded

    card_stream: Stream
    plan_stream: Stream
    track_stream: Stream
