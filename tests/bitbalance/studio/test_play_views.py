"""What the Play screen is told, without a browser."""

import logging
import threading

from bitbalance.shipped import example_games
from bitbalance.studio.work.budget import Budget
from bitbalance.studio.workspace import Workspace
from experiments.interactive.live import GameInProgress
from reports.boards.picture import draw_board
from sim.play.boards import boards_of
from sim.play.telling import tell_to_end
from sim.support.errors import InputError
from tests.support import start_game


def test_a_hint_says_that_its_player_is_being_trained(monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    caplog.set_level(logging.INFO, "bitbalance")
    workspace, is_training, may_end = Workspace("hackers", Budget(200, 1)), threading.Event(), threading.Event()
    table = workspace.live_game
    table.start("random", deal=3)
    table._task.thread.join()

    def train(game, strategy):
        logging.getLogger("bitbalance").info("Stage 1 of 9")
        is_training.set()
        may_end.wait()
        raise InputError("The test is over.")

    monkeypatch.setattr(GameInProgress, "load_bot", train)
    table.hint(table.view()["game"]["turn"])
    is_training.wait()
    doing, thread = table.view()["doing"], table._task.thread
    may_end.set()
    thread.join()
    workspace.close()
    assert "trained first" in doing and doing.endswith("Stage 1 of 9")


def test_the_edges_of_hex_are_marked_with_their_seats():
    (board,) = boards_of(start_game(str(example_games()["hex"]), 2))
    svg = draw_board(board).svg
    assert board.edges == (0, 1, 0, 1) and svg.count('data-edge="1"') == svg.count('data-edge="2"') == 2


def test_the_routes_of_ur_share_their_road():
    (board,) = boards_of(start_game(str(example_games()["ur"]), 2))
    assert len({(cell.x, cell.y) for cell in board.cells}) == len(board.cells) == 24
    assert [cell.label for cell in board.cells if cell.y == 1] == [f"Road {number}" for number in range(1, 9)]


def test_a_story_names_a_gained_card_and_no_field_that_only_the_code_needs():
    play = start_game(str(example_games()["shires"]), 2)
    lines = tell_to_end(play)
    story = [next(lines) for _ in range(40)]
    assert any(" from the supply into their discards" in line for line in story)
    assert not [line for line in story if "turns" in line or "Penny, Penny" in line]
