"""The learner as a unit of sampling."""

import numpy as np
import pytest

from experiments.statistics.estimates import Z95, Estimate
from experiments.statistics.pooling import PanelTally, pooled, pooled_interval
from experiments.statistics.tally import Tally, sums_of

LEARNERS = ("learned", "learned:number=2", "learned:number=3")


@pytest.mark.parametrize("spread", [0.0, 0.02, 0.15])
def test_the_interval_covers_the_mean_of_all_learners_however_much_they_differ(spread):
    random, error, covered = np.random.default_rng(1), 0.01, []
    for _ in range(2000):
        rates = random.normal(0.5, np.hypot(spread, error), 3)
        tables = {
            name: (rate, rate - Z95 * error, rate + Z95 * error) for name, rate in zip(LEARNERS, rates, strict=True)
        }
        low, high = pooled_interval(tables)
        covered.append(low < 0.5 < high)
    assert np.mean(covered) > 0.88


def test_scripts_are_no_sample_so_only_their_games_count():
    estimates = [Estimate(rate, 0.01) for rate in (0.3, 0.5, 0.7)]
    assert pooled(dict(zip("abc", estimates, strict=True))).error == pytest.approx(0.01 / 3**0.5)
    # Student's t for two degrees of freedom is 4.303.
    low, _ = pooled(dict(zip(LEARNERS, estimates, strict=True))).interval()
    assert 0.5 - low == pytest.approx(4.303 * 0.2 / 3**0.5, rel=0.01)


def panel_of(rates, games=20_000):
    """A duel's tallies, in which the first seat wins so often at each table."""
    tallies = {}
    for table, rate in rates.items():
        first = (np.arange(games) < rate * games).astype(float)
        tallies[table] = Tally({"strategies": [], "characters": [], "fixed": []}, 2)
        tallies[table].add(
            sums_of({"seat/1": (first, 1.0), "seat/2": (1 - first, 1.0), "game/decisions": (first, 1.0)})
        )
    return PanelTally(tallies)


def learners_with(*rates):
    return dict(zip(LEARNERS, rates, strict=True))


@pytest.mark.parametrize(
    ("rates", "verdict"),
    [
        (learners_with(0.44, 0.62, 0.81), "undecided"),
        (learners_with(0.64, 0.65, 0.66), "strong"),
        (learners_with(0.64, 0.65, 0.66) | {"script": 0.5}, "depends"),
    ],
)
def test_only_a_different_kind_of_player_makes_a_verdict_depend_on_who_plays(rates, verdict):
    assert panel_of(rates).rows(0.08, ["seat"])[0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("rates", "would_settle"), [((0.56, 0.60, 0.62), True), ((0.64, 0.65, 0.66), False), ((0.44, 0.62, 0.81), False)]
)
def test_more_learners_are_wanted_only_where_they_would_settle_a_rate(rates, would_settle):
    assert panel_of(learners_with(*rates)).would_settle(0.08, learners=6) == would_settle


@pytest.mark.parametrize(("rates", "contradicts"), [((0.34, 0.69, 0.84), True), ((0.48, 0.62, 0.81), False)])
def test_learners_contradict_each_other_only_where_they_name_opposite_seats(rates, contradicts):
    assert panel_of(learners_with(*rates)).has_contradiction(0.08) == contradicts
