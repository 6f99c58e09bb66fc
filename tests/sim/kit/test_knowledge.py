"""A derived redeal keeps all that a seat knows, and nothing else."""

import random

import pytest

from sim.language.records import pack
from sim.language.streams import Stream, start
from sim.play.playthrough import Playthrough
from tests.sim.kit.table import write_game
from tests.support import match_of

A, B, C, D, E, F, G, H = range(8)


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    return match_of(write_game(tmp_path_factory.mktemp("kit")), 3)


@pytest.fixture
def play(match):
    return Playthrough(match)


def stream(number):
    made = Stream()
    start(made, 7, number)
    return made


def worlds(play, seat, look, redeals=60):
    """What `look` finds in the worlds that the seat thinks possible."""
    twins = [play.redealt(seat, stream(number)) for number in range(redeals)]
    assert not [breach for twin in twins for breach in play.game.audit(twin, play.rules)]
    return {look(twin) for twin in twins}


def held(pile):
    return "".join(sorted("ABCDEFGH"[card] for card in pile))


def deal(play, cards):
    state = play.state
    state.fill(state.deck, play.rules.cards)
    for player in state.seats:
        state.draw(state.deck, player.hand, cards)
    return state, *state.seats


def test_a_seat_keeps_its_hand_and_the_rest_may_be_anywhere(play):
    _, me, _, _ = deal(play, 1)
    assert worlds(play, 0, lambda s: held(s.seats[0].hand)) == {held(me.hand)}
    assert worlds(play, 0, lambda s: held(s.seats[1].hand)) == set("ABCDEFGH") - {held(me.hand)}


def test_a_passed_hand_is_remembered_but_not_what_was_picked_from_it(play):
    state, me, left, _ = deal(play, 2)
    passed = held(me.hand)
    state.pass_on(me.hand)
    assert worlds(play, 0, lambda s: held(s.seats[1].hand)) == {passed}
    state.put(left.hand.top, left.hand, left.stash)
    assert worlds(play, 0, lambda s: held(s.seats[1].hand) + held(s.seats[1].stash)) == {passed, passed[::-1]}
    assert len(worlds(play, 2, lambda s: held(s.seats[1].stash))) == 4


def test_a_hand_passed_two_seats_on_is_not_seen_on_its_way(play):
    state, me, _, _ = deal(play, 1)
    state.pass_on(me.hand, -1)
    assert len(worlds(play, 1, lambda s: held(s.seats[2].hand))) == 6


def test_a_card_taken_in_the_open_stays_known_until_one_like_it_is_played(play):
    state, _, rival, _ = deal(play, 1)
    unknown = rival.hand.top
    state.draw(state.deck, rival.hand)
    taken = state.draw(state.deck, state.row)
    state.put(taken, state.row, rival.hand)
    state.put(unknown, rival.hand, state.row)
    assert worlds(play, 0, lambda s: taken in s.seats[1].hand) == {True}
    assert len(worlds(play, 0, lambda s: held(s.seats[1].hand))) == 5


def test_a_known_card_that_may_have_gone_face_down_is_in_one_of_the_two_places(play):
    state, _, rival, _ = deal(play, 1)
    taken = state.draw(state.deck, state.row)
    state.put(taken, state.row, rival.hand)
    state.put(taken, rival.hand, rival.stash)
    found = worlds(play, 0, lambda s: (taken in s.seats[1].hand, taken in s.seats[1].stash))
    assert found == {(True, False), (False, True)}


def test_a_hand_drawn_across_a_reshuffle_holds_the_rest_of_the_old_deck(play):
    state, rival = play.state, play.state.seats[1]
    for card in range(8):
        state.add(card, state.deck if card < C else state.row)
    state.shuffle(state.deck)
    state.draw(state.deck, rival.hand, 4, reshuffle=state.row)
    state.put(max(rival.hand), rival.hand, state.row)
    hands = worlds(play, 0, lambda s: held(s.seats[1].hand))
    assert {hand[:2] for hand in hands} == {"AB"}
    assert len(hands) == 5


