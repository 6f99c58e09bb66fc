import pytest

import bitbalance
from bitbalance.shipped import example_games
from experiments.planning.options import Options
from experiments.planning.planner import Planner
from sim.catalog import game_names
from sim.checks.contract import check_contract
from tests.support import HARVEST, PIG

HEX = str(example_games()["hex"])


@pytest.mark.parametrize("game", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in game_names()])
def test_search_keeps_the_contract_and_does_not_peek(game):
    (plan,) = Planner(Options(game=game, strategy="search:budget=12,grow=1,horizon=30")).plans
    assert check_contract(plan.match, 1, probe_every=12) == []


def search_row(game, games, *strategy, **options):
    return bitbalance.run(game, games=games, strategy=strategy, **options).by_strategy.row(0, named=True)


def test_search_improves_on_a_poor_script(tmp_path):
    (tmp_path / "careless.toml").write_text("care = 0.2\n")
    field = str(tmp_path / "careless.toml")
    assert search_row(HARVEST, 500, f"search:script={field}", field, set={"die": 2})["low"] > 0.5


def test_search_with_random_rollouts_grows_stronger_with_its_budget():
    little, much = (search_row(PIG, 300, f"search:script=random,budget={budget}", "hold") for budget in (2, 300))
    assert little["high"] < much["low"]


def test_search_is_the_same_on_any_number_of_threads():
    one, two = (bitbalance.run(PIG, games=60, strategy="search:budget=40,grow=2", threads=n).players for n in (1, 2))
    assert one.equals(two)


def test_search_without_a_script_tries_every_move():
    # On three by three, the first player wins with perfect play, but only after some of the nine openings.
    games = bitbalance.run(HEX, games=40, strategy="search:script=random,budget=3000", set={"size": 3})
    assert games.by_seat["win_rate"].to_list() == [1, 0]
