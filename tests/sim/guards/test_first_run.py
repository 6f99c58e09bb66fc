"""What `check` would catch stops a first run, and what is too rare for it stops the run that meets it."""

import logging
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import bitbalance
from sim.checks import secrets
from sim.checks.admission import _admitted
from sim.checks.contract import check_contract
from sim.support import watchdog
from tests.support import ROOT, match_of

SOURCE = (ROOT / "tests" / "toy" / "envelopes.py").read_text()
BOT = "import bitbalance as bb\n@bb.kernel\ndef choose(state, rules, moves, params, stream):\n    {}\n    return {}\n"
NO_VIEW = ("    view=lambda state, rules, seat: () if rules.sealed else state.coins,\n", "")
IDLE = ("if rules.sealed and rules.fault != IDLE_REDEAL", "if rules.fault < 0")
ALWAYS_HIDDEN = ("hidden_at_times=", "hidden=")


@pytest.fixture
def envelopes(tmp_path, monkeypatch):
    """A version of the file that no run has seen. Its kernels are the same, so nothing compiles again."""
    monkeypatch.setattr(secrets, "_DECISIONS", 100)
    monkeypatch.setattr(secrets, "_DECISIONS_UNDER_OTHER_RULES", 20)

    def write(*edits):
        source = f"{SOURCE}# {tmp_path} {np.random.default_rng().random()}\n"
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "envelopes.py").write_text(source)
        return str(tmp_path / "envelopes.py")

    return write


def run(game, games=10, **options):
    return bitbalance.run(game, games=games, threads=1, **options)


def line_of(mark):
    return next(number for number, line in enumerate(SOURCE.splitlines(), 1) if line.endswith(f"# {mark}"))


@pytest.mark.parametrize(
    ("fault", "mark", "cause"),
    [
        ("overrun", "overrun", "IndexError: index 12 is out of bounds"),
        ("rules", "rules", "a kernel wrote to the rules"),
        ("rare-rules", "rules", "a kernel wrote to the rules"),
        ("rare-overflow", "overflow", "OverflowError: a value does not fit State.paid"),
        ("division", "division", "ZeroDivisionError"),
        ("endless", "endless", "TimeoutError: this loop never ends"),
    ],
)
def test_a_fault_is_named_with_its_line(envelopes, fault, mark, cause):
    with pytest.raises(bitbalance.PlayError, match=f"envelopes.py, line {line_of(mark)}: {cause}"):
        run(envelopes(), 30_000, set={"fault": fault})


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ([IDLE], "No redeal changed the field coins of hidden_at_times while it was secret"),
        ([IDLE, NO_VIEW], "No redeal changed the field coins"),
        ([IDLE, ALWAYS_HIDDEN], "No redeal changed the hidden field coins"),
        ([("    redeal=redeal,\n", ""), ALWAYS_HIDDEN], "No redeal changed the hidden field coins"),
        ([("    lowest_wins=True,\n", "")], "scores run against the winners.*Give the Game lowest_wins=True"),
    ],
)
def test_what_would_mislead_search_is_refused_by_run_and_check(envelopes, edits, cause):
    game = envelopes(*edits)
    for _ in range(2):
        with pytest.raises(bitbalance.PlayError, match=cause):
            run(game)
    with pytest.raises(bitbalance.InputError, match=cause):
        bitbalance.check(game)


@pytest.mark.parametrize("edits", [[], [NO_VIEW]])
def test_a_field_that_these_rules_leave_open_needs_no_redeal(envelopes, edits):
    assert len(run(envelopes(*edits), set={"sealed": False}).games) == 10


