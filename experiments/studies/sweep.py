"""`sweep`: the game at every point of a grid of values."""

import functools
import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from experiments.analysis.measuring import measure, measure_paired
from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.planning.flags import Changes, Flag, games_flag, whole_number
from experiments.planning.options import assignments
from experiments.planning.plan import Plan
from experiments.statistics.tally import GROUPS, Tally, worst_gap
from experiments.storage.study import Row, Study
from sim.rulefiles.defaults import changed
from sim.rulefiles.draft import resolve_key
from sim.support.errors import InputError, fold, pick, quote
from strategies.specs import parameter_names, with_values

MAX_POINTS = 2000
PLAYERS = "players"
_NUMBER = r"\s*(-?[0-9]{1,9}(?:\.[0-9]{1,9})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.|:){_NUMBER}(?:(?:\.\.|:){_NUMBER})?")
_DEFAULT_DECISIONS = 6e8


def expand(values: Any) -> list[Any]:
    """`1,2,5`, `1..10` or `0..100:25`, ends included; or a Python list or range."""
    if not isinstance(values, str):
        found = list(itertools.islice(values, MAX_POINTS + 1)) if hasattr(values, "__iter__") else [values]
        return [item.item() if hasattr(item, "item") else item for item in found]
    found = []
    for item in filter(str.strip, values.split(",")):
        if bounds := _RANGE.fullmatch(item):
            low, high, step = (float(number or 1) for number in bounds.groups())
            if step <= 0 or high < low or (high - low) / step + len(found) > MAX_POINTS:
                raise InputError(f"The range {quote(item)} must rise, by a positive step, in under {MAX_POINTS} steps.")
            steps = [round(low + index * step, 9) for index in range(int((high - low) / step + 1e-9) + 1)]
            found += [int(number) if number.is_integer() else number for number in steps]
        else:
            found.append(item.strip())
    return found


