"""A scene for a game that lays out none: the state's fields, and what its `view` adds."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from sim.interface.game import MAX_PLAYERS, Game
from sim.interface.scene import Face, Gauge, Scene, Zone
from sim.language.records import Record, fields_of
from sim.language.streams import Stream
from sim.stepping.moment import agreed, has_redeal
from sim.support.names import spaced

UNKNOWN = "?"
_OWNED = ("seats", "players", "seat", "player")
Place = tuple[str, int | None]
"""The name and the owner of a zone or a number."""


def declared_fields(game: Game, state: Any, rules: Any, seat: int) -> Scene:
    """Returns what the game itself says that the seat sees: the fields that it never hides, and its `view`."""
    return _scene(game, [state], rules, seat, {*game.hidden, *game.hidden_at_times})


def scene_of_fields(game: Game, worlds: list[Any], rules: Any, seat: int) -> Scene:
    """Returns all the fields, with a question mark wherever the worlds differ."""
    # With no redeal to stir them, the hidden fields still hold the truth.
    withheld = set() if has_redeal(game) else {*game.hidden, *game.hidden_at_times}
    return _scene(game, worlds, rules, seat, withheld)


def _scene(game: Game, worlds: list[Any], rules: Any, seat: int, withheld: set[str]) -> Scene:
    found = []
    for world in worlds:
        values = dict(_fields(world, "", "", None, rules.players, withheld | {"active", "over"}))
        found.append(values | dict(_values(game.view(world, rules, seat), "seen", None) if game.view else ()))
    zones, numbers = [], []
    for (name, owner), first in found[0].items():
        versions = [values.get((name, owner)) for values in found]
        if not isinstance(first, list):
            numbers.append(Gauge(name, UNKNOWN if (value := agreed(versions)) is None else value, owner))
        elif items := _known_items(versions):
            zones.append(Zone(name, tuple(Face(str(item)) for item in items), owner=owner))
    return Scene(zones, numbers)


def _known_items(versions: list[Any]) -> list[Any]:
    if agreed(versions) is not None:
        return versions[0]
    # A short array often holds one secret for each seat. In a long one, single places would agree by chance.
    if 0 < (agreed(len(version or ()) for version in versions) or 0) <= MAX_PLAYERS:
        return [UNKNOWN if (item := agreed(items)) is None else item for items in zip(*versions, strict=True)]
    return [UNKNOWN]


def _fields(
    record: Record, path: str, name: str, owner: int | None, players: int, skipped: set[str]
) -> Iterator[tuple[Place, Any]]:
    for field in fields_of(type(record)):
        if field.record is Stream or field.name.startswith("_") or path + field.name in skipped:
            continue
        value, inner, words = getattr(record, field.name), f"{path}{field.name}.", f"{name} {field.name}".strip()
        if not field.record:
            yield from _values(value, words, owner)
        elif not field.shape:
            yield from _fields(value, inner, words, owner, players, skipped)
        elif field.name in _OWNED and not path and len(value) >= players:
            for seat in range(players):
                yield from _fields(value[seat], inner, "", seat, players, skipped)
        else:
            for place, item in enumerate(value, 1):
                yield from _fields(item, inner, f"{words} {place}", owner, players, skipped)


def _values(value: Any, name: str, owner: int | None) -> Iterator[tuple[Place, Any]]:
    """Numbers, words and flat lists of them, from any nest of plain values."""
    value = _plain(value)
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _values(item, f"{name} {key}", owner)
    elif isinstance(value, list) and any(isinstance(item, list | Mapping) for item in value):
        for place, item in enumerate(value, 1):
            yield from _values(item, f"{name} {place}", owner)
    elif value is not None:
        shown = value if isinstance(value, list | int | float | str) else str(value)
        yield (spaced(name), owner), ("yes" if shown else "no") if isinstance(shown, bool) else shown


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, set | frozenset):
        value = sorted(value)
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
