"""What the studies may deal, forbid, blank and adjust, and the checks of a rule set."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sim.interface.game import MAX_CHARACTERS, Card, Cast, Knob, Trait
from sim.interface.studies import cards_of, cells, knob_near
from sim.kit.derived.room import too_many_cards
from sim.kit.layout import Layout
from sim.kit.moves import Moves
from sim.kit.rows import CHARACTERS, cells_of, rules_in
from sim.rules.columns import Flag, Whole, Wholes, Words
from sim.rules.named_rows import missing_rows
from sim.rules.problems import name_clashes, outside
from sim.rules.ruleset import Problem, RuleSet
from sim.support.names import spoken


def cast(ruleset: RuleSet, players: int) -> Cast:
    names = ruleset.names(CHARACTERS) if CHARACTERS in ruleset.tables else []
    return Cast(names, range(len(names)))


def _blank(layout: Layout, ruleset: RuleSet, table: str) -> dict[str, Any]:
    """The values that take a row's abilities and benefits away."""
    columns, blank = ruleset.declared_tables[table].by_name, {}
    for name, cell in cells_of(layout.tables[table]).items():
        if cell.benefit or isinstance(columns[name], Words):
            is_number = not isinstance(columns[name], Words | Wholes | Flag)
            blank[name] = max(0, cell.low) if is_number else columns[name].blank
    return blank


def cards(layout: Layout, moves: Moves, ruleset: RuleSet) -> list[Card]:
    places = {table for board in layout.boards for table in (board.cell_table, board.plan.links)}
    return [
        replace(card, is_place=table in places)
        for table in moves.card_tables
        for card in cards_of(ruleset, table, **_blank(layout, ruleset, table))
    ]


def traits(layout: Layout, ruleset: RuleSet) -> list[Trait]:
    return [
        Trait(f"{row['name']}'s {spoken(column)}", row["name"], cells(CHARACTERS, row["name"], {column: value}))
        for row in ruleset.tables.get(CHARACTERS, ())
        for column, value in _blank(layout, ruleset, CHARACTERS).items()
        if row[column] != value
    ]


def knobs(layout: Layout, ruleset: RuleSet) -> list[Knob]:
    found = [
        knob_near(ruleset, name)
        for name, rule in rules_in(layout.rules).items()
        if type(ruleset.declared_settings[name].column) is Whole and not rule.fixed
    ]
    for table, row in layout.tables.items():
        for column, cell in cells_of(row).items():
            if type(ruleset.declared_tables[table].by_name[column]) is Whole and not cell.fixed:
                for name in ruleset.names(table):
                    character = name if table == CHARACTERS else None
                    found.append(knob_near(ruleset, f"{table}.{name}.{column}", character=character))
    return found


def problems(
    layout: Layout, moves: Moves, kernels: tuple[Any, ...], ruleset: RuleSet, players: int
) -> Iterator[Problem]:
    sequels = tuple(kind.declared.sealed for kind in moves.kinds if kind.declared.sealed)
    yield from missing_rows(kernels + sequels, ruleset)
    yield from name_clashes(ruleset, (kind.name for kind in moves.kinds), *moves.card_tables)
    yield from too_many_cards(layout, ruleset)
    for board in layout.boards:
        yield from board.problems(ruleset)
    yield from outside(CHARACTERS, len(ruleset.tables.get(CHARACTERS, ())), "rows", high=MAX_CHARACTERS)
