"""`compare`: a baseline and its variants on the same game numbers."""

import functools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from experiments.analysis.measuring import measure_paired
from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import Options, assignments, listed, typed, unused_name
from experiments.planning.plan import Plan
from experiments.statistics.estimates import z_for
from experiments.statistics.tally import GROUPS, Tally, worst_gap
from experiments.storage.manifest import MANIFEST
from experiments.storage.study import Row, Study, from_to, merged, percent, points, who
from experiments.studies.run import default_games
from sim.catalog import is_file
from sim.rulefiles.loading import load_rules
from sim.rulefiles.provenance import differences
from sim.rules.ruleset import RuleSet
from sim.support.errors import InputError
from sim.support.files import user_path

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
    """Show what a change does, on the same game numbers. GAME and the variants may also be stored runs.

    Example: bitbalance compare empire --variant characters.Robert.storage=3
    """

    kind = "compare"
    games: Annotated[int | None, games_flag("Games for each side.  [default: 100000]")] = None
    variant: Annotated[Any, Flag("KEY=VALUE,..., a rule file or a game's .py. Repeat for more.", "CHANGES")] = field(
        default=(), kw_only=False
    )

    @functools.cached_property
    def variants(self) -> dict[str, tuple[Options, RuleSet]]:
        """For each, the options that name its game, and its rules."""
        if not listed(self.variant):
            raise InputError("compare needs at least one --variant: KEY=VALUE changes, a rule file or a game's file.")
        variants: dict[str, tuple[Options, RuleSet]] = {}
        for variant in listed(self.variant):
            variants[unused_name(typed(variant), [BASELINE, *variants])] = self._variant(variant)
        return variants

    def _variant(self, variant: Any) -> tuple[Options, RuleSet]:
        is_source = isinstance(variant, Mapping | os.PathLike) or (
            isinstance(variant, str) and ("=" not in variant or os.path.exists(variant))
        )
        if is_source and not isinstance(variant, Mapping):
            if is_file(os.fspath(variant)):
                version = replace(self, game=variant, players=self.counts)
                return version, version.ruleset
            if (user_path(variant) / MANIFEST).exists():
                raise InputError(f"{os.fspath(variant)} holds stored results. Compare it with another stored run.")
        changes = {} if is_source else split_changes(variant) if isinstance(variant, str) else assignments(variant)
        return self, load_rules(self.definition, [variant] if is_source else [], changes, base=self.ruleset)

    def _arms(self, plan: Plan) -> list[Plan]:
        return [plan, *(options.plan_for(plan.count, ruleset) for options, ruleset in self.variants.values())]

    def all_plans(self) -> list[Plan]:
        return [arm for plan in self.plans for arm in self._arms(plan)]

    def identity(self) -> dict[str, Any]:
        arms = zip(self.variants, self._arms(self.plans[0])[1:], strict=True)
        options = {name: arm.ruleset.digest() if arm.source == self.source else arm.key for name, arm in arms}
        return super().identity() | {"options": options}

    def perform(self, workers: Workers, folder: Path) -> Study:
        asked = [self._play(plan, workers, self.half_interval) for plan in self.plans]
        others = []
        for plan in self.other_counts() if self.players is None else ():
            try:
                self._arms(plan)
            except InputError:
                continue
            others.append(self._play(plan, workers, None, max(asked[0][0].games // 4, 2)))
        study = comparison(list(self.variants), asked, others, self.band)
        study.tables["changes"] = []
        for name, (options, rules) in self.variants.items():
            files = [Path(source).name for source in (self.source, options.source)]
            code = [{"change": "changed", "key": "the game's file", "before": files[0], "after": files[1]}]
            rows = code * (options.source != self.source) + differences(self.ruleset, rules)
            study.tables["changes"] += [{"variant": name, **row} for row in rows]
        study.context = self.context([arm for plan in self.plans for arm in reversed(self._arms(plan))])
        return study

    def _play(self, plan: Plan, workers: Workers, precision: float | None, games: int = 0) -> list[Tally]:
        games = games or self.cap_or(default_games(plan))
        return measure_paired(workers, self._arms(plan), games, f"Comparing, {plan.count} players", precision)


Arms = Sequence[Tally]
"""At one player count, the baseline's tally and then each variant's, with its cross sums."""


def comparison(variants: Sequence[str], asked: Sequence[Arms], others: Sequence[Arms], band: float) -> Study:
    """The `others` are only looked at for a gap that grows."""
    study = merged([_describe(variants, arms, band) for arms in asked], [arms[0].seats for arms in asked])
    rows = [
        {"variant": name, **row}
        for arms in (*asked, *others)
        for name, tally in zip(variants, arms[1:], strict=True)
        for row in gap_rows(arms[0], tally, band)
    ]
    study.tables["player_counts"] = sorted(rows, key=lambda row: row["players"])
    study.findings += [f"{row['variant']}: {worse_words(row)}" for row in study.tables["player_counts"] if row["worse"]]
    study.facts = {"games": asked[0][0].games, "variants": list(variants)}
    return study


def _describe(variants: Sequence[str], arms: Arms, band: float) -> Study:
    baseline, study = arms[0], Study(Compare.kind, tables={"rates": [], "differences": [], "pairing": []})
    for name, tally in zip((BASELINE, *variants), arms, strict=True):
        for group in GROUPS:
            rows = tally.rate_rows(group, band)
            study.tables["rates"] += [{"variant": name, "group": group, "guessed": False, **row} for row in rows]
    for name, tally in zip(variants, arms[1:], strict=True):
        rows = list(_difference_rows(baseline, tally, name, len(variants)))
        study.tables["differences"] += rows
        if tally.names("cross"):
            study.tables["pairing"].append(_pairing_row(baseline, tally, name))
        study.findings += _movement(name, rows)
        before, after = worst_gap(baseline, "character"), worst_gap(tally, "character")
        if before and after and before[0] != after[0] and abs(after[1]) > band * tally.fair:
            study.findings.append(
                f"{name}: the character furthest from fair is now {after[0]} ({points(after[1], '+')}), "
                f"not {before[0]} ({points(before[1], '+')})."
            )
    return study


def gap_rows(baseline: Tally, tally: Tally, tolerance: float) -> Iterator[Row]:
    """The largest gaps before and after. Worse means outside the band, and larger beyond doubt."""
    for group in ("seat", "character", "team"):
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
                "worse": grown and abs(after[1]) > tolerance * tally.fair_for(group),
            }


def worse_words(row: Row) -> str:
    grows = f"the largest {row['group']} gap grows {from_to(row['gap_before'], row['gap_after'])}"
    return f"the {row['players']}-player game gets less fair: {grows} ({who(row['group'], row['worst_after'])})."


def _difference_rows(baseline: Tally, tally: Tally, variant: str, variants: int) -> Iterator[Row]:
    names = [(measure, name) for measure in _MEASURES for name in tally.shared_names(baseline, measure)]
    # Where the players win together, a seat's rate is the success rate over again.
    names = [(measure, name) for measure, name in names if not (measure == "seat" and tally.cooperative)]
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
    # Where the players win together, every other rate follows the success rate.
    rates = [row for row in rates if (row["measure"], row["name"]) == ("outcome_rate", "success")] or rates
    lines = []
    for row in rates[:5]:
        group = row["measure"].partition("_")[0]
        subject = f"the share of {row['name']} games" if group == "outcome" else f"{who(group, row['name'])}'s win rate"
        subject = "the success rate" if (group, row["name"]) == ("outcome", "success") else subject
        moves = f"{'rises' if row['difference'] > 0 else 'falls'} by {points(abs(row['difference']))}"
        lines.append(f"{variant}: {subject} {moves}, from {percent(row['before'])} to {percent(row['after'])}.")
    if not any(row["measure"].endswith("win_rate") or row["name"] == "success" for row in rates):
        lines.append(f"{variant}: no win rate moved beyond chance.")
    if means:
        told = "; ".join(f"{row['name']} {row['before']:.4g} → {row['after']:.4g}" for row in means[:4])
        lines.append(f"{variant}: on average, {told}.")
    return lines
