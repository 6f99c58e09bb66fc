"""Each player rolls one die, and keeps it or gives it to the next partner, for two points more.

The odd seats play the even ones. With TOGETHER, all win if the total reaches `need` a player.
"""

from typing import Annotated

import bitbalance as bb

TOGETHER = False
NAMES = ("Giant", "Ash", "Birch", "Cedar")


class Rules(bb.GameRules):
    need: int
    giant: int
    head_start: int


class State(bb.GameState):
    score: Annotated[bb.Array, "i2", (4,)]
    die: bb.Stream


@bb.kernel
def setup(state, rules, characters):
    for seat in range(rules.players):
        state.score[seat] = rules.giant * (characters[seat] == 0) + rules.head_start * (seat == 0)


@bb.kernel
def legal(state, rules, moves):
    moves[0], moves[1] = 0, 1
    return 2


@bb.kernel
def apply(state, rules, move):
    state.score[(state.active + 2 * move) % rules.players] += 1 + bb.below(state.die, 6) + 2 * move
    state.over = state.active == rules.players - 1
    state.active = (state.active + 1) % rules.players


@bb.kernel
def finish(state, rules, game_row, players):
    odd, even = state.score[0] + state.score[2], state.score[1] + state.score[3]
    for seat in range(rules.players):
        players[seat].score = state.score[seat]
    # One winner speaks for the team.
    players[0].wins = odd + even >= rules.need * rules.players if TOGETHER else odd >= even
    if not TOGETHER:
        players[1].wins = even >= odd


@bb.kernel
def team_of(state, rules, seat):
    return seat % 2


@bb.kernel
def move_kind(state, rules, move):
    return move


class Habit(bb.Params):
    gives: float = bb.param(0, 0, 1, "How often it gives")


@bb.kernel
def keeper(state, rules, moves, params, stream):
    return moves[-1] if bb.uniform(stream) < params.gives else moves[0]


SIDES = {"cooperative": True} if TOGETHER else {"teams": ("Odd", "Even"), "team_of": team_of}
STRATEGIES = [bb.Strategy("keeper", "Keeps its die.", keeper, Habit)]
GAME = bb.Game(
    name="crew",
    title="Crew",
    about="A test game.",
    players=range(1 if TOGETHER else 2, 5),
    default_players=2 if TOGETHER else 4,
    settings=[
        bb.setting("need", 4, "The total to reach, for each player", low=0, high=20, source="stand-in"),
        bb.setting("giant", 0, "The Giant's extra points", low=0, high=20),
        bb.setting("head_start", 0, "The first seat's extra points", low=0, high=20),
    ],
    state=State,
    rules=Rules,
    max_moves=2,
    setup=setup,
    legal=legal,
    apply=apply,
    finish=finish,
    kinds=("keep", "give"),
    move_kind=move_kind,
    cast=lambda ruleset, players: bb.Cast(NAMES, range(len(NAMES))),
    **SIDES,
)
