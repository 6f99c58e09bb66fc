"""The search for patches, by Bayesian optimisation.

1. A survey plays patches that are spread over the whole of the bounds.
2. Each round fits the model, and plays the best patch under each of some draws from its posterior (Thompson sampling).
3. The leading patches are compared directly, on equal games.

All these games flatter the patches that they choose, so `patching` measures those again.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from experiments.statistics.racing import best_arm, shortlist
from experiments.studies.balance.budget import (
    RACER_SHARE,
    RACERS,
    ROUND_SHARE,
    SEARCH_ROUNDS,
    SHORTER_PATCH_SHARE,
    SURVEY_SHARE,
)
from experiments.studies.balance.card_order import upsets_order
from experiments.studies.balance.evaluation import Sample, TablePlans
from experiments.studies.balance.goal import Goal
from experiments.studies.balance.levers import Lever, Values, new_values
from experiments.studies.balance.metrics import Measurement
from experiments.studies.balance.model import EffectModel, FittedEffects
from experiments.studies.balance.proposing import Proposer, survey
from experiments.studies.balance.space import Patch, PatchSpace

_FEWEST_GAMES_IN_A_BATCH = 150  # Fewer cost less than building their rules.
_FEWEST_BATCHES = 3  # In a stage, however small the budget.
_SPARE_SURVEY_BATCHES = 16  # The survey has a batch for each lever and so many more, within the next two limits.
_FEWEST_SURVEY_BATCHES = 32  # Even one lever needs many, to show where its effect bends.
_MOST_SURVEY_BATCHES = 96  # Beyond that, the fit relies on most levers doing little.
_POSTERIOR_DRAWS = 20  # In each round, which has at most a batch for each.
_WIDE_BEAM = 10  # For the search under the posterior mean.
_NARROW_BEAM = 2  # For the searches under the draws, which are many and start from a good patch.
_MOST_CANDIDATES = 40  # So many of a beam search's patches are scored under all draws.
_MOST_REFUSALS = 12  # Building rules is slow, so a list is given up after so many refused patches.
_ROUNDS_WITHOUT_ALTERNATIVES = 2  # What an alternative must avoid is not known until the best patch has settled.
_DRAWS_PER_ALTERNATIVE = 3  # After that, one draw in so many goes to the alternatives.
_MOST_SHORTER_PATCHES = 5  # Enough to draw the curve of the gap against the number of changes.


@dataclass(frozen=True)
class MeasuredPatch:
    """A patch with the search's own measurement of it."""

    patch: Patch
    values: Values
    measured: Measurement


@dataclass
class _Incumbent:
    """The best patch so far for one of the offers. So that they differ, each is barred from some levers."""

    patch: Patch = frozenset()
    barred: frozenset[int] = frozenset()
    """The levers that the earlier offers rely on most."""


