"""A deck-builder with attacks: play an action, buy a card, and own the most points when the Shires run out."""

from enum import IntEnum

import bitbalance as bb

Kind = IntEnum("Kind", "TREASURE VICTORY CURSE ACTION")


class Card(bb.Row):
    kind: Kind = bb.column("Its type")
    cost: int = bb.column("Coins to buy it", high=12)
    points: int = bb.column("Points at the end", low=-5, high=20, benefit=True)
    pile_for_two: int = bb.column("Supply with two players (curses: per opponent)", high=60, fixed=True, printed=False)
    pile_for_more: int = bb.column(
        "Supply with three or four (curses: per opponent)", high=60, fixed=True, printed=False
    )
    starting_copies: int = bb.column("Copies in each starting deck", high=10, fixed=True)
    blocks: bool = bb.column("In hand, it stops attacks", benefit=True)
    ability: bb.Ability = bb.column("What it does when played")


class Rules(bb.GameRules):
    hand_size: int = bb.rule(5, "Cards drawn for each turn", low=3, high=8)
    empty_piles: int = bb.rule(3, "Empty piles that end the game", low=1, high=5)
    turn_cap: int = bb.rule(60, "Not a printed rule: stops games that nobody ends", low=10, high=200, fixed=True)
    cards: bb.Rows[Card]


class Player(bb.Seat):
    deck: bb.Deck[Card]
    hand: bb.Hand[Card]
    played: bb.Pile[Card]
    discards: bb.Pile[Card]
    coins: int
    actions: int
    turns: int


class State(bb.KitState):
    seats: bb.Seats[Player]
    supply: bb.Pile[Card]
    trash: bb.Pile[Card]


@bb.kernel
def draw(state: State, rules: Rules, player: Player, count: int) -> None:
    state.draw(player.deck, player.hand, count, reshuffle=player.discards)


# What the cards do, beyond the words that every game has.
@bb.effect("sift")
def sift(state: State, rules: Rules, player: Player, count: int) -> None:
    """Discard any number of cards, then draw as many."""
    discarded = 0
    while (card := player.may_choose("Sift {card}", player.hand, or_else="Draw", uses_card=False)) != bb.NO_CARD:
        state.put(card, player.hand, player.discards)
        discarded += 1
    draw(state, rules, player, discarded)


@bb.kernel
def is_action(state: State, rules: Rules, player: Player, card: int) -> bool:
    return rules.cards[card].kind == Kind.ACTION


@bb.effect("play an action twice")
def play_twice(state: State, rules: Rules, player: Player, count: int) -> None:
    card = player.may_choose("Play {card} twice", player.hand, where=is_action, kind="play twice")
    if card != bb.NO_CARD:
        state.put(card, player.hand, player.played)
        for _ in range(2):
            state.use(rules, rules.cards[card].ability, player)


@bb.kernel
def blocks_attack(state: State, rules: Rules, player: Player) -> bool:
    """Returns whether the player holds a card that blocks. If so, they show it."""
    for card in player.hand:
        if rules.cards[card].blocks:
            state.put(card, player.hand, player.hand, openly=True)
            return True
    return False


@bb.effect("others discard down to")
def squeeze(state: State, rules: Rules, player: Player, size: int) -> None:
    for rival in state.rivals_of(player):
        if not blocks_attack(state, rules, rival):
            while len(rival.hand) > size:
                state.put(rival.choose("Discard {card}", rival.hand, uses_card=False), rival.hand, rival.discards)


@bb.effect("others gain a curse")
def curse(state: State, rules: Rules, player: Player, count: int) -> None:
    blight = rules.cards["Blight"].index
    for rival in state.rivals_of(player):
        if not blocks_attack(state, rules, rival) and blight in state.supply:
            state.put(blight, state.supply, rival.discards)


# The course of the game.
@bb.kernel
def setup(state: State, rules: Rules) -> None:
    for card in rules.cards:
        size = card.pile_for_two if rules.players == 2 else card.pile_for_more
        state.add(card.index, state.supply, size * (rules.players - 1) if card.kind == Kind.CURSE else size)
    for player in state.seats:
        for card in rules.cards:
            state.add(card.index, player.discards, card.starting_copies)
        draw(state, rules, player, rules.hand_size)


@bb.flow
def play(state: State, rules: Rules) -> None:
    for _ in range(rules.turn_cap):
        for player in state.take_turns():
            take_turn(state, rules, player)
            if is_game_over(state, rules):
                return


@bb.flow
def take_turn(state: State, rules: Rules, player: Player) -> None:
    player.actions = 1
    while player.actions:
        card = player.may_choose("Play {card}", player.hand, where=is_action, or_else="Play no action")
        if card == bb.NO_CARD:
            break
        player.actions -= 1
        play_card(state, rules, player, card)

    for card in player.hand:
        if rules.cards[card].kind == Kind.TREASURE:
            play_card(state, rules, player, card)

    card = player.may_choose(
        "Buy {card} for {card.cost}",
        state.supply,
        where=lambda card: rules.cards[card].cost <= player.coins,
        or_else="Buy nothing",
    )
    if card != bb.NO_CARD:
        state.put(card, state.supply, player.discards)

    state.put_all(player.played, player.discards)
    state.put_all(player.hand, player.discards)
    draw(state, rules, player, rules.hand_size)
    player.coins = player.actions = 0
    player.turns += 1


