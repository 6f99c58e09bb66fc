"""`report` in words and blocks: its first screen, and then its chapters."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from experiments.report.study import ReportResult
from experiments.storage.study import Row, Study, merged
from reports import opening, skill
from reports.blocks import Block, Part, Section, Story, TableBlock
from reports.boards.picture import draw_board
from reports.chapters import chapter_modules
from reports.players import with_plain_names
from reports.studies import run
from sim.play.boards import boards_from_json

HEADING = "balance report"


def tell(result: ReportResult) -> Study:
    """Returns the report as it is stored: the tables of `run`, those of each chapter, and the first screen."""
    assert result.panel
    study = run.tell(result.runs)
    study.kind = "report"
    modules = chapter_modules()
    for name, chapter in result.chapters.items():
        # Merging gives each of the chapter's rows its player count.
        part = merged([modules[name].tell(chapter)], [result.main_players])
        study.tables |= part.tables
        study.facts |= part.facts
        study.files |= part.files

    issues = opening.issue_rows(result)
    verdicts = [asdict(group) for group in result.group_verdicts]
    study.tables |= {"issues": issues, "verdicts": verdicts, **skill.tables(result.skill, result.main_players)}

    main_count = next(count for count in result.runs.counts if count.players == result.main_players)
    for_all_together = [*run.success_words(main_count), *skill.score_findings(result.skill, result.panel)]
    study.findings = [*for_all_together, *(row["finding"] for row in issues)]
    if result.group_verdicts and not issues and not result.obstacles:
        study.findings.append(opening.no_finding_words(result))

    study.facts |= {
        "verdict": result.verdict,
        "headline": opening.headline_words(result),
        "grounds": opening.grounds_words(result.panel, verdicts),
        "main_players": result.main_players,
        "effort": result.effort,
        "date": result.date.isoformat(),
        "rules_name": opening.rules_name(result),
    }
    return study


def sections(study: Study) -> Iterator[Section]:
    """Yields the chapters and the example games. They are for the page: a terminal shows only the first screen."""
    study = with_plain_names(study)
    found = [section for module in chapter_modules().values() for section in module.sections(study)]
    found.append(_examples_section(study))
    for part in Part:
        for section in found:
            if section.part == part:
                yield replace(section, blocks=[_for_the_page_only(block) for block in section.blocks])


def _examples_section(study: Study) -> Section:
    intro = f"These were played by {study.facts['panel_tables'][0]}." if "panel_tables" in study.facts else ""
    return Section("Example games", [_example_story(row) for row in study.tables["examples"]], intro, Part.COURSE)


def _for_the_page_only(block: Block) -> Block:
    return replace(block, in_terminal=False) if isinstance(block, TableBlock) else block


def _example_story(row: Row) -> Story:
    title = f"{row['name'].capitalize()}: game {row['game']}"
    # Earlier releases stored no boards.
    pictures = [draw_board(board) for board in boards_from_json(row.get("boards", "[]"))]
    return Story(title, row["text"].splitlines(), [(f"At the end: {picture.title}", picture) for picture in pictures])
