"""`train` teaches a player the game by self-play, measures it on fresh games, and shows what it has learned."""

import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from experiments.execution.measuring import Budget
from experiments.execution.progress import Step
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition
from experiments.framework.result import Result
from experiments.framework.sample_sizes import games_or
from experiments.planning.flags import Flag, Words, games_flag
from experiments.planning.options import Options, listed
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.planning.purpose import Purpose
from experiments.planning.version import may_predate_code, training_version
from experiments.players.lone import lone_row
from experiments.players.training.checkpoints import read_stage, save_stage
from experiments.players.training.departures import OverruleRow, UseRow, overrules, uses
from experiments.players.training.learners import TRAINING, count_stage, course_for, training_work
from experiments.players.training.yardsticks import Kind, OpponentRow, Yardsticks
from experiments.players.tuning import CandidateEvaluator
from experiments.statistics.rows import RateRow
from experiments.storage.outputs import write_outputs
from experiments.studies.train.scores import ScoreRow, score_rows
from sim.catalog import is_file
from sim.interface.strategy import Player
from sim.rulefiles.defaults import plays_as
from sim.support.errors import InputError
from strategies.files import strategy_file
from strategies.learned.choice import LEARNED, with_skill, with_weights
from strategies.learned.scripts import rival_scripts
from strategies.learned.store import shipped_file
from strategies.learned.training.course import Course
from strategies.learned.training.efforts import (
    DEFAULT_EFFORT,
    WORK_PER_UNIT,
    CurveRow,
    Method,
    effort_of,
    playable_counts,
)
from strategies.learned.training.terms import Stage
from strategies.specs import best_spec, learned_player, player_to_json

# The file beside strategy.toml that holds the trained weights.
WEIGHTS = "weights.npz"
# The work for measuring one player at one player count.
_CONFIRMING_BUDGET = Budget(decisions=3e7, fewest_games=500, most_games=20_000)
# That may also cost no more than the training's effort again, or than this many units of effort if that is more.
_LEAST_CONFIRMING_UNITS = 4
# Measuring the trained player takes about this share of the training's time.
_TESTING = 0.25


@dataclass(kw_only=True)
class TrainResult(Result):
    """How strong the trained player is, how it got there, and where it departs from its script."""

    start: str
    """The label of the player that training began from."""
    warm: bool
    """Whether the start was itself a learned player."""
    field: str
    """The label of the players that it is measured among."""
    script: str
    cooperative: bool
    before: list[RateRow]
    """A row for each player count, as in `after`."""
    after: list[RateRow]
    improved: bool
    """Whether a candidate has taken the place of the start."""
    method: Method
    """What the player relies on."""
    lookahead: int
    """How many moves it looks ahead, its own included."""
    stopped: Literal["effort spent", "no gain"]
    planned_stages: int
    """The stages that the effort pays for. `curve` has those that were trained."""
    opponents: list[OpponentRow]
    """At the first player count of `after`."""
    opponent_scores: list[ScoreRow]
    """Their mean scores, in place of `opponents`, if nobody wins or loses at that player count."""
    unaffordable: list[Kind]
    """The kinds of opponent that the effort was too small to measure against."""
    curve: list[CurveRow]
    uses: list[UseRow]
    overrules: list[OverruleRow]
    scores: list[ScoreRow]
    """For each player count at which nobody wins or loses: the mean score of the start, and then of the player."""


@dataclass(frozen=True, kw_only=True)
class TrainOptions(Options):
    """Learn the game by self-play and write strategy.toml. It builds on the game's best script, if it has any.

    Name the start with --strategy: another script, `random` for none, or a learned player to carry on from. With
    changed rules, a built-in game carries on from its shipped player. It learns every player count, unless --players
    names some.

    Example: bitbalance train empire --effort quick
    """

    kind = "train"
    games: Annotated[int | None, games_flag("Games on which the result is measured.")] = None
    effort: Annotated[str, Flag("quick, standard, deep, or a number: standard is 160.", "EFFORT")] = DEFAULT_EFFORT
    from_scratch: Annotated[bool, Flag("Leave out the shipped weights, even if the rules are changed.")] = False
    against: Annotated[Words, Flag("A further script or learned player to practise against. Repeatable.", "SPEC")] = ()


