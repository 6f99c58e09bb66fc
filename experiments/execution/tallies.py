"""Measures win rates and means of plans whose rows need not be stored. Most studies are built on this."""

from collections.abc import Iterable, Sequence

import numpy as np

from experiments.execution.measuring import Arm, chunk_size, measure
from experiments.execution.workers import Workers, ranges
from experiments.planning.plan import Plan
from experiments.statistics.columns import columns_of, layout_of
from experiments.statistics.compiled_sums import played_sums
from experiments.statistics.estimates import Z95, Terms
from experiments.statistics.tally import GROUPS, Sums, Tally, cross_sums, key, observe, repeat_sums, sums_of


def tally_plans(workers: Workers, plans: Sequence[Plan], games: int, what: str, *, watch: bool = False) -> list[Tally]:
    """Returns a tally of each plan on the deals from 0 to `games`.

    `watch` also counts the first player's and the others' moves by kind.
    """
    all_games = games * len(plans)
    arms = []
    for plan in plans:
        # Finding a plan's cost plays games, so the first stands for the rest, unless they search.
        size = chunk_size(plan if plan.searches else plans[0], all_games)
        arms.append(tally_arm([plan], ranges(0, games, size), watch=watch))
    return [total.first for total in measure(workers, arms, what, all_games)]


def tally_paired(
    workers: Workers, plans: Sequence[Plan], games: int, what: str, precision: float | None = None
) -> list[Tally]:
    """Returns a tally of each plan, of which each later one also knows its paired differences from the first.

    With a precision, play stops once every rate and difference is known so well, and `games` is the cap.
    """
    slowest = max(plans, key=lambda plan: plan.searches)
    arm = tally_arm(plans, ranges(0, games, max(chunk_size(slowest, games, precision) // len(plans), 1)))
    if precision:
        measure(workers, [arm], what, until=lambda total: total.widest_half_interval() <= precision)
    else:
        measure(workers, [arm], what, games * len(plans))
    return arm.total.tallies


def empty_tally(plan: Plan) -> Tally:
    """Returns a tally for the plan's games that holds none yet."""
    return Tally(layout_of(plan), plan.count)


class PairedTallies:
    """The total of `tally_chunk`: a tally for each of the plans that played the same deals."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        self.tallies = [empty_tally(plan) for plan in plans]
        self.first = self.tallies[0]

    def add(self, result: Sequence[Sums]) -> None:
        for tally, sums in zip(self.tallies, result, strict=True):
            tally.add(sums)

    def widest_half_interval(self) -> float:
        """Returns half of the widest 95% interval of any win rate, or of any difference from the first plan."""
        differences = [
            Z95 * tally.difference(self.first, group, name).error
            for tally in self.tallies[1:]
            for group in GROUPS
            for name in tally.shared_names(self.first, group)
        ]
        return max(differences + [tally.widest_half_interval() for tally in self.tallies])


def tally_arm(plans: Sequence[Plan], chunks: Iterable[tuple[int, int]], *, watch: bool = False) -> Arm[PairedTallies]:
    """Returns the arm that tallies these plans, usually one, on the same chunks of deals."""
    return Arm(tally_chunk, tuple(plans), chunks, PairedTallies(plans), (watch,), games_per_deal=len(plans))


def tally_chunk(plans: Sequence[Plan], first: int, count: int, watch: bool) -> list[Sums]:
    """Plays one chunk under each plan and returns their sums. Later plans' include their cross sums with the first."""
    # A paired difference needs each game's terms under both plans, and watching needs each game's moves.
    if len(plans) == 1 and not watch and (sums := played_sums(plans[0], layout_of(plans[0]), first, count)):
        return [sums]
    baseline, repeats = _terms(plans[0], first, count, watch)
    results = [sums_of(baseline) | repeats]
    for plan in plans[1:]:
        terms, repeats = _terms(plan, first, count, watch)
        results.append(sums_of(terms) | repeats | cross_sums(baseline, terms))
    return results


def _terms(plan: Plan, first: int, count: int, watch: bool) -> tuple[dict[str, Terms], Sums]:
    """Plays the deals, and returns each game's numerator and denominator of every ratio, and the `repeat_sums`."""
    layout, chunk = layout_of(plan), plan.match.play(first, count, watch=watch)
    columns = columns_of(plan, layout, chunk)
    terms = observe(layout, columns)
    if watch:
        is_lone = chunk.players["strategy"] == 0
        for index, kind in enumerate(plan.game.kinds):
            uses = chunk.kind_uses[:, :, index].astype(np.float64)
            terms[key("lone uses", kind)] = (uses[is_lone], 1.0)
            terms[key("field uses", kind)] = ((uses * ~is_lone).sum(axis=1), plan.count - 1.0)
    return terms, repeat_sums(columns)
