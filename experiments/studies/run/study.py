"""`run`: play and store games, and give win rates and verdicts."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from experiments.execution.measuring import Budget
from experiments.execution.progress import Step
from experiments.execution.runs import identity_of, play_run
from experiments.execution.tallies import tally_plans
from experiments.execution.workers import Workers
from experiments.framework.definition import StudyDefinition
from experiments.framework.result import Result
from experiments.framework.sample_sizes import cap_or, games_or
from experiments.planning.flags import Flag
from experiments.planning.options import Options, listed
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.players.panel.old_players import BEATEN_WORDS, beaten_old_players
from experiments.statistics.drafts import DraftFigures, draft_figures
from experiments.statistics.rows import MeanRow, RateRow, SuccessRow
from experiments.statistics.run_figures import LengthRow, SeatedRow, character_by_seat_rows, length_rows
from experiments.statistics.tally import GROUPS, Tally, shortfall
from experiments.statistics.verdicts import Verdict
from experiments.storage.manifest import MANIFEST, partial_until_done
from experiments.storage.runs import StoredRun
from experiments.studies.run.breakdowns import Breakdowns, breakdowns_of
from experiments.studies.run.matchups import MatchupRow, matchups_of
from experiments.studies.run.start_position import start_of
from sim.play.origin import ALL_SEEN
from sim.positions.position import Position
from sim.rulefiles.loading import load_rules
from sim.rules.ruleset import RuleSet
from sim.stepping.moment import conceals
from sim.support.errors import InputError

# So many games know a win rate to about a third of a point.
DEFAULT_GAMES = 100_000
# Only slow tables, such as those with search, fall short of the default games.
_DEFAULT_BUDGET = Budget(decisions=1e9, fewest_games=100, most_games=DEFAULT_GAMES)
# Win rates that differ by no more than this are the same rate, summed in another order.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class CountFigures:
    """The figures of a run at one player count."""

    players: int
    games: int
    distinct_games: int | None
    """None for a run of an old format."""
    games_asked: int
    is_partial: bool
    ties: int
    capped: int
    rates: dict[str, list[RateRow]]
    """The judged win rates of each group."""
    success: SuccessRow | None
    """It is set where the players win or lose together."""
    measures: list[MeanRow]
    length: list[LengthRow]
    character_by_seat: list[SeatedRow]
    opponents: list[MatchupRow] | None
    """The match-ups of the characters that the user named. `breakdowns` holds everyone's."""
    breakdowns: Breakdowns | None
    draft: DraftFigures | None
    is_for_score: bool = False
    """Whether the score is the only result. There are no win rates then."""

    def distinct_rates(self, group: str) -> list[RateRow]:
        """Returns a group's rates, without the seats that always belong to one team and so only repeat its rate."""
        if group != "seat":
            return self.rates[group]
        team_rates = [row["win_rate"] for row in self.rates.get("team", ())]
        return [row for row in self.rates[group] if all(abs(row["win_rate"] - rate) > _ROUNDING for rate in team_rates)]


@dataclass(kw_only=True)
class RunResult(Result):
    """The figures of a run at each of its player counts."""

    counts: list[CountFigures]
    is_unfinished: bool = False
    """Whether the folder that holds the counts still waits for some."""


def default_games(plan: Plan) -> int:
    """Returns the games that a run of this plan plays unless it is told otherwise."""
    return _DEFAULT_BUDGET.games(plan)


def count_folder(folder: Path, count: int) -> Path:
    """Returns where a run of several player counts stores one of them."""
    return folder / f"{count}-players"


@dataclass(frozen=True, kw_only=True)
class RunOptions(Options):
    """Play games and give win rates with verdicts.

    Example: bitbalance run hackers --games 1000000 --strategy counter
    """

    kind = "run"
    start: Annotated[Any, Flag("Start every game after this move of a stored game.", "DIR:GAME:MOVE")] = None
    seen_by: Annotated[
        int | str | None, Flag("Redeal what this seat cannot see; all redeals nothing.  [default: the mover]", "SEAT")
    ] = None


