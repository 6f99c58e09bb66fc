import pytest

from sim.catalog import find_game, game_names
from sim.rules.columns import Flag
from tests.playthroughs.modes import FOLDER, MODES


@pytest.mark.parametrize("mode", MODES, ids=lambda mode: mode.file.stem)
def test_the_game_goes_as_stored(mode):
    stored = mode.file.read_text("utf-8").splitlines()
    assert mode.told().splitlines() == stored, "If the change is meant, run `make playthroughs`."


def test_no_playthrough_is_left_over():
    assert set(FOLDER.glob("*.txt")) == {mode.file for mode in MODES}


@pytest.mark.parametrize("name", game_names())
def test_every_option_of_play_is_in_a_playthrough(name):
    stored = [mode.changes for mode in MODES if mode.game == name]
    assert {} in stored
    for setting in find_game(name).settings:
        options = (True, False) if isinstance(setting.column, Flag) else getattr(setting.column, "choices", ())
        played = {changes.get(setting.name, setting.value) for changes in stored} if options else set()
        # Every game's draft is the same code, which has its own tests.
        assert setting.ruling or setting.name == "pick_order" or played == set(options), setting.name
