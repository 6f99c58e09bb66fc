"""What a worker can be asked to do. `options` are those of the API, and each job yields plain values."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import bitbalance

Options = dict[str, Any]
_PRECISION = 0.3
_MOST_SECONDS = 30.0


def rates(sides: dict[str, Options]) -> Iterator[Any]:
    """The sides take turns, on the same deals. Each ends once it is sharp, or when a slow game has had its time."""
    streams = {key: bitbalance.rates(**options, precision=_PRECISION) for key, options in sides.items()}
    latest: dict[str, dict[str, Any]] = {}
    deadline = float("inf")
    while streams:
        for key, stream in list(streams.items()):
            found = next(stream, None) if key not in latest or time.monotonic() < deadline else None
            deadline = min(deadline, time.monotonic() + _MOST_SECONDS)
            latest[key] = (asdict(found) if found else latest[key]) | {"is_final": not found}
            if not found:
                streams.pop(key).close()
            yield key, latest[key]


def second_look(key: str, options: Options) -> Iterator[Any]:
    yield key, asdict(bitbalance.verdicts(**options, effort="quick"))


def report(options: Options) -> Iterator[Any]:
    yield bitbalance.report(**options).findings


def suggest(options: Options) -> Iterator[Any]:
    results = bitbalance.balance(**options)
    yield {"changes": results.summary["patch"], "words": results.findings[:1]}
