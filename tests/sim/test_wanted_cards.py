"""A player who wants a card uses it at every chance."""

from dataclasses import replace

from sim.play.match import Match
from sim.play.playthrough import Playthrough
from tests.support import HARVEST, match_of


def test_the_worst_crop_is_taken_whenever_it_is_offered_compiled_and_as_python():
    plain = match_of(HARVEST, [("greedy", {"care": 1})] * 2)
    players = [replace(plain.players[0], wanted=("Oats",)), plain.players[1]]
    match = Match(plain.game, plain.ruleset, players, fixed_seats=True)
    chunk = match.play(0, 3000, watch=True)
    taken = chunk.card_uses[:, :, match.cards.index("Oats")].mean(axis=0)
    # One offer in three holds it, four times a game: the standard error is 0.017.
    assert abs(taken[0] - 4 / 3) < 0.07 and taken[1] == 0
    game = Playthrough(match, 5)
    while not game.state.over:
        game.apply(game.choose())
    assert [row.score for row in game.result()[1]] == chunk.players["score"][5].tolist()
