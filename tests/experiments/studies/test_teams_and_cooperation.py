import itertools
from pathlib import Path

import polars as pl
import pytest

import bitbalance
from tests.support import ROOT

CREW = ROOT / "tests" / "toy" / "crew.py"
pytestmark = pytest.mark.xdist_group("crew")


def edited_crew(folder, old, new):
    (folder / "crew.py").write_text(Path(CREW).read_text().replace(old, new))
    return folder / "crew.py"


@pytest.fixture(scope="module")
def together(tmp_path_factory):
    return edited_crew(tmp_path_factory.mktemp("together"), "TOGETHER = False", "TOGETHER = True")


def exact_odd_team(players, head_start=0):
    leads = [head_start + sum(dice[::2]) - sum(dice[1::2]) for dice in itertools.product(range(1, 7), repeat=players)]
    return sum((lead > 0) + (lead == 0) / 2 for lead in leads) / len(leads)


def near(row, exact):
    """Within four standard errors."""
    return abs(row["win_rate"] - exact) <= (row["high"] - row["low"]) * 1.03


def test_every_partner_has_the_teams_win_and_even_teams_are_fair():
    results = bitbalance.run(CREW, games=20_000)
    assert [(row["name"], row["n"], row["verdict"]) for row in results.summary["by_team"]] == [
        ("Odd", 20_000, "fair"),
        ("Even", 20_000, "fair"),
    ]
    assert all(near(row, 0.5) and row["verdict"] == "fair" for row in results.summary["by_seat"])
    assert results.findings == []
    by_team = results.players.group_by("game", "team").agg(pl.col("win").min(), same=pl.col("win").n_unique() == 1)
    assert by_team["same"].all()
    assert (by_team.group_by("game").agg(pl.col("win").sum())["win"] == 1).all()
    # A win by two partners is no tie: only equal totals are.
    assert results.summary["ties"] / 20_000 == pytest.approx(146 / 1296, abs=0.009)


def test_a_team_counts_once_whatever_its_size():
    results = bitbalance.run(CREW, games=20_000, players=3)
    odd, even = results.summary["by_team"]
    assert near(odd, exact_odd_team(3))
    assert (odd["verdict"], even["verdict"], odd["fair"]) == ("strong", "weak", pytest.approx(0.5))
    assert results.findings[0].startswith("Odd is strong")
    # Characters are dealt at random, so none has an edge, though the average player wins more than half.
    assert {row["verdict"] for row in results.summary["by_character"]} == {"fair"}


def test_partners_are_not_each_others_opponents():
    rows = bitbalance.run(CREW, games=6000, character="Giant", set={"giant": 20}).opponents
    assert rows["win_rate"].to_list() == rows["ahead"].to_list() == [1.0] * 3
    assert rows["n"].sum() == 2 * 6000


@pytest.mark.parametrize(("players", "exact"), [(1, 1 / 2), (2, 15 / 36), (3, 81 / 216)])
def test_cooperative_and_solo_games_give_the_chance_of_success(together, players, exact):
    results = bitbalance.run(together, games=20_000, players=players)
    assert near(results.summary["success"], exact)
    assert results.success["low"] < results.success["win_rate"] < results.success["high"]
    assert results.summary["ties"] == 0
    assert set(results.games["outcome"]) == {"win", "loss"}
    assert len(results.findings) == 2 and "the mean score is 3.5" in results.findings[1]
    assert bitbalance.load(results).success == results.success
    assert "How often the players win" in results.to_html()


def test_a_cooperative_character_is_held_against_the_usual_success(together):
    rows = bitbalance.run(together, games=20_000, set={"giant": 4}).by_character
    assert rows["verdict"].to_list() == ["strong", "weak", "weak", "weak"]


def test_a_competitive_run_has_neither_success_nor_teams():
    assert not {"success", "by_team"} & set(bitbalance.run(ROOT / "examples" / "pig.py", games=10).summary)


def test_search_gives_its_die_away_for_the_good_of_its_side(together):
    spec = "search:budget=200,margin=1"
    for game, players in ((CREW, 4), (together, 3)):
        rows = bitbalance.run(game, games=20, players=players, strategy=spec).players
        assert rows["score"].min() >= 3


def test_compare_tells_how_success_and_teams_move(together):
    found = bitbalance.compare(together, "need=3", games=5000, players=2)
    (row,) = found.differences.filter(name="success").to_dicts()
    assert row["difference"] == pytest.approx((26 - 15) / 36, abs=0.03)
    assert "the success rate rises" in found.findings[0]
    found = bitbalance.compare(CREW, "head_start=2", games=5000, players=4)
    (row,) = found.differences.filter(measure="team_win_rate", name="Odd").to_dicts()
    assert row["difference"] == pytest.approx(exact_odd_team(4, 2) - 0.5, abs=0.02)


@pytest.mark.slow
def test_a_report_tells_of_success_or_teams_and_not_again_of_their_seats(together):
    found = bitbalance.report(together, games=300, players=2)
    assert found.findings[0].startswith("The players win")
    assert "ladder" not in found.tables
    found = bitbalance.report(CREW, games=1500, players=4, set={"head_start": 3})
    assert sorted(finding.split()[0] for finding in found.findings if " too " in finding) == ["Even", "Odd"]


def test_a_patch_does_not_level_the_characters_by_making_the_game_a_sure_win(together):
    options = {"games": 500, "players": 2, "set": {"giant": 3}, "strategy": "keeper"}
    found = bitbalance.balance(together, adjust={"need": "0..6"}, **options)
    assert not found.summary["balanced"]
    found = bitbalance.balance(together, adjust={"*": "0..6"}, **options)
    assert found.summary["balanced"]
    assert found.patch.select("key", "after").rows() == [("giant", 0)]
    assert any("The success rate is 4" in finding for finding in found.findings)


def test_sensitivity_tells_what_moves_the_success_rate(together):
    found = bitbalance.sensitivity(together, games=2000, players=2, search_games=0)
    assert "need (moves the success rate by" in " ".join(found.findings)
    assert not found.shifts.filter(group="character", unknown="need")["real"].any()


@pytest.mark.parametrize("study", [bitbalance.ladder, bitbalance.exploit])
def test_studies_of_opponents_refuse_a_cooperative_game(together, study):
    with pytest.raises(bitbalance.InputError, match=r"against each other|lose together"):
        study(together)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (', "team_of": team_of', "", "give both or neither"),
        ('("Odd", "Even")', '("Odd", "Odd")', "different names"),
        ('"team_of": team_of', '"team_of": team_of, "cooperative": True', "has no teams"),
    ],
)
def test_badly_declared_teams_are_refused(tmp_path, old, new, message):
    with pytest.raises(bitbalance.InputError, match=message):
        bitbalance.run(edited_crew(tmp_path, old, new), games=1)
