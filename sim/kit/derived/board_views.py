"""A kit game's boards as a seat sees them, and the cells and links that a move is about."""

import functools
from collections.abc import Iterator
from typing import Any

from sim.interface.faces import face_of
from sim.interface.scene import BoardView, CellView, LinkView, PieceView, Spot
from sim.kit.boards.declaring import Stacks
from sim.kit.boards.grids import Geometry, Grid
from sim.kit.boards.sites import BoardSite
from sim.kit.boards.spots import NOBODY
from sim.kit.derived.hiding import Sight
from sim.kit.layout import Layout
from sim.kit.moves import Moves
from sim.kit.rows import enum_of
from sim.language.writing import hints_of
from sim.play.board_text import HEX_ROW_HEIGHT
from sim.rules.ruleset import RuleSet
from sim.support.names import spoken

_COORDINATES = ("x", "y")
_hints_of = functools.cache(hints_of)


def _seat(owner: int) -> int | None:
    return None if owner == NOBODY else int(owner)


class _Viewer:
    """Describes one board. Without a `sight`, it shows every piece."""

    def __init__(self, layout: Layout, site: BoardSite, board: Any, ruleset: RuleSet, sight: Sight | None) -> None:
        self.layout, self.site, self.board, self.ruleset, self.sight = layout, site, board, ruleset, sight

    def view(self, owner: int | None) -> BoardView:
        plan, board = self.site.plan, self.board
        if issubclass(plan.base, Grid):
            shape = "hex" if plan.geometry == Geometry.HEXES else "square"
        else:
            shape = "map" if plan.links else "track"
        cells = [self._cell(cell) for cell in range(len(board)) if cell in board]
        links = [self._link(link) for link in range(len(board.links))] if plan.links else []
        shown = {cell.label for cell in cells}
        links = [link for link in links if {link.start, link.end} <= shown]
        return BoardView(
            spoken(self.site.name), shape, cells, links, plan.loops, owner, plan.edges, plan.counter_name, plan.joined
        )

    def _cell(self, cell: int) -> CellView:
        site, board = self.site, self.board
        x, y, text = None, None, ""
        if issubclass(site.plan.base, Grid):
            x, y = float(board.column(cell)), float(board.row(cell))
            if site.plan.geometry == Geometry.HEXES:
                x, y = x + y / 2, y * HEX_ROW_HEIGHT
        elif site.cell_table:
            row = self.ruleset.tables[site.cell_table][cell]
            x, y = (row.get(coordinate) for coordinate in _COORDINATES)
            text = face_of(self.ruleset, site.cell_table, cell, _COORDINATES).text
        contents = self._contents(board, cell, site.plan.stacks)
        return CellView(label=site.label(board, self.ruleset, cell), x=x, y=y, text=text, **contents)

    def _link(self, link: int) -> LinkView:
        site, links = self.site, self.board.links
        row, ends = self.ruleset.tables[site.plan.links][link], site.link_ends
        return LinkView(
            label=row["name"],
            start=row[ends[0]],
            end=row[ends[1]],
            length=int(links._lengths[link]),
            one_way=bool(links._one_way[link]),
            text=face_of(self.ruleset, site.plan.links, link, (*ends, "length", "one_way")).text,
            **self._contents(links, link, site.plan.link_stacks),
        )

    def _contents(self, spots: Any, spot: int, stacks: Stacks | None) -> dict[str, Any]:
        counters = spots.counters[spot, : spots._players].tolist()
        return {
            "owner": _seat(spots.owners[spot]),
            "counters": counters if any(counters) else [],
            "neutral": int(spots.neutral[spot]),
            "pieces": [self._piece(spots, spot, level, stacks) for level in range(spots.height(spot)) if stacks],
        }

    def _piece(self, spots: Any, spot: int, level: int, stacks: Stacks) -> PieceView:
        owner = _seat(spots.piece_owners[spot, level])
        if self.sight and not self.sight.knows(int(spots._tokens[spot, level])):
            return PieceView(None, owner)
        piece, columns = int(spots.pieces[spot, level]), self.site.side_columns if spots is self.board else []
        hints, turn = _hints_of(stacks.table), int(spots.turns[spot, level])
        sides = []
        for side, column in enumerate(columns):
            shown = spots._tile_side(piece, turn, side)
            sides.append(spoken(hints[column](shown).name) if enum_of(hints[column]) else str(shown))
        return PieceView(face_of(self.ruleset, self.layout.table_of(stacks.table), piece, columns), owner, sides)


def board_views(layout: Layout, state: Any, ruleset: RuleSet, sight: Sight | None) -> list[BoardView]:
    """Returns the game's boards as one seat sees them, or, without a `sight`, as one who sees everything."""
    return [
        _Viewer(layout, site, board, ruleset, sight).view(owner)
        for site in layout.boards
        for owner, board in site.instances(state)
    ]


def move_spots(layout: Layout, moves: Moves, state: Any, rules: Any, ruleset: RuleSet, move: int) -> list[Spot]:
    """Returns the cells and links that the fields of a move name. Of a player's board, that of the mover is meant."""

    def spots_named(hint: Any, value: int) -> Iterator[Spot]:
        for site in layout.boards:
            name, owner = spoken(site.name), int(state.active) if site.owned else None
            if hint is site.cell_hint:
                yield Spot(name, site.label(dict(site.instances(state))[owner], ruleset, value), owner=owner)
            elif site.plan.links and hint is layout.tables[site.plan.links]:
                yield Spot(name, ruleset.tables[site.plan.links][value]["name"], is_link=True, owner=owner)

    hints = moves.kind(move).fields
    return [
        spot for name, value in moves.fields(move).items() if value >= 0 for spot in spots_named(hints[name], value)
    ]
