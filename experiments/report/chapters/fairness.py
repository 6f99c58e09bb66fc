"""The chapter on seats, characters and teams that are unfair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import copysign

from experiments.players.panel.tables import Level, SkillRow
from experiments.report.chapters import Chapter
from experiments.report.context import ReportContext
from experiments.report.issues import Issue, Topic
from experiments.statistics.pooling import JUDGED, PanelTally
from experiments.statistics.rows import GroupRateRow, PanelRow
from experiments.statistics.verdicts import UNFAIR, Verdict

# A gap counts for less away from the main player count, where fewer people meet it.
_OTHER_COUNT_WEIGHT = 0.6
# A gap counts for less when only some kinds of player find it.
_DEPENDS_WEIGHT = 0.4
# Of two gaps that mirror each other, this puts the strong one first, since it is the one to change.
_STRONG_TIE_BREAK = 1e-9
# Beyond this many issues about one group, those that depend on who plays would bury the other chapters'.
_MOST_ISSUES_OF_A_GROUP = 5
# A seat owes its edge to the draft if less than this part of it is left when the characters are dealt.
_EDGE_LEFT_WHEN_DEALT = 0.5
# Two win rates that are this close were counted from the same wins.
_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True, kw_only=True)
class UnfairRate(Issue):
    """A seat, character or team wins too much or too little. One issue covers all the player counts where it does."""

    worst: PanelRow
    """Its rate at the main player count if it has the fault there, and else where that is most severe."""
    is_reversed_elsewhere: bool
    """Whether it is unfair the other way at another player count."""
    is_strong_and_weak: bool
    """Whether it is above the band at one table and below it at another."""
    opposite: PanelRow | None
    """For a seat, the seat at the other extreme."""
    by_skill: list[SkillRow]
    """Its rate at each level of play, if those were played at this player count."""
    is_from_picks: bool = False
    """Whether a character's rate is from games in which it was dealt, or a seat's edge is from its turn to pick."""


def build_chapter(context: ReportContext) -> Chapter:
    """Returns the issues in the panel's win rates. The rates themselves are in the report's summary."""
    rows = _panel_rows(context, context.rates.values())
    dealt_rows = _panel_rows(context, context.dealt.values())
    # The other levels play with the draft, so their rates cannot be set beside those of dealt characters.
    by_skill = [] if dealt_rows else context.by_skill

    issues: list[UnfairRate] = []
    for group in JUDGED:
        # A picked character's rate is also that of the seats that get it, so it is judged where it was dealt.
        judged = dealt_rows if dealt_rows and group == Topic.CHARACTER else rows
        issues += _group_issues(context, _rows_of_group(judged, group), by_skill)
    if dealt_rows:
        issues = [_traced_to_the_draft(issue, issues, dealt_rows) for issue in issues]
    return Chapter(issues=list(issues))


def relative_gap(row: PanelRow) -> float:
    """Returns how far a win rate is above the fair share, as a fraction of it. It is negative for a rate below.

    Where the tables disagree, it is the gap at the table that is furthest from fair.
    """
    if row["verdict"] == Verdict.DEPENDS:
        return max(row["least"] / row["fair"] - 1, row["most"] / row["fair"] - 1, key=abs)
    return row["win_rate"] / row["fair"] - 1


def _panel_rows(context: ReportContext, tallies: Iterable[PanelTally]) -> list[PanelRow]:
    """Returns the panel's judged rates, given a tally for each player count."""
    return [row for tally in tallies for row in context.panel.rows(tally, context.planner.band)]


def _rows_of_group(rows: Sequence[PanelRow], group: str) -> list[PanelRow]:
    """Returns one group's rows, without the seats that always belong to one team and so only repeat its rate."""
    members = [row for row in rows if row["group"] == group]
    if group != Topic.SEAT:
        return members
    team_rates = [row["win_rate"] for row in rows if row["group"] == Topic.TEAM]
    return [seat for seat in members if all(abs(seat["win_rate"] - rate) > _ROUNDING_ERROR for rate in team_rates)]