class RunPlanner(Planner[RunOptions]):
    """Checks the options of `run` and makes its plans."""

    @functools.cached_property
    def _start(self) -> tuple[Plan, Position] | None:
        """The position of `--start` with the plan under which it was reached, or None without that option."""
        if self.options.start is None:
            if self.options.seen_by is not None:
                raise InputError("--seen-by needs --start, the position to play on from.")
            return None
        if listed(self.options.character):
            raise InputError("A start position has its characters already, so it takes no --character.")
        return start_of(self.options.start, self.source, self.options.seen_by)

    @functools.cached_property
    def counts(self) -> list[int]:
        """The player counts to play. A start position fixes the count."""
        if not self._start:
            return super().counts
        start_plan, _ = self._start
        count = start_plan.count
        if self.options.players is not None and Planner(self.options).counts != [count]:
            raise InputError(f"The start position has {count} players.")
        return [count]

    @functools.cached_property
    def ruleset(self) -> RuleSet:
        """The rules to play. From a start position, the options change the rules of that position's game."""
        if not self._start:
            return super().ruleset
        start_plan, _ = self._start
        sources = listed(self.options.rules)
        if not sources and not self.set_values:
            return start_plan.ruleset
        return load_rules(self.definition, sources, self.set_values, base=start_plan.ruleset)

    def plan_for(self, count: int, ruleset: RuleSet | None = None) -> Plan:
        plan = super().plan_for(count, ruleset)
        if not self._start:
            return plan
        _, position = self._start
        return plan.but(start=position)

    def caveats(self) -> list[str]:
        origin = self.plans[0].match.origin
        if not origin:
            return super().caveats()
        caveat = f"Every game starts from one position, after move {origin.decisions}"
        if not conceals(self.definition):
            caveat += "."
        elif origin.seen_by == ALL_SEEN:
            caveat += ", with the hidden cards where they lay."
        else:
            caveat += f", with what Seat {origin.seen_by + 1} cannot see dealt anew."
        return [caveat, *super().caveats()]

    def identity(self) -> dict[str, Any]:
        """Returns what tells this work from other work: that of the one run, or of a folder of runs."""
        if len(self.plans) == 1:
            return identity_of(self.plans[0])
        return super().identity() | {"kind": "runs"}


def perform(planner: RunPlanner, workers: Workers, folder: Path) -> RunResult:
    """Plays and stores a run for each player count. Its page is left to `report`, so that a short run is quick."""
    work = sum(games_or(planner, plan, default_games(plan)) * plan.cost for plan in planner.plans)
    workers.progress.enter_last(Step(f"Playing {planner.definition.title}", work))
    if len(planner.plans) == 1:
        return summarise([_play(planner, planner.plans[0], folder, workers)])
    with partial_until_done(folder, {**planner.stored_identity(), "size": planner.size()}):
        runs = [_play(planner, plan, count_folder(folder, plan.count), workers) for plan in planner.plans]
    return summarise(runs)


def _play(planner: RunPlanner, plan: Plan, folder: Path, workers: Workers) -> StoredRun:
    """Plays one player count into its folder, or plays on from what the folder holds, and returns the stored run."""
    asked_before = StoredRun(folder).manifest["games"] if (folder / MANIFEST).exists() else None
    games = cap_or(planner, asked_before or default_games(plan))
    noted: dict[str, Any] = planner.noted() | {"size": planner.size()}
    if beaten_old_players(workers, plan, planner.old_players()):
        noted |= {"unproven": True, "caveats": [BEATEN_WORDS, *noted["caveats"]]}
    if plan.is_drafted:
        # A draft mixes up a character's edge with a seat's. Games with the characters dealt tell them apart.
        dealt = plan.dealt().reseeded("dealt")
        (control,) = tally_plans(workers, [dealt], min(games, default_games(dealt)), "With the characters dealt")
        noted["control"] = {name: sums.tolist() for name, sums in control.sums.items()}
    return play_run(plan, games, folder, workers, planner.half_interval, **noted)


