"""Plays games and keeps only their sums. It calls a game's loop by address, so one compilation serves every game.

The loop plays a block of games into a few rows, which stay in the processor's cache, are summed, and are used again.
Summing by blocks also keeps the rounding error small. A figure's sums are those of a ratio: see `_add`.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from sim.interface.game import MAX_CHARACTERS, MAX_PLAYERS, Game, GameRow, GameRules, GameState, PlayerRow
from sim.interface.strategy import Node
from sim.language.kernels import call_at, kernel
from sim.language.records import Array, Record, dtype_of
from sim.native.entry import entry_point
from sim.play.loop import Entrant, Lineup

_BLOCK = 256  # The games that are played before their rows are summed.
_WORD_BITS = 64
_WORD_BYTES = 8
_SUMS = 5  # The sums of one figure.


class Use(IntEnum):
    """What is made of a field of the rows."""

    WINS_BY_SEAT = 0  # One figure for each seat. The field is `win`, and comes before the groups.
    WINS_BY_MEMBER = 1  # The field is a member of a group, or -1. One figure for each: its wins over its seats.
    WINS_BY_TEAM = 2  # The same, but a member counts once in a game, however many seats it has.
    SHARES = 3  # The field is a label, or -1. One figure for each: the share of games that have it.
    MEAN = 4  # One figure: the field's total over its number of values in a game.
    CHECK = 5  # No figure. The field is a label or -1, and is only checked.


class _Column(Record):
    """Where a field lies among the rows of a block, and what is made of it."""

    use: int
    first_byte: int
    bytes_apart: int
    per_game: int
    bits: int
    is_float: bool
    is_unsigned: bool
    labels: int
    first_figure: int
    figure_of_label: Annotated[Array, "i1", (MAX_CHARACTERS,)]  # counted from `first_figure`


class _Block(Record):
    values: Annotated[Array, "f8", (_BLOCK * MAX_PLAYERS,)]  # of the column in hand
    wins: Annotated[Array, "f8", (_BLOCK * MAX_PLAYERS,)]
    member_wins: Annotated[Array, "f8", (MAX_CHARACTERS,)]  # in the game in hand
    member_seats: Annotated[Array, "f8", (MAX_CHARACTERS,)]


@kernel
def _read(column: _Column, words: Array, floats: Array, count: int, values: Array) -> None:
    """Copies a column's first values. Fields are aligned, so each lies within one word, and shifts cut it out."""
    byte, apart, spare_bits = column.first_byte, column.bytes_apart, _WORD_BITS - column.bits
    is_float, wrap = column.is_float, 4.0 * (1 << column.bits - 2) if column.is_unsigned else 0.0  # 2**bits
    for index in range(count):
        if is_float:
            values[index] = floats[byte >> 3]
        else:
            whole = words[byte >> 3] << spare_bits - 8 * (byte & 7) >> spare_bits
            values[index] = whole + wrap if wrap and whole < 0 else whole
        byte += apart


@kernel
def _are_labels(values: Array, count: int, labels: int) -> bool:
    strays = 0
    for index in range(count):
        strays += not -1 <= values[index] < labels
    return strays == 0


@kernel
def _add(sums: Array, figure: int, top: float, bottom: float) -> None:
    """Adds one game's numerator and denominator, their squares and their product to a figure's sums."""
    first = figure * _SUMS
    sums[first] += top
    sums[first + 1] += bottom
    sums[first + 2] += top * top
    sums[first + 3] += top * bottom
    sums[first + 4] += bottom * bottom


@kernel
def _add_mean(sums: Array, figure: int, values: Array, games: int, first: int, step: int, width: int) -> None:
    """Does what `_add` would for games whose `width` values begin at `first`, and then at every `step`."""
    tops = squares = 0.0
    for game in range(games):
        top = 0.0
        for place in range(width):
            top += values[first + game * step + place]
        tops += top
        squares += top * top
    sums[figure * _SUMS] = tops
    sums[figure * _SUMS + 1] = games * width
    sums[figure * _SUMS + 2] = squares
    sums[figure * _SUMS + 3] = tops * width
    sums[figure * _SUMS + 4] = games * width * width


@kernel
def _add_group(sums: Array, column: _Column, block: _Block, games: int) -> None:
    seats = column.per_game
    for game in range(games):
        for index in range(game * seats, (game + 1) * seats):
            if block.values[index] >= 0:
                member = column.figure_of_label[int(block.values[index])]
                block.member_wins[member] += block.wins[index]
                block.member_seats[member] += 1
        for index in range(game * seats, (game + 1) * seats):
            if block.values[index] >= 0:
                member = column.figure_of_label[int(block.values[index])]
                wins, size = block.member_wins[member], block.member_seats[member]
                if size:
                    if column.use == Use.WINS_BY_TEAM:
                        wins, size = wins / size, 1.0
                    _add(sums, column.first_figure + member, wins, size)
                    block.member_wins[member] = block.member_seats[member] = 0


@kernel
def _add_shares(sums: Array, column: _Column, block: _Block, games: int) -> None:
    for label in range(column.labels):
        count = 0
        for game in range(games):
            count += block.values[game] == label
        first = (column.first_figure + label) * _SUMS
        sums[first] = sums[first + 2] = sums[first + 3] = count
        sums[first + 1] = sums[first + 4] = games


