"""`compare`: a baseline and its variants on the same game numbers.

The baseline and each variant are the sides of the comparison. This module plays them, and `effects.py` compares them.
"""

import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from experiments.execution.progress import Step
from experiments.execution.tallies import tally_paired
from experiments.execution.watching import Unfolding, unfoldings
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition
from experiments.framework.sample_sizes import cap_or
from experiments.planning.flags import Flag, Location, games_flag
from experiments.planning.keys import split_changes
from experiments.planning.options import assignments, listed, typed, unused_name
from experiments.planning.plan import Plan
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.players.panel.playing import games_at
from experiments.players.panel.seating import panel_context, seat_panel
from experiments.players.training.learners import with_retrained
from experiments.statistics.pooling import PanelTally
from experiments.statistics.tally import shortfall
from experiments.storage.manifest import MANIFEST
from experiments.studies.compare.effects import (
    BASELINE,
    ChangeRow,
    CompareResult,
    SideTallies,
    comparison,
    games_per_side,
)
from experiments.studies.compare.mix_shift import Shift, shift_of
from experiments.studies.meta.players import searcher_of, space_of
from experiments.studies.meta.sizes import search_sizes
from experiments.studies.run.study import default_games
from sim.catalog import is_file
from sim.interface.strategy import Player
from sim.rulefiles.loading import load_rules
from sim.rulefiles.provenance import differences
from sim.rules.ruleset import RuleSet
from sim.support.counting import counted
from sim.support.errors import InputError
from sim.support.files import user_path

# A variance needs two games.
_FEWEST_GAMES = 2
# The player counts that were not asked for only have to show a gap that grows, so they get one game in so many.
_PARTS_FOR_OTHER_COUNTS = 4

Tables = dict[str, Plan]
"""The plans of one side, the baseline or a variant, by the name of their table."""


class Variant(NamedTuple):
    """What is compared with the baseline."""

    planner: "ComparePlanner"
    """The baseline's planner, unless the variant is another version of the game's file."""
    ruleset: RuleSet


@dataclass(frozen=True, kw_only=True)
class CompareOptions(PanelOptions):
    """Show what a change does, on the same game numbers. GAME and the variants may also be stored runs.

    Example: bitbalance compare empire --variant characters.Robert.storage=3
    """

    kind = "compare"
    games: Annotated[int | None, games_flag("Games for each side.  [default: 100000]")] = None
    variant: Annotated[Any, Flag("KEY=VALUE,..., a rule file or a game's .py. Repeat for more.", "CHANGES")] = field(
        default=(), kw_only=False
    )
    mix: Annotated[bool, Flag("Also search the builds on each side, and show how their mix moves.")] = False