def _group_issues(context: ReportContext, rows: Sequence[PanelRow], by_skill: Sequence[SkillRow]) -> list[UnfairRate]:
    """Returns the worst issues of one group, given its rows at all player counts."""
    faulty = [row for row in rows if row["verdict"] in (*UNFAIR, Verdict.DEPENDS)]
    faulty.sort(key=lambda row: _severity(row, context.plan.count), reverse=True)
    issues: list[UnfairRate] = []
    for row in faulty:
        # Each player count's verdict needs a finding, however many there are already.
        is_agreed = row["verdict"] in UNFAIR
        is_count_told = any(row["players"] in one.counts and one.is_agreed >= is_agreed for one in issues)
        is_repeat = any(_repeats(row, worse.worst) for worse in issues)
        if is_count_told and (is_repeat or (not is_agreed and len(issues) >= _MOST_ISSUES_OF_A_GROUP)):
            continue
        told = next((one for one in _alike(row, faulty) if one["players"] == context.plan.count), row)
        peers = [other for other in rows if other["players"] == told["players"]]
        issue = _issue(context, told, faulty, peers, by_skill)
        follows = _cause_of(issue, issues, peers, context.planner.band)
        issues.append(replace(issue, severity=_severity(row, context.plan.count), follows=follows))
    return issues


def _severity(row: PanelRow, main_players: int) -> float:
    """Returns the size of a row's gap, weighted by how many people would meet it."""
    gap = relative_gap(row)
    severity = abs(gap)
    if gap > 0:
        severity += _STRONG_TIE_BREAK
    if row["verdict"] == Verdict.DEPENDS:
        severity *= _DEPENDS_WEIGHT
    if row["players"] != main_players:
        severity *= _OTHER_COUNT_WEIGHT
    return severity


def _alike(row: PanelRow, faulty: Sequence[PanelRow]) -> list[PanelRow]:
    """Returns the rows, at any player count, in which the same member has the same fault."""
    same = [one for one in faulty if (one["name"], one["verdict"]) == (row["name"], row["verdict"])]
    return [one for one in same if relative_gap(one) * relative_gap(row) > 0]


def _repeats(row: PanelRow, worse: PanelRow) -> bool:
    """Returns whether a row adds nothing to a worse one, which is of the same name at another player count."""
    if row["name"] != worse["name"]:
        return False
    return row["verdict"] == Verdict.DEPENDS or relative_gap(row) * relative_gap(worse) > 0


def _issue(
    context: ReportContext,
    row: PanelRow,
    faulty: Sequence[PanelRow],
    peers: Sequence[PanelRow],
    by_skill: Sequence[SkillRow],
) -> UnfairRate:
    """Returns the issue for one of a group's `faulty` rows. `peers` are the group's rows at the same player count."""
    group, count = Topic(row["group"]), row["players"]
    if group == Topic.CHARACTER:
        command = context.command("balance", count)
    else:
        command = context.command("balance", count, target=f"{group}s")
    opposite = None
    # Of two seats, the other one's rate goes without saying.
    if group == Topic.SEAT and len(peers) > 2:
        opposite = min(peers, key=lambda other: copysign(other["win_rate"], relative_gap(row)))
    of_its_name = [other for other in faulty if other["name"] == row["name"]]
    gap = relative_gap(row)
    most_above = row["most"] / row["fair"] - 1
    most_below = 1 - row["least"] / row["fair"]
    is_dealt = group == Topic.CHARACTER and count in context.dealt
    tally = context.dealt[count] if is_dealt else context.rates[count]
    at_tables = [one for one in tally.table_rows(context.planner.band, [group]) if _is_same_member(one, row)]
    levels = [one for one in by_skill if _is_same_member(one, row)]
    return UnfairRate(
        about=group,
        name=row["name"],
        verdict=row["verdict"],
        players=count,
        severity=_severity(row, context.plan.count),
        games=tally.games,
        tables=len(tally.voting),
        tables_showing=sum(_shows(one, row) for one in at_tables),
        holds_with_lookahead=any(one["level"] == Level.LOOKAHEAD and _shows(one, row) for one in levels),
        fades_with_lookahead=any(_fades(one, row, context.planner.band) for one in levels),
        is_agreed=row["verdict"] != Verdict.DEPENDS,
        command=command,
        worst=row,
        subjects=[row["name"]] if group == Topic.CHARACTER else [],
        counts=sorted(other["players"] for other in _alike(row, faulty)),
        shown_at=row["most_at"] if gap > 0 else row["least_at"],
        is_shown_by_a_loss=gap < 0,
        is_reversed_elsewhere=any(one["verdict"] in UNFAIR and relative_gap(one) * gap < 0 for one in of_its_name),
        is_strong_and_weak=min(most_above, most_below) > context.planner.band,
        opposite=opposite,
        by_skill=levels,
    )


