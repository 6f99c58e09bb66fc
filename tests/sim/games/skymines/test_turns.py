import pytest

from sim.games.skymines import Move, Phase
from sim.games.skymines.state import NOTHING
from sim.play.playthrough import Playthrough
from tests.sim.games.skymines.table import ASTROGO, SKYMINE, TAWAC, Table
from tests.support import match_of


def test_everyone_starts_with_a_coin_nine_cards_and_the_seats_own():
    table = Table()
    for seat in range(4):
        assert (table.seats[seat].coins, table.seats[seat].cards_owned) == (1, 10)
        assert f"Energy 1 seat {seat + 1}" in table.hand(seat)
    assert [company.in_station for company in table.state.companies] == [15] * 4


def test_the_token_names_three_collected_cards_gives_a_head_start_and_lies_on_the_first_screen():
    table = Table(token="Shackleton")
    assert [table.row(row) for row in range(5)] == [[], ["Minerals 2"], ["Carbon 1"], ["Energy 2"], []]
    assert (table.me.position[SKYMINE], table.me.helium) == (2, 2)
    assert table.me.screens[1] == table.rules.tokens[table.me.token].plan


def test_switch_players_pick_their_first_collected_cards():
    table = Table({"first_collected": "player"}, players=2)
    table.do(Move.SET_ASIDE, "Researcher", "Energy 2", "Energy 2")
    assert [table.row(row) for row in (1, 2, 3)] == [["Researcher"], ["Energy 2"], ["Energy 2"]]
    assert (table.state.active, table.state.phase) == (1, Phase.SETTING_ASIDE)
    table.do(Move.SET_ASIDE, "Carbon 1", "Carbon 2", "Titanium 1")
    assert (table.state.round, table.state.active, table.state.phase) == (1, 0, Phase.PLANNING)


def test_a_head_start_stops_at_a_toll_unless_it_is_paid():
    table = Table({"tokens.Aristarchus.astrogo": 6}, players=2)
    table.do(Move.PAY_TOLL, ASTROGO).do(Move.STOP)
    assert [(seat.position[ASTROGO], seat.coins) for seat in table.seats] == [(6, 0), (4, 1)]
    assert table.state.phase == Phase.PLANNING


def test_the_deck_runs_from_a_to_e_and_fills_the_display_from_the_right():
    table = Table()
    letters = [name[0] for name in table.cards(table.state.deck[:44])]
    assert letters == sorted(letters)
    assert table.state.display[:12].tolist() == table.state.deck[:12].tolist()
    assert table.rules.surcharge[:12].tolist() == [0] * 4 + [1] * 4 + [2] * 4


def test_random_tracks_come_from_four_different_boards():
    seen, match = set(), match_of("skymines", 2, {"companies.Minerva.track": "A2"})
    for number in range(12):
        play = Playthrough(match, number)
        names = [play.match.ruleset.names("tracks")[company.track] for company in play.state.companies]
        assert len({name[0] for name in names}) == 4 and names[3] == "A2"
        seen.update(names)
    assert len(seen) == 9


@pytest.mark.parametrize("count", range(4))
def test_three_slots_take_up_to_three_cards(count):
    table = Table()
    for name in table.hand()[:count]:
        assert table.state.active == 0
        table.do(Move.PLAN, name)
    if count < 3:
        table.do(Move.LEAVE_EMPTY)
    assert (table.state.active, len(table.cards(table.me.played))) == (1, count)


def test_planned_cards_stay_face_down_until_all_have_planned():
    table = Table(players=2).do(Move.PLAN, "Titanium 2").do(Move.LEAVE_EMPTY)
    assert not table.me.face_up and not table.me.totals.any()
    table.do(Move.LEAVE_EMPTY)
    assert (table.state.phase, table.options(Move.RESOURCES)) == (Phase.ACTION, ["Titanium 2"])


@pytest.mark.parametrize(
    ("changes", "helium", "screen", "slots"),
    [({}, 7, 3, 3), ({}, 8, 3, 4), ({}, 7, 4, 4), ({}, 8, 4, 5), ({"research_slot_at": 5}, 0, 4, 3)],
)
def test_the_tank_and_research_each_unlock_a_slot(changes, helium, screen, slots):
    table = Table(changes)
    table.me.helium, table.me.uploaded = helium, screen
    table.end_round()
    while table.state.active == 0:
        table.do(Move.PLAN, table.hand()[0])
    assert len(table.cards(table.me.played)) == slots


