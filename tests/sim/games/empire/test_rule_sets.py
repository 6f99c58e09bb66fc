import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.checks.contract import check_contract
from sim.games.empire import GAME, Action
from sim.play.telling import tell
from sim.rulefiles.defaults import changed, default_rules
from sim.rulefiles.provenance import notice
from sim.rules.ruleset import RuleError
from tests.sim.games.empire.table import HACK, LAWSUIT, SMEAR, Table
from tests.support import match_of, start_game

RULES = default_rules(GAME)
BONUS = {"knives_out": True, "nakamoto_obliterate": True, "anarchy": True}


def test_the_deck_has_46_cards_and_each_of_21_characters_6_icons():
    assert sum(row["count"] for row in RULES.tables["cards"]) == 46
    icons = [row["law"] + row["coding"] + row["marketing"] + row["storage"] for row in RULES.tables["characters"]]
    assert icons == [6] * 21


def test_four_characters_are_in_the_pool_and_others_can_be_switched_on():
    cast = GAME.cast(changed(RULES, {"characters.Doge.in_pool": "yes"}), 4)
    assert [cast.names[index] for index in cast.pool] == ["Carl", "Vernon", "Robert", "Bruce", "Doge"]


def test_a_character_outside_the_pool_can_be_named():
    assert start_game("empire", 2, characters=["Pepe"]).state.seats[0].skills.tolist() == [0, 4, 1]


def test_a_characters_storage_comes_from_its_cell():
    table = Table("Carl", "Vernon", cells={"characters.Carl.storage": 4}).give(0, HACK).store(0, 3)
    assert table.can(Action.STORE, HACK)


def test_a_card_does_what_its_words_say():
    table = Table("Carl", "Vernon", cells={"cards.Lawsuit.ability": "storage 2; coding attack; marketing +2"})
    assert table.give(0, LAWSUIT).actions() == {Action.PASS, Action.STORE, Action.BUILD, Action.LEARN, Action.ATTACK}
    assert table.do(Action.LEARN, LAWSUIT).seats[0].skills.tolist() == [1, 1, 3]


def test_a_blank_card_can_only_be_stored():
    for card in GAME.cards(RULES):
        table = Table("Doge", "Jennifer", cells=dict(card.blank)).give(0, card.name)
        assert table.actions() == {Action.PASS, Action.STORE}


def test_knobs_cover_the_pool_and_both_ends_of_each_load():
    knobs = GAME.knobs(RULES)
    assert len(knobs) == 16
    for end in ("low", "high"):
        assert (
            match_of("empire", 4, {knob.key: getattr(knob, end) for knob in knobs}).ruleset.digest() != RULES.digest()
        )


def test_blanking_a_trait_changes_one_skill():
    for trait in GAME.traits(RULES):
        assert len(changed(RULES, trait.blank).values().items() - RULES.values().items()) == 1


@pytest.mark.parametrize(
    ("changes", "guesses"),
    [
        ({}, "satoshi_purge, discarded_bitcoins"),
        ({"cards.Satoshi Nakamoto.count": 0}, "discarded_bitcoins"),
        ({f"cards.{name}.count": 0 for name in (LAWSUIT, HACK, SMEAR)} | {"knives_out": True}, "satoshi_purge"),
        ({"to_the_moon": True}, "satoshi_purge, discarded_bitcoins"),
        (BONUS, "satoshi_purge, counter_attack, discarded_bitcoins, anarchy_allows"),
        (
            {"to_the_moon": True, "play_for_places": True, "nakamoto_obliterate": True},
            "satoshi_purge, discarded_bitcoins, obliterate_wins",
        ),
    ],
)
def test_the_notice_holds_the_guessed_rules_in_play_and_no_stand_in_values(changes, guesses):
    (line,) = notice(GAME, changed(RULES, changes), 4)
    assert line.startswith("Guessed rules") and line.endswith(f": {guesses}.")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"starting_hand": 12}, "allowed: 50 to"),
        ({"cards.Hack.count": 100}, "139 cards in the deck"),
        ({"cards.Exchange.count": 21}, "21 cards with storage"),
        ({"cards.Exchange.ability": "storage 9; storage 9"}, "18 storage in all"),
        ({"cards.Hack.name": "Attack"}, "kind of move"),
        ({f"characters.{name}.in_pool": False for name in ("Carl", "Vernon", "Robert", "Bruce")}, "no Character"),
    ],
)
def test_a_rule_set_that_cannot_be_played_is_refused(changes, message):
    with pytest.raises(RuleError, match=message):
        match_of("empire", 4, changes)


SWITCHES = st.fixed_dictionaries(
    {
        **dict.fromkeys(BONUS, st.booleans()),
        **{s.name: st.sampled_from(s.column.choices) for s in GAME.settings if s.ruling},
        "lock_at": st.integers(1, 4),
        "starting_hand": st.integers(0, 6),
        "characters.Carl.storage": st.sampled_from([0, 3, 12]),
        "cards.Exchange.ability": st.sampled_from(["storage 1", "storage 3", "storage 12; law attack; block"]),
    }
)


@settings(max_examples=12)
@given(changes=SWITCHES, players=st.integers(2, 4), seed=st.integers(0, 1000))
def test_the_contract_holds_under_any_switches(changes, players, seed):
    match = match_of("empire", ["raider", "random", "balanced", "random"][:players], changes, seed=seed)
    assert check_contract(match, 1, probe_every=15, compiled=False) == []


def test_a_match_with_every_bonus_rule_is_narrated():
    story = "\n".join(tell(match_of("empire", 3, BONUS | {"to_the_moon": True}), 0))
    for words in ("deals game 2", "mines", "Learn", "Attack", "captures", "takes a Moon Token"):
        assert words in story


def test_standing_counts_what_an_exchange_will_mine():
    table = Table("Carl", "Vernon").exchange(0)
    assert GAME.standing(table.state, table.rules, 0) > GAME.standing(table.state, table.rules, 1) + 2
