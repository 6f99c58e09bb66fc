"""Joins the packages: an experiment is played by `experiments` and drawn by `reports`."""

import contextlib
import itertools
import logging
import shutil
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path

from bitbalance.progress import meter
from bitbalance.results import Results, TemporaryFolder
from experiments.catalog import find_study
from experiments.framework.runner import Reporter, run_study
from experiments.planning.flags import Location
from experiments.planning.options import Options
from experiments.planning.planner import Planner
from experiments.planning.shell import option_words, shell_line
from experiments.storage.folder import holds_work, locked, new_folder, other_work
from experiments.storage.manifest import partial_until_done, read_manifest
from experiments.storage.results import read_study, save_study
from experiments.storage.runs import runs_in
from experiments.storage.study import Study
from experiments.studies.run.study import summarise
from reports.studies import tell
from sim.sizing import growing
from sim.support.errors import InputError
from sim.support.files import user_path

log = logging.getLogger("bitbalance")
# The commands keep their results here when they are given no --out; Python calls use a temporary folder.
default_parent: ContextVar[Path | None] = ContextVar("default_parent", default=None)


def is_command_line() -> bool:
    """Returns whether the work was asked for by a command, and not by a Python program."""
    return default_parent.get() is not None


def draw(study: Study, folder: Path) -> None:
    """Writes a study's pages. Matplotlib is slow to import, so that waits until now."""
    from reports.page import write_pages

    write_pages(study, folder)


@contextlib.contextmanager
def _saying_how_to_resume(folder: Path) -> Iterator[None]:
    """Tells the user how to go on, if the block is interrupted or the disk fails after some work is stored."""
    try:
        yield
    except (KeyboardInterrupt, OSError):
        if holds_work(folder):
            words = [*option_words("--out", str(folder)), "--resume"]
            log.warning("Stopped. The finished games are safe; to go on, add: %s", shell_line(words))
        raise


def _into_folder(out: Location | None, stem: str, work: Callable[[Path], Study]) -> Results:
    """Does the work in `out`, in a new folder named after `stem`, or in a temporary one, and returns its results.

    A folder that the user did not name is removed again if nothing came of the work.
    """
    parent = default_parent.get()
    if out is None and parent is None:
        temporary = TemporaryFolder()
        try:
            return Results(work(temporary.path), temporary.path)
        except BaseException:
            temporary.remove()
            raise
    folder = user_path(out) if out is not None else new_folder(parent or Path(), stem)
    try:
        with _saying_how_to_resume(folder):
            return Results(work(folder), folder)
    finally:
        if out is None and not holds_work(folder):
            shutil.rmtree(folder)


def warn_of_caveats(planner: Planner[Options]) -> None:
    for caveat in planner.caveats():
        log.warning("%s", caveat)


def execute_in(planner: Planner[Options], folder: Path) -> Study:
    """Plays a study into this folder and shows its progress."""
    # After a game has outgrown its records, a new planner loads it again and goes on from what is stored.
    resumed = replace(planner.options, resume=True)
    planners = itertools.chain([planner], map(type(planner), itertools.repeat(resumed)))

    @growing
    def play() -> Study:
        with meter() as progress:
            return run_study(find_study(planner.options.kind), next(planners), folder, progress, Reporter(tell, draw))

    return play()


def execute(planner: Planner[Options]) -> Results:
    """Plays a checked study into the folder that its options name, or into a new one."""
    stem = f"{Path(planner.source).stem}-{planner.options.kind}"
    # A command prints them with its result.
    if not is_command_line():
        warn_of_caveats(planner)
    return _into_folder(planner.options.out, stem, lambda folder: execute_in(planner, folder))


def keep(study: Study, out: Location | None) -> Results:
    """Stores and draws a study that needed no games."""

    def store(folder: Path) -> Study:
        with locked(folder):
            if holds_work(folder):
                raise other_work(folder)
            with partial_until_done(folder, {"kind": study.kind}):
                stored = save_study(study, folder)
                draw(stored, folder)
        return stored

    return _into_folder(out, f"{study.context['game']}-{study.kind}", store)


def stored_study(folder: Path, *, detailed: bool = False, tolerance: float | None = None) -> Study:
    """Returns the study in a folder. A run stores only rows, so it is summarised anew, at `tolerance` if given."""
    manifest = read_manifest(folder)
    if manifest["kind"] not in ("run", "runs"):
        return read_study(folder)
    runs = runs_in(folder)
    if not runs:
        raise InputError(f"{folder} holds no finished games yet. Run again with --resume.")
    result = summarise(runs, detailed=detailed, tolerance=tolerance)
    result.is_unfinished = manifest["status"] != "complete"
    return tell("run", result)


def redraw(folder: Path, out: Path | None, tolerance: float | None) -> Results:
    """Writes the pages of a stored study again, into `out` or else into its own folder."""
    study = stored_study(folder, detailed=True, tolerance=tolerance)
    if study.kind == "batch":
        raise InputError(f"{folder} is a batch. Open its index.html, or name one experiment's folder.")
    if out and holds_work(out):
        raise other_work(out)
    with locked(out or folder):
        draw(study, out or folder)
    return Results(study, folder)
