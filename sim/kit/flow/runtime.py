"""The records and kernels that a rewritten flow uses as it plays."""

from collections.abc import Sequence
from typing import Annotated, Any

from sim.kit.parts.happenings import Happening
from sim.kit.parts.state import first_of, rest_of
from sim.language.kernels import announce, kernel
from sim.language.records import Array, Int16, Int64, Record
from sim.language.writing import shaped
from sim.support.errors import PlayError

MAX_PICKS = 32
"""The most that one `choose_several` or `choose_up_to` can gather."""


class Frame(Record):
    """The base of a flow's frame. See `sim.language.frames` for the words that come first."""


def frame_of(name: str, variables: Sequence[str]) -> Any:
    """Returns the record that keeps these variables, and `step`: the stop that the function is at, or 0."""
    words = dict.fromkeys(variables, Int64)
    return shaped(Frame, f"Frame[{name}]", **words, step=Int16, _kinds=Annotated[Array, "i4", (len(variables) + 1,)])


class Items(Record):
    """The cards, seats or numbers that a loop has yet to visit, the next one last. Its first word is a frame's."""

    _pile: Int64  # the hidden pile that they lie in, if any
    _kinds: Annotated[Array, "i4", (1,)]
    _eyes: Int64  # who knows them
    size: Int16
    items: Annotated[Array, "i2", (1,)]

    @kernel
    def push(self, item: int) -> None:
        if self.size == len(self.items):
            raise PlayError("a choice of several can gather at most 32")
        self.items[self.size] = item
        self.size += 1

    @kernel
    def pop(self) -> int:
        self.size -= 1
        item = self.items[self.size]
        self.items[self.size] = 0
        return int(item)

    @kernel
    def count(self, item: int) -> int:
        found = 0
        for place in range(self.size):
            found += self.items[place] == item
        return found

    @kernel
    def copy_from(self, source: Any) -> None:
        """Takes a pile's cards, or the faces of dice."""
        self.size = len(source)
        for place in range(self.size):
            self.items[self.size - 1 - place] = source[place]

    @kernel
    def reverse(self) -> None:
        for place in range(self.size // 2):
            other = self.size - 1 - place
            self.items[place], self.items[other] = self.items[other], self.items[place]

    @kernel
    def clear(self) -> None:
        while self.size:
            self.pop()
        self._pile = self._eyes = self._kinds[0] = 0


def items_of(capacity: int) -> Any:
    return shaped(Items, "Items", items=Annotated[Array, "i2", (capacity,)])


@kernel
def come_to_choice(state: Any, seat: int) -> None:
    """Does nothing. It marks the point before a choice's options are looked for, where a position can be arranged."""


@kernel
def begin_turn(state: Any, seats: int) -> None:
    """Makes the first of these seats the active one."""
    state.active = first_of(seats)
    announce(Happening.TURN)


@kernel
def wait_for(state: Any, seat: int, choice: int) -> None:
    state._flow.is_waiting, state._flow.choice = True, choice
    state._flow.turn_seat, state.active = state.active, seat


@kernel
def take_answer(state: Any) -> int:
    """Returns the move that was chosen. From here on the flow runs, and no longer finds its way back."""
    flow = state._flow
    move, flow.answer, flow.is_waiting, flow.choice, flow.turn_seat = flow.answer, 0, False, 0, 0
    return move


@kernel
def deeper(depth: int, max_depth: int) -> int:
    if depth + 1 == max_depth:
        raise PlayError("flows and abilities nest too deeply here. If that can end, give kit_game a larger max_depth")
    return depth + 1


@kernel
def begin_sealing(state: Any, choice: int) -> int:
    """Starts a choice by all at once, and returns the list of the seats that make it."""
    for player in state.seats:
        if player.sealed:
            raise PlayError("all_choose cannot be asked inside the loop of another")
    seats = state._seats_in_turn()
    state._flow.sealed_choice = choice
    state._first_to_seal = first_of(seats) + 1
    return seats


@kernel
def skip_unsealed(state: Any, seats: int) -> int:
    """Returns the list of seats from the first one on that has a sealed move."""
    while seats and state.seats[first_of(seats)].sealed <= 0:
        seats = rest_of(seats)
    return seats


@kernel
def drop_sealed(state: Any) -> None:
    for player in state.seats:
        player.sealed = 0


@kernel
def skip_those_not_in(state: Any, seats: int) -> int:
    """Returns the list of seats from the first one on that is still in; none if the game is over."""
    while seats and not state.is_in(first_of(seats)):
        seats = rest_of(seats)
    return 0 if state.over else seats
