"""Kuhn poker: three cards, an ante of one chip and one bet of one chip. The score is the chips won."""

import bitbalance as bb


class Card(bb.Row):
    rank: int = bb.column("The higher rank wins", fixed=True)
    copies: int = bb.column("Copies in the deck", fixed=True)
    max_rows = max_cards = 3


class Rules(bb.GameRules):
    kuhn_cards: bb.Rows[Card]


class Player(bb.Seat):
    hand: bb.Hand[Card]
    stake: int = 1
    has_checked: bool


class State(bb.KitState):
    seats: bb.Seats[Player]
    deck: bb.Deck[Card]


@bb.kernel
def setup(state, rules):
    state.fill(state.deck, rules.kuhn_cards)
    for player in state.seats:
        state.draw(state.deck, player.hand)


@bb.move()
def check(state, rules):
    state.me.has_checked = True
    state.over = state.next_turn()


@bb.move()
def bet(state, rules):
    state.me.stake += 1
    state.next_turn()


@bb.move()
def call(state, rules):
    state.me.stake += 1
    state.over = True


@bb.move()
def fold(state, rules):
    state.me.out = state.over = True


@bb.kernel
def legal(state, rules, moves):
    if state.seats[state.left_of(state.active)].stake > state.me.stake:
        fold.offer(moves)
        call.offer(moves)
    else:
        check.offer(moves)
        bet.offer(moves)


@bb.kernel
def score(state, rules, player):
    rival = state.seats[state.left_of(player.seat)]
    is_higher = rules.kuhn_cards[player.hand.top].rank > rules.kuhn_cards[rival.hand.top].rank
    if not state.over:
        return 0
    return rival.stake if rival.out or (is_higher and not player.out) else -player.stake


GAME = bb.kit_game("Kuhn poker", State, Rules, setup, legal, score, players=range(2, 3), max_moves=2)
