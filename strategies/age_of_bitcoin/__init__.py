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
        {"bitcoin": 1.1, "bitcoin_trust": 0.55, "bitcoin_trading": 0.7, "global_trust": 0.05, "gold": 0.8, "pump": 0.6},
    ),
    Strategy(
        "gold-trader",
        "Builds gold trust, buys low and sells high.",
        play,
        Style,
        {"gold": 1.15, "gold_trust": 0.6, "gold_trading": 0.85, "investment_trust": 0.6},
    ),
    Strategy(
        "investor",
        "Builds investment trust, and buys income early and WP late.",
        play,
        Style,
        {"investments": 1.25, "income": 1.3, "investment_trust": 1.1, "bitcoin": 0.7, "gold": 0.75, "machines": 0.8},
    ),
    Strategy(
        "miner",
        "Buys every mining machine early and keeps room for what they mine.",
        play,
        Style,
        {"machines": 2.2, "bitcoin_trust": 0.35, "global_trust": 0.05},
    ),
]