class TrainPlanner(Planner[TrainOptions]):
    """Checks the options of `train` and makes its plans."""

    @property
    def trains_new_players(self) -> bool:
        return True

    def specs(self) -> list[str]:
        """Returns each `--strategy` as text, or else the game's best script."""
        return super().specs() if self.options.strategy else [best_spec(self.source)]

    @functools.cached_property
    def rivals(self) -> list[Player]:
        """The players of `--against`, and the game's other scripts unless `--strategy` names the start."""
        players = self.told_apart([os.fspath(spec) for spec in listed(self.options.against)]).values()
        named = [replace(player, label=f"rival {player.label}") for player in players]
        if self.options.strategy:
            return named
        labels = {player.label for player in named}
        scripts = rival_scripts(self.source, self.fields[0].count)
        return [*(script for script in scripts if script.label not in labels), *named]

    @functools.cached_property
    def start(self) -> Player:
        """The player that training begins from: the shipped one if it only needs adapting, or else the named one."""
        named = self.plans[0].players[0]
        if self.options.strategy or self.options.from_scratch:
            return named
        if is_file(self.source) or not shipped_file(self.source, 1).exists():
            return named
        shipped = learned_player(self.source)
        return named if plays_as(self.definition, self.ruleset, shipped.tuned_on) else shipped

    @functools.cached_property
    def fields(self) -> list[Plan]:
        """The start at a table of its script, or of itself if it has none. The usual player count comes first."""
        field = self.start
        if self.start.strategy.script:
            field = replace(self.start, learned=None, label=self.start.strategy.name)
        plans = sorted(self.plans, key=lambda plan: plan.count != self.definition.default_players)
        return [plan.with_lone(self.start, field) for plan in plans]

    def all_plans(self) -> list[Plan]:
        return self.fields + [self.fields[0].with_lone(self.start, rival) for rival in self.rivals]

    def identity(self) -> dict[str, Any]:
        """Returns what a resumed training must share with the interrupted one, which includes its players."""
        return super().identity() | {"start": player_to_json(self.start), "rivals": [*map(player_to_json, self.rivals)]}

    def untuned_caveats(self) -> Iterator[str]:
        """Yields none, since learning these rules is what the user is doing."""
        return iter(())

    def old_player_caveats(self) -> Iterator[str]:
        """Yields none, since learning today's code is what the user is doing."""
        return iter(())

    def check(self) -> None:
        """Raises InputError for an effort, a start or a rival that training cannot use."""
        super().check()
        effort_of(self.options.effort)
        if len(self.specs()) > 1 or self.start.search:
            raise InputError("train starts from one --strategy: a script, random or a learned player.")
        if self.start.forbidden or self.options.character or self.options.fixed_seats:
            raise InputError("train learns every move, character and seat. Leave out what narrows them.")
        if not all(map(_can_be_rival, self.rivals)):
            raise InputError("--against takes a script or a learned player, with no search and no forbidden moves.")
        if self.rivals and self.fields[0].game.is_cooperative(self.fields[0].count):
            raise InputError("--against needs opponents, and here all play together.")
        if self.options.from_scratch and self.start.learned:
            raise InputError(f"--from-scratch would drop the weights of {self.start.label}. Name a script, or none.")


def _can_be_rival(player: Player) -> bool:
    """Returns whether the player is a script or a learned player, with nothing added or taken away."""
    if player.search or player.forbidden or player.wanted:
        return False
    return bool(player.strategy.script or player.learned)


