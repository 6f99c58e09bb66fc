"""Fills the rules record from a rule set that has no problems."""

from sim.games.empire.components import Rules
from sim.games.empire.ruleset.vocabulary import ATTACKS_WITH, TEACHES, Does, amounts_of
from sim.games.empire.state import SKILL_NAMES
from sim.rules.ruleset import RuleSet


def build_rules(ruleset: RuleSet, players: int) -> Rules:
    rules = Rules()
    ruleset.copy_settings(rules)
    for printed, row in zip(rules.characters, ruleset.tables["characters"], strict=False):
        printed.skills[:] = [row[skill] for skill in SKILL_NAMES]
        printed.skill_total, printed.storage = int(printed.skills.sum()), row["storage"]

    rows = ruleset.tables["cards"]
    abilities = [amounts_of(ruleset, row) for row in rows]
    for printed, amounts in zip(rules.cards, abilities, strict=False):
        printed.skills[:] = [amounts[code] for code in TEACHES]
        printed.skill_total, printed.storage = int(printed.skills.sum()), amounts[Does.STORAGE]
    deck = [card for card, row in enumerate(rows) for _ in range(row["count"])]
    rules.card_rows, rules.deck_size = len(rows), len(deck)
    rules.deck[: len(deck)] = deck
    rules.copies[: len(rows)] = [row["count"] for row in rows]

    def cards_with(*codes: Does) -> int:
        return sum(1 << card for card, amounts in enumerate(abilities) if any(amounts[code] for code in codes))

    rules.exchanges = cards_with(Does.STORAGE)
    rules.learnable = cards_with(*TEACHES, Does.MELTDOWN, Does.PURGE)
    rules.attacks = cards_with(*ATTACKS_WITH)
    rules.attacks_by_skill[:] = [cards_with(code) for code in ATTACKS_WITH]
    rules.head_hunters = cards_with(Does.HEAD_HUNT)
    rules.blockers = cards_with(Does.BLOCK)
    rules.meltdowns = cards_with(Does.MELTDOWN)
    rules.purgers = cards_with(Does.PURGE)
    return rules
