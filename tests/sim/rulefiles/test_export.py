import shutil
import subprocess

import openpyxl
import pytest

from sim.catalog import find_game, game_names
from sim.language.records import pack
from sim.play.seated import build_rules
from sim.rulefiles.export import export_rules
from sim.rulefiles.loading import load_rules
from sim.support.errors import InputError
from tests.support import HARVEST


@pytest.mark.parametrize("form", ["rules", "rules.xlsx"])
@pytest.mark.parametrize("name", game_names())
def test_an_export_loads_as_the_same_rules(tmp_path, name, form):
    game = find_game(name)
    export_rules(game, load_rules(game), tmp_path / form)
    before, after = load_rules(game), load_rules(game, [tmp_path / form])
    assert after == before
    assert pack(build_rules(game, after, game.default_players)) == pack(build_rules(game, before, game.default_players))


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_workbook_saved_again_by_libreoffice_loads_as_the_same_rules(tmp_path):
    games = [find_game(name) for name in game_names()]
    for game in games:
        export_rules(game, load_rules(game), tmp_path / f"{game.name}.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "again"]
    subprocess.run([*convert, *tmp_path.glob("*.xlsx")], check=True, capture_output=True)
    for game in games:
        assert load_rules(game, [tmp_path / "again" / f"{game.name}.xlsx"]) == load_rules(game)


def test_names_that_look_like_formulas_stay_text(tmp_path):
    game, names = find_game(HARVEST), ["=1+1", "'=x", "@a", "-b", "007", "Maïs"]
    ruleset = load_rules(game, [{"crops": [{"name": name, "value": 1} for name in names], "die": 7}])
    for form in ("rules", "rules.xlsx"):
        export_rules(game, ruleset, tmp_path / form)
        assert load_rules(game, [tmp_path / form]) == ruleset
    assert "\n'=1+1," in (tmp_path / "rules" / "crops.csv").read_text("utf-8")
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "rules.xlsx")["crops"]["A"]} == {"s"}


def test_an_export_overwrites_nothing(tmp_path):
    (tmp_path / "mine.xlsx").write_text("mine")
    for path in (tmp_path / "mine.xlsx", tmp_path):
        with pytest.raises(InputError, match="already exists"):
            export_rules(find_game(HARVEST), load_rules(find_game(HARVEST)), path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
