"""Options as Python users pass them."""

import inspect

import numpy as np
import polars as pl
import pytest

import bitbalance
from tests.support import HARVEST, PIG


def test_none_means_the_default_and_numpy_values_are_plain_ones():
    plain = bitbalance.run(PIG, games=50, players=[2, 3], precision=5)
    typed = bitbalance.run(PIG, games=np.int64(50), players=np.array([2, 3]), precision=np.float32(5), seed=None)
    assert typed.players.equals(plain.players)


def test_results_stand_for_their_folder_and_list_their_tables():
    results = bitbalance.run(PIG, games=5)
    assert bitbalance.replay(results, 3).matches and bitbalance.load(results).players.equals(results.players)
    assert "by_seat" in dir(results)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"strategy": print}, "the path of a .toml or .py"), ({"rules": pl.DataFrame({"name": ["Ash"]})}, "which table")],
)
def test_an_object_in_place_of_a_name_is_explained(options, message):
    with pytest.raises(bitbalance.InputError, match=message):
        bitbalance.run(HARVEST, **options)


def test_a_function_shows_its_options_and_their_help():
    parameters = inspect.signature(bitbalance.compare).parameters
    assert list(parameters)[:3] == ["game", "variant", "games"] and parameters["seed"].default == 0
    assert parameters["games"].annotation == int | None and "Games for each side" in bitbalance.compare.__doc__


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bitbalance.describe(PIG, games=5), "Unknown option of describe 'games'"),
        (lambda: bitbalance.check(PIG, out="here"), "Unknown option of check 'out'"),
        (lambda: bitbalance.export(PIG, "never.xlsx", strategy="hold"), "Unknown option of export 'strategy'"),
        (lambda: bitbalance.run(PIG, fixed_seats="no"), "True or False"),
        (lambda: bitbalance.ladder(PIG, search_games=0), "search_games: found 0"),
    ],
)
def test_a_function_refuses_what_its_command_would(call, message):
    with pytest.raises(bitbalance.InputError, match=message):
        call()
