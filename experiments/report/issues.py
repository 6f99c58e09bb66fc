"""What a report finds wrong with a game, and the order in which it says so."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from experiments.statistics.verdicts import (
    CardVerdict,
    InclusionVerdict,
    PairVerdict,
    PriceVerdict,
    StoredEnum,
    Verdict,
)
from experiments.studies.balance.levers import Change

# So many issues are told in full on the report's first screen.
HEADLINES = 3
# No finding rests on fewer games than this at each table.
FEWEST_GAMES = 200


class Topic(StoredEnum):
    """What an issue is about."""

    SEAT = "seat"
    CHARACTER = "character"
    TEAM = "team"
    CARD = "card"
    PAIR = "pair"
    BUILD = "build"
    ROUTE = "route"
    RUNAWAY = "runaway"
    TIED = "tied"
    CAPPED = "capped"


@dataclass(frozen=True)
class Remedy:
    """A change to the rules that was tried on fresh games."""

    changes: Sequence[Change]
    gap_before: float
    """The worst gap from the fair share over the tables."""
    gap_after: float
    holds: bool
    """Whether the group is then shown to be fair at every table."""
    unwon_before: float
    """The share of the games that end tied or capped."""
    unwon_after: float
    rates_after: Mapping[str, float]
    """The win rate of each member of the group, over all tables."""
    players: int
    """The player count at which it was tried."""
    command: str
    """A command line that compares the changed rules with today's."""


class Role(Enum):
    """What one of a card's or a character's values is for."""

    COST = auto()
    COPIES = auto()
    EFFECT = auto()


@dataclass(frozen=True)
class OwnValue:
    """A value of the rules that belongs to a card, a character or a seat."""

    owner: str
    column: str
    """Or for a seat, the setting."""
    value: str
    role: Role


@dataclass(frozen=True)
class Exhibit:
    """A stored game that shows an issue."""

    table: str
    folder: str
    """Of its run, within the report's."""
    game: int
    seat: int
    """The one to watch, from 1."""


@dataclass(frozen=True, kw_only=True)
class Issue:
    """Something that is wrong with a game. Each subclass adds its evidence, and has its words in `reports.chapters`."""

    about: Topic
    name: str = ""
    verdict: Verdict | CardVerdict | PairVerdict | PriceVerdict | InclusionVerdict | None = None
    players: int
    severity: float
    """The gap as a fraction of the fair share, or something on a like scale."""
    games: int
    """The games that it rests on, over all tables."""
    tables: int = 1
    """How many kinds of player it rests on."""
    is_agreed: bool = True
    """Whether they all find it."""
    tables_showing: int | None = None
    """How many of them show it by their own games, where that was counted."""
    holds_with_lookahead: bool = False
    """Whether a table of challengers shows it too."""
    fades_with_lookahead: bool = False
    """Whether that table speaks against it."""
    is_headline: bool = False
    """Whether it goes among the first, however severe the others are."""
    follows: str = ""
    """The name of a worse issue that explains this one."""
    command: str
    """A command line for a closer look."""
    subjects: Sequence[str] = ()
    """The cards or the character that it is about."""
    counts: Sequence[int] = ()
    """For a seat, a character or a team: the player counts at which it has this verdict."""
    shown_at: str = ""
    """The table whose stored games show it best, if any do."""
    is_shown_by_a_loss: bool = False
    values: Sequence[OwnValue] = ()
    exhibits: Sequence[Exhibit] = ()
    was_searched: bool = False
    """Whether a remedy was looked for."""
    remedy: Remedy | None = None
    mended_with: str = ""
    """The name of a worse issue of its group, if `remedy` is told there."""


def ranked(issues: Iterable[Issue]) -> list[Issue]:
    """Returns the issues that rest on enough games, in the order in which the report tells them.

    The headlines come first, then the other issues, and last those that only follow from another. Each of these three
    groups has first what all players find, and among that the worst.
    """
    supported = [issue for issue in issues if issue.games >= FEWEST_GAMES * issue.tables]
    worst_first = sorted(supported, key=lambda issue: (not issue.is_agreed, -issue.severity))
    causes = [issue for issue in worst_first if not issue.follows]
    consequences = [issue for issue in worst_first if issue.follows]

    # An issue that is marked as a headline has the first claim to a place. The sort is stable.
    by_claim = sorted(range(len(causes)), key=lambda place: not causes[place].is_headline)
    headline_places = sorted(by_claim[:HEADLINES])
    other_places = sorted(by_claim[HEADLINES:])
    return [causes[place] for place in headline_places + other_places] + consequences
