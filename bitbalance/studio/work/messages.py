"""The messages between the server and a worker process. Each travels as one line of JSON."""

from typing import Any, Literal, TypedDict


class JobRequest(TypedDict):
    """Asks the worker to run a function of `jobs`, in place of whatever it is running."""

    job_id: int
    function: str
    arguments: dict[str, Any]


class JobProgress(TypedDict):
    """What a job is doing, and how far the whole of it has got."""

    what: str
    share: float | None
    """None while that cannot be known."""
    how_far: str
    """The share and the time left in words, or nothing."""


STARTING = JobProgress(what="Starting", share=None, how_far="")


class ProgressMessage(TypedDict):
    """Reports how far a job has got."""

    kind: Literal["progress"]
    job_id: int
    progress: JobProgress


class ResultMessage(TypedDict):
    """Carries one value that a job has yielded."""

    kind: Literal["result"]
    job_id: int
    result: object


class EndMessage(TypedDict):
    """Reports that a job has ended. It has succeeded if there are no errors."""

    kind: Literal["end"]
    job_id: int
    errors: list[str]


WorkerMessage = ProgressMessage | ResultMessage | EndMessage
