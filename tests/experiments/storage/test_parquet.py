"""Our writer of Parquet, against Polars' reader."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from experiments.storage.parquet import Counter, Labelled, parquet_file

# On either side of a group of eight, a miniblock and a block, and enough for indexes of sixteen bits.
ROWS = (1, 2, 7, 8, 9, 32, 33, 34, 128, 129, 130, 1000)
WHOLE_TYPES = ("i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8")


def numbers_of_every_kind(rows):
    chance, columns = np.random.default_rng(rows), {}
    for kind in WHOLE_TYPES:
        least, greatest = int(np.iinfo(kind).min), int(np.iinfo(kind).max)
        columns[f"{kind} any"] = chance.integers(least, greatest, rows, kind, endpoint=True)
        columns[f"{kind} ends"] = chance.choice(np.array([least, greatest], kind), rows)
        for span in (1, 2, 3, 5, 17, 200, 600):
            low, high = max(least, greatest - span + 1), min(greatest, least + span - 1)
            columns[f"{kind} top {span}"] = chance.integers(low, greatest, rows, kind, endpoint=True)
            columns[f"{kind} bottom {span}"] = chance.integers(least, high, rows, kind, endpoint=True)
    columns["shares"] = chance.choice([0, 1 / 3, 1 / 2, 1, np.nan, -np.inf], rows)
    columns["sixteen"], columns["seventeen"] = (np.arange(rows) % count / 2 for count in (16, 17))
    return columns | {"fractions": chance.random(rows), "flags": chance.random(rows) < 0.5}


@pytest.mark.parametrize("rows", ROWS)
def test_numbers_come_back_with_their_values_and_types(rows):
    columns = numbers_of_every_kind(rows)
    assert_frame_equal(pl.read_parquet(parquet_file(columns, rows, {})), pl.DataFrame(columns), check_exact=True)


@pytest.mark.parametrize("rows", ROWS)
@pytest.mark.parametrize("labels", [[], ["only"], ["Zoë", "", "Zoë", "b"], [str(number) for number in range(300)]])
@pytest.mark.parametrize("least", [-1, 0])
def test_labels_come_back_as_an_enum_with_its_nulls(rows, labels, least):
    positions = np.random.default_rng(rows).integers(least if labels else -1, len(labels), rows, np.int16)
    read = pl.read_parquet(parquet_file({"größe": Labelled(positions, labels)}, rows, {}))["größe"]
    assert read.dtype == pl.Enum(list(dict.fromkeys(labels)))
    assert read.to_list() == [labels[position] if position >= 0 else None for position in positions]


@pytest.mark.parametrize("count", ROWS)
@pytest.mark.parametrize("times", [1, 2, 5])
def test_a_counter_comes_back_with_the_metadata(count, times):
    first = 10**11
    content = parquet_file({"game": Counter(first, count, times)}, count * times, {"empty": "", "long": "é" * 200})
    assert pl.read_parquet(content)["game"].to_list() == np.arange(first, first + count).repeat(times).tolist()
    assert pl.read_parquet_metadata(content).items() >= {("empty", ""), ("long", "é" * 200)}
