"""Puts a board's picture together. It has a background of its own, so it reads the same on a dark page."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, tostring

from reports.boards import marks
from reports.boards.layout import CELL, Point, cell_centres
from reports.boards.marks import EDGE, INK, PAPER, QUIET, add, group_at, polygon, write
from sim.interface.faces import in_brief
from sim.interface.scene import BoardView, CellView, LinkView, PieceView, SpotView
from sim.play.board_text import contents_in_words, title_of
from sim.support.errors import printable

_BACKGROUND = "#f4f5f7"
# The colour of the largest figure in a heat map. One hue from light to dark needs no colour vision.
_HOTTEST = "#54278f"
# How much of its owner's colour a cell takes on.
_OWNER_TINT = 0.25
_PLACE_RADIUS = 0.42 * CELL
# The widest that a place's name may be.
_NAME_WIDTH = 1.9 * CELL
# Links between the same two places lie this far apart.
_LINK_GAP = 15
# A link can be clicked within a band of this width.
_LINK_TARGET = 15
# If any link has a longer text, all of them show theirs only in a tooltip.
_LONGEST_LINK_TEXT = 12
_LINK_FONT = 9
# A statement such as "Flowers: 2".
_NAMED_NUMBER = re.compile(r"([^:]+): (\d{1,2})")
_MARGIN = 6
# The room beside a grid for the bars that mark its edges.
_EDGE_ROOM = 16
_KEY_ROW_HEIGHT = 18
# On a narrow screen a picture shrinks to this share of its size, and is then scrolled, so that it can still be read.
_SMALLEST_SCALE = 0.62

_HALF = CELL / 2
_HEX_RADIUS = CELL / math.sqrt(3)
# The corners come clockwise, from the start of the side that a tile names first.
_SQUARE = ((-_HALF, -_HALF), (_HALF, -_HALF), (_HALF, _HALF), (-_HALF, _HALF))
_HEXAGON = tuple((_HEX_RADIUS * math.sin(n * math.pi / 3), -_HEX_RADIUS * math.cos(n * math.pi / 3)) for n in range(6))


@dataclass(frozen=True)
class Heat:
    """A figure for each spot, by `spot_key`, to draw in place of what lies there. `most` gets the darkest colour."""

    values: Mapping[str, float]
    most: float

    def colour(self, key: str) -> str:
        return marks.mixed(PAPER, _HOTTEST, min(1, self.values.get(key, 0) / self.most) if self.most else 0)


@dataclass(frozen=True)
class Picture:
    """A board as SVG, with its natural width and the least at which it can be read, in pixels."""

    title: str
    svg: str
    width: int
    least_width: int


def spot_key(label: str, is_link: bool) -> str:
    """Returns the `data-spot` attribute of a cell's or a link's group in the picture."""
    return printable(f"{'link' if is_link else 'cell'} {label}")


def draw_board(board: BoardView, heat: Heat | None = None, *, other_sides: Iterable[str] = ()) -> Picture:
    """Returns the picture of a board as it stands, or of a heat map on it.

    `other_sides` are the sides of tiles that are shown beside the board, so that all get the same colours.
    """
    return _Drawing(board, heat, other_sides).picture()


def draw_loose_tile(sides: Sequence[str], other_sides: Iterable[str], joined: str = "") -> str:
    """Returns the SVG of one tile, around the origin and at the scale of a board's cell."""
    corners = _HEXAGON if len(sides) == len(_HEXAGON) else _SQUARE
    reach = max(abs(y) for _, y in corners) + 1
    svg = _blank_svg()
    svg.set("viewBox", f"{-reach:.1f} {-reach:.1f} {2 * reach:.1f} {2 * reach:.1f}")
    marks.draw_tile(svg, PieceView(None, sides=sides), corners, _kinds_of_side([*sides, *other_sides]), joined)
    return tostring(svg, encoding="unicode")


def sides_on(board: BoardView) -> list[str]:
    """Returns the sides that the top tiles of a board show."""
    return [side for cell in board.cells if cell.pieces for side in cell.pieces[-1].sides]


def _blank_svg() -> Element:
    attributes = {"text-anchor": "middle", "fill": INK, "font-family": "system-ui, sans-serif"}
    return Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **attributes})


