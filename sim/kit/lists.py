"""`Lists[Card]`: a table of what players may bring, such as decks or armies."""

import functools
from dataclasses import dataclass
from typing import Annotated, Any

from sim.interface.builds import MAX_BUILDS, builds_in
from sim.kit.parts.series import series_of
from sim.language.records import Array, Record
from sim.language.writing import shaped
from sim.rules.columns import Reference, Text, Whole
from sim.rules.ruleset import RuleSet
from sim.rules.schema import Table


@dataclass(frozen=True)
class Lists:
    """The builds, which are the cast. `rules.decks[player.character].copies[card]` is how many of a card one holds."""

    row: Any

    def __class_getitem__(cls, row: Any) -> Any:
        if not hasattr(row, "max_rows"):
            raise TypeError("write Lists[Card], where Card is a subclass of Row")
        return Annotated[_lists_of(row), cls(row)]

    def table(self, name: str, pools: dict[str, Any], most_rows: int, most_cards: int) -> Table:
        pool = next((table for table, row in pools.items() if row is self.row), None)
        if pool is None:
            raise TypeError(f"{name} lists cards, so the rules need a field that is Rows[{self.row.__name__}]")
        columns = (
            Text("name", "The build's name. Rows with a new name make a new build"),
            Reference(self.row.__name__.lower(), f"A row of {pool}", table=pool),
            Whole("count", "Copies in the build", low=0, high=most_cards),
        )
        return Table(name, "What a player may bring", columns, MAX_BUILDS * most_rows, key_columns=2)


@functools.cache
def _lists_of(row: Any) -> Any:
    return series_of(shaped(Record, "Build", copies=Annotated[Array, "i2", (row.max_rows,)]), MAX_BUILDS, "Lists")


def fill_lists(series: Any, ruleset: RuleSet, table: str) -> None:
    cards = ruleset.declared_tables[table].columns[1]
    assert isinstance(cards, Reference)
    builds, names = builds_in(ruleset, table), ruleset.names(cards.table)
    series._size = len(builds)
    for record, build in zip(series.each, builds.values(), strict=False):
        record.copies[: len(names)] = [build.get(name, 0) for name in names]
