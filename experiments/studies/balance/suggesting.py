"""Finds one patch within a given budget, for a finding of the report."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from experiments.execution.measuring import Budget
from experiments.execution.workers import Workers
from experiments.planning.plan import Plan
from experiments.players.panel.tables import Panel
from experiments.studies.balance.adapting import with_retrained_players
from experiments.studies.balance.budget import DEFAULT_BUDGET, ONE_PATCH_SHARE, games_by_table
from experiments.studies.balance.evaluation import TablePlans, by_count
from experiments.studies.balance.levers import Change, Lever
from experiments.studies.balance.patching import Patcher

_MOST_CHANGES = 4  # A suggestion must fit in a sentence.
_FEWEST_GAMES = 2560  # At each table. Far fewer than `balance` plays, since a report has much else to do.


@dataclass(frozen=True)
class Suggestion:
    """A confirmed patch. The gaps are the worst over the tables, on fresh games; for ties, their share of the games."""

    changes: list[Change]
    gap_before: float
    gap_after: float
    holds: bool
    """Whether the whole group is then shown to be fair at all tables."""
    unwon_before: float
    """The share of the games that end tied or capped."""
    unwon_after: float
    rates_after: dict[str, float]
    """The win rate of each member of the group, over all tables."""


class Attempt(NamedTuple):
    """Whether a patch could be searched for, and the one that was found."""

    was_searched: bool
    suggestion: Suggestion | None = None


def suggest_patch(
    workers: Workers,
    panel: Panel,
    plans: Sequence[Plan],
    levers: Sequence[Lever],
    group: str,
    tolerance: float,
    decisions: float,
    effort: float,
) -> Attempt:
    """Looks for a patch that narrows the group's gap and does no harm, for about so many decisions in all.

    There is no search unless fresh games show the group to be unfair. Learned players adapt to the patch with this
    `effort`.
    """
    if not panel.is_competent:
        return Attempt(was_searched=False)
    # `games_by_table` spends more on a larger panel, and its games are played at each player count. This undoes both.
    decisions = decisions / ONE_PATCH_SHARE / len(plans) / len(panel.tables) ** 0.5
    games = games_by_table(panel, plans[0], Budget(decisions, _FEWEST_GAMES, DEFAULT_BUDGET.most_games))
    patcher = Patcher(
        tables=TablePlans.of(workers, panel, plans, games, group),
        target=group,
        tolerance=tolerance,
        counts=[plan.count for plan in plans],
        adapted=functools.partial(with_retrained_players, effort=effort),
        looks=1,
        trusts_repeats=panel.trusts_repeats,
    )
    outcome = patcher.find_patches(levers, _MOST_CHANGES, patches=1)
    if not outcome.offers:
        return Attempt(outcome.was_searched)
    best = outcome.offers[0]
    before, after = outcome.before, best.after
    rates = {row["name"]: row["win_rate"] for row in by_count(best.tallies)[0].rows(tolerance, [group])}
    suggestion = Suggestion(best.changes, before.gap, after.gap, best.holds, before.unwon, after.unwon, rates)
    return Attempt(outcome.was_searched, suggestion)
