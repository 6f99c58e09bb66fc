"""An option is applied or refused; a suggested command keeps the table; a caveat stays with its result."""

import json
import shlex
import sys

import pytest
from click.testing import CliRunner

import bitbalance
from bitbalance.cli import main
from experiments.catalog import KINDS, planner_for
from experiments.execution.workers import Threads, Workers
from experiments.planning.shell import shell_line
from tests.support import HARVEST, PIG, edited_pig

SMALL = {
    **dict.fromkeys(("impact", "balance", "report"), {"panel": "greedy"}),
    "compare": {"variant": "die=20"},
    "sweep": {"vary": "die=10,20"},
    "ladder": {"budgets": 0},
    "tune": {"generations": 1},
    "exploit": {"generations": 1},
    "sensitivity": {"search_games": 0},
}
TABLE = {"players": 3, "character": ["Ash", "Elm"], "forbid": "Rye", "fixed_seats": True}


@pytest.mark.parametrize("kind", ["run", *SMALL])
def test_every_table_that_a_study_plays_has_the_options(kind, monkeypatch):
    plans, submit = [], Threads.submit

    def note(pool, task):
        # Training counts no games, and learns the game as it is dealt.
        plans.extend(task.plans if task.games else ())
        return submit(pool, task)

    monkeypatch.setattr(Threads, "submit", note)
    monkeypatch.setattr("bitbalance.running.draw", lambda *_: None)
    getattr(bitbalance, kind)(HARVEST, games=4, set="crops.Oats.value=9", **TABLE, **SMALL.get(kind, {}))
    assert plans
    for plan in plans:
        assert plan.fixed_seats and plan.count == 3 and {"Ash", "Elm"} <= set(plan.characters)
        # On a ladder the ban makes one more entrant, who meets the others.
        assert kind in ("ladder", "report") or plan.players[0].forbidden == ("Rye",)


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("describe", {"players": 9}, "2 to 4 players"),
        ("sweep", {"vary": ["die=1,2", "die=3"]}, "given twice"),
        ("sweep", {"vary": ["die=1,2", "Die=3"]}, "given twice"),
        ("sweep", {"vary": "players=2,3", "players": 4}, "not from both"),
        ("ladder", {"budgets": 0, "search_games": 5}, "takes no --search-games"),
        ("sensitivity", {"strategy": "search", "search_games": 5}, "searches already"),
        ("tune", {"strategy": ["greedy", "random"], "against": "greedy"}, "not both"),
        ("tune", {"strategy": "greedy:care=0.2", "from_scratch": True}, "would drop the values"),
        ("exploit", {"strategy": ["random", "greedy"]}, "must be a script"),
        ("balance", {"character": ["Ash", "Elm"], "players": 2, "adjust": "characters.Birch.bonus=+-1"}, "never dealt"),
        ("balance", {"target": "teams"}, r"Game\(teams="),
    ],
)
def test_an_option_that_could_not_apply_is_refused(kind, options, message):
    with pytest.raises(bitbalance.InputError, match=message):
        getattr(bitbalance, kind)(HARVEST, **options)


def test_a_stored_study_is_not_drawn_at_another_tolerance():
    results = bitbalance.sweep(PIG, "goal=10", games=5)
    with pytest.raises(bitbalance.InputError, match="only a run can be judged"):
        bitbalance.report(results, tolerance=40)


def test_tune_keeps_the_given_field_beside_a_ban():
    results = bitbalance.tune(HARVEST, strategy=["greedy", "random"], forbid="Rye", games=4, generations=1)
    assert "against random" in results.findings[0]


def test_the_games_of_a_search_do_not_cap_its_precision():
    rows = bitbalance.tune(HARVEST, games=4, generations=1, precision=2).results
    assert (rows["high"] - rows["low"]).max() < 0.045


def test_a_cap_that_comes_before_the_precision_is_told():
    assert "The cap on games came first" in bitbalance.sweep(PIG, "goal=10", games=50, precision=0.1).findings[0]


