"""The steps of progress in which a panel is seated, with which every study that rests on one begins."""

from experiments.execution.progress import Step
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.players.training.learners import TRAINING, training_step

CHOOSING = "choosing"
# Two learners can agree by chance, and their spread says next to nothing of a third's.
LEARNERS = 3
# About what the screening and the challengers take together, at the standard effort.
_CHOOSING_DECISIONS = 1.3e8
# With `--games`, they play about this many times as many games.
_CHOOSING_GAMES_MULTIPLE = 10


def seating_steps(planner: PanelPlanner[PanelOptions]) -> dict[str, Step]:
    """Returns the steps of `seat_panel`. A panel that the user names takes too little work to have any."""
    if not planner.uses_default_panel:
        return {}
    plan, games = planner.main_plan, planner.options.games
    choosing = _CHOOSING_DECISIONS * planner.work_scale
    if games and planner.is_trial:
        choosing = _CHOOSING_GAMES_MULTIPLE * games * plan.cost
    return {
        TRAINING: training_step(plan.dealt(), LEARNERS, planner.training),
        CHOOSING: Step("Choosing the strongest players", choosing),
    }
