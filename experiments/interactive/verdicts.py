"""Gives the panel's verdicts on one rule set, without the rest of a report. Nothing is stored."""

import contextlib
from dataclasses import dataclass

from experiments.execution.measuring import Budget
from experiments.execution.progress import Progress, Step
from experiments.execution.workers import Threads, Workers
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.players.panel.playing import measure_panel
from experiments.players.panel.seating import seat_panel
from experiments.players.panel.steps import LEARNERS, seating_steps
from experiments.statistics.rows import PanelRow

# The work for each table at the standard effort. It is small, since a person is waiting.
_TABLE_BUDGET = Budget(decisions=4e7, fewest_games=500, most_games=100_000)


@dataclass(frozen=True)
class Verdicts:
    """The win rates of one rule set, as a panel of these `tables` judges them."""

    tables: list[str]
    is_competent: bool
    """If not, the verdicts are `unproven`, or describe the poor play of the players that were asked for."""
    games: int
    rows: list[PanelRow]
    digest: str
    """Identifies the rules that were played, as in `view_rules`."""


def panel_verdicts(planner: PanelPlanner[PanelOptions], progress: Progress) -> Verdicts:
    """Seats the panel, plays each table until its verdicts settle or its games run out, and pools the tables."""
    with contextlib.closing(Threads(planner.options.threads)) as pool:
        workers = Workers(pool, progress)
        plan, title = planner.main_plan, "Asking several kinds of player"
        at_usual_panel = _TABLE_BUDGET.decisions * planner.scale * LEARNERS
        progress.plan(seating_steps(planner) | {"playing": Step(title, at_usual_panel)})
        panel = seat_panel(planner, workers)
        games = planner.options.games or _TABLE_BUDGET.share(planner.scale).games(plan)
        progress.enter_last(Step(title, sum(games * table.cost for table in panel.at(plan).values())))
        tally = measure_panel(workers, panel, plan, games, title, planner.band)
    return Verdicts(
        panel.names, panel.is_competent, tally.games, panel.rows(tally, planner.band), plan.ruleset.identity()
    )
