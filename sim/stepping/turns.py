"""Makes a move only as far as the start of the next turn."""

import contextlib
from typing import Any

from sim.interface.game import Game
from sim.language.kernels import Event, listening, public_line


class _NextTurn(BaseException):
    """Stops the move. A game's own `except Exception` does not catch it."""


def ends_move(game: Game, event: Event) -> bool:
    """Returns whether an event begins a turn or is a heading, so that what follows is not the move's doing."""
    if line := public_line(event):
        return line.is_heading
    return bool(game.begins_turn and game.begins_turn(event))


def apply_until_next_turn(game: Game, state: Any, rules: Any, move: int) -> bool:
    """Makes a move on a spare state, and returns whether it was stopped by a new turn or a heading.

    A state that was stopped can be looked at, but not played on.
    """

    def stop_at_next_turn(event: Event) -> None:
        if ends_move(game, event):
            raise _NextTurn

    try:
        with listening(stop_at_next_turn), contextlib.redirect_stdout(None):
            game.apply(state, rules, move)
    except _NextTurn:
        return True
    return False
