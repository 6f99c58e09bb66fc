"""The words that abilities and news are written in."""

from collections.abc import Iterator
from enum import IntEnum

from sim.games.age_of_bitcoin.state import MAX_TAGS, MAX_TRUST
from sim.rules.effects import EffectTerm, Term, Vocabulary
from sim.rules.ruleset import RuleSet


class Trigger(IntEnum):
    """The runs for buying, selling, rivals and crashes are each in the order of `Asset`."""

    ALWAYS = 0
    INCOME = 1
    GAME_END = 2
    GAINED = 3
    REST = 4
    MINE = 5
    BUY_BITCOIN = 6
    BUY_GOLD = 7
    BUY_INVESTMENT = 8
    LEARN = 9
    BUY_MACHINE = 10
    SELL_BITCOIN = 11
    SELL_GOLD = 12
    SELL_INVESTMENT = 13
    RIVAL_BUYS_BITCOIN = 14
    RIVAL_BUYS_GOLD = 15
    RIVAL_BUYS_INVESTMENT = 16
    RIVAL_LEARNS = 17
    RIVAL_BUYS_MACHINE = 18
    BITCOIN_CRASH = 19
    GOLD_CRASH = 20
    INVESTMENT_CRASH = 21
    LEARNING_CRASH = 22
    ANY_CRASH = 23


class Gain(IntEnum):
    """Effects that happen at a trigger. Tokens, trusts and FOMO tracks are in the order of `Asset`."""

    POINTS = 0
    CASH = 1
    BITCOIN = 2
    GOLD = 3
    BITCOIN_TRUST = 4
    GOLD_TRUST = 5
    INVESTMENT_TRUST = 6
    EXPERIENCE = 7
    GLOBAL_TRUST = 8
    BITCOIN_PRICE = 9
    GOLD_PRICE = 10
    BITCOIN_FOMO = 11
    GOLD_FOMO = 12
    INVESTMENT_FOMO = 13
    LEARNING_FOMO = 14


class Perk(IntEnum):
    """Effects that always apply. Discounts and kept trusts are in the order of `Asset`."""

    BITCOIN_DISCOUNT = 0
    GOLD_DISCOUNT = 1
    INVESTMENT_DISCOUNT = 2
    LEARNING_DISCOUNT = 3
    MACHINE_DISCOUNT = 4
    KEEP_BITCOIN_TRUST = 5
    KEEP_GOLD_TRUST = 6
    KEEP_INVESTMENT_TRUST = 7
    NO_BITCOIN_FEES = 8
    MINING_ROLL = 9
    MAINTENANCE_DISCOUNT = 10
    TAG_DISCOUNT = 11  # plus the tag


class Count(IntEnum):
    BITCOIN = 0
    GOLD = 1
    INVESTMENTS = 2
    CASH = 3
    MACHINES = 4
    MOST_BITCOIN = 5  # these five are in the order of the first five
    MOST_GOLD = 6
    MOST_INVESTMENTS = 7
    MOST_CASH = 8
    MOST_MACHINES = 9
    BITCOIN_TRUST = 10
    GOLD_TRUST = 11
    INVESTMENT_TRUST = 12
    LEVEL = 13
    GLOBAL_TRUST = 14
    DIFFERENT_TAGS = 15
    TRADED = 16
    ROUND = 17
    BITCOIN_PRICE = 18
    GOLD_PRICE = 19
    TAG = 20  # plus the tag


VARYING_PERK = len(Trigger)
"""The hook of a perk that counts something other than the level, and so has to be read afresh."""
LEVEL_PERK = VARYING_PERK + 1
"""The hook of a perk that changes with the level."""

_STORED = ("Bitcoin", "gold", "investment")
_BOUGHT = ("Bitcoin", "gold", "an investment", "a learning card", "a machine")
_GBT = ("GBT", "global Bitcoin trust")
_EVENTS = tuple(range(Trigger.REST, len(Trigger)))
_ONE_OFF = (Trigger.GAINED, Trigger.INCOME, *_EVENTS)


