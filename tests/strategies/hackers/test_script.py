import math

import pytest

from sim.checks.contract import check_contract
from sim.games.hackers import Action, Phase, card_of
from sim.interface.strategy import params_of
from strategies.hackers.draft import skill_value
from strategies.hackers.outlook import Count, count_cards, hack_chance
from strategies.hackers.style import Style
from tests.sim.games.hackers.table import Table
from tests.support import match_of, start_game, win_rates

# Four cards that answer most things, for rivals who play no part.
RIVALS = ["2-, 3-, 6+, 9-", "2-, 3+, 6-, 9-", "2-, 2+, 7+, 9-"]
# The declared values, so that tuning cannot change what these tables show.
HABITS = {name: declared.default for name, declared in params_of(Style).items()}


def counter(hand, pile="", rivals=RIVALS, skill=None, params=(), **options):
    skills = {0: skill, **options.pop("skills", {})}
    return Table([hand, *rivals], pile, skills=skills, strategy=("counter", HABITS | dict(params)), **options)


def test_greedy_takes_a_hack_only_when_it_must_or_is_told_to():
    table = Table(["2+, 9-, M", *RIVALS], "5+", strategy="greedy")
    assert {table.play.choose() for _ in range(40)} == {table.move(Action.PLAY, card) for card in ("9-", "M")}
    assert Table(["9-", *RIVALS], "5+", strategy=("greedy", {"give_up": 1})).chooses(Action.TAKE_HACK)


def test_a_self_returning_card_is_saved_for_the_last_run():
    assert not counter("4+, 5+, 6+, 7+", "3+").chooses(Action.PLAY, "4+")


def test_wildcards_wait_while_an_ordinary_card_passes_the_turn():
    params = {"keep_master": -2, "keep_alteration": -2}
    assert counter("M, Keylogger 3+, 7+, 2+", "2+", params=params).chooses(Action.PLAY, "7+")


def test_a_withheld_card_is_not_chosen():
    table = counter("3+, 5+, 6+, 7+", "2+")
    for withheld in table.play.legal():
        moves = [move for move in table.play.legal() if move != withheld]
        assert table.play.choose(moves=moves) in set(moves) - {table.move(Action.TAKE_HACK)}


@pytest.mark.parametrize(
    ("card", "counting", "answers", "unseen"),
    [("7+", 1, 7 + 10 + 2, 82), ("7+", 0, 7 + 10 + 5, 85), ("3-", 1, 7 + 15, 82), ("3-", 0, 7 + 15, 85)],
)
def test_the_chance_of_an_answer_is_its_share_of_the_unseen_cards(card, counting, answers, unseen):
    table = Table(["7+, 3-", "2+", "5+", "6+"], "9-, 9-, 9-")
    habits, count, me = Style(), Count(), table.seats[0]
    habits.counting = counting
    count_cards(table.state, table.rules, habits, me, count)
    chance = hack_chance(count, me, table.rules.cards[table.cards(card)[0]], table.seats[1])
    assert chance == pytest.approx(1 - answers / unseen, abs=0.5 / 63)  # half a step of the table


@pytest.mark.parametrize("hand", ["4+, 4-, 8-, 2+", "8+, 8-, 4+, Keylogger 1+, 5-"])
def test_a_run_that_empties_the_hand_is_found_and_played(hand):
    table = counter(hand, "1+")
    while table.state.active == 0 and not table.seats[0].access:
        table.play.apply(table.play.choose())
    assert (table.seats[0].access, table.seats[0].hacked) == (1, 0)


def test_counter_does_not_hack_itself_when_it_has_another_card():
    assert counter("8+, 6+, 2+", "5+").chooses(Action.PLAY, "6+")


def test_counting_notices_that_the_answers_to_a_card_have_been_shown():
    low = "1+, 1+, 1+, Keylogger 1+, Keylogger 1+, 2+, 2+, 2+, 2+, Keylogger 2+, 2-, 2-, 2-, 2-, Keylogger 2-, 8-"
    high = "8+, 8+, 8+, 8+, Backdoor 8+, 9-, 9-, 9-, 9-, 9-, 8-, 8-, 8-, 8-, Backdoor 8-"

    def choices(counting):
        params = {"counting": counting, "cover": 0, "cover_pile": 0, "keep_sharp": 0}
        tables = [counter("3-, 7+", shown, ["6+, 6-"] * 3, params=params) for shown in (low, high)]
        return [table.names[card_of(table.play.choose())] for table in tables]

    assert choices(counting=1) == ["3-", "7+"]
    assert len(set(choices(counting=0))) == 1


@pytest.mark.parametrize(("leader", "card"), [(1, "Spyware"), (3, "Phishing")])
def test_malicious_code_goes_after_the_leader(leader, card):
    table = counter("Spyware, Phishing, 1+, 9-", "4+", ["3-, 6+", "3+, 6-", "2+, 7+"])
    table.seats[leader].access = 2
    assert table.chooses(Action.PLAY, card)


def test_an_overpowered_card_is_played_and_its_blank_is_not():
    def plays_it(ability):
        table = counter("Malware, 5+, 6+, 3+", "2+", cells={"coded.Malware.ability": ability})
        return table.chooses(Action.PLAY, "Malware")

    assert plays_it("malicious code 8") and not plays_it("")


