"""The patterns in which a game says how its terms are phrased.

    (restore|heal) # [health] to @

`(a|b)` is a choice and `[a]` may be left out. `#` is the amount, `-#` its opposite and `#-1` one more than it; `*` is
the amount as a multiple, such as `twice`; `@` is a target. `\\` makes a plain word of what follows. A word matches its
plural and its synonyms, and articles, `your` and commas may stand between words.
"""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sim.rules.wording.english import ARTICLES, MORE, MULTIPLES, SYNONYMS, Word, stem, words_of

_PIECE = re.compile(r"\\\S+?(?=[\s|)\]]|$)|[()\[\]|]|[^\s()\[\]|]+")
_SLOTS = ("#", "-#", "#-1", "*", "@", "#?")
SKIPPED = (*ARTICLES, "your", "their", ",")
_MORE = tuple(map(stem, MORE))


@dataclass(frozen=True)
class Amount:
    value: int
    signed: bool = False
    dollars: bool = False
    more: bool = False
    """As in `1 more` and `an extra 2`."""
    digits: bool = False


@dataclass(frozen=True)
class Found:
    """Where a match ends, and what its slots hold."""

    end: int
    amount: Amount | None = None
    target: int | None = None


@dataclass(frozen=True)
class Choice:
    options: tuple[tuple["Piece", ...], ...]


Piece = Word | Choice | str
Pattern = tuple[Piece, ...]


@functools.cache
def _synonyms() -> dict[str, list[tuple[Word, ...]]]:
    groups = [[words_of(synonym) for synonym in group] for group in SYNONYMS]
    return {words[0].stem: group for group in groups for words in group if len(words) == 1}


def _with_synonyms(word: Word) -> Piece:
    if word.stem not in _synonyms():
        return word
    ending = "s" * word.is_plural
    group = _synonyms()[word.stem]
    return Choice(tuple((*first, replace(last, text=last.text + ending)) for *first, last in group))


@functools.lru_cache(4096)
def pattern_of(text: str) -> Pattern:
    pieces = iter(_PIECE.findall(text))

    def choice() -> Choice:
        options: list[list[Piece]] = [[]]
        for piece in pieces:
            if piece == "|":
                options.append([])
            elif piece in ("(", "["):
                options[-1].append(choice())
            elif piece in (")", "]"):
                options += [[]] * (piece == "]")
                break
            else:
                word = piece.removeprefix("\\")
                options[-1].append(piece if piece in _SLOTS else _with_synonyms(Word(word, stem(word))))
        return Choice(tuple(map(tuple, options)))

    return (choice(),)


@functools.lru_cache(4096)
def pattern_of_name(name: tuple[Word, ...], with_amount: bool = False) -> Pattern:
    """The amount of an effect may stand anywhere in its name: `draw 1 fewer`."""
    kept = [word for word in name if word.stem not in ARTICLES] or name
    gap = ("#?",) * with_amount
    return (*gap, *(piece for word in kept for piece in (_with_synonyms(word), *gap)))


def vocabulary_of(pattern: Pattern) -> Iterator[str]:
    for piece in pattern:
        if isinstance(piece, Choice):
            yield from (word for option in piece.options for word in vocabulary_of(option))
        elif isinstance(piece, Word):
            yield piece.text


@dataclass
class Matcher:
    words: Sequence[Word]
    targets: Mapping[int, Sequence[tuple[int, int]]] = field(default_factory=dict)
    """For each position, the end and the code of each target that begins there."""
    exact: bool = False
    """Tells a plural from a singular, and skips nothing."""

    def __post_init__(self) -> None:
        self.stems = {word.stem for word in self.words}

    def find(self, pattern: Pattern) -> Iterator[tuple[int, Found]]:
        if self._has_words_for(pattern):
            for start in range(len(self.words)):
                yield from ((start, found) for found in self._match(pattern, {Found(start)}) if found.end > start)

    def _has_words_for(self, pattern: Pattern) -> bool:
        return all(
            any(map(self._has_words_for, piece.options)) if isinstance(piece, Choice) else piece.stem in self.stems
            for piece in pattern
            if not isinstance(piece, str)
        )

    def _match(self, pattern: Pattern, reached: set[Found]) -> set[Found]:
        for piece in pattern:
            if not reached:
                break
            if isinstance(piece, Choice):
                reached = {found for option in piece.options for found in self._match(option, reached)}
            else:
                reached = {after for found in reached for after in self._step(piece, found)}
        return reached

    def _stem(self, at: int) -> str:
        return self.words[at].stem if at < len(self.words) else ""

    def _step(self, piece: Word | str, found: Found) -> Iterator[Found]:
        if piece == "#?":
            yield found
        for at in range(found.end, len(self.words)):
            word = self.words[at]
            if isinstance(piece, Word):
                if word.stem == piece.stem and not (self.exact and word.is_plural != piece.is_plural):
                    yield Found(at + 1, found.amount, found.target)
            elif piece == "@":
                yield from (Found(end, found.amount, code) for end, code in self.targets.get(at, ()))
            elif found.amount is None:
                yield from (Found(end, amount, found.target) for end, amount in self._slot(piece, at))
            # An article or `your` would change what an amount or a target means.
            if self.exact or word.stem not in (SKIPPED if isinstance(piece, Word) else (",",)):
                break

    def _slot(self, slot: str, at: int) -> Iterator[tuple[int, Amount]]:
        if slot == "*":
            yield from self._multiples(at)
        for end, amount in self._amounts(at) if slot != "*" else ():
            value = {"-#": -amount.value, "#-1": amount.value - 1}.get(slot, amount.value)
            yield end, replace(amount, value=value)

    def _multiples(self, at: int) -> Iterator[tuple[int, Amount]]:
        word = self.words[at]
        if times := MULTIPLES.get(word.text) or MULTIPLES.get(word.text.removesuffix("s")):
            yield at + 1, Amount(times)
        elif word.number is not None and self._stem(at + 1) in ("time", "x"):
            yield at + 2, Amount(word.number)
        elif word.text == "x" and at + 1 < len(self.words) and (times := self.words[at + 1].number) is not None:
            yield at + 2, Amount(times)

    def _amounts(self, at: int) -> Iterator[tuple[int, Amount]]:
        """`2`, `+$2`, `two more`, `a`, `an extra`, `another 2`."""
        start = at
        at += self._stem(at) == "a"
        more = self._stem(at) in _MORE
        at += more
        if self._stem(start) in ("a", "another"):
            yield start + 1, Amount(1, more=self._stem(start) != "a")
            if more:
                yield at, Amount(1, more=True)
        plus = self._stem(at) == "+"
        at += plus
        if at < len(self.words) and (value := self.words[at].number) is not None:
            text = self.words[at].text
            signed = plus or "+" in text or "-" in text
            amount = Amount(value, signed, "$" in text, more, digits=at == start and text[-1].isdigit())
            yield at + 1, amount
            if self._stem(at + 1) in _MORE:
                yield at + 2, replace(amount, more=True, digits=False)
