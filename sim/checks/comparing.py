"""Comparing states, field by field."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.language.records import Array


def leaves(packed: Array, prefix: str = "") -> Iterator[tuple[str, Array]]:
    for name in packed.dtype.names or ():
        if packed[name].dtype.names:
            yield from leaves(packed[name], f"{prefix}{name}.")
        else:
            yield prefix + name, packed[name]


def differing(first: Array, second: Array) -> set[str]:
    if first.tobytes() == second.tobytes():
        return set()
    pairs = zip(leaves(first), leaves(second), strict=True)
    return {name for (name, mine), (_, theirs) in pairs if not np.array_equal(mine, theirs)}


def plain(value: Any) -> Any:
    """A view as lists and numbers, which `==` can compare."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value
