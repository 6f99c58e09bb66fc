"""Cards kept as counts with a mask, or as an array, in a record whose fields the game names."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from sim.language.kernels import bits, kernel, lowest_bit
from sim.language.records import Array, Record
from sim.language.streams import Stream, below, shuffle, sort
from sim.language.writing import written

MAX_HEAP = 128
_MOST_COUNTED = 128  # Cards whose numbers span fewer than this are sorted by counting their copies.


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
    """Returns kernels for cards held as `record.<copies>[card]`, with a bit mask of those held and their number."""
    copies, mask, size = (f"record.{name}" for name in (copies, mask, size))
    # Mask by comparison: the last copy to leave clears its bit through `copies == 0`, which is 1 just then.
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
def copy_items(target: Array, source: Array, count: int) -> None:
    for place in range(count):
        target[place] = source[place]


@kernel
def fill_items(items: Array, value: int, count: int) -> None:
    for place in range(count):
        items[place] = value


class Heap(Record):
    """Scratch for a redeal: cards in no order."""

    size: int
    cards: Annotated[Array, "i1", (MAX_HEAP,)]

    @kernel
    def add(self, card: int, copies: int) -> None:
        for _ in range(copies):
            self.cards[self.size] = card
            self.size += 1

    @kernel
    def pick(self, stream: Stream) -> int:
        """Takes a card at random."""
        place = below(stream, self.size)
        self.size -= 1
        card, self.cards[place] = self.cards[place], self.cards[self.size]
        return card


class _Copies(Record):
    by_card: Annotated[Array, "i2", (_MOST_COUNTED,)]


@kernel
def _sort_by_counting(cards: Array, size: int, lowest: int, highest: int) -> None:
    """Sorts without a branch that depends on the cards."""
    copies = _Copies().by_card
    for place in range(size):
        copies[cards[place] - lowest] += 1
        cards[place] = lowest
    # Each card is written where its copies begin. One with no copies is overwritten by the next.
    place = 0
    for card in range(lowest, highest + 1):
        cards[place] = card
        place += copies[card - lowest]
    card = lowest
    for place in range(size):
        card = max(card, cards[place])
        cards[place] = card


@kernel
def shuffle_blind(stream: Stream, cards: Array, size: int) -> None:
    """Shuffles for a redeal, into an order that owes nothing to the true one."""
    if size < 2:
        return
    lowest = highest = int(cards[0])
    for place in range(1, size):
        lowest, highest = min(lowest, int(cards[place])), max(highest, int(cards[place]))
    if highest - lowest < _MOST_COUNTED:
        _sort_by_counting(cards, size, lowest, highest)
    else:
        sort(cards, size)
    shuffle(stream, cards, size)


def listed(*piles: Array) -> list[int]:
    return [card for card, count in enumerate(np.sum(piles, axis=0).tolist()) for _ in range(count)]


def mask_of(copies: Any) -> int:
    return sum(1 << card for card, count in enumerate(copies) if count)
