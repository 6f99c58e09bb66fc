"""How long training goes on. Work is counted, never timed, so that a seed gives the same player again."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from sim.interface.game import Game
from sim.interface.strategy import Player
from sim.play.seated import Seated
from sim.rules.ruleset import RuleSet
from sim.support.errors import InputError


@dataclass(frozen=True)
class Effort:
    seconds: float
    """Of one core, roughly."""
    stages: int

    def warm(self) -> "Effort":
        """For carrying on from weights."""
        return Effort(self.seconds / 5, max(self.stages // 3, 1))


class CurveRow(TypedDict):
    """One stage. The rates are those of one player at the script's table, or else at the reigning player's."""

    stage: int
    games: int
    samples: int
    self_play: bool
    trial_games: int
    candidate: float
    promoted: bool
    player: float


EFFORTS = {"quick": Effort(30, 4), "standard": Effort(160, 6), "deep": Effort(800, 8)}
DEFAULT_EFFORT = "standard"


def playable_counts(game: Game, ruleset: RuleSet, player: Player, counts: Sequence[int]) -> list[int]:
    found = []
    for count in counts:
        with contextlib.suppress(InputError):
            found.append(len(Seated(game, ruleset, [player] * count).players))
    return found
