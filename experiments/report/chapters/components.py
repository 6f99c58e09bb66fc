"""The chapter that lists the characters and cards as the rule set has them, so that a reader needs no sheets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypedDict

from experiments.planning.plan import Plan
from experiments.players.lone import characters_at
from experiments.report.chapters import Chapter
from experiments.report.context import ReportContext
from experiments.studies.impact.lookup import rows_named
from sim.interface.faces import row_in_words
from sim.rules.ruleset import Row
from sim.rules.schema import Table
from sim.support.names import spoken

ComponentKind = Literal["character", "card"]


class ComponentRow(TypedDict):
    """A character or a card, as its row of the rule set has it."""

    kind: ComponentKind
    name: str
    source: str
    """Where its values come from, such as `stand-in`."""
    text: str
    """What it says, in words."""
    copies: str
    """How many there are, as "7", or as "0, starting copies 7". Empty where its table does not count them."""
    understood: list[str]
    """Each of its abilities as it was read, put back into words."""


@dataclass(kw_only=True)
class ComponentsChapter(Chapter):
    """The characters, and then the cards."""

    rows: list[ComponentRow]


def build_chapter(context: ReportContext) -> ComponentsChapter:
    """Returns the characters and cards that are in play at the main player count. It plays no games."""
    plan = context.plan
    characters = _component_rows(plan, "character", characters_at(plan))
    cards = _component_rows(plan, "card", plan.match.cards)
    return ComponentsChapter(rows=[*characters, *cards])


def _component_rows(plan: Plan, kind: ComponentKind, names: Iterable[str]) -> Iterator[ComponentRow]:
    """Yields a row for each of these names that the rule set's tables hold."""
    ruleset = plan.ruleset
    for name, (table, row) in rows_named(plan, set(names)).items():
        declared = ruleset.declared_tables[table]
        readings = [ruleset.understood(table, row, column.name) for column in declared.value_columns]
        yield ComponentRow(
            kind=kind,
            name=name,
            source=row["source"],
            text=row_in_words(ruleset, table, row),
            copies=_copies(declared, row),
            understood=[reading for reading in readings if reading],
        )


def _copies(table: Table, row: Row) -> str:
    """Returns a row's count of copies, and after it any further count that is not 0, by its column's name."""
    if not table.count_columns:
        return ""
    main, *further = table.count_columns
    named = [f"{spoken(column.name)} {row[column.name]}" for column in further if row[column.name]]
    return ", ".join([str(row[main.name]), *named])
