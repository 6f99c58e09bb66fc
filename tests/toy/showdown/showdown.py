"""Weighted rock, paper, scissors as builds, with a known equilibrium. The moves are a game of routes, with another.

A player's chance is the fair share plus a hundredth of how far their total lies above the table's mean. The total is
their cards' power, each card's edge over each rival's card that it beats, and `crowding` less for each rival who makes
the same move.
"""

from pathlib import Path
from typing import Annotated

import bitbalance as bb

SIGNS = ("rock", "paper", "scissors")


class Rules(bb.GameRules):
    crowding: int
    left_bonus: int
    power: Annotated[bb.Array, "f8", (32,)]
    edge: Annotated[bb.Array, "f8", (32, 32)]


class State(bb.GameState):
    build: Annotated[bb.Array, "i1", (4,)]
    way: Annotated[bb.Array, "i1", (4,)]
    winner: int
    luck: bb.Stream


def build_rules(ruleset, players):
    rules, cards = Rules(), {card["name"]: card for card in ruleset.tables["cards"]}
    ruleset.copy_settings(rules)
    builds = [
        [cards[c] for c, n in build.items() for _ in range(n)] for build in bb.builds_in(ruleset, "builds").values()
    ]
    for own, build in enumerate(builds):
        rules.power[own] = sum(card["power"] for card in build)
        for rival, other in enumerate(builds):
            beaten = [a["edge"] for a in build for b in other if SIGNS[SIGNS.index(a["sign"]) - 1] == b["sign"]]
            rules.edge[own, rival] = sum(beaten) / len(build) / len(other)
    return rules


@bb.kernel
def setup(state, rules, characters):
    for seat in range(rules.players):
        state.build[seat] = characters[seat]


@bb.kernel
def legal(state, rules, moves):
    moves[0], moves[1] = 0, 1
    return 2


@bb.kernel
def total(state, rules, seat):
    found = rules.power[state.build[seat]] + rules.left_bonus * (state.way[seat] == 0)
    for rival in range(rules.players):
        found += rules.edge[state.build[seat], state.build[rival]]
        found -= rules.crowding * (state.way[rival] == state.way[seat])
    return found


@bb.kernel
def apply(state, rules, move):
    state.way[state.active] = move
    state.over = state.active + 1 == rules.players
    state.active = (state.active + 1) % rules.players
    mean, point = 0.0, bb.uniform(state.luck)
    for seat in range(rules.players):
        mean += total(state, rules, seat) / rules.players
    for seat in range(rules.players):
        if point >= 0:
            state.winner = seat
        point -= 1 / rules.players + (total(state, rules, seat) - mean) / 100


@bb.kernel
def finish(state, rules, game_row, players):
    players[state.winner].score, players[state.winner].wins = 1, True


@bb.kernel
def left(state, rules, moves, params, stream):
    return moves[0]


@bb.kernel
def right(state, rules, moves, params, stream):
    return moves[-1]


def builds(ruleset):
    limits = [bb.Budget("cost", ruleset["budget"]), bb.Share("sign", "rock", most=ruleset["rock_percent"] / 100)]
    return bb.Builds("builds", ruleset["size"], copies=3, limits=limits)


NAME, NUMBERS = bb.Text("name", "Its name"), [bb.Whole(n, n, low=0, high=99) for n in ("edge", "power", "cost")]
LISTED = (NAME, bb.Reference("card", "A card", table="cards"), bb.Whole("count", "Copies", low=0, high=9))
DEFAULTS = {"size": 1, "budget": 99, "rock_percent": 100, "crowding": 0, "left_bonus": 0}
STRATEGIES = [bb.Strategy("left", "Goes left.", left), bb.Strategy("right", "Goes right.", right)]
GAME = bb.Game(
    name="showdown",
    title="Showdown",
    about="A test game.",
    players=range(2, 5),
    default_players=2,
    settings=[bb.setting(name, value, name) for name, value in DEFAULTS.items()],
    tables=[
        bb.Table("cards", "The pool", (NAME, bb.Choice("sign", "What it shows", choices=SIGNS), *NUMBERS), 64),
        bb.Table("builds", "What a player brings", LISTED, 200, key_columns=2),
    ],
    data=Path(__file__).parent,
    build_rules=build_rules,
    builds=builds,
    state=State,
    rules=Rules,
    max_moves=2,
    setup=setup,
    legal=legal,
    apply=apply,
    finish=finish,
)
