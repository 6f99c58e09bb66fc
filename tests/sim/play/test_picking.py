"""Characters picked before play."""

from dataclasses import replace

import numpy as np
import pytest

import bitbalance as bb
from sim.catalog import find_game
from sim.interface.strategy import Player
from sim.language.streams import Stream
from sim.play.match import Match
from sim.play.picking import Picking, Picks, pick_characters
from sim.play.playthrough import Playthrough
from sim.rulefiles.defaults import changed, default_rules
from strategies.catalog import strategies_of
from tests.support import HARVEST, match_of

GAME = bb.with_draft(find_game(HARVEST))
NAMES = default_rules(GAME).names("characters")
GREEDY = Player("greedy", strategies_of(HARVEST)["greedy"], {"care": 0.9})
# Each is far better than the next.
RANKED = {f"characters.{name}.bonus": 60 - 20 * rank for rank, name in enumerate(NAMES)}


def picked(players, changes, **options):
    return Match(GAME, changed(default_rules(GAME), changes), [GREEDY] * players, **options)


@pytest.mark.parametrize(("order", "first"), [("turn", 0), ("reverse", 2)])
def test_the_first_to_pick_takes_the_strongest(order, first):
    rows = picked(3, RANKED | {"pick_order": order}).play(0, 200).players
    assert (rows["character"][:, first] == 0).all() and (rows["pick_position"][:, first] == 0).all()
    assert (rows["character"][:, 1] == 1).all() and (rows["pick_offer"][:, 1] == 0b1110).all()


def test_an_order_by_lot_gives_each_seat_the_first_pick_alike():
    rows = picked(4, RANKED | {"pick_order": "random"}).play(0, 2000).players
    # Four standard errors.
    assert np.allclose((rows["pick_position"] == 0).mean(axis=0), 0.25, atol=0.04)
    assert (np.sort(rows["character"], axis=1) == range(4)).all()


def test_a_player_picks_among_the_few_offered():
    rows = picked(2, RANKED | {"characters_offered": 2}).play(0, 500).players
    assert (np.bitwise_count(rows["pick_offer"]) == 2).all() and (rows["pick_offer"] >> rows["character"] & 1).all()
    assert len(set(rows["pick_offer"][:, 0])) == 6 and (rows["character"][:, 0] != rows["character"][:, 1]).all()


def test_a_forced_pick_is_kept_for_its_player_whatever_their_place():
    rows = picked(3, RANKED, characters=[NAMES[0]]).play(0, 300).players
    forced = rows["character"] == 0
    assert (forced.sum(axis=1) == 1).all() and forced.any(axis=0).all() and not rows["pick_offer"][forced].any()


def test_play_as_python_picks_as_compiled_play_does():
    changes = {"pick_order": "random", "characters_offered": 3}
    rows = picked(3, changes).play(0, 10).players
    for number in range(10):
        seating = Playthrough(picked(3, changes), number).seating
        assert seating.character[:3].tolist() == rows["character"][number].tolist()


def test_the_pool_is_refilled_when_it_runs_out_and_may_hold_the_last_character():
    picking, characters = Picking(), np.full(4, -1)
    picking.pool = -(2**63) + 1
    pick_characters(picking, 4, np.arange(4), characters, Picks(), Stream())
    assert sorted(characters[:2]) == sorted(characters[2:]) == [0, 63]


def test_dealing_in_place_of_picking_plays_the_games_of_the_rules_without_a_draft():
    dealt, undrafted = picked(4, RANKED).dealt(), picked(4, RANKED | {"draft": False})
    assert np.array_equal(dealt.play(0, 50).players, undrafted.play(0, 50).players)
    assert dealt.ruleset.digest() == undrafted.ruleset.digest()
    assert dealt.ruleset.identity() != undrafted.ruleset.identity()


def test_a_draft_within_the_game_keeps_a_forced_skill_for_one_player():
    match = match_of("hackers", 4, {"draft": True}, characters=["Antivirus"])
    rows, skill = match.play(0, 50).players, match.cast.names.index("Antivirus")
    assert ((rows["character"] == skill).sum(axis=1) == 1).all()
    assert (np.bitwise_count(rows["offered"]) == np.where(rows["character"] == skill, 1, 2)).all()


def test_a_declaration_is_checked():
    with pytest.raises(TypeError, match="has already"):
        bb.with_draft(GAME)
    with pytest.raises(TypeError, match="turn, reverse, random"):
        replace(bb.Cast(), order="snake")
