"""A user's name never takes the place of one of ours, nor ours of theirs."""

import polars as pl
import pytest

import bitbalance
from tests.support import HARVEST, PIG, edited_pig

OURS = ("games", "name", "label", "players", "game", "search")


@pytest.fixture(scope="module")
def pig(tmp_path_factory):
    settings = "".join(f'setting("{name}", 5, "Unused", low=1, high=9, source="stand-in"), ' for name in OURS)
    return edited_pig(tmp_path_factory.mktemp("names"), ("settings=[", f"settings=[{settings}"))


@pytest.mark.parametrize("key", ["games", "name", "label", "setting.players"])
def test_a_sweep_keeps_a_setting_apart_from_its_own_columns(pig, key):
    results = bitbalance.sweep(pig, f"{key}=1,2", games=30)
    (column,) = results.summary["keys"]
    assert results.points.select(column, "games", "players").rows() == [(1, 30, 2), (2, 30, 2)]
    assert results.rates.select(column, "name").rows()[:2] == [(1, "1"), (1, "2")]
    assert results.findings[0].startswith(f"Varying {key} changed nothing")


def test_a_patch_loads_where_a_setting_is_called_game(pig):
    results = bitbalance.balance(pig, games=2, set="game=7")
    assert bitbalance.check(pig, rules=results.folder / "patch.toml", games=1).changes["after"].to_list() == ["7"]


def test_a_setting_called_search_is_not_the_search(pig):
    unknowns = bitbalance.sensitivity(pig, set="goal=10", games=2, search_games=1).unknowns
    assert unknowns.filter(pl.col("name").str.starts_with("search"))["kind"].n_unique() == 2


def test_variants_keep_their_own_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "baseline").mkdir()
    (tmp_path / "baseline" / "settings.toml").write_text("die = 2\n")
    frames = [{"crops": pl.DataFrame({"name": ["A", "B"], "value": [1, value]})} for value in (2, 3)]
    results = bitbalance.compare(HARVEST, ["baseline", *frames], games=5, players=2)
    assert results.rates["variant"].n_unique() == 4


@pytest.mark.parametrize("name", ["hold", "random", "the lone player"])
def test_a_strategy_file_is_not_merged_with_its_namesake(tmp_path, name):
    path = tmp_path / "mine.toml"
    path.write_text(f'name = "{name}"\nstrategy = "hold"\nparams.at = 2\n')
    ladder = bitbalance.ladder(PIG, strategy=path, budgets=0, games=20, set="goal=20")
    assert ladder.ladder["name"].n_unique() == 3 and set(ladder.ladder["n"]) == {20}
    assert bitbalance.run(PIG, strategy=[path, "hold"], games=2).by_strategy.height == 2


def test_a_character_called_any_is_not_the_overall_answer():
    characters = pl.DataFrame({"name": ["any", "Elm"], "bonus": [1, 1]})
    results = bitbalance.exploit(HARVEST, rules={"characters": characters}, players=2, games=4, generations=1)
    assert results.exploits["name"].n_unique() == 3
