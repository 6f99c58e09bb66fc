"""The words that abilities are written in."""

from sim.games.skymines.play.rewards import FIRST_DEPOSIT_COUNTER
from sim.games.skymines.state import COMPANY_NAMES, Category, Gain, Perk
from sim.rules.effects import EffectTerm, Term, Vocabulary

CATEGORY_NAMES = ("titanium", "carbon", "minerals", "energy", "scientists")

REWARD_WORDS = Vocabulary(
    effects=[
        EffectTerm("coins", Gain.COINS, "Take coins from the bank", ("CrypCoin",), low=0),
        EffectTerm("helium", Gain.HELIUM, "Advance on the tank track", low=0),
        EffectTerm("research", Gain.RESEARCH, "Research points, spent this turn", ("research points",), low=0),
        EffectTerm("steps", Gain.STEPS, "Steps on company tracks, split freely", low=0),
        *(
            EffectTerm(f"{name} steps", company, f"Steps on the track of {name}", (name,), low=0)
            for company, name in enumerate(COMPANY_NAMES)
        ),
        EffectTerm("first player", Gain.FIRST_PLAYER, "Start the next round", low=1, high=1, counted=False),
        EffectTerm("buy card", Gain.BUY_CARD, "Buy a displayed card with coins", low=1, high=1, counted=False),
        EffectTerm("sell card", Gain.SELL_CARD, "Sell a hand card for its cost plus this", low=0, counted=False),
    ],
    counters=[
        *(Term(name, code, f"Your total of face-up {name}") for code, name in enumerate(CATEGORY_NAMES)),
        *(
            Term(f"{name} deposits", FIRST_DEPOSIT_COUNTER + company, f"Helium deposits in the sectors of {name}")
            for company, name in enumerate(COMPANY_NAMES)
        ),
    ],
)
NEED_WORDS = Vocabulary(
    effects=[
        *(
            EffectTerm(name, code, f"At least this total of face-up {name}", low=1, counted=False)
            for code, name in enumerate(CATEGORY_NAMES)
        ),
        EffectTerm("any resource", Category.ANY_RESOURCE, "At least this total of one resource", low=1, counted=False),
    ]
)
PERK_WORDS = Vocabulary(
    effects=[
        EffectTerm(words, perk, about, low=0, high=9, counted=False)
        for words, perk, about in (
            ("extra titanium", Perk.TITANIUM, "More units in each titanium action"),
            ("extra carbon", Perk.CARBON, "More units in each carbon action"),
            ("extra minerals", Perk.MINERALS, "More units in each minerals action"),
            ("extra energy", Perk.ENERGY, "More energy in each expansion"),
            ("extra research", Perk.RESEARCH, "More points from each research scientist"),
            ("extra helium", Perk.HELIUM, "More helium from each field scientist"),
            ("discount", Perk.DISCOUNT, "Cards cost less, in resources or coins"),
            ("extra marker", Perk.MARKER, "More bonus markers"),
        )
    ]
)
