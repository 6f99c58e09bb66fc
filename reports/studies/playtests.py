"""`playtests` in words and blocks: where people and the panel agree, and how long people take."""

from collections.abc import Iterator

from experiments.statistics.verdicts import PlaytestVerdict
from experiments.storage.study import Row, Study, rows_of
from experiments.studies.playtests.comparing import MARGIN, ComparedRow
from experiments.studies.playtests.logs import Comparison
from experiments.studies.playtests.study import PlaytestsResult
from reports.blocks import (
    Block,
    Chart,
    Headings,
    Section,
    TableBlock,
    interval,
    named,
    range_column,
    share,
)
from reports.words import percent, rate_words, who
from sim.support.counting import counted
from sim.support.names import listing

HEADING = "real games beside the panel"


def tell(result: PlaytestsResult) -> Study:
    """Returns the result as findings and stored tables."""
    return tell_comparison(result.comparison)


def tell_comparison(comparison: Comparison) -> Study:
    """Returns a comparison as findings and stored tables. `report` holds one too."""
    facts = {"logged_games": sum(comparison.games.values()), "games_left_out": comparison.left_out}
    tables = {"playtests": rows_of(comparison.rows), "playing_time": rows_of(comparison.times)}
    if comparison.people:
        tables["people"] = rows_of(comparison.people)
    return Study("playtests", list(_findings(comparison)), facts, tables)


def _names(rows: list[ComparedRow]) -> str:
    return listing(who(row["group"], row["name"]) for row in rows)


def _findings(comparison: Comparison) -> Iterator[str]:
    """Yields what was counted, where people and the panel disagree and agree, what is open, and the playing time."""

    def rows_with(verdict: PlaytestVerdict) -> list[ComparedRow]:
        return [row for row in comparison.rows if row["verdict"] == verdict]

    yield _counted_words(comparison)
    for row in rows_with(PlaytestVerdict.DISAGREE):
        yield _disagreement_words(row)
    if agreeing := rows_with(PlaytestVerdict.AGREE):
        yield f"They agree within {100 * MARGIN:.0f} points on {_names(agreeing)}."
    if unsettled := rows_with(PlaytestVerdict.TOO_FEW):
        yield _too_few_words(unsettled)
    if not any(row["group"] in ("seat", "outcome") for row in comparison.rows):
        yield "The logs give no seats, and the order of a list is not taken for them. Log each seat, or who began."
    if rows := comparison.times:
        times = listing(f"{row['minutes']:.0f} minutes with {counted(row['players'], 'player')}" for row in rows)
        timed = counted(sum(row["timed_games"] for row in rows), "timed game")
        yield f"At the pace of {timed}, a game takes about {times}."


def _counted_words(comparison: Comparison) -> str:
    """Returns how many games were counted at each player count, and how many were left out for each reason."""
    counts = listing(f"{games:,} with {counted(count, 'player')}" for count, games in comparison.games.items())
    words = f"Counted {counted(sum(comparison.games.values()), 'logged game')}: {counts}."
    if comparison.left_out:
        reasons = listing(f"{games:,} ({reason})" for reason, games in comparison.left_out.items())
        words += f" Left out: {reasons}."
    return words


def _disagreement_words(row: ComparedRow) -> str:
    least, most = percent(row["least"]), percent(row["most"])
    panel = least if least == most else f"{least} to {most}"
    return (
        f"People and the panel disagree on {_names([row])}: {rate_words(row)} in "
        f"{counted(row['n'], 'logged game')}, against {panel}."
    )


def _too_few_words(rows: list[ComparedRow]) -> str:
    """Returns which rates are open, and how many more games would settle the first of them, and the last."""
    first = min(rows, key=lambda row: row["more_games"] or 0)
    last = max(rows, key=lambda row: row["more_games"] or 0)
    words = (
        f"Too few games to tell for {_names(rows)}. If people's rates stay as they are, about "
        f"{counted(first['more_games'] or 1, 'more game')} would settle {_names([first])}"
    )
    if last is not first:
        words += f", and {last['more_games']:,} all of them"
    return f"{words}."


def _chart_rows(rows: list[Row]) -> Iterator[Row]:
    """Yields two marks for each rate: people's with its interval, and the panel's with its range over the tables."""
    for row in rows:
        people = {key: row[key] for key in ("win_rate", "low", "high")}
        yield {"label": named(row), "who": "People", **people}
        panel = {"win_rate": row["panel_rate"], "low": None, "high": None, "least": row["least"], "most": row["most"]}
        yield {"label": named(row), "who": "The panel", **panel}


def sections(study: Study) -> Iterator[Section]:
    """Yields the one section, with the win rates, the playing time and, if they were asked for, the people."""
    rows = study.tables["playtests"]
    rate_columns: Headings = {
        " ": named,
        "People": share("win_rate"),
        "95% interval": interval(),
        "n": "n",
        "Panel": share("panel_rate"),
        **range_column(rows),
        "Verdict": "verdict",
        "More games": "more_games",
    }
    time_columns: Headings = {
        "Players": "players",
        "Timed games": "timed_games",
        "Their median": "logged_median",
        "Estimate": lambda row: f"{row['minutes']:.0f}",
        "95% interval": interval(1, ".0f"),
    }
    time_note = "The estimate is people's pace times the panel's moves."
    options = {"value": "win_rate", "axis": "Win rate (%)", "line": None, "series": "who"}
    blocks: list[Block] = [
        Chart("playtests", "People beside the panel", "intervals", list(_chart_rows(rows)), options),
        TableBlock("Win rates", rows, rate_columns, "The panel's rates are for the logs' mix of player counts."),
        TableBlock("Minutes a game", study.tables["playing_time"], time_columns, time_note),
        TableBlock("Each person", study.tables.get("people", ()), {"Name": "name", "Games": "games", "Wins": "wins"}),
    ]
    yield Section("Real games", blocks)
