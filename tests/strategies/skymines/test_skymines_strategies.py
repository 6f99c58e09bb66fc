import numpy as np
import pytest

from sim.contract import check_contract
from sim.games.skymines import Move
from tests.sim.games.skymines.table import ASTROGO, MINERVA, TAWAC, Table
from tests.support import match_of, win_rates

NAMES = ["balanced", "shareholder", "researcher", "helium"]
CATEGORIES = ["cash", "astrogo", "tawac", "skymine", "minerva", "tank", "research"]


def lower_bound(rate, games):
    return rate - 3 * np.sqrt(rate * (1 - rate) / games)


@pytest.fixture(scope="module")
def mixed():
    return match_of("skymines", NAMES).play(0, 2000).players


@pytest.mark.parametrize("changes", [{}, {"linked_slots": True, "plan_rewards": "last", "first_collected": "player"}])
def test_the_scripts_keep_the_contract(changes):
    assert check_contract(match_of("skymines", NAMES, changes), 1, probe_every=15) == []


@pytest.mark.parametrize("name", NAMES)
def test_each_script_beats_three_random_players(name):
    assert lower_bound(win_rates(match_of("skymines", [name, "random", "random", "random"]), 300)[0], 300) > 0.8


def test_each_script_wins_a_tenth_against_the_other_three(mixed):
    for strategy in range(4):
        assert lower_bound(mixed["win"][mixed["strategy"] == strategy].mean(), len(mixed)) > 0.1


def test_every_scoring_category_is_the_largest_in_some_wins(mixed):
    winners = mixed[mixed["win"] == 1]
    points = np.array([winners[name] for name in CATEGORIES])
    assert (points.sum(axis=0) == winners["score"]).all()
    assert set(points.argmax(axis=0)) == set(range(7))


def test_each_specialist_scores_most_in_its_own_field(mixed):
    def leader(*categories):
        return NAMES[np.argmax([sum(mixed[c][mixed["strategy"] == n].mean() for c in categories) for n in range(4)])]

    assert (leader(*CATEGORIES[1:5]), leader("research"), leader("tank")) == ("shareholder", "researcher", "helium")


def planned(table):
    while table.state.active == 0:
        table.play.apply(table.play.choose())
    return set(table.cards(table.me.played))


def test_slots_are_planned_for_the_next_plans():
    changes = {f"plans.{name}.needs": "carbon 1; minerals 1" for name in ("B01", "B02", "B03")}
    table = Table(changes, strategy="balanced")
    table.lay_plans("B01", "B02", "B03")
    assert {"Researcher", "Carbon 1"} < planned(table)


def test_slots_are_planned_for_a_purchase():
    table = Table({"cards.A Carbon 2.value": 20, "cards.A Carbon 2.cost": 3}, strategy="balanced")
    table.lay_plans(None)
    table.show("A Carbon 2")
    assert {"Minerals 1", "Minerals 2"} < planned(table)


def test_an_overpowered_card_is_bought_and_a_blank_one_is_not():
    changes = {"cards.A Carbon 2.ability": "coins 20", "cards.A Titanium 2.value": 0}
    for cards, kind in ((["A Titanium 2", "A Carbon 2"], (Move.BUY, "A Carbon 2")), (["A Titanium 2"], None)):
        table = Table(changes, strategy="balanced").reveal(["Carbon 2"])
        table.show(*cards)
        choice = table.do(Move.RESOURCES, "Carbon 2").choice()
        assert choice == kind if kind else choice[0] == Move.STEP


@pytest.mark.parametrize("company", [ASTROGO, TAWAC, MINERVA])
def test_a_player_expands_the_company_that_they_own(company):
    table = Table({"markers": "0 0 0"}, strategy="balanced").reveal(["D Energy 4"])
    table.put_marker(company, 15)
    assert table.choice() == (Move.EXPAND, company)


def test_the_upload_comes_before_the_cards_that_it_needs():
    table = Table({"markers": "0 0 0"}, strategy="balanced").reveal(["Minerals 2", "Researcher"])
    assert table.choice() == (Move.RESEARCH, "Researcher")


def test_the_richest_row_comes_back_and_the_best_card_joins_the_next_richest():
    table = Table({"markers": "0 0 0"}, strategy="balanced").reveal(["C Carbon 4", "Carbon 1"])
    table.give("C Titanium 4", "C Minerals 4", row=3)
    table.give("B Minerals 3", row=1)
    table.me.face_up = 0
    assert table.choice() == (Move.DROP_OUT, 3)
    assert table.do(Move.DROP_OUT, 3).choice() == (Move.COLLECT, 1)