def test_turns_go_clockwise_past_those_who_dropped_out():
    table = Table(players=3).reveal().do(Move.MARKER, "Resource Tile").do(Move.DROP_OUT, 1).do(Move.DROP_OUT, 1)
    assert (table.state.round, table.state.active) == (1, 0)


def test_dropping_out_takes_back_one_row_before_the_played_cards_join_different_rows():
    table = Table().reveal(["Titanium 2", "Carbon 1"])
    table.give("Minerals 1", row=2)
    before = table.hand()
    table.do(Move.DROP_OUT, 2)
    assert sorted(table.hand()) == sorted([*before, "Carbon 2", "Minerals 1"])
    assert table.options(Move.COLLECT) == [1, 2, 3]
    table.do(Move.COLLECT, 2)
    assert table.options(Move.COLLECT) == [1, 3]
    table.do(Move.COLLECT, 1)
    assert [table.row(row) for row in (1, 2, 3)] == [["Titanium 1", "Carbon 1"], ["Titanium 2"], ["Energy 2"]]


def test_cards_in_rows_cannot_be_planned():
    assert "Carbon 2" not in Table().options(Move.PLAN)


def test_an_outer_row_is_usable_once_its_slot_is_unlocked():
    table = Table().reveal(["Titanium 2"])
    table.me.helium = 8
    assert table.do(Move.DROP_OUT, 1).options(Move.COLLECT) == [0, 1, 2, 3]


def test_linked_slots_send_each_card_to_the_row_above():
    table = Table({"linked_slots": True}, players=2)
    table.do(Move.PLAN, "Titanium 2").do(Move.LEAVE_EMPTY).do(Move.PLAN, "Researcher").do(Move.LEAVE_EMPTY, 0, 0, 0)
    table.do(Move.DROP_OUT, 2)
    assert [table.row(row) for row in (1, 2, 3)] == [["Titanium 1", "Titanium 2"], [], ["Energy 2", "Researcher"]]
    assert table.state.active == 1


def test_preparation_discards_the_right_column_slides_the_rows_and_deals():
    table = Table({"display_rows": 2})
    table.show("E Energy 4", None, None, "D Energy 4", "C Energy 3", "B Energy 3")
    top = table.state.deck[table.state.deck_top :][:3].tolist()
    table.end_round()
    display = table.state.display[:6].tolist()
    assert table.cards([display[0], display[1], display[3]]) == ["C Energy 3", "D Energy 4", "B Energy 3"]
    assert [display[2], display[4], display[5]] == top
    assert table.state.discarded[table.id("cards", "E Energy 4")] == 1


def test_an_empty_deck_leaves_gaps():
    table = Table()
    table.state.deck_top = 44
    assert table.end_round().state.display[8:12].tolist() == [NOTHING] * 4


def test_the_game_ends_with_the_actions_of_round_seven():
    table = Table(players=2)
    for _ in range(7):
        assert not table.state.over
        table.end_round()
    assert (table.state.over, table.state.round, table.state.offer_count) == (True, 7, 12 + 6)


def test_shares_of_track_and_rows_score_the_uncovered_icons():
    table = Table({"tracks.A1.shares_at": "2 4 6 9"})
    table.put_marker(ASTROGO, 8)
    table.give("D Astrogo Share", row=1)
    table.state.companies[ASTROGO].value = 6
    assert table.rows()[0].astrogo == 24


def test_seven_categories_add_up_and_the_lab_tracks_score_the_last_value_passed():
    table = Table()
    table.give("D Astrogo Share", "D Tawac Share", "D Skymine Share", "D Minerva Share")
    for company, value in zip(table.state.companies, (2, 3, 4, 5), strict=True):
        company.value = value
    table.me.coins, table.me.helium, table.me.uploaded = 7, 15, 4
    table.seats[1].helium, table.seats[1].uploaded = 5, 2
    row, other, *_ = table.rows()
    categories = (row.cash, row.astrogo, row.tawac, row.skymine, row.minerva, row.tank, row.research)
    assert (categories, row.score, other.score) == ((7, 2, 3, 4, 5, 25, 10), 56, 1)


def test_tied_scores_share_the_win():
    table = Table({"rounds": 1}).end_round()
    table.seats[1].coins = table.seats[3].coins = 9
    assert [row.win for row in table.rows()] == [0, 0.5, 0, 0.5]


def test_each_companys_track_value_and_shares_are_recorded():
    table = Table()
    table.give("D Tawac Share", "E Tawac Share")
    table.state.companies[TAWAC].value = 5
    game = table.play.result()[0]
    assert (table.ruleset.names("tracks")[game.tawac_track], game.tawac_value, game.tawac_shares) == ("B2", 5, 2)
