import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.checks.contract import check_contract
from sim.games.hackers import GAME, Action
from sim.play.telling import tell
from sim.rulefiles.defaults import changed, default_rules
from sim.rulefiles.draft import Draft
from sim.rules.ruleset import RuleError
from tests.sim.games.hackers.table import Table
from tests.support import match_of

RULES = default_rules(GAME)
SWITCHES = {
    "information_sees_hands": st.booleans(),
    "firewall_may_empty_hand": st.booleans(),
    "firewall_cancels": st.sampled_from(["whole draw", "one card"]),
    "backdoor_threshold": st.sampled_from(["hand", "pile"]),
    "backdoor_must_comply": st.booleans(),
    "backdoor_counts_itself": st.booleans(),
    "backdoor_rounds_up": st.booleans(),
    "master_expert": st.sampled_from(["leads", "reveals"]),
    "mode": st.sampled_from(["expert", "advanced", "basic"]),
    "draft": st.booleans(),
}
EXTREMES = {
    "first_hand": st.integers(1, 8),
    "new_hand": st.sampled_from([1, 30]),
    "master_codes": st.sampled_from([0, 40]),
    "hack_divisor": st.sampled_from([1, 10]),
    "coded.Malware.ability": st.just("malicious code 20; alteration 11; backdoor above 1"),
    "characters.Back-up.ability": st.just(
        "discard 10 per card in hand; on access: draw 20 fewer; access for a set of 1"
    ),
    "characters.Firewall.ability": st.just("on firewall: discard 10; malicious code times 10; alteration leeway 12"),
}


@settings(max_examples=12)
@given(st.integers(3, 6), st.fixed_dictionaries(SWITCHES, optional=EXTREMES), st.integers(0, 999))
def test_any_mix_of_switches_and_extreme_values_keeps_the_contract(players, changes, seed):
    match = match_of("hackers", players, changes | {"decision_cap": 120}, seed=seed)
    assert not check_contract(match, 1, probe_every=30)
    assert (match.play(0, 100).games["decisions"] <= 120).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"first_hand": 22}, "87 cards in the deck"),
        ({f"cards.{number}{sign}.copies": 40 for number in range(2, 9) for sign in "+-"}, "to 400"),
        ({"coded.Malware.copies": 6}, "takes 1 more"),
        ({"cards.2+.number": 3}, "number and sign of"),
        ({"lowest_value": 10}, "at most highest_value"),
        ({"draft": True, "skills_offered": "3 3 2 1"}, "at least 12"),
        ({"coded.Malware.name": "Firewall"}, "kind of move"),
    ],
)
def test_a_rule_set_that_cannot_be_played_is_refused(changes, message):
    with pytest.raises(RuleError, match=message):
        match_of("hackers", 4, changes)


def test_the_largest_deck_plays():
    changes = {f"cards.{number}+.copies": 40 for number in range(1, 9)} | {"master_codes": 40, "first_hand": 30}
    match = match_of("hackers", 6, changes)
    assert match.rules.deck_size == 400 and match.play(0, 20).players["score"].any()


def guessed(*confirmed):
    draft = Draft(RULES)
    for key in confirmed:
        draft.confirm(key, key)
    return set(GAME.cast(draft.finish(), 4).guessed)


def test_a_skill_is_marked_as_a_guess_until_its_row_or_ruling_is_confirmed():
    assert guessed() == {"Information", "Backdoor", "Master code"}
    assert guessed("information_sees_hands", "characters.Backdoor") == {"Master code"}
    assert guessed("characters.Information", "master_expert", "backdoor_threshold") == {"Backdoor"}


def test_basic_mode_rests_on_no_stand_in_card():
    basic = changed(RULES, {"mode": "basic"})
    unused = set(GAME.unused(basic, 4))
    assert {"coded", "characters"} <= unused
    assert {name for name, source in basic.sources.items() if source == "stand-in"} - unused == {"empty_deck"}
    assert {"characters.Information", "information_sees_hands"} <= set(GAME.unused(RULES, 3))


def test_skills_assigned_at_random_are_not_credited_to_the_rulebook():
    assert (RULES["draft"], RULES.sources["draft"]) == (False, "stand-in")


def test_a_blank_takes_the_effect_away_and_keeps_the_card():
    malware = next(card for card in GAME.cards(RULES) if card.name == "Malware")
    assert Table(["Malware, 2+", "2+", "2+"], cells=malware.blank).plays("Malware").sizes == [1, 1, 1]
    antivirus = next(trait for trait in GAME.traits(RULES) if trait.label == "Antivirus")
    assert (
        Table(["Spyware, 2+", "2+", "2+"], skills={1: "Antivirus"}, cells=antivirus.blank).plays("Spyware").sizes[1]
        == 2
    )


def test_every_knob_can_be_turned_to_both_ends():
    for end in ("low", "high"):
        match = match_of("hackers", 6, {knob.key: getattr(knob, end) for knob in GAME.knobs(RULES)})
        assert not match.play(0, 50).games["capped"].any()


def test_moves_are_told_apart_by_kind_and_card():
    table = Table(["Malware, Keylogger 2-, 3+, 5+, M", "2+", "2+"], "1+")

    def described(action, cards=""):
        given = (table.state, table.rules, table.move(action, cards))
        card = GAME.move_card(*given)
        return GAME.kinds[GAME.move_kind(*given)], table.play.match.cards[card] if card >= 0 else None

    assert described(Action.PLAY, "Malware") == ("malicious-code", "Malware")
    assert described(Action.ALTER, "5+, Keylogger 2-") == ("alteration", "Keylogger 2-")
    assert [described(Action.PLAY, card)[0] for card in ("3+", "5+", "M")] == ["self-return", "number", "master-code"]
    assert described(Action.TAKE_HACK) == ("take-hack", None)


def test_standing_grows_with_access_cards_and_a_smaller_hand():
    table = Table(["2+, 3+, 5+, 6+, 7+", "2+", "2+, 3+, 5+, 6+, 7+", "2-, 3-, 5-, 6-, 7-"], "1+", active=1)
    table.seats[0].access = 1
    ahead, nearly_out, level, _ = (GAME.standing(table.state, table.rules, seat) for seat in range(4))
    assert ahead > nearly_out > level


def test_a_replay_tells_the_game_in_words():
    match = match_of("hackers", 4, {"draft": True})
    story = "\n".join(line for number in range(3) for line in tell(match, number))
    for words in ("Keep the skill", "needs over", "reveals", "the hack by", "firewall", "altered by", "card 3 of 3"):
        assert words in story
