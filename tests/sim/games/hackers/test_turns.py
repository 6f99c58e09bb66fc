from collections import Counter

import pytest

from sim.games.hackers import MASTER, Action, Phase
from sim.games.hackers.play.turns import reveal
from tests.sim.games.hackers.table import A, D, S, Table
from tests.support import match_of, start_game


@pytest.mark.parametrize("mode", ["basic", "advanced", "expert"])
def test_the_deck_has_seven_master_codes_and_five_of_each_face(mode):
    rules = match_of("hackers", 4, {"mode": mode}).rules
    faces = Counter(rules.cards[card].number * rules.cards[card].sign for card in rules.deck[: rules.deck_size])
    assert faces == {0: 7} | dict.fromkeys([*range(1, 9), *range(-9, -1)], 5)
    assert rules.deck_size == 87


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_each_player_gets_five_cards_and_seat_one_reveals(players):
    for number in range(5):
        play = start_game("hackers", players, number=number)
        state, top = play.state, play.rules.cards[play.state.top]
        assert [player.size for player in state.seats[:players]] == [5] * players
        assert (state.pile_size, state.deck_size + state.discard_size) == (1, 86 - 5 * players)
        assert (state.hacker, state.active) == (0, top.sign * top.number % players)


@pytest.mark.parametrize(("deck", "active", "discarded"), [("4+", 5, 0), ("2-", 5, 0), ("M, M, 3+", 4, 2)])
def test_a_revealed_card_counts_from_the_revealer_and_master_codes_are_skipped(deck, active, discarded):
    table = Table(["1+", "2+", "3+", "4+", "5+", "6+"], deck=deck)
    reveal(table.state, table.rules, 1)
    assert (table.state.active, table.state.pile_size, table.state.discard_size) == (active, 1, discarded)


@pytest.mark.parametrize(("top", "answers"), [("5+", {"6-", "9-", "M"}), ("5-", {"1+", "4+", "M"})])
def test_a_card_must_be_strictly_higher_or_lower_by_the_sign_on_top(top, answers):
    assert Table(["1+, 4+, 5+, 5-, 6-, 9-, M", "2+", "2+"], top).playable() == answers


def test_the_rulebooks_example_of_a_run_to_an_access_card():
    table = Table(["4+, 2+", "6+, 9-, 4+", "3+"], "7-", active=A)
    for card in ("4+", "6+", "9-"):
        assert table.plays(card).state.active == S
    table.plays("4+")
    assert (table.seats[S].access, table.seats[S].size) == (1, 5)
    assert (table.state.active, table.top, table.state.pile_size) == (D, "4+", 5)


def test_a_master_code_clears_the_pile_and_reveals_a_new_one():
    table = Table(["2+", "M, 2+", "2+"], "3+, 5+", active=S, deck="5+").plays("M")
    assert (table.state.discard_size, table.state.pile_size, table.top, table.state.active) == (3, 1, "5+", A)


def test_a_revealed_coded_card_has_no_effect():
    table = Table(["2+", "M, 2+", "2+"], "5+", active=S, deck="Malware").plays("M")
    assert (table.sizes, table.asked) == ([1, 1, 1], (A, Phase.TURN))


def test_a_hack_costs_half_the_pile_rounded_up_and_the_hacker_leads():
    table = Table(["7+, 2+, 8-", "2+, 7-", "2+"], "3+, 4+, 6-, 5+", active=A).plays("7+")
    assert (table.state.active, table.play.legal()) == (S, [table.move(Action.TAKE_HACK)])
    table.do(Action.TAKE_HACK)
    assert (table.sizes, table.state.pile_size, table.state.discard_size) == ([2, 5, 1], 0, 5)
    assert (table.state.active, table.playable()) == (A, {"2+", "8-"})
    totals, rows = table.play.result()
    assert (totals.hacks, totals.self_hacks, rows[A].hacks_made, rows[S].hacked) == (1, 0, 1, 1)


def test_a_hack_may_be_taken_by_choice_but_not_on_an_empty_pile():
    assert Table(["9-", "2+", "2+"], "5+").may(Action.TAKE_HACK)
    lead = Table(["9-, M", "2+", "2+"])
    assert not lead.may(Action.TAKE_HACK) and lead.playable() == {"9-", "M"}


def test_identical_cards_are_one_move_and_basic_mode_has_no_coded_cards():
    table = Table(["7-, 7-, 7-, 7-, 7-", "2+", "2+"], "5+", mode="basic")
    assert table.play.legal() == [table.move(Action.PLAY, "7-"), table.move(Action.TAKE_HACK)]
    assert table.rules.malicious == table.rules.alterations == table.rules.backdoors == 0


