import shutil

import pytest

from sim.catalog import find_game
from sim.checks.contract import check_contract
from sim.language.records import pack
from sim.play.match import Match
from sim.play.playthrough import Playthrough
from sim.play.telling import tell
from sim.rulefiles.defaults import default_rules
from strategies.specs import parse_spec
from tests.support import ROOT

MOST_LINES = {"guilds": 100, "harbour": 150}


def table(name, *scripts):
    folder = ROOT / "examples" / name
    source = str(folder / f"{name}.py")
    players = [parse_spec(source, script if script == "random" else str(folder / script)) for script in scripts]
    return Match(find_game(source), default_rules(find_game(source)), players)


@pytest.mark.parametrize("name", MOST_LINES)
def test_an_example_is_short_and_writes_no_redeal(name):
    source = (ROOT / "examples" / name / f"{name}.py").read_text()
    assert len(source.splitlines()) <= MOST_LINES[name]
    assert "redeal" not in source


@pytest.mark.parametrize("name", MOST_LINES)
def test_an_example_and_its_script_keep_the_contract(name):
    match = table(name, "greedy.py", "random", "greedy.py")
    assert check_contract(match, 1, compiled=name == "harbour") == []


@pytest.mark.parametrize("name", MOST_LINES)
def test_the_greedy_script_beats_random_play(name):
    match, wins = table(name, "greedy.py", "random"), 0
    for number in range(6):
        play = Playthrough(match, number)
        while play.running:
            play.apply(play.choose())
        wins += sum(row.win for row in play.result()[1] if row.strategy == 0)
    assert wins >= 5


def test_a_replay_tells_each_move_and_what_it_changed():
    lines = list(tell(table("guilds", "greedy.py", "greedy.py"), 0))
    after = lines[next(number for number, line in enumerate(lines) if line.startswith("Seat 1: Buy ")) :]
    bought = after[0].removeprefix("Seat 1: Buy ").partition(" for ")[0]
    assert (
        after[1].startswith(f"  Seat 1 takes {bought} from the market into their discards") and "; coins " in after[1]
    )
    assert after[2].startswith("  The market gets ")


@pytest.mark.parametrize("name", MOST_LINES)
def test_a_table_that_never_redeals_plays_the_same_games(name):
    match = table(name, "random", "greedy.py", "random")
    assert match.lineup.never_redealt
    spared = match.play(0, 300)
    match.lineup.never_redealt = False
    match.packed_lineup = pack(match.lineup)
    kept = match.play(0, 300)
    assert (spared.games == kept.games).all() and (spared.players == kept.players).all()


def test_a_script_that_redeals_gets_the_record_that_it_needs(tmp_path):
    folder = shutil.copytree(ROOT / "examples" / "guilds", tmp_path / "guilds")
    (folder / "guesser.py").write_text(
        "from guilds import GAME\nimport bitbalance as bb\n\nredeal = GAME.redeal\n\n\n"
        "@bb.kernel\ndef choose(state, rules, moves, params, stream):\n"
        "    redeal(state, rules, state.active, stream)\n    return moves[0]\n"
    )
    game = find_game(source := str(folder / "guilds.py"))
    for spec in (str(folder / "guesser.py"), "search"):
        assert not Match(game, default_rules(game), [parse_spec(source, spec)] * 2).lineup.never_redealt
