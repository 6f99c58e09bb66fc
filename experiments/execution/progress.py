"""Keeps one measure of how far a whole command has got, and of how long it has left.

A study says beforehand which steps it will take, and about how much work each is. The workers then count the work as
it is done. The unit is the decision, as in a `Budget`. Nothing here is ever read by a study, so it changes no result.
"""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

# A step that has not ended is taken to have at least this share of its planned work left.
_LEAST_SHARE_LEFT = 0.05
# A step that has taken this many times its planned work could go on for any time.
_OVERRUN = 1.5
# The pace is not trusted before it has been timed for this long.
_SECONDS_TO_KNOW_THE_PACE = 3.0


@dataclass(frozen=True)
class Step:
    """One part of a command, in a designer's words."""

    title: str
    work: float | None
    """About how many decisions it takes, or None where that cannot be known yet."""


@dataclass(frozen=True)
class Stage:
    """One measurement. A step may have many."""

    what: str
    games: int | None
    """None where their number is not known beforehand."""


@dataclass(frozen=True)
class Status:
    """How far a command has got."""

    what: str
    share: float | None
    """The share of the whole command that is done. It never falls, and is None until the work is known."""
    seconds_left: float | None
    """A rough estimate, or None where there is none."""
    games: int
    """All the games so far."""
    stage: Stage
    games_in_stage: int


class Progress:
    """Follows a command through its steps, and passes each new `Status` to `show`."""

    def __init__(self, show: Callable[[Status], None], clock: Callable[[], float] = time.monotonic) -> None:
        self._show = show
        self._clock = clock
        self._lock = threading.Lock()  # Players that train side by side all call `begin` and `advance`.
        self._share: float | None = None
        self._games = 0

        self._step: Step | None = None
        self._later_steps: dict[str, Step] = {}
        self._work_in_step = 0.0

        self._stage = Stage("Starting", None)
        self._games_in_stage = 0
        self._work_in_stage = 0.0

        # The pace. The time before the first work, and after each `interrupt`, is left out of it.
        self._timed_work = 0.0
        self._timed_seconds = 0.0
        self._last_work_at: float | None = None

    def plan(self, steps: Mapping[str, Step]) -> None:
        """Declares all the steps to come, in order and by key. A later call replaces them with better estimates."""
        self._later_steps = dict(steps)

    def enter(self, key: str) -> None:
        """Begins a planned step, and drops those that were planned before it. Any other key changes nothing.

        A function that is a step of one command can therefore be a mere part of a step in another.
        """
        if key not in self._later_steps:
            return
        keys = list(self._later_steps)
        later = {other: self._later_steps[other] for other in keys[keys.index(key) + 1 :]}
        self._take(self._later_steps[key], later)

    def enter_last(self, step: Step) -> None:
        """Begins a step that is all the work that is left, whatever was planned."""
        self._take(step, {})

    def begin(self, what: str, games: int | None) -> None:
        """Begins a stage. Its words are shown only in a command that has no steps."""
        with self._lock:
            self._stage = Stage(what, games)
            self._games_in_stage = 0
            self._work_in_stage = 0.0
            self._show(self._status())

    def advance(self, games: int, work: float = 0.0) -> None:
        """Counts finished games, and the decisions that they took."""
        with self._lock:
            self._games += games
            self._games_in_stage += games
            self._work_in_stage += work
            self._work_in_step += work
            if work:
                self._time(work)
                self._move_bar(work)
            self._show(self._status())

    def interrupt(self) -> None:
        """Notes that the next work says nothing of the pace, since code is compiled first or its result is stored."""
        self._last_work_at = None

    def _take(self, step: Step, later_steps: dict[str, Step]) -> None:
        self._step = step
        self._later_steps = later_steps
        self._work_in_step = 0.0
        self.begin(step.title, None)

    def _time(self, work: float) -> None:
        now = self._clock()
        if self._last_work_at is not None:
            self._timed_seconds += now - self._last_work_at
            self._timed_work += work
        self._last_work_at = now

    def _move_bar(self, work: float) -> None:
        """Fills as much of the rest of the bar as this work was of the work that was left.

        Where a step is skipped or outlasts its plan, the bar changes its speed, and neither jumps nor goes back.
        """
        left_in_step = self._left_in_step()
        if left_in_step is None:
            return
        # A later step of unknown work is given as much room as this one.
        whole_step = self._work_in_step + left_in_step
        later = sum(whole_step if step.work is None else step.work for step in self._later_steps.values())
        share = self._share or 0.0
        self._share = share + (1 - share) * work / (work + left_in_step + later)

    def _left_in_step(self) -> float | None:
        """Returns the work that the current step has left, or None if it is not known."""
        if self._step is None or self._step.work is None:
            return None
        # The further a step is past its plan, the longer it is likely to go on.
        off_plan = abs(self._step.work - self._work_in_step)
        return max(off_plan, _LEAST_SHARE_LEFT * self._step.work, self._left_in_stage())

    def _left_in_stage(self) -> float:
        if not (self._stage.games and self._games_in_stage):
            return 0.0
        games_left = max(self._stage.games - self._games_in_stage, 0)
        return games_left * self._work_in_stage / self._games_in_stage

    def _seconds_left(self) -> float | None:
        """Returns the time that the planned work would take at the pace so far, if both are known."""
        if self._step is None or self._step.work is None or self._work_in_step > _OVERRUN * self._step.work:
            return None
        parts = [self._left_in_step(), *(step.work for step in self._later_steps.values())]
        if None in parts or self._timed_seconds < _SECONDS_TO_KNOW_THE_PACE:
            return None
        return sum(part or 0.0 for part in parts) * self._timed_seconds / self._timed_work

    def _status(self) -> Status:
        return Status(
            what=self._step.title if self._step else self._stage.what,
            share=self._share,
            seconds_left=self._seconds_left(),
            games=self._games,
            stage=self._stage,
            games_in_stage=self._games_in_stage,
        )
