"""Draw a card and play a card. Be the last player in, or hold the highest card when the deck runs out. One round."""

import bitbalance as bb


class Card(bb.Row):
    rank: int = bb.column("The higher wins a duel, and the game", low=1, high=9)
    copies: int = bb.column("Copies in the deck", low=1, high=8)
    ability: bb.Ability = bb.column("What it does when played")
    grand: bool = bb.column("A timid card cannot be kept beside it")
    timid: bool = bb.column("It must be played if the other card is grand")
    precious: bool = bb.column("Whoever plays or discards it is out")


class Rules(bb.GameRules):
    face_up_for_two: int = bb.rule(3, "Cards laid face up, out of the game, when two play", high=4)
    cards: bb.Rows[Card]


class Player(bb.Seat):
    hand: bb.Hand[Card]
    discards: bb.Pile[Card]
    sheltered: bool


class State(bb.KitState):
    seats: bb.Seats[Player]
    deck: bb.Deck[Card]
    spare: bb.Deck[Card]
    face_up: bb.Pile[Card]


# The course of the game.
@bb.kernel
def setup(state: State, rules: Rules) -> None:
    state.fill(state.deck, rules.cards)
    state.draw(state.deck, state.spare)
    if rules.players == 2:
        state.draw(state.deck, state.face_up, rules.face_up_for_two)
    for player in state.seats:
        state.draw(state.deck, player.hand)


@bb.flow
def play(state: State, rules: Rules) -> None:
    while True:
        for player in state.take_turns():
            take_turn(state, rules, player)
            if state.players_in() == 1 or not state.deck:
                return


@bb.flow
def take_turn(state: State, rules: Rules, player: Player) -> None:
    player.sheltered = False
    state.draw(state.deck, player.hand)
    card = player.choose("Play {card}", player.hand, where=may_play)
    discard(state, rules, player, card)
    if not player.out:
        state.use(rules, rules.cards[card].ability, player)


@bb.kernel
def may_play(state: State, rules: Rules, player: Player, card: int) -> bool:
    return not (rules.cards[card].grand and rules.cards[other_card(player, card)].timid)


@bb.kernel
def other_card(player: Player, card: int) -> int:
    """Returns the card that stays in a hand of two if this one is played."""
    return player.hand[1] if player.hand[0] == card else player.hand[0]


@bb.kernel
def discard(state: State, rules: Rules, player: Player, card: int) -> None:
    state.put(card, player.hand, player.discards)
    if rules.cards[card].precious:
        knock_out(state, player)


@bb.kernel
def knock_out(state: State, player: Player) -> None:
    state.put_all(player.hand, player.discards)
    player.out = True


@bb.kernel
def score(state: State, rules: Rules, player: Player) -> int:
    return rules.cards[player.hand.top].rank if player.hand else 0


@bb.kernel
def tiebreak(state: State, rules: Rules, player: Player) -> int:
    total = 0
    for card in player.discards:
        total += rules.cards[card].rank
    return total


# What the cards do. A card that has nobody to aim at does nothing.
@bb.kernel
def is_exposed(state: State, rules: Rules, player: Player, seat: int) -> bool:
    return not state.seats[seat].out and not state.seats[seat].sheltered


@bb.move("Say that {seat} holds the {card}", uses_card=False, seen_by=bb.SeenBy.EVERYONE)
def guess(state: State, rules: Rules, seat: bb.SeatNumber, card: Card) -> None:
    if card in state.seats[seat].hand:
        knock_out(state, state.seats[seat])


@bb.effect("name a hand")
def name_a_hand(state: State, rules: Rules, player: Player, amount: int) -> None:
    """Name a card other than the Porter. If the chosen rival holds it, they are out."""
    player.do_one_of(
        guess.of(
            state.rivals_of(player),
            rules.cards,
            where=lambda seat, card: is_exposed(state, rules, player, seat) and card != rules.cards["Porter"].index,
        ),
        prompt="Name a rival's card. If you are right, they are out.",
    )


@bb.effect("spy on a hand")
def spy(state: State, rules: Rules, player: Player, amount: int) -> None:
    """Look at a rival's card."""
    seat = player.choose("Spy on {seat}", state.rivals_of(player), where=is_exposed, kind="spy")
    if seat != bb.NO_CARD:
        state.show(state.seats[seat].hand, player.seat)


@bb.effect("duel a rival")
def duel(state: State, rules: Rules, player: Player, amount: int) -> None:
    """Compare cards with a rival in secret. The lower rank is out."""
    seat = player.choose("Duel {seat}", state.rivals_of(player), where=is_exposed)
    if seat == bb.NO_CARD:
        return
    rival = state.seats[seat]
    state.show(rival.hand, player.seat)
    state.show(player.hand, rival.seat)
    lead = rules.cards[player.hand.top].rank - rules.cards[rival.hand.top].rank
    if lead > 0:
        knock_out(state, rival)
    elif lead < 0:
        knock_out(state, player)


@bb.effect("take shelter")
def take_shelter(state: State, rules: Rules, player: Player, amount: int) -> None:
    """No rival's card can be aimed at you until your next turn."""
    player.sheltered = True


