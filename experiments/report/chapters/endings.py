"""The chapter on games that end in a tie, or do not end at all. It needs no games beyond those of the win rates."""

from dataclasses import dataclass

from experiments.report.chapters import Chapter
from experiments.report.context import ReportContext
from experiments.report.issues import Issue, Topic
from experiments.statistics.pooling import pooled_rows
from experiments.statistics.rows import Rate, Spread

# A game that never ends is a fault of the rules, so very few are allowed.
_MOST_CAPPED = 0.01
# A tie now and then is part of many good games.
_MOST_TIED = 0.1
# A game without a winner favours nobody, so the share of such games counts for less than a gap of the same size.
_SEVERITY_WEIGHT = 0.5


class EndingRow(Rate, Spread):
    """How often games end in one way at one player count. `win_rate` is the share of the games that do."""

    name: str
    """Either `tie` or `capped`."""
    players: int


@dataclass(frozen=True, kw_only=True)
class NoWinner(Issue):
    """Too many games are tied, or too many are capped."""

    rate: EndingRow
    """The share of such games, at the player count where it is largest."""


@dataclass(kw_only=True)
class EndingsChapter(Chapter):
    """The shares of capped and of tied games, at each player count."""

    rows: list[EndingRow]


def build_chapter(context: ReportContext) -> EndingsChapter:
    """Returns the shares of capped and tied games, with an issue for each that is shown to be over its limit."""
    chapter = EndingsChapter(rows=[])
    for outcome, topic, limit in (("capped", Topic.CAPPED, _MOST_CAPPED), ("tie", Topic.TIED, _MOST_TIED)):
        rows = _ending_rows(context, outcome)
        chapter.rows += rows
        worst = max(rows, key=lambda row: row["win_rate"])
        # That a game need never end is shown by any one table at which it does not.
        at_worst_table = context.rates[worst["players"]].tallies[worst["most_at"]].ratio("outcome", outcome).rate()
        if (at_worst_table if topic == Topic.CAPPED else worst)["low"] > limit:
            issue = NoWinner(
                about=topic,
                players=worst["players"],
                severity=_SEVERITY_WEIGHT * worst["win_rate"],
                games=worst["n"],
                tables=len(context.panel.tables),
                is_agreed=worst["least"] > limit,
                command=context.command("run", worst["players"]),
                shown_at=worst["most_at"],
                rate=worst,
            )
            chapter.issues.append(issue)
    return chapter


def _ending_rows(context: ReportContext, outcome: str) -> list[EndingRow]:
    """Returns the share of games with this outcome at each player count, pooled over the tables."""
    by_table = {
        table: [
            {"name": outcome, "players": count, **tally.tallies[table].ratio("outcome", outcome).rate()}
            for count, tally in context.rates.items()
        ]
        for table in context.panel.names
    }
    return pooled_rows(by_table, ("players",), "win_rate")
