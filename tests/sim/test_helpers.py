"""A user's file imports the helpers that lie beside it."""

import sys

import pytest

from sim.catalog import files_of, version_of
from sim.support.errors import InputError
from sim.support.modules import load_module


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def test_helpers_of_one_name_never_mix(tmp_path):
    games = [write(tmp_path / str(n), {"game.py": "from cards import N", "cards.py": f"N = {n}"}) for n in (1, 2)]
    assert [load_module(game).N for game in games * 2] == [1, 2, 1, 2]
    assert "cards" not in sys.modules


def test_an_edited_helper_is_picked_up_and_changes_the_version(tmp_path):
    game = write(tmp_path, {"my game.py": "import a\nN = a.N", "a.py": "from b import N", "b.py": "N = 1"})
    before = version_of(game)
    assert load_module(game) is load_module(game)
    write(tmp_path, {"b.py": "N = 2"})
    assert load_module(game).N == 2 and version_of(game) != before
    assert not (tmp_path / "__pycache__").exists()


def test_every_kind_of_import_is_followed_and_listed(tmp_path, monkeypatch):
    files = {
        "game/game.py": "import parts.deck, loose.dice, far_off, math, strategies\ndef late():\n  import words",
        "game/parts/__init__.py": "",
        "game/parts/deck.py": "from . import suits",
        "game/parts/suits.py": "N = 4",
        "game/loose/dice.py": "N = 6",
        "game/strategies.py": "N = 7",
        "game/words.py": "",
        "shared/far_off.py": "",
    }
    game = write(tmp_path, files | {"game/unused.py": "", "game/math.py": "raise ValueError"})
    monkeypatch.syspath_prepend(tmp_path / "shared")
    module = load_module(game)
    assert (module.parts.deck.suits.N, module.loose.dice.N, module.strategies.N) == (4, 6, 7)
    assert files_of(game)[0] == game and set(files_of(game)) == {tmp_path / name for name in files}


def test_a_strategy_shares_the_classes_of_the_game_beside_it(tmp_path):
    game = write(tmp_path, {"game.py": "class State: pass", "bot.py": "from game import State"})
    assert load_module(game).State is load_module(tmp_path / "bot.py").State


def test_a_fault_in_a_helper_names_its_line(tmp_path):
    with pytest.raises(InputError, match="cards.py, line 2: ZeroDivisionError"):
        load_module(write(tmp_path, {"game.py": "import cards", "cards.py": "\n1 / 0"}))
