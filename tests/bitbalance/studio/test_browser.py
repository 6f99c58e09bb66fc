"""Each screen's work, in a browser."""

import json
import re
import tomllib

import openpyxl
import pytest

import bitbalance
from tests.bitbalance.studio.conftest import copy_harvest
from tests.bitbalance.studio.driving import Studio, double_click, download

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.xdist_group("studio")
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(autouse=True)
def unedited(studio):
    studio.ask("yours/rules/revert_all", {})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def type_in(page, cell, text):
    page.get_by_label(cell, exact=True).fill(text)
    page.keyboard.press("Enter")


def rate_row(page, name):
    return page.locator(".shown:not(.stale) tr", has=page.get_by_role("rowheader", name=name, exact=True))


def downloaded(page, button, folder):
    return download(page.get_by_role("button", name=button, exact=True), folder)


def test_an_edit_moves_the_rates_and_the_panel_follows(studio, visit, tmp_path):
    page, other = visit(studio), visit(studio)
    expect(page.locator(".who")).to_contain_text("played by greedy")
    type_in(page, "Ash bonus", "sixty")
    expect(page.locator("td.wrong")).to_contain_text("allowed: a whole number from 0 to 60")
    expect(page.locator(".who")).to_contain_text("Paused")
    page.reload()
    expect(page.locator(".stale")).to_contain_text("Last good figures. The rules unedited.")
    expect(page.locator(".stale .now")).to_have_count(8)
    press(page, "Characters: Ash · bonus")
    page.keyboard.type("40\n")
    ash = rate_row(page, "Ash")
    expect(ash.locator(".was")).to_have_text(re.compile(r"2[3-6]\.\d%"))
    expect(page.locator(".comparison")).to_have_text("Before is without your edits.")
    expect(ash.locator(".verdict")).to_have_text(["strong", "strong"])
    expect(other.locator(".changes li")).to_contain_text(["Ash · bonus 10 → 40"])
    assert tomllib.loads(downloaded(page, "Download patch", tmp_path).read_text())["characters.Ash.bonus"] == 40

    # The second click falls on the button that cancels the search.
    double_click(page.get_by_role("button", name="Suggest a patch"))
    expect(page.locator(".suggestion .how-far")).to_contain_text("% done")
    press(page, "Try it")
    expect(page.locator(".changes li", has_text="10 → 40")).to_have_count(0)
    expect(page.get_by_role("button", name="Suggest a patch")).to_be_visible()
    page.keyboard.press("Control+z")
    expect(other.get_by_label("Ash bonus")).to_have_value("40")


def test_a_workbook_is_followed_and_never_written(studio, visit, tmp_path):
    book = bitbalance.export(studio.folder / "harvest.py", studio.folder / "mine.xlsx", set="characters.Ash.bonus=3")
    page = visit(studio)
    press(page, "Load your workbook")
    page.get_by_label("Load a copy").set_input_files(book)
    expect(page.locator(".file")).to_contain_text("Following mine.xlsx")
    expect(page.get_by_label("Ash bonus")).to_have_value("3")
    expect(page.locator(".comparison")).to_contain_text("Before is the game's own rules")
    sheets = openpyxl.load_workbook(book)
    sheets["characters"]["A3"] = MARKUP
    sheets.save(book)
    saved = book.read_bytes()
    type_in(page, f"{MARKUP} bonus", "2")
    expect(rate_row(page, MARKUP)).to_be_visible()
    assert not page.locator("img").count()
    copy = openpyxl.load_workbook(downloaded(page, "Download workbook", tmp_path))
    assert copy["characters"]["B3"].value == 2 and book.read_bytes() == saved
    press(page, "Stop using mine.xlsx")
    expect(page.get_by_label("Ash bonus")).to_have_value("10")