@bb.effect("replace a hand")
def replace_a_hand(state: State, rules: Rules, player: Player, amount: int) -> None:
    """Any player, even the one who plays it, discards their card and draws another."""
    seat = player.choose(
        "Replace the card of {seat}",
        state.seats,
        where=lambda seat: seat == player.seat or is_exposed(state, rules, player, seat),
        kind="replace",
    )
    target = state.seats[seat]
    discard(state, rules, target, target.hand.top)
    if target.out:
        return
    if state.deck:
        state.draw(state.deck, target.hand)
    else:
        state.draw(state.spare, target.hand)


@bb.effect("trade hands")
def trade_hands(state: State, rules: Rules, player: Player, amount: int) -> None:
    """Swap cards with a rival."""
    seat = player.choose("Trade with {seat}", state.rivals_of(player), where=is_exposed, kind="trade")
    if seat != bb.NO_CARD:
        state.swap(player.hand, state.seats[seat].hand)


GAME = bb.kit_game("Letters", State, Rules, setup, flow=play, score=score, tiebreak=tiebreak, players=range(2, 5))


# A script. It never reads a rival's hand, but asks what its own seat has seen and can count.
playing, spying, duelling = GAME.moves["play"], GAME.moves["spy"], GAME.moves["duel"]
replacing, trading = GAME.moves["replace"], GAME.moves["trade"]


class Taste(bb.Params):
    knockout: float = bb.param(12, 0, 30, "What putting a rival out is worth, in ranks of the card that is kept")
    survival: float = bb.param(16, 0, 40, "What staying in is worth, in the same ranks")


@bb.kernel
def chance_of(state: State, rules: Rules, seat: int, card: int) -> float:
    """Returns the chance that a rival holds this card, for all that the script's seat knows."""
    hand = state.seats[seat].hand
    if state.surely_in(card, hand):
        return 1.0
    candidates = 0
    for row in rules.cards:
        if state.surely_in(row.index, hand):
            return 0.0
        candidates += state.maybe_in(row.index, hand)
    return state.maybe_in(card, hand) / candidates


@bb.kernel
def worth_of_aiming(state: State, rules: Rules, played: int, kept: int, seat: int, taste: Taste) -> float:
    """Returns what a card is expected to gain if it is aimed at this rival."""
    cards, worth = rules.cards, 0.0
    for held in cards:
        chance = chance_of(state, rules, seat, held.index)
        if played == cards["Porter"].index and held.index != played:
            worth = max(worth, chance * taste.knockout)
        elif played == cards["Fencer"].index and held.rank < cards[kept].rank:
            worth += chance * taste.knockout
        elif played == cards["Fencer"].index and held.rank > cards[kept].rank:
            worth -= chance * taste.survival
        elif played == cards["Censor"].index and held.precious:
            worth += chance * taste.knockout
        elif played == cards["Envoy"].index:
            worth += chance * (held.rank - cards[kept].rank)
        elif played == cards["Gossip"].index:
            worth += chance * (1 - chance)  # the less is known of a hand, the more a look tells
    return worth


@bb.kernel
def worth_of_playing(state: State, rules: Rules, card: int, taste: Taste) -> float:
    """Returns the rank of the card that is kept, and what this one gains against its best target."""
    kept = other_card(state.me, card)
    if rules.cards[card].precious:
        return -2 * taste.survival
    best, has_target = 0.0, False
    for rival in state.rivals_of(state.me):
        if not rival.sheltered:
            worth = worth_of_aiming(state, rules, card, kept, rival.seat, taste)
            best = max(best, worth) if has_target else worth
            has_target = True
    if card == rules.cards["Censor"].index and not has_target and rules.cards[kept].precious:
        return -taste.survival
    return rules.cards[kept].rank + best


@bb.kernel
def worth_of(state: State, rules: Rules, move: int, taste: Taste) -> float:
    if playing.matches(move):
        return worth_of_playing(state, rules, playing.card(move), taste)
    if guess.matches(move):
        return chance_of(state, rules, guess.seat(move), guess.card(move))
    if spying.matches(move):
        seat = spying.seat(move)
    elif duelling.matches(move):
        seat = duelling.seat(move)
    elif trading.matches(move):
        seat = trading.seat(move)
    elif replacing.matches(move) and replacing.seat(move) != state.active:
        seat = replacing.seat(move)
    else:
        return -taste.survival
    return worth_of_aiming(state, rules, state.me.discards.top, state.me.hand.top, seat, taste)


@bb.kernel
def sensible(state: State, rules: Rules, moves: bb.Array, taste: Taste, stream: bb.Stream) -> int:
    best, most = moves[0], -1e9
    for move in moves:
        # A trace of chance breaks ties, so that no seat is picked on for its number.
        worth = worth_of(state, rules, move, taste) + 1e-6 * bb.uniform(stream)
        if worth > most:
            best, most = move, worth
    return best


STRATEGIES = [bb.Strategy("sensible", "Keeps high cards, and acts on what it has seen and counted", sensible, Taste)]
