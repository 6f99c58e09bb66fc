"""The chapter on how many rounds or turns a game lasts, for a game that does not record that itself."""

import itertools
from dataclasses import dataclass
from typing import Literal

import numpy as np

from experiments.planning.plan import Plan
from experiments.report import allowances
from experiments.report.chapters import Chapter
from experiments.report.context import ReportContext
from experiments.statistics.run_figures import length_rows
from sim.language.records import fields_of
from sim.play.playthrough import Playthrough

# Fewer games than this would not give even a rough range.
_FEWEST_GAMES = 20
_MOST_GAMES = 200


@dataclass(kw_only=True)
class LengthChapter(Chapter):
    """The lengths of some of the stored games, at the main player count."""

    unit: Literal["round", "turn"]
    """A round is the game's own. A turn is one player's moves in a row."""
    games: int
    tenth: int
    median: int
    ninetieth: int


def build_chapter(context: ReportContext) -> LengthChapter | None:
    """Follows the first games of each table as Python. A solo game without rounds has nothing to count."""
    plan, played = context.plan, context.rates[context.plan.count].tallies
    if any(row["name"] != "decisions" for tally in played.values() for row in length_rows(tally)):
        return None
    has_rounds = any(field.name == "round" and not field.shape for field in fields_of(plan.game.state))
    if plan.count == 1 and not has_rounds:
        return None
    lengths, moves_followed = [], 0
    stored = range(min(_MOST_GAMES, *(tally.games for tally in played.values())))
    for number, seated in itertools.product(stored, context.panel.at(plan).values()):
        marks = _marks(seated, number, "round" if has_rounds else "active")
        lengths.append(len(list(itertools.groupby(marks))))
        moves_followed += len(marks)
        is_spent = moves_followed >= context.decisions(allowances.FOLLOWING_MOVES)
        if len(lengths) == _MOST_GAMES or (is_spent and len(lengths) >= _FEWEST_GAMES):
            break
    tenth, median, ninetieth = np.quantile(lengths, (0.1, 0.5, 0.9), method="inverted_cdf").tolist()
    unit: Literal["round", "turn"] = "round" if has_rounds else "turn"
    return LengthChapter(unit=unit, games=len(lengths), tenth=tenth, median=median, ninetieth=ninetieth)


def _marks(plan: Plan, number: int, field: str) -> list[int]:
    """Returns the value that a field of the state has before each move of a game."""
    play, marks = Playthrough(plan.match, number), []
    for move in plan.match.play(number, 1, trace=True).trace.tolist():
        marks.append(int(getattr(play.state, field)))
        play.game.apply(play.state, play.rules, move)
    return marks