@pytest.mark.parametrize(
    ("players", "numbers", "copies"), [(3, {3, 6, 9}, 25), (4, {4, 8}, 20), (5, {5}, 10), (6, {6}, 10)]
)
def test_self_returning_numbers(players, numbers, copies):
    rules = match_of("hackers", players).rules
    returning = [
        card for card in rules.deck[: rules.deck_size] if card != MASTER and rules.cards[card].next_seat[1] == 1
    ]
    assert ({rules.cards[card].number for card in returning}, len(returning)) == (numbers, copies)
    assert rules.returning == sum(1 << card for card in set(returning))


def test_with_four_players_only_a_nine_follows_ones_own_eight_plus():
    table = Table(["8+, 8-, 7+, 9-", "2+", "2+", "2+"], "5+").plays("8+")
    assert (table.state.active, table.playable()) == (0, {"9-"})


def test_a_self_hack_draws_and_then_reveals():
    table = Table(["8+, 7+", "2+", "2+", "2+"], "3+, 5+", deck="1+, 1+, 3-").plays("8+").do(Action.TAKE_HACK)
    assert (table.sizes[0], table.top, table.state.pile_size, table.state.active) == (3, "3-", 1, 1)
    assert table.play.result()[0].self_hacks == 1


def test_whoever_revealed_the_top_card_is_the_hacker():
    table = Table(["M, 2+", "2+", "2+"], "5+", deck="7+").plays("M").do(Action.TAKE_HACK)
    assert (table.state.active, table.state.pile_size) == (0, 0)
    own = Table(["M, 2+", "2+", "2+"], "5+", deck="6+, 1+, 4+").plays("M").do(Action.TAKE_HACK)
    assert (own.state.self_hacks, own.top) == (1, "4+")


def test_a_last_master_code_earns_access_and_a_new_hand_before_the_reveal():
    table = Table(["M", "2+", "2+"], "5+", deck="3+, 3+, 3+, 3-, 3-, 4+").plays("M")
    assert (table.seats[0].access, table.sizes[0], table.top) == (1, 5, "4+")


def test_the_third_access_card_wins_at_once():
    table = Table(["Malware", "2+", "2+"], "5+")
    table.seats[0].access = 2
    table.plays("Malware")
    assert table.state.over and table.sizes == [0, 1, 1]
    assert [(row.score, row.win) for row in table.play.result()[1]] == [(3, 1), (0, 0), (0, 0)]


def test_an_empty_deck_is_made_anew_from_the_discards_in_mid_draw():
    table = Table(["2+", "2+", "2+"], "3+, 4+, 6-, 3-, 5+", deck="9-", rest="discards").do(Action.TAKE_HACK)
    assert table.sizes[0] == 4 and "9-" in [table.names[event[2]] for event in table.play.events[:1]]
    assert (table.state.reshuffles, table.state.deck_size, table.state.discard_size) == (1, 76, 5)


def test_with_too_few_cards_a_player_draws_what_there_is():
    table = Table(["2+", "2+", "2+"], "3+, 4+, 6-, 3-, 5+", deck="9-", rest="last hand").do(Action.TAKE_HACK)
    assert table.sizes[0] == 2


def test_a_new_hand_comes_from_under_the_top_card_when_nothing_else_is_left():
    table = Table(["7+", "2+", "2+"], "3+, 5+", rest="last hand").plays("7+")
    assert (table.seats[0].access, table.sizes[0], table.state.pile_size, table.top) == (1, 2, 1, "7+")


def test_the_game_stops_as_capped_when_no_card_is_left_for_a_new_hand():
    table = Table(["7+", "2+", "2+"], rest="last hand").plays("7+")
    assert table.state.over and table.seats[0].access == 1 and table.play.result()[0].capped


def test_with_only_master_codes_to_reveal_the_revealer_leads():
    table = Table(["M, 2+", "2+", "2+"], deck="M", rest="last hand").plays("M")
    assert (table.state.active, table.state.pile_size, table.playable()) == (0, 0, {"2+"})
    assert table.play.events[-1] == ("No numbered card is left to reveal, so {:seat} leads.", 0)


def test_the_cap_ends_the_game_and_splits_the_win():
    play = start_game("hackers", 4, {"decision_cap": 7})
    while play.running:
        play.apply(play.choose())
    totals, rows = play.result()
    assert (totals.capped, totals.decisions, [row.win for row in rows]) == (True, 7, [0.25] * 4)


def test_the_numbers_of_the_rules_are_settings():
    table = Table(["2+", "2+", "7+"], "3+, 4+, 5+", hack_divisor=1, new_hand=8).do(Action.TAKE_HACK).plays("7+")
    assert table.sizes == [4, 1, 8]
    assert Table(["7+", "2+", "2+"], access_to_win=1).plays("7+").state.over
