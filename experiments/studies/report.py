"""`report GAME`: everything a designer sends to a publisher, with the findings first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

from experiments.analysis.drama import Drama, watch_drama
from experiments.analysis.measuring import measure
from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import Options
from experiments.planning.plan import Plan
from experiments.result import Result
from experiments.searches.tuning import LONE, alone, characters_at
from experiments.statistics.estimates import share_interval
from experiments.statistics.rows import Rate, RateRow
from experiments.statistics.verdicts import UNFAIR
from experiments.storage.runs import play_run
from experiments.studies.balance import TARGETS
from experiments.studies.impact import Impact, ImpactResult, ImpactRow
from experiments.studies.ladder import Ladder, LadderResult
from experiments.studies.run import RunResult, count_folder, summarise
from sim.support.errors import pick
from strategies.catalog import strategies_of
from strategies.specs import parse_spec

EFFORTS = {"quick": 0.1, "standard": 1.0, "deep": 10.0}
_RUN_DECISIONS, _PAIR_DECISIONS, _IMPACT_DECISIONS = 2.5e7, 1.5e6, 1.2e8
_MOST_FINDINGS = 7
_STALL_LIMIT, _TIE_LIMIT, _RUNAWAY_LIMIT = 0.01, 0.1, 0.6


@dataclass(frozen=True)
class Issue:
    severity: float
    """The gap as a share of the fair share, or something on a like scale."""
    command: str
    """For a closer look."""


@dataclass(frozen=True)
class Unfair(Issue):
    group: str
    worst: RateRow
    counts: list[int]


@dataclass(frozen=True)
class StrongCard(Issue):
    card: ImpactRow


@dataclass(frozen=True)
class IdleCards(Issue):
    verdict: str
    names: list[str]
    games: int


@dataclass(frozen=True)
class Unwon(Issue):
    """Many games are capped, or else tied."""

    capped: bool
    players: int
    games: int
    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Runaway(Issue):
    leader: Rate


class RouteRow(RateRow):
    strategy: str


@dataclass(kw_only=True)
class ReportResult(Result):
    effort: str
    runs: RunResult
    main_players: int
    """The count of the closer looks, which are the rest."""
    drama: Drama
    routes: list[RouteRow]
    impact: ImpactResult
    ladder: LadderResult | None
    issues: list[Issue]
    """The worst first."""


@dataclass(frozen=True, kw_only=True)
class Report(Experiment):
    """Write the full report on a game, or draw stored results. GAME may be a results folder, --out an .html file.

    Example: bitbalance report empire --effort quick
    """

    kind = "report"
    games: Annotated[int | None, games_flag("Games for each player count, and the most for any other part.")] = None
    effort: Annotated[str, Flag("How much to play.", "|".join(EFFORTS))] = "standard"

    @property
    def depth(self) -> str:
        return pick(self.effort, EFFORTS, "effort")

    def check(self) -> None:
        super().check()
        pick(self.effort, EFFORTS, "effort")

    def _games(self, plan: Plan, decisions: float) -> int:
        """`games` also caps every lesser part, so that a small number makes a quick report."""
        scale = EFFORTS[self.depth]
        return plan.games_within(decisions * scale, 2, int(self.games or 200_000 * scale))

    def _as(self, study: type[Experiment], **own: Any) -> Any:
        shared = {option.name: getattr(self, option.name) for option in fields(Options)}
        shared["precision"] = None
        return study(**shared | own)

    def perform(self, workers: Workers, folder: Path) -> ReportResult:
        main = next((plan for plan in self.plans if plan.count == self.definition.default_players), self.plans[-1])
        plans = sorted([*self.plans, *(self.other_counts() if self.players is None else ())], key=lambda p: p.count)
        runs = [
            play_run(
                plan,
                self.cap_or(self._games(plan, _RUN_DECISIONS)),
                count_folder(folder, plan.count),
                workers,
                self.half_interval,
                **self.noted(),
            )
            for plan in plans
        ]
        summary, played = summarise(runs, detailed=True), runs[plans.index(main)].tally
        drama = watch_drama(workers, main, min(self._games(main, _RUN_DECISIONS / 4), played.games))
        routes = list(self._routes(main, workers))
        spend = 30 * self.games if self.games else _IMPACT_DECISIONS * EFFORTS[self.depth] / main.cost
        impact = self._as(Impact, games=max(int(min(spend, 1e7)), 1)).perform_one(main, workers, folder)
        ladder = self._as(Ladder, games=self._games(main, _PAIR_DECISIONS), budgets=3 * (self.depth == "deep"))
        issues = [
            *(issue for group in TARGETS.values() for issue in self._unfair(group, summary, main.count)),
            *self._cards(impact.rows, main.count),
            *self._unwon(summary),
        ]
        if (leader := drama.halfway.get("leader")) and leader["low"] > played.fair + _RUNAWAY_LIMIT * (1 - played.fair):
            issues.append(Runaway(0.05, self._look("run", main.count), leader))
        return ReportResult(
            effort=self.depth,
            runs=summary,
            main_players=main.count,
            drama=drama,
            routes=routes,
            impact=impact,
            ladder=None if played.cooperative else ladder.perform_one(main, workers, folder),
            issues=sorted(issues, key=lambda issue: -issue.severity)[:_MOST_FINDINGS],
            obstacles=summary.obstacles,
            precision_reached=summary.precision_reached,
            context={name: value for name, value in summary.context.items() if name != "games_played"},
        )

    def _routes(self, plan: Plan, workers: Workers) -> Iterator[RouteRow]:
        """Each character on each script, alone against the usual table."""
        scripts = [name for name, strategy in strategies_of(self.source).items() if strategy.script]
        routes = [(name, script) for name in characters_at(plan) if plan.match.cast.pool for script in scripts]
        plans = [alone(plan, parse_spec(self.source, script), name) for name, script in routes]
        tallies = measure(workers, plans, self._games(plan, _PAIR_DECISIONS), "Trying each character on each route")
        for (name, script), tally in zip(routes, tallies, strict=True):
            yield {**tally.rate_row("strategy", LONE, self.band), "name": name, "strategy": script}

    def _look(self, command: str, count: int, **own: str) -> str:
        return self.suggestion(command, players=count, **own)

    def _cards(self, rows: Sequence[ImpactRow], count: int) -> Iterator[Issue]:
        cards, look = [row for row in rows if row["kind"] == "card"], self._look("impact", count)
        for row in [row for row in cards if row["verdict"] == "overpowered"][:2]:
            # A strong card that everyone or no one gets decides few games.
            yield StrongCard(2 * row["worth"] * row["use_rate"] * (1 - row["use_rate"]), look, row)
        for idle in ("dead", "unused"):
            if own := [row for row in cards if row["verdict"] == idle]:
                yield IdleCards(0.01, look, idle, [row["name"] for row in own], min(row["games"] for row in own))

    def _unwon(self, summary: RunResult) -> Iterator[Issue]:
        for capped, limit in ((True, _STALL_LIMIT), (False, _TIE_LIMIT)):
            counted = [(run.capped if capped else run.ties, run) for run in summary.counts]
            count, run = max(counted, key=lambda found: found[0] / found[1].games)
            share, (low, high) = count / run.games, share_interval(count, run.games)
            if low > limit:
                yield Unwon(share / 2, self._look("run", run.players), capped, run.players, run.games, share, low, high)

    def _unfair(self, group: str, summary: RunResult, main_count: int) -> Iterator[Issue]:
        """One for each name, at its worst player count; the usual count weighs more."""

        def severity(row: RateRow) -> float:
            return abs(row["win_rate"] / row["fair"] - 1) * (1 if row["players"] == main_count else 0.6)

        rows = [row for run in summary.counts for row in run.own_rates(group) if row["verdict"] in UNFAIR]
        worst = {(row["name"], row["verdict"]): row for row in sorted(rows, key=severity)}
        target = {"target": next(name for name in TARGETS if TARGETS[name] == group)} if group != "character" else {}
        for row in sorted(worst.values(), key=severity, reverse=True)[: 2 if group == "seat" else 4]:
            counts = [r["players"] for r in rows if (r["name"], r["verdict"]) == (row["name"], row["verdict"])]
            yield Unfair(severity(row), self._look("balance", row["players"], **target), group, row, counts)
