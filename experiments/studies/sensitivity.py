"""`sensitivity`: whether the verdicts survive other rulings, other stand-in numbers and other players."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from experiments.analysis.measuring import measure
from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import denied, unused_name
from experiments.planning.plan import Plan
from experiments.result import Result
from experiments.searches.tuning import Arena, default_games, optimise_by_character
from experiments.statistics.estimates import Z95, Estimate, z_for
from experiments.statistics.rows import Bounds, GroupRateRow
from experiments.statistics.tally import Tally
from experiments.statistics.verdicts import UNFAIR, verdict
from sim.interface.strategy import Player
from sim.rulefiles.defaults import changed
from sim.rulefiles.provenance import with_source
from sim.rules.columns import Choice, Column, Number, Whole
from sim.rules.columns import Flag as YesOrNo
from sim.rules.schema import STAND_IN
from sim.support.errors import InputError
from strategies.catalog import strategies_of, tunable
from strategies.search import make_search, search_defaults
from strategies.specs import parse_spec

RULING, NUMBER, PLAYERS = "ruling", "stand-in number", "players"
_SUCCESS = ("outcome", "success")
_BASELINE_FACTOR = 10
_TUNING_GENERATIONS = 4
_LEAST_SHIFT = 0.25
"""Of the tolerance. A smaller shift that changes no verdict is not worth a look at the rulebook."""


class Shift(Bounds):
    kind: str
    unknown: str
    scenario: str
    group: str
    name: str
    win_rate: float
    shift: float
    real: bool
    becomes: str | None
    blurred: bool
    """Too few games to see a shift as wide as the whole band."""


@dataclass(frozen=True)
class Dependence:
    rate: GroupRateRow
    changed_by: list[Shift]
    """The largest first."""

    @property
    def unknowns(self) -> list[str]:
        return list(dict.fromkeys(shift["unknown"] for shift in self.changed_by))

    @property
    def status(self) -> str:
        is_settled = self.rate["verdict"] in ("fair", *UNFAIR)
        return "depends" if self.changed_by else "holds" if is_settled else "undecided"


@dataclass(frozen=True)
class Unknown:
    largest: Shift
    verdicts_changed: int
    matters: bool

    @property
    def is_rule(self) -> bool:
        return self.largest["kind"] != PLAYERS


@dataclass(kw_only=True)
class SensitivityResult(Result):
    verdicts: list[Dependence]
    unknowns: list[Unknown]
    shifts: list[Shift]


@dataclass(frozen=True)
class _Scenario:
    kind: str
    unknown: str
    name: str
    plan: Plan


def _nudged(column: Column, value: Any, sign: int) -> Any:
    """A tenth up or down, and at least 1, within the column's limits."""
    assert isinstance(column, Number)
    if isinstance(value, tuple):
        return tuple(_nudged(column, item, sign) if item else item for item in value)
    step = max(1, round(abs(value) / 10)) if isinstance(column, Whole) else abs(value) / 10
    return min(max(value + sign * step, column.low), column.high)


def _rule_changes(plan: Plan) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    ruleset = plan.ruleset
    stand_ins, unused = (
        with_source(plan.game, ruleset, plan.count, STAND_IN),
        set(plan.game.unused(ruleset, plan.count)),
    )
    for name, setting in ruleset.declared_settings.items():
        column, value = setting.column, ruleset[name]
        if name in unused or not (setting.ruling or name in stand_ins):
            continue
        if isinstance(column, Number):
            others = [_nudged(column, value, sign) for sign in (-1, 1)]
        else:
            others = list(column.choices) if isinstance(column, Choice) else [not value] * isinstance(column, YesOrNo)
        for other in others:
            yield RULING if setting.ruling else NUMBER, name, f"{name}={column.show(other)}", {name: other}
    values, own_cells = ruleset.values(), {knob.key for knob in plan.game.knobs(ruleset) if knob.character}
    for table in ruleset.declared_tables.values():
        rows = {f"{table.name}.{table.row_name(row)}": row for row in ruleset.tables[table.name]}
        for column in table.columns[table.key_columns :]:
            cells = [
                f"{key}.{column.name}"
                for key, row in rows.items()
                if key in stand_ins
                and isinstance(column, Number)
                and ruleset.source_of(table.name, row, column.name) == STAND_IN
            ]
            for sign, direction in ((-1, "down"), (1, "up")):
                nudged = {cell: _nudged(column, values[cell], sign) for cell in cells}
                whole = f"{table.name}.*.{column.name}"
                yield NUMBER, whole, f"{whole} {direction}", {cell: nudged[cell] for cell in cells if values[cell]}
                for cell in (cell for cell in cells if cell in own_cells):
                    yield NUMBER, cell, f"{cell}={column.show(nudged[cell])}", {cell: nudged[cell]}