def summarise(runs: Sequence[StoredRun], *, detailed: bool = False, tolerance: float | None = None) -> RunResult:
    """Returns the figures of stored runs, one for each player count, and plays nothing.

    `detailed` adds the breakdowns, for which every game is read. A `tolerance` replaces the stored one.
    """
    manifest = runs[0].manifest
    tolerance = tolerance or manifest["tolerance"]
    context = {
        "game": runs[0].layout["name"],
        "title": runs[0].layout["title"],
        "player_counts": [run.seats for run in runs],
        "strategies": list(dict.fromkeys(label for run in runs for label in run.layout["strategies"])),
        "seed": manifest["seed"],
        "tolerance": tolerance,
        "notice": runs[-1].manifest["notice"],
        "caveats": manifest["caveats"],
        "command": manifest["command"],
        "games_played": sum(run.tally.games for run in runs),
    }
    return RunResult(
        counts=[_figures(run, detailed, tolerance) for run in runs],
        obstacles=[one for run in runs for one in run.tally.obstacles(tolerance)],
        precision_reached=shortfall([run.tally for run in runs if not run.is_partial], manifest["precision"]),
        context=context,
    )


def _figures(run: StoredRun, detailed: bool, tolerance: float) -> CountFigures:
    """Returns the figures of one stored run."""
    tally = run.tally
    named = run.manifest["characters"]
    opponents = None
    if named and not detailed:
        opponents = [row for row in matchups_of(run) if row["name"] in named]
    figures = CountFigures(
        players=run.seats,
        games=tally.games,
        distinct_games=tally.distinct_games,
        games_asked=run.manifest["games"],
        is_partial=run.is_partial,
        ties=round(tally.ratio("outcome", "tie").top),
        capped=round(tally.ratio("outcome", "capped").top),
        rates=_judged_rates(run, tolerance),
        success=tally.success_row() if tally.cooperative else None,
        measures=tally.mean_rows(),
        length=list(length_rows(tally)),
        character_by_seat=list(character_by_seat_rows(tally)),
        opponents=opponents,
        breakdowns=breakdowns_of(run) if detailed else None,
        draft=draft_figures(tally, _control_of(run), tolerance) if tally.names("pick position") else None,
    )
    return _without_win_rates(figures) if tally.is_for_score else figures


def _without_win_rates(figures: CountFigures) -> CountFigures:
    """Returns the figures of a game that is played for the score, without all that rests on who wins."""
    breakdowns = figures.breakdowns
    if breakdowns:
        breakdowns = replace(
            breakdowns,
            matchups=[],
            routes=[],
            holdings=[],
            points=[row for row in breakdowns.points if row["group"] != "result"],
            habits=[row for row in breakdowns.habits if row["group"] != "result"],
            paths=[row for row in breakdowns.paths if row["group"] != "result"],
        )
    return replace(
        figures,
        is_for_score=True,
        rates={group: [] for group in figures.rates},
        success=None,
        character_by_seat=[],
        opponents=None,
        breakdowns=breakdowns,
        draft=None,
    )


def _judged_rates(run: StoredRun, tolerance: float) -> dict[str, list[RateRow]]:
    """Returns each group's win rates with their verdicts, which are withheld where the players are unproven."""
    rates = {group: run.tally.rate_rows(group, tolerance) for group in GROUPS}
    if run.manifest.get("unproven"):
        # How the strategies do against each other is still a fact.
        for group in rates.keys() - {"strategy"}:
            for row in rates[group]:
                row["verdict"] = Verdict.UNPROVEN
    return rates


def _control_of(run: StoredRun) -> Tally | None:
    """Returns the games that a drafted run played with its characters dealt, if it did."""
    control_sums = run.manifest.get("control")
    if not control_sums:
        return None
    control = Tally(run.layout, run.seats)
    control.add(control_sums)
    return control


STUDY = StudyDefinition(RunOptions, perform, RunPlanner, stores_itself=True)
