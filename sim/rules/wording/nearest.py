"""For a sentence that has no reading: what is wrong with it, and the readings of what comes closest."""

import difflib
from collections.abc import Iterator
from dataclasses import replace

from sim.rules.effects import Vocabulary
from sim.rules.wording.english import MORE, MULTIPLES, Word, stem
from sim.rules.wording.meaning import Deeds
from sim.rules.wording.nouns import Matches, find_terms, known_words
from sim.rules.wording.parsing import keywords, readings_of
from sim.rules.wording.parts import Part
from sim.rules.wording.patterns import SKIPPED
from sim.support.errors import quote


def _respellings(words: tuple[Word, ...], vocabulary: Vocabulary) -> dict[Word, str | None]:
    """Each word that the game has no use for, with the known word that it may be a slip for."""
    known = sorted({*keywords(), *known_words(vocabulary), *SKIPPED, *MORE, *MULTIPLES})
    stems = set(map(stem, known))
    unknown = [word for word in words if word.stem not in stems and word.number is None]
    return {word: next(iter(difflib.get_close_matches(word.text[:30], known, 1, 0.74)), None) for word in unknown}


def complaint_about(words: tuple[Word, ...], vocabulary: Vocabulary) -> str:
    if unknown := _respellings(words, vocabulary):
        listed = ", ".join(quote(word.text) for word in list(unknown)[:5])
        return f"cannot place the word{'s' * (len(unknown) > 1)} {listed}."
    text = " ".join(word.text for word in words).replace(" ,", ",").replace(" :", ":")
    return f"cannot read {quote(text)} with no word left over."


def nearest_readings(words: tuple[Word, ...], vocabulary: Vocabulary) -> Iterator[list[Deeds]]:
    """The closest first: with slips mended, without unknown words, and then just the terms that it names."""
    slips = _respellings(words, vocabulary)
    mended = tuple(Word(near, stem(near)) if (near := slips.get(word)) else word for word in words)
    attempts = [tuple(word for word in attempt if word not in slips) for attempt in (mended, words)]
    for attempt in dict.fromkeys(attempts):
        if attempt and attempt != words:
            yield readings_of(attempt, vocabulary)
    if vocabulary.effects:
        yield [(_from_terms(attempts[0], vocabulary),)]


def _from_terms(words: tuple[Word, ...], vocabulary: Vocabulary) -> Part:
    terms = find_terms(words, vocabulary)
    free = set(range(len(words)))

    def take(matches: Matches, start: int = 0) -> Part:
        """The longest match among the words that are still free."""
        spans = [span for span, parts in matches.items() if parts and span[0] >= start and free >= set(range(*span))]
        if not spans:
            return Part()
        span = max(sorted(spans), key=lambda span: span[1] - span[0])
        free.difference_update(range(*span))
        return min(matches[span], key=lambda part: (part.amount is None, part.key))

    event = take(terms["MOMENT"])
    counting = next((place for place, word in enumerate(words) if word.text in ("per", "each", "every")), None)
    counter = Part() if counting is None else take(terms["COUNTER"], counting)
    deed = take(terms["EFFECT"])
    if not deed.effects:
        names = [term.words.casefold() for term in vocabulary.effects]
        closest = difflib.get_close_matches(" ".join(word.text for word in words)[:60], names, 1, 0)[0]
        deed = Part((names.index(closest),))
    return replace(
        deed,
        amount=deed.amount or take(terms["AMOUNT"]).amount,
        target=take(terms["TARGET"]).target if deed.target is None else deed.target,
        triggers=event.triggers,
        per=None if counter.counter is None else (counter.counter,),
        marks=frozenset(["plain", *["down"] * any(word.text in ("lose", "pay") for word in words)]),
    )
