"""Measures a card's edge: what one free copy gains a player, at a table where nobody else may have the card.

It does not depend on what the card costs today, so a copy of a card has the same edge at any price.
"""

from collections.abc import Iterator, Sequence

from experiments.execution.measuring import Arm, ArraySums, measure
from experiments.execution.workers import Workers
from experiments.planning.plan import Plan
from experiments.planning.purpose import Purpose
from experiments.players.panel.challenging import steered
from experiments.statistics.estimates import Estimate
from experiments.statistics.pooling import by_precision
from experiments.studies.impact.costs import PricedCard, rules_with
from experiments.studies.impact.denial import denied_to_all, denied_to_lone
from experiments.studies.impact.steering import PLAYS_OF_A_DEAL, CardGain, gain_arm, gain_of, one_copy_for_lone


def free_copy_gains(
    workers: Workers, tables: Sequence[Plan], cards: Sequence[PricedCard], decisions: float, purpose: Purpose
) -> dict[PricedCard, list[CardGain]]:
    """Returns, for each card that the rules can make free, the gain from one copy at each table."""
    free_rules = {card: rules for card in cards if (rules := rules_with(tables[0], {card.key: card.bounds[0]}))}

    def arms() -> Iterator[Arm[ArraySums]]:
        for card, ruleset in free_rules.items():
            for plan in tables:
                free = plan.but(ruleset=ruleset).reseeded(f"{purpose.key} {card.name}")
                deals = deals_within(plan, decisions / len(free_rules) / len(tables))
                yield gain_arm(one_copy_for_lone(free, card.name), denied_to_all(free, card.name), card.name, deals)

    gains = [gain_of(total) for total in measure(workers, arms(), purpose.message)]
    return {card: gains[place * len(tables) : (place + 1) * len(tables)] for place, card in enumerate(free_rules)}


def gains_at_todays_cost(
    workers: Workers, tables: Sequence[Plan], card: PricedCard, decisions: float, in_points: bool
) -> tuple[Estimate, Estimate]:
    """Returns what having the card gains over never having it: for a player who chooses it, and for one made to."""
    arms = []
    for plan in tables:
        plan, player = plan.reseeded(f"today {card.name}"), plan.players[0]
        never, deals = denied_to_lone(plan, [card.name]), deals_within(plan, decisions / len(tables) / 2)
        arms += [
            gain_arm(plan.with_lone(one), never, card.name, deals) for one in (player, steered(player, card.name, 1))
        ]
    gains = [gain_of(total) for total in measure(workers, arms, f"Trying {card.name} at today's cost")]
    return pooled_gain(gains[::2], in_points), pooled_gain(gains[1::2], in_points)


def pooled_gain(gains: Sequence[CardGain], in_points: bool) -> Estimate:
    return by_precision(gain.points if in_points else gain.wins for gain in gains)


def deals_within(plan: Plan, decisions: float) -> int:
    """Returns the deals of a `gain_arm` that so much work pays for."""
    return max(int(decisions / plan.cost / PLAYS_OF_A_DEAL), 2)