@bb.flow
def play_card(state: State, rules: Rules, player: Player, card: int) -> None:
    state.put(card, player.hand, player.played)
    state.use(rules, rules.cards[card].ability, player)


@bb.kernel
def is_game_over(state: State, rules: Rules) -> bool:
    empty = 0
    for card in rules.cards:
        if card.index not in state.supply:
            empty += 1
    return rules.cards["Shire"].index not in state.supply or empty >= rules.empty_piles


@bb.kernel
def owned(player: Player, card: int) -> int:
    return player.deck.count(card) + player.hand.count(card) + player.played.count(card) + player.discards.count(card)


@bb.kernel
def score(state: State, rules: Rules, player: Player) -> int:
    total = 0
    for card in rules.cards:
        if card.points:
            total += card.points * owned(player, card.index)
    return total


@bb.kernel
def tiebreak(state: State, rules: Rules, player: Player) -> int:
    return -player.turns


GAME = bb.kit_game(
    "Shires",
    State,
    Rules,
    setup,
    flow=play,
    score=score,
    unshown=["turns"],
    players=range(2, 5),
    tiebreak=tiebreak,
    default_players=2,
)


# Two scripts, which differ in how many Hexers they buy.
buying, playing, playing_twice = GAME.moves["buy"], GAME.moves["play"], GAME.moves["play-twice"]
discarding, sifting = GAME.moves["discard"], GAME.moves["sift"]
gaining, trashing = GAME.moves["ability-gain"], GAME.moves["ability-trash"]


class Plan(bb.Params):
    hexers: float = bb.param(0, 0, 4, "Hexers that it buys", whole=True)
    manor: float = bb.param(4, 0, 8, "Shires left at which a Manor beats a Sovereign", whole=True)
    croft: float = bb.param(2, 0, 8, "Shires left at which it buys Crofts", whole=True)


@bb.kernel
def wish_to_gain(state: State, rules: Rules, card: int, plan: Plan) -> float:
    """Returns a card's place in the order of buying. Below 0, buying nothing is better."""
    me, cards = state.me, rules.cards
    if cards[card].kind == Kind.ACTION:
        if card != cards["Hexer"].index or owned(me, card) >= plan.hexers:
            return -1
        return 50 if owned(me, card) else 90
    shires_left = state.supply.count(cards["Shire"].index)
    if card == cards["Shire"].index:
        money = owned(me, cards["Penny"].index) + 2 * owned(me, cards["Shilling"].index)
        money += 3 * owned(me, cards["Sovereign"].index)
        return 100 if money > (15 if plan.hexers else 18) or shires_left < 7 else 45
    if card == cards["Manor"].index:
        if shires_left <= plan.manor:
            return 80
        return 40 if shires_left <= 6 else -1
    if card == cards["Croft"].index:
        return 70 if shires_left <= plan.croft else -1
    if card == cards["Sovereign"].index:
        return 60
    return 30 if card == cards["Shilling"].index else -1


@bb.kernel
def wish_to_play(rules: Rules, card: int) -> float:
    """Returns more for a dear card, and most for one that lets the turn go on."""
    cards = rules.cards
    goes_on = (cards["Attic"].index, cards["Hamlet Green"].index, cards["Observatory"].index, cards["Echo"].index)
    return cards[card].cost + (10 if card in goes_on else 0)


@bb.kernel
def wish_to_discard(rules: Rules, card: int) -> float:
    row = rules.cards[card]
    return 1 if row.kind == Kind.VICTORY or row.kind == Kind.CURSE else -1 - row.cost


@bb.kernel
def wish_to_trash(state: State, rules: Rules, card: int) -> float:
    if card == rules.cards["Blight"].index:
        return 2
    return 1 if card == rules.cards["Croft"].index and state.supply.count(rules.cards["Shire"].index) > 4 else -1


@bb.kernel
def wish_for(state: State, rules: Rules, move: int, plan: Plan) -> float:
    if buying.matches(move):
        return wish_to_gain(state, rules, buying.card(move), plan)
    if gaining.matches(move):
        return wish_to_gain(state, rules, gaining.card(move), plan)
    if playing.matches(move):
        return wish_to_play(rules, playing.card(move))
    if playing_twice.matches(move):
        return wish_to_play(rules, playing_twice.card(move))
    if discarding.matches(move):
        return wish_to_discard(rules, discarding.card(move))
    if sifting.matches(move):
        return wish_to_discard(rules, sifting.card(move))
    if trashing.matches(move):
        return wish_to_trash(state, rules, trashing.card(move))
    return 0


@bb.kernel
def money(state: State, rules: Rules, moves: bb.Array, plan: Plan, stream: bb.Stream) -> int:
    best, most = moves[0], -1e9
    for move in moves:
        wish = wish_for(state, rules, move, plan)
        if wish > most:
            best, most = move, wish
    return best


STRATEGIES = [
    bb.Strategy("big-money", "Only treasure and points", money, Plan),
    bb.Strategy("curser", "Money and two Hexers", money, Plan, {"hexers": 2, "manor": 5}),
]
