"""`meta`: the strongest builds and their mix, or the routes by how many take them."""

import functools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import tomli_w

from experiments.execution.measuring import Budget
from experiments.execution.progress import Step
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition
from experiments.framework.result import ByCount, Result
from experiments.framework.sample_sizes import games_or, precise_games
from experiments.planning.flags import flag_name, games_flag
from experiments.planning.options import listed
from experiments.planning.plan import Plan
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.players.panel.seating import seat_panel
from experiments.players.panel.steps import seating_steps
from experiments.players.panel.tables import Panel
from experiments.studies.meta.double_oracle import grow
from experiments.studies.meta.players import searcher_of, space_of, with_second_kind
from experiments.studies.meta.routes import RouteFigures, weigh_routes
from experiments.studies.meta.sizes import search_sizes
from experiments.studies.meta.space import Build, BuildSpace
from experiments.studies.meta.standings import ConfirmedRow, Standings, confirmed_rows, standings_of, worth_confirming
from experiments.studies.meta.trials import Trials
from sim.interface.strategy import Player
from sim.rules.columns import clean
from sim.support.errors import InputError
from sim.support.formats import FORMAT_VERSION
from strategies.catalog import strategies_of

# Every split of the table among the routes is played, so more splits than this are refused.
_MOST_SPLITS = 1000
# The work of all splits at one player count, at the normal effort. The limits on games are those of one split.
_ROUTES_BUDGET = Budget(decisions=1.5e8, fewest_games=100, most_games=40_000)
# The work of confirming one build at one table. It is small, since that table may be far slower than the searcher's.
_CONFIRMING_DECISIONS = 2e6
# Even the slowest table confirms a build in this many games.
_FEWEST_CONFIRMING_GAMES = 100
# Ranking the builds and trying them without each card takes about as long as this many searches.
_SEARCHES_IN_THE_STANDINGS = 7


@dataclass(kw_only=True)
class BuildsResult(Result):
    """What a search of builds found at one player count."""

    searcher: str
    """The table that played the search and the standings."""
    standings: Standings
    confirmed: list[ConfirmedRow]
    file: str
    """The name of the change file that holds the new builds."""
    tolerance: float


@dataclass(kw_only=True)
class RoutesResult(Result):
    """What the routes win at one player count."""

    routes: RouteFigures


@dataclass(frozen=True, kw_only=True)
class MetaOptions(PanelOptions):
    """Find the strongest builds and their mix, or weigh routes.

    With two or more --strategy, or for a game without builds, it gives each route's win rate by how many take it.

    Example: bitbalance meta mining-war
    """

    kind = "meta"
    games: Annotated[int | None, games_flag("Games for each search of builds, or for each table of routes.")] = None


class MetaPlanner(PanelPlanner[MetaOptions]):
    """Checks the options of `meta` and makes its plans."""

    @property
    def weighs_routes(self) -> bool:
        """Whether the study compares routes. Otherwise it searches builds."""
        return len(listed(self.options.strategy)) > 1 or not self.definition.builds

    @functools.cached_property
    def routes(self) -> list[Player]:
        """The strategies that the user named, or else all of the game's scripts."""
        scripts = [name for name, strategy in strategies_of(self.source).items() if strategy.script]
        return list(self.told_apart(self.specs() if listed(self.options.strategy) else scripts).values())

    @functools.cached_property
    def counts(self) -> list[int]:
        """The player counts. By default, routes are weighed at each count that has a rival."""
        if self.options.players is None and self.weighs_routes:
            return [count for count in self.definition.players if count > 1] or [1]
        return super().counts

    def players_for(self, count: int) -> tuple[Player, ...]:
        """Returns the players of a plan. Routes are seated later, so until then the first takes every seat."""
        if self.weighs_routes and self.routes:
            return (self.routes[0],) * count
        return super().players_for(count)

    def table_caveats(self) -> Iterator[str]:
        """Yields nothing, since the study does not play the table that the options describe."""
        yield from ()

    def all_plans(self) -> Iterable[Plan]:
        """Returns plans that between them seat every player whom the study needs."""
        if not self.weighs_routes:
            return super().all_plans()
        return [plan.with_lone(route, route) for plan in self.plans for route in self.routes]

    def identity(self) -> dict[str, object]:
        return super().identity() | {"plans": [plan.stored for plan in self.all_plans()]}

    def check(self) -> None:
        """Raises InputError for an option that chooses the seating, or if there is nothing to compare."""
        compared = "routes" if self.weighs_routes else "builds"
        for option in ("forbid", "fixed_seats", "tied", "panel" if self.weighs_routes else "character"):
            if getattr(self.options, option):
                raise InputError(f"meta seats the {compared} itself, so it takes no {flag_name(option)}.")
        super().check()
        if self.weighs_routes:
            self._check_routes()
        else:
            for plan in self.plans:
                space_of(plan)

    def _check_routes(self) -> None:
        """Raises InputError unless two or more routes compete, in few enough splits."""
        if any(map(self.definition.is_cooperative, self.counts)):
            raise InputError("The players win or lose together, so no route has another to beat.")
        if len({route.label for route in self.routes}) < max(len(listed(self.options.strategy)), 2):
            lacks = "" if self.definition.builds else f"{self.definition.title} declares no builds to search. "
            raise InputError(f"{lacks}To weigh routes, give two or more different --strategy.")
        splits = sum(self.splits_at(count) for count in self.counts)
        if splits > _MOST_SPLITS:
            allowed = f"allowed: at most {_MOST_SPLITS:,}. Give fewer --strategy or --players"
            raise InputError(f"These routes can be seated in {splits:,} ways; {allowed}.")

    def splits_at(self, count: int) -> int:
        """Returns the number of ways to split so many players among the routes."""
        return math.comb(count + len(self.routes) - 1, count)


