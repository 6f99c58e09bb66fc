import pytest

from sim.games.mining_war import MIDDLE, Action, FaceDown
from sim.games.mining_war.scoring import total_health
from sim.games.mining_war.state import FIREWALLS, POOL
from sim.interface.game import Outcome
from tests.sim.games.mining_war.table import Table
from tests.support import start_game

ATTACK, DEPLOY, LAY, AIM, PASS, END = Action.ATTACK, Action.DEPLOY, Action.LAY, Action.AIM, Action.PASS, Action.END
TEN_CARDS = ["Brute", "Miner", "Grunt"] * 3 + ["Wall"]


@pytest.mark.parametrize(("players", "firewalls"), [(2, 3), (3, 2), (6, 2)])
def test_preparation_and_the_first_players_draw(players, firewalls):
    seats = start_game("mining-war", players).state.seats[:players]
    assert [seat.hand.size for seat in seats] == [9] + [8] * (players - 1)
    assert {(total_health(seat, POOL), total_health(seat, FIREWALLS)) for seat in seats} == {(20, 8 * firewalls)}


def test_each_player_after_the_first_can_be_dealt_more_cards():
    seats = start_game("mining-war", 3, {"second_player_cards": 2}).state.seats[:3]
    assert [seat.hand.size for seat in seats] == [9, 10, 10]


def test_the_second_player_can_have_one_more_resource_in_the_first_turns():
    table = Table(second_player_resources=2)
    assert [table.state.funds] + [table.end_turn().state.funds for _ in range(5)] == [0, 1, 0, 1, 0, 0]


def test_base_hit_points_and_firewalls_are_settings():
    table = Table(pool_health=30, firewall_health=5, neutrino_health=7, firewalls=2)
    assert (table.health(0, "Pool"), total_health(table.seats[0], FIREWALLS)) == (30, 10)
    assert table.health(MIDDLE, "Neutrino") == 7


def test_one_resource_a_turn_usable_at_once():
    table = Table().give(0, "Bitcoin", "Bitcoin", "Grunt")
    assert DEPLOY not in table.actions()
    assert table.do(LAY, "Bitcoin").actions() == {DEPLOY, END}
    assert table.end_turn(2).can(LAY, "Bitcoin")


def test_resources_are_engaged_to_pay_and_stay_in_play():
    table = Table().fund(0, 3).give(0, "Brute", "Brute", "Grunt").do(DEPLOY, "Brute")
    assert table.can(DEPLOY, "Grunt") and not table.can(DEPLOY, "Brute")
    assert table.end_turn(2).state.funds == 3


def test_phases_run_in_order_and_spells_fit_in_any():
    table = Table().fund(0, 6).give(0, "Bitcoin", "Grunt", "Grunt", "Bolt", "Bolt", "Bolt")
    assert table.do(AIM, "Bolt", "Pool").actions() == {LAY, DEPLOY, AIM, END}
    assert table.do(DEPLOY, "Grunt").actions() == {DEPLOY, ATTACK, AIM, END}
    assert table.do(ATTACK, "Grunt", "Firewall").actions() == {AIM, END}


@pytest.mark.parametrize(("name", "delay"), [("Grunt", 0), ("Walker", 1), ("Crawler", 2)])
def test_speed_sets_the_turn_of_the_first_attack(name, delay):
    table = Table().fund(0, 2).give(0, name).do(DEPLOY, name)
    for _ in range(delay):
        assert name not in table.board(0)
        table.end_turn(2)
    assert table.can(ATTACK, name, "Firewall")


@pytest.mark.parametrize(("choice", "drawn"), [(Action.DOUBLE_DRAW, 2), (PASS, 1)])
def test_an_empty_hand_may_draw_two(choice, drawn):
    table = Table().do(END)
    assert table.actions() == {PASS, Action.DOUBLE_DRAW}
    assert table.do(choice).seats[1].hand.size == drawn


def test_a_player_with_cards_draws_one():
    assert Table().give(1, "Grunt").do(END).seats[1].hand.size == 2


@pytest.mark.parametrize(("choice", "kept"), [((Action.DISCARD, "Grunt"), []), ((PASS,), ["Grunt"])])
def test_a_lone_card_may_be_discarded(choice, kept):
    table = Table().give(0, "Grunt").do(END).do(*choice)
    assert (table.cards_in(table.seats[0].hand), table.state.active) == (kept, 1)
    assert table.seats[0].landfill.size == 1 - len(kept)


def test_a_hand_of_eight_is_kept():
    assert Table().give(0, *TEN_CARDS[:8]).do(END).state.active == 1


def test_cards_over_the_hand_limit_are_resources_for_one_turn():
    table = Table().give(0, *TEN_CARDS[1:], "Bitcoin").do(END)
    assert table.actions() == {Action.STASH}
    table.do(Action.STASH, "Brute").do(Action.STASH, "Miner").do(PASS).end_turn()
    assert table.do(LAY, "Bitcoin").state.funds == 3
    table.end_turn(2)
    assert (table.state.funds, table.seats[0].face_down[FaceDown.STASH].size) == (1, 0)
    assert table.cards_in(table.seats[0].landfill) == ["Brute", "Miner"]


