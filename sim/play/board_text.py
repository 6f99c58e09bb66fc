"""A board as text: a grid keeps its shape, and a track or a map is a list of what lies where."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sim.interface.scene import COUNTER, EDGES, BoardView, CellView, Gauge, LinkView, PieceView, Spot, SpotView, Zone
from sim.support.counting import counted

EMPTY = "empty"
# How far apart the rows of a hex grid lie, where neighbours lie 1 apart.
HEX_ROW_HEIGHT = math.sqrt(3) / 2
# A cell of a grid with a longer mark gets a star, and is told in words under the grid.
_LONGEST_MARK = 6
# A list goes on in the next line from this many characters.
_LINE_LENGTH = 100
# An empty grid is then as wide as one with owners.
_NARROWEST_COLUMN = 4
_COLUMN_AND_ROW = re.compile(r"([a-z]+)(\d+)")


def title_of(part: BoardView | Zone | Gauge) -> str:
    """Returns the name of a part of a scene, with its owner if it has one."""
    return part.name if part.owner is None else f"Seat {part.owner + 1}'s {part.name}"


def is_empty(spot: SpotView) -> bool:
    """Returns whether a cell or link has no owner, and nothing lies on it."""
    return spot.owner is None and not any(spot.counters) and not spot.neutral and not spot.pieces


def contents_in_words(spot: SpotView, counter_name: str = COUNTER) -> str:
    """Returns a spot's owner, its counters, and its pieces from the top down."""
    parts = [] if spot.owner is None else [f"Seat {spot.owner + 1}"]
    parts += [f"{counted(count, counter_name)} of Seat {seat + 1}" for seat, count in enumerate(spot.counters) if count]
    if spot.neutral:
        parts.append(counted(spot.neutral, counter_name))
    if spot.pieces:
        parts.append(" on ".join(_piece_in_words(piece) for piece in reversed(spot.pieces)))
    return ", ".join(parts) or EMPTY


def spot_in_words(spot: SpotView, counter_name: str) -> str:
    """Returns a spot's label, with its contents in brackets."""
    return f"{spot.label} ({contents_in_words(spot, counter_name)})"


def changed_spots(before: BoardView | None, after: BoardView) -> dict[Spot, str]:
    """Returns the cells and links whose contents differ, each with what lies there now.

    An owner, and pieces under counters, are named only if they are new.
    """
    old, new = spots_of(before) if before else {}, spots_of(after)
    changed, counter_name = {}, after.counter_name
    for spot in new | old:
        nothing = SpotView(label=spot.label)
        was, now = old.get(spot, nothing), new.get(spot, nothing)
        if was == now or contents_in_words(was) == contents_in_words(now):
            continue
        if was.owner == now.owner and now.pieces and was.pieces == now.pieces:
            counters = replace(now, owner=None, pieces=())
            none_left = f"{spot.label} (no {counter_name}s)"
            changed[spot] = none_left if is_empty(counters) else spot_in_words(counters, counter_name)
        elif was.owner == now.owner:
            changed[spot] = spot_in_words(replace(now, owner=None), counter_name)
        elif now.owner is None and not is_empty(now):
            changed[spot] = f"{spot.label} (no owner, {contents_in_words(now, counter_name)})"
        else:
            changed[spot] = spot_in_words(now, counter_name)
    return changed


def spots_of(board: BoardView) -> dict[Spot, SpotView]:
    """Returns a board's cells and links, as moves name them."""
    views: list[SpotView] = [*board.cells, *board.links]
    return {Spot(board.name, view.label, isinstance(view, LinkView), board.owner): view for view in views}


def _piece_in_words(piece: PieceView) -> str:
    words = "unseen piece" if piece.face is None else str(piece.face)
    if piece.sides:
        words += f" [{'/'.join(piece.sides)}]"
    return words if piece.owner is None else f"Seat {piece.owner + 1}'s {words}"


def board_lines(board: BoardView) -> list[str]:
    """Returns the board as it stands. On a grid, `S1` is Seat 1, `3xS1` its counters, and a bare number nobody's."""
    if board.shape in ("square", "hex") and board.cells and has_coordinates(board):
        return [*_grid_lines(board), *_listed(_untold_by_the_grid(board), board.counter_name)]
    filled = (spot for spot in (*board.cells, *board.links) if not is_empty(spot))
    return _listed(filled, board.counter_name) or [EMPTY]


