"""The settings, and the shapes of the tables."""

from sim.games.age_of_bitcoin.components import ERAS, MAX_EVENTS, MAX_INVESTMENTS, MAX_LEVELS
from sim.games.age_of_bitcoin.ruleset import card_texts
from sim.games.age_of_bitcoin.ruleset.vocabulary import ability_words, news_words
from sim.games.age_of_bitcoin.state import MAX_DECK, MAX_EXPERIENCE, MAX_TAGS, MAX_TRUST, ROUNDS
from sim.interface.game import MAX_CHARACTERS
from sim.rules.columns import Flag, References, Text, Whole, Wholes, Words
from sim.rules.schema import Table, in_any_order

SMALL_SIDE = "_2p"
"""Ends the name of a board setting's twin for the 1-2 player side."""

# In the order of `Lesson`, and of `Asset`.
LESSON_COLUMNS = ("bitcoin_trust", "gold_trust", "investment_trust", "bitcoin_and_global")
TRUST_COLUMNS = LESSON_COLUMNS[:3]
LEVEL_COLUMNS = tuple(f"level_{level}" for level in range(2, MAX_LEVELS + 1))
TRACK_NAMES = ("bitcoin", "gold", "investment", "learning")

_NAME = Text("name", "The name")


def _number(name: str, about: str, high: int, low: int = 0) -> Whole:
    return Whole(name, about, blank=max(low, 0), low=low, high=high)


def _by_level(name: str, about: str, high: int, low: int = 0) -> Wholes:
    return Wholes(name, f"For each level, {about}", low=low, high=high, shortest=1, longest=MAX_LEVELS)


TABLES = in_any_order(
    Table(
        "characters",
        "The character sheets",
        (
            _NAME,
            _number("cash", "Starting cash", 999),
            _number("bitcoin", "Starting Bitcoin tokens", MAX_TRUST),
            _number("gold", "Starting gold tokens", MAX_TRUST),
            *(_number(name, "Starting trust, the free first space included", MAX_TRUST, 1) for name in TRUST_COLUMNS),
            *(_number(name, "Experience at which it begins; 0 if absent", MAX_EXPERIENCE) for name in LEVEL_COLUMNS),
            _by_level("income", "the income", 999),
            _by_level("points", "the WP at the end", 99, -99),
            Words("ability", "What the character does besides", vocabulary=ability_words),
            Flag("first_game", "Everyone plays this character in the mode `first game`", blank=False),
        ),
        MAX_CHARACTERS,
        wording=card_texts.character,
    ),
    Table("tags", "The tags on investment cards", (_NAME,), MAX_TAGS, min_rows=0),
    Table(
        "investments",
        "The investment cards, one row each",
        (
            _NAME,
            Whole("era", "1 or 2", low=1, high=ERAS),
            Whole("price", "The printed price", low=0, high=999),
            _number("points", "Printed WP", 99, -99),
            _number("income", "Printed income", 99, -99),
            _number("maintenance", "Due in an investment crash", 99),
            References("tags", "Its tags", blank=(), table="tags", longest=4),
            Words("ability", "What the card does besides", vocabulary=ability_words),
        ),
        MAX_INVESTMENTS,
        wording=card_texts.investment,
    ),
    Table(
        "learning",
        "The learning cards, one row each",
        (
            _NAME,
            Whole("price", "The printed price", low=0, high=999),
            *(_number(name, "Trust gained with this option; 0 if absent", MAX_TRUST) for name in TRUST_COLUMNS),
            _number("bitcoin_and_global", "Bitcoin trust and steps of global trust with this option", MAX_TRUST),
            _number("experience", "Experience gained with any option", 20),
        ),
        MAX_DECK,
        wording=card_texts.learning,
    ),
    Table(
        "news",
        "The Breaking News! cards",
        (_NAME, Words("effect", "Its icons from left to right", vocabulary=news_words)),
        MAX_EVENTS,
        min_rows=ROUNDS - 1,
    ),
    Table(
        "fomo",
        "The FOMO cards",
        (_NAME, *(_number(name, "Steps on that track", 20) for name in ("learning", *TRACK_NAMES[:3]))),
        MAX_EVENTS,
        min_rows=ROUNDS,
        wording=card_texts.fomo,
    ),
)