def _triggers() -> Iterator[Term]:
    yield Term("always", Trigger.ALWAYS, "While you have the card")
    yield Term("income", Trigger.INCOME, "In each income step", ("each round", "at the end of each round"))
    yield Term("end of game", Trigger.GAME_END, "In final scoring", ("end", "game end", "at the end of the game"))
    yield Term("when bought", Trigger.GAINED, "Once; for a character, at set-up", ("buy this card", "setup", "now"))
    yield Term("when you rest", Trigger.REST, "After your Rest action", ("rest",))
    yield Term("when you mine", Trigger.MINE, "When your roll gives a token", ("mine", "mine a Bitcoin"))
    for asset, thing in enumerate(_BOUGHT):
        spellings = [f"{thing}{tail}" for tail in ("", " card", " tokens")]
        own = (*(f"buy {words}" for words in spellings), *(["learn"] if "learning" in thing else []))
        rivals = tuple(f"{who} buys {words}" for who in ("a rival", "another player") for words in spellings)
        yield Term(f"when you buy {thing}", Trigger.BUY_BITCOIN + asset, "Once for the action", own)
        yield Term(f"when a rival buys {thing}", Trigger.RIVAL_BUYS_BITCOIN + asset, "Once for the action", rivals)
        if asset < len(_STORED):
            sales = tuple(f"sell {words}" for words in spellings)
            yield Term(f"when you sell {thing}", Trigger.SELL_BITCOIN + asset, "Not for a forced sale", sales)
    for track, name in enumerate((*_STORED, "learning")):
        aliases = (f"{name} crashes", f"{name}s crash", f"{name} crash")
        yield Term(f"in a {name} crash".replace("a inv", "an inv"), Trigger.BITCOIN_CRASH + track, "First", aliases)
    yield Term("in any crash", Trigger.ANY_CRASH, "First", ("any crash", "anything crashes", "a bubble crashes"))


def _gains(triggers: tuple[int, ...]) -> Iterator[EffectTerm]:
    """Those that news and abilities share."""

    def term(words: str, code: int, about: str, *aliases: str, low: int = 0) -> EffectTerm:
        return EffectTerm(words, code, about, aliases, triggers, low=low, high=MAX_TRUST)

    yield EffectTerm("cash", Gain.CASH, "Gain or lose dollars", ("gain", "receive", "take"), triggers, low=-99, high=99)
    yield term("Bitcoin", Gain.BITCOIN, "Tokens from the supply, as far as there is room", "Bitcoin token")
    yield term("gold", Gain.GOLD, "Tokens from the supply, as far as there is room", "gold token")
    for asset, name in enumerate(_STORED):
        yield term(f"{name} trust", Gain.BITCOIN_TRUST + asset, "Raise that trust")
    yield term("experience", Gain.EXPERIENCE, "Steps on the experience track", "XP")
    for words, code, names in (
        ("global trust", Gain.GLOBAL_TRUST, _GBT),
        ("Bitcoin price", Gain.BITCOIN_PRICE, ()),
        ("gold price", Gain.GOLD_PRICE, ()),
    ):
        verbs = ("", "raise ", "increase ")
        aliases = [f"{verb}{name}{unit}" for name in (words, *names) for verb in verbs for unit in ("", " step")]
        yield term(words, code, "Steps up or down", *aliases, low=-MAX_TRUST)


def _discount(words: str, code: int, about: str, *things: str) -> EffectTerm:
    aliases = tuple(f"{thing} {verb} less" for thing in things for verb in ("cost", "costs", "cost you", "costs you"))
    return EffectTerm(f"{words} discount", code, about, aliases, (Trigger.ALWAYS,))


