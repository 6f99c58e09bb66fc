"""The tables and the effect vocabulary, the checks on a rule set, and the rules record built from it."""

from collections import Counter
from collections.abc import Iterator
from enum import IntEnum

from sim.games.empire.moves import Action
from sim.games.empire.state import (
    MAX_CARD_ROWS,
    MAX_CHARACTERS,
    MAX_DECK,
    MAX_EXCHANGES,
    MAX_STORAGE,
    SKILL_NAMES,
    Rules,
)
from sim.rules.columns import Flag, Text, Whole, Words
from sim.rules.effects import EffectTerm, Vocabulary
from sim.rules.ruleset import Problem, Row, RuleSet
from sim.rules.schema import Table, in_any_order
from sim.support.errors import fold

MAX_SKILL = 20
KINDS = tuple(action.name.lower() for action in Action)


class Does(IntEnum):
    LAW = 0
    CODING = 1
    MARKETING = 2
    LAW_ATTACK = 3
    CODING_ATTACK = 4
    MARKETING_ATTACK = 5
    STORAGE = 6
    HEAD_HUNT = 7
    BLOCK = 8
    MELTDOWN = 9
    PURGE = 10


_TEACHES = (Does.LAW, Does.CODING, Does.MARKETING)
_ATTACKS_WITH = (Does.LAW_ATTACK, Does.CODING_ATTACK, Does.MARKETING_ATTACK)


def _term(words: str, code: Does, about: str, *aliases: str, high: int = 1) -> EffectTerm:
    return EffectTerm(words, code, about, aliases, low=1, high=high, counted=False)


VOCABULARY = Vocabulary(
    [
        _term("storage", Does.STORAGE, "Can be built as an Exchange of this capacity", "holds", high=MAX_STORAGE),
        *(
            _term(skill, code, f"Can be learned, and then adds this much {skill}", high=MAX_SKILL)
            for skill, code in zip(SKILL_NAMES, _TEACHES, strict=True)
        ),
        *(
            _term(f"{skill} attack", code, f"Attacks a player who has less {skill}", f"attack with {skill}")
            for skill, code in zip(SKILL_NAMES, _ATTACKS_WITH, strict=True)
        ),
        _term("head hunt", Does.HEAD_HUNT, "Captures a card that another player has learned", "head hunter"),
        _term("block", Does.BLOCK, "Stops an attack or a Head Hunt, out of turn"),
        _term("meltdown", Does.MELTDOWN, "Can be learned, counts for Nakamoto Obliterate, and can be purged"),
        _term("purge meltdowns", Does.PURGE, "Can be learned, which discards every learned Meltdown", "purge"),
    ]
)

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
    ),
    Table(
        "cards",
        "The deck. Face down, any card is one Bitcoin",
        (
            Text("name", "The card's name"),
            Whole("count", "Copies in the deck", low=0, high=MAX_DECK),
            Words("ability", "What the card does face up", vocabulary=lambda ruleset: VOCABULARY),
        ),
        max_rows=MAX_CARD_ROWS,
    ),
)


def _amounts(ruleset: RuleSet, row: Row) -> Counter[int]:
    ability = ruleset.ability("cards", row)
    amounts: Counter[int] = Counter()
    for effect in ability.effects[: ability.count]:
        amounts[effect.what] += effect.amount
    return amounts


def problems(ruleset: RuleSet, players: int) -> Iterator[Problem]:
    cards = ruleset.tables["cards"]
    size, dealt = sum(row["count"] for row in cards), players * ruleset["starting_hand"]
    if size > MAX_DECK:
        yield Problem("cards", f"found {size} cards in the deck; allowed: at most {MAX_DECK}.")
    if size < dealt + 2:
        yield Problem(
            "cards",
            f"found {size} cards in the deck; {players} players need at least {dealt + 2}: "
            f"{dealt} to deal, one to mine and one to draw.",
        )
    exchanges = 0
    for row in cards:
        key, amounts = f"cards.{row['name']}", _amounts(ruleset, row)
        exchanges += row["count"] if amounts[Does.STORAGE] else 0
        if fold(row["name"]) in KINDS:
            yield Problem(key, f"found the name of a kind of move; allowed: any name but {', '.join(KINDS)}.")
        for code, most in ((Does.STORAGE, MAX_STORAGE), *((code, MAX_SKILL) for code in _TEACHES)):
            if amounts[code] > most:
                found = f"{code.name.lower()} {amounts[code]}"
                yield Problem(f"{key}.ability", f"found {found} in all; allowed: at most {most}.")
    if exchanges > MAX_EXCHANGES:
        yield Problem("cards", f"found {exchanges} cards with storage; allowed: at most {MAX_EXCHANGES}.")
    if not any(row["in_pool"] for row in ruleset.tables["characters"]):
        yield Problem("characters", "found no Character in the pool; set in_pool to yes for at least one.")


def build_rules(ruleset: RuleSet, players: int) -> Rules:
    rules = Rules()
    ruleset.copy_settings(rules)
    for printed, row in zip(rules.characters, ruleset.tables["characters"], strict=False):
        printed.skills[:] = [row[skill] for skill in SKILL_NAMES]
        printed.skill_total, printed.storage = int(printed.skills.sum()), row["storage"]

    rows = ruleset.tables["cards"]
    abilities = [_amounts(ruleset, row) for row in rows]
    for printed, amounts in zip(rules.cards, abilities, strict=False):
        printed.skills[:] = [amounts[code] for code in _TEACHES]
        printed.skill_total, printed.storage = int(printed.skills.sum()), amounts[Does.STORAGE]
    deck = [card for card, row in enumerate(rows) for _ in range(row["count"])]
    rules.card_rows, rules.deck_size = len(rows), len(deck)
    rules.deck[: len(deck)] = deck
    rules.copies[: len(rows)] = [row["count"] for row in rows]

    def cards_with(*codes: Does) -> int:
        return sum(1 << card for card, amounts in enumerate(abilities) if any(amounts[code] for code in codes))

    rules.exchanges = cards_with(Does.STORAGE)
    rules.learnable = cards_with(*_TEACHES, Does.MELTDOWN, Does.PURGE)
    rules.attacks = cards_with(*_ATTACKS_WITH)
    rules.attacks_by_skill[:] = [cards_with(code) for code in _ATTACKS_WITH]
    rules.head_hunters = cards_with(Does.HEAD_HUNT)
    rules.blockers = cards_with(Does.BLOCK)
    rules.meltdowns = cards_with(Does.MELTDOWN)
    rules.purgers = cards_with(Does.PURGE)
    return rules
