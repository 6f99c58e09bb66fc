"""Roll in secret, then raise the bid on everyone's dice or call it a lie. One round decides the game."""

from typing import Annotated

import bitbalance as bb

SIDES = 6


class Rules(bb.GameRules):
    dice_each: int = bb.rule(1, "Dice under each player's cup", low=1, high=5)
    wild_sixes: bool = bb.rule(False, "Whether a six counts as any face")


class Player(bb.Seat):
    dice: bb.Dice = bb.SeenBy.OWNER
    # Earlier bids tell of a player's dice, so the highest count that they bid on each face is kept for the bots.
    highest_bids: Annotated[bb.Array, "i1", (SIDES,)]
    has_won: bool


class State(bb.KitState):
    seats: bb.Seats[Player]
    bid_count: int
    bid_face: int


@bb.move("Bid {count} showing {face}", seen_by=bb.SeenBy.EVERYONE)
def bid(state: State, rules: Rules, count: int, face: int) -> None:
    state.bid_count = count
    state.bid_face = face
    state.me.highest_bids[face - 1] = count


@bb.move("Call it a lie")
def call(state: State, rules: Rules) -> None:
    for player in state.seats:
        player.dice.show()
    if dice_showing(state, rules, state.bid_face) >= state.bid_count:
        state.seats[state.left_of(state.active)].has_won = True
    else:
        state.me.has_won = True
    state.over = True


@bb.kernel
def is_raise(state: State, count: int, face: int) -> bool:
    """Returns whether a bid is on more dice than the last, or on as many with a higher face."""
    return count > state.bid_count or (count == state.bid_count and face > state.bid_face)


@bb.kernel
def dice_showing(state: State, rules: Rules, face: int) -> int:
    total = 0
    for player in state.seats:
        for rolled in player.dice:
            if rolled == face or (rules.wild_sixes and rolled == SIDES):
                total += 1
    return total


@bb.flow
def play(state: State, rules: Rules) -> None:
    for player in state.seats:
        player.dice.roll(rules.dice_each, SIDES)
    while not state.over:
        for player in state.take_turns():
            player.do_one_of(
                bid.of(
                    range(1, rules.players * rules.dice_each + 1),
                    range(1, SIDES + 1),
                    where=lambda count, face: is_raise(state, count, face),
                ),
                call.of(where=lambda: state.bid_count > 0),
                prompt="Bid on how many of all the dice show a face, or call the last bid a lie.",
            )


@bb.kernel
def score(state: State, rules: Rules, player: Player) -> int:
    return 1 if player.has_won else 0


GAME = bb.kit_game(
    "Liars dice", State, Rules, flow=play, score=score, players=range(2, 3), unshown=["highest_bids", "has_won"]
)
