"""`tune` finds the parameters with which a strategy does best against a field, and confirms them on fresh games."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, TypedDict

from experiments.execution.progress import Step
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition
from experiments.framework.result import Result
from experiments.framework.sample_sizes import precise_games
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import Options, unused_name
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.planning.purpose import Purpose
from experiments.players.lone import lone_row
from experiments.players.tuning import (
    CandidateEvaluator,
    games_per_candidate,
    optimise_by_character,
    optimise_in_rounds,
    tuning_work,
)
from experiments.statistics.rows import RateRow
from sim.interface.strategy import Player, params_of
from sim.support.errors import InputError
from strategies.catalog import default_player, strategies_of, tunable, untuned_player
from strategies.files import strategy_file
from strategies.specs import default_spec, parse_spec

# The reported rates must be far more exact than a candidate's score, so they get this many times its games.
_CONFIRMATION_FACTOR = 20
# Tuning for one character starts from a tuned player, so it gets only one generation for so many.
CHARACTER_GENERATIONS_DIVISOR = 3
# Stands in place of a character's name, in a row that holds for every character.
ANY = "any"
# Fresh deals, since the score that got a candidate chosen flatters it.
CONFIRMING = Purpose("confirming", "Confirming on fresh games")


class ParameterRow(TypedDict):
    """One parameter of a script, before and after tuning."""

    character: str
    name: str
    start: float
    tuned: float
    about: str


@dataclass(kw_only=True)
class TuneResult(Result):
    """The tuned parameters, and what they win on fresh games."""

    strategy: str
    field: list[str]
    """The labels of the other players."""
    cooperative: bool
    start: list[RateRow]
    """A row for each player count, as in `tuned`."""
    tuned: list[RateRow]
    kept_start: bool
    """Whether nothing beat the starting values."""
    params: dict[str, float]
    parameters: list[ParameterRow]
    challengers: list[RateRow]
    """After several rounds, how each of the other scripts does alone at a table of the result."""


@dataclass(frozen=True, kw_only=True)
class TuneOptions(Options):
    """Optimise a strategy's parameters and write strategy.toml.

    Example: bitbalance tune age-of-bitcoin --strategy miner
    """

    kind = "tune"
    games: Annotated[int | None, games_flag("Games for each candidate.")] = None
    against: Annotated[str | None, Flag("The field.  [default: the game's default strategy]", "SPEC")] = None
    per_character: Annotated[bool, Flag("Also tune for each character.")] = False
    from_scratch: Annotated[bool, Flag("Leave out the shipped tuning, in the start and the field.")] = False
    generations: Annotated[int, Flag("Generations of the optimiser.", within=(1, 10_000))] = 30
    rounds: Annotated[int, Flag("Tune N times, against earlier answers and other scripts too.", within=(1, 100))] = 1


class TunePlanner(Planner[TuneOptions]):
    """Checks the options of `tune` and makes its plans."""

    @functools.cached_property
    def start(self) -> Player:
        """The player whose values the search begins from."""
        player = self.plans[0].players[0]
        if self.options.from_scratch:
            return replace(untuned_player(player.strategy), file=player.file, forbidden=player.forbidden)
        return player

    @functools.cached_property
    def fields(self) -> list[Plan]:
        """The start among its field, at each player count.

        The field is the further `--strategy` options if there are any, or else `--against`, or else the default.
        """
        if len(self.specs()) > 1:
            return self.plans
        field = parse_spec(self.source, self.options.against or default_spec(self.source))
        if self.options.from_scratch and self.options.against is None:
            field = untuned_player(strategies_of(self.source)[field.strategy.name])
        return [plan.with_lone(self.start, field) for plan in self.plans]

    @functools.cached_property
    def rivals(self) -> list[Player]:
        """The game's other scripts."""
        strategies = strategies_of(self.source).values()
        scripts = [other for other in strategies if other.script and other.name != self.start.strategy.name]
        if self.options.from_scratch:
            return [untuned_player(script) for script in scripts]
        return [default_player(self.source, script) for script in scripts]

    def all_plans(self) -> list[Plan]:
        return self.fields

    def untuned_caveats(self) -> Iterator[str]:
        """Yields none, since tuning on these rules is what the user is doing."""
        return iter(())

    def check(self) -> None:
        """Raises InputError if the options contradict each other, or leave nothing to tune."""
        super().check()
        if self.options.against is not None and len(self.specs()) > 1:
            raise InputError("The field is either --against or the further --strategy options, not both.")
        first = self.plans[0].players[0]
        if self.options.from_scratch and self._has_values_from_user(first):
            raise InputError(f"--from-scratch would drop the values of {first.label}. Name the script alone.")
        if first.search or first.learned or not tunable(self.start.strategy):
            raise InputError(f"{first.label} has no parameters to tune. Name a script with --strategy.")
        if self.options.per_character and not self.fields[0].match.cast.pool:
            raise InputError("With these rules the game assigns no characters, so there are none to tune for.")

    def _has_values_from_user(self, player: Player) -> bool:
        """Returns whether the player differs from what the bare name of its script gives."""
        plain = untuned_player(player.strategy) if player.file else default_player(self.source, player.strategy)
        return player.values != plain.values or player.by_character.keys() != plain.by_character.keys()


