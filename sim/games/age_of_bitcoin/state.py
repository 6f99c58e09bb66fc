"""The table as it stands, and the numbers that name its parts.

No deck has an order: a draw takes a random card of those left. So the state holds nothing that a player cannot see.
"""

from enum import IntEnum
from typing import Annotated

from sim.interface.game import GameState
from sim.language.kernels import kernel
from sim.language.records import Array, Int8, Int16, Record
from sim.language.streams import Stream

MAX_SEATS = 4
ROUNDS = 5
ROWS = 3
ASSETS = 3
TRACKS = 4
ACTIONS = 5
LESSONS = 4
TOP_TRUST_LEVEL = 4

MAX_COLUMNS = 4
MAX_TRUST = 12
MAX_DECK = 128
MAX_TAGS = 24
MAX_PERKS = 12 + MAX_TAGS
MAX_CASH = 99_999
MAX_EXPERIENCE = 99
MAX_TASKS = 32

EMPTY = -1
OFF_BOARD = ACTIONS  # where a worker stands before its first action, and at rest

Index = Annotated[int, "u1"]
"""Only for naming a thing, never for amounts: it makes a faster subscript, but a difference of two would wrap."""


class Asset(IntEnum):
    """The first three have a trust, the first four a FOMO track, and all five an action."""

    BITCOIN = 0
    GOLD = 1
    INVESTMENT = 2
    LEARNING = 3
    MACHINE = 4


class Lesson(IntEnum):
    """The options of a learning card. The first three equal their `Asset`."""

    BITCOIN = 0
    GOLD = 1
    INVESTMENT = 2
    BITCOIN_AND_GLOBAL = 3


class Phase(IntEnum):
    """What the active player decides."""

    TURN = 0
    AMOUNT = 1
    PAYMENT = 2
    LESSON = 3
    FORCED_SALE = 4


class Job(IntEnum):
    """A step that waits its turn on the agenda, since a crash before it may stop play for a decision."""

    RAISE_FOMO = 0
    RESET_LEARNING = 1
    CLEAR_LOST_SPACES = 2
    PAY_MAINTENANCE = 3
    CLOSE_ROUND = 4
    NEWS_ICON = 5
    OPEN_ROUND = 6


class Cause(IntEnum):
    """Why a FOMO marker moves."""

    EVENT = 0
    PURCHASE = 1
    SALE = 2


class Task(Record):
    job: Int8
    subject: Index  # a track, a seat or an icon
    steps: Int8


class Deck(Record):
    """`cards` holds the `left` cards still to draw, then the `discarded` ones."""

    chance: Stream
    left: Int16
    discarded: Int16
    cards: Annotated[Array, "u2", (MAX_DECK,)]


class Display(Record):
    """Cards for sale, column by column, each from the bottom row up."""

    columns: Int8
    slots: Annotated[Array, "i2", (ROWS * MAX_COLUMNS,)]
    deck: Deck


class Market(Record):
    """The Bitcoin board. Its `tokens` fill the spaces from the top."""

    price: Int16
    tokens: Int16
    supply: Int16


class Seat(Record):
    hooks: int  # of the character and the cards together; see `Card.hooks`
    counted_tags: int  # likewise
    cash: int
    card_income: Int16
    card_points: Int16
    card_maintenance: Int16
    character: Index
    experience: Int8
    level: Int8  # the row of the experience track, from 0
    machines: Int8  # bought, so without the first
    action: Index  # where the worker stands: an `Asset`, or OFF_BOARD
    resting: bool
    actions_taken: Int16
    held: Annotated[Array, "i1", (ASSETS,)]
    trust: Annotated[Array, "i1", (ASSETS,)]
    cards: Annotated[Array, "u2", (MAX_TRUST + 1,)]  # the character, then the investments
    spent: Annotated[Array, "i1", (MAX_TRUST + 1,)]  # each card's once-per-round clauses used, as bits
    spaces: Annotated[Array, "i1", (MAX_TRUST + 1,)]  # the trust space of each card, from 1; the character has 0
    tags: Annotated[Array, "i1", (MAX_TAGS,)]
    discounted_tags: int  # as bits
    perks: Annotated[Array, "i2", (MAX_PERKS,)]  # the total of each `Perk`
    points_path: Annotated[Array, "i4", (ROUNDS,)]


class State(GameState):
    active: Index
    phase: Int8
    round: Int8  # from 0
    place: Index  # in `order`, of the player whose turn it is
    order: Annotated[Array, "u1", (MAX_SEATS,)]
    acting: Int8  # the places that have not rested, as bits
    rested: Int8
    rest_order: Annotated[Array, "u1", (MAX_SEATS,)]
    actions_alone: Int8
    workers: Annotated[Array, "i1", (ACTIONS + 1,)]
    capped: bool
    hooks: int  # of every card that anyone has held

    pending: Int8  # the `Kind` of the action under way
    slot: Index  # of the card being bought
    options: Int16  # the amounts, payments or lessons to choose from, as bits
    paid_tokens: Int8
    news_card: Int8
    tasks: Index
    agenda: Annotated[list[Task], (MAX_TASKS,)]  # a stack

    market: Market
    gold_price: Int16
    inflation: Int16
    global_trust: Int8
    trust_level: Int8
    fomo: Annotated[Array, "i1", (TRACKS,)]
    blocks_placed: Int8  # so also the lowest open space of the learning track
    seats: Annotated[list[Seat], (MAX_SEATS,)]
    investments: Display
    learning: Display
    news: Deck
    fomo_cards: Deck
    die: Stream

    crashes: Annotated[Array, "i2", (TRACKS,)]
    bitcoin_path: Annotated[Array, "i2", (ROUNDS,)]
    gold_path: Annotated[Array, "i2", (ROUNDS,)]


@kernel
def room(seat: Seat, asset: int) -> int:
    return seat.trust[asset] - seat.held[asset]


@kernel
def schedule(state: State, job: int, subject: int = 0, steps: int = 0) -> None:
    """The task scheduled last is done first."""
    task = state.agenda[state.tasks]
    task.job, task.subject, task.steps = job, subject, steps
    state.tasks += 1


def investments_of(player: Seat) -> list[int]:
    return player.cards[1 : player.held[Asset.INVESTMENT] + 1].tolist()
