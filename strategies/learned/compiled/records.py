"""The records that a learned player's kernels work on: its net, where the inputs lie, and scratch memory."""

from enum import IntEnum
from typing import Annotated

from sim.interface.game import MAX_CARDS, MAX_KINDS, MAX_PLAYERS
from sim.language.kernels import call_at, kernel
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.vectors import WIDTH

MAX_ROWS = 32_000
MAX_CODES = 256
RANKED = 3
"""The script is asked for this many favourites. All its other moves have the next rank."""
FLOAT_STEPS = 256
ROW_UNIT = 512
HEAD_UNIT = 4096
SCORE_UNIT = ROW_UNIT * HEAD_UNIT
"""A score of this much is about the spread of a game's results."""
NO_ROW = 0  # The row of the net that stays zero.
ALWAYS = 1  # The row that is in every sum: the bias.
Address = Int64


class Style(IntEnum):
    NUMBER = 0
    SEAT = 1  # counted from the viewer
    FLOAT = 2
    MASK = 3  # a row for each bit


class Slot(Record):
    """One number of a position, and the rows of the net that its values choose from."""

    mask: Int64
    sign: Int64  # the sign bit, or 0
    low: Int64
    offset: int
    first_row: Int16
    last: Int16  # counted from the first row
    usual_row: Int16
    shift: Int8
    style: Int8


class Watch(Record):
    """The slots in one block of a position, with a bit for each byte."""

    last_bytes: Int64  # of the slots that are watched
    other_bytes: Int64  # likewise
    all_last_bytes: Int64  # of every slot, so that counting these bits gives a slot's number
    first_slot: Int64


class Extras(Record):
    """Inputs that are no part of the state. A position is a state with these after it."""

    standing: float
    lead: float  # over the best rival
    edge: float  # over the rivals' mean
    gain: float  # in standing, by the move that led here
    players: Int16
    seat: Int16
    character: Int16


class Option(Record):
    move: Int64
    score: Int64
    kind: Int8
    rank: Int8


class Wiring(Record):
    """Fits a net's inputs to one game, rule set and player count. Threads share it."""

    environment: Address
    slots: Address  # for each seat, `slot_count` of them
    watch_offsets: Address  # where each block that holds a slot begins
    watches: Address  # for a position and then each kind of move, for each seat, `watch_count` of them
    watch_count: Int64
    slot_count: Int64
    state_size: Int64
    extras_at: Int64
    blocks: Int64
    players: Int64
    max_moves: Int64
    kind_rows: Annotated[Array, "i2", (MAX_KINDS,)]
    instead_rows: Annotated[Array, "i2", (MAX_KINDS,)]  # by the kind of the script's choice
    card_rows: Annotated[Array, "i2", (MAX_CARDS + 1,)]  # by card + 1
    rank_rows: Annotated[Array, "i2", (RANKED + 1,)]
    first_code_step: Int64  # of a binary search that covers the codes in use
    codes: Annotated[Array, "i8", (MAX_CODES,)]  # sorted
    code_rows: Annotated[Array, "i2", (MAX_CODES,)]


class Workspace(Record):
    """A learned player's net and scratch memory. Each thread has one to itself."""

    wiring: Address
    script: Address  # 0 is none
    script_uses_chance: Int64
    table: Address
    value_head: Annotated[Array, "i2", (WIDTH,)]
    move_head: Annotated[Array, "i2", (WIDTH,)]
    value_bias: Int64
    win_worth: float
    point_worth: float
    follow: Int64
    caution: Int64
    temperature: Int64
    # By the kind of the script's choice and a rank: the kinds of move, as bits, that are worth weighing against it.
    shortlist: Annotated[Array, "i8", (MAX_KINDS, RANKED + 1)]

    before: Address  # the view of the seat that looked last
    after: Address
    next_view: Address  # room for a position
    seen: Annotated[Array, "i8", (MAX_PLAYERS,)]  # for each seat, the address of the position that its sums belong to
    seen_rows: Address  # for each seat, the row of each slot in that position
    options: Address
    spare_moves: Address
    option_count: Int64
    work: Int64  # about nanoseconds, but counted and so the same on every machine
    counted_bytes: Int64  # of a state, for that count
    primed: Annotated[Array, "i1", (MAX_PLAYERS,)]
    sums: Annotated[Array, "i2", (MAX_PLAYERS, WIDTH)]
    changed_blocks: Address  # room for each watch
    changed_slots: Annotated[Array, "i2", (MAX_ROWS,)]
    gained: Annotated[Array, "i2", (MAX_ROWS,)]
    lost: Annotated[Array, "i2", (MAX_ROWS,)]


class Binding(Record):
    """Takes the place of a script's parameters, for one character."""

    workspace: Address
    params: Address
    character: Int64


@kernel
def ask(wiring: Wiring, question: int, state: int, rules: int, number: int, address: int) -> int:
    return call_at(wiring.environment, question, state, rules, number, address)
