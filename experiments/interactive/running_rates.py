"""Gives win rates at once, and more precise ones for as long as they are read. Nothing is stored."""

import contextlib
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from experiments.execution.measuring import growing_totals
from experiments.execution.progress import Progress, Step
from experiments.execution.tallies import tally_arm
from experiments.execution.workers import Threads, Workers
from experiments.planning.options import Options
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.players.training.learners import first_use_step, train_first_uses, with_retrained
from experiments.statistics.rows import GroupRateRow, SuccessRow
from experiments.statistics.sequential import is_precise
from experiments.statistics.tally import GROUPS, Tally
from sim.rulefiles.defaults import plays_as

# Play ends here, unless the options set another limit.
_MOST_GAMES = 1_000_000
# The first step is this share of a run's chunk, so that the first rates come at once.
_FIRST_STEP = 1 / 64
# Each step is so many times the one before, since later rates need more games to move.
_STEP_GROWTH = 1.5
# No step is more than this share of a chunk, so that a reader who stops never waits long.
_LARGEST_STEP = 1 / 4
# A standard error needs two games.
_FEWEST_GAMES_IN_A_STEP = 2


@dataclass(frozen=True)
class Rates:
    """The win rates after so many games."""

    games: int
    rows: list[GroupRateRow]
    success: SuccessRow | None
    """How often the players win, where they win or lose together."""
    tied: float
    capped: float
    precision: float
    """Half the widest interval, in points."""
    has_adapted: bool
    """Whether every player has learned these very rules."""
    digest: str
    """Identifies the rules that were played, as in `view_rules`."""


def running_rates(
    planner: Planner[Options], progress: Progress, adapt: str | float | None
) -> Generator[Rates, None, None]:
    """Yields the rates after ever more games, until the options' games or precision are reached.

    With `adapt`, learned players first learn the changed rules, as `retrained` does with that effort.
    """
    (plan,) = planner.plans
    games = planner.options.games or _MOST_GAMES
    with contextlib.closing(Threads(planner.options.threads)) as pool:
        workers = Workers(pool, progress)
        progress.enter_last(first_use_step([plan]))
        train_first_uses([plan], workers)
        if adapt:
            progress.enter_last(Step("Teaching the computer players your changes", None))
            plan = with_retrained(plan, workers, adapt)
        has_adapted = all(
            player.learned and plays_as(plan.game, plan.ruleset, player.tuned_on) for player in plan.players
        )
        progress.enter_last(Step("Playing", None))
        for total in growing_totals(workers, [tally_arm([plan], _growing_steps(plan, games))]):
            rates = _rates(total.first, planner.band, has_adapted, plan.ruleset.identity())
            yield rates
            if is_precise(rates.precision, planner.options.precision):
                return


def _growing_steps(plan: Plan, games: int) -> Iterator[tuple[int, int]]:
    """Yields the first deal and the count of each step, until they cover `games`."""
    first = 0
    size = plan.chunk_size * _FIRST_STEP
    while first < games:
        count = min(max(int(size), _FEWEST_GAMES_IN_A_STEP), games - first)
        yield first, count
        first += count
        size = min(size * _STEP_GROWTH, plan.chunk_size * _LARGEST_STEP)


def _rates(tally: Tally, band: float, has_adapted: bool, digest: str) -> Rates:
    """Returns the rates of the games so far, with rows for each group that has members to compare."""
    groups = [group for group in GROUPS if len(tally.names(group)) > 1]
    if tally.cooperative:
        groups = [group for group in groups if group != "seat"]
    if tally.is_for_score:
        groups = []
    return Rates(
        games=tally.games,
        rows=tally.group_rows(groups, band),
        success=tally.success_row() if tally.cooperative and not tally.is_for_score else None,
        tied=tally.ratio("outcome", "tie").value,
        capped=tally.ratio("outcome", "capped").value,
        precision=100 * tally.widest_half_interval(),
        has_adapted=has_adapted,
        digest=digest,
    )
