"""The characters and cards as the rule set has them, so that a reader need not have the sheets."""

from dataclasses import dataclass
from typing import Any, TypedDict

from experiments.chapters import Chapter, Sitting
from experiments.searches.tuning import characters_at


class ComponentRow(TypedDict):
    kind: str
    """character or card."""
    name: str
    source: str
    cells: dict[str, Any]
    understood: list[str]
    """Its abilities in our words."""


@dataclass(kw_only=True)
class Components(Chapter):
    rows: list[ComponentRow]


def look(sitting: Sitting) -> Components:
    plan, rows = sitting.plan, list[ComponentRow]()
    ruleset, unused = plan.ruleset, set(plan.game.unused(plan.ruleset, plan.count))
    for kind, names in (("character", set(characters_at(plan))), ("card", set(plan.match.cards))):
        # The table that holds most of the names goes first, since another may use a name for something else.
        for table in sorted(ruleset.tables.keys() - unused, key=lambda t: (-len(names & set(ruleset.names(t))), t)):
            columns = ruleset.declared_tables[table].value_columns
            for name, row in zip(ruleset.names(table), ruleset.tables[table], strict=True):
                if name in names:
                    names.remove(name)
                    cells = {column.name: row[column.name] for column in columns}
                    echo = [text for column in cells if (text := ruleset.understood(table, row, column))]
                    rows.append(ComponentRow(kind=kind, name=name, source=row["source"], cells=cells, understood=echo))
    return Components(rows=rows)
