"""Runs tasks on threads or a cluster, and hands back their results in order."""

import hashlib
import json
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Protocol

from experiments.execution.journal import Journal
from experiments.planning.plan import Plan
from sim.support.waiting import result_of
from strategies.learned.weights import Weights

# Rules as constants save about a tenth of the time, and take up to ten seconds of a core to compile in.
LONG_RUN_DECISIONS = 10**9


@dataclass(frozen=True)
class Task:
    """`function(plans, *arguments)`, where the function is a module's and the arguments are plain values."""

    function: Callable[..., Any]
    plans: tuple[Plan, ...]
    arguments: tuple[Any, ...]
    games: int

    def key(self) -> str:
        identity = [self.function.__name__, [plan.key for plan in self.plans], self.arguments]
        return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


class Progress(Protocol):
    def begin(self, what: str, games: int | None) -> None: ...
    def advance(self, games: int) -> None: ...


class Pool(Protocol):
    size: int
    """How many tasks can run at once, which may change."""

    def submit(self, task: Task) -> Any: ...
    def result(self, future: Any) -> Any: ...
    def close(self) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Threads:
    def __init__(self, threads: int | None) -> None:
        self.size = threads or cores()
        self._executor = ThreadPoolExecutor(self.size)

    def submit(self, task: Task) -> Any:
        for plan in task.plans:
            # Compile on the main thread, where Ctrl-C can stop it.
            plan.match.compile()
        return self._executor.submit(task.function, task.plans, *task.arguments)

    def result(self, future: Any) -> Any:
        return result_of(future)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


class Workers:
    def __init__(self, pool: Pool, progress: Progress, most_at_once: int | None = None) -> None:
        """`most_at_once` keeps to that many cores of a cluster."""
        self.pool, self.progress, self.most_at_once = pool, progress, most_at_once
        self.journal: Journal | None = None
        self.games_played = 0
        self.weights: dict[str, Weights] = {}
        """Of the learned players in the games that a study's results rest on."""

    def count(self, games: int) -> None:
        """Games that an earlier command has played count too, so that a resumed result equals an unbroken one."""
        self.games_played += games
        self.progress.advance(games)

    def expect(self, plan: Plan, games: int) -> None:
        """Where so many games repay it, their rules are compiled in while the first of them are played."""
        if isinstance(self.pool, Threads) and games * plan.cost >= LONG_RUN_DECISIONS:
            threading.Thread(target=plan.match.fix_rules, daemon=True).start()

    def results(self, tasks: Iterable[Task], *, remember: bool = True) -> Generator[Any, None, None]:
        """Only a few tasks are ahead of the reader, so memory does not grow with the run."""
        journal = self.journal if remember else None
        waiting: deque[tuple[Task, Any, Any]] = deque()

        def oldest() -> Any:
            task, future, result = waiting.popleft()
            if future is not None:
                result = self.pool.result(future)
                if journal:
                    journal.write(task.key(), result)
            self.count(task.games)
            return result

        try:
            for task in tasks:
                for plan in task.plans:
                    plan.admit()
                    self.weights |= plan.weights if remember else {}
                known = journal.read(task.key()) if journal else None
                waiting.append((task, self.pool.submit(task) if known is None else None, known))
                while len(waiting) > 3 * self.pool.size or len(waiting) == self.most_at_once:
                    yield oldest()
            while waiting:
                yield oldest()
        finally:
            for _, future, _ in waiting:
                if future is not None:
                    future.cancel()


def ranges(first: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """(first, count) for each chunk."""
    return ((start, min(size, end - start)) for start in range(first, end, size))
