import pytest

from sim.games.skymines import Move, Phase
from tests.sim.games.skymines.table import ASTROGO, MINERVA, SKYMINE, TAWAC, Table


def test_chosen_cards_of_one_resource_add_up_and_turn_face_down():
    table = Table().reveal(["Titanium 1", "Titanium 2", "Carbon 2"]).do(Move.RESOURCES, "Titanium 1")
    assert table.options(Move.RESOURCES) == ["Titanium 2"]
    table.do(Move.RESOURCES, "Titanium 2").do(Move.STEP, ASTROGO, TAWAC, ASTROGO)
    assert (table.me.position.tolist(), table.state.active) == ([2, 1, 0, 0], 1)
    assert table.again().options(Move.RESOURCES) == ["Carbon 2"]


def test_cards_of_one_resource_may_be_kept_for_another_action():
    table = Table().reveal(["Titanium 1", "Titanium 2"]).do(Move.RESOURCES, "Titanium 2").do(Move.STEP, ASTROGO)
    assert not table.options(Move.RESOURCES)
    assert table.do(Move.STOP).again().options(Move.RESOURCES) == ["Titanium 1"]


def test_one_card_is_bought_for_cost_plus_surcharge_and_the_rest_becomes_steps():
    table = Table().reveal(["C Carbon 4"])
    table.show("A Carbon 2", None, None, None, "B Titanium 3", None, None, None, "A Minerals 3")
    assert table.do(Move.RESOURCES, "C Carbon 4").options(Move.BUY) == ["A Carbon 2", "B Titanium 3"]
    table.do(Move.BUY, "B Titanium 3")
    assert (table.state.turn.units, table.options(Move.BUY)) == (1, [])
    table.do(Move.STEP, MINERVA)
    assert "B Titanium 3" in table.hand()
    assert table.cards(table.state.display[:12]) == ["A Carbon 2", "A Minerals 3"]


def test_of_two_copies_on_display_the_cheaper_is_bought():
    table = Table({"surcharges": "0 1 2", "display_rows": 1}).reveal(["E Carbon 4", "Carbon 2"])
    table.show("B Energy 3", "B Energy 3")
    assert table.do(Move.RESOURCES, "E Carbon 4", "Carbon 2").options(Move.BUY) == ["B Energy 3"]
    assert table.do(Move.BUY, "B Energy 3").state.turn.units == 2


def test_a_threshold_pays_the_crosser_and_all_who_are_past_it():
    table = Table({"tracks.A1.thresholds_after": "8 14"}).reveal(["A Titanium 3"])
    for seat, position in enumerate((7, 9, 12, 8)):
        table.put_marker(ASTROGO, position, seat)
    table.do(Move.RESOURCES, "A Titanium 3").do(Move.STEP, ASTROGO, ASTROGO, ASTROGO)
    assert table.me.position[ASTROGO] == 10
    assert [seat.coins - 1 for seat in table.seats] == [1, 1, 1, 0]


def test_a_track_bonus_starts_on_the_next_turn():
    table = Table().reveal(["Carbon 2", "A Carbon 3"])
    table.put_marker(SKYMINE, 5)
    table.show("A Carbon 3", "B Carbon 3")
    table.do(Move.RESOURCES, "A Carbon 3").do(Move.STEP, SKYMINE)
    assert table.options(Move.BUY) == ["B Carbon 3"]
    table.do(Move.STOP).again().do(Move.RESOURCES, "Carbon 2")
    assert table.options(Move.BUY) == ["A Carbon 3", "B Carbon 3"]


def _before_a_toll_of_two(coins, card):
    table = Table(
        {"tracks.A1.tolls": "2 3", "cards.A Researcher.kind": "field", "cards.A Researcher.ability": "Astrogo 3"}
    )
    table.reveal([card]).put_marker(ASTROGO, 3)
    table.me.coins = coins
    return table


