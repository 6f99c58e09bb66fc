"""Buying and selling tokens, and setting off crashes."""

from typing import Annotated

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.market import bitcoin_proceeds, return_token, take_token
from sim.games.age_of_bitcoin.portfolio import bitcoin_cost, gold_cost
from sim.games.age_of_bitcoin.state import ASSETS, MAX_TRUST, Asset, Kind, Market, Seat, State, room
from sim.kernels import copy_record, kernel
from sim.records import Array, Int64, Record
from strategies.age_of_bitcoin.cards import lucky_faces
from strategies.age_of_bitcoin.outlook import Outlook, crash_chance, majority, purse
from strategies.age_of_bitcoin.ranking import NOTHING, WORST, option_of, rank
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.units import WHOLE, clamp, part, points, quotient, weighted

ANY_AMOUNT = -1
_NO_TRADE = WORST + rank(0, 0, True)


class Deal(Record):
    """What a move gains, and the cash that it costs."""

    gain: Int64
    cost: int
    tokens: int
    gains: Annotated[Array, "i8", (MAX_TRUST + 1,)]  # by the number of tokens traded
    costs: Annotated[Array, "i4", (MAX_TRUST + 1,)]


@kernel
def _holding_worth(outlook: Outlook, asset: int, held: int) -> int:
    return held * outlook.piece[asset] + part(outlook.token_majorities, majority(outlook, asset, held))


@kernel
def full_storage_loss(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, asset: int) -> int:
    """What full storage puts at risk: the token that a crash would force out, and the one that could be mined."""
    fetches = outlook.price[asset] - rules.crash_price_drop * rules.price_step - rules.forced_token_penalty
    loss = clamp(outlook.piece[asset] - fetches * outlook.spare_dollar, 0, outlook.piece[asset])
    forced_out = weighted(style.caution, part(crash_chance(state, rules, asset), loss)) * (seat.trust[asset] > 1)
    if asset == Asset.GOLD:
        return forced_out
    mining_chance = quotient(WHOLE, rules.die_sides) * lucky_faces(rules, seat, seat.machines)
    return forced_out + weighted(style.mining_room, part(mining_chance, outlook.piece[asset]))


@kernel
def _purchase_gain(seat: Seat, outlook: Outlook, asset: int, tokens: int, exposure: int) -> int:
    held = seat.held[asset]
    gain = _holding_worth(outlook, asset, held + tokens) - _holding_worth(outlook, asset, held)
    return gain - exposure * (tokens == room(seat, asset))


@kernel
def _sale_loss(seat: Seat, outlook: Outlook, asset: int, tokens: int, exposure: int) -> int:
    held = seat.held[asset]
    loss = _holding_worth(outlook, asset, held) - _holding_worth(outlook, asset, held - tokens)
    return loss - exposure * (room(seat, asset) == 0)


@kernel
def _net_worth(seat: Seat, outlook: Outlook, gain: int, cost: int) -> int:
    return gain - cost * outlook.spare_dollar + purse(seat, outlook, seat.cash - cost)


@kernel
def proceeds_worth(seat: Seat, outlook: Outlook, proceeds: int, dollar: int) -> int:
    """Beyond its dollars, a sale can cover maintenance or win the cash majority."""
    return proceeds * dollar + purse(seat, outlook, seat.cash + proceeds) - outlook.purse


