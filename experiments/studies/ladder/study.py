"""`ladder` rates the strategies against each other, and shows how much skill matters.

Every pairing seats one player alone at a table of another. The strategies play a round robin. Search at doubling
budgets then challenges the best of them, and the learned player plays at several levels of skill.
"""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, TypedDict

from experiments.execution.measuring import Budget
from experiments.execution.tallies import empty_tally, tally_plans
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition, for_each_count
from experiments.framework.result import Result
from experiments.framework.sample_sizes import games_or
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import Options, listed, unused_name
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.players.lone import alone, lone_rate, lone_row
from experiments.players.training.learners import learners, retrained, training_step
from experiments.statistics.estimates import Ratio
from experiments.statistics.ratings import beats, cycles, equilibrium, ratings
from experiments.statistics.rows import RateRow
from experiments.statistics.tally import Tally
from experiments.statistics.verdicts import Obstacle
from sim.interface.strategy import Player
from sim.support.errors import InputError
from strategies.catalog import RANDOM, strategies_of
from strategies.learned.choice import LEARNED, NOVICE, SKILLS, with_skill
from strategies.learned.training.efforts import DEFAULT_EFFORT, effort_of
from strategies.search import make_search, search_defaults

# The work for each pairing of the round robin, of which there are many.
_PAIRING_BUDGET = Budget(decisions=5e6, fewest_games=200, most_games=20_000)
# The work for each pairing of the learned player, whose neighbouring skills differ little.
_SKILL_BUDGET = Budget(decisions=1e7, fewest_games=200, most_games=10_000)
# The work for the deepest search. Its rollouts count as decisions, so even this buys few games.
_SEARCH_BUDGET = Budget(decisions=4e8, fewest_games=100, most_games=4000)
# The skills at which the learned player plays, from its worst to its best.
_SKILL_LEVELS = (0.0, 0.25, 0.5, 0.75, 1.0)
# A search needs two rollouts to compare any moves.
_FEWEST_ROLLOUTS = 2

# The labels of the lone player and of its field.
Pairing = tuple[str, str]


class PairingRow(RateRow):
    """The win rate of one player of `name` at a table of `field`."""

    field: str


class SearchRow(PairingRow):
    """The win rate of one player that searches, with `budget` rollouts for each move."""

    budget: int


class RatingRow(TypedDict):
    """A player's rating, and its share of the equilibrium mix if it played in the round robin."""

    name: str
    rating: float
    equilibrium_share: float | None


class SkillRow(TypedDict):
    """How far the best strategy outdoes random play."""

    best: str
    win_rate_among_random: float
    skill_share: float
    """0 if it wins only its fair share among random players, and 1 if it always wins."""


@dataclass(kw_only=True)
class LadderResult(Result):
    """The pairings at one player count, and the ratings that follow from them."""

    best: str
    """The strategy with the highest rating in the round robin."""
    unbeaten: list[str]
    """The strategies that the best does not clearly beat."""
    pairings: list[PairingRow]
    cycles: Sequence[Sequence[str]]
    """Threes in which each beats the next, and the last beats the first."""
    searches: list[SearchRow]
    rungs: list[PairingRow]
    """The pairings of the learned player at several skills."""
    ratings: list[RatingRow]
    """The highest first."""
    skill: SkillRow | None
    """None if nothing rates above random play."""


@dataclass(frozen=True, kw_only=True)
class LadderOptions(Options):
    """Rate the strategies, and show how much skill matters. Each --strategy joins the game's own.

    Example: bitbalance ladder empire
    """

    kind = "ladder"
    games: Annotated[int | None, games_flag("Games for each pairing.")] = None
    budgets: Annotated[int, Flag("Budgets of search, doubling up to its default.", within=(0, 10))] = 3
    search_games: Annotated[int | None, games_flag("Games for each table that holds search.")] = None
    effort: Annotated[str, Flag("For a learned player that must be trained first.", "EFFORT")] = DEFAULT_EFFORT


