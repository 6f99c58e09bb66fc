"""The values that a designer could change in a card or a character, so that advice names only what exists."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from experiments.planning.plan import Plan
from experiments.report.issues import Issue, OwnValue, Role, Topic
from experiments.studies.balance.lever_choice import default_levers
from experiments.studies.impact.lookup import cost_column, rows_named
from sim.rules.columns import Number, Words


def with_own_values(plan: Plan, issues: Sequence[Issue]) -> list[Issue]:
    """Returns the issues, each with the values of the cards, the character or the seat that it is about."""
    found = []
    for issue in issues:
        values = _seat_values(plan, issue.name) if issue.about == Topic.SEAT else _row_values(plan, issue.subjects)
        found.append(replace(issue, values=list(values)))
    return found


def _row_values(plan: Plan, names: Sequence[str]) -> Iterator[OwnValue]:
    """Yields the cost of each of these rows, and each of its numbers and abilities that is not empty."""
    for name, (table, row) in rows_named(plan, names).items():
        declared = plan.ruleset.declared_tables[table]
        for column in declared.value_columns:
            if column is cost_column(plan, table):
                yield OwnValue(name, column.name, column.show(row[column.name]), Role.COST)
            elif row[column.name] and isinstance(column, Number | Words):
                role = Role.COPIES if column in declared.count_columns else Role.EFFECT
                yield OwnValue(name, column.name, column.show(row[column.name]), role)


def _seat_values(plan: Plan, seat: str) -> Iterator[OwnValue]:
    """Yields the seat's place in each setting that has one for every seat."""
    for lever in default_levers([plan], Topic.SEAT):
        if lever.owner == (Topic.SEAT, seat):
            yield OwnValue(seat, lever.key, str(lever.now), Role.EFFECT)
