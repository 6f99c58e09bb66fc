"""Runs the commands and code of each page, in order, with fewer games."""

import os
import re
import shlex
import shutil

import pytest
from click.testing import CliRunner

from bitbalance.cli import main
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RELEASED = sorted((ROOT / "tests" / "stored").glob("*/docs/*.md"))
BLOCK = re.compile(r'^```(\w+)(?: title="(.+)")?\n((?s:.*?))^```', re.MULTILINE)
# What keeps each option's work small.
SMALL = {"games": 10, "generations": 1, "search_games": 1, "budgets": 1, "max_changes": 2}
SLOW_PAGES = ["docs/recipes.md", "docs/studies.md", "tests/stored/1/docs/README.md"]


def with_slow_marks(pages):
    return [
        pytest.param(page, marks=[pytest.mark.slow] if page.relative_to(ROOT).as_posix() in SLOW_PAGES else [])
        for page in pages
    ]


def run(line):
    words = shlex.split(line, comments=True)[1:]
    options = {option.name for option in main.commands[words[0]].params}
    if words[0] == "check":
        words += ["--games", "1"]
    elif not (words[0] in ("report", "compare") and os.path.isdir(words[1])):
        words += [f"--{name.replace('_', '-')}={value}" for name, value in SMALL.items() if name in options]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"


def follow(page, home, tmp_path, monkeypatch):
    shutil.copytree(home / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for language, title, code in BLOCK.findall(page.read_text("utf-8")):
        if title and (tmp_path / title).exists():
            # The page quotes a file that `new` wrote. A released page quotes the template of its own day.
            assert home != ROOT or code in (tmp_path / title).read_text()
        elif title:
            (tmp_path / title).write_text(code)
        elif language == "python":
            exec(code, {})
        elif language == "sh":
            for line in code.splitlines():
                if line.startswith("bitbalance "):
                    run(line)


@pytest.mark.parametrize("page", with_slow_marks(PAGES), ids=lambda page: page.stem)
def test_a_page_works_as_written(page, tmp_path, monkeypatch):
    follow(page, ROOT, tmp_path, monkeypatch)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()


def is_still_shown(released):
    """Then the test above follows it already."""
    today = [block for page in PAGES if page.name == released.name for block in BLOCK.findall(page.read_text("utf-8"))]
    return set(BLOCK.findall(released.read_text("utf-8"))) <= set(today)


@pytest.mark.parametrize(
    "page",
    with_slow_marks(page for page in RELEASED if not is_still_shown(page)),
    ids=lambda page: f"{page.parent.parent.name}-{page.stem}",
)
def test_a_released_page_still_works(page, tmp_path, monkeypatch):
    follow(page, page.parent, tmp_path, monkeypatch)