def _perks(tags: list[str]) -> Iterator[EffectTerm]:
    always = (Trigger.ALWAYS,)
    for index, tag in enumerate(tags):
        yield _discount(f"{tag} card", Perk.TAG_DISCOUNT + index, "Dollars off cards with this tag", f"{tag} cards")
    yield _discount("Bitcoin", Perk.BITCOIN_DISCOUNT, "Dollars off each token", "Bitcoin")
    yield _discount("gold", Perk.GOLD_DISCOUNT, "Dollars off each token", "gold")
    yield _discount("investment", Perk.INVESTMENT_DISCOUNT, "Dollars off each card", "investments", "investment cards")
    yield _discount("learning", Perk.LEARNING_DISCOUNT, "Dollars off each card", "learning", "learning cards")
    yield _discount("machine", Perk.MACHINE_DISCOUNT, "Dollars off each machine", "machines", "mining machines")
    yield _discount("maintenance", Perk.MAINTENANCE_DISCOUNT, "Dollars off the whole bill", "maintenance")
    for asset, name in enumerate(_STORED):
        aliases = tuple(f"you do not lose trust in {article} {name} crash" for article in ("a", "an"))
        code = Perk.KEEP_BITCOIN_TRUST + asset
        yield EffectTerm(f"keep {name} trust", code, "A crash takes none of it", aliases, always, low=1, high=1)
    no_fees = ("you pay no Bitcoin fees",)
    yield EffectTerm("no Bitcoin fees", Perk.NO_BITCOIN_FEES, "When buying", no_fees, always, low=1, high=1)
    rolls = ("to your mining rolls", "to mining rolls")
    yield EffectTerm("mining roll", Perk.MINING_ROLL, "Added to the die, where low is good", rolls, always)


def _counters(tags: list[str]) -> Iterator[Term]:
    # Tags come first, so that a tag called Gold leaves the bare word to the tokens.
    for index, tag in enumerate(tags):
        yield Term(f"{tag} tag", Count.TAG + index, "Your investments with this tag", (tag, f"{tag} card"))
    for code, names in enumerate(
        (
            ("Bitcoin", "Bitcoin token"),
            ("gold", "gold token"),
            ("investments", "investment cards"),
            ("cash", "dollars"),
            ("machines", "mining machines"),
        )
    ):
        yield Term(names[0], code, "What you hold", names[1:])
        leads = tuple(f"{article}most {name}" for name in names for article in ("the ", ""))
        yield Term(leads[0], Count.MOST_BITCOIN + code, "1 if you hold some and no rival holds more", leads[1:])
    for asset, name in enumerate(_STORED):
        yield Term(f"{name} trust", Count.BITCOIN_TRUST + asset, "Your trust")
    yield Term("level", Count.LEVEL, "Your row of the experience track, from 1", ("experience level", "your level"))
    yield Term("global trust", Count.GLOBAL_TRUST, "Its level, 0 to 4", (*_GBT, "global trust level", "GBT level"))
    yield Term("different tag", Count.DIFFERENT_TAGS, "Among your investments")
    traded = ("token sold", "tokens sold", "token bought", "tokens bought", "tokens traded")
    yield Term("token traded", Count.TRADED, "In the action that set off the ability", traded)
    yield Term("round", Count.ROUND, "The round, from 1")
    yield Term("Bitcoin price", Count.BITCOIN_PRICE, "In dollars")
    yield Term("gold price", Count.GOLD_PRICE, "In dollars")


def ability_words(ruleset: RuleSet) -> Vocabulary:
    tags = ruleset.names("tags")[:MAX_TAGS]
    effects = (
        *_perks(tags),
        EffectTerm("WP", Gain.POINTS, "Wealth points", ("points", "wealth points"), (Trigger.GAME_END,)),
        EffectTerm("income", Gain.CASH, "Dollars in each income step", (), (Trigger.INCOME,), low=-99, high=99),
        *_gains(_ONE_OFF),
    )
    return Vocabulary(effects, tuple(_triggers()), counters=tuple(_counters(tags)), once_per_round=_EVENTS, sets=True)


def news_words(ruleset: RuleSet) -> Vocabulary:
    """Prices, global trust and FOMO change once. Every other effect goes to each player."""
    fomo = (
        EffectTerm(f"{name} FOMO", Gain.BITCOIN_FOMO + track, "Steps up the track", low=0)
        for track, name in enumerate((*_STORED, "learning"))
    )
    counters = tuple(_counters(ruleset.names("tags")[:MAX_TAGS]))
    return Vocabulary((*_gains((Trigger.ALWAYS,)), *fomo), counters=counters, sets=True)
