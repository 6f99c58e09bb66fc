"""Provides learned players to any study, and trains them on its workers if they are neither shipped nor cached."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from experiments.execution.progress import Step
from experiments.execution.workers import Task, Workers
from experiments.planning.plan import Plan
from sim.catalog import is_file
from sim.interface.strategy import Player
from sim.rulefiles.defaults import default_rules, plays_as
from strategies.learned.choice import net_of, with_skill, with_weights
from strategies.learned.store import FirstUse, kept_or_trained
from strategies.learned.training import lessons, value_lessons
from strategies.learned.training.efforts import DEFAULT_EFFORT, WORK_PER_UNIT, Effort, effort_of
from strategies.learned.training.lessons import Job
from strategies.learned.weights import Weights
from strategies.specs import learned_player

if TYPE_CHECKING:
    from strategies.learned.training.course import Course

TRAINING = "training"
"""The key of the step of progress in which players are trained."""
TRAINING_TITLE = "Teaching the computer players these rules"
# As training counts work. The learned players of the built-in games take about so much.
_USUAL_WORK_OF_A_DECISION = 1250
# Training takes about this many times as long as play of the same counted work, since it also fits the weights.
_TRAINING_SLOWNESS = 3
_JOB_FUNCTIONS: dict[str, Callable[..., object]] = {
    function.__name__: function
    for function in (lessons.practise, lessons.results, value_lessons.learn_values, value_lessons.probe_values)
}


def _run_job(plans: Sequence[Plan], function_name: str, *arguments: object) -> object:
    """Calls a function of training on a worker. It travels by name, since a task's arguments are plain values."""
    return _JOB_FUNCTIONS[function_name](plans[0].match, *arguments)


@dataclass(frozen=True)
class _JobRunner:
    """Runs a course's jobs on a study's workers. They are steps of training, so they are not summed by `measure`."""

    plan: Plan
    workers: Workers

    def __call__(self, jobs: Sequence[Job]) -> list[Any]:
        """Returns what each job's function returns, in order."""
        rules_only = Plan(self.plan.source, self.plan.game, self.plan.ruleset, ())
        tasks = []
        for job in jobs:
            plan = rules_only.but(players=job.players, seed=job.seed)
            # A job's games are known only when it is done, so its task counts none.
            tasks.append(Task(_run_job, (plan,), (job.function.__name__, *job.arguments), 0))
        results = list(self.workers.results(tasks, remember=False))
        self.workers.progress.advance(sum(map(lessons.games_in, results)))
        return results


def training_work(effort: Effort) -> float:
    """Returns about how many decisions of play take as long as training with this effort."""
    return _TRAINING_SLOWNESS * effort.seconds * WORK_PER_UNIT / _USUAL_WORK_OF_A_DECISION


def training_step(plan: Plan, count: int, effort: str | float) -> Step:
    """Returns the step of progress for so many `learners` that are then `retrained`, if none of them is cached."""
    work = training_work(effort_of(effort)) if is_file(plan.source) else 0.0
    if not plays_as(plan.game, plan.ruleset, default_rules(plan.game).digest()):
        work += training_work(effort_of(effort).warm())
    return Step(TRAINING_TITLE, count * work)


def first_use_step(plans: Iterable[Plan]) -> Step:
    """Returns the step of progress for `train_first_uses`."""
    work = sum(training_work(first_use.effort) for first_use in untrained(plans))
    return Step("Teaching the computer players this game", work)


def count_stage(workers: Workers, effort: Effort) -> None:
    """Moves the progress on by one finished stage of a training with this effort."""
    workers.progress.advance(0, training_work(effort) / effort.stages)


def _unrestricted(player: Player) -> Player:
    """Returns the player without search, and without moves that it must avoid or prefer."""
    return replace(player, search=None, forbidden=(), wanted=())


def at_full_strength(player: Player) -> Player:
    """Returns a learned player that plays by its weights alone, at the highest skill."""
    return _unrestricted(with_skill(player, 1))


