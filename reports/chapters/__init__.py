"""The chapters of `report` in words and blocks.

Each module of `experiments.report.chapters` has its namesake here, which defines:

- `ORDER`: its place on the page, lowest first;
- `tell(chapter)`: its tables and facts, as a `Study`;
- `sections(study)`: its layout, given the whole report, which may be an earlier release's and lack its tables;
- a function marked `@issue_words.register` for each kind of issue that it raises.
"""

import functools
import importlib
from dataclasses import dataclass
from types import ModuleType

from experiments.report.chapters import NAMES
from experiments.report.issues import Issue


@dataclass(frozen=True)
class IssueWords:
    """An issue as the report says it."""

    finding: str
    """What is wrong, in full sentences."""
    size: str
    """How large the fault is, as a phrase with no full stop."""
    change: str
    """The advice, for where no change has been tried."""
    evidence: str = ""
    """An interval, or whatever else says how sure it is, as a phrase with no full stop."""
    patch: str = ""
    """The change as `--variant` takes it, if the games have confirmed one."""
    patch_command: str = ""


@functools.singledispatch
def issue_words(issue: Issue) -> IssueWords:
    """Returns an issue in words, from the function that its chapter has registered for its class."""
    raise TypeError(f"{type(issue).__name__} has no words.")


def chapter_modules() -> dict[str, ModuleType]:
    """Returns each chapter's module by name, in the order of the page."""
    modules = {name: importlib.import_module(f"{__name__}.{name}") for name in NAMES}
    return dict(sorted(modules.items(), key=lambda item: item[1].ORDER))
