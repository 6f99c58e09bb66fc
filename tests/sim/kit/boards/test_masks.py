"""Grids answer by one bit mask, by several, or cell by cell. Each way must agree with brute force."""

import itertools
import random

import networkx as nx
import pytest

from bitbalance import NOBODY, Direction
from sim.checks.contract import check_contract
from sim.play.playthrough import Playthrough
from sim.rulefiles.loading import load_rules
from tests.sim.kit.boards.test_queries import STEPS, graph_of
from tests.sim.kit.table import write_game
from tests.support import match_of

# Below, at and above one word of bits, and the shapes in which a shift would wrap round an edge.
SIZES = [(9, 7), (8, 8), (13, 5), (12, 11), (64, 1), (1, 11), (32, 2), (32, 5), (21, 9), (40, 3)]
PARTS = {
    "Rules": """
        class Rules(bb.GameRules):
            columns: int = bb.rule(4, "", low=1, high=64)
            rows: int = bb.rule(3, "", low=1, high=11)
            cards: bb.Rows[Card]
    """,
    "Player": "class Player(bb.Seat):\n    points: int",
    "State": """
        class State(bb.KitState):
            seats: bb.Seats[Player]
            squares: bb.Board = bb.square_grid("columns", "rows")
            kings: bb.Board = bb.square_grid("columns", "rows", diagonals=True)
            hexes: bb.Board = bb.hex_grid("columns", "rows")
    """,
    "setup": "",
    "moves": """
        @bb.kernel
        def answers(board, cell, seat):
            board.claim(cell, seat)
            group = board.group(cell)
            total = len(group) + 3 * board.longest_line(cell) + board.owned(seat) + group[len(group) - 1]
            total += 5 * board.touches(group, bb.Direction.NORTH) + 7 * board.touches(group, bb.Direction.EAST)
            for landing in board.landing_cells():
                total += landing
            return total

        @bb.flow
        def play(state, rules):
            while True:
                for player in state.take_turns():
                    cell = player.choose("Claim {cell}", state.squares.free_cells())
                    if cell == bb.NO_CELL:
                        return
                    player.points += answers(state.squares, cell, player.seat) + answers(state.kings, cell, player.seat)
                    player.points += answers(state.hexes, cell, player.seat)
    """,
    "legal": "",
    "score": "@bb.kernel\ndef score(state, rules, player):\n    return player.points",
    "game": 'GAME = bb.kit_game("Test", State, Rules, flow=play, score=score, players=range(2, 3))',
}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return write_game(tmp_path_factory.mktemp("masks"), **PARTS)


def sized(game, columns, rows):
    match = match_of(game, 2)
    return type(match)(match.game, load_rules(match.game, (), {"columns": columns, "rows": rows}), match.players)


def longest_line(owners, columns, cell, axes):
    def run(east, north):
        places = ((cell % columns + n * east, cell // columns + n * north) for n in itertools.count(1))
        own = owners[cell % columns, cell // columns]
        return len(list(itertools.takewhile(lambda place: owners.get(place) == own, places)))

    return max(1 + run(east, north) + run(-east, -north) for east, north in axes)


@pytest.mark.parametrize(("columns", "rows"), SIZES)
@pytest.mark.parametrize("shape", STEPS)
@pytest.mark.parametrize("own_weight", [2, 4])
def test_groups_lines_and_edges_are_those_of_brute_force(game, shape, columns, rows, own_weight):
    board, chance = getattr(Playthrough(sized(game, columns, rows)).state, shape), random.Random(columns)
    seats = chance.choices([NOBODY, 0, 1], weights=[1, own_weight, 1], k=columns * rows)
    for cell, seat in enumerate(seats):
        board.claim(cell, seat)
    owners = {(cell % columns, cell // columns): seat for cell, seat in enumerate(seats)}
    own = [cell for cell, seat in enumerate(seats) if seat == 0]
    free = [cell for cell, seat in enumerate(seats) if seat == NOBODY]

    assert (list(board.cells_of(0)), board.owned(0), list(board.free_cells())) == (own, len(own), free)
    lowest_free = {cell % columns: cell for cell in reversed(free)}
    assert list(board.landing_cells()) == [lowest_free[column] for column in sorted(lowest_free)]
    for group in nx.connected_components(graph_of(shape, columns, rows).subgraph(own)):
        for cell in group:
            assert set(board.group(cell)) == group
            axes = STEPS["hexes" if shape == "hexes" else "kings"]
            assert board.longest_line(cell) == longest_line(owners, columns, cell, axes)
        for edge in (Direction.NORTH, Direction.EAST, Direction.SOUTH, Direction.WEST):
            assert board.touches(board.group(min(group)), edge) == bool(group & set(board.edge(edge)))
            assert board.touches(sorted(group), edge) == bool(group & set(board.edge(edge)))


@pytest.mark.xdist_group("masks")
@pytest.mark.parametrize(("columns", "rows"), SIZES)
def test_compiled_code_answers_as_python_does(game, columns, rows):
    assert check_contract(sized(game, columns, rows), 1, probe_every=50) == []
