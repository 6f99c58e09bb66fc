"""Results, training and the game in progress, without a server. No worker process is started."""

import json
import shutil
import time
from pathlib import Path

import pytest

import bitbalance
from bitbalance.studio.rules.edits import Edit
from bitbalance.studio.work import jobs
from bitbalance.studio.work.budget import Budget
from bitbalance.studio.work.worker import Job, JobState, Worker
from bitbalance.studio.workspace import Workspace
from experiments.catalog import planner_for
from tests.support import ROOT


@pytest.fixture
def started(monkeypatch):
    """The jobs that workers were given, none of which is run."""
    found = []

    def start(worker, function, on_result, **arguments):
        worker.job = Job(on_result)
        found.append({"function": function, "job": worker.job, **arguments})

    monkeypatch.setattr(Worker, "start", start)
    return found


@pytest.fixture
def workspace(harvest, started):
    return Workspace(harvest, Budget(games=20, threads=1))


def set_bonus(workspace, text):
    workspace.editor.edit([Edit("characters", "Ash", "bonus", text)])


def settled(session):
    deadline = time.monotonic() + 240
    while (shown := session.view()).get("doing"):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert not shown["problems"], shown["problems"]
    return shown


def play_a_move(session):
    session.play(settled(session)["game"]["turn"], 0)
    return settled(session)


def store_a_report(folder, game, **options):
    """Leaves the manifest that a report begins with."""
    study = planner_for("report", game, **options)
    folder.mkdir(parents=True, exist_ok=True)
    manifest = {"format_version": 2, "status": "partial", **study.stored_identity()}
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("how", ["cancelled", "deleted"])
@pytest.mark.parametrize("effort", ["quick", "deep"])
def test_a_result_in_the_folder_of_an_earlier_report_has_its_own_label(workspace, harvest, how, effort):
    set_bonus(workspace, "40")
    folder = Path("runs", workspace.results.start("deep"))
    if how == "cancelled":
        workspace.results.cancel()
    else:
        shutil.rmtree(folder)
    store_a_report(folder, harvest, effort=effort, players=2, set="die=6")
    (entry,) = workspace.results.view()
    assert (entry["rules"], entry["effort"], entry["players"]) == (["die: 30 → 6"], effort, [2])
    assert not entry["can_resume"] and not entry["job"]


def test_a_result_says_when_the_games_tables_or_code_have_changed_since(workspace, harvest):
    store_a_report(Path("runs", "old"), harvest)
    (entry,) = workspace.results.view()
    assert (entry["rules"], entry["has_other_code"]) == ([], False)
    Path("characters.csv").write_text(Path("characters.csv").read_text().replace("Ash,10", "Ash,2"))
    Path(harvest).write_text(Path(harvest).read_text().replace("ROUNDS = 4", "ROUNDS = 3"))
    (entry,) = workspace.results.view()
    assert (entry["rules"], entry["has_other_code"]) == (["Ash · bonus: 2 → 10"], True)


def test_a_report_that_was_started_in_format_2_is_listed_and_can_go_on(workspace, harvest, started):
    folder = Path("runs", "harvest-report-1").absolute()
    options = {"game": harvest, "players": None, "rules": [{"characters.Ash.bonus": 40}], "effort": "quick"}
    store_a_report(folder, harvest, rules=options["rules"], effort="quick")
    order = {"folder": str(folder), "options": options, "rules_in_words": ["Ash · bonus: 10 → 40"]}
    workspace.results._saved.path.write_text(json.dumps({"format_version": 2, "reports": [order]}))
    assert workspace.results.view()[0]["rules"] == ["Ash · bonus: 10 → 40"]
    workspace.results.resume(folder.name)
    assert started[0]["options"]["rules"] == options["rules"]


def test_a_report_covers_every_number_of_players_unless_it_is_given_one(workspace, started):
    workspace.editor.choose(players=2)
    workspace.results.start("quick")
    assert started[0]["options"]["players"] is None
    workspace.results.cancel()
    workspace.results.start("quick", players=3)
    assert started[1]["options"]["players"] == 3