@dataclass(frozen=True, kw_only=True)
class Sensitivity(Experiment):
    """Test the verdicts against rulings, stand-ins and other players.

    Example: bitbalance sensitivity hackers
    """

    kind = "sensitivity"
    games: Annotated[int | None, games_flag("Games for each scenario.")] = None
    search_games: Annotated[int | None, Flag("Games for the table of search; 0 skips it.", within=(0, 10**9))] = None

    def check(self) -> None:
        super().check()
        if self.search_games and self.plans[0].searches:
            raise InputError("This table searches already, so no search is added: use --games, not --search-games.")

    def _all_play(self, plan: Plan, player: Player) -> Plan:
        """Each place keeps its bans."""
        free = replace(player, forbidden=())
        return plan.but(players=tuple(denied(free, seated.forbidden) for seated in plan.players))

    def _scenarios(self, plan: Plan, workers: Workers, games: int) -> Iterator[_Scenario]:
        for kind, unknown, name, changes in _rule_changes(plan):
            # A nudge may break a rule, such as a deck's size.
            with contextlib.suppress(InputError):
                ruleset = changed(plan.ruleset, changes)
                if ruleset.identity() != plan.ruleset.identity():
                    yield _Scenario(kind, unknown, name, self.plan_for(plan.count, ruleset))
        for name, strategy in strategies_of(self.source).items():
            if strategy.script and [name] != plan.labels:
                yield _Scenario(
                    PLAYERS,
                    "the players' strategy",
                    f"all play {name}",
                    self._all_play(plan, parse_spec(self.source, name)),
                )
        first = plan.players[0]
        if tunable(first.strategy) and plan.match.cast.pool and not (first.search or first.learned):
            tuning_games = min(max(games // 4, 1), default_games(plan))
            tuned = optimise_by_character(Arena(workers, [plan]), first, tuning_games, _TUNING_GENERATIONS)
            name = "players tuned for their character"
            yield _Scenario(PLAYERS, name, name, self._all_play(plan, tuned))

    def perform_one(self, plan: Plan, workers: Workers, folder: Path) -> SensitivityResult:
        games = self.games_or(plan, plan.games_within(2.5e6, 1000, 20_000))
        (baseline,) = measure(workers, [plan.reseeded("baseline")], games * _BASELINE_FACTOR, "Playing the baseline")
        scenarios = list(self._scenarios(plan, workers, games))
        # The scenarios share their games, and so their luck. The unchanged rules on those games show which is which.
        plans = [plan, *(scenario.plan for scenario in scenarios)]
        control, *tallies = measure(workers, plans, games, f"Trying {len(scenarios)} scenarios")
        if self.search_games != 0 and not plan.searches:
            budget = max(search_defaults(plan.game)["budget"] // 4, 2)
            searcher = replace(plan.players[0], search=make_search(plan.game, {"budget": budget}))
            table = self._all_play(plan, searcher)
            scenarios.append(
                _Scenario(
                    PLAYERS, unused_name("search", plan.ruleset.settings), f"all play search:budget={budget:g}", table
                )
            )
            search_games = self.search_games or min(games, table.games_within(3e8, 50, games))
            tallies += measure(workers, [table], search_games, "Trying search")
        judged = baseline.group_rows(
            ("character",) if baseline.cooperative else ("character", "seat", "team"), self.band
        )
        watched = [(row["group"], row["name"]) for row in judged] + [_SUCCESS] * baseline.cooperative
        z = z_for(len(scenarios) * len(watched))
        shifts = [
            self._shift(scenario, baseline, tally, control, (group, name), z)
            for scenario, tally in zip(scenarios, tallies, strict=True)
            for group, name in watched
            if name in tally.names(group)
        ]
        return SensitivityResult(
            verdicts=[_dependence(row, shifts) for row in judged],
            unknowns=_unknowns(shifts, _LEAST_SHIFT * self.band * baseline.even),
            shifts=shifts,
            obstacles=baseline.obstacles(self.band),
        )

    def _shift(
        self, scenario: _Scenario, baseline: Tally, tally: Tally, control: Tally, rate: tuple[str, str], z: float
    ) -> Shift:
        group, name = rate
        before, after = baseline.ratio(group, name), tally.ratio(group, name)
        # What moves everyone alike is a change of the success rate, or of a team's, and no one's own.
        common = 0.0 if rate == _SUCCESS else tally.fair_for(group) - baseline.fair_for(group)
        shift = Estimate(after.value - before.value - common, math.sqrt(before.variance + after.variance))
        if tally.is_like(control, [group]):
            after, shift = before, Estimate(0.0, 0.0)
        zones = [
            verdict(ratio.value, ratio.value, own.fair_for(group), self.band, own.obstacle(group, self.band))
            for own, ratio in ((baseline, before), (tally, after))
        ]
        is_real = abs(shift.value) > 1e-9 and shift.differs_from(0, z)
        return {
            "kind": scenario.kind,
            "unknown": scenario.unknown,
            "scenario": scenario.name,
            "group": group,
            "name": name,
            "win_rate": after.value,
            "shift": shift.value,
            **shift.bounds(),
            "real": is_real,
            "becomes": zones[1] if zones[0] != zones[1] and is_real and rate != _SUCCESS else None,
            "blurred": Z95 * shift.error > 2 * self.band * tally.even,
        }


def _dependence(row: GroupRateRow, shifts: Sequence[Shift]) -> Dependence:
    own = [s for s in shifts if (s["group"], s["name"]) == (row["group"], row["name"]) and s["becomes"]]
    return Dependence(row, sorted(own, key=lambda shift: -abs(shift["shift"])))


def _unknowns(shifts: Sequence[Shift], least: float) -> list[Unknown]:
    found = []
    for name in dict.fromkeys(shift["unknown"] for shift in shifts):
        own = [shift for shift in shifts if shift["unknown"] == name]
        largest = max(own, key=lambda shift: (shift["real"], abs(shift["shift"])))
        flips = len({(shift["group"], shift["name"]) for shift in own if shift["becomes"]})
        found.append(Unknown(largest, flips, bool(flips) or (largest["real"] and abs(largest["shift"]) >= least)))
    return sorted(found, key=lambda u: (not u.matters, -u.verdicts_changed, -abs(u.largest["shift"])))
