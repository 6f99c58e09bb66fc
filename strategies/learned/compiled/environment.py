"""A game's rules behind one entry point. It is all of the learned player that is compiled for each game."""

import functools
from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from sim.interface.game import MAX_PLAYERS, Game
from sim.language.kernels import kernel
from sim.language.memory import array_at, record_at
from sim.language.records import Array, Int64, Record
from sim.language.streams import Stream, reseed
from sim.native.entry import Entry, entry_point, is_compiled
from sim.play.loop import Lineup, Seating, loop_of, take_seats


class Ask(IntEnum):
    """Each takes a number and an address."""

    APPLY = 0  # a move
    LEGAL = 1  # -, the moves to fill; gives their count
    KIND = 2  # a move
    CARD = 3  # a move
    STANDING = 4  # a seat, the float to fill
    REDEAL = 5  # a seat, a stream
    SET_UP = 6  # a game number, a `Deal`
    SETTLE = 7  # -, a `Result`


class Deal(Record):
    lineup: Int64  # an address
    seating: Seating


class Result(Record):
    win: Annotated[Array, "f8", (MAX_PLAYERS,)]
    score: Annotated[Array, "f8", (MAX_PLAYERS,)]  # the higher the better
    side: Annotated[Array, "i8", (MAX_PLAYERS,)]


@kernel
def lead_in(result: Result, players: int, seat: int) -> float:
    """Returns the mean score of the seat's side, less that of the others."""
    allied_points = other_points = 0.0
    allies = 0
    for other in range(players):
        if result.side[other] == result.side[seat]:
            allied_points, allies = allied_points + result.score[other], allies + 1
        else:
            other_points += result.score[other]
    return allied_points / allies - other_points / max(players - allies, 1)


@functools.cache
def _dispatcher(game: Game) -> Any:
    setup, legal, apply, redeal, standing = game.setup, game.legal, game.apply, game.redeal, game.standing
    move_kind, move_card, settle = game.move_kind, game.move_card, loop_of(game).settle
    max_moves, sign, together = game.max_moves, game.score_sign, bool(game.cooperative)

    class Rows(Record):
        game_row: game.game_row  # type: ignore[name-defined]
        player_rows: Annotated[list[game.player_row], (MAX_PLAYERS,)]  # type: ignore[name-defined]

    @kernel
    def conclude(state: Any, rules: Any, result: Result) -> None:
        rows = Rows()
        settle(state, rules, rows.game_row, rows.player_rows[: rules.players])
        for seat in range(rules.players):
            row = rows.player_rows[seat]
            # A share of a capped game would teach a player who is behind to stall.
            result.win[seat] = 0.0 if rows.game_row.capped else row.win
            result.score[seat] = sign * row.score
            result.side[seat] = 0 if together else row.own_side

    @kernel
    def answer(question: int, state: Any, rules: Any, number: int, address: int) -> int:
        if question == Ask.APPLY:
            apply(state, rules, number)
        elif question == Ask.LEGAL:
            return legal(state, rules, array_at(np.int64, address, max_moves))
        elif question == Ask.KIND:
            return move_kind(state, rules, number)
        elif question == Ask.CARD:
            return move_card(state, rules, number)
        elif question == Ask.STANDING:
            array_at(np.float64, address, 1)[0] = sign * (standing(state, rules, number) + rules._handicaps[number])
        elif question == Ask.REDEAL:
            reseed(state, record_at(Stream, address))
            redeal(state, rules, number, record_at(Stream, address))
        elif question == Ask.SET_UP:
            deal = record_at(Deal, address)
            take_seats(record_at(Lineup, deal.lineup), rules.players, number, deal.seating, state)
            setup(state, rules, deal.seating.character)
        else:
            conclude(state, rules, record_at(Result, address))
        return 0

    return answer


def _arguments(game: Game) -> tuple[Any, ...]:
    return (int, game.state, game.rules, int, int)


def environment_of(game: Game) -> Entry:
    return entry_point(_dispatcher(game), _arguments(game), f"{game.title} for learned players")


def has_environment(game: Game) -> bool:
    """Returns whether `environment_of` has nothing to compile."""
    return is_compiled(_dispatcher(game), _arguments(game))
