"""What the page is told of the user's legal moves: what each says, does and is about."""

import re
from collections.abc import Iterable, Sequence
from typing import TypedDict

from reports.boards.picture import draw_loose_tile, sides_on, spot_key
from sim.interface.faces import SEPARATOR, in_brief
from sim.interface.scene import Face, Spot, Zone
from sim.stepping.moves import Move
from sim.stepping.preview import Preview
from sim.stepping.views import View

CardKey = tuple[int | None, str, str]
"""A card on the screen: the owner and the name of its zone, and its own name."""


class MoveView(TypedDict):
    """A legal move. The page chooses it by its place in the list."""

    label: str
    kind: str
    card: str | None
    cards: list[CardKey]
    """The cards that it uses or is aimed at."""
    card_text: str
    """What the card that it is about says, in brief."""
    explanation: str
    changes: list[str]
    """What it costs and gives."""
    is_uncertain: bool
    uses_chance: bool
    next_prompt: str
    spots: list[str]
    """The cells and links that it names, each as its board's place in the list and its key in the picture."""
    changed_spots: list[str]
    tile: str | None
    """The SVG of the tile that it lays on its first spot, as it will lie."""


def sides_in_sight(view: View) -> set[str]:
    """Returns the kinds of side on all the tiles in a view, which share one set of colours."""
    in_zones = {side for zone in view.zones for face in zone.cards for side in face.sides}
    return in_zones.union(*map(sides_on, view.boards))


def tile_picture(sides: Sequence[str], view: View) -> str:
    """Returns the SVG of a tile that is not on a board, drawn as the boards of this view draw theirs."""
    joined = next((board.joined for board in view.boards if board.joined), "")
    return draw_loose_tile(sides, sides_in_sight(view), joined)


def move_views(view: View, moves: Sequence[Move], previews: Sequence[Preview]) -> list[MoveView]:
    """Returns the moves of the seat whose view this is. `previews` are those of the first so many."""
    describer = _Describer(view)
    padded = [*previews, *[Preview()] * (len(moves) - len(previews))]
    return [describer.move_view(move, preview) for move, preview in zip(moves, padded, strict=True)]


class _Describer:
    """Relates moves to the cards and the boards of one view."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._boards = {(board.name, board.owner): place for place, board in enumerate(view.boards)}
        self._cards = [(zone, face) for zone in view.zones for face in zone.cards if not face.name.isdigit()]
        # The longest name goes first, so that "A Carbon 2" is not also taken for "Carbon 2".
        names = sorted({face.name for _, face in self._cards}, key=len, reverse=True)
        self._any_name = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")

    def move_view(self, move: Move, preview: Preview) -> MoveView:
        cards, tile = self._cards_of(move, preview), self._tile_laid(move, preview)
        texts = [face.text for _, face in cards if face.name == move.card]
        texts = texts or [face.text for _, face in cards if face.name in move.label]
        return MoveView(
            label=move.label,
            kind=move.kind,
            card=move.card,
            cards=list(dict.fromkeys((zone.owner, zone.name, face.name) for zone, face in cards)),
            card_text=SEPARATOR.join(in_brief(texts[0])) if len(set(texts)) == 1 and not tile else "",
            explanation=move.explanation,
            changes=list(preview.changes),
            is_uncertain=preview.is_uncertain,
            uses_chance=preview.uses_chance,
            next_prompt=preview.next_prompt,
            spots=self._spot_keys(move.spots),
            changed_spots=self._spot_keys(spot for spot, _ in preview.spots),
            tile=tile,
        )

    def _cards_of(self, move: Move, preview: Preview) -> list[tuple[Zone, Face]]:
        """Returns the cards that a move names, in the zones where it changes them, or else where the mover has them."""
        named = {move.card, *self._any_name.findall(f"{move.label} {move.explanation}")}
        cards = [(zone, face) for zone, face in self._cards if face.name in named]
        changed = [(zone, face) for zone, face in cards if ((zone.name, zone.owner), face.name) in preview.cards]
        if changed:
            return changed
        if move.card:
            owners = (None, self._view.seat)
            return [(zone, face) for zone, face in cards if face.name == move.card and zone.owner in owners]
        return [(zone, face) for zone, face in cards if face.name in move.label and zone.owner == self._view.seat]

    def _spot_keys(self, spots: Iterable[Spot]) -> list[str]:
        in_sight = (spot for spot in spots if (spot.board, spot.owner) in self._boards)
        return [f"{self._boards[spot.board, spot.owner]} {spot_key(spot.label, spot.is_link)}" for spot in in_sight]

    def _tile_laid(self, move: Move, preview: Preview) -> str | None:
        for spot, contents in preview.spots:
            if spot in move.spots[:1] and contents.pieces and contents.pieces[-1].sides:
                return tile_picture(contents.pieces[-1].sides, self._view)
        return None
