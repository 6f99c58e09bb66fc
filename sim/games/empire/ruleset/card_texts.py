"""What a card and a Character say, in words."""

from collections.abc import Iterator

from sim.games.empire.ruleset.vocabulary import ATTACKS_WITH, TEACHES, Does, amounts_of
from sim.games.empire.state import SKILL_NAMES
from sim.interface.faces import ability_text
from sim.rules.ruleset import Row, RuleSet
from sim.rules.schema import UNMODELLED
from sim.support.counting import counted
from sim.support.names import listing

_DEEDS = {
    Does.HEAD_HUNT: "Captures a card that a rival has learned",
    Does.BLOCK: "Stops an attack or a Head Hunt, out of turn",
    Does.MELTDOWN: "A Meltdown, which counts for Nakamoto Obliterate",
    Does.PURGE: "Learning it discards every learned Meltdown",
}


def character(ruleset: RuleSet, row: Row) -> Iterator[str]:
    yield f"Skills: {', '.join(f'{skill} {row[skill]}' for skill in SKILL_NAMES)}"
    yield f"Stores {counted(row['storage'], 'Bitcoin')}"


def card(ruleset: RuleSet, row: Row) -> Iterator[str]:
    if row["source"] == UNMODELLED:
        yield ability_text(row)
    amounts = amounts_of(ruleset, row)
    if amounts[Does.STORAGE]:
        yield f"Build it as an Exchange that stores {counted(amounts[Does.STORAGE], 'Bitcoin')}"
    taught = [f"{skill} +{amounts[code]}" for skill, code in zip(SKILL_NAMES, TEACHES, strict=True) if amounts[code]]
    if taught:
        yield f"Learn it for {listing(taught)}"
    for skill, code in zip(SKILL_NAMES, ATTACKS_WITH, strict=True):
        if amounts[code]:
            yield f"Attacks a rival who has less {skill}"
    yield from (words for code, words in _DEEDS.items() if amounts[code])
