"""Where a game's learned players come from: shipped with it, or trained on first use and kept in the cache.

Either way, player N is the one that `train --seed N` gives on the game's default rules.
"""

import contextlib
import hashlib
import json
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import sim
from sim.catalog import find_game, is_file, version_of
from sim.interface.strategy import Player
from sim.native.cache import cache_folder
from sim.play.match import Match
from sim.rulefiles.defaults import default_rules
from sim.support.errors import InputError
from sim.support.files import make_folder, write_whole
from sim.support.waiting import result_of
from strategies.learned.training.efforts import EFFORTS, playable_counts
from strategies.learned.training.lessons import Job, Runner
from strategies.learned.weights import Weights, read_weights

log = logging.getLogger("bitbalance")
_STRATEGIES = Path(__file__).parent.parent
_trained: dict["FirstUse", Weights] = {}


def shipped_file(game: str, number: int) -> Path:
    """The strategy file of a built-in game's player."""
    return _STRATEGIES / game.replace("-", "_") / "learned" / f"{number}.toml"


class LocalRunner:
    """Runs a course's jobs on this machine's threads."""

    def __init__(self, match: Match, threads: int | None = None) -> None:
        self.matches, self.threads = {len(match.players): match}, threads

    def _seated(self, job: Job) -> Match:
        if len(job.players) not in self.matches:
            first = next(iter(self.matches.values()))
            self.matches[len(job.players)] = Match(first.game, first.ruleset, job.players)
        match = self.matches[len(job.players)].reseated(job.players, job.seed, (), False, False)
        match.compile()
        return match

    def __call__(self, jobs: Sequence[Job]) -> list[Any]:
        pool = ThreadPoolExecutor(self.threads)
        try:
            futures = [pool.submit(job.function, self._seated(job), *job.arguments) for job in jobs]
            return [result_of(future) for future in futures]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class FirstUse:
    """The weights of a game that ships none."""

    game: str
    number: int
    effort: str
    script: Player = field(compare=False)
    version: str = ""

    def path(self) -> Path:
        """Named after all that decides the weights, so that the cache can only save time."""
        game, package = find_game(self.game), Path(__file__).parent
        folders = [package, Path(sim.__file__).parent]
        folders += [] if is_file(self.game) else [shipped_file(self.game, 1).parent.parent]
        code = [path.read_text("utf-8") for folder in folders for path in sorted(folder.rglob("*.py"))]
        script = (self.script.strategy.name, self.script.values, self.script.by_character)
        decided = [self.version, default_rules(game).digest(), script, self.number, self.effort, code]
        return cache_folder() / "learned" / f"{hashlib.sha256(json.dumps(decided).encode()).hexdigest()[:32]}.npz"

    def __call__(self, run: Runner | None = None) -> Weights:
        """`run` plays the games, on the default rules."""
        if self not in _trained:
            path = self.path()
            with _alone(path):
                _trained[self] = _kept(path) or self._train(path, run)
        return _trained[self]

    def _train(self, path: Path, run: Runner | None) -> Weights:
        from strategies.learned.training.course import Course

        game, effort = find_game(self.game), EFFORTS[self.effort]
        log.warning("Training learned player %d for %s (once; later runs reuse it)...", self.number, game.title)
        match = Match(game, default_rules(game), [self.script] * game.default_players)
        others = playable_counts(game, match.ruleset, self.script, game.players)
        course = Course(match, self.script, others, effort, self.number, run or LocalRunner(match))
        for stage in course.after(course.start()):
            log.info("Stage %d of %d: %s games played.", stage.number, effort.stages, f"{stage.games:,}")
        try:
            write_whole(path, stage.champion.file)
        except OSError as error:
            log.warning("Cannot keep the learned player (%s). Set BITBALANCE_CACHE to a writable folder.", error)
        return stage.champion


def first_use(game: str, number: int, effort: str, script: Player) -> FirstUse:
    if not is_file(game):
        return FirstUse(find_game(game).name, number, effort, script)
    rules = default_rules(find_game(game)).digest()
    return FirstUse(str(Path(game).resolve()), number, effort, script, version_of(Path(game)) + rules)


def _alone(path: Path) -> contextlib.AbstractContextManager[Any]:
    """A second process waits for the first one's player, and does not train the same again."""
    import filelock

    try:
        make_folder(path.parent)
        return filelock.FileLock(path.with_suffix(".lock")).acquire()
    except OSError:
        return contextlib.nullcontext()


def _kept(path: Path) -> Weights | None:
    try:
        return read_weights(path)
    except (InputError, OSError):
        return None
