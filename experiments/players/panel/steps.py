"""The steps of progress in which a panel is seated, with which every study that rests on one begins."""

from experiments.execution.progress import Step
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.players.panel.tables import Panel
from experiments.players.training.learners import TRAINING, training_step

CHOOSING = "choosing"
# Two learners can agree by chance, and their spread says next to nothing of a third's.
LEARNERS = 3
# About what the screening and the challengers take together, at the standard effort.
_CHOOSING_DECISIONS = 1.1e8
# In a trial there are no challengers, and the screening takes about this many games for each that was asked for.
_TRIAL_GAMES_MULTIPLE = 3
# A game at every table of the default panel costs about as much as this many games of scripts.
_USUAL_PANEL_COST = 30


def seating_steps(planner: PanelPlanner[PanelOptions]) -> dict[str, Step]:
    """Returns the steps of `seat_panel`. A panel that the user names takes too little work to have any."""
    if not planner.uses_default_panel:
        return {}
    plan, games = planner.main_plan, planner.options.games
    choosing = _CHOOSING_DECISIONS * planner.work_scale
    if games and planner.is_trial:
        choosing = _TRIAL_GAMES_MULTIPLE * games * cost_at_all_tables(planner, None)
    return {
        TRAINING: training_step(plan.dealt(), LEARNERS, planner.training),
        CHOOSING: Step("Choosing the strongest players", choosing),
    }


def cost_at_all_tables(planner: PanelPlanner[PanelOptions], panel: Panel | None) -> float:
    """Returns the decisions of one game at each table. Without a panel, it is a guess for the default one."""
    if panel:
        return sum(table.cost for table in panel.at(planner.main_plan).values())
    return _USUAL_PANEL_COST * planner.main_plan.cost
