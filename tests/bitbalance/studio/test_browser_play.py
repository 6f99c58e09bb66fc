"""Playing from the screen alone, in a browser. The examples have to be compiled, so they need `PLAY_EXAMPLES=1`."""

import os
import re

import pytest

from bitbalance.shipped import example_games
from tests.bitbalance.studio.driving import Studio, centre, second_click

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.xdist_group("studio")
with_examples = pytest.mark.skipif(not os.environ.get("PLAY_EXAMPLES"), reason="set PLAY_EXAMPLES=1")


@pytest.fixture(scope="module")
def built_in(tmp_path_factory):
    with Studio(tmp_path_factory.mktemp("play"), "--threads", 1, "--games", 200) as running:
        yield running


def position(studio, game):
    table = studio.wait_for(f"{game}/table", lambda table: not table["doing"])
    assert not table["problems"]
    return table["game"]


def start(studio, game, **choices):
    studio.ask(f"{game}/table/leave", {})
    studio.ask(f"{game}/table/start", {"opponent": "random", "deal": 3, **choices})
    return position(studio, game)


def play(studio, game, *beginnings):
    """Makes, one after another, the first move whose label begins in each of these ways."""
    for beginning in beginnings:
        now = position(studio, game)
        move = next(place for place, move in enumerate(now["moves"]) if move["label"].startswith(beginning))
        studio.ask(f"{game}/table/play", {"turn": now["turn"], "move": move})
    return position(studio, game)


def option(page, label):
    return page.locator(".option", has=page.locator(".move", has_text=label)).first


def own_moves(page):
    return page.locator(".line:not(.effect)", has_text="Seat 1:")


def test_cards_and_moves_say_what_they_do_and_a_double_click_makes_one_move(built_in, visit):
    start(built_in, "age-of-bitcoin", character="Investor")
    page = visit(built_in, "#age-of-bitcoin/play")
    expect(page.locator(".own .card").first).to_contain_text("Level 2 at 3 XP: income $19, 1 WP")
    page.get_by_text("The settings").click()
    expect(page.locator(".how-to-play")).to_contain_text("Majority points: 2 1. WP for the most")
    expect(option(page, "Switch on a machine")).to_contain_text("Your cash −4 (29 → 25)")
    expect(option(page, "Buy gold")).to_contain_text("Next: Buy how much gold?")

    # The second click comes once the next list is there, where it would land on another move.
    box = option(page, "Buy gold").bounding_box()
    page.mouse.click(box["x"] + 20, box["y"] + 10)
    expect(page.locator(".prompt")).to_have_text("Buy how much gold?")
    second_click(page, *centre(option(page, "Buy 1 gold")))
    expect(option(page, "Buy 2 gold")).to_contain_text("Your gold +2 (0 → 2)")
    option(page, "Buy 2 gold").click()
    expect(own_moves(page)).to_have_text(["Seat 1: Buy gold at $5", "Seat 1: Buy 2 gold for $10"])
    expect(page.locator(".own-numbers .track", has_text="cash")).to_have_text("cash19")


def test_a_filter_ends_with_its_game_and_the_deal_is_named_once_it_is_left(built_in, visit):
    now = start(built_in, "hackers", deal=None)
    assert "deal" not in now
    page = visit(built_in, "#hackers/play")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="New game").click()
    deal = re.search(r"\d+", page.locator(".last-deal").inner_text())[0]
    page.get_by_role("button", name="Use it again").click()
    expect(page.get_by_label("Deal number")).to_have_value(deal)
    assert start(built_in, "hackers", deal=int(deal))["view"] == now["view"]

    start(built_in, "skymines")
    page.goto(built_in.address + "#skymines/play")
    page.locator(".own button.card").first.click()
    expect(page.locator(".narrowed")).to_be_visible()
    now = start(built_in, "skymines")
    expect(page.locator(".narrowed")).to_have_count(0)
    expect(page.locator(".move")).to_have_count(len(now["moves"]))


