"""The shapes of the tables."""

from sim.games.hackers.ruleset.vocabulary import CARD_WORDS, SKILL_WORDS
from sim.games.hackers.state import MAX_CODED, MAX_FACES, MAX_NUMBER, MAX_SEATS, MAX_SKILLS, MIN_SEATS
from sim.rules.columns import Choice, Reference, Text, Whole, Words
from sim.rules.schema import Table, in_any_order

MAX_COPIES = 40

TABLES = in_any_order(
    Table(
        "cards",
        "The numbered cards, one row for each number and sign.",
        (
            Text("name", "What the card is called"),
            Whole("number", "Seats to count, and the value to beat", low=1, high=MAX_NUMBER),
            Choice("sign", "+ counts right and asks for higher; - counts left and asks for lower", choices=("+", "-")),
            Whole("copies", "Copies in the deck, coded ones included", low=0, high=MAX_COPIES),
        ),
        max_rows=MAX_FACES,
    ),
    Table(
        "coded",
        "The numbered cards that have an effect in advanced and expert mode. Each takes the place of a plain copy.",
        (
            Text("name", "What the card is called"),
            Reference("face", "Its number and sign", table="cards"),
            Whole("copies", "How many copies of that face are this card", blank=1, low=0, high=MAX_COPIES),
            Words("ability", "What it does when played from a hand", vocabulary=lambda _: CARD_WORDS),
        ),
        max_rows=MAX_CODED,
        min_rows=0,
    ),
    Table(
        "characters",
        "The skills of expert mode.",
        (
            Text("name", "What the skill is called"),
            Words("ability", "What it does", vocabulary=lambda _: SKILL_WORDS),
            Whole("min_players", "Left out with fewer players", blank=MIN_SEATS, low=1, high=MAX_SEATS, printed=False),
            Whole("extra_first_hand", "A handicap: cards added to the first hand", blank=0, low=-10, high=10),
            Whole("extra_new_hand", "A handicap: cards added to each later hand", blank=0, low=-10, high=10),
        ),
        max_rows=MAX_SKILLS,
        min_rows=0,
    ),
)
