"""Strategies for Age of Bitcoin: one script that values moves in expected final WP, with five sets of weights."""

from sim.strategy import Strategy
from strategies.age_of_bitcoin.script import play
from strategies.age_of_bitcoin.style import Style

STRATEGIES = [
    Strategy("balanced", "Takes whatever adds the most expected WP for its character.", play, Style),
    Strategy(
        "bitcoin-trader",
        "Builds Bitcoin trust, buys low, sells high and pushes global trust.",
        play,
        Style,
        {
            "bitcoin": 1.4,
            "bitcoin_trust": 0.4,
            "bitcoin_trading": 0.85,
            "global_trust": 0.07,
            "mining_room": 0.2,
            "gold": 1.0,
            "pump": 0.6,
        },
    ),
    Strategy(
        "gold-trader",
        "Builds gold trust, buys low and sells high.",
        play,
        Style,
        {
            "gold": 1.35,
            "gold_trust": 0.45,
            "gold_trading": 0.8,
            "investment_trust": 0.6,
            "bitcoin": 0.9,
            "bitcoin_trading": 0.4,
        },
    ),
    Strategy(
        "investor",
        "Builds investment trust, and buys income early and WP late.",
        play,
        Style,
        {"investments": 1.35, "income": 0.9, "investment_trust": 1.0, "bitcoin": 0.95, "gold": 0.95, "machines": 0.8},
    ),
    Strategy(
        "miner",
        "Buys every mining machine early and keeps room for what they mine.",
        play,
        Style,
        {
            "machines": 2.2,
            "mining_room": 0.8,
            "bitcoin": 0.9,
            "bitcoin_trading": 0.35,
            "bitcoin_trust": 0.25,
            "global_trust": 0.02,
        },
    ),
]
