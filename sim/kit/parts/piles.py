"""Piles of cards. A pile answers questions itself; cards move through the state, which keeps the ledger.

A hand or a bag has no order, so its cards are kept sorted by row. Any other order would tell how they came there.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any

from sim.interface.game import NO_CARD
from sim.kit.parts import knowledge
from sim.kit.parts.happenings import Happening
from sim.kit.parts.knowledge import LANE, ROW_BITS
from sim.kit.rows import Row
from sim.language import streams
from sim.language.kernels import announce, kernel
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import Stream, below
from sim.language.writing import shaped
from sim.support.capacities import CARDS, Outgrown
from sim.support.errors import PlayError

ROW = (1 << ROW_BITS) - 1
_MOST_SPENT = 16  # different cards in one move


class SeenBy(Enum):
    """Who may look at a component. It stands after the `=` of a field: `hand: Deck[Card] = SeenBy.OTHERS`."""

    EVERYONE = "everyone"
    OWNER = "its owner"
    OTHERS = "all but its owner"
    NOBODY = "nobody"


@dataclass(frozen=True)
class Shape:
    table: type[Row]
    seen_by: SeenBy
    ordered: bool


class Cards(Record):
    """The base of every pile. A card is the number of its row in the pile's table."""

    size: Int16
    top: Int16  # NO_CARD if the pile is empty
    copies: Annotated[Array, "i2", (1,)]
    _cards: Annotated[Array, "i2", (1,)]  # from the bottom; a copy of the ledger's faces
    _tokens: Annotated[Array, "i2", (1,)]
    _eyes: Int64
    _ordered: bool
    _takes_spent: bool  # a card that comes here from a hand has been spent
    _table: Int8
    _site: Int16  # which of the game's declarations it is
    _chance: Stream
    _listed = ("_cards", "size")

    @kernel
    def __len__(self) -> int:
        return int(self.size)

    @kernel
    def __contains__(self, card: int) -> bool:
        return self.count(card) > 0

    @kernel
    def __getitem__(self, place: int) -> int:
        if not -self.size <= place < self.size:
            raise IndexError("the pile has no card at that place")
        return int(self._cards[place + self.size if place < 0 else place])

    def __iter__(self) -> Iterator[int]:
        return iter(self._cards[: self.size].tolist())

    @kernel
    def count(self, card: int) -> int:
        return int(self.copies[card]) if card != NO_CARD else 0

    @kernel
    def index(self, card: int) -> int:
        """The place of the topmost copy, from 0 at the bottom."""
        for place in range(self.size - 1, -1, -1):
            if self._cards[place] == card:
                return place
        raise PlayError("the pile does not hold that card")

    @kernel
    def _refuse_more(self) -> None:
        raise PlayError("the game has more cards than fit; raise max_cards in the class of their table, or take it out")


class _GrowingCards(Cards):
    """A pile of a table whose class leaves `max_cards` to us."""

    @kernel
    def _refuse_more(self) -> None:
        raise Outgrown("the game has more cards than it was loaded with room for")


@functools.cache
def _cards_of(table: type[Row]) -> Any:
    places = Annotated[Array, "i2", (table.max_cards,)]
    copies = Annotated[Array, "i2", (table.max_rows,)]
    base = _GrowingCards if CARDS in table._growing else Cards
    return shaped(base, f"Pile[{table.__name__}]", copies=copies, _cards=places, _tokens=places)


class _Declared(Cards):
    """What a game writes: `Deck[Card]`. All the piles of one table are one record, so they share compiled code."""

    seen_by, ordered = SeenBy.EVERYONE, True

    def __class_getitem__(cls, table: type[Row]) -> Any:
        if not (isinstance(table, type) and issubclass(table, Row)):
            raise TypeError(f"write {cls.__name__}[Card], where Card is a subclass of Row")
        return Annotated[_cards_of(table), Shape(table, cls.seen_by, cls.ordered)]


class Pile(_Declared):
    """Face up and in order: discards, a market, a trick, a tableau."""