class ComparePlanner(PanelPlanner[CompareOptions]):
    """Checks the options of `compare` and makes its plans."""

    panel_by_default = False

    def check(self) -> None:
        super().check()
        if not self.options.mix:
            return
        if not self.definition.builds:
            raise InputError(f"{self.definition.title} declares no builds, so it has no mix.")
        if len(self.counts) > 1:
            raise InputError("--mix searches the builds at one player count.")
        for plan in self.side_plans(self.plans[0]):
            # It raises InputError where a side's builds cannot be searched.
            space_of(plan)

    @functools.cached_property
    def variants(self) -> dict[str, Variant]:
        """The variants, each under a name of its own."""
        if not listed(self.options.variant):
            raise InputError("compare needs at least one --variant: KEY=VALUE changes, a rule file or a game's file.")
        variants: dict[str, Variant] = {}
        for given in listed(self.options.variant):
            variants[unused_name(typed(given), [BASELINE, *variants])] = self._variant(given)
        return variants

    def _variant(self, given: Any) -> Variant:
        """Returns the variant that one `--variant` names: a file, a mapping of rules, or `KEY=VALUE` changes."""
        if _is_path(given):
            return self._variant_in_file(given)
        if isinstance(given, Mapping):
            return Variant(self, load_rules(self.definition, [given], base=self.ruleset))
        if isinstance(given, str):
            changes = split_changes(given, self.ruleset)
        else:
            changes = assignments(given, self.definition.tables)
        return Variant(self, load_rules(self.definition, [], changes, base=self.ruleset))

    def _variant_in_file(self, path: Location) -> Variant:
        """Returns the variant in another version of the game's file, or in a rule file."""
        if is_file(os.fspath(path)):
            version = ComparePlanner(replace(self.options, game=path, players=self.counts))
            return Variant(version, version.ruleset)
        if (user_path(path) / MANIFEST).exists():
            raise InputError(f"{os.fspath(path)} holds stored results. Compare it with another stored run.")
        return Variant(self, load_rules(self.definition, [path], base=self.ruleset))

    @property
    def side_names(self) -> list[str]:
        """The name of each side, the baseline first."""
        return [BASELINE, *self.variants]

    @property
    def side_planners(self) -> list["ComparePlanner"]:
        """The planner of each side's game, the baseline's first."""
        return [self, *(variant.planner for variant in self.variants.values())]

    def side_plans(self, baseline: Plan) -> list[Plan]:
        """Returns the baseline's plan, and each variant's at the same player count."""
        variants = [variant.planner.plan_for(baseline.count, variant.ruleset) for variant in self.variants.values()]
        return [baseline, *variants]

    def all_plans(self) -> list[Plan]:
        plans = []
        for baseline in self.plans:
            for planner, plan in zip(self.side_planners, self.side_plans(baseline), strict=True):
                plans += planner.at_named_tables([plan])
        return plans

    def identity(self) -> dict[str, Any]:
        """Returns what tells this work from other work, which includes each variant's rules or file."""
        _baseline, *plans = self.side_plans(self.plans[0])
        variants = {
            name: plan.ruleset.identity() if plan.source == self.source else plan.key
            for name, plan in zip(self.variants, plans, strict=True)
        }
        identity = super().identity() | {"options": variants}
        if self.options.panel:
            identity |= {"panel": [os.fspath(spec) for spec in listed(self.options.panel)], "effort": self.depth}
        return identity | {"mix": self.options.mix}


def _is_path(variant: object) -> bool:
    """Returns whether a `--variant` names a file. A text with `=` is a list of changes, unless such a file exists."""
    if isinstance(variant, str):
        return "=" not in variant or os.path.exists(variant)
    return isinstance(variant, os.PathLike)


class _SidePanels:
    """The panels of the baseline and of the variants. Another version of the game has a panel of its own."""

    def __init__(self, planner: ComparePlanner, workers: Workers) -> None:
        self.planner = planner
        self.workers = workers
        seated = {version: seat_panel(version, workers) for version in dict.fromkeys(planner.side_planners)}
        self.panels = [seated[version] for version in planner.side_planners]
        self._retrained: dict[tuple[str, str, str], Player] = {}

    def tables_at(self, baseline: Plan) -> list[Tables]:
        """Returns, for each side, the tables that all sides have. A panel's learners first learn the side's rules."""
        sides = [panel.at(plan) for panel, plan in zip(self.panels, self.planner.side_plans(baseline), strict=True)]
        if not self.planner.options.panel:
            # Another version of the game may call its one table otherwise, so all take the baseline's name.
            return [dict(zip(sides[0], side.values(), strict=True)) for side in sides]
        shared = [table for table in sides[0] if all(table in side for side in sides)]
        if not shared:
            raise InputError("The versions' default panels share no table. Name the tables with --panel.")
        return [{table: self._retrained_table(side[table]) for table in shared} for side in sides]

    def _retrained_table(self, plan: Plan) -> Plan:
        """Returns the table with its player trained on its rules: once, at the first player count, for all counts."""
        key = (plan.source, plan.ruleset.digest(), plan.players[0].label)
        if key not in self._retrained:
            self._retrained[key] = with_retrained(plan, self.workers, self.planner.depth).players[0]
        return plan.with_lone(self._retrained[key], self._retrained[key])


