"""`run`: play and store games, and give win rates and verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from experiments.analysis.breakdowns import character_tables, detail_tables
from experiments.execution.workers import Workers
from experiments.experiment import Draw, Experiment
from experiments.planning.plan import Plan
from experiments.statistics.run_figures import character_by_seat_rows, length_rows
from experiments.statistics.tally import GROUPS
from experiments.storage.manifest import MANIFEST, partial_until_done, read_manifest
from experiments.storage.runs import StoredRun, identity_of, play_run
from experiments.storage.study import Study, merged, percent, rate_words, who

DEFAULT_GAMES = 100_000
_DEFAULT_DECISIONS = 1e9


def default_games(plan: Plan) -> int:
    return plan.games_within(_DEFAULT_DECISIONS, 100, DEFAULT_GAMES)


def count_folder(folder: Path, count: int) -> Path:
    return folder / f"{count}-players"


@dataclass(frozen=True, kw_only=True)
class Run(Experiment):
    """Play games and give win rates with verdicts.

    Example: bitbalance run hackers --games 1000000 --strategy counter
    """

    kind = "run"

    def identity(self) -> dict[str, Any]:
        return identity_of(self.plans[0]) if len(self.plans) == 1 else super().identity() | {"kind": "runs"}

    def fill(self, folder: Path, workers: Workers, draw: Draw) -> Study:
        """A run's parts are its journal, and its page is left to `report`, so that a short run stays quick."""
        if len(self.plans) == 1:
            return summarise([self.play(self.plans[0], folder, workers)])
        with partial_until_done(folder, {**self.stored_identity(), "size": self.size()}):
            runs = [self.play(plan, count_folder(folder, plan.count), workers) for plan in self.plans]
        return summarise(runs)

    def play(self, plan: Plan, folder: Path, workers: Workers) -> StoredRun:
        asked_before = StoredRun(folder).manifest["games"] if (folder / MANIFEST).exists() else None
        games = self.cap_or(asked_before or default_games(plan))
        noted = self.noted() | {"size": self.size()}
        return play_run(plan, games, folder, workers, self.half_interval, **noted)


def runs_in(folder: Path) -> list[StoredRun]:
    """The run that a folder is, or the runs for each player count that it holds."""
    if read_manifest(folder)["kind"] == "run":
        return [StoredRun(folder)]
    runs = [StoredRun(path.parent) for path in folder.glob(f"[0-9]*-players/{MANIFEST}")]
    return sorted(runs, key=lambda run: run.seats)


def summarise(runs: Sequence[StoredRun], *, detailed: bool = False, tolerance: float | None = None) -> Study:
    manifest = runs[0].manifest
    tolerance = tolerance or manifest["tolerance"]
    study = merged([_summarise_one(run, detailed, tolerance) for run in runs], [run.seats for run in runs])
    study.facts = {
        "games": sum(run.tally.games for run in runs),
        "ties": sum(round(run.tally.ratio("outcome", "tie").top) for run in runs),
        "capped": sum(round(run.tally.ratio("outcome", "capped").top) for run in runs),
        "partial": any(run.is_partial for run in runs),
    }
    if successes := study.tables.get("success_by_players"):
        study.facts["success"] = successes[-1]
    study.context = {
        "game": runs[0].layout["name"],
        "title": runs[0].layout["title"],
        "player_counts": [run.seats for run in runs],
        "strategies": list(dict.fromkeys(label for run in runs for label in run.layout["strategies"])),
        "seed": manifest["seed"],
        "tolerance": tolerance,
        "notice": runs[-1].manifest["notice"],
        "caveats": manifest["caveats"],
        "command": manifest["command"],
        "games_played": study.facts["games"],
    }
    return study


def _summarise_one(run: StoredRun, detailed: bool, tolerance: float) -> Study:
    tally, manifest = run.tally, run.manifest
    groups = [group for group in GROUPS if group != "team" or tally.teams]
    tables = {f"by_{group}": tally.rate_rows(group, tolerance) for group in groups}
    study = Study("run", tables=tables | {"measures": tally.mean_rows(), "length": list(length_rows(tally))})
    study.tables["character_by_seat"] = list(character_by_seat_rows(tally))
    counts = {name: round(tally.ratio("outcome", name).top) for name in ("tie", "capped")}
    study.tables["outcomes"] = [{"games": tally.games, "ties": counts["tie"], "capped": counts["capped"]}]
    if run.is_partial:
        study.findings.append(f"This run is partial: {tally.games:,} of {manifest['games']:,} games.")
    elif manifest["precision"] and tally.widest_half_interval() > manifest["precision"]:
        reached = 100 * tally.widest_half_interval()
        study.findings.append(f"The cap on games came first: rates are known to {reached:.2f} points.")
    if tally.cooperative:
        study.tables["success_by_players"] = [success := tally.success_row()]
        study.findings.append(f"{'The players win' if run.seats > 1 else 'The player wins'} {rate_words(success)}.")
    elif counts["tie"] == tally.games > 1:
        study.findings.append("Every game was a tie. If the players win or lose together, declare cooperative=True.")
    for group in sorted(groups, key=lambda group: group != "team"):
        for row in sorted(tables[f"by_{group}"], key=lambda row: -abs(row["win_rate"] - row["fair"])):
            if row["verdict"] in ("strong", "weak"):
                usual = "the usual" if tally.cooperative else "a fair"
                told = f"it wins {rate_words(row)} against {usual} {percent(row['fair'])}"
                study.findings.append(f"{who(group, row['name'])} is {row['verdict']}: {told}.")
    if detailed:
        study.tables |= detail_tables(run)
    elif manifest["characters"] or run.layout["drafted"]:
        found = character_tables(run)
        study.tables["opponents"] = [row for row in found["matchups"] if row["name"] in manifest["characters"]]
        study.tables["picks"] = found["picks"]
    return study
