from sim.games.empire import Action, Phase
from sim.language.records import pack
from sim.language.streams import Stream
from tests.sim.games.empire.table import HACK, HUNTER, LAWSUIT, SATOSHI, SKULL, Table


def redeals(table, seat, count=60):
    stream = Stream()
    return [table.play.redealt(seat, stream) for _ in range(count)]


def attacked_holding(card):
    return Table("Bruce", "Carl").give(0, LAWSUIT).give(1, card).do(Action.ATTACK, LAWSUIT, 0, 1)


def test_being_asked_to_defend_does_not_give_skullduggery_away():
    with_it, without = attacked_holding(SKULL), attacked_holding(HACK)
    assert with_it.state.phase == without.state.phase == Phase.DEFENCE
    worlds = redeals(with_it, 0)
    assert [pack(world) for world in worlds] == [pack(world) for world in redeals(without, 0)]
    assert {world.seats[1].hand[with_it.names.index(SKULL)] for world in worlds} == {0, 1}


def satoshi_captured():
    table = Table("Carl", "Vernon").give(0, HUNTER, HACK).teach(1, SATOSHI).do(Action.HUNT, HUNTER, SATOSHI, 1)
    return table, table.names.index(SATOSHI)


def test_a_captured_card_stays_in_the_hand_through_a_redeal():
    table, satoshi = satoshi_captured()
    assert all(world.seats[0].hand[satoshi] == 1 for world in redeals(table, 1))


def test_after_a_store_a_captured_card_is_in_the_hand_or_on_that_holder():
    table, satoshi = satoshi_captured()
    table.exchange(0).skip_turn().do(Action.DRAW).do(Action.STORE, HACK, 1)
    seats = [world.seats[0] for world in redeals(table, 1)]
    assert {(seat.hand[satoshi], seat.holders[1].faces >> satoshi & 1) for seat in seats} == {(1, 0), (0, 1)}


def test_a_captured_card_that_is_played_is_no_longer_known():
    table = Table("Carl", "Vernon").give(0, HUNTER).teach(1, HACK).do(Action.HUNT, HUNTER, HACK, 1)
    table.skip_turn().do(Action.DRAW).do(Action.LEARN, HACK)
    assert any(world.seats[0].hand[table.names.index(HACK)] == 0 for world in redeals(table, 1))


def test_discarded_bitcoins_are_known_to_their_owner_alone():
    table = Table("Bruce", "Carl").give(0, LAWSUIT).store(1, [SATOSHI]).do(Action.ATTACK, LAWSUIT, 0, 1)
    satoshi = table.names.index(SATOSHI)
    assert all(world.seats[1].held[satoshi] for world in redeals(table, 1))
    assert any(satoshi in world.deck for world in redeals(table, 0))
