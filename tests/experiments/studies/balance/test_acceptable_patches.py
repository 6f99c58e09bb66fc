"""Patches that a designer would turn down."""

import contextlib
from unittest.mock import Mock

import pytest

import bitbalance
from bitbalance.shipped import example_games
from experiments.execution.scores import score_decides
from experiments.execution.workers import Threads, Workers
from experiments.planning.options import Options
from experiments.planning.planner import Planner
from experiments.statistics.repeats import Variety
from experiments.studies.balance.card_order import upsets_order
from experiments.studies.balance.hunting import new_best_line
from experiments.studies.balance.lever_choice import default_levers
from experiments.studies.balance.patching import Patcher, PatchOutcome
from sim.rulefiles.defaults import changed
from tests.support import HARVEST

SHIRES = str(example_games()["shires"])


def plan_of(game, **options):
    (plan,) = Planner(Options(game, players=2, **options)).plans
    return plan


def patched(plan, patch):
    return plan.but(ruleset=changed(plan.ruleset, patch))


def test_a_card_that_costs_more_for_no_more_upsets_the_order():
    plan = plan_of(SHIRES)
    assert upsets_order(plan, patched(plan, {"cards.Shire.cost": 9, "cards.Shire.points": 3}))
    assert not upsets_order(plan, patched(plan, {"cards.Shire.cost": 9, "cards.Shire.points": 5}))


def test_no_card_is_changed_for_a_seat_and_no_sign_is_flipped():
    plan = plan_of(SHIRES)
    assert not any(lever.key.startswith("cards.") for lever in default_levers([plan], "seat"))
    levers = {lever.key: lever for lever in default_levers([plan], "ties")}
    assert levers["cards.Sovereign.points"].low == 0 and levers["cards.Blight.points"].high == 0


def test_a_characters_lever_reaches_the_values_of_the_others():
    plan = plan_of(HARVEST, set="characters.Birch.bonus=60")
    levers = {lever.key: lever for lever in default_levers([plan], "character")}
    assert levers["characters.Birch.bonus"].low <= levers["characters.Ash.bonus"].now


def test_the_hunt_finds_a_card_that_a_patch_makes_too_good_to_overlook():
    # Careless players choose their crops at random.
    plan = plan_of(HARVEST, strategy="greedy:care=0")
    patch = {"crops.Oats.value": 60}
    with contextlib.closing(Threads(1)) as pool:
        workers = Workers(pool, Mock())
        assert new_best_line(workers, plan, patched(plan, patch), patch, 0.08, 8000)["win_rate"] > 0.62
        assert new_best_line(workers, plan, plan, {}, 0.08, 8000) is None


@pytest.mark.xdist_group("empire")
@pytest.mark.slow
def test_a_character_that_is_far_too_strong_is_brought_back_and_the_others_are_not_lifted_to_it(no_figures):
    planted = {f"characters.Carl.{column}": 12 for column in ("law", "coding", "marketing", "storage")}
    found = bitbalance.balance("empire", players=4, strategy="balanced", set=planted, games=1500).summary
    # The published values leave a gap of 4.3 points.
    assert found["gap_after"] < 0.043
    assert all(change["after"] <= 6 for change in found["patch"] if "Carl" not in change["key"])


@pytest.mark.parametrize(
    ("game", "decides"), [(HARVEST, True), pytest.param("hackers", False, marks=pytest.mark.xdist_group("hackers"))]
)
def test_a_race_to_a_goal_takes_no_handicap_in_points(game, decides):
    (plan,) = Planner(Options(game, players=4)).plans
    assert score_decides(plan) == decides


def test_players_who_repeat_a_handful_of_games_get_no_patch():
    def outcome(effective_games):
        tallies = {("learned", 2): Mock(variety=Variety(320, 100, effective_games))}
        tallies["learned:number=2", 2] = Mock(variety=Variety(320, 320, 320))
        return PatchOutcome(Mock(verdict="unfair"), tallies)

    repeating = outcome(20)
    assert repeating.has_repeating_table and not outcome(200).has_repeating_table
    patcher = Mock(assess_unpatched=lambda: repeating, trusts_repeats=False)
    assert Patcher.find_patches(patcher, [], 4, 1) is repeating and not repeating.was_searched


def test_a_handful_of_games_that_no_challenger_improves_on_may_get_a_patch(monkeypatch):
    monkeypatch.setattr("experiments.studies.balance.patching.Goal", Mock())
    repeating = PatchOutcome(Mock(verdict="unfair"), {("learned", 2): Mock(variety=Variety(320, 100, 20))})
    patcher = Mock(assess_unpatched=lambda: repeating, trusts_repeats=True, _handicap=lambda *_: [])
    assert Patcher.find_patches(patcher, [], 4, 1).was_searched
