"""What the studies may deal, forbid, blank and patch."""

from collections.abc import Iterator
from itertools import pairwise

from sim.games.age_of_bitcoin.ruleset.building import levels_of, side_key
from sim.games.age_of_bitcoin.ruleset.tables import (
    LESSON_COLUMNS,
    LEVEL_COLUMNS,
    MAX_START_CASH,
    SMALL_SIDE,
    TRUST_COLUMNS,
)
from sim.games.age_of_bitcoin.state import MAX_EXPERIENCE
from sim.interface.game import Card, Cast, Knob, Trait
from sim.rules.ruleset import RuleSet
from sim.rules.schema import STAND_IN, UNMODELLED

_CASH_RANGE = 20
_TOP_LEVEL_RANGE = 2


def cards(ruleset: RuleSet) -> list[Card]:
    """A blank card keeps its price."""
    blanks: dict[str, dict[str, object]] = {
        "investments": {"points": 0, "income": 0, "maintenance": 0, "tags": "", "ability": ""},
        "learning": dict.fromkeys((*LESSON_COLUMNS, "experience"), 0),
    }
    return [
        Card(name, {f"{table}.{name}.{column}": value for column, value in blank.items()})
        for table, blank in blanks.items()
        for name in ruleset.names(table)
    ]


def _in_play(ruleset: RuleSet) -> list[int]:
    rows = ruleset.tables["characters"]
    return [index for index, row in enumerate(rows) if row["first_game"] or ruleset["mode"] != "first game"]


def cast(ruleset: RuleSet, players: int) -> Cast:
    rows = ruleset.tables["characters"]
    guessed = [row["name"] for row in rows if row["source"] in (STAND_IN, UNMODELLED)]
    return Cast(ruleset.names("characters"), _in_play(ruleset), guessed)


def traits(ruleset: RuleSet) -> list[Trait]:
    found = []
    for index in _in_play(ruleset):
        row = ruleset.tables["characters"][index]
        name = row["name"]
        if ruleset.ability("characters", row).count:
            found.append(Trait(f"{name}'s ability", name, {f"characters.{name}.ability": ""}))
        kit = {"bitcoin": 0, "gold": 0} | dict.fromkeys(TRUST_COLUMNS, 1)
        blank = {f"characters.{name}.{column}": value for column, value in kit.items() if row[column] != value}
        if blank:
            found.append(Trait(f"{name}'s starting trust and tokens", name, blank))
    return found


def knobs(ruleset: RuleSet) -> list[Knob]:
    """From coarse to fine: trust, cash, and the experience at which each level begins."""
    found = []
    for index in _in_play(ruleset):
        row = ruleset.tables["characters"][index]
        name, cash = row["name"], row["cash"]
        low, high = max(0, cash - _CASH_RANGE), min(MAX_START_CASH, cash + _CASH_RANGE)
        found.append(Knob(f"characters.{name}.cash", low, high, name))
        for column, tokens in zip(TRUST_COLUMNS, (row["bitcoin"], row["gold"], 0), strict=True):
            low, high = max(1, tokens, row[column] - 1), min(ruleset["max_trust"], row[column] + 1)
            found.append(Knob(f"characters.{name}.{column}", low, high, name))
        found += _level_knobs(name, levels_of(row))
    return found


def _level_knobs(name: str, levels: tuple[int, ...]) -> Iterator[Knob]:
    """Each keeps to its own half of the gaps, so that the levels stay in order however they are combined."""
    halfway = [(lower + upper) // 2 for lower, upper in pairwise(levels)]
    ends = [*halfway, min(MAX_EXPERIENCE, levels[-1] + _TOP_LEVEL_RANGE)]
    for column, (below, high) in zip(LEVEL_COLUMNS, pairwise(ends), strict=False):
        yield Knob(f"characters.{name}.{column}", below + 1, high, name)


def unused(ruleset: RuleSet, players: int) -> Iterator[str]:
    yield "action_cap"
    for name in ruleset.settings:
        if name != side_key(ruleset, name.removesuffix(SMALL_SIDE), players):
            yield name
    in_play = _in_play(ruleset)
    for index, name in enumerate(ruleset.names("characters")):
        if index not in in_play:
            yield f"characters.{name}"
