"""What an author writes after the `=` of a field that is a `Board`, and the type of a move's field that is a cell."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from sim.interface.scene import COUNTER, EDGES
from sim.kit.boards.board import Board
from sim.kit.boards.grids import Geometry, Grid, GrowingGrid
from sim.kit.boards.maps import Map
from sim.kit.boards.tracks import TrackBoard
from sim.kit.parts.piles import SeenBy
from sim.kit.rows import Row
from sim.support.names import spoken

MAX_HEIGHT = 100
Size = int | str
"""A number, or the name of a setting or a table."""


class Cell(int):
    """The type of a move's field that names a cell. Where a game has several boards, `Cell["board"]` says of which."""

    board = ""

    def __class_getitem__(cls, board: str) -> Any:
        return _cell_of(board)


@functools.cache
def _cell_of(board: str) -> type[Cell]:
    return type("Cell", (Cell,), {"board": board})


def is_cell(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Cell)


@dataclass(frozen=True)
class Stacks:
    """The pieces that the cells or the links of a board hold."""

    table: type[Row]
    height: int
    seen_by: SeenBy


@dataclass(frozen=True)
class BoardPlan:
    base: type[Board]
    columns: Size
    """The length of a track, the places of a map, or the most pieces on a grid that grows."""
    rows: Size = 1
    geometry: Geometry = Geometry.SQUARES
    is_hexagon: bool = False
    loops: bool = False
    names: Sequence[str] = ()
    links: str = ""
    stacks: Stacks | None = None
    link_stacks: Stacks | None = None
    edges: tuple[int | None, ...] = ()
    counter_name: str = COUNTER
    joined: str = ""


def _stacks(pieces: Any, height: int, seen_by: SeenBy) -> Stacks | None:
    if pieces is None:
        return None
    if not (isinstance(pieces, type) and issubclass(pieces, Row)):
        raise TypeError("pieces= takes the class of a table's rows")
    if not isinstance(height, int) or not 1 <= height <= MAX_HEIGHT:
        raise TypeError(f"height= is from 1 to {MAX_HEIGHT}")
    if seen_by not in (SeenBy.EVERYONE, SeenBy.OWNER, SeenBy.NOBODY):
        raise TypeError("pieces are seen by SeenBy.EVERYONE, SeenBy.OWNER or SeenBy.NOBODY")
    return Stacks(pieces, height, seen_by)


def _edges(edges: Mapping[str, int] | None) -> tuple[int | None, ...]:
    """Returns the owner of each edge, as `BoardView.edges` lists them."""
    if not edges:
        return ()
    if not isinstance(edges, Mapping) or not all(edge in EDGES and isinstance(edges[edge], int) for edge in edges):
        raise TypeError(f"edges= gives a seat for some of {', '.join(EDGES)}, as in {{'north': 0, 'south': 0}}")
    return tuple(edges.get(edge) for edge in EDGES)


def _side_name(side: IntEnum | None) -> str:
    """Returns a kind of side as a view names it, or nothing for None."""
    if side is None:
        return ""
    if not isinstance(side, IntEnum):
        raise TypeError("joined= takes a kind of side, as in Side.MEADOW")
    return spoken(side.name)


def square_grid(
    columns: Size,
    rows: Size,
    *,
    diagonals: bool = False,
    pieces: type[Row] | None = None,
    height: int = 1,
    seen_by: SeenBy = SeenBy.EVERYONE,
    edges: Mapping[str, int] | None = None,
    counter_name: str = COUNTER,
    joined: IntEnum | None = None,
) -> Any:
    """Declares a grid of squares. With `diagonals`, squares that touch at a corner are neighbours too."""
    geometry = Geometry.SQUARES_WITH_DIAGONALS if diagonals else Geometry.SQUARES
    return BoardPlan(
        Grid,
        columns,
        rows,
        geometry,
        stacks=_stacks(pieces, height, seen_by),
        edges=_edges(edges),
        counter_name=counter_name,
        joined=_side_name(joined),
    )


def hex_grid(
    columns: Size,
    rows: Size,
    *,
    hexagon: bool = False,
    pieces: type[Row] | None = None,
    height: int = 1,
    seen_by: SeenBy = SeenBy.EVERYONE,
    edges: Mapping[str, int] | None = None,
    counter_name: str = COUNTER,
    joined: IntEnum | None = None,
) -> Any:
    """Declares a rhombus of hexes. With `hexagon`, its two sharp corners are cut off."""
    if hexagon and (columns != rows or (isinstance(columns, int) and columns % 2 == 0)):
        raise TypeError("a hexagon has as many columns as rows, and their number is odd")
    return BoardPlan(
        Grid,
        columns,
        rows,
        Geometry.HEXES,
        hexagon,
        stacks=_stacks(pieces, height, seen_by),
        edges=_edges(edges),
        counter_name=counter_name,
        joined=_side_name(joined),
    )


def growing_grid(
    pieces: type[Row],
    *,
    most: int = 72,
    hexes: bool = False,
    height: int = 1,
    seen_by: SeenBy = SeenBy.EVERYONE,
    counter_name: str = COUNTER,
    joined: IntEnum | None = None,
) -> Any:
    """Declares a grid with no edge, on which up to `most` tiles are laid."""
    geometry = Geometry.HEXES if hexes else Geometry.SQUARES
    return BoardPlan(
        GrowingGrid,
        most,
        geometry=geometry,
        stacks=_stacks(pieces, height, seen_by),
        counter_name=counter_name,
        joined=_side_name(joined),
    )


def track_of(
    squares: Size,
    *,
    loop: bool = False,
    names: Sequence[str] = (),
    pieces: type[Row] | None = None,
    height: int = 1,
    seen_by: SeenBy = SeenBy.EVERYONE,
    counter_name: str = COUNTER,
) -> Any:
    """Declares a track of so many squares, or of one for each row of a table."""
    if isinstance(names, str) or len(set(names)) != len(names) or not all(isinstance(name, str) for name in names):
        raise TypeError("names= takes a different name for each square")
    return BoardPlan(
        TrackBoard,
        squares,
        loops=loop,
        names=tuple(names),
        stacks=_stacks(pieces, height, seen_by),
        counter_name=counter_name,
    )


def map_of(
    places: str,
    links: str,
    *,
    pieces: type[Row] | None = None,
    link_pieces: type[Row] | None = None,
    height: int = 1,
    seen_by: SeenBy = SeenBy.EVERYONE,
    counter_name: str = COUNTER,
) -> Any:
    """Declares a map of the places and the links in the tables of these names."""
    on_places, on_links = (_stacks(each, height, seen_by) for each in (pieces, link_pieces))
    return BoardPlan(Map, places, links=links, stacks=on_places, link_stacks=on_links, counter_name=counter_name)
