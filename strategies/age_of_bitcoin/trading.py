"""Buying and selling tokens, and setting off crashes."""

from typing import Annotated

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.market import bitcoin_proceeds, return_token, take_token
from sim.games.age_of_bitcoin.portfolio import bitcoin_cost, gold_cost
from sim.games.age_of_bitcoin.state import ASSETS, MAX_TRUST, Asset, Market, Seat, State, room
from sim.kernels import copy_record, kernel
from sim.records import Array, Record
from strategies.age_of_bitcoin.outlook import Outlook, clamp, crash_chance, majority, purse
from strategies.age_of_bitcoin.ranking import NOTHING, WORST, option_of, rank
from strategies.age_of_bitcoin.style import Style

ANY_AMOUNT = -1
_NO_TRADE = WORST + rank(0.0, 0, True)


class Deal(Record):
    """What a move gains in WP, and the cash that it costs."""

    gain: float
    cost: int
    tokens: int
    gains: Annotated[Array, "f8", (MAX_TRUST + 1,)]  # by the number of tokens traded
    costs: Annotated[Array, "i4", (MAX_TRUST + 1,)]


@kernel
def _holding_worth(outlook: Outlook, asset: int, held: int) -> float:
    return held * outlook.token[asset] + majority(outlook, asset, held)


@kernel
def _exposure(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, asset: int) -> float:
    """The WP that a crash threatens while storage is full."""
    fetches = outlook.price[asset] - rules.crash_price_drop * rules.price_step - rules.forced_token_penalty
    loss = clamp(outlook.token[asset] - fetches * outlook.spare_dollar, 0.0, outlook.token[asset])
    return style.caution * crash_chance(state, rules, asset) * loss * (seat.trust[asset] > 1)


@kernel
def plan_purchase(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, asset: int, amounts: int, deal: Deal
) -> None:
    """The best of `amounts`, which holds a bit for each number of tokens on offer."""
    held = seat.held[asset]
    before = _holding_worth(outlook, asset, held)
    trial = Market()
    copy_record(trial, state.market)
    exposure = _exposure(state, rules, seat, style, outlook, asset)
    best, cost = _NO_TRADE, 0
    deal.gains[0] = NOTHING
    for tokens in range(1, room(seat, asset) + 1):
        if asset == Asset.GOLD:
            cost += gold_cost(state, seat)
        elif trial.tokens > 0:
            cost += bitcoin_cost(rules, seat, trial)
            take_token(trial, rules)
        else:
            break
        if cost > seat.cash:
            break
        gain = _holding_worth(outlook, asset, held + tokens) - before
        gain -= exposure * (held + tokens == seat.trust[asset])
        if style.pump > 0 and asset == Asset.BITCOIN:
            gain = max(gain, _pumped(state, rules, style, outlook, trial, held, tokens, cost))
        worth = gain - cost * outlook.spare_dollar + purse(seat, outlook, seat.cash - cost)
        deal.gains[tokens], deal.costs[tokens] = gain, cost
        best = max(best, rank(worth, tokens, amounts >> tokens & 1 != 0))
    deal.tokens = option_of(best)
    deal.gain, deal.cost = deal.gains[deal.tokens], deal.costs[deal.tokens]


@kernel
def _pumped(
    state: State, rules: Rules, style: Style, outlook: Outlook, after: Market, held: int, tokens: int, cost: int
) -> float:
    """The gain of a purchase that is made only to sell everything back, into the market as it is `after`."""
    profit = bitcoin_proceeds(after, rules, held + tokens) - cost - bitcoin_proceeds(state.market, rules, held)
    return (cost + style.pump * profit) * outlook.dollar if profit > 0 else NOTHING


@kernel
def plan_sale(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, asset: int, amounts: int, deal: Deal
) -> None:
    held = seat.held[asset]
    before = _holding_worth(outlook, asset, held)
    before -= _exposure(state, rules, seat, style, outlook, asset) * (room(seat, asset) == 0)
    dollar = cash_in_rate(rules, seat, outlook, asset)
    trial = Market()
    copy_record(trial, state.market)
    best, proceeds = _NO_TRADE, 0
    deal.gains[0] = NOTHING
    for tokens in range(1, held + 1):
        proceeds += state.gold_price if asset == Asset.GOLD else return_token(trial, rules)
        gain = _holding_worth(outlook, asset, held - tokens) - before + proceeds * dollar
        if style.pump > 0 and asset == Asset.BITCOIN:
            gain += style.pump * _next_pump(rules, seat, trial, held - tokens) * dollar
        deal.gains[tokens] = gain
        best = max(best, rank(gain, tokens, amounts >> tokens & 1 != 0))
    deal.tokens = option_of(best)
    deal.gain, deal.cost = deal.gains[deal.tokens], 0


@kernel
def _next_pump(rules: Rules, seat: Seat, market: Market, held: int) -> float:
    """Dollars to expect from a sale that leaves the market small enough to buy out."""
    can_buy_out = market.tokens <= seat.trust[Asset.BITCOIN] - held
    return 0.5 * rules.market_refill * rules.market_price_steps * rules.price_step * can_buy_out


@kernel
def cash_in_rate(rules: Rules, seat: Seat, outlook: Outlook, sold: int) -> float:
    """WP for a dollar raised by a sale. In the last round it is only worth what another asset has room for."""
    if outlook.later:
        return outlook.dollar
    rate = outlook.spare_dollar
    for asset in range(ASSETS):
        price = outlook.price[asset]
        if asset != sold and room(seat, asset) * price > seat.cash:
            points = rules.typical_points if asset == Asset.INVESTMENT else outlook.token[asset]
            rate = max(rate, 0.85 * points / price)
    return rate


@kernel
def crash_worth(state: State, rules: Rules, style: Style, asset: int) -> float:
    """Of taking an action that sets off the asset's crash, which costs most to those with full storage."""
    if state.fomo[asset] + 1 != rules.fomo_top[asset]:
        return 0.0
    caught = 0
    for other in range(rules.players):
        caught += other != state.active and room(state.seats[other], asset) == 0
    return style.spite * caught / (rules.players - 1)
