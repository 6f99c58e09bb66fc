"""Runs any study: prepares its players, locks its folder, plays it and stores the result."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from experiments.execution.journal import Journal
from experiments.execution.parallel_compile import compile_side_by_side
from experiments.execution.progress import Progress, Step
from experiments.execution.workers import Pool, Threads, Workers, cores
from experiments.framework.definition import StudyDefinition
from experiments.framework.result import Result
from experiments.planning.options import Options
from experiments.planning.planner import Planner
from experiments.players.training.compiling import compiling_for_training
from experiments.players.training.learners import TRAINING, first_use_step, train_first_uses, untrained
from experiments.storage.folder import check_free, locked
from experiments.storage.manifest import partial_until_done
from experiments.storage.results import check_not_smaller, save_study
from experiments.storage.study import Study
from experiments.storage.weights import store_weights
from sim.support.played import note_played


@dataclass(frozen=True)
class Reporter:
    """The work of `reports`, which this package cannot import."""

    tell: Callable[[str, Result], Study]
    draw: Callable[[Study, Path], None]
    """Writes the pages, before the folder is marked complete."""


def run_study(
    definition: StudyDefinition[Any], planner: Planner[Options], folder: Path, progress: Progress, reporter: Reporter
) -> Study:
    """Plays the study into the folder and returns what it found. Call `planner.check()` first."""
    options = planner.options
    with _compiling_ahead(planner):
        _train_new_players(planner, folder, progress)
        check_free(folder, planner.stored_identity(), options.resume)
        _prepare_code(planner)
        with _workers(options, progress) as workers, locked(folder):
            # Another process may have come and gone since the first look.
            check_free(folder, planner.stored_identity(), options.resume)
            if definition.stores_itself:
                return reporter.tell(options.kind, definition.perform(planner, workers, folder))
            return _perform_and_store(definition, planner, folder, workers, reporter)


def _has_spare_core(options: Options) -> bool:
    """Returns whether the games are played on this machine, and on more than one of its cores."""
    return not options.scheduler and options.threads != 1 and cores() > 1


def _compiling_ahead(planner: Planner[Options]) -> contextlib.AbstractContextManager[None]:
    """Returns a block during which a spare core compiles for training, if the study trains."""
    if _has_spare_core(planner.options) and (planner.trains_new_players or untrained(planner.all_plans())):
        return compiling_for_training(planner.plans[0])
    return contextlib.nullcontext()


def _train_new_players(planner: Planner[Options], folder: Path, progress: Progress) -> None:
    """Trains the learned players that have no weights yet. They come first, since a result's identity holds them."""
    if not untrained(planner.all_plans()):
        return
    if not planner.options.resume:
        # A folder that is taken is refused before the wait.
        check_free(folder, {}, resume=False)
    playing = Step("Playing", None)
    progress.plan({TRAINING: first_use_step(planner.all_plans()), "playing": playing})
    progress.enter(TRAINING)
    with _workers(planner.options, progress) as workers:
        train_first_uses(planner.all_plans(), workers)
    progress.enter_last(playing)


def _prepare_code(planner: Planner[Options]) -> None:
    """Checks a user's code and compiles the plans, so that a fault in either leaves no folder behind."""
    for file in {file for plan in planner.all_plans() for file in plan.files if file}:
        note_played(file)
    if _has_spare_core(planner.options):
        compile_side_by_side(planner.plans[0])
    for plan in planner.plans:
        plan.admit()
    if not planner.options.scheduler:
        for plan in planner.plans:
            plan.match.compile()


@contextlib.contextmanager
def _workers(options: Options, progress: Progress) -> Iterator[Workers]:
    """Opens the threads or the cluster that the options name."""
    pool: Pool
    if options.scheduler:
        from experiments.execution.cluster import Cluster  # Dask is optional, and slow to import.

        pool, most_at_once = Cluster(options.scheduler), options.threads
    else:
        pool, most_at_once = Threads(options.threads), None
    with contextlib.closing(pool):
        yield Workers(pool, progress, most_at_once)


def _perform_and_store(
    definition: StudyDefinition[Any], planner: Planner[Options], folder: Path, workers: Workers, reporter: Reporter
) -> Study:
    """Plays with a journal, so that the work can be resumed, and then writes the results and the pages."""
    size = planner.size()
    check_not_smaller(folder, size)
    with partial_until_done(folder, {**planner.stored_identity(), "size": size}):
        with contextlib.closing(Journal(folder / "chunks.sqlite")) as workers.journal:
            study = reporter.tell(planner.options.kind, definition.perform(planner, workers, folder))
        store_weights(folder, workers.weights)
        context: dict[str, Any] = {**planner.context(planner.plans), "games_played": workers.games_played}
        caveats = list(dict.fromkeys([*context["caveats"], *study.context.get("caveats", ())]))
        study.context = context | study.context | {"caveats": caveats}
        check_not_smaller(folder, size, workers.games_played)
        workers.progress.enter_last(Step("Writing the results", 0.0))
        stored = save_study(study, folder, size)
        reporter.draw(stored, folder)
    study.context["command"] = stored.context["command"]
    return study