def perform(planner: MetaPlanner, workers: Workers, folder: Path) -> ByCount:
    """Weighs the routes, or searches the builds, at each player count."""
    if planner.weighs_routes:
        work = sum(_route_games(planner, plan) * planner.splits_at(plan.count) * plan.cost for plan in planner.plans)
        workers.progress.enter_last(Step("Comparing ways to play", work))
        return ByCount(results={plan.count: _study_routes(planner, plan, workers) for plan in planner.plans})
    workers.progress.plan(seating_steps(planner) | {"searching": _search_step(planner, planner.plans)})
    panel = seat_panel(planner, workers)
    workers.progress.enter_last(_search_step(planner, [searcher_of(panel, plan).at(plan) for plan in planner.plans]))
    return ByCount(results={plan.count: _study_builds(planner, panel, plan, workers) for plan in planner.plans})


def _search_step(planner: MetaPlanner, tables: Sequence[Plan]) -> Step:
    """Returns the step of progress in which builds are searched at these tables."""
    work = 0.0
    for table in tables:
        sizes = search_sizes(table, planner.scale, planner.options.games)
        work += (sizes.searches + _SEARCHES_IN_THE_STANDINGS) * sizes.search_games * table.cost
    return Step("Looking for the strongest builds", work)


def _route_games(planner: MetaPlanner, plan: Plan) -> int:
    """Returns the games for each split of the routes, which are those that the slowest route can afford."""
    slowest = max((plan.with_lone(route, route) for route in planner.routes), key=lambda seated: seated.cost)
    budget = replace(
        _ROUTES_BUDGET,
        decisions=_ROUTES_BUDGET.decisions * planner.scale / planner.splits_at(plan.count),
        most_games=int(_ROUTES_BUDGET.most_games * planner.scale),
    )
    return games_or(planner, plan, budget.games(slowest))


def _study_routes(planner: MetaPlanner, plan: Plan, workers: Workers) -> RoutesResult:
    """Weighs the routes at one player count."""
    routes, obstacle = weigh_routes(workers, plan, planner.routes, _route_games(planner, plan), planner.band)
    context = {"strategies": [route.label for route in planner.routes]}
    return RoutesResult(routes=routes, obstacles=[obstacle] if obstacle else [], context=context)


def _study_builds(planner: MetaPlanner, panel: Panel, plan: Plan, workers: Workers) -> BuildsResult:
    """Searches the builds at one player count with one table of the panel, and confirms the best at every table."""
    space = space_of(plan)
    searcher = searcher_of(panel, plan)
    tables = with_second_kind(panel, plan, workers)
    games_for_precision = precise_games(planner, plan)

    trials = Trials(workers, searcher.at(plan), space, "builds")
    sizes = search_sizes(trials.plan, planner.scale, planner.options.games, games_for_precision)
    builds, searches = grow(trials, sizes, planner.band)
    names = space.names_for(builds, "Build")
    standings = standings_of(trials, names, searches, sizes, planner.band)

    by_name = {name: build for build, name in names.items()}
    best = {name: by_name[name] for name in worth_confirming(standings.builds)}
    budget = Budget(_CONFIRMING_DECISIONS, _FEWEST_CONFIRMING_GAMES, most_games=sizes.rate_games)
    confirmed: list[ConfirmedRow] = []
    for table in tables:
        confirming = Trials(workers, table.at(plan), space, "confirming")
        games = min(games_for_precision or budget.games(confirming.plan), sizes.rate_games)
        confirmed += confirmed_rows(confirming, table.name, best, games, planner.band)

    file = "builds.toml" if plan is planner.main_plan else f"builds-{plan.count}-players.toml"
    return BuildsResult(
        searcher=searcher.name,
        standings=standings,
        confirmed=confirmed,
        file=file,
        tolerance=planner.band,
        files={file: _change_file(planner, space, by_name)},
        obstacles=trials.obstacles,
        panel=replace(panel, tables=tables).figures([], planner.band),
        context={"strategies": [table.name for table in tables]},
    )


def _change_file(planner: MetaPlanner, space: BuildSpace, builds: Mapping[str, Build]) -> str:
    """Returns the text of a change file with the new builds and what --set changed. It goes after any --rules."""
    given = {key: clean(value) for key, value in planner.set_values.items()}
    content = {"format_version": FORMAT_VERSION, "game": planner.definition.name, **given}
    if rows := space.rows({name: build for name, build in builds.items() if not build.stock}):
        content[space.table.name] = rows
    return tomli_w.dumps(content)


STUDY = StudyDefinition(MetaOptions, perform, MetaPlanner)