@kernel
def guess_purchase(
    state: State, rules: Rules, seat: Seat, outlook: Outlook, asset: int, exposure: int
) -> tuple[int, int]:
    """The gain and cost of one token or of as many as can be had, which is enough to choose the action by."""
    price = each = gold_cost(state, seat)
    if asset == Asset.BITCOIN:
        price = bitcoin_cost(rules, seat, state.market)
        deepest = max(0, state.market.tokens - room(seat, asset))
        each = max(0, price + (rules.bitcoin_fees[deepest] - rules.bitcoin_fees[state.market.tokens - 1]) // 2)
    most = max(1, min(room(seat, asset), quotient(seat.cash, max(1, each))))
    one, many = _purchase_gain(seat, outlook, asset, 1, exposure), _purchase_gain(seat, outlook, asset, most, exposure)
    cost = price + (most - 1) * each
    is_more_better = _net_worth(seat, outlook, many, cost) > _net_worth(seat, outlook, one, price)
    return one + is_more_better * (many - one), price + is_more_better * (cost - price)


@kernel
def guess_sale(state: State, rules: Rules, seat: Seat, outlook: Outlook, asset: int, exposure: int) -> int:
    """The gain of selling one token, or all that go before the price drops."""
    dollar, held = cash_in_rate(seat, outlook, asset), seat.held[asset]
    if asset == Asset.BITCOIN:
        first = state.market.price + rules.seller_fees[state.market.tokens]
        held = min(held, rules.market_size - state.market.tokens)
        proceeds = bitcoin_proceeds(state.market, rules, held)
    else:
        first, proceeds = state.gold_price, held * state.gold_price
    one = proceeds_worth(seat, outlook, first, dollar) - _sale_loss(seat, outlook, asset, 1, exposure)
    return max(one, proceeds_worth(seat, outlook, proceeds, dollar) - _sale_loss(seat, outlook, asset, held, exposure))


@kernel
def _plan_purchase(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, asset: int, amounts: int, deal: Deal
) -> None:
    """The best of `amounts`, which holds a bit for each number of tokens on offer."""
    held = seat.held[asset]
    trial = Market()
    copy_record(trial, state.market)
    exposure = full_storage_loss(state, rules, seat, style, outlook, asset)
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
        gain = _purchase_gain(seat, outlook, asset, tokens, exposure)
        if style.pump > 0 and asset == Asset.BITCOIN:
            gain = max(gain, _pumped(state, rules, style, outlook, trial, held, tokens, cost))
        worth = _net_worth(seat, outlook, gain, cost)
        deal.gains[tokens], deal.costs[tokens] = gain, cost
        best = max(best, rank(worth, tokens, amounts >> tokens & 1 != 0))
    deal.tokens = option_of(best)
    deal.gain, deal.cost = deal.gains[deal.tokens], deal.costs[deal.tokens]


@kernel
def _pumped(
    state: State, rules: Rules, style: Style, outlook: Outlook, after: Market, held: int, tokens: int, cost: int
) -> int:
    """The gain of a purchase that is made only to sell everything back, into the market as it is `after`."""
    profit = bitcoin_proceeds(after, rules, held + tokens) - cost - bitcoin_proceeds(state.market, rules, held)
    return cost * outlook.dollar + weighted(style.pump, profit * outlook.dollar) if profit > 0 else NOTHING


@kernel
def _plan_sale(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, asset: int, amounts: int, deal: Deal
) -> None:
    held = seat.held[asset]
    exposure = full_storage_loss(state, rules, seat, style, outlook, asset)
    dollar = cash_in_rate(seat, outlook, asset)
    trial = Market()
    copy_record(trial, state.market)
    best, proceeds = _NO_TRADE, 0
    deal.gains[0] = NOTHING
    for tokens in range(1, held + 1):
        proceeds += state.gold_price if asset == Asset.GOLD else return_token(trial, rules)
        gain = proceeds_worth(seat, outlook, proceeds, dollar) - _sale_loss(seat, outlook, asset, tokens, exposure)
        if style.pump > 0 and asset == Asset.BITCOIN:
            gain += weighted(style.pump, _next_pump(rules, seat, trial, held - tokens) * dollar)
        deal.gains[tokens] = gain
        best = max(best, rank(gain, tokens, amounts >> tokens & 1 != 0))
    deal.tokens = option_of(best)
    deal.gain, deal.cost = deal.gains[deal.tokens], 0


@kernel
def _next_pump(rules: Rules, seat: Seat, market: Market, held: int) -> int:
    """Dollars to expect from a sale that leaves the market small enough to buy out."""
    can_buy_out = market.tokens <= seat.trust[Asset.BITCOIN] - held
    return rules.market_refill * rules.market_price_steps * rules.price_step * can_buy_out // 2


@kernel
def cash_in_rate(seat: Seat, outlook: Outlook, sold: int) -> int:
    """The worth of a dollar raised by a sale. In the last round it is only worth what another asset has room for."""
    if outlook.later:
        return outlook.dollar
    rate = outlook.spare_dollar
    for asset in range(ASSETS):
        price = outlook.price[asset]
        if (asset != sold) & (room(seat, asset) * price > seat.cash):
            rate = max(rate, quotient(part(outlook.cashing_in, outlook.piece[asset]), price))
    return rate


@kernel
def crash_worth(state: State, rules: Rules, style: Style, asset: int) -> int:
    """Of taking an action that sets off the asset's crash, which costs most to those with full storage."""
    if state.fomo[asset] + 1 != rules.fomo_top[asset]:
        return 0
    caught = 0
    for other in range(rules.players):
        caught += (other != state.active) & (room(state.seats[other], asset) == 0)
    return quotient(points(style.spite) * caught, rules.players - 1)


@kernel
def plan_trade(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, kind: int, amounts: int, deal: Deal
) -> None:
    asset = Asset.BITCOIN if kind <= Kind.SELL_BITCOIN else Asset.GOLD
    if kind == Kind.BUY_BITCOIN or kind == Kind.BUY_GOLD:
        _plan_purchase(state, rules, seat, style, outlook, asset, amounts, deal)
    else:
        _plan_sale(state, rules, seat, style, outlook, asset, amounts, deal)


@kernel
def bitcoin_given_up(seat: Seat, outlook: Outlook, tokens: int) -> int:
    return _sale_loss(seat, outlook, Asset.BITCOIN, tokens, 0)
