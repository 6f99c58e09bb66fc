"""Decks, and the boards where cards lie for sale."""

import numpy as np

from sim.games.age_of_bitcoin.state import EMPTY, MAX_COLUMNS, ROWS, Deck, Display
from sim.language.kernels import kernel
from sim.language.streams import below

_ROW_OF = np.arange(ROWS * MAX_COLUMNS, dtype=np.uint8) % ROWS


@kernel
def fill(deck: Deck, count: int) -> None:
    deck.left = count
    for card in range(count):
        deck.cards[card] = card


@kernel
def discard(deck: Deck, card: int) -> None:
    deck.cards[deck.left + deck.discarded] = card
    deck.discarded += 1


@kernel
def draw(deck: Deck) -> int:
    """A random card, from the discards once the deck is out, or EMPTY."""
    if deck.left == 0:
        deck.left, deck.discarded = deck.discarded, 0
        if deck.left == 0:
            return EMPTY
    drawn, last = below(deck.chance, deck.left), deck.left - 1
    card = deck.cards[drawn]
    deck.cards[drawn] = deck.cards[last]
    deck.cards[last] = deck.cards[last + deck.discarded]
    deck.left = last
    return card


@kernel
def row_of(slot: int) -> int:
    """0 is the bottom row."""
    return int(_ROW_OF[slot])


@kernel
def slide_down(display: Display, slot: int) -> int:
    """Close up the column over a card that has left, and give the slot that is now empty."""
    bottom = slot - row_of(slot)
    for row in range(ROWS - 1):
        display.slots[bottom + row] = display.slots[bottom + row + (bottom + row >= slot)]
    display.slots[bottom + ROWS - 1] = EMPTY
    return bottom + ROWS - 1


@kernel
def replace(display: Display, slot: int) -> None:
    """Slide down and draw a new card, into the lowest gap if an empty deck has left several."""
    gap = slide_down(display, slot)
    while row_of(gap) > 0 and display.slots[gap - 1] == EMPTY:
        gap -= 1
    display.slots[gap] = draw(display.deck)


@kernel
def deal(display: Display) -> None:
    for slot in range(ROWS * display.columns):
        display.slots[slot] = draw(display.deck)


@kernel
def clean_up(display: Display) -> None:
    for column in range(display.columns):
        bottom = column * ROWS
        if display.slots[bottom] != EMPTY:
            discard(display.deck, display.slots[bottom])
            slide_down(display, bottom)
    for slot in range(ROWS * display.columns):
        if display.slots[slot] == EMPTY:
            display.slots[slot] = draw(display.deck)
