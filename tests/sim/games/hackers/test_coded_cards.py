import pytest

from sim.games.hackers import Action, Phase
from tests.sim.games.hackers.table import A, D, S, Table
from tests.support import match_of

FIVE_MORE = "2+, 3+, 3-, 4+, 9-"


def test_there_are_six_malicious_codes_six_alterations_and_four_backdoors():
    rules = match_of("hackers", 4).rules
    deck = rules.deck[: rules.deck_size]
    assert [(cards >> deck & 1).sum() for cards in (rules.malicious, rules.alterations, rules.backdoors)] == [6, 6, 4]


def test_the_rulebooks_example_of_malicious_code():
    table = Table(["Malware, 2+", "2+, 3+", "4+, 4-, 5+"], "6+", active=A).plays("Malware")
    assert table.asked == (D, Phase.FIREWALL)
    table.do(Action.FIREWALL, "4+, 4-")
    assert (table.sizes, table.asked, table.top, table.state.pile_size) == ([1, 3, 1], (D, Phase.TURN), "Malware", 2)


def test_the_rulebooks_advanced_example():
    hands = ["2+", "3+, 3-, Keylogger 2-, 7+, 8-", "Malware, 5+"]
    table = Table(hands, "7-, 4+, 6+, 9-, 4+", active=D, mode="advanced").plays("Malware")
    table.do(Action.FIREWALL, "3+, 3-")
    assert (table.sizes, table.state.pile_size, table.asked) == ([2, 3, 1], 6, (S, Phase.TURN))
    table.do(Action.ALTER, "7+, Keylogger 2-")
    assert (table.sizes[S], table.state.pile_size, table.top, table.state.active) == (1, 8, "7+", D)
    assert table.playable() == set()
    table.do(Action.TAKE_HACK)
    assert (table.sizes[D], table.state.pile_size, table.state.active) == (5, 0, S)


@pytest.mark.parametrize(("card", "sizes"), [("Spyware", [1, 2, 1, 1]), ("Phishing", [1, 1, 1, 2])])
def test_malicious_code_follows_its_arrows_even_on_an_empty_pile(card, sizes):
    assert Table([f"{card}, 2+", "2+", "2+", "2+"]).plays(card).sizes == sizes


def test_the_right_victim_answers_before_the_left_and_a_firewall_is_optional():
    table = Table(["Malware, 2+", "3+, 3-, 5+", "2+", "4+, 4-, 5+"], "6+").plays("Malware")
    assert table.asked == (1, Phase.FIREWALL)
    assert table.do(Action.DECLINE).asked == (3, Phase.FIREWALL)
    assert table.sizes == [1, 4, 1, 3]


@pytest.mark.parametrize("hand", ["3+, 3+, 5-", "M, M, 3+", "3+, 4-", "1+, 9-"])
def test_a_firewall_needs_one_number_with_both_signs(hand):
    assert Table(["Spyware, 2+", hand, "2+"]).plays("Spyware").state.phase == Phase.TURN


def test_coded_cards_in_a_firewall_do_not_fire():
    table = Table(["Spyware, 2+", "Ransomware, Malware, 2+", "2+"]).plays("Spyware")
    assert table.do(Action.FIREWALL, "Ransomware, Malware").sizes == [1, 1, 1]


def test_a_firewall_that_empties_the_hand_earns_access():
    table = Table(["Spyware, 2+", "3+, 3-", "2+"]).plays("Spyware").do(Action.FIREWALL, "3+, 3-")
    assert (table.seats[1].access, table.sizes[1], table.asked) == (1, 5, (2, Phase.TURN))


def test_switch_a_firewall_may_not_empty_the_hand():
    table = Table(["Spyware, 2+", "3+, 3-", "2+"], firewall_may_empty_hand=False).plays("Spyware")
    assert (table.sizes[1], table.state.phase) == (3, Phase.TURN)


def test_a_last_malicious_card_earns_access_before_it_strikes():
    table = Table(["Spyware", "3+, 3-", "2+"]).plays("Spyware")
    assert (table.seats[0].access, table.sizes[0], table.asked) == (1, 5, (1, Phase.FIREWALL))


