"""`impact`: what each card and trait is worth, by experiment.

A card: each game in which it was used is played again with one of its users denied it. The same is done with the card
blanked, and the second loss is taken from the first. A trait: its holders' games are played again with it blanked.
"""

import contextlib
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from experiments.execution.workers import Task, Workers, ranges
from experiments.experiment import Experiment
from experiments.planning.flags import games_flag
from experiments.planning.plan import Plan
from experiments.result import Result
from experiments.searches.tuning import characters_at
from experiments.statistics.columns import columns_of, labels_of, layout_of
from experiments.statistics.estimates import Estimate, Ratio, z_for
from experiments.statistics.rows import Bounds
from experiments.statistics.tally import Sums, Tally, key, observe, sums_of
from experiments.statistics.verdicts import CAPPED, OBSTACLES, Obstacle, verdict
from sim.language.records import Array
from sim.play.match import Chunk
from sim.rulefiles.defaults import changed
from sim.support.errors import InputError

_DEFAULT_DECISIONS = 6e8
_ITEMS_PER_TASK = 12
_MOST_ROUNDS = 8
_FEWEST_USES = 30
_GAMES_TO_CALL_UNUSED = 1000
CARD, TRAIT, MOVE = "card", "trait", "kind of move"


class ImpactRow(Bounds):
    kind: str
    name: str
    against: str
    worth: float
    verdict: str
    naive_win_rate: float | None
    use_rate: float
    n: int
    games: int


@dataclass(kw_only=True)
class ImpactResult(Result):
    rows: list[ImpactRow]
    """Ranked by the low end of the interval."""


@dataclass(frozen=True)
class _Item:
    kind: str
    name: str
    blank: Plan | None
    holder: tuple[str, str] = ("", "")

    @property
    def id(self) -> str:
        return f"{self.kind}: {self.name}"


def _uses(plan: Plan, chunk: Chunk, name: str) -> Array:
    if name in plan.match.cards:
        return chunk.card_uses[:, :, plan.match.cards.index(name)] > 0
    return chunk.kind_uses[:, :, list(plan.game.kinds).index(name)] > 0


def _loss_when_denied(plan: Plan, chunk: Chunk, name: str) -> Array:
    """For each game, an unbiased estimate of what its users lose in all, each if denied alone."""
    used = _uses(plan, chunk, name)
    users, games = used.sum(axis=1), np.arange(len(used))
    chosen = np.argmax(used.cumsum(axis=1) > (chunk.numbers % np.maximum(users, 1))[:, None], axis=1)
    loss = np.zeros(len(used))
    for entrant, player in enumerate(plan.players):
        again = np.flatnonzero((users > 0) & (chunk.players["strategy"][games, chosen] == entrant))
        if len(again):
            players = list(plan.players)
            players[entrant] = replace(player, forbidden=(*player.forbidden, name))
            denied = plan.but(players=tuple(players)).match.play_numbers(chunk.numbers[again]).players["win"]
            loss[again] = chunk.players["win"][again, chosen[again]] - denied[np.arange(len(again)), chosen[again]]
    return loss * users


def _trait_terms(plan: Plan, chunk: Chunk, blank: Plan, column: str, label: str) -> tuple[Array, Array]:
    layout = layout_of(plan)
    holds = columns_of(plan, layout, chunk).players[column] == labels_of(layout, "players")[column].index(label)
    again, loss = np.flatnonzero(holds.any(axis=1)), np.zeros(len(holds))
    if len(again):
        without = blank.match.play_numbers(chunk.numbers[again]).players["win"]
        loss[again] = ((chunk.players["win"][again] - without) * holds[again]).sum(axis=1)
    return holds, loss


def impact_chunk(
    plans: Sequence[Plan], first: int, count: int, items: Sequence[tuple[str, str, int, str, str]]
) -> Sums:
    plan = plans[0]
    chunk = plan.match.play(first, count, watch=True)
    layout = layout_of(plan)
    terms = observe(layout, columns_of(plan, layout, chunk))
    for kind, name, blank_at, column, label in items:
        blank = plans[blank_at]
        if kind == TRAIT:
            holds, loss = _trait_terms(plan, chunk, blank, column, label)
        else:
            holds, loss = _uses(plan, chunk, name), _loss_when_denied(plan, chunk, name)
            if blank_at:
                loss -= _loss_when_denied(blank, blank.match.play(first, count, watch=True), name)
        holders = holds.sum(axis=1) * 1.0
        terms[key("worth", f"{kind}: {name}")] = (loss, holders)
        terms[key("naive", f"{kind}: {name}")] = ((chunk.players["win"] * holds).sum(axis=1), holders)
    return sums_of(terms)


