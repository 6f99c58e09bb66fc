"""The panel as data: who sits at its tables, how they were chosen, and who was left out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from experiments.planning.options import denied
from experiments.planning.plan import Plan
from experiments.statistics.pooling import PanelTally
from experiments.statistics.rows import GroupRateRow, PanelRow, Rate, TableRateRow
from experiments.statistics.verdicts import StoredEnum, Verdict
from sim.interface.strategy import Player
from sim.support.errors import pick

CHALLENGER = "lookahead"
"""The label of the challenger who searches."""

# A table counts as quick if a game there costs at most this many times as much as at the quickest.
_QUICK_COST_RATIO = 2


class PanelChoice(Enum):
    """How a panel's tables were chosen."""

    DEFAULT = auto()
    """By screening the learned players and the game's scripts."""
    NAMED = auto()
    """By `--panel`."""
    SINGLE = auto()
    """There is one table, of the plan's own players."""


class Incompetence(Enum):
    """Why a panel's players cannot be taken to play the game competently."""

    RANDOM_PLAY = auto()
    """Every player chooses at random."""
    OUTPLAYED = auto()
    """They do no better than random play, although plain search beats them."""
    UNLEARNED = auto()
    """A learned player is clearly beaten by a script, or by another learned player."""
    OUTDATED = auto()
    """A player may predate the game's code, and is clearly beaten under it."""


class Level(StoredEnum):
    """A level of play, from the weakest to the strongest."""

    RANDOM = "random"
    BEGINNER = "beginner"
    SCRIPT = "script"
    """The game's default script, if the learned players beat it clearly."""
    LEARNED = "learned"
    NAMED = "named"
    """The players that the user chose."""
    LOOKAHEAD = "lookahead"


class Gain(StoredEnum):
    """How much a challenger gains at a table."""

    LITTLE = "little"
    MUCH = "much"
    """It is shown to gain, and is not shown to gain only a little."""
    UNKNOWN = "unknown"
    WORSE = "plays worse"
    """Its search does harm in this game, so its failure says nothing of the table."""


@dataclass(frozen=True)
class PanelTable:
    """One table of a panel, at which one kind of player takes every seat."""

    name: str
    player: Player | None = None
    """None leaves the plan's own players, which are those of `--strategy`."""
    place: int = 0
    """Its position in the panel. The first table plays the plan's own deals, and each other one deals of its own."""
    bans: tuple[str, ...] = ()
    """The moves that `--forbid` denies to the first player."""

    def at(self, plan: Plan) -> Plan:
        """Returns the plan with this table's player in every seat."""
        if self.player is None:
            return plan
        player = _with_proper_character_names(self.player, plan)
        seated = plan.with_lone(denied(player, self.bans), player)
        return seated.reseeded(f"table {self.name}") if self.place else seated


def _with_proper_character_names(player: Player, plan: Plan) -> Player:
    """Returns the player with its values for each character filed under the names that the plan's rules use."""
    if not player.by_character or not plan.match.cast.names:
        return player
    names = plan.match.cast.names
    by_character = {pick(name, names, "character"): values for name, values in player.by_character.items()}
    return replace(player, by_character=by_character)


def first_quick(tables: Mapping[str, Plan]) -> str:
    """Returns the name of the first table that is nearly as quick as the quickest, to screen many candidates at.

    The better players come first in a panel, and the very quickest may be so only because it leaves moves out.
    """
    lowest_cost = min(plan.cost for plan in tables.values())
    return next(name for name, plan in tables.items() if plan.cost <= _QUICK_COST_RATIO * lowest_cost)


class ScreeningRow(Rate):
    """A candidate's win rate alone at a table of `field`.

    In a cooperative game it fills a table of its own, and the rate is how often that does better on the same deal.
    """

    name: str
    field: str
    fair: float
    """What one of the field's own players wins."""
    players: int
    beaten: bool
    """Whether it is clearly too weak to sit on the default panel."""
    misplays: str
    """The character that keeps a script off that panel, since it plays that one far worse than the others."""


class SkillRow(GroupRateRow):
    """A win rate at one level of play."""

    level: Level


class ChallengeRow(Rate):
    """A challenger's rate at a table of `field`, measured as in a screening."""

    name: str
    field: str
    fair: float
    players: int
    gain: Gain


