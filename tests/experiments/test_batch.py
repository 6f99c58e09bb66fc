import pytest

import bitbalance
from experiments.batch import EXAMPLES
from sim.catalog import game_names
from tests.support import HARVEST

BATCH = f"""
title = "<b>Trials</b>"
[defaults]
game = '{HARVEST}'
games = 200
players = 3
set = {{ die = 10 }}
[experiments.base]
[experiments."Ash up"]
kind = "compare"
variant = "buff.toml"
set = {{ crops.Rye.value = 1 }}
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "buff.toml").write_text("characters.Ash.bonus = 20\n")
    (tmp_path / "batch.toml").write_text(BATCH)
    return tmp_path / "batch.toml"


def test_a_batch_skips_what_is_done_and_keeps_what_has_changed(file, tmp_path):
    def statuses(**options):
        return bitbalance.batch(file, out=tmp_path / "out", **options).experiments["status"].to_list()

    assert statuses(dry_run=True) == ["to play"] * 2 and not (tmp_path / "out").exists()
    assert statuses() == ["played"] * 2
    assert statuses() == ["skipped"] * 2
    (tmp_path / "buff.toml").write_text("characters.Ash.bonus = 21\n")
    assert statuses() == ["skipped", "played"]
    assert statuses(dry_run=True) == ["done"] * 2
    assert bitbalance.load(tmp_path / "out" / "Ash up").changes["after"].to_list() == ["20"]
    index = (tmp_path / "out" / "index.html").read_text()
    assert "&lt;b&gt;Trials" in index and 'href="base/report.html"' in index
    assert (tmp_path / "out" / "base" / "report.html").exists()


def test_the_whole_file_is_checked_before_anything_is_played(file, tmp_path):
    bad = '[experiments]\na.kind = "swep"\nb.games = "many"\n"../c" = {}\nd.sed = 1\n'
    file.write_text(BATCH + bad)
    with pytest.raises(bitbalance.InputError) as caught:
        bitbalance.batch(file, out=tmp_path / "out")
    expected = ("Did you mean 'sweep'", "games: found 'many'", "a name is used once", "Did you mean 'seed'")
    assert [word in problem for word, problem in zip(expected, caught.value.problems, strict=True)] == [True] * 4
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("game", game_names())
def test_each_game_ships_a_valid_example(game, tmp_path):
    planned = bitbalance.batch(EXAMPLES / f"{game}.toml", out=tmp_path, dry_run=True).experiments
    assert set(planned["game"]) == {game} and len(planned) > 1
