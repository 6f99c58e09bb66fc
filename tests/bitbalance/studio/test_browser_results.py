"""The list of results and their games, in a browser."""

import json
import shutil

import pytest

import bitbalance
from experiments.storage.folder import locked
from tests.bitbalance.studio.test_browser import press
from tests.bitbalance.studio.test_workspace import store_a_report

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.xdist_group("studio")


@pytest.fixture(scope="module")
def runs(studio):
    """A run of every player count, one of two players, and a report."""
    game, folder = studio.folder / "harvest.py", studio.folder / "runs"
    bitbalance.run(game, games=20, players="all", strategy="greedy", out=folder / "all")
    bitbalance.run(game, games=30, players=2, strategy="random", seed=7, out=folder / "two")
    bitbalance.report(game, games=20, players=2, panel="greedy", effort="quick", out=folder / "report")
    return folder


def entry(page, name):
    return page.locator(f".entry[href$='/{name}']")


def store_issues(report, issues):
    results = json.loads((report / "results.json").read_text())
    results["tables"]["issues"] = issues
    (report / "results.json").write_text(json.dumps(results))
    (report / "manifest.json").touch()


def test_entries_say_what_they_are_and_the_games_of_every_player_count_open(studio, runs, visit):
    page = visit(studio, "#yours/results/all")
    expect(entry(page, "all")).to_contain_text("Win rates2, 3, 4 players · played by Greedy · 20 games")
    expect(entry(page, "two")).to_contain_text("2 players · played by Random · 30 games · seed 7")
    expect(entry(page, "report")).to_contain_text("Balance reportQuick effort · 2 players · 20 games · panel: greedy")
    page.get_by_label("Any game of").select_option("3-players")
    page.get_by_label("Number").fill("19")
    press(page, "Step through")
    expect(page.locator(".stepper h2")).to_have_text("Move 0 of 12")


def test_a_running_command_shows_as_running_and_leaves_the_open_result_alone(studio, runs, visit):
    page = visit(studio, "#yours/results")
    expect(page.locator(".reading h2")).to_have_text("Balance report report")
    with locked(runs / "busy"):
        store_a_report(runs / "busy", studio.folder / "harvest.py")
        expect(entry(page, "busy").locator(".standing")).to_have_text("running")
        expect(page.locator(".reading h2")).to_have_text("Balance report report")
    expect(entry(page, "busy").locator(".standing")).to_have_text("unfinished")
    entry(page, "busy").click()
    shutil.rmtree(runs / "busy")
    expect(page.locator(".reading")).to_contain_text("There is no result named busy")


def test_a_finding_links_the_games_that_it_names_and_closing_one_leads_back(studio, runs, visit):
    games = [{"folder": "2-players", "game": 13, "seat": 2, "about": "Seat 2 comes last"}]
    store_issues(runs / "report", [{"finding": "Seat 2 is too weak.", "games": json.dumps(games)}])
    page = visit(studio, "#yours/results/report")
    expect(page.locator(".findings button")).to_have_text(["Game 13: Seat 2 comes last"])
    page.locator(".findings button").click()
    expect(page.locator("main")).to_contain_text("Seat 2 is too weak. Game 13: Seat 2 comes last.")
    expect(page.get_by_label("Seen by")).to_have_value("1")
    page.reload()
    press(page, "Back to the results")
    expect(page.locator(".reading h2")).to_have_text("Balance report report")

    store_issues(runs / "report", [{"finding": "Seat 2 is too weak."}])
    assert studio.ask("yours/results/details", {"report": "report"})["findings"][0]["games"] == []


def test_on_a_phone_the_report_begins_on_the_first_screen(studio, runs, visit):
    page = visit(studio, "#yours/results/report")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.locator("iframe").bounding_box()["y"] < 300
    assert page.locator(".screen").evaluate("screen => screen.scrollWidth == screen.clientWidth")
