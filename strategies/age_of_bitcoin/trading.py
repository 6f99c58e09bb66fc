"""Buying and selling tokens, and setting off crashes."""

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.moves import Kind
from sim.games.age_of_bitcoin.play.market import bitcoin_proceeds, return_token, take_token
from sim.games.age_of_bitcoin.play.portfolio import bitcoin_cost, gold_cost
from sim.games.age_of_bitcoin.state import Asset, Market, Seat, State, room
from sim.language.kernels import copy_record, kernel
from strategies.age_of_bitcoin.outlook import Outlook, cash_worth, crash_chance_after_trading, majority
from strategies.age_of_bitcoin.ranking import LAST_RESORT, NOTHING, rank
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.units import WHOLE, part, points, quotient, weighted
from strategies.age_of_bitcoin.worth import lucky_faces

ANY_AMOUNT = -1
_NO_TRADE = LAST_RESORT + rank(0, 0, True)


@kernel
def _holding_worth(outlook: Outlook, asset: int, held: int) -> int:
    weight = outlook.token_majorities
    return held * outlook.piece[asset] + (part(weight, majority(outlook, asset, held)) if weight else 0)


@kernel
def full_storage_loss(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, asset: int) -> int:
    """What full storage puts at risk: the token that a crash would force out, and the one that could be mined."""
    fetches = outlook.price[asset] - rules.crash_price_drop * rules.price_step - rules.forced_token_penalty
    loss = max(0, outlook.piece[asset] - max(0, fetches) * outlook.dollar)
    chance = crash_chance_after_trading(state, rules, asset) * (player.trust[asset] > 1)
    forced_out = weighted(style.caution, part(chance, loss))
    if asset == Asset.GOLD:
        return forced_out
    mining_chance = quotient(WHOLE, rules.die_sides) * lucky_faces(rules, player, player.machines)
    return forced_out + weighted(style.mining_room, part(mining_chance, outlook.piece[asset]))


@kernel
def best_purchase(
    state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, asset: int, risk: int, amounts: int
) -> int:
    """The `rank` of the best of `amounts`, which has a bit for each number of tokens. `risk` is of full storage."""
    held, spaces = player.held[asset], room(player, asset)
    trial = Market()
    copy_record(trial, state.market)
    best, cost, before = _NO_TRADE, 0, _holding_worth(outlook, asset, held)
    for tokens in range(1, spaces + 1):
        if asset == Asset.GOLD:
            cost += gold_cost(state, player)
        elif trial.tokens > 0:
            cost += bitcoin_cost(rules, player, trial)
            take_token(trial, rules)
        else:
            break
        if cost > player.cash:
            break
        gain = _holding_worth(outlook, asset, held + tokens) - before - risk * (tokens == spaces)
        gain += cash_worth(player, outlook, -cost)
        if style.pump > 0 and asset == Asset.BITCOIN:
            gain = max(gain, _pumped(state, rules, style, outlook, trial, held, tokens, cost))
        best = max(best, rank(gain, tokens, amounts >> tokens & 1 != 0))
    return best


@kernel
def _pumped(
    state: State, rules: Rules, style: Style, outlook: Outlook, after: Market, held: int, tokens: int, cost: int
) -> int:
    """The gain of a purchase that is made only to sell everything back, into the market as it is `after`."""
    profit = bitcoin_proceeds(after, rules, held + tokens) - cost - bitcoin_proceeds(state.market, rules, held)
    return weighted(style.pump, profit * outlook.late_dollar) if profit > 0 else NOTHING


@kernel
def best_sale(
    state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, asset: int, risk: int, amounts: int
) -> int:
    held = player.held[asset]
    trial = Market()
    copy_record(trial, state.market)
    best, proceeds, before = _NO_TRADE, 0, _holding_worth(outlook, asset, held) - risk * (room(player, asset) == 0)
    for tokens in range(1, held + 1):
        proceeds += state.gold_price if asset == Asset.GOLD else return_token(trial, rules)
        gain = _holding_worth(outlook, asset, held - tokens) - before + cash_worth(player, outlook, proceeds)
        if style.pump > 0 and asset == Asset.BITCOIN:
            gain += weighted(style.pump, _next_pump(rules, player, trial, held - tokens) * outlook.late_dollar)
        best = max(best, rank(gain, tokens, amounts >> tokens & 1 != 0))
    return best


@kernel
def _next_pump(rules: Rules, player: Seat, market: Market, held: int) -> int:
    """Dollars to expect from a sale that leaves the market small enough to buy out."""
    can_buy_out = market.tokens <= player.trust[Asset.BITCOIN] - held
    return rules.market_refill * rules.market_price_steps * rules.price_step * can_buy_out // 2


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
def best_trade(
    state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, kind: int, amounts: int
) -> int:
    asset = Asset.BITCOIN if kind <= Kind.SELL_BITCOIN else Asset.GOLD
    risk = full_storage_loss(state, rules, player, style, outlook, asset)
    if kind == Kind.BUY_BITCOIN or kind == Kind.BUY_GOLD:
        return best_purchase(state, rules, player, style, outlook, asset, risk, amounts)
    return best_sale(state, rules, player, style, outlook, asset, risk, amounts)


@kernel
def bitcoin_given_up(player: Seat, outlook: Outlook, tokens: int) -> int:
    held = player.held[Asset.BITCOIN]
    return _holding_worth(outlook, Asset.BITCOIN, held) - _holding_worth(outlook, Asset.BITCOIN, held - tokens)
