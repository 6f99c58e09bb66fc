"""A tiny game whose faults can be planted exactly: take one of two crops, four times, then add a die and a bonus."""

from pathlib import Path
from typing import Annotated

import bitbalance as bb

ROUNDS = 4


class Rules(bb.GameRules):
    die: int
    bonus_counts_twice: bool
    crop_count: int
    value: Annotated[bb.Array, "i2", (16,)]
    bonus: Annotated[bb.Array, "i2", (8,)]


class State(bb.GameState):
    turn: int
    offer: Annotated[bb.Array, "i1", (2,)]
    score: Annotated[bb.Array, "i2", (4,)]
    luck: bb.Stream


def build_rules(ruleset, players):
    rules = Rules()
    ruleset.copy_settings(rules)
    crops, characters = ruleset.tables["crops"], ruleset.tables["characters"]
    rules.crop_count = len(crops)
    rules.value[: len(crops)] = [crop["value"] for crop in crops]
    rules.bonus[: len(characters)] = [character["bonus"] for character in characters]
    return rules


@bb.kernel
def offer(state, rules):
    state.offer[0] = bb.below(state.luck, rules.crop_count)
    state.offer[1] = (state.offer[0] + 1 + bb.below(state.luck, rules.crop_count - 1)) % rules.crop_count


@bb.kernel
def setup(state, rules, characters):
    for seat in range(rules.players):
        state.score[seat] = rules.bonus[characters[seat]] * (2 if rules.bonus_counts_twice else 1)
    offer(state, rules)


@bb.kernel
def legal(state, rules, moves):
    moves[0], moves[1] = state.offer[0], state.offer[1]
    return 2


@bb.kernel
def apply(state, rules, move):
    state.score[state.active] += rules.value[move] + bb.below(state.luck, rules.die)
    state.turn += 1
    state.active = state.turn % rules.players
    state.over = state.turn == ROUNDS * rules.players
    offer(state, rules)


@bb.kernel
def finish(state, rules, game_row, players):
    for seat in range(rules.players):
        players[seat].score = state.score[seat]
        players[seat].wins = state.score[seat] == state.score[: rules.players].max()


@bb.kernel
def standing(state, rules, seat):
    return state.score[seat]


@bb.kernel
def move_card(state, rules, move):
    return move


class Taste(bb.Params):
    care: float = bb.param(0.9, 0, 1, "How often it takes the better crop")


@bb.kernel
def greedy(state, rules, moves, params, stream):
    better = 0 if rules.value[moves[0]] >= rules.value[moves[1]] else 1
    return moves[better if bb.uniform(stream) < params.care else 1 - better]


def cast(ruleset, players):
    names = ruleset.names("characters")
    return bb.Cast(names, range(len(names)))


NAME = bb.Text("name", "Its name")
STRATEGIES = [bb.Strategy("greedy", "Mostly takes the better crop.", greedy, Taste)]
GAME = bb.Game(
    name="harvest",
    title="Harvest",
    about="A test game.",
    players=range(2, 5),
    default_players=4,
    settings=[
        bb.setting("die", 30, "Sides of the die", low=1, high=100, source="stand-in"),
        bb.setting("bonus_counts_twice", False, "Whether a bonus counts twice", source="stand-in", ruling=True),
    ],
    tables=[
        bb.Table("characters", "Who plays", (NAME, bb.Whole("bonus", "Free points", low=0, high=60)), 8),
        bb.Table("crops", "What is taken", (NAME, bb.Whole("value", "Points", low=0, high=60)), 16, min_rows=2),
    ],
    data=Path(__file__).parent,
    build_rules=build_rules,
    state=State,
    rules=Rules,
    max_moves=2,
    setup=setup,
    legal=legal,
    apply=apply,
    finish=finish,
    standing=standing,
    move_card=move_card,
    cast=cast,
    cards=lambda ruleset: [bb.Card(name, {f"crops.{name}.value": 0}) for name in ruleset.names("crops")],
    traits=lambda ruleset: [
        bb.Trait(f"{name}'s bonus", name, {f"characters.{name}.bonus": 0}) for name in ruleset.names("characters")
    ],
    knobs=lambda ruleset: [bb.Knob(f"characters.{name}.bonus", 0, 30, name) for name in ruleset.names("characters")],
)
