"""Makes a move only as far as the start of the next turn."""

import contextlib
from typing import Any

from sim.interface.game import Game
from sim.language.kernels import Event, listening


class _NextTurn(BaseException):
    """Stops the move. A game's own `except Exception` does not catch it."""


def apply_until_next_turn(game: Game, state: Any, rules: Any, move: int) -> bool:
    """Makes a move on a spare state, and returns whether it was stopped because a turn began.

    A state that was stopped can be looked at, but not played on.
    """

    def stop_at_next_turn(event: Event) -> None:
        if game.begins_turn and game.begins_turn(event):
            raise _NextTurn

    try:
        with listening(stop_at_next_turn), contextlib.redirect_stdout(None):
            game.apply(state, rules, move)
    except _NextTurn:
        return True
    return False