def perform(planner: TunePlanner, workers: Workers, folder: Path) -> TuneResult:
    """Tunes the start, and then measures both it and the result on the same fresh games."""
    plan, start = planner.fields[0], planner.start
    games = int(planner.options.games or games_per_candidate(plan))
    evaluator = CandidateEvaluator(workers, planner.fields, plan.characters[0] if plan.characters else None)
    workers.progress.enter_last(_tuning_step(planner, games))
    tuned = _tuned(planner, evaluator, games)

    fresh_games = confirming_games(planner, plan, games)
    before, after = evaluator.tallies([start, tuned], fresh_games, CONFIRMING)
    challengers = []
    if planner.options.rounds > 1 and planner.rivals:
        challengers = _challenger_rows(planner, workers, tuned, fresh_games)
    return TuneResult(
        strategy=start.strategy.name,
        field=field_labels(planner.fields[-1]),
        cooperative=after[-1].cooperative,
        start=[lone_row(tally, planner.band, "start") for tally in before],
        tuned=[lone_row(tally, planner.band, "tuned") for tally in after],
        kept_start=tuned is start,
        params=dict(tuned.values),
        parameters=list(parameter_rows(start, tuned)),
        challengers=challengers,
        obstacles=[obstacle for tally in after for obstacle in tally.obstacles(planner.band, ["strategy"])],
        files={"strategy.toml": strategy_file(tuned, plan.game.name, plan.ruleset.digest(), planner.command())},
        context=planner.context(planner.fields),
    )


def _tuning_step(planner: TunePlanner, games: int) -> Step:
    """Returns the step of progress for the whole study. A later round takes twice as long, since it also spars."""
    options, plan = planner.options, planner.fields[0]
    work = tuning_work(plan, games, options.generations) * (2 * options.rounds - 1)
    if options.per_character:
        generations = options.generations // CHARACTER_GENERATIONS_DIVISOR
        work += len(plan.match.cast.pool) * tuning_work(plan, games, generations)
    work += 2 * confirming_games(planner, plan, games) * plan.cost
    return Step("Tuning the strategy", work)


def _tuned(planner: TunePlanner, evaluator: CandidateEvaluator, games: int) -> Player:
    """Returns the start after all rounds of tuning, and after tuning for each character if that was asked for."""
    options = planner.options
    tuned, last_evaluator = optimise_in_rounds(
        evaluator, planner.start, planner.rivals, games, options.generations, options.rounds
    )
    if not options.per_character:
        return tuned
    generations = max(options.generations // CHARACTER_GENERATIONS_DIVISOR, 1)
    return optimise_by_character(last_evaluator, tuned, games, generations)


def _challenger_rows(planner: TunePlanner, workers: Workers, tuned: Player, games: int) -> list[RateRow]:
    """Returns how each of the other scripts does alone at a table of `tuned`, at each player count."""
    # A lone player takes on the bans of the first place, and those of the tuned player are not meant for its rivals.
    plans = [plan.with_lone(replace(tuned, forbidden=()), tuned) for plan in planner.fields]
    purpose = Purpose("rivals", "Challenging the tuning")
    by_rival = CandidateEvaluator(workers, plans).tallies(planner.rivals, games, purpose)
    return [
        lone_row(tally, planner.band, rival.label)
        for rival, tallies in zip(planner.rivals, by_rival, strict=True)
        for tally in tallies
    ]


def confirming_games(planner: Planner[Options], plan: Plan, candidate_games: int) -> int:
    """Returns the fresh games on which a search's result is measured: those of `--precision`, if it was given."""
    return precise_games(planner, plan) or candidate_games * _CONFIRMATION_FACTOR


def field_labels(plan: Plan) -> list[str]:
    """Returns the distinct labels of the players in every place but the first."""
    return list(dict.fromkeys(player.label for player in plan.players[1:]))


def parameter_rows(start: Player, tuned: Player) -> Iterator[ParameterRow]:
    """Yields each parameter before and after: the shared values, and then those of each character."""
    for character in (None, *tuned.by_character):
        before, after = start.values_for(character), tuned.values_for(character)
        for name, param in params_of(tuned.strategy.params).items():
            yield ParameterRow(
                character=character or unused_name(ANY, tuned.by_character),
                name=name,
                start=float(before[name]),
                tuned=float(after[name]),
                about=param.about,
            )


STUDY = StudyDefinition(TuneOptions, perform, TunePlanner)
