"""Says what a stored result is, so that two entries in the list can be told apart."""

import ast
import dataclasses
from collections.abc import Iterator

from experiments.catalog import find_study
from experiments.planning.stored import StoredPlan
from experiments.storage.manifest import Manifest
from sim.support.counting import counted
from sim.support.names import spaced

_SHOWN_APART = ("effort",)
"""The options that an entry shows in a place of their own."""


def choices_in_words(kind: str, manifest: Manifest, plan: StoredPlan) -> Iterator[str]:
    """Yields what the command was asked for beyond its defaults. `plan` is the manifest's first."""
    size = manifest.get("size")
    games = manifest.get("games") or (size and size["games"])
    # Until a precision is reached, the number of games is only a cap.
    is_a_cap = size and size["precision"] and manifest["status"] != "complete"
    if isinstance(games, int) and not is_a_cap:
        yield counted(games, "game")
    if size and size["precision"]:
        yield f"to within {size['precision']:g} points"
    if plan["characters"]:
        yield f"with {', '.join(plan['characters'])}"
    if plan["fixed_seats"]:
        yield "fixed seats"
    if plan.get("start"):
        yield "from a position"
    if plan["seed"]:
        yield f"seed {plan['seed']}"
    defaults = {option.name: repr(option.default) for option in dataclasses.fields(find_study(kind).options)}
    for name, value in manifest.get("options", {}).items():
        if name not in _SHOWN_APART and value != defaults.get(name, value):
            yield _option_in_words(name, value)


def _option_in_words(name: str, stored: str) -> str:
    """Returns an option such as `target: seats`. A manifest holds the `repr` of its value."""
    name = spaced(name)
    try:
        value = ast.literal_eval(stored)
    except (ValueError, SyntaxError):
        return f"{name}: {stored}"
    if value is True:
        return name
    values = value if isinstance(value, list | tuple) else [value]
    return f"{name}: {', '.join(map(str, values))}"