@pytest.mark.parametrize(
    ("line", "move", "cause"),
    [
        ("pass", "state.coins[state.active]", "bot peeks"),
        ("state.paid[11] = 1", "moves[0]", r"bot.py, line 4: bot or the move list changed the state \(paid\)"),
    ],
)
def test_a_script_that_cheats_is_refused(envelopes, tmp_path, line, move, cause):
    game = envelopes()
    run(game)
    (tmp_path / "bot.py").write_text(BOT.format(line, move))
    with pytest.raises(bitbalance.PlayError, match=cause):
        run(game, strategy=[str(tmp_path / "bot.py"), "random"], out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_checks_run_once_for_each_version_of_the_file_and_its_helpers(envelopes, tmp_path, caplog):
    def is_checked():
        _admitted.clear()
        caplog.clear()
        with caplog.at_level(logging.INFO, "bitbalance"):
            run(game)
        return "Checking" in caplog.text

    game = envelopes(("import bitbalance as bb", "import bitbalance as bb\nimport words"))
    (tmp_path / "words.py").write_text("A = 1")
    assert [is_checked(), is_checked()] == [True, False]
    (tmp_path / "words.py").write_text("A = 2")
    assert [is_checked(), is_checked()] == [True, False]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (("    return 2\n", "    yield 2\n"), r"line \d+: the kernel legal holds a generator"),
        (("    return 2\n", "    return sum(1 for _ in moves)\n"), r"line \d+: the kernel legal holds a generator"),
        (
            ('paid: Annotated[bb.Array, "i1", (12,)]', 'paid: Annotated[bb.Array, "i1", (12_000_000,)]'),
            "line 19: State",
        ),
        (("    return 2\n", "    while True:\n        pass\n"), r"line \d+: legal never returns a number"),
        (("range(2, 13)", "range(2, 14)"), "within 1 to 12"),
    ],
)
def test_what_cannot_be_compiled_is_named(envelopes, edit, cause):
    with pytest.raises(bitbalance.InputError, match=cause):
        run(envelopes(edit))


def test_an_endless_loop_that_only_python_meets_is_ended_too(envelopes, monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE_SECONDS", 0.2)
    game = envelopes(("    if rules.sealed and", "    while True:\n        pass\n    if rules.sealed and"))
    (found,) = check_contract(match_of(game, 2), 1, probe_every=1, compiled=False)
    assert "envelopes.py, line" in found and "never returns" in found


def test_twelve_players_win_alike(envelopes):
    rates = run(envelopes(), 4000, players=12).players.group_by("seat").agg(pl.col("win").mean())["win"]
    # A share's deviation is under 0.11, so its mean's is under 0.002.
    assert rates.to_list() == pytest.approx([1 / 12] * 12, abs=0.008)


def test_scores_keep_their_fractions_and_whole_ones_stay_whole(envelopes, tmp_path):
    whole = run(envelopes(), 50).players["score"]
    halves = run(envelopes(), 50, set={"fault": "halves"}, out=tmp_path / "out").players["score"]
    assert whole.dtype == pl.Int32 and (whole == 2 * halves).all()
    told = bitbalance.replay(tmp_path / "out", (halves == 1.5).arg_max() // 2)
    assert told.matches and "scores 1.5" in str(told)


def test_search_and_the_halfway_standings_follow_lowest_wins(envelopes):
    game = envelopes()
    # With open coins a miss can always be avoided: a win where the other misses, else a tie.
    result = run(game, 400, set={"sealed": False}, strategy=["search:horizon=1,budget=8", "random"])
    assert (result.players.filter(pl.col("strategy") != "random")["score"] == 0).all()
    chunk = match_of(game, 2).play(0, 50, watch=True)
    assert (chunk.midgame[:, 0] == -chunk.players["score"][:, 0]).all() and chunk.midgame.min() < 0


def test_replay_compares_the_game_that_it_tells(envelopes, tmp_path):
    game = envelopes()
    run(game, out=tmp_path / "out")
    # Compiled code keeps what a constant was at the time; here Python alone then sees another value.
    module = bitbalance.game_kit(game)
    module.finish.__globals__["min"] = max
    told = [bitbalance.replay(Path(tmp_path, "out"), number) for number in range(10)]
    assert any(not replay.matches and "is not the stored one: " in replay.lines[0] for replay in told)