@kernel
def _add_column(sums: Array, column: _Column, block: _Block, words: Array, floats: Array, games: int) -> None:
    width = column.per_game
    if column.use == Use.WINS_BY_SEAT:
        _read(column, words, floats, games * width, block.wins)
        for seat in range(width):
            _add_mean(sums, column.first_figure + seat, block.wins, games, seat, width, 1)
        return
    _read(column, words, floats, games * width, block.values)
    if column.use == Use.MEAN:
        _add_mean(sums, column.first_figure, block.values, games, 0, width, width)
    elif not _are_labels(block.values, games * width, column.labels):
        raise ValueError("no such label")
    elif column.use == Use.SHARES:
        _add_shares(sums, column, block, games)
    elif column.use != Use.CHECK:
        _add_group(sums, column, block, games)


@kernel
def _play_and_sum(
    loop: int,
    columns: Any,
    words: Array,
    floats: Array,
    block_sums: Array,
    sums: Array,
    lineup: Lineup,
    entrants: Any,
    rules: Any,
    numbers: Array,
    game_rows: Any,
    player_rows: Any,
    moves: Array,
    nodes: Any,
    uses: Array,
    midgame: Array,
    trace: Array,
    fingerprints: Array,
    origin: Any,
    resume: int,
) -> int:
    """Has the loop play each block. The arguments from `lineup` on are the loop's own, with the rows of one block.

    `words` and `floats` are the memory of those rows.
    """
    block = _Block()
    for first in range(0, len(numbers), _BLOCK):
        games = min(_BLOCK, len(numbers) - first)
        for index in range(len(words)):
            words[index] = 0
        call_at(
            loop,
            lineup,
            entrants,
            rules,
            numbers[first:],
            game_rows[:games],
            player_rows,
            moves,
            nodes,
            uses,
            midgame,
            trace,
            fingerprints[first:],
            origin,
            resume,
        )
        for index in range(len(columns)):
            _add_column(block_sums, columns[index], block, words, floats, games)
        for index in range(len(sums)):
            sums[index] += block_sums[index]
            block_sums[index] = 0
    return 0


# A game's own records are only passed on, by address, so their base classes can stand for them.
_GIVEN = (Lineup, (Entrant,), GameRules, ("i8",), (GameRow,), (PlayerRow,))
_WORKING = (("i8",), (Node,), ("i4",), ("f8",), ("i8",), ("i8",), (GameState,), int)
_ARGUMENTS = (int, (_Column,), ("i8",), ("f8",), ("f8",), ("f8",), *_GIVEN, *_WORKING)


class Summing:
    """The figures that are wanted of one chunk of games, and after `Match.play_sums` their sums."""

    def __init__(self, game: Game, seats: int) -> None:
        game_type, player_type = dtype_of(game.game_row), dtype_of(game.player_row)
        self._players_start = _BLOCK * game_type.itemsize
        self._memory = np.zeros((self._players_start + _BLOCK * seats * player_type.itemsize) // _WORD_BYTES, np.int64)
        self.game_rows = np.frombuffer(self._memory, game_type, _BLOCK)
        self.player_rows = np.frombuffer(self._memory, player_type, offset=self._players_start)
        self._seats = seats
        self._columns: list[tuple[Any, ...]] = []
        self._figures = 0
        self.sums = np.zeros((0, _SUMS))
        """For each figure, the sums of its numerator, its denominator, and their three products."""

    def want(self, use: Use, table: str, field: str, *, step: int = 0, labels: Sequence[int] = ()) -> range:
        """Asks for the figures of a field of the `games` or `players`, and returns where they will be in `sums`.

        `step` picks an item of an array. `labels` has an item for each label: which of these figures it counts to.
        """
        rows, start, per_game = (self.game_rows, 0, 1)
        if table == "players":
            rows, start, per_game = (self.player_rows, self._players_start, self._seats)
        declared, offset = rows.dtype.fields[field][:2]  # type: ignore[index]
        kind, size = declared.base.kind, declared.base.itemsize
        figure_of_label = np.zeros(MAX_CHARACTERS, np.int8)
        if use in (Use.WINS_BY_MEMBER, Use.WINS_BY_TEAM):
            figure_of_label[: len(labels)] = labels
        place = (start + offset + step * size, rows.itemsize, per_game, 8 * size, kind == "f", kind == "u")
        self._columns.append((use, *place, len(labels), self._figures, figure_of_label))
        first = self._figures
        self._figures += {Use.WINS_BY_SEAT: per_game, Use.MEAN: 1, Use.CHECK: 0}.get(use, len(labels))
        return range(first, self._figures)

    def play(self, loop: int, *arguments: Any) -> None:
        """Calls the loop at this address with its usual arguments, whose rows are this object's, and fills `sums`."""
        columns, self.sums = np.array(self._columns, dtype_of(_Column)), np.zeros((self._figures, _SUMS))
        memory = (self._memory, self._memory.view(np.float64), np.zeros(self.sums.size), self.sums.ravel())
        entry_point(_play_and_sum, _ARGUMENTS, "the tally")(loop, columns, *memory, *arguments)
