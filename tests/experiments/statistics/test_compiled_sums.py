"""The tally that compiled code keeps, against the one that NumPy makes from the rows."""

import pytest

from experiments.execution.tallies import tally_chunk
from experiments.planning.options import Options
from experiments.planning.planner import Planner
from experiments.statistics.columns import columns_of, layout_of
from experiments.statistics.compiled_sums import played_sums
from experiments.statistics.tally import observe, repeat_sums, sums_of
from sim.support.errors import PlayError
from tests.support import HARVEST, ROOT, edited_pig

TOY = ROOT / "tests" / "toy"
MEASURES = """
    flag: bool = measure("A flag")
    small: Annotated[int, "i1"] = measure("Below zero")
    byte: Annotated[int, "u1"] = measure("Above 127")
    word: Annotated[int, "u4"] = measure("Above 2**31")
    wide: Annotated[int, "i8"] = measure("Below -2**32")
    share: float = measure("A fraction")
    sides: Annotated[Array, "i2", (2,)] = measure("Labels", labels=lambda ruleset: ["even", "odd"])
"""
# Each goal below 5 plants a fault, which only a game with many busts shows.
RECORDING = """
    totals.flag, totals.small, totals.byte = state.busts > 9, -state.busts, 200 + state.busts % 7
    totals.word, totals.wide, totals.share = 2**31 + state.busts, -(state.busts << 33), state.busts / 7
    totals.sides[0], totals.sides[1] = -1, 2 if rules.goal == 1 and state.busts > 2 else state.busts % 2
    if rules.goal == 2 and state.busts > 2:
        players[0].character = 70
    if rules.goal == 3 and state.busts > 2:
        raise ValueError("too many busts")
"""


@pytest.fixture(scope="module")
def measured_pig(tmp_path_factory):
    return edited_pig(
        tmp_path_factory.mktemp("measured"),
        ('ended on a 1")\n', f'ended on a 1"){MEASURES}'),
        ("    totals.busts = state.busts\n", f"    totals.busts = state.busts{RECORDING}"),
        ("score = state.banked[seat]", "score = state.banked[seat] if rules.goal != 4 else float('inf')"),
    )


def assert_sums_are_the_rows(game, **options):
    (plan,) = Planner(Options(str(game), **options)).plans
    layout = layout_of(plan)
    # One game, whole blocks, and a last block that is short.
    for first, count in ((7, 1), (0, 512), (100, 700)):
        columns = columns_of(plan, layout, plan.match.play(first, count))
        from_rows = sums_of(observe(layout, columns)) | repeat_sums(columns)
        compiled = played_sums(plan, layout, first, count)
        assert list(compiled) == list(from_rows)
        for name, sums in from_rows.items():
            assert compiled[name] == pytest.approx(sums, rel=1e-13, abs=0), name
        assert compiled["fingerprints/sketch"] == from_rows["fingerprints/sketch"]
    return compiled


@pytest.mark.parametrize(
    ("game", "options", "figure"),
    [
        (HARVEST, {"players": 3, "strategy": ["greedy", "random", "greedy"], "set": "die=1"}, "strategy/random"),
        (TOY / "crew.py", {"strategy": "random"}, "team/Odd"),
        ("hackers", {"strategy": "random"}, "outcome/capped"),
        ("age-of-bitcoin", {"strategy": "random"}, "player/score"),
    ],
)
def test_the_compiled_sums_are_those_of_the_rows(game, options, figure):
    assert figure in assert_sums_are_the_rows(game, **options)


def test_games_that_repeat_are_counted_as_from_the_rows():
    without_chance, *sketch = assert_sums_are_the_rows(TOY / "hill.py", strategy="random")["fingerprints/sketch"]
    assert len(sketch) / 2 < without_chance == 700


def test_a_measure_of_any_type_is_summed(measured_pig):
    sums = assert_sums_are_the_rows(measured_pig, strategy="random", set="goal=30")
    assert sums["game/wide"][1] < -(2**33) and sums["game/word"][1] > 700 * 2**31


@pytest.mark.parametrize(
    ("goal", "message"),
    [(1, "recorded a sides_2 outside"), (2, "recorded a character"), (3, "too many busts"), (4, "a score of inf")],
)
def test_a_game_that_goes_wrong_is_explained_as_from_the_rows(measured_pig, goal, message):
    plans = Planner(Options(measured_pig, strategy="random", set=f"goal={goal}")).plans
    with pytest.raises(PlayError, match=message):
        tally_chunk(plans, 0, 2000, False)
