"""The report's first screen in words: the overall verdict, and each issue with its change and how sure it is."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from experiments.players.panel.tables import PanelFigures
from experiments.report.chapters.fairness import relative_gap
from experiments.report.issues import HEADLINES, Exhibit, Issue, Remedy, Topic
from experiments.report.study import ReportResult
from experiments.statistics.pooling import JUDGED, is_learner
from experiments.statistics.verdicts import StoredEnum, Verdict
from experiments.storage.study import Row, Study
from experiments.studies.balance.levers import typed_patch
from reports.blocks import Headings, TableBlock, distinct, fair_share, where
from reports.chapters import issue_words
from reports.panel import range_words
from reports.players import player_name
from reports.words import PLURALS, change_words, percent, who
from sim.support.counting import counted
from sim.support.names import listing


class Sureness(StoredEnum):
    """How far a finding can be trusted to hold for people."""

    SURE = "sure"
    """Every table shows it."""
    LIKELY = "likely"
    """Only one kind of player was tried, some tables do not show it, or far better play may undo it."""
    MIXED = "mixed"
    """The kinds of player disagree."""
    UNSURE = "unsure"
    """The players have not learned the game."""


HEADLINE_WORDS = {
    Verdict.FAIR: "Balanced.",
    Verdict.UNFAIR: "Not balanced yet.",
    Verdict.DEPENDS: "Balance depends on who plays.",
    Verdict.UNDECIDED: "Too few games to tell.",
    Verdict.UNPROVEN: "No verdict: these players have not learned the game.",
    Verdict.ONE_STYLE: "No verdict on the game: these figures are about one script.",
    Verdict.UNOPPOSED: "There are no sides to balance, so judge it by its scores.",
    Verdict.REPEATS: "No verdict: the games are copies of a handful.",
    Verdict.CAPPED: "No verdict: most games never finish.",
    Verdict.TIED: "No verdict: most games end in a tie.",
    Verdict.MASKED: "No verdict: this table hides any edge of a seat or character.",
}
# Each ends a sentence such as "With 2 players, the seats ...". They are said in this order.
_GROUP_VERDICT_WORDS = {
    Verdict.UNFAIR: "are unfair",
    Verdict.DEPENDS: "are unfair for some styles of play",
    Verdict.OUTCLASSED: "are beaten by a legal build",
    Verdict.FAIR: "are fair",
    Verdict.UNPROVEN: "look even, but better play may change that",
    Verdict.UNDECIDED: "are not shown to be fair or unfair",
}
# The grid of verdicts has no room to explain these.
_GRID_WORDS: dict[str, str] = {Verdict.UNPROVEN: "looks even", Verdict.UNDECIDED: "not settled"}
# With so many games, what is left open is owed to the spread between the players as much as to the games.
_MANY_GAMES = 2000
# A change that adds more than this share of tied games says so.
_NOTABLY_MORE_TIES = 0.05
_NEXT_EFFORT = {"quick": "standard", "standard": "deep"}
_NONE_FOUND = "No change to the game's present values was found that helps without harm."
_NOT_PROVEN_WORDS = "No fault was found, but better play may find one."


def rules_name(result: ReportResult) -> str:
    """Returns which rules were played, in a few words."""
    name = listing(result.rule_files) or "the default ones"
    if result.changed_values:
        name += f" with {counted(result.changed_values, 'changed value')}"
    return name


def headline_words(result: ReportResult) -> str:
    """Returns the overall verdict as a sentence."""
    assert result.panel
    if result.verdict == Verdict.UNPROVEN and not result.panel.incompetence:
        has_findings = bool(result.issues)
        return "No verdict yet: there may be far better play than was learned." if has_findings else _NOT_PROVEN_WORDS
    if result.verdict == Verdict.UNDECIDED and result.runs.counts[0].games >= _MANY_GAMES:
        return "No verdict yet: the evidence does not settle it."
    return HEADLINE_WORDS[result.verdict]


def grounds_words(panel: PanelFigures, rows: Sequence[Row]) -> str:
    """Returns what the overall verdict rests on, as a sentence for each group in the rows of `GroupVerdict`."""
    if panel.incompetence:
        return ""
    sentences = []
    for verdict, words in _GROUP_VERDICT_WORDS.items():
        groups_by_counts: dict[str, list[str]] = {}
        for group in distinct(rows, "group"):
            if counts := distinct(where(rows, group=group, verdict=verdict), "players"):
                groups_by_counts.setdefault(listing(counts, "or"), []).append(PLURALS[group])
        sentences += [f"With {at} players, the {listing(groups)} {words}." for at, groups in groups_by_counts.items()]
    return " ".join(sentences)


def no_finding_words(result: ReportResult) -> str:
    """Returns what a report without findings says: that there are none, and what is most worth a closer look."""
    assert result.panel
    words = "Nothing was shown to lie outside the tolerance."
    undecided = [row for row in result.panel.rows if row["verdict"] == Verdict.UNDECIDED]
    leaning = [row for row in undecided if row["least"] > row["fair"] or row["most"] < row["fair"]]
    row = max(leaning, key=lambda row: (round(abs(relative_gap(row)), 6), row["win_rate"]), default=None)
    if row and len(result.panel.tables) > 1:
        rate = f"wins {percent(row['win_rate'])} with {counted(row['players'], 'player')}, {range_words(row)}"
        words += f" {who(row['group'], row['name'])} {rate}, where {percent(row['fair'])} is fair."
    if undecided and result.effort in _NEXT_EFFORT:
        words += f" A report with --effort {_NEXT_EFFORT[result.effort]} may settle it."
    return words


def issue_rows(result: ReportResult) -> list[Row]:
    """Returns the table of issues, in words."""
    assert result.panel
    return [_issue_row(issue, place, result.panel) for place, issue in enumerate(result.issues)]


def _issue_row(issue: Issue, place: int, panel: PanelFigures) -> Row:
    """Returns the row of the issue at this place in the ranking."""
    words = issue_words(issue)
    patch, patch_command = words.patch, words.patch_command
    if panel.incompetence:
        change = "None yet. Get a verdict from better players first."
    elif panel.is_one_script:
        change = "None yet. Leave out --strategy and --panel, so that several kinds of player judge it."
    elif remedy := issue.remedy:
        change = _remedy_words(issue, remedy)
        if not issue.mended_with:
            patch, patch_command = typed_patch(remedy.changes), remedy.command
    else:
        change = f"{_NONE_FOUND} {words.change}" if issue.was_searched else words.change
    sureness, reason = _sureness(issue, panel)
    evidence = counted(issue.games, "game")
    if words.evidence:
        evidence = f"{words.evidence}, {evidence}"
    games = [asdict(exhibit) | {"about": _exhibit_words(issue, exhibit)} for exhibit in issue.exhibits]
    return {
        "finding": words.finding,
        "size": words.size,
        "change": change,
        "sure": sureness,
        "how_sure": f"{reason} ({evidence})",
        "patch": patch,
        "patch_command": patch_command,
        "tried": bool(patch) or _untried(issue, panel),
        "command": issue.command,
        "games": json.dumps(games),
        "severity": issue.severity,
        "headline": place < HEADLINES and not issue.follows,
        "about": issue.about,
        "name": issue.name,
        "verdict": issue.verdict or "",
        "players": issue.players,
    }


def _untried(issue: Issue, panel: PanelFigures) -> bool | None:
    """Returns the `tried` of an issue without a patch: False for advice, and None where there is none."""
    points_elsewhere = issue.follows or issue.mended_with or issue.was_searched
    asks_for_a_playtest = issue.about in JUDGED and not issue.is_agreed
    if panel.incompetence or panel.is_one_script or points_elsewhere or asks_for_a_playtest:
        return None
    return False


def _exhibit_words(issue: Issue, exhibit: Exhibit) -> str:
    """Returns what to see in a game that shows the issue."""
    seat, result = f"Seat {exhibit.seat}", "loses" if issue.is_shown_by_a_loss else "wins"
    seen = {
        Topic.SEAT: f"{seat} {result}",
        Topic.CHARACTER: f"{issue.name} {result} in {seat}",
        Topic.TEAM: f"{issue.name} {result}",
        Topic.RUNAWAY: f"{seat} leads halfway and wins",
        Topic.TIED: "It ends in a tie",
        Topic.CAPPED: "It never finishes",
    }.get(issue.about, f"{seat} uses {listing(issue.subjects)} and {result}")
    return f"{seen}, at the table of {player_name(exhibit.table)}"


def _sureness(issue: Issue, panel: PanelFigures) -> tuple[Sureness, str]:
    """Returns how sure an issue is, and the reason in words."""
    if panel.incompetence:
        return Sureness.UNSURE, "these players have not learned the game"
    if not issue.is_agreed:
        return Sureness.MIXED, "the computer players differ by more than chance, and only some of them show it"
    if issue.tables == 1:
        return Sureness.LIKELY, "it rests on one kind of computer player"
    if issue.tables_showing is not None and issue.tables_showing < issue.tables:
        return Sureness.LIKELY, f"the {issue.tables} computer players show it together, but not each by itself"
    everyone = "both computer players" if issue.tables == 2 else f"all {issue.tables} computer players"
    if issue.holds_with_lookahead:
        return Sureness.SURE, f"{everyone} show it, and so do players who look further ahead"
    if issue.fades_with_lookahead:
        return Sureness.LIKELY, f"{everyone} show it, but it may fade among players who look further ahead"
    if not panel.is_proven:
        return Sureness.LIKELY, f"{everyone} show it, but there may be far better play"
    return Sureness.SURE, f"{everyone} show it"


def _remedy_words(issue: Issue, remedy: Remedy) -> str:
    """Returns a tried change and what it did, in full sentences."""
    games = f"fresh games with {counted(remedy.players, 'player')}"
    name, rate = who(issue.about, issue.name), percent(remedy.rates_after[issue.name])
    if issue.mended_with:
        return (
            f"Begin with the change for {who(issue.about, issue.mended_with)}. With it, {name} won {rate} in {games}."
        )
    words = f"{'; '.join(map(change_words, remedy.changes))}. In {games}, {name} then won {rate}."
    if remedy.holds:
        words += f" All the {PLURALS[issue.about]} were then fair."
    else:
        words += (
            f" That helps, but is not shown to be enough: for one computer player, some {issue.about} still lay "
            f"{100 * remedy.gap_after:.1f} percentage points from fair ({100 * remedy.gap_before:.1f} before)."
        )
    if remedy.unwon_after - remedy.unwon_before > _NOTABLY_MORE_TIES:
        words += (
            f" {remedy.unwon_after:.0%} of those games ended with no sole winner, up from {remedy.unwon_before:.0%}."
        )
    return words


def evidence_words(study: Study) -> str:
    """Returns what a stored report's figures rest on, for a reader who sees only the first screen."""
    context = study.context
    words = f"The win rates come from {counted(study.facts['games'], 'game')}."
    if len(study.facts.get("panel_tables", ())) > 1:
        words += " Each computer player played against copies of itself, and each counts alike."
    if any(map(is_learner, context["strategies"])):
        words += " The learners taught themselves the game."
    seats = where(study.tables.get("panel", ()), group="seat", players=study.facts["main_players"])
    if seats and study.tables.get("verdicts"):
        least, most = (percent(fair_share(seats) * (1 + sign * context["tolerance"])) for sign in (-1, 1))
        words += f" With {counted(seats[0]['players'], 'player')}, a win rate of {least} to {most} counts as fair."
    return words + " People play differently, so playtest a change before you keep it."


def verdict_table(study: Study) -> TableBlock:
    """Returns the stored verdicts as a grid, with a line for each group and a column for each player count."""
    rows = study.tables.get("verdicts", [])
    counts = [str(count) for count in sorted(distinct(rows, "players"))]
    lines: list[Row] = []
    for group in distinct(rows, "group"):
        verdicts = {
            str(row["players"]): _GRID_WORDS.get(row["verdict"], row["verdict"]) for row in where(rows, group=group)
        }
        lines.append({"group": PLURALS[group].capitalize(), **{count: verdicts.get(count, "") for count in counts}})
    columns: Headings = {"Players": "group", **{count: count for count in counts}}
    return TableBlock("At each player count", lines, columns)
