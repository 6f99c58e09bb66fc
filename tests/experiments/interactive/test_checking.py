"""How `check` saves time: it does not optimise a user's loop, and has a second process do the review."""

import uuid

import pytest

import bitbalance as bb
from experiments.interactive import checking, reviewing
from experiments.planning.options import Options
from experiments.planning.planner import Planner
from sim.native.entry import is_compiled
from sim.play.match import Match, unoptimised_loops
from sim.sizing import growing
from tests.sim.test_sizing import cards, mint, room_of
from tests.support import edited_pig

EXAMPLE = '[[example]]\ngiven.next_rolls = [5]\nmoves = ["roll"]\nexpect.at_stake = {}'


def new_pig(folder, *replacements):
    """A Pig that no cache holds yet."""
    line = "    totals.busts = state.busts\n"
    unique = f"{line}    assert rules.goal != -{uuid.uuid4().int % 2**60}\n"
    return edited_pig(folder, (line, unique), *replacements)


def match_in(file):
    return Planner(Options(file)).plans[0].match


@growing
def check(file, side_by_side, **options):
    return checking.check(Planner(Options(file, **options)), side_by_side=side_by_side)


@pytest.fixture
def patient(monkeypatch):
    """Has the first process wait for the second, however soon it is done with its own part."""
    monkeypatch.setattr(reviewing, "_SECONDS_TO_START", 0)


@pytest.fixture
def loops_played(monkeypatch):
    """The names of the loops that matches are given from now on."""
    names, usual = [], Match.loop

    def loop(match):
        names.append((entry := usual(match)).name)
        return entry

    monkeypatch.setattr(Match, "loop", loop)
    return names


def test_a_run_after_a_check_plays_the_same_games_in_an_optimised_loop(tmp_path, loops_played):
    pig = new_pig(tmp_path)
    bb.check(pig)
    (unoptimised,) = set(loops_played)
    match = match_in(pig)
    assert not is_compiled(match.loop_kernels().play, match.loop_kernels().arguments)
    with unoptimised_loops():
        rows = match.play(0, 50).players
    assert set(loops_played) == {unoptimised}

    loops_played.clear()
    assert (match.play(0, 50).players == rows).all()
    bb.run(pig, games=100)
    bb.check(pig)
    (optimised,) = set(loops_played)
    assert optimised != unoptimised


def test_a_check_that_fails_leaves_later_loops_optimised(tmp_path):
    pig = new_pig(tmp_path)
    (tmp_path / "examples.toml").write_text(EXAMPLE.format(4))
    with pytest.raises(bb.InputError, match="expected 4, found 5"):
        bb.check(pig)
    loop = match_in(pig).loop_kernels()
    match_in(pig).loop()
    assert is_compiled(loop.play, loop.arguments)


def test_a_check_that_trains_a_player_does_so_in_an_optimised_loop(tmp_path, loops_played):
    pig = new_pig(tmp_path)
    bb.check(pig, strategy="learned")
    assert set(loops_played) == {match_in(pig).loop().name}


def test_a_second_process_finds_what_one_process_finds(tmp_path, patient, monkeypatch):
    last_item = ("        state.busts += 1\n", "        state.busts += 1 + 0 * state.banked[state.active - 1]\n")
    never = ("    state.at_stake = 0\n", "    if rules.goal < 0:\n        state.busts = 0\n    state.at_stake = 0\n")
    pig = edited_pig(tmp_path, last_item, never, ("ROLL, HOLD = 0, 1\n", 'ROLL, HOLD = 0, 1\nprint("loaded")\n'))
    (tmp_path / "examples.toml").write_text(EXAMPLE.format(5))
    alone = check(pig, side_by_side=False)
    assert alone.findings[0].startswith("1 likely mistake") and "1 worked example holds." in alone.findings
    assert [row["text"] for row in alone.tables["unreached"]] == ["state.busts = 0"]
    monkeypatch.setattr(reviewing, "_review", lambda planner: pytest.fail("The first process made the review."))
    assert check(pig, side_by_side=True) == alone


def test_an_error_of_the_second_process_reads_as_that_of_one_process(tmp_path, patient):
    pig = edited_pig(tmp_path)
    (tmp_path / "examples.toml").write_text(EXAMPLE.format(4))
    problems = []
    for side_by_side in (False, True):
        with pytest.raises(bb.InputError, match="expected 4, found 5") as raised:
            check(pig, side_by_side)
        problems.append(raised.value.problems)
    assert problems[0] == problems[1]


def test_two_processes_check_a_game_that_outgrows_its_records(tmp_path, patient):
    file = mint(tmp_path / "game")
    (tmp_path / "cards.csv").write_text(cards(20))
    options = {"rules": [tmp_path / "cards.csv"], "set": ["minted=30"]}
    assert room_of(file) == (16, 32)
    study = check(file, side_by_side=True, **options)
    assert study.findings[0].startswith("No problems") and room_of(file) == (32, 256)
    assert study == check(file, side_by_side=False, **options)
