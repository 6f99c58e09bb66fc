"""Take turns to drop a disc into a column of an upright grid. The first with four in a straight line wins."""

import bitbalance as bb


class Rules(bb.GameRules):
    columns: int = bb.rule(7, "Columns of the grid", low=1, high=10)
    rows: int = bb.rule(6, "Rows of the grid", low=1, high=10)
    line: int = bb.rule(4, "Discs in a line that win", low=2, high=10)


class Player(bb.Seat):
    has_won: bool


class State(bb.KitState):
    seats: bb.Seats[Player]
    board: bb.Board = bb.square_grid("columns", "rows")


@bb.flow
def play(state: State, rules: Rules) -> None:
    while True:
        for player in state.take_turns():
            cell = player.choose("Drop a disc to {cell}", state.board.landing_cells(), kind="drop")
            if cell == bb.NO_CELL:
                return  # The grid is full, so the game is drawn.
            state.board.claim(cell, player.seat)
            if state.board.longest_line(cell) >= rules.line:
                player.has_won = True
                return


@bb.kernel
def score(state: State, rules: Rules, player: Player) -> int:
    return 1 if player.has_won else 0


GAME = bb.kit_game("Four in a row", State, Rules, flow=play, score=score, players=range(2, 3), unshown=["has_won"])
