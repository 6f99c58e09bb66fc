"""Leduc poker: six cards, one of them shared, and two rounds of up to two raises. The score is the chips won."""

import bitbalance as bb

PAIR = 100


class Card(bb.Row):
    rank: int = bb.column("The higher rank wins", fixed=True)
    copies: int = bb.column("Copies in the deck", fixed=True)
    max_rows, max_cards = 3, 6


class Rules(bb.GameRules):
    leduc_cards: bb.Rows[Card]


class Player(bb.Seat):
    hand: bb.Hand[Card]
    stake: int = 1


class State(bb.KitState):
    seats: bb.Seats[Player]
    deck: bb.Deck[Card]
    board: bb.Pile[Card]
    to_match: int = 1
    raises: int


@bb.kernel
def setup(state, rules):
    state.fill(state.deck, rules.leduc_cards)
    for player in state.seats:
        state.draw(state.deck, player.hand)


@bb.move()
def call(state, rules):
    state.me.stake = state.to_match
    if state.next_turn() or state.raises:
        state.over, state.raises = len(state.board) > 0, 0
        state.draw(state.deck, state.board, 1 - len(state.board))
        state.start_round()


@bb.move("Raise")
def raise_(state, rules):
    state.to_match += 4 if state.board else 2
    state.me.stake = state.to_match
    state.raises += 1
    state.next_turn()


@bb.move()
def fold(state, rules):
    state.me.out = state.over = True


@bb.kernel
def legal(state, rules, moves):
    if state.me.stake < state.to_match:
        fold.offer(moves)
    call.offer(moves)
    if state.raises < 2:
        raise_.offer(moves)


@bb.kernel
def strength(state, rules, player):
    return -1 if player.out else rules.leduc_cards[player.hand.top].rank + PAIR * (player.hand.top in state.board)


@bb.kernel
def score(state, rules, player):
    rival = state.seats[state.left_of(player.seat)]
    lead = strength(state, rules, player) - strength(state, rules, rival) if state.over else 0
    return rival.stake if lead > 0 else -player.stake if lead < 0 else 0


GAME = bb.kit_game("Leduc poker", State, Rules, setup, legal, score, players=range(2, 3), max_moves=3)
