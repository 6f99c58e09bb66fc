"""Parses one sentence with Lark, keeping every reading. Only text that was never read before comes this far."""

import functools
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.lexer import Lexer

from sim.rules.effects import Vocabulary
from sim.rules.wording.english import Word, stem
from sim.rules.wording.meaning import Deeds, Meaning
from sim.rules.wording.nouns import Matches, find_terms

_MOST_READINGS = 200


class _Roles(str):
    """A word's position, which carries every terminal that the word can be."""

    terminals: set[str]


class _Given(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@functools.cache
def _parser() -> Lark:
    parser = Lark(Path(__file__).with_name("grammar.lark").read_text("utf-8"), start="sentence", **_EARLEY)
    # Lark gives a token one type, but `mine` can be an effect and a trigger at once, and only the parse tells which.
    parser.parser.parser.term_matcher = lambda terminal, token: terminal.name in token.value.terminals
    return parser


_EARLEY: dict[str, Any] = {"parser": "earley", "ambiguity": "explicit", "lexer": _Given}


@functools.cache
def keywords() -> dict[str, str]:
    """The grammar's own words, each with the name of its terminal."""
    return {terminal.pattern.value: terminal.name for terminal in _parser().terminals}


@functools.cache
def _keywords_by_stem() -> dict[str, str]:
    return {stem(word): name for word, name in keywords().items()}


def keyword_of(word: Word) -> str | None:
    return keywords().get(word.text) or _keywords_by_stem().get(word.stem)


def _tokens(words: Sequence[Word], terms: dict[str, Matches]) -> list[Token]:
    roles = [_Roles(place) for place in range(len(words))]
    for role, word in zip(roles, words, strict=True):
        role.terminals = {keyword_of(word) or ""}
    for terminal, matches in terms.items():
        for place in {place for span in matches for place in range(*span)}:
            roles[place].terminals.add(terminal)
    return [Token("WORD", role) for role in roles]


def readings_of(words: tuple[Word, ...], vocabulary: Vocabulary) -> list[Deeds]:
    terms = find_terms(words, vocabulary)
    try:
        forest = _parser().parse(_tokens(words, terms))  # type: ignore[arg-type]
    except UnexpectedInput:
        return []
    meaning = Meaning(vocabulary)
    known: dict[int, set[Any]] = {}

    def senses(node: Tree) -> set[Any]:
        if id(node) not in known:
            known[id(node)] = work_out(node) - {None}
            if len(known[id(node)]) > _MOST_READINGS:
                raise OverflowError
        return known[id(node)]

    def work_out(node: Any) -> set[Any]:
        if node.data == "_ambig":
            return {sense for child in node.children for sense in senses(child)}
        if node.data.upper() in terms:
            return set(terms[node.data.upper()].get((int(node.children[0]), int(node.children[-1]) + 1), ()))
        return {meaning.of(node.data, parts) for parts in product(*map(senses, node.children))}

    try:
        return sorted(senses(forest), key=lambda deeds: [(len(deed.marks), deed.key) for deed in deeds])
    except OverflowError:
        return []
