"""Strategies for Age of Bitcoin: one script that values moves in expected final WP, with five sets of weights."""

from sim.interface.strategy import Strategy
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
            "bitcoin": 2.4,
            "bitcoin_trust": 0.9,
            "bitcoin_hope": 3.1,
            "global_trust": 0.08,
            "gold_trust": 0.8,
            "pump": 0.6,
        },
    ),
    Strategy(
        "gold-trader",
        "Builds gold trust, buys low and sells high.",
        play,
        Style,
        {"gold": 2.7, "gold_trust": 1.5, "gold_hope": 3.2, "bitcoin_trust": 0.4, "bitcoin_first": 2, "machines": 1},
    ),
    Strategy(
        "investor",
        "Builds investment trust, and buys income early and WP late.",
        play,
        Style,
        {
            "investments": 1.35,
            "investment_trust": 1.6,
            "head_start": 1.8,
            "bitcoin_trust": 0.45,
            "gold_trust": 0.75,
            "machines": 0.8,
            "machine_set": 1.2,
        },
    ),
    Strategy(
        "miner",
        "Buys every mining machine early and keeps room for what they mine.",
        play,
        Style,
        {
            "machines": 2.8,
            "machine_set": 3.5,
            "mining_room": 0.8,
            "bitcoin_trust": 0.8,
            "bitcoin_trading": 0.5,
            "global_trust": 0.02,
        },
    ),
]