def test_hack_borrows_a_resource_and_returns_it():
    table = Table().fund(0, 1).fund(1, 1).give(0, "Thief", "Grunt").do(DEPLOY, "Thief")
    assert table.actions() == {Action.HACK, PASS}
    table.do(Action.HACK, None, "Pool").do(DEPLOY, "Grunt").end_turn()
    assert (table.state.funds, table.seats[1].on_loan) == (1, 0)
    assert table.end_turn().state.funds == 1


def test_hack_is_optional():
    table = Table().fund(0, 1).fund(1, 1).give(0, "Thief").do(DEPLOY, "Thief").do(PASS)
    assert (table.state.funds, table.actions()) == (0, {ATTACK, END})


def test_hack_waits_until_the_card_is_revealed_and_comes_before_the_draw():
    table = Table().fund(0, 3).fund(1, 1).give(0, "Hacker", "Grunt", "Grunt").do(DEPLOY, "Hacker")
    assert Action.HACK not in table.actions()
    table.end_turn().do(END).do(PASS)
    assert table.seats[0].hand.size == 2
    assert (table.do(Action.HACK, None, "Pool").state.funds, table.seats[0].hand.size) == (4, 3)


def test_hack_needs_a_resource_that_is_not_yet_stolen():
    table = Table(3).fund(0, 2).fund(2, 1).give(0, "Thief", "Thief").do(DEPLOY, "Thief")
    assert not table.can(Action.HACK, None, "Pool", 1)
    table.do(Action.HACK, None, "Pool", 2).do(DEPLOY, "Thief")
    assert Action.HACK not in table.actions()


def test_destroying_the_last_opposing_pool_wins():
    table = Table(firewalls=0).field(0, "Brute").weaken(1, "Pool", 5).do(ATTACK, "Brute", "Pool")
    game, players = table.play.result()
    assert table.state.over and game.outcome == Outcome.WIN
    assert [(row.win, row.score, row.out_in_round) for row in players] == [(1, 20, 0), (0, 0, 1)]


def test_an_eliminated_players_cards_leave_and_their_turn_is_skipped():
    table = Table(3).fund(0, 1).give(0, "Bolt").field(1, "Miner").weaken(1, "Pool", 2).do(AIM, "Bolt", "Pool")
    assert table.board(1) == [] and not table.state.over
    assert table.end_turn().state.active == 2


def test_attacks_may_be_split_among_opponents():
    table = Table(3).field(0, "Grunt", "Brute").do(ATTACK, "Grunt", "Firewall", 1).do(ATTACK, "Brute", "Firewall", 2)
    assert [table.health(player, "Firewall") for player in (1, 2)] == [6, 3]


def test_the_last_players_falling_together_draw():
    table = Table(3, cards={"Doom": "spell,0,,,,,damage 20 to all pools"}).give(0, "Doom", "Bolt").fund(0, 1)
    table.weaken(1, "Pool", 1).do(AIM, "Bolt", "Pool").do(Action.CAST, "Doom")
    assert [row.win for row in table.play.result()[1]] == [0.5, 0, 0.5]


def test_a_player_who_falls_in_their_own_turn_passes_it_on():
    table = Table(3, cards={"Oops": "spell,0,,,,,damage 20 to own pool"}).give(0, "Oops", "Bolt").field(0, "Swarm")
    table.do(Action.MULTI, "Swarm", "Neutrino").do(Action.CAST, "Oops")
    assert (table.state.active, table.state.over) == (1, False)


def test_switch_empty_deck_nothing():
    table = Table().empty_deck(1).end_turn()
    assert (table.state.active, table.seats[1].hand.size, table.health(1, "Pool")) == (1, 0, 20)


def test_switch_empty_deck_lose():
    table = Table(empty_deck="lose").empty_deck(1).end_turn()
    assert table.state.over and [row.win for row in table.play.result()[1]] == [1, 0]


def test_switch_empty_deck_reshuffle():
    seat = Table(empty_deck="reshuffle").empty_deck(1).end_turn().seats[1]
    assert (seat.hand.size, seat.landfill.size) == (1, 0)


def test_switch_empty_deck_fatigue_grows():
    assert Table(empty_deck="fatigue").empty_deck(0, 1).end_turn(5).health(1, "Pool") == 20 - 1 - 2 - 3


def test_a_round_that_changes_nothing_is_a_stalled_draw():
    table = Table().field(0, "Grunt").field(1, "Tower").empty_deck(0, 1).end_turn(2)
    assert not table.state.over
    game, players = table.do(ATTACK, "Grunt", "Tower").end_turn().play.result()
    assert (game.stalled, game.outcome, [row.win for row in players]) == (True, Outcome.TIE, [0.5, 0.5])


def test_lasting_damage_is_no_stall():
    table = Table().field(0, "Grunt").empty_deck(0, 1)
    for _ in range(4):
        table.do(ATTACK, "Grunt", "Firewall").end_turn(2)
    assert not table.state.over


def test_the_game_is_capped_after_max_rounds():
    game, _ = Table(max_rounds=2).end_turn(4).play.result()
    assert (game.outcome, game.rounds, game.stalled) == (Outcome.CAPPED, 2, False)
