"""What both methods of learning share: the state between stages, and the seeds, tables and jobs of one stage."""

import functools
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sim.interface.strategy import Player
from sim.play.seated import Seated
from strategies.learned.player import Learned
from strategies.learned.training.costs import Slowness, counted_bytes, slowness_of
from strategies.learned.training.efforts import CurveRow, Effort
from strategies.learned.training.lessons import Job, Runner, games_in
from strategies.learned.weights import Weights


@dataclass(frozen=True)
class Stage:
    """All that a course needs to go on from here."""

    number: int
    candidate: Weights
    champion: Weights
    """Like the candidate, it has learned by paired rollouts."""
    self_play: bool
    noise: float = 0.0
    """Of a rollout's outcome, against another move's."""
    choices: float = 0.0
    turns: float = 0.0
    """Of one seat in one game, as are the choices."""
    rollout_work: float = 0.0
    samples: int = 0
    games: int = 0
    curve: tuple[CurveRow, ...] = ()
    learns_by_rollouts: bool = True
    learns_values: bool = False
    value_candidate: Weights | None = None
    value_champion: Weights | None = None
    relies_on_values: bool = False
    last_promotion: int = 0
    """The latest stage in which a candidate of the rollouts became their champion, or 0."""
    history: tuple[Weights, ...] = ()
    """The player after each stage, this one included."""

    @property
    def player(self) -> Weights:
        """The weights that have won most so far, by either method."""
        return self.value_champion if self.value_champion and self.relies_on_values else self.champion


@dataclass(frozen=True)
class Setting:
    """What is to be learned, by whom, and where the games are played."""

    match: Seated
    """The game and rule set, at the player count that matters most."""
    player: Player
    """Its script is built on, unless it is `random`. If it has weights, training carries on from them."""
    other_counts: Sequence[int]
    effort: Effort
    seed: int
    run: Runner = field(compare=False)
    rivals: Sequence[Player] = ()
    """Other players to practise against, so that it does not learn one opponent."""

    @functools.cached_property
    def slowness(self) -> Slowness:
        return slowness_of(self._table_of_scripts())

    @functools.cached_property
    def state_bytes(self) -> int:
        """The size of a state, as it is counted."""
        return counted_bytes(self._table_of_scripts())

    def _table_of_scripts(self) -> Seated:
        table = [replace(self.player, learned=None)] * len(self.match.players)
        return self.match.reseated(table, 0, (), False, False)


class Term:
    """The work of one stage. Its seeds follow from the course's, the stage's number and the `purpose`."""

    purpose = "training"

    def __init__(self, course: Setting, stage: Stage) -> None:
        self.course, self.stage, self.game = course, stage, course.match.game
        self.players = len(course.match.players)
        self.has_script = course.player.strategy.script is not None
        self.other_counts = [count for count in course.other_counts if count != self.players]
        self.draws = 0
        self.games = stage.games

    def _seed(self) -> int:
        self.draws += 1
        words = f"{self.purpose} {self.course.seed} {self.stage.number} {self.draws}"
        return int(hashlib.sha256(words.encode()).hexdigest()[:15], 16)

    def _run(self, jobs: Sequence[Job]) -> list[Any]:
        found = self.course.run(jobs)
        self.games += sum(map(games_in, found))
        return found

    def _seated(self, weights: Weights) -> Player:
        return replace(self.course.player, learned=Learned(weights))

    def _script(self) -> Player:
        return replace(self.course.player, learned=None)
