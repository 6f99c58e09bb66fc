"""`sweep`: the game at every point of a grid of values."""

import csv
import functools
import io
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, NamedTuple, TypedDict, TypeVar

from experiments.execution.measuring import Budget
from experiments.execution.progress import Step
from experiments.execution.tallies import tally_paired, tally_plans
from experiments.execution.watching import Unfolding, unfoldings
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition
from experiments.framework.result import Result
from experiments.framework.sample_sizes import cap_or
from experiments.planning.flags import Changes, Flag, games_flag, whole_number
from experiments.planning.options import assignments, unused_name
from experiments.planning.plan import Plan
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.players.panel.playing import games_at
from experiments.players.panel.seating import panel_context, seat_panel
from experiments.players.panel.steps import seating_steps
from experiments.statistics.estimates import z_for
from experiments.statistics.pooling import PanelTally, pooled_rows
from experiments.statistics.rows import GroupRateRow, MeanRow, SuccessRow
from experiments.statistics.tally import GROUPS, Tally, shortfall
from experiments.statistics.verdicts import Obstacle, Verdict, overall
from experiments.studies.sweep.axes import MAX_POINTS, PLAYER_COUNT, PLAYERS_KEY, SETTING_PREFIX, Axis, AxisKind, expand
from sim.rulefiles.defaults import changed
from sim.rulefiles.draft import resolve_key
from sim.rules.columns import clean
from sim.support.errors import InputError, fold, pick
from strategies.specs import parameter_names, parameter_values, with_values

# At the standard effort. All points and tables share the decisions, and the limits on games are for each point.
_BUDGET = Budget(decisions=6e8, fewest_games=200, most_games=50_000)
# Any count up to this is passed on to the game, whose own message names the counts that it allows.
_LARGEST_COUNT = 99
# A smaller difference between two gaps is an error of rounding, even where their variances are 0.
_ROUNDING = 1e-9
# What the progress says while the grid is played.
_STEP = "Trying each value"

Item = TypeVar("Item")
Coordinates = tuple[object, ...]
"""A value for each axis."""


class GridPoint(NamedTuple):
    """A point of the grid before it is played."""

    values: Coordinates
    plan: Plan


class PointGap(TypedDict):
    """Who in a group is furthest from the fair share at one point, with the verdict on the whole group."""

    group: str
    worst: str
    gap: float
    verdict: Verdict
    games: int
    players: int


@dataclass(frozen=True)
class Point:
    """The figures at one point of the grid, pooled over the tables."""

    values: Coordinates
    gaps: list[PointGap]
    rates: list[GroupRateRow]
    measures: list[MeanRow]
    success: list[SuccessRow]
    """It has one row where the players win or lose together, and none otherwise."""
    obstacles: list[Obstacle]
    unfolding: Unfolding


@dataclass(kw_only=True)
class SweepResult(Result):
    """The figures at every point, and whether the values made a difference."""

    axes: list[Axis]
    points: list[Point]
    idle_keys: list[str]
    """The axes along which the games came out the same."""
    moved: list[str]
    """The groups in which some rate differs between points beyond chance."""
    has_learners: bool = False


@dataclass(frozen=True, kw_only=True)
class SweepOptions(PanelOptions):
    """Play a range of values and find the fair ones.

    Example: bitbalance sweep empire --vary characters.Carl.storage=1..5
    """

    kind = "sweep"
    games: Annotated[int | None, games_flag("Games for each point.")] = None
    vary: Annotated[
        Changes, Flag("A setting, a cell, players or strategy.PARAM, over 1,2,5 or 1..10 or 0..100:25.", "KEY=VALUES")
    ] = field(default=(), kw_only=False)


