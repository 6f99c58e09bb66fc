"""The chapter on the game's scripts as routes to victory: whom each suits, how they rank, and whether one dominates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from experiments.execution.tallies import tally_plans
from experiments.planning.options import Options, values_of
from experiments.players.lone import LONE, alone, characters_at
from experiments.report import allowances
from experiments.report.chapters import Chapter
from experiments.report.context import ReportContext
from experiments.report.issues import Issue, Topic
from experiments.statistics.estimates import z_for
from experiments.statistics.rows import RateRow
from experiments.statistics.verdicts import Verdict
from experiments.studies.ladder.study import LadderOptions, LadderPlanner, LadderResult, PairingRow, play_ladder
from sim.interface.strategy import Player
from strategies.catalog import RANDOM, untuned_player

# These give a character's rate on a route to within a point.
_MOST_ROUTE_GAMES = 10_000
# These give a pairing's rate to about a point and a half, which is enough to rank the players.
_MOST_PAIRING_GAMES = 4000
# Only a deep report has the time to put search on its ladder, which it does at this many strengths.
_DEEP_SEARCH_BUDGETS = 3

# The ladder's rows, by the lone player and by the player in all the other seats.
_Pairings = Mapping[tuple[str, str], PairingRow]


class CharacterRouteRow(RateRow):
    """The win rate of the character `name` when it alone follows one script."""

    strategy: str
    field: str
    """Who sits in the other seats."""


@dataclass(frozen=True, kw_only=True)
class DominantRoute(Issue):
    """A script is strong at a table of the default one, and neither another script nor the panel's best beats it."""

    among_default: PairingRow
    """Its rate at that table, on fresh games."""


@dataclass(kw_only=True)
class RoutesChapter(Chapter):
    """Each character on each route, and the ladder of all the players."""

    rows: list[CharacterRouteRow]
    ladder: LadderResult | None
    """There is none in a cooperative game, or with only one player to rank."""


def build_chapter(context: ReportContext) -> RoutesChapter:
    """Plays each character on each script, ranks the players, and looks for a script that dominates.

    A route is one of the game's scripts. All games are at the main player count.
    """
    plan = context.plan
    scripts = {player.label: player for player in context.planner.scripts}
    rows = list(_play_characters_on_routes(context, scripts)) if len(scripts) > 1 else []
    # A default panel's first table has its best player. The last seat is taken since `--forbid` binds the first.
    panel_player = context.panel.tables[0].at(plan).players[-1]
    entrants = _entrants(context, scripts, panel_player)
    if plan.game.is_cooperative(plan.count) or len(entrants) < 2:
        return RoutesChapter(rows=rows, ladder=None)

    ladder = _rank_entrants(context, entrants, panel_player)
    pairings = {(row["name"], row["field"]): row for row in ladder.pairings}
    dominant = _dominant_route(context, scripts, panel_player, pairings)
    if not dominant:
        return RoutesChapter(rows=rows, ladder=ladder)
    # The fresh games are the better measure of that pairing, and the report shows only one.
    pairings[dominant.name, dominant.among_default["field"]].update(dominant.among_default)
    return RoutesChapter(issues=[dominant], rows=rows, ladder=ladder)


def _play_characters_on_routes(context: ReportContext, scripts: Mapping[str, Player]) -> Iterator[CharacterRouteRow]:
    """Yields the win rate of each character on each script, alone against the usual table."""
    plan = context.plan.dealt()
    characters = characters_at(plan) if plan.match.cast.pool else []
    trials = [(character, script) for character in characters for script in scripts]
    plans = [alone(plan, scripts[script], character) for character, script in trials]
    games = context.budget(allowances.ROUTES / max(len(trials), 1), _MOST_ROUTE_GAMES).games(plan)
    tallies = tally_plans(context.workers, plans, games, "Trying each character on each route")
    for (character, script), tally in zip(trials, tallies, strict=True):
        yield {
            **tally.rate_row("strategy", LONE, context.planner.band),
            "name": character,
            "strategy": script,
            "field": plan.players[-1].label,
        }


def _entrants(context: ReportContext, scripts: Mapping[str, Player], panel_player: Player) -> dict[str, Player]:
    """Returns the ladder's players by label. Those who search are left out as too slow, and random play is last."""
    players = [panel_player, *scripts.values(), *context.planner.named_players, untuned_player(RANDOM)]
    entrants = {player.label: player for player in players if not player.search}
    entrants[RANDOM.name] = entrants.pop(RANDOM.name)
    return entrants


def _rank_entrants(context: ReportContext, entrants: dict[str, Player], panel_player: Player) -> LadderResult:
    """Plays every entrant against every other, as `ladder` does."""
    plan = context.plan
    typical_pairing = plan if panel_player.search else plan.with_lone(panel_player, panel_player)
    games = context.budget(allowances.LADDER / len(entrants) ** 2, _MOST_PAIRING_GAMES).games(typical_pairing)
    shared_options = values_of(context.planner.options, Options)
    shared_options.update(games=games, precision=None)
    budgets = _DEEP_SEARCH_BUDGETS if context.planner.depth == "deep" else 0
    planner = LadderPlanner(LadderOptions(**shared_options, budgets=budgets))
    return play_ladder(planner, plan, entrants, context.workers)


def _best_unbeaten_route(default: str, routes: Sequence[str], pairings: _Pairings) -> str | None:
    """Returns the route that does best among default scripts, of those that are weak at no other script's table.

    It returns None unless that route wins more than its fair share there.
    """
    unbeaten = []
    for route in routes:
        opponents = [script for script in (default, *routes) if script != route]
        if all(pairings[route, opponent]["verdict"] != Verdict.WEAK for opponent in opponents):
            unbeaten.append(pairings[route, default])
    best = max(unbeaten, key=lambda row: row["win_rate"], default=None)
    if best and best["win_rate"] > best["fair"]:
        return best["name"]
    return None


def _dominant_route(
    context: ReportContext, scripts: Mapping[str, Player], panel_player: Player, pairings: _Pairings
) -> DominantRoute | None:
    """Returns an issue if fresh games confirm that the ladder's best unbeaten route is strong."""
    if not scripts:
        return None
    default, *routes = scripts
    name = _best_unbeaten_route(default, routes, pairings)
    if name is None:
        return None
    among_the_best = pairings.get((name, panel_player.label))
    if among_the_best and among_the_best["win_rate"] < among_the_best["fair"] * (1 - context.planner.band):
        # It is only the better of some scripts.
        return None

    # The best of several rates is biased upwards, so it is measured again.
    route, band = scripts[name], context.planner.band
    plan = alone(context.plan.with_lone(route, scripts[default]), route).reseeded("dominant route")
    games = context.budget(allowances.CONFIRMING_A_ROUTE).games(plan)
    (tally,) = tally_plans(context.workers, [plan], games, "Trying the best route again")
    low, _ = tally.ratio("strategy", LONE).rate_interval(z_for(len(routes)))
    if low <= tally.fair * (1 + band):
        return None

    row: PairingRow = {**tally.rate_row("strategy", LONE, band), "name": name, "field": default}
    return DominantRoute(
        about=Topic.ROUTE,
        name=name,
        verdict=Verdict.STRONG,
        players=plan.count,
        severity=row["win_rate"] / row["fair"] - 1,
        games=tally.games,
        is_headline=True,
        command=context.command("ladder"),
        among_default=row,
    )