def test_an_alteration_changes_by_its_full_amount_and_stays_within_one_to_nine():
    hands = ["Keylogger 3+, 8-, 6+, 3-, 4+, M", "2+", "2+"]
    assert Table(hands, "8+").partners("Keylogger 3+") == {"6+"}
    assert Table(hands, "7+").partners("Keylogger 3+") == {"6+"}
    assert Table(hands, "2-").partners("Keylogger 3+") == {"4+"}
    assert Table(hands, "6-").partners("Keylogger 3+") == {"8-", "6+", "4+"}
    assert Table(hands, "8+", highest_value=11).partners("Keylogger 3+") == {"6+", "8-"}
    assert Table(hands, "6-", lowest_value=4).partners("Keylogger 3+") == {"8-"}


def test_no_alteration_pair_starts_a_pile_but_one_may_be_the_second_play():
    hands = ["Keylogger 2-, 5+", "2+", "2+"]
    assert Table(hands).partners("Keylogger 2-") == set() and "Keylogger 2-" in Table(hands).playable()
    assert Table(hands, "3+").partners("Keylogger 2-") == {"5+"}


def test_an_alteration_pairs_with_a_copy_of_itself_only_if_two_are_held():
    assert Table(["Keylogger 1+", "2+", "2+"], "1+").partners("Keylogger 1+") == set()
    table = Table(["Keylogger 1+, Keylogger 1+", "2+", "2+"], "1+").do(Action.ALTER, "Keylogger 1+, Keylogger 1+")
    assert table.seats[0].access == 1


def test_an_altered_malicious_card_fires():
    table = Table(["Keylogger 2-, Spyware, 2+", "2+", "2+"], "6+").do(Action.ALTER, "Spyware, Keylogger 2-")
    assert (table.sizes, table.state.active) == ([1, 2, 1], 2)


def test_a_backdoor_swaps_the_hand_for_half_as_many_and_leaves_the_requirement():
    table = Table([f"Backdoor 6+, 5+, {FIVE_MORE}", "2+", "2+"], "8+").do(Action.BACKDOOR, "Backdoor 6+")
    assert (table.sizes[0], table.seats[0].access, table.state.discard_size) == (4, 0, 7)
    assert (table.asked, table.top, table.state.hacker) == ((0, Phase.TURN), "8+", 2)


@pytest.mark.parametrize(
    ("hand", "pile", "changes", "is_open"),
    [
        (FIVE_MORE, "8+", {}, True),
        (FIVE_MORE, "", {}, True),
        ("2+, 3+, 3-, 4+", "8+", {}, False),
        (FIVE_MORE, "8+", {"backdoor_counts_itself": False}, False),
        (FIVE_MORE, "8+", {"backdoor_must_comply": True}, False),
        (FIVE_MORE, "5+", {"backdoor_must_comply": True}, True),
        (FIVE_MORE, "1+, 2-, 4-, 5-, 8+", {"backdoor_threshold": "pile"}, False),
        ("2+", "1+, 2-, 4-, 5-, 7-, 8+", {"backdoor_threshold": "pile"}, True),
        ("", "1+, 2-, 4-, 5-, 7-, 8+", {"backdoor_threshold": "pile"}, False),
    ],
)
def test_when_a_backdoor_is_open(hand, pile, changes, is_open):
    assert Table([f"Backdoor 6+, {hand}", "7+", "7+"], pile, **changes).may(Action.BACKDOOR, "Backdoor 6+") == is_open


@pytest.mark.parametrize(
    ("changes", "drawn"),
    [({"backdoor_rounds_up": False}, 3), ({"backdoor_counts_itself": False}, 3), ({"backdoor_divisor": 4}, 2)],
)
def test_switches_of_the_draw_after_a_backdoor(changes, drawn):
    table = Table([f"Backdoor 6+, 5+, {FIVE_MORE}", "2+", "2+"], "8+", **changes)
    assert table.do(Action.BACKDOOR, "Backdoor 6+").sizes[0] == drawn


def test_switch_a_backdoor_becomes_the_requirement():
    table = Table([f"Backdoor 6+, {FIVE_MORE}", "2+", "2+"], "5+", backdoor_must_comply=True)
    table.do(Action.BACKDOOR, "Backdoor 6+")
    assert (table.top, table.state.pile_size, table.sizes[0]) == ("Backdoor 6+", 2, 3)
    assert table.state.active == table.state.hacker == 0


def test_a_backdoor_may_be_played_as_a_plain_number():
    assert Table([f"Backdoor 6+, {FIVE_MORE}", "2+", "2+"], "5+").plays("Backdoor 6+").sizes[0] == 5
