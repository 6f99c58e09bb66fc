"""Where a game's learned players come from: shipped with it, or trained on first use and kept in the cache.

Either way, player N is the one that `train --seed N` gives on the game's default rules.
"""

import contextlib
import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import filelock

import sim
from sim.catalog import find_game, is_file, version_of
from sim.interface.strategy import Player
from sim.native import cache
from sim.play.match import Match
from sim.rulefiles.defaults import default_rules
from sim.support.files import make_folder
from sim.support.waiting import result_of
from strategies.learned.scripts import rival_scripts
from strategies.learned.training.efforts import Effort, playable_counts
from strategies.learned.training.lessons import Job, Runner
from strategies.learned.weights import Weights, parse_weights

log = logging.getLogger("bitbalance")
_STRATEGIES = Path(__file__).parent.parent
_trained: dict["FirstUse", Weights] = {}


def shipped_file(game: str, number: int) -> Path:
    """The weights of a built-in game's player, who builds on the game's default script."""
    return _STRATEGIES / game.replace("-", "_") / "learned" / f"{number}.npz"


def _cache_name(game: str, decided_by: Any) -> str:
    """Returns a name made of all that decides the weights, so that the cache can only save time."""
    folders = [Path(__file__).parent, Path(sim.__file__).parent]
    folders += [] if is_file(game) else [shipped_file(game, 1).parent.parent]
    code = [path.read_text("utf-8") for folder in folders for path in sorted(folder.rglob("*.py"))]
    digest = hashlib.sha256(json.dumps([decided_by, code]).encode()).hexdigest()[:32]
    return f"{cache.LEARNED_FOLDER}/{digest}.weights"


def kept_or_trained(game: str, decided_by: Any, train: Callable[[], Weights]) -> Weights:
    """Returns the weights from the cache, or else trains them and keeps them there."""
    name = _cache_name(game, decided_by)
    with _alone(cache.cache_folder() / name):
        if kept := cache.recall(name):
            return parse_weights(kept, name)
        weights = train()
        cache.keep(name, weights.file)
        return weights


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
    effort: Effort
    script: Player = field(compare=False)
    version: str = ""

    def __call__(self, run: Runner | None = None, after_stage: Callable[[], None] | None = None) -> Weights:
        """`run` plays the games, on the default rules. Without `after_stage` to call, each stage is logged."""
        if self not in _trained:
            _trained[self] = kept_or_trained(self.game, self._decided_by(), lambda: self._train(run, after_stage))
        return _trained[self]

    def kept(self) -> Weights | None:
        """Returns the weights if they are in the cache, and never trains."""
        name = _cache_name(self.game, self._decided_by())
        content = cache.recall(name)
        return parse_weights(content, name) if content else None

    def _decided_by(self) -> list[object]:
        script = (self.script.strategy.name, self.script.values, self.script.by_character)
        rules = default_rules(find_game(self.game)).digest()
        return [self.version, rules, script, self.number, self.effort.seconds]

    def _train(self, run: Runner | None, after_stage: Callable[[], None] | None) -> Weights:
        from strategies.learned.training.course import Course

        game = find_game(self.game)
        log.warning("Training learned player %d for %s (once; later runs reuse it)...", self.number, game.title)
        match = Match(game, default_rules(game), [self.script] * game.default_players)
        others = playable_counts(game, match.ruleset, self.script, game.players)
        rivals = rival_scripts(self.game, game.default_players)
        course = Course(match, self.script, others, self.effort, self.number, run or LocalRunner(match), rivals)
        for stage in course.after(course.start()):
            if after_stage:
                after_stage()
            else:
                log.info("Stage %d of %d: %s games played.", stage.number, self.effort.stages, f"{stage.games:,}")
        return stage.player


def first_use(game: str, number: int, effort: Effort, script: Player) -> FirstUse:
    if not is_file(game):
        return FirstUse(find_game(game).name, number, effort, script)
    rules = default_rules(find_game(game)).digest()
    return FirstUse(str(Path(game).resolve()), number, effort, script, version_of(Path(game)) + rules)


def _alone(path: Path) -> contextlib.AbstractContextManager[Any]:
    """A second process waits for the first one's player, and does not train the same again."""
    try:
        make_folder(path.parent)
        return filelock.FileLock(path.with_suffix(".lock")).acquire()
    except OSError:
        return contextlib.nullcontext()
