"""Setting up, and dealing again what a player cannot see."""

from sim.games.skymines.actions import settle
from sim.games.skymines.cards import acquire, add_to_hand, add_to_row, deal_display, open_slots, take_from_hand
from sim.games.skymines.components import Rules
from sim.games.skymines.expansion import occupy
from sim.games.skymines.research import refill_offers
from sim.games.skymines.rewards import gain
from sim.games.skymines.rounds import start_round
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import (
    COMPANIES,
    FIRST_MIDDLE_ROW,
    GAINS,
    LETTERED_STACKS,
    LETTERS,
    MIDDLE_ROWS,
    NOTHING,
    PLACES,
    SLOTS,
    STACKS,
    FirstCollected,
    Phase,
)
from sim.games.skymines.tracks import deal_tracks, track_of
from sim.language.kernels import clear_record, kernel
from sim.language.records import Array
from sim.language.streams import Stream, below, shuffle, sort


@kernel
def setup(state: State, rules: Rules, characters: Array) -> None:
    deal_tracks(state, rules)
    for sector in range(rules.sector_count):
        state.owner[sector] = NOTHING
    for company in range(COMPANIES):
        occupy(state, rules, company, rules.stations[company].sector)
        state.companies[company].in_station = rules.stations[company].outposts
    _set_up_cards(state, rules)
    _set_up_plans(state, rules)
    for seat in range(rules.players):
        _set_up_seat(state, rules, seat, characters[seat])
    _receive_gift(state, rules)
    resolve_tokens(state, rules)


@kernel
def _set_up_cards(state: State, rules: Rules) -> None:
    for place in range(rules.letter_start[LETTERS]):
        state.deck[place] = rules.deck[place]
    for letter in range(LETTERS):
        start = rules.letter_start[letter]
        shuffle(state.card_stream, state.deck[start:], rules.letter_start[letter + 1] - start)
    for space in range(rules.display_size):
        state.display[space] = NOTHING
    deal_display(state, rules)


@kernel
def _set_up_plans(state: State, rules: Rules) -> None:
    for place in range(rules.stack_start[STACKS]):
        state.plan_stacks[place] = rules.plan_stacks[place]
    for stack in range(STACKS):
        state.stack_top[stack] = start = rules.stack_start[stack]
        shuffle(state.plan_stream, state.plan_stacks[start:], rules.stack_start[stack + 1] - start)
    state.offer_count = LETTERED_STACKS * rules.plans_per_letter
    for offer in range(state.offer_count):
        state.offers[offer] = NOTHING
    refill_offers(state, rules)


@kernel
def _set_up_seat(state: State, rules: Rules, number: int, token: int) -> None:
    seat = state.seats[number]
    seat.token, seat.coins, seat.spaces = token, rules.start_coins, rules.board_spaces
    for company in range(COMPANIES):
        seat.shares[company] = track_of(state, rules, company).shares[0]
    for place in range(PLACES):
        seat.played[place] = NOTHING
    for screen in range(rules.screens + 1):
        seat.screens[screen] = NOTHING
    seat.screens[1] = rules.tokens[token].plan
    for place in range(rules.start_count[number]):
        acquire(rules, seat, rules.start_cards[number, place])
    if rules.first_collected == FirstCollected.TOKEN:
        for place in range(MIDDLE_ROWS):
            set_aside(seat, rules.tokens[token].collected[place])


@kernel
def set_aside(seat: Seat, card: int) -> None:
    """Start the next middle row with the card."""
    row = FIRST_MIDDLE_ROW
    while seat.row_size[row]:
        row += 1
    take_from_hand(seat, card)
    add_to_row(seat, row, card)


@kernel
def _receive_gift(state: State, rules: Rules) -> None:
    seat = state.seats[state.active]
    for what in range(GAINS):
        if rules.tokens[seat.token].gift[what]:
            gain(state, rules, seat, what, rules.tokens[seat.token].gift[what])


@kernel
def resolve_tokens(state: State, rules: Rules) -> None:
    """Seat by seat, settle the token's gift and have the middle rows started; then begin round 1."""
    while settle(state, rules, state.seats[state.active]):
        if not state.seats[state.active].row_size[FIRST_MIDDLE_ROW + MIDDLE_ROWS - 1]:
            state.phase = Phase.SETTING_ASIDE
            return
        clear_record(state.turn)
        if state.active == rules.players - 1:
            start_round(state, rules)
            return
        state.active += 1
        _receive_gift(state, rules)


@kernel
def redeal(state: State, rules: Rules, seat: int, stream: Stream) -> None:
    for letter in range(LETTERS):
        _reshuffle(stream, state.deck, max(state.deck_top, rules.letter_start[letter]), rules.letter_start[letter + 1])
    for stack in range(STACKS):
        _reshuffle(stream, state.plan_stacks, state.stack_top[stack], rules.stack_start[stack + 1])
    if state.phase == Phase.PLANNING:
        for order in range((state.active - state.first_player) % rules.players + 1):
            other = (state.first_player + order) % rules.players
            if other != seat:
                _replan(rules, state.seats[other], state.slot if other == state.active else SLOTS, stream)


@kernel
def _reshuffle(stream: Stream, items: Array, start: int, end: int) -> None:
    if start < end:
        sort(items[start:], end - start)
        shuffle(stream, items[start:], end - start)


@kernel
def _replan(rules: Rules, seat: Seat, slots_planned: int, stream: Stream) -> None:
    """Everyone knows which cards a player holds, but not which of them lie face down."""
    for slot in range(slots_planned):
        if seat.played[slot] != NOTHING:
            add_to_hand(seat, seat.played[slot])
            seat.played[slot] = NOTHING
    for slot in range(slots_planned):
        if open_slots(rules, seat) >> slot & 1 and seat.hand_size:
            seat.played[slot] = seat.hand[below(stream, seat.hand_size)]
            take_from_hand(seat, seat.played[slot])
