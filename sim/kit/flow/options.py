"""What a choice is among: cards, rows, seats, numbers or an enum's members, and the code that goes through them."""

import ast
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from sim.kit.flow import listing
from sim.kit.flow.program import UNKNOWN, BoardPart, Function, Program, TableRows, Whole
from sim.kit.flow.syntax import RULES, STATE, FlowError, Scope, code, expression
from sim.kit.parts.pieces import Dice
from sim.kit.parts.piles import Cards
from sim.kit.parts.state import SeatNumber
from sim.kit.rows import enum_of
from sim.language.bitsets import WORD
from sim.language.kernels import bits

_ALLOWED = (
    "a pile, dice, a board or some of its cells, a table of the rules, `state.seats`, `state.rivals_of(player)`, "
    "a `range`, an IntEnum, or a tuple of numbers or of an IntEnum's members"
)
# A plain `for` would first copy the list.
_LOOP_OVER_A_LIST = """
    SPARE = SOURCE
    for PLACE in range(len(SPARE)):
        OPTION = SPARE[PLACE]
        BODY
"""


@dataclass(frozen=True)
class Options:
    """The options of one field of a move."""

    hint: Any
    """The field's type, as a declared move would give it."""
    source: ast.expr
    loop: str
    """Source that sets OPTION to each of them and runs BODY. PLACE and SPARE are variables for its own use."""
    condition: str = ""
    """What an OPTION must meet to be one, if the loop gives others too."""
    masks: str = ""
    """For cells, an expression for those among the 64 from PLACE on, as a mask."""
    is_pile: bool = False
    may_repeat: bool = False
    """Whether the source may hold an option several times, and has `count` to say how often."""
    loop_repeats: bool = False
    """Whether the loop then gives it several times too."""
    is_hidden: bool = False
    example: str = ""
    """For a pile, the source of some pile of its table."""
    seat: ast.expr | None = None
    """For the cells of one seat, that SEAT."""

    def each(self, line: int, option: str, body: list[ast.stmt]) -> list[ast.stmt]:
        variables = {"OPTION": option, "PLACE": f"{option}_place", "SPARE": f"{option}_spare"}
        return code(line, self.loop, SOURCE=self.source, SEAT=self.seat, BODY=body, **variables)

    def tests(self, line: int, option: str) -> list[ast.expr]:
        return [expression(line, self.condition, OPTION=option)] if self.condition else []


def is_call_of(node: ast.expr, method: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == method


def is_range(function: Function, node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and function.constant(node.func) is range


def example_pile(program: Program, function: Function, node: ast.expr) -> str:
    """Returns the source of some pile that has the type of the pile `node`."""
    site = program.sites(function, node, Cards)[0]
    path = "".join(f".{step}" if isinstance(step, str) else "[0]" for step in site.steps)
    return f"{STATE}.seats[0]{path}" if site.owned else f"{STATE}{path}"


def options_of(program: Program, scope: Scope, function: Function, node: ast.expr) -> Options:
    meaning = program.meaning(function, node)
    tables = {site.shape.table for site in program.sites(function, node, Cards)}
    if len(tables) == 1:
        return _pile_options(program, scope, function, node, *tables)
    if program.sites(function, node, Dice):
        is_hidden = program.is_hidden(function, node)
        return Options(int, node, "for OPTION in SOURCE: BODY", may_repeat=True, loop_repeats=True, is_hidden=is_hidden)
    if part := program.board_part(function, node):
        return _board_options(program, scope, part, node)
    if meaning == {Whole.SEATS} or is_call_of(node, "rivals_of"):
        return Options(SeatNumber, node, "for PLACE in SOURCE:\n    OPTION = PLACE.seat\n    BODY")
    if len(meaning) == 1 and isinstance(table := next(iter(meaning)), TableRows):
        return Options(program.layout.tables[table.name], node, "for OPTION in range(len(SOURCE)): BODY")
    if is_range(function, node):
        return Options(int, node, "for OPTION in SOURCE: BODY")
    return _constant_options(function, node)


def _pile_options(program: Program, scope: Scope, function: Function, node: ast.expr, row: Any) -> Options:
    rows = f"len({RULES}.{program.layout.table_of(row)})"
    loop = f"""
        SPARE = 0
        for PLACE in range({scope.name_of(listing.places_to_try)}(SOURCE, {rows})):
            OPTION, SPARE = {scope.name_of(listing.card_to_try)}(SOURCE, {rows}, PLACE, SPARE)
            BODY
    """
    is_hidden, example = program.is_hidden(function, node), example_pile(program, function, node)
    return Options(row, node, loop, "OPTION >= 0", is_pile=True, may_repeat=True, is_hidden=is_hidden, example=example)


def _board_options(program: Program, scope: Scope, part: BoardPart, node: ast.expr) -> Options:
    site = program.layout.boards[part.board]
    hint = program.layout.tables[site.plan.links] if part.is_links else site.cell_hint
    board, masks = node, "SOURCE._present(PLACE)"
    seat: ast.expr | None = None
    match node:
        case ast.Call(ast.Attribute(board, "free_cells")):
            masks = "SOURCE._free(PLACE)"
        case ast.Call(ast.Attribute(board, "cells_of"), [seat]):
            masks = "SOURCE._owned_by(SEAT, PLACE)"
        case _ if part.is_list:
            return Options(hint, node, _LOOP_OVER_A_LIST)
    loop = f"""
        for PLACE in range(0, len(SOURCE), {WORD}):
            for SPARE in {scope.name_of(bits)}({masks}):
                OPTION = PLACE + SPARE
                BODY
    """
    return Options(hint, board, loop, masks=masks, seat=seat)


def _constant_options(function: Function, node: ast.expr) -> Options:
    value = function.constant(node)
    members = tuple(value) if enum_of(value) or isinstance(value, tuple | range) else ()
    kinds = {type(member) for member in members}
    if str in kinds:
        fault = 'give named options as an IntEnum, as in `Call = IntEnum("Call", "HEADS TAILS")`, and not as text.'
        raise FlowError(function.source, node.lineno, fault)
    if value is UNKNOWN or len(kinds) != 1 or not (kinds == {int} or isinstance(members[0], IntEnum)):
        fault = f"the kit cannot tell what `{ast.unparse(node)}` is. The options of a choice are {_ALLOWED}. "
        raise FlowError(function.source, node.lineno, fault + "To leave some out, add `where=lambda option: ...`.")
    return Options(
        kinds.pop(),
        expression(node.lineno, repr(tuple(dict.fromkeys(map(int, members))))),
        "for OPTION in SOURCE: BODY",
    )