def _cause_of(issue: UnfairRate, worse: Sequence[UnfairRate], peers: Sequence[PanelRow], band: float) -> str:
    """Returns the name of the worse issue of the same group that explains this one, or "" if none does."""
    causes = [other for other in worse if not other.follows and set(issue.counts) <= set(other.counts)]
    if issue.is_agreed:
        # What all tables find cannot follow from what only some of them find.
        causes = [cause for cause in causes if cause.is_agreed]
    if not causes:
        return ""
    # Seats and teams share every game's win, so one's gain is the others' loss. Characters need not meet.
    if issue.about == Topic.CHARACTER and not _is_explained(issue.worst, causes, peers, band):
        return ""
    return causes[0].name


def _is_explained(row: PanelRow, causes: Sequence[UnfairRate], peers: Sequence[PanelRow], band: float) -> bool:
    """Returns whether the row would be inside the band if the causes' gaps were spread evenly over the others."""
    names = {cause.name for cause in causes}
    culprits = [peer for peer in peers if peer is not row and peer["name"] in names]
    others = max(len(peers) - len(culprits), 1)
    correction = sum(culprit["win_rate"] / culprit["fair"] - 1 for culprit in culprits) / others
    gap = relative_gap(row)
    return correction * gap < 0 and abs(gap) - abs(correction) < band


def _shows(at_a_table: GroupRateRow, row: PanelRow) -> bool:
    """Returns whether one table's games by themselves put a rate on the same side of fair as the panel's."""
    if at_a_table["verdict"] == Verdict.REPEATS:
        return False
    if relative_gap(row) > 0:
        return at_a_table["low"] > at_a_table["fair"]
    return at_a_table["high"] < at_a_table["fair"]


def _fades(at_a_level: SkillRow, row: PanelRow, band: float) -> bool:
    """Returns whether these are players who look further ahead, among whom the rate is fair and not the panel's."""
    is_inside = abs(at_a_level["win_rate"] - row["fair"]) < band * row["fair"]
    differs = not at_a_level["low"] < row["win_rate"] < at_a_level["high"]
    return at_a_level["level"] == Level.LOOKAHEAD and is_inside and differs


def _traced_to_the_draft(issue: UnfairRate, issues: Sequence[UnfairRate], dealt_rows: Sequence[PanelRow]) -> UnfairRate:
    """Returns an issue of a game with a draft, marked with what the draft has to do with it.

    A seat that loses most of its edge when the characters are dealt owes that edge to the worst character.
    """
    if issue.about == Topic.CHARACTER:
        return replace(issue, is_from_picks=True)
    if issue.about != Topic.SEAT:
        return issue
    worst_character = next((other for other in issues if other.about == Topic.CHARACTER), None)
    when_dealt = next((row for row in dealt_rows if _is_same_member(row, issue.worst)), None)
    if worst_character and when_dealt and relative_gap(when_dealt) / relative_gap(issue.worst) < _EDGE_LEFT_WHEN_DEALT:
        return replace(issue, follows=worst_character.name, is_from_picks=True)
    return issue


def _is_same_member(row: GroupRateRow, other: PanelRow) -> bool:
    """Returns whether two rows are of the same seat, character or team at the same player count."""
    return (row["group"], row["name"], row["players"]) == (other["group"], other["name"], other["players"])