def test_malicious_code_is_not_wasted_on_an_antivirus():
    for immune, card in ((1, "Phishing"), (3, "Spyware")):
        table = counter("Spyware, Phishing, 1+, 9-", "4+", ["3-, 6+", "3+, 6-", "2+, 7+"], skills={immune: "Antivirus"})
        assert table.chooses(Action.PLAY, card)


def plays_only_with(skill, hand, pile, action, cards="", **options):
    with_skill, without = (counter(hand, pile, skill=name, **options) for name in (skill, None))
    return with_skill.chooses(action, cards) and not without.chooses(action, cards)


def test_the_firewall_expert_keeps_a_pair_and_sheds_three_cards_with_it():
    assert plays_only_with("Firewall", "5+, 5-, 7-, 1+, 9-", "4+", Action.PLAY, "7-")
    table = counter("5+, 5-, 7-, 2+", skill="Firewall", rivals=["Phishing, 2+", *RIVALS[1:]], active=1).plays(
        "Phishing"
    )
    for _ in range(2):
        table.play.apply(table.play.choose())
    assert table.sizes[0] == 1


def test_the_cyber_attack_expert_gives_up_more_to_attack():
    def attacks(skill):
        covers = [{"cover": step / 10} for step in range(11)]
        tables = [counter("Malware, 5+, 6+, 3+", "2+", skill=skill, params=cover) for cover in covers]
        return sum(table.chooses(Action.PLAY, "Malware") for table in tables)

    assert attacks("Cyber attack") > attacks(None)


def test_the_keylogger_expert_uses_the_leeway():
    assert plays_only_with("Keylogger", "Keylogger 1+, 7+, 2+", "8+", Action.ALTER, "7+, Keylogger 1+")


def test_the_backdoor_expert_takes_a_hack_to_open_a_backdoor_and_then_draws_one():
    assert plays_only_with("Backdoor", "Backdoor 6+, 2+, 3+, 5+, 7+", "3-, 1+, 5+", Action.TAKE_HACK)
    table = counter("Backdoor 6+, 2+, 3+, 5+, 7+, 7-", "5+", skill="Backdoor")
    assert table.chooses(Action.SHORT_BACKDOOR, "Backdoor 6+")


def test_the_master_code_expert_runs_through_a_master_code():
    assert plays_only_with("Master code", "M, 7+", "5+", Action.PLAY, "M")


def test_the_back_up_expert_discards_a_card_that_it_will_not_miss():
    table = counter("M, 4+, 5+, Keylogger 2-", skill="Back-up", rivals=["7+", *RIVALS[1:]], active=1).plays("7+")
    assert table.chooses(Action.DISCARD, "5+")


def test_the_blockchain_expert_takes_the_smaller_hand():
    assert counter("7+", skill="Blockchain").plays("7+").chooses(Action.SHORT_HAND)


def test_the_exploits_expert_keeps_a_set_and_shows_it():
    assert plays_only_with("Exploits", "5+, 5+, 5-, 7-, 1+, 9-", "4+", Action.PLAY, "7-")
    assert counter("5+, 5+, 5-, 5-, 9-", "4+", skill="Exploits").chooses(Action.SHOW_SET)


@pytest.mark.parametrize(("right", "left", "card"), [("2+, 3+", "1+, 9-", "5+"), ("1+, 9-", "6+, 7+", "5-")])
def test_the_information_expert_aims_at_a_neighbour_who_cannot_answer(right, left, card):
    assert counter("5+, 5-", "4+", [right, RIVALS[0], left], "Information").chooses(Action.PLAY, card)


def test_the_draft_goes_by_what_a_skill_does():
    cells = {"characters.Antivirus.ability": "on access: draw 4 fewer", "characters.Back-up.ability": "", "draft": True}
    play = start_game("hackers", [("counter", {"draft_whim": 0})] * 3, cells)
    value = {
        name: skill_value(play.rules, skill)
        for name, skill in zip(play.match.cast.names, play.rules.skills, strict=False)
    }
    assert (max(value, key=value.get), min(value, key=value.get)) == ("Antivirus", "Back-up")
    while play.state.phase == Phase.DRAFT:
        offered = [play.match.cast.names[card_of(move)] for move in play.legal()]
        assert value[play.match.cast.names[card_of(play.choose())]] == max(map(value.get, offered))
        play.apply(play.choose())


def test_every_skill_fires_in_play():
    match = match_of("hackers", ["counter"] * 4)
    rows = match.play(0, 2000).players
    assert all(rows["skill_uses"][rows["character"] == skill].any() for skill in match.cast.pool)


@pytest.mark.parametrize(
    ("player", "field", "floor"), [("counter", "random", 0.85), ("counter", "greedy", 0.35), ("combo", "greedy", 0.35)]
)
def test_strength_in_basic_mode(player, field, floor):
    games = 5000
    rate = win_rates(match_of("hackers", [player, field, field, field], {"mode": "basic"}), games)[0]
    assert rate - 3 * math.sqrt(rate * (1 - rate) / games) > floor


@pytest.mark.parametrize("skills", [["Information", "Exploits", "Master code"], ["Backdoor", "Firewall", "Keylogger"]])
def test_the_scripts_keep_the_contract(skills):
    match = match_of("hackers", ["counter", "counter", "combo", "greedy"], characters=skills, fixed_seats=True)
    assert not check_contract(match, 2, probe_every=5)
