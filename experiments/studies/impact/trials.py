"""Looks closer at the cards on which denial alone would mislead.

Denial says nothing of a card that the players never take, so they are made to try it. And a card that the game is built
on, such as its money, is no finding however much or little it seems to be worth.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from experiments.execution.measuring import measure
from experiments.execution.workers import Workers
from experiments.planning.plan import Plan
from experiments.players.panel.challenging import COPIES_TRIED, steered
from experiments.players.panel.tables import first_quick
from experiments.statistics.estimates import Estimate, z_for
from experiments.statistics.pooling import by_precision
from experiments.statistics.verdicts import CardVerdict
from experiments.studies.impact.denial import at_seats, denied_to_all, denied_to_lone, forbidding, lone_seats, uses_of
from experiments.studies.impact.items import Item, ItemKind
from experiments.studies.impact.judging import Judgement
from experiments.studies.impact.steering import PLAYS_OF_A_DEAL, gain_arm, gain_of

# So many games show whether a card is a part of nearly every game.
_PROBE_GAMES = 100
# Only a card that at least this share of the players use may be one that they cannot avoid.
_COMMON_USE_RATE = 0.5
# A card is unavoidable if its ban fails in this share of the games in which it is used.
_UNAVOIDABLE_SHARE = 0.5
# A card that nobody chooses is still part of the game if blanking it changes the scores in this share of the games.
_CHANGED_SHARE = 0.1
# A card that fewer than this share of the players use is tried on them.
_RARE_USE_RATE = 0.1
# A trial with fewer deals than this at each table would decide nothing, so the less urgent cards are left out.
_FEWEST_DEALS = 150
_MOST_DEALS = 4000


@dataclass(frozen=True)
class _Trial:
    """What a card does for players who are made to get it, pooled over the tables."""

    over_nothing: list[Estimate]
    """In wins, over never having it, for each number of copies that was tried."""
    wins_over_blank: Estimate
    points_over_blank: Estimate


def with_trials(
    workers: Workers, tables: Mapping[str, Plan], judgements: Sequence[Judgement], band: float, decisions: float
) -> list[Judgement]:
    """Returns the judgements once the basic cards are marked, and the idle ones tried for about so much work."""
    plan = tables[first_quick(tables)]
    judgements = [replace(one, verdict=CardVerdict.BASIC) if _is_basic(plan, one) else one for one in judgements]
    judgements = [replace(one, verdict=CardVerdict.UNPROVEN) if _is_idle_move(one) else one for one in judgements]
    idle = [one.evidence.item for one in judgements if _needs_a_trial(one)]
    idle.sort(key=lambda item: not item.is_empty)
    cost_of_a_deal = (len(COPIES_TRIED) + 1) * PLAYS_OF_A_DEAL * sum(seated.cost for seated in tables.values())
    tried = idle[: max(int(decisions / cost_of_a_deal / _FEWEST_DEALS), 1)]
    deals = int(np.clip(decisions / cost_of_a_deal / max(len(tried), 1), 2, _MOST_DEALS))
    trials = {item.id: _try(workers, list(tables.values()), item, deals) for item in tried}
    z = z_for(len(tried))
    return [
        _after_trial(one, trials.get(one.evidence.item.id), band, z) if _needs_a_trial(one) else one
        for one in judgements
    ]


def _is_idle_move(judgement: Judgement) -> bool:
    """Returns whether a kind of move looks dead. It has no blank to be set against, so nothing can show that it is."""
    return judgement.evidence.item.kind == ItemKind.MOVE and judgement.verdict == CardVerdict.DEAD


def _needs_a_trial(judgement: Judgement) -> bool:
    evidence, verdict = judgement.evidence, judgement.verdict
    if evidence.item.kind != ItemKind.CARD:
        return False
    if verdict in (CardVerdict.DEAD, CardVerdict.UNUSED):
        return True
    if verdict in (CardVerdict.UNDECIDED, CardVerdict.HARMFUL):
        return evidence.item.is_empty or evidence.use_rate < _RARE_USE_RATE
    return False


def _try(workers: Workers, tables: Sequence[Plan], item: Item, deals: int) -> _Trial:
    """Makes one player at each table get the card, and sets that against never having it, and against its blank."""

    def pooled_gains(copies: int, without: Callable[[Plan], Plan]) -> tuple[Estimate, Estimate]:
        given = [plan.with_lone(steered(plan.players[0], item.name, copies)).reseeded(item.id) for plan in tables]
        arms = [gain_arm(plan, without(plan), item.name, deals) for plan in given]
        gains = [gain_of(total) for total in measure(workers, arms, f"Making players try {item.name}")]
        return by_precision(gain.wins for gain in gains), by_precision(gain.points for gain in gains)

    def never(plan: Plan) -> Plan:
        return plan.with_lone(forbidding(replace(plan.players[0], wanted=()), [item.name]))

    over_nothing = [pooled_gains(copies, never)[0] for copies in COPIES_TRIED]
    if item.blank:
        return _Trial(over_nothing, *pooled_gains(1, lambda plan: plan.but(ruleset=item.blank)))
    # An empty card is its own blank. Of any other, nothing is known.
    difference = Estimate(0.0, 0.0 if item.is_empty else math.inf)
    return _Trial(over_nothing, difference, difference)


def _after_trial(judgement: Judgement, trial: _Trial | None, band: float, z: float) -> Judgement:
    """Returns a card's judgement in both directions.

    A card with a good substitute is missed by nobody, and one that is forced at the wrong time fails anybody. So it is
    dead only if it also does no more than its blank for those who are made to get it.
    """
    undecided = CardVerdict.UNDECIDED if judgement.verdict == CardVerdict.DEAD else judgement.verdict
    if trial is None:
        return replace(judgement, verdict=undecided)
    best = max(trial.over_nothing, key=lambda gain: gain.interval(z)[0])
    has_failed = all(gain.interval(z)[1] < band for gain in trial.over_nothing)
    has_an_effect = max(trial.wins_over_blank.interval(z)[0], trial.points_over_blank.interval(z)[0]) > 0
    if best.interval(z)[0] > band and judgement.evidence.use_rate < _RARE_USE_RATE:
        verdict = CardVerdict.OVERLOOKED
    elif has_failed and not has_an_effect and trial.wins_over_blank.interval(z)[1] < band:
        verdict = CardVerdict.DEAD
    elif has_an_effect and judgement.verdict == CardVerdict.DEAD:
        verdict = CardVerdict.USEFUL
    else:
        verdict = undecided
    return replace(judgement, verdict=verdict, when_given=best)


def _is_basic(plan: Plan, judgement: Judgement) -> bool:
    """Returns whether players cannot avoid a card or a kind of move, start with it, or get it without choosing to."""
    item, evidence = judgement.evidence.item, judgement.evidence
    if item.kind not in (ItemKind.CARD, ItemKind.MOVE):
        return False
    if item.is_starting:
        return True
    if evidence.use_rate > _COMMON_USE_RATE:
        return _is_unavoidable(plan, item, evidence.use_rate)
    return evidence.use_rate < _RARE_USE_RATE and _works_unchosen(plan, item)


def _is_unavoidable(plan: Plan, item: Item, use_rate: float) -> bool:
    chunk = denied_to_lone(plan, [item.name]).match.play(0, _PROBE_GAMES, watch=True)
    still_used = at_seats(uses_of(plan, chunk, item.name), lone_seats(chunk)) > 0
    return bool(still_used.mean() > _UNAVOIDABLE_SHARE * use_rate)


def _works_unchosen(plan: Plan, item: Item) -> bool:
    """Returns whether blanking the card changes games in which nobody may choose it, as blanking a curse does."""
    if item.blank is None:
        return False
    banned = denied_to_all(plan, item.name)
    real, blank = (one.match.play(0, _PROBE_GAMES).players["score"] for one in (banned, banned.but(ruleset=item.blank)))
    return bool((real != blank).any(axis=1).mean() > _CHANGED_SHARE)
