"""The worker process, which runs jobs for the server. It ends with the server, since its input then closes."""

import json
import logging
import os
import queue
import sys
import threading

from bitbalance.progress import how_far, receiving
from bitbalance.studio.errors import error_messages
from bitbalance.studio.work import jobs
from bitbalance.studio.work.messages import (
    STARTING,
    EndMessage,
    JobProgress,
    JobRequest,
    ProgressMessage,
    ResultMessage,
    WorkerMessage,
)
from experiments.execution.progress import Status

_STDIN = 0
_STDOUT = 1
_STDERR = 2
_NICENESS = 5
"""Lowers the priority of a long job, so that the win rates after an edit come first."""


class _Superseded(BaseException):
    """Stops a job because a newer request is waiting. No `except Exception` within the job can catch it."""


class _JobRunner(logging.Handler):
    """Runs the server's requests one at a time. As a log handler, it sends what a job logs as its progress."""

    def __init__(self) -> None:
        """Takes standard input and output for the messages, and leaves harmless streams in their place."""
        super().__init__(logging.INFO)
        self._requests: queue.SimpleQueue[JobRequest] = queue.SimpleQueue()
        self._job_id = -1
        self._progress = STARTING
        # Whatever a user's game prints goes to the terminal.
        self._to_server = os.fdopen(os.dup(_STDOUT), "w")
        os.dup2(_STDERR, _STDOUT)
        # On Windows, loading NumPy or SciPy queries standard input, and hangs while another thread is reading it.
        self._from_server = os.fdopen(os.dup(_STDIN), "rb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), _STDIN)

    def read_requests(self) -> None:
        """Queues the server's requests, and ends the process once the server is gone."""
        for line in self._from_server:
            self._requests.put(json.loads(line))
        os._exit(0)

    def run_next(self) -> None:
        """Waits for a request and runs it, unless a newer one is waiting already."""
        request = self._requests.get()
        if not self._requests.empty():
            return
        self._job_id = request["job_id"]
        self._progress = STARTING
        errors: list[str] = []
        try:
            with receiving(self._on_status):
                for result in getattr(jobs, request["function"])(**request["arguments"]):
                    self._send(ResultMessage(kind="result", job_id=self._job_id, result=result))
        except _Superseded:
            return
        except Exception as error:
            errors = error_messages(error)
        self._send(EndMessage(kind="end", job_id=self._job_id, errors=errors))

    def emit(self, record: logging.LogRecord) -> None:
        """Shows a message, such as that code is being compiled, until the job next makes progress."""
        if record.levelno == logging.INFO:
            self._send_progress({**self._progress, "what": record.getMessage()})

    def _on_status(self, status: Status) -> None:
        """Reports a job's progress, or stops the job if a newer request is waiting."""
        if not self._requests.empty():
            raise _Superseded
        self._send_progress(JobProgress(what=status.what, share=status.share, how_far=how_far(status)))

    def _send_progress(self, progress: JobProgress) -> None:
        self._progress = progress
        self._send(ProgressMessage(kind="progress", job_id=self._job_id, progress=progress))

    def _send(self, message: WorkerMessage) -> None:
        self._to_server.write(json.dumps(message) + "\n")
        self._to_server.flush()


def main() -> None:
    """Runs jobs until the server closes the input."""
    if "--nice" in sys.argv and hasattr(os, "nice"):
        os.nice(_NICENESS)
    runner = _JobRunner()
    log = logging.getLogger("bitbalance")
    log.handlers = [runner]
    log.propagate = False
    log.setLevel(logging.INFO)
    threading.Thread(target=runner.read_requests, daemon=True).start()
    while True:
        runner.run_next()


if __name__ == "__main__":
    main()
