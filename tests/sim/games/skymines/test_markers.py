import pytest

from sim.games.skymines import Move
from tests.sim.games.skymines.table import ASTROGO, MINERVA, Table

FREE = {f"spaces.{name} Tile.cost": 0 for name in ("Resource", "Energy", "Research", "Field")}


def markers_placed(table):
    count = 0
    while tiles := [name for name in table.again().options(Move.MARKER) if name.endswith("Tile")]:
        table.do(Move.MARKER, tiles[0])
        count += 1
    return count


@pytest.mark.parametrize(("players", "markers"), [(2, 3), (3, 2), (4, 2)])
def test_two_players_have_three_markers_and_more_have_two(players, markers):
    assert markers_placed(Table(FREE, players).reveal()) == markers


def test_a_track_bonus_adds_a_marker():
    table = Table(FREE | {"companies.Minerva.track": "E2"}).reveal()
    table.put_marker(MINERVA, 17)
    assert markers_placed(table) == 3


def test_a_space_must_be_paid_for_and_is_blocked_for_the_round():
    table = Table().reveal()
    assert "Energy Tile" not in table.options(Move.MARKER)
    table.do(Move.MARKER, "Field Tile")
    assert table.me.coins == 0 and "Field Tile" not in table.options(Move.MARKER)
    assert "Field Tile" in table.end_round().reveal().again(1).options(Move.MARKER)


@pytest.mark.parametrize(
    ("mine", "theirs", "qualifies"),
    [(["Titanium 2"], ["Titanium 2"], True), (["Titanium 2"], ["A Titanium 3"], False), ([], [], False)],
)
def test_a_majority_needs_the_best_total_and_ties_qualify(mine, theirs, qualifies):
    assert ("Titanium Majority" in Table().reveal(mine, theirs).options(Move.MARKER)) == qualifies


@pytest.mark.parametrize(
    "moves", [[(Move.RESOURCES, "A Titanium 3"), (Move.STOP, 0)], [(Move.DROP_OUT, 1), (Move.COLLECT, 1)]]
)
def test_used_cards_and_dropped_players_contest_no_majority(moves):
    table = Table().reveal(["Titanium 1"], ["A Titanium 3"]).again(1)
    for move in moves:
        table.do(*move)
    assert "Titanium Majority" in table.again().options(Move.MARKER)


@pytest.mark.parametrize(
    ("cards", "steps"), [(["A Titanium 3"], 2), (["C Titanium 4"], 3), (["C Titanium 4", "A Titanium 3"], 4)]
)
def test_higher_totals_earn_higher_tiers(cards, steps):
    assert Table().reveal(cards).do(Move.MARKER, "Titanium Majority").me.position[ASTROGO] == steps


def test_first_player_gives_a_research_point_and_applies_from_the_next_round():
    table = Table().reveal().again(2).do(Move.MARKER, "First Player")
    assert table.state.turn.points == 1
    assert table.do(Move.CASH_IN).state.active == 3
    assert table.end_round().state.active == 2
    assert table.end_round().state.active == 2


def test_a_card_is_bought_with_coins_at_the_full_price():
    table = Table().reveal()
    table.me.coins = 3
    table.show("C Carbon 4", None, None, None, "B Carbon 3")
    assert table.do(Move.MARKER, "Card Purchase").options(Move.BUY) == ["B Carbon 3"]
    table.do(Move.BUY, "B Carbon 3")
    assert (table.me.coins, table.hand()[-1], table.state.active) == (0, "B Carbon 3", 1)


def test_a_hand_card_is_sold_for_its_cost_plus_two_with_its_share():
    table = Table().reveal()
    table.give("D Astrogo Share")
    assert "Carbon 2" not in table.do(Move.MARKER, "Card Sale").options(Move.SELL)
    table.do(Move.SELL, "D Astrogo Share")
    assert (table.me.coins, table.me.shares[ASTROGO], table.me.cards_owned) == (1 + 3 + 2, 0, 10)


def test_a_tile_is_an_extra_card_for_the_next_round_only():
    table = Table(FREE, players=2).reveal().do(Move.MARKER, "Energy Tile")
    assert not table.again().options(Move.EXPAND)
    table.end_round().do(Move.PLAN, "Energy 2", "Carbon 1", "Minerals 1").do(Move.LEAVE_EMPTY)
    assert table.do(Move.EXPAND, ASTROGO).state.turn.units == 4
    table.end_round()
    assert (table.cards(table.me.played), table.me.cards_owned) == ([], 10)


def test_a_resource_boost_joins_any_resource_but_starts_no_action():
    table = Table().reveal(["Resource Boost", "Carbon 2"])
    assert table.options(Move.RESOURCES) == ["Carbon 2"]
    assert table.do(Move.RESOURCES, "Carbon 2", "Resource Boost").state.turn.units == 3
