"""Measures the win rates beside the grid, before and after the edits.

They come in three steps: from the players as they are, from learned players that have adapted to the edits, and from
the panel. The first step has the quick worker to itself, so that it never waits for the others. Those two are the
*follow-up*, which the slow worker starts once the designer has stopped typing.
"""

import enum
import threading
import time
from dataclasses import dataclass, field, replace
from typing import TypedDict

from bitbalance.studio.rules.comparing import (
    Baseline,
    Since,
    changes_no_game,
    edited_but_not_dealt,
    names_after_a_save,
    names_after_edits,
    with_new_names,
)
from bitbalance.studio.rules.edited_rules import EditedRules
from bitbalance.studio.rules.editor import Editor
from bitbalance.studio.rules.measurements import PANEL, MeasurementCache, MeasurementKey
from bitbalance.studio.rules.training import BackgroundTraining
from bitbalance.studio.work import jobs
from bitbalance.studio.work.budget import TRAINING_EFFORT, Budget
from bitbalance.studio.work.jobs import Measurement
from bitbalance.studio.work.options import PlayOptions
from bitbalance.studio.work.worker import Job, JobView, Worker
from strategies.learned.choice import SKILLS

_SECONDS_BEFORE_FOLLOW_UP = 2.5
"""The follow-up is costly and the next edit cancels it, so it waits for a pause in the typing."""


class Adaptation(enum.StrEnum):
    """Says whether the players behind the win rates have learned the edited rules."""

    FIXED = "fixed"
    """They are scripts, which learn nothing."""
    ADAPTED = "adapted"
    WAITING = "waiting"
    """They are learned players that have not adapted yet."""
    UNTRAINED = "untrained"
    """A script stands in for a learned player that is still being trained."""


class WinRatesView(TypedDict):
    """The win rates of one state of the rules."""

    digest: str
    players: int
    strategy: str
    """The one that the designer has chosen."""
    played_by: str
    adaptation: Adaptation
    rules: list[str]
    """The files and edits that were played, in words."""
    not_dealt: list[str]
    """The edited characters that are in none of these games."""
    since: Since | None
    before: Measurement | None
    after: Measurement | None
    panel: Measurement | None
    quick: JobView | None
    slow: JobView | None
    """The follow-up, or the training while a script stands in."""


class FiguresView(TypedDict):
    """The win rates on the Rules screen."""

    current: WinRatesView | None
    """None while the rules have errors."""
    last_good: WinRatesView | None
    """The latest that had any figures, for as long as `current` has none."""


@dataclass
class _Comparison:
    """What is being measured. Two are equal if they ask for the same games."""

    baseline_digest: str | None
    edited: MeasurementKey
    chosen_strategy: str
    started_at: float = field(default_factory=time.monotonic, compare=False)
    has_follow_up: bool = field(default=False, compare=False)


