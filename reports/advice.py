"""Advice that has not been tried, in the words of the game's own values."""

from collections.abc import Sequence

from experiments.report.issues import OwnValue, Role
from sim.support.names import listing, spaced

# Advice names this many of a card's values, so that it stays one sentence.
_MOST_VALUES = 4


def to_weaken(name: str, values: Sequence[OwnValue]) -> str:
    """Returns the ways to weaken a card or a character."""
    ways = [f"Weaken {name}{_what_it_has(values)}"]
    ways += [f"raise its {_now(one)}" for one in values if one.role == Role.COST]
    ways += [f"lower its {_now(one)}" for one in values if one.role == Role.COPIES and one.value != "1"][:1]
    return ", or ".join(ways) + "."


def to_strengthen(name: str, values: Sequence[OwnValue]) -> str:
    """Returns the ways to strengthen a card or a character."""
    ways = [f"Strengthen {name}{_what_it_has(values)}"]
    ways += [f"lower its {_now(one)}" for one in values if one.role == Role.COST and one.value != "0"]
    return ", or ".join(ways) + "."


def effects_words(values: Sequence[OwnValue]) -> str:
    """Returns the values that say what something does, as "points 3 and ability “draw 2”", or "" if it has none."""
    effects = [value for value in values if value.role == Role.EFFECT][:_MOST_VALUES]
    return listing(f"{spaced(one.column)} {_quoted(one.value)}" for one in effects)


def _quoted(value: str) -> str:
    return f"“{value}”" if any(map(str.isalpha, value)) else value


def _what_it_has(values: Sequence[OwnValue]) -> str:
    effects = effects_words(values)
    return f" (now {effects})" if effects else ""


def _now(value: OwnValue) -> str:
    return f"{spaced(value.column)} (now {value.value})"
