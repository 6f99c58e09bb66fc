import pytest

from sim.games.empire import Action, Phase
from sim.games.empire.play.turns import end_game
from sim.games.empire.scoring import ENDINGS
from tests.sim.games.empire.table import EXCHANGE, HACK, LAWSUIT, MELTDOWNS, SATOSHI, SKULL, Table
from tests.support import start_game


@pytest.mark.parametrize(("players", "deck"), [(2, 42), (3, 40), (4, 38)])
def test_each_player_is_dealt_two_cards_and_the_first_mines(players, deck):
    state = start_game("empire", players).state
    assert [seat.hand_size for seat in state.seats[:players]] == [2] * players
    assert (state.deck_size, state.seats[0].bitcoins) == (deck - 1, 1)


def test_play_starts_left_of_the_dealer_and_goes_clockwise():
    assert start_game("empire", 3).state.dealer == 2
    table = Table("Carl", "Vernon", "Bruce").drawing()
    assert [table.skip_turn().state.active for _ in range(4)] == [1, 2, 0, 1]


def test_mining_adds_one_card_to_each_holder_with_room():
    table = Table("Vernon", "Carl").store(1, 2).exchange(1, 1).exchange(1, 3, locked=True).deck(10).do(Action.PASS)
    assert (table.coins(1), table.state.deck_size) == ([3, 2, 3], 8)


def test_mining_the_last_card_ends_the_game_at_once():
    table = Table("Vernon", "Carl").exchange(1).deck(1).do(Action.PASS)
    assert table.state.over and table.coins(1) == [1, 0] and table.hand(1) == []
    assert ENDINGS[table.play.result()[0].ending] == "last card mined"


def test_exchanges_mine_from_the_oldest():
    table = Table("Vernon", "Carl").exchange(1).exchange(1).deck(2).do(Action.PASS)
    assert table.coins(1) == [1, 1, 0]


def test_drawing_the_last_card_ends_the_game_and_it_scores_nothing():
    table = Table("Carl", "Vernon").store(0, 3).deck(1).drawing().do(Action.DRAW)
    assert table.state.over and len(table.hand(0)) == 1 and table.scores() == [3, 0]


def test_the_draw_is_compulsory_and_from_the_deck_or_any_unlocked_bitcoin():
    table = Table("Carl", "Vernon").store(0, [HACK, SKULL, HACK]).exchange(0, [LAWSUIT])
    table.exchange(0, [SATOSHI, HACK, HACK], locked=True).drawing()
    takes = [table.move(Action.TAKE, card, place) for card, place in [(HACK, 0), (SKULL, 0), (LAWSUIT, 1)]]
    assert sorted(table.play.legal()) == sorted([table.move(Action.DRAW), *takes])
    table.do(Action.TAKE, SKULL)
    assert (table.hand(0), table.coins(0), table.state.phase) == ([SKULL], [2, 1, 3], Phase.ACTION)


def test_a_turn_has_one_action_and_a_new_exchange_mines_from_the_next():
    table = Table("Carl", "Vernon").give(0, EXCHANGE, EXCHANGE).do(Action.BUILD, EXCHANGE)
    assert (table.state.active, table.coins(0)) == (1, [0, 0])
    assert table.skip_turn().coins(0) == [1, 1]


def test_storing_needs_room():
    table = Table("Carl", "Vernon").give(0, HACK).store(0, 3).exchange(0, 1)
    assert not table.can(Action.STORE, HACK, 0)
    assert table.do(Action.STORE, HACK, 1).coins(0) == [3, 2]


def test_skullduggery_can_only_be_stored_in_ones_own_turn():
    assert Table("Carl", "Vernon").give(0, SKULL).actions() == {Action.PASS, Action.STORE}


@pytest.mark.parametrize("card", [*MELTDOWNS, SATOSHI])
def test_meltdowns_and_satoshi_cannot_attack(card):
    assert Table("Doge", "Jennifer").give(0, card).actions() == {Action.PASS, Action.STORE, Action.LEARN}


def third_coin_mined(**settings):
    return Table("Vernon", "Carl", **settings).exchange(1, [HACK, HACK]).do(Action.PASS)


def test_an_exchange_locks_at_the_end_of_the_turn():
    table = third_coin_mined()
    assert not table.is_locked(1, 1)
    assert table.skip_turn().is_locked(1, 1)


def test_taking_back_the_third_bitcoin_keeps_an_exchange_open():
    table = third_coin_mined().do(Action.TAKE, HACK, 1).do(Action.PASS)
    assert table.coins(1)[1] == 2 and not table.is_locked(1, 1)


