"""Playing on a board's picture, in Chromium."""

import pytest

from tests.bitbalance.studio.driving import Studio
from tests.support import ROOT

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.xdist_group("studio")


def test_a_click_narrows_the_moves_or_makes_one_and_so_does_the_keyboard(visit, tmp_path):
    with Studio(tmp_path, ROOT / "tests/toy/hill.py", "--threads", 1, "--games", 200) as studio:
        studio.ask("yours/table/start", {"opponent": "random", "deal": 1})
        page = visit(studio, "#yours/play")
        expect(page.locator(".legal")).to_have_count(9)

        page.get_by_role("button", name="a1: empty").click()
        expect(page.locator("button.move")).to_have_text(["Claim a1", "Claim a1 quietly"])
        page.keyboard.press("Escape")
        expect(page.locator("button.move")).to_have_count(10)

        page.get_by_role("button", name="b2: empty").click()
        expect(page.locator(".legal")).to_have_count(7)
        expect(page.get_by_role("log")).to_contain_text("Field: b2 (Seat 1)")

        expect(page.locator(".legal").first).to_be_focused()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        expect(page.locator(".outcome")).to_contain_text("You win")
        expect(page.locator(".legal")).to_have_count(0)
