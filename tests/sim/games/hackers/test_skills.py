import pytest

from sim.games.hackers import Action, Phase, card_of
from sim.language.streams import Stream
from tests.sim.games.hackers.table import Table
from tests.support import match_of, start_game


def test_antivirus_ignores_even_doubled_code_and_cannot_firewall():
    table = Table(["Malware, 2+", "3+, 3-, 5+", "2+"], skills={0: "Cyber attack", 1: "Antivirus"}).plays("Malware")
    assert (table.sizes, table.state.phase, table.seats[1].skill_uses) == ([1, 3, 3], Phase.TURN, 1)


def test_the_firewall_expert_may_discard_one_more_card():
    table = Table(["Spyware, 2+", "3+, 3-, 5+, 6+", "2+"], skills={1: "Firewall"}).plays("Spyware")
    assert table.do(Action.FIREWALL, "3+, 3-").asked == (1, Phase.DISCARD) and table.may(Action.DECLINE)
    table.do(Action.DISCARD, "5+")
    assert (table.sizes[1], table.seats[1].skill_uses, table.asked) == (1, 1, (2, Phase.TURN))


def test_the_firewall_experts_discard_may_empty_the_hand_unless_switched():
    def after_firewall(**changes):
        table = Table(["Spyware, 2+", "3+, 3-, 5+", "2+"], skills={1: "Firewall"}, **changes)
        return table.plays("Spyware").do(Action.FIREWALL, "3+, 3-")

    assert after_firewall().do(Action.DISCARD, "5+").seats[1].access == 1
    assert after_firewall(firewall_may_empty_hand=False).state.phase == Phase.TURN


def test_cyber_attack_doubles_the_draw_and_one_pair_cancels_it_all():
    table = Table(["Malware, 2+", "2+", "3+, 3-, 5+"], skills={0: "Cyber attack"}).plays("Malware")
    assert (table.do(Action.FIREWALL, "3+, 3-").sizes, table.seats[0].skill_uses) == ([1, 3, 1], 1)


def test_switch_each_pair_cancels_one_card():
    def after_one_pair(hand):
        table = Table(["Spyware, 2+", hand, "2+"], skills={0: "Cyber attack"}, firewall_cancels="one card")
        return table.plays("Spyware").do(Action.FIREWALL, "3+, 3-")

    assert after_one_pair("3+, 3-, 5+").sizes[1] == 2
    assert after_one_pair("3+, 3-, 4+, 4-, 5+").do(Action.FIREWALL, "4+, 4-").sizes[1] == 1


def test_the_keylogger_expert_alters_by_one_more_or_less_within_the_limits():
    table = Table(["Keylogger 2-, 5+, 6+, 7+, 8-, 9-", "2+", "2+"], "8+", skills={0: "Keylogger"})
    assert table.partners("Keylogger 2-") == {"6+", "7+", "8-"}
    assert table.do(Action.ALTER, "6+, Keylogger 2-").seats[0].skill_uses == 1
    assert Table(["Keylogger 1+, 9-", "2+", "2+"], "8+", skills={0: "Keylogger"}).partners("Keylogger 1+") == set()


def test_the_backdoor_expert_may_draw_one_card_and_must_then_comply():
    hands = ["Backdoor 6+, 2+, 3+, 3-, 4+, 5+", "2+", "2+"]
    assert not Table(hands, "8+").may(Action.SHORT_BACKDOOR, "Backdoor 6+")
    table = Table(hands, "8+", skills={0: "Backdoor"}, deck="9-")
    assert table.may(Action.BACKDOOR, "Backdoor 6+")
    table.do(Action.SHORT_BACKDOOR, "Backdoor 6+")
    assert (table.sizes[0], table.top, table.seats[0].skill_uses) == (1, "8+", 1)
    assert table.plays("9-").seats[0].access == 1


def test_the_master_code_expert_starts_the_new_pile():
    table = Table(["M, 2+", "2+", "2+"], "8+", skills={0: "Master code"}).plays("M")
    assert (table.state.active, table.play.legal()) == (0, [table.move(Action.PLAY, "2+")])
    assert (table.state.discard_size, table.seats[0].skill_uses) == (2, 1)


def test_switch_the_master_code_expert_answers_a_revealed_card():
    table = Table(["M, 2+", "2+", "2+"], "8+", skills={0: "Master code"}, deck="4+", master_expert="reveals")
    assert (table.plays("M").state.active, table.top, table.playable()) == (0, "4+", set())


def test_the_back_up_expert_may_discard_with_three_cards_when_a_rival_gets_access():
    table = Table(["7+", "2+", "3+, 4+, 5+"], skills={2: "Back-up"}).plays("7+")
    assert table.asked == (2, Phase.DISCARD) and table.may(Action.DECLINE)
    assert (table.do(Action.DISCARD, "4+").sizes, table.asked) == ([5, 1, 2], (1, Phase.TURN))
    assert Table(["7+", "2+", "3+, 4+"], skills={2: "Back-up"}).plays("7+").state.phase == Phase.TURN
    assert Table(["7+", "2+", "3+"], skills={0: "Back-up"}).plays("7+").state.phase == Phase.TURN