class WinRates:
    """Starts work when the page polls, and only ever for the rules as they then stand."""

    def __init__(self, editor: Editor, budget: Budget) -> None:
        self._editor = editor
        self._budget = budget
        self._lock = threading.Lock()
        self._quick_worker = Worker(stays_warm=True)
        self._slow_worker = Worker()
        self._training = BackgroundTraining(budget)
        self._cache = MeasurementCache()
        self._comparison: _Comparison | None = None
        """None makes the next poll start the work afresh. A worker's thread may set it to None at any time."""
        self._seen: EditedRules | None = None
        """The rules when their files last loaded."""
        self._saved_over: Baseline | None = None
        """The base before a file was last saved."""
        self._last_good: WinRatesView | None = None

    def view(self) -> FiguresView:
        """Starts whatever work is due, and returns the figures so far."""
        with self._lock:
            rules = self._editor.rules
            if not rules.file_errors:
                self._notice_saved_files(rules)
            if not rules.edited:
                self._stop_measuring()
                return FiguresView(current=None, last_good=self._last_good)
            strategy = self._training.ready_strategy(rules)
            comparison = self._start_first_step(rules, strategy)
            if self._is_follow_up_due(comparison):
                comparison.has_follow_up = True
                self._start_follow_up(rules)
            current = self._figures(rules, comparison)
            if not current["after"]:
                return FiguresView(current=current, last_good=self._last_good)
            self._last_good = current
            return FiguresView(current=current, last_good=None)

    def pause(self) -> None:
        """Stops all work and ends the processes, until a page polls again."""
        with self._lock:
            self._training.pause()
            self._quick_worker.stop()
            self._stop_measuring()

    # Steering the workers

    def _notice_saved_files(self, rules: EditedRules) -> None:
        """Remembers the base that a save has replaced, and sets aside all that was measured under other code."""
        seen, self._seen = self._seen, rules
        if seen is None:
            return
        has_new_code = rules.code_stamps != seen.code_stamps
        if rules.draft.files != seen.draft.files:
            self._saved_over = None
        elif has_new_code or rules.base.digest != seen.base.digest:
            self._saved_over = Baseline("save", seen.base, self._cache)
        if has_new_code:
            self._comparison = None
            # Even the warm process is ended, since the old code may be stuck in a loop.
            self._quick_worker.stop()
            self._slow_worker.stop()
            self._cache = MeasurementCache()

    def _start_first_step(self, rules: EditedRules, strategy: str) -> _Comparison:
        """Starts to measure the current rules, unless that has begun already, and returns the comparison."""
        edited = _key_to_play(rules, strategy)
        baseline = self._baseline(rules, edited)
        wanted = _Comparison(baseline.rules.digest if baseline else None, edited, rules.strategy)
        current = self._comparison
        if current is not None and current == wanted:
            return current
        self._comparison = wanted
        self._slow_worker.stop()
        variants = self._variants_to_measure(rules, strategy, adapted=False)
        self._quick_worker.start(jobs.rates, self._keep, variants=variants)
        return wanted

    def _is_follow_up_due(self, comparison: _Comparison) -> bool:
        """Says whether the chosen strategy has given first figures, and the designer has paused since."""
        if comparison.has_follow_up or comparison.edited.strategy != comparison.chosen_strategy:
            return False
        has_paused = time.monotonic() - comparison.started_at > _SECONDS_BEFORE_FOLLOW_UP
        return has_paused and comparison.edited in self._cache

    def _start_follow_up(self, rules: EditedRules) -> None:
        """Starts the adapted players and the panel, as far as their figures are not known yet."""
        variants = {}
        if rules.strategy in SKILLS:
            variants = self._variants_to_measure(rules, rules.strategy, adapted=True)
        panel: dict[str, PlayOptions] = {}
        panel_key = _key_to_play(rules, PANEL)
        if panel_key not in self._cache:
            panel[str(panel_key)] = {
                **rules.options(edited=panel_key.digest != rules.base.digest),
                **self._budget.options,
            }
        if variants or panel:
            self._slow_worker.start(jobs.adapted_rates_and_panel, self._keep, variants=variants, panel=panel)

    def _variants_to_measure(self, rules: EditedRules, strategy: str, *, adapted: bool) -> dict[str, PlayOptions]:
        """Returns the options for the edited rules and for their baseline, by key, where more games are wanted."""
        edited = _key_to_play(rules, strategy)
        by_digest = {edited.digest: rules.options(edited=edited.digest != rules.base.digest)}
        baseline = self._baseline(rules, edited)
        if baseline and baseline.since == "edits":
            by_digest[baseline.rules.digest] = rules.options(edited=False)
        elif baseline and baseline.since == "files":
            by_digest[baseline.rules.digest] = {**rules.options(), "rules": []}
        variants = {}
        for digest, rule_options in by_digest.items():
            key = MeasurementKey(digest, rules.base.players, strategy, adapted)
            if self._cache.needs_games(key):
                options: PlayOptions = {**rule_options, **self._budget.options, "strategy": self._budget.spec(strategy)}
                if adapted:
                    options["adapt"] = TRAINING_EFFORT
                variants[str(key)] = options
        return variants

    def _keep(self, result: tuple[str, Measurement]) -> None:
        """Stores a worker's result. If it is of other rules than were asked for, the work is started afresh."""
        key, measurement = result
        if not self._cache.add(key, measurement):
            self._comparison = None

    def _stop_measuring(self) -> None:
        self._comparison = None
        self._slow_worker.stop()
        if self._quick_worker.is_busy:
            # An empty job replaces the running one, and leaves the process warm.
            self._quick_worker.start(jobs.rates, self._keep, variants={})

    # Making the view

    def _figures(self, rules: EditedRules, comparison: _Comparison) -> WinRatesView:
        edited, playable = comparison.edited, rules.playable()
        baseline = self._baseline(rules, edited)
        before, after = self._before_and_after(baseline, edited)
        if baseline and before:
            is_of_edits = baseline.since == "edits"
            names = names_after_edits(rules.edits) if is_of_edits else names_after_a_save(baseline.rules, playable)
            before = with_new_names(before, names)
        quick_job = self._quick_worker.job
        slow_job = self._slow_job(comparison)
        return WinRatesView(
            digest=playable.digest,
            players=edited.players,
            strategy=rules.strategy,
            played_by=edited.strategy,
            adaptation=_adaptation(comparison, after),
            rules=rules.in_words(),
            not_dealt=edited_but_not_dealt(rules.edits, playable),
            since=baseline.since if baseline else None,
            before=before,
            after=after,
            panel=self._cache.get(MeasurementKey(edited.digest, edited.players, PANEL)),
            quick=quick_job.view(rules.plainly) if quick_job else None,
            slow=slow_job.view(rules.plainly) if slow_job else None,
        )

    def _baseline(self, rules: EditedRules, edited: MeasurementKey) -> Baseline | None:
        """Returns what to compare with: the unedited rules, or else those before a save, or else the game's own."""
        if edited.digest != rules.base.digest:
            return Baseline("edits", rules.base, self._cache)
        saved_over = self._saved_over
        # The rules before a save cannot be played again, so they serve only if they were measured.
        if saved_over and saved_over.cache.get(replace(edited, digest=saved_over.rules.digest)):
            return saved_over
        if rules.own and rules.own.digest != edited.digest:
            return Baseline("files", rules.own, self._cache)
        return None

    def _before_and_after(
        self, baseline: Baseline | None, edited: MeasurementKey
    ) -> tuple[Measurement | None, Measurement | None]:
        """Returns the two measurements to compare. Adapted players are never set against unadapted ones."""

        def measured(*, adapted: bool) -> tuple[Measurement | None, Measurement | None]:
            key = replace(edited, adapted=adapted)
            before = baseline.cache.get(replace(key, digest=baseline.rules.digest)) if baseline else None
            return before, self._cache.get(key)

        before, after = measured(adapted=True)
        if after and (before or not baseline):
            return before, after
        return measured(adapted=False)

    def _slow_job(self, comparison: _Comparison) -> Job | None:
        """Returns the long job whose progress the page shows."""
        if comparison.edited.strategy != comparison.chosen_strategy:
            return self._training.job
        return self._slow_worker.job if comparison.has_follow_up else None


def _key_to_play(rules: EditedRules, strategy: str) -> MeasurementKey:
    """Returns the key for the edited rules. Edits that change no game keep the base's, so that no rate moves."""
    edited = rules.playable()
    played = rules.base if changes_no_game(rules.edits, edited) else edited
    return MeasurementKey(played.digest, rules.base.players, strategy)


def _adaptation(comparison: _Comparison, after: Measurement | None) -> Adaptation:
    if comparison.edited.strategy != comparison.chosen_strategy:
        return Adaptation.UNTRAINED
    if comparison.edited.strategy not in SKILLS:
        return Adaptation.FIXED
    if after and after.get("has_adapted"):
        return Adaptation.ADAPTED
    return Adaptation.WAITING
