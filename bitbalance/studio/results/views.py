"""What the page is told of stored results."""

from typing import NotRequired, TypedDict

from bitbalance.studio.work.worker import JobView


class ResultEntry(TypedDict):
    """One line in the list of results. A report that has only just started has no manifest to give every key."""

    name: str
    folder: str
    title: str
    """What kind of result it is, such as `win rates`."""
    choices: list[str]
    """Who played, and what else the command was asked for."""
    game: NotRequired[str]
    players: NotRequired[list[int]]
    effort: NotRequired[str | None]
    is_complete: bool
    is_running: bool
    """Whether it is being written, here or by a command in a terminal."""
    time: int
    """In milliseconds since 1970, or 0 without a manifest."""
    rules: list[str] | None
    """The rules in words: the files and edits where they are known, and otherwise `differences`."""
    differences: list[str] | None
    """How the rules differ from the game's defaults. None if today's game cannot load them."""
    digest: str | None
    has_other_code: bool
    can_resume: bool
    job: JobView | None


class GameEntry(TypedDict):
    """A game that shows a finding."""

    number: int
    about: str


class FindingEntry(TypedDict):
    """A finding, and the games that show it."""

    text: str
    games: list[GameEntry]


class RunEntry(TypedDict):
    """A stored run whose games can be replayed."""

    name: str
    players: int
    games: int
    by: list[str]
    """The strategies that played."""


class ResultDetails(TypedDict):
    """What the page offers to replay beside an open result."""

    findings: list[FindingEntry]
    runs: list[RunEntry]
