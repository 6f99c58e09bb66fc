"""The search for a small patch: probe each knob, propose by adding up their effects, race the proposals."""

import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from experiments.analysis.measuring import measure
from experiments.execution.workers import Workers
from experiments.planning.plan import Plan
from experiments.statistics.tally import Tally
from sim.interface.game import Knob
from sim.language.records import Array
from sim.rulefiles.defaults import changed
from sim.support.errors import InputError

Patch = Mapping[str, int]
# Aim well inside the band, so that the patch still holds on fresh games.
AIM = 0.7
LENGTH_SLACK = 0.15
_TIE_SLACK = 0.02
_LEAST_DOUBT = 0.8
_MOST_STEPS = 8
_BEAM, _RACERS = 12, 27
_CHANGE_COST, _DISTANCE_COST = 0.03, 0.05


@dataclass(frozen=True)
class Trial:
    """Gaps from the fair share are in bands: 1 is the edge of the tolerance."""

    patch: Patch
    gaps: Array
    errors: Array
    keeps_feel: bool

    @property
    def worst(self) -> float:
        return float(np.abs(self.gaps).max())

    @property
    def loss(self) -> float:
        return _loss(self.gaps) + _CHANGE_COST * len(self.patch) if self.keeps_feel else math.inf


def _loss(gaps: Array) -> float:
    """Close to the worst gap, but it also rewards mending the second worst."""
    return float((gaps**4).sum() ** 0.25)


def undecided_share(tally: Tally) -> float:
    return tally.ratio("outcome", "tie").value + tally.ratio("outcome", "capped").value


def keeps_feel(before: Tally, after: Tally) -> bool:
    """Games stay about as long, and ties about as rare. A cooperative game stays about as much in doubt."""
    # All characters are level in a game that is always won, or never.
    if after.cooperative and after.fair * (1 - after.fair) < _LEAST_DOUBT * before.fair * (1 - before.fair):
        return False
    length = after.ratio("game", "decisions").value / before.ratio("game", "decisions").value
    ties, noise = undecided_share(before), 2 * math.sqrt(undecided_share(before) / after.games)
    return abs(length - 1) <= LENGTH_SLACK and undecided_share(after) <= ties + max(_TIE_SLACK, ties / 4) + noise


