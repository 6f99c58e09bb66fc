"""Reports on generated games, in which the one fault is known. `benchmarks.truth` does the same at full size."""

import pytest

import bitbalance
from benchmarks.truth.__main__ import confident_findings, names_the_fault
from benchmarks.truth.generated import CLONE, Fault, generate

pytestmark = [pytest.mark.usefixtures("no_figures"), pytest.mark.xdist_group("bazaar")]


def report(game):
    return bitbalance.report(game.file, players=game.players, effort="quick", games=3000).summary


def test_a_seat_is_named_with_its_curve_over_skill_and_its_points_are_given_back(tmp_path):
    game = generate(tmp_path, 5, Fault.SEAT)
    summary = report(game)
    assert names_the_fault(game, summary)
    assert {"learned", "learned:number=2", "learned:number=3"} <= set(summary["panel_tables"])
    levels = [row["level"] for row in summary["by_skill"] if (row["group"], row["name"]) == ("seat", game.names[0])]
    assert levels == ["random", "beginner", "learned", "lookahead"]
    assert summary["competence"][0]["name"] == "lookahead"
    seat = next(row for row in summary["issues"] if row["about"] == "seat")
    assert "among skilled players" in seat["size"] and seat["patch"]


def test_a_card_that_gives_nothing_is_the_only_dead_one(tmp_path):
    game = generate(tmp_path, 6, Fault.DEAD)
    rows = bitbalance.impact(game.file, strategy="greedy", games=300_000).impact
    assert rows.filter(verdict="dead")["name"].to_list() == [CLONE]


def test_a_card_with_a_perfect_substitute_is_not_dead(tmp_path):
    game = generate(tmp_path, 6, None)
    game.wares.append(game.wares[4] | {"name": CLONE})
    game.write()
    rows = bitbalance.impact(game.file, strategy="greedy", games=300_000).impact
    assert rows.filter(verdict="dead").is_empty()


def test_a_fair_game_has_no_confident_finding(tmp_path):
    assert confident_findings(report(generate(tmp_path, 7, None))) == []


@pytest.mark.parametrize("fault", [Fault.PAIR, None])
def test_only_a_planted_pair_is_broken(tmp_path, fault):
    # In this market, taking Cloth or Brass at every chance ruins a player, which must not pass for synergy.
    game = generate(tmp_path, 1005, fault)
    pairs = bitbalance.impact(game.file, strategy="greedy", games=100_000, pairs=True).summary["pairs"]
    broken = [{row["first"], row["second"]} for row in pairs if row["verdict"] == "broken"]
    assert broken == ([set(game.names)] if fault else [])
    assert all(abs(row["together"]) < 1 for row in pairs)
