"""`compare`: a baseline and its variants on the same game numbers."""

import functools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, TypedDict

from experiments.analysis.gaps import gap_rows
from experiments.analysis.measuring import measure_paired
from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import Options, assignments, listed, typed, unused_name
from experiments.planning.plan import Plan
from experiments.result import Result
from experiments.statistics.estimates import z_for
from experiments.statistics.rows import Bounds, GapRow, VariantRateRow
from experiments.statistics.tally import GROUPS, Tally, shortfall, worst_gap
from experiments.storage.manifest import MANIFEST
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


class Difference(Bounds):
    variant: str
    measure: str
    name: str
    before: float
    after: float
    difference: float
    moved: bool
    players: int


class Pairing(TypedDict):
    """How many games of each side independent runs would need for intervals as narrow."""

    variant: str
    games: int
    unpaired_games: int | None
    games_saved: int | None
    players: int


class VariantGapRow(GapRow):
    variant: str


@dataclass(frozen=True)
class Effect:
    """What one variant does at one player count."""

    variant: str
    players: int
    differences: list[Difference]
    pairing: Pairing | None
    outliers: tuple[tuple[str, float], tuple[str, float]] | None
    """The character furthest from fair, with its gap, before and after: where another one is now, outside the band."""


@dataclass(kw_only=True)
class CompareResult(Result):
    variants: list[str]
    games: int
    rates: list[VariantRateRow]
    effects: list[Effect]
    player_counts: list[VariantGapRow]
    changes: list[dict[str, str]] = field(default_factory=list)
    """`variant`, `change`, `key`, `before` and `after`."""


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
        options = {name: arm.ruleset.identity() if arm.source == self.source else arm.key for name, arm in arms}
        return super().identity() | {"options": options}

    def perform(self, workers: Workers, folder: Path) -> CompareResult:
        asked = [self._play(plan, workers, self.half_interval) for plan in self.plans]
        others = []
        for plan in self.other_counts() if self.players is None else ():
            try:
                self._arms(plan)
            except InputError:
                continue
            others.append(self._play(plan, workers, None, max(asked[0][0].games // 4, 2)))
        result = comparison(list(self.variants), asked, others, self.band)
        result.precision_reached = shortfall([tally for arms in asked for tally in arms], self.half_interval)
        for name, (options, rules) in self.variants.items():
            files = [Path(source).name for source in (self.source, options.source)]
            code = [{"change": "changed", "key": "the game's file", "before": files[0], "after": files[1]}]
            rows = code * (options.source != self.source) + differences(self.ruleset, rules)
            result.changes += [{"variant": name, **row} for row in rows]
        result.context = self.context([arm for plan in self.plans for arm in reversed(self._arms(plan))])
        return result

    def _play(self, plan: Plan, workers: Workers, precision: float | None, games: int = 0) -> list[Tally]:
        games = games or self.cap_or(default_games(plan))
        return measure_paired(workers, self._arms(plan), games, f"Comparing, {plan.count} players", precision)


Arms = Sequence[Tally]
"""At one player count, the baseline's tally and then each variant's, with its cross sums."""


def comparison(variants: Sequence[str], asked: Sequence[Arms], others: Sequence[Arms], band: float) -> CompareResult:
    """The `others` are only looked at for a gap that grows."""
    gaps: list[VariantGapRow] = [
        {"variant": name, **row}
        for arms in (*asked, *others)
        for name, tally in zip(variants, arms[1:], strict=True)
        for row in gap_rows(arms[0], tally, band)
    ]
    played = [(name, tally) for arms in asked for name, tally in zip((BASELINE, *variants), arms, strict=True)]
    return CompareResult(
        variants=list(variants),
        games=asked[0][0].games,
        rates=[{"variant": name, **row} for name, tally in played for row in tally.group_rows(GROUPS, band)],
        effects=[
            _effect(arms[0], tally, name, len(variants), band)
            for arms in asked
            for name, tally in zip(variants, arms[1:], strict=True)
        ],
        player_counts=sorted(gaps, key=lambda row: row["players"]),
        obstacles=[replace(found, where=name) for name, tally in played for found in tally.obstacles(band)],
    )


def _effect(baseline: Tally, tally: Tally, variant: str, variants: int, band: float) -> Effect:
    before, after, outliers = worst_gap(baseline, "character"), worst_gap(tally, "character"), None
    if before and after and before[0] != after[0] and abs(after[1]) > band * tally.fair:
        outliers = before, after
    pairing = _pairing(baseline, tally, variant) if tally.names("cross") else None
    return Effect(variant, tally.seats, list(_difference_rows(baseline, tally, variant, variants)), pairing, outliers)


def _difference_rows(baseline: Tally, tally: Tally, variant: str, variants: int) -> Iterator[Difference]:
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
            "difference": difference.value,
            **difference.bounds(),
            "moved": abs(difference.value) > 1e-12 and difference.differs_from(0, z_for(len(names) * variants)),
            "players": tally.seats,
        }


def _pairing(baseline: Tally, tally: Tally, variant: str) -> Pairing:
    names = [(group, name) for group in ("seat", "character") for name in tally.shared_names(baseline, group)]
    unpaired = sum(baseline.ratio(*name).variance + tally.ratio(*name).variance for name in names)
    paired = sum(tally.difference(baseline, *name).error ** 2 for name in names)
    needed = round(tally.games * unpaired / paired) if 0 < paired < float("inf") else None
    saved = needed and max(needed - tally.games, 0)
    return Pairing(variant=variant, games=tally.games, unpaired_games=needed, games_saved=saved, players=tally.seats)
