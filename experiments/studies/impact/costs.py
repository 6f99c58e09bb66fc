"""The cards that have a cost, and rules in which they have another."""

from collections.abc import Mapping
from dataclasses import dataclass

from experiments.planning.plan import Plan
from experiments.studies.impact.lookup import cost_column, family_of, is_starting_card, rows_named
from sim.rulefiles.defaults import changed
from sim.rules.ruleset import RuleSet
from sim.support.errors import InputError


@dataclass(frozen=True)
class PricedCard:
    """A card whose cost can be set."""

    name: str
    family: str
    """It is priced against the cards that have the same."""
    key: str
    """Of its cost."""
    cost: int
    bounds: tuple[int, int]
    """On its cost."""


def priced_cards(plan: Plan) -> list[PricedCard]:
    """Returns the game's cards that have a column for their cost, apart from those that players start with."""
    cards = []
    for name, (table, row) in rows_named(plan, set(plan.match.cards)).items():
        column = cost_column(plan, table)
        if column and not is_starting_card(row):
            key, bounds = f"{table}.{name}.{column.name}", (max(column.low, 0), column.high)
            cards.append(PricedCard(name, family_of(plan, table, row), key, row[column.name], bounds))
    return cards


def rules_with(plan: Plan, costs: Mapping[str, int]) -> RuleSet | None:
    """Returns the plan's rules with these costs, or None if the game refuses them or then has other cards."""
    try:
        priced = plan.but(ruleset=changed(plan.ruleset, costs))
        return priced.ruleset if priced.match.cards == plan.match.cards else None
    except InputError:
        return None