def printed_lines(board: BoardView) -> Iterator[str]:
    """Yields what never changes on a board: whose its edges are, the text on its cells, and where its links lead."""
    for edge, seat in zip(EDGES, board.edges, strict=False):
        if seat is not None:
            yield f"The {edge} edge is Seat {seat + 1}'s"
    for cell in board.cells:
        ways = [_way_from(cell, link) for link in board.links if _leads_from(cell, link)]
        parts = [cell.text, f"to {', '.join(ways)}" if ways else ""]
        if any(parts):
            yield f"{cell.label}: {'; '.join(filter(None, parts))}"


def _leads_from(cell: CellView, link: LinkView) -> bool:
    return link.start == cell.label or (link.end == cell.label and not link.one_way)


def _way_from(cell: CellView, link: LinkView) -> str:
    other = link.end if link.start == cell.label else link.start
    notes = ", ".join(filter(None, (f"length {link.length}" if link.length != 1 else "", link.text)))
    return f"{other} ({notes})" if notes else other


def has_coordinates(board: BoardView) -> bool:
    """Returns whether every cell says where it lies."""
    return all(cell.x is not None and cell.y is not None for cell in board.cells)


def _listed(spots: Iterable[SpotView], counter_name: str) -> list[str]:
    """Returns the spots in words, as many to a line as fit."""
    lines: list[str] = []
    for spot in spots:
        words = spot_in_words(spot, counter_name)
        if lines and len(lines[-1]) + len(words) < _LINE_LENGTH:
            lines[-1] += f", {words}"
        else:
            lines.append(words)
    return lines


def _short_mark(cell: CellView) -> str | None:
    """Returns all that lies on a cell in a few characters, or None if that cannot be done."""
    parts = [] if cell.owner is None else [f"S{cell.owner + 1}"]
    parts += [f"{count}xS{seat + 1}" for seat, count in enumerate(cell.counters) if count]
    if cell.neutral:
        parts.append(str(cell.neutral))
    mark = ",".join(parts) or "."
    return None if cell.pieces or len(mark) > _LONGEST_MARK else mark


def _mark(cell: CellView) -> str:
    owner = cell.pieces[-1].owner if cell.pieces else cell.owner
    return _short_mark(cell) or ("*" if owner is None else f"S{owner + 1}*")


def _untold_by_the_grid(board: BoardView) -> list[SpotView]:
    starred: list[SpotView] = [cell for cell in board.cells if _short_mark(cell) is None]
    return starred + [link for link in board.links if not is_empty(link)]


def _grid_lines(board: BoardView) -> list[str]:
    """Returns the rows from north to south. Labels such as `c4` give the rows numbers, and the columns letters."""
    row_height = HEX_ROW_HEIGHT if board.shape == "hex" else 1
    # A column has an even width, so that the rows of a hex grid can be shifted by half of it.
    width = max(_NARROWEST_COLUMN, 2 * (max(len(_mark(cell)) for cell in board.cells) // 2 + 1))
    west = min(cell.x or 0 for cell in board.cells)
    north = max(cell.y or 0 for cell in board.cells)
    rows: dict[int, list[CellView]] = {}
    for cell in sorted(board.cells, key=lambda cell: cell.x or 0):
        rows.setdefault(round((north - (cell.y or 0)) / row_height), []).append(cell)

    def line(heading: str, cells: Sequence[CellView], marks: Iterable[str]) -> str:
        text = ""
        for cell, mark in zip(cells, marks, strict=True):
            text = text.ljust(round(((cell.x or 0) - west) * width)) + mark.center(width)
        return f"{heading:>2} {text}".rstrip()

    in_order = [rows.get(row, []) for row in range(max(rows) + 1)]
    parts = {cell.label: found.groups() for cell in board.cells if (found := _COLUMN_AND_ROW.fullmatch(cell.label))}
    if len(parts) < len(board.cells):
        bare = [line("", cells, map(_mark, cells)) for cells in in_order]
        end = max(map(len, bare))
        return [f"{text:{end}}   {_span(cells)}".rstrip() for text, cells in zip(bare, in_order, strict=True)]
    lines = [line(parts[cells[0].label][1] if cells else "", cells, map(_mark, cells)) for cells in in_order]
    longest = max(reversed(in_order), key=len)
    return [*lines, line("", longest, (parts[cell.label][0] for cell in longest))]


def _span(cells: Sequence[CellView]) -> str:
    """Returns the labels of a row's first and last cell, for a grid whose labels give no headings."""
    return " to ".join(dict.fromkeys(cell.label for cell in (*cells[:1], *cells[-1:])))
