"""Square and hex grids: directions, lines and edges, and tiles whose sides must match.

Columns count from 0 in the west and rows from 0 in the south. A hex grid has a corner at the top of each cell, and each
row lies half a cell further east than the row below.
"""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from sim.kit.boards.board import Board, Cells
from sim.kit.boards.spots import NO_CELL, NOBODY
from sim.language.bitsets import WORD, lowest_bits, mask_of, shifted_down, shifted_up
from sim.language.kernels import bit_count, kernel, lowest_bit, returns_record
from sim.language.records import Array, Int8, Int16, Int64
from sim.support.errors import PlayError


class Direction(IntEnum):
    NORTH = 0
    NORTH_EAST = 1
    EAST = 2
    SOUTH_EAST = 3
    SOUTH = 4
    SOUTH_WEST = 5
    WEST = 6
    NORTH_WEST = 7


class Geometry(IntEnum):
    SQUARES = 0
    SQUARES_WITH_DIAGONALS = 1
    HEXES = 2


DIRECTIONS = len(Direction)
HALF_TURN = DIRECTIONS // 2
NO_SIDE = -1
MAX_SIDES = 6
# These are by geometry, and then by direction. A hex grid has no way north or south, which 0 and 0 stand for.
COLUMN_STEPS = np.array([[0, 1, 1, 1, 0, -1, -1, -1]] * 2 + [[0, 0, 1, 1, 0, 0, -1, -1]], np.int64)
ROW_STEPS = np.array([[1, 1, 0, -1, -1, -1, 0, 1]] * 2 + [[0, 1, 0, -1, 0, -1, 0, 1]], np.int64)
# These are by geometry: how many neighbours a cell has, and their directions; the same for the sides of a tile.
WAY_COUNTS = np.array([4, 8, 6], np.int8)
WAYS = np.array([[0, 2, 4, 6, 0, 0, 0, 0], [0, 1, 2, 3, 4, 5, 6, 7], [1, 2, 3, 5, 6, 7, 0, 0]], np.int8)
SIDE_COUNTS = np.array([4, 4, 6], np.int8)
SIDES = np.array([[0, 2, 4, 6, 0, 0], [0, 2, 4, 6, 0, 0], [1, 2, 3, 5, 6, 7]], np.int8)
_NO_SUCH_EDGE = "an edge is north, east, south or west"
_FRACTION_BITS = 24
"""Dividing by the width is slow, so a cell's row is found by multiplying with its inverse, to so many bits."""


