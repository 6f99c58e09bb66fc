"""The part of `check` that only plays as Python: worked examples, what nothing reached, likely mistakes and sight.

A second process can do it while the first compiles the game and checks its contract.
"""

import contextlib
import json
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

from experiments.planning.options import Options
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from sim.catalog import is_file
from sim.checks.admission import GAMES, likely_mistakes
from sim.checks.examples.playing import problem_of
from sim.checks.examples.reach import Reach
from sim.checks.examples.reading import read_examples
from sim.checks.secrets import at_random
from sim.play.match import unoptimised_loops
from sim.play.seated import Seated
from sim.rulefiles.defaults import default_rules
from sim.rules.ruleset import RuleError
from sim.support.counting import counted
from sim.support.processes import answering_process
from sim.support.watchdog import watchdog
from strategies.learned.sight.comparing import compare_sight

# A second process takes about this long to start. If the contract is checked sooner, the game is quick to review too.
_SECONDS_TO_START = 1.0


class Review(TypedDict):
    """What was found, as plain data. `facts` and `tables` are those of a `Study`."""

    facts: dict[str, Any]
    tables: dict[str, list[dict[str, Any]]]
    about_examples: list[str]
    doubts: list[str]
    sight: str


@contextlib.contextmanager
def reviewing(planner: Planner[Options], side_by_side: bool) -> Iterator[Callable[[], Review]]:
    """Yields the function that returns the review. With `side_by_side`, a second process begins on it at once.

    If that process meets any fault, this one makes the review again, and so raises the same error as it would alone.
    That goes for `Outgrown` too, after which the whole check starts again with larger records.
    """
    if not side_by_side:
        yield lambda: _review(planner)
        return
    began = time.monotonic()
    with answering_process(__name__, pickle.dumps(planner.options)) as answer:

        def finish() -> Review:
            written = answer() if time.monotonic() - began > _SECONDS_TO_START else None
            return json.loads(written) if written else _review(planner)

        yield finish


def _review(planner: Planner[Options]) -> Review:
    """Returns the review, or raises a RuleError with each worked example that fails."""
    review = Review(facts={}, tables={}, about_examples=[], doubts=[], sight="")
    if is_file(planner.source):
        _play_examples(planner, review)
    games = int(planner.options.games or GAMES)
    doubts = (line for plan in planner.plans for line in likely_mistakes(plan.match, games))
    review["doubts"] = list(dict.fromkeys(doubts))
    review["sight"] = _sight(planner.plans[-1])
    return review


def _play_examples(planner: Planner[Options], review: Review) -> None:
    """Plays the worked examples and some games, and notes in the review what held and what none reached."""
    examples, problems = read_examples(Path(planner.source))
    reach = Reach(planner.definition)
    # What a user's code prints has been shown in the games of the contract.
    with contextlib.redirect_stdout(None), watchdog(), reach.tracing():
        problems += filter(None, [problem_of(example, planner.definition, reach) for example in examples])
        if problems:
            raise RuleError(problems)
        reach.play_games([table for plan in planner.plans for table in _quick_tables(plan)])
    review["facts"] |= {"examples": len(examples), "traced_games": reach.games}
    review["tables"]["unreached"] = [
        *({"what": "kind", "name": kind, "text": ""} for kind in reach.kinds_not_made()),
        *({"what": "card", "name": card, "text": ""} for card in reach.cards_not_used(planner.plans[0].match)),
        *({"what": "line", "name": found.place, "text": found.text} for found in reach.statements_not_run()),
    ]
    if not examples:
        return
    verb = "holds" if len(examples) == 1 else "hold"
    changes_rules = planner.ruleset.digest() != default_rules(planner.definition).digest()
    proviso = " under the game's own rules, without your changes" if changes_rules else ""
    review["about_examples"] = [f"{counted(len(examples), 'worked example')} {verb}{proviso}."]


def _quick_tables(plan: Plan) -> list[Seated]:
    """Returns a table of random players, and one of the plan's scripts if it has any."""
    scripts = tuple(replace(player, search=None, learned=None) for player in plan.players)
    tables = [at_random(plan.match)]
    if any(player.strategy.script for player in scripts):
        tables.append(plan.but(players=scripts).match)
    return [table.dealt() for table in tables]


def _sight(plan: Plan) -> str:
    """Returns what a learned player was found to miss of a seat's view, or else what was compared."""
    with contextlib.redirect_stdout(None), watchdog():
        found = compare_sight(plan.match.dealt())
    if found.missing:
        missing = "; ".join(found.missing)
        return f"A note, in case good play depends on it. A seat sees what a learned player does not read: {missing}."
    return (
        f"In {counted(found.positions, 'position')} with {counted(plan.count, 'player')}, and "
        f"{counted(found.variations, 'small variation')} of them, whatever changed the mover's view also changed "
        "the numbers that a learned player can read."
    )


def _answer() -> None:
    """Writes the review as JSON to standard output, and nothing that a user's code prints."""
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as output, unoptimised_loops():
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        json.dump(_review(Planner(pickle.load(sys.stdin.buffer))), output)


if __name__ == "__main__":
    _answer()
