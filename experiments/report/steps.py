"""The steps of a report's progress, and about how much work each takes."""

from typing import NamedTuple

from experiments.execution.progress import Step
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.report import allowances

WIN_RATES = "win rates"
SKILL = "skill"
REMEDIES = "remedies"


class _Part(NamedTuple):
    """A part of the report that takes long enough to be a step."""

    title: str
    allowance: float
    """What it usually spends, as measured on the built-in games. Most parts stop early once their answer is clear."""
    games_multiple: float
    """Under `--games N`, it usually does the work of this many times N games."""


# In the order of play. A chapter's key is the name of its module.
_PARTS = {
    WIN_RATES: _Part("Measuring who wins", 0.7 * allowances.WIN_RATES, 10),
    SKILL: _Part("Trying weaker and stronger players", allowances.CHALLENGERS_TABLE, 3),
    "boards": _Part("Mapping where winners play", allowances.BOARDS, 1),
    "builds": _Part("Looking for the strongest build", 0.03, 10),
    "cards": _Part("Weighing the cards", 0.8 * allowances.CARDS, 30),
    "drama": _Part("Following leads and comebacks", 0.3 * allowances.DRAMA, 3),
    "routes": _Part("Comparing ways to play", 0.2 * (allowances.ROUTES + allowances.LADDER), 10),
    REMEDIES: _Part("Looking for changes that would help", 1.3 * allowances.REMEDIES, 100),
}


def report_steps(planner: PanelPlanner[PanelOptions], slowness: float = 1.0) -> dict[str, Step]:
    """Returns the steps after the panel is seated. `slowness` is the panel's, once that is known."""
    plan, games = planner.main_plan, planner.options.games
    reference = allowances.REFERENCE_DECISIONS * planner.work_scale / slowness
    return {
        key: Step(part.title, part.games_multiple * games * plan.cost if games else part.allowance * reference)
        for key, part in _PARTS.items()
        if key != "builds" or plan.game.builds
    }
