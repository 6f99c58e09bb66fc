"""Runs tasks on threads or a cluster, and hands back their results in order."""

import hashlib
import json
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from experiments.execution.journal import Journal
from experiments.execution.progress import Progress
from experiments.planning.plan import Plan
from sim.support.waiting import on_new_threads, result_of
from strategies.learned.weights import Weights

T = TypeVar("T")
# Rules as constants save about a tenth of the time, and take up to ten seconds of a core to compile in.
LONG_RUN_DECISIONS = 10**9
# So many tasks are handed out for each core, so that none is idle while the reader waits for the oldest.
_TASKS_AHEAD_PER_CORE = 3


@dataclass(frozen=True)
class Task:
    """Stands for the call `function(plans, *arguments)`.

    The function is a module's and the arguments are plain values, so that the call can be sent to another machine.
    """

    function: Callable[..., Any]
    plans: tuple[Plan, ...]
    arguments: tuple[Any, ...]
    games: int
    """How far it advances the progress."""

    def key(self) -> str:
        """Returns the digest under which the journal keeps the result."""
        identity = [self.function.__name__, [plan.key for plan in self.plans], self.arguments]
        return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


class Pool(Protocol):
    """Runs tasks. `submit` returns a future of the pool's own kind, which has `cancel`, and `result` waits for it."""

    size: int
    """How many tasks can run at once, which may change."""

    def submit(self, task: Task) -> Any: ...
    def result(self, future: Any) -> Any: ...
    def close(self) -> None: ...


def cores() -> int:
    """Returns how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Threads:
    """Runs tasks on this machine. Compiled code releases the interpreter's lock, so threads fill the cores."""

    def __init__(self, threads: int | None) -> None:
        self.size = threads or cores()
        self._executor = ThreadPoolExecutor(self.size)

    def submit(self, task: Task) -> Future[Any]:
        for plan in task.plans:
            # Compile on the caller's thread, since the pool's would keep the process alive after Ctrl-C.
            plan.match.compile()
        return self._executor.submit(task.function, task.plans, *task.arguments)

    def result(self, future: Future[Any]) -> Any:
        return result_of(future)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class _StartedTask:
    """Holds a task whose result has not been read: its future in the pool, or else its result from the journal."""

    task: Task
    future: Any = None
    known_result: Any = None


class Workers:
    """Feeds a pool with tasks, and keeps count of the games that a study has played."""

    def __init__(self, pool: Pool, progress: Progress, most_at_once: int | None = None) -> None:
        self.pool = pool
        self.progress = progress
        self.most_at_once = most_at_once
        """Keeps the work to that many cores of a cluster."""
        self.journal: Journal | None = None
        self.games_played = 0
        self.weights: dict[str, Weights] = {}
        """The weights of the learned players in the games that a study's results rest on."""
        self._costs: dict[tuple[object, ...], float] = {}
        self._starting = threading.RLock()

    def count(self, games: int, plans: Sequence[Plan], *, were_stored: bool = False) -> None:
        """Counts finished games. Those of an earlier command count too, so that resuming changes no result."""
        self.games_played += games
        if were_stored:
            self.progress.interrupt()
        self.progress.advance(games, games * self._rough_cost(plans[0]) if games and plans else 0.0)

    def _rough_cost(self, plan: Plan) -> float:
        """Returns about the decisions in a game. It takes games to find that, so one figure serves for all rules."""
        table = (plan.count, plan.searches, *plan.labels)
        if table not in self._costs:
            self._costs[table] = plan.cost
        return self._costs[table]

    def admit(self, plan: Plan) -> None:
        """Checks the user's code in a plan, while no other thread does."""
        with self._starting:
            plan.admit()

    def expect(self, plan: Plan, games: int) -> None:
        """Starts compiling the rules in as constants, in the background, if so many games repay it."""
        if isinstance(self.pool, Threads) and games * plan.cost >= LONG_RUN_DECISIONS:
            threading.Thread(target=plan.match.fix_rules, daemon=True).start()

    def results(self, tasks: Iterable[Task], *, remember: bool = True) -> Generator[Any, None, None]:
        """Yields each task's result, in order. Only a few tasks are ahead of the reader, so memory does not grow.

        With `remember`, results go through the journal and the players' weights are noted.
        """
        journal = self.journal if remember else None
        started: deque[_StartedTask] = deque()
        try:
            for task in tasks:
                if remember:
                    for plan in task.plans:
                        self.weights |= plan.weights
                started.append(self._start(task, journal))
                while self._is_full(len(started)):
                    yield self._finish(started.popleft(), journal)
            while started:
                yield self._finish(started.popleft(), journal)
        finally:
            for unread in started:
                if unread.future is not None:
                    unread.future.cancel()

    def side_by_side(self, functions: Sequence[Callable[[], T]]) -> list[T]:
        """Returns the results of independent functions that hand out tasks which are not remembered.

        They run at the same time, so that the tasks of one keep the pool busy while another works on its results.
        """
        if len(functions) == 1 or self.pool.size == 1 or self.most_at_once:
            return [function() for function in functions]
        return on_new_threads(functions)

    def _is_full(self, started: int) -> bool:
        return started > _TASKS_AHEAD_PER_CORE * self.pool.size or started == self.most_at_once

    def _start(self, task: Task, journal: Journal | None) -> _StartedTask:
        """Checks the user's code in the task, and hands the task to the pool unless the journal has its result."""
        with self._starting:
            for plan in task.plans:
                plan.admit()
            known_result = journal.read(task.key()) if journal else None
            if known_result is None:
                return _StartedTask(task, future=self.pool.submit(task))
            return _StartedTask(task, known_result=known_result)

    def _finish(self, started: _StartedTask, journal: Journal | None) -> Any:
        """Waits for a task's result, keeps it in the journal, counts its games, and returns it."""
        result = started.known_result
        if started.future is not None:
            result = self.pool.result(started.future)
            if journal:
                journal.write(started.task.key(), result)
        self.count(started.task.games, started.task.plans, were_stored=started.future is None)
        return result


def ranges(first: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """Yields the first game and the number of games of each chunk, from `first` up to but not including `end`."""
    return ((start, min(size, end - start)) for start in range(first, end, size))
