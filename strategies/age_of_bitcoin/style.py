"""The parameters of the script."""

from sim.strategy import Params, param


class Style(Params):
    thrift: float = param(1.17, 0.3, 2, "Worth of a dollar, as a multiple of the WP that it typically buys")
    early_cash: float = param(0.18, 0, 0.5, "How much more a dollar is worth for each round still to come")
    plenty: float = param(0.41, 0, 0.6, "How much less a dollar is worth with a lot of cash in hand")
    last_cash: float = param(0.51, 0.2, 1.2, "Weight on what else a dollar could buy in the last round")
    cashing_in: float = param(1.01, 0, 2, "Weight on what the proceeds of a sale could buy in the last round")
    least_gain: float = param(0.01, 0, 0.8, "WP that an action must gain to be better than resting")
    patience: float = param(0.42, 0, 1, "WP to give up to stay in the round while the investment action is barred")
    lingering: float = param(0.45, 0, 1, "WP to give up to stay in the round with the price of a card in hand")
    tokens_first: float = param(
        1.29, 0, 3, "WP of priority for buying tokens, which can be sold again within the round"
    )
    cash: float = param(0.84, 0, 2, "Weight on the WP of cash left at the end")
    bitcoin: float = param(1.14, 0, 2, "Weight on the WP of Bitcoin")
    gold: float = param(1.15, 0, 2, "Weight on the WP of gold")
    # The yardstick of the other weights, which would all drift together if it were tuned too.
    investments: float = param(1.15, 0, 2, "Weight on the WP of investments", tunable=False)
    income: float = param(0.74, 0, 2, "Weight on the income of investments")
    resale: float = param(0.71, 0, 2, "Weight on what an early card will sell for beyond its WP")
    head_start: float = param(1.17, 0, 2, "WP for any card that yields something, before the last two rounds")
    upgrade: float = param(0, -1, 1, "WP for selling a card to make room for a better one")
    machines: float = param(1.28, 0, 3, "Weight on what a mining machine yields")
    mining_room: float = param(0.46, 0, 2, "Weight on the mining roll that full Bitcoin storage would waste")
    experience: float = param(1.12, 0, 2, "Weight on the WP that experience yields")
    wages: float = param(1.54, 0, 3, "Weight on the income that experience yields")
    bitcoin_trust: float = param(0.14, 0, 2, "WP for a new Bitcoin space that there is money to fill")
    gold_trust: float = param(0.12, 0, 2, "WP for a new gold space that there is money to fill")
    investment_trust: float = param(0.72, 0, 2, "WP for a new investment space that there is money to fill")
    card_budget: float = param(0.94, 0.3, 2, "Share of the money to come that is expected to go on investments")
    global_trust: float = param(0.01, 0, 0.3, "WP for a step of global trust, per Bitcoin more than the rivals hold")
    majorities: float = param(1.07, 0, 2, "Weight on the majorities")
    early_majorities: float = param(0.38, 0, 1.5, "How much of that weight tokens carry before the last round")
    bitcoin_trading: float = param(0.54, 0, 1, "How far Bitcoin is valued by its coming price rather than its WP")
    gold_trading: float = param(0.64, 0, 1, "How far gold is valued by its coming price rather than its WP")
    caution: float = param(1.71, 0, 3, "Weight on the token that a coming crash would force out of full storage")
    upkeep: float = param(0.74, 0, 2, "WP for keeping the cash for maintenance when an investment crash is due")
    spite: float = param(0.36, 0, 2, "WP for setting off a crash while the rivals' storage is full")
    # Not tuned, since any weight above 0 makes the script price every amount of Bitcoin, which is slow.
    pump: float = param(
        0, 0, 1.5, "Weight on the profit of buying out the Bitcoin market and selling straight back", tunable=False
    )
