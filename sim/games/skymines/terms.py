"""Capacities, the game's enums, and how a move is encoded."""

from enum import IntEnum

from sim.language.kernels import kernel

SEATS = 4
COMPANY_NAMES = ("Astrogo", "Tawac", "Skymine", "Minerva")
COMPANIES = len(COMPANY_NAMES)
CARD_LETTERS = ("A", "B", "C", "D", "E")
LETTERS = len(CARD_LETTERS)
THRESHOLDS = 2

# Action slots and collection rows, from the left. The tank unlocks the first, research the last.
SLOTS = 5
TANK_SLOT, RESEARCH_SLOT, MIDDLE_SLOTS = 0b00001, 0b10000, 0b01110
FIRST_MIDDLE_ROW, MIDDLE_ROWS = 1, 3

MAX_ROUNDS = 12
MAX_CARD_KINDS = 127
MAX_DECK = 150
MAX_START_CARDS = 26
MAX_HAND = MAX_DECK + MAX_START_CARDS
MAX_TILES = 8
PLACES = SLOTS + MAX_TILES
MAX_DISPLAY_ROWS, MAX_DISPLAY_COLUMNS = 6, 5
MAX_DISPLAY = MAX_DISPLAY_ROWS * MAX_DISPLAY_COLUMNS
MAX_PRICE = 50  # of a displayed card, with its surcharge
MAX_PLANS = 200
MAX_TOKENS = 40
MAX_NEEDS = 3
MAX_PLANS_PER_LETTER = 6
MAX_OFFERS = 3 * MAX_PLANS_PER_LETTER + MAX_ROUNDS
MAX_SCREENS = 40
MAX_TANK = 99
MAX_TRACKS = 30
MAX_TRACK_LENGTH = 60
MAX_SECTORS = 63
MAX_SPACES = 63
MAX_COLUMNS = 5
MAX_COLUMN_LENGTH = 10
FIXED_CLAUSES = 2
MAX_AMOUNT = 99  # of one clause, and of the steps or points that one turn can hold

NOTHING = -1
FACE_DOWN = -2  # on a screen


class Kind(IntEnum):
    """What a card is played as."""

    TITANIUM = 0
    CARBON = 1
    MINERALS = 2
    ENERGY = 3
    RESEARCH = 4
    FIELD = 5
    BOOST = 6
    NONE = 7


class Category(IntEnum):
    """What requirements and majorities count. The first four have the codes of their `Kind`."""

    TITANIUM = 0
    CARBON = 1
    MINERALS = 2
    ENERGY = 3
    SCIENTISTS = 4
    ANY_RESOURCE = 5


RESOURCES = 3
CATEGORIES = 5  # those with a running total


class Gain(IntEnum):
    """The effects of a reward. The first four are steps on that company's track."""

    ASTROGO = 0
    TAWAC = 1
    SKYMINE = 2
    MINERVA = 3
    STEPS = 4
    COINS = 5
    HELIUM = 6
    RESEARCH = 7
    FIRST_PLAYER = 8
    BUY_CARD = 9
    SELL_CARD = 10


GAINS = len(Gain)


class Perk(IntEnum):
    """Permanent track bonuses. The first six have the codes of the `Kind` that they improve."""

    TITANIUM = 0
    CARBON = 1
    MINERALS = 2
    ENERGY = 3
    RESEARCH = 4
    HELIUM = 5
    DISCOUNT = 6
    MARKER = 7


PERKS = len(Perk)


class Stack(IntEnum):
    """Where a plan comes from."""

    A = 0
    B = 1
    C = 2
    SPECIAL = 3


STACKS = len(Stack)
LETTERED_STACKS = 3


class PlanRewards(IntEnum):
    EVERY = 0
    LAST = 1


class FirstCollected(IntEnum):
    TOKEN = 0
    PLAYER = 1


class Phase(IntEnum):
    """The question that the active player is being asked."""

    SETTING_ASIDE = 0
    PLANNING = 1
    ACTION = 2
    SPENDING = 3
    TOLL = 4
    ENTERING = 5
    TAKING_OUTPOST = 6
    RETURNING_OUTPOST = 7
    UPLOADING = 8
    SPENDING_POINTS = 9
    PLACING = 10
    BUYING = 11
    SELLING = 12
    COLLECTING = 13


class Move(IntEnum):
    """The kinds of move. The comment names a move's subject."""

    SET_ASIDE = 0  # card
    PLAN = 1  # card
    LEAVE_EMPTY = 2
    RESOURCES = 3  # card
    EXPAND = 4  # company
    RESEARCH = 5  # card
    FIELD = 6  # card
    MARKER = 7  # bonus space
    DROP_OUT = 8  # the row to take back
    BUY = 9  # card
    STEP = 10  # company
    PAY_TOLL = 11  # company
    ENTER = 12  # sector
    TAKE_OUTPOST = 13  # column
    RETURN_OUTPOST = 14  # column
    FLIP = 15  # screen
    UPLOAD = 16  # number of screens
    TAKE_PLAN = 17  # plan
    CASH_IN = 18
    PLACE_PLAN = 19  # screen
    SELL = 20  # card
    COLLECT = 21  # row
    STOP = 22


_SUBJECT_BITS = 8


@kernel
def move_of(kind: int, subject: int) -> int:
    return kind << _SUBJECT_BITS | subject


@kernel
def kind_of(move: int) -> int:
    return move >> _SUBJECT_BITS


@kernel
def subject_of(move: int) -> int:
    return move & ((1 << _SUBJECT_BITS) - 1)
