"""The shapes of the tables."""

from sim.games.skymines import state
from sim.games.skymines.ruleset import card_texts
from sim.games.skymines.ruleset.vocabulary import CATEGORY_NAMES, NEED_WORDS, PERK_WORDS, REWARD_WORDS
from sim.games.skymines.state import CARD_LETTERS, COMPANY_NAMES, Kind
from sim.rules.columns import Choice, Reference, References, Text, Whole, Wholes, Words
from sim.rules.schema import Table, in_any_order

KIND_NAMES = tuple(kind.name.lower() for kind in Kind)
STACK_NAMES = ("A", "B", "C", "special")
START = "start"
TILE = "tile"
SEAT_DECKS = tuple(f"seat {seat + 1}" for seat in range(state.MAX_SEATS))


def _reward(name: str, about: str) -> Words:
    return Words(name, about, vocabulary=lambda ruleset: REWARD_WORDS)


def _bonus(name: str, about: str) -> Words:
    return Words(name, about, vocabulary=lambda ruleset: PERK_WORDS)


def _company(name: str, about: str, blank: str | None = None) -> Choice:
    return Choice(name, about, blank, choices=COMPANY_NAMES)


def _spaces(name: str, about: str, shortest: int, longest: int) -> Wholes:
    blank = None if shortest else ()
    return Wholes(name, about, blank, low=0, high=state.MAX_TRACK_LENGTH, shortest=shortest, longest=longest)


def _lab_track(name: str, about: str, longest: int) -> Table:
    columns = (
        Whole("position", "A space that shows a value; the highest is the end of the track", low=1, high=longest),
        Whole("coins", "What it scores", low=0, high=999),
    )
    return Table(name, about, columns, max_rows=longest)


MOST_STEPS_OR_HELIUM = 20  # The most that a starting gift may be.
MOST_COINS = 50  # The most coins that a starting gift may be.
_NAME = Text("name", "Its name")
_NEEDS = Words("needs", f"Up to {state.MAX_NEEDS} requirements", vocabulary=lambda ruleset: NEED_WORDS)
_PLAN_REWARD = _reward("reward", "Gained when the upload marker enters it")

TABLES = in_any_order(
    Table(
        "cards",
        "Starting cards, action cards and bonus tiles",
        (
            _NAME,
            Choice("deck", "Who or what starts with it", choices=(START, *SEAT_DECKS, *CARD_LETTERS, TILE)),
            Whole("copies", "How many there are; of a starting card, for each player", 1, low=0, high=20),
            Choice("kind", "What it is played as; a boost joins any resource action", choices=KIND_NAMES),
            Whole("value", "Units of a resource, energy or boost card", 0, low=0, high=20),
            Whole("cost", "The printed cost", 0, low=0, high=30),
            _company("company", "The company whose shares it shows", ""),
            Whole("shares", "How many shares it shows", 0, low=0, high=9),
            _reward("ability", "Gained each time that it is used"),
        ),
        max_rows=state.MAX_CARD_KINDS,
        wording=card_texts.card,
    ),
    Table(
        "tokens",
        "Starting research tokens: the characters",
        (
            _NAME,
            References("collected", "The three starting cards that begin in rows", table="cards", longest=3),
            *(
                Whole(name.lower(), f"Starting steps with {name}", 0, low=0, high=MOST_STEPS_OR_HELIUM)
                for name in COMPANY_NAMES
            ),
            Whole("helium", "Starting helium", 0, low=0, high=MOST_STEPS_OR_HELIUM),
            Whole("coins", "Coins on top of start_coins", 0, low=0, high=MOST_COINS),
            _NEEDS,
            _PLAN_REWARD,
        ),
        max_rows=state.MAX_TOKENS,
        wording=card_texts.token,
    ),
    Table(
        "plans",
        "Research plans",
        (_NAME, Choice("stack", "Its letter", choices=STACK_NAMES), _NEEDS, _PLAN_REWARD),
        max_rows=state.MAX_PLANS,
        wording=card_texts.plan,
        min_rows=0,
    ),
    Table(
        "tracks",
        "Company tracks; markers start on space 0",
        (
            _NAME,
            Text("board", "Tracks on the same board never play together"),
            Whole("length", "The last space", low=2, high=state.MAX_TRACK_LENGTH),
            _spaces("shares_at", "The space where each further share is reached", 0, 30),
            _spaces("tolls_after", "The space before each toll", 0, 6),
            Wholes("tolls", "What each toll costs", (), low=0, high=50, longest=6),
            _spaces("thresholds_after", "The space before each threshold", state.THRESHOLDS, state.THRESHOLDS),
            Wholes("threshold_coins", "What each threshold pays", low=0, high=20, shortest=2, longest=2),
            _bonus("first_bonus", "The permanent bonus of the first threshold; extra spaces are in spaces"),
            _bonus("second_bonus", "The permanent bonus of the second threshold"),
        ),
        max_rows=state.MAX_TRACKS,
        wording=card_texts.track,
    ),
    Table(
        "companies",
        "The four companies",
        (
            _company("company", "Its name"),
            Reference("station", "The sector that is its station", table="sectors"),
            Reference("track", "A preset track; leave empty for a random one", "", table="tracks"),
        ),
        max_rows=state.COMPANIES,
        min_rows=state.COMPANIES,
    ),
    Table(
        "stations",
        "The columns of outposts in each station",
        (
            _company("company", "Whose station"),
            Whole("column", "Which column", low=1, high=state.MAX_COLUMNS),
            Wholes(
                "icons",
                "The coin icons under each outpost, from the first taken to the last",
                low=0,
                high=9,
                shortest=1,
                longest=state.MAX_COLUMN_LENGTH,
            ),
        ),
        max_rows=state.COMPANIES * state.MAX_COLUMNS,
        key_columns=2,
    ),
    Table(
        "sectors",
        "The sectors of the map, and the stations",
        (_NAME, Whole("deposits", "Helium deposits", 0, low=0, high=9), _reward("reward", "Gained for entering it")),
        max_rows=state.MAX_SECTORS,
        wording=card_texts.sector,
    ),
    Table(
        "borders",
        "Which sectors adjoin",
        (
            Reference("sector", "One side", table="sectors"),
            Reference("neighbour", "The other side", table="sectors"),
            Choice("border", "The line between them", choices=("single", "double")),
        ),
        max_rows=400,
        key_columns=2,
    ),
    Table(
        "spaces",
        "Bonus-marker spaces, on the board and on tracks",
        (
            _NAME,
            Whole("cost", "Coins to pay", 0, low=0, high=50),
            Choice("majority", "The total in which nobody may beat you", "", choices=CATEGORY_NAMES),
            Reference("tile", "The tile that it gives for the next round", "", table="cards"),
            Reference("track", "The track that unlocks it; empty on the main board", "", table="tracks"),
            Whole("threshold", "Which threshold of that track unlocks it", 1, low=1, high=state.THRESHOLDS),
            _reward("ability", "Gained at once"),
        ),
        max_rows=state.MAX_SPACES,
        wording=card_texts.space,
        min_rows=0,
    ),
    _lab_track("tank", "Values on the tank track", state.MAX_TANK),
    _lab_track("research", "Values on the research track", state.MAX_SCREENS),
)
