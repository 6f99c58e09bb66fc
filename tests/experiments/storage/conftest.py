import shutil
from pathlib import Path

import pytest

from bitbalance import running
from tests.support import HARVEST


@pytest.fixture
def no_pages(monkeypatch):
    """Figures take seconds to draw."""
    monkeypatch.setattr(running, "draw", lambda study, folder: None)


@pytest.fixture
def own_game(tmp_path):
    """A copy of Harvest that imports a helper, and leaves the file `ran` beside itself whenever it is run."""
    folder = tmp_path / "my games"
    shutil.copytree(Path(HARVEST).parent, folder, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "notes.py").write_text("EDITION = 1\n")
    (folder / "first.py").write_text("def choose(state, rules, moves, params, stream):\n    return moves[0]\n")
    game = folder / "harvest.py"
    game.write_text(game.read_text() + "import notes\nPath(__file__).with_name('ran').touch()\n")
    return game
