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
        {"bitcoin": 1.2, "bitcoin_trust": 0.6, "bitcoin_trading": 0.7, "global_trust": 0.08, "spite": 0.5, "pump": 0.5},
    ),
    Strategy(
        "gold-trader",
        "Builds gold trust, buys low and sells high.",
        play,
        Style,
        {"gold": 1.2, "gold_trust": 0.6, "gold_trading": 0.7, "spite": 0.5},
    ),
    Strategy(
        "investor",
        "Builds investment trust, and buys income early and WP late.",
        play,
        Style,
        {"investments": 1.25, "income": 1.2, "investment_trust": 1.0, "bitcoin": 0.85, "gold": 0.85},
    ),
    Strategy(
        "miner",
        "Buys every mining machine early and keeps room for what they mine.",
        play,
        Style,
        {"machines": 2.2, "bitcoin_trust": 0.5, "global_trust": 0.08},
    ),
]
