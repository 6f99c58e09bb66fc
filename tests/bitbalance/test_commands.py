import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import bitbalance
from bitbalance.cli import main
from tests.support import HARVEST, PIG, command


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def python(*words, cwd=None):
    return subprocess.run([sys.executable, *words], cwd=cwd, capture_output=True, text=True, check=False)


def test_help_imports_nothing_slow():
    imported = python("-X", "importtime", "-m", "bitbalance", "--help")
    assert "report" in imported.stdout and not any(name in imported.stderr for name in ("numba", "polars", "numpy"))


@pytest.mark.parametrize("name", main.commands)
def test_each_command_has_an_example_and_a_python_function(invoke, name):
    assert f"Example:\n    bitbalance {name}" in invoke(name, "--help").output
    assert name in bitbalance.__all__


def test_json_is_one_object_on_standard_output(invoke, tmp_path):
    result = invoke("run", HARVEST, "--games", "1e3", "--character", "ash", "--json")
    summary = json.loads(result.stdout)
    assert summary["games"] == 1000 and {"ties", "capped", "notice"} <= set(summary)
    for table in ("by_seat", "by_strategy", "by_character"):
        assert {"name", "n", "win_rate", "low", "high", "verdict"} <= set(summary[table][0])
    assert [row["opponent"] for row in summary["opponents"]] == ["Birch", "Cedar", "Elm"]
    assert (tmp_path / summary["folder"] / "manifest.json").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "hakers"], "Did you mean 'hackers'"),
        (["run", PIG, "--strategy", "hodl"], "Did you mean 'hold'"),
        (["run", PIG, "--set", "gaol=5"], "Did you mean 'goal'"),
        (["run", PIG, "--set", "goal"], "KEY=VALUE"),
        (["run", PIG, "--players", "9"], "2 to 4 players"),
        (["run", PIG, "--players", "two"], "a list such as"),
        (["run", PIG, "--games", "0"], "games: found 0"),
        (["run", PIG, "--seed", "-1"], "seed: found -1"),
        (["run", PIG, "--tolerance", "lots"], "tolerance"),
        (["run", PIG, "--precision", "nan"], "precision"),
        (["run", PIG, "--character", "Ash"], "no characters"),
        (["run", PIG, "--players", "2", *["--strategy", "hold"] * 3], "3 strategies for 2 players"),
        (["run", PIG, "--rules", "missing.toml"], "no such file"),
        (["run", PIG, "--resume"], "needs --out"),
        (["run", HARVEST, "--forbid", "Rhy"], "Did you mean 'Rye'"),
        (["run", "missing.py"], "Cannot read"),
        (["compare", PIG], "at least one --variant"),
        (["replay", ".", "0"], "no manifest.json"),
        (["report", "./nowhere"], "no manifest.json"),
        (["tune", PIG, "--strategy", "random"], "no parameters"),
        (["tune", PIG, "--rounds", "0"], "rounds"),
        (["balance", HARVEST, "--adjust", "die=9"], "a range such as"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_nothing(invoke, tmp_path, words, message):
    result = invoke(*words)
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr
    assert not list(tmp_path.iterdir())


def test_check_lists_what_differs_and_names_unmodelled_rows(invoke):
    result = invoke("check", HARVEST, "--set", "crops.Rye.source=unmodelled", "--set", "die=6", "--json")
    summary = json.loads(result.stdout)
    assert [row["key"] for row in summary["changes"]] == ["die"] and {"key": "crops.Peas"} in summary["stand_ins"]
    assert summary["notice"][-1].endswith("without their abilities: crops.Rye.")


def test_the_commands_work_beside_files_named_like_our_packages(tmp_path):
    (tmp_path / "reports").mkdir()
    assert python("-c", "import bitbalance; bitbalance.games()", cwd=tmp_path).returncode == 0
    (tmp_path / "strategies.py").write_text("raise SystemExit('not ours')")
    assert command("describe", PIG, cwd=tmp_path).returncode == 0
    assert python("-m", "bitbalance", "describe", PIG, cwd=tmp_path).returncode == 0
    assert "strategies.py hides bitbalance's own package" in python("-c", "import bitbalance", cwd=tmp_path).stderr


def test_results_give_frames_pandas_and_plots_and_clean_up_after_themselves():
    results = bitbalance.run(HARVEST, games=50)
    assert results.to_pandas().shape == (200, 6) and results.to_pandas("by_seat")["n"].tolist() == [50] * 4
    assert results.to_pandas()["character"].tolist() == results.players["character"].to_list()
    assert results.plot().axes[0].get_xlabel() == "Win rate (%)"
    folder = results.folder
    del results
    assert not folder.exists()


def test_a_lazy_frame_outlives_its_results():
    assert bitbalance.run(HARVEST, games=50).scan("games").collect().height == 50