class _Drawing:
    """Draws one board: first the links, then the cells over them, and last the names and the key."""

    def __init__(self, board: BoardView, heat: Heat | None, other_sides: Iterable[str]) -> None:
        self._board, self._heat = board, heat
        self._centres = dict(zip((cell.label for cell in board.cells), cell_centres(board), strict=True))
        self._is_map = board.shape == "map"
        self._corners = _HEXAGON if board.shape == "hex" else _SQUARE
        self._has_contents = any(marks.rows_of(cell) for cell in board.cells)
        """If so, an owner's disc is small on every cell, so that its number is not taken for a count."""
        self._has_short_link_texts = all(len(_link_text(link)) <= _LONGEST_LINK_TEXT for link in board.links)
        self._sides = _kinds_of_side([*sides_on(board), *other_sides] if sides_on(board) else [])
        self._number_name, self._tile_numbers = _numbers_on_tiles(board)
        self._holders = _colours_of_holders(board) if self._is_map else {}
        self._svg = _blank_svg()

    def picture(self) -> Picture:
        left, top, right, bottom = self._bounds()
        background = add(self._svg, "rect", x=left, y=top, rx=6, fill=_BACKGROUND)
        if self._board.shape == "track":
            self._draw_track_arrows()
        self._draw_links()
        self._draw_edges()
        for cell in self._board.cells:
            self._draw_cell(cell)
        if self._is_map:
            self._draw_place_names()
        bottom = self._draw_key_of_tiles(left, right, bottom)
        bottom = self._draw_key_of_counters(left, right, bottom)

        width, height = math.ceil(right - left), math.ceil(bottom - top)
        size = {"width": str(width), "height": str(height)}
        background.attrib |= size
        self._svg.attrib |= size | {"viewBox": f"{left:.1f} {top:.1f} {width} {height}"}
        svg = tostring(self._svg, encoding="unicode")
        return Picture(title_of(self._board), svg, width, round(_SMALLEST_SCALE * width))

    def _bounds(self) -> tuple[float, float, float, float]:
        """Returns the left, top, right and bottom of the board with its margin."""
        xs, ys = [], []
        for label, (x, y) in (self._centres or {"": (0, 0)}).items():
            name_width = marks.text_width(*_place_name(label)) if self._is_map else 0
            across = _MARGIN + max(_HALF, name_width / 2)
            xs += [x - across, x + across]
            ys.append(y)
        for link in self._board.links:
            middle = (self._centres[link.start][0] + self._centres[link.end][0]) / 2
            across = _box_width(self._words_on(link)) / 2 + 1
            xs += [middle - across, middle + across]
        edge = _EDGE_ROOM if self._board.edges else 0
        above = _MARGIN + _HEX_RADIUS + edge
        below = above + (_MARGIN if self._is_map else 0)
        return min(xs) - edge, min(ys) - above, max(xs) + edge, max(ys) + below

    def _draw_edges(self) -> None:
        """Draws a bar with a seat's disc along each edge of a grid that belongs to a seat."""
        rows: dict[float, list[Point]] = {}
        for centre in sorted(self._centres.values()):
            rows.setdefault(round(centre[1]), []).append(centre)
        if not (rows and self._board.edges):
            return
        in_order = [rows[y] for y in sorted(rows)]
        cells = (in_order[0], [row[-1] for row in in_order], in_order[-1], [row[0] for row in in_order])
        away = _HEX_RADIUS + _EDGE_ROOM / 2
        shifts = ((0, -away), (away, 0), (0, away), (-away, 0))
        for seat, centres, (east, south) in zip(self._board.edges, cells, shifts, strict=True):
            if seat is not None:
                bar = [(x + east, y + south) for x, y in centres]
                group = add(self._svg, "g", data_edge=seat + 1)
                add(group, "title").text = f"An edge of Seat {seat + 1}"
                points = " ".join(f"{x:.1f},{y:.1f}" for x, y in bar)
                add(group, "polyline", points=points, fill="none", stroke=marks.seat_colour(seat), stroke_width=6)
                marks.seat_disc(group, seat, *bar[len(bar) // 2], 9)

    def _spot_group(self, spot: SpotView) -> Element:
        """Adds the group of a cell or link, with all that can be said of it as its tooltip."""
        key = spot_key(spot.label, isinstance(spot, LinkView))
        group = add(self._svg, "g", data_spot=key)
        contents = (
            f"{self._heat.values.get(key, 0):.1f}" if self._heat else contents_in_words(spot, self._board.counter_name)
        )
        texts = [spot.text, *(piece.face.text for piece in spot.pieces if piece.face)]
        add(group, "title").text = printable(". ".join([f"{spot.label}: {contents}", *filter(None, texts)]))
        return group

    def _draw_cell(self, cell: CellView) -> None:
        group = group_at(self._spot_group(cell), *self._centres[cell.label])
        key = spot_key(cell.label, is_link=False)
        fill = PAPER
        if self._heat:
            fill = self._heat.colour(key)
        elif cell.owner is not None:
            fill = marks.mixed(PAPER, marks.seat_colour(cell.owner), _OWNER_TINT)
        elif cell.pieces and cell.pieces[-1].face:
            fill = self._holders.get(cell.pieces[-1].face.name, PAPER)
        self._outline(group, fill=fill, stroke=EDGE)

        is_tile = bool(cell.pieces and cell.pieces[-1].sides)
        if is_tile:
            marks.draw_tile(group, cell.pieces[-1], self._corners, self._sides, self._board.joined)
            if number := self._tile_numbers.get(cell.label):
                _corner_number(group, number, *(0.68 * way for way in self._corners[0]))
        elif not self._is_map:
            label, size = marks.fitted(cell.label, 9, CELL, smallest=7)
            write(group, label, 0, 9 - _HALF, size, fill=marks.ink_on(fill) if self._heat else QUIET)
        middle = group_at(group, 0, 0 if is_tile or self._is_map else 5)
        if self._heat:
            if value := self._heat.values.get(key):
                write(middle, _figure(value), 0, 0, 15, fill=marks.ink_on(fill), font_weight=600)
        else:
            self._draw_contents(middle, cell, is_tile)
        # The studio colours this outline where a move can be made.
        self._outline(group, 0.93, fill="none", data_highlight="cell")

    def _outline(self, group: Element, scale: float = 1, **attributes: str) -> None:
        if self._is_map:
            add(group, "circle", r=_PLACE_RADIUS / scale, **attributes)
        else:
            polygon(group, [(scale * x, scale * y) for x, y in self._corners], **attributes)

    def _draw_contents(self, group: Element, cell: CellView, is_tile: bool) -> None:
        rows = marks.rows_of(cell)
        if rows and is_tile:
            # The names of the sides leave only the middle free.
            add(group, "circle", r=0.24 * CELL, fill=PAPER, opacity=0.8)
            rows = [marks.Row(row.seat, "") if row.words == "×1" else row for row in rows]
            marks.draw_rows(group, rows, 0.7 * CELL, 0.5 * CELL)
        else:
            marks.draw_rows(group, rows, (1.1 if self._is_map else 0.86) * CELL, 0.68 * CELL)
        if cell.owner is None:
            if not rows and not is_tile:
                marks.write_wrapped(group, _brief_text(cell), CELL - 4)
        elif self._has_contents:
            marks.seat_disc(group, cell.owner, 0.32 * CELL, 0.22 * CELL, 6.5)
        else:
            marks.seat_disc(group, cell.owner, 0, 0, (0.2 if is_tile else 0.29) * CELL)

    def _draw_place_names(self) -> None:
        """Writes each name under its place, with an edge that sets it off from the links."""
        edged = {"stroke": _BACKGROUND, "stroke_width": "3", "paint_order": "stroke", "stroke_linejoin": "round"}
        names = add(self._svg, "g", pointer_events="none", **edged)
        for label, (x, y) in self._centres.items():
            words, size = _place_name(label)
            write(names, words, x, y + _PLACE_RADIUS + 9, size)

    def _draw_track_arrows(self) -> None:
        centres = list(self._centres.values())
        if self._board.loops:
            centres += centres[:1]
        for start, end in itertools.pairwise(centres):
            add(self._svg, "line", x1=start[0], y1=start[1], x2=end[0], y2=end[1], stroke=EDGE)
            _arrow(self._svg, start, end, math.dist(start, end) / 2, QUIET)

    def _draw_links(self) -> None:
        """Draws the links, side by side where several join the same two cells."""
        by_ends: dict[tuple[str, ...], list[LinkView]] = {}
        for link in self._board.links:
            by_ends.setdefault(tuple(sorted((link.start, link.end))), []).append(link)
        for (first, second), links in by_ends.items():
            east, south = _direction(self._centres[first], self._centres[second])
            for number, link in enumerate(links):
                shift = _LINK_GAP * (number - (len(links) - 1) / 2)
                ends = (self._centres[link.start], self._centres[link.end])
                start, end = ((x - shift * south, y + shift * east) for x, y in ends)
                self._draw_link(link, start, end)

    def _draw_link(self, link: LinkView, start: Point, end: Point) -> None:
        group, key = self._spot_group(link), spot_key(link.label, is_link=True)
        line = {"x1": start[0], "y1": start[1], "x2": end[0], "y2": end[1]}
        value = self._heat.values.get(key) if self._heat else None
        colour, width = EDGE, 1.5
        if self._heat and value:
            colour, width = self._heat.colour(key), 7
            add(group, "line", **line, stroke=EDGE, stroke_width=width + 1.5)
        elif link.owner is not None:
            colour, width = marks.seat_colour(link.owner), 6
        add(group, "line", **line, stroke="transparent", stroke_width=_LINK_TARGET, data_highlight="link")
        add(group, "line", **line, stroke=colour, stroke_width=width)
        if link.one_way:
            _arrow(group, start, end, math.dist(start, end) - _PLACE_RADIUS - 7, INK)

        middle = group_at(group, (start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
        if value:
            add(middle, "circle", r=10, fill=colour, stroke=EDGE)
            write(middle, _figure(value), 0, 0, 11, fill=marks.ink_on(colour), font_weight=600)
        elif rows := marks.rows_of(link):
            owner = [] if link.owner is None else [marks.Row(link.owner, "")]
            marks.draw_rows(middle, [*owner, *rows], CELL, 0.68 * CELL)
        elif link.owner is not None:
            marks.seat_disc(middle, link.owner, 0, 0, 8)
        elif words := self._words_on(link):
            # They go in a box, since a disc means a seat.
            box = _box_width(words)
            add(middle, "rect", x=-box / 2, y=-6.5, width=box, height=13, fill=_BACKGROUND, stroke=EDGE)
            write(middle, words, 0, 0, _LINK_FONT, fill=QUIET)

    def _words_on(self, link: LinkView) -> str:
        """Returns what is written on a free link: its length unless that is 1, and its text if there is room."""
        if self._heat:
            return ""
        parts = [] if link.length == 1 else [str(link.length)]
        if link.text and self._has_short_link_texts:
            parts.append(_link_text(link))
        return " ".join(parts)

    def _draw_key_of_tiles(self, left: float, right: float, top: float) -> float:
        """Says what the sides of the tiles are, under the board. Returns where the picture then ends."""
        if not self._sides:
            return top
        x, y = left + _MARGIN, top
        for name, (colour, short_name) in self._sides.items():
            words, size = marks.fitted(name, 11, right - left - 2 * _MARGIN - _KEY_ROW_HEIGHT)
            width = _KEY_ROW_HEIGHT + marks.text_width(words, size) + 2 * _MARGIN
            if x + width > right and x > left + _MARGIN:
                x, y = left + _MARGIN, y + _KEY_ROW_HEIGHT
            add(self._svg, "rect", x=x, y=y, width=14, height=14, fill=colour, stroke=EDGE)
            write(self._svg, short_name, x + 7, y + 7, 9)
            write(self._svg, words, x + _KEY_ROW_HEIGHT, y + 7, size, text_anchor="start")
            x += width
        if self._tile_numbers:
            x, y = left + _MARGIN, y + _KEY_ROW_HEIGHT
            _corner_number(self._svg, "1", x + 7, y + 7)
            words, size = marks.fitted(self._number_name, 11, right - x - _KEY_ROW_HEIGHT)
            write(self._svg, words, x + _KEY_ROW_HEIGHT, y + 7, size, text_anchor="start")
        if self._board.joined in self._sides:
            y += _KEY_ROW_HEIGHT
            words, size = marks.fitted(
                f"A tile's {self._board.joined} sides join", 11, right - left - 2 * _MARGIN, smallest=7
            )
            write(self._svg, words, left + _MARGIN, y + 7, size, text_anchor="start")
        return y + _KEY_ROW_HEIGHT + _MARGIN

    def _draw_key_of_counters(self, left: float, right: float, top: float) -> float:
        """Says whose counters the discs are, under the board. Returns where the picture then ends."""
        spots = (*self._board.cells, *self._board.links)
        seats = sorted({seat for spot in spots for seat, count in enumerate(spot.counters) if count})
        if self._heat or not seats:
            return top
        x, y = left + _MARGIN, top
        for seat in seats:
            room = right - left - 2 * _MARGIN - _KEY_ROW_HEIGHT
            words, size = marks.fitted(f"Seat {seat + 1}'s {self._board.counter_name}", 11, room)
            width = _KEY_ROW_HEIGHT + marks.text_width(words, size) + _MARGIN
            if x + width > right and x > left + _MARGIN:
                x, y = left + _MARGIN, y + _KEY_ROW_HEIGHT
            marks.seat_disc(self._svg, seat, x + 7, y + 7, 7)
            write(self._svg, words, x + _KEY_ROW_HEIGHT, y + 7, size, text_anchor="start")
            x += width
        return y + _KEY_ROW_HEIGHT + _MARGIN


def _corner_number(parent: Element, number: str, x: float, y: float) -> None:
    """Adds a number in a box, since a disc means a seat."""
    add(parent, "rect", x=x - 5.5, y=y - 5.5, width=11, height=11, rx=2, fill=PAPER, stroke=QUIET, stroke_width=0.6)
    write(parent, number, x, y, 9, font_weight=600)


def _numbers_on_tiles(board: BoardView) -> tuple[str, dict[str, str]]:
    """Returns what the tiles count and each cell's number, if one such number is all that any tile says."""
    tops = {cell.label: cell.pieces[-1] for cell in board.cells if cell.pieces}
    texts = {label: top.face.text for label, top in tops.items() if top.sides and top.face and top.face.text}
    found = {label: _NAMED_NUMBER.fullmatch(", ".join(in_brief(text))) for label, text in texts.items()}
    names = {match[1] if match else "" for match in found.values()}
    if len(names) != 1 or "" in names:
        return "", {}
    return names.pop().lower(), {label: match[2] for label, match in found.items() if match}


def _box_width(words: str) -> float:
    return marks.text_width(words, _LINK_FONT) + 5


def _place_name(label: str) -> tuple[str, float]:
    """Returns a place's name as it is written, and the size of its font."""
    return marks.fitted(label, 12, _NAME_WIDTH)


def _figure(value: float) -> str:
    return "<1" if value < 1 else f"{value:.0f}"


def _brief_text(spot: SpotView) -> str:
    return ", ".join(in_brief(spot.text))


def _link_text(link: LinkView) -> str:
    """Returns a link's text in brief. Of a single statement such as "Card: Coal", the value is enough."""
    statements = in_brief(link.text)
    return statements[0].rpartition(": ")[2] if len(statements) == 1 else ", ".join(statements)


def _colours_of_holders(board: BoardView) -> dict[str, str]:
    """Returns a colour for each kind of top piece that is no seat's, unless there are more kinds than colours."""
    tops = (cell.pieces[-1] for cell in board.cells if cell.pieces)
    names = sorted({top.face.name for top in tops if top.face and top.owner is None})
    return dict(zip(names, marks.SIDE_COLOURS, strict=False)) if len(names) <= len(marks.SIDE_COLOURS) else {}


def _kinds_of_side(sides: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Returns a colour and a short name for each kind among these sides of tiles."""
    names = sorted(set(sides))
    colours = itertools.cycle(marks.SIDE_COLOURS)
    return {name: (next(colours), _short_name(name, names)) for name in names}


def _short_name(name: str, names: Sequence[str]) -> str:
    """Returns the first letter or two of a name if no other starts so, and otherwise a letter and a number."""
    for start in (name[:1], name[:2]):
        if sum(other.startswith(start) for other in names) == 1:
            return start
    return f"{name[:1]}{names.index(name) + 1}"


def _direction(start: Point, end: Point) -> Point:
    """Returns the step of length 1 from one point towards another."""
    length = math.dist(start, end) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def _arrow(parent: Element, start: Point, end: Point, distance: float, colour: str) -> None:
    """Adds an arrowhead at a distance along the way from one point to another."""
    east, south = _direction(start, end)
    x, y = start[0] + distance * east, start[1] + distance * south
    # Each corner is so far ahead, and so far to the side.
    corners = ((4, 0), (-4, 5), (-4, -5))
    points = [(x + ahead * east - side * south, y + ahead * south + side * east) for ahead, side in corners]
    polygon(parent, points, fill=colour)
