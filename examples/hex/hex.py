"""Take turns to place a stone on a rhombus of hexes. The first to join their two edges with a chain of stones wins.

The first player joins south to north, and the second west to east. A full board always has such a chain.
"""

import bitbalance as bb

FIRST_SEAT = 0


class Rules(bb.GameRules):
    size: int = bb.rule(7, "Cells along each edge", low=2, high=11)
    swap: bool = bb.rule(False, "Whether the second player may take over the first stone instead of answering it")


class Player(bb.Seat):
    has_won: bool


class State(bb.KitState):
    seats: bb.Seats[Player]
    board: bb.Board = bb.hex_grid("size", "size", edges={"south": 0, "north": 0, "west": 1, "east": 1})


@bb.flow
def play(state: State, rules: Rules) -> None:
    while not state.over:
        for player in state.take_turns():
            player.do_one_of(
                place.of(state.board.free_cells()),
                swap.of(where=lambda: rules.swap and answers_first_stone(state)),
                prompt="Join your edges: south and north for the first player, west and east for the second.",
            )


@bb.move("Place a stone on {cell}")
def place(state: State, rules: Rules, cell: bb.Cell) -> None:
    state.board.claim(cell, state.me.seat)
    if joins_edges(state, cell):
        state.me.has_won = True
        state.over = True


@bb.move("Take over the first stone")
def swap(state: State, rules: Rules) -> None:
    # The stone is mirrored, so that it lies between its new owner's edges as it lay between the first player's.
    board = state.board
    cell = board.cells_of(FIRST_SEAT)[0]
    board.free(cell)
    board.claim(board.at(board.row(cell), board.column(cell)), state.me.seat)


@bb.kernel
def answers_first_stone(state: State) -> bool:
    return state.board.owned(FIRST_SEAT) == 1 and state.board.owned(state.me.seat) == 0


@bb.kernel
def joins_edges(state: State, cell: int) -> bool:
    """Returns whether the chain of stones through a cell touches both edges of its owner."""
    board = state.board
    chain = board.group(cell)
    if board.owner(cell) == FIRST_SEAT:
        return board.touches(chain, bb.Direction.SOUTH) and board.touches(chain, bb.Direction.NORTH)
    return board.touches(chain, bb.Direction.WEST) and board.touches(chain, bb.Direction.EAST)


@bb.kernel
def score(state: State, rules: Rules, player: Player) -> int:
    return 1 if player.has_won else 0


GAME = bb.kit_game("Hex", State, Rules, flow=play, score=score, players=range(2, 3), unshown=["has_won"])