def perform(planner: TrainPlanner, workers: Workers, folder: Path) -> TrainResult:
    """Trains the player, compares it with its start on fresh games, and writes its weights."""
    plan, start = planner.fields[0], planner.start
    course = _course(planner, workers)
    work = training_work(course.effort)
    workers.progress.plan(
        {TRAINING: Step("Training", work), "testing": Step("Testing what it learned", _TESTING * work)}
    )
    workers.progress.enter(TRAINING)
    stage = _last_stage(course, workers, folder)
    workers.progress.enter("testing")
    trained = replace(with_skill(with_weights(start, stage.player), 1), label=LEARNED)

    games = games_or(planner, plan, _confirming_games(planner, trained, course.game_work(stage.player)))
    before = _rate_rows(planner, workers, start, games, "start")
    after = _rate_rows(planner, workers, trained, games, LEARNED)

    yardsticks = Yardsticks(plan, workers, course, stage, trained, planner.band, games)
    opponents, opponent_scores = [], []
    for opponent in yardsticks.opponents():
        if plan.game.is_for_score(plan.count):
            opponent_scores += score_rows(workers, [plan], {opponent.name: opponent.player}, opponent.games)
        else:
            opponents.append(yardsticks.row(opponent))

    write_outputs(folder, {WEIGHTS: stage.player.file})
    code = training_version(planner.source, trained)
    content = strategy_file(trained, plan.game.name, plan.ruleset.digest(), planner.command(), WEIGHTS, code)
    return TrainResult(
        start=start.label,
        warm=bool(start.learned),
        field=plan.players[-1].label,
        script=start.strategy.name,
        cooperative=plan.game.is_cooperative(plan.count),
        before=before,
        after=after,
        improved=_has_improved(course, stage),
        method="values" if stage.player.values else "rollouts",
        lookahead=stage.player.values.play.depth if stage.player.values else 1,
        stopped="no gain" if stage.number < course.effort.stages else "effort spent",
        planned_stages=course.effort.stages,
        opponents=opponents,
        opponent_scores=opponent_scores,
        unaffordable=yardsticks.unaffordable,
        curve=list(stage.curve),
        uses=uses(workers, plan, trained, games),
        overrules=overrules(plan, trained, games),
        scores=score_rows(workers, planner.fields, {"start": start, LEARNED: trained}, games),
        files={"strategy.toml": content},
        context=planner.context(planner.fields),
    )


def _has_improved(course: Course, stage: Stage) -> bool:
    """Returns whether the method that the player relies on has promoted a candidate."""
    if stage.relies_on_values:
        has_changed_method = not course.start().relies_on_values
        return has_changed_method or any(row["promoted"] for row in stage.curve)
    return stage.last_promotion > 0


def _course(planner: TrainPlanner, workers: Workers) -> Course:
    """Returns the course of training that the options ask for. A learned start needs less effort."""
    plan, start = planner.fields[0], planner.start
    asked_counts = planner.counts if planner.options.players is not None else planner.definition.players
    counts = playable_counts(plan.game, plan.ruleset, start, asked_counts)
    effort = effort_of(planner.options.effort)
    # What a player has learned of other code may be no head start.
    if start.learned and not may_predate_code(planner.source, start):
        effort = effort.warm()
    return course_for(plan, start, workers, effort, counts, planner.rivals)


def _last_stage(course: Course, workers: Workers, folder: Path) -> Stage:
    """Trains the stages that the folder does not yet hold, saving each, and returns the last."""
    stage = read_stage(folder) or course.start()
    later_stages = course.after(stage)
    while not course.is_over(stage):
        workers.progress.begin(f"Training, stage {stage.number + 1} of {course.effort.stages}", None)
        stage = next(later_stages)
        save_stage(folder, stage)
        count_stage(workers, course.effort)
    workers.games_played += stage.games
    return stage


def _rate_rows(planner: TrainPlanner, workers: Workers, player: Player, games: int, name: str) -> list[RateRow]:
    """Returns the player's win rate at each player count: among the field, or among itself in a cooperative game."""
    plans = [plan.with_lone(player, player) if plan.game.cooperative else plan for plan in planner.fields]
    purpose = Purpose("measuring", "Measuring on fresh games")
    (tallies,) = CandidateEvaluator(workers, plans).tallies([player], games, purpose)
    return [lone_row(tally, planner.band, name) for tally in tallies]


def _confirming_games(planner: TrainPlanner, trained: Player, game_work: float) -> int:
    """Returns the games that measure the result. `game_work` is that of a game with `trained` in every seat.

    A budget counts every decision alike, but a learned player's cost more in a large game. So the games are also
    limited by the learner's own count of its work.
    """
    table = planner.fields[0]
    plan = table.with_lone(trained, trained if table.game.cooperative else None)
    learned_seats = sum(1 for player in plan.players if player.learned)
    allowed_work = WORK_PER_UNIT * max(effort_of(planner.options.effort).seconds, _LEAST_CONFIRMING_UNITS)
    affordable_games = int(allowed_work / max(game_work * learned_seats / plan.count, 1))
    return min(_CONFIRMING_BUDGET.games(plan), max(round(affordable_games, -2), _CONFIRMING_BUDGET.fewest_games))


STUDY = StudyDefinition(TrainOptions, perform, TrainPlanner)
