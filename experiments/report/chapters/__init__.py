"""The chapters of `report`.

Each module here is one chapter, and is found by its file. It defines `build_chapter(context)`, which plays what it
needs and returns a `Chapter`, or None where it does not apply to the game. Its words and layout are in the module of
the same name in `reports.chapters`.
"""

import importlib
import pkgutil
from dataclasses import dataclass, field

from experiments.report.context import ReportContext
from experiments.report.issues import Issue

NAMES = tuple(module.name for module in pkgutil.iter_modules(__path__))


@dataclass(kw_only=True)
class Chapter:
    """What one chapter found. Each subclass adds its figures."""

    issues: list[Issue] = field(default_factory=list)
    outclasses: bool = False
    """Whether players could bring something far better than the characters, which are then not called fair."""


def build_chapters(context: ReportContext) -> dict[str, Chapter]:
    """Returns the chapters that apply to the game, by name."""
    chapters = {}
    for name in NAMES:
        context.workers.progress.enter(name)
        chapter = importlib.import_module(f"{__name__}.{name}").build_chapter(context)
        if chapter:
            chapters[name] = chapter
    return chapters
