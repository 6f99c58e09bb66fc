"""`compare`: a baseline and its variants on the same game numbers."""

import functools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from experiments.analysis.measuring import measure_paired
from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import assignments, listed, typed, unused_name
from experiments.planning.plan import Plan
from experiments.statistics.estimates import z_for
from experiments.statistics.tally import GROUPS, Tally, worst_gap
from experiments.storage.study import Row, Study, from_to, merged, percent, points, who
from experiments.studies.run import default_games
from sim.rulefiles.loading import load_rules
from sim.rulefiles.provenance import differences
from sim.rules.ruleset import RuleSet
from sim.support.errors import InputError

BASELINE = "baseline"
_NEXT_CHANGE = re.compile(r"(?:^|[,;]\s*|\s+)([\w-]+(?:\.[^=,;]+\.\w+)?)=")
_MEASURES = {
    **{group: f"{group}_win_rate" for group in GROUPS},
    "outcome": "outcome_rate",
    "game": "game_mean",
    "player": "player_mean",
}


def split_changes(text: str) -> dict[str, str]:
    """`a=1,b=2`. A value may itself hold commas and spaces."""
    before, *pieces = _NEXT_CHANGE.split(text.strip())
    if before or not pieces:
        return assignments(text)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


@dataclass(frozen=True, kw_only=True)
class Compare(Experiment):
    """Show what a change does, on the same game numbers.

    Example: bitbalance compare empire --variant characters.Robert.storage=3
    """

    kind = "compare"
    games: Annotated[int | None, games_flag("Games for each side.  [default: 100000]")] = None
    variant: Annotated[Any, Flag("KEY=VALUE,KEY=VALUE or a rule file. Repeat for more.", "CHANGES")] = field(
        default=(), kw_only=False
    )

    @functools.cached_property
    def variants(self) -> dict[str, RuleSet]:
        if not listed(self.variant):
            raise InputError("compare needs at least one --variant: KEY=VALUE changes, or a rule file.")
        variants: dict[str, RuleSet] = {}
        for variant in listed(self.variant):
            variants[unused_name(typed(variant), [BASELINE, *variants])] = self._rules_of(variant)
        return variants

    def _rules_of(self, variant: Any) -> RuleSet:
        is_source = isinstance(variant, Mapping | os.PathLike) or (
            isinstance(variant, str) and ("=" not in variant or os.path.exists(variant))
        )
        changes = {} if is_source else split_changes(variant) if isinstance(variant, str) else assignments(variant)
        return load_rules(self.definition, [variant] if is_source else [], changes, base=self.ruleset)

    def _arms(self, plan: Plan) -> list[Plan]:
        return [plan, *(self.plan_for(plan.count, ruleset) for ruleset in self.variants.values())]

    def all_plans(self) -> list[Plan]:
        return [arm for plan in self.plans for arm in self._arms(plan)]

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"options": {name: rules.digest() for name, rules in self.variants.items()}}

    def perform(self, workers: Workers, folder: Path) -> Study:
        asked = [self._play(plan, workers, self.half_interval) for plan in self.plans]
        others = []
        for plan in self.other_counts() if self.players is None else ():
            try:
                self._arms(plan)
            except InputError:
                continue
            others.append(self._play(plan, workers, None, max(asked[0][0].games // 4, 2)))
        study = merged([self._describe(tallies) for tallies in asked], self.counts)
        rows = [row for tallies in asked + others for row in self._count_rows(tallies)]
        study.tables["player_counts"] = sorted(rows, key=lambda row: row["players"])
        study.findings += [
            f"{row['variant']}: {worse_words(row)}" for row in study.tables["player_counts"] if row["worse"]
        ]
        study.tables["changes"] = [
            {"variant": name, **row}
            for name, rules in self.variants.items()
            for row in differences(self.ruleset, rules)
        ]
        study.facts = {"games": asked[0][0].games, "variants": list(self.variants)}
        study.context = self.context([arm for plan in self.plans for arm in reversed(self._arms(plan))])
        return study

    def _play(self, plan: Plan, workers: Workers, precision: float | None, games: int = 0) -> list[Tally]:
        games = games or self.cap_or(default_games(plan))
        return measure_paired(workers, self._arms(plan), games, f"Comparing, {plan.count} players", precision)

    def _describe(self, tallies: Sequence[Tally]) -> Study:
        baseline, study = tallies[0], Study(self.kind, tables={"rates": [], "differences": [], "pairing": []})
        for name, tally in zip((BASELINE, *self.variants), tallies, strict=True):
            for group in GROUPS:
                rows = tally.rate_rows(group, self.band)
                study.tables["rates"] += [{"variant": name, "group": group, "guessed": False, **row} for row in rows]
        for name, tally in zip(self.variants, tallies[1:], strict=True):
            rows = list(_difference_rows(baseline, tally, name, len(self.variants)))
            study.tables["differences"] += rows
            study.tables["pairing"].append(_pairing_row(baseline, tally, name))
            study.findings += _movement(name, rows)
            before, after = worst_gap(baseline, "character"), worst_gap(tally, "character")
            if before and after and before[0] != after[0] and abs(after[1]) > self.band * tally.fair:
                study.findings.append(
                    f"{name}: the character furthest from fair is now {after[0]} ({points(after[1], '+')}), "
                    f"not {before[0]} ({points(before[1], '+')})."
                )
        return study

    def _count_rows(self, tallies: Sequence[Tally]) -> Iterator[Row]:
        for name, tally in zip(self.variants, tallies[1:], strict=True):
            for row in gap_rows(tallies[0], tally, self.band):
                yield {"variant": name, **row}


def gap_rows(baseline: Tally, tally: Tally, tolerance: float) -> Iterator[Row]:
    """The largest gaps before and after. Worse means outside the band, and larger beyond doubt."""
    for group in ("seat", "character"):
        before, after = worst_gap(baseline, group), worst_gap(tally, group)
        if before and after:
            error = (baseline.ratio(group, before[0]).variance + tally.ratio(group, after[0]).variance) ** 0.5
            grown = abs(after[1]) - abs(before[1]) > z_for(len(tally.names(group))) * error
            yield {
                "players": tally.seats,
                "group": group,
                "worst_before": before[0],
                "gap_before": abs(before[1]),
                "worst_after": after[0],
                "gap_after": abs(after[1]),
                "worse": grown and abs(after[1]) > tolerance * tally.fair,
            }


def worse_words(row: Row) -> str:
    grows = f"the largest {row['group']} gap grows {from_to(row['gap_before'], row['gap_after'])}"
    return f"the {row['players']}-player game gets less fair: {grows} ({who(row['group'], row['worst_after'])})."


def _difference_rows(baseline: Tally, tally: Tally, variant: str, variants: int) -> Iterator[Row]:
    names = [(measure, name) for measure in _MEASURES for name in tally.shared_names(baseline, measure)]
    for measure, name in names:
        difference = tally.difference(baseline, measure, name)
        yield {
            "variant": variant,
            "measure": _MEASURES[measure],
            "name": name,
            "before": baseline.ratio(measure, name).value,
            "after": tally.ratio(measure, name).value,
            **difference.row("difference"),
            "moved": abs(difference.value) > 1e-12 and difference.differs_from(0, z_for(len(names) * variants)),
        }


def _pairing_row(baseline: Tally, tally: Tally, variant: str) -> Row:
    """How many games of each side independent runs would need for intervals as narrow."""
    names = [(group, name) for group in ("seat", "character") for name in tally.shared_names(baseline, group)]
    unpaired = sum(baseline.ratio(*name).variance + tally.ratio(*name).variance for name in names)
    paired = sum(tally.difference(baseline, *name).error ** 2 for name in names)
    needed = round(tally.games * unpaired / paired) if 0 < paired < float("inf") else None
    saved = needed and max(needed - tally.games, 0)
    return {"variant": variant, "games": tally.games, "unpaired_games": needed, "games_saved": saved}


def _movement(variant: str, rows: Sequence[Row]) -> list[str]:
    moved = [row for row in rows if row["moved"]]
    if not moved:
        is_same = all(row["difference"] == 0 for row in rows)
        return [f"{variant}: {'every measure came out the same' if is_same else 'nothing moved beyond chance'}."]
    rates = sorted((row for row in moved if row["measure"].endswith("rate")), key=lambda row: -abs(row["difference"]))
    means = [row for row in moved if row["measure"].endswith("mean")]
    means.sort(key=lambda row: (row["name"] != "decisions", -abs(row["difference"]) / (abs(row["before"]) or 1)))
    lines = []
    for row in rates[:5]:
        group = row["measure"].partition("_")[0]
        subject = f"the share of {row['name']} games" if group == "outcome" else f"{who(group, row['name'])}'s win rate"
        moves = f"{'rises' if row['difference'] > 0 else 'falls'} by {points(abs(row['difference']))}"
        lines.append(f"{variant}: {subject} {moves}, from {percent(row['before'])} to {percent(row['after'])}.")
    if not any(row["measure"].endswith("win_rate") for row in rates):
        lines.append(f"{variant}: no win rate moved beyond chance.")
    if means:
        told = "; ".join(f"{row['name']} {row['before']:.4g} → {row['after']:.4g}" for row in means[:4])
        lines.append(f"{variant}: on average, {told}.")
    return lines