class PatchSearch:
    """One search for so many different `patches`, each of at most `most_changes`.

    If it `keeps_order`, no patch leaves a card plainly worse than another.
    """

    def __init__(
        self,
        tables: TablePlans,
        goal: Goal,
        levers: Sequence[Lever],
        most_changes: int,
        patches: int,
        keeps_order: bool,
    ) -> None:
        self._tables = tables
        self._goal = goal
        self._keeps_order = keeps_order
        self._space = PatchSpace(levers)
        self._model = EffectModel(self._space, goal)
        self._proposer = Proposer(self._space, goal, most_changes)
        self._random = np.random.default_rng(tables.first_plan.seed)
        start = self._space.start_for(goal.most_unfair)
        self._start = start if len(start) <= most_changes else frozenset()
        self._incumbents = [_Incumbent(self._start) for _ in range(patches)]
        self._playability: dict[Patch, bool] = {}
        # Rules that were built to see whether they are playable are kept until they are played.
        self._built: dict[Patch, TablePlans] = {}
        self._batches_played = 0
        self._final_fit: FittedEffects | None = None

    def run(self) -> list[MeasuredPatch]:
        """Searches, and returns the best patch and its alternatives, the best first."""
        self._play_survey()
        for number in range(SEARCH_ROUNDS):
            self._play_round(number)
        return self._play_race()

    def shortened(self, patch: Patch) -> list[MeasuredPatch]:
        """Measures what is left of a patch as its least important changes are taken out, the shortest first."""
        assert self._final_fit, "`run` comes first."
        parts: list[Patch] = []
        while len(patch) > 1:
            patch -= {self._proposer.by_importance(self._final_fit, patch)[-1]}
            parts.insert(0, patch)
        evenly_spaced = np.linspace(0, len(parts) - 1, min(len(parts), _MOST_SHORTER_PATCHES))
        batches = [(parts[index], SHORTER_PATCH_SHARE) for index in np.unique(evenly_spaced.round().astype(int))]
        measurements = self._play(batches, SHORTER_PATCH_SHARE * len(batches), "Measuring the trade-off")
        return [MeasuredPatch(part, self._values(part), measured) for part, measured in measurements.items()]

    def _play_survey(self) -> None:
        """Plays a random design. A patch that it lists several times is played once, with their games together."""
        wanted = len(self._space.levers) + _SPARE_SURVEY_BATCHES
        wanted = min(max(wanted, _FEWEST_SURVEY_BATCHES), _MOST_SURVEY_BATCHES)
        patches = Counter(
            survey(self._space, self._start, self._affordable_batches(SURVEY_SHARE, wanted), self._random)
        )
        share_of_each = SURVEY_SHARE / patches.total()
        playable = ((self._made_playable(patch), times * share_of_each) for patch, times in patches.items())
        self._play(((patch, share) for patch, share in playable if patch), SURVEY_SHARE, "Surveying what may move")

    def _play_round(self, number: int) -> None:
        """Plays one round of Thompson sampling. A patch gets games in proportion to the draws that chose it."""
        mean, draws = self._fit(_POSTERIOR_DRAWS)
        offers = 1 if number < _ROUNDS_WITHOUT_ALTERNATIVES else len(self._incumbents)
        alternatives = len(self._update_incumbents(mean, draws, offers)[1:])
        chosen = Counter[Patch]()
        for draw in range(self._affordable_batches(ROUND_SHARE, _POSTERIOR_DRAWS)):
            incumbent = self._incumbent_for(draw, alternatives)
            ranking = self._proposer.beam_search(draws.draw(draw), incumbent.patch, _NARROW_BEAM, incumbent.barred)
            chosen.update(self._first_playable(ranking, 1))
        batches = [(patch, ROUND_SHARE * times / chosen.total()) for patch, times in chosen.items()]
        self._play(batches, ROUND_SHARE, f"Closing in, round {number + 1} of {SEARCH_ROUNDS}")

    def _play_race(self) -> list[MeasuredPatch]:
        """Plays the leading candidates for each offer, and returns the winner of each, the best first."""
        mean, draws = self._fit(_POSTERIOR_DRAWS)
        rankings = self._update_incumbents(mean, draws, len(self._incumbents))
        heats = [self._first_playable(ranking, RACERS if offer == 0 else 1) for offer, ranking in enumerate(rankings)]
        racers = dict.fromkeys(patch for heat in heats for patch in heat)
        batches = [(patch, RACER_SHARE) for patch in racers]
        measurements = self._play(batches, RACER_SHARE * len(batches), "Racing the best patches")
        fit, _ = self._fit(draws=1)
        self._final_fit = fit

        def scores(patches: Iterable[Patch]) -> Iterator[float]:
            for patch in patches:
                # The two losses are averaged: the fit has more games behind it, and the race assumes nothing.
                loss = (self._goal.loss(fit.predict(patch)) + self._goal.measured_loss(measurements[patch])) / 2
                yield -self._proposer.penalised(loss, patch)

        winners = dict.fromkeys(best_arm(heat, scores) for heat in heats)
        ranked = shortlist(winners, scores(winners))
        return [MeasuredPatch(patch, self._values(patch), measurements[patch]) for patch in ranked]

    def _fit(self, draws: int) -> tuple[FittedEffects, FittedEffects]:
        """Returns the model's posterior mean and draws, fitted around the best patch so far."""
        with threadpool_limits(1):  # BLAS sums in an order that depends on its threads.
            return self._model.fit(self._incumbents[0].patch, self._random, draws)

    def _update_incumbents(self, mean: FittedEffects, draws: FittedEffects, offers: int) -> list[list[Patch]]:
        """Moves the first so many incumbents to their best playable candidates, and returns each one's ranking.

        Candidates are ranked by their mean loss over the draws, which counts against those that are little known.
        Fewer rankings are returned once an offer has no playable candidate.
        """
        barred = frozenset[int]()
        rankings = []
        for incumbent in self._incumbents[:offers]:
            ranking = self._proposer.beam_search(mean, incumbent.patch, _WIDE_BEAM, barred)[:_MOST_CANDIDATES]
            ranking.sort(
                key=lambda patch: self._proposer.penalised(self._goal.loss(draws.predict(patch)).mean(), patch)
            )
            playable = self._first_playable(ranking, 1)
            incumbent.patch = playable[0] if playable else frozenset()
            incumbent.barred = barred
            if not playable:
                break
            rankings.append(ranking)
            levels = self._proposer.by_importance(mean, incumbent.patch)
            most_important_third = levels[: (len(levels) + 2) // 3]
            barred |= self._space.levers_in(frozenset(most_important_third))
        return rankings

    def _incumbent_for(self, draw: int, alternatives: int) -> _Incumbent:
        """Returns the incumbent that a draw is spent on. The alternatives take turns at their share of the draws."""
        turn, place = divmod(draw, _DRAWS_PER_ALTERNATIVE)
        if alternatives and place == _DRAWS_PER_ALTERNATIVE - 1:
            return self._incumbents[1 + turn % alternatives]
        return self._incumbents[0]

    def _affordable_batches(self, share: float, wanted: int) -> int:
        """Returns how many batches a share of the budget is cut into: those wanted, unless they would be too small."""
        games = share * np.median(list(self._tables.games.values()))
        return max(min(wanted, int(games / _FEWEST_GAMES_IN_A_BATCH)), _FEWEST_BATCHES)

    def _play(self, batches: Iterable[tuple[Patch, float]], total_share: float, what: str) -> dict[Patch, Measurement]:
        """Plays each playable patch for its share of the budget, tells the model, and returns the measurements."""
        played = []

        def samples() -> Iterator[Sample]:
            for patch, share in batches:
                patched = self._built.pop(patch, None) or self._tables.patched(self._values(patch))
                if patched:
                    played.append(patch)
                    self._batches_played += 1
                    # Each batch has deals of its own, since the model takes their errors to be independent.
                    yield Sample(patched, share, f"batch {self._batches_played}")

        all_tallies = self._tables.tally_samples(samples(), total_share, what)
        measurements = {}
        for patch, tallies in zip(played, all_tallies, strict=True):
            measurements[patch] = self._goal.measurement(tallies)
            self._model.add(patch, measurements[patch])
        return measurements

    def _values(self, patch: Patch) -> Values:
        return new_values(self._tables.ruleset, self._space.moved(patch))

    def _is_playable(self, patch: Patch) -> bool:
        """Returns whether the patched rules are acceptable. The proposer is told of each new refusal."""
        if patch not in self._playability:
            patched = self._tables.patched(self._values(patch))
            if patched and self._keeps_order and upsets_order(self._tables.first_plan, patched.first_plan):
                patched = None
            self._playability[patch] = patched is not None
            if patched:
                self._built[patch] = patched
            else:
                self._proposer.note_refusal(patch)
        return self._playability[patch]

    def _first_playable(self, patches: Sequence[Patch], count: int) -> list[Patch]:
        """Returns up to `count` playable patches from the head of the list."""
        return list(islice(filter(self._is_playable, patches[: count + _MOST_REFUSALS]), count))

    def _made_playable(self, patch: Patch) -> Patch:
        """Drops a random third of the patch's changes until the game accepts the rest, which may be none."""
        while patch and not self._is_playable(patch):
            patch = frozenset(self._random.choice(sorted(patch), len(patch) * 2 // 3, replace=False).tolist())
        return patch
