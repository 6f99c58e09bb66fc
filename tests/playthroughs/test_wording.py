"""What a person at a built-in game is shown."""

import pytest

from sim.language.streams import Stream
from sim.play.playthrough import Playthrough
from tests.playthroughs.modes import MODES
from tests.support import match_of

DECISIONS = 150


def positions(mode):
    play = Playthrough(match_of(mode.game, ["random"] * mode.players, mode.changes))
    while play.running and play.decisions < DECISIONS:
        yield play
        play.apply(play.choose())


@pytest.mark.parametrize("mode", MODES, ids=lambda mode: mode.file.stem)
def test_labels_differ_and_a_scene_holds_nothing_hidden(mode):
    stream = Stream()
    for play in positions(mode):
        game, given = play.game, (play.rules, play.match.ruleset)
        labels = [game.label(play.state, *given, move) for move in play.legal()]
        assert len(set(labels)) == len(labels) and all(label[0].isupper() and "{" not in label for label in labels)
        if play.decisions % 7 == 1:
            seat = play.decisions % mode.players
            scene = game.scene(play.state, *given, seat)
            assert scene == game.scene(play.redealt(seat, stream), *given, seat)
            places = [(part.name, part.owner) for part in (*scene.zones, *scene.numbers)]
            assert len(set(places)) == len(places)


@pytest.mark.parametrize("mode", {mode.game: mode for mode in MODES}.values(), ids=lambda mode: mode.game)
def test_the_card_that_a_move_uses_is_in_the_movers_scene(mode):
    for play in positions(mode):
        game, state = play.game, play.state
        if play.decisions % 5 == 0:
            scene = game.scene(state, play.rules, play.match.ruleset, state.active)
            shown = " ".join(face.name for zone in scene.zones for face in zone.cards)
            used = {game.move_card(state, play.rules, move) for move in play.legal()} - {-1}
            assert all(play.match.cards[card] in shown for card in used)
