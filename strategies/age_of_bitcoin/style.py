"""The parameters of the script."""

from sim.strategy import Params, param


class Style(Params):
    thrift: float = param(1.0, 0.3, 2, "Worth of a dollar, as a multiple of the WP that it typically buys")
    early_cash: float = param(0.18, 0, 0.5, "How much more a dollar is worth for each round still to come")
    plenty: float = param(0.29, 0, 0.6, "How much less a dollar is worth with a lot of cash in hand")
    least_gain: float = param(0.02, 0, 0.8, "WP that an action must gain to be better than resting")
    cash: float = param(0.75, 0, 2, "Weight on the WP of cash left at the end")
    bitcoin: float = param(0.85, 0, 2, "Weight on the WP of Bitcoin")
    gold: float = param(0.95, 0, 2, "Weight on the WP of gold")
    investments: float = param(1.05, 0, 2, "Weight on the WP of investments")
    income: float = param(1.2, 0, 2, "Weight on the income of investments")
    resale: float = param(0.55, 0, 2, "Weight on what an early card will sell for beyond its WP")
    upgrade: float = param(-0.1, -1, 1, "WP for selling a card to make room for a better one")
    machines: float = param(1.25, 0, 3, "Weight on what a mining machine yields")
    experience: float = param(1.1, 0, 2, "Weight on what experience yields")
    bitcoin_trust: float = param(0.22, 0, 2, "WP for a new Bitcoin space that there is money to fill")
    gold_trust: float = param(0.33, 0, 2, "WP for a new gold space that there is money to fill")
    investment_trust: float = param(0.8, 0, 2, "WP for a new investment space that there is money to fill")
    global_trust: float = param(0.04, 0, 0.3, "WP for a step of global trust, per Bitcoin more than the rivals hold")
    majorities: float = param(1.1, 0, 2, "Weight on the majorities")
    bitcoin_trading: float = param(0.48, 0, 1, "How far Bitcoin is valued by its coming price rather than its WP")
    gold_trading: float = param(0.72, 0, 1, "How far gold is valued by its coming price rather than its WP")
    caution: float = param(1.4, 0, 3, "Weight on the token that a coming crash would force out of full storage")
    upkeep: float = param(0.7, 0, 2, "WP for keeping the cash for maintenance when an investment crash is due")
    spite: float = param(0.55, 0, 2, "WP for setting off a crash while the rivals' storage is full")
    # Not tuned, since any weight above 0 makes the script price every amount of Bitcoin, which is slow.
    pump: float = param(
        0, 0, 1.5, "Weight on the profit of buying out the Bitcoin market and selling straight back", tunable=False
    )
