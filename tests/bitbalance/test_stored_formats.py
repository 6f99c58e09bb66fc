"""What a release stored or exported must keep working. The files in tests/stored are never made again."""

import json
import shutil

import pytest

import bitbalance
from bitbalance import InputError
from sim.support.formats import FORMAT_VERSION, upgraded
from tests.support import ROOT

VERSION_1 = ROOT / "tests" / "stored" / "1"
HARVEST_1 = VERSION_1 / "harvest"
GAME_1 = HARVEST_1 / "game" / "harvest.py"
STUDIES = [VERSION_1 / "study", *sorted(path.parent for path in HARVEST_1.glob("*/results.json"))]


def test_a_run_opens_draws_and_replays():
    run = bitbalance.load(VERSION_1 / "run")
    assert (run.games.height, run.players.height, run.summary["partial"]) == (20, 80, False)
    assert run.players["win"].sum() == 20 and "Antivirus" in run.to_html()
    assert "wins" in str(bitbalance.replay(VERSION_1 / "run", 19))


@pytest.mark.parametrize(
    ("name", "games", "players", "partial"),
    [
        ("runs", 20, 50, False),
        ("stopped-run", 1000, 2000, True),
        ("report", 10, 20, False),
        ("batch/base", 10, 20, False),
    ],
)
def test_every_row_of_a_run_opens(name, games, players, partial):
    run = bitbalance.load(HARVEST_1 / name)
    assert (run.games.height, run.players.height, run.summary["partial"]) == (games, players, partial)


def test_a_run_of_a_users_game_replays_once_its_files_are_named():
    run, script = HARVEST_1 / "own-game", GAME_1.with_name("first.py")
    with pytest.raises(InputError, match="harvest.py, which you have not played"):
        bitbalance.replay(run, 19)
    assert bitbalance.replay(run, 19, game=GAME_1, strategy=script).matches
    assert bitbalance.replay(HARVEST_1 / "exploit", 0, game=GAME_1).matches


def test_the_replay_of_a_game_whose_rules_were_mended_says_so():
    assert "has changed" in str(bitbalance.replay(VERSION_1 / "empire-run", 0))


@pytest.mark.parametrize("folder", STUDIES, ids=lambda path: path.name)
def test_a_study_opens_whole(folder, monkeypatch):
    stored, study = json.loads((folder / "results.json").read_text()), bitbalance.load(folder)
    assert study.findings == stored["findings"]
    assert {name: study.summary[name] for name in stored["facts"]} == stored["facts"]
    for name, rows in stored["tables"].items():
        assert [{key: now[key] for key in row} for row, now in zip(rows, study.summary[name], strict=True)] == rows
    assert repr(study)
    if stored["kind"] != "batch":
        # Encoding the figures is what takes long, and does not depend on the format.
        monkeypatch.setattr("reports.page.encode", lambda figure, kind: b"")
        assert stored["context"]["title"] in study.to_html()


def test_a_study_is_drawn_again_beside_files_that_may_have_been_edited(tmp_path):
    folder = shutil.copytree(HARVEST_1 / "impact", tmp_path / "impact")
    (folder / "report.html").write_text("mine")
    bitbalance.report(folder)
    assert (folder / "report.html").read_text() == "mine" and "Harvest" in (folder / "report.new.html").read_text()


@pytest.mark.parametrize(("kind", "options"), [("run", {"games": 2000}), ("sweep", {"games": 10, "vary": "die=5,10"})])
def test_stopped_work_is_not_resumed_by_other_code(tmp_path, kind, options):
    folder = shutil.copytree(HARVEST_1 / f"stopped-{kind}", tmp_path / "out")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    with pytest.raises(InputError, match="bitbalance's own code has changed"):
        getattr(bitbalance, kind)(GAME_1, players=2, out=folder, resume=True, **options)
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("workbook", sorted(VERSION_1.glob("*.xlsx")), ids=lambda path: path.stem)
def test_a_workbook_loads(workbook):
    assert bitbalance.describe(workbook.stem, rules=workbook).summary["characters"]


def test_a_batch_plays_with_its_rule_folder_patch_and_strategy(tmp_path):
    bitbalance.batch(VERSION_1 / "batch.toml", out=tmp_path)
    assert bitbalance.load(tmp_path / "raiders").summary["strategies"] == ["strategy"]
    assert bitbalance.load(tmp_path / "patched").changes["after"].to_list() == ["2", "2"]


def test_the_files_that_studies_wrote_play(tmp_path):
    strategies = [HARVEST_1 / "tune" / "strategy.toml", HARVEST_1 / "exploit" / "characters" / "1-ash.toml"]
    bitbalance.run(GAME_1, games=5, rules=HARVEST_1 / "balance" / "patch.toml", strategy=strategies, out=tmp_path)
    played = json.loads((tmp_path / "manifest.json").read_text())
    assert played["rules"]["tables"]["characters"][0]["bonus"] == 10
    assert played["strategies"][0]["params"] == {"care": 0.9}


def test_content_without_a_version_is_of_the_first():
    migrations = {2: [lambda content: content.update(new=content.pop("old"))]}
    assert upgraded({"old": 5}, "file", migrations) == {"new": 5}
    assert upgraded({"format_version": 2, "old": 5}, "file", migrations) == {"old": 5}


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": FORMAT_VERSION + 1, "kind": "run"}))
    with pytest.raises(InputError, match=f"format version {FORMAT_VERSION + 1}.*Upgrade"):
        bitbalance.load(tmp_path)
