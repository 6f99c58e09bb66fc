"""Options as Python users pass them."""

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
