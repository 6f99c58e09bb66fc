"""What must hold between any two moves."""

from collections import Counter
from collections.abc import Iterator

from sim.games.hackers.components import Rules
from sim.games.hackers.state import ANY_CARD, Phase, State


def audit(state: State, rules: Rules) -> Iterator[str]:
    face_down = Counter(state.deck[: state.deck_size].tolist())
    for seat, player in enumerate(state.seats[: rules.players]):
        hand = {card: copies for card, copies in enumerate(player.copies.tolist()) if copies}
        face_down.update(hand)
        if player.held != sum(1 << card for card in hand) or player.size != sum(hand.values()):
            yield f"the totals of seat {seat + 1} differ from its hand"
        if min(hand.values(), default=0) < 0:
            yield f"seat {seat + 1} has played a card that it did not hold"
        if not hand and not state.over and state.phase != Phase.NEW_HAND:
            yield f"seat {seat + 1} has no cards"
        if player.access >= rules.access_to_win and not state.over:
            yield f"seat {seat + 1} has won, yet the game goes on"
    face_up = state.face_up[: state.discard_size + state.pile_size].tolist()
    if face_down + Counter(face_up) != Counter(rules.deck[: rules.deck_size].tolist()):
        yield "cards were lost or made"
    by_number = Counter(rules.cards[card].number for card in face_down.elements())
    if by_number != Counter(dict(enumerate(state.face_down.tolist()))):
        yield "the count of face-down cards is wrong"
    if state.top != (face_up[-1] if state.pile_size else ANY_CARD):
        yield "the requirement is not the top card of the pile"