def test_threads_limit_what_a_cluster_is_given_at_once():
    class Pool:
        size, running, most = 50, 0, 0

        def submit(self, task):
            self.running += 1
            self.most = max(self.most, self.running)
            return task

        def result(self, future):
            self.running -= 1

    class Quiet:
        games, plans = 1, ()

        def advance(self, games, work): ...

    pool = Pool()
    assert len(list(Workers(pool, Quiet(), 2).results([Quiet()] * 9))) == 9 and pool.most == 2


@pytest.mark.parametrize(
    ("replacement", "target", "message"),
    [
        (('goal", 100, "Points that win", low=1, high=1000', 'goal", True, "On"'), "ties", "declare a setting"),
        (
            ("narrate=narrate", "cast=lambda *_: __import__('bitbalance').Cast(['A', 'B'])"),
            "characters",
            r"Game\(cast=",
        ),
    ],
)
def test_balance_says_what_to_declare(tmp_path, replacement, target, message):
    with pytest.raises(bitbalance.InputError, match=message):
        bitbalance.balance(edited_pig(tmp_path, replacement), target=target)


@pytest.mark.slow
def test_a_suggested_command_keeps_the_table():
    results = bitbalance.report(HARVEST, set={"characters.Ash.bonus": 40}, games=300, seed=5, tolerance=9, **TABLE)
    words = shlex.split(results.issues["command"][0])
    given = main.commands[words[1]].make_context(words[1], words[2:]).params
    assert (given["character"], given["forbid"], given["fixed_seats"]) == (("Ash", "Elm"), ("Rye",), True)
    assert (given["seed"], given["tolerance"], given["set"]) == (5, "9", ("characters.Ash.bonus=40",))


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("sweep", {"vary": {"die": range(2, 7, 2)}}, "--vary die=2,4,6"),
        ("balance", {"adjust": {"die": (2, 5)}}, "--adjust die=2..5"),
        ("run", {"rules": {"die": 4}, "set": "crops.Rye.value=1"}, "--set die=4 --set crops.Rye.value=1"),
    ],
)
def test_python_values_are_written_as_the_command_line_takes_them(kind, options, words):
    assert kind in KINDS and planner_for(kind, HARVEST, **options).command().endswith(words)


@pytest.mark.parametrize(
    ("platform", "variable", "line"),
    [
        ("linux", "SHELL", "x 'My Game.py' 'a=gain $2' 'C:\\my rules\\'"),
        ("win32", "PROMPT", 'x "My Game.py" "a=gain $2" "C:\\my rules\\\\"'),
        (
            "win32",
            "PSModulePath",
            """& { $PSNativeCommandArgumentPassing = 'Legacy'; x "My Game.py" 'a=gain $2' '"C:\\my rules\\\\"' }""",
        ),
    ],
)
def test_a_command_is_quoted_for_the_shell(monkeypatch, platform, variable, line):
    for name in ("SHELL", "PROMPT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, "set")
    monkeypatch.setattr(sys, "platform", platform)
    assert shell_line(["x", "My Game.py", "a=gain $2", "C:\\my rules\\"]) == line


@pytest.mark.parametrize("kind", ["run", "sweep"])
def test_a_tuning_for_other_rules_is_stored_and_shown(tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.toml").write_text('strategy = "hold"\ntuned.rules = "other rules"\n')
    getattr(bitbalance, kind)(
        PIG, strategy="old.toml", games=5, out="out", **{"vary": "goal=9"} if kind != "run" else {}
    )
    stored = bitbalance.load("out")
    (caveat,) = stored.caveats
    assert caveat.startswith("old was tuned on other rules") and caveat.endswith("--strategy old.toml")
    assert caveat in repr(stored) and "was tuned on other rules" in stored.to_html()
    assert json.loads(CliRunner().invoke(main, ["report", "out", "--json"]).stdout)["caveats"] == [caveat]


def test_a_table_that_shrank_to_its_strategies_says_so():
    (caveat,) = bitbalance.run(HARVEST, strategy=["greedy", "random"], games=5).caveats
    assert "2 players" in caveat and "usual number is 4" in caveat


def test_an_ability_in_other_words_is_not_other_rules():
    reworded, changed = (
        bitbalance.run("mining-war", games=2, set={"cards.Cryptographer.ability": f"When played, draw {cards}."})
        for cards in ("a card", "two cards")
    )
    assert not reworded.caveats and "tuned on other rules" in changed.caveats[0]