@dataclass(frozen=True, kw_only=True)
class Sweep(Experiment):
    """Play a range of values and find the fair ones.

    Example: bitbalance sweep empire --vary characters.Carl.storage=1..5
    """

    kind = "sweep"
    games: Annotated[int | None, games_flag("Games for each point.")] = None
    vary: Annotated[
        Changes, Flag("A setting, a cell, players or strategy.PARAM, over 1,2,5 or 1..10 or 0..100:25.", "KEY=VALUES")
    ] = field(default=(), kw_only=False)

    @functools.cached_property
    def axes(self) -> dict[str, list[Any]]:
        axes = {self._axis_name(key): expand(values) for key, values in assignments(self.vary).items()}
        if not axes or not all(axes.values()):
            raise InputError("sweep needs at least one --vary KEY=VALUES, such as KEY=1,2,3 or KEY=10..50:5.")
        if len(self.counts) > 1:
            axes.setdefault(PLAYERS, list(self.counts))
        if math.prod(map(len, axes.values())) > MAX_POINTS:
            raise InputError(f"This sweep has more than {MAX_POINTS} points.")
        return axes

    def _axis_name(self, key: str) -> str:
        """A strategy's parameter is `strategy.NAME`, and belongs to the first player."""
        if fold(key) == PLAYERS:
            return PLAYERS
        player = self.plans[0].players[0]
        owner, _, name = key.replace(":", ".").rpartition(".")
        if fold(owner) in ("strategy", fold(player.label), fold(player.strategy.name)):
            return f"strategy.{pick(name, parameter_names(player), f'parameter of {player.label}')}"
        if key in parameter_names(player) and key not in self.ruleset.settings:
            return f"strategy.{key}"
        return resolve_key(self.ruleset, key)

    @functools.cached_property
    def grid(self) -> list[tuple[Row, Plan]]:
        points = itertools.product(*self.axes.values())
        return [self._at(dict(zip(self.axes, values, strict=True))) for values in points]

    def _at(self, point: Mapping[str, Any]) -> tuple[Row, Plan]:
        """The point with its values as parsed, and its plan."""
        params = {key.partition(".")[2]: value for key, value in point.items() if key.startswith("strategy.")}
        cells = {key: value for key, value in point.items() if key != PLAYERS and not key.startswith("strategy.")}
        count = point.get(PLAYERS, self.counts[0])
        count = whole_number(PLAYERS, int(count) if str(count).isdecimal() else count, 0, 99)
        plan = self.plan_for(count, changed(self.ruleset, cells))
        values = plan.ruleset.values() if cells else {}
        parsed = {PLAYERS: count} | {key: values.get(key, value) for key, value in cells.items()}
        if params:
            player = with_values(self.source, plan.players[0], params, "--vary")
            plan = plan.with_lone(replace(player, label=f"{player.label} (varied)"))
            parsed |= {f"strategy.{name}": (player.search or player).values[name] for name in params}
        plain = {key: " ".join(map(str, v)) if isinstance(v := parsed[key], tuple) else v for key in point}
        return plain, plan

    def all_plans(self) -> list[Plan]:
        return [plan for _, plan in self.grid]

    def perform(self, workers: Workers, folder: Path) -> Study:
        plans = self.all_plans()
        games = self.cap_or(plans[0].games_within(_DEFAULT_DECISIONS / len(plans), 200, 50_000))
        if self.precision:
            tallies = [measure_paired(workers, [plan], games, "Sweeping", self.half_interval)[0] for plan in plans]
        else:
            tallies = measure(workers, plans, games, f"Sweeping {len(plans)} points")
        study = Study(self.kind, tables={"points": [], "rates": [], "measures": []}, facts={"keys": list(self.axes)})
        for (point, _), tally in zip(self.grid, tallies, strict=True):
            study.tables["points"] += [point | row for row in self._point_rows(tally)]
            for group in GROUPS:
                rows = tally.rate_rows(group, self.band)
                study.tables["rates"] += [point | {"group": group, "guessed": False} | row for row in rows]
            study.tables["measures"] += [point | row for row in tally.mean_rows()]
        study.findings = list(self._fair_values(study.tables["points"]))
        study.context = self.context(plans)
        return study

    def _point_rows(self, tally: Tally) -> Iterator[Row]:
        for group in GROUPS:
            if worst := worst_gap(tally, group):
                verdicts = {row["verdict"] for row in tally.rate_rows(group, self.band)}
                verdict = "unfair" if verdicts & {"strong", "weak"} else "fair" if verdicts == {"fair"} else "undecided"
                found = {"worst": worst[0], "gap": worst[1], "verdict": verdict}
                yield {"group": group, **found, "games": tally.games, "players": tally.seats}

    def _fair_values(self, rows: Sequence[Row]) -> Iterator[str]:
        def where(row: Row) -> str:
            return " and ".join(f"{key} = {row[key]}" for key in self.axes)

        for group, plural in zip(GROUPS, ("Seats", "Strategies", "Characters", "Teams"), strict=True):
            own = [row for row in rows if row["group"] == group]
            fair = [row for row in own if row["verdict"] == "fair"]
            if not own:
                continue
            best = min(own, key=lambda row: abs(row["gap"]))
            closest = f"{where(best)} comes closest, with a largest gap of {100 * abs(best['gap']):.1f} points"
            if len(fair) == len(own):
                yield f"{plural} are fair at every point."
            elif len(self.axes) == 1 and fair:
                (key,) = self.axes
                runs = [list(run) for is_fair, run in itertools.groupby(own, fair.__contains__) if is_fair]
                spans = [f"{run[0][key]}" + f" to {run[-1][key]}" * (len(run) > 1) for run in runs]
                yield f"{plural} are fair at {key} = {', '.join(spans)}."
            elif fair:
                yield f"{plural} are fair at {len(fair)} of {len(own)} points; {closest}."
            else:
                yield f"{plural} are not shown to be fair at any point; {closest}."
