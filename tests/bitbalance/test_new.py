import pytest
from click.testing import CliRunner

import bitbalance
from bitbalance.cli import main


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def test_a_new_card_game_is_checked_and_reported_on_with_no_edit(tmp_path):
    assert command("new", "x").exit_code == 0
    assert "No problems" in command("check", "x/x.py", "--games", "1").output
    assert command("report", "x/x.py", "--strategy", "random", "--games", "20", "--out", "x.html").exit_code == 0
    assert "Trader" in (tmp_path / "x.html").read_text()


def test_a_new_dice_game_is_checked_with_no_edit():
    file = bitbalance.new("games/lucky-six", kind="dice")
    assert file.as_posix() == "games/lucky-six/lucky-six.py"
    output = command("check", str(file), "--games", "1").output
    assert "Lucky six" in output
    assert "No problems" in output


@pytest.mark.parametrize(
    ("words", "message"),
    [(["mine"], "already exists"), (['a"b'], "letters, digits"), (["y", "--kind", "tiles"], "Allowed: cards, dice")],
)
def test_new_overwrites_nothing_and_refuses_bad_input(tmp_path, words, message):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "cards.csv").write_text("mine")
    result = command("new", *words)
    assert (result.exit_code, message in result.output) == (2, True)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]
