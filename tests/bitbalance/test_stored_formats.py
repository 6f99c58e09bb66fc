"""What a release stored or exported must keep working. The files in tests/stored are never made again."""

import pytest

import bitbalance
from tests.support import ROOT

VERSION_1 = ROOT / "tests" / "stored" / "1"


def test_a_run_opens_draws_and_replays():
    run = bitbalance.load(VERSION_1 / "run")
    assert (run.games.height, run.players.height, run.summary["partial"]) == (20, 80, False)
    assert run.players["win"].sum() == 20 and "Antivirus" in run.to_html()
    assert "wins" in str(bitbalance.replay(VERSION_1 / "run", 19))


def test_a_study_opens_and_draws():
    study = bitbalance.load(VERSION_1 / "study")
    assert study.changes["key"].to_list() == ["characters.Carl.storage"] and "Changed cells" in study.to_html()


@pytest.mark.parametrize("workbook", sorted(VERSION_1.glob("*.xlsx")), ids=lambda path: path.stem)
def test_a_workbook_loads(workbook):
    assert bitbalance.describe(workbook.stem, rules=workbook).summary["characters"]


def test_a_batch_plays_with_its_rule_folder_patch_and_strategy(tmp_path):
    bitbalance.batch(VERSION_1 / "batch.toml", out=tmp_path)
    assert bitbalance.load(tmp_path / "raiders").summary["strategies"] == ["strategy"]
    assert bitbalance.load(tmp_path / "patched").changes["after"].to_list() == ["2", "2"]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format_version": 3, "kind": "run"}')
    with pytest.raises(bitbalance.InputError, match="format version 3"):
        bitbalance.load(tmp_path)