class SweepPlanner(PanelPlanner[SweepOptions]):
    """Checks the options of `sweep` and makes its plans."""

    panel_by_default = False

    @functools.cached_property
    def axes(self) -> dict[Axis, list[object]]:
        """Each axis with its values. Several counts in `--players` make one more axis."""
        given = assignments(self.options.vary, self.definition.tables, once=True)
        axes = {self._axis(key): expand(values) for key, values in given.items()}
        if not axes or not all(axes.values()):
            raise InputError("sweep needs at least one --vary KEY=VALUES, such as KEY=1,2,3 or KEY=10..50:5.")
        if len(axes) < len(given):
            raise InputError(f"One key is given twice among {', '.join(given)}. Give it once, with all of its values.")
        if PLAYER_COUNT in axes and self.options.players is not None:
            raise InputError("The player counts come either from --players or from --vary players, not from both.")
        if self.options.panel and any(axis.kind == AxisKind.PARAMETER for axis in axes):
            raise InputError("A parameter belongs to one strategy, so vary it with --strategy, not with --panel.")
        if len(self.counts) > 1:
            axes[PLAYER_COUNT] = list(self.counts)
        if math.prod(map(len, axes.values())) > MAX_POINTS:
            raise InputError(f"This sweep has more than {MAX_POINTS} points.")
        return axes

    def _axis(self, key: str) -> Axis:
        """Returns the axis that a key names. A strategy's parameter belongs to the first player."""
        if fold(key) == PLAYERS_KEY:
            return PLAYER_COUNT
        player = self.plans[0].players[0]
        prefix, _, name = key.replace(":", ".").rpartition(".")
        if f"{fold(prefix)}." == SETTING_PREFIX:
            return Axis(AxisKind.RULE, pick(name, self.ruleset.settings, "setting"))
        if fold(prefix) in ("strategy", fold(player.label), fold(player.strategy.name)):
            return Axis(AxisKind.PARAMETER, pick(name, parameter_names(player), f"parameter of {player.label}"))
        if key in parameter_names(player) and key not in self.ruleset.settings:
            return Axis(AxisKind.PARAMETER, key)
        return Axis(AxisKind.RULE, resolve_key(self.ruleset, key))

    def change_text(self, option: str, value: object) -> str:
        """Returns a value as a command line gives it. Python's lists for `vary` are written as `expand` reads them."""
        if option != "vary" or isinstance(value, str):
            return clean(value)
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(map(clean, expand(value)))
        return line.getvalue()

    @functools.cached_property
    def grid(self) -> list[GridPoint]:
        """Every combination of the axes' values, with its plan."""
        combinations = itertools.product(*self.axes.values())
        return [self._grid_point(dict(zip(self.axes, values, strict=True))) for values in combinations]

    def _grid_point(self, typed: Mapping[Axis, object]) -> GridPoint:
        """Returns the plan for these values as the user typed them, with the values as the game has parsed them."""
        cells = {axis.name: value for axis, value in typed.items() if axis.kind == AxisKind.RULE}
        parameters = {axis.name: value for axis, value in typed.items() if axis.kind == AxisKind.PARAMETER}
        count = _player_count(typed.get(PLAYER_COUNT, self.counts[0]))
        plan = self.plan_for(count, changed(self.ruleset, cells))
        parsed: dict[AxisKind, Mapping[str, object]] = {AxisKind.PLAYERS: {PLAYERS_KEY: count}}
        if cells:
            parsed[AxisKind.RULE] = cells | plan.ruleset.values()
        if parameters:
            player = with_values(self.source, plan.players[0], parameters, "--vary")
            plan = plan.with_lone(replace(player, label=unused_name(f"{player.label} (varied)", plan.labels)))
            parsed[AxisKind.PARAMETER] = parameter_values(player)
        return GridPoint(tuple(_as_one_cell(parsed[axis.kind][axis.name]) for axis in typed), plan)

    def all_plans(self) -> list[Plan]:
        return self.at_named_tables(point.plan for point in self.grid)


def _player_count(typed: object) -> int:
    """Returns a player count that was given as a number or as text."""
    number = int(str(typed)) if str(typed).isdecimal() else typed
    return whole_number(PLAYERS_KEY, number, 0, _LARGEST_COUNT)


def _as_one_cell(value: object) -> object:
    """Returns a list as text with spaces between its items, and any other value as it is."""
    return " ".join(map(str, value)) if isinstance(value, tuple) else value


def perform(planner: SweepPlanner, workers: Workers, folder: Path) -> SweepResult:
    """Plays every point of the grid at every table, and returns their figures."""
    workers.progress.plan(seating_steps(planner) | {"sweeping": Step(_STEP, _BUDGET.decisions * planner.scale)})
    panel = seat_panel(planner, workers)
    plans = [point.plan for point in planner.grid]
    coordinates = [point.values for point in planner.grid]
    plans_by_table = {table.name: [table.at(plan) for plan in plans] for table in panel.tables}
    tables = len(plans_by_table)
    work = sum(_games(planner, seated, tables) * len(seated) * seated[0].cost for seated in plans_by_table.values())
    workers.progress.enter_last(Step(_STEP, None if planner.options.precision else work))
    tallies_by_table = {name: _play(planner, workers, seated, tables) for name, seated in plans_by_table.items()}

    plans_by_point = _by_point(plans_by_table)
    tallies_by_point = _by_point(tallies_by_table)
    unfolded = unfoldings(workers, list(zip(plans_by_point, tallies_by_point, strict=True)))
    points = [
        _point(values, PanelTally(tallies), unfolding, planner.band)
        for values, tallies, unfolding in zip(coordinates, tallies_by_point, unfolded, strict=True)
    ]

    grids = [dict(zip(coordinates, tallies, strict=True)) for tallies in tallies_by_table.values()]
    idle_keys = [axis.key for number, axis in enumerate(planner.axes) if all(_is_idle(number, grid) for grid in grids)]
    moved = [
        group for group in GROUPS if any(_has_moved(group, tallies, tables) for tallies in tallies_by_table.values())
    ]
    return SweepResult(
        axes=list(planner.axes),
        points=points,
        idle_keys=idle_keys,
        moved=moved,
        has_learners=any(player.learned for seated in plans_by_table.values() for player in seated[0].players),
        precision_reached=shortfall(itertools.chain(*tallies_by_table.values()), planner.half_interval),
        panel=panel.figures([], planner.band),
        context=planner.context(plans) | panel_context(panel),
    )


