import pytest

from sim.games.empire import Action, action_of
from tests.sim.games.empire.table import EXCHANGE, HACK, HUNTER, LAWSUIT, MELTDOWNS, SKULL, SMEAR, Table
from tests.support import match_of, win_rates

GAMES = 30_000
# Four standard errors of a win rate near one half.
MARGIN = 4 * 0.5 / GAMES**0.5


def seated(*characters, strategy="balanced", **options):
    return Table(*characters, strategy=strategy, **options)


def chooses(table, *move, **where):
    return table.play.choose() == table.move(*move, **where)


@pytest.mark.parametrize("strategy", ["balanced", "builder", "raider"])
def test_each_script_beats_random(strategy):
    assert win_rates(match_of("empire", [strategy, "random"]), GAMES)[0] > 0.8 + MARGIN


@pytest.mark.parametrize("rival", ["builder", "raider"])
def test_either_other_script_loses_at_a_table_of_balanced(rival):
    assert win_rates(match_of("empire", [rival, "balanced", "balanced", "balanced"]), GAMES)[0] < 0.25 - MARGIN


def test_raider_attacks_most_and_builder_least():
    rows = match_of("empire", ["builder", "balanced", "raider"]).play(0, GAMES).players
    builder, balanced, raider = (rows["attacks"][rows["strategy"] == index].mean() for index in range(3))
    assert 1.2 * builder < balanced < raider / 1.2


@pytest.mark.parametrize(("rivals_coins", "action"), [(2, Action.DRAW), (4, Action.TAKE)])
def test_the_last_card_is_drawn_only_when_that_wins(rivals_coins, action):
    table = seated("Carl", "Robert").store(0, 3).store(1, rivals_coins).deck(1).drawing()
    assert action_of(table.play.choose()) == action


def test_an_attack_card_is_taken_from_storage_for_the_last_turn():
    table = seated("Carl", "Robert").store(0, [HUNTER, LAWSUIT, SMEAR]).store(1, 4).deck(1).drawing()
    assert chooses(table, Action.TAKE, LAWSUIT)


def test_an_exchange_is_taken_from_storage_and_built():
    table = seated("Carl", "Carl").store(0, [HUNTER, EXCHANGE]).deck(14).drawing()
    assert chooses(table, Action.TAKE, EXCHANGE)
    assert chooses(table.do(Action.TAKE, EXCHANGE), Action.BUILD, EXCHANGE)


def test_the_leader_is_attacked():
    table = seated("Bruce", "Carl", "Vernon").give(0, LAWSUIT).store(0, 3).store(1, 3).store(2, 3)
    assert chooses(table.exchange(2, 3, locked=True).deck(2), Action.ATTACK, LAWSUIT, 0, 2)


@pytest.mark.parametrize(("target", "answer"), [(0, (Action.ALLOW,)), (1, (Action.BLOCK, SKULL))])
def test_skullduggery_is_saved_for_an_exchange_early_on(target, answer):
    table = seated("Bruce", "Carl").give(0, LAWSUIT).give(1, SKULL).store(1, 1).exchange(1, 2)
    assert chooses(table.do(Action.ATTACK, LAWSUIT, target, 1), *answer)


def test_a_counter_attack_is_preferred_to_a_loss():
    table = seated("Bruce", "Carl", knives_out=True).give(0, LAWSUIT).give(1, SMEAR).exchange(0, 2).exchange(1, 2)
    assert chooses(table.do(Action.ATTACK, LAWSUIT, 1, 1), Action.COUNTER, SMEAR, 1, 0)


def test_a_captured_exchange_is_built_at_once_under_anarchy():
    table = seated("Bruce", "Carl", anarchy=True).give(0, LAWSUIT).exchange(1, 2).do(Action.ATTACK, LAWSUIT, 1, 1)
    assert chooses(table, Action.BUILD, EXCHANGE)


def test_the_last_meltdown_is_taken_from_storage_to_obliterate():
    table = seated("Carl", "Vernon", nakamoto_obliterate=True).give(0, *MELTDOWNS[:2]).store(0, [MELTDOWNS[2]])
    assert chooses(table.drawing(), Action.TAKE, MELTDOWNS[2])
    assert chooses(table.do(Action.TAKE, MELTDOWNS[2]), Action.OBLITERATE)


def test_a_blank_card_is_the_one_stored():
    table = seated("Carl", "Carl", cells={"cards.Smear Campaign.ability": ""}).give(0, HACK, SMEAR, SKULL)
    stores = [move for move in table.exchange(0).deck(12).play.legal() if action_of(move) == Action.STORE]
    assert table.play.choose(moves=stores) == table.move(Action.STORE, SMEAR, 1)


@pytest.mark.parametrize(("ability", "action"), [("storage 9", Action.BUILD), ("law 9; coding 9", Action.LEARN)])
def test_an_overpowered_card_is_played_first(ability, action):
    table = seated("Carl", "Vernon", cells={"cards.Head Hunter.ability": ability}).give(0, EXCHANGE, HACK, HUNTER)
    assert chooses(table, action, HUNTER)


@pytest.mark.parametrize("seat", range(3))
def test_of_two_equal_targets_the_next_player_is_attacked_whatever_the_seat(seat):
    table = seated(*("Bruce" if other == seat else "Carl" for other in range(3))).give(seat, LAWSUIT)
    table.state.turn = table.state.active = seat
    for other in range(3):
        table.store(other, 3).exchange(other, 2)
    attacks = [move for move in table.play.legal() if action_of(move) == Action.ATTACK]
    assert table.play.choose(moves=attacks) == table.move(Action.ATTACK, LAWSUIT, 1, (seat + 1) % 3)


@pytest.mark.parametrize(("overtake", "action"), [(0, Action.STORE), (1, Action.ATTACK)])
def test_the_last_action_goes_to_an_attack_that_overtakes_the_leader(overtake, action):
    style = {"overtake": overtake, "hit_leader": 0, "safe_lead": 1}
    table = seated("Bruce", "Carl", "Vernon", strategy=("balanced", style)).give(0, LAWSUIT).store(0, 2).exchange(0, 2)
    table.store(1, 3).exchange(1, 3, locked=True).store(2, 2).deck(1)
    assert action_of(table.play.choose()) == action
