"""The questions that any board can answer from its cells' neighbours: distance, groups, paths and majorities."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Annotated, Any

from sim.kit.boards.spots import ANYONE, NO_CELL, NOBODY, Spots
from sim.language.bitsets import WORD, shifted_down, shifted_up
from sim.language.kernels import bit_count, bits, has, kernel, returns_record
from sim.language.records import Array, Int16, Record

UNREACHABLE = 1_000_000
"""The distance to a cell to which there is no way. It is large, so that `distance <= 3` is false for it."""
CELL_LISTS = (
    "cells",
    "free_cells",
    "cells_of",
    "neighbours",
    "within",
    "group",
    "line",
    "edge",
    "landing_cells",
    "region",
    "region_if_laid",
)
"""The methods of any board that give cells."""


class Ties(IntEnum):
    """What players get who tie in a majority."""

    SPLIT = 0  # the prizes of the places that they fill, shared equally and rounded down
    ALL = 1  # each gets the best of those prizes
    LOWER = 2  # each gets the prize after the best one, and they use up just these two
    NONE = 3  # they get nothing, and the players after them move up


class Cells(Record):
    """Different cells, in the order in which they were found. A game's own record has room for all of its board.

    Cells that are found as masks are in rising order, and are written into `items` only when they are asked for.
    """

    size: Int16
    items: Annotated[Array, "i2", (1,)]
    _masks: Annotated[Array, "i8", (1,)]
    _is_unwritten: bool
    _listed = ("items", "size")

    @kernel
    def __len__(self) -> int:
        return int(self.size)

    @kernel
    def __contains__(self, cell: int) -> bool:
        return cell != NO_CELL and has(self._masks[cell // WORD], cell % WORD)

    @kernel
    def __getitem__(self, place: int) -> int:
        if not 0 <= place < self.size:
            raise IndexError("there are not so many cells")
        self._before_loop()
        return int(self.items[place])

    def __iter__(self) -> Iterator[int]:
        self._before_loop()
        return iter(self.items[: self.size].tolist())

    @kernel
    def _add(self, cell: int) -> None:
        """Adds a cell, unless it is NO_CELL or is there already."""
        if cell != NO_CELL and cell not in self:
            self._masks[cell // WORD] |= shifted_up(1, cell % WORD)
            self.items[self.size] = cell
            self.size += 1

    @kernel
    def _add_mask(self, mask: int, first: int) -> None:
        """Adds the new cells in a mask of the 64 from `first` on. No cell may be added by itself as well."""
        word, bit = first // WORD, first % WORD
        self._masks[word] |= shifted_up(mask, bit)
        if bit and word + 1 < len(self._masks):
            self._masks[word + 1] |= shifted_down(mask, WORD - bit)
        self._is_unwritten = True
        self.size += bit_count(mask)

    @kernel
    def _before_loop(self) -> None:
        if self._is_unwritten:
            self._is_unwritten, place = False, 0
            for word in range(len(self._masks)):
                for bit in bits(self._masks[word]):
                    self.items[place] = WORD * word + bit
                    place += 1


class Distances(Record):
    """What a search for shortest ways keeps, by cell."""

    found: Annotated[Array, "i4", (1,)]  # one more than the shortest distance so far, or 0
    queue: Annotated[Array, "i2", (1,)]  # a ring
    is_queued: Annotated[Array, "i1", (1,)]
    came_from: Annotated[Array, "i2", (1,)]  # the cell before this one on its shortest way
    came_by: Annotated[Array, "i2", (1,)]  # and which of that cell's ways leads here


class Walk(Record):
    """What a depth-first search for the longest path keeps, by depth; `is_used` is by cell or link."""

    cells: Annotated[Array, "i2", (1,)]
    next_ways: Annotated[Array, "i2", (1,)]
    came_by: Annotated[Array, "i2", (1,)]
    lengths: Annotated[Array, "i4", (1,)]
    is_used: Annotated[Array, "i1", (1,)]


class Board(Spots):
    """The base of every board.

    A shape says how many `_ways(cell)` lead from a cell, and where `_way(cell, number)` leads, which may be nowhere.
    A game's own class names its records for results in `_cells`, `_distances` and `_walk`.
    """

    @kernel
    def _length(self, cell: int, way: int) -> int:
        return 1

    @kernel
    def _is_open(self, cell: int, way: int, links: int) -> bool:
        """Returns whether a way may be taken by one who keeps to the links of this owner."""
        return True

    # ---- Lists of cells

    @returns_record("_cells")
    def cells(self, found: Cells) -> None:
        for first in range(0, self._size, WORD):
            found._add_mask(self._present(first), first)

    @returns_record("_cells")
    def free_cells(self, found: Cells) -> None:
        for first in range(0, self._size, WORD):
            found._add_mask(self._free(first), first)

    @returns_record("_cells")
    def cells_of(self, found: Cells, seat: int) -> None:
        for first in range(0, self._size, WORD):
            found._add_mask(self._owned_by(seat, first), first)

    @returns_record("_cells")
    def neighbours(self: Any, found: Cells, cell: int) -> None:
        self._check(cell)
        for way in range(self._ways(cell)):
            found._add(self._way(cell, way))

    @returns_record("_cells")
    def group(self: Any, found: Cells, cell: int) -> None:
        """Gives the cell, and all that are connected to it through cells of the same owner."""
        self._check(cell)
        self._find_group(found, cell)

    @kernel
    def _find_group(self: Any, found: Cells, cell: int) -> None:
        self._search_group(found, cell)

    @kernel
    def _search_group(self: Any, found: Cells, cell: int) -> None:
        """Finds a group by a breadth-first search."""
        owner, visited = self.owners[cell], 0
        found._add(cell)
        while visited < found.size:
            here = found.items[visited]
            for way in range(self._ways(here)):
                there = self._way(here, way)
                if there != NO_CELL and self.owners[there] == owner:
                    found._add(there)
            visited += 1

    @kernel
    def remove_cell(self, cell: int) -> None:
        """Makes a hole in the board. No step or way leads onto it."""
        self._check(cell)
        self._absent[cell] = 1

    # ---- Shortest ways

    @returns_record("_distances")
    def _distances_from(
        self: Any, search: Distances, start: int, most: int, cells: int, links: int, builder: int = NOBODY
    ) -> None:
        """Finds each cell's distance, up to `most`, by Bellman and Ford's method with a queue.

        Where every way has the length 1, that is a breadth-first search. The links of the seat `builder` may be
        taken too, and have no length.
        """
        self._check(start)
        search.found[start], search.queue[0] = 1, start
        first, waiting, room = 0, 1, len(search.queue)
        while waiting:
            here = search.queue[first]
            first, waiting, search.is_queued[here] = (first + 1) % room, waiting - 1, 0
            for way in range(self._ways(here)):
                there = self._way(here, way)
                if there == NO_CELL or not self._lets_pass(there, cells):
                    continue
                is_built = builder != NOBODY and self._is_open(here, way, builder)
                if not (is_built or self._is_open(here, way, links)):
                    continue
                found = search.found[here] + (0 if is_built else self._length(here, way))
                if found - 1 <= most and (search.found[there] == 0 or found < search.found[there]):
                    search.found[there], search.came_from[there], search.came_by[there] = found, here, way
                    if not search.is_queued[there]:
                        search.queue[(first + waiting) % room], search.is_queued[there] = there, 1
                        waiting += 1

    @kernel
    def distance(self, start: int, end: int, cells: int = ANYONE, links: int = ANYONE) -> int:
        """Returns the length of the shortest way over only the cells and the links of these owners."""
        self._check(end)
        found = self._distances_from(start, UNREACHABLE, cells, links).found[end]
        return int(found) - 1 if found else UNREACHABLE

    @kernel
    def joined(self, start: int, end: int, cells: int = ANYONE, links: int = ANYONE) -> bool:
        """Returns whether there is such a way. If it keeps to a seat's cells, the start must be that seat's too."""
        if cells > NOBODY and self.owner(start) != cells:
            return False
        return self.distance(start, end, cells, links) < UNREACHABLE

    @returns_record("_cells")
    def within(self, found: Cells, start: int, distance: int, cells: int = ANYONE, links: int = ANYONE) -> None:
        """Gives the other cells to which such a way is at most this long."""
        search = self._distances_from(start, distance, cells, links)
        for cell in range(self._size):
            if search.found[cell] and cell != start:
                found._add(cell)

    # ---- The longest path

    @returns_record("_walk")
    def _new_walk(self, walk: Walk) -> None:
        """Gives an empty record for a search."""

    @kernel
    def _path_start(self, cell: int, seat: int) -> int:
        """Returns the length of the seat's path that is just this cell, or -1 if none starts here."""
        return 1 if self.owners[cell] == seat and cell in self else -1

    @kernel
    def _path_mark(self: Any, cell: int, way: int, seat: int) -> int:
        """Returns what a path uses up by taking a way, which is here the cell that it enters; -1 if it may not."""
        there = self._way(cell, way)
        return there if there != NO_CELL and self.owners[there] == seat else -1

    @kernel
    def longest_path(self: Any, seat: int) -> int:
        """Returns the most of the seat's cells that one path visits, each once. On a map, it follows its links."""
        walk, longest = self._new_walk(), 0
        for start in range(self._size):
            length = self._path_start(start, seat)
            if length >= 0:
                # A path of cells has used up its first one, and a trail of links nothing yet.
                longest = max(longest, self._longest_from(walk, start, start if length else -1, length, seat))
        return longest

    @kernel
    def _longest_from(self: Any, walk: Walk, start: int, mark: int, length: int, seat: int) -> int:
        """Tries every path from a cell, by a depth-first search with a stack of its own."""
        depth, longest = 0, length
        _enter(walk, 0, start, mark, length)
        while depth >= 0:
            here, way = walk.cells[depth], walk.next_ways[depth]
            if way == self._ways(here):
                if walk.came_by[depth] >= 0:
                    walk.is_used[walk.came_by[depth]] = 0
                depth -= 1
                continue
            walk.next_ways[depth] += 1
            mark = self._path_mark(here, way, seat)
            if mark >= 0 and not walk.is_used[mark]:
                length = walk.lengths[depth] + self._length(here, way)
                depth, longest = depth + 1, max(longest, length)
                _enter(walk, depth, self._way(here, way), mark, length)
        return longest

    # ---- Majorities

    @returns_record("_cells")
    def _only(self, found: Cells, cell: int) -> None:
        self._check(cell)
        found._add(cell)

    @kernel
    def strength_in(self, cells: Any, seat: int) -> int:
        found = 0
        for cell in cells:
            found += self.strength(cell, seat)
        return found

    @kernel
    def _seats_with(self, cells: Any, strength: int) -> int:
        found = 0
        for seat in range(self._players):
            found += self.strength_in(cells, seat) == strength
        return found

    @kernel
    def _strongest_below(self, cells: Any, limit: int) -> int:
        found = 0
        for seat in range(self._players):
            strength = self.strength_in(cells, seat)
            if strength < limit:
                found = max(found, strength)
        return found

    @kernel
    def majority_in(self, cells: Any, seat: int, prizes: Any, ties: int = Ties.SPLIT) -> int:
        """Returns the seat's prize, where `prizes` go to the strongest, the second strongest and so on."""
        strength = self.strength_in(cells, seat)
        if strength == 0:
            return 0
        place, level = 0, self._strongest_below(cells, UNREACHABLE)
        while level > strength:
            place += _places_used(self._seats_with(cells, level), ties)
            level = self._strongest_below(cells, level)
        return _prize(prizes, place, self._seats_with(cells, strength), ties)

    @kernel
    def majority(self, cell: int, seat: int, prizes: Any, ties: int = Ties.SPLIT) -> int:
        return self.majority_in(self._only(cell), seat, prizes, ties)

    @kernel
    def leader_in(self, cells: Any) -> int:
        """Returns the one seat that is strongest there, or NOBODY if none has anything there or several tie."""
        most = self._strongest_below(cells, UNREACHABLE)
        if most and self._seats_with(cells, most) == 1:
            for seat in range(self._players):
                if self.strength_in(cells, seat) == most:
                    return seat
        return NOBODY

    @kernel
    def leader(self, cell: int) -> int:
        return self.leader_in(self._only(cell))


@kernel
def _enter(walk: Walk, depth: int, cell: int, mark: int, length: int) -> None:
    walk.cells[depth], walk.next_ways[depth], walk.came_by[depth], walk.lengths[depth] = cell, 0, mark, length
    if mark >= 0:
        walk.is_used[mark] = 1


@kernel
def _places_used(tied: int, ties: int) -> int:
    """Returns how many prizes are gone once so many players of one strength have had theirs."""
    if tied == 1 or ties == Ties.SPLIT or ties == Ties.ALL:
        return tied
    return 2 if ties == Ties.LOWER else 0


@kernel
def _prize_at(prizes: Any, place: int) -> int:
    return int(prizes[place]) if place < len(prizes) else 0


@kernel
def _prize(prizes: Any, place: int, tied: int, ties: int) -> int:
    """Returns what each of `tied` players gets, the best prize that is left being at `place`."""
    if tied == 1 or ties == Ties.ALL:
        return _prize_at(prizes, place)
    if ties == Ties.LOWER:
        return _prize_at(prizes, place + 1)
    if ties == Ties.NONE:
        return 0
    pooled = 0
    for shared in range(place, place + tied):
        pooled += _prize_at(prizes, shared)
    return pooled // tied