class LadderPlanner(Planner[LadderOptions]):
    """Checks the options of `ladder` and makes its plans."""

    @functools.cached_property
    def entrants(self) -> dict[str, Player]:
        """The players of the round robin by label: the user's, then the game's own, and `random` last."""
        specs = [*map(str, listed(self.options.strategy)), *strategies_of(self.source)]
        players = list(self.told_apart(specs).values())
        if self.options.forbid:
            players.insert(0, self.plans[0].players[0])
        return {player.label: player for player in sorted(players, key=lambda player: player.label == RANDOM.name)}

    def specs(self) -> list[str]:
        """Returns only the first `--strategy`, since the others are entrants and not further seats."""
        return super().specs()[:1]

    def all_plans(self) -> list[Plan]:
        return [plan.with_lone(entrant) for plan in self.plans for entrant in self.entrants.values()]

    def check(self) -> None:
        """Raises InputError if there are no opponents to rate, or if the options contradict each other."""
        super().check()
        effort_of(self.options.effort)
        if any(map(self.definition.is_cooperative, self.counts)):
            raise InputError("A ladder needs at least two players who play against each other.")
        if self.options.search_games and not self.options.budgets:
            raise InputError("With --budgets 0 the ladder adds no search, so it takes no --search-games.")


def perform_one(planner: LadderPlanner, plan: Plan, workers: Workers, folder: Path) -> LadderResult:
    """Plays the ladder at one player count, with a learned player that has adapted to these rules."""
    effort = planner.options.effort
    (learned,) = learners(plan, workers, 1, effort)
    adapted = retrained(plan.dealt(), learned, workers, effort)
    return play_ladder(planner, plan, planner.entrants, workers, adapted)


def _work(planner: LadderPlanner, plan: Plan) -> float:
    """Returns about the decisions of `perform_one`. The budgets of search halve, so all take twice the deepest's."""
    entrants = len(planner.entrants)
    work = entrants * (entrants - 1) * games_or(planner, plan, _PAIRING_BUDGET.games(plan)) * plan.cost
    work += len(_SKILL_LEVELS) * games_or(planner, plan, _SKILL_BUDGET.games(plan)) * plan.cost
    if planner.options.budgets:
        searcher = replace(plan.players[-1], search=make_search(plan.game, {}))
        deepest = plan.with_lone(searcher)
        work += 2 * (planner.options.search_games or _SEARCH_BUDGET.games(deepest)) * deepest.cost
    return work + (training_step(plan.dealt(), 1, planner.options.effort).work or 0.0)


def play_ladder(
    planner: LadderPlanner, plan: Plan, entrants: Mapping[str, Player], workers: Workers, learned: Player | None = None
) -> LadderResult:
    """Plays and rates the entrants, of which the last is `random`, then search, and then `learned` if it is given."""
    names = list(entrants)
    sides = round(1 / empty_tally(plan).even)
    round_robin = _play_round_robin(planner, plan, entrants, workers)
    rates = _lone_rates(round_robin)
    entrant_ratings = ratings(rates, names, sides)
    best = max(entrant_ratings, key=lambda name: entrant_ratings[name])

    searchers = _searchers(planner, plan, entrants[best])
    searches = _play_searches(planner, plan, list(searchers.values()), entrants[best], workers)
    skills = _play_skill_levels(planner, plan, learned, entrants[best], workers) if learned else {}

    further_rates = _lone_rates(searches | skills)
    further_names = dict.fromkeys(lone for lone, _ in further_rates if lone not in names)
    all_ratings = ratings(further_rates | rates, [*further_names, *names], sides)
    search_rows = _pairing_rows(searches, planner.band)
    return LadderResult(
        best=best,
        unbeaten=[name for name in names if name != best and not beats(rates, best, name)],
        pairings=_pairing_rows(round_robin, planner.band),
        cycles=cycles(rates, names),
        searches=[{**row, "budget": budget} for row, budget in zip(search_rows, searchers, strict=True)],
        rungs=_pairing_rows(skills, planner.band),
        ratings=_rating_rows(all_ratings, equilibrium(rates, names)),
        skill=_skill_row(best, round_robin[best, RANDOM.name]) if best != RANDOM.name else None,
        obstacles=_obstacles(round_robin, planner.band),
        context={"strategies": list(all_ratings)},
    )


def _play_round_robin(
    planner: LadderPlanner, plan: Plan, entrants: Mapping[str, Player], workers: Workers
) -> dict[Pairing, Tally]:
    """Plays each entrant alone among each other one. Every pairing has deals of its own."""
    pairings = list(itertools.permutations(entrants, 2))
    plans = [_seated(plan, entrants[lone], entrants[field]).reseeded(f"{lone} {field}") for lone, field in pairings]
    games = games_or(planner, plan, _PAIRING_BUDGET.games(plan))
    return dict(zip(pairings, tally_plans(workers, plans, games, "Playing the ladder"), strict=True))


