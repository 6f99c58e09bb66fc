"""What the report says first, and what it must never say."""

import datetime
import re
from pathlib import Path

import pytest

import bitbalance
from tests.support import HARVEST, edited_pig

CAREFUL, CARELESS = "greedy", "greedy:care=0.8"
PANEL = {"panel": [CAREFUL, CARELESS]}
ROUTES = 'STRATEGIES.insert(0, Strategy("timid", "Holds early.", hold, Nerve, {"at": 4}))'
pytestmark = pytest.mark.usefixtures("no_figures")


def first_screen(results):
    """What shows of it before anything is unfolded."""
    page = (results.folder / "report.html").read_text()
    screen = page.partition('<section class="opening">')[2].partition("</section>")[0]
    return re.sub(r"<[^>]+>", " ", re.sub(r"</summary>.*?</details>", "", screen, flags=re.DOTALL))


def test_a_strong_character_opens_the_report_and_explains_the_weak_ones():
    results = bitbalance.report(HARVEST, set="characters.Birch.bonus=25", games=3000, **PANEL)
    first, summary = results.issues.row(0, named=True), results.summary
    assert first["finding"] == "Birch is too strong with 2, 3 or 4 players."
    assert (first["about"], first["name"], first["sure"], summary["verdict"]) == (
        "character",
        "Birch",
        "sure",
        "unfair",
    )
    assert first["command"].startswith("bitbalance balance") and "--panel greedy:care=0.8" in first["command"]
    assert results.issues.filter(about="character", headline=True).height == 1
    assert "Ash is too weak with 2, 3 or 4 players. That follows from Birch." in results.findings

    screen = first_screen(results)
    assert all(
        words in screen
        for words in ("Not balanced", "What should I change?", "Tried", "Sure", str(datetime.date.today()))
    )
    assert "1 changed value" in screen and "bitbalance" not in screen and "characters.Birch" not in screen

    assert summary["panel_tables"] == [CAREFUL, CARELESS] and set(results.panel["players"]) == {2, 3, 4}
    birch = results.panel.filter(name="Birch", players=4).row(0, named=True)
    rates = results.by_table.filter(name="Birch", players=4)["win_rate"]
    assert (birch["least"], birch["win_rate"], birch["most"]) == pytest.approx((rates.min(), rates.mean(), rates.max()))
    assert results.by_character.filter(name="Birch", players=4)["win_rate"][0] == birch["win_rate"]
    assert results.halfway["win_rate"][0] > 0.25 > results.halfway["win_rate"][1]
    assert results.components.filter(name="Birch")["text"][0] == "Bonus: 25 (free points)"


def test_a_fair_game_is_called_balanced_and_its_settled_tables_stop():
    # At the last early look a character is known to within 3.7 points, so a band of 6 leaves room for chance.
    results = bitbalance.report(HARVEST, players=2, effort="quick", tolerance=12, **PANEL)
    assert results.summary["verdict"] == "fair" and not any("too" in finding for finding in results.findings)
    assert results.games.height < 10_000


def test_one_table_plays_the_games_of_run_and_is_never_sure():
    options = {"set": "characters.Ash.bonus=25", "games": 500, "players": 4, "strategy": CAREFUL}
    results, run = bitbalance.report(HARVEST, **options), bitbalance.run(HARVEST, **options)
    assert results.panel.filter(group="character")["win_rate"].equals(run.by_character["win_rate"])
    assert results.summary["panel_tables"] == [CAREFUL] and set(results.issues["sure"]) == {"likely"}
    assert "one table" in str(run)


def test_random_play_gives_no_verdict_and_no_change():
    results = bitbalance.report(HARVEST, set="characters.Ash.bonus=25", games=500, players=4, strategy="random")
    assert results.summary["verdict"] == "unproven" and "at random" in results.caveats[-1]
    assert set(results.issues["sure"]) == {"unsure"} and set(results.issues["patch"]) == {""}


def test_no_finding_rests_on_a_few_games():
    results = bitbalance.report(HARVEST, set="characters.Ash.bonus=60", games=58, players=4, **PANEL)
    assert results.panel.filter(name="Ash")["verdict"][0] == "strong"
    assert results.summary["issues"] == [] and results.summary["headline"] == "Too few games to tell."


def test_many_ties_are_a_finding():
    results = bitbalance.report(HARVEST, set="die=1", games=400, players=4, strategy=CAREFUL)
    assert "With 4 players, many games end in a tie." in results.findings


def test_a_runaway_leader_is_a_headline():
    # A bonus is counted from the start, so with a small die whoever has one leads throughout.
    bonuses = {f"characters.{name}.bonus": 15 * place for place, name in enumerate(("Ash", "Birch", "Cedar", "Elm"))}
    results = bitbalance.report(HARVEST, set=bonuses | {"die": 4}, games=400, players=4, strategy=CAREFUL)
    assert results.issues.filter(about="runaway")["headline"].to_list() == [True]
    assert results.by_round.filter(name="leader")["round"].to_list() == [1, 2, 3]


def test_a_seat_that_always_wins_is_no_runaway_leader(tmp_path):
    # Whoever goes first is far ahead from the start.
    game = tmp_path / "harvest.py"
    source = Path(HARVEST).read_text().replace("Path(__file__).parent", f"Path({str(Path(HARVEST).parent)!r})")
    game.write_text(
        source.replace("    offer(state, rules)\n", "    state.score[0] += 200\n    offer(state, rules)\n", 1)
    )
    results = bitbalance.report(game, games=400, players=2, strategy=CAREFUL)
    assert results.halfway["win_rate"][0] == 1 and set(results.issues["about"]) == {"seat"}


def test_a_dominant_route_is_a_headline_and_a_game_without_cards_has_no_word_of_them(tmp_path):
    game = edited_pig(tmp_path)
    with open(game, "a") as file:
        file.write(f"\n{ROUTES}\n")
    results = bitbalance.report(game, games=600, players=2, strategy="timid")
    assert results.issues.row(0, named=True)["about"] == "route"
    page = (results.folder / "report.html").read_text()
    assert "Cards and traits" not in page and "random is dominant" not in page and " 1 games" not in page
