"""The steps of a report's progress, and about how much work each takes.

The figures were fitted to reports on the built-in games. They steer only the bar, and no game.
"""

from typing import NamedTuple

from experiments.execution.progress import Step
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.players.panel.steps import LEARNERS, cost_at_all_tables
from experiments.players.panel.tables import Panel
from experiments.report import allowances
from experiments.studies.balance.adapting import retraining_work

WIN_RATES = "win rates"
SKILL = "skill"
REMEDIES = "remedies"
# The learned players adapt to about this many of the changes that a report tries.
_USUAL_FINALISTS = 3


class _Part(NamedTuple):
    """A part of the report that takes long enough to be a step. Its games are counted at each table of the panel."""

    title: str
    allowance: float
    """What it usually spends. Most parts stop early, once their answer is clear."""
    games_multiple: float
    """Under `--games N`, it does at most the work of this many times N games."""
    fewest_games: int = 0
    """It does the work of this many games, however long they are."""


# In the order of play. A chapter's key is the name of its module.
_PARTS = {
    WIN_RATES: _Part("Measuring who wins", 0.7 * allowances.WIN_RATES, 3, fewest_games=200),
    SKILL: _Part("Trying weaker and stronger players", allowances.CHALLENGERS_TABLE, 40),
    "boards": _Part("Mapping where winners play", allowances.BOARDS, 1),
    "builds": _Part("Looking for the strongest build", 0.05, 4),
    "cards": _Part("Weighing the cards", 0.8 * allowances.CARDS, 2),
    "drama": _Part("Following leads and comebacks", 0.3 * allowances.DRAMA, 1),
    "routes": _Part("Comparing ways to play", 0.2 * (allowances.ROUTES + allowances.LADDER), 1),
    REMEDIES: _Part("Looking for changes that would help", allowances.REMEDIES, 4, fewest_games=4000),
}


def report_steps(planner: PanelPlanner[PanelOptions], panel: Panel | None) -> dict[str, Step]:
    """Returns the steps after the panel is seated. Until then, `panel` is None."""
    games, cost = planner.options.games, cost_at_all_tables(planner, panel)
    reference = allowances.REFERENCE_DECISIONS * planner.work_scale / (panel.slowness if panel else 1)
    steps = {}
    for key, part in _PARTS.items():
        work = part.allowance * reference
        if games:
            work = min(work, part.games_multiple * games * cost)
        work = max(work, part.fewest_games * cost)
        if key == REMEDIES and planner.uses_default_panel:
            work += _USUAL_FINALISTS * LEARNERS * retraining_work(planner.scale, games)
        steps[key] = Step(part.title, work)
    if not planner.definition.builds:
        del steps["builds"]
    return steps