def test_a_card_says_whom_it_hits_and_a_pile_ends_with_its_top(built_in, visit):
    now = start(built_in, "hackers")
    while not any(re.match(r"Play \d", move["label"]) for move in now["moves"]):
        now = play(built_in, "hackers", "")
    page = visit(built_in, "#hackers/play")
    expect(option(page, re.compile(r"^Play \d"))).to_contain_text(
        re.compile(r"(Seat \d|You) must then play (over|under)")
    )
    playable = {
        move["label"].removeprefix("Play ") for move in now["moves"] if re.fullmatch(r"Play [^,]+", move["label"])
    }
    expect(page.locator(".move")).to_have_count(len(now["moves"]))
    outlined = {name.partition("\n")[0] for name in page.locator(".own button.card .name").all_inner_texts()}
    assert playable and playable <= outlined
    pile = next(zone["cards"] for zone in now["view"]["zones"] if zone["name"] == "pile")
    shown = page.locator(".zone", has=page.locator("h3", has_text="Pile")).locator(".card").last
    expect(shown.locator(".name")).to_have_text(pile[-1]["name"])
    expect(shown).to_contain_text("on top")
    assert "(unseen)" not in page.get_by_role("log").inner_text()


def test_skymines_shows_what_each_choice_is_about_and_its_map_can_be_clicked(built_in, visit):
    start(built_in, "skymines")
    play(built_in, "skymines", "Plan Energy 2", "Plan no card", "Expand Tawac")
    page = visit(built_in, "#skymines/play")
    sector = page.get_by_role("button", name=re.compile("^S10: "))
    expect(sector).to_be_in_viewport()
    sector.click()
    expect(page.locator(".prompt")).to_have_text("Which column gives the outpost for S10?")
    expect(page.locator("button.card", has_text="Tawac station")).to_be_in_viewport()
    expect(option(page, "column 2")).to_contain_text("Value of a share of Tawac +1 (0 → 1)")
    option(page, "column 2").click()
    expect(page.get_by_role("img", name=re.compile("^S10: Tawac"))).to_be_attached()

    start(built_in, "skymines")
    now = play(built_in, "skymines", "Plan no card", "Put a marker on First Player", "Take the plan")
    plan = re.match(r"On which screen do you put (\w+)", now["prompt"])[1]
    waiting = page.locator(".zone", has_text="Plans to place").locator(".card", has_text=plan)
    expect(waiting).to_be_in_viewport()
    expect(waiting).to_contain_text("To upload, have face up")


def test_a_drafted_character_is_picked(built_in, visit):
    cells = [["settings", "draft", "value", "yes"], ["settings", "pick_order", "value", "turn"]]
    built_in.ask("empire/rules/edit", {"cells": cells})
    assert start(built_in, "empire", seat=1) is None
    page = visit(built_in, "#empire/play")
    expect(page.locator(".taken .note")).to_have_text(["Seat 1"])
    taken, offered = (page.locator(f".{part} .name").all_inner_texts() for part in ("taken", "offer"))
    assert len(offered) > 1 and taken[0] not in offered
    page.locator(".offer button").last.dblclick()
    expect(page.locator(".own .card .name").first).to_have_text(offered[-1])
    characters = [
        zone["cards"][0]["name"]
        for zone in position(built_in, "empire")["view"]["zones"]
        if zone["name"] == "character"
    ]
    assert characters[:2] == [taken[0], offered[-1]] and len(set(characters)) == len(characters)
    expect(page.get_by_role("alert")).to_have_count(0)


@with_examples
def test_a_tile_is_shown_as_it_will_lie(visit, tmp_path):
    with Studio(tmp_path, example_games()["meadows"], "--threads", 1, "--games", 200) as studio:
        start(studio, "yours")
        page = visit(studio, "#yours/play")
        expect(page.locator(".card .tile").first).to_be_visible()
        page.get_by_role("button", name="(0, 1): empty").click()
        expect(page.locator(".narrowed")).to_be_visible()
        page.locator(".option").first.hover()
        sides = page.locator(".to-lay text").all_text_contents()
        assert len(sides) == 4 and sides == page.locator(".option .tile").first.locator("text").all_text_contents()
        page.locator(".option").first.click()
        expect(page.locator(".concerned")).to_have_attribute("data-spot", "cell (0, 1)")
        assert page.locator(".concerned text").all_text_contents()[:4] == sides


@with_examples
def test_ur_is_played_on_one_board(visit, tmp_path):
    with Studio(tmp_path, example_games()["ur"], "--threads", 1, "--games", 200) as studio:
        start(studio, "yours")
        page = visit(studio, "#yours/play")
        expect(page.locator(".board")).to_have_count(1)
        page.get_by_role("button", name=re.compile("^Start A")).click()
        expect(own_moves(page).first).to_have_text("Seat 1: Move a piece from Start")
