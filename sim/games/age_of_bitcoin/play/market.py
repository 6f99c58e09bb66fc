"""Prices, the Bitcoin market and global trust."""

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.state import Asset, Market, State
from sim.language.kernels import copy_record, kernel


@kernel
def move_bitcoin_price(market: Market, rules: Rules, steps: int) -> None:
    low, high = rules.bitcoin_price_range[0], rules.bitcoin_price_range[1]
    market.price = max(low, min(high, market.price + steps * rules.price_step))


@kernel
def move_price(state: State, rules: Rules, asset: int, steps: int) -> None:
    if asset == Asset.BITCOIN:
        move_bitcoin_price(state.market, rules, steps)
    else:
        low, high = rules.gold_price_range[0], rules.gold_price_range[1]
        state.gold_price = max(low, min(high, state.gold_price + steps * rules.price_step))


@kernel
def move_global_trust(state: State, rules: Rules, steps: int) -> None:
    if steps > 0 or state.global_trust < rules.locked_from:
        state.global_trust = max(0, min(rules.global_trust_top, state.global_trust + steps))
        state.trust_level = int(rules.trust_level_at[state.global_trust])


@kernel
def take_token(market: Market, rules: Rules) -> None:
    """Take the lowest token from a market that has one."""
    market.tokens -= 1
    if market.tokens == 0:
        move_bitcoin_price(market, rules, rules.market_price_steps)
        market.tokens = min(rules.market_refill, market.supply)
        market.supply -= market.tokens


@kernel
def return_token(market: Market, rules: Rules) -> int:
    """Put a token in the next empty space, and give what it fetches."""
    value = max(0, market.price + rules.seller_fees[market.tokens])
    market.tokens += 1
    if market.tokens == rules.market_size:
        move_bitcoin_price(market, rules, -rules.market_price_steps)
        market.tokens -= rules.market_removal
        market.supply += rules.market_removal
    return value


@kernel
def bitcoin_proceeds(market: Market, rules: Rules, tokens: int) -> int:
    """What so many tokens would fetch, sold or spent one after another."""
    end = market.tokens + tokens
    if end <= rules.market_size and market.price + rules.lowest_seller_fee >= 0:
        return tokens * market.price + rules.seller_fees_before[end] - rules.seller_fees_before[market.tokens]
    trial = Market()
    copy_record(trial, market)
    total = 0
    for _ in range(tokens):
        total += return_token(trial, rules)
    return total
