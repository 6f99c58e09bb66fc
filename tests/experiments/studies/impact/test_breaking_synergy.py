import pytest

from experiments.studies.impact.pairs import breaking_synergy


@pytest.mark.parametrize(
    ("first", "second", "together", "is_broken"),
    [
        (-0.15, -0.14, -0.20, False),
        (-0.15, -0.14, 0.10, True),
        (0.07, 0.11, 0.30, False),
        (0.07, 0.11, 0.50, True),
        (0.0, 0.0, 0.02, False),
    ],
)
def test_a_broken_pair_gains_far_more_than_its_cards_alone(first, second, together, is_broken):
    assert (together - first - second > breaking_synergy(first, second, 0.02)) == is_broken
