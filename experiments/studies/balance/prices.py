"""Finds what each card should cost: where its edge (see `card_edges`) lies on the line of edge against cost.

The line goes through the other cards of its kind. Beside a broken card everything looks too dear, so the worst outlier
is mended first. The players then adapt, and all cards are measured again. A new cost is given only if it holds on such
fresh games, and if the card's use at today's cost does not contradict it. Where the cards lie on no line, only
`bargains` can be found.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

import numpy as np

from experiments.execution.scores import score_decides
from experiments.execution.workers import Workers
from experiments.planning.plan import Plan
from experiments.planning.purpose import Purpose
from experiments.statistics.calibration import FEWEST_POINTS, Line, rising_line
from experiments.statistics.estimates import Z95, Estimate, z_for
from experiments.statistics.verdicts import PriceVerdict
from experiments.studies.balance.bargains import find_bargain
from experiments.studies.balance.card_edges import free_copy_gains, gains_at_todays_cost, pooled_gain
from experiments.studies.impact.costs import PricedCard, priced_cards, rules_with
from experiments.studies.impact.steering import CardGain

_ROUNDS = 3  # One finds the worst outlier, one confirms it and finds the others, and one confirms those.
_ROUND_SHARE = 0.3  # Of the work. The rest checks the outliers at today's cost.
_LEAST_CHANGE = 0.5  # A cost is a whole number, so a smaller difference changes nothing.
_FAIR_WITHIN = 1.0  # A cost is fair if it is shown to lie so near the fair one,
_FAIR_WITHIN_SHARE = 0.2  # or within this share of it, where costs are large.
_MOST_EXTRAPOLATION = 0.5  # A fair cost is given up to this share of the range of the peers' costs beyond that range.


class PriceRow(TypedDict):
    """One card's cost against its fair cost. That and its interval are None where the games cannot tell."""

    card: str
    key: str
    cost: int
    fair_cost: float | None
    low: float | None
    high: float | None
    edge: float | None
    usual_edge: float | None
    """The edge of a fair card of its kind at its cost."""
    unit: Literal["points", "win rate"]
    """Of the edges."""
    denial: float | None
    """For one of the `bargains`: the win rate that its denial costs. Its `low` is then what it must cost at least."""
    games: int
    verdict: PriceVerdict


@dataclass(frozen=True)
class _Reading:
    """Where one card's edge lies on its peers' line."""

    card: PricedCard
    edge: Estimate
    line: Line
    peer_costs: list[int]

    def fair_cost(self, z: float = Z95) -> tuple[float, float]:
        """Returns the fair cost, and how far its interval reaches to either side."""
        return self.line.inverse(self.edge, z)

    def excess(self, z: float) -> float:
        """Returns by how much the whole interval lies above today's cost, or if negative below it."""
        fair, reach = self.fair_cost(z)
        least, most = np.clip([fair - reach, fair + reach], *self.card.bounds)
        if abs(np.clip(fair, *self.card.bounds) - self.card.cost) <= _LEAST_CHANGE:
            return 0.0
        return float(max(least - self.card.cost, 0) + min(most - self.card.cost, 0))

    @property
    def nearest_cost(self) -> int:
        return int(np.clip(round(self.fair_cost()[0]), *self.card.bounds))

    @property
    def tolerance(self) -> float:
        return max(_FAIR_WITHIN, _FAIR_WITHIN_SHARE * self.fair_cost()[0])

    @property
    def gives_a_number(self) -> bool:
        """Whether the fair cost is known to within the tolerance, and lies near the costs that the line rests on."""
        fair, reach = self.fair_cost()
        lowest, highest = min(self.peer_costs), max(self.peer_costs)
        margin = _MOST_EXTRAPOLATION * (highest - lowest)
        return reach <= self.tolerance and lowest - margin <= fair <= highest + margin


def is_mispriced(row: PriceRow) -> bool:
    """Returns whether the card is shown to need another cost."""
    return row["verdict"] in (PriceVerdict.TOO_CHEAP, PriceVerdict.TOO_DEAR)


