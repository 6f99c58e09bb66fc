"""Errors, and rows that other cells name, in a browser and on a workbook that LibreOffice has saved."""

import shutil
from pathlib import Path

import pytest

import bitbalance
from tests.bitbalance.studio.driving import Studio, double_click
from tests.bitbalance.studio.test_browser import downloaded, press, type_in

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.xdist_group("studio")
WORKBOOK = Path(__file__).with_name("saved-by-libreoffice.xlsx")
"""Mining War's rules. The Hacker's health is the formula =2*2+1."""


@pytest.fixture(scope="module")
def decks_studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decks")
    workbook = shutil.copy(WORKBOOK, folder / "mine.xlsx")
    with Studio(folder, "mining-war", "--rules", workbook, "--games", 200, "--threads", 1) as running:
        yield running


@pytest.fixture
def page(decks_studio, visit):
    """The Rules screen. It is given no win rates, so that no games are played."""
    decks_studio.ask("mining-war/rules/revert_all", {})
    page = visit(decks_studio, "#games")
    page.route("**/figures", lambda route: route.fulfill(json={"current": None, "last_good": None}))
    page.get_by_role("link", name="Mining War").click()
    return page


def cell(page, label):
    return page.get_by_label(label, exact=True)


def test_a_rename_carries_into_the_decks_and_the_downloaded_workbook(page, tmp_path):
    expect(cell(page, "Hacker health")).to_have_value("5")
    type_in(page, "Worms name", "Wyrms")
    expect(page.locator(".changes li")).to_contain_text(["Worms → WyrmsCarried through to 1 row of decks."])
    press(page, "Decks")
    expect(cell(page, "Botnet · Wyrms count")).to_have_value("4")
    rules = bitbalance.view_rules("mining-war", rules=downloaded(page, "Download workbook", tmp_path))
    assert "Botnet.Wyrms" in rules.tables["decks"].rows and rules.tables["cards"].rows["Hacker"]["health"].text == "5"


def test_the_list_of_errors_leads_to_each_cell_on_any_sheet(page):
    type_in(page, "Hacker ability", "frobnicate")
    expect(page.locator("td.wrong")).to_contain_text("frobnicate")
    press(page, "Remove Quantum Rig")
    expect(page.locator(".errors li")).to_have_count(2)
    page.locator(".errors").get_by_role("button", name="Decks: Tycoon").click()
    expect(page.locator("td.wrong")).to_contain_text("the deck 'Tycoon'")
    expect(page.locator("td.wrong input")).to_be_focused()
    expect(page.locator("td.wrong input")).to_be_in_viewport()
    expect(page.locator("tr.removed")).to_have_count(1)
    press(page, "Cards: Hacker · ability")
    expect(cell(page, "Hacker ability")).to_be_focused()
    press(page, "Put back")
    expect(page.locator(".errors li")).to_have_count(1)


def test_a_double_click_adds_one_row_whose_card_is_chosen_from_a_list(page):
    press(page, "Copy Worms")
    page.get_by_role("button", name="Decks").click()
    double_click(page.get_by_role("button", name="Copy Botnet · Worms"))
    page.locator("tr.added").get_by_role("combobox").first.select_option("Worms (2)")
    expect(page.locator(".changes li")).to_contain_text(["Worms (2) · cards added", "Botnet · Worms (2) · decks added"])
    expect(page.locator("tr.added")).to_have_count(1)
    expect(page.locator(".errors")).to_have_count(0)


@pytest.mark.parametrize("width", [1280, 390])
def test_the_button_that_removes_a_row_is_in_view(page, width):
    page.set_viewport_size({"width": width, "height": 900})
    expect(page.get_by_role("button", name="Remove Miner")).to_be_in_viewport(ratio=1)


def test_an_edit_of_a_character_outside_the_pool_says_that_it_changes_no_game(decks_studio, visit):
    decks_studio.ask("empire/rules/choose", {"strategy": "random"})
    page = visit(decks_studio, "#empire/rules")
    type_in(page, "Dave storage", "5")
    expect(page.locator(".not-dealt")).to_contain_text("Dave is not among the characters that are dealt")
    expect(page.locator(".shown:not(.stale) .now").first).to_be_visible()
    expect(page.locator(".was")).to_have_count(0)