@dataclass(frozen=True, kw_only=True)
class Impact(Experiment):
    """Measure what each card and trait is worth.

    Example: bitbalance impact mining-war
    """

    kind = "impact"
    games: Annotated[int | None, games_flag("Games to spend in all.")] = None

    def _blanked(self, plan: Plan, changes: Mapping[str, Any]) -> Plan | None:
        """None where the game gives no blank, or the blank would break a rule."""
        with contextlib.suppress(InputError):
            if changes:
                blank = plan.but(ruleset=changed(plan.ruleset, changes))
                return blank if blank.match.cast.names == plan.match.cast.names else None
        return None

    def _items(self, plan: Plan) -> list[_Item]:
        items = []
        for card in plan.game.cards(plan.ruleset):
            blank = self._blanked(plan, card.blank)
            items.append(_Item(CARD, card.name, blank if blank and card.name in blank.match.cards else None))
        in_play, labels = characters_at(plan), labels_of(layout_of(plan), "players")
        for trait in plan.game.traits(plan.ruleset):
            if trait.label in (in_play if trait.column == "character" else labels[trait.column]):
                if blank := self._blanked(plan, trait.blank):
                    items.append(_Item(TRAIT, trait.name, blank, (trait.column, trait.label)))
        return items or [_Item(MOVE, kind, None) for kind in plan.game.kinds]

    def perform_one(self, plan: Plan, workers: Workers, folder: Path) -> ImpactResult:
        items, tally = self._items(plan), Tally(layout_of(plan), plan.count)
        left = int(self.games or max(_DEFAULT_DECISIONS / plan.cost, 100 * len(items)))
        if self.precision and not self.games:
            left *= 10
        first, count, open_items = 0, max(left // (12 * len(items)), 2), items
        judge = functools.partial(self._rows, plan, items, tally)
        for number in range(_MOST_ROUNDS):
            count = min(count, left // (2 * len(open_items))) if number else count
            if count < 2:
                break
            workers.progress.begin(f"Weighing {len(open_items)} cards and traits", 2 * count * len(open_items))
            for sums in workers.results(_tasks(plan, open_items, first, count)):
                tally.add(sums)
            left, first, count = left - 2 * count * len(open_items), first + count, 2 * count
            open_items = [item for item, row in zip(items, judge(), strict=True) if self._is_open(row)]
            if not open_items:
                break
        rows = sorted(judge(), key=lambda row: (row["low"] is None, -(row["low"] or 0)))
        obstacle, verdicts = tally.obstacle(CARD, self.band), {row["verdict"] for row in rows}
        obstacles = [obstacle] if obstacle and obstacle.verdict in (CAPPED, *verdicts) else []
        return ImpactResult(rows=rows, obstacles=obstacles)

    def _is_open(self, row: ImpactRow) -> bool:
        if row["n"] and self.half_interval and (row["high"] is None or row["high"] - row["worth"] > self.half_interval):
            return True
        return row["verdict"] == "undecided"

    def _rows(self, plan: Plan, items: Sequence[_Item], tally: Tally) -> list[ImpactRow]:
        band, z = self.band * tally.even, z_for(len(items) * _MOST_ROUNDS)
        worths = [_worth(tally.ratio("worth", item.id)) for item in items]
        rows, obstacle = list[ImpactRow](), tally.obstacle(CARD, self.band)
        for item, worth in zip(items, worths, strict=True):
            naive = tally.ratio("naive", item.id)
            peers = [
                w.value for other, w in zip(items, worths, strict=True) if other.kind == item.kind and w.error < 0.1
            ]
            if item.blank and item.blank.ruleset.digest() == plan.ruleset.digest():
                # It is its own blank.
                worth, judged = Estimate(0.0, 0.0), "dead"
            else:
                is_unused = not naive.bottom and naive.games >= _GAMES_TO_CALL_UNUSED
                judged = "unused" if is_unused else _verdict(worth.interval(z), band, peers, obstacle)
            rows.append(
                {
                    "kind": item.kind,
                    "name": item.name,
                    "against": "a blank" if item.blank else "not using it",
                    "worth": worth.value,
                    **worth.bounds(),
                    "verdict": judged,
                    "naive_win_rate": naive.value if naive.bottom else None,
                    "use_rate": naive.bottom / naive.games / plan.count,
                    "n": int(naive.bottom),
                    "games": int(naive.games),
                }
            )
        return rows


def _tasks(plan: Plan, items: Sequence[_Item], first: int, count: int) -> Iterator[Task]:
    for start in range(0, len(items), _ITEMS_PER_TASK):
        group = items[start : start + _ITEMS_PER_TASK]
        plans = [plan, *(item.blank for item in group if item.blank)]
        listed = [(item.kind, item.name, plans.index(item.blank or plan), *item.holder) for item in group]
        for step in ranges(first, first + count, max(plan.chunk_size // (2 * len(group)), 1)):
            yield Task(impact_chunk, tuple(plans), (*step, listed), 2 * step[1] * len(group))


def _worth(ratio: Ratio) -> Estimate:
    if ratio.bottom < _FEWEST_USES:
        return Estimate(ratio.value, float("inf"))
    # Games that all came out the same still leave room for a rare one that would not.
    return Estimate(ratio.value, max(ratio.mean.error, 1 / ratio.bottom))


def _verdict(interval: tuple[float, float], band: float, peers: Sequence[float], obstacle: Obstacle | None) -> str:
    """Overpowered is far above its peers: past the upper fence of their box plot, and past the tolerance."""
    low, high = interval
    lower, middle, upper = np.quantile(peers, (0.25, 0.5, 0.75)) if len(peers) >= 4 else (0, np.inf, 0)
    fence = max(upper + 1.5 * (upper - lower), middle + 2 * band)
    if obstacle and obstacle.verdict == CAPPED and low <= 0 <= high:
        return CAPPED
    if -band < low and high < band:
        # Dead is to a card what fair is to a seat, so the same obstacles stand in its way.
        judged = verdict(1 + low, 1 + high, 1, band, obstacle)
        return judged if judged in OBSTACLES else "dead"
    if low > max(fence, band):
        return "overpowered"
    return "useful" if low > 0 else "harmful" if high < 0 else "undecided"