@dataclass(frozen=True)
class PanelFigures:
    """What a result says of its panel."""

    chosen: PanelChoice
    tables: list[str]
    screening: list[ScreeningRow]
    incompetence: Incompetence | None
    challenges: list[ChallengeRow]
    is_one_script: bool
    is_proven: bool
    rows: list[PanelRow]
    """The win rates as the whole panel judges them."""
    by_table: list[TableRateRow]


@dataclass(frozen=True)
class Panel:
    """The tables whose results a study pools, so that a verdict does not rest on one style of play."""

    tables: Sequence[PanelTable]
    chosen: PanelChoice = PanelChoice.SINGLE
    screening: Sequence[ScreeningRow] = ()
    incompetence: Incompetence | None = None
    other_levels: Mapping[Level, PanelTable] = field(default_factory=dict)
    """Tables with no say in a verdict, which show how a rate moves with skill."""
    challenges: Sequence[ChallengeRow] = ()
    has_moving_rate: bool = False
    """Whether a table of challengers was shown to move a rate."""
    is_one_script: bool = False
    """Whether every seat of every table plays by one script."""
    slowness: float = 1.0
    """What a budget of decisions is divided by, so that the effort holds where the learned players are slow."""
    is_thorough: bool = False
    """Whether the learners were trained and challenged with the standard effort or more."""

    @property
    def level(self) -> Level:
        """The level of play that the verdicts rest on."""
        return Level.LEARNED if self.chosen is PanelChoice.DEFAULT else Level.NAMED

    @property
    def is_proven(self) -> bool:
        """Whether something may be called fair or dead, which says that no way of playing was missed.

        The verdicts of players whom the user named are about those players, so they need no proof.
        """
        return self.chosen is not PanelChoice.DEFAULT or self.has_withstood_challengers

    @property
    def trusts_repeats(self) -> bool:
        """Whether a handful of lines that the tables repeat may be taken for the best play.

        Quick learners can withstand the challengers and still misjudge a handicap, so that alone is not enough.
        """
        return self.is_thorough and self.has_withstood_challengers

    @property
    def has_withstood_challengers(self) -> bool:
        """Whether challengers, of whom one searches, neither gained much nor moved a rate."""
        has_searched = any(row["name"] == CHALLENGER for row in self.challenges)
        gains_little = all(row["gain"] == Gain.LITTLE for row in self.challenges)
        return self.is_competent and has_searched and gains_little and not self.has_moving_rate

    @property
    def names(self) -> list[str]:
        """The names of the tables, in order."""
        return [table.name for table in self.tables]

    @property
    def is_competent(self) -> bool:
        """Whether nothing speaks against the players' skill."""
        return self.incompetence is None

    @property
    def withholds_verdicts(self) -> bool:
        """Whether the players are outdated, or are incompetent without the user having asked for them."""
        if self.incompetence is Incompetence.OUTDATED:
            return True
        return not self.is_competent and self.chosen is PanelChoice.DEFAULT

    def at(self, plan: Plan) -> dict[str, Plan]:
        """Returns the plan as each table plays it, by the table's name."""
        return {table.name: table.at(plan) for table in self.tables}

    def rows(self, tally: PanelTally, tolerance: float) -> list[PanelRow]:
        """Returns the pooled win rates with their verdicts. One that the panel cannot vouch for is `unproven`."""
        rows = tally.rows(tolerance)
        for row in rows:
            if self.withholds_verdicts or (row["verdict"] == Verdict.FAIR and not self.is_proven):
                row["verdict"] = Verdict.UNPROVEN
        return rows

    def figures(self, tallies: Iterable[PanelTally], tolerance: float) -> PanelFigures:
        """Returns what a result says of this panel, given a tally for each player count."""
        tallies = list(tallies)
        return PanelFigures(
            chosen=self.chosen,
            tables=self.names,
            screening=list(self.screening),
            incompetence=self.incompetence,
            challenges=list(self.challenges),
            is_one_script=self.is_one_script,
            is_proven=self.is_proven,
            rows=[row for tally in tallies for row in self.rows(tally, tolerance)],
            by_table=[row for tally in tallies for row in tally.table_rows(tolerance)],
        )
