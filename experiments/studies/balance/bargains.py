"""Finds a card that is plainly too cheap, in a market whose cards lie on no line of worth against cost.

That is so where some cards pay early and others at the end. A card is then weighed by what its denial costs players who
take it when they choose. One that is worth far more than its peers, the dearer ones included, is tried at higher costs.
That shows what it must cost at least, but not what would be fair.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from experiments.execution.measuring import measure
from experiments.execution.workers import Workers
from experiments.planning.plan import Plan
from experiments.statistics.estimates import Estimate, z_for
from experiments.statistics.pooling import by_precision
from experiments.studies.balance.card_edges import deals_within
from experiments.studies.impact.costs import PricedCard, rules_with
from experiments.studies.impact.denial import denied_to_lone
from experiments.studies.impact.outliers import upper_limit
from experiments.studies.impact.steering import CardGain, gain_arm, gain_of

_SURVEY_SHARE = 0.6  # Of the work. The rest goes to the higher costs.
_COSTS_TRIED = 4
_LEAST_LIMIT = 0.05  # In win rate. However weak its peers are, a card that is worth less is no bargain.


@dataclass(frozen=True)
class Bargain:
    card: PricedCard
    worth: float
    """The win rate that a player loses when denied it."""
    least_cost: int
    """Below this it is still an outlier, for players who have adapted."""


def find_bargain(
    workers: Workers,
    tables: Sequence[Plan],
    cards: Sequence[PricedCard],
    adapted: Callable[[Plan], Plan],
    decisions: float,
) -> Bargain | None:
    """Returns the worst bargain among the cards, if there is one."""
    for_each = decisions * _SURVEY_SHARE / len(cards)
    worths = {card: _worth(workers, tables, card, for_each) for card in cards}
    z = z_for(len(cards))
    limits = {card: _limit(card, worths, z) for card in cards}
    card = max(cards, key=lambda one: worths[one].interval(z)[0] - limits[one])
    if worths[card].interval(z)[0] <= limits[card]:
        return None

    dearest = min(max(other.cost for other in cards if other.family == card.family), card.bounds[1])
    costs = np.unique(np.linspace(card.cost + 1, dearest, _COSTS_TRIED).round().astype(int)).tolist()
    least_cost = card.cost + 1
    for cost in costs:
        ruleset = rules_with(tables[0], {card.key: cost})
        if not ruleset:
            break
        dearer = [adapted(plan.but(ruleset=ruleset)) for plan in tables]
        low, _ = _worth(workers, dearer, card, decisions * (1 - _SURVEY_SHARE) / len(costs)).interval()
        if low <= limits[card]:
            break
        least_cost = min(cost + 1, dearest)
    return Bargain(card, worths[card].value, least_cost)


def _limit(card: PricedCard, worths: dict[PricedCard, Estimate], z: float) -> float:
    """Returns the worth above which a card is a bargain. The dearest of a kind is meant to be worth the most."""
    peers = {peer: worth for peer, worth in worths.items() if peer.family == card.family and peer != card}
    dearer = [worth.interval(z)[1] for peer, worth in peers.items() if peer.cost > card.cost]
    if not dearer:
        return math.inf
    return max(upper_limit(np.array([worth.value for worth in peers.values()])), *dearer, _LEAST_LIMIT)


def _worth(workers: Workers, tables: Sequence[Plan], card: PricedCard, decisions: float) -> Estimate:
    """Returns the win rate that a player loses when denied the card, over all games."""
    arms = []
    for plan in tables:
        plan = plan.reseeded(f"bargain {card.name}")
        never = denied_to_lone(plan, [card.name])
        arms.append(gain_arm(plan, never, card.name, deals_within(plan, decisions / len(tables))))
    totals = measure(workers, arms, f"Weighing {card.name} as players use it")
    return by_precision(_over_all_games(gain_of(total)) for total in totals)


def _over_all_games(gain: CardGain) -> Estimate:
    share = gain.takers / gain.games
    # Where too few took it for a mean, it can have changed no more than their games.
    error = gain.wins.error * share if math.isfinite(gain.wins.error) else math.sqrt(gain.takers + 1) / gain.games
    return Estimate(gain.wins.value * share, error)
