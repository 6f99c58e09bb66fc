"""The verdict on each card and trait, and the rows that report them.

A worth is set against two marks. Within the band round 0 an item is dead. Above its limit, where it is an outlier among
its peers, it is overpowered.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NotRequired

from experiments.statistics.estimates import Estimate, z_for
from experiments.statistics.pooling import spread
from experiments.statistics.rows import Bounds
from experiments.statistics.verdicts import OBSTACLES, CardVerdict, Obstacle, Verdict, verdict
from experiments.studies.impact.items import ItemKind
from experiments.studies.impact.outliers import OutlierRule, Peer
from experiments.studies.impact.worth import Evidence

# An item that no one had in fewer games than this may merely be rare.
_GAMES_TO_CALL_UNUSED = 1000
# In a table that does not tell kinds of card apart, a staple such as money is never overpowered. Nearly all use it...
_STAPLE_USE_RATE = 0.98
# ...and more than this many times in a game.
_STAPLE_USES = 3
# A worth with a larger standard error than this is too rough to show what is usual among its peers.
_MOST_ERROR_OF_A_PEER = 0.1
# However weak its peers are, an item is not overpowered unless it is worth this many bands.
_LEAST_LIMIT_IN_BANDS = 2
# An item within this many standard errors of its limit may yet turn out to be overpowered.
_ERRORS_FROM_THE_LIMIT = 2
# Where all play together, a success rate this near to never or always hides what a card does for it.
_STUCK_SUCCESS = 0.05
# A table counts towards the range of a worth only if its standard error is below this many bands.
_MOST_ERROR_OF_A_TABLE_IN_BANDS = 2


class ImpactRow(Bounds):
    """What an item or a character is worth, in win rate, to a player who has it. The interval is that of `worth`."""

    kind: ItemKind
    name: str
    against: str
    """What it is compared with, such as a blank."""
    worth: float
    worth_per_copy: float
    verdict: CardVerdict | Verdict
    """A character's is that of its win rate, unless it is overpowered."""
    family: NotRequired[str]
    """The cards with which it is compared."""
    points: NotRequired[float | None]
    """Its worth in points, with a 95% interval from `points_low` to `points_high`."""
    points_low: NotRequired[float | None]
    points_high: NotRequired[float | None]
    when_given: NotRequired[float | None]
    """The win rate that a player gains by being made to get a copy or two, if that was tried."""
    tables_showing: NotRequired[int]
    """How many tables find by their own games that it is worth something, and more than its peers may be."""
    naive_win_rate: float | None
    use_rate: float
    n: int
    games: int
    least: NotRequired[float]
    most: NotRequired[float]
    least_at: NotRequired[str]
    most_at: NotRequired[str]


@dataclass(frozen=True)
class Judgement:
    """The verdict on an item, with the evidence for it."""

    evidence: Evidence
    verdict: CardVerdict
    may_be_overpowered: bool = False
    """Whether more games could still lift it above its limit."""
    when_given: Estimate | None = None
    """What a player gains by being made to get a copy or two."""
    limit: float = math.inf
    """The worth above which it is overpowered."""


