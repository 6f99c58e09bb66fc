"""The shapes of the tables, and ways to read them."""

from sim.games.mining_war.components import Speed
from sim.games.mining_war.ruleset import card_texts
from sim.games.mining_war.ruleset.vocabulary import VOCABULARY
from sim.games.mining_war.state import (
    MAX_BONUSES,
    MAX_CARD_ROWS,
    MAX_COST,
    MAX_DECK_KINDS,
    MAX_DECK_SIZE,
    MAX_DECKS,
    MAX_RANGE,
)
from sim.rules.columns import Choice, Flag, Reference, Text, Whole, Words
from sim.rules.ruleset import Row, RuleSet
from sim.rules.schema import Table, in_any_order

RESOURCE = "resource"  # The types of card, as the table spells them.
FIGHTER = "fighter"
SPELL = "spell"
SPEEDS = tuple(speed.name.lower() for speed in Speed)
MAX_STAT = 99
DeckList = list[tuple[Row, int]]

_ABILITY = Words("ability", "What it does, in the effect vocabulary", vocabulary=lambda ruleset: VOCABULARY)

TABLES = in_any_order(
    Table(
        "cards",
        "The card pool. A card plays a part once a deck holds it.",
        (
            Text("name", "The card's name"),
            Choice("type", "A building is a fighter with the ability building", choices=(RESOURCE, FIGHTER, SPELL)),
            Whole("cost", "Resources to engage", blank=0, low=0, high=MAX_COST),
            Whole("health", "Fighters: health points", blank=0, low=0, high=MAX_STAT),
            Whole("damage", "Fighters: damage of one blow", blank=0, low=0, high=MAX_STAT),
            Whole("range", "Fighters: 1 is hand to hand", blank=1, low=0, high=MAX_RANGE),
            Choice("speed", "Fighters: revealed at once, or 1 or 2 turns later", blank=SPEEDS[0], choices=SPEEDS),
            _ABILITY,
        ),
        max_rows=MAX_CARD_ROWS,
        wording=card_texts.card,
    ),
    Table(
        "decks",
        "The decks, which are the characters. Rows with a new deck name make a new deck.",
        (
            Text("deck", "The deck's name"),
            Reference("card", "A card of the pool", table="cards"),
            Whole("count", "Copies in the deck", low=0, high=MAX_DECK_SIZE),
        ),
        max_rows=MAX_DECKS * MAX_DECK_KINDS,
        key_columns=2,
    ),
    Table(
        "bonuses",
        "The Neutrino Destroyed cards.",
        (
            Text("name", "The bonus's name"),
            _ABILITY,
            Flag("chosen", "Whether the players pick it when neutrino_bonus is chosen", blank=False, printed=False),
        ),
        max_rows=MAX_BONUSES,
    ),
)


def deck_lists(ruleset: RuleSet) -> dict[str, DeckList]:
    """Each deck's cards with their counts. Names that differ only in letter case are one deck."""
    cards = {card["name"]: card for card in ruleset.tables["cards"]}
    spellings: dict[str, str] = {}
    decks: dict[str, DeckList] = {}
    for row in ruleset.tables["decks"]:
        deck = decks.setdefault(spellings.setdefault(row["deck"].casefold(), row["deck"]), [])
        if row["count"]:
            deck.append((cards[row["card"]], row["count"]))
    return decks


def held_cards(ruleset: RuleSet) -> list[Row]:
    """Those that some deck holds. Only they have a place in `Rules.cards`, so a large pool costs nothing."""
    held = {row["card"] for row in ruleset.tables["decks"] if row["count"]}
    return [card for card in ruleset.tables["cards"] if card["name"] in held]


def played_cards(ruleset: RuleSet) -> list[Row]:
    return [card for card in held_cards(ruleset) if card["type"] != RESOURCE]


def possible_bonuses(ruleset: RuleSet) -> list[int]:
    """The rows of `bonuses` that may lie under the Neutrino."""
    mode = ruleset["neutrino_bonus"]
    rows = enumerate(ruleset.tables["bonuses"])
    return [index for index, bonus in rows if mode == "random" or (mode == "chosen" and bonus["chosen"])]
