"""The words that abilities are written in."""

from collections import Counter
from enum import IntEnum

from sim.games.empire.state import MAX_STORAGE, SKILL_NAMES
from sim.rules.effects import EffectTerm, Vocabulary
from sim.rules.ruleset import Row, RuleSet

MAX_SKILL = 20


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


TEACHES = (Does.LAW, Does.CODING, Does.MARKETING)
ATTACKS_WITH = (Does.LAW_ATTACK, Does.CODING_ATTACK, Does.MARKETING_ATTACK)


def _term(words: str, code: Does, about: str, *aliases: str, high: int = 1) -> EffectTerm:
    return EffectTerm(words, code, about, aliases, low=1, high=high, counted=False)


CARD_WORDS = Vocabulary(
    [
        _term("storage", Does.STORAGE, "Can be built as an Exchange of this capacity", "holds", high=MAX_STORAGE),
        *(
            _term(skill, code, f"Can be learned, and then adds this much {skill}", high=MAX_SKILL)
            for skill, code in zip(SKILL_NAMES, TEACHES, strict=True)
        ),
        *(
            _term(f"{skill} attack", code, f"Attacks a player who has less {skill}", f"attack with {skill}")
            for skill, code in zip(SKILL_NAMES, ATTACKS_WITH, strict=True)
        ),
        _term("head hunt", Does.HEAD_HUNT, "Captures a card that another player has learned", "head hunter"),
        _term("block", Does.BLOCK, "Stops an attack or a Head Hunt, out of turn"),
        _term("meltdown", Does.MELTDOWN, "Can be learned, counts for Nakamoto Obliterate, and can be purged"),
        _term("purge meltdowns", Does.PURGE, "Can be learned, which discards every learned Meltdown", "purge"),
    ]
)


def amounts_of(ruleset: RuleSet, row: Row) -> Counter[int]:
    ability = ruleset.ability("cards", row)
    amounts: Counter[int] = Counter()
    for effect in ability.effects[: ability.count]:
        amounts[effect.what] += effect.amount
    return amounts
