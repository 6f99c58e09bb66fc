import pytest

from sim.games.mining_war import MIDDLE, Action, action_of
from tests.sim.games.mining_war.table import Table
from tests.support import match_of, win_rates

STRATEGIES = ["balanced", "aggro", "control"]
every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


@every_strategy
def test_combines_attacks_to_destroy_what_none_could_alone(strategy):
    table = Table(strategy=strategy).field(0, "Grunt", "Grunt", "Grunt").field(1, "Miner").let_script_play()
    assert "Miner" not in table.board(1) and table.board(0).count("Grunt") == 3


@every_strategy
def test_combines_a_spell_with_an_attack_and_keeps_the_resources_for_it(strategy):
    table = Table(strategy=strategy, cards={"Giant": "fighter,9,7,9,1,fast,", "Archer": "fighter,9,4,5,2,fast,"})
    table.field(0, "Archer").field(1, "Giant").fund(0, 3).give(0, "Bolt", "Walker", "Grunt").let_script_play()
    assert "Giant" not in table.board(1) and "Archer" in table.board(0)
    assert table.seats[0].deployed == 1


@every_strategy
def test_does_not_throw_a_fighter_at_what_it_cannot_destroy(strategy):
    table = Table(strategy=strategy).field(0, "Grunt").field(1, "Brute").let_script_play()
    assert "Grunt" in table.board(0) and table.health(1, "Brute") == 6


@every_strategy
def test_sees_lethal_damage_through_a_fighter_and_a_firewall(strategy):
    table = Table(strategy=strategy, firewalls=1).field(0, "Brute", "Swarm", "Sniper").field(1, "Tower")
    table.weaken(1, "Firewall", 4).weaken(1, "Pool", 8).fund(0, 1).give(0, "Bolt", "Grunt")
    assert table.let_script_play().state.over


@every_strategy
def test_sees_lethal_damage_from_spells_alone(strategy):
    table = Table(strategy=strategy).field(1, "Sniper").weaken(1, "Pool", 4).fund(0, 2).give(0, "Bolt", "Bolt", "Brute")
    assert table.let_script_play().state.over


@every_strategy
def test_does_not_leave_the_neutrino_for_an_opponent_to_finish(strategy):
    table = Table(strategy=strategy).field(0, "Grunt").field(1, "Brute", "Brute").let_script_play()
    assert table.health(MIDDLE, "Neutrino") == 12


@every_strategy
def test_takes_the_neutrino_when_its_attacks_add_up(strategy):
    table = Table(strategy=strategy).field(0, "Grunt", "Grunt").field(1, "Brute").weaken(MIDDLE, "Neutrino", 4)
    assert table.let_script_play().state.bonus_owner == 0


def test_draws_before_it_attacks_so_that_the_new_cards_can_be_deployed():
    table = Table(cards={"Study": "spell,0,,,,,draw 2"}).field(0, "Brute").field(1, "Sniper").give(0, "Study")
    assert table.play.choose() == table.move(Action.CAST, "Study")


def test_wounds_an_army_so_that_its_fighters_can_finish_it():
    table = Table(cards={"Storm": "spell,0,,,,,damage 1 to all enemy fighters"}).give(0, "Storm")
    table.field(0, "Brute").field(1, "Miner")
    assert "Miner" not in table.let_script_play().board(1)


def test_destroys_the_more_dangerous_of_two_fighters():
    # By worth alone, Slab is the slightly better prize.
    table = Table(cards={"Slab": "fighter,1,5,1,1,fast,", "Blade": "fighter,1,1,3,1,fast,"})
    assert "Blade" not in table.field(0, "Brute").field(1, "Slab", "Blade").let_script_play().board(1)


def test_sees_the_extra_shot_at_a_fighter_with_no_range():
    table = Table(cards={"Stump": "fighter,1,4,1,0,fast,"}).field(0, "Grunt").field(1, "Stump")
    assert "Stump" not in table.let_script_play().board(1)


def test_ignores_a_neutrino_with_no_bonus():
    table = Table(neutrino_bonus="none").field(0, "Grunt").field(1, "Brute").weaken(MIDDLE, "Neutrino", 1)
    assert table.let_script_play().health(MIDDLE, "Neutrino") == 1


def test_values_new_cards_by_what_they_do():
    table = Table(cards={"Titan": "fighter,2,20,20,2,fast,", "Dud": "spell,0,,,,,"}, neutrino_bonus="none").fund(0, 2)
    table.give(0, "Titan", "Brute", "Dud").let_script_play()
    assert table.cards_in(table.seats[0].hand) == ["Brute", "Dud"]


def test_spends_its_resources_on_the_best_set_of_fighters():
    table = Table(cards={"Pricey": "fighter,4,7,5,1,fast,"}).fund(0, 4).give(0, "Pricey", "Brute", "Brute")
    assert table.let_script_play().board(0).count("Brute") == 2


def test_mines_only_when_that_buys_something():
    cards = {"Loan": "spell,0,,,,,mine 2"}
    assert "Brute" in Table(cards=cards).give(0, "Loan", "Brute").let_script_play().board(0)
    assert Table(cards=cards).give(0, "Loan", "Miner").let_script_play().seats[0].spells_cast == 0


def test_does_not_destroy_its_own_pool():
    table = Table(cards={"Doom": "spell,0,,,,,damage 9 to all pools"}).give(0, "Doom").weaken(0, "Pool", 9)
    assert not table.weaken(1, "Pool", 9).let_script_play().state.over


def test_takes_the_next_best_move_when_its_favourite_is_not_offered():
    table = Table().fund(0, 2).give(0, "Brute", "Grunt")
    assert table.play.choose() == table.move(Action.DEPLOY, "Brute")
    others = [move for move in reversed(table.play.legal()) if move != table.move(Action.DEPLOY, "Brute")]
    assert table.play.choose(moves=others) == table.move(Action.DEPLOY, "Grunt")


def test_discards_a_useless_lone_card_but_keeps_a_good_one():
    chosen = [action_of(Table().fund(0, 7).give(0, name).do(Action.END).play.choose()) for name in ("Bitcoin", "Brute")]
    assert chosen == [Action.DISCARD, Action.PASS]


@every_strategy
def test_beats_random(strategy):
    # A true rate of 80% gives more than 84% once in a thousand samples of this size.
    assert win_rates(match_of("mining-war", [strategy, "random"]), 1000)[0] > 0.84


@every_strategy
@pytest.mark.parametrize("players", [2, 6])
def test_under_one_game_in_a_hundred_is_capped_or_stalled(strategy, players):
    # A true rate of 1% gives 100 of 10,000, and fewer than 70 once in a thousand samples.
    games = match_of("mining-war", [strategy] * players).play(0, 10_000).games
    assert (games["capped"] | games["stalled"]).sum() < 70
