"""What a game against bots and a replay have in common: a current position, which background tasks replace."""

import itertools
import logging
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from bitbalance.progress import how_far, receiving
from bitbalance.studio.errors import error_messages
from bitbalance.studio.play.views import GameView, PlayView, TaskProgress
from experiments.execution.progress import Status
from sim.support.watchdog import watchdog

log = logging.getLogger("bitbalance")
State = TypeVar("State")

_SECONDS_TO_WAIT = 0.25
"""Most tasks end within this time, and the page's next request then finds the result with no need to poll."""
_turn_ids = itertools.count()


def new_turn_id() -> int:
    """Returns a number that no other position has had since the studio started."""
    return next(_turn_ids)


class BackgroundTask(logging.Handler):
    """Runs a function on a new thread. What it logs, such as a stage of training, is added to its `status`."""

    def __init__(self, status: str, function: Callable[["BackgroundTask"], object]) -> None:
        super().__init__(logging.INFO)
        self._status, self._last_logged = status, ""
        self.progress: TaskProgress | None = None
        self.problems: list[str] = []
        self.thread = threading.Thread(target=self._run, daemon=True)
        self._function = function

    @property
    def status(self) -> str:
        return f"{self._status}. {self._last_logged}" if self._last_logged else self._status

    @status.setter
    def status(self, status: str) -> None:
        self._status, self._last_logged, self.progress = status, "", None

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread.ident:
            self._last_logged = record.getMessage()

    def wait_briefly(self) -> None:
        """Gives a quick task the time to end. The caller must not hold the session's lock, which the task needs."""
        self.thread.join(_SECONDS_TO_WAIT)

    def _note_progress(self, status: Status) -> None:
        self.progress = TaskProgress(share=status.share, how_far=how_far(status))

    def _run(self) -> None:
        log.addHandler(self)
        try:
            with watchdog(), receiving(self._note_progress):
                self._function(self)
        except Exception as error:
            self.problems = error_messages(error)
        finally:
            log.removeHandler(self)


class PlaySession(Generic[State]):
    """Holds the position that the page shows. Only the newest task may replace it, so an older one has no effect."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._state: State | None = None
        self._game_view: GameView | None = None
        """Made by the task along with the state, so that a poll never waits for the game's code."""
        self._task: BackgroundTask | None = None

    def view(self) -> PlayView:
        """Returns the position, and how the newest task is doing."""
        has_old_code = self._has_old_code()
        with self._lock:
            if self._task is None:
                return PlayView(game=None)
            return PlayView(
                doing=self._task.status if self._task.thread.is_alive() else False,
                progress=self._task.progress,
                game=self._game_view,
                problems=self._task.problems,
                has_old_code=has_old_code,
            )

    def close(self) -> None:
        """Forgets the position. A task that is still running can no longer replace it."""
        with self._lock:
            self._state = None
            self._game_view = None
            self._task = None

    def _has_old_code(self) -> bool:
        """Says whether the page should tell the user that the game's code has been saved since the game began."""
        return False

    def _start_task(self, status: str, function: Callable[[BackgroundTask], object]) -> BackgroundTask:
        """Starts a task, which makes any earlier one out of date."""
        task = BackgroundTask(status, function)
        self._task = task
        task.thread.start()
        return task

    def _publish(self, task: BackgroundTask, state: State, game_view: GameView) -> bool:
        """Makes a position the current one and returns True, or returns False if the task is out of date."""
        with self._lock:
            if task is not self._task:
                return False
            self._state = state
            self._game_view = game_view
            return True
