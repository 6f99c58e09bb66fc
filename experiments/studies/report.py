"""`report GAME`: everything a designer sends to a publisher, with the findings first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

from experiments.analysis.drama import drama_tables
from experiments.analysis.measuring import measure
from experiments.execution.workers import Workers
from experiments.experiment import Experiment
from experiments.planning.flags import Flag, games_flag
from experiments.planning.options import Options
from experiments.planning.plan import Plan
from experiments.searches.tuning import LONE, alone, characters_at
from experiments.statistics.estimates import share_interval
from experiments.storage.runs import play_run
from experiments.storage.study import Row, Study, merged, percent, points, rate_words, who
from experiments.studies.impact import Impact
from experiments.studies.ladder import Ladder
from experiments.studies.run import count_folder, summarise
from sim.support.errors import pick
from strategies.catalog import strategies_of
from strategies.specs import parse_spec

EFFORTS = {"quick": 0.1, "standard": 1.0, "deep": 10.0}
_RUN_DECISIONS, _PAIR_DECISIONS, _IMPACT_DECISIONS = 2.5e7, 1.5e6, 1.2e8
_MOST_FINDINGS = 7
_STALL_LIMIT, _TIE_LIMIT, _RUNAWAY_LIMIT = 0.01, 0.1, 0.6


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

    def perform(self, workers: Workers, folder: Path) -> Study:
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
        study = summarise(runs, detailed=True)
        watched = min(self._games(main, _RUN_DECISIONS / 4), runs[plans.index(main)].tally.games)
        closer = Study(self.kind, tables=drama_tables(workers, main, watched))
        closer.tables["routes"] = list(self._routes(main, workers))
        spend = 30 * self.games if self.games else _IMPACT_DECISIONS * EFFORTS[self.depth] / main.cost
        closer.tables |= self._as(Impact, games=max(int(min(spend, 1e7)), 1)).perform_one(main, workers, folder).tables
        if main.count > 1:
            budgets = 3 if self.depth == "deep" else 0
            ladder = self._as(Ladder, games=self._games(main, _PAIR_DECISIONS), budgets=budgets)
            climbed = ladder.perform_one(main, workers, folder)
            closer.tables |= climbed.tables
            study.facts["ladder_findings"] = climbed.findings
        study.tables |= merged([closer], [main.count]).tables
        found = sorted(self._findings(study, main), key=lambda row: -row["severity"])[:_MOST_FINDINGS]
        study.kind, study.tables["issues"] = self.kind, found
        study.findings = [row["finding"] for row in found] or ["Nothing was shown to lie outside the tolerance."]
        study.facts |= {"main_players": main.count, "effort": self.depth}
        study.context.pop("games_played")
        return study

    def _routes(self, plan: Plan, workers: Workers) -> Iterator[Row]:
        """Each character on each script, alone against the usual table."""
        scripts = [name for name, strategy in strategies_of(self.source).items() if strategy.script]
        routes = [(name, script) for name in characters_at(plan) if plan.match.cast.pool for script in scripts]
        plans = [alone(plan, parse_spec(self.source, script), name) for name, script in routes]
        tallies = measure(workers, plans, self._games(plan, _PAIR_DECISIONS), "Trying each character on each route")
        for (name, script), tally in zip(routes, tallies, strict=True):
            yield tally.rate_row("strategy", LONE, self.band) | {"name": name, "strategy": script}

    def _look(self, command: str, count: int, **own: str) -> str:
        return self.suggestion(command, players=count, **own)

    def _findings(self, study: Study, main: Plan) -> Iterator[Row]:
        """Severity is the gap as a share of the fair share, or something on a like scale."""
        tables = study.tables
        for group in ("character", "seat", "strategy"):
            yield from self._unfair(group, tables[f"by_{group}"], main.count)
        for row in [row for row in tables["impact"] if row["verdict"] == "overpowered" and row["kind"] == "card"][:2]:
            size = f"{points(row['worth'])} of win rate against {row['against']}"
            sure = f"95% interval {100 * row['low']:.1f} to {points(row['high'])}"
            finding = f"The card {row['name']} is worth far more than the others."
            # A strong card that everyone or no one gets decides few games.
            severity = 4 * row["worth"] * row["use_rate"] * (1 - row["use_rate"])
            yield _finding(finding, size, sure, self._look("impact", main.count), severity / 2)
        for words, rows in (
            ("no better than a blank", [row for row in tables["impact"] if row["verdict"] == "dead"]),
            ("never used by these players", [row for row in tables["impact"] if row["verdict"] == "unused"]),
        ):
            if cards := [row["name"] for row in rows if row["kind"] == "card"]:
                finding = f"Some cards are {words}: {', '.join(cards[:5])}{', ...' * (len(cards) > 5)}."
                sure = f"{min(row['games'] for row in rows):,} games or more for each"
                yield _finding(finding, f"{len(cards)} cards", sure, self._look("impact", main.count), 0.01)
        for name, limit, words in (("capped", _STALL_LIMIT, "never finish"), ("ties", _TIE_LIMIT, "end in a tie")):
            row = max(tables["outcomes"], key=lambda row: row[name] / row["games"])
            share, (low, high) = row[name] / row["games"], share_interval(row[name], row["games"])
            if low > limit:
                finding = f"With {row['players']} players, many games {words}."
                look = self._look("run", row["players"])
                sure = f"95% interval {percent(low)} to {percent(high)}, from {row['games']:,} games"
                yield _finding(finding, f"{percent(share)} of games", sure, look, share / 2)
        for row in tables["halfway"][:1]:
            if row["low"] > 1 / main.count + _RUNAWAY_LIMIT * (1 - 1 / main.count):
                finding, look = "The halfway leader is rarely caught.", self._look("run", main.count)
                yield _finding(finding, f"the leader wins {rate_words(row)}", f"{row['n']:,} games", look, 0.05)

    def _unfair(self, group: str, rows: Sequence[Row], main_count: int) -> Iterator[Row]:
        """One finding for each name, at its worst player count; the usual count weighs more."""

        def severity(row: Row) -> float:
            return abs(row["win_rate"] * row["players"] - 1) * (1 if row["players"] == main_count else 0.6)

        unfair = sorted((row for row in rows if row["verdict"] in ("strong", "weak")), key=severity, reverse=True)
        worst = {(row["name"], row["verdict"]): row for row in reversed(unfair)}
        for row in sorted(worst.values(), key=severity, reverse=True)[: 2 if group == "seat" else 4]:
            counts = sorted(r["players"] for r in unfair if (r["name"], r["verdict"]) == (row["name"], row["verdict"]))
            where = " or ".join(", ".join(map(str, counts)).rsplit(", ", 1))
            finding = f"{who(group, row['name'])} is too {row['verdict']} with {where} players."
            finding += " Its rule is a guess." * row.get("guessed", False)
            size = f"wins {percent(row['win_rate'])} with {row['players']}, where {percent(1 / row['players'])} is fair"
            sure = f"95% interval {percent(row['low'])} to {percent(row['high'])}, from {row['n']:,} appearances"
            target = {"seat": {"target": "seats"}, "strategy": {"target": "strategies"}}.get(group, {})
            yield _finding(finding, size, sure, self._look("balance", row["players"], **target), severity(row))


def _finding(finding: str, size: str, sure: str, command: str, severity: float) -> Row:
    return {"finding": finding, "size": size, "how_sure": sure, "command": command, "severity": severity}
