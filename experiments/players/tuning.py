"""Searches a script's parameters for the best response to a field of other players.

The optimiser is CMA-ES, an evolution strategy that needs only noisy scores. The candidates of one generation play the
same deals, so that their differences are not luck of the deal. A result must then beat its start on other deals.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from experiments.execution.measuring import Budget
from experiments.execution.tallies import tally_plans
from experiments.execution.workers import Workers
from experiments.planning.plan import Plan
from experiments.planning.purpose import Purpose
from experiments.players.lone import alone, characters_at, lone_rate
from experiments.statistics.racing import shortlist
from experiments.statistics.tally import Tally
from sim.interface.strategy import Player, params_of
from sim.language.records import Array

if TYPE_CHECKING:
    from cmaes import CMA

# The work for one candidate in one generation. The optimiser averages over noise, so each score may be rough.
_CANDIDATE_BUDGET = Budget(decisions=6e5, fewest_games=200, most_games=5000)
# A final choice is not averaged away, so each finalist plays this many times a candidate's games.
SELECTION_FACTOR = 6
# The spread of the first generation, as a share of each parameter's range.
_FIRST_STEP = 0.15
# The same where the start is already tuned, and is only adapted to one character.
REFINING_STEP = 0.1
# The fewest candidates in a generation. With fewer, noisy scores steer the search.
_SMALLEST_POPULATION = 8
# That of a script with about ten parameters.
_USUAL_POPULATION = 10
# Choosing among the finalists takes about as many games as this many generations.
_GENERATIONS_IN_THE_FINAL = 2
# The mean over this last part of the generations is a finalist too, since it carries less noise than the last one.
_LATE_GENERATIONS_DIVISOR = 3
# A random probe moves a share of the parameters that is drawn from this range.
_PROBE_MOVED_SHARE = (0.1, 0.6)
# It draws their values from this range and clips them to 0 and 1, so that half of them land on a limit.
_PROBE_VALUE_RANGE = (-0.5, 1.5)
# So many of the best probes are compared with the start on fresh games.
_PROBES_SHORTLISTED = 4
# Values are rounded to so many significant digits, so that a strategy file is easy to read.
_SIGNIFICANT_DIGITS = 3


def games_per_candidate(plan: Plan) -> int:
    """Returns the games that a candidate plays in one generation, unless the user says otherwise."""
    return _CANDIDATE_BUDGET.games(plan)


def tuning_work(plan: Plan, games: int, generations: int) -> float:
    """Returns about the decisions that `optimise` takes, with so many games for each candidate."""
    return (generations + _GENERATIONS_IN_THE_FINAL) * _USUAL_POPULATION * games * plan.cost


@dataclass(frozen=True)
class CandidateEvaluator:
    """Scores candidates by playing each alone in the first place of every plan."""

    workers: Workers
    plans: Sequence[Plan]
    character: str | None = None
    """The character that the candidates play, if it is fixed."""
    every_param: bool = False
    """Whether a search may also move the parameters that are not marked tunable."""
    sparring: Sequence[Plan] = ()
    """Tables of further opponents. Together they get as many games as `plans`, and count for half of a score."""

    def seated(self, plan: Plan, player: Player, purpose: Purpose) -> Plan:
        """Returns the plan in which `player` is the lone player, on the deals of this purpose."""
        return alone(plan, player, self.character).reseeded(purpose.key)

    def tallies(
        self, players: Sequence[Player], games: int, purpose: Purpose, watch: bool = False
    ) -> list[list[Tally]]:
        """Returns, for each player, a tally for each of `plans`. All players get the same deals."""
        plans = [self.seated(plan, player, purpose) for player in players for plan in self.plans]
        message = f"{purpose.message} as {self.character}" if self.character else purpose.message
        tallies = tally_plans(self.workers, plans, games, message, watch=watch)
        per_player = len(self.plans)
        return [tallies[start : start + per_player] for start in range(0, len(tallies), per_player)]

    def scores(self, players: Sequence[Player], games: int, purpose: Purpose) -> list[float]:
        """Returns each player's win rate as a multiple of the fair share, averaged over the tables."""
        main_scores = [
            float(np.mean([lone_rate(tally).value / tally.even for tally in tallies]))
            for tallies in self.tallies(players, games, purpose)
        ]
        if not self.sparring:
            return main_scores
        sparring_scores = replace(self, plans=self.sparring, sparring=()).scores(
            players,
            max(games * len(self.plans) // len(self.sparring), 1),
            Purpose(f"{purpose.key} sparring", f"{purpose.message}, sparring"),
        )
        return [(main + sparring) / 2 for main, sparring in zip(main_scores, sparring_scores, strict=True)]

    def best(self, players: Sequence[Player], games: int, purpose: Purpose) -> Player:
        """Returns the player with the highest score over `SELECTION_FACTOR` times `games`. The first wins a tie."""
        (winner,) = shortlist(players, self.scores(players, games * SELECTION_FACTOR, purpose), keep=1)
        return winner


class ParameterSpace:
    """Turns a script's parameters into a point of the unit cube, with an axis for each that may move, and back."""

    def __init__(self, player: Player, character: str | None, *, every_param: bool = False) -> None:
        self.player = replace(player, values=player.values_for(character), by_character={})
        declared = params_of(player.strategy.params)
        self.params = {name: param for name, param in declared.items() if param.tunable or every_param}

    def start_point(self) -> Array:
        """Returns the point of the player's present values."""
        values = self.player.values
        return np.array([(values[name] - axis.low) / (axis.high - axis.low or 1) for name, axis in self.params.items()])

    def player_at(self, point: Array) -> Player:
        """Returns the player with the values at this point, rounded and within their limits."""
        values = dict(self.player.values)
        for (name, param), share in zip(self.params.items(), np.clip(point, 0, 1).tolist(), strict=True):
            value = param.low + share * (param.high - param.low)
            if param.whole:
                values[name] = round(value)
            else:
                rounded = float(f"{value:.{_SIGNIFICANT_DIGITS}g}")
                values[name] = min(max(rounded, param.low), param.high)
        return replace(self.player, values=values)


def _cma_search(space: ParameterSpace, step: float, seed: int, population: int) -> "CMA":
    """Returns a CMA-ES search of the space, which begins at its start point and minimises."""
    # Imported late, so that commands which tune nothing do not wait for it.
    from cmaes import CMA

    bounds = np.tile([0.0, 1.0], (len(space.params), 1))
    return CMA(space.start_point(), step, bounds, seed=seed % 2**32, population_size=population)


def best_distant_start(evaluator: CandidateEvaluator, start: Player, games: int, probes: int) -> Player:
    """Returns the best of `start` and of far-off settings, since an exploit usually has parameters at their limits."""
    space = ParameterSpace(start, evaluator.character, every_param=evaluator.every_param)
    if not space.params:
        return start
    name = start.strategy.name
    rough_games = max(games // 2, 1)
    players = [space.player_at(point) for point in _distant_points(space, probes, evaluator.plans[0].seed)]
    scores = evaluator.scores(players, rough_games, Purpose(f"scouting {name}", f"Scouting {name}"))
    # Of equal scores the later probe is kept, and the leaders go on in rising order.
    leaders = shortlist(players[::-1], scores[::-1], keep=_PROBES_SHORTLISTED)[::-1]
    return evaluator.best([start, *leaders], rough_games, Purpose(f"start {name}", f"Choosing a start for {name}"))


def _distant_points(space: ParameterSpace, probes: int, seed: int) -> list[Array]:
    """Returns the start with each parameter in turn at each of its limits, and then so many random `probes`."""
    start = space.start_point()
    size = len(start)
    points = [np.where(np.arange(size) == axis, limit, start) for axis in range(size) for limit in (0, 1)]
    random = np.random.default_rng(seed)
    for _ in range(probes):
        is_moved = random.random(size) < random.uniform(*_PROBE_MOVED_SHARE)
        values = np.clip(random.uniform(*_PROBE_VALUE_RANGE, size), 0, 1)
        points.append(np.where(is_moved, values, start))
    return points


def optimise(
    evaluator: CandidateEvaluator, start: Player, games: int, generations: int, step: float = _FIRST_STEP
) -> Player:
    """Returns the best player that CMA-ES finds, or `start` itself if that does as well on fresh games."""
    space = ParameterSpace(start, evaluator.character, every_param=evaluator.every_param)
    if not space.params:
        return start
    usual_population = 4 + int(3 * np.log(len(space.params)))  # Hansen's default for CMA-ES.
    population = max(_SMALLEST_POPULATION, usual_population)
    search = _cma_search(space, step, evaluator.plans[0].seed, population)
    name = start.strategy.name
    means = []
    for generation in range(generations):
        points = [search.ask() for _ in range(population)]
        purpose = Purpose(f"generation {generation} {name}", f"Tuning {name}, generation {generation + 1}")
        scores = evaluator.scores([space.player_at(point) for point in points], games, purpose)
        search.tell([(point, -score) for point, score in zip(points, scores, strict=True)])
        means.append(search.mean.copy())

    late_generations = max(generations // _LATE_GENERATIONS_DIVISOR, 1)
    finalists = [start, space.player_at(means[-1]), space.player_at(np.mean(means[-late_generations:], axis=0))]
    return evaluator.best(finalists, games, Purpose(f"finalists {name}", f"Choosing a tuning of {name}"))


def optimise_in_rounds(
    evaluator: CandidateEvaluator, start: Player, rivals: Sequence[Player], games: int, generations: int, rounds: int
) -> tuple[Player, CandidateEvaluator]:
    """Iterates the best response, and returns the last one with the evaluator that it was tuned under.

    One best response may only prey on its field. So, as in fictitious play, each later one also faces all fields
    before it, and the `rivals`.
    """
    response = optimise(evaluator, start, games, generations)
    for number in range(2, rounds + 1):
        # The rivals join in the second round, and stay among the sparring tables.
        new_rivals = rivals if number == 2 else ()
        evaluator = next_round(evaluator, response, new_rivals, number)
        # Ever finer steps let the responses settle rather than chase each other.
        response = optimise(evaluator, response, games, generations, _FIRST_STEP / number)
    return response, evaluator


def next_round(
    evaluator: CandidateEvaluator, response: Player, rivals: Sequence[Player], number: int
) -> CandidateEvaluator:
    """Returns an evaluator whose field is the latest response, on new deals.

    The tables so far become sparring tables, and so do tables of the `rivals`.
    """
    plans = [plan.with_lone(response, response) for plan in evaluator.plans]
    rival_plans = [plan.with_lone(response, rival) for rival in rivals for plan in plans]
    sparring = [*evaluator.sparring, *evaluator.plans, *rival_plans]
    return replace(
        evaluator,
        plans=[plan.reseeded(f"round {number}") for plan in plans],
        sparring=[plan.reseeded(f"round {number}, table {index}") for index, plan in enumerate(sparring)],
    )


def optimise_by_character(evaluator: CandidateEvaluator, start: Player, games: int, generations: int) -> Player:
    """Returns `start` with values of its own for each character, tuned one character after another."""
    by_character = dict(start.by_character)
    for name in characters_at(evaluator.plans[0]):
        tuned = optimise(replace(evaluator, character=name), start, games, generations, REFINING_STEP)
        by_character[name] = tuned.values_for(name)
    return replace(start, by_character=by_character)


def optimise_all_characters(workers: Workers, plan: Plan, start: Player, games: int, generations: int) -> Player:
    """Returns `start` with values of its own for each character, all tuned at once.

    Each character has its own search. Every seat of a game plays a candidate of its character's search, and that
    candidate is scored by the character's win rate. So one set of games serves all the searches.
    """
    spaces = {name: ParameterSpace(start, name) for name in characters_at(plan)}
    searches = {
        name: _cma_search(space, REFINING_STEP, plan.seed + number, _SMALLEST_POPULATION)
        for number, (name, space) in enumerate(spaces.items())
    }

    def player_at(points: Mapping[str, Array]) -> Player:
        tuned = {name: spaces[name].player_at(point).values for name, point in points.items()}
        return replace(start, by_character={**start.by_character, **tuned})

    for generation in range(generations):
        candidates = [{name: search.ask() for name, search in searches.items()} for _ in range(_SMALLEST_POPULATION)]
        plans = [_in_every_seat(plan, player_at(points)).reseeded(f"characters {generation}") for points in candidates]
        tallies = tally_plans(workers, plans, games, f"Tuning each character, generation {generation + 1}")
        win_rates = [tally.rates("character") for tally in tallies]
        for name, search in searches.items():
            search.tell(
                [(points[name], -rates.get(name, 0)) for points, rates in zip(candidates, win_rates, strict=True)]
            )
    return player_at({name: search.mean for name, search in searches.items()})


def _in_every_seat(plan: Plan, player: Player) -> Plan:
    """Returns the plan with `player` in every place, under the bans of that place."""
    return plan.but(players=tuple(replace(player, forbidden=seated.forbidden) for seated in plan.players))
