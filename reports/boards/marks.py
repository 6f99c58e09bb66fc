"""The shapes and words that a board's picture is made of. Each is drawn around the origin of its parent.

They carry no CSS, which the studio's page would refuse, and users' words are only ever the text of an element.
"""

import textwrap
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement

from reports.boards.layout import Point
from sim.interface.scene import PieceView, SpotView
from sim.support.errors import printable

INK = "#1b1f24"
QUIET = "#565e68"
EDGE = "#8d959e"
PAPER = "#ffffff"
# Okabe and Ito's colours for the colour-blind, then some of Paul Tol's. A seat's colour always bears its number.
_SEAT_COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#f0e442", "#332288", "#882255", "#999933", "#44aa99", "#000000",
)  # fmt: skip
# Paul Tol's light colours, for the sides of tiles. A side also bears the start of its name.
SIDE_COLOURS = ("#eedd88", "#99ddff", "#bbcc33", "#ffaabb", "#dddddd", "#ee8866", "#44bb99", "#77aadd")
# A colour whose brightness is below this, out of 255, takes white text.
_DARK = 135
# The usual width of a letter, as a share of the font's size.
_LETTER_WIDTH = 0.62
# Words are cut short, rather than set smaller than this many pixels.
_SMALLEST_FONT = 9
# What is printed on a cell is set in the first of these that holds it all: a size, and at most so many lines.
_PRINTED_SETTINGS = ((8.5, 3), (7, 4))
# The share of a tile's width that the middle takes, where its sides are joined.
_JOINED_MIDDLE = 0.5
# The height of one row of a cell's contents, if there is room.
_ROW_HEIGHT = 19
# From this many rows on, a cell's contents are set in two columns.
_TWO_COLUMNS_FROM = 4


def add(parent: Element, tag: str, **attributes: float | str) -> Element:
    """Adds an element. An underscore in the name of an attribute stands for a hyphen."""
    texts = {
        name.replace("_", "-"): printable(value) if isinstance(value, str) else f"{round(value, 2):g}"
        for name, value in attributes.items()
    }
    return SubElement(parent, tag, texts)


def group_at(parent: Element, x: float, y: float, **attributes: float | str) -> Element:
    """Adds a group whose origin lies at a point."""
    return add(parent, "g", transform=f"translate({x:.1f} {y:.1f})", **attributes)


def polygon(parent: Element, corners: Iterable[Point], **attributes: float | str) -> Element:
    return add(parent, "polygon", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in corners), **attributes)


def seat_colour(seat: int) -> str:
    return _SEAT_COLOURS[seat % len(_SEAT_COLOURS)]


def mixed(start: str, end: str, share: float) -> str:
    """Returns the colour that lies a share of the way from one to the other."""
    channels = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(first + share * (second - first)) for first, second in channels).hex()


def ink_on(colour: str) -> str:
    """Returns the colour of text that can be read on this one."""
    red, green, blue = bytes.fromhex(colour[1:])
    return PAPER if 0.299 * red + 0.587 * green + 0.114 * blue < _DARK else INK


def text_width(words: str, size: float) -> float:
    """Returns about how wide the words are in a font of this size."""
    return size * sum(1 if unicodedata.east_asian_width(letter) in "WF" else _LETTER_WIDTH for letter in words)


def fitted(words: str, size: float, room: float, smallest: float = _SMALLEST_FONT) -> tuple[str, float]:
    """Returns the words and the size at which they fit in a width: smaller if need be, and then cut short."""
    if text_width(words, size) <= room:
        return words, size
    size = max(min(size, smallest), room / text_width(words, 1))
    if text_width(words, size) <= room + 1:
        return words, size
    while len(words) > 1 and text_width(f"{words}.", size) > room:
        words = words[:-1]
    return f"{words}…", size


def write(parent: Element, words: str, x: float, y: float, size: float, **attributes: float | str) -> None:
    """Adds words that are centred on a point."""
    add(parent, "text", x=x, y=y, dy="0.35em", font_size=size, **attributes).text = printable(words)