def test_a_toll_that_cannot_be_paid_stops_bought_steps():
    table = _before_a_toll_of_two(1, "A Carbon 3").do(Move.RESOURCES, "A Carbon 3").do(Move.STEP, ASTROGO)
    assert ASTROGO not in table.options(Move.STEP)
    assert (table.me.position[ASTROGO], table.me.coins) == (4, 1)


def test_a_toll_is_paid_at_once_and_is_no_space():
    table = _before_a_toll_of_two(2, "A Carbon 3").do(Move.RESOURCES, "A Carbon 3").do(Move.STEP, *[ASTROGO] * 3)
    assert (table.me.position[ASTROGO], table.me.coins) == (6, 0)


@pytest.mark.parametrize(
    ("coins", "answer", "end"), [(1, None, (4, 1)), (2, Move.PAY_TOLL, (6, 0)), (2, Move.STOP, (4, 2))]
)
def test_reward_steps_lapse_at_a_toll_that_is_not_paid(coins, answer, end):
    table = _before_a_toll_of_two(coins, "A Researcher").do(Move.FIELD, "A Researcher")
    if answer:
        table.do(answer, ASTROGO)
    assert (table.me.position[ASTROGO], table.me.coins, table.state.active) == (*end, 1)


def test_steps_past_the_end_of_a_track_lapse():
    table = Table({"spaces.Card Sale.ability": "Astrogo steps 3"}).reveal(["Carbon 1"])
    table.put_marker(ASTROGO, 22)
    table.do(Move.MARKER, "Card Sale")
    assert (table.me.position[ASTROGO], table.me.coins) == (23, 1)
    assert ASTROGO not in table.again().do(Move.RESOURCES, "Carbon 1").options(Move.STEP)


def test_free_steps_are_split_at_will_and_buy_no_card():
    table = Table({"spaces.Card Sale.ability": "steps 2"}).reveal(["Titanium 2"]).do(Move.MARKER, "Card Sale")
    assert not table.options(Move.BUY) and not table.options(Move.RESOURCES)
    assert table.do(Move.STEP, TAWAC, MINERVA).me.position.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(("position", "units"), [(6, 2), (7, 3), (15, 4)])
def test_the_two_permanent_bonuses_of_a_track_never_add_up(position, units):
    table = Table().reveal(["Titanium 2"])
    table.put_marker(ASTROGO, position)
    assert table.do(Move.RESOURCES, "Titanium 2").state.turn.units == units


def test_permanent_bonuses_of_different_tracks_add_up_but_count_towards_no_total():
    table = Table({"tracks.D1.first_bonus": "extra titanium 1"}).reveal(["Titanium 1"], ["Titanium 2"])
    table.put_marker(ASTROGO, 7)
    table.put_marker(MINERVA, 8)
    assert "Titanium Majority" not in table.options(Move.MARKER)
    assert table.do(Move.RESOURCES, "Titanium 1").state.turn.units == 3


def test_a_discount_can_make_a_card_free_after_the_last_step():
    table = Table().reveal(["Carbon 1"])
    table.put_marker(SKYMINE, 12)
    table.show("A Carbon 2")
    table.do(Move.RESOURCES, "Carbon 1").do(Move.STEP, TAWAC).do(Move.BUY, "A Carbon 2")
    assert (table.me.coins, table.state.phase) == (1, Phase.ACTION)


def test_only_one_extra_space_of_a_track_is_used_in_a_round():
    table = Table().reveal()
    both = {"Small Laboratory", "Large Laboratory"}
    assert not both & set(table.options(Move.MARKER))
    table.put_marker(TAWAC, 7)
    assert both & set(table.options(Move.MARKER)) == {"Small Laboratory"}
    table.put_marker(TAWAC, 14)
    table.put_marker(TAWAC, 14, seat=1)
    assert both <= set(table.options(Move.MARKER))
    table.do(Move.MARKER, "Large Laboratory").do(Move.CASH_IN)
    assert both & set(table.options(Move.MARKER)) == {"Small Laboratory"}
    assert not both & set(table.again().options(Move.MARKER))
