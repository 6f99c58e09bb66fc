"""Pools the runs of all the panel's tables into one summary, which has the shape of the result of `run`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from experiments.report.win_rates import RunsByTable, panel_tally
from experiments.statistics.drafts import DraftFigures
from experiments.statistics.pooling import JUDGED, pooled_rows
from experiments.statistics.rows import PanelRow
from experiments.statistics.run_figures import length_counts, length_rows
from experiments.statistics.tally import Tally
from experiments.studies.run.breakdowns import Breakdowns, LengthCount
from experiments.studies.run.study import CountFigures, RunResult, summarise


@dataclass(frozen=True)
class _Pooling:
    """How one list of rows is pooled over the tables. These are the arguments of `pooled_rows`."""

    keys: tuple[str, ...]
    """The columns that name a row."""
    value: str
    """The column with the row's figure."""
    ranged: str = ""
    """The column whose least and most are kept, if it is not `value`."""


# Each of these three is by the name of a field: of `CountFigures`, of `Breakdowns` and of `DraftFigures`.
_COUNT_POOLING = {
    "measures": _Pooling(("per", "name"), "mean"),
    "character_by_seat": _Pooling(("name", "seat"), "win_rate"),
}
_BREAKDOWN_POOLING = {
    "matchups": _Pooling(("name", "opponent"), "win_rate", ranged="ahead"),
    "routes": _Pooling(("name", "strategy"), "win_rate"),
    "points": _Pooling(("group", "name", "category"), "mean"),
    "habits": _Pooling(("group", "name", "measure"), "mean"),
    "setups": _Pooling(("setup", "name", "measure"), "mean"),
    "holdings": _Pooling(("holding", "name"), "win_rate"),
    "paths": _Pooling(("measure", "group", "name", "round"), "mean"),
}
_DRAFT_POOLING = {
    "picks": _Pooling(("name",), "pick_rate"),
    "pick_positions": _Pooling(("name",), "win_rate"),
    "character_by_pick": _Pooling(("name", "position"), "win_rate"),
    "dealt_characters": _Pooling(("name",), "win_rate"),
    "seat_causes": _Pooling(("name",), "win_rate"),
}


def summarise_panel(runs_by_count: Sequence[RunsByTable], panel_rows: Sequence[PanelRow]) -> RunResult:
    """Returns one summary of all the runs, in which the verdicts of `panel_rows` take the place of each table's."""
    results = {table: summarise([runs[table] for runs in runs_by_count], detailed=True) for table in runs_by_count[0]}
    first = next(iter(results.values()))
    if len(results) == 1:
        counts = first.counts
    else:
        counts = [
            _pooled_figures({table: result.counts[place] for table, result in results.items()}, runs)
            for place, runs in enumerate(runs_by_count)
        ]
    for figures in counts:
        for group in JUDGED:
            figures.rates[group] = [
                row for row in panel_rows if row["group"] == group and row["players"] == figures.players
            ]
    tolerance = first.context["tolerance"]
    return RunResult(
        counts=counts,
        obstacles=[obstacle for runs in runs_by_count for obstacle in panel_tally(runs).obstacles(tolerance)],
        precision_reached=max(result.precision_reached or 0 for result in results.values()) or None,
        context={name: first.context[name] for name in ("player_counts", "notice")},
    )


def _pooled_figures(by_table: Mapping[str, CountFigures], runs: RunsByTable) -> CountFigures:
    """Returns the figures of one player count, pooled over the tables."""
    tables = list(by_table.values())
    first = tables[0]
    all_games = _summed_tally(runs)

    breakdowns = Breakdowns(
        lengths=[LengthCount(decisions=length, games=n) for length, n in length_counts(all_games, "decisions").items()],
        **_pooled_fields({table: figures.breakdowns for table, figures in by_table.items()}, _BREAKDOWN_POOLING),
    )
    draft = None
    if first.draft:
        drafts = {table: figures.draft for table, figures in by_table.items()}
        draft = DraftFigures(**_pooled_fields(drafts, _DRAFT_POOLING))
    successes = {table: [figures.success] for table, figures in by_table.items() if figures.success}
    pooled = _pooled_fields(by_table, _COUNT_POOLING)
    # In a mean each table counts alike, here as everywhere.
    means = {row["name"]: row["mean"] for row in pooled["measures"] if row["per"] == "game"}
    return replace(
        first,
        games=sum(figures.games for figures in tables),
        distinct_games=all_games.distinct_games,
        games_asked=sum(figures.games_asked for figures in tables),
        ties=sum(figures.ties for figures in tables),
        capped=sum(figures.capped for figures in tables),
        rates=first.rates | {"strategy": [row for figures in tables for row in figures.rates["strategy"]]},
        success=next(iter(pooled_rows(successes, (), "win_rate")), None),
        measures=pooled["measures"],
        length=[row | {"mean": means[row["name"]]} for row in length_rows(all_games)],
        character_by_seat=pooled["character_by_seat"],
        breakdowns=breakdowns,
        draft=draft,
    )


def _pooled_fields(by_table: Mapping[str, object], poolings: Mapping[str, _Pooling]) -> dict[str, list[Any]]:
    """Returns the pooled rows of each field that `poolings` names, given one dataclass for each table."""
    pooled = {}
    for field, pooling in poolings.items():
        rows = {table: getattr(figures, field) for table, figures in by_table.items()}
        pooled[field] = pooled_rows(rows, pooling.keys, pooling.value, pooling.ranged)
    return pooled


def _summed_tally(runs: RunsByTable) -> Tally:
    """Returns one tally of the games of all tables."""
    first = next(iter(runs.values()))
    total = Tally(first.layout, first.seats)
    for run in runs.values():
        total.add(run.tally.sums)
    return total
