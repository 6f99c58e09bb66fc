"""The room that a kit game's records need for a rule set."""

from collections.abc import Iterator
from typing import Any

from sim.kit.layout import Layout
from sim.kit.parts.piles import Cards
from sim.kit.rows import Row, build_rules, limit_of
from sim.rules.ruleset import Problem, RuleSet
from sim.rules.schema import COPIES
from sim.support.capacities import CARDS, ROWS, Outgrown, key_of, room_for


def _counts(layout: Layout, ruleset: RuleSet) -> Iterator[tuple[type[Row], str, int]]:
    """Yields the class of each table with ROWS and their number, and with CARDS and theirs if piles hold them."""
    for table, row in layout.tables.items():
        yield row, ROWS, len(ruleset.tables[table])
    for row in dict.fromkeys(site.shape.table for site in layout.of(Cards)):
        yield row, CARDS, sum(card.get(COPIES, 1) for card in ruleset.tables[layout.table_of(row)])


def room_needed(layout: Layout, ruleset: RuleSet) -> dict[str, int]:
    """Returns the room for this rule set, for each size that the game's author has left to us."""
    needed: dict[str, int] = {}
    for row, size, count in _counts(layout, ruleset):
        if size in row._growing:
            key = key_of(row, size)
            needed[key] = max(needed.get(key, 0), room_for(count, size))
    return needed


def too_many_cards(layout: Layout, ruleset: RuleSet) -> Iterator[Problem]:
    """Yields a problem for each table with more cards than it may ever have."""
    for row, size, count in _counts(layout, ruleset):
        if size == CARDS and count > (most := limit_of(row, CARDS)):
            advice = "" if CARDS in row._growing else f" To allow more, take max_cards out of the class {row.__name__}."
            yield Problem(layout.table_of(row), f"found {count} cards; allowed: at most {most}.{advice}")


def build_fitting_rules(layout: Layout, ruleset: RuleSet, players: int) -> Any:
    """Returns the rules record, or raises Outgrown if the game must be loaded with more room for this rule set."""
    for row, size, count in _counts(layout, ruleset):
        if size in row._growing and count > getattr(row, size):
            message = f"the rules have more of {row.__name__} than the game was loaded with room for"
            raise Outgrown(message, room_needed(layout, ruleset))
    return build_rules(layout.rules, ruleset, players)