class PatchSearch:
    def __init__(
        self, workers: Workers, plans: Sequence[Plan], group: str, knobs: Sequence[Knob], tolerance: float, games: int
    ) -> None:
        """`games` is for a first look at a candidate; survivors get three and nine times as many."""
        self.workers, self.plans, self.group, self.tolerance, self.games = workers, plans, group, tolerance, games
        self.knobs, self.original = {knob.key: knob for knob in knobs}, plans[0].ruleset.values()
        self.baselines = measure(
            workers, [plan.reseeded("baseline") for plan in plans], 9 * games, "Playing the baseline"
        )
        self.rows = [(index, name) for index, tally in enumerate(self.baselines) for name in tally.names(group)]
        self.current = self._trial({}, self.baselines)
        self.finalists = [self.current]
        self._looks = 0

    def patched(self, patch: Patch, plans: Sequence[Plan]) -> list[Plan]:
        ruleset = changed(plans[0].ruleset, patch)
        return [plan.but(ruleset=ruleset) for plan in plans]

    def _trial(self, patch: Patch, tallies: Sequence[Tally]) -> Trial:
        ratios = [
            (tallies[index].ratio(self.group, name), tallies[index].fair_for(self.group) or 1)
            for index, name in self.rows
        ]
        gaps = np.array([(ratio.value / fair - 1) / self.tolerance for ratio, fair in ratios])
        errors = np.array([min(ratio.mean.error, 1) / fair / self.tolerance for ratio, fair in ratios])
        return Trial(patch, gaps, errors, all(map(keeps_feel, self.baselines, tallies)))

    def trials(self, patches: Sequence[Patch], games: int, what: str) -> list[Trial]:
        """All on the same new games. Patches that break a rule are left out."""
        self._looks += 1
        fresh, playable = [plan.reseeded(f"look {self._looks}") for plan in self.plans], []
        for patch in patches:
            with contextlib.suppress(InputError):
                playable.append((patch, [plan for plan in self.patched(patch, fresh) if plan.match]))
        tallies = iter(measure(self.workers, [plan for _, plans in playable for plan in plans], games, what))
        return [self._trial(patch, [next(tallies) for _ in plans]) for patch, plans in playable]

    def _with(self, patch: Patch, key: str, value: int) -> Patch:
        return {k: v for k, v in sorted({**patch, key: value}.items()) if v != self.original[k]}

    def _value(self, key: str) -> int:
        return self.current.patch.get(key, self.original[key])

    def _effects(self, thorough: bool) -> dict[tuple[str, int], Array]:
        """The predicted change of the gaps for each knob at each value, from one probe on either side."""
        off = {name for (_, name), gap in zip(self.rows, self.current.gaps, strict=True) if abs(gap) > AIM / 2}
        probes = {}
        for key, knob in self.knobs.items():
            if thorough or self.group != "character" or knob.character in (None, *off):
                reach = max((knob.high - knob.low) // 4, 1)
                for value in {min(max(self._value(key) + sign * reach, knob.low), knob.high) for sign in (-1, 1)}:
                    if value != self._value(key):
                        probes[tuple(self._with(self.current.patch, key, value).items())] = (key, value)
        effects = {}
        for trial in self.trials([dict(patch) for patch in sorted(probes)], self.games, "Probing what may move"):
            key, probed = probes[tuple(trial.patch.items())]
            knob, now = self.knobs[key], self._value(key)
            effect = self._denoised(trial, knob)
            for value in range(knob.low, knob.high + 1, max((knob.high - knob.low) // 40, 1)):
                if 0 < (share := (value - now) / (probed - now)) <= 3:
                    effects[key, value] = effect * share
        return effects

    def _denoised(self, trial: Trial, knob: Knob) -> Array:
        """What a knob gives its own character is taken as measured; effects on others must stand out from noise."""
        effect = trial.gaps - self.current.gaps
        expected = np.zeros(len(effect))
        for row, (index, name) in enumerate(self.rows):
            if name == knob.character and self.group == "character":
                peers = np.array([other == index for other, _ in self.rows])
                expected[peers] = -effect[row] / max(peers.sum() - 1, 1)
                expected[row] = effect[row]
        rest = effect - expected
        return expected + np.where(np.abs(rest) > 2 * trial.errors, rest, 0)

    def _proposals(self, effects: Mapping[tuple[str, int], Array], most_changes: int) -> list[Patch]:
        """A beam search on the predicted gaps. The best few of each depth race, since effects do not truly add up."""

        def cost(entry: tuple[Patch, Array]) -> float:
            patch, gaps = entry
            reach = sum(abs(v - self.original[k]) / (self.knobs[k].high - self.knobs[k].low) for k, v in patch.items())
            return _loss(gaps) + _CHANGE_COST * len(patch) + _DISTANCE_COST * reach

        beam, levels = [(self.current.patch, self.current.gaps)], list[list[Patch]]()
        for _ in range(most_changes):
            grown = {}
            for patch, gaps in beam:
                for (key, value), effect in effects.items():
                    if patch.get(key, self.original[key]) == self._value(key):
                        if len(longer := self._with(patch, key, value)) <= most_changes:
                            grown[tuple(longer.items())] = (longer, gaps + effect)
            best_before, beam = cost(beam[0]), sorted(grown.values(), key=cost)[:_BEAM]
            if not beam or (len(levels) >= 3 and cost(beam[0]) >= best_before):
                break
            levels.append([patch for patch, _ in beam])
            if np.abs(beam[0][1]).max() < AIM / 2:
                break
        return [level[rank] for rank in range(_BEAM) for level in reversed(levels) if rank < len(level)][:_RACERS]

    def _race(self, patches: Sequence[Patch]) -> list[Trial]:
        """Successive halving: most candidates get only a first look."""
        for factor in (1, 3):
            if len(patches) > 3:
                trials = sorted(self.trials(patches, factor * self.games, "Racing patches"), key=lambda t: t.loss)
                patches = [trial.patch for trial in trials[: max(len(trials) // 3, 3)]]
        return self.trials(patches, 9 * self.games, "Racing the best patches")

    def improve(self, most_changes: int) -> None:
        """For rules that are known to be unfair."""
        failures = 0
        for _ in range(_MOST_STEPS):
            if (self.current.patch and self.current.worst <= AIM) or failures == 2:
                break
            trials = self._race(self._proposals(self._effects(thorough=failures > 0), most_changes))
            self.finalists += trials
            best = min(trials, key=lambda trial: trial.loss, default=self.current)
            failures = 0 if best.loss < self.current.loss else failures + 1
            self.current = min(self.current, best, key=lambda trial: trial.loss)

    def trade_off(self) -> Iterator[Trial]:
        """The best patch found for each number of changes, after taking changes out of the best one by one."""
        trial = self.current
        while len(trial.patch) > 1:
            shorter = self._race([self._with(trial.patch, key, self.original[key]) for key in trial.patch])
            if not shorter:
                break
            trial = min(shorter, key=lambda trial: trial.loss)
            self.finalists.append(trial)
        for size in range(len(self.current.patch) + 1):
            if same := [trial for trial in self.finalists if len(trial.patch) == size and trial.keeps_feel]:
                yield min(same, key=lambda trial: trial.worst)