class Deck(_Declared):
    """Face down and in order."""

    seen_by = SeenBy.NOBODY


class Hand(_Declared):
    """Seen by its owner, and in no order."""

    seen_by, ordered = SeenBy.OWNER, False


class Bag(_Declared):
    """Seen by nobody, and in no order."""

    seen_by, ordered = SeenBy.NOBODY, False


@kernel
def set_up(pile: Any, table: int, site: int, eyes: int, ordered: bool, takes_spent: bool) -> None:
    pile.top, pile._table, pile._site, pile._eyes = NO_CARD, table, site, eyes
    pile._ordered, pile._takes_spent = ordered, takes_spent


class Spent(Record):
    """The different cards that one seat has spent, while a move is tried on a copy of the state."""

    eyes: Int64  # that seat's, or 0 in a game that is really played
    size: Int16
    faces: Annotated[Array, "i2", (_MOST_SPENT,)]


@kernel
def note_spent(spent: Spent, card: int, source: Any, target: Any) -> None:
    if source._eyes == spent.eyes and target._takes_spent and spent.size < _MOST_SPENT:
        face = source._table << ROW_BITS | card
        for place in range(spent.size):
            if spent.faces[place] == face:
                return
        spent.faces[spent.size] = face
        spent.size += 1


@kernel
def _note_top(pile: Any) -> None:
    pile.top = pile._cards[pile.size - 1] if pile.size else NO_CARD


@kernel
def _exchange(ledger: Any, pile: Any, first: int, second: int) -> None:
    pile._cards[first], pile._cards[second] = pile._cards[second], pile._cards[first]
    knowledge.exchange(ledger, pile._tokens[first], pile._tokens[second])


@kernel
def sort_in(ledger: Any, pile: Any, arrived: int) -> None:
    """Sort the top `arrived` cards of a hand or bag in among the others. A pile that has an order stays as it is."""
    if pile._ordered:
        return
    for end in range(pile.size - arrived, pile.size):
        # Every card is compared, since where one belongs is hard for a processor to predict.
        arriving = carried = pile._cards[end]
        place = 0
        for lower in range(end):
            card = pile._cards[lower]
            place += card <= arriving
            pile._cards[lower], carried = min(card, carried), max(card, carried)
        pile._cards[end] = carried
        knowledge.move_along(ledger, pile._tokens, end, place)
    _note_top(pile)


@kernel
def _lift(ledger: Any, pile: Any, place: int) -> None:
    """Bring the card at a place to the top, and close the gap."""
    top, lifted = pile.size - 1, pile._cards[place]
    for lower in range(place, top):
        pile._cards[lower] = pile._cards[lower + 1]
    pile._cards[top] = lifted
    knowledge.move_along(ledger, pile._tokens, place, top)


@kernel
def _carry(source: Any, place: int, target: Any, to: int) -> None:
    announce(Happening.CARRYING, source, place, target)
    token, card = source._tokens[place], source._cards[place]
    source.copies[card] -= 1
    target.copies[card] += 1
    target._cards[to], target._tokens[to] = card, token


@kernel
def _resize(source: Any, target: Any, carried: int) -> None:
    source.size -= carried
    target.size += carried
    _note_top(source)
    _note_top(target)


@kernel
def _move_top(source: Any, target: Any) -> None:
    top = source.size - 1
    source.size = top  # first, since the two may be one pile
    _carry(source, top, target, target.size)
    target.size += 1
    _resize(source, target, 0)


@kernel
def check_alike(source: Any, target: Any) -> None:
    if source._table != target._table:
        raise PlayError("cards move only between piles of the same table")


@kernel
def check_apart(source: Any, target: Any) -> None:
    if source._site == target._site and source._chance.counter == target._chance.counter:
        raise PlayError("a pile cannot be drawn into itself; to move its top card, use take")


@kernel
def _cards_in_game(ledger: Any, table: int) -> int:
    found = 0
    for token in range(ledger.size):
        found += ledger.faces[token] >> ROW_BITS == table
    return found


