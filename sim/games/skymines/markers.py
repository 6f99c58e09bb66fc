"""Bonus markers: majority, standard, tile and extra spaces."""

from sim.games.skymines.components import Rules
from sim.games.skymines.rewards import collect
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import CATEGORIES, NOTHING, SEATS, SLOTS, Move, Perk, move_of
from sim.language.kernels import bit_count, kernel, lowest_bit
from sim.language.records import Array


@kernel
def markers_left(rules: Rules, seat: Seat) -> int:
    return rules.marker_count + seat.perks[Perk.MARKER] - bit_count(seat.occupied)


@kernel
def _has_majority(state: State, seat: Seat, category: int) -> bool:
    """Ties qualify. Those who have dropped out have, like empty seats, no face-up cards."""
    best = 1
    for other in range(SEATS):
        best = max(best, state.seats[other].totals[category])
    return seat.totals[category] >= best


@kernel
def list_spaces(state: State, rules: Rules, seat: Seat, moves: Array, count: int) -> int:
    if markers_left(rules, seat) <= 0:
        return count
    # A bit for each majority that the player has, after one for the spaces that need none.
    spaces, allowed = seat.spaces & ~state.occupied, 1
    for category in range(CATEGORIES):
        allowed |= _has_majority(state, seat, category) << (category + 1)
    while spaces:
        number = lowest_bit(spaces)
        space = rules.spaces[number]
        moves[count] = move_of(Move.MARKER, number)
        count += (space.cost <= seat.coins) & (space.same_track & seat.occupied == 0) & allowed >> (space.majority + 1)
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
