"""The compile cache, seen from separate processes."""

import os
import subprocess
import sys

import pytest

from sim.native import cache

CALLER = """
import logging, sys
from bitbalance import kernel
from sim.native.entry import entry_point
import helper
logging.basicConfig(level=logging.INFO)

@kernel
def answer(number):
    return helper.scaled(number)

print(entry_point(answer, (int,), "it")(7), "numba" in sys.modules)
"""
HELPER = "from bitbalance import kernel\nFACTOR = 2\n@kernel\ndef scaled(number):\n    return FACTOR * number\n"


@pytest.fixture
def call(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "helper.py").write_text(HELPER)

    def start(**environment):
        environment = os.environ | {"BITBALANCE_CACHE": str(tmp_path / "cache")} | environment
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-B", "caller.py"], cwd=tmp_path, env=environment, **pipes)

    return start


def answer(process):
    """The result, and whether it had to be compiled."""
    out, err = process.communicate()
    assert process.returncode == 0, err
    value, imported_numba = out.split()
    assert (imported_numba == "True") == ("Compiling it" in err)
    return int(value), "Compiling it" in err


def test_the_cache_is_used_until_something_that_the_code_reaches_changes(call, tmp_path):
    together = [call(), call()]
    assert [answer(process)[0] for process in together] == [14, 14]
    assert answer(call()) == (14, False)

    (tmp_path / "helper.py").write_text("# a comment\ndef unused(): pass\n" + HELPER)
    assert answer(call()) == (14, False)
    (tmp_path / "helper.py").write_text(HELPER.replace("FACTOR = 2", "FACTOR = 3"))
    assert answer(call()) == (21, True)

    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert answer(call()) == (21, True)


def test_an_edit_compiles_only_the_kernels_that_reach_it(call, tmp_path):
    def pieces():
        return set((tmp_path / "cache").glob("*.piece"))

    assert answer(call()) == (14, True) and len(first := pieces()) == 2
    written = {path: path.stat().st_ino for path in first}
    (tmp_path / "caller.py").write_text(CALLER.replace("helper.scaled(number)", "helper.scaled(number) + 1"))
    assert answer(call()) == (15, True) and len(pieces() - first) == 1
    assert {path: path.stat().st_ino for path in first} == written


def test_a_piece_whose_callee_has_left_the_cache_is_compiled_again(call, tmp_path):
    assert answer(call()) == (14, True)
    for lost in list((tmp_path / "cache").glob("*.piece")):
        for path in (lost, *(tmp_path / "cache").glob("*.o")):
            path.unlink()
        assert answer(call()) == (14, True)


def test_numbas_switches_never_take_a_users_guards_away(call, tmp_path):
    (tmp_path / "helper.py").write_text("import numpy\n" + HELPER.replace("FACTOR * number", "numpy.arange(3)[number]"))
    assert "NUMBA_DISABLE_JIT is set" in call(NUMBA_DISABLE_JIT="1").communicate()[1]
    assert "IndexError" in call(NUMBA_BOUNDSCHECK="0").communicate()[1]


def test_the_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setenv("BITBALANCE_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MAX_BYTES", 25_000)
    (tmp_path / "notes.o").write_bytes(bytes(50_000))
    first, second, third = (f"{digit * 32}.o" for digit in "123")
    for age, name in enumerate((first, second)):
        cache.keep(name, bytes(10_000))
        os.utime(tmp_path / name, (age, age))
    assert cache.recall(first)
    cache.keep(third, bytes(10_000))
    assert {path.name for path in tmp_path.iterdir()} == {first, third, "notes.o"}


def test_a_cache_that_cannot_be_written_only_costs_time(call, tmp_path):
    assert answer(call(BITBALANCE_CACHE=str(tmp_path / "caller.py" / "cache"))) == (14, True)