@pytest.mark.slow
def test_a_report_is_cancelled_resumed_and_found_again_after_a_restart(visit, tmp_path):
    with Studio(tmp_path, copy_harvest(tmp_path), "--threads", 1, "--games", 2000) as studio:
        studio.ask("yours/rules/edit", {"cells": [["characters", "Ash", "bonus", "40"]]})
        page = visit(studio, "#yours/results")
        expect(page.get_by_text("No reports yet")).to_be_visible()
        double_click(page.get_by_role("button", name="Start report"))
        expect(page.locator(".pending .how-far")).to_contain_text("% done")
        expect(page.locator(".standing")).to_have_text("running")
        expect(page.get_by_role("alert")).to_have_count(0)
        press(page, "Cancel")
        press(page, "Go on with it")
        expect(page.frame_locator("iframe").locator("body")).to_contain_text("Ash")
        assert studio.stop() == 0
        expect(page.get_by_role("alert")).to_contain_text("The studio has stopped")

        page.close()
        studio.start()
        assert studio.ask("yours/rules")["changes"][0]["how"] == "10 → 40"
        studio.ask("yours/table/start", {"opponent": "greedy"})
        page = visit(studio, "#yours/results")
        expect(page.locator(".entry")).to_contain_text("Ash · bonus: 10 → 40")
        expect(page.locator(".made-with")).to_contain_text("Made with the values that the Rules screen shows now")
        assert "Harvest" in downloaded(page, "Download report", tmp_path).read_text()
        page.locator(".findings li", has_text="Ash is").first.get_by_role("button").first.click()
        press(page, "Next move")
        expect(page.locator(".stepper h2")).to_have_text("Move 1 of 16")
        press(page, "Last move")
        watched = int(page.get_by_label("Seen by").input_value())
        expect(page.locator(".outcome h2")).to_contain_text(f"Seat {watched + 1} wins")
        expect(page.locator(".own-numbers")).to_contain_text("Ash")
        press(page, "Back to the results")
        expect(page.locator("iframe")).to_be_visible()
        page.get_by_role("link", name="Play", exact=True).click()
        expect(page.locator(".move")).to_have_count(2)


def test_a_stale_tab_cannot_move_and_a_move_can_be_taken_back(studio, visit):
    page = visit(studio, "#yours/play")
    page.get_by_label("Against").select_option("novice")
    press(page, "Start the game")
    expect(page.locator(".move")).to_have_count(2)
    first = studio.ask("yours/table")["game"]
    press(page, "Hint")
    page.locator(".hint .move").first.click()
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    stale = json.dumps({"turn": first["turn"], "move": 0}).encode()
    assert b"moved on" in studio.fetch(f"/{studio.token}/games/yours/table/play", stale)[1]
    page.reload()
    press(page, "Undo")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    again = studio.ask("yours/table")["game"]
    assert (again["view"], again["moves"], again["log"]) == (first["view"], first["moves"], first["log"])


def test_a_whole_game_by_keyboard_never_sends_a_hidden_card(visit, tmp_path):
    file = bitbalance.new(tmp_path / "town")
    names = [f"Card{number:02}" for number in range(60)]
    rows = [f"{name},{number % 4},{number % 7},1," for number, name in enumerate(names)]
    file.with_name("cards.csv").write_text("\n".join(["name,cost,points,copies,ability", *rows]))
    twin = bitbalance.start(file, 3, seed=987654321, set={"rounds": 4})
    with Studio(tmp_path, file) as studio:
        studio.ask("yours/rules/edit", {"cells": [["settings", "rounds", "value", "4"]]})
        studio.ask("yours/rules/choose", {"players": 3})
        page, answers, sent = visit(studio, "#yours/play"), [], ""
        # Only the rules list every card, as the box does.
        page.on("requestfinished", lambda request: request.url.endswith("/rules") or answers.append(request.response()))
        page.get_by_label("Against").select_option("random")
        page.get_by_label("Deal number").fill("987654321")
        page.keyboard.press("Enter")
        page.locator(".move").first.focus()
        while not twin.over:
            expect(page.locator(".line")).to_have_count(len(twin.log(0)))
            expect(page.locator(".move:focus")).to_have_count(1)
            assert sorted(page.locator(".move").all_inner_texts()) == sorted(move.label for move in twin.moves)
            while answers:
                sent += answer.text() if (answer := answers.pop()).status == 200 else ""
            state, known = twin._now.state, sent + page.content()
            hidden = [names[card] for pile in (state.deck, state.seats[1].hand, state.seats[2].hand) for card in pile]
            assert len(hidden) > 40 and not [name for name in [*hidden, "987654321"] if name in known]
            assert all(names[card] in sent for card in state.seats[0].hand)
            twin.play(page.locator(".move:focus").inner_text())
            page.keyboard.press("Enter")
            while twin.active not in (0, None):
                twin.advance("random")
        expect(page.locator(".outcome td")).to_have_text(list(map(str, twin.result.scores)))