@kernel
def add(ledger: Any, card: int, pile: Any, copies: int) -> None:
    if card < 0:
        raise PlayError("there is no such card")
    # Any pile has room for all the cards of its table, so only this test is needed, and none when they move.
    if ledger.size + copies > len(pile._cards) and _cards_in_game(ledger, pile._table) + copies > len(pile._cards):
        pile._refuse_more()
    announce(Happening.ADDING, card, pile, copies)
    for _ in range(copies):
        ledger.faces[ledger.size] = pile._table << ROW_BITS | card
        pile._cards[pile.size], pile._tokens[pile.size] = card, ledger.size
        pile.copies[card] += 1
        pile.size, pile.top = pile.size + 1, card
        ledger.size += 1
    sort_in(ledger, pile, copies)


@kernel
def move_at(ledger: Any, source: Any, place: int, target: Any, eyes: int) -> None:
    """Move the card at a place that everyone knows. `eyes` see its face."""
    _lift(ledger, source, place)
    knowledge.see(ledger, source._tokens[source.size - 1], eyes)
    _move_top(source, target)


@kernel
def _lift_chosen(ledger: Any, source: Any, place: int, eyes: int) -> None:
    """Bring to the top the card at a place that only those who see the pile know. `eyes` see its face."""
    tokens, blind = source._tokens[: source.size], ledger.everyone & ~source._eyes
    confused = blind if source._ordered else blind & ~eyes
    if confused:
        knowledge.mix(ledger, tokens, confused)
    _lift(ledger, source, place)
    if source._ordered:
        knowledge.see(ledger, tokens[len(tokens) - 1], eyes)
    else:
        knowledge.see_one_of(ledger, tokens, tokens[len(tokens) - 1], blind & eyes)


@kernel
def move_chosen(ledger: Any, source: Any, place: int, target: Any, eyes: int) -> None:
    """Move the card at a place that only those who see the pile know. `eyes` see its face."""
    _lift_chosen(ledger, source, place, eyes)
    _move_top(source, target)


@kernel
def take_out(ledger: Any, source: Any, place: int, eyes: int) -> int:
    """As `move_chosen`, for a card that goes to no pile. Returns its token."""
    _lift_chosen(ledger, source, place, eyes)
    source.size -= 1
    source.copies[source._cards[source.size]] -= 1
    _note_top(source)
    return int(source._tokens[source.size])


@kernel
def put_in(ledger: Any, target: Any, card: int, token: int) -> None:
    """Add to a pile a card that comes from no pile."""
    knowledge.see(ledger, token, target._eyes)
    target._cards[target.size], target._tokens[target.size] = card, token
    target.copies[card] += 1
    target.size, target.top = target.size + 1, card
    sort_in(ledger, target, 1)


@kernel
def draw(ledger: Any, source: Any, target: Any, count: int) -> int:
    """Returns how many cards there were to draw. They lie on top of the target, yet to be sorted in."""
    count = max(0, min(count, source.size))
    if source._ordered:
        top, size = source.size - 1, target.size
        knowledge.see_each(ledger, source._tokens[top + 1 - count : top + 1], target._eyes)
        for step in range(count):
            _carry(source, top - step, target, size + step)
        _resize(source, target, count)
    else:
        for _ in range(count):
            move_chosen(ledger, source, below(source._chance, source.size), target, target._eyes)
    return count


@kernel
def refill(ledger: Any, source: Any, discards: Any, target: Any) -> None:
    """`source` has run out while cards were being drawn to `target`."""
    if target.size and not target._ordered:
        # What a hand holds of the old deck can often be counted out. Doing so now spares a search for each card.
        knowledge.count_out(ledger, target._tokens[: target.size])
    move_all(ledger, discards, source)
    shuffle(ledger, source)


@kernel
def settle_top(ledger: Any, pile: Any, bottom: bool) -> None:
    """Put a card that has just arrived where it belongs: sorted into a hand or bag, or at the bottom if asked."""
    if not pile._ordered:
        sort_in(ledger, pile, 1)
    elif bottom:
        for place in range(pile.size - 1, 0, -1):
            _exchange(ledger, pile, place, place - 1)
        _note_top(pile)


