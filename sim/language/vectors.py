"""Primitives for a neural network's inner loops. They exist only compiled, as vector instructions.

A table is a flat array of rows, each WIDTH numbers long.
"""

from sim.language.kernels import primitive
from sim.language.records import Array

WIDTH = 32  # The numbers in a row, which are added as one vector.
FLOAT_WIDTH = 128  # The same for a table of 32-bit floats.
BLOCK = 64  # The bytes that are compared at once: one for each bit of the result.


@primitive
def add_rows(vector: Array, table: Array, gained: Array, lost: Array) -> None:
    """Adds the table's `gained` rows to the vector, and subtracts its `lost` ones. Integers wrap, so nothing drifts."""
    raise NotImplementedError


@primitive
def exchange_rows(vector: Array, table: Array, gained: Array, lost: Array) -> None:
    """Does what `add_rows` does in one loop, for a table of integers and as many `lost` rows as `gained` ones."""
    raise NotImplementedError


@primitive
def spread_over_rows(vector: Array, table: Array, gained: Array, lost: Array) -> None:
    """Adds the vector to the table's `gained` rows, and subtracts it from its `lost` ones."""
    raise NotImplementedError


@primitive
def read_out(sums: Array, head: Array) -> int:
    """Returns the positive sums times the head's weights, added up."""
    raise NotImplementedError


@primitive
def changed_bytes(old: int, new: int) -> int:
    """Returns a bit for each of the BLOCK bytes at these two addresses that differs."""
    raise NotImplementedError


@primitive
def add_scaled_rows(vector: Array, table: Array, rows: Array, factors: Array) -> None:
    """Adds these rows of a table of FLOAT_WIDTH floats to the vector, each times its factor."""
    raise NotImplementedError


@primitive
def add_to_rows(vector: Array, table: Array, rows: Array, factors: Array) -> None:
    """Adds the vector to each of these rows of a table of FLOAT_WIDTH floats, times that row's factor."""
    raise NotImplementedError


@primitive
def dot(first: Array, second: Array) -> float:
    """Returns the scalar product of FLOAT_WIDTH floats. The order of the additions is the same on every machine."""
    raise NotImplementedError


@primitive
def keep_where_positive(target: Array, source: Array, test: Array) -> None:
    """Sets FLOAT_WIDTH floats to those of `source` where `test` is above 0, and to 0 elsewhere."""
    raise NotImplementedError
