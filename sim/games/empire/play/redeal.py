"""What a seat cannot see, and how it is dealt anew."""

from typing import Annotated, Any

from sim.games.empire.components import Rules
from sim.games.empire.play.piles import add_to_hand
from sim.games.empire.state import MAX_CARD_ROWS, MAX_DECK, Seat, State
from sim.language.kernels import kernel
from sim.language.records import Array, Record
from sim.language.streams import Stream, below

HIDDEN = ("deck", "seats.hand", "seats.in_hand", "seats.held", "seats.holders.coins", "seats.holders.faces")


class _Pile(Record):
    size: int
    cards: Annotated[Array, "i1", (MAX_DECK,)]


@kernel
def _add(pile: _Pile, card: int, copies: int) -> None:
    for _ in range(copies):
        pile.cards[pile.size] = card
        pile.size += 1


@kernel
def _pick(pile: _Pile, stream: Stream) -> int:
    place = below(stream, pile.size)
    card = pile.cards[place]
    pile.size -= 1
    pile.cards[place] = pile.cards[pile.size]
    return card


@kernel
def redeal(state: State, rules: Rules, seat: int, stream: Stream) -> None:
    unseen = _Pile()
    for card in range(rules.card_rows):
        copies = rules.copies[card] - state.face_up[card] - state.seats[seat].held[card]
        for rival in range(rules.players):
            if rival != seat:
                copies -= state.seats[rival].shown[card] + state.seats[rival].traced[card]
        _add(unseen, card, copies)
    for rival in range(rules.players):
        if rival != seat:
            _redeal_rival(rules, state.seats[rival], unseen, stream)
    for place in range(rules.deck_size):
        state.deck[place] = _pick(unseen, stream) if place < state.deck_size else 0


@kernel
def _redeal_rival(rules: Rules, player: Seat, unseen: _Pile, stream: Stream) -> None:
    """Shown cards stay in the hand. Traced ones go to the hand, or where a card from the hand went."""
    hand_size, suspects = player.hand_size, _Pile()
    player.in_hand = player.hand_size = 0
    for card in range(rules.card_rows):
        player.hand[card] = 0
        player.held[card] = player.shown[card]
        for _ in range(player.shown[card]):
            add_to_hand(player, card)
        _add(suspects, card, player.traced[card])

    places = hand_size - player.hand_size + player.lost_suspects
    for place in range(player.holder_count):
        places += player.holders[place].suspects
    while suspects.size < places:
        _add(suspects, _pick(unseen, stream), 1)

    while player.hand_size < hand_size:
        add_to_hand(player, _deal(player, suspects, stream))
    for coin in range(player.lost_count):
        _deal(player, suspects if coin < player.lost_suspects else unseen, stream)
    for place in range(player.holder_count):
        holder = player.holders[place]
        holder.faces = 0
        for card in range(MAX_CARD_ROWS):
            holder.coins[card] = 0
        for coin in range(holder.count):
            card = _deal(player, suspects if coin < holder.suspects else unseen, stream)
            holder.coins[card] += 1
            holder.faces |= 1 << card


@kernel
def _deal(player: Seat, pile: _Pile, stream: Stream) -> int:
    card = _pick(pile, stream)
    player.held[card] += 1
    return card


def view(state: State, rules: Rules, seat: int) -> dict[str, Any]:
    player = state.seats[seat]
    coins = [holder.coins for holder in player.holders[: player.holder_count]]
    return {"hand": player.hand, "in_hand": player.in_hand, "held": player.held, "coins": coins}
