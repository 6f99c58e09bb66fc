import codecs
import gc
import os
import sqlite3

import pytest

import bitbalance
from bitbalance import InputError
from experiments.execution.journal import Journal
from experiments.execution.workers import Workers
from experiments.planning import version
from experiments.storage.outputs import write_outputs
from tests.support import HARVEST

COMPARE = {"variant": "die=5", "players": 2}


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({"games": 2000}, {"games": 50}),
        ({"precision": 2}, {"precision": 20}),
        ({"games": 30_000}, {"precision": 20}),
        ({"precision": 2}, {"games": 50}),
    ],
)
def test_finished_results_never_shrink(tmp_path, no_pages, first, then):
    bitbalance.compare(HARVEST, out=tmp_path, **COMPARE, **first)
    before = [(tmp_path / name).read_text() for name in ("results.json", "manifest.json")]
    with pytest.raises(InputError, match="already holds finished results"):
        bitbalance.compare(HARVEST, out=tmp_path, resume=True, **COMPARE, **then)
    assert [(tmp_path / name).read_text() for name in ("results.json", "manifest.json")] == before


def test_finished_results_may_grow(tmp_path, no_pages):
    bitbalance.compare(HARVEST, games=50, out=tmp_path, **COMPARE)
    bitbalance.compare(HARVEST, games=80, out=tmp_path, resume=True, **COMPARE)
    assert bitbalance.load(tmp_path).summary["games_played"] == 160


def test_a_refused_resume_leaves_a_run_of_several_counts_finished(tmp_path):
    bitbalance.run(HARVEST, games=50, players=[2, 3], out=tmp_path)
    with pytest.raises(InputError, match="already holds 50 games"):
        bitbalance.run(HARVEST, games=5, players=[2, 3], out=tmp_path, resume=True)
    assert not bitbalance.load(tmp_path).summary["partial"]


def test_an_edited_patch_outlives_a_resume(tmp_path, no_pages, capsys):
    options = {"games": 200, "players": 2, "set": "characters.Ash.bonus=30", "max_changes": 1, "out": tmp_path}
    bitbalance.balance(HARVEST, **options)
    found = (tmp_path / "patch.toml").read_text()
    (tmp_path / "patch.toml").write_text("die = 7\n")
    bitbalance.balance(HARVEST, resume=True, **options)
    assert [(tmp_path / name).read_text() for name in ("patch.toml", "patch.new.toml")] == ["die = 7\n", found]
    assert "patch.new.toml" in capsys.readouterr().err


def test_drawing_again_keeps_an_edited_table_and_excel_can_read_the_new_one(tmp_path):
    crops = [{"name": "Épeautre", "value": 9}]
    bitbalance.impact(HARVEST, games=100, players=2, rules={"crops": crops}, out=tmp_path)
    (tmp_path / "tables" / "impact.csv").write_text("my notes")
    bitbalance.report(tmp_path)
    assert (tmp_path / "tables" / "impact.csv").read_text() == "my notes"
    (new,) = tmp_path.rglob("*.new*")
    assert new.read_bytes().startswith(codecs.BOM_UTF8) and "Épeautre" in new.read_text("utf-8")


def test_our_own_files_are_replaced_and_every_edit_is_kept(tmp_path):
    def write(text):
        write_outputs(tmp_path, {"a.csv": text})
        return {path.name: path.read_text() for path in tmp_path.glob("a*")}

    assert [write("1"), write("2")] == [{"a.csv": "1"}, {"a.csv": "2"}]
    (tmp_path / "a.csv").write_text("mine")
    assert [write("3"), write("4")] == [{"a.csv": "mine", "a.new.csv": text} for text in "34"]
    (tmp_path / "a.new.csv").write_text("mine too")
    assert write("5") == {"a.csv": "mine", "a.new.csv": "mine too", "a.new2.csv": "5"}


def test_a_chunk_under_another_key_is_played_again(tmp_path):
    journal = Journal(tmp_path / "chunks")
    journal.write("a", [1])
    journal.write("b", [2])
    journal.close()
    database = sqlite3.connect(tmp_path / "chunks", isolation_level=None)
    database.execute("UPDATE chunks SET key = 'c' WHERE key = 'a'")
    database.close()
    journal = Journal(tmp_path / "chunks")
    assert [journal.read(key) for key in "abc"] == [None, [2], None]
    journal.close()