class Grid(Board):
    """Cells are numbered row by row, from the south-west corner."""

    _geometry: Int8
    _columns: Int16
    _rows: Int16
    _inverse_width: int
    _band: Int16  # the cells in as many whole rows as fit into one mask, or 0 if the grid does not use masks
    _west_edge: Int64  # the mask of the first column
    _sides: Annotated[Array, "i2", (1, MAX_SIDES)]  # by tile, clockwise

    # ---- Coordinates

    @kernel
    def row(self, cell: int) -> int:
        self._check(cell)
        return cell * self._inverse_width >> _FRACTION_BITS

    @kernel
    def column(self, cell: int) -> int:
        return cell - self.row(cell) * self._columns

    @kernel
    def at(self, column: int, row: int) -> int:
        """Returns the cell in this column and row, or NO_CELL."""
        if not (0 <= column < self._columns and 0 <= row < self._rows):
            return NO_CELL
        cell = row * self._columns + column
        return NO_CELL if self._absent[cell] else int(cell)

    @kernel
    def _next(self, cell: int, direction: int) -> int:
        row = cell * self._inverse_width >> _FRACTION_BITS
        column = cell - row * self._columns
        return self.at(column + COLUMN_STEPS[self._geometry, direction], row + ROW_STEPS[self._geometry, direction])

    @kernel
    def _is_direction(self, direction: int) -> bool:
        return COLUMN_STEPS[self._geometry, direction] != 0 or ROW_STEPS[self._geometry, direction] != 0

    @kernel
    def step(self, cell: int, direction: int, count: int = 1) -> int:
        """Returns the cell so many steps away, or NO_CELL if that way leaves the board."""
        if not self._is_direction(direction):
            raise PlayError("a hex grid has no way north or south; go north-east, north-west and so on")
        if count < 0:
            direction, count = (direction + HALF_TURN) % DIRECTIONS, -count
        for _ in range(count):
            if not self._is_spot(cell):
                break
            cell = self._next(cell, direction)
        return cell

    @kernel
    def _ways(self, cell: int) -> int:
        return int(WAY_COUNTS[self._geometry])

    @kernel
    def _way(self, cell: int, way: int) -> int:
        return self._next(cell, WAYS[self._geometry, way])

    # ---- Masks of cells. A mask begins at the start of a row, and a larger grid is taken one band of rows at a time.

    @kernel
    def _is_one_band(self) -> bool:
        return self._size <= self._band

    @kernel
    def _east_of(self, cells: int) -> int:
        return shifted_up(cells, 1) & ~self._west_edge

    @kernel
    def _west_of(self, cells: int) -> int:
        return shifted_down(cells & ~self._west_edge, 1)

    @kernel
    def _north_of(self, cells: int) -> int:
        return shifted_up(cells, self._columns)

    @kernel
    def _south_of(self, cells: int) -> int:
        return shifted_down(cells, self._columns)

    @kernel
    def _with_neighbours(self, cells: int) -> int:
        east, west = cells | self._east_of(cells), cells | self._west_of(cells)
        if self._geometry == Geometry.SQUARES:
            return east | west | self._north_of(cells) | self._south_of(cells)
        if self._geometry == Geometry.HEXES:
            return east | west | self._north_of(west) | self._south_of(east)
        return east | west | self._north_of(east | west) | self._south_of(east | west)

    @kernel
    def _connected(self, group: int, own: int) -> int:
        """Returns the cells of `own` that are connected to the cells of `group`."""
        before = 0
        while group != before:
            # Several steps at a time, since a processor cannot predict when the group is complete.
            before = self._with_neighbours(self._with_neighbours(group) & own) & own
            group = self._with_neighbours(before) & own
        return group

    @kernel
    def _find_group(self, found: Cells, cell: int) -> None:
        if self._is_one_band():
            found._add_mask(self._connected(shifted_up(1, cell), self._owned_by(self.owners[cell], 0)), 0)
        elif self._band > self._columns:
            self._find_group_by_bands(found, cell)
        else:
            self._search_group(found, cell)

    @kernel
    def _find_group_by_bands(self, found: Cells, cell: int) -> None:
        """Grows a group in bands that share a row with the next, going on to a band when that row gains a cell."""
        seat, step, whole_band = self.owners[cell], self._band - self._columns, lowest_bits(self._band)
        first = last = cell - cell % step
        start = shifted_up(1, cell - first)
        while first <= last:
            known = mask_of(found, first) & whole_band
            gained = self._connected(known | start, self._owned_by(seat, first) & whole_band) & ~known
            found._add_mask(gained, first)
            start = 0
            if shifted_down(gained, step):
                last = max(last, first + step)
            if first > 0 and gained & lowest_bits(self._columns):
                first -= step
            else:
                first += step

    @kernel
    def _longest_line_by_masks(self, cell: int, seat: int) -> int:
        """Grows the four lines through a cell at both ends, until none of them grows."""
        own = self._owned_by(seat, 0)
        across = upright = rising = falling = shifted_up(1, cell)
        before = 0
        while before != across | upright | rising | falling:
            before = across | upright | rising | falling
            across |= (self._east_of(across) | self._west_of(across)) & own
            upright |= (self._north_of(upright) | self._south_of(upright)) & own
            falling |= (self._south_of(self._east_of(falling)) | self._north_of(self._west_of(falling))) & own
            if self._geometry != Geometry.HEXES:
                rising |= (self._north_of(self._east_of(rising)) | self._south_of(self._west_of(rising))) & own
        return max(bit_count(across), bit_count(upright), bit_count(rising), bit_count(falling))

    @kernel
    def _touches_by_masks(self, cells: Any, direction: int) -> bool:
        if direction == Direction.NORTH or direction == Direction.SOUTH:
            first = self._size - self._columns if direction == Direction.NORTH else 0
            return mask_of(cells, first) & lowest_bits(self._columns) != 0
        if direction == Direction.EAST or direction == Direction.WEST:
            edge = shifted_up(self._west_edge, self._columns - 1 if direction == Direction.EAST else 0)
            in_any_band, first = mask_of(cells, 0), int(self._band)
            while first < self._size:
                in_any_band |= mask_of(cells, first)
                first += self._band
            return in_any_band & edge != 0
        raise PlayError(_NO_SUCH_EDGE)

    # ---- Lines and edges

    @returns_record("_cells")
    def line(self, found: Cells, cell: int, direction: int) -> None:
        """Gives the cells beyond this one in a direction, nearest first, up to the edge."""
        cell = self.step(cell, direction)
        while cell != NO_CELL:
            found._add(cell)
            cell = self._next(cell, direction)

    @kernel
    def run(self, cell: int, direction: int, seat: int) -> int:
        """Returns how many of the seat's cells follow this one in a direction, with no other in between."""
        found, cell = 0, self.step(cell, direction)
        while cell != NO_CELL and self.owners[cell] == seat:
            found, cell = found + 1, self._next(cell, direction)
        return found

    @kernel
    def longest_line(self, cell: int) -> int:
        """Returns the most cells of this cell's owner in one straight line through it, diagonals included."""
        seat, longest = self.owner(cell), 0
        if self._is_one_band() and seat != NOBODY:
            return self._longest_line_by_masks(cell, seat)
        for direction in range(HALF_TURN if seat != NOBODY else 0):
            if self._is_direction(direction):
                longest = max(
                    longest, 1 + self.run(cell, direction, seat) + self.run(cell, direction + HALF_TURN, seat)
                )
        return longest

    @kernel
    def is_on_edge(self, cell: int, direction: int) -> bool:
        """Returns whether a cell lies in the last row or column towards the north, east, south or west."""
        if direction == Direction.NORTH or direction == Direction.SOUTH:
            return self.row(cell) == (self._rows - 1 if direction == Direction.NORTH else 0)
        if direction == Direction.EAST or direction == Direction.WEST:
            return self.column(cell) == (self._columns - 1 if direction == Direction.EAST else 0)
        raise PlayError(_NO_SUCH_EDGE)

    @returns_record("_cells")
    def edge(self, found: Cells, direction: int) -> None:
        for cell in range(self._size):
            if cell in self and self.is_on_edge(cell, direction):
                found._add(cell)

    @kernel
    def touches(self, cells: Any, direction: int) -> bool:
        """Returns whether any of these cells lies on an edge."""
        if self._band:
            return self._touches_by_masks(cells, direction)
        for cell in cells:
            if self.is_on_edge(cell, direction):
                return True
        return False

    @returns_record("_cells")
    def landing_cells(self, found: Cells) -> None:
        """Gives each column's free cell that is furthest south: where a piece lands that is dropped into it."""
        if self._band:
            free_in_first_band = self._free(0)
            for column in range(self._columns):
                in_column = shifted_up(self._west_edge, column)
                first, free = 0, free_in_first_band & in_column
                while not free and first + self._band < self._size:
                    first += self._band
                    free = self._free(first) & in_column
                if free:
                    found._add(first + lowest_bit(free))
            return
        for column in range(self._columns):
            for row in range(self._rows):
                cell = self.at(column, row)
                if self.is_free(cell):
                    found._add(cell)
                    break

    # ---- Tiles

    @kernel
    def _side_count(self) -> int:
        if len(self._sides) == 1:
            raise PlayError("these pieces have no sides. Give their table the columns north, east, south and west")
        return int(SIDE_COUNTS[self._geometry])

    @kernel
    def _tile_side(self, tile: int, turn: int, side: int) -> int:
        """Returns what a tile that is turned clockwise shows at a side, the sides being counted clockwise."""
        return int(self._sides[tile, (side - turn) % self._side_count()])

    @kernel
    def _shown(self, cell: int, side: int) -> int:
        height = self.height(cell)
        return self._tile_side(self.pieces[cell, height - 1], self.turns[cell, height - 1], side) if height else NO_SIDE

    @kernel
    def _across(self, cell: int, side: int) -> int:
        """Returns the cell beyond a side."""
        return self._next(cell, SIDES[self._geometry, side])

    @kernel
    def _facing(self, cell: int, side: int) -> int:
        """Returns what the tile beyond a side shows towards this cell, or NO_SIDE."""
        return self._shown(self._across(cell, side), side + self._side_count() // 2)

    @kernel
    def side(self, cell: int, direction: int) -> int:
        """Returns what the tile on a cell shows in a direction, or -1 if there is no tile."""
        for side in range(self._side_count()):
            if SIDES[self._geometry, side] == direction:
                return self._shown(cell, side)
        raise PlayError("a tile has no side in that direction")

    @kernel
    def fits(self, tile: int, cell: int, turn: int) -> bool:
        """Returns whether a tile, so turned, may lie here: beside a tile, unless it is the first, and matching all."""
        if cell not in self or self.heights[cell]:
            return False
        has_neighbour = False
        for side in range(self._side_count()):
            facing = self._facing(cell, side)
            if facing != NO_SIDE:
                if facing != self._tile_side(tile, turn, side):
                    return False
                has_neighbour = True
        return has_neighbour or self._is_bare()

    @kernel
    def _is_bare(self) -> bool:
        for cell in range(self._size):
            if self.heights[cell]:
                return False
        return True

    @kernel
    def fits_somehow(self, tile: int, cell: int) -> bool:
        """Returns whether a tile fits on a cell with any turn."""
        for turn in range(self._side_count()):
            if self.fits(tile, cell, turn):
                return True
        return False

    @kernel
    def is_new_turn(self, tile: int, turn: int) -> bool:
        """Returns whether a tile looks different with this turn than with every smaller one."""
        for earlier in range(turn):
            is_alike = True
            for side in range(self._side_count()):
                is_alike &= self._tile_side(tile, earlier, side) == self._tile_side(tile, turn, side)
            if is_alike:
                return False
        return True

    @returns_record("_cells")
    def region(self, found: Cells, cell: int, kind: int) -> None:
        """Gives the tiles that are joined to this one by sides of a kind; none if it has no such side."""
        for side in range(self._side_count()):
            if self._shown(cell, side) == kind:
                found._add(cell)
        self._spread(found, kind)

    @kernel
    def _spread(self, found: Any, kind: int) -> None:
        """Adds all the tiles that are joined to these by sides of a kind."""
        visited = 0
        while visited < found.size:
            here = found.items[visited]
            for side in range(self._side_count()):
                if self._shown(here, side) == kind and self._facing(here, side) == kind:
                    found._add(self._across(here, side))
            visited += 1

    @kernel
    def open_sides(self, cells: Any, kind: int) -> int:
        """Returns how many sides of a kind, on these cells, face a cell with no tile. A region with none is closed."""
        found = 0
        for cell in cells:
            for side in range(self._side_count()):
                beyond = self._across(cell, side)
                found += self._shown(cell, side) == kind and beyond != NO_CELL and not self.heights[beyond]
        return found

    @returns_record("_cells")
    def region_if_laid(self, found: Cells, tile: int, cell: int, turn: int, kind: int) -> None:
        """Gives the `region` that a cell would have if this tile were laid on it."""
        if not self.fits(tile, cell, turn):
            raise PlayError("that tile does not fit there. Ask `fits` first")
        for side in range(self._side_count()):
            if self._tile_side(tile, turn, side) == kind:
                found._add(cell)
                if self._facing(cell, side) == kind:
                    found._add(self._across(cell, side))
        self._spread(found, kind)

    @kernel
    def open_sides_if_laid(self, tile: int, cell: int, turn: int, kind: int) -> int:
        """Returns how many `open_sides` that region would have."""
        found = self.open_sides(self.region_if_laid(tile, cell, turn, kind), kind)
        for side in range(self._side_count()):
            if self._tile_side(tile, turn, side) == kind:
                if self._facing(cell, side) == kind:
                    found -= 1
                elif self._goes_on(cell, side):
                    found += 1
        return found

    @kernel
    def _goes_on(self, cell: int, side: int) -> bool:
        """Returns whether there will be a cell beyond a side, once a tile lies here."""
        return self._across(cell, side) != NO_CELL


class GrowingGrid(Grid):
    """A grid with no edge. It starts as one cell, and each piece adds the cells beside it, numbered as they come."""

    _column_of: Annotated[Array, "i2", (1,)]
    _row_of: Annotated[Array, "i2", (1,)]
    _beside: Annotated[Array, "i2", (1, DIRECTIONS)]  # one more than the cell in each direction, or 0

    @kernel
    def row(self, cell: int) -> int:
        self._check(cell)
        return int(self._row_of[cell])

    @kernel
    def column(self, cell: int) -> int:
        self._check(cell)
        return int(self._column_of[cell])

    @kernel
    def at(self, column: int, row: int) -> int:
        for cell in range(self._size):
            if self._column_of[cell] == column and self._row_of[cell] == row and cell in self:
                return cell
        return NO_CELL

    @kernel
    def _next(self, cell: int, direction: int) -> int:
        beside = self._beside[cell, direction] - 1
        return int(beside) if beside in self else NO_CELL

    @kernel
    def is_on_edge(self, cell: int, direction: int) -> bool:
        if cell in self:
            raise PlayError("a board that grows has no edge")
        return False

    @kernel
    def _goes_on(self, cell: int, side: int) -> bool:
        is_still_to_grow = self._beside[cell, SIDES[self._geometry, side]] == 0
        return is_still_to_grow or self._across(cell, side) != NO_CELL

    @kernel
    def _grow(self, cell: int) -> None:
        for way in range(self._ways(cell)):
            direction = WAYS[self._geometry, way]
            if not self._beside[cell, direction]:
                column = self._column_of[cell] + COLUMN_STEPS[self._geometry, direction]
                self._add_cell(column, self._row_of[cell] + ROW_STEPS[self._geometry, direction])

    @kernel
    def _add_cell(self, column: int, row: int) -> None:
        cell = self._size
        if cell == len(self.owners):
            raise PlayError("the board has grown too large. Give growing_grid a larger most=")
        self._size += 1
        self._column_of[cell], self._row_of[cell] = column, row
        for other in range(cell):
            east, north = self._column_of[other] - column, self._row_of[other] - row
            for direction in range(DIRECTIONS if abs(east) <= 1 and abs(north) <= 1 else 0):
                if COLUMN_STEPS[self._geometry, direction] == east and ROW_STEPS[self._geometry, direction] == north:
                    self._beside[cell, direction] = other + 1
                    self._beside[other, (direction + HALF_TURN) % DIRECTIONS] = cell + 1


@kernel
def set_up_grid(grid: Any, geometry: int, columns: int, rows: int) -> None:
    grid._geometry, grid._columns, grid._rows = geometry, columns, rows
    grid._inverse_width = (1 << _FRACTION_BITS) // columns + 1


@kernel
def set_up_masks(grid: Any) -> None:
    """Lets a grid of a fixed size answer by masks, if a row fits into one."""
    if grid._columns < WORD:
        grid._band = WORD // grid._columns * grid._columns
        for cell in range(0, WORD, grid._columns):
            grid._west_edge |= shifted_up(1, cell)


@kernel
def cut_to_hexagon(grid: Any) -> None:
    """Takes the two sharp corners off a hex grid of equal, odd sides."""
    middle = grid._columns // 2
    for cell in range(len(grid)):
        if abs(grid.column(cell) + grid.row(cell) - 2 * middle) > middle:
            grid.remove_cell(cell)
