"""The words that abilities are written in."""

from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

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


def _term(words: str, code: Does, about: str, *phrases: str, high: int = 1, **more: Any) -> EffectTerm:
    return EffectTerm(words, code, about, low=1, high=high, counted=False, phrases=phrases, optional=True, **more)


_BUILT = "[build] [this [card]] [as] exchange [that|with]"
_LEARNED = "([when|once|while] learned|[when you] learn [this [card]|it] [to|for])"
_PLAY = "(play|use) [this [card]|it] [out of turn]"
_RIVAL = "(rival|player)"


def _skill_terms() -> Iterator[EffectTerm]:
    for skill, code in zip(SKILL_NAMES, TEACHES, strict=True):
        about = f"Can be learned, and then adds this much {skill}"
        learning = f"({_LEARNED} ([you] [gain|add]|(this card|it) give you)|learn|teach [you]) # {skill} [skill]"
        yield _term(skill, code, about, learning, high=MAX_SKILL, aliases=(f"{skill} skill",))
    for skill, code in zip(SKILL_NAMES, ATTACKS_WITH, strict=True):
        weaker = f"((with|who has) (less|lower) {skill} [skill]|whose {skill} is lower) [than (you|yours)]"
        attacks = (
            f"[{_PLAY} to] attack ([{_RIVAL}] (with|using) {skill} [skill]|{_RIVAL} {weaker})",
            f"(make|launch|play as) {skill} attack [(on|against) {_RIVAL} [{weaker}]]",
        )
        about = f"Attacks a player who has less {skill}"
        yield _term(f"{skill} attack", code, about, *attacks, aliases=(f"attack with {skill}",), owned=False)


CARD_WORDS = Vocabulary(
    [
        _term(
            "storage",
            Does.STORAGE,
            "Can be built as an Exchange of this capacity",
            f"[{_BUILT}|this exchange] [can] (hold|store) [up to] # [bitcoin]",
            f"{_BUILT} (# storage|(storage|capacity) [of] #)",
            high=MAX_STORAGE,
            aliases=("holds",),
            reminders=("build [this [card]|it] as exchange",),
        ),
        *_skill_terms(),
        _term(
            "head hunt",
            Does.HEAD_HUNT,
            "Captures a card that another player has learned",
            f"(capture|steal|take) (card [that] {_RIVAL} has learned|learned card from {_RIVAL}|rival learned card)",
            aliases=("head hunter",),
            owned=False,
        ),
        _term(
            "block",
            Does.BLOCK,
            "Stops an attack or a Head Hunt, out of turn",
            f"[{_PLAY} to] (block|stop|cancel) [any|one] attack [or head hunt] [against you]",
            f"[instead] {_PLAY} as block",
            owned=False,
            reminders=("[play [this [card]]] out of turn",),
        ),
        _term(
            "meltdown",
            Does.MELTDOWN,
            "Can be learned, counts for Nakamoto Obliterate, and can be purged",
            "(count as|is) meltdown",
            owned=False,
        ),
        _term(
            "purge meltdowns",
            Does.PURGE,
            "Can be learned, which discards every learned Meltdown",
            f"[{_LEARNED}] (discard|purge|remove) (all|each) [learned] meltdown [card] [in play]",
            aliases=("purge",),
            owned=False,
        ),
    ],
    groups={"(all [three]|each) skill": TEACHES},
    alternatives=(*ATTACKS_WITH, Does.STORAGE, Does.HEAD_HUNT, Does.BLOCK),
)


def amounts_of(ruleset: RuleSet, row: Row) -> Counter[int]:
    ability = ruleset.ability("cards", row)
    amounts: Counter[int] = Counter()
    for effect in ability.effects[: ability.count]:
        amounts[effect.what] += effect.amount
    return amounts
