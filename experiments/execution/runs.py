"""Plays one plan into a run folder. Each chunk is stored as a part, and a resumed run plays only what is missing."""

import contextlib
import json
import logging
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from experiments.execution.measuring import Arm, chunk_size, growing_totals
from experiments.execution.tallies import empty_tally
from experiments.execution.workers import Workers, ranges
from experiments.planning.plan import Plan
from experiments.statistics.columns import columns_of, layout_of
from experiments.statistics.run_figures import run_sums
from experiments.statistics.tally import Sums, Tally
from experiments.storage.folder import check_free
from experiments.storage.manifest import RunManifest, write_manifest
from experiments.storage.parts import Part, encode, find_parts, read_columns, write_part
from experiments.storage.runs import StoredRun
from experiments.storage.weights import store_weights
from sim.rulefiles.provenance import notice
from sim.support.counting import counted
from sim.support.errors import InputError
from sim.support.paths import without_paths

log = logging.getLogger("bitbalance")


def identity_of(plan: Plan) -> dict[str, Any]:
    """Returns what must be the same for a run's folder to be resumed."""
    return {"kind": "run", **plan.stored}


def play_run(
    plan: Plan,
    games: int,
    folder: Path,
    workers: Workers,
    precision: float | None = None,
    is_settled: Callable[[Tally], bool] | None = None,
    **noted: Any,
) -> StoredRun:
    """Plays what the folder still lacks, and returns the finished run. The caller holds the lock.

    A precision, or else `is_settled`, may stop the run early, but never short of the games that the folder holds.
    `noted` goes into the manifest.
    """
    before = check_free(folder, identity_of(plan), resume=True)
    parts, damaged, half_written = find_parts(folder)
    stored_games = max((part.first + part.count for part in parts), default=0)
    if before and before["status"] == "complete":
        stored_games = max(stored_games, cast(RunManifest, before)["games"])
    if stored_games > games:
        raise InputError(f"{folder} already holds {stored_games:,} games. Ask for at least that many.")

    manifest = identity_of(plan) | {"origins": plan.origins, "layout": layout_of(plan)}
    manifest |= without_paths({"notice": notice(plan.game, plan.ruleset, plan.count), **noted})
    write_manifest(folder, {"status": "partial", "games": games, "precision": precision, **manifest})
    store_weights(folder, plan.weights)
    for path in damaged:
        log.warning("%s is damaged; playing its games again.", path)
    for path in damaged + half_written:
        path.unlink()

    def is_enough(tally: Tally) -> bool:
        if precision:
            return tally.widest_half_interval() <= precision
        return is_settled is not None and is_settled(tally)

    if not precision:
        workers.expect(plan, games - sum(part.count for part in parts))
    workers.progress.begin(f"{plan.game.title}, {counted(plan.count, 'player')}", None if precision else games)
    size = chunk_size(plan, games, precision)
    with contextlib.closing(_growing_tally(workers, plan, folder, parts, games, size)) as grown:
        for tally in grown:
            if is_enough(tally) and tally.games >= stored_games:
                break
    manifest = {"status": "complete", "games": tally.games, "precision": precision, **manifest}
    write_manifest(folder, manifest)
    return StoredRun(folder, json.loads(json.dumps(manifest)), tally)


def play_part(plans: Sequence[Plan], first: int, count: int) -> tuple[dict[str, bytes], Sums]:
    """Plays one chunk, and returns its encoded rows and its sums."""
    (plan,) = plans
    layout = layout_of(plan)
    columns = columns_of(plan, layout, plan.match.play(first, count))
    return encode(layout, columns), run_sums(layout, columns)


@dataclass(frozen=True)
class _PartWriter:
    """The total of one chunk of `play_part`: it stores the rows, and adds the sums to the run's tally."""

    folder: Path
    chunk: tuple[int, int]
    tally: Tally

    def add(self, result: tuple[dict[str, bytes], Sums]) -> None:
        encoded, sums = result
        write_part(self.folder, *self.chunk, encoded)
        self.tally.add(sums)


def _growing_tally(
    workers: Workers, plan: Plan, folder: Path, parts: Sequence[Part], games: int, size: int
) -> Generator[Tally, None, None]:
    """Yields the run's tally after each chunk in the order of the deals, whether it was stored or had to be played."""
    layout, tally = layout_of(plan), empty_tally(plan)
    missing = (step for step in _steps(parts, games, size) if not isinstance(step, Part))
    arms = (Arm(play_part, (plan,), [chunk], _PartWriter(folder, chunk, tally)) for chunk in missing)
    with contextlib.closing(growing_totals(workers, arms, remember=False)) as played:
        for step in _steps(parts, games, size):
            if isinstance(step, Part):
                tally.add(run_sums(layout, read_columns(layout, step)))
                workers.count(step.count, [plan], were_stored=True)
            else:
                next(played)
            yield tally


def _steps(parts: Sequence[Part], games: int, size: int) -> Iterator[Part | tuple[int, int]]:
    """Yields the stored parts, and the chunks that fill the gaps between and after them."""
    reached = 0
    for part in parts:
        yield from ranges(reached, part.first, size)
        yield part
        reached = part.first + part.count
    yield from ranges(reached, games, size)
