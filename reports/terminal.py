"""Shows a result as terminal text. Users' names go in as `Text`, so that they are never read as markup."""

import io
import shutil
import sys
from typing import IO

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

from experiments.statistics.verdicts import CardVerdict, Verdict
from experiments.storage.study import Row, Study
from reports.blocks import TableBlock
from reports.studies import cautions, sections_of, setup_line
from sim.support.errors import printable

_VERDICT_STYLES: dict[str, str] = {
    Verdict.STRONG: "bold red",
    CardVerdict.OVERPOWERED: "bold red",
    Verdict.UNFAIR: "red",
    Verdict.WEAK: "bold blue",
    Verdict.FAIR: "green",
    Verdict.DEPENDS: "magenta",
}
# Where the output is not a terminal, this many columns leave most tables unwrapped.
_PIPED_WIDTH = 140


def show(study: Study, file: IO[str] | None = None) -> None:
    """Prints a result: its cautions, its tables, and last its findings, where they stay on the screen."""
    width = shutil.get_terminal_size((_PIPED_WIDTH, 0)).columns
    console = Console(file=file or sys.stdout, width=width)
    _print_line(console, study.context.get("title", ""), "bold")
    for line in cautions(study):
        _print_line(console, line, "yellow")
    _print_line(console, setup_line(study))
    for section in sections_of(study):
        for block in section.blocks:
            if isinstance(block, TableBlock) and block.in_terminal:
                _print_table(console, block)
    if study.kind == "report" and study.facts["headline"]:
        console.print()
        _print_line(console, f"{study.facts['headline']} {study.facts['grounds']}".strip(), "bold")
    _print_findings(console, study)


def as_text(study: Study) -> str:
    """Returns what `show` prints."""
    text = io.StringIO()
    show(study, text)
    return text.getvalue()


def _print_table(console: Console, block: TableBlock) -> None:
    """Prints a table between its title and its note."""
    has_headings = any(heading.strip() for heading in block.columns)
    grid = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=has_headings)
    for heading, is_numeric in zip(block.columns, block.numeric(), strict=True):
        grid.add_column(_text(heading), justify="right" if is_numeric else "left", overflow="fold")
    for cells in block.cells():
        grid.add_row(*map(_text, cells))
    console.print()
    _print_line(console, block.title, "bold")
    console.print(grid)
    _print_line(console, block.note, "dim")


def _print_findings(console: Console, study: Study) -> None:
    """Prints the findings as a list, with the details of those that are a report's headlines."""
    if study.findings:
        console.print()
    issues = {row["finding"]: row for row in study.tables.get("issues", ())}
    for finding in study.findings:
        _print_line(console, f"- {finding}")
        issue = issues.get(finding)
        if issue and issue["headline"]:
            _print_details(console, issue)


def _print_details(console: Console, issue: Row) -> None:
    """Prints how large an issue is, what to change, how sure it is, and the command for a closer look."""
    _print_line(console, f"  Size: {issue['size']}.")
    if issue["change"]:
        _print_line(console, f"  Change: {issue['change']}")
    if issue.get("patch_command"):
        _print_line(console, f"  Try it: {issue['patch_command']}", "dim")
    sureness = ", ".join(part for part in (issue["sure"], issue["how_sure"]) if part)
    _print_line(console, f"  How sure: {sureness}.\n  Look closer: {issue['command']}", "dim")


def _print_line(console: Console, line: str, style: str = "") -> None:
    """Prints a line unless it is empty. The terminal wraps it, so that a command can be copied whole."""
    if line:
        console.print(_text(line, style), soft_wrap=True)


def _text(value: str, style: str = "") -> Text:
    """Returns text that is safe to print. Without a style, a verdict gets its colour."""
    return Text(printable(value), style or _VERDICT_STYLES.get(value, ""))
