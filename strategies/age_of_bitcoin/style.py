"""The parameters of the script."""

from sim.interface.strategy import Params, param


class Style(Params):
    thrift: float = param(1.5, 0.3, 2.5, "Worth of a dollar, as a multiple of the WP that it typically buys")
    early_cash: float = param(0.49, 0, 1, "How much more a dollar is worth for each round still to come")
    cash: float = param(3.3, 0, 5, "Worth of a dollar in the last round, as a multiple of its WP at the end")
    saving: float = param(0.41, 0, 1, "Weight on having the cash for an investment")
    early_wish: float = param(0.3, 0, 3, "WP by which such an investment is expected to beat its price")
    last_wish: float = param(1.5, 0, 5, "The same in the last round")
    hoarding: float = param(0.37, 0, 1, "The same for each further free investment space, in the last round")

    eagerness: float = param(1.3, 0, 1.5, "Weight on waiting in the round for an investment that is barred for now")
    holding_on: float = param(1.1, 0, 3, "The same for a sale of tokens")
    lingering: float = param(1.1, 0, 2, "WP to give up to stay in the round, for each token market yet to crash")
    company: float = param(1.4, 0, 4, "WP to give up not to be the first to rest")
    patience: float = param(16, 0, 20, "Actions in a round after which it waits no more")

    tokens_first: float = param(6.7, 0, 10, "WP of priority for buying tokens, which can be sold again")
    bitcoin_first: float = param(4.2, -1, 9, "Further priority for buying Bitcoin")
    selling_first: float = param(3.6, -1, 5, "WP of priority for selling tokens")
    learning_first: float = param(3.5, -1, 7, "WP of priority for learning, before the last round")
    urgency: float = param(2, 0, 4, "Priority for an investment or a learning card, as a share of its gain")

    bitcoin: float = param(2.1, 0, 4, "Weight on the WP of Bitcoin")
    gold: float = param(2.2, 0, 4, "Weight on the WP of gold")
    bitcoin_trading: float = param(0.67, 0, 1, "How far Bitcoin is valued by its coming price rather than its WP")
    gold_trading: float = param(0.64, 0, 1, "How far gold is valued by its coming price rather than its WP")
    last_trading: float = param(3.6, 0, 5, "Weight on coming price moves in the last round")
    bitcoin_hope: float = param(2.5, -3, 6, "Dollars that Bitcoin is expected to gain in any case")
    gold_hope: float = param(2.8, -3, 6, "Dollars that gold is expected to gain in any case")
    bitcoin_rise: float = param(0.61, 0, 3, "Weight on the price icons ahead on the Bitcoin track")
    gold_rise: float = param(1.8, 0, 4, "Weight on the price icons ahead on the gold track")
    bitcoin_fear: float = param(1.8, 0, 6, "Weight on the price drop of a coming Bitcoin crash")
    gold_fear: float = param(6, 0, 12, "Weight on the price drop of a coming gold crash")
    bitcoin_rebound: float = param(1.5, -1, 6, "Dollars that Bitcoin is expected to regain after its crash")
    gold_rebound: float = param(1.1, -1, 6, "Dollars that gold is expected to regain after its crash")
    safe_haven: float = param(2, 0, 7, "Weight on what coming Bitcoin and investment crashes add to gold")
    glut: float = param(0.2, 0, 0.6, "Dollars off a coming price for each token of the rival who holds most")

    # The yardstick of the other weights, which would all drift together if it were tuned too.
    investments: float = param(1.15, 0, 2, "Weight on the WP of investments", tunable=False)
    prizes: float = param(0.46, 0, 3, "Further weight on the WP that a card has beyond a typical Era II card")
    income: float = param(1.3, 0, 3, "Weight on the income of investments")
    bonuses: float = param(1.2, 0, 2.5, "Weight on the WP of abilities, against printed WP")
    abilities: float = param(1.5, 0, 4, "Weight on what abilities give other than WP and income")
    tags: float = param(1.3, 0, 4, "Weight on what a card's tags will add to Era II cards")
    maintenance: float = param(0.45, 0, 1.5, "How often in a round maintenance is expected to be due")
    resale: float = param(0.24, 0, 3, "Weight on what an early card will sell for beyond its WP")
    head_start: float = param(1.2, 0, 3, "WP for any card that yields something, before the last two rounds")
    late_start: float = param(1.9, -1, 3, "The same in the last round but one")
    last_start: float = param(0.78, -1, 3, "The same in the last round")
    upgrade: float = param(1.3, -2, 4, "WP for selling a card to make room for a better one")
    machines: float = param(1.5, 0, 3, "Weight on what a mining machine yields")
    machine_set: float = param(1.8, 0, 4, "Weight on the WP for owning every machine")
    mining_room: float = param(0.35, 0, 2, "Weight on the mining roll that full Bitcoin storage would waste")

    experience: float = param(1.1, 0, 2, "Weight on the WP that experience yields")
    wages: float = param(1.3, 0, 3, "Weight on the income that experience yields")
    bitcoin_trust: float = param(0.63, 0, 2, "WP for a new Bitcoin space that there is money to fill")
    gold_trust: float = param(0.94, 0, 2, "WP for a new gold space that there is money to fill")
    investment_trust: float = param(1.2, 0, 2, "WP for a new investment space that there is money to fill")
    late_trust: float = param(0.61, 0, 1.5, "Weight on those three in the last round but one")
    last_space: float = param(1.1, 0, 3, "WP for a new investment space in the last round")
    card_budget: float = param(0.84, 0.3, 2, "Share of the money to come that is expected to go on investments")
    global_trust: float = param(0.01, 0, 0.3, "WP for a step of global trust, per Bitcoin more than the rivals hold")

    majorities: float = param(0.89, 0, 2.5, "Weight on the majorities")
    # Not tuned, since any weight above 0 slows every trade.
    early_majorities: float = param(
        0, 0, 1.5, "How much of that weight tokens carry before the last round", tunable=False
    )
    caution: float = param(3, 0, 4, "Weight on the token that a coming crash would force out of full storage")
    card_caution: float = param(2.4, 0, 5, "WP for the card that a crash would force out; double in the last round")
    upkeep: float = param(1.8, 0, 3, "WP for keeping the cash for maintenance when an investment crash is due")
    spite: float = param(0.94, 0, 3, "WP for setting off a crash while the rivals' storage is full")
    # Not tuned, since the pump is a fault of a rule set, which `exploit` is there to find.
    pump: float = param(
        0, 0, 1.5, "Weight on the profit of buying out the Bitcoin market and selling straight back", tunable=False
    )
