"""Learned players for any study. `parse_spec(game, "learned:number=N,effort=E")` gives the N-th of a game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from experiments.execution.workers import Task, Workers
from experiments.planning.plan import Plan
from sim.interface.strategy import Player
from sim.rulefiles.defaults import default_rules
from strategies.learned.choice import net_of, with_weights
from strategies.learned.shelf import FirstUse
from strategies.learned.training import lessons
from strategies.learned.training.efforts import DEFAULT_EFFORT, EFFORTS, Effort
from strategies.learned.training.lessons import Job

if TYPE_CHECKING:
    from strategies.learned.training.course import Course


def _work_on(plans: Sequence[Plan], name: str, *arguments: Any) -> Any:
    return getattr(lessons, name)(plans[0].match, *arguments)


@dataclass(frozen=True)
class _OnWorkers:
    plan: Plan
    workers: Workers

    def __call__(self, jobs: Sequence[Job]) -> list[Any]:
        plain = Plan(self.plan.source, self.plan.game, self.plan.ruleset, ())
        tasks = [
            Task(_work_on, (plain.but(players=job.players, seed=job.seed),), (job.function.__name__, *job.arguments), 0)
            for job in jobs
        ]
        found = list(self.workers.results(tasks, remember=False))
        self.workers.count(sum(map(lessons.games_in, found)))
        return found


def course_for(plan: Plan, player: Player, workers: Workers, effort: Effort, counts: Sequence[int] = ()) -> "Course":
    """On the plan's rules and from its seed, mostly at its player count and a little at the other `counts`."""
    # The fit needs SciPy, which a mere run should not wait for.
    from strategies.learned.training.course import Course

    plain = replace(player, search=None, forbidden=())
    return Course(plan.match, plain, counts, effort, plan.seed, _OnWorkers(plan, workers))


def retrained(plan: Plan, player: Player, workers: Workers, effort: str | Effort = DEFAULT_EFFORT) -> Player:
    """A learned player adapted to the plan's rules, on a fifth of a named effort. It is never worse there than before."""
    course = course_for(plan, player, workers, EFFORTS[effort].warm() if isinstance(effort, str) else effort)
    *_, last = course.after(course.start())
    return with_weights(player, last.champion, plan.ruleset.digest())


def untrained(plans: Iterable[Plan]) -> dict[FirstUse, Plan]:
    sources = ((net_of(player).source, plan) for plan in plans for player in plan.players if player.learned)
    return {source: plan for source, plan in sources if isinstance(source, FirstUse)}


def train_first_uses(plans: Iterable[Plan], workers: Workers) -> None:
    """Otherwise a player that has no weights yet trains when first asked for them, on all of this machine's cores."""
    for source, plan in untrained(plans).items():
        workers.progress.begin(f"Training learned player {source.number}", None)
        source(_OnWorkers(plan.but(ruleset=default_rules(plan.game)), workers))