def _searchers(planner: LadderPlanner, plan: Plan, script: Player) -> dict[int, Player]:
    """Returns the script with search added, by its rollouts for each move. These double up to the game's default."""
    steps = planner.options.budgets
    lowest = search_defaults(plan.game)["budget"] / 2 ** (steps - 1)
    budgets = sorted({max(int(lowest * 2**step), _FEWEST_ROLLOUTS) for step in range(steps)})
    return {
        budget: replace(
            script,
            label=unused_name(f"search:budget={budget}", planner.entrants),
            search=make_search(plan.game, {"budget": budget}),
        )
        for budget in budgets
    }


def _play_searches(
    planner: LadderPlanner, plan: Plan, searchers: Sequence[Player], best: Player, workers: Workers
) -> dict[Pairing, Tally]:
    """Plays each searcher alone among the best entrant, on as many games as the last and deepest can afford."""
    tallies = {}
    for searcher in searchers:
        seated = _seated(plan, searcher, best)
        games = planner.options.search_games or _SEARCH_BUDGET.games(seated.with_lone(searchers[-1]))
        (tally,) = tally_plans(workers, [seated], games, "Playing against players who look ahead")
        tallies[searcher.label, best.label] = tally
    return tallies


def _play_skill_levels(
    planner: LadderPlanner, plan: Plan, learned: Player, best: Player, workers: Workers
) -> dict[Pairing, Tally]:
    """Plays the learned player at each skill among novices. As a novice and at its best, it also meets `best`."""
    skill_names = {skill: name for name, skill in SKILLS.items()}
    at_skill = {
        skill: replace(with_skill(learned, skill), label=skill_names.get(skill, f"{LEARNED}:skill={skill:g}"))
        for skill in _SKILL_LEVELS
    }
    novice, expert = at_skill[SKILLS[NOVICE]], at_skill[max(_SKILL_LEVELS)]
    pairs = [(player, novice) for player in at_skill.values()] + [(novice, best), (expert, best)]
    pairs = [(lone, field) for lone, field in pairs if lone.label != field.label]
    plans = [_seated(plan, lone, field).reseeded(f"{lone.label} {field.label}") for lone, field in pairs]
    games = games_or(planner, plan, _SKILL_BUDGET.games(plans[0]))
    tallies = tally_plans(workers, plans, games, "Playing at each skill")
    return {(lone.label, field.label): tally for (lone, field), tally in zip(pairs, tallies, strict=True)}


def _seated(plan: Plan, lone: Player, field: Player) -> Plan:
    """Returns the plan with `lone` alone at a table of `field`."""
    return alone(plan.with_lone(lone, field), lone)


def _lone_rates(tallies: Mapping[Pairing, Tally]) -> dict[Pairing, Ratio]:
    return {pairing: lone_rate(tally) for pairing, tally in tallies.items()}


def _pairing_rows(tallies: Mapping[Pairing, Tally], tolerance: float) -> list[PairingRow]:
    return [{**lone_row(tally, tolerance, lone), "field": field} for (lone, field), tally in tallies.items()]


def _rating_rows(rating_of: Mapping[str, float], mix: Mapping[str, float]) -> list[RatingRow]:
    """Returns a row for each player, the highest rating first."""
    ranked = sorted(rating_of, key=lambda name: -rating_of[name])
    return [RatingRow(name=name, rating=rating_of[name], equilibrium_share=mix.get(name)) for name in ranked]


def _skill_row(best: str, among_random: Tally) -> SkillRow:
    """Returns how far the best strategy gets, among random players, from its fair share towards a sure win."""
    rate, fair = lone_rate(among_random).value, among_random.fair
    return SkillRow(best=best, win_rate_among_random=rate, skill_share=(rate - fair) / (1 - fair))


def _obstacles(tallies: Mapping[Pairing, Tally], tolerance: float) -> list[Obstacle]:
    """Returns what keeps a pairing's win rate from meaning what it seems to, such as games without a winner."""
    return [
        replace(obstacle, where=f"{lone} among {field}")
        for (lone, field), tally in tallies.items()
        for obstacle in tally.obstacles(tolerance, ["strategy"])
    ]


STUDY = StudyDefinition(LadderOptions, for_each_count(perform_one, "Playing the ladder", _work), LadderPlanner)
