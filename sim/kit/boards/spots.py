"""What lies on the cells of a board, or on the links of a map. Each such spot is a number from 0.

A question about NO_CELL has the answer for a spot with nothing on it, so code need not test a step before it looks.
To change NO_CELL is an error.
"""

from typing import Annotated, Any

from sim.interface.game import NO_CARD
from sim.language.bitsets import WORD, lowest_bits, places_holding
from sim.language.kernels import bit_count, kernel
from sim.language.records import Array, Int8, Int16, Record
from sim.support.errors import PlayError

NO_CELL = -1
NOBODY = -1
ANYONE = -2


class Spots(Record):
    """A game's own record has a place in each array for every spot."""

    owners: Annotated[Array, "i1", (1,)]
    counters: Annotated[Array, "i2", (1, 1)]  # by spot and seat
    neutral: Annotated[Array, "i2", (1,)]  # the counters that are nobody's
    heights: Annotated[Array, "i1", (1,)]
    # By spot, and by level from the bottom of its stack.
    pieces: Annotated[Array, "i2", (1, 1)]
    piece_owners: Annotated[Array, "i1", (1, 1)]
    turns: Annotated[Array, "i1", (1, 1)]
    _tokens: Annotated[Array, "i2", (1, 1)]
    _absent: Annotated[Array, "i1", (1,)]
    _size: Int16
    _players: Int8
    _table: Int8  # of the pieces
    _most_height: Int8  # 0 if there are no pieces
    _seen_by_all: bool
    _seen_by_owner: bool

    @kernel
    def __len__(self) -> int:
        return int(self._size)

    @kernel
    def __contains__(self, spot: int) -> bool:
        return 0 <= spot < self._size and not self._absent[spot]

    @kernel
    def _check(self, spot: int) -> None:
        if spot not in self:
            raise PlayError("there is no such cell or link. A step off the edge gives NO_CELL, so test for that")

    @kernel
    def _check_seat(self, seat: int) -> None:
        if seat != NOBODY and not 0 <= seat < self._players:
            raise PlayError("a board takes a seat's number, such as player.seat, or NOBODY")

    @kernel
    def _is_spot(self, spot: int) -> bool:
        """Returns whether there is a spot to ask about. Of the numbers that are none, only NO_CELL is allowed."""
        if 0 <= spot < self._size:
            return True
        if spot != NO_CELL:
            raise PlayError("there is no such cell or link")
        return False

    @kernel
    def _grow(self, spot: int) -> None:
        """Is told that a piece was placed. Only a board that grows has anything to do."""

    # ---- Masks, each of the 64 spots from `first` on

    @kernel
    def _present(self, first: int) -> int:
        return places_holding(self._absent, 0, first) & lowest_bits(self._size - first)

    @kernel
    def _owned_by(self, seat: int, first: int) -> int:
        return places_holding(self.owners, seat, first) & self._present(first)

    @kernel
    def _free(self, first: int) -> int:
        return self._owned_by(NOBODY, first) & (places_holding(self.heights, 0, first) if self._most_height else -1)

    # ---- Owners

    @kernel
    def owner(self, spot: int) -> int:
        return int(self.owners[spot]) if self._is_spot(spot) else NOBODY

    @kernel
    def is_free(self, spot: int) -> bool:
        """Returns whether the spot exists, and has no owner and no piece."""
        return self._is_spot(spot) and self.owners[spot] == NOBODY and not (self.heights[spot] | self._absent[spot])

    @kernel
    def claim(self, spot: int, seat: int) -> None:
        self._check(spot)
        self._check_seat(seat)
        self.owners[spot] = seat

    @kernel
    def free(self, spot: int) -> None:
        self.claim(spot, NOBODY)

    @kernel
    def owned(self, seat: int) -> int:
        """Returns how many spots the seat owns."""
        found = 0
        for first in range(0, self._size, WORD):
            found += bit_count(self._owned_by(seat, first))
        return found

    @kernel
    def _lets_pass(self, spot: int, owner: int) -> bool:
        """Returns whether a way that keeps to the spots of `owner` may use this one."""
        if owner == ANYONE:
            return True
        return self.is_free(spot) if owner == NOBODY else self.owners[spot] == owner

    # ---- Counters

    @kernel
    def count(self, spot: int, seat: int = NOBODY) -> int:
        self._check_seat(seat)
        if not self._is_spot(spot):
            return 0
        return int(self.neutral[spot] if seat == NOBODY else self.counters[spot, seat])

    @kernel
    def total(self, spot: int) -> int:
        """Returns the counters on a spot, whoever's they are."""
        found = 0
        for seat in range(NOBODY, self._players):
            found += self.count(spot, seat)
        return found

    @kernel
    def add(self, spot: int, seat: int = NOBODY, count: int = 1) -> None:
        self._check(spot)
        after = self.count(spot, seat) + count
        if after < 0:
            raise PlayError("more counters were taken from a cell than lie there")
        if seat == NOBODY:
            self.neutral[spot] = after
        else:
            self.counters[spot, seat] = after

    @kernel
    def remove(self, spot: int, seat: int = NOBODY, count: int = 1) -> None:
        self.add(spot, seat, -count)

    @kernel
    def remove_all(self, spot: int, seat: int = NOBODY) -> int:
        """Takes the seat's counters off a spot, and returns how many there were."""
        count = self.count(spot, seat)
        self.add(spot, seat, -count)
        return count

    @kernel
    def move(self, source: int, target: int, seat: int = NOBODY, count: int = 1) -> None:
        self.add(source, seat, -count)
        self.add(target, seat, count)

    # ---- Stacks of pieces

    @kernel
    def height(self, spot: int) -> int:
        return int(self.heights[spot]) if self._is_spot(spot) else 0

    @kernel
    def _level(self, spot: int, level: int) -> int:
        """Returns a level of a stack counted from the bottom, or -1 if it has no such one."""
        height = self.height(spot)
        if not -height <= level < height:
            return -1
        return level + height if level < 0 else level

    @kernel
    def piece(self, spot: int, level: int = -1) -> int:
        """Returns the piece at a level of the stack, by default the top one; NO_CARD if there is none."""
        level = self._level(spot, level)
        return NO_CARD if level < 0 else int(self.pieces[spot, level])

    @kernel
    def piece_owner(self, spot: int, level: int = -1) -> int:
        level = self._level(spot, level)
        return NOBODY if level < 0 else int(self.piece_owners[spot, level])

    @kernel
    def _push(self, spot: int, piece: int, token: int, seat: int, turn: int) -> None:
        self._check(spot)
        level = self.heights[spot]
        if level == self._most_height:
            raise PlayError("a cell has no room for another piece. To allow higher stacks, give the board height=")
        self.pieces[spot, level], self._tokens[spot, level] = piece, token
        self.piece_owners[spot, level], self.turns[spot, level] = seat, turn
        self.heights[spot] += 1
        if seat != NOBODY:
            self.owners[spot] = seat
        self._grow(spot)

    @kernel
    def _drop_top(self, spot: int) -> None:
        """Forgets the top piece. If it had an owner, the spot passes to the owner of the piece beneath."""
        level = self.heights[spot] - 1
        was_owned = self.piece_owners[spot, level] != NOBODY
        self.pieces[spot, level] = self.piece_owners[spot, level] = -1
        self._tokens[spot, level] = self.turns[spot, level] = 0
        self.heights[spot] = level
        if was_owned:
            self.owners[spot] = self.piece_owner(spot)

    @kernel
    def move_pieces(self, source: int, target: int, count: int = 1) -> None:
        """Moves the top `count` pieces of one stack onto another, keeping their order."""
        self._check(source)
        height = self.height(source)
        if not 0 <= count <= height:
            raise PlayError("more pieces were moved from a cell than stand there")
        if source == target:
            return
        for level in range(height - count, height):
            piece, token = self.pieces[source, level], self._tokens[source, level]
            self._push(target, piece, token, self.piece_owners[source, level], self.turns[source, level])
        for _ in range(count):
            self._drop_top(source)

    @kernel
    def strength(self, spot: int, seat: int) -> int:
        """Returns the seat's counters and pieces on a spot."""
        found = self.count(spot, seat)
        for level in range(self.height(spot)):
            found += self.piece_owners[spot, level] == seat
        return found


@kernel
def set_up_spots(spots: Any, size: int, players: int) -> None:
    spots._size, spots._players = size, players
    for spot in range(len(spots.owners)):
        spots.owners[spot] = NOBODY


@kernel
def set_up_stacks(spots: Any, table: int, height: int, seen_by_all: bool, seen_by_owner: bool) -> None:
    spots._table, spots._most_height = table, height
    spots._seen_by_all, spots._seen_by_owner = seen_by_all, seen_by_owner
    for spot in range(len(spots.owners)):
        for level in range(height):
            spots.pieces[spot, level], spots.piece_owners[spot, level] = NO_CARD, NOBODY
