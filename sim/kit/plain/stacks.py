"""Cards kept as counts with a mask, or as an array, in a record whose fields the game names."""

from typing import Any, NamedTuple

from sim.kit.writing import written
from sim.language.kernels import bits, kernel, lowest_bit
from sim.language.records import Array
from sim.language.streams import Stream, below, shuffle, sort


class Counted(NamedTuple):
    add: Any
    """(record, card)"""
    remove: Any
    """(record, card)"""
    take_first: Any
    """(record) -> the lowest card, removed"""
    take_at_random: Any
    """(record, mask, stream) -> one of the cards in the mask, removed; each copy is as likely"""


def counted(copies: str, mask: str, size: str) -> Counted:
    """Kernels for cards held as `record.<copies>[card]`, with a bit mask of those held and their number."""
    copies, mask, size = (f"record.{name}" for name in (copies, mask, size))
    add = written("add(record, card)", [f"{copies}[card] += 1", f"{mask} |= 1 << card", f"{size} += 1"])
    remove = written(
        "remove(record, card)", [f"{copies}[card] -= 1", f"{mask} ^= int({copies}[card] == 0) << card", f"{size} -= 1"]
    )

    def taking(header: str, choice: str) -> Any:
        lines = [f"card = {choice}", "remove(record, card)", "return card"]
        return written(header, lines, remove=remove, lowest_bit=lowest_bit, pick=pick_by_copies)

    take_first = taking("take_first(record)", f"lowest_bit({mask})")
    take_at_random = taking("take_at_random(record, among, stream)", f"pick({copies}, among, stream)")
    return Counted(add, remove, take_first, take_at_random)


@kernel
def pick_by_copies(copies: Array, among: int, stream: Stream) -> int:
    total = 0
    for card in bits(among):
        total += copies[card]
    left = below(stream, total)
    for card in bits(among):
        left -= copies[card]
        if left < 0:
            return card
    return -1


@kernel
def stack_copies(cards: Array, size: int, card: int, copies: int) -> int:
    """Lay copies of a card on the first `size` cards, and return the new size."""
    for place in range(size, size + copies):
        cards[place] = card
    return size + max(0, copies)


@kernel
def take_at_random(cards: Array, size: int, stream: Stream) -> int:
    """One of the first `size` cards. The last fills its place; the caller counts one less."""
    place = below(stream, size)
    card, cards[place] = cards[place], cards[size - 1]
    return card


@kernel
def shuffle_blind(stream: Stream, cards: Array, size: int, end: int) -> None:
    """For a redeal: an order that owes nothing to the true one, and no trace of the cards drawn from up to `end`."""
    sort(cards, size)
    shuffle(stream, cards, size)
    for place in range(size, end):
        cards[place] = 0


def listed(copies: Array) -> list[int]:
    return [card for card, count in enumerate(copies.tolist()) for _ in range(count)]


def mask_of(copies: Any) -> int:
    return sum(1 << card for card, count in enumerate(copies) if count)
