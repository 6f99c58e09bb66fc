from typing import Annotated

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sim.kit.plain.packing import offer_each, offer_if, packing
from sim.kit.plain.stacks import counted, listed, mask_of, shuffle_blind, stack_copies, take_at_random
from sim.kit.plain.studies import broken_by_seat
from sim.language.records import Array, Record
from sim.language.streams import Stream

move_of, action_of, card_of, seat_of = packing(action=4, card=7, seat=3)
held = counted(copies="copies", mask="kinds", size="size")
CARDS = st.lists(st.integers(0, 7), min_size=1, max_size=12)


class Held(Record):
    copies: Annotated[Array, "i1", (8,)]
    kinds: int
    size: int


@given(st.integers(0, 15), st.integers(0, 127), st.integers(0, 7))
def test_a_packed_move_gives_its_fields_back(action, card, seat):
    move = move_of(action, card, seat)
    assert (action_of(move), card_of(move), seat_of(move)) == (action, card, seat)


def test_moves_are_listed_for_a_mask_and_a_condition():
    moves = np.zeros(5, np.int64)
    count = offer_each(moves, 0, move_of(2), 0b101, move_of(card=1))
    count = offer_if(moves, offer_if(moves, count, 7, False), 9, True)
    assert moves[:count].tolist() == [move_of(2, 0), move_of(2, 2), 9]


@given(CARDS)
def test_counted_cards_keep_their_mask_and_size(cards):
    hand = Held()
    for card in (*cards, 7):
        held.add(hand, card)
    assert held.take_at_random(hand, 1 << 7, Stream()) == 7
    assert held.take_first(hand) == min(cards)
    assert (listed(hand.copies), hand.kinds, hand.size) == (sorted(cards)[1:], mask_of(hand.copies), len(cards) - 1)


@given(CARDS)
def test_a_blind_shuffle_owes_nothing_to_the_true_order_or_the_cards_drawn(cards):
    first, second = np.array([*cards, 5]), np.array([*reversed(cards), 6])
    for deck in (first, second):
        shuffle_blind(Stream(), deck, len(cards), len(deck))
    assert first.tolist() == second.tolist()


def test_a_card_taken_at_random_leaves_the_rest_in_front():
    deck = np.zeros(4, np.int64)
    size = stack_copies(deck, stack_copies(deck, 0, 3, 2), 5, 1)
    assert sorted([take_at_random(deck, size, Stream()), *deck[:2]]) == [3, 3, 5]


def test_a_broken_claim_names_its_seat():
    assert list(broken_by_seat([{"cash is kept": True}, {"cash is kept": 0}])) == ["not true of seat 2: cash is kept"]
