"""What a person needs in order to play from the screen alone is said, and is true."""

import random
import re

import pytest

from bitbalance.shipped import example_games
from reports.boards.picture import draw_board
from sim.catalog import find_game
from sim.interface.faces import face_of
from sim.interface.scene import BoardView, CellView
from sim.rulefiles.defaults import changed, default_rules
from sim.stepping.log import log_lines
from sim.stepping.moment import Moment
from tests.playthroughs.modes import FOLDER
from tests.support import start_game

MEADOWS = str(example_games()["meadows"])


def random_game(name, players, most_moves):
    """Returns the moments of a game of random moves."""
    moments, choices = [Moment(start_game(name, players))], random.Random(1)
    while moments[-1].play.running and len(moments) <= most_moves:
        play = moments[-1].branch()
        move = choices.choice(play.legal())
        play.apply(move)
        moments.append(Moment(play, move))
    return moments


def said(moment, member, *more):
    return getattr(moment.game, member)(moment.state, moment.match.rules, moment.match.ruleset, *more)


@pytest.fixture(scope="module")
def meadows():
    return random_game(MEADOWS, 2, 100)


def test_a_kit_games_docstring_gives_its_description_and_its_rules():
    game = find_game(MEADOWS)
    assert game.about.endswith("and half to the second most.")
    assert game.how_to_play[-1].startswith("The game ends when the tiles run out. Each open meadow then pays")


def test_a_move_that_closes_a_meadow_says_what_it_pays(meadows):
    checked = 0
    for before, after in zip(meadows, meadows[1:], strict=False):
        promised = re.search(r"(?:you|You) get (\d+) of", said(before, "explain", after.move))
        lines = [event[0] for event in after.play.events if isinstance(event[0], str)]
        assert ("The tile closes its meadow." in lines) <= bool(promised)
        if "The tile closes its meadow." in lines:
            paid = re.search(rf"Seat {before.state.active + 1} scores (\d+)", " ".join(lines).partition("Final")[0])
            assert promised[1] == (paid[1] if paid else "0")
            checked += 1
    assert checked


def test_final_scoring_has_a_heading_of_its_own_in_a_seats_log(meadows):
    log = list(log_lines(meadows[-2:], 0))
    heading = log.index("Final scoring: the open meadows, and any straggler bonus")
    assert log[heading + 1].startswith("  A meadow of size")
    assert any("(no shepherds)" in line for line in log[heading:])
    assert any("'s points:" in line for line in log[heading:])


def test_a_picture_says_whose_the_discs_are_and_which_sides_join(meadows):
    (land,) = said(meadows[10], "scene", 0).boards
    svg = draw_board(land).svg
    assert re.search(r">Seat \d's shepherd<", svg) and 'data-joined="meadow"' in svg


def test_three_short_statements_fit_on_a_place_of_a_map():
    place = CellView(label="S02", text="Coins 1; research 1 · 1 deposit")
    svg = draw_board(BoardView("map", "map", [place])).svg
    assert "…" not in svg and "deposit</text>" in svg


@pytest.mark.parametrize(
    ("rewards", "heading"), [("last", "Reward, only as the last of an upload"), ("every", "Reward")]
)
def test_a_plan_says_when_it_gives_its_reward(rewards, heading):
    ruleset = changed(default_rules(find_game("skymines")), {"plan_rewards": rewards})
    assert face_of(ruleset, "plans", 0).text.endswith(f" · {heading}: coins 1")


@pytest.mark.parametrize(("name", "score"), [("skymines", "score"), ("age-of-bitcoin", "WP")])
def test_the_parts_of_a_running_score_add_up_to_it(name, score):
    scene = said(random_game(name, 3, 60)[-1], "scene", 0)
    totals = [gauge.value for gauge in scene.numbers if gauge.name == f"{score} if the game ended now"]
    texts = [zone.cards[0].text for zone in scene.zones if zone.name == "scoring"]
    assert [sum(map(int, re.findall(r": (-?\d+)", text))) for text in texts] == totals and any(totals)


def test_a_turn_says_why_an_action_is_missing():
    prompts = " ".join(said(moment, "prompt") for moment in random_game("age-of-bitcoin", 2, 30))
    assert "action (no space is free)" in prompts and "action (your worker is there)" in prompts


def test_a_crash_says_whose_trust_it_lowers():
    told = (FOLDER / "age-of-bitcoin.standard.txt").read_text("utf-8")
    assert re.search(r"bubble crashes\.\n(?:.* of Seat .*\n)*  Seat \d's \w+ trust falls from \d to \d\.", told)
