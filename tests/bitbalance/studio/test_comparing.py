"""What the win rates are compared with. The jobs are run here, on a few games, in place of a worker's."""

from pathlib import Path

import pytest

import bitbalance
from bitbalance.studio.rules.edits import Edit
from bitbalance.studio.work.budget import Budget
from bitbalance.studio.work.worker import Job, JobState, Worker
from bitbalance.studio.workspace import Workspace
from tests.bitbalance.studio.test_editor import rewrite


@pytest.fixture
def workspace(harvest, monkeypatch):
    def run_at_once(worker, function, on_result, **arguments):
        worker.job = Job(on_result, state=JobState.DONE)
        if worker._stays_warm:
            for result in function(**arguments):
                on_result(result)

    monkeypatch.setattr(Worker, "start", run_at_once)
    opened = Workspace(harvest, Budget(games=200, threads=1))
    opened.editor.choose(strategy="greedy")
    return opened


def compared(workspace):
    """What lies between the figures, and each character's win rate before and after."""
    figures = workspace.win_rates.view()["current"]
    rows = [figures[side]["rows"] if figures[side] else [] for side in ("before", "after")]
    return figures["since"], *({row["name"]: row["win_rate"] for row in side} for side in rows)


def test_a_file_that_was_never_seen_before_is_compared_with_the_games_own_rules(workspace, harvest):
    workspace.editor.use_files([bitbalance.export(harvest, "mine.xlsx", set="characters.Ash.bonus=60")])
    since, before, after = compared(workspace)
    assert since == "files" and before["Ash"] < 0.4 < after["Ash"]
    workspace.editor.drop_file("mine.xlsx")
    assert compared(workspace) == (None, {}, before)


def test_a_character_keeps_its_rate_before_when_it_takes_anothers_name(workspace):
    _, _, unedited = compared(workspace)
    workspace.editor.edit([Edit("characters", "Birch", "name", "Oak"), Edit("characters", "Ash", "name", "Birch")])
    since, before, after = compared(workspace)
    assert since == "edits" and before == after
    assert (before["Birch"], before["Oak"]) == (unedited["Ash"], unedited["Birch"])


def test_a_character_keeps_its_rate_before_when_a_file_renames_it(workspace):
    _, _, unedited = compared(workspace)
    rewrite("characters.csv", "Ash", "Oak")
    since, before, _ = compared(workspace)
    assert since == "save" and before["Oak"] == unedited["Ash"]


def test_a_changed_default_in_the_code_is_compared_with_the_code_before_even_past_a_broken_save(workspace, harvest):
    _, _, unedited = compared(workspace)
    rewrite(harvest, '"die", 30,', '"die", 2,,')
    assert workspace.win_rates.view()["current"] is None
    rewrite(harvest, '"die", 2,,', '"die", 2,')
    since, before, after = compared(workspace)
    assert since == "save" and before == unedited != after


def test_an_edit_of_a_character_that_is_not_dealt_says_so_and_moves_no_rate(workspace, harvest):
    rewrite(harvest, "bb.Cast(names, range(len(names)))", "bb.Cast(names, range(4))")
    Path("characters.csv").write_text(Path("characters.csv").read_text() + "Oak,10,rulebook\n")
    _, _, unedited = compared(workspace)
    workspace.editor.edit([Edit("characters", "Oak", "bonus", "60")])
    assert compared(workspace) == (None, {}, unedited)
    assert workspace.win_rates.view()["current"]["not_dealt"] == ["Oak"]
    workspace.editor.edit([Edit("characters", "Ash", "bonus", "60")])
    assert compared(workspace)[:2] == ("edits", unedited)
