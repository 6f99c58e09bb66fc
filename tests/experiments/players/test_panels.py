"""Studies on several tables, and the honesty of what they pool."""

import contextlib
from dataclasses import replace
from unittest.mock import Mock

import polars as pl
import pytest

import bitbalance as bb
from experiments.execution.measuring import Budget
from experiments.execution.workers import Threads, Workers
from experiments.planning.options import Options
from experiments.planning.planner import Planner
from experiments.players.panel.challenging import challenge_row
from experiments.players.panel.tables import CHALLENGER, Panel, PanelChoice
from sim.support.errors import InputError
from strategies.catalog import RANDOM, untuned_player
from tests.support import HARVEST, PIG

pytestmark = pytest.mark.usefixtures("no_figures")
CAREFUL, CARELESS = "greedy", "greedy:care=0.8"
PANEL = {"panel": [CAREFUL, CARELESS]}


def test_compare_pools_the_tables_and_gives_their_range():
    found = bb.compare(HARVEST, variant="characters.Ash.bonus=25", players=4, games=3000, **PANEL)
    ash = found.differences.filter(name="Ash", measure="character_win_rate").row(0, named=True)
    assert ash["moved"] and 0.15 < ash["least"] < ash["difference"] < ash["most"]
    assert found.summary["panel_tables"] == [CAREFUL, CARELESS]
    assert found.rates.filter(name="Ash")["verdict"].to_list()[1] == "strong"


def test_compare_and_sweep_show_that_a_small_die_ends_comebacks():
    bonuses = {f"characters.{name}.bonus": 10 * place for place, name in enumerate(("Ash", "Birch", "Cedar", "Elm"))}
    compared = bb.compare(HARVEST, set=bonuses, variant="die=3", players=4, games=4000)
    swept = bb.sweep(HARVEST, set=bonuses, vary={"die": [30, 3]}, games=4000, **PANEL)
    for found in (compared, swept):
        wide, narrow = found.standings.filter(name="leader", round=1)["win_rate"]
        assert wide < 0.7 < 0.95 < narrow and found.margins.height == 2


def test_a_parameter_is_not_swept_over_a_panel():
    with pytest.raises(InputError, match="belongs to one strategy"):
        bb.sweep(HARVEST, vary="strategy.care=0.5,0.6", **PANEL)


def test_pooled_intervals_cover_the_truth():
    # The characters are alike, so each wins a quarter under each seed. 200 rows, of which 95% less 3 errors is 90.4%.
    sweeps = (bb.sweep(HARVEST, vary={"die": [20, 21]}, games=200, seed=seed, **PANEL) for seed in range(50))
    found = pl.concat(sweep.rates.filter(group="character", die=20) for sweep in sweeps)
    assert found.height == 200 and 0.904 < ((found["low"] < 0.25) & (found["high"] > 0.25)).mean() < 0.996


def test_the_report_tries_its_change():
    found = bb.report(HARVEST, set="characters.Birch.bonus=25", players=4, games=2000, **PANEL)
    first = found.issues.row(0, named=True)
    assert "characters.Birch.bonus=" in first["patch"] and "Birch then won" in first["change"]
    after = bb.run(
        HARVEST, set=dict(change.split("=") for change in ("characters.Birch.bonus=25", *first["patch"].split(",")))
    )
    assert after.by_character["win_rate"].max() < 0.33


def test_the_report_tries_a_change_at_a_player_count_that_is_not_the_usual_one():
    found = bb.report(PIG, panel=["hold", "hold:at=22"], games=6000)
    first = found.issues.row(0, named=True)
    assert first["about"] == "seat" and first["players"] > 2


@pytest.mark.parametrize(
    ("gains", "has_moving_rate", "verdict"),
    [
        (["little", "little"], False, "fair"),
        (["little", "much"], False, "unproven"),
        (["unknown"], False, "unproven"),
        (["plays worse", "little"], False, "unproven"),
        (["little"], True, "unproven"),
        ([], False, "unproven"),
    ],
)
def test_the_default_panel_calls_a_rate_fair_only_if_no_challenger_gains_much(gains, has_moving_rate, verdict):
    challenges = [{"name": name, "gain": gain} for name, gain in zip((CHALLENGER, "steered"), gains, strict=False)]
    panel = Panel([], PanelChoice.DEFAULT, challenges=challenges, has_moving_rate=has_moving_rate)
    tally = Mock(rows=lambda _: [{"verdict": "fair"}, {"verdict": "strong"}])
    assert [row["verdict"] for row in panel.rows(tally, 0.08)] == [verdict, "strong"]


def test_a_search_that_plays_worse_than_the_table_is_not_said_to_gain_little():
    (plan,) = Planner(Options(PIG, players=2)).plans
    blunderer = replace(untuned_player(RANDOM), label=CHALLENGER)
    with contextlib.closing(Threads(1)) as pool:
        row = challenge_row(Workers(pool, Mock()), plan, blunderer, plan.players[0], 0.08, Budget(1e5, 400, 400))
    assert row["gain"] == "plays worse"


def test_a_lone_script_gives_figures_and_no_advice():
    found = bb.report(HARVEST, set="characters.Birch.bonus=25", players=4, games=500, strategy=CAREFUL)
    assert found.summary["verdict"] == "one style" and found.issues["name"][0] == "Birch"
    assert set(found.issues["patch"]) == {""} and all(
        change.startswith("None yet") for change in found.issues["change"]
    )