def test_a_limit_on_games_does_not_shorten_training(workspace, harvest, started):
    workspace.win_rates.view()
    assert started[0]["options"]["strategy"] == "learned:effort=quick"
    workspace.results.start("deep")
    assert planner_for("report", harvest, effort="deep", games=started[-1]["options"]["games"]).training == "deep"


def test_training_that_was_killed_starts_again_once_for_each_edit(workspace, started):
    def trainings():
        workspace.win_rates.view()
        return [call["job"] for call in started if call["function"] is jobs.train]

    trainings()[0].end(JobState.FAILED, "Killed.")
    assert len(trainings()) == 1
    set_bonus(workspace, "40")
    assert len(trainings()) == 2
    trainings()[1].end(JobState.FAILED, "Killed.")
    assert len(trainings()) == 2


def test_figures_from_a_file_that_was_saved_meanwhile_are_not_shown_for_the_old_one(workspace, started):
    workspace.editor.choose(strategy="greedy")
    workspace.win_rates.view()
    original = Path("characters.csv").read_text()
    Path("characters.csv").write_text(original.replace("Ash,10", "Ash,60"))
    for found in jobs.rates(started[0]["variants"]):
        started[0]["job"].on_result(found)
    Path("characters.csv").write_text(original)
    assert workspace.win_rates.view()["current"]["after"] is None and len(started) == 2


def test_the_game_in_progress_outlasts_a_stored_game_and_a_start_from_another_tab(workspace, harvest):
    bitbalance.run(harvest, games=2, players=2, strategy="greedy", out="runs/stored")
    workspace.live_game.start("greedy")
    in_progress = play_a_move(workspace.live_game)
    workspace.open_stored("stored", ".", 0)
    assert settled(workspace.live_game) == in_progress
    assert settled(workspace.replay)["game"]["stored"]
    with pytest.raises(bitbalance.InputError, match="in progress"):
        workspace.live_game.start("greedy")
    assert settled(workspace.live_game) == in_progress


def test_a_game_plays_on_with_a_notice_when_its_code_is_saved_before_a_bot_has_moved(workspace, harvest):
    workspace.live_game.start("greedy")
    before = settled(workspace.live_game)
    Path(harvest).write_text(Path(harvest).read_text() + "\nGAME = (")
    after = play_a_move(workspace.live_game)
    assert after["has_old_code"] and after["game"]["moves"] and not before["has_old_code"]


def test_the_game_in_progress_outlasts_a_restart_with_its_own_rules_until_it_is_left(workspace, harvest):
    def restarted(old):
        old.close()
        return Workspace(harvest, Budget())

    set_bonus(workspace, "40")
    workspace.live_game.start("greedy", seat=1, character="Ash")
    before = play_a_move(workspace.live_game)["game"]
    set_bonus(workspace, "1")
    workspace = restarted(workspace)
    after = settled(workspace.live_game)["game"]
    assert after | {"turn": 0} == before | {"turn": 0} and after["can_undo"]
    assert len(play_a_move(workspace.live_game)["game"]["log"]) > len(before["log"])
    workspace.live_game.leave()
    assert restarted(workspace).live_game.view() == {"game": None}


def test_a_saved_game_is_not_played_on_under_other_code(workspace, harvest):
    workspace.live_game.start("greedy")
    play_a_move(workspace.live_game)
    workspace.close()
    Path(harvest).write_text(Path(harvest).read_text().replace("ROUNDS = 4", "ROUNDS = 3"))
    with pytest.raises(AssertionError, match="played with other code"):
        settled(Workspace(harvest, Budget()).live_game)


def test_a_run_of_the_first_release_is_listed_with_its_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests" / "stored" / "1" / "empire-run", "runs/old")
    (entry,) = Workspace("empire", Budget()).results.view()
    assert entry["digest"] and entry["players"] == [2]
