"""Judges the rules as they stand, searches for patches if they are unfair, and confirms those on fresh games."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from experiments.planning.purpose import Purpose
from experiments.players.panel.tables import ChallengeRow
from experiments.statistics.sequential import BonferroniLooks, sample_until
from experiments.statistics.verdicts import Verdict
from experiments.studies.balance.budget import BASELINE_SHARE, CONFIRMATION_SHARE, HUNT_SHARE, RUNNER_UP_SHARE
from experiments.studies.balance.confirming import Assessment, assess
from experiments.studies.balance.evaluation import TablePlans, Tallies, at_counts, by_count
from experiments.studies.balance.goal import Goal, Harm
from experiments.studies.balance.handicaps import find_handicap
from experiments.studies.balance.hunting import new_best_line
from experiments.studies.balance.levers import Change, Lever, Values, changes_of
from experiments.studies.balance.metrics import LENGTH, TIES
from experiments.studies.balance.search import MeasuredPatch, PatchSearch

_LEAST_GAIN = 0.7  # An alternative is worth confirming if it seems to gain this share of what the best patch gains.


@dataclass(frozen=True)
class Finalist:
    """A patch that the search chose, as fresh games show it."""

    values: Values
    changes: list[Change]
    after: Assessment
    tallies: Tallies
    harms: list[Harm]
    narrows: bool
    """Whether it makes the worst gap smaller."""
    new_line: ChallengeRow | None = None
    """A way to play that wins far more under the patch than before."""

    @property
    def holds(self) -> bool:
        """Whether the target is shown to be fair under it."""
        return self.after.verdict == Verdict.FAIR

    @property
    def is_sound(self) -> bool:
        return self.narrows and not self.harms and not self.new_line


@dataclass(frozen=True)
class ShorterPatch:
    """The best patch with some of its changes left out, and the gap that then remains."""

    changes: list[Change]
    gap: float


@dataclass(frozen=True)
class PatchOutcome:
    """The unpatched rules' assessment and tallies, with the patches that were tried on fresh games."""

    before: Assessment
    tallies: Tallies
    offers: list[Finalist] = field(default_factory=list)
    """The sound patches, the best first."""
    rejected: list[Finalist] = field(default_factory=list)
    shorter: list[ShorterPatch] = field(default_factory=list)
    was_searched: bool = False

    @property
    def has_repeating_table(self) -> bool:
        """Whether some table plays only a handful of lines."""
        return any(tally.variety.is_a_handful for panel in by_count(self.tallies) for tally in panel.voting.values())

    @property
    def tallies_after(self) -> Tallies:
        """The best offer's tallies, or with no offer those of the unpatched rules."""
        return self.offers[0].tallies if self.offers else self.tallies


