"""A declared board in its game: its record, sized for the largest that it can be, its set-up, and its rule checks."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from sim.kit.boards import grids, maps, spots, tracks
from sim.kit.boards.board import Cells, Distances, Walk
from sim.kit.boards.declaring import BoardPlan, Cell, Size, Stacks
from sim.kit.boards.grids import DIRECTIONS, MAX_SIDES, SIDE_COUNTS, SIDES, Direction, Grid, GrowingGrid
from sim.kit.boards.maps import Links, Map
from sim.kit.parts.piles import SeenBy
from sim.kit.rows import Row, cells_of, rules_in, tables_in
from sim.language.bitsets import WORD
from sim.language.records import Array
from sim.language.writing import shaped
from sim.rules.ruleset import Problem, RuleSet

MAX_CELLS = 4096
_CELLS_FOR_A_TILE = 3
"""A tile that is laid beside others adds at most two cells to a square grid that grows, and three to one of hexes."""
_CELLS_ROUND_THE_FIRST_TILE = 7
KERNELS = {
    kernel.__name__: kernel
    for kernel in (
        spots.set_up_spots,
        spots.set_up_stacks,
        grids.set_up_grid,
        grids.set_up_masks,
        grids.cut_to_hexagon,
        maps.set_up_link,
        maps.sort_ways,
    )
} | {"set_up_track_board": tracks.set_up_track}
"""What the lines of a set-up call."""


def _array(code: str, *shape: int) -> Any:
    return Annotated[Array, code, shape]


@dataclass(frozen=True)
class BoardSite:
    """A field that is a board. It is `owned` if each player has one."""

    name: str
    owned: bool
    plan: BoardPlan
    rules: type

    # ---- What the declaration means

    @functools.cached_property
    def tables(self) -> dict[str, type[Row]]:
        return tables_in(self.rules)

    @property
    def cell_table(self) -> str | None:
        """Returns the table whose rows are the cells, if there is one."""
        return self.plan.columns if self.plan.columns in self.tables else None

    @property
    def cell_hint(self) -> Any:
        """Returns the type of a move's field that names a cell of this board."""
        return self.tables[self.cell_table] if self.cell_table else Cell[self.name]  # type: ignore[misc]

    @functools.cached_property
    def link_ends(self) -> list[str]:
        """Returns the columns of the links that name a place."""
        cells = cells_of(self.tables[self.plan.links])
        return [name for name, cell in cells.items() if cell.table == self.plan.columns]

    @functools.cached_property
    def side_columns(self) -> list[str]:
        """Returns the columns of the tiles' sides, clockwise, or none if the pieces are no tiles."""
        plan = self.plan
        if not (plan.stacks and issubclass(plan.base, Grid)):
            return []
        names = [Direction(side).name.lower() for side in SIDES[plan.geometry, : SIDE_COUNTS[plan.geometry]]]
        return names if set(names) <= set(cells_of(plan.stacks.table)) else []

    @property
    def capacity(self) -> int:
        if self.plan.base is GrowingGrid:
            return (_CELLS_FOR_A_TILE + 1) * self._largest(self.plan.columns) + _CELLS_ROUND_THE_FIRST_TILE
        return self._largest(self.plan.columns) * self._largest(self.plan.rows)

    def _largest(self, size: Size) -> int:
        if isinstance(size, int):
            return size
        return self.tables[size].max_rows if size in self.tables else int(rules_in(self.rules)[size].high)

    def parts(self) -> list[tuple[str, Stacks | None]]:
        """Returns the way from the board to its cells, and to any links, each with its pieces."""
        return [("", self.plan.stacks), *([(".links", self.plan.link_stacks)] if self.plan.links else [])]

    def instances(self, state: Any) -> list[tuple[int | None, Any]]:
        """Returns each board of this name with its owner."""
        if self.owned:
            return [(player.seat, getattr(player, self.name)) for player in state.seats]
        return [(None, getattr(state, self.name))]

    def for_each(self, *lines: str) -> list[str]:
        """Returns source that runs the lines for each board of this name, which they call `{it}`."""
        if not self.owned:
            return [line.replace("{it}", f"state.{self.name}") for line in lines]
        body = [f"    {line}".replace("{it}", f"state.seats[seat].{self.name}") for line in lines]
        return ["for seat in range(len(state.seats)):", *body]

    # ---- Checks

    def check(self) -> None:
        """Raises TypeError if the declaration does not fit the rules."""
        plan = self.plan
        for size in (plan.columns, plan.rows):
            is_number = isinstance(size, int) and size >= 1
            if not (is_number or size in rules_in(self.rules) or (size in self.tables and plan.base is not Grid)):
                raise TypeError(f"{self.name}: {size!r} is no number above 0, and no setting or table of the rules")
        if plan.base is Map and not (self.cell_table and plan.links in self.tables and len(self.link_ends) == 2):
            raise TypeError(
                f"{self.name}: map_of takes the names of two tables of the rules. That of the links needs two columns "
                f"that name a place, as in `start: int = column('One end', table={plan.columns!r})`"
            )
        for _, stacks in self.parts():
            if stacks and stacks.table not in self.tables.values():
                raise TypeError(f"{self.name}: the rules need a field that is Rows[{stacks.table.__name__}]")
        if self.capacity > MAX_CELLS:
            advice = "Where a setting gives its size, lower that setting's high="
            raise TypeError(f"{self.name} could have {self.capacity} cells; allowed: {MAX_CELLS}. {advice}")
        if plan.names and len(plan.names) != self.capacity:
            raise TypeError(f"{self.name} has {self.capacity} squares, but {len(plan.names)} names")

    def problems(self, ruleset: RuleSet) -> Iterator[Problem]:
        """Yields what is wrong with a rule set for this board."""
        plan = self.plan
        for size in dict.fromkeys((plan.columns, plan.rows)):
            if isinstance(size, str) and size not in self.tables:
                if ruleset[size] < 1 or (plan.is_hexagon and ruleset[size] % 2 == 0):
                    wanted = "an odd number" if plan.is_hexagon else "at least 1"
                    yield Problem(size, f"found {ruleset[size]}; the size of the {self.name} must be {wanted}.")
        for link in ruleset.tables[plan.links] if plan.links else ():
            key, (start, end) = f"{plan.links}.{link['name']}", self.link_ends
            for column in (start, end):
                if not link[column]:
                    yield Problem(f"{key}.{column}", "a link needs a place at each end.")
            if link[start] and link[start] == link[end]:
                yield Problem(f"{key}.{end}", "a link joins two different places.")
            if link.get("length", 1) < 0:
                yield Problem(f"{key}.length", "a length cannot be below 0.")

    # ---- The record

    def record(self, counts: range) -> Any:
        """Returns the board's class, with arrays that are large enough for any rule set."""
        plan, cells, players = self.plan, self.capacity, counts[-1]
        fields = _spot_fields(cells, players, plan.stacks)
        links = self._largest(plan.links) if plan.links else 0
        if self.side_columns and plan.stacks:
            fields["_sides"] = _array("i2", max(2, plan.stacks.table.max_rows), MAX_SIDES)
        if plan.base is GrowingGrid:
            fields |= {"_column_of": _array("i2", cells), "_row_of": _array("i2", cells)}
            fields["_beside"] = _array("i2", cells, DIRECTIONS)
        if plan.links:
            ends = dict.fromkeys(("_starts", "_ends", "_lengths"), _array("i2", links))
            link_fields = _spot_fields(links, players, plan.link_stacks) | ends | {"_one_way": _array("i1", links)}
            fields |= {"links": shaped(Links, "Links", **link_fields), "_first": _array("i2", cells + 1)}
            fields |= dict.fromkeys(("_leads_to", "_link_of"), _array("i2", 2 * links))
        record = shaped(plan.base, "Board", **fields)
        record._site, record._constants = self, self._constants(counts)
        record._cells, record._links = _list_of(cells), _list_of(max(1, links))
        by_cell = dict.fromkeys(("queue", "came_from", "came_by"), _array("i2", cells))
        record._distances = shaped(
            Distances, "Distances", **by_cell, found=_array("i4", cells), is_queued=_array("i1", cells)
        )
        deepest = max(cells, links) + 1
        by_depth = dict.fromkeys(("cells", "next_ways", "came_by"), _array("i2", deepest))
        record._walk = shaped(Walk, "Walk", **by_depth, lengths=_array("i4", deepest), is_used=_array("i1", deepest))
        return record

    def _constants(self, counts: range) -> dict[str, int]:
        """Returns the fields of the board's record that no rule set can change."""
        plan = self.plan
        found = {"_most_height": plan.stacks.height if plan.stacks else 0}
        found |= {"_geometry": int(plan.geometry), "_loops": plan.loops}
        if len(counts) == 1:
            found["_players"] = counts[0]
        if isinstance(plan.columns, int) and isinstance(plan.rows, int) and plan.base is not GrowingGrid:
            found |= {"_size": plan.columns * plan.rows, "_columns": plan.columns, "_rows": plan.rows}
        return found

    # ---- The set-up

    def _size(self, size: Size) -> str:
        if isinstance(size, int):
            return str(size)
        return f"len(rules.{size})" if size in self.tables else f"rules.{size}"

    def _table_name(self, row: type[Row]) -> str:
        return next(name for name, table in self.tables.items() if table is row)

    def set_up_lines(self) -> list[str]:
        """Returns source that sets the board up from the rules. It may call `KERNELS`."""
        plan = self.plan
        columns, rows = ("1", "1") if plan.base is GrowingGrid else (self._size(plan.columns), self._size(plan.rows))
        lines = [f"set_up_spots({{it}}, {columns} * {rows}, rules.players)"]
        if issubclass(plan.base, Grid):
            lines.append(f"set_up_grid({{it}}, {int(plan.geometry)}, {columns}, {rows})")
        elif plan.links:
            lines += self._link_lines()
        else:
            lines.append(f"set_up_track_board({{it}}, {plan.loops})")
        if plan.base is Grid:
            lines.append("set_up_masks({it})")
        if plan.is_hexagon:
            lines.append("cut_to_hexagon({it})")
        for path, stacks in self.parts():
            if stacks:
                table = list(self.tables.values()).index(stacks.table)
                seen = f"{stacks.seen_by == SeenBy.EVERYONE}, {stacks.seen_by == SeenBy.OWNER}"
                lines.append(f"set_up_stacks({{it}}{path}, {table}, {stacks.height}, {seen})")
        if self.side_columns and plan.stacks:
            lines.append(f"for tile in rules.{self._table_name(plan.stacks.table)}:")
            lines += [f"    {{it}}._sides[tile.index, {n}] = tile.{side}" for n, side in enumerate(self.side_columns)]
        return self.for_each(*lines)

    def _link_lines(self) -> list[str]:
        table, (start, end) = self.plan.links, self.link_ends
        columns = cells_of(self.tables[table])
        length = "link.length" if "length" in columns else "1"
        one_way = "link.one_way" if "one_way" in columns else "False"
        return [
            f"set_up_spots({{it}}.links, len(rules.{table}), rules.players)",
            f"for link in rules.{table}:",
            f"    set_up_link({{it}}.links, link.index, link.{start}, link.{end}, {length}, {one_way})",
            "sort_ways({it})",
        ]

    # ---- Words

    def label(self, board: Any, ruleset: RuleSet, cell: int) -> str:
        """Returns a cell's name: that of its row or square, `c4` on a grid, or `(2, -1)` on one that grows."""
        if not 0 <= cell < len(board):
            return "nowhere"
        if self.cell_table:
            return str(ruleset.tables[self.cell_table][cell]["name"])
        if self.plan.base is GrowingGrid:
            return f"({board._column_of[cell]}, {board._row_of[cell]})"
        if self.plan.base is Grid:
            row, column = divmod(cell, board._columns)
            return f"{_letters(column)}{row + 1}"
        return self.plan.names[cell] if self.plan.names else f"square {cell + 1}"


def _letters(column: int) -> str:
    """Returns a column's letters as a spreadsheet has them, in lower case."""
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("a") + last)


def _spot_fields(size: int, players: int, stacks: Stacks | None) -> dict[str, Any]:
    stack = (size, stacks.height) if stacks else (1, 1)
    return {
        "owners": _array("i1", size),
        "counters": _array("i2", size, players),
        "neutral": _array("i2", size),
        "heights": _array("i1", size),
        "pieces": _array("i2", *stack),
        "piece_owners": _array("i1", *stack),
        "turns": _array("i1", *stack),
        "_tokens": _array("i2", *stack),
        "_absent": _array("i1", size),
    }


def _list_of(size: int) -> Any:
    return shaped(Cells, "Cells", items=_array("i2", size), _masks=_array("i8", -(-size // WORD)))