def test_an_exchange_locks_as_it_fills_under_the_other_ruling():
    assert not third_coin_mined(lock_timing="at-once").can(Action.TAKE, HACK, 1)


def test_storing_the_third_bitcoin_locks_an_exchange():
    assert Table("Carl", "Vernon").give(0, HACK).exchange(0, 2).do(Action.STORE, HACK, 1).is_locked(0, 1)


def test_a_character_never_locks():
    assert not Table("Carl", "Vernon").store(0, 3).do(Action.PASS).is_locked(0, 0)


def test_a_larger_exchange_locks_at_three_and_mines_on():
    table = Table("Carl", "Vernon", cells={"cards.Exchange.ability": "storage 4"}).exchange(0, 3).do(Action.PASS)
    assert table.is_locked(0, 1) and table.skip_turn().coins(0)[1] == 4


def test_all_stored_bitcoins_score_and_ties_share_the_win():
    table = Table("Carl", "Vernon", "Robert").store(0, 1).exchange(0, 3, locked=True).store(1, 2).exchange(1, 2)
    table.store(2, 3).give(2, HACK, HACK).deck(1).drawing().do(Action.DRAW)
    assert (table.scores(), table.wins()) == ([4, 4, 3], [0.5, 0.5, 0])
    rows = table.play.result()[1]
    parts = [(row.on_character, row.on_open_exchanges, row.on_locked_exchanges) for row in rows]
    assert parts == [(1, 0, 3), (2, 2, 0), (3, 0, 0)]


def test_the_endless_loop_is_broken_after_three_idle_rounds_and_counted():
    table = Table("Carl", "Vernon").store(0, [HACK] * 3).store(1, [HACK] * 3).deck(2).do(Action.PASS)
    for _ in range(6):
        table.do(Action.TAKE, HACK).do(Action.STORE, HACK)
    assert table.actions() == {Action.DRAW}
    assert table.skip_turn().actions() == {Action.DRAW}
    game, _ = table.do(Action.DRAW).play.result()
    assert table.state.over and game.stalled == 1 and not game.capped


def match_after(results, players=4, **settings):
    """Each result lists the seats that end a game with the most Bitcoins."""
    play = start_game("empire", players, {"to_the_moon": True} | settings)
    for winners in results:
        assert not play.state.over
        for seat in winners:
            play.state.seats[seat].bitcoins = 9
        end_game(play.state, play.rules, 0)
    return play


@pytest.mark.parametrize(
    ("results", "is_over"),
    [
        ([[0]] * 4, True),
        ([[0]] * 3, False),
        ([[1], [2], [3], [0], [0], [0]], True),
    ],
)
def test_a_match_ends_when_a_sole_leader_cannot_be_caught(results, is_over):
    assert match_after(results).state.over == is_over


@pytest.mark.parametrize(
    ("results", "players", "is_over"),
    [([[0, 1]] * 3, 4, True), ([[0, 1]] * 2, 4, False), ([[0, 1]] * 3, 2, False), ([[0]] * 4, 4, True)],
)
def test_level_leaders_whom_nobody_can_catch_end_a_match(results, players, is_over):
    assert match_after(results, players).state.over == is_over


def test_each_winner_takes_a_token_and_the_dealer_moves_left():
    play = match_after([[0, 2]])
    assert [tally.tokens for tally in play.state.tallies] == [1, 0, 1, 0]
    assert (play.state.dealer, play.state.active, play.state.deck_size) == (0, 1, 37)
    assert not list(play.game.audit(play.state, play.rules))


def test_characters_stay_for_the_whole_match():
    first, later = match_after([]).state, match_after([[0], [1]]).state
    assert [seat.skills.tolist() for seat in first.seats] == [seat.skills.tolist() for seat in later.seats]


def test_a_tie_for_too_few_tokens_is_replayed():
    state = match_after([[0, 1]] * 4, players=2).state
    assert (state.tokens_left, state.games, state.over) == (1, 5, False)


def test_playing_for_places_goes_on_to_the_last_token():
    play = match_after([[0]] * 4 + [[1], [1], [2]], play_for_places=True)
    assert play.state.over
    assert [(row.score, row.win) for row in play.result()[1]] == [(4, 1), (2, 0), (1, 0), (0, 0)]


def test_level_leaders_share_a_match():
    assert [row.win for row in match_after([[0, 1]] * 3).result()[1]] == [0.5, 0.5, 0, 0]


def test_only_an_undecided_match_is_capped():
    assert match_after([[0, 1]] * 5, players=2, max_games=5).result()[0].capped
    decided = match_after([[0]] * 5, max_games=5, play_for_places=True)
    assert decided.state.over and not decided.result()[0].capped
