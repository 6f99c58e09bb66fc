"""Kuhn and Leduc poker against OpenSpiel 2.0's `expected_game_score.policy_value` for uniform random play."""

import itertools
import math
from fractions import Fraction

import pytest

from sim.checks.contract import check_contract
from tests.support import ROOT, match_of, start_game

KUHN, LEDUC = (str(ROOT / "tests" / "toy" / f"{name}.py") for name in ("kuhn", "leduc"))
FIRST_PLAYERS_VALUE = {KUHN: 0.125, LEDUC: -0.078125}


def value(play, state):
    if state.over:
        return Fraction(int(play.game.standing(state, play.rules, 0)))
    moves, total = play.legal(state), 0
    for move in moves:
        after = state.clone()
        play.game.apply(after, play.rules, move)
        total += value(play, after)
    return total / len(moves)


@pytest.mark.parametrize("game", [KUHN, LEDUC], ids=["kuhn", "leduc"])
def test_random_play_has_exactly_openspiels_value(game):
    play = start_game(game, 2)
    state, values = play.state, {}
    for player in state.seats:
        state.put_all(player.hand, state.deck)
    deals = list(itertools.permutations(state.deck, 3))
    for deal in set(deals):
        dealt = state.clone()
        for card, pile in zip(deal, (dealt.seats[0].hand, dealt.seats[1].hand, dealt.deck), strict=True):
            dealt.put(card, dealt.deck, pile)
        values[deal] = value(play, dealt)
    assert sum(values[deal] for deal in deals) / len(deals) == FIRST_PLAYERS_VALUE[game]


def test_compiled_kuhn_poker_has_that_value_within_four_standard_errors():
    chips = match_of(KUHN, 2).play(0, 400_000).players["score"][:, 0]
    assert chips.mean() == pytest.approx(FIRST_PLAYERS_VALUE[KUHN], abs=4 * chips.std() / math.sqrt(len(chips)))


def test_both_keep_the_contract():
    assert check_contract(match_of(KUHN, 2), 20, probe_every=1) == []
    assert check_contract(match_of(LEDUC, 2), 10, probe_every=1, compiled=False) == []
