"""One deal of the trick-taking game. Hearts and the queen of spades count against you, unless you take them all."""

from enum import IntEnum

import bitbalance as bb

Suit = IntEnum("Suit", "CLUBS DIAMONDS HEARTS SPADES")


class Passing(IntEnum):
    """The value is how many seats to the left the cards go."""

    NONE = 0
    LEFT = 1
    ACROSS = 2
    RIGHT = 3


class Card(bb.Row):
    suit: Suit = bb.column("Its suit")
    rank: int = bb.column("The highest of the suit that was led takes the trick", low=2, high=14, fixed=True)
    points: int = bb.column("Points against the player who takes it", high=26)


class Rules(bb.GameRules):
    passing: Passing = bb.rule(Passing.LEFT, "Where cards are passed before the first trick")
    cards_passed: int = bb.rule(3, "Cards that each player passes", low=1, high=5)
    cards: bb.Rows[Card]


class Player(bb.Seat):
    hand: bb.Hand[Card]
    parcel: bb.Hand[Card]  # the cards that are being passed
    taken: bb.Pile[Card]


class State(bb.KitState):
    seats: bb.Seats[Player]
    deck: bb.Deck[Card]
    trick: bb.Pile[Card]
    tricks_played: int
    hearts_broken: bool


@bb.flow
def play(state: State, rules: Rules) -> None:
    state.fill(state.deck, rules.cards)
    for player in state.seats:
        state.draw(state.deck, player.hand, len(rules.cards) // rules.players)
    if rules.passing != Passing.NONE:
        pass_cards(state, rules)
    opener = rules.cards["Two of clubs"].index
    for player in state.seats:
        if opener in player.hand:
            state.put(opener, player.hand, player.hand, openly=True)  # Everyone learns who holds it.
            state.start_round(player.seat)
    while state.me.hand:
        play_trick(state, rules)


@bb.flow
def pass_cards(state: State, rules: Rules) -> None:
    for player in state.take_turns():
        for _ in range(rules.cards_passed):
            state.put(player.choose("Pass {card}", player.hand, uses_card=False), player.hand, player.parcel)
    state.pass_on(state.me.parcel, int(rules.passing))
    for player in state.seats:
        state.put_all(player.parcel, player.hand)


@bb.flow
def play_trick(state: State, rules: Rules) -> None:
    for player in state.take_turns():
        card = player.choose("Play {card}", player.hand, where=may_play)
        state.put(card, player.hand, state.trick)
        if rules.cards[card].suit == Suit.HEARTS or card == rules.cards["Queen of spades"].index:
            state.hearts_broken = True
    taker = state.turn_order[winning_place(state, rules)]
    state.put_all(state.trick, state.seats[taker].taken)
    state.tricks_played += 1
    state.start_round(taker)


@bb.kernel
def may_play(state: State, rules: Rules, player: Player, card: int) -> bool:
    """Returns whether a card may be played. A rule gives way if the player has no card that keeps it."""
    if not state.trick:
        return may_lead(state, rules, player, card)
    suit_led = rules.cards[state.trick[0]].suit
    if rules.cards[card].suit == suit_led:
        return True
    if holds_suit(rules, player, suit_led):
        return False
    if state.tricks_played == 0 and holds_harmless_card(rules, player):
        return rules.cards[card].points == 0
    return True


@bb.kernel
def may_lead(state: State, rules: Rules, player: Player, card: int) -> bool:
    if state.tricks_played == 0:
        return card == rules.cards["Two of clubs"].index
    if rules.cards[card].suit != Suit.HEARTS or state.hearts_broken:
        return True
    for other in player.hand:
        if rules.cards[other].suit != Suit.HEARTS:
            return False
    return True


@bb.kernel
def holds_suit(rules: Rules, player: Player, suit: Suit) -> bool:
    for card in player.hand:
        if rules.cards[card].suit == suit:
            return True
    return False


@bb.kernel
def holds_harmless_card(rules: Rules, player: Player) -> bool:
    for card in player.hand:
        if rules.cards[card].points == 0:
            return True
    return False


@bb.kernel
def winning_place(state: State, rules: Rules) -> int:
    """Returns the place in the trick of the highest card of the suit that was led."""
    best_place = 0
    for place in range(1, len(state.trick)):
        card, best = rules.cards[state.trick[place]], rules.cards[state.trick[best_place]]
        if card.suit == best.suit and card.rank > best.rank:
            best_place = place
    return best_place


@bb.kernel
def points_taken(rules: Rules, player: Player) -> int:
    points = 0
    for card in player.taken:
        points += rules.cards[card].points
    return points


@bb.kernel
def score(state: State, rules: Rules, player: Player) -> int:
    """Returns the points taken. If one player took them all, every other player gets them instead."""
    all_points = 0
    for card in rules.cards:
        all_points += card.points
    for taker in state.seats:
        if points_taken(rules, taker) == all_points:
            return 0 if taker.seat == player.seat else all_points
    return points_taken(rules, player)


GAME = bb.kit_game("Hearts", State, Rules, flow=play, score=score, players=range(4, 5), lowest_wins=True)
