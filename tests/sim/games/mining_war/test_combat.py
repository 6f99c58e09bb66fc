import pytest

from sim.games.mining_war import MIDDLE, Action
from tests.sim.games.mining_war.table import Table

ATTACK, MULTI, AIM = Action.ATTACK, Action.MULTI, Action.AIM


def damage_by_step(table):
    return [event[1] for event in table.play.events if "the attacker deals" in event[0]]


@pytest.fixture
def example():
    """The rulebook's first fight, just fought."""
    return Table().field(0, "Hacker", "Bugs").field(1, "Miner").do(ATTACK, "Hacker", "Miner")


def test_hacker_shoots_the_miner_once_before_they_meet(example):
    assert damage_by_step(example) == [2, 2]
    hacker, miner = (example.rules.cards[example.rules.decks[0].card[example.kinds[n]]] for n in ("Hacker", "Miner"))
    assert 0 < example.health(0, "Hacker") == hacker.health - miner.damage


def test_a_fighter_attacks_once_a_turn_and_is_disengaged_for_the_next():
    table = Table().field(0, "Grunt").do(ATTACK, "Grunt", "Firewall")
    assert ATTACK not in table.actions()
    assert table.end_turn(2).can(ATTACK, "Grunt", "Firewall")


def test_bugs_and_the_wounded_miner_destroy_each_other(example):
    example.do(ATTACK, "Bugs", "Miner")
    assert damage_by_step(example) == [1, 1]
    assert [example.cards_in(seat.landfill) for seat in example.seats[:2]] == [["Bugs"], ["Miner"]]


def test_both_sides_heal_when_the_turn_ends(example):
    example.end_turn()
    assert example.health(1, "Miner") == 6
    assert not example.seats[0].wounded


def test_a_spell_can_finish_the_wounded_miner(example):
    example.fund(0, 1).give(0, "Bolt").do(AIM, "Bolt", "Miner")
    assert "Miner" not in example.board(1)
    assert example.cards_in(example.seats[0].landfill) == ["Bolt"]


def test_a_fragile_card_keeps_its_wounds():
    table = Table().field(0, "Hacker").field(1, "Wall").do(ATTACK, "Hacker", "Wall").end_turn(2)
    assert table.health(1, "Wall") == 2


def test_free_shots_equal_the_difference_in_range():
    table = Table().field(0, "Sniper").field(1, "Wall").do(ATTACK, "Sniper", "Wall")
    assert damage_by_step(table) == [4, 2]


def test_a_card_destroyed_at_range_does_not_hit_back():
    table = Table().field(0, "Sniper").field(1, "Grunt").do(ATTACK, "Sniper", "Grunt")
    assert (table.health(0, "Sniper"), table.health(1, "Grunt")) == (2, 0)


def test_a_defender_with_the_longer_range_gets_the_free_shots():
    table = Table().field(0, "Grunt").field(1, "Sniper").do(ATTACK, "Grunt", "Sniper")
    assert (table.health(0, "Grunt"), table.health(1, "Sniper")) == (0, 2)


def test_a_defender_hits_back_in_every_fight_even_after_attacking():
    table = Table().field(0, "Brute").field(1, "Grunt", "Swarm").do(ATTACK, "Brute", "Neutrino").end_turn()
    table.do(ATTACK, "Grunt", "Brute").do(ATTACK, "Swarm", "Brute")
    assert table.cards_in(table.seats[1].landfill) == ["Grunt", "Swarm"]


def test_damage_beyond_a_kill_is_lost():
    table = Table().field(0, "Brute").weaken(1, "Firewall", 1).do(ATTACK, "Brute", "Firewall")
    assert (table.board(1).count("Firewall"), table.health(1, "Firewall"), table.health(1, "Pool")) == (2, 8, 20)


@pytest.mark.parametrize(
    ("fighters", "firewalls", "open_to_attack"),
    [(["Miner"], 1, "Miner"), (["Wall"], 0, "Wall"), ([], 1, "Firewall"), ([], 0, "Pool")],
)
def test_protection_stops_fighters_but_not_spells(fighters, firewalls, open_to_attack):
    table = Table(firewalls=firewalls).field(0, "Grunt").field(1, *fighters).fund(0, 1).give(0, "Bolt")
    targets = [*table.board(1), "Neutrino"]
    assert [name for name in targets if table.can(ATTACK, "Grunt", name)] == [open_to_attack, "Neutrino"]
    assert all(table.can(AIM, "Bolt", name) for name in targets)


def test_a_face_down_fighter_neither_protects_nor_can_be_hit():
    table = Table().fund(0, 2).give(0, "Walker").field(1, "Grunt").do(Action.DEPLOY, "Walker").end_turn()
    attacks = {move for move in table.play.legal() if move >= table.move(ATTACK, "Grunt", "Pool")}
    assert attacks == {table.move(ATTACK, "Grunt", name) for name in ("Firewall", "Neutrino")}


def test_a_building_cannot_attack_but_hits_back_and_heals_unless_fragile():
    table = Table().field(0, "Tower").field(1, "Grunt")
    assert ATTACK not in table.actions()
    table.end_turn().do(ATTACK, "Grunt", "Tower")
    assert (table.health(0, "Tower"), table.health(1, "Grunt")) == (3, 1)
    assert table.end_turn().health(0, "Tower") == 5


def test_multi_doubles_every_blow_and_the_card_goes_at_the_end_of_the_turn():
    table = Table().field(0, "Bugs").do(MULTI, "Bugs", "Firewall")
    assert table.health(1, "Firewall") == 4
    assert "Bugs" in table.board(0)
    assert table.end_turn().cards_in(table.seats[0].landfill) == ["Bugs"]


def test_multi_can_be_used_by_a_card_about_to_die():
    table = Table().field(0, "Swarm", "Grunt").field(1, "Brute").do(MULTI, "Swarm", "Brute")
    assert table.health(1, "Brute") == 2
    assert table.end_turn().cards_in(table.seats[0].landfill) == ["Swarm"]


def test_multi_is_only_for_multi_cards_in_their_owners_turn():
    table = Table().field(0, "Brute").field(1, "Swarm")
    assert MULTI not in table.actions()
    assert table.do(ATTACK, "Brute", "Swarm").health(0, "Brute") == 4


@pytest.mark.parametrize(("bases_heal", "firewall", "pool"), [(False, 6, 18), (True, 8, 20)])
def test_switch_bases_heal_never_heals_the_neutrino(bases_heal, firewall, pool):
    table = Table(bases_heal=bases_heal).fund(0, 3).give(0, "Bolt", "Bolt", "Bolt")
    table.do(AIM, "Bolt", "Firewall").do(AIM, "Bolt", "Pool").do(AIM, "Bolt", "Neutrino").end_turn()
    assert (table.health(1, "Firewall"), table.health(1, "Pool")) == (firewall, pool)
    assert table.health(MIDDLE, "Neutrino") == 10


@pytest.mark.parametrize(("ruling", "dealt", "taken"), [("passive", 6, 0), ("one hit", 2, 0), ("retaliate", 6, 1)])
@pytest.mark.parametrize(("owner", "name"), [(1, "Firewall"), (MIDDLE, "Neutrino")])
def test_switch_base_combat(ruling, dealt, taken, owner, name):
    table = Table(base_combat=ruling).field(0, "Sniper")
    before = table.health(owner, name)
    table.do(ATTACK, "Sniper", name)
    assert (before - table.health(owner, name), 2 - table.health(0, "Sniper")) == (dealt, taken)
