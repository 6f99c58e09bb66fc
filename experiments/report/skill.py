"""Plays the curve over skill: the win rates and scores at each level of play, from random to the strongest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from experiments.execution.measuring import Arm, measure
from experiments.execution.scores import ScoreSamples, scores_chunk
from experiments.execution.workers import ranges
from experiments.players.panel.playing import measure_panel
from experiments.players.panel.tables import Level, Panel, PanelTable, SkillRow
from experiments.report import allowances
from experiments.report.context import ReportContext
from experiments.statistics.estimates import Z95, Ratio, moments, z_for
from experiments.statistics.pooling import PanelTally
from experiments.statistics.rows import Bounds, GroupRateRow

# These give a rate to a point or two, which is enough for a curve.
_MOST_GAMES = 8000
# The success rates for which a target score is given.
_WANTED_SUCCESS_RATES = (0.1, 0.25, 0.5, 0.75, 0.9)


class ScoreSpreadRow(Bounds):
    """The scores at one level of play, where all play together. The interval is that of the mean."""

    level: Level
    n: int
    mean: float
    tenth: float
    median: float
    ninetieth: float
    success: float | None
    """None in a game that has only a score."""


class TargetRow(TypedDict):
    """The score that one level of play reaches in a wanted share of its games."""

    level: Level
    success: float
    target: float


@dataclass(frozen=True)
class SkillCurve:
    """Each list goes from the weakest play to the strongest, at the main player count."""

    rates: list[SkillRow]
    scores: list[ScoreSpreadRow]
    targets: list[TargetRow]


def play_skill_curve(context: ReportContext) -> SkillCurve:
    """Plays the levels that have no vote, and sets the panel's own figures among them."""
    curve = SkillCurve([], [], [])
    for level, tables in _tables_by_level(context):
        if level == context.panel.level:
            rows = context.panel.rows(context.rates[context.plan.count], context.planner.band)
        else:
            rows = _play_level(context, level, tables[0]).rows(context.planner.band)
        curve.rates.extend(_skill_row(row, level) for row in rows)
        if context.plan.game.is_cooperative(context.plan.count):
            _add_scores(context, curve, level, tables)
    return curve


def has_moving_rate(rows: Sequence[SkillRow], tolerance: float) -> bool:
    """Returns whether some rate among challengers is shown to lie outside the band and apart from the panel's."""
    learned = {(row["group"], row["name"]): row for row in rows if row["level"] == Level.LEARNED}
    # Among many rates, one would differ by chance.
    widening = z_for(len(learned)) / Z95
    for row in rows:
        if row["level"] == Level.LOOKAHEAD and (usual := learned.get((row["group"], row["name"]))):
            rate = row["win_rate"]
            low, high = (rate + widening * (end - rate) for end in (row["low"], row["high"]))
            is_outside = abs(rate - row["fair"]) > tolerance * row["fair"]
            if is_outside and (low > usual["high"] or high < usual["low"]):
                return True
    return False


def _tables_by_level(context: ReportContext) -> Iterator[tuple[Level, list[PanelTable]]]:
    panel = context.panel
    for level in Level:
        if level == panel.level:
            yield level, list(panel.tables)
        elif level in panel.other_levels:
            yield level, [panel.other_levels[level]]


def _games(context: ReportContext, level: Level, table: PanelTable) -> int:
    allowance = allowances.CHALLENGERS_TABLE if level == Level.LOOKAHEAD else allowances.WEAKER_TABLE
    return context.budget(allowance, _MOST_GAMES).games(table.at(context.plan))


def _play_level(context: ReportContext, level: Level, table: PanelTable) -> PanelTally:
    games, band = _games(context, level, table), context.planner.band
    return measure_panel(context.workers, Panel([table]), context.plan, games, "At other levels of play", band)


def _skill_row(row: GroupRateRow, level: Level) -> SkillRow:
    columns = GroupRateRow.__required_keys__
    return {"level": level, **{name: value for name, value in row.items() if name in columns}}  # type: ignore[typeddict-item]


def _add_scores(context: ReportContext, curve: SkillCurve, level: Level, tables: list[PanelTable]) -> None:
    """Adds one level's scores, and the targets that follow from them."""
    game, total = context.plan.game, ScoreSamples()
    arms = []
    for table in tables:
        plan = table.at(context.plan)
        arms.append(Arm(scores_chunk, (plan,), ranges(0, _games(context, level, table), plan.chunk_size), total))
    measure(context.workers, arms, "Scores at each level of play")
    scores, won = total.scores.mean(axis=1), total.wins[:, 0] > 0
    tenth, median, ninetieth = np.quantile(scores, (0.1, 0.5, 0.9), method="inverted_cdf").tolist()
    mean = Ratio(*moments((scores, 1.0))).mean
    is_for_score = game.is_for_score(context.plan.count)
    curve.scores.append(
        {
            "level": level,
            "n": len(scores),
            "mean": mean.value,
            **mean.bounds(),
            "tenth": tenth,
            "median": median,
            "ninetieth": ninetieth,
            "success": None if is_for_score else float(won.mean()),
        }
    )
    if tenth != ninetieth:
        for success in _WANTED_SUCCESS_RATES:
            target = game.score_sign * np.quantile(game.score_sign * scores, 1 - success, method="inverted_cdf")
            curve.targets.append({"level": level, "success": success, "target": float(target)})