@dataclass(frozen=True)
class Judge:
    """Gives the verdicts of one study."""

    fewest_tables: int
    """So many must have weighed an item for it to be overpowered."""
    success: float | None
    """The success rate, where all play together."""
    band: float
    """The tolerance, as a win rate."""
    z: float
    """The critical value, which allows for all items and for all looks at them."""
    obstacle: Obstacle | None

    def judge_all(self, all_evidence: Sequence[Evidence]) -> list[Judgement]:
        """Returns the judgement of each item, in order. They are judged together, since each has the rest as peers."""
        limits = self._limits(all_evidence)
        return [replace(self._judge(one, limit), limit=limit) for one, limit in zip(all_evidence, limits, strict=True)]

    def _limits(self, all_evidence: Sequence[Evidence]) -> list[float]:
        """Returns, for each item, the worth to a holder above which it is overpowered."""
        groups = [(evidence.item.kind, evidence.item.family) for evidence in all_evidence]
        peers: dict[tuple[ItemKind, str], list[Peer]] = defaultdict(list)
        for group, evidence in zip(groups, all_evidence, strict=True):
            if evidence.worth.error < _MOST_ERROR_OF_A_PEER:
                peers[group].append(Peer(evidence.worth_per_copy, evidence.item.cost))
        rules = {group: OutlierRule(peers[group]) for group in set(groups)}
        return [self._limit(evidence, rules[group]) for group, evidence in zip(groups, all_evidence, strict=True)]

    def _limit(self, evidence: Evidence, rule: OutlierRule) -> float:
        is_staple = evidence.use_rate > _STAPLE_USE_RATE and evidence.uses_per_holder > _STAPLE_USES
        if is_staple and evidence.item.family == evidence.item.table:
            return math.inf
        limit_for_a_holder = rule.limit(evidence.item.cost) / evidence.share_of_a_copy
        return max(limit_for_a_holder, _LEAST_LIMIT_IN_BANDS * self.band)

    def _judge(self, evidence: Evidence, limit: float) -> Judgement:
        """Returns the judgement of one item. A single table can overrule the verdict on the pooled worth."""
        if self.obstacle and self.obstacle.verdict == Verdict.REPEATS:
            return Judgement(evidence, CardVerdict.REPEATS)
        if not evidence.holders and evidence.games >= _GAMES_TO_CALL_UNUSED:
            return Judgement(evidence, CardVerdict.UNUSED)

        pooled = self._verdict_on(evidence.worth, limit)
        if self.success is not None and pooled in (CardVerdict.DEAD, CardVerdict.UNDECIDED):
            return Judgement(evidence, self._verdict_by_points(evidence.points, pooled, self.success))
        if pooled == CardVerdict.OVERPOWERED:
            weighed_at = sum(math.isfinite(worth.error) for worth in evidence.worth_by_table.values())
            return Judgement(evidence, pooled if weighed_at >= self.fewest_tables else CardVerdict.USEFUL)
        lows, highs = zip(*(worth.interval(self.z) for worth in evidence.worth_by_table.values()), strict=True)
        if pooled == CardVerdict.DEAD and any(low > self.band for low in lows):
            return Judgement(evidence, CardVerdict.USEFUL)
        if max(lows) > limit > min(highs):
            return Judgement(evidence, CardVerdict.DEPENDS)
        _, high = evidence.worth.interval(_ERRORS_FROM_THE_LIMIT)
        return Judgement(evidence, pooled, may_be_overpowered=evidence.holders > 0 and high > limit)

    def _verdict_by_points(self, points: Estimate, by_wins: CardVerdict, success: float) -> CardVerdict:
        """Returns the verdict in a game where all play together, on an item that is not shown to move the wins."""
        if points.differs_from(0, self.z):
            return CardVerdict.USEFUL if points.value > 0 else CardVerdict.HARMFUL
        return by_wins if _STUCK_SUCCESS < success < 1 - _STUCK_SUCCESS else CardVerdict.UNDECIDED

    def _verdict_on(self, worth: Estimate, limit: float) -> CardVerdict:
        """Returns the verdict that the interval of a worth gives by itself."""
        low, high = worth.interval(self.z)
        if self.obstacle and self.obstacle.verdict == Verdict.CAPPED and low <= 0 <= high:
            return CardVerdict.CAPPED
        if -self.band < low and high < self.band:
            # Dead is to a card what fair is to a seat, so the same obstacles stand in its way.
            as_a_rate = verdict(1 + low, 1 + high, 1, self.band, self.obstacle)
            return CardVerdict(as_a_rate) if as_a_rate in OBSTACLES else CardVerdict.DEAD
        if low > limit:
            return CardVerdict.OVERPOWERED
        if low > 0:
            return CardVerdict.USEFUL
        if high < 0:
            return CardVerdict.HARMFUL
        return CardVerdict.UNDECIDED


def impact_rows(judgements: Sequence[Judgement], band: float) -> list[ImpactRow]:
    """Returns a row for each item: the overpowered ones first, and last those that have no interval."""
    return _ranked((_row(judgement, band) for judgement in judgements), z_for(len(judgements)))


def _row(judgement: Judgement, band: float) -> ImpactRow:
    evidence = judgement.evidence
    well_known = {
        table: worth.value
        for table, worth in evidence.worth_by_table.items()
        if worth.error < _MOST_ERROR_OF_A_TABLE_IN_BANDS * band
    }
    if not (well_known and min(well_known.values()) <= evidence.worth.value <= max(well_known.values())):
        # A range that rests on some of the tables, and misses the mean of all, would only mislead.
        well_known = {next(iter(evidence.worth_by_table)): evidence.worth.value}
    points = evidence.points.bounds()
    given = judgement.when_given
    return {
        "kind": evidence.item.kind,
        "name": evidence.item.name,
        "against": "a blank" if evidence.item.blank else "not using it",
        "worth": evidence.worth.value,
        "worth_per_copy": evidence.worth_per_copy,
        **evidence.worth.bounds(),
        **spread(well_known),
        "verdict": judgement.verdict,
        "family": evidence.item.family,
        "points": None if points["low"] is None else evidence.points.value,
        "points_low": points["low"],
        "points_high": points["high"],
        "when_given": given.value if given and math.isfinite(given.error) else None,
        "tables_showing": sum(
            worth.interval()[0] > 0 and worth.value > judgement.limit for worth in evidence.worth_by_table.values()
        ),
        "naive_win_rate": evidence.naive_win_rate,
        "use_rate": evidence.use_rate,
        "n": evidence.holders,
        "games": evidence.games,
    }


def _ranked(rows: Iterable[ImpactRow], z: float) -> list[ImpactRow]:
    """Returns the rows by a lower bound on their worth for each copy, so that a rough estimate cannot lead by luck."""

    def rank(row: ImpactRow) -> tuple[int, float]:
        if row["low"] is None:
            return 2, 0.0
        # The 95% interval reaches about two standard errors down.
        error = (row["worth"] - row["low"]) / 2
        share_of_a_copy = row["worth_per_copy"] / row["worth"] if row["worth"] else 1.0
        is_too_strong = row["verdict"] in (CardVerdict.OVERPOWERED, CardVerdict.DEPENDS)
        return (0 if is_too_strong else 1), -(row["worth"] - z * error) * share_of_a_copy

    return sorted(rows, key=rank)