@dataclass(frozen=True, kw_only=True)
class Patcher:
    """Finds and confirms patches for one target group."""

    tables: TablePlans
    target: str
    tolerance: float
    counts: Sequence[int]
    """The player counts to balance. Any others among the tables must only come to no harm."""
    adapted: Callable[[TablePlans], TablePlans] = lambda tables: tables
    """Returns patched tables whose players have learned their rules. By default the players stay as they are."""
    precise_share: float | None = None
    """The share of the budget for each confirmation, if a precision was asked for. There is then only one look."""
    looks: int = 3
    """The most times that a patch is judged on its growing tallies."""
    has_named_levers: bool = False
    """Whether the user has said what may move. Then nothing else does, and the user's bounds are the only limits."""
    trusts_repeats: bool = False
    """Whether a handful of lines that the tables repeat may be taken for the best play."""

    def find_patches(self, levers: Sequence[Lever], most_changes: int, patches: int) -> PatchOutcome:
        """Returns the outcome of a search for so many different `patches`.

        Only a game that is shown to be unfair is patched: a search would otherwise chase its own noise.
        """
        unpatched = self.assess_unpatched()
        if unpatched.before.verdict not in (Verdict.UNFAIR, Verdict.DEPENDS):
            return unpatched
        # A handful of lines shows who is ahead. It shows by how much only if they are the best lines.
        if unpatched.has_repeating_table and not self.trusts_repeats:
            return unpatched
        goal = Goal(unpatched.tallies, self.target, self.tolerance, self.counts)
        finalists = self._handicap(goal, most_changes)
        # A seat has nothing of its own but a handicap, and a search could only change the game for everyone.
        # For a character, a change to its own values is as natural.
        for_seats = [one for one in finalists if one.is_sound and self.target == "seat"]
        if not levers or (for_seats and patches == 1):
            return _with_finalists(unpatched, finalists, patches)

        search = PatchSearch(self.tables, goal, levers, most_changes, patches, keeps_order=not self.has_named_levers)
        candidates = search.run()
        searched = self._confirm_candidates(goal, candidates, unpatched.before.gap)
        preferred = next((one for one in for_seats if one.after.verdict != Verdict.UNFAIR), None)
        outcome = _with_finalists(unpatched, searched + finalists, patches, preferred)
        best = next((one for one in candidates if outcome.offers and one.values == outcome.offers[0].values), None)
        if best and patches > 1:
            for part in search.shortened(best.patch):
                changes = changes_of(self.tables.first_plan, part.values)
                outcome.shorter.append(ShorterPatch(changes, goal.worst_gap(part.measured)))
        return outcome

    def _handicap(self, goal: Goal, most_changes: int) -> list[Finalist]:
        """Returns the best handicap in points as a finalist, if the game can take one."""
        values = {} if self.has_named_levers else find_handicap(self.tables, self.target, self.adapted)
        if not 0 < len(values) <= most_changes:
            return []
        # A handicap changes no rule of play. If games then end sooner or in a tie, that comes of their being even.
        return [self._finalist(goal, values, CONFIRMATION_SHARE, self.looks, may_move=(TIES, LENGTH))]

    def assess_unpatched(self) -> PatchOutcome:
        """Measures the rules as they stand, and returns an outcome without patches."""
        # This verdict decides whether there is a search at all, so it may take one look more than a patch's.
        looks = self.looks + 1 if self.looks > 1 else 1
        tallies = self.confirm(self.tables, BASELINE_SHARE, looks)
        return PatchOutcome(self.assess(tallies), tallies)

    def assess(self, tallies: Tallies) -> Assessment:
        """Returns the assessment of the target at the player counts to balance."""
        return assess(at_counts(tallies, self.counts), self.target, self.tolerance)

    def confirm(self, tables: TablePlans, share: float, looks: int) -> Tallies:
        """Returns the tables' tallies on fresh games, which double at each look while the verdict is undecided.

        Every look is a chance of a wrong verdict, so the tallies' verdicts are corrected for all that may be taken.
        """
        if self.precise_share:
            share, looks = self.precise_share, 1
        growing = _doubling_tallies(tables, share, looks)
        return sample_until(growing, lambda tallies: self.assess(tallies).verdict != Verdict.UNDECIDED)

    def _confirm_candidates(self, goal: Goal, candidates: Sequence[MeasuredPatch], gap_before: float) -> list[Finalist]:
        """Confirms the candidates in turn. Once one is sound, only the promising ones follow, on fewer games."""
        finalists: list[Finalist] = []
        for candidate in candidates:
            leader = next((finalist for finalist in finalists if finalist.is_sound), None)
            if leader is None:
                finalists.append(self._finalist(goal, candidate.values, CONFIRMATION_SHARE, self.looks))
                continue
            gain = gap_before - goal.worst_gap(candidate.measured)
            if gain > _LEAST_GAIN * (gap_before - leader.after.gap) and not goal.harms(candidate.measured):
                finalists.append(self._finalist(goal, candidate.values, RUNNER_UP_SHARE, looks=1))
        return finalists

    def _finalist(
        self, goal: Goal, values: Values, share: float, looks: int, may_move: Collection[str] = ()
    ) -> Finalist:
        """Lets the players adapt to a patch, measures it on fresh games, and hunts for a new best line if it helps."""
        patched = self.tables.patched(values)
        assert patched, "The search has played these rules."
        adapted = self.adapted(patched)
        tallies = self.confirm(adapted, share, looks)
        measured = goal.measurement(tallies)
        finalist = Finalist(
            values=values,
            changes=changes_of(self.tables.first_plan, values),
            after=self.assess(tallies),
            tallies=tallies,
            harms=[harm for harm in goal.harms(measured) if harm.metric.group not in may_move],
            narrows=goal.narrows(measured),
        )
        if not finalist.is_sound or len(adapted.first_plan.labels) > 1:
            return finalist
        games = HUNT_SHARE * next(iter(self.tables.games.values()))
        before, after = self.tables.first_plan, adapted.first_plan
        return replace(finalist, new_line=new_best_line(adapted.workers, before, after, values, self.tolerance, games))


def _with_finalists(
    unpatched: PatchOutcome, finalists: Sequence[Finalist], patches: int, preferred: Finalist | None = None
) -> PatchOutcome:
    """Returns the outcome with the sound finalists as offers: the preferred one, those that hold, and the closest."""
    offers = [finalist for finalist in finalists if finalist.is_sound]
    offers.sort(key=lambda offer: (offer is not preferred, 0.0 if offer.holds else offer.after.gap))
    rejected = [finalist for finalist in finalists if not finalist.is_sound]
    return replace(unpatched, offers=offers[:patches], rejected=rejected, shorter=[], was_searched=True)


def _doubling_tallies(tables: TablePlans, first_share: float, looks: int) -> Iterator[Tallies]:
    """Yields the tallies of all games so far at each look. A look's games are played only when it is asked for."""
    tallies: Tallies = {}
    for look, share in enumerate(BonferroniLooks(looks).doubling_batches(first_share), start=1):
        if look == 1:
            purpose = Purpose("confirming", "Measuring on fresh games")
        else:
            purpose = Purpose(f"look {look}", "Measuring on more games")
        tallies = tables.tally(share, purpose, tallies, looks)
        yield tallies
