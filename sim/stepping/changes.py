"""The differences between two scenes, in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from sim.interface.scene import Scene, Zone
from sim.play.board_text import changed_spots, title_of
from sim.stepping.fields import UNKNOWN

# A longer value, such as a board, is not printed a second time beside its successor.
_LONGEST_REPEATED = 40


def changes(before: Scene, after: Scene, *, by_card: bool) -> Iterator[str]:
    """Yields a line for each board, number and zone that differs. Without `by_card`, a zone is shown whole."""
    old_boards = {(board.name, board.owner): board for board in before.boards}
    for board in after.boards:
        if spots := changed_spots(old_boards.get((board.name, board.owner)), board):
            yield f"{title_of(board)}: {', '.join(spots.values())}"
    old_numbers = {(gauge.name, gauge.owner): gauge for gauge in before.numbers}
    for gauge in after.numbers:
        earlier = old_numbers.get((gauge.name, gauge.owner))
        if earlier == gauge or gauge.value == UNKNOWN:
            continue
        if earlier is None or earlier.value == UNKNOWN or len(str(earlier)) > _LONGEST_REPEATED:
            yield f"{title_of(gauge)}: {gauge}"
        else:
            yield f"{title_of(gauge)}: {earlier} → {gauge}"
    old_zones = {(zone.name, zone.owner): zone for zone in before.zones}
    for zone in after.zones:
        was = old_zones.get((zone.name, zone.owner))
        # That a shared deck shrinks is told by where its cards go.
        is_only_drawn_from = (
            was and zone.owner is None and not (was.cards or zone.cards) and 0 < zone.unseen < was.unseen
        )
        if was == zone or is_only_drawn_from:
            continue
        # A card that the seat has lost track of may still be there, and one that it first sees may be an old one.
        if was is None or was.unseen or zone.unseen or not by_card or _holds_dice(zone):
            yield f"{title_of(zone)}: {zone}"
        elif moved := [f"{verb} {cards}" for verb, cards in _differences(was, zone) if cards.cards]:
            yield f"{title_of(zone)} {'; '.join(moved)}"


def _holds_dice(zone: Zone) -> bool:
    return bool(zone.cards) and all(face.name.isdigit() and not face.text for face in zone.cards)


def _differences(before: Zone, after: Zone) -> Iterator[tuple[str, Zone]]:
    """Yields what a zone in full sight gained and lost. A card whose note alone has changed is neither."""
    old, new = Counter(before.cards), Counter(after.cards)
    came, went, noted = list((new - old).elements()), list((old - new).elements()), []
    for face in list(came):
        if earlier := next((other for other in went if other.name == face.name), None):
            went.remove(earlier)
            came.remove(face)
            noted.append(face)
    yield "gains", Zone("", came)
    yield "loses", Zone("", [replace(face, note="") for face in went])
    yield "now has", Zone("", noted)
