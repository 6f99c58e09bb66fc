"""The bases of a kit game's state and seats, with all that moves cards and passes the turn."""

from dataclasses import dataclass
from typing import Annotated, Any

from sim.interface.game import NO_CARD, GameState
from sim.kit.boards import pieces as board_pieces
from sim.kit.boards.spots import NOBODY
from sim.kit.parts import memory, piles
from sim.kit.parts.flow_state import FlowState, Frames, only_in_a_flow
from sim.kit.parts.happenings import Happening
from sim.kit.parts.knowledge import MAX_SEATS, Ledger, eyes_of
from sim.kit.parts.series import Series
from sim.language.frames import BITS_PER_PLACE, records_at
from sim.language.kernels import announce, kernel
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import Stream, below
from sim.rules.steps import Do, Scale
from sim.support.errors import PlayError

ALL = -1


class SeatNumber(int):
    """The type of a field, of a move or a record, that names a seat."""


class Seat(Record):
    """The base of what each player has."""

    seat: Int8
    character: Int16
    passed: bool  # skipped until the next round starts
    out: bool  # skipped for good, and cannot win
    sealed: Int64  # one more than a move that waits until all have chosen

    choose = may_choose = may = choose_several = choose_up_to = do_one_of = may_do_one_of = only_in_a_flow


@kernel
def first_of(seats: int) -> int:
    """Returns the first of a list of seats in one number, as `BITS_PER_PLACE` describes it; -1 if it is empty."""
    return (seats & (1 << BITS_PER_PLACE) - 1) - 1


@kernel
def rest_of(seats: int) -> int:
    return seats >> BITS_PER_PLACE


@kernel
def _with_first(seat: int, seats: int) -> int:
    return seats << BITS_PER_PLACE | int(seat) + 1


@dataclass(frozen=True)
class Seats:
    """`Seats[Player]`. It gets its size when the game is put together."""

    player: type[Seat]

    def __class_getitem__(cls, player: type[Seat]) -> Any:
        if not (isinstance(player, type) and issubclass(player, Seat)):
            raise TypeError("write Seats[Player], where Player is a subclass of Seat")
        return Annotated[Series, cls(player)]


