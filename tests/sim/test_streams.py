import collections

import numpy as np
from scipy.stats import chisquare

from sim.language.streams import Stream, below, next_bits, shuffle, start
from tests.support import HARVEST, match_of

# With a fixed seed, a sound generator fails one of these tests for about one seed in a thousand.
SIGNIFICANCE = 0.001


def test_the_generator_is_splitmix64():
    stream = Stream()
    assert [next_bits(stream) for _ in range(2)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_first_draws_of_neighbouring_games_and_seeds_are_independent():
    def first(seed, number):
        stream = Stream()
        start(stream, seed, number)
        return below(stream, 3)

    triples = collections.Counter((first(0, n), first(0, n + 1), first(1, n)) for n in range(0, 10_000, 2))
    assert len(triples) == 27 and chisquare(list(triples.values())).pvalue > SIGNIFICANCE


def test_a_shuffle_gives_every_order_equally_often():
    stream, orders = Stream(), collections.Counter()
    for _ in range(6000):
        items = np.arange(4)
        shuffle(stream, items, 4)
        orders[tuple(items)] += 1
    assert len(orders) == 24 and chisquare(list(orders.values())).pvalue > SIGNIFICANCE


def test_strategies_and_characters_are_seated_by_separate_uniform_permutations():
    rows = match_of(HARVEST, 3, characters=["Ash", "Birch", "Cedar"]).play(0, 20_000).players
    _, counts = np.unique(np.hstack([rows["strategy"], rows["character"]]), axis=0, return_counts=True)
    assert len(counts) == 36 and chisquare(counts).pvalue > SIGNIFICANCE


def test_fixed_seats_keep_the_order_given_and_the_rest_come_from_the_pool():
    rows = match_of(HARVEST, 3, characters=["elm"], fixed_seats=True).play(0, 200).players
    assert (rows["strategy"] == [0, 1, 2]).all() and (rows["character"][:, 0] == 3).all()
    assert set(rows["character"][:, 1]) == {0, 1, 2} and (rows["character"][:, 1] != rows["character"][:, 2]).all()


def test_a_game_does_not_depend_on_its_chunk():
    match = match_of(HARVEST, 4)
    assert (match.play(0, 100).players[37:50] == match.play(37, 13).players).all()
