"""The shapes of the tables."""

from sim.games.empire.ruleset import card_texts
from sim.games.empire.ruleset.vocabulary import CARD_WORDS, MAX_SKILL
from sim.games.empire.state import MAX_CARD_ROWS, MAX_CHARACTERS, MAX_DECK, MAX_STORAGE, SKILL_NAMES
from sim.rules.columns import Flag, Text, Whole, Words
from sim.rules.schema import Table, in_any_order

TABLES = in_any_order(
    Table(
        "characters",
        "The Characters, with their printed skills and Storage Capacity",
        (
            Text("name", "The Character's name"),
            *(Whole(skill, f"Printed {skill} icons", low=0, high=MAX_SKILL) for skill in SKILL_NAMES),
            Whole("storage", "Bitcoins that the Character can hold", low=0, high=MAX_STORAGE),
            Flag("in_pool", "Whether the Character is dealt without being asked for by name", blank=True),
        ),
        max_rows=MAX_CHARACTERS,
        wording=card_texts.character,
    ),
    Table(
        "cards",
        "The deck. Face down, any card is one Bitcoin",
        (
            Text("name", "The card's name"),
            Whole("count", "Copies in the deck", low=0, high=MAX_DECK),
            Words("ability", "What the card does face up", vocabulary=lambda ruleset: CARD_WORDS),
        ),
        max_rows=MAX_CARD_ROWS,
        wording=card_texts.card,
    ),
)
