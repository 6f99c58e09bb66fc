"""The chapter on leaders and comebacks at every table, with a few games that are worth telling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypedDict

from experiments.execution.watching import watch
from experiments.planning.plan import Plan
from experiments.report import allowances
from experiments.report.chapters import Chapter
from experiments.report.context import ReportContext
from experiments.report.issues import Issue, Topic
from experiments.statistics.drama import LEADER, MarginRow, StandingRow, margin_rows, standing_rows
from experiments.statistics.verdicts import Verdict
from sim.play.boards import boards_of, boards_to_json
from sim.play.playthrough import Playthrough
from sim.play.telling import tell_to_end

# These give the leader's win rate at a table to about a point.
_MOST_GAMES = 6000
# A longer example game loses its middle, which keeps the page small.
_MOST_LINES = 3000
# Where points come independently, the halfway leader wins the fair share to about this power: 75% of duels.
_NATURAL_POWER = 0.415
# A leader runs away from this far along the way from that rate to a sure win: 80% of duels, or 65% at a table of four.
_RUNAWAY_FRACTION = 0.2
# A runaway that is only just over the limit ranks like a gap of a tenth of the fair share.
_LEAST_SEVERITY = 0.1
# The `round` of the standings that are taken halfway through each game.
HALFWAY = 0


class ExampleGame(TypedDict):
    """One game, told move by move."""

    name: str
    """What makes it notable."""
    game: int
    """Its number, which `replay` takes."""
    decisions: int
    text: str
    boards: str
    """The boards at the end, as `boards_to_json` writes them."""


@dataclass(frozen=True, kw_only=True)
class RunawayLeader(Issue):
    """Whoever leads halfway wins far more often than a lead by itself explains."""

    leader: StandingRow


@dataclass(kw_only=True)
class DramaChapter(Chapter):
    """How often the leader and the last player go on to win, and by how much games are won."""

    standings: list[StandingRow]
    margins: list[MarginRow]
    examples: list[ExampleGame]
    """These are from the first table, whose games the report's folder holds."""


def build_chapter(context: ReportContext) -> DramaChapter:
    """Plays the first games of each table's win rates again, and follows the standings in them."""
    played = context.rates[context.plan.count].tallies
    budget = context.budget(allowances.DRAMA / len(played), _MOST_GAMES)
    tallies = {}
    examples: list[ExampleGame] = []
    for table, plan in context.panel.at(context.plan).items():
        games = min(budget.games(plan), played[table].games)
        tallies[table], notable = watch(context.workers, plan, games)
        if not examples:
            examples = [_example(plan, name, number) for name, number in notable.items()]
    standings = standing_rows(tallies)
    return DramaChapter(
        issues=list(_runaway_issues(context, standings)),
        standings=standings,
        margins=margin_rows(tallies),
        examples=examples,
    )


def _runaway_issues(context: ReportContext, standings: Sequence[StandingRow]) -> Iterator[RunawayLeader]:
    """Yields an issue if the halfway leader is shown to win too often."""
    seats = context.rates[context.plan.count].rows(context.planner.band, [Topic.SEAT])
    for row in standings:
        if row["name"] != LEADER or row["round"] != HALFWAY:
            continue
        # A seat that wins anyway also leads halfway, and that is the seat's fault and not the lead's.
        best_seat = max((seat["win_rate"] for seat in seats if seat["verdict"] == Verdict.STRONG), default=row["fair"])
        natural_rate = best_seat**_NATURAL_POWER
        limit = _RUNAWAY_FRACTION + (1 - _RUNAWAY_FRACTION) * natural_rate
        if row["low"] > limit:
            yield RunawayLeader(
                about=Topic.RUNAWAY,
                players=context.plan.count,
                severity=_LEAST_SEVERITY + (row["win_rate"] - limit) / (1 - row["fair"]),
                games=row["n"],
                tables=len(context.panel.tables),
                is_agreed=row["least"] > limit,
                is_headline=True,
                command=context.command("run"),
                shown_at=row["most_at"],
                leader=row,
            )


def _example(plan: Plan, name: str, number: int) -> ExampleGame:
    """Plays the game of this number again, and returns it in words."""
    moves = plan.match.play(number, 1, trace=True).trace.tolist()
    play = Playthrough(plan.match, number)
    lines = list(tell_to_end(play, moves, with_players=False))
    if len(lines) > _MOST_LINES:
        half = _MOST_LINES // 2
        lines = [*lines[:half], "[...]", *lines[-half:]]
    boards = boards_to_json(boards_of(play))
    return ExampleGame(name=name, game=number, decisions=len(moves), text="\n".join(lines), boards=boards)
