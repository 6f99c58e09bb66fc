import json
from dataclasses import replace

import pytest

from sim.catalog import find_game
from sim.rulefiles.defaults import changed, default_rules
from sim.rulefiles.export import export_rules
from sim.rulefiles.loading import load_rules, restore_rules
from sim.rulefiles.provenance import notice, with_source
from sim.support.errors import InputError
from tests.support import HARVEST

TOY, AGE, EMPIRE, WAR = (find_game(name) for name in (HARVEST, "age-of-bitcoin", "empire", "mining-war"))


def stored(ruleset):
    return json.loads(json.dumps(ruleset.to_json()))


def miner(ruleset):
    return next(row for row in ruleset.tables["cards"] if row["name"] == "Miner")


def test_one_changed_cell_leaves_the_rest_of_its_row_a_stand_in():
    before = default_rules(AGE)
    after = changed(before, {f"characters.{name}.cash": 77 for name in before.names("characters")})
    assert notice(AGE, after, 4) == notice(AGE, before, 4)
    assert AGE.cast(after, 4).guessed == AGE.cast(before, 4).guessed != []
    row = after.tables["characters"][0]
    assert [after.source_of("characters", row, column) for column in ("cash", "gold")] == ["yours", "stand-in"]


def test_a_row_is_yours_once_each_cell_is_changed_or_confirmed():
    rest = [f"cards.Miner.{column}" for column in ("type", "health", "damage", "range", "speed", "ability")]
    assert miner(load_rules(WAR, [{"confirmed": rest}]))["source"] == "stand-in"
    assert miner(load_rules(WAR, [{"confirmed": rest}], {"cards.Miner.cost": 4}))["source"] == "yours"


@pytest.mark.parametrize("change", [{"characters.Ash.name": "Oak"}, {"characters.Ash.source": "unmodelled"}])
def test_a_stand_in_stays_one_while_its_values_do(change):
    assert len(with_source(TOY, changed(default_rules(TOY), change), 4, "stand-in")) == 6


def test_an_ability_in_other_words_is_no_new_value():
    ruleset = changed(default_rules(WAR), {"cards.Hotfix.ability": "Repair 4 to own card;  Draw 1."})
    assert ruleset.sources == default_rules(WAR).sources


def test_a_guessed_rule_stays_a_guess_until_it_is_confirmed():
    other = {"bonus_counts_twice": not default_rules(TOY)["bonus_counts_twice"]}
    assert "bonus_counts_twice" in notice(TOY, load_rules(TOY, [other]), 4)[1]
    assert len(notice(TOY, load_rules(TOY, [other | {"confirmed": "bonus_counts_twice"}]), 4)) == 1


@pytest.mark.parametrize("form", ["rules", "rules.xlsx"])
def test_the_sources_of_cells_survive_storing_and_export(tmp_path, form):
    changes = {"confirmed": ["cards.Miner.health"], "cards.Miner.cost": 4, "cards.Hacker.source": "unmodelled"}
    ruleset = load_rules(WAR, [changes])
    export_rules(WAR, ruleset, tmp_path / form)
    assert load_rules(WAR, [tmp_path / form]) == restore_rules(WAR, stored(ruleset)) == ruleset


def test_a_stored_rule_set_is_never_filled_up_with_todays_defaults():
    for part, name in (("settings", "die"), ("tables", "crops")):
        old = stored(default_rules(TOY))
        del old[part][name]
        with pytest.raises(InputError, match=f"the game has gained the {part[:-1]} {name}"):
            restore_rules(TOY, old)


def test_a_setting_added_since_has_the_value_that_the_old_run_played(tmp_path):
    (tmp_path / "former.toml").write_text("[added]\ndie = 2\n")
    old = stored(default_rules(TOY))
    assert old["settings"].pop("die") != 2 == restore_rules(replace(TOY, data=tmp_path), old)["die"]


def test_an_old_file_with_a_retired_setting_loads_and_says_so():
    old = {
        "match_ends_early": "sole-leader",
        "counter_attack": "skullduggery-reflects",
        "confirmed": "match_ends_early",
    }
    ruleset = load_rules(EMPIRE, [old])
    assert ruleset["counter_attack"] == "last-resolves" and "match_ends_early is no longer" in ruleset.remarks[0]


def test_a_retired_setting_is_refused_as_an_option_or_in_a_run_unless_it_plays_the_same():
    today = stored(default_rules(EMPIRE))
    same, other = ({"match_ends_early": value} for value in ("joint-leaders", "sole-leader"))
    assert restore_rules(EMPIRE, today | {"settings": today["settings"] | same}) == default_rules(EMPIRE)
    with pytest.raises(InputError, match="no longer a setting"):
        restore_rules(EMPIRE, today | {"settings": today["settings"] | other})
    with pytest.raises(InputError, match="no longer a setting"):
        load_rules(EMPIRE, changes=other)
