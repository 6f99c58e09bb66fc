"""How a study is declared. A study is its options plus a function:

    from dataclasses import dataclass
    from pathlib import Path

    from experiments.execution.tallies import tally_plans
    from experiments.execution.workers import Workers
    from experiments.framework.definition import StudyDefinition, for_each_count
    from experiments.framework.result import Result
    from experiments.framework.sample_sizes import games_or
    from experiments.planning.options import Options
    from experiments.planning.plan import Plan
    from experiments.planning.planner import Planner
    from experiments.statistics.estimates import Estimate

    @dataclass(frozen=True, kw_only=True)
    class LengthOptions(Options):
        '''Measure how long games last.

        Example: bitbalance length empire
        '''

        kind = "length"

    @dataclass(kw_only=True)
    class LengthResult(Result):
        decisions: Estimate

    def perform_one(planner: Planner[LengthOptions], plan: Plan, workers: Workers, folder: Path) -> LengthResult:
        (tally,) = tally_plans(workers, [plan], games_or(planner, plan, 10_000), "Playing")
        return LengthResult(decisions=tally.ratio("game", "decisions").mean)

    STUDY = StudyDefinition(LengthOptions, for_each_count(perform_one))

That is `experiments/studies/length/study.py`. The docstring of the options is the command's help, and their fields are
its flags. `reports/studies/length.py` puts the result into words, and `reports/studies/__init__.py` shows that file.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from experiments.execution.progress import Step
from experiments.execution.workers import Workers
from experiments.framework.result import ByCount, Result
from experiments.planning.options import Options
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner

AnyPlanner = TypeVar("AnyPlanner", bound=Planner[Options])


@dataclass(frozen=True)
class StudyDefinition(Generic[AnyPlanner]):
    """A study's options, and the function that plays its games and returns its figures."""

    options: type[Options]
    perform: Callable[[AnyPlanner, Workers, Path], Result]
    planner: Callable[[Any], Planner[Options]] = Planner
    """A subclass, where the options need checks or plans of their own."""
    stores_itself: bool = False
    """Whether `perform` writes all that the folder holds, so that no journal, results file or page is added."""


def for_each_count(
    perform_one: Callable[[AnyPlanner, Plan, Workers, Path], Result],
    title: str = "Playing",
    work_of: Callable[[AnyPlanner, Plan], float] | None = None,
) -> Callable[[AnyPlanner, Workers, Path], Result]:
    """Returns a study's function that calls `perform_one` with the plan of each player count.

    `work_of` gives about the decisions that one call takes. With it, the progress has a bar under this `title`.
    """

    def perform(planner: AnyPlanner, workers: Workers, folder: Path) -> Result:
        if work_of:
            workers.progress.enter_last(Step(title, sum(work_of(planner, plan) for plan in planner.plans)))
        return ByCount(results={plan.count: perform_one(planner, plan, workers, folder) for plan in planner.plans})

    return perform