def course_for(
    plan: Plan,
    player: Player,
    workers: Workers,
    effort: Effort,
    counts: Sequence[int] = (),
    rivals: Sequence[Player] = (),
) -> "Course":
    """Returns a training course for `player`, on the plan's rules and from its seed.

    It practises mostly at the plan's player count, and a little at the other `counts`.
    """
    # The fit needs SciPy, which a mere run should not wait for.
    from strategies.learned.training.course import Course

    return Course(plan.match, _unrestricted(player), counts, effort, plan.seed, _JobRunner(plan, workers), rivals)


def slowness_of_learner(plan: Plan, player: Player, workers: Workers) -> float:
    """Returns how many times as long a learned player takes as the cost of its plan says. It is never below 1.

    That cost allows a fixed amount for each decision by rollouts. A large state, or many moves to weigh, takes more.
    """
    weights, table = net_of(player).weights, plan.with_lone(player, player)
    if weights.values:
        return 1.0
    work = course_for(table, player, workers, effort_of(DEFAULT_EFFORT)).game_work(weights)
    return round(max(work / table.cost / _USUAL_WORK_OF_A_DECISION, 1.0), 1)


def learners(plan: Plan, workers: Workers, count: int, effort: str | float = DEFAULT_EFFORT) -> list[Player]:
    """Returns players that have each learned the game's default rules independently.

    Those that are not shipped with the game are trained with `effort`.
    """
    players = [learned_player(plan.source, number, effort) for number in range(1, count + 1)]
    train_first_uses([plan.with_lone(player) for player in players], workers)
    return players


def retrained(plan: Plan, player: Player, workers: Workers, effort: str | float = DEFAULT_EFFORT) -> Player:
    """Returns a learned player adapted to the plan's rules and player count, on a fifth of the effort.

    Its weights change only if new ones beat them in a trial. The same call gives the same player, from the cache if
    it is there.
    """
    if plays_as(plan.game, plan.ruleset, player.tuned_on):
        return player
    return _carried_on(plan, player, workers, effort_of(effort).warm(), "Teaching a player the changed rules")


def trained_on(plan: Plan, player: Player, workers: Workers, effort: str | float) -> Player:
    """Returns a learned player after as much training again as this effort gives."""
    return _carried_on(plan, player, workers, effort_of(effort), "Training a player further")


def _carried_on(plan: Plan, player: Player, workers: Workers, effort: Effort, message: str) -> Player:
    """Returns the player after training that starts from its weights."""
    # The plan is the cache's key, so it holds nothing that has no bearing on the weights.
    start = replace(at_full_strength(player), label="")
    self_play = Plan(plan.source, plan.game, plan.ruleset, (start,) * plan.count, plan.seed)

    def train() -> Weights:
        workers.admit(self_play)
        workers.progress.begin(message, None)
        course = course_for(self_play, start, workers, effort)
        for stage in course.after(course.start()):
            count_stage(workers, effort)
            weights = stage.player
        return weights

    return with_weights(player, kept_or_trained(plan.source, [self_play.stored, effort.seconds], train))


def with_retrained(plan: Plan, workers: Workers, effort: str | float) -> Plan:
    """Returns the plan with each of its learned players adapted to its rules."""
    learned = [player for player in plan.players if player.learned]
    if not learned:
        return plan
    adapted = {player.label: retrained(plan.dealt(), player, workers, effort) for player in learned}
    return plan.but(players=tuple(adapted.get(player.label, player) for player in plan.players))


def untrained(plans: Iterable[Plan]) -> dict[FirstUse, Plan]:
    """Returns the plans' learned players that train on first use, each with a plan in which it sits."""
    first_uses = {}
    for plan in plans:
        sources = [net_of(player).source for player in plan.players if player.learned]
        for source in sources:
            if isinstance(source, FirstUse):
                first_uses[source] = plan
    return first_uses


def train_first_uses(plans: Iterable[Plan], workers: Workers) -> None:
    """Trains, on these workers, the plans' players that have no weights yet.

    Without this, each would train when it is first asked for its weights, on all of this machine's cores.
    """

    def train(first_use: FirstUse, plan: Plan) -> None:
        workers.progress.begin(f"Training learned player {first_use.number}", None)
        runner = _JobRunner(plan.but(ruleset=default_rules(plan.game)), workers)
        first_use(runner, functools.partial(count_stage, workers, first_use.effort))

    workers.side_by_side([functools.partial(train, *pair) for pair in untrained(plans).items()])
