"""Advice that has not been tried, in the words of the game's own values."""

from collections.abc import Sequence

from experiments.report.issues import OwnValue, Role
from reports.words import listing, spaced

# Advice names this many of a card's values, so that it stays one sentence.
_MOST_VALUES = 4


def to_weaken(name: str, values: Sequence[OwnValue]) -> str:
    """Returns the ways to weaken a card or a character."""
    ways = [_cost_words("raise", values), _effect_words("weaken", values), _copies_words(values)]
    return _sentence(name, ways) or f"Weaken what {name} does. The tables hold no value of its own."


def to_strengthen(name: str, values: Sequence[OwnValue]) -> str:
    """Returns the ways to strengthen a card or a character."""
    # A card that is free can get no cheaper.
    costs = [value for value in values if value.value != "0"]
    ways = [_cost_words("lower", costs), _effect_words("strengthen", values)]
    return _sentence(name, ways) or f"Give {name} something to do. The tables hold no value of its own."


def effects_words(values: Sequence[OwnValue]) -> str:
    """Returns the values that say what something does, as "points 3 and ability “draw 2”", or "" if it has none."""
    effects = [value for value in values if value.role == Role.EFFECT][:_MOST_VALUES]
    return listing(f"{spaced(one.column)} {_quoted(one.value)}" for one in effects)


def _quoted(value: str) -> str:
    return f"“{value}”" if any(map(str.isalpha, value)) else value


def _cost_words(verb: str, values: Sequence[OwnValue]) -> str:
    cost = next((value for value in values if value.role == Role.COST), None)
    return f"{verb} its {spaced(cost.column)} (now {cost.value})" if cost else ""


def _effect_words(verb: str, values: Sequence[OwnValue]) -> str:
    effects = effects_words(values)
    return f"{verb} what it has (now {effects})" if effects else ""


def _copies_words(values: Sequence[OwnValue]) -> str:
    copies = next((value for value in values if value.role == Role.COPIES and value.value != "1"), None)
    return f"lower its {spaced(copies.column)} (now {copies.value})" if copies else ""


def _sentence(name: str, ways: Sequence[str]) -> str:
    """Returns the ways that are not empty as one sentence, or "" if all are."""
    return f"For {name}, {', or '.join(filter(None, ways))}." if any(ways) else ""
