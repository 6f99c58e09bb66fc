"""The six actions."""

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.moves import Kind
from sim.games.age_of_bitcoin.play.abilities import fire, gain_cash, gain_experience, gain_trust, use_card
from sim.games.age_of_bitcoin.play.crashes import raise_fomo
from sim.games.age_of_bitcoin.play.market import move_global_trust, return_token, take_token
from sim.games.age_of_bitcoin.play.piles import discard, replace
from sim.games.age_of_bitcoin.play.portfolio import (
    add_investment,
    bitcoin_cost,
    gold_cost,
    investment_cost,
    learning_cost,
    machine_cost,
    sell_investment,
)
from sim.games.age_of_bitcoin.ruleset.vocabulary import Trigger
from sim.games.age_of_bitcoin.state import OFF_BOARD, Asset, Cause, Lesson, Market, State
from sim.language.kernels import announce, has, kernel


@kernel
def move_worker(state: State, action: int) -> None:
    player = state.seats[state.active]
    state.workers[player.action] -= 1
    state.workers[action] += 1
    player.action = action


@kernel
def place_worker(state: State, rules: Rules, action: int) -> None:
    player = state.seats[state.active]
    move_worker(state, action)
    player.actions_taken += 1
    state.capped |= player.actions_taken >= rules.action_cap
    state.actions_alone += state.rested == rules.players - 1


@kernel
def rest(state: State, rules: Rules) -> None:
    move_worker(state, OFF_BOARD)
    player = state.seats[state.active]
    player.resting = True
    gain_cash(player, rules.rest_cash[state.rested])
    state.rest_order[state.rested] = state.active
    state.rested += 1
    state.acting &= ~(1 << state.place)
    fire(state, rules, state.active, Trigger.REST, 0)


@kernel
def _answer_purchase(state: State, rules: Rules, asset: int, pieces: int) -> None:
    fire(state, rules, state.active, Trigger.BUY_BITCOIN + asset, pieces)
    if has(state.hooks, Trigger.RIVAL_BUYS_BITCOIN + asset):
        for place in range(rules.players):
            if state.order[place] != state.active:
                fire(state, rules, state.order[place], Trigger.RIVAL_BUYS_BITCOIN + asset, pieces)


@kernel
def _raise_card_fomo(state: State, rules: Rules, track: int) -> None:
    if state.paid_tokens:
        raise_fomo(state, rules, Asset.BITCOIN, 1, Cause.SALE)
        state.paid_tokens = 0
    raise_fomo(state, rules, track, 1, Cause.PURCHASE)


@kernel
def take_tokens(state: State, rules: Rules, market: Market, asset: int, tokens: int) -> int:
    """Returns what they cost the active player. `market` may be a trial copy."""
    player, cost = state.seats[state.active], 0
    if asset == Asset.GOLD:
        return tokens * gold_cost(state, player)
    for _ in range(tokens):
        cost += bitcoin_cost(rules, player, market)
        take_token(market, rules)
    return cost


@kernel
def _buy_tokens(state: State, rules: Rules, asset: int, tokens: int) -> None:
    player, cost = state.seats[state.active], take_tokens(state, rules, state.market, asset, tokens)
    if rules.purchases_raise_global_trust and asset == Asset.BITCOIN:
        move_global_trust(state, rules, 1)
    player.cash -= cost
    player.held[asset] += tokens
    announce("{:seat} buys {} {:asset} for ${}.", state.active, tokens, asset, cost)
    _answer_purchase(state, rules, asset, tokens)
    raise_fomo(state, rules, asset, 1, Cause.PURCHASE)


@kernel
def _part_with_bitcoin(state: State, rules: Rules, tokens: int) -> int:
    state.seats[state.active].held[Asset.BITCOIN] -= tokens
    value = 0
    for _ in range(tokens):
        value += return_token(state.market, rules)
    return value


@kernel
def _sell_tokens(state: State, rules: Rules, asset: int, tokens: int) -> None:
    player = state.seats[state.active]
    if asset == Asset.BITCOIN:
        proceeds = _part_with_bitcoin(state, rules, tokens)
    else:
        player.held[Asset.GOLD] -= tokens
        proceeds = tokens * state.gold_price
    gain_cash(player, proceeds)
    announce("{:seat} sells {} {:asset} for ${}.", state.active, tokens, asset, proceeds)
    fire(state, rules, state.active, Trigger.SELL_BITCOIN + asset, tokens)
    raise_fomo(state, rules, asset, 1, Cause.SALE)


@kernel
def trade_tokens(state: State, rules: Rules, tokens: int) -> None:
    asset = state.seats[state.active].action
    if state.pending == Kind.BUY_BITCOIN or state.pending == Kind.BUY_GOLD:
        _buy_tokens(state, rules, asset, tokens)
    else:
        _sell_tokens(state, rules, asset, tokens)


@kernel
def pending_cost(state: State, rules: Rules) -> int:
    """Of the card that the active player has chosen and not yet paid for."""
    player = state.seats[state.active]
    if state.pending == Kind.LEARN:
        return learning_cost(state, rules, player, state.slot)
    return investment_cost(state, rules, player, state.slot)


@kernel
def pay(state: State, rules: Rules, tokens: int) -> None:
    """Bitcoin first, with no change given, and the rest in cash."""
    cash = max(0, pending_cost(state, rules) - _part_with_bitcoin(state, rules, tokens))
    state.seats[state.active].cash -= cash
    state.paid_tokens = tokens
    if tokens:
        announce("{:seat} pays {} Bitcoin and ${}.", state.active, tokens, cash)


@kernel
def take_investment(state: State, rules: Rules) -> None:
    player, card = state.seats[state.active], state.investments.slots[state.slot]
    replace(state.investments, state.slot)
    # Before the card joins the others, so that it does not answer to its own purchase.
    _answer_purchase(state, rules, Asset.INVESTMENT, 1)
    add_investment(state, rules, player, card)
    if has(rules.cards[card].hooks, Trigger.GAINED):
        use_card(state, rules, state.active, player.held[Asset.INVESTMENT], Trigger.GAINED, 0)
    _raise_card_fomo(state, rules, Asset.INVESTMENT)


@kernel
def sell_card(state: State, rules: Rules, card: int) -> None:
    sell_investment(state, rules, state.active, card, False)
    fire(state, rules, state.active, Trigger.SELL_INVESTMENT, 1)
    raise_fomo(state, rules, Asset.INVESTMENT, 1, Cause.SALE)


@kernel
def learn(state: State, rules: Rules, lesson: int) -> None:
    player, card = state.seats[state.active], state.learning.slots[state.slot]
    steps = rules.learning[card].lessons[lesson]
    if lesson == Lesson.BITCOIN_AND_GLOBAL:
        gain_trust(rules, player, Asset.BITCOIN, steps)
        move_global_trust(state, rules, steps)
    else:
        gain_trust(rules, player, lesson, steps)
    gain_experience(state, rules, player, rules.learning[card].experience)
    announce("{:seat}: {:lesson} +{}, XP +{}.", state.active, lesson, steps, rules.learning[card].experience)
    discard(state.learning.deck, card)
    replace(state.learning, state.slot)
    _answer_purchase(state, rules, Asset.LEARNING, 1)
    _raise_card_fomo(state, rules, Asset.LEARNING)


@kernel
def buy_machine(state: State, rules: Rules) -> None:
    player = state.seats[state.active]
    player.cash -= machine_cost(rules, player)
    player.machines += 1
    _answer_purchase(state, rules, Asset.MACHINE, 1)