def patch_of(rows: Sequence[PriceRow]) -> dict[str, int]:
    """Returns the patch that gives each mispriced card its fair cost, or else its least one, where that is known."""
    costs = {
        row["key"]: row["low"] if row["fair_cost"] is None else row["fair_cost"] for row in filter(is_mispriced, rows)
    }
    return {key: round(cost) for key, cost in costs.items() if cost is not None}


def cards_with_peers(plan: Plan) -> list[PricedCard]:
    """Returns the cards that have enough others of their kind for a line."""
    cards = priced_cards(plan)
    return [card for card in cards if sum(other.family == card.family for other in cards) > FEWEST_POINTS]


class Pricing:
    """Prices a game's cards at some of the panel's tables.

    `adapted` returns a table once its players have learned its rules. Unless the panel `is_proven`, no cost is fair.
    """

    def __init__(
        self, workers: Workers, tables: Mapping[str, Plan], adapted: Callable[[Plan], Plan], is_proven: bool
    ) -> None:
        self._workers = workers
        self._tables = list(tables.values())
        self._adapted = adapted
        self._is_proven = is_proven
        self._cards = cards_with_peers(self._tables[0])
        # Points are far less noisy than wins, but serve only where they decide the game.
        self._in_points = score_decides(self._tables[0])
        self._z = z_for(len(self._cards))
        self._mended: dict[PricedCard, int] = {}
        self._gains: dict[PricedCard, list[CardGain]] = {}

    def price(self, decisions: float, most_changes: int) -> list[PriceRow]:
        """Returns each card's price, playing at most so many decisions. Cheap cards come first, and then dear ones."""
        tables = self._tables
        for number in range(_ROUNDS if self._cards else 0):
            purpose = Purpose(f"prices {number}", f"Weighing each card, round {number + 1}")
            measured = free_copy_gains(self._workers, tables, self._cards, decisions * _ROUND_SHARE, purpose)
            for card, gains in measured.items():
                self._gains.setdefault(card, []).extend(gains)
            if number == 0 and not self._has_a_line():
                return self._rows_without_a_line(decisions * (1 - _ROUND_SHARE))
            if number < _ROUNDS - 1 and (mended := self._with_outliers_mended(most_changes)):
                tables, self._gains = mended, {}
        readings = self._readings()
        confirmed = [card for card in self._mended if card in readings and readings[card].excess(self._z)]
        for_each = decisions * (1 - _ROUNDS * _ROUND_SHARE) / max(len(confirmed), 1)
        mispriced = {card for card in confirmed if self._agrees_with_todays_use(readings[card], for_each)}
        rows = [self._row(card, readings.get(card), card in mispriced) for card in priced_cards(self._tables[0])]
        return sorted(rows, key=_listing_order)

    def _has_a_line(self) -> bool:
        """Returns whether some kind of card lies near enough to a line for prices."""
        lines = [(reading.line, reading.tolerance) for reading in self._readings().values()]
        return any(line.scatter <= tolerance * line.slope for line, tolerance in lines)

    def _rows_without_a_line(self, decisions: float) -> list[PriceRow]:
        """Returns rows that give no fair cost, of which the first may be that of a plain bargain."""
        rows = [self._row(card, None, is_mispriced=False) for card in priced_cards(self._tables[0])]
        bargain = find_bargain(self._workers, self._tables, self._cards, self._adapted, decisions)
        for row in rows:
            if bargain and row["card"] == bargain.card.name:
                row["verdict"], row["low"], row["denial"] = PriceVerdict.TOO_CHEAP, bargain.least_cost, bargain.worth
        return sorted(rows, key=_listing_order)

    def _edge(self, card: PricedCard) -> Estimate:
        return pooled_gain(self._gains.get(card, []), self._in_points)

    def _readings(self) -> dict[PricedCard, _Reading]:
        """Returns a reading for each card whose edge is known, and whose peers' edges rise with their costs."""
        edges = {card: edge for card in self._cards if math.isfinite((edge := self._edge(card)).error)}
        readings = {}
        for card, edge in edges.items():
            # A mended cost came from the line, so it cannot vouch for the line.
            peers = [peer for peer in edges if peer.family == card.family and peer != card and peer not in self._mended]
            costs = [peer.cost for peer in peers]
            if line := rising_line(costs, [edges[peer] for peer in peers]):
                readings[card] = _Reading(card, edge, line, costs)
        return readings

    def _with_outliers_mended(self, most_changes: int) -> list[Plan] | None:
        """Mends the worst outlier, or once that is done all others. Returns the adapted tables, or None if none is."""
        outliers = [one for card, one in self._readings().items() if card not in self._mended and one.excess(Z95)]
        outliers.sort(key=lambda reading: -abs(reading.excess(Z95)))
        room = most_changes - len(self._mended) if self._mended else 1
        mended = self._mended | {reading.card: reading.nearest_cost for reading in outliers[:room]}
        ruleset = rules_with(self._tables[0], {card.key: cost for card, cost in mended.items()})
        if mended == self._mended or not ruleset:
            return None
        self._mended = mended
        return [self._adapted(plan.but(ruleset=ruleset)) for plan in self._tables]

    def _agrees_with_todays_use(self, reading: _Reading, decisions: float) -> bool:
        """Returns whether a cheap card pays at today's cost, or a dear one is not shown to.

        A free copy comes at once, which flatters a card that grows in worth and wrongs one that belongs at the end.
        """
        gains = gains_at_todays_cost(self._workers, self._tables, reading.card, decisions, self._in_points)
        least_gain = max(gain.interval()[0] for gain in gains)
        if reading.excess(self._z) > 0:
            return least_gain > 0
        return least_gain < reading.line.slope * reading.tolerance

    def _verdict(self, card: PricedCard, reading: _Reading | None, is_mispriced: bool) -> PriceVerdict:
        if reading is None:
            gains = self._gains.get(card, [])
            return (
                PriceVerdict.NOT_TAKEN if gains and not any(gain.takers for gain in gains) else PriceVerdict.UNDECIDED
            )
        if is_mispriced:
            return PriceVerdict.TOO_CHEAP if reading.excess(self._z) > 0 else PriceVerdict.TOO_DEAR
        fair, reach = reading.fair_cost()
        if self._is_proven and abs(fair - card.cost) + reach <= reading.tolerance:
            return PriceVerdict.FAIR
        return PriceVerdict.UNDECIDED

    def _row(self, card: PricedCard, reading: _Reading | None, is_mispriced: bool) -> PriceRow:
        """Returns the card's row, with its interval rounded outwards to tenths."""
        edge = self._edge(card)
        row = PriceRow(
            card=card.name,
            key=card.key,
            cost=card.cost,
            fair_cost=None,
            low=None,
            high=None,
            edge=edge.value if math.isfinite(edge.error) else None,
            usual_edge=reading.line.at(card.cost) if reading else None,
            unit="points" if self._in_points else "win rate",
            denial=None,
            games=sum(gain.games for gain in self._gains.get(card, [])),
            verdict=self._verdict(card, reading, is_mispriced),
        )
        # A number that differs from today's cost is advice, and needs the verdict's proof.
        if reading and reading.gives_a_number and (is_mispriced or reading.nearest_cost == card.cost):
            fair, reach = reading.fair_cost()
            low, best, high = np.clip([fair - reach, fair, fair + reach], *card.bounds).tolist()
            row["fair_cost"], row["low"], row["high"] = (
                round(best, 1),
                math.floor(10 * low) / 10,
                math.ceil(10 * high) / 10,
            )
        return row


def _listing_order(row: PriceRow) -> tuple[bool, bool, float]:
    """Returns a key that sorts cheap cards first and dear ones next, each with the most unusual edge first."""
    distance = 0.0 if row["edge"] is None or row["usual_edge"] is None else abs(row["edge"] - row["usual_edge"])
    return row["verdict"] != PriceVerdict.TOO_CHEAP, row["verdict"] != PriceVerdict.TOO_DEAR, -distance
