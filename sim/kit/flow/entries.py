"""The kernels by which the engine enters a game's flows: `setup`, `legal`, `apply`, and `use` from a plain kernel."""

from dataclasses import dataclass
from typing import Any

from sim.kit.flow.building import Flows
from sim.kit.offers import WORK_PLACES, offer_nothing
from sim.language.kernels import F, kernel
from sim.language.records import Array
from sim.language.writing import written
from sim.support.errors import PlayError

_SETTING_UP = -1
"""Stands for the move when there is none yet."""
_CANNOT_ASK = (
    "an ability asks for a choice here, where nobody can be asked. If this is in the course of play, mark the function "
    "that calls state.use with @flow, and the kit will say what is in the way"
)


def flow(function: F) -> F:
    """Marks a function that tells a part of the game in the rulebook's order, and may ask players for choices."""
    vars(function)["is_flow"] = True
    return kernel(function)


@kernel
def _nothing_to_set_up(state: Any, rules: Any) -> None:
    """Stands for `setup` in a game whose flow does all of it."""


def whole_game(play: Any, setup: Any = None) -> Any:
    """Returns the outermost flow of a game that is written as the flow `play`."""
    setup = setup or _nothing_to_set_up

    @flow
    def game(state: Any, rules: Any, move: int) -> None:
        setup(state, rules)
        play(state, rules)
        state.over = True

    return game


def one_step(setup: Any, apply: Any) -> Any:
    """Returns the outermost function of a game that is written as moves. It is a flow if any of them may ask."""

    @kernel
    def game(state: Any, rules: Any, move: int) -> None:
        if move == _SETTING_UP:
            setup(state, rules)
        else:
            apply(state, rules, move)

    return game


@dataclass(frozen=True)
class Entries:
    setup: Any
    legal: Any
    """It takes `(state, rules, moves)` and offers moves, as an author's `legal` does."""
    apply: Any
    apply_and_list: Any = None


def entries_of(game: Any, legal: Any, max_moves: int) -> Entries:
    """Returns the ways into `game`, the rewritten outermost flow. `legal` offers the moves while no flow is waiting."""
    room = max_moves + WORK_PLACES

    @kernel
    def set_up(state: Any, rules: Any) -> None:
        game(state, rules, state._flow.no_moves[:0], 0, _SETTING_UP)

    @kernel
    def offer(state: Any, rules: Any, moves: Array) -> None:
        if not state._flow.is_waiting:
            legal(state, rules, moves)
            return
        # The options are worked out as they were when the question came up, so `state.me` is who it was then.
        asked, state.active = state.active, state._flow.turn_seat
        state._flow.is_listing = True
        game(state, rules, moves[:room], 0, _SETTING_UP)
        state.active, state._flow.is_listing = asked, False

    @kernel
    def go_on(state: Any, rules: Any, move: int, moves: Array) -> None:
        if state._flow.is_waiting:
            state._flow.answer, state.active = move, state._flow.turn_seat
        game(state, rules, moves, 0, move)

    @kernel
    def apply(state: Any, rules: Any, move: int) -> None:
        go_on(state, rules, move, state._flow.no_moves[:0])

    @kernel
    def apply_and_list(state: Any, rules: Any, move: int, moves: Array) -> int:
        """A flow must look for an option before it asks. Listing them all then spares a second way there."""
        go_on(state, rules, move, moves[:room])
        return moves[room - 1] if state._flow.is_waiting else 0

    return Entries(set_up, offer, apply, apply_and_list)


def last_resort_of(flows: Flows) -> Any:
    """Returns a kernel that offers to decline. After another's redeal, the seat that is asked may have no option."""
    if not flows.choices.all:
        return offer_nothing
    decline = flows.choices.decline().function
    return written("offer_to_decline(state, rules, moves)", ["decline.offer(moves)"], decline=decline)


def use_without_asking(flows: Flows, use: Any) -> Any:
    """Returns the kernel behind `state.use` in code that is no flow, such as a script."""
    rewritten = flows.kernel_of(use)
    if rewritten is None:
        return use
    function = flows.program.functions[use]
    state, rules, *_ = function.parameters
    others = [parameter for parameter in function.parameters if parameter not in function.fixed()]
    lines = [
        f"was_waiting, {state}._flow.is_waiting = {state}._flow.is_waiting, False",
        f"rewritten({', '.join([state, rules, f'{state}._flow.no_moves[:0]', '0', *others])})",
        f"if {state}._flow.is_waiting: raise PlayError({_CANNOT_ASK!r})",
        f"{state}._flow.is_waiting = was_waiting",
    ]
    return written(f"use({', '.join(function.parameters)})", lines, rewritten=rewritten, PlayError=PlayError)


def sealed_offers(flows: Flows, legal: Any, max_moves: int) -> Any:
    """Returns a kernel that offers the active seat the moves that it may have sealed, wherever the flow has got to."""
    offers = {
        number: kernel for each in flows.flows.values() for number, kernel in each.rewriting.sealed_offers.items()
    }
    arguments = f"state, rules, moves[:{max_moves + WORK_PLACES}]"
    lines = [f"if state._flow.sealed_choice == {number}: return offer{number}({arguments})" for number in offers]
    names = {f"offer{number}": offer for number, offer in offers.items()}
    return written("offer_sealed(state, rules, moves)", [*lines, "legal(state, rules, moves)"], legal=legal, **names)
