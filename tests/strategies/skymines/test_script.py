import numpy as np
import pytest

from sim.checks.contract import check_contract
from sim.games.skymines import Move
from sim.games.skymines.state import NOTHING
from tests.sim.games.skymines.table import ASTROGO, MINERVA, TAWAC, Table
from tests.support import match_of, win_rates

NAMES = ["balanced", "shareholder", "researcher", "helium"]
CATEGORIES = ["cash", "astrogo", "tawac", "skymine", "minerva", "tank", "research"]
NO_MARKERS = {"markers": "0 0 0"}
# Tests of single choices have their own values, so that tuning the defaults cannot change them.
STYLE = dict(  # noqa: C408
    shares=1.58, helium=1.59, research=1.37, thrift=1.54, step=1.36, momentum=1.31, resource_bonus=3.4,
    discount_bonus=5.0, track_bonus=1.4, ripening=1.95, slack=0.82, slot=2.6, pace=3.0, plans=1.03, energy=0.65,
    rest=2.5, reuse=0.17, par=0.22, generators=1.49, geologists=1.42, scientists=1.77, size=2.4, bulk=1.42,
    supply=1.07, patience=13.0, lab_patience=24.0, energy_patience=4.0, reserve=0.86, majorities=0.85, last_call=3.1,
    purchases=1.23, first_player=23.0, head_start=2.3, opening=3.1, unblocking=0.57, research_tile=3.2, guest=1.19,
    energy_tile=1.77, field_tile=1.14, boost_tile=0.42, splitting=0.52, rivalry=1.13, ambition=0.53, ousting=0.47,
    surveying=3.8, fuel=3.3, drive=2.5, pile=3.3, shopping=0.14, saving=2.3, caution=4.1, recall=3.1, appetite=4.1,
    rewards=0.3, ease=0.13, daring=0.17, fit=0.29, overspill=1.11, readiness=0.61, timing=6.5, scarcity=2.1,
    reluctance=2.5,
)  # fmt: skip


def scripted(changes=None, **style):
    return Table(changes, strategy="balanced", **STYLE | style)


def lower_bound(rate, games):
    return rate - 3 * np.sqrt(rate * (1 - rate) / games)


@pytest.fixture(scope="module")
def mixed():
    return match_of("skymines", NAMES).play(0, 2000).players


@pytest.mark.parametrize("changes", [{}, {"linked_slots": True, "plan_rewards": "every", "first_collected": "player"}])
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
    table = scripted(changes)
    table.lay_plans("B01", "B02", "B03")
    assert {"Researcher", "Carbon 1"} < planned(table)


@pytest.mark.parametrize("shopping", [0.5, 0.0])
def test_slots_are_planned_for_a_purchase(shopping):
    table = scripted({"cards.A Carbon 2.value": 20, "cards.A Carbon 2.cost": 3}, pile=0, shopping=shopping)
    table.lay_plans(None)
    table.show("A Carbon 2")
    assert ({"Minerals 1", "Minerals 2"} < planned(table)) == (shopping > 0)


def test_an_overpowered_card_is_bought_and_a_blank_one_is_not():
    changes = {"cards.A Carbon 2.ability": "coins 20", "cards.A Titanium 2.value": 0}
    for cards, kind in ((["A Titanium 2", "A Carbon 2"], (Move.BUY, "A Carbon 2")), (["A Titanium 2"], None)):
        table = scripted(changes).reveal(["Carbon 2"])
        table.show(*cards)
        choice = table.do(Move.RESOURCES, "Carbon 2").choice()
        assert choice == kind if kind else choice[0] == Move.STEP


@pytest.mark.parametrize("company", [ASTROGO, TAWAC, MINERVA])
def test_a_player_expands_the_company_that_they_own(company):
    table = scripted(NO_MARKERS).reveal(["D Energy 4"])
    table.put_marker(company, 15)
    assert table.choice() == (Move.EXPAND, company)


def test_the_upload_comes_before_the_cards_that_it_needs():
    table = scripted(NO_MARKERS).reveal(["Minerals 2", "Researcher"])
    assert table.choice() == (Move.RESEARCH, "Researcher")


def test_the_richest_row_comes_back_and_the_best_card_joins_the_next_richest():
    table = scripted(NO_MARKERS).reveal(["C Carbon 4", "Carbon 1"])
    table.give("C Titanium 4", "C Minerals 4", row=3)
    table.give("B Minerals 3", row=1)
    table.me.face_up = 0
    assert table.choice() == (Move.DROP_OUT, 3)
    assert table.do(Move.DROP_OUT, 3).choice() == (Move.COLLECT, 1)


@pytest.mark.parametrize(
    ("opening", "choice"), [(4.0, (Move.MARKER, "Research Grant")), (0.0, (Move.RESEARCH, "Researcher"))]
)
def test_plans_are_fetched_before_an_upload_that_would_run_out(opening, choice):
    table = scripted(opening=opening, plans=0, research_tile=0, first_player=0, head_start=0).reveal(
        ["Minerals 2", "Researcher"]
    )
    assert table.choice() == choice


