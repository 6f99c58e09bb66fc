"""Bonus markers: majority, standard, tile and extra spaces."""

from sim.games.skymines.components import Rules
from sim.games.skymines.rewards import collect
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import NOTHING, SLOTS, Move, Perk, move_of
from sim.kernels import bit_count, kernel, lowest_bit
from sim.records import Array


@kernel
def markers_left(rules: Rules, seat: Seat) -> int:
    return rules.marker_count + seat.perks[Perk.MARKER] - bit_count(seat.occupied)


@kernel
def has_majority(state: State, rules: Rules, seat: Seat, category: int) -> bool:
    """Ties qualify. Those who have dropped out have no face-up cards."""
    best = 1
    for other in range(rules.players):
        best = max(best, state.seats[other].totals[category])
    return seat.totals[category] >= best


@kernel
def list_spaces(state: State, rules: Rules, seat: Seat, moves: Array, count: int) -> int:
    spaces = seat.spaces & ~state.occupied if markers_left(rules, seat) > 0 else 0
    while spaces:
        number = lowest_bit(spaces)
        space = rules.spaces[number]
        if space.cost <= seat.coins and not space.same_track & seat.occupied:
            if space.majority == NOTHING or has_majority(state, rules, seat, space.majority):
                moves[count] = move_of(Move.MARKER, number)
                count += 1
        spaces &= spaces - 1
    return count


@kernel
def place_marker(state: State, rules: Rules, seat: Seat, space: int) -> None:
    state.occupied |= 1 << space
    seat.occupied |= 1 << space
    seat.coins -= rules.spaces[space].cost
    collect(state, rules, seat, rules.spaces[space].reward)


@kernel
def take_back_markers(rules: Rules, seat: Seat) -> None:
    """A marker on a tile space brings its tile along."""
    place = SLOTS
    while seat.occupied:
        tile = rules.spaces[lowest_bit(seat.occupied)].tile
        if tile != NOTHING:
            seat.played[place] = tile
            place += 1
        seat.occupied &= seat.occupied - 1
