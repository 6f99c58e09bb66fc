"""The report's words and layout for logs of real games."""

from collections.abc import Iterator
from dataclasses import replace

from experiments.report.chapters.playtests import PlaytestsChapter
from experiments.storage.study import Study
from reports.blocks import Part, Section
from reports.studies import playtests

ORDER = 20


def tell(chapter: PlaytestsChapter) -> Study:
    """Returns what `playtests` stores. Its findings become a fact, since the report's findings are its issues."""
    study = playtests.tell_comparison(chapter.comparison)
    return replace(study, facts=study.facts | {"playtest_findings": study.findings})


def sections(study: Study) -> Iterator[Section]:
    """Yields the sections of `playtests`, headed by its findings, if the report was given a log."""
    if "playtests" in study.tables:
        for section in playtests.sections(study):
            yield replace(section, intro=" ".join(study.facts["playtest_findings"]), part=Part.WHO)
