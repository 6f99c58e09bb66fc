"""`playtests GAME FILE...`: do people find what the panel finds?

`reading.py` turns the files into plays (`sheets.py`, `exports.py`) and the plays into outcomes (`outcomes.py`). This
module plays the panel at the logged player counts, and `comparing.py` sets the two side by side.
"""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from experiments.execution.measuring import Budget
from experiments.execution.progress import Step
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition
from experiments.framework.result import Result
from experiments.framework.sample_sizes import games_or
from experiments.planning.flags import Flag, Words, games_flag
from experiments.players.panel.planner import PanelPlanner
from experiments.players.panel.playing import measure_panel
from experiments.players.panel.seating import panel_context, seat_panel
from experiments.players.panel.steps import LEARNERS, seating_steps
from experiments.studies.playtests.logs import Comparison, LogOptions, Logs
from sim.support.errors import InputError

# For each table and player count. Even the fewest games know a rate far better than a log of people's games does.
_BUDGET = Budget(decisions=2e7, fewest_games=2000, most_games=10_000)
# At a player count that nobody logged, the panel only has to find how long a game is.
_GAMES_FOR_A_LENGTH = 300


@dataclass(kw_only=True)
class PlaytestsResult(Result):
    """The logged games beside the panel's."""

    comparison: Comparison


@dataclass(frozen=True, kw_only=True)
class PlaytestsOptions(LogOptions):
    """Set logs of real games beside the panel's rates. A FILE is your sheet, or from BG Stats or BoardGameGeek.

    Example: bitbalance playtests empire plays.csv
    """

    kind = "playtests"
    files: Annotated[Words, Flag(metavar="FILE...", is_argument=True)] = field(default=(), kw_only=False)
    games: Annotated[int | None, games_flag("Games for each table and player count.")] = None


class PlaytestsPlanner(PanelPlanner[PlaytestsOptions]):
    """Checks the options of `playtests` and makes its plans."""

    @functools.cached_property
    def logs(self) -> Logs:
        return Logs(self, self.options.files)

    def check(self) -> None:
        if not self.logs.files:
            raise InputError("Name at least one file of logged games.")
        super().check()
        self.logs.check()

    def caveats(self) -> list[str]:
        return [*super().caveats(), *self.logs.caveats()]

    def identity(self) -> dict[str, Any]:
        return self.logs.added_to(super().identity())


def perform(planner: PlaytestsPlanner, workers: Workers, folder: Path) -> PlaytestsResult:
    """Plays the panel at the logged player counts, or at all if games were timed, and compares it with the logs."""
    log = planner.logs.log
    assert log, "The planner's check refuses a study without a log."
    logged = {outcome.count for outcome in log.outcomes}
    playing = Step("Playing games to set beside yours", _BUDGET.decisions * planner.scale * LEARNERS * len(logged))
    workers.progress.plan(seating_steps(planner) | {"playing": playing})
    panel = seat_panel(planner, workers)
    workers.progress.enter_last(playing)
    is_timed = any(outcome.minutes for outcome in log.outcomes)
    tallies = {}
    for plan in planner.logs.playable:
        if plan.count not in logged and not is_timed:
            continue
        games = games_or(planner, plan, _BUDGET.share(planner.scale).games(panel.tables[0].at(plan)))
        if plan.count not in logged:
            games = min(games, _GAMES_FOR_A_LENGTH)
        tallies[plan.count] = measure_panel(workers, panel, plan, games, f"{plan.count} players")
    return PlaytestsResult(
        comparison=planner.logs.comparison(log, tallies),
        panel=panel.figures([tallies[count] for count in sorted(logged)], planner.band),
        context={"player_counts": sorted(logged), **panel_context(panel)},
    )


STUDY = StudyDefinition(PlaytestsOptions, perform, PlaytestsPlanner)
