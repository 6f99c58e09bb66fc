"""From an interval to a verdict, and what can keep an even win rate from meaning a fair game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

CAPPED, TIED, MASKED = OBSTACLES = ("capped", "tied", "masked")
UNFAIR = ("strong", "weak")
DEPENDS, UNPROVEN = "depends", "unproven"
OUTCLASSED = "outclassed"
"""Of stock builds that are even among themselves, where a far better one is legal."""
FIXED_SEATS, BOUND, SKILL = "fixed seats", "bound characters", "skill"
_MOST = 0.5
_LEAST_LUCK = 0.9


@dataclass(frozen=True)
class Obstacle:
    verdict: str
    """What stands in place of `fair`."""
    players: int
    share: float = 1.0
    """Of the games."""
    cause: str = ""
    """Of a mask."""
    where: str = ""
    """The rules or the table, in a study that plays several."""


def verdict(low: float, high: float, fair: float, tolerance: float, obstacle: Obstacle | None = None) -> str:
    if low > fair * (1 + tolerance):
        return "strong"
    if high < fair * (1 - tolerance):
        return "weak"
    if obstacle and (obstacle.verdict != TIED or obstacle.share == 1):
        return obstacle.verdict
    reach = max(fair - low, high - fair)
    if reach > fair * tolerance:
        return "undecided"
    # Ties pull every rate to the fair share, so the games that were won must be fair by themselves.
    return TIED if obstacle and reach > fair * tolerance * (1 - obstacle.share) else "fair"


def undecided_games(capped: float, tied: float, players: int) -> Obstacle | None:
    """From the shares of games that ended so."""
    if capped > _MOST:
        return Obstacle(CAPPED, players, capped)
    return Obstacle(TIED, players, round(capped + tied, 12)) if capped + tied > _MOST else None


def skill_decides(rates: Sequence[float], seats: Sequence[float], fair: float) -> bool:
    """Whether strategies with these win rates and numbers of appearances leave a seat's edge little to move.

    A small edge moves a rate p in proportion to p(1 - p), which is largest on average when all are equal.
    """
    room = sum(rate * (1 - rate) * held for rate, held in zip(rates, seats, strict=True)) / sum(seats)
    return room < _LEAST_LUCK * fair * (1 - fair)


def overall(verdicts: Iterable[str]) -> str:
    """`unfair` if any is strong or weak, `fair` if all are, and otherwise what stands in the way."""
    found = set(verdicts)
    if found.intersection(UNFAIR):
        return "unfair"
    return next((name for name in (UNPROVEN, OUTCLASSED, DEPENDS, *OBSTACLES, "undecided") if name in found), "fair")
