"""However a designer sorts a sheet, the same games are played."""

import random

import polars as pl
import pytest

from sim.catalog import find_game, game_names
from sim.rulefiles.defaults import default_rules
from sim.rulefiles.loading import load_rules, restore_rules
from tests.support import HARVEST


def frame(table, rows):
    return pl.DataFrame([{column.name: column.show(row[column.name]) for column in table.columns} for row in rows])


@pytest.mark.parametrize("name", game_names())
def test_shuffled_tables_give_the_same_rule_set(name):
    game, shuffler = find_game(name), random.Random(1)
    rules = default_rules(game)
    sheets = {
        table.name: frame(table, shuffler.sample(rows := rules.tables[table.name], len(rows))) for table in game.tables
    }
    assert load_rules(game, [sheets]).digest() == rules.digest()


def test_new_rows_follow_the_known_ones_by_name():
    game, rows = find_game("empire"), [{"name": name, "count": 9} for name in ("Zap", "Hack", "Audit", "Exchange")]
    for order in (rows, rows[::-1]):
        assert load_rules(game, [{"cards": pl.DataFrame(order).with_columns(ability=pl.lit("block"))}]).names(
            "cards"
        ) == ["Exchange", "Hack", "Audit", "Zap"]


def test_a_stored_run_keeps_the_order_that_it_was_played_in():
    game = find_game("empire")
    stored = default_rules(game).to_json()
    stored["tables"]["cards"].reverse()
    assert restore_rules(game, stored).names("cards") == default_rules(game).names("cards")[::-1]


def test_a_table_whose_order_may_be_a_rule_keeps_it():
    game = find_game(HARVEST)
    table, rules = game.tables[0], default_rules(game)
    reversed_rules = load_rules(game, [{table.name: frame(table, rules.tables[table.name][::-1])}])
    assert reversed_rules.names(table.name) == rules.names(table.name)[::-1]
