"""The words that abilities are written in."""

from typing import Any

from sim.games.skymines.play.rewards import FIRST_DEPOSIT_COUNTER
from sim.games.skymines.state import COMPANY_NAMES, Category, Gain, Perk
from sim.rules.effects import STEP, EffectTerm, Term, Vocabulary
from sim.rules.wording.english import as_pattern, discount_phrases

CATEGORY_NAMES = ("titanium", "carbon", "minerals", "energy", "scientists")


def _plain(words: str, code: int, about: str, *phrases: str, **more: Any) -> EffectTerm:
    return EffectTerm(words, code, about, counted=False, phrases=phrases, owned=False, **more)


def _units(name: str) -> str:
    return f"[(unit|point) of] [face up] {name} [unit|card] [face up|showing]"


_STEPS = ("[advance|move|take|gain] [total of] # step (on|along) [any] company track [of choice]",)
_SALE = "sell (card [from hand]|hand card) for [its] cost (plus|+) # [coin|crypcoin]"

REWARD_WORDS = Vocabulary(
    effects=[
        EffectTerm("coins", Gain.COINS, "Take coins from the bank", ("CrypCoin",), low=0),
        EffectTerm("helium", Gain.HELIUM, "Advance on the tank track", ("tank", "helium tank"), low=0, unit=STEP),
        EffectTerm("research", Gain.RESEARCH, "Research points, spent this turn", ("research points",), low=0),
        EffectTerm(
            "steps",
            Gain.STEPS,
            "Steps on company tracks, split freely",
            ("company steps",),
            low=0,
            unit=STEP,
            phrases=_STEPS,
            reminders=("(split|divided) [them] (freely|as you (like|wish|choose))",),
        ),
        *(
            EffectTerm(f"{name} steps", company, f"Steps on the track of {name}", (name,), low=0, unit=STEP)
            for company, name in enumerate(COMPANY_NAMES)
        ),
        _plain(
            "first player",
            Gain.FIRST_PLAYER,
            "Start the next round",
            "((become|be|take) (first|start|starting) player [marker|token]|(go|start) first) [next round]",
            "start next round",
            low=1,
            high=1,
            is_key_word=True,
        ),
        _plain(
            "buy card",
            Gain.BUY_CARD,
            "Buy a displayed card with coins",
            "buy [one] [displayed] card [from display] [([paying] with|using|for) (coin|crypcoin)]",
            low=1,
            high=1,
            optional=True,
            deferred=True,
            is_key_word=True,
        ),
        _plain(
            "sell card",
            Gain.SELL_CARD,
            "Sell a hand card for its cost plus this",
            _SALE,
            low=0,
            optional=True,
            is_key_word=True,
        ),
    ],
    counters=[
        *(
            Term(name, code, f"Your total of face-up {name}", phrases=(_units(name),))
            for code, name in enumerate(CATEGORY_NAMES)
        ),
        *(
            Term(
                f"{name} deposits",
                FIRST_DEPOSIT_COUNTER + company,
                f"Helium deposits in the sectors of {name}",
                phrases=(f"[helium] deposit in [sector of] {as_pattern(name)} [sector]",),
            )
            for company, name in enumerate(COMPANY_NAMES)
        ),
    ],
    changes={},
)
_NEEDS = "[require|need|have|must have] [at least]"
NEED_WORDS = Vocabulary(
    effects=[
        *(
            _plain(name, code, f"At least this total of face-up {name}", f"{_NEEDS} # [or more] {_units(name)}", low=1)
            for code, name in enumerate(CATEGORY_NAMES)
        ),
        _plain(
            "any resource",
            Category.ANY_RESOURCE,
            "At least this total of one resource",
            f"{_NEEDS} # [or more] [unit] of (any [one|single]|one|single) resource [face up]",
            low=1,
        ),
    ]
)


def _extra(name: str, perk: Perk, about: str, source: str) -> EffectTerm:
    more = f"# ([unit of] {name} [point|unit]|unit)"
    phrases = (
        f"[each [of]] {source} (give|yield|provide|produce|has|gain) [you] {more}",
        f"when you (take|use|make) {source} [you] (have|gain) {more}",
        f"[gain] {more} (in|on|from|with|per|for) [each] {source}",
    )
    return _plain(f"extra {name}", perk, about, *phrases, low=0, high=9)


PERK_WORDS = Vocabulary(
    effects=[
        *(
            _extra(name, perk, f"More units in each {name} action", f"{name} action")
            for name, perk in (("titanium", Perk.TITANIUM), ("carbon", Perk.CARBON), ("minerals", Perk.MINERALS))
        ),
        _extra("energy", Perk.ENERGY, "More energy in each expansion", "expansion [action]"),
        _extra("research", Perk.RESEARCH, "More points from each research scientist", "research scientist"),
        _extra("helium", Perk.HELIUM, "More helium from each field scientist", "field scientist"),
        _plain(
            "discount",
            Perk.DISCOUNT,
            "Cards cost less, in resources or coins",
            *discount_phrases("card"),
            low=0,
            high=9,
        ),
        _plain("extra marker", Perk.MARKER, "More bonus markers", "(gain|have|take) # [bonus] marker", low=0, high=9),
    ]
)