def _by_point(by_table: Mapping[str, Sequence[Item]]) -> list[dict[str, Item]]:
    """Returns, for each point, its item at each table."""
    return [dict(zip(by_table, items, strict=True)) for items in zip(*by_table.values(), strict=True)]


def _games(planner: SweepPlanner, plans: Sequence[Plan], tables: int) -> int:
    """Returns the most games for each point at one of so many tables."""
    budget = replace(
        _BUDGET,
        decisions=_BUDGET.decisions * planner.scale / len(plans) / tables,
        most_games=int(_BUDGET.most_games * planner.scale),
    )
    games = cap_or(planner, budget.games(plans[0]))
    return games_at(plans[0], games) if tables > 1 else games


def _play(planner: SweepPlanner, workers: Workers, plans: Sequence[Plan], tables: int) -> list[Tally]:
    """Plays the points at one of so many tables, and returns a tally of each."""
    games = _games(planner, plans, tables)
    if planner.options.precision:
        # Each point stops by itself, once it is known well enough.
        return [tally_paired(workers, [plan], games, "Sweeping", planner.half_interval)[0] for plan in plans]
    return tally_plans(workers, plans, games, f"Sweeping {len(plans)} points")


def _point(values: Coordinates, played: PanelTally, unfolding: Unfolding, band: float) -> Point:
    """Returns the figures of one point."""
    rates = list(played.all_rows(band))
    successes = {table: [tally.success_row()] for table, tally in played.tallies.items() if tally.cooperative}
    means = {table: tally.mean_rows() for table, tally in played.tallies.items()}
    return Point(
        values=values,
        gaps=_largest_gaps(played, rates),
        rates=rates,
        measures=pooled_rows(means, ("per", "name"), "mean"),
        success=pooled_rows(successes, (), "win_rate"),
        obstacles=played.obstacles(band),
        unfolding=unfolding,
    )


def _largest_gaps(played: PanelTally, rates: Sequence[GroupRateRow]) -> list[PointGap]:
    """Returns the largest gap of each group that has judged rates."""
    gaps = []
    for group in GROUPS:
        verdicts = [row["verdict"] for row in rates if row["group"] == group]
        if verdicts and (worst := played.worst_gap(group)):
            _table, name, gap = worst
            verdict = overall(verdicts)
            gaps.append(
                PointGap(group=group, worst=name, gap=gap, verdict=verdict, games=played.games, players=played.seats)
            )
    return gaps


def _is_idle(axis: int, grid: Mapping[Coordinates, Tally]) -> bool:
    """Returns whether the axis of this number has several values, and the games came out the same at all of them."""
    first_on_line: dict[Coordinates, Tally] = {}
    for values, tally in grid.items():
        other_values = values[:axis] + values[axis + 1 :]
        if not tally.is_like(first_on_line.setdefault(other_values, tally)):
            return False
    return len(first_on_line) < len(grid)


def _has_moved(group: str, tallies: Sequence[Tally], tables: int) -> bool:
    """Returns whether someone's largest and smallest gaps over the points differ beyond chance.

    The two are picked as extremes, so the Bonferroni correction counts every pair of points, for each name and table.
    """
    names = {name for tally in tallies for name in tally.names(group)}
    z = z_for(tables * len(names) * math.comb(len(tallies), 2))
    for name in names:
        gaps = []
        for tally in tallies:
            ratio = tally.ratio(group, name)
            if ratio.bottom:
                gaps.append((ratio.value - tally.fair_for(group), ratio.variance))
        smallest, smallest_variance = min(gaps)
        largest, largest_variance = max(gaps)
        if largest - smallest > z * math.sqrt(smallest_variance + largest_variance) + _ROUNDING:
            return True
    return False


STUDY = StudyDefinition(SweepOptions, perform, SweepPlanner)
