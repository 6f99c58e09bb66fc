"""Moving cards between deck, hand, storage and table, with the running totals and what the others saw.

A place that a Bitcoin leaves is zeroed, or its face would outlive a redeal.
"""

from sim.games.empire.state import SKILLS, Holder, Rules, Seat, State
from sim.kernels import clear_record, copy_record, kernel, lowest_bit


@kernel
def left_of(rules: Rules, seat: int) -> int:
    return seat + 1 if seat + 1 < rules.players else 0


@kernel
def has(cards: int, card: int) -> bool:
    return (cards >> card) & 1 != 0


@kernel
def top_card(state: State, player: Seat) -> int:
    """Take the top card of the deck and look at it."""
    state.deck_size -= 1
    state.idle_turns = 0
    card = state.deck[state.deck_size]
    player.held[card] += 1
    return card


@kernel
def add_to_hand(player: Seat, card: int) -> None:
    player.hand[card] += 1
    player.in_hand |= 1 << card
    player.hand_size += 1


@kernel
def draw_to_hand(player: Seat, card: int) -> None:
    add_to_hand(player, card)
    player.untested = min(player.untested + 1, player.hand_size)


@kernel
def remove_from_hand(player: Seat, card: int) -> None:
    player.hand[card] -= 1
    player.in_hand ^= int(player.hand[card] == 0) << card
    player.hand_size -= 1


@kernel
def reveal(state: State, player: Seat, card: int) -> None:
    remove_from_hand(player, card)
    player.held[card] -= 1
    state.face_up[card] += 1
    if player.shown[card]:
        player.shown[card] -= 1
        player.any_shown ^= int(player.shown[card] == 0) << card
    elif player.traced[card]:
        player.traced[card] -= 1
        player.traced_count -= 1


@kernel
def reveal_and_discard(state: State, player: Seat, card: int) -> None:
    reveal(state, player, card)
    state.discards[card] += 1


@kernel
def capture(state: State, player: Seat, card: int) -> None:
    """Take a card from the table into the hand, for all to see."""
    add_to_hand(player, card)
    player.held[card] += 1
    state.face_up[card] -= 1
    player.shown[card] += 1
    player.any_shown |= 1 << card


@kernel
def lose_sight_of_hand(player: Seat, holder: Holder) -> None:
    """A card goes face down from the hand to `holder`. To the others, it may be any that they saw captured."""
    while player.any_shown:
        card = lowest_bit(player.any_shown)
        player.any_shown &= player.any_shown - 1
        player.traced[card] += player.shown[card]
        player.traced_count += player.shown[card]
        player.shown[card] = 0
    holder.suspects += player.traced_count > 0


@kernel
def add_coin(player: Seat, holder: Holder, card: int) -> None:
    holder.coins[holder.count] = card
    holder.count += 1
    player.bitcoins += 1
    player.mining[holder.capacity - holder.count] -= 1


@kernel
def remove_coin(player: Seat, holder: Holder, card: int) -> None:
    player.mining[holder.capacity - holder.count] += 1
    player.bitcoins -= 1
    holder.count -= 1
    place = 0
    while holder.coins[place] != card:
        place += 1
    holder.coins[place] = holder.coins[holder.count]
    holder.coins[holder.count] = 0
    holder.suspects = min(holder.suspects, holder.count)


@kernel
def discard_coins(player: Seat, holder: Holder) -> None:
    for place in range(holder.count):
        player.lost[holder.coins[place]] += 1
        holder.coins[place] = 0
        player.mining[holder.capacity - 1 - place] += 1
    player.bitcoins -= holder.count
    player.lost_count += holder.count
    player.lost_suspects += holder.suspects
    holder.count = holder.suspects = 0


@kernel
def add_holder(player: Seat, card: int, capacity: int) -> None:
    holder = player.holders[player.holder_count]
    player.holder_count += 1
    holder.card, holder.capacity = card, capacity
    for turn in range(capacity):
        player.mining[turn] += 1


@kernel
def remove_empty_holder(player: Seat, place: int) -> None:
    for turn in range(player.holders[place].capacity):
        player.mining[turn] -= 1
    player.holder_count -= 1
    for later in range(place, player.holder_count):
        copy_record(player.holders[later], player.holders[later + 1])
    clear_record(player.holders[player.holder_count])


@kernel
def change_learned(rules: Rules, player: Seat, card: int, copies: int) -> None:
    """Tuck copies of a card under the Character or, with a negative number, pull them out."""
    player.learned[card] += copies
    player.any_learned = player.any_learned & ~(1 << card) | int(player.learned[card] > 0) << card
    for skill in range(SKILLS):
        player.skills[skill] += copies * rules.cards[card].skills[skill]
