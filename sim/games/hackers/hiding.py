"""What a seat sees, and dealing the rest anew."""

from typing import Any

from sim.games.hackers.opening import deal_skills
from sim.games.hackers.state import Phase, Rules, Seat, State, has
from sim.games.hackers.supply import give
from sim.kernels import kernel, lowest_bit
from sim.streams import Stream, below, shuffle

_TRIES = 32


@kernel
def sees_hand(state: State, seat: int, other: int) -> bool:
    return other == seat or has(state.seats[seat].sees, other)


@kernel
def redeal(state: State, rules: Rules, seat: int, stream: Stream) -> None:
    """Takes a hack at its word: the cards held then are dealt, where possible, as ones that could not answer."""
    _gather_unseen(state, rules, seat)
    for other in range(rules.players):
        if not sees_hand(state, seat, other):
            player = state.seats[other]
            size, player.size = player.size, 0
            for dealt in range(size):
                _deal_avoiding(state, player, player.refused if dealt < player.stale else 0, stream)
    shuffle(stream, state.deck, state.deck_size)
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
def _deal_avoiding(state: State, player: Seat, avoided: int, stream: Stream) -> None:
    place = 0
    for _ in range(_TRIES):
        place = below(stream, state.deck_size)
        if not has(avoided, state.deck[place]):
            break
    give(player, state.deck[place])
    state.deck_size -= 1
    state.deck[place] = state.deck[state.deck_size]


@kernel
def _redeal_skills(state: State, rules: Rules, seat: int, stream: Stream) -> None:
    undealt = rules.skill_pool ^ state.seats[seat].offer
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