class KitState(GameState):
    seats: Seats[Seat]  # type: ignore[type-arg]
    turn_order: Annotated[Array, "i1", (MAX_SEATS,)]
    _places: Annotated[Array, "i1", (MAX_SEATS,)]  # by seat, in the turn order
    _first_to_seal: Int8  # one more than the seat, while sealed choices are being made
    _revealing: Annotated[Array, "i1", (MAX_SEATS,)]
    _ledger: Ledger
    _chance: Stream
    _spent: piles.Spent
    _flow: FlowState
    flow_frames: Frames  # learned players see what a waiting flow keeps, so this field is not private

    all_choose = take_turns = only_in_a_flow
    _reads_the_record = ("surely_in", "maybe_in", "seen_at")  # a script that calls one needs the ledger kept

    @property
    @kernel
    def me(self: Any) -> Any:
        """The player who decides now."""
        return self.seats[self.active]

    @kernel
    def die(self, sides: int = 6) -> int:
        return 1 + below(self._chance, sides)

    @kernel
    def add(self, card: int, pile: Any, copies: int = 1) -> None:
        """Bring copies of a card into the game, in sight of all."""
        piles.add(self._ledger, card, pile, copies)

    @kernel
    def fill(self, pile: Any, rows: Any) -> None:
        """Add every card of a table, as many of each as its column `copies` says, and shuffle."""
        if rows._table != pile._table:
            raise PlayError("a pile is filled from its own table")
        for card in range(len(rows)):
            piles.add(self._ledger, card, pile, rows._copies[card])
        piles.shuffle(self._ledger, pile)

    @kernel
    def shuffle(self, pile: Any) -> None:
        piles.shuffle(self._ledger, pile)

    @kernel
    def draw(self, source: Any, target: Any, count: int = 1, reshuffle: Any = None) -> int:
        """Move up to `count` cards, from the top or, from a hand or bag, at random. Returns the last, or NO_CARD.

        When `source` runs out, the pile `reshuffle` is shuffled into it.
        """
        piles.check_alike(source, target)
        piles.check_apart(source, target)
        drawn = piles.draw(self._ledger, source, target, count)
        if reshuffle is not None:
            if drawn < count:
                piles.refill(self._ledger, source, reshuffle, target)
                drawn += piles.draw(self._ledger, source, target, count - drawn)
        last = target.top if drawn else NO_CARD
        piles.sort_in(self._ledger, target, drawn)
        return last

    @kernel
    def put(self, card: int, source: Any, target: Any, openly: bool = False, bottom: bool = False) -> None:
        """Move a chosen card. Those who see either pile see which; with `openly`, everyone does."""
        piles.check_alike(source, target)
        if self._spent.eyes:
            piles.note_spent(self._spent, card, source, target)
        eyes = self._ledger.everyone if openly else target._eyes
        piles.move_chosen(self._ledger, source, source.index(card), target, eyes)
        piles.settle_top(self._ledger, target, bottom)

    @kernel
    def take(self, place: int, source: Any, target: Any, bottom: bool = False) -> int:
        """Move the card at a place of a deck or pile, counted from 0 at the bottom, and return it."""
        piles.check_alike(source, target)
        if not source._ordered:
            raise PlayError("a hand or a bag has no places; use put for a chosen card, or draw for one at random")
        if not 0 <= place < source.size:
            raise IndexError("the pile has no card at that place")
        piles.move_at(self._ledger, source, place, target, target._eyes)
        card = target.top
        piles.settle_top(self._ledger, target, bottom)
        return card

    @kernel
    def put_all(self, source: Any, target: Any) -> None:
        piles.move_all(self._ledger, source, target)

    @kernel
    def swap(self, first: Any, second: Any) -> None:
        piles.prepare_for(self._ledger, first, second)
        piles.prepare_for(self._ledger, second, first)
        piles.swap(first, second)
        piles.sort_in(self._ledger, first, first.size)
        piles.sort_in(self._ledger, second, second.size)

    @kernel
    def show(self, pile: Any, seat: int = ALL, top: int = ALL) -> None:
        """Let one seat, or all, look at a pile, or at its `top` cards."""
        if top != ALL and not pile._ordered:
            raise PlayError("a hand or a bag has no top; show it whole, or put a card back into it openly")
        eyes = self._ledger.everyone if seat == ALL else eyes_of(seat) & self._ledger.everyone
        piles.show(self._ledger, pile, pile.size if top == ALL else top, eyes)

    @kernel
    def place_piece(self, piece: int, source: Any, board: Any, cell: int, seat: int = NOBODY, turn: int = 0) -> None:
        """Move a piece or tile from a pile onto a cell, as the seat's, and turned so many sides clockwise."""
        board_pieces.place(self._ledger, piece, source, board, cell, seat, turn)

    @kernel
    def lift_piece(self, board: Any, cell: int, target: Any) -> int:
        """Move the top piece of a cell to a pile, and return it."""
        return board_pieces.lift(self._ledger, board, cell, target)

    @kernel
    def show_piece(self, board: Any, cell: int, seat: int = ALL) -> None:
        """Let one seat, or all, look at the top piece of a cell."""
        eyes = self._ledger.everyone if seat == ALL else eyes_of(seat) & self._ledger.everyone
        board_pieces.show(self._ledger, board, cell, eyes)

    @kernel
    def surely_in(self, card: int, pile: Any) -> int:
        """Returns how many copies of a card the active seat has seen, or can count out, to be in the pile."""
        return memory.surely_in(self._ledger, self.active, card, pile)

    @kernel
    def maybe_in(self, card: int, pile: Any) -> int:
        """Returns how many copies of a card are among those that, to the active seat, the pile's unseen ones may be."""
        return memory.maybe_in(self._ledger, self.active, card, pile)

    @kernel
    def seen_at(self, place: int, pile: Any) -> int:
        """Returns the card at a place of a deck if the active seat knows it, or else NO_CARD."""
        return memory.seen_at(self._ledger, self.active, place, pile)

    @kernel
    def pass_on(self: Any, pile: Any, steps: int = 1) -> None:
        """Every player passes their pile of this name `steps` seats to the left, or to the right if negative."""
        self._pass_on(pile._site, steps % len(self.seats))

    @kernel
    def left_of(self: Any, seat: int, steps: int = 1) -> int:
        """The seat so many places round the table, whatever the turn order."""
        return (seat + steps) % len(self.seats)

    @kernel
    def rivals_of(self: Any, player: Any) -> Any:
        """Returns the other players who are not out, from the player's left on, for a `for` loop or a choice."""
        return records_at(self.seats.each, self._rival_seats(player))

    @kernel
    def _rival_seats(self: Any, player: Any) -> int:
        seats = 0
        for steps in range(len(self.seats) - 1, 0, -1):
            seat = self.left_of(player.seat, steps)
            if not self.seats[seat].out:
                seats = _with_first(seat, seats)
        return seats

    @kernel
    def _seats_in_turn(self: Any) -> int:
        """Returns the list of the seats that are in, in turn order."""
        seats = 0
        for place in range(len(self.seats) - 1, -1, -1):
            if self.is_in(self.turn_order[place]):
                seats = _with_first(self.turn_order[place], seats)
        return seats

    @kernel
    def is_in(self: Any, seat: int) -> bool:
        return not (self.seats[seat].passed or self.seats[seat].out)

    @kernel
    def players_in(self: Any) -> int:
        count = 0
        for seat in range(len(self.seats)):
            count += self.is_in(seat)
        return count

    @kernel
    def next_turn(self: Any) -> bool:
        """Make the next player who is in the active one. Returns whether that began a new lap of the turn order."""
        place, lapped = self._places[self.active], False
        for _ in range(len(self.seats)):
            place += 1
            if place == len(self.seats):
                place, lapped = 0, True
            if self.is_in(self.turn_order[place]):
                break
        self.active = self.turn_order[place]
        announce(Happening.TURN)
        return lapped

    @kernel
    def start_round(self: Any, first: int = ALL) -> None:
        """Bring back those who passed, turn the order so that `first` leads, and make the leader active."""
        for player in self.seats:
            player.passed = False
        for _ in range(0 if first == ALL else self._places[self.seats[first].seat]):
            self.go_last(self.turn_order[0])
        self.active = self.turn_order[len(self.seats) - 1]
        self.next_turn()

    @kernel
    def go_last(self: Any, seat: int) -> None:
        """Move a seat to the end of the turn order. Doing so for each seat in turn sets any order."""
        last = len(self.seats) - 1
        for place in range(self._places[self.seats[seat].seat], last):
            self.turn_order[place] = self.turn_order[place + 1]
            self._places[self.turn_order[place]] = place
        self.turn_order[last], self._places[seat] = seat, last

    @kernel
    def reverse(self: Any) -> None:
        """Play goes the other way round; the leader stays."""
        for place in range(len(self.seats) - 2, 0, -1):
            self.go_last(self.turn_order[place])

    @kernel
    def use(self: Any, rules: Any, ability: Any, player: Any, trigger: int = ALL) -> None:
        """Carry out for the player, in order, an ability's effects: all, or those with this trigger."""
        self._use(rules, ability, player, trigger)

    @kernel
    def total(self: Any, rules: Any, ability: Any, player: Any, trigger: int = ALL) -> int:
        """The sum of the amounts that the player gets with no choice made, as things stand. Changes nothing."""
        found, failed, at = 0, 0, 0
        while at < ability.count:
            step, following = ability.effects[at], at + 1
            is_due = (trigger == ALL or step.trigger == trigger) and not step.by_target
            if is_due and (step.do == Do.EFFECT or step.do == Do.IF) and step.scale == Scale.ONCE:
                failed = self._ruled_out(rules, player, ability, at, failed)
                if (failed >> at) & 1:
                    following = max(following, step.end)
                elif step.do == Do.EFFECT:
                    found += self._size_of(rules, player, step, 0)
            else:
                following = max(following, step.end)
            at = following
        return found


@kernel
def take_places(state: Any, players: int, characters: Array) -> None:
    state.seats._size = players
    for seat in range(players):
        state.seats[seat].seat, state.seats[seat].character = seat, characters[seat]
        state.turn_order[seat] = state._places[seat] = seat
        state._ledger.everyone |= eyes_of(seat)
