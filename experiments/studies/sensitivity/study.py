"""`sensitivity`: whether the verdicts survive other rulings, other stand-in numbers and other players.

It plays a large baseline, measures how far each scenario shifts each rate (`shifts.py`), confirms the largest fitted
shifts on fresh games, and judges them all (`judging.py`).
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from experiments.execution.measuring import Budget
from experiments.execution.tallies import tally_plans
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition, for_each_count
from experiments.framework.result import Result
from experiments.framework.sample_sizes import games_or
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import Options, denied, listed, unused_name
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.planning.purpose import Purpose
from experiments.players.tuning import games_per_candidate, optimise_all_characters
from experiments.studies.sensitivity.factorial import changes_per_batch
from experiments.studies.sensitivity.judging import (
    Dependence,
    ShiftRow,
    Unknown,
    dependence_of,
    ranked_unknowns,
    shift_rows,
)
from experiments.studies.sensitivity.scenarios import Scenario, UnknownKind, rule_scenarios
from experiments.studies.sensitivity.shifts import SUCCESS, MeasuredShifts, ShiftEstimator
from sim.catalog import is_file
from sim.interface.strategy import Player
from sim.support.errors import InputError
from strategies.catalog import strategies_of, tunable
from strategies.learned.choice import LEARNED
from strategies.search import make_search, search_defaults
from strategies.specs import parse_spec

_SCENARIO_BUDGET = Budget(decisions=2.5e6, fewest_games=1000, most_games=20_000)
# The baseline's error is part of every shift, so it gets this many times a scenario's games.
_BASELINE_FACTOR = 10
# The table of search is allowed about as much work as all the rest. It never plays more games than another scenario.
_SEARCH_BUDGET = Budget(decisions=3e8, fewest_games=50, most_games=_SCENARIO_BUDGET.most_games)
# Search gets one part in so many of its usual rollouts, which buys as many times the games.
_PARTS_OF_THE_USUAL_SEARCH = 4
# With fewer, search would have nothing to compare.
_LEAST_SEARCH = 2
# A short tuning is enough to show whether players who suit their character move the rates.
_TUNING_GENERATIONS = 4
# A candidate in that tuning plays one part in so many of a scenario's games.
_PARTS_FOR_TUNING = 4
# Confirming costs a whole scenario's games, so only one fitted nudge in so many gets it.
_FITTED_PER_CONFIRMED = 15
# A game with few nudges still has its leading ones confirmed.
_FEWEST_CONFIRMED = 2
# A shift below this share of the tolerance that changes no verdict is not worth a look at the rulebook.
_LEAST_SHIFT = 0.25
# The baseline, the other rules and the other players take about as many games as this many scenarios.
_USUAL_SCENARIOS = 60

Measurements = dict[Scenario, MeasuredShifts]


@dataclass(kw_only=True)
class SensitivityResult(Result):
    """The shifts at one player count, and what they mean for each verdict and for each unknown."""

    verdicts: list[Dependence]
    unknowns: list[Unknown]
    shifts: list[ShiftRow]


@dataclass(frozen=True, kw_only=True)
class SensitivityOptions(Options):
    """Test the verdicts against rulings, stand-ins and other players.

    Example: bitbalance sensitivity hackers
    """

    kind = "sensitivity"
    games: Annotated[int | None, games_flag("Each scenario is known as well as from this many games of its own.")] = (
        None
    )
    search_games: Annotated[int | None, Flag("Games for the table of search; 0 skips it.", within=(0, 10**9))] = None


class SensitivityPlanner(Planner[SensitivityOptions]):
    """Checks the options of `sensitivity` and makes its plans."""

    def check(self) -> None:
        super().check()
        if self.options.search_games and self.plans[0].searches:
            raise InputError("This table searches already, so no search is added: use --games, not --search-games.")


def perform_one(planner: SensitivityPlanner, plan: Plan, workers: Workers, folder: Path) -> SensitivityResult:
    """Plays the baseline and every scenario at one player count, and returns the judged shifts."""
    games = games_or(planner, plan, _SCENARIO_BUDGET.games(plan))
    (baseline,) = tally_plans(workers, [plan.reseeded("baseline")], games * _BASELINE_FACTOR, "Playing the baseline")
    groups = ("character",) if baseline.cooperative else ("character", "seat", "team")
    judged = baseline.group_rows(groups, planner.band)
    rates = [(row["group"], row["name"]) for row in judged]
    if baseline.cooperative:
        rates.append(SUCCESS)

    estimator = ShiftEstimator(workers, plan, partial(planner.plan_for, plan.count), baseline, rates, games)
    measured = _try_other_rules(estimator)
    measured |= _try_other_players(planner, estimator)
    if _wants_search(planner.options, plan):
        measured |= _try_search(estimator, planner.options.search_games)
    measured |= _confirm_largest(estimator, measured, planner.band)

    shifts = [shift for rows in shift_rows(baseline, measured, planner.band).values() for shift in rows]
    return SensitivityResult(
        verdicts=[dependence_of(row, shifts) for row in judged],
        unknowns=ranked_unknowns(shifts, _LEAST_SHIFT * planner.band * baseline.even),
        shifts=shifts,
        obstacles=baseline.obstacles(planner.band),
    )


def _work(planner: SensitivityPlanner, plan: Plan) -> float:
    """Returns about the decisions of `perform_one`."""
    games = games_or(planner, plan, _SCENARIO_BUDGET.games(plan))
    work = _USUAL_SCENARIOS * games * plan.cost
    if _wants_search(planner.options, plan):
        work += _SEARCH_BUDGET.decisions
    return work


def _try_other_rules(estimator: ShiftEstimator) -> Measurements:
    """Measures the scenarios that change the rules.

    Numbers are nudged many at a time, if there are enough. Another ruling changes what the numbers mean, so it is
    played by itself.
    """
    scenarios = rule_scenarios(estimator.plan)
    nudges = [scenario for scenario in scenarios if scenario.is_nudge]
    if changes_per_batch(len(nudges)) <= 1:
        nudges = []
    plans = _playable_plans(estimator, [scenario for scenario in scenarios if scenario not in nudges])
    measured = dict(zip(plans, estimator.paired(list(plans.values()), "Trying other rulings"), strict=True))
    if nudges:
        fitted = estimator.factorial([nudge.changes for nudge in nudges], f"Trying {len(nudges)} numbers")
        measured |= {nudge: shifts for nudge, shifts in zip(nudges, fitted, strict=True) if shifts}
    return measured


def _playable_plans(estimator: ShiftEstimator, scenarios: list[Scenario]) -> dict[Scenario, Plan]:
    """Returns the plan of each scenario that breaks no rule."""
    plans = {scenario: estimator.plan_under(scenario.changes) for scenario in scenarios}
    return {scenario: plan for scenario, plan in plans.items() if plan}


def _try_other_players(planner: SensitivityPlanner, estimator: ShiftEstimator) -> Measurements:
    """Measures tables of each other script, of the learned player, and of a script tuned for each character."""
    plan = estimator.plan
    names = [name for name, strategy in strategies_of(planner.source).items() if strategy.script]
    # A user's game has no learned player until one is trained, which is too much for a side look.
    if not is_file(planner.source) and not listed(planner.options.strategy):
        names.append(LEARNED)
    players = {
        Scenario(UnknownKind.PLAYERS, "the players' strategy", f"all play {name}"): parse_spec(planner.source, name)
        for name in names
        if [name] != plan.labels
    }
    first = plan.players[0]
    if tunable(first.strategy) and plan.match.cast.pool and not (first.search or first.learned):
        games = min(max(estimator.games // _PARTS_FOR_TUNING, 1), 2 * games_per_candidate(plan))
        tuned = optimise_all_characters(estimator.workers, plan.dealt(), first, games, _TUNING_GENERATIONS)
        label = "players tuned for their character"
        players[Scenario(UnknownKind.PLAYERS, label, label)] = tuned
    plans = [_in_every_seat(plan, player) for player in players.values()]
    return dict(zip(players, estimator.alone(plans, Purpose("players", "Trying other players")), strict=True))


def _in_every_seat(plan: Plan, player: Player) -> Plan:
    """Returns the plan with this player in every place. Each place keeps its bans."""
    unbanned = replace(player, forbidden=())
    return plan.but(players=tuple(denied(unbanned, seated.forbidden) for seated in plan.players))


def _wants_search(options: SensitivityOptions, plan: Plan) -> bool:
    """Returns whether to add a table of search. It is slow, so a user who names a table gets it only by asking."""
    if plan.searches or options.search_games == 0:
        return False
    return bool(options.search_games) or not listed(options.strategy)


def _try_search(estimator: ShiftEstimator, games_asked: int | None) -> Measurements:
    """Measures a table at which everyone looks ahead."""
    plan = estimator.plan
    depth = max(search_defaults(plan.game)["budget"] // _PARTS_OF_THE_USUAL_SEARCH, _LEAST_SEARCH)
    searcher = replace(plan.players[0], search=make_search(plan.game, {"budget": depth}))
    table = _in_every_seat(plan, searcher)
    games = games_asked or min(estimator.games, replace(_SEARCH_BUDGET, most_games=estimator.games).games(table))
    unknown = unused_name("search", plan.ruleset.settings)
    (shifts,) = estimator.alone([table], Purpose("search", "Trying search"), games)
    return {Scenario(UnknownKind.PLAYERS, unknown, f"all play search:budget={depth:g}"): shifts}


def _confirm_largest(
    estimator: ShiftEstimator, measured: Mapping[Scenario, MeasuredShifts], band: float
) -> Measurements:
    """Measures again, alone and on fresh games, the fitted nudges that the findings would name first."""
    rows = shift_rows(estimator.baseline, measured, band)
    fitted = [scenario for scenario, shifts in measured.items() if shifts.tally is None]
    with_real_shifts = [scenario for scenario in fitted if any(row["real"] for row in rows[scenario])]

    def importance(scenario: Scenario) -> tuple[bool, float]:
        return max((bool(row["becomes"]), abs(row["shift"])) for row in rows[scenario] if row["real"])

    most = max(len(fitted) // _FITTED_PER_CONFIRMED, _FEWEST_CONFIRMED)
    plans = _playable_plans(estimator, sorted(with_real_shifts, key=importance, reverse=True)[:most])
    confirmed = estimator.alone(list(plans.values()), Purpose("confirming", "Confirming the largest shifts"))
    return dict(zip(plans, confirmed, strict=True))


STUDY = StudyDefinition(
    SensitivityOptions, for_each_count(perform_one, "Trying other values and rulings", _work), SensitivityPlanner
)