@pytest.mark.parametrize(
    ("last_call", "choice"), [(7.0, (Move.MARKER, "Carbon Majority")), (0.0, (Move.RESOURCES, "B Carbon 3"))]
)
def test_a_majority_is_claimed_before_its_cards_are_spent(last_call, choice):
    table = scripted(last_call=last_call, patience=7, majorities=0.3).reveal(["B Carbon 3"])
    table.me.spaces = 1 << table.id("spaces", "Carbon Majority")
    assert table.choice() == choice


def test_a_plan_that_the_cards_meet_covers_one_in_the_way():
    table = scripted({"plans.B01.needs": "titanium 9", "plans.A01.needs": "carbon 1"}).reveal(
        ["Carbon 2", "Researcher"]
    )
    table.lay_plans("B01", "B02")
    table.state.offers[: table.state.offer_count] = NOTHING
    table.state.offers[0] = table.id("plans", "A01")
    assert table.do(Move.MARKER, "First Player").choice() == (Move.TAKE_PLAN, "A01")
    assert table.do(Move.TAKE_PLAN, "A01").choice() == (Move.PLACE_PLAN, 1)


@pytest.mark.parametrize("company", [ASTROGO, MINERVA])
def test_steps_go_to_a_threshold_that_is_near(company):
    table = scripted(NO_MARKERS).reveal(["Carbon 1"])
    table.show()
    table.put_marker(company, table.rules.tracks[table.state.companies[company].track].threshold_after[0])
    assert table.do(Move.RESOURCES, "Carbon 1").choice() == (Move.STEP, company)


@pytest.mark.parametrize(("cards", "company"), [(["Carbon 1"], TAWAC), (["Carbon 1", "Titanium 1"], ASTROGO)])
def test_the_last_steps_go_to_the_best_share_that_the_cards_can_reach(cards, company):
    table = scripted(NO_MARKERS).reveal(cards)
    table.show()
    table.state.round = table.rules.rounds
    table.state.companies[ASTROGO].value, table.state.companies[TAWAC].value = 9, 2
    table.put_marker(ASTROGO, 2)
    table.put_marker(TAWAC, 3)
    assert table.do(Move.RESOURCES, "Carbon 1").choice() == (Move.STEP, company)


@pytest.mark.parametrize(("card", "company"), [("B Tawac Geologist", TAWAC), ("C Minerva Geologist", MINERVA)])
def test_the_company_is_expanded_whose_deposits_a_field_scientist_counts(card, company):
    table = scripted(NO_MARKERS | {f"sectors.S{n:02}.deposits": 1 for n in range(1, 33)}).reveal(["Energy 2"])
    table.give(card)
    assert table.choice() == (Move.EXPAND, company)


@pytest.mark.parametrize(("position", "kind"), [(0, Move.RESOURCES), (15, Move.STEP)])
def test_a_pile_is_split_to_earn_the_permanent_bonus_twice(position, kind):
    table = scripted().reveal(["Titanium 1", "Titanium 2"])
    table.show()
    table.put_marker(ASTROGO, position)
    assert table.do(Move.RESOURCES, "Titanium 1").choice()[0] == kind


@pytest.mark.parametrize("needs", ["titanium", "carbon"])
def test_the_row_that_meets_the_next_plan_comes_back(needs):
    table = scripted(NO_MARKERS | {"plans.A01.needs": f"{needs} 4"}).reveal()
    table.give("C Titanium 4", row=1)
    table.give("C Carbon 4", row=2)
    table.lay_plans("A01")
    assert table.choice() == (Move.DROP_OUT, 1 if needs == "titanium" else 2)


@pytest.mark.parametrize("needs", ["Titanium", "Minerals"])
def test_the_card_that_the_next_plan_lacks_is_bought(needs):
    table = scripted({"plans.A01.needs": f"{needs} 3"}).reveal(["Carbon 2"])
    table.show("B Titanium 3", "B Minerals 3")
    table.lay_plans("A01")
    assert table.do(Move.RESOURCES, "Carbon 2").choice() == (Move.BUY, f"B {needs} 3")


@pytest.mark.parametrize(("saving", "is_played"), [(2.5, False), (0.0, True)])
def test_with_no_scientist_the_card_for_the_next_plan_stays_in_hand(saving, is_played):
    table = scripted({"cards.Researcher.kind": "none", "plans.A01.needs": "carbon 3"}, saving=saving)
    table.give("B Carbon 3")
    table.lay_plans("A01")
    assert ("B Carbon 3" in planned(table)) == is_played


@pytest.mark.parametrize(("first", "taken"), [("A01", "A02"), ("A05", "A06")])
def test_a_plan_is_taken_that_shares_its_needs_with_an_earlier_one(first, taken):
    table = scripted(readiness=0).reveal([])
    table.lay_plans(first, "A07")
    table.state.offers[: table.state.offer_count] = NOTHING
    table.state.offers[:2] = [table.id("plans", name) for name in ("A02", "A06")]
    assert table.do(Move.MARKER, "First Player").choice() == (Move.TAKE_PLAN, taken)