def test_two_decks_stay_apart_when_a_card_is_played_from_a_hand_of_both(play):
    state, rival = play.state, play.state.seats[1]
    for deck, cards in ((state.deck, (A, B, C, D)), (state.other_deck, (E, F, G, H))):
        for card in cards:
            state.add(card, deck)
        state.shuffle(deck)
        state.draw(deck, rival.hand, 2)
    state.put(min(rival.hand), rival.hand, state.row)
    assert worlds(play, 0, lambda s: (max(s.deck) <= D, min(s.other_deck) >= E)) == {(True, True)}


def test_a_peek_is_private_and_a_shuffle_leaves_only_that_the_card_is_in_the_deck(play):
    state, *_ = deal(play, 1)
    top = state.deck.top
    state.show(state.deck, seat=0, top=1)
    assert worlds(play, 0, lambda s: s.deck.top) == {top}
    assert len(worlds(play, 1, lambda s: s.deck.top)) == 7
    state.shuffle(state.deck)
    assert worlds(play, 0, lambda s: top in s.deck) == {True}
    assert len(worlds(play, 0, lambda s: s.deck.top)) == 7


def test_a_card_put_under_the_deck_is_remembered_by_who_put_it(play):
    state, me, _, _ = deal(play, 2)
    card = me.hand.top
    state.put(card, me.hand, state.deck, bottom=True)
    assert worlds(play, 0, lambda s: s.deck[0]) == {card}
    assert len(worlds(play, 1, lambda s: s.deck[0])) == 6


def test_a_seat_with_too_much_to_remember_forgets_and_plays_on(tmp_path):
    card = "class Card(bb.Row):\n    copies: int\n    max_cards = 200"
    play = Playthrough(match_of(write_game(tmp_path, Card=card), 2))
    state = play.state
    for pair in range(70):
        state.add(pair % 7, state.deck)
        state.add(H, state.deck)
        state.shuffle(state.deck)
        state.put_all(state.deck, state.other_deck)
    assert worlds(play, 0, lambda s: held(s.other_deck), 3) == {held(state.other_deck)}


def piles_of(state):
    own = [(pile, {player.seat}) for player in state.seats for pile in (player.hand, player.stash)][:5]
    return [*own, (state.deck, set()), (state.other_deck, set()), (state.bag, set()), (state.row, {0, 1, 2})]


def act_out(play, script, secret):
    """Plays the script that the seed `script` gives everyone, with choices from `secret`. Returns what seat 0 saw."""
    state, public, seen = play.state, random.Random(script), []
    for deck, cards in ((state.deck, (A, A, B)), (state.other_deck, (B, C))):
        for card in cards:
            state.add(card, deck)
        state.shuffle(deck)
    for _ in range(9):
        piles = piles_of(state)
        source, watchers = public.choice([entry for entry in piles if entry[0]])
        target = public.choice([pile for pile, _ in piles if pile is not source])
        act = public.choice(["draw", "draw", "draw", "put", "put", "openly", "all", "shuffle", "show", "pass", "swap"])
        card = secret.choice(list(source))
        if act == "draw":
            state.draw(source, target, 1 if 0 in watchers else public.randint(1, 2))
        elif act in ("put", "openly"):
            state.put(card, source, target, openly=act == "openly", bottom=public.random() < 0.3)
            seen.append(card if act == "openly" or 0 in watchers else None)
        elif act == "all":
            state.put_all(source, target)
        elif act == "swap":
            state.swap(source, target)
        elif act == "shuffle":
            state.shuffle(source)
        elif act == "show":
            state.show(source, 0)
            seen.append(tuple(source) if source._ordered else held(source))
        else:
            state.pass_on(state.seats[0].hand)
        seen += [tuple(pile) for pile, watchers in piles_of(state) if 0 in watchers]
    return tuple(seen)


@pytest.mark.parametrize("script", range(10))
def test_worlds_that_looked_alike_all_game_are_dealt_alike(match, script):
    """So a redeal leaks nothing; and as it only reorders a true world, it rules none of them out."""
    dealt = {}
    for number in range(16):
        play = Playthrough(match, number)
        seen = act_out(play, script, random.Random(number))
        assert not list(play.game.audit(play.state, play.rules))
        twin = play.redealt(0, stream(0))
        assert play.game.view(twin, play.rules, 0) == play.game.view(play.state, play.rules, 0)
        assert dealt.setdefault(seen, pack(twin).tobytes()) == pack(twin).tobytes()
