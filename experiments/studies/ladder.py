"""`ladder`: every strategy against every other, and search at doubling budgets."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from experiments.analysis.measuring import measure
from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import listed, unused_name
from experiments.planning.plan import Plan
from experiments.searches.tuning import LONE, alone
from experiments.statistics.ratings import Pairs, beats, cycles, equilibrium, ratings
from experiments.storage.study import Row, Study, percent, rate_words
from experiments.studies.tune import lone_row
from sim.interface.strategy import Player
from sim.support.errors import InputError
from strategies.catalog import RANDOM, strategies_of
from strategies.search import make_search, search_defaults

_SEARCH_DECISIONS = 4e8


@dataclass(frozen=True, kw_only=True)
class Ladder(Experiment):
    """Rate every strategy against every other, and search. Each --strategy joins the game's own.

    Example: bitbalance ladder empire
    """

    kind = "ladder"
    games: Annotated[int | None, games_flag("Games for each pairing.")] = None
    budgets: Annotated[int, Flag("Budgets of search, doubling up to its default.", within=(0, 10))] = 3
    search_games: Annotated[int | None, games_flag("Games for each table that holds search.")] = None

    @functools.cached_property
    def entrants(self) -> dict[str, Player]:
        specs = [*map(str, listed(self.strategy)), *strategies_of(self.source)]
        players = list(self.told_apart(specs).values())
        if self.forbid:
            players.insert(0, self.plans[0].players[0])
        return {player.label: player for player in sorted(players, key=lambda player: player.label == RANDOM.name)}

    def specs(self) -> list[str]:
        return super().specs()[:1]

    def all_plans(self) -> list[Plan]:
        return [plan.with_lone(entrant) for plan in self.plans for entrant in self.entrants.values()]

    def check(self) -> None:
        super().check()
        if min(self.counts) < 2:
            raise InputError("A ladder needs at least two players.")
        if self.search_games and not self.budgets:
            raise InputError("With --budgets 0 the ladder adds no search, so it takes no --search-games.")

    def perform_one(self, plan: Plan, workers: Workers, folder: Path) -> Study:
        names = list(self.entrants)
        matchups = list(itertools.permutations(names, 2))
        plans = [
            _matchup(plan, self.entrants[lone], self.entrants[field]).reseeded(f"{lone} {field}")
            for lone, field in matchups
        ]
        games = self.games_or(plan, plan.games_within(5e6, 200, 20_000))
        tallies = dict(zip(matchups, measure(workers, plans, games, "Playing the ladder"), strict=True))
        pairs = {matchup: tally.ratio("strategy", LONE) for matchup, tally in tallies.items()}
        rated = ratings(pairs, names, plan.count)
        best, mix = max(rated, key=rated.__getitem__), equilibrium(pairs, names)
        found = cycles(pairs, names)
        study = Study(self.kind, list(_findings(pairs, names, best, mix, found)))
        study.tables = {
            "ladder": [lone_row(t, self.band) | {"name": lone, "field": field} for (lone, field), t in tallies.items()],
            "cycles": [dict(zip(("first", "second", "third"), cycle, strict=True)) for cycle in found],
            "search": [],
        }
        searches = {}
        for searcher in self._searchers(plan, self.entrants[best]):
            table = _matchup(plan, searcher, self.entrants[best])
            top = table.with_lone(self._searchers(plan, self.entrants[best])[-1])
            games = self.search_games or top.games_within(_SEARCH_DECISIONS, 100, 4000)
            (tally,) = measure(workers, [table], games, f"Playing {searcher.label}")
            searches[searcher.label, best] = tally.ratio("strategy", LONE)
            assert searcher.search
            row = {"name": searcher.label, "field": best, "budget": int(searcher.search.values["budget"])}
            study.tables["search"].append(lone_row(tally, self.band) | row)
        rated = ratings(pairs | searches, [*(label for label, _ in searches), *names], plan.count)
        study.tables["ratings"] = [
            {"name": name, "rating": rating, "equilibrium_share": mix.get(name)}
            for name, rating in sorted(rated.items(), key=lambda item: -item[1])
        ]
        study.findings += _search_findings(study.tables["search"])
        if best != RANDOM.name:
            rate, fair = pairs[best, RANDOM.name].value, 1 / plan.count
            skill = (rate - fair) / (1 - fair)
            study.tables["skill"] = [{"best": best, "win_rate_among_random": rate, "skill_share": skill}]
            study.findings.append(
                f"Skill against luck: {best} wins {percent(rate)} among random players, {percent(skill)} of the "
                f"way from pure luck to a sure win. The ladder spans {max(rated.values()):.0f} rating points."
            )
        study.context = {"strategies": list(rated)}
        return study

    def _searchers(self, plan: Plan, script: Player) -> list[Player]:
        """Budgets that double up to the default."""
        lowest = search_defaults(plan.game)["budget"] / 2 ** (self.budgets - 1)
        budgets = sorted({max(int(lowest * 2**step), 2) for step in range(self.budgets)})
        return [
            replace(
                script,
                label=unused_name(f"search:budget={n}", self.entrants),
                search=make_search(plan.game, {"budget": n}),
            )
            for n in budgets
        ]


def _matchup(plan: Plan, lone: Player, field: Player) -> Plan:
    return alone(plan.with_lone(lone, field), lone)


def _findings(
    pairs: Pairs, names: Sequence[str], best: str, mix: dict[str, float], found: Sequence[Sequence[str]]
) -> Iterator[str]:
    unbeaten = [name for name in names if name != best and not beats(pairs, best, name)]
    if unbeaten:
        shares = ", ".join(f"{name} {share:.0%}" for name, share in mix.items() if share >= 0.005)
        yield f"No script is dominant: {best} rates highest, but does not clearly beat {', '.join(unbeaten)}."
        yield f"The equilibrium mix is {shares}."
    else:
        yield f"{best} is dominant: it beats every other script."
    for first, second, third in found:
        yield f"A cycle: {first} beats {second}, which beats {third}, which beats {first}."


def _search_findings(rows: Sequence[Row]) -> list[str]:
    if not rows:
        return []
    top = rows[-1]
    verdict = "beats" if top["low"] > 1 / top["players"] else "is not shown to beat"
    steps = "; ".join(f"{rate_words(row)} at budget {row['budget']}" for row in rows)
    return [f"One search {verdict} a table of {top['field']}: it wins {steps}."]
