"""Abilities in words. One grammar serves every game; each game supplies the words.

    [TRIGGER:] [if CONDITION,] EFFECT [AMOUNT] [to TARGET] [per [N] COUNTER] [max N] [if CONDITION]

Clauses are separated by `;`. The amount may also stand before the effect.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from sim.errors import InputError, did_you_mean, fold, quote
from sim.kernels import kernel
from sim.records import Int8, Int16, Record

GRAMMAR = "[TRIGGER:] EFFECT [AMOUNT] [to TARGET] [per [N] COUNTER] [max N] [if CONDITION]; ..."
CONDITIONS = "COUNTER >= N (or >, <, <=, =), at least N COUNTER, at most N COUNTER, no COUNTER, COUNTER"
MAX_CLAUSES = 4
NONE = -1
NO_LIMIT = 9999
_MAX_NUMBER = 999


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
    if len(clauses) > MAX_CLAUSES:
        raise InputError(f"found {len(clauses)} clauses; allowed: at most {MAX_CLAUSES}.")
    ability = Ability()
    ability.count = len(clauses)
    for clause, effect in zip(clauses, ability.effects, strict=False):
        _parse_clause(" ".join(clause.split()), vocabulary, effect)
    return ability


def _parse_clause(clause: str, vocabulary: Vocabulary, effect: Effect) -> None:
    effect.per = effect.test = NONE
    effect.each, effect.limit = 1, NO_LIMIT
    trigger, clause = _cut(r"^(?!if )([^:]+): ?", clause)
    condition, clause = _cut(r"^if ([^:,]+)[:,] ?", clause)
    if not condition:
        condition, clause = _cut(r",? if (.+)$", clause)
    limit, clause = _cut(r",? \(?(?:max|up to) \$?(\d+)\)?$", clause)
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
        each, per = _cut(r"^\$?(\d+) ", per)
        effect.each = _number(each or "1", 1, _MAX_NUMBER, "the number after 'per'")
        effect.per = _find(per, vocabulary.counters, "counter").code
    if limit:
        effect.limit = _number(limit, 1, _MAX_NUMBER, "the number after 'max'")
    if condition:
        _parse_condition(condition, vocabulary, effect)


def _parse_condition(condition: str, vocabulary: Vocabulary, effect: Effect) -> None:
    condition = re.sub(r"^you (have|own|hold) ", "", condition.replace("≥", ">=").replace("≤", "<="))
    if found := re.fullmatch(r"(.+?) ?(>=|<=|>|<|=) ?\$?(\d+)", condition):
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
    wanted = fold(words)
    for form in (wanted, wanted.removesuffix("s"), wanted + "s"):
        if form in spellings:
            return spellings[form]
    raise InputError(f"unknown {what} {quote(words)}. {did_you_mean(words, [term.words for term in terms])}")


def _partner(words: str, terms: Sequence[Term], codes: tuple[int, ...], what: str) -> int:
    return _find(words, [term for term in terms if term.code in codes], what).code if words else codes[0]
