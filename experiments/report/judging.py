"""The verdict on the whole game, and the verdicts on its seats, characters and teams on which it rests."""

from collections.abc import Sequence
from dataclasses import dataclass

from experiments.players.panel.tables import PanelFigures
from experiments.report.issues import FEWEST_GAMES, Issue, Topic
from experiments.statistics.pooling import JUDGED
from experiments.statistics.verdicts import CardVerdict, InclusionVerdict, PriceVerdict, Verdict, overall
from experiments.studies.run.study import CountFigures


@dataclass(frozen=True)
class GroupVerdict:
    """The verdict on all the seats, all the characters or all the teams, at one player count."""

    group: str
    players: int
    verdict: Verdict


def group_verdicts(counts: Sequence[CountFigures], issues: Sequence[Issue]) -> list[GroupVerdict]:
    """Returns the verdict on each group that has members to compare, at each player count.

    A group is called unfair, or said to depend on who plays, only by an issue, so that a finding tells why.
    """
    verdicts = []
    for group in JUDGED:
        for count in counts:
            members = count.rates[group]
            all_win_together = group == Topic.SEAT and count.success
            if len(members) > 1 and not all_win_together:
                verdict = overall(member["verdict"] for member in members)
                told = [issue for issue in issues if issue.about == group and count.players in issue.counts]
                if told:
                    verdict = Verdict.UNFAIR if any(issue.is_agreed for issue in told) else Verdict.DEPENDS
                elif verdict in (Verdict.UNFAIR, Verdict.DEPENDS):
                    if group == Topic.SEAT and count.rates.get(Topic.TEAM):
                        # These seats only repeat the rates of their teams.
                        continue
                    verdict = Verdict.UNDECIDED
                verdicts.append(GroupVerdict(group, count.players, verdict))
    return verdicts


def game_verdict(
    groups: Sequence[GroupVerdict], issues: Sequence[Issue], panel: PanelFigures, *, games_per_table: float
) -> Verdict:
    """Returns the verdict on the whole game, from those on its groups and from the issues of all chapters.

    `games_per_table` is the mean over the panel's tables, at the player count that has the fewest games.
    """
    if panel.incompetence:
        return Verdict.UNPROVEN
    if games_per_table < FEWEST_GAMES:
        return Verdict.UNDECIDED
    if panel.is_one_script:
        return Verdict.ONE_STYLE

    # An unfair group makes the game unfair only through an issue on which all the tables agree.
    has_unfair_group = any(group.verdict == Verdict.UNFAIR for group in groups)
    verdict = overall(group.verdict for group in groups if group.verdict != Verdict.UNFAIR)
    if verdict == Verdict.OUTCLASSED:
        # The characters are even among themselves. The build that beats them is an issue, and counts below.
        verdict = Verdict.FAIR
    faults = [issue for issue in issues if _favours_someone(issue)]
    could_be_fair = (Verdict.FAIR, Verdict.UNDECIDED, Verdict.DEPENDS, Verdict.UNPROVEN)
    if verdict in could_be_fair and any(issue.is_agreed for issue in faults):
        return Verdict.UNFAIR
    if verdict == Verdict.FAIR and (faults or has_unfair_group):
        return Verdict.DEPENDS
    if not groups and verdict == Verdict.FAIR:
        return Verdict.UNOPPOSED
    return verdict


def _favours_someone(issue: Issue) -> bool:
    """Returns whether an issue counts against balance. Ties and weak cards are worth changing, but do not."""
    if issue.about == Topic.TIED:
        return False
    return issue.verdict not in (CardVerdict.DEAD, PriceVerdict.TOO_DEAR, InclusionVerdict.UNTESTED)