@kernel
def _shuffle_unseen_by(ledger: Any, pile: Any, eyes: int) -> None:
    cards, tokens = pile._cards[: pile.size], pile._tokens[: pile.size]
    if knowledge.mix(ledger, tokens, eyes):
        streams.shuffle(pile._chance, cards, len(cards))
        for place in range(0 if ledger.is_idle else len(cards)):
            ledger.faces[tokens[place]] = pile._table << ROW_BITS | cards[place]
    else:
        for last in range(len(cards) - 1, 0, -1):
            _exchange(ledger, pile, last, below(pile._chance, last + 1))
    _note_top(pile)


@kernel
def shuffle(ledger: Any, pile: Any) -> None:
    blind = ledger.everyone & ~pile._eyes
    if pile._ordered:
        _shuffle_unseen_by(ledger, pile, blind)
    else:
        knowledge.mix(ledger, pile._tokens[: pile.size], blind)


@kernel
def show(ledger: Any, pile: Any, count: int, eyes: int) -> None:
    """Show the top `count` cards of an ordered pile, or all of an unordered one."""
    if not pile._ordered:
        knowledge.see_all(ledger, pile._tokens[: pile.size], eyes)
    else:
        knowledge.see_each(ledger, pile._tokens[max(0, pile.size - count) : pile.size], eyes)


@kernel
def see_own(ledger: Any, pile: Any) -> None:
    show(ledger, pile, pile.size, pile._eyes)


@kernel
def prepare_for(ledger: Any, source: Any, target: Any) -> None:
    """All the cards are about to go to `target`. Cards in no order get one by a shuffle."""
    check_alike(source, target)
    if target._eyes & ~source._eyes:
        show(ledger, source, source.size, target._eyes & ~source._eyes)
    if target._ordered and not source._ordered and target._eyes != ledger.everyone:
        _shuffle_unseen_by(ledger, source, ledger.everyone & ~target._eyes)


@kernel
def move_all(ledger: Any, source: Any, target: Any) -> None:
    prepare_for(ledger, source, target)
    count, source.size = source.size, 0
    size = target.size
    for place in range(count):
        _carry(source, place, target, size + place)
    target.size = size + count
    _resize(source, target, 0)
    sort_in(ledger, target, count)


@kernel
def swap(first: Any, second: Any) -> None:
    """Exchange the contents, and show them to nobody."""
    for place in range(first.size):
        first.copies[first._cards[place]] -= 1
        second.copies[first._cards[place]] += 1
    for place in range(second.size):
        second.copies[second._cards[place]] -= 1
        first.copies[second._cards[place]] += 1
    for place in range(max(first.size, second.size)):
        mine, theirs = first._cards[place] * (place < first.size), second._cards[place] * (place < second.size)
        first._cards[place], second._cards[place] = theirs, mine
        first._tokens[place], second._tokens[place] = second._tokens[place], first._tokens[place]
    first.size, second.size = second.size, first.size
    first.top, second.top = second.top, first.top
    announce(Happening.SWAPPED, first, second)


@kernel
def before_redeal(ledger: Any, pile: Any, seat: int) -> None:
    if not pile._ordered and not pile._eyes & knowledge.eyes_of(seat):
        knowledge.arrange(ledger, pile._tokens[: pile.size], LANE * seat)


@kernel
def after_redeal(ledger: Any, pile: Any, seat: int) -> None:
    for place in range(pile.size):
        pile.copies[pile._cards[place]] -= 1
        pile._cards[place] = ledger.faces[pile._tokens[place]] & ROW
        pile.copies[pile._cards[place]] += 1
        knowledge.forget_for_others(ledger, pile._tokens[place], seat, pile._eyes)
    # Above the top lie traces of the cards that have left.
    for place in range(pile.size, len(pile._cards)):
        pile._cards[place] = 0
    _note_top(pile)
    sort_in(ledger, pile, pile.size)
