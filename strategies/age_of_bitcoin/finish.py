"""The last player's last actions. No rival can answer them, so the final scores are counted, not guessed."""

from typing import Annotated

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.moves import Kind, detail_of, kind_of, slot_of
from sim.games.age_of_bitcoin.play.abilities import fire, gain_experience
from sim.games.age_of_bitcoin.play.legal import most_tokens
from sim.games.age_of_bitcoin.play.market import bitcoin_proceeds, take_token
from sim.games.age_of_bitcoin.play.portfolio import (
    add_investment,
    bitcoin_cost,
    gold_cost,
    investment_cost,
    learning_cost,
    machine_cost,
    sell_investment,
)
from sim.games.age_of_bitcoin.scoring import MAJORITIES, asset_value, income_of, majority_points, score
from sim.games.age_of_bitcoin.state import MAX_SEATS, Asset, Phase, Seat, State, room
from sim.language.kernels import copy_record, kernel
from sim.language.records import Array, Record
from strategies.age_of_bitcoin.outlook import steps_left
from strategies.age_of_bitcoin.ranking import NOTHING, WORST, rank
from strategies.age_of_bitcoin.worth import ASSET_OF, TRIGGER_OF, lucky_faces

_TIE_BITS = 20  # below the WP, for the asset value


class _Finish(Record):
    base: State  # with the rivals as they will end
    trial: State
    settled: Annotated[Array, "i8", (MAX_SEATS,)]  # a rival's result, but for the majorities


@kernel
def best_finish(state: State, rules: Rules, moves: Array) -> int:
    """The `rank` of the move that ends furthest ahead of the best rival, if the player rests after it."""
    finish = _Finish()
    copy_record(finish.base, state)
    for seat in range(rules.players):
        if seat != state.active:
            rival = finish.base.seats[seat]
            _end_round(finish.base, rules, rival)
            finish.settled[seat] = _result(finish.base, rules, rival) - _majorities(finish.base, rules, rival)
    best = WORST
    for move in moves:
        kind, slot, fewest, most = state.pending, state.slot, detail_of(move), detail_of(move)
        if state.phase == Phase.TURN:
            kind, slot = kind_of(move), slot_of(move)
            fewest, most = _token_choices(state, rules, kind, slot)
        for tokens in range(fewest, most + 1):
            copy_record(finish.trial, finish.base)
            if _act(finish.trial, rules, kind, detail_of(move), slot, tokens):
                best = max(best, rank(_lead(finish, rules), move, True))
    return max(best, rank(NOTHING, moves[0], True))


@kernel
def _token_choices(state: State, rules: Rules, kind: int, slot: int) -> tuple[int, int]:
    """The fewest and the most tokens worth trying. A card takes Bitcoin only where the cash falls short."""
    player = state.seats[state.active]
    if Kind.BUY_BITCOIN <= kind <= Kind.SELL_GOLD:
        return 1, most_tokens(state, rules, player, kind)
    tokens, cost = 0, _card_cost(state, rules, player, kind, slot)
    while player.cash + bitcoin_proceeds(state.market, rules, tokens) < cost:
        tokens += 1
    return tokens, tokens


@kernel
def _card_cost(state: State, rules: Rules, player: Seat, kind: int, slot: int) -> int:
    if kind == Kind.LEARN:
        return learning_cost(state, rules, player, slot)
    return investment_cost(state, rules, player, slot) if kind == Kind.BUY_INVESTMENT else 0


@kernel
def _act(trial: State, rules: Rules, kind: int, card: int, slot: int, tokens: int) -> bool:
    """What the action does to the player. False if it sets off a crash that would take something back."""
    player = trial.seats[trial.active]
    if kind == Kind.REST:
        return True
    if kind == Kind.BUY_BITCOIN:
        for _ in range(tokens):
            player.cash -= bitcoin_cost(rules, player, trial.market)
            take_token(trial.market, rules)
        player.held[Asset.BITCOIN] += tokens
    elif kind == Kind.BUY_GOLD:
        player.cash -= tokens * gold_cost(trial, player)
        player.held[Asset.GOLD] += tokens
    elif kind == Kind.SELL_GOLD:
        player.cash += tokens * trial.gold_price
        player.held[Asset.GOLD] -= tokens
    elif kind == Kind.BUY_MACHINE:
        player.cash -= machine_cost(rules, player)
        player.machines += 1
    elif kind == Kind.SELL_INVESTMENT:
        sell_investment(trial, rules, trial.active, card, False)
    else:
        gained = bitcoin_proceeds(trial.market, rules, tokens) - _card_cost(trial, rules, player, kind, slot)
        player.cash += gained if kind == Kind.SELL_BITCOIN else min(0, gained)
        player.held[Asset.BITCOIN] -= tokens
    fire(trial, rules, trial.active, TRIGGER_OF[kind], tokens if kind <= Kind.SELL_GOLD else 1)
    if kind == Kind.LEARN:
        gain_experience(trial, rules, player, rules.learning[trial.learning.slots[slot]].experience)
    elif kind == Kind.BUY_INVESTMENT:
        add_investment(trial, rules, player, trial.investments.slots[slot])
    asset = ASSET_OF[kind]
    if asset > Asset.INVESTMENT or steps_left(trial, rules, asset) != 1:
        return True
    player.cash -= player.card_maintenance * (asset == Asset.INVESTMENT)
    return player.cash >= 0 and (room(player, asset) > 0 or player.trust[asset] == 1)


@kernel
def _end_round(state: State, rules: Rules, player: Seat) -> None:
    """Income, and the likelier result of the mining roll."""
    player.cash = max(0, player.cash + income_of(state, rules, player))
    is_lucky = 2 * lucky_faces(rules, player, player.machines) > rules.die_sides
    player.held[Asset.BITCOIN] += is_lucky & (room(player, Asset.BITCOIN) > 0)


@kernel
def _result(state: State, rules: Rules, player: Seat) -> int:
    return (score(state, rules, player) << _TIE_BITS) + asset_value(state, rules, player)


@kernel
def _majorities(state: State, rules: Rules, player: Seat) -> int:
    points = 0
    for counter in range(MAJORITIES):
        points += majority_points(state, rules, player, counter)
    return points << _TIE_BITS


@kernel
def _lead(finish: _Finish, rules: Rules) -> int:
    trial, best_rival = finish.trial, NOTHING
    player = trial.seats[trial.active]
    player.cash += rules.rest_cash[trial.rested]
    _end_round(trial, rules, player)
    for seat in range(rules.players):
        if seat != trial.active:
            best_rival = max(best_rival, finish.settled[seat] + _majorities(trial, rules, trial.seats[seat]))
    return _result(trial, rules, player) - best_rival
