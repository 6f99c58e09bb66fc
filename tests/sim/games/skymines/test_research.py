import pytest

from sim.games.skymines import Move, Phase
from sim.games.skymines.state import FACE_DOWN, NOTHING
from tests.sim.games.skymines.table import Table

PLANS = {
    "plans.A01.needs": "titanium 1",
    "plans.A01.reward": "coins 1",
    "plans.A02.needs": "titanium 3",
    "plans.A02.reward": "coins 10",
    "plans.A03.needs": "energy 1",
    "plans.A03.reward": "helium 5",
}


def with_points(points, changes=None, rounds_played=0):
    table = Table({"spaces.Card Sale.ability": f"research {points}"} | (changes or {}))
    for _ in range(rounds_played):
        table.end_round()
    return table.reveal().do(Move.MARKER, "Card Sale")


def uploading(plans, cards, changes=None, coins=1):
    table = Table(PLANS | (changes or {})).reveal(["Researcher", *cards])
    table.lay_plans(*plans)
    table.me.coins = coins
    return table.do(Move.RESEARCH, "Researcher")


def test_three_points_buy_a_c_plan_and_an_a_plan_but_never_two_c_plans():
    table = with_points(3)
    table.do(Move.TAKE_PLAN, table.offered("C")[0])
    assert not table.offered("C")
    assert table.do(Move.TAKE_PLAN, table.offered("A")[0]).state.phase == Phase.PLACING


def test_three_points_buy_an_a_plan_a_b_plan_and_a_coin():
    table = with_points(3)
    table.do(Move.TAKE_PLAN, table.offered("A")[0], table.offered("B")[0]).do(Move.CASH_IN)
    assert (table.me.coins, table.state.phase) == (2, Phase.PLACING)


@pytest.mark.parametrize(("points", "rounds_played", "specials"), [(3, 0, 0), (2, 1, 1), (1, 1, 0), (2, 3, 3)])
def test_a_special_plan_costs_two_and_one_more_appears_each_round_from_the_second(points, rounds_played, specials):
    assert len(with_points(points, rounds_played=rounds_played).offered("Special")) == specials


def test_lettered_spaces_are_refilled_at_the_end_of_the_turn_and_the_round_track_is_not():
    table = with_points(4, rounds_played=1)
    table.do(Move.TAKE_PLAN, table.offered("Special")[0], table.offered("A")[0])
    assert len(table.offered("A")) == 3
    table.do(Move.CASH_IN).do(Move.PLACE_PLAN, 2, 3)
    assert [offer != NOTHING for offer in table.state.offers[:13]] == [True] * 12 + [False]


def test_the_taker_gets_the_coins_on_a_plans_supplement_space():
    table = with_points(1, rounds_played=1)
    assert table.state.supplement.sum() == 2
    table.do(Move.TAKE_PLAN, table.offered("A")[0])
    assert (table.me.coins, table.state.supplement.sum()) == (2, 1)


@pytest.mark.parametrize(("letter", "last"), [("A", 7), ("B", 15)])
def test_plans_go_on_any_unentered_screen_but_a_plans_not_on_crossed_ones(letter, last):
    table = with_points(1)
    table.lay_plans("A01", "A02", "C01")
    table.me.uploaded = 2
    table.do(Move.TAKE_PLAN, name := table.offered(letter)[0])
    assert table.options(Move.PLACE_PLAN) == list(range(3, last + 1))
    assert table.do(Move.PLACE_PLAN, 3).me.screens[3] == table.id("plans", name)


def test_a_plan_that_no_screen_can_take_is_discarded():
    table = with_points(1, {"first_crossed_screen": 1})
    table.do(Move.TAKE_PLAN, table.offered("A")[0])
    assert (table.state.active, table.state.plans_gone) == (1, 1)


def test_an_empty_screen_blocks_the_upload_marker():
    assert uploading(["A01", None, "A03"], ["Titanium 1", "Energy 2"]).options(Move.UPLOAD) == [0, 1]


def test_an_unmet_plan_blocks_the_upload_marker():
    assert uploading(["A01", "A02", "A03"], ["Titanium 2", "Energy 2"]).options(Move.UPLOAD) == [0, 1]


@pytest.mark.parametrize(("changes", "coins"), [({}, 10), ({"plan_rewards": "every"}, 11)])
def test_cards_serve_several_plans_unspent_and_by_default_only_the_last_pays(changes, coins):
    table = uploading(["A01", "A02"], ["Titanium 1", "Titanium 2"], changes, coins=0)
    table.do(Move.UPLOAD, 2)
    assert (table.me.uploaded, table.me.coins, table.state.turn.points) == (2, coins, 2)
    table.do(Move.CASH_IN).again()
    assert (table.options(Move.RESOURCES), table.options(Move.RESEARCH)) == (["Titanium 1", "Titanium 2"], [])


@pytest.mark.parametrize(
    ("needs", "cards", "met"),
    [
        ("titanium 2; any resource 2", ["C Titanium 4"], False),
        ("titanium 2; any resource 2", ["Titanium 2", "A Titanium 2"], True),
        ("titanium 2; any resource 2", ["Titanium 2", "Carbon 2"], True),
        ("any resource 2", ["Titanium 1", "Carbon 1"], False),
        ("any resource 3; titanium 1", ["A Titanium 3", "Titanium 1"], True),
        ("energy 2; energy 2; carbon 1", ["D Energy 4", "Carbon 1"], False),
        ("energy 2; energy 2; carbon 1", ["Energy 2", "Energy 2", "Carbon 1"], True),
        ("scientists 2", ["B Tawac Geologist"], True),
        ("scientists 2", [], False),
    ],
)
def test_a_card_serves_one_requirement_of_a_plan(needs, cards, met):
    assert (1 in uploading(["A01"], cards, {"plans.A01.needs": needs}).options(Move.UPLOAD)) == met


def test_a_used_card_meets_no_requirement():
    table = Table(PLANS).reveal(["Researcher", "Titanium 2"])
    table.lay_plans("A01")
    table.do(Move.RESOURCES, "Titanium 2").do(Move.STOP).again().do(Move.RESEARCH, "Researcher")
    assert table.options(Move.UPLOAD) == [0]


def test_two_coins_turn_one_plan_face_down_without_needs_or_reward():
    assert not uploading(["A02", "A03"], [], coins=1).options(Move.FLIP)
    table = uploading(["A02", "A03"], [], coins=4)
    assert table.options(Move.FLIP) == [1, 2]
    assert not table.do(Move.FLIP, 1).options(Move.FLIP)
    table.do(Move.UPLOAD, 1)
    assert (table.me.screens[1], table.me.uploaded, table.me.coins) == (FACE_DOWN, 1, 2)


def test_the_upload_marker_stops_on_the_last_screen():
    table = uploading(["A01"] * 15, ["Titanium 1"])
    assert table.options(Move.UPLOAD)[-1] == 15
    assert table.do(Move.UPLOAD, 15).rows()[0].research == 60