@pytest.mark.parametrize(("action", "size"), [(Action.SHORT_HAND, 4), (Action.DECLINE, 5)])
def test_the_blockchain_expert_may_draw_four(action, size):
    table = Table(["7+", "2+", "2+"], skills={0: "Blockchain"}).plays("7+")
    assert table.asked == (0, Phase.NEW_HAND)
    assert (table.do(action).sizes[0], table.seats[0].skill_uses, table.asked) == (size, 5 - size, (1, Phase.TURN))


def test_the_exploits_expert_shows_four_of_a_number_for_access_and_leads():
    table = Table(["7+, 7-, 7-, Malware, 2+", "2+", "2+"], "3+, 8+", skills={0: "Exploits"}, deck="5+, 5+, 5-, 5-")
    table.do(Action.SHOW_SET)
    assert (table.seats[0].access, table.sizes, table.seats[0].skill_uses) == (1, [5, 1, 1], 1)
    assert (table.state.active, table.state.pile_size, table.state.discard_size) == (0, 0, 7)
    assert not table.may(Action.SHOW_SET)


@pytest.mark.parametrize(
    ("hand", "skill"), [("7+, 7-, 7-, M", "Exploits"), ("M, M, M, M", "Exploits"), ("7+, 7+, 7-, 7-", None)]
)
def test_a_set_needs_the_skill_and_four_numbered_cards(hand, skill):
    assert not Table([hand, "2+", "2+"], "8+", skills={0: skill}).may(Action.SHOW_SET)


def test_a_set_may_be_shown_after_ones_own_self_returning_card():
    assert Table(["7+, 7+, 7-, 7-, 3+", "2+", "2+"], skills={0: "Exploits"}).plays("3+").may(Action.SHOW_SET)


@pytest.mark.parametrize("sees", [True, False])
def test_the_information_expert_sees_both_neighbours_unless_switched(sees):
    skills = ["Information", "Antivirus", "Firewall", "Keylogger"]
    play = start_game("hackers", 4, {"information_sees_hands": sees}, skills)
    twin = play.redealt(0, Stream())
    kept = [twin.seats[seat].held == play.state.seats[seat].held for seat in range(4)]
    assert kept == [True, sees, False, sees]


@pytest.mark.parametrize(("card", "uses"), [("5+", 1), ("3+", 1), ("6+", 0)])
def test_the_information_skill_fires_when_a_seen_neighbour_must_answer(card, uses):
    assert Table([f"{card}, 2+", "2+", "2+", "2+"], skills={0: "Information"}).plays(card).seats[0].skill_uses == uses


def test_skills_are_assigned_in_expert_mode_only_and_information_needs_four_players():
    three, four = (match_of("hackers", players).cast for players in (3, 4))
    assert len(four.pool) == 10 and set(four.pool) - set(three.pool) == {four.names.index("Information")}
    for mode in ("basic", "advanced"):
        play = start_game("hackers", 4, {"mode": mode, "draft": True})
        assert not play.match.cast.names and [row.character for row in play.result()[1]] == [-1] * 4


@pytest.mark.parametrize(("players", "offered"), [(3, 3), (4, 2), (5, 2), (6, 1)])
def test_the_draft_deals_skills_with_the_hands_and_each_player_keeps_one(players, offered):
    play = start_game("hackers", players, {"draft": True})
    assert not play.match.cast.pool and play.state.seats[0].size == 5
    kept = []
    while play.state.phase == Phase.DRAFT:
        assert (len(play.legal()), play.state.pile_size) == (offered, 0)
        kept.append(card_of(play.legal()[-1]))
        play.apply(play.legal()[-1])
    rows = play.result()[1]
    dealt = sum(row.offered for row in rows)
    assert play.state.pile_size == 1 and int(dealt).bit_count() == players * offered
    assert all(row.offered >> row.character & 1 for row in rows)
    assert kept == ([row.character for row in rows] if offered > 1 else [])
    assert players > 3 or not dealt >> play.match.cast.names.index("Information") & 1


def test_a_drafted_skill_is_secret_until_all_have_chosen():
    play = start_game("hackers", 4, {"draft": True})
    play.apply(play.legal()[0])
    stream = Stream()
    twins = [play.redealt(1, stream) for _ in range(10)]
    assert len({twin.seats[0].skill for twin in twins}) > 2
    assert {twin.seats[1].offer for twin in twins} == {play.state.seats[1].offer}


def test_handicaps_change_the_first_hand_and_later_ones():
    cells = {"characters.Antivirus.extra_first_hand": 2, "characters.Firewall.extra_first_hand": -10}
    play = start_game("hackers", 3, cells, ["Antivirus", "Firewall", "Keylogger"])
    assert [player.size for player in play.state.seats[:3]] == [7, 1, 5]
    table = Table(["7+", "2+", "2+"], skills={0: "Blockchain"}, cells={"characters.Blockchain.extra_new_hand": 2})
    assert table.plays("7+").do(Action.SHORT_HAND).sizes[0] == 6


def test_a_skill_is_its_words_whatever_its_name():
    cells = {"characters.Antivirus.ability": "on rival access: discard 1 per access card; on access: draw 2 fewer"}
    table = Table(["7+", "2+, 9-", "2+"], skills={1: "Antivirus"}, cells=cells)
    table.seats[1].access = 1
    assert table.plays("7+").do(Action.DISCARD, "2+").asked == (1, Phase.TURN)
    assert table.plays("9-").do(Action.SHORT_HAND).sizes[1] == 3
