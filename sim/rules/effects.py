"""Abilities in words. One grammar serves every game; each game supplies the words.

    [TRIGGER:] [if CONDITION,] EFFECT [AMOUNT] [to TARGET] [per [N] COUNTER] [max N] [if CONDITION]

Clauses are separated by `;`. The amount may also stand before the effect, and `and` joins effects that share a trigger
and a condition. A trigger may be written as on a card: `Whenever you rest, gain $2`. A vocabulary may also allow
`once per round` and `per set of A + B`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from sim.language.kernels import kernel
from sim.language.records import Array, Int8, Int16, Record
from sim.support.errors import InputError, did_you_mean, fold, quote

GRAMMAR = "[TRIGGER:] EFFECT [AMOUNT] [to TARGET] [per [N] COUNTER] [max N] [if CONDITION]; ..."
CONDITIONS = (
    "COUNTER >= N (or >, <, <=, =), COUNTER is N or more (or less), at least N COUNTER, at most N COUNTER, "
    "no COUNTER, COUNTER"
)
MAX_CLAUSES = 4
MAX_SET = 4
NONE = -1
NO_LIMIT = 9999
_MAX_NUMBER = 999
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# What a card may say around a term without changing it.
_FILLER = re.compile(r"^(?:when(?:ever)? (?:you )?|an? |gain )| you (?:have|own|hold)$")


@dataclass(frozen=True)
class Term:
    """A word of the vocabulary. `aliases` are other ways to write it."""

    words: str
    code: int
    about: str
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class EffectTerm(Term):
    """`triggers` and `targets` list the codes that it can go with; the first of each is the default."""

    triggers: tuple[int, ...] = (0,)
    targets: tuple[int, ...] = (0,)
    low: int = -20
    high: int = 20
    counted: bool = True
    """False refuses `per` and `if`, for an effect that the game reads as a plain number."""


@dataclass(frozen=True)
class Vocabulary:
    effects: Sequence[EffectTerm]
    triggers: Sequence[Term] = ()
    targets: Sequence[Term] = ()
    counters: Sequence[Term] = ()
    once_per_round: tuple[int, ...] = ()
    """The triggers that may be limited to `once per round`, for a game that reads `Effect.once`."""
    sets: bool = False
    """Allows `per set of A + B`, for a game that reads `Effect.others`."""


class Effect(Record):
    trigger: Int8
    what: Int8
    target: Int8
    amount: Int16
    per: Int16  # a counter, or NONE
    each: Int16
    limit: Int16
    test: Int16  # a counter that must lie in low..high, or NONE
    low: Int16
    high: Int16
    once: bool
    other_count: Int8
    others: Annotated[Array, "i2", (MAX_SET - 1,)]  # with `per`, the counters of a set: the least of them counts


class Ability(Record):
    count: Int8
    effects: Annotated[list[Effect], (MAX_CLAUSES,)]


@kernel
def passes(effect: Effect, counted: int) -> bool:
    """Whether the condition holds, given the value of its counter `effect.test`."""
    return effect.low <= counted <= effect.high


@kernel
def scaled(effect: Effect, counted: int) -> int:
    """The amount, given the value of the counter `effect.per`."""
    return max(-effect.limit, min(effect.limit, effect.amount * (counted // effect.each)))


def parse_ability(text: str, vocabulary: Vocabulary) -> Ability:
    clauses = [clause.strip(" .") for clause in text.casefold().split(";") if clause.strip(" .")]
    if clauses in (["none"], ["-"]):
        clauses = []
    _check_length(clauses)
    effects = [effect for clause in clauses for effect in _parse_clause(" ".join(clause.split()), vocabulary)]
    _check_length(effects)
    ability = Ability()
    ability.count = len(effects)
    ability.effects[: len(effects)] = effects
    return ability


def _check_length(clauses: Sequence[object]) -> None:
    if len(clauses) > MAX_CLAUSES:
        raise InputError(f"found {len(clauses)} clauses; allowed: at most {MAX_CLAUSES}.")


def _parse_clause(clause: str, vocabulary: Vocabulary) -> list[Effect]:
    once = ""
    if vocabulary.once_per_round:
        once, clause = _cut(r"(?:^|,? )\(?(once (?:per|a|each) round)(?:\)?$|[:,]? )", clause)
    trigger, clause = _cut(r"^(?!if )([^:]+): ?", clause)
    if not trigger:
        trigger, clause = _cut(r"^((?:when|whenever|at the) [^,]+), ?", clause)
    condition, clause = _cut(r"^if ([^:,]+)[:,] ?", clause)
    if not condition:
        condition, clause = _cut(r",? if (.+)$", clause)
    try:
        effects = [_parse_effect(clause, trigger, condition, vocabulary)]
    except InputError:
        # Tried second, since a term may itself hold the word.
        if " and " not in clause:
            raise
        effects = [_parse_effect(part, trigger, condition, vocabulary) for part in re.split(",? and ", clause)]
    for effect in effects:
        effect.once = bool(once)
        if once and effect.trigger not in vocabulary.once_per_round:
            raise InputError("'once per round' goes with a trigger that can happen several times in a round.")
    return effects


def _parse_effect(clause: str, trigger: str, condition: str, vocabulary: Vocabulary) -> Effect:
    effect = Effect()
    effect.per = effect.test = NONE
    effect.each, effect.limit = 1, NO_LIMIT
    limit, clause = _cut(r",? \(?(?:max|up to|at most) \$?(\d+)\)?$", clause)
    per, clause = _cut(r" (?:per|for each|for every) (.+)$", clause)
    target = ""
    if vocabulary.targets:
        target, clause = _cut(r" to (.+)$", clause)
    amount, clause = _cut(r"(?:^| )([+-]?\$?[+-]?\d+)(?= |$)", clause)

    term = _find(clause, vocabulary.effects, "effect")
    assert isinstance(term, EffectTerm)
    effect.what = term.code
    effect.amount = _number(amount or "1", term.low, term.high, f"the amount of {term.words!r}")
    effect.trigger = _partner(trigger, vocabulary.triggers, term.triggers, f"trigger for {term.words!r}")
    effect.target = _partner(target, vocabulary.targets, term.targets, f"target for {term.words!r}")
    if (per or condition) and not term.counted:
        raise InputError(f"the effect {term.words!r} takes no 'per' and no 'if'.")
    if limit and not per:
        raise InputError("'max' goes with 'per', as in '+1 per card max 3'.")
    if per:
        _parse_per(per, vocabulary, effect)
    if limit:
        effect.limit = _number(limit, 1, _MAX_NUMBER, "the number after 'max'")
    if condition:
        _parse_condition(condition, vocabulary, effect)
    return effect


def _parse_per(per: str, vocabulary: Vocabulary, effect: Effect) -> None:
    each, per = _cut(r"^\$?(\d+) ", _with_digits(per, vocabulary))
    effect.each = _number(each or "1", 1, _MAX_NUMBER, "the number after 'per'")
    members = _cut(r"^sets? of (.+)$", per)[0] if vocabulary.sets else ""
    counters = [_find(words, vocabulary.counters, "counter").code for words in re.split(r" ?\+ ?", members) if words]
    if len(counters) > MAX_SET:
        raise InputError(f"found a set of {len(counters)}; allowed: at most {MAX_SET}.")
    if len(set(counters)) < len(counters):
        raise InputError("a set names each counter once; for pairs, write 'per 2'.")
    effect.per, *others = counters or [_find(per, vocabulary.counters, "counter").code]
    effect.other_count = len(others)
    effect.others[: len(others)] = others


def _with_digits(text: str, vocabulary: Vocabulary) -> str:
    """`two houses` as `2 houses`, unless the text names a counter that has the word in it."""
    names = [fold(name) for term in vocabulary.counters for name in (term.words, *term.aliases)]
    taken = {word for name in names if name in fold(text) for word in name.split()}
    digits = {word: str(number) for number, word in enumerate(_NUMBER_WORDS, 1) if word not in taken}
    return " ".join(digits.get(word, word) for word in text.split())


def _parse_condition(condition: str, vocabulary: Vocabulary, effect: Effect) -> None:
    condition = re.sub(r"^you (have|own|hold) ", "", condition.replace("≥", ">=").replace("≤", "<="))
    condition = _with_digits(condition, vocabulary)
    if found := re.fullmatch(r"(.+?) is (?:at )?(?:level )?\$?(\d+)(?: or (more|higher|less|lower))?", condition):
        counter, number = found[1], found[2]
        comparison = "=" if not found[3] else ">=" if found[3] in ("more", "higher") else "<="
    elif found := re.fullmatch(r"(.+?) ?(>=|<=|>|<|=) ?\$?(\d+)", condition):
        counter, comparison, number = found.groups()
    elif found := re.fullmatch(r"(at least |at most |)\$?(\d+)\+? (?:or more )?(.+)", condition):
        counter, comparison, number = found[3], "<=" if found[1] == "at most " else ">=", found[2]
    elif condition.startswith("no "):
        counter, comparison, number = condition[3:], "=", "0"
    else:
        counter, comparison, number = condition, ">=", "1"
    bound = _number(number, 0, _MAX_NUMBER, "the number in a condition")
    effect.test = _find(counter, vocabulary.counters, "counter").code
    effect.low = {">=": bound, "=": bound, ">": bound + 1}.get(comparison, -NO_LIMIT)
    effect.high = {"<=": bound, "=": bound, "<": bound - 1}.get(comparison, NO_LIMIT)


def _cut(pattern: str, text: str) -> tuple[str, str]:
    """The pattern's one group, and the text without the match."""
    found = re.search(pattern, text)
    return (found[1], f"{text[: found.start()]}{text[found.end() :]}".strip()) if found else ("", text)


def _number(text: str, low: int, high: int, what: str) -> int:
    digits = text.replace("$", "")
    if not re.fullmatch(r"[+-]?[0-9]{1,6}", digits) or not low <= int(digits) <= high:
        raise InputError(f"found {quote(text)} as {what}; allowed: {low} to {high}.")
    return int(digits)


def _find(words: str, terms: Sequence[Term], what: str) -> Term:
    spellings = {fold(spelling): term for term in terms for spelling in (*term.aliases, term.words)}
    for wanted in (fold(words), _FILLER.sub("", fold(words))):
        for form in (wanted, wanted.removesuffix("s"), wanted + "s"):
            if form in spellings:
                return spellings[form]
    raise InputError(f"unknown {what} {quote(words)}. {did_you_mean(words, [term.words for term in terms])}")


def _partner(words: str, terms: Sequence[Term], codes: tuple[int, ...], what: str) -> int:
    return _find(words, [term for term in terms if term.code in codes], what).code if words else codes[0]
