from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.checks.contract import check_contract
from sim.games.age_of_bitcoin import GAME, Kind
from sim.games.age_of_bitcoin.ruleset.tables import LEVEL_COLUMNS
from sim.games.age_of_bitcoin.scoring import PlayerMeasures
from sim.language.records import fields_of
from sim.play.playthrough import Playthrough
from sim.play.telling import tell
from sim.rulefiles.defaults import changed, default_rules
from sim.rules.ruleset import RuleError
from sim.rules.schema import STAND_IN
from tests.sim.games.age_of_bitcoin.table import BITCOIN, NAME, Table
from tests.support import match_of

RULES = default_rules(GAME)
SWITCHES = {setting.name: st.sampled_from(setting.column.choices) for setting in GAME.settings if setting.ruling}
GENEROUS = "when bought: gold +12; in any crash: cash +99 per cash; investments cost $20 less per cash; 20 WP per cash"
EXTREMES = [
    {"fomo_tracks": "1 1 1 1", "bitcoin_price_icons": "", "gold_price_icons": "", "crash_trust_loss": 11},
    {
        "bitcoin_tokens": 7,
        "max_trust": 12,
        "investment_columns": 4,
        "learning_columns": 4,
        "action_spaces": "4 4 4 4 4",
    },
    {"characters.Investor.ability": GENEROUS, "mode": "first game", "action_cap": 3, "cash_per_point": 1},
    {"news.Halving.effect": "learning FOMO +20 per cash; cash -99", "investments.Mall.maintenance": 99},
    {"bitcoin_fees": "99 0", "market_start": 1, "market_refill": 1, "market_removal": 1, "seller_fee": "subtracted"},
    {"action_spaces": "0 0 0 0 0", "era_two_round": 2},
]


def test_the_stand_ins_have_the_rulebooks_counts():
    counts = {name: len(rows) for name, rows in RULES.tables.items() if name != "tags"}
    assert counts == {"characters": 8, "investments": 66, "learning": 21, "news": 10, "fomo": 10}
    assert Counter(row["era"] for row in RULES.tables["investments"]) == {1: 33, 2: 33}


@pytest.mark.parametrize(
    ("fees", "profit"),
    [
        (RULES["bitcoin_fees"], 0),
        (RULES["bitcoin_fees_2p"], 0),
        ((0,) * 12, 12),
        ("0 0 0 0 0 0 0 8 8 8 8 8", 12 + 6 * 8),
    ],
)
def test_the_money_pump_pays_with_other_fees_but_not_with_the_default_ones(fees, profit):
    table = Table({"bitcoin_fees": fees, "bitcoin_price_icons": ""})
    table.me.cash, table.me.trust[BITCOIN] = 100, 8
    table.trade(Kind.BUY_BITCOIN, 7)
    table.again()
    table.trade(Kind.SELL_BITCOIN, 7)
    assert (table.me.cash - 100, table.market.price) == (profit, 8)


@settings(max_examples=8)
@given(st.integers(2, 4), st.fixed_dictionaries(SWITCHES), st.integers(0, 10**6))
def test_random_games_keep_the_contract_under_any_rulings(players, rulings, seed):
    assert check_contract(match_of(NAME, players, rulings, seed=seed), 1, probe_every=100, compiled=False) == []


@pytest.mark.parametrize("changes", EXTREMES)
def test_extreme_rule_sets_keep_the_contract(changes):
    match = match_of(NAME, ["random", "balanced", "bitcoin-trader", "random"], changes)
    assert check_contract(match, 1, probe_every=100) == []
    assert match.play(0, 300).games["decisions"].max() < GAME.max_decisions


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"bitcoin_fees": "1 1 1"}, "market_start"),
        ({"bitcoin_tokens": 3}, "bitcoin_tokens"),
        ({"gold_price": 20}, "gold_price"),
        ({"bitcoin_price_range": "9 4"}, "bitcoin_price_range"),
        ({"gold_price_icons": "30"}, "gold_price_icons"),
        ({"global_trust_levels": "4 3 2 1"}, "global_trust_levels"),
        ({"machine_prices": "1"}, "machine_icons"),
        ({"characters.Miner.level_3": 1}, "characters.Miner.level_3"),
        ({"characters.Miner.level_7": 30}, "characters.Miner.level_7"),
        ({"characters.Miner.income": "1 2"}, "characters.Miner.income"),
        ({"characters.Miner.gold": 5}, "characters.Miner.gold"),
        ({"characters.Miner.gold_trust": 9}, "characters.Miner.gold_trust"),
        ({"learning.Mentor.name": "Mall"}, "learning.Mall"),
        ({"mode": "first game", "characters.Investor.first_game": "no"}, "first_game"),
        ({f"investments.{name}.era": 1 for name in RULES.names("investments")}, "0 cards of era 2"),
    ],
)
def test_an_unplayable_rule_set_is_refused_by_key(changes, key):
    with pytest.raises(RuleError, match=key):
        match_of(NAME, 4, changes)


def test_every_knob_at_its_limit_and_every_blank_loads():
    knobs = GAME.knobs(RULES)
    blanks = {key: value for item in (*GAME.cards(RULES), *GAME.traits(RULES)) for key, value in item.blank.items()}
    for changes in ({knob.key: knob.low for knob in knobs}, {knob.key: knob.high for knob in knobs}, blanks):
        assert check_contract(match_of(NAME, 3, changes), 1, probe_every=100, compiled=False) == []


def test_each_level_is_a_knob_and_neighbours_never_cross():
    knobs = {knob.key: knob for knob in GAME.knobs(RULES)}
    for row in RULES.tables["characters"]:
        columns = [column for column in LEVEL_COLUMNS if row[column]]
        levels = [knobs[f"characters.{row['name']}.{column}"] for column in columns]
        assert all(knob.low <= row[column] <= knob.high for knob, column in zip(levels, columns, strict=True))
        assert all(0 < knob.low < knob.high for knob in levels)
        assert all(lower.high < upper.low for lower, upper in pairwise(levels))


def test_the_action_cap_is_a_stand_in_that_stays_out_of_the_notice():
    assert RULES.declared_settings["action_cap"].source == STAND_IN and "action_cap" in set(GAME.unused(RULES, 4))


def test_the_other_side_of_the_boards_and_absent_characters_are_unused():
    assert {"gold_price_2p"} == {"gold_price", "gold_price_2p", "max_trust"} & set(GAME.unused(RULES, 4))
    unused = set(GAME.unused(changed(RULES, {"mode": "first game"}), 2))
    assert {"gold_price", "characters.Miner"} <= unused and not {"gold_price_2p", "characters.Investor"} & unused


def test_the_categories_add_up_to_the_score_where_the_path_ends():
    rows = match_of(NAME, 4).play(0, 500).players
    categories = [field.name for field in fields_of(PlayerMeasures) if field.note and field.note.points]
    assert (sum(rows[name].astype(int) for name in categories) == rows["score"]).all()
    assert (rows["standing"][:, :, -1] == rows["score"]).all()


def test_the_standing_of_a_finished_game_is_the_score():
    play = Playthrough(match_of(NAME, 3))
    while play.running:
        play.apply(play.choose())
    assert [GAME.standing(play.state, play.rules, seat) for seat in range(3)] == [row.score for row in play.result()[1]]


def test_games_are_told_in_words():
    story = "\n".join(line for number in range(3) for line in tell(match_of(NAME, 4), number))
    for phrase in ("Breaking news", "Era II begins", "bubble crashes", "has to sell", "Learn from", "mines a Bitcoin"):
        assert phrase in story
