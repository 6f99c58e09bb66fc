"""Decks, and the boards where cards lie for sale."""

from sim.games.age_of_bitcoin.state import EMPTY, ROWS, Deck, Display
from sim.kernels import kernel
from sim.streams import below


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
    drawn = below(deck.chance, deck.left)
    card = deck.cards[drawn]
    deck.left -= 1
    deck.cards[drawn] = deck.cards[deck.left]
    deck.cards[deck.left] = deck.cards[deck.left + deck.discarded]
    return card


@kernel
def row_of(slot: int) -> int:
    """0 is the bottom row."""
    return slot % ROWS


@kernel
def slot_of(display: Display, card: int) -> int:
    slot = 0
    while display.slots[slot] != card:
        slot += 1
    return slot


@kernel
def slide_down(display: Display, slot: int) -> None:
    """Close up the column over a card that has left."""
    top = slot - row_of(slot) + ROWS - 1
    for lower in range(slot, top):
        display.slots[lower] = display.slots[lower + 1]
    display.slots[top] = EMPTY


@kernel
def replenish(display: Display) -> None:
    for slot in range(ROWS * display.columns):
        if display.slots[slot] == EMPTY:
            display.slots[slot] = draw(display.deck)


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
    replenish(display)
