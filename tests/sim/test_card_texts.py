"""A card's row in words."""

import re

import pytest

from bitbalance.shipped import example_games
from sim.catalog import find_game, game_names
from sim.interface.faces import face_of, in_brief
from sim.rulefiles.defaults import default_rules


def rules_of(name):
    return default_rules(find_game(str(example_games().get(name, name))))


@pytest.mark.parametrize(
    ("game", "table", "name", "statement"),
    [
        ("age-of-bitcoin", "characters", "Investor", "Level 2 at 3 XP: income $19, 1 WP"),
        ("age-of-bitcoin", "learning", "Coin Fair", "One of: gold trust +2; investment trust +1"),
        ("empire", "cards", "Skullduggery", "Stops an attack or a Head Hunt, out of turn"),
        ("skymines", "tracks", "D1", "Leaving space 13 costs 3 coins"),
        ("mining-war", "cards", "Black Hat", "Health 5, damage 3, range 2"),
        ("meadows", "characters", "Hedger", "Closing bonus: 1 (points for closing a meadow)"),
        ("guilds", "cards", "Mint", "When played: +3 coins"),
        ("guilds", "cards", "Mint", "Points at the end: 1"),
        ("letters", "cards", "Gossip", "When played: spy on a hand (look at a rival's card)"),
        ("letters", "cards", "Poet", "Precious (whoever plays or discards it is out)"),
    ],
)
def test_a_card_says_what_it_does(game, table, name, statement):
    ruleset = rules_of(game)
    assert statement in face_of(ruleset, table, ruleset.names(table).index(name)).text.split(" · ")


def test_what_only_sets_the_game_up_is_not_on_the_card():
    text = face_of(rules_of("shires"), "cards", 0).text
    assert in_brief(text) == ["Kind: treasure", "Cost: 0", "When played: +1 coin"]


def test_a_brief_text_loses_each_explanation_and_nothing_else():
    assert in_brief("Hack (borrows); fragile (no healing (ever)) · Cost: 2") == ["Hack; fragile", "Cost: 2"]


@pytest.mark.parametrize("game", game_names())
def test_no_text_holds_a_raw_name_or_a_bare_run_of_numbers(game):
    ruleset = rules_of(game)
    for table, rows in ruleset.tables.items():
        for index in range(len(rows)):
            assert not re.search(r"_|\d \d", face_of(ruleset, table, index).text)
