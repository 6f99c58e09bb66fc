"""What one seat sees of a game, in the terms of a person at the table. Seats count from 0."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from sim.support.errors import InputError

_SHAPES = ("square", "hex", "track", "map")
EDGES = ("north", "east", "south", "west")
COUNTER = "counter"


def with_copies(name: str, copies: int) -> str:
    """Returns a card's name, as "Penny x7" if there are several."""
    return name if copies == 1 else f"{name} x{copies}"


@dataclass(frozen=True)
class Face:
    """A card, tile or piece that the seat can see, with the text printed on it. `note` is how it stands now."""

    name: str
    text: str = ""
    note: str = ""
    sides: tuple[str, ...] = ()
    """What a tile shows on each side before it is turned, in the order of `PieceView.sides`."""

    def __str__(self) -> str:
        return f"{self.name} ({self.note})" if self.note else self.name


@dataclass(frozen=True)
class Zone:
    """A deck, hand, row or space. `unseen` counts the cards that lie there besides `cards`."""

    name: str
    cards: Sequence[Face] = ()
    unseen: int = 0
    owner: int | None = None

    def __str__(self) -> str:
        parts = []
        for name, run in itertools.groupby(map(str, self.cards)):
            copies = len(list(run))
            # A run of like cards is counted. Dice and bare numbers read better one by one.
            parts += [with_copies(name, copies)] if name[:1].isalpha() else [name] * copies
        if self.unseen > 0:
            parts.append(f"{self.unseen} unseen")
        return ", ".join(parts) or "empty"


@dataclass(frozen=True)
class Gauge:
    """A track, purse or die, or a word such as the phase."""

    name: str
    value: int | float | str
    owner: int | None = None

    def __str__(self) -> str:
        return f"{self.value:g}" if isinstance(self.value, float) else str(self.value)


@dataclass(frozen=True)
class PieceView:
    """A piece or tile on a board. `face` is None if the seat cannot see what it is."""

    face: Face | None
    owner: int | None = None
    sides: Sequence[str] = ()
    """What a tile shows on each side as it lies, clockwise from the north, or on a hex grid from the north-east."""


@dataclass(frozen=True, kw_only=True)
class SpotView:
    """What lies on a cell or a link. Its `label` tells it from the others of its board."""

    label: str
    owner: int | None = None
    counters: Sequence[int] = ()
    """How many counters each seat has there."""
    neutral: int = 0
    """How many counters lie there that are nobody's."""
    pieces: Sequence[PieceView] = ()
    """From the bottom up."""
    text: str = ""
    """What is printed there."""


@dataclass(frozen=True, kw_only=True)
class CellView(SpotView):
    """A cell, square or place. `x` grows to the east and `y` to the north; on a grid, neighbours lie 1 apart."""

    x: float | None = None
    y: float | None = None


@dataclass(frozen=True, kw_only=True)
class LinkView(SpotView):
    """A link between two cells, which it names by their labels."""

    start: str
    end: str
    length: int = 1
    one_way: bool = False


@dataclass(frozen=True)
class BoardView:
    """A board. Its `shape` is `square`, `hex` (with a corner at the top), `track` or `map`.

    The cells of a track come in order. Where the cells have no `x` and `y`, whatever draws them lays them out.
    """

    name: str
    shape: str
    cells: Sequence[CellView]
    links: Sequence[LinkView] = ()
    loops: bool = False
    owner: int | None = None
    edges: Sequence[int | None] = ()
    """The seats to which a grid's north, east, south and west edge belong, with None for one that is nobody's."""
    counter_name: str = COUNTER
    """What one of its counters is called. The plural adds an s."""
    joined: str = ""
    """The kind of side, if any, whose sides on one tile are joined to each other."""

    def __post_init__(self) -> None:
        if self.shape not in _SHAPES:
            raise InputError(f"The board {self.name!r} has the shape {self.shape!r}. Allowed: {', '.join(_SHAPES)}.")
        if len(self.edges) not in (0, len(EDGES)):
            raise InputError(f"The board {self.name!r} needs a seat or None for each of the edges {', '.join(EDGES)}.")
        labels = {cell.label for cell in self.cells}
        if len(labels) < len(self.cells) or len({link.label for link in self.links}) < len(self.links):
            raise InputError(f"On the board {self.name!r}, two cells or two links have the same label.")
        for link in self.links:
            if link.start not in labels or link.end not in labels:
                raise InputError(f"On the board {self.name!r}, the link {link.label!r} has an end that is no cell.")


@dataclass(frozen=True)
class Spot:
    """Names one cell or link: by its board's name and owner, and its own label."""

    board: str
    label: str
    is_link: bool = False
    owner: int | None = None


@dataclass(frozen=True)
class Scene:
    """Name and owner together tell one zone, one number or one board from the others."""

    zones: Sequence[Zone] = ()
    numbers: Sequence[Gauge] = ()
    boards: Sequence[BoardView] = ()


@dataclass(frozen=True)
class Seen:
    """What one seat witnesses of a move. `Seen()` is a move made in the open."""

    move: bool | str = True
    """True tells the move by its label, and words tell it in their place. False: the seat does not notice a move."""
    lines: Sequence[str] = ()
    """What else the seat sees happen. Details start with two spaces."""
    changes: bool = True
    """Whether the log goes on to list what has changed in the seat's view."""
