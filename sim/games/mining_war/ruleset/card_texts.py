"""What a card says, in words."""

from collections.abc import Iterator

from sim.interface.faces import explained_ability
from sim.rules.ruleset import Row, RuleSet

_ARRIVALS = {"fast": "arrives at once", "medium": "arrives next turn", "slow": "arrives in two turns"}


def card(ruleset: RuleSet, row: Row) -> Iterator[str]:
    if row["type"] == "resource":
        yield "Resource: lay it, to have 1 more to spend in each turn"
    else:
        yield f"{row['type']}, costs {row['cost']}"
    if row["type"] == "fighter":
        yield f"Health {row['health']}, damage {row['damage']}, range {row['range']}"
        yield f"{row['speed']}: {_ARRIVALS[row['speed']]}"
    yield explained_ability(ruleset, "cards", row)
