"""Roll the dice, keep one face and roll the rest again, then fill an order for that face. The most points win."""

import bitbalance as bb


# The tables. A field is a column of the CSV file that `Rules` names.
class Order(bb.Row):
    face: int = bb.column("The face that it asks for", low=1, high=6, fixed=True)
    dice: int = bb.column("How many dice must show that face", low=1, high=10)
    points: int = bb.column("Points for filling it", high=30, benefit=True)
    copies: int = bb.column("Copies in the deck", high=20)
    ability: bb.Ability = bb.column("What else it gives")


class Character(bb.Row):
    rerolls: int = bb.column("Rerolls at the start", high=20, benefit=True)
    ability: bb.Ability = bb.column("What happens whenever the character gives a turn up")


class Rules(bb.GameRules):
    rounds: int = bb.rule(6, "Turns that each player takes", low=1, high=30)
    dice: int = bb.rule(5, "Dice that are rolled", low=1, high=10)
    income: int = bb.rule(1, "Rerolls that a player gains each turn", high=5)
    on_offer: int = bb.rule(4, "Orders that lie face up", low=1, high=8)
    orders: bb.Rows[Order]
    characters: bb.Rows[Character]


# What lies on the table. A Deck is seen by nobody and all else by everyone.
class Player(bb.Seat):
    filled: bb.Pile[Order]
    rerolls: bb.Track
    points: int


class State(bb.KitState):
    seats: bb.Seats[Player]
    dice: bb.Dice
    deck: bb.Deck[Order]
    offer: bb.Pile[Order]
    round: int = 1


@bb.kernel
def start_turn(state: State, rules: Rules) -> None:
    state.draw(state.deck, state.offer, rules.on_offer - len(state.offer))
    state.me.rerolls.gain(rules.income)
    state.dice.roll(rules.dice)


@bb.kernel
def setup(state: State, rules: Rules) -> None:
    state.fill(state.deck, rules.orders)
    for player in state.seats:
        player.rerolls.gain(rules.characters[player.character].rerolls)
    start_turn(state, rules)


@bb.kernel
def end_turn(state: State, rules: Rules) -> None:
    if state.next_turn():
        state.over = state.round == rules.rounds
        state.round += 1
    if not state.over:
        start_turn(state, rules)


# The moves. `state.me` is the player whose turn it is.
@bb.move("Keep the {face}s and roll the rest")
def reroll(state: State, rules: Rules, face: int) -> None:
    state.me.rerolls.pay(1)
    for place in range(len(state.dice)):
        if state.dice[place] != face:
            state.dice.reroll(place)


@bb.move("Fill {order} for {order.points} points")
def fill(state: State, rules: Rules, order: Order) -> None:
    state.put(order, state.offer, state.me.filled)
    state.me.points += rules.orders[order].points
    state.use(rules, rules.orders[order].ability, state.me)
    end_turn(state, rules)


@bb.move("Give the turn up")
def give_up(state: State, rules: Rules) -> None:
    state.use(rules, rules.characters[state.me.character].ability, state.me)
    end_turn(state, rules)


@bb.kernel
def legal(state: State, rules: Rules, moves: bb.Array) -> None:
    for order in state.offer:
        wanted = rules.orders[order]
        if state.dice.count(wanted.face) >= wanted.dice:
            fill.offer(moves, order)
        elif state.me.rerolls.value > 0:
            reroll.offer(moves, wanted.face)
    give_up.offer(moves)


@bb.kernel
def score(state: State, rules: Rules, player: Player) -> int:
    return player.points


GAME = bb.kit_game("TITLE", State, Rules, setup, legal, score, players=range(2, 5))
