"""Secrets of each sort, in a game with no labels and no scene, whose narrator tells all.

Each holds three masks. Seat 1 buries one face down, and seat 2 shows one. Seat 1 bids in secret, keeps a mask and
passes the last to seat 2, who then turns up the top of the deck or leaves it.
"""

from typing import Annotated

import bitbalance as bb

MASKS = "Adder Badger Crane Dingo Egret Ferret Gecko Heron Ibis Jackal Koala Lemur".split()
KINDS = BURY, SHOW, BID, KEEP, TURN = range(5)
NONE, LEAVE = -1, 1


class State(bb.GameState):
    step: int
    shown: int
    turned: int
    bid: int
    # Seat 1's three masks, seat 2's three, then the deck. A used mask moves to the front of its hand.
    masks: Annotated[bb.Array, "i1", (12,)]
    luck: bb.Stream


@bb.kernel
def setup(state, rules, characters):
    for place in range(12):
        state.masks[place] = place
    bb.shuffle(state.luck, state.masks, 12)
    state.shown = state.turned = NONE


@bb.kernel
def legal(state, rules, moves):
    if state.step == BID or state.step == TURN:
        moves[0], moves[1] = 100 * state.step, 100 * state.step + 1
        return 2
    first, count = 3 * state.active + (state.step == KEEP), 3 - (state.step == KEEP)
    for index in range(count):
        moves[index] = 100 * state.step + state.masks[first + index]
    bb.sort(moves, count)
    return count


@bb.kernel
def apply(state, rules, move):
    choice = move % 100
    if state.step == BID:
        state.bid = choice
    elif state.step == TURN:
        state.turned = NONE if choice == LEAVE else state.masks[6]
    else:
        front = 3 * state.active + (state.step == KEEP)
        for place in range(12):
            if state.masks[place] == choice:
                state.masks[place], state.masks[front] = state.masks[front], choice
                break
        state.shown = choice if state.step == SHOW else state.shown
    state.step += 1
    state.active, state.over = int(state.step == SHOW or state.step == TURN), state.step > TURN


@bb.kernel
def finish(state, rules, game_row, players):
    players[0].score, players[1].score = state.masks[1], state.masks[6]
    players[int(state.masks[6] > state.masks[1])].wins = True


@bb.kernel
def sees(state, seat, place):
    is_open = state.masks[place] == state.shown or state.masks[place] == state.turned
    return is_open or place // 3 == seat or (place == 2 and state.step > KEEP)


@bb.kernel
def redeal(state, rules, seat, stream):
    unseen, count = State().masks, 0
    for place in range(12):
        if not sees(state, seat, place):
            unseen[count] = state.masks[place]
            count += 1
    bb.sort(unseen, count)
    bb.shuffle(stream, unseen, count)
    for place in range(12):
        if not sees(state, seat, place):
            count -= 1
            state.masks[place] = unseen[count]
    if seat == 1 and state.step > BID:
        state.bid = bb.below(stream, 2)


@bb.kernel
def move_kind(state, rules, move):
    return move // 100


@bb.kernel
def move_card(state, rules, move):
    """Turning up the deck uses its top card, which nobody has seen yet."""
    if move // 100 == BID or move == 100 * TURN + LEAVE:
        return NONE
    return state.masks[6] if move // 100 == TURN else move % 100


def narrate(step):
    if step.move is None:
        yield "The deal: " + ", ".join(MASKS[mask] for mask in step.after.masks)
    elif step.move // 100 == BID:
        yield f"{step.names[0]} bids {('low', 'high')[step.move % 100]} with {MASKS[step.before.masks[6]]} on top"
    else:
        yield f"{step.names[step.before.active]} moves, with {MASKS[step.before.masks[6]]} on top"


GAME = bb.Game(
    name="masks",
    title="Masks",
    about="A test game.",
    players=range(2, 3),
    default_players=2,
    state=State,
    rules=bb.GameRules,
    max_moves=3,
    setup=setup,
    legal=legal,
    apply=apply,
    finish=finish,
    redeal=redeal,
    kinds=("bury", "show", "bid", "keep", "turn"),
    move_kind=move_kind,
    move_card=move_card,
    cards=lambda ruleset: [bb.Card(name) for name in MASKS],
    narrate=narrate,
    hidden=("masks",),
    hidden_at_times=("bid",),
    view=lambda state, rules, seat: {"masks": [MASKS[m] for p, m in enumerate(state.masks) if sees(state, seat, p)]},
)
