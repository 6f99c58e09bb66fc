"""`report` in words and blocks: the findings first, then the other studies' layouts."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from experiments.storage.study import Row, Study, merged, rows_of
from experiments.studies.report import IdleCards, Issue, ReportResult, Runaway, StrongCard, Unfair, Unwon
from reports.blocks import (
    RATE_COLUMNS,
    Block,
    Section,
    Story,
    Table,
)
from reports.studies import impact, ladder, run
from reports.words import percent, points, rate_words, who

HEADING = "balance report"
_STANDINGS = {"leader": "The halfway leader wins", "last": "The player last at halfway wins"}
Told = tuple[str, str, str]
"""A finding, its size, and how sure it is."""


def tell(result: ReportResult) -> Study:
    study = run.tell(result.runs)
    halfway = [{"name": _STANDINGS[name], **rate} for name, rate in result.drama.halfway.items()]
    tables = {"halfway": halfway, "examples": rows_of(result.drama.examples), "routes": rows_of(result.routes)}
    tables |= impact.tell(result.impact).tables
    if result.ladder:
        climbed = ladder.tell(result.ladder)
        tables |= climbed.tables
        study.facts["ladder_findings"] = climbed.findings
    study.tables |= merged([Study("report", tables=tables)], [result.main_players]).tables
    study.kind, study.tables["issues"] = "report", list(map(_issue_row, result.issues))
    main = next(count for count in result.runs.counts if count.players == result.main_players)
    study.findings = [*run.success_words(main), *(row["finding"] for row in study.tables["issues"])]
    if not (result.issues or result.obstacles):
        study.findings.append("Nothing was shown to lie outside the tolerance.")
    study.facts |= {"main_players": result.main_players, "effort": result.effort}
    return study


def _issue_row(issue: Issue) -> Row:
    finding, size, sure = _told(issue)
    return {"finding": finding, "size": size, "how_sure": sure, "command": issue.command, "severity": issue.severity}


@functools.singledispatch
def _told(issue: Issue) -> Told:
    raise TypeError(f"{type(issue).__name__} has no words.")


@_told.register
def _unfair(issue: Unfair) -> Told:
    row, counts = issue.worst, " or ".join(", ".join(map(str, issue.counts)).rsplit(", ", 1))
    return (
        f"{who(issue.group, row['name'])} is too {row['verdict']} with {counts} players."
        + " Its rule is a guess." * row.get("guessed", False),
        f"wins {percent(row['win_rate'])} with {row['players']}, where {percent(row['fair'])} is fair",
        f"95% interval {percent(row['low'])} to {percent(row['high'])}, from {row['n']:,} appearances",
    )


@_told.register
def _strong_card(issue: StrongCard) -> Told:
    return (
        f"The card {issue.card['name']} is worth far more than the others.",
        f"{points(issue.card['worth'])} of win rate against {issue.card['against']}",
        f"95% interval {impact.worth_bounds(issue.card)} points",
    )


@_told.register
def _idle_cards(issue: IdleCards) -> Told:
    words = "no better than a blank" if issue.verdict == "dead" else "never used by these players"
    return (
        f"Some cards are {words}: {', '.join(issue.names[:5])}{', ...' * (len(issue.names) > 5)}.",
        f"{len(issue.names)} card{'s' * (len(issue.names) > 1)}",
        f"{issue.games:,} games or more for each",
    )


@_told.register
def _unwon(issue: Unwon) -> Told:
    return (
        f"With {issue.players} players, many games {'never finish' if issue.capped else 'end in a tie'}.",
        f"{percent(issue.share)} of games",
        f"95% interval {percent(issue.low)} to {percent(issue.high)}, from {issue.games:,} games",
    )


@_told.register
def _runaway(issue: Runaway) -> Told:
    size = f"the leader wins {rate_words(issue.leader)}"
    return "The halfway leader is rarely caught.", size, f"{issue.leader['n']:,} games"


def sections(study: Study) -> Iterator[Section]:
    """The findings say it all in the terminal; the rest is for the page."""
    *first, length = run.sections(study)
    halfway = Table("Leaders and comebacks", study.tables["halfway"], {"": "name", **RATE_COLUMNS})
    stories: list[Block] = [
        Story(f"{row['name'].capitalize()}: game {row['game']}, {row['decisions']} decisions", row["text"].splitlines())
        for row in study.tables["examples"]
    ]
    climbed = " ".join(study.facts.get("ladder_findings", ()))
    skill = [replace(section, intro=climbed) for section in ladder.sections(study)]
    for section in (
        *first,
        *skill,
        *impact.sections(study),
        length,
        Section("Leaders and comebacks", [halfway]),
        Section("Example games", stories),
    ):
        blocks = [replace(block, in_terminal=False) if isinstance(block, Table) else block for block in section.blocks]
        yield replace(section, blocks=blocks)
