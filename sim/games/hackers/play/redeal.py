"""What a seat sees, and dealing the rest anew."""

from typing import Any

from sim.games.hackers.components import Rules
from sim.games.hackers.play.opening import deal_skills
from sim.games.hackers.play.piles import give
from sim.games.hackers.state import Phase, Seat, State
from sim.language.kernels import has, kernel, lowest_bit
from sim.language.streams import Stream, shuffle

HIDDEN = ("deck", "seats.held", "seats.copies")
HIDDEN_AT_TIMES = ("seats.offer", "seats.skill")


@kernel
def sees_hand(state: State, seat: int, other: int) -> bool:
    return other == seat or has(state.seats[seat].sees, other)


@kernel
def redeal(state: State, rules: Rules, seat: int, stream: Stream) -> None:
    _gather_unseen(state, rules, seat)
    shuffle(stream, state.deck, state.deck_size)
    for other in range(rules.players):
        if not sees_hand(state, seat, other):
            player = state.seats[other]
            size, player.size = player.size, 0
            for _ in range(size):
                state.deck_size -= 1
                give(player, state.deck[state.deck_size])
    # Beyond the deck's end lie the cards that were drawn.
    for place in range(state.deck_size, rules.deck_size):
        state.deck[place] = 0
    if state.phase == Phase.DRAFT:
        _redeal_skills(state, rules, seat, stream)


@kernel
def _gather_unseen(state: State, rules: Rules, seat: int) -> None:
    """Put the unseen hands into the deck, and sort it. The hands keep their sizes."""
    unseen = Seat().copies
    for place in range(state.deck_size):
        unseen[state.deck[place]] += 1
    for other in range(rules.players):
        player = state.seats[other]
        while player.held and not sees_hand(state, seat, other):
            card = lowest_bit(player.held)
            unseen[card] += player.copies[card]
            player.copies[card] = 0
            player.held &= player.held - 1
    state.deck_size = 0
    for card in range(rules.card_count):
        for _ in range(unseen[card]):
            state.deck[state.deck_size] = card
            state.deck_size += 1


@kernel
def _redeal_skills(state: State, rules: Rules, seat: int, stream: Stream) -> None:
    undealt = rules.skill_pool & ~state.seats[seat].offer
    for other in range(rules.players):
        if other != seat:
            player = state.seats[other]
            player.offer = deal_skills(undealt, rules.offer_size, stream)
            undealt ^= player.offer
            if other < state.active:
                player.skill = lowest_bit(deal_skills(player.offer, 1, stream))


def view(state: State, rules: Rules, seat: int) -> Any:
    seats = list(enumerate(state.seats[: rules.players]))
    return {
        "hands": [(player.held, player.copies) for other, player in seats if sees_hand(state, seat, other)],
        "skills": [player.skill for other, player in seats if other == seat or state.phase != Phase.DRAFT],
        "offer": state.seats[seat].offer,
    }
