"""A turn: playing a card, being hacked, master codes, and the order in which players react."""

from sim.games.hackers.components import Rules, skill_of
from sim.games.hackers.play.access import gain_access
from sim.games.hackers.play.coded import can_firewall, spread_malicious_code, suffer_attack
from sim.games.hackers.play.piles import clear_pile, discard_hand, draw, put_on_discards, put_on_pile, reshuffle, take
from sim.games.hackers.state import MASTER, Phase, Seat, Sequel, State
from sim.language.kernels import announce, bits, has, kernel, lowest_bit


@kernel
def activate(state: State, seat: int) -> None:
    state.active, state.phase, state.mid_turn = seat, Phase.TURN, False


@kernel
def play_card(state: State, rules: Rules, seat: int, card: int) -> bool:
    """Returns whether there is more to resolve; if not, the turn has passed on."""
    player = state.seats[seat]
    take(player, card)
    put_on_pile(state, rules, card)
    state.hacker = seat
    target = rules.cards[card].next_seat[seat]
    player.skill_uses += has(player.sees, target)
    if player.size > 0 and not has(rules.eventful, card):
        activate(state, target)
        return False
    state.sequel = Sequel.MASTER_CODE if card == MASTER else Sequel.COUNT_SEATS
    if player.size == 0:
        gain_access(state, rules, seat)
    if has(rules.malicious, card) and not state.over:
        spread_malicious_code(state, rules, seat, card)
    return True


@kernel
def take_hack(state: State, rules: Rules, seat: int) -> None:
    state.seats[seat].hacked += 1
    draw(state, rules, seat, rules.penalty[state.pile_size])
    clear_pile(state)
    if state.hacker == seat:
        state.self_hacks += 1
        reveal(state, rules, seat)
    else:
        state.seats[state.hacker].hacks_made += 1
        activate(state, state.hacker)


@kernel
def reveal(state: State, rules: Rules, seat: int) -> None:
    """Start a pile from the deck and count seats from this one."""
    state.hacker = seat
    # Enough tries to go through the deck, and then through all that a reshuffle brings.
    for _ in range(2 * state.deck_size + state.discard_size):
        if state.deck_size == 0:
            reshuffle(state, rules)
        state.deck_size -= 1
        card = state.deck[state.deck_size]
        announce("{:seat} reveals {:card+}.", seat, card)
        if card != MASTER:
            put_on_pile(state, rules, card)
            activate(state, rules.cards[card].next_seat[seat])
            return
        put_on_discards(state, rules, card)
    announce("No numbered card is left to reveal, so {:seat} leads.", seat)
    activate(state, seat)


@kernel
def resolve_master_code(state: State, rules: Rules, seat: int) -> None:
    clear_pile(state)
    plays_again = skill_of(state, rules, seat).plays_again
    if not (plays_again and rules.master_expert_leads):
        reveal(state, rules, seat)
    if plays_again:
        state.seats[seat].skill_uses += 1
        activate(state, seat)


@kernel
def copies_among(player: Seat, cards: int) -> int:
    count = 0
    for card in bits(cards & player.held):
        count += player.copies[card]
    return count


@kernel
def largest_set(rules: Rules, player: Seat) -> int:
    """The most cards of one number in the hand."""
    largest = 0
    cards = player.held & ~(1 << MASTER)
    while cards:
        same_number = rules.cards[lowest_bit(cards)].same_number
        largest = max(largest, copies_among(player, same_number))
        cards &= ~same_number
    return largest


@kernel
def show_set(state: State, rules: Rules, seat: int) -> None:
    state.seats[seat].skill_uses += 1
    discard_hand(state, rules, state.seats[seat])
    state.hacker, state.sequel = seat, Sequel.NEW_PILE
    gain_access(state, rules, seat)


@kernel
def _first_to_the_right(rules: Rules, seats: int, start: int) -> int:
    seat = rules.right_of[start]
    while not has(seats, seat):
        seat = rules.right_of[seat]
    return seat


@kernel
def carry_on(state: State, rules: Rules) -> None:
    """Go on to the next decision: a new hand, skills' discards, each victim of malicious code, the next turn."""
    seat = state.hacker
    if state.choosing_hand:
        state.active, state.phase = lowest_bit(state.choosing_hand), Phase.NEW_HAND
        return
    if state.discarding:
        state.active, state.phase = _first_to_the_right(rules, state.discarding, seat), Phase.DISCARD
        return
    for victim in (rules.right_of[seat], rules.left_of[seat]):
        if state.seats[victim].attack:
            if can_firewall(rules, state.seats[victim]):
                state.active, state.phase = victim, Phase.FIREWALL
                return
            suffer_attack(state, rules, victim)
    if state.sequel == Sequel.COUNT_SEATS:
        activate(state, rules.cards[state.top].next_seat[seat])
    elif state.sequel == Sequel.MASTER_CODE:
        resolve_master_code(state, rules, seat)
    else:
        clear_pile(state)
        activate(state, seat)
        state.mid_turn = True
