"""Puts figures and names into words, for any study."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from experiments.framework.result import Result
from experiments.statistics.rows import GapRow, Rate
from experiments.statistics.verdicts import MaskCause, Obstacle, Verdict
from sim.rulefiles.draft import split_key
from sim.sheets.tidy import some
from sim.support.counting import counted
from sim.support.names import spaced

PLURALS = {"seat": "seats", "strategy": "strategies", "character": "characters", "team": "teams"}
# An obstacle names this many of the rule sets or tables that it affects, and counts the rest.
_MOST_PLACES = 3


def percent(rate: float) -> str:
    """Returns a rate such as 0.25 as "25.0%"."""
    return f"{100 * rate:.1f}%"


def points(difference: float, sign: str = "") -> str:
    """Returns a difference of rates such as 0.03 as "3.0 points", or as "+3.0 points" if `sign` is "+"."""
    return f"{100 * difference:{sign}.1f} points"


def rate_words(row: Rate) -> str:
    """Returns a win rate with its interval, as "25.0% (23.1 to 27.0)"."""
    return f"{percent(row['win_rate'])} ({100 * row['low']:.1f} to {100 * row['high']:.1f})"


def interval_words(row: Mapping[str, Any]) -> str:
    """Returns the `low` and `high` of a rate, as "95% interval 23.1% to 27.0%"."""
    return f"95% interval {percent(row['low'])} to {percent(row['high'])}"


def change_words(change: Mapping[str, Any]) -> str:
    """Returns a change's `key`, `before` and `after` as a designer would say them."""
    if change.get("handicap_for"):
        return handicap_words(change)
    _, row, column = split_key(change["key"])
    if row:
        subject = f"{change.get('row') or row}: {spaced(column)}"
    else:
        subject = spaced(change["key"]).capitalize()
    return f"{subject} {change['before']} → {change['after']}"


def handicap_words(change: Mapping[str, Any]) -> str:
    """Returns a change to a handicap as a rule, such as "Seat 2 adds 8 points to the final score"."""
    who, amount = change["handicap_for"], counted(abs(change["after"]), "point")
    if change["after"] == 0:
        words = f"{who} has no handicap"
    elif change["after"] > 0:
        words = f"{who} adds {amount} to the final score"
    else:
        words = f"{who} takes {amount} off the final score"
    return f"{words} (was {change['before']})" if change["before"] else words


def from_to(before: float, after: float) -> str:
    """Returns how a gap moves, as "from 8.0 to 2.5 points"."""
    return f"from {100 * before:.1f} to {points(after)}"


def plain_names(text: str) -> str:
    """Returns the text with a spec such as `learned:number=2` as `learned 2`. Data and commands keep the spec."""
    return re.sub(r"\blearned:number=([0-9]+)\b", r"learned \1", text)


def who(group: str, name: str) -> str:
    """Returns what a sentence calls the member of a group, such as "Seat 2" for the seat named "2"."""
    if (group, name) == ("outcome", "success"):
        return "the success rate"
    return f"Seat {name}" if group == "seat" else name


def worse_words(row: GapRow) -> str:
    """Returns the end of a sentence, which says that a change makes the game less fair at one player count."""
    grows = f"the largest {row['group']} gap grows {from_to(row['gap_before'], row['gap_after'])}"
    return f"the {row['players']}-player game gets less fair: {grows} ({who(row['group'], row['worst_after'])})."


def obstacle_words(obstacle: Obstacle) -> str:
    """Returns the end of a sentence, which says why even win rates would not show a fair game."""
    games = "every game" if obstacle.share == 1 else f"{percent(obstacle.share)} of games"
    if obstacle.verdict == Verdict.REPEATS:
        return (
            "the games are copies of a handful, so they give no verdict. Neither the rules nor these players bring in "
            "enough chance."
        )
    if obstacle.verdict == Verdict.CAPPED:
        return f"{games} hit the cap on decisions unfinished, so even win rates do not show a fair game."
    if obstacle.verdict == Verdict.TIED:
        return f"{games} ended without a sole winner, so even win rates do not show a fair game."
    if obstacle.cause == MaskCause.BOUND:
        return (
            "a character keeps one strategy (--tied) or one seat (--start), so its rate is theirs together, and "
            "characters are not called fair."
        )
    if obstacle.cause == MaskCause.FIXED_SEATS:
        return (
            "fixed seats keep each strategy or character in one seat, so an edge of one can pass for the other's or "
            "cancel it. To tell them apart, leave out --fixed-seats."
        )
    return (
        "the strategies are so unequal that skill hides any other edge, so seats and characters are not called fair. "
        "To judge those, give all players the same strategy."
    )


def limits_of(result: Result, name_of: Callable[[str], str]) -> Iterator[str]:
    """Yields the findings that come before all others: the obstacles to a verdict, and a precision that was missed."""
    yield from _obstacle_findings(result.obstacles, name_of)
    if result.precision_reached:
        yield f"The cap on games came first: rates are known to {100 * result.precision_reached:.2f} points."


def _obstacle_findings(obstacles: Sequence[Obstacle], name_of: Callable[[str], str]) -> Iterator[str]:
    """Yields one finding for each kind of obstacle at each player count.

    It gives the least share of games that the obstacle affects anywhere, which holds for every place that it names.
    """
    least_of_kind = {}
    for obstacle in sorted(obstacles, key=lambda obstacle: (obstacle.players, -obstacle.share)):
        least_of_kind[_kind_of(obstacle)] = obstacle
    for kind, least in least_of_kind.items():
        opening = f"With {counted(least.players, 'player')}"
        places = [name_of(obstacle.where) for obstacle in obstacles if obstacle.where and _kind_of(obstacle) == kind]
        if places:
            opening += f" ({some(places, _MOST_PLACES)})"
        yield f"{opening}, {obstacle_words(least)}"


def _kind_of(obstacle: Obstacle) -> tuple[int, Verdict, MaskCause]:
    return obstacle.players, obstacle.verdict, obstacle.cause
