"""A folder may be moved, sent on, or come from someone else."""

import json
import shutil
import sqlite3
import tomllib

import pytest

import bitbalance
from bitbalance import InputError
from experiments.execution.journal import Journal
from sim.support.paths import without_paths
from tests.support import HARVEST


def edit_json(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return bitbalance.impact(HARVEST, games=100, players=2, out=tmp_path_factory.mktemp("study")).folder


@pytest.mark.parametrize("name", ["../../outside", "{}/outside", "..\\..\\outside"])
def test_a_tables_name_cannot_lead_out_of_the_folder(study, tmp_path, name):
    folder = shutil.copytree(study, tmp_path / "theirs")
    edit_json(folder / "results.json", lambda stored: stored["tables"].update({name.format(tmp_path): [{"a": 1}]}))
    with pytest.raises(InputError, match="damaged: tables"):
        bitbalance.report(folder)
    assert [path.name for path in tmp_path.iterdir()] == ["theirs"]


@pytest.mark.parametrize("name", [".lock", ".report.html.tmp", "chunks.sqlite", "tables"])
def test_a_link_cannot_lead_a_write_out_of_the_folder(study, tmp_path, name):
    folder = shutil.copytree(study, tmp_path / "theirs", ignore=shutil.ignore_patterns(name))
    (tmp_path / "mine").mkdir()
    precious = tmp_path / "mine" / "impact.csv"
    precious.write_text("mine")
    (folder / name).symlink_to(precious.parent if name == "tables" else precious)
    with pytest.raises(InputError, match="is a link"):
        bitbalance.report(folder)
    with pytest.raises(InputError, match="is a link"):
        bitbalance.impact(HARVEST, games=100, players=2, out=folder, resume=True)
    assert [path.read_text() for path in precious.parent.iterdir()] == ["mine"]


def test_a_journal_with_a_trigger_is_not_used(tmp_path):
    Journal(tmp_path / "chunks").close()
    database = sqlite3.connect(tmp_path / "chunks")
    database.execute("CREATE TRIGGER lose AFTER INSERT ON chunks BEGIN DELETE FROM chunks; END")
    database.close()
    journal = Journal(tmp_path / "chunks")
    journal.write("a", [1])
    assert journal.read("a") == [1]
    journal.close()


@pytest.mark.parametrize("key", ["game", "file", "strategy"])
def test_replay_runs_no_file_that_only_the_manifest_names(tmp_path, monkeypatch, key):
    monkeypatch.chdir(bitbalance.run(HARVEST, games=5, out=tmp_path).folder)
    (tmp_path / "games" / ".x.py").write_text("open('ran', 'w').close()\n")

    def change(manifest):
        (manifest if key == "game" else manifest["strategies"][0])[key] = "games/.x.py"

    edit_json(tmp_path / "manifest.json", change)
    with pytest.raises(InputError, match=r"games/\.x\.py, which you have not played"):
        bitbalance.replay(tmp_path, 0)
    assert not (tmp_path / "ran").exists()


def test_another_user_replays_by_naming_the_files_once(own_game, tmp_path, monkeypatch):
    script = own_game.with_name("first.py")
    bitbalance.run(own_game, games=5, strategy=[script, "greedy"], out=tmp_path / "run")
    run = (tmp_path / "run").rename(tmp_path / "moved")
    assert bitbalance.replay(run, 1).matches
    monkeypatch.setattr("sim.support.played._record", lambda: tmp_path / "another user")
    theirs = shutil.copytree(own_game.parent, tmp_path / "theirs", ignore=shutil.ignore_patterns("ran"))
    monkeypatch.chdir(theirs)
    with pytest.raises(InputError, match="--game PATH"):
        bitbalance.replay(run, 1)
    with pytest.raises(InputError, match="first.py, which you have not played.*--strategy PATH"):
        bitbalance.replay(run, 1, game="harvest.py")
    assert not (theirs / "ran").exists()
    assert bitbalance.replay(run, 1, game="harvest.py", strategy="first.py").matches
    assert bitbalance.replay(run, 2).matches


def test_batch_and_strategy_files_say_which_python_they_run(own_game, capsys):
    folder = own_game.parent
    (folder / "bold.toml").write_text('strategy = "first.py"\n')
    entries = 'a.strategy = "bold.toml"\nb.strategy = "search:budget=4,script=first.py"'
    (folder / "trials.toml").write_text(f'defaults.game = "harvest.py"\n[experiments]\n{entries}\n')
    bitbalance.batch(folder / "trials.toml", dry_run=True, out=folder / "out")
    said = capsys.readouterr().err
    for file, program in (("trials", "harvest"), ("trials", "first"), ("bold", "first")):
        assert said.count(f"{file}.toml runs the Python file {folder / program}.py") == 1


def test_a_folder_holds_no_absolute_path(own_game, tmp_path):
    script, patches = own_game.with_name("first.py"), [tmp_path / side / "patch.toml" for side in "ab"]
    for die, patch in enumerate(patches, 5):
        patch.parent.mkdir()
        patch.write_text(f"die = {die}\n")
    out, shared = tmp_path / "out", {"games": 4, "players": 2, "rules": patches[0]}
    bitbalance.run(own_game, strategy=[script, "greedy"], out=out / "run", **shared)
    bitbalance.compare(own_game, variant=patches, out=out / "compare", games=4, players=2)
    for path in (path for path in out.rglob("*") if path.is_file()):
        assert tmp_path.name.encode() not in path.read_bytes(), path
    assert len(set(bitbalance.load(out / "compare").changes["variant"])) == 2


def test_a_tuned_file_finds_its_script_with_no_path(own_game, tmp_path, no_pages):
    script = own_game.with_name("first.py")
    mood = "import bitbalance as bb\nclass Mood(bb.Params):\n    whim: float = bb.param(0.5, 0, 1, 'Whim')\n"
    script.write_text(mood + script.read_text().replace("params", "params: Mood"))
    bitbalance.tune(own_game, strategy=script, games=4, generations=1, players=2, out=tmp_path / "out")
    file = tmp_path / "out" / "strategy.toml"
    assert tomllib.loads(file.read_text())["strategy"] == "first.py" and tmp_path.name not in file.read_text()
    assert bitbalance.run(own_game, strategy=file, games=4).summary["strategies"] == ["strategy"]


def test_only_real_paths_are_shortened(tmp_path, monkeypatch):
    (tmp_path / "my cards").mkdir()
    (tmp_path / "my cards" / "a.py").touch()
    command = f"run '{tmp_path}/my cards/a.py:x=1' 1/2 /no/such/place tcp://host:1 and/or"
    assert without_paths(command) == "run 'a.py:x=1' 1/2 /no/such/place tcp://host:1 and/or"
    monkeypatch.chdir(tmp_path)
    assert without_paths(command).startswith("run 'my cards/a.py:x=1'")
