"""Games whose position is arranged by name, as a worked example and `start` give it."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from types import FrameType
from typing import Any

from sim.kit.arranging.handlers import arrange_parts
from sim.kit.arranging.parts import Position, about, items_of, seat_of, split_off, whole
from sim.kit.arranging.pieces import MOST_SIDES
from sim.kit.flow.runtime import come_to_choice
from sim.kit.parts.state import KitState
from sim.language.records import pack
from sim.play.playthrough import Playthrough
from sim.play.seated import Seated
from sim.positions.calls import before_each_call
from sim.positions.rolls import loaded_dice
from sim.stepping.moment import Moment
from sim.support.errors import InputError, fold

TO_MOVE = "to_move"
NEXT_ROLLS = "next_rolls"
OPENING_ROLLS = "opening_rolls"
_KEYS = (TO_MOVE, NEXT_ROLLS, OPENING_ROLLS)


@dataclass(frozen=True)
class Way:
    """The set-up or a move, which can be played again with the same result."""

    play: Callable[[], Playthrough]
    rolls: tuple[int, ...] = ()
    move: int | None = None
    mover: int | None = None

    @classmethod
    def of_move(cls, before: Moment, move: int) -> "Way":
        def play() -> Playthrough:
            branch = before.branch()
            branch.apply(move)
            return branch

        return cls(play, before.rolls, move, int(before.state.active))

    @classmethod
    def staying_at(cls, moment: Moment) -> "Way":
        return cls(moment.branch, moment.rolls, moment.move)

    def follow(self) -> Moment:
        rolls = list(self.rolls)
        with loaded_dice(rolls) if rolls else contextlib.nullcontext():
            play = self.play()
        return Moment(play, self.move, rolls=tuple(rolls))


def first_moment(match: Seated, number: int, given: Mapping[str, Any] | None = None) -> Moment:
    """Returns game `number` at its first decision, arranged as `given` says."""
    if not given:
        return Moment(Playthrough(match, number))
    opening, given = split_off(given, (OPENING_ROLLS,))
    set_up = Way(partial(Playthrough, match, number), _faces(opening, OPENING_ROLLS))
    if set_up.rolls and (unrolled := len(set_up.follow().rolls)):
        raise InputError(f"The game comes to its first decision with {unrolled} of the {OPENING_ROLLS} not rolled.")
    return arranged(set_up, given)


def after_move(moment: Moment, move: int) -> Moment:
    return Way.of_move(moment, move).follow()


def arranged(way: Way, given: Mapping[str, Any]) -> Moment:
    """Returns the moment that follows, changed as `given` says. Raises InputError if that makes no sense."""
    special, parts = split_off(given, _KEYS)
    if OPENING_ROLLS in special:
        raise InputError(f"{OPENING_ROLLS} belongs to the first position. Here, give {NEXT_ROLLS}.")
    moment = _with_parts(way, parts, _faces(special, NEXT_ROLLS))
    moment.play.events = []
    if TO_MOVE in special:
        with about(TO_MOVE):
            _pass_turn(moment.state, seat_of(special[TO_MOVE], moment.play.rules.players))
    _check_position(moment.play)
    return moment


def _with_parts(way: Way, parts: Mapping[str, Any], new_rolls: tuple[int, ...]) -> Moment:
    """Returns the moment that follows, with its parts arranged.

    A flow skips a choice that has no options, so where it stops may depend on the very cards that are to be replaced.
    The way is therefore played again, and arranged just before the flow looks for the options of one of its choices.
    """
    seats_asked: list[int] = []
    with before_each_call(come_to_choice, lambda frame: seats_asked.append(frame.f_locals["seat"])):
        moment = way.follow()
    if not moment.play.running:
        raise InputError("The game is over, so nothing can be arranged.")

    def arrange(state: Any, rolls: list[int]) -> None:
        arrange_parts(Position(state, moment.play.rules, moment.match.ruleset), parts, _KEYS)
        rolls.extend(new_rolls)

    if not (seats_asked and _waits_in_a_flow(moment.state)):
        rolls = list(moment.rolls)
        arrange(moment.state, rolls)
        return Moment(moment.play, way.move, rolls=tuple(rolls), is_arranged=True)

    seat, present = seats_asked[-1], len(seats_asked)
    first = present
    while first > 1 and seats_asked[first - 2] == seat:
        first -= 1
    if way.mover is None:
        # Before the first decision, any seat that is given something may have had a choice skipped, such as a reaction.
        named = set(map(fold, parts))
        skipped = [choice for choice in range(1, first) if fold(f"seat{seats_asked[choice - 1] + 1}") in named]
        usual = first
    elif seat == way.mover:
        skipped, usual = list(range(first, present)), present
    else:
        skipped, usual = [], first
    # The game goes back to a skipped choice only if the arrangement gives it options.
    for choice in skipped:
        found, choices = _arranged_at(choice, way, arrange)
        if choices == choice and _waits_in_a_flow(found.state):
            return found
    return _arranged_at(usual, way, arrange)[0]


def _arranged_at(choice: int, way: Way, arrange: Callable[[Any, list[int]], None]) -> tuple[Moment, int]:
    """Arranges at this choice of the way, counted from 1. Returns the next moment, and how many choices led to it."""
    choices, rolls = 0, list(way.rolls)

    def on_choice(frame: FrameType) -> None:
        nonlocal choices
        choices += 1
        if choices == choice:
            arrange(frame.f_locals["state"], rolls)

    with before_each_call(come_to_choice, on_choice), loaded_dice(rolls):
        play = way.play()
    return Moment(play, way.move, rolls=tuple(rolls), is_arranged=True), choices


def _waits_in_a_flow(state: Any) -> bool:
    return isinstance(state, KitState) and bool(state._flow.is_waiting)


def _faces(given: Mapping[str, Any], key: str) -> tuple[int, ...]:
    with about(key):
        return tuple(whole(face, 1, MOST_SIDES, "a face") for face in items_of(given.get(key, [])))


def _pass_turn(state: Any, seat: int) -> None:
    if seat == state.active:
        return
    if _waits_in_a_flow(state):
        raise InputError(
            f"the flow of the game asks seat {state.active + 1} here. Make the moves that lead to seat {seat + 1}'s "
            "turn, and give its position in a further step, under [[example.then]]."
        )
    if issubclass(type(state), KitState) and state.seats[seat].sealed:
        raise InputError(f"seat {seat + 1} has sealed its choice already.")
    state.active = seat


def _check_position(play: Playthrough) -> None:
    try:
        pack(play.state)
    except OverflowError as error:
        raise InputError(f"{error}.") from None
    if breaches := list(play.game.audit(play.state, play.rules)):
        raise InputError(f"The game's own audit refuses this position: {'; '.join(breaches)}.")
    if play.running and not play.legal():
        raise InputError(f"In this position seat {play.state.active + 1} is to move, but has no legal move.")
