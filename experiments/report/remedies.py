"""Searches for a change that mends each headline about a seat, a character or a team."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from experiments.report import allowances
from experiments.report.context import ReportContext
from experiments.report.issues import HEADLINES, Issue, Remedy, Topic
from experiments.statistics.pooling import JUDGED
from experiments.studies.balance.adapting import retraining_effort
from experiments.studies.balance.lever_choice import default_levers
from experiments.studies.balance.levers import typed_patch
from experiments.studies.balance.suggesting import Attempt, Suggestion, suggest_patch
from sim.rulefiles.draft import split_key

# A search tries many patches, so under `--games N` it may do the work of this many times N games.
_GAMES_MULTIPLE = 100


def with_remedies(context: ReportContext, issues: Sequence[Issue]) -> list[Issue]:
    """Returns the ranked issues, in which the worst headline of each group has a remedy if one was found.

    One search serves a whole group, since two patches for it would pull against each other.
    """
    if context.panel.is_one_script:
        return list(issues)
    worst_of_group: dict[Topic, Issue] = {}
    for issue in issues[:HEADLINES]:
        if issue.about in JUDGED and issue.is_agreed and not issue.follows:
            worst_of_group.setdefault(issue.about, issue)
    # A card that has a finding has advice of its own.
    spoken_for = {card for issue in issues if issue.about in (Topic.CARD, Topic.PAIR) for card in issue.subjects}
    mended = list(issues)
    for group, worst in worst_of_group.items():
        count = worst.players
        attempt = _search(context, group, count, allowances.REMEDIES / len(worst_of_group), spoken_for)
        remedy = _remedy(context, attempt.suggestion, count) if attempt.suggestion else None
        for place, issue in enumerate(issues):
            if issue is worst:
                mended[place] = replace(issue, was_searched=attempt.was_searched, remedy=remedy)
            elif remedy and issue.about == group and count in issue.counts and not issue.follows:
                mended[place] = replace(issue, remedy=remedy, mended_with=worst.name)
    return mended


def _search(context: ReportContext, group: Topic, count: int, allowance: float, kept: Collection[str]) -> Attempt:
    """Looks for a change that narrows the group's gap at this player count and leaves the `kept` cards alone."""
    planner = context.planner
    plan = next(plan for plan in [*planner.plans, *planner.other_counts()] if plan.count == count)
    if planner.options.games:
        decisions = _GAMES_MULTIPLE * planner.options.games * plan.cost
    else:
        decisions = context.decisions(allowance)
    effort = retraining_effort(planner.scale, planner.options.games)
    levers = [lever for lever in default_levers([plan], group) if split_key(lever.key)[1] not in kept]
    return suggest_patch(context.workers, context.panel, [plan], levers, group.value, planner.band, decisions, effort)


def _remedy(context: ReportContext, found: Suggestion, count: int) -> Remedy:
    command = context.command("compare", count, variant=typed_patch(found.changes))
    return Remedy(**vars(found), players=count, command=command)
