"""A long run compiles its rules in as constants. That must change nothing but its speed."""

import numpy as np
import pytest

from tests.support import ROOT, match_of


def is_fixed(match):
    return match.loop().given(match.packed_rules.tobytes()) is not match.loop()


@pytest.mark.xdist_group("hackers")
def test_rules_as_constants_give_the_same_rows_and_serve_no_other_rules():
    match = match_of("hackers", ["greedy", "greedy", "random"])
    general = match.play(0, 300, watch=True)
    match.fix_rules()
    assert is_fixed(match) and not is_fixed(match_of("hackers", ["greedy"] * 4))
    for part, rows in vars(match.play(0, 300, watch=True)).items():
        np.testing.assert_array_equal(getattr(general, part), rows, err_msg=part)


def test_a_users_game_keeps_rules_that_can_be_checked_for_writes():
    match = match_of(str(ROOT / "examples" / "pig.py"), ["random", "random"])
    match.fix_rules()
    assert not is_fixed(match)
