"""`report GAME`: everything that a designer sends to a publisher.

It seats the panel, plays the `win_rates` and the curve over `skill`, builds the `chapters`, ranks their `issues`,
and looks for `remedies`. The verdict on the whole game is decided in `judging`.
"""

import datetime
import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition
from experiments.framework.result import Result
from experiments.planning.flags import Flag, Words, games_flag
from experiments.planning.options import listed
from experiments.players.panel.planner import PanelPlanner
from experiments.players.panel.seating import panel_context, seat_panel
from experiments.players.panel.steps import seating_steps
from experiments.players.panel.tables import PanelFigures
from experiments.report import steps
from experiments.report.chapters import Chapter, build_chapters
from experiments.report.context import ReportContext
from experiments.report.exhibits import with_exhibits
from experiments.report.issues import FEWEST_GAMES, Issue, ranked
from experiments.report.judging import GroupVerdict, game_verdict, group_verdicts
from experiments.report.own_values import with_own_values
from experiments.report.remedies import with_remedies
from experiments.report.skill import SkillCurve, has_moving_rate, play_skill_curve
from experiments.report.summary import summarise_panel
from experiments.report.win_rates import panel_tally, play_dealt, play_tables
from experiments.statistics.verdicts import Verdict
from experiments.studies.playtests.logs import LogOptions, Logs
from experiments.studies.run.study import RunResult


@dataclass(kw_only=True)
class ReportResult(Result):
    """All that a report found."""

    effort: str
    date: datetime.date
    rule_files: list[str]
    changed_values: int
    """How many values were changed outside the rule files, as by `--set`."""
    runs: RunResult
    """The win rates at every player count, pooled over the tables."""
    main_players: int
    """The player count that the chapters look at closely."""
    skill: SkillCurve
    chapters: Mapping[str, Chapter]
    issues: list[Issue]
    """The issues of all chapters, with the headlines first."""
    group_verdicts: list[GroupVerdict]
    verdict: Verdict
    """The verdict on the whole game."""


@dataclass(frozen=True, kw_only=True)
class ReportOptions(LogOptions):
    """Write the full report on a game, or draw stored results. GAME may be a results folder, --out an .html file.

    Example: bitbalance report empire --effort quick
    """

    kind = "report"
    games: Annotated[int | None, games_flag("Games for each table and player count; the most for other parts.")] = None
    playtests: Annotated[Words, Flag("A log of real games, to set beside the rates. Repeat for more.", "FILE")] = ()


class ReportPlanner(PanelPlanner[ReportOptions]):
    """Checks the options of `report` and makes its plans."""

    @functools.cached_property
    def logs(self) -> Logs:
        """The logs of real games that `--playtests` names."""
        return Logs(self, self.options.playtests)

    def check(self) -> None:
        super().check()
        self.logs.check()

    def caveats(self) -> list[str]:
        return [*super().caveats(), *self.logs.caveats()]

    def identity(self) -> dict[str, Any]:
        return self.logs.added_to(super().identity())

    @property
    def is_trial(self) -> bool:
        return bool(self.options.games and self.options.games < FEWEST_GAMES)


def perform(planner: ReportPlanner, workers: Workers, folder: Path) -> ReportResult:
    """Plays the whole report, and stores the games of its win rates in `folder`."""
    progress = workers.progress
    progress.plan(seating_steps(planner) | steps.report_steps(planner, None))
    panel = seat_panel(planner, workers, withholds_verdicts=True)
    progress.plan(steps.report_steps(planner, panel))
    context = ReportContext(planner, planner.logs, panel, planner.main_plan, workers, folder)

    progress.enter(steps.WIN_RATES)
    plans = planner.logs.playable
    dealt = {plan.count: play_dealt(context, plan, len(plans)) for plan in plans if plan.is_drafted}
    context = replace(context, dealt=dealt)
    runs = {plan.count: play_tables(context, plan, len(plans)) for plan in plans}
    context = replace(context, rates={count: panel_tally(by_table) for count, by_table in runs.items()})

    progress.enter(steps.SKILL)
    skill = play_skill_curve(context)
    panel = replace(panel, has_moving_rate=has_moving_rate(skill.rates, planner.band))
    for row in skill.rates:
        if row["level"] == panel.level and row["verdict"] == Verdict.FAIR and not panel.is_proven:
            row["verdict"] = Verdict.UNPROVEN
    context = replace(context, panel=panel, by_skill=skill.rates)

    chapters = build_chapters(context)
    figures = panel.figures(context.rates.values(), planner.band)
    if any(chapter.outclasses for chapter in chapters.values()):
        _mark_outclassed(figures)
    summary = summarise_panel(list(runs.values()), figures.rows)
    issues = ranked(issue for chapter in chapters.values() for issue in chapter.issues)
    progress.enter(steps.REMEDIES)
    issues = with_remedies(context, issues)
    issues = with_own_values(context.plan, with_exhibits(context, issues, runs))

    groups = group_verdicts(summary.counts, issues)
    games_per_table = min(count.games for count in summary.counts) / len(figures.tables)
    verdict = game_verdict(groups, issues, figures, games_per_table=games_per_table)

    rules = listed(planner.options.rules)
    return ReportResult(
        effort=planner.depth,
        date=datetime.date.today(),
        rule_files=[Path(source).resolve().name for source in rules if isinstance(source, str | os.PathLike)],
        changed_values=len(planner.set_values) + sum(len(source) for source in rules if isinstance(source, Mapping)),
        runs=summary,
        main_players=context.plan.count,
        skill=skill,
        chapters=chapters,
        issues=issues,
        group_verdicts=groups,
        verdict=verdict,
        panel=figures,
        obstacles=summary.obstacles,
        precision_reached=summary.precision_reached,
        context=summary.context | panel_context(panel),
    )


def _mark_outclassed(figures: PanelFigures) -> None:
    """Calls the fair characters outclassed, since being even among themselves means little beside a better build."""
    for row in figures.rows:
        if row["group"] == "character" and row["verdict"] == Verdict.FAIR:
            row["verdict"] = Verdict.OUTCLASSED


STUDY = StudyDefinition(ReportOptions, perform, ReportPlanner)
