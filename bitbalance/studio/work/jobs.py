"""The jobs that a worker process can run. Each is a generator whose arguments and results can be sent as JSON."""

import math
import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, NotRequired, TypedDict, cast

import bitbalance
from bitbalance.studio.work.options import PlayOptions, ReportOptions
from reports.players import player_name

_PRECISION = 0.3
"""Win rates are final once half their widest interval is this many points."""
_MAX_SECONDS = 30.0
"""A slow game would take long to reach that precision, so its rates are final after this time."""
_SECONDS_BEFORE_THE_PANEL = 10.0
"""The shorter limit for rates that the panel is waiting behind."""


class Measurement(TypedDict):
    """The result of `bitbalance.rates` or `bitbalance.verdicts`.

    These are the keys that the server reads. The result's other fields are there too, and go to the page as they are.
    """

    games: int
    rows: list[dict[str, Any]]
    """One for each seat, character and team, with its `group` and `name`."""
    digest: str
    """Identifies the rules that were played."""
    has_adapted: NotRequired[bool]
    """Whether every player has learned these very rules. The panel's verdicts lack it."""
    is_final: bool
    """False while more games are to come."""


class SuggestedChange(TypedDict):
    """One row of the table `patch` of `bitbalance.balance`. Its other columns go to the page as they are."""

    key: str
    after: object


class SuggestedPatch(TypedDict):
    """The changes that `bitbalance.balance` proposes, and its first finding."""

    changes: list[SuggestedChange]
    words: list[str]


def rates(variants: dict[str, PlayOptions], seconds: float = _MAX_SECONDS) -> Iterator[tuple[str, Measurement]]:
    """Yields ever more precise win rates for each variant of the rules, under the variant's key.

    The variants take turns, on the same deals. Each ends once it is precise enough, or `seconds` after all of them
    have given a first result.
    """
    streams = {key: bitbalance.rates(**options, precision=_PRECISION) for key, options in variants.items()}
    latest: dict[str, Measurement] = {}
    deadline = math.inf
    while streams:
        for key, stream in list(streams.items()):
            is_out_of_time = key in latest and time.monotonic() >= deadline
            result = None if is_out_of_time else next(stream, None)
            if result is None:
                latest[key] = {**latest[key], "is_final": True}
                streams.pop(key).close()
            else:
                latest[key] = cast(Measurement, asdict(result) | {"is_final": False})
            if len(latest) == len(variants):
                deadline = min(deadline, time.monotonic() + seconds)
            yield key, latest[key]


def adapted_rates_and_panel(
    variants: dict[str, PlayOptions], panel: dict[str, PlayOptions]
) -> Iterator[tuple[str, Measurement]]:
    """Yields the win rates of `variants`, whose players first adapt to the rules, and then the panel's verdicts."""
    yield from rates(variants, _SECONDS_BEFORE_THE_PANEL)
    for key, options in panel.items():
        verdicts = bitbalance.verdicts(**options, effort="quick")
        names = {table: player_name(table) for table in verdicts.tables}
        yield key, cast(Measurement, asdict(verdicts) | {"is_final": True, "names": names})


def train(options: PlayOptions) -> Iterator[int]:
    """Trains a game's learned player by seating it for the first time, and yields how many games it then played."""
    yield next(bitbalance.rates(**options)).games


def report(options: ReportOptions) -> Iterator[list[str]]:
    """Writes a report into its folder, and yields its findings."""
    yield bitbalance.report(**options).findings


def suggest(options: PlayOptions) -> Iterator[SuggestedPatch]:
    """Searches for a patch that balances the game, and yields it."""
    results = bitbalance.balance(**options, effort="quick")
    yield SuggestedPatch(changes=results.summary["patch"], words=results.findings[:1])