def write_wrapped(parent: Element, words: str, width: float) -> None:
    """Adds what is printed on a cell, in a few small lines around the origin."""
    for size, most_lines in _PRINTED_SETTINGS:
        letters = int(width / (_LETTER_WIDTH * size)) + 1
        if len(textwrap.wrap(words, letters)) <= most_lines:
            break
    lines = textwrap.wrap(words, letters, max_lines=most_lines, placeholder="…")
    for number, line in enumerate(lines):
        y = size * (number - (len(lines) - 1) / 2)
        write(parent, line, 0, y, size, fill=QUIET, font_style="italic")


def seat_disc(parent: Element, seat: int, x: float, y: float, radius: float) -> None:
    """Adds a disc in a seat's colour, which bears its number."""
    colour = seat_colour(seat)
    add(parent, "circle", cx=x, cy=y, r=radius, fill=colour, stroke=PAPER)
    write(parent, str(seat + 1), x, y, min(1.4 * radius, 17), fill=ink_on(colour), font_weight=700)


@dataclass(frozen=True)
class Row:
    """One line of a spot's contents: a seat's disc, some words, or both."""

    seat: int | None
    words: str
    is_piece: bool = False


def rows_of(spot: SpotView) -> list[Row]:
    """Returns a row for the top piece, for the height of a stack, and for each kind of counter."""
    rows = []
    if spot.pieces:
        top = spot.pieces[-1]
        if not top.sides:
            rows.append(Row(top.owner, top.face.name if top.face else "?", is_piece=True))
        elif top.owner is not None:
            rows.append(Row(top.owner, ""))
        if len(spot.pieces) > 1:
            rows.append(Row(None, f"on {len(spot.pieces) - 1}"))
    rows += [Row(seat, f"×{count}") for seat, count in enumerate(spot.counters) if count]
    if spot.neutral:
        rows.append(Row(None, str(spot.neutral)))
    return rows


def draw_rows(parent: Element, rows: Sequence[Row], width: float, height: float) -> None:
    """Draws the rows in a box of this size, smaller where there are many."""
    columns = 2 if len(rows) >= _TWO_COLUMNS_FROM else 1
    lines = -(-len(rows) // columns)
    for number, row in enumerate(rows):
        row_height = min(_ROW_HEIGHT, height / lines)
        line, column = divmod(number, columns)
        x, y = (column - (columns - 1) / 2) * width / columns, (line - (lines - 1) / 2) * row_height
        _draw_row(group_at(parent, x, y), row, width / columns, row_height)


def _draw_row(parent: Element, row: Row, width: float, height: float) -> None:
    disc_width = 0 if row.seat is None else min(0.85 * height, width / 2)
    if row.is_piece:
        words, size = fitted(row.words, 0.62 * height, width - disc_width)
    else:
        # A count is never cut short, however small it has to be set.
        words, size = row.words, min(0.8 * height, (width - disc_width) / text_width(row.words or " ", 1))
    whole = disc_width + text_width(words, size)
    if row.is_piece:
        box = {"x": -whole / 2 - 2, "y": -height / 2, "width": whole + 4, "height": height}
        add(parent, "rect", **box, rx=4, fill=PAPER, stroke=INK)
    if row.seat is not None:
        seat_disc(parent, row.seat, (disc_width - whole) / 2, 0, disc_width / 2)
    write(parent, words, disc_width / 2, 0, size, font_weight=600)


def draw_tile(
    parent: Element, tile: PieceView, corners: Sequence[Point], sides: Mapping[str, tuple[str, str]], joined: str
) -> None:
    """Draws a wedge for each side of a tile. `sides` gives the colour and the short name of each kind.

    Sides of the kind `joined` run together in the middle.
    """
    for number, side in enumerate(tile.sides[: len(corners)]):
        start, end = corners[number], corners[(number + 1) % len(corners)]
        colour, short_name = sides[side]
        polygon(parent, [(0, 0), start, end], fill=colour, stroke=colour, stroke_width=0.5)
        write(parent, short_name, 0.37 * (start[0] + end[0]), 0.37 * (start[1] + end[1]), _SMALLEST_FONT)
    if joined in tile.sides:
        middle = [(_JOINED_MIDDLE * x, _JOINED_MIDDLE * y) for x, y in corners]
        polygon(parent, middle, fill=sides[joined][0]).set("data-joined", printable(joined))
    polygon(parent, corners, fill="none", stroke=QUIET)
