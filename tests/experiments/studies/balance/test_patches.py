"""`balance` undoes a planted gap, and says so where it has no patch to offer."""

import pytest

import bitbalance
from tests.support import HARVEST


@pytest.mark.slow
def test_balance_undoes_a_planted_gap_with_one_change():
    results = bitbalance.balance(HARVEST, set="characters.Cedar.bonus=18")
    assert results.summary["balanced"] and results.patch["key"].to_list() == ["characters.Cedar.bonus"]
    assert results.findings[1].startswith("Cedar: bonus 18 → 1")
    fresh = bitbalance.run(HARVEST, rules=results.folder / "patch.toml", seed=77, games=200_000)
    assert (fresh.by_character["win_rate"] - 0.25).abs().max() < 0.02


@pytest.mark.slow
def test_balance_says_so_when_nothing_is_needed_or_nothing_works():
    assert bitbalance.balance(HARVEST, games=2000).findings[0].startswith("No patch is needed")
    stuck = bitbalance.balance(HARVEST, set="characters.Ash.bonus=30", adjust="characters.Ash.bonus=+-3", games=1000)
    assert not stuck.summary["balanced"] and stuck.patch["after"].to_list() == [27]
    assert stuck.findings[0].startswith("Nothing found within the bounds")
