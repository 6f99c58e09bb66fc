"""The server's end of a worker process: starts it, sends it jobs and reads its `messages`."""

import contextlib
import enum
import errno
import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

from bitbalance.studio.work.messages import STARTING, JobProgress, JobRequest, WorkerMessage

_job_ids = itertools.count()


class JobState(enum.StrEnum):
    """A job is running until it reaches one of the other states, which it never leaves."""

    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class JobView(TypedDict):
    """A job as the page shows it. Only a running job has the keys of its progress."""

    state: JobState
    problems: list[str]
    what: NotRequired[str]
    share: NotRequired[float | None]
    how_far: NotRequired[str]


@dataclass
class Job:
    """What the server knows of one job."""

    on_result: Callable[[Any], None]
    """Is called with each value that the job yields, on the thread that reads the worker's messages."""
    id: int = field(default_factory=lambda: next(_job_ids))
    state: JobState = JobState.RUNNING
    progress: JobProgress = field(default_factory=STARTING.copy)
    problems: list[str] = field(default_factory=list)

    def view(self, reword: Callable[[str], str]) -> JobView:
        """Returns the job as the page shows it, with its problems reworded."""
        if self.state == JobState.RUNNING:
            return {"state": self.state, "problems": [], **self.progress}
        return {"state": self.state, "problems": [reword(problem) for problem in self.problems]}

    def end(self, state: JobState, *problems: str) -> None:
        """Records how the job has ended, unless it has ended before."""
        if self.state == JobState.RUNNING:
            self.problems = list(problems)
            self.state = state


class Worker:
    """Runs one job at a time in another process. A new job replaces the one that is running."""

    def __init__(self, *, stays_warm: bool = False) -> None:
        """A worker that `stays_warm` keeps its process, with the compiled game, for the next job.

        Any other is for long jobs: its process has a low priority and ends with its job.
        """
        self._stays_warm = stays_warm
        self._lock = threading.RLock()
        self._process: subprocess.Popen[str] | None = None
        self.job: Job | None = None
        """The latest job, which may have ended."""

    @property
    def state(self) -> JobState | None:
        """Returns the state of the latest job, or None before the first."""
        return self.job.state if self.job else None

    @property
    def is_busy(self) -> bool:
        return self.state == JobState.RUNNING

    def start(
        self, function: Callable[..., Iterator[object]], on_result: Callable[[Any], None], **arguments: object
    ) -> None:
        """Runs a function of `jobs` with these arguments, and passes each value that it yields to `on_result`."""
        with self._lock:
            if not self._stays_warm:
                self.stop()
            if self._process is None:
                self._process = self._spawn()
            self.job = Job(on_result)
            request = JobRequest(job_id=self.job.id, function=function.__name__, arguments=arguments)
            assert self._process.stdin
            # `_read_messages` reports a process that has died.
            with _ignoring_a_closed_pipe():
                print(json.dumps(request), file=self._process.stdin, flush=True)

    def stop(self) -> None:
        """Cancels the job, if it is running, and kills the process."""
        with self._lock:
            process = self._process
            self._process = None
            if self.job:
                self.job.end(JobState.CANCELLED)
        if process:
            process.kill()
            process.wait()

    def _spawn(self) -> "subprocess.Popen[str]":
        """Starts a worker process, and a thread that reads its messages."""
        # -P keeps the current folder off the import path, since a designer's may hold a `reports` of its own.
        command = [sys.executable, "-P", "-m", "bitbalance.studio.work"]
        if not self._stays_warm:
            command.append("--nice")
        # A process that is killed cannot remove its temporary files, so the server does.
        scratch = tempfile.TemporaryDirectory(prefix="bitbalance-studio-", ignore_cleanup_errors=True)
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={"OPENBLAS_NUM_THREADS": "1", "PYTHONIOENCODING": "utf-8", **os.environ, "TMPDIR": scratch.name},
            start_new_session=True,
            creationflags=_creation_flags(has_low_priority=not self._stays_warm),
        )
        threading.Thread(target=self._read_messages, args=(process, scratch), daemon=True).start()
        return process

    def _read_messages(self, process: "subprocess.Popen[str]", scratch: contextlib.AbstractContextManager[str]) -> None:
        """Handles a process's messages until it ends. If `stop` did not end it, its job has failed."""
        with scratch, _ignoring_a_closed_pipe(), process:
            for line in process.stdout or ():
                with self._lock:
                    # A process that is killed may leave half a line.
                    if line.endswith("\n") and self._process is process:
                        self._handle(json.loads(line))
        with self._lock:
            if self._process is process and self.job:
                self._process = None
                problem = f"The process that played these games ended with status {process.returncode}."
                self.job.end(JobState.FAILED, problem)

    def _handle(self, message: WorkerMessage) -> None:
        """Applies a message to the latest job. One from a job that has been replaced is dropped."""
        if not self.job or message["job_id"] != self.job.id:
            return
        if message["kind"] == "progress":
            self.job.progress = message["progress"]
        elif message["kind"] == "result":
            self.job.on_result(message["result"])
        else:
            self.job.end(JobState.FAILED if message["errors"] else JobState.DONE, *message["errors"])
            if not self._stays_warm:
                self.stop()


@contextlib.contextmanager
def _ignoring_a_closed_pipe() -> Iterator[None]:
    """Ignores a failed write to a process that has ended, which Windows may report as an invalid argument."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise


def _creation_flags(*, has_low_priority: bool) -> int:
    """Returns what stands on Windows for a new session, which keeps Ctrl-C away, and for `nice`."""
    if sys.platform == "win32":
        priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS if has_low_priority else 0
        return subprocess.CREATE_NEW_PROCESS_GROUP | priority
    return 0