@pytest.mark.parametrize("chunks", [1, 6])
def test_a_resumed_report_equals_an_unbroken_one(tmp_path, monkeypatch, no_pages, chunks):
    def count(workers, *arguments, count=Workers.count, left=iter(range(chunks)), **options):  # noqa: B008
        if next(left, None) is None:
            raise KeyboardInterrupt
        count(workers, *arguments, **options)

    options = {"games": 50, "players": [2, 3], "effort": "quick"}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Workers, "count", count)
        bitbalance.report(HARVEST, out=tmp_path / "a", **options)
    bitbalance.report(HARVEST, out=tmp_path / "a", resume=True, **options)
    bitbalance.report(HARVEST, out=tmp_path / "b", **options)
    assert (tmp_path / "a" / "results.json").read_text() == (tmp_path / "b" / "results.json").read_text()


def test_an_edited_helper_stops_a_resume_and_shows_in_a_replay(own_game, tmp_path):
    bitbalance.run(own_game, games=10, out=tmp_path / "run")
    assert "has changed" not in str(bitbalance.replay(tmp_path / "run", 0))
    own_game.with_name("notes.py").write_text("EDITION = 2\n")
    with pytest.raises(InputError, match="a helper that it imports, has changed"):
        bitbalance.run(own_game, games=20, out=tmp_path / "run", resume=True)
    told = bitbalance.replay(tmp_path / "run", 0)
    assert told.matches and "has changed" in told.lines[-1]


def test_a_run_resumes_after_its_game_has_moved(own_game, tmp_path):
    bitbalance.run(own_game, games=10, out=tmp_path / "run")
    moved = own_game.parent.rename(tmp_path / "moved") / own_game.name
    assert len(bitbalance.run(moved, games=20, out=tmp_path / "run", resume=True).games) == 20


@pytest.mark.parametrize(
    ("added", "changed"),
    [
        ("sim/later/part.py", {"engine"}),
        ("strategies/later/player.py", {"engine"}),
        ("sim/games/empire/later/rule.py", {"game"}),
        ("strategies/empire/later.py", {"strategies"}),
        ("sim/games/hackers/later.py", set()),
        ("reports/later.py", set()),
    ],
)
def test_the_code_version_covers_code_that_is_added_later(tmp_path, monkeypatch, added, changed):
    monkeypatch.setattr(version, "_ROOT", tmp_path)
    for cached in ("_sources", "_digest_of"):
        monkeypatch.setattr(version, cached, getattr(version, cached).__wrapped__)
    before = version.code_version("empire", [])
    (tmp_path / added).parent.mkdir(parents=True)
    (tmp_path / added).touch()
    assert {part for part, now in version.code_version("empire", []).items() if now != before[part]} == changed


def test_a_cut_off_manifest_opens_and_is_mended(tmp_path):
    whole = bitbalance.run(HARVEST, games=10, out=tmp_path).summary
    manifest = tmp_path / "manifest.json"
    text = manifest.read_text()
    manifest.write_text(text[:200])
    assert bitbalance.load(tmp_path).summary == whole
    bitbalance.run(HARVEST, games=10, out=tmp_path, resume=True)
    assert manifest.read_text() == text
    for path in tmp_path.glob("*manifest.json"):
        path.write_text("")
    with pytest.raises(InputError, match="repeat the command with a new --out"):
        bitbalance.load(tmp_path)


def test_every_file_and_name_reaches_the_disk_before_a_run_ends(tmp_path, monkeypatch):
    synced, sync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda handle: (synced.add(os.fstat(handle).st_ino), sync(handle)))
    bitbalance.run(HARVEST, games=10, out=tmp_path / "run")
    assert {path.stat().st_ino for path in (tmp_path, *tmp_path.rglob("*")) if path.name != ".lock"} <= synced


def test_a_file_browsers_litter_is_not_other_work(tmp_path):
    for name in (".DS_Store", "Thumbs.db"):
        (tmp_path / name).touch()
    assert len(bitbalance.run(HARVEST, games=10, out=tmp_path).games) == 10


def test_a_tilde_means_home(own_game, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.chdir(own_game.parent)
    bitbalance.run("~/my games/harvest.py", games=10, strategy="~/my games/first.py", out="~/x")
    bitbalance.export(HARVEST, "~/rules")
    assert len(bitbalance.load("~/x").games) == 10 and bitbalance.replay("~/x", 0).matches
    assert (tmp_path / "x").is_dir() and (tmp_path / "rules").is_dir() and not os.path.exists("~")


def test_results_keep_their_temporary_folder_for_as_long_as_they_live(no_pages):
    drawn, loaded = (
        bitbalance.report(bitbalance.run(HARVEST, games=10)),
        bitbalance.load(bitbalance.run(HARVEST, games=7)),
    )
    gc.collect()
    assert (len(drawn.games), len(loaded.games)) == (10, 7)
    folder = drawn.folder
    del drawn
    gc.collect()
    assert not folder.exists()
