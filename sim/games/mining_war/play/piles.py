"""Moving cards between the deck, the hand and the other piles."""

from sim.games.mining_war.components import CardRules, Rules
from sim.games.mining_war.state import Event, Pile, Seat, State
from sim.language.kernels import announce, kernel, lowest_bit
from sim.language.streams import shuffle


@kernel
def card_of(rules: Rules, seat: Seat, kind: int) -> CardRules:
    return rules.cards[rules.decks[seat.deck].card[kind]]


@kernel
def add(pile: Pile, kind: int) -> None:
    pile.copies[kind] += 1
    pile.kinds |= 1 << kind
    pile.size += 1


@kernel
def remove(pile: Pile, kind: int) -> None:
    pile.copies[kind] -= 1
    pile.kinds ^= int(pile.copies[kind] == 0) << kind
    pile.size -= 1


@kernel
def take_any(pile: Pile) -> int:
    """Remove and return the first kind of a pile that is not empty."""
    kind = lowest_bit(pile.kinds)
    remove(pile, kind)
    return kind


@kernel
def note_change(state: State) -> None:
    """Something has happened that outlasts the turn, so the game has not stalled."""
    state.quiet_turns = 0


@kernel
def put_from_hand(state: State, player: Seat, kind: int, pile: Pile) -> None:
    remove(player.hand, kind)
    add(pile, kind)
    note_change(state)


@kernel
def move_all(state: State, source: Pile, target: Pile) -> None:
    while source.size:
        add(target, take_any(source))
        note_change(state)


@kernel
def draw(state: State, seat: int, count: int) -> None:
    player = state.seats[seat]
    for _ in range(min(count, player.library_size)):
        player.library_size -= 1
        add(player.hand, player.library[player.library_size])
        note_change(state)
        announce(Event.DRAW, seat, player.library[player.library_size])


@kernel
def return_to_library(player: Seat, pile: Pile) -> None:
    while pile.size:
        player.library[player.library_size] = take_any(pile)
        player.library_size += 1


@kernel
def shuffle_library(player: Seat) -> None:
    shuffle(player.shuffling, player.library, player.library_size)