def perform(planner: ComparePlanner, workers: Workers, folder: Path) -> CompareResult:
    """Plays every side at every table and player count, and returns what the variants change."""
    panels = _SidePanels(planner, workers)
    baseline_panel = panels.panels[0]
    seated = [panels.tables_at(plan) for plan in planner.plans]
    workers.progress.enter_last(_comparing_step(planner, seated))
    asked = []
    for plan, sides in zip(planner.plans, seated, strict=True):
        asked.append(_play(workers, sides, _games(planner, plan), planner.half_interval))
    others = []
    for plan in _other_counts(planner):
        games = max(games_per_side(asked) // _PARTS_FOR_OTHER_COUNTS, _FEWEST_GAMES)
        others.append(_play(workers, panels.tables_at(plan), games, precision=None))

    result = comparison(list(planner.variants), asked, others, planner.band)
    tallies = [tally for sides in asked for side in sides for tally in side.tallies.values()]
    result.precision_reached = shortfall(tallies, planner.half_interval)
    result.panel = baseline_panel.figures([], planner.band)
    result.unfoldings = _unfoldings(planner, workers, seated, asked)
    if planner.options.mix:
        table = searcher_of(baseline_panel, planner.plans[0]).name
        result.shift = _mix_shift(planner, workers, [side[table] for side in seated[0]])
    result.changes = list(_change_rows(planner))
    plans = [plan for baseline in planner.plans for plan in reversed(planner.side_plans(baseline))]
    result.context = planner.context(plans) | panel_context(baseline_panel)
    return result


def _games(planner: ComparePlanner, plan: Plan) -> int:
    """Returns the most games for each side at a player count that was asked for."""
    return cap_or(planner, max(int(default_games(plan) * planner.scale), _FEWEST_GAMES))


def _comparing_step(planner: ComparePlanner, seated: Sequence[Sequence[Tables]]) -> Step:
    """Returns the step of progress in which the sides play. It is not known how many games a precision takes."""
    work = 0.0
    for plan, sides in zip(planner.plans, seated, strict=True):
        work += _games(planner, plan) * len(sides) * sum(table.cost for table in sides[0].values())
    work *= 1 + len(list(_other_counts(planner))) / _PARTS_FOR_OTHER_COUNTS
    return Step("Comparing the rules", None if planner.options.precision else work)


def _other_counts(planner: ComparePlanner) -> Iterator[Plan]:
    """Yields the baseline's plan at each further player count that all sides allow, unless the user named counts."""
    if planner.options.players is not None:
        return
    for plan in planner.other_counts():
        try:
            planner.side_plans(plan)
        except InputError:
            continue
        yield plan


def _play(workers: Workers, sides: Sequence[Tables], games: int, precision: float | None) -> SideTallies:
    """Plays all sides on the same deals, table by table, at one player count."""
    baseline = sides[0]
    by_table = {}
    for table, plan in baseline.items():
        table_games = games_at(plan, games) if len(baseline) > 1 else games
        what = f"Comparing, {counted(plan.count, 'player')}"
        by_table[table] = tally_paired(workers, [side[table] for side in sides], table_games, what, precision)
    return [PanelTally({table: tallies[side] for table, tallies in by_table.items()}) for side in range(len(sides))]


def _unfoldings(
    planner: ComparePlanner, workers: Workers, seated: Sequence[Sequence[Tables]], played: Sequence[SideTallies]
) -> list[tuple[str, Unfolding]]:
    """Returns each side's name with how its games unfold, for each player count in turn."""
    names = []
    watched = []
    for sides, tallies in zip(seated, played, strict=True):
        for name, tables, tally in zip(planner.side_names, sides, tallies, strict=True):
            names.append(name)
            watched.append((tables, tally.tallies))
    return list(zip(names, unfoldings(workers, watched), strict=True))


def _mix_shift(planner: ComparePlanner, workers: Workers, plans: Sequence[Plan]) -> Shift:
    """Searches the builds under each side's plan, and returns how their mix moves."""
    sizes = search_sizes(plans[0], planner.scale, planner.options.games)
    return shift_of(workers, dict(zip(planner.side_names, plans, strict=True)), sizes, planner.band)


def _change_rows(planner: ComparePlanner) -> Iterator[ChangeRow]:
    """Yields what each variant changes: the game's file, settings, cells and rows."""
    for name, variant in planner.variants.items():
        if variant.planner.source != planner.source:
            before, after = Path(planner.source).name, Path(variant.planner.source).name
            yield ChangeRow(variant=name, change="changed", key="the game's file", before=before, after=after)
        for row in differences(planner.ruleset, variant.ruleset):
            yield ChangeRow(
                variant=name, change=row["change"], key=row["key"], before=row["before"], after=row["after"]
            )


STUDY = StudyDefinition(CompareOptions, perform, ComparePlanner)
