"""The words that a kit game's abilities may use, and the kernels that count and grant them.

Every number and track of a seat or of the state is an effect and a counter by its name. Every pile can be counted,
whole or by a choice column. `effect` and `counter` add a game's own.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from sim.kit.layout import Layout, Site
from sim.kit.parts.pieces import Track
from sim.kit.parts.piles import Cards
from sim.kit.plain.amounts import amounts_by
from sim.kit.rows import base_of, enum_of, members_of, spoken
from sim.kit.writing import hints_of, written
from sim.language.kernels import F, kernel
from sim.rules.effects import EffectTerm, Term, Vocabulary
from sim.rules.ruleset import RuleSet

_MOST = 999


def _marking(mark: str, words: Sequence[str]) -> Callable[[F], F]:
    if not words or not all(isinstance(each, str) for each in words):
        raise TypeError(f'write @{mark}("its words"), with any other ways to say it after the first')

    def declare(function: F) -> F:
        function.__dict__[mark] = tuple(words)
        return kernel(function)

    return declare


def effect(*words: str) -> Callable[[F], F]:
    """Declares `(state, rules, player, amount)` as what these words do in an ability."""
    return _marking("effect", words)


def counter(*words: str) -> Callable[[F], F]:
    """Declares `(state, rules, player) -> int` as what these words count after `per` or `if`."""
    return _marking("counter", words)


@dataclass(frozen=True)
class _Word:
    spellings: tuple[str, ...]
    about: str
    lines: tuple[str, ...]


def _path(site: Site) -> str:
    return f"{'player' if site.owned else 'state'}.{site.name}"


def _named_sites(layout: Layout) -> list[Site]:
    """A seat's come first, so that they win where the state has the same name."""
    return sorted((site for site in layout.sites if len(site.steps) == 1), key=lambda site: not site.owned)


def _is_number(site: Site) -> bool:
    return site.holds(Track) or base_of(site.hint) is int


def _effects(layout: Layout) -> Iterator[_Word]:
    for site in filter(_is_number, _named_sites(layout)):
        line = f"{_path(site)}.gain(amount)" if site.holds(Track) else f"{_path(site)} += amount"
        yield _Word((spoken(site.name),), f"Changes {spoken(site.name)}", (line, "return"))


def _counters(layout: Layout) -> Iterator[_Word]:
    for site in _named_sites(layout):
        name, path = spoken(site.name), _path(site)
        if _is_number(site):
            yield _Word((name,), name.capitalize(), (f"return {path}{'.value' * site.holds(Track)}",))
        elif site.holds(Cards):
            yield _Word(_cards_in(("card", "cards"), name), f"Cards in {name}", (f"return len({path})",))
            table = layout.table_of(site.shape.table)
            for column, hint in hints_of(site.shape.table).items():
                for word, code in members_of(hint).items() if enum_of(hint) else ():
                    loop = (f"for card in {path}:", f"    found += rules.{table}[card].{column} == {code}")
                    spellings = _cards_in((word, f"{word}s", f"{word} card", f"{word} cards"), name)
                    yield _Word(spellings, f"Cards in {name} whose {column} is {word}", (*loop, "return found"))


def _cards_in(nouns: Iterable[str], pile: str) -> tuple[str, ...]:
    return tuple(f"{noun} in {owner}{pile}" for noun in nouns for owner in ("", "your ", "the "))


def _first_meanings(words: Iterable[_Word]) -> list[_Word]:
    found: dict[str, _Word] = {}
    for word in words:
        found.setdefault(word.spellings[0].removesuffix("s"), word)
    return list(found.values())


class Words:
    """Gives the state the two kernels that `use` and `total` call."""

    def __init__(self, layout: Layout, functions: Sequence[Any]) -> None:
        names = {f"own{number}": function for number, function in enumerate(functions)}

        def own(mark: str, *lines: str) -> Iterator[_Word]:
            for name, function in names.items():
                if spellings := vars(function).get(mark):
                    about = function.__doc__ or spellings[0].capitalize()
                    yield _Word(spellings, about, tuple(line.format(name) for line in lines))

        def choosing(header: str, words: Sequence[_Word], *ends: str) -> Any:
            cases = [[f"if code == {n}:", *(f"    {line}" for line in word.lines)] for n, word in enumerate(words)]
            return written(header, [*ends[:1], *(line for case in cases for line in case), *ends[1:]], **names)

        self.effects = _first_meanings(
            [*own("effect", "{}(state, rules, player, amount)", "return"), *_effects(layout)]
        )
        self.counters = _first_meanings([*own("counter", "return {}(state, rules, player)"), *_counters(layout)])
        count = choosing("count(state, rules, player, code, extra)", self.counters, "found = 0", "return found")
        layout.state._amount = amounts_by(count)
        layout.state._grant = choosing("grant(state, rules, player, code, amount)", self.effects)

    def vocabulary_for(self, triggers: type[IntEnum] | None) -> Callable[[RuleSet], Vocabulary]:
        moments = [
            Term(word, code, word.capitalize()) for word, code in (members_of(triggers) if triggers else {}).items()
        ]
        codes = tuple(moment.code for moment in moments) or (0,)
        effects = [
            EffectTerm(word.spellings[0], code, word.about, word.spellings[1:], triggers=codes, low=-_MOST, high=_MOST)
            for code, word in enumerate(self.effects)
        ]
        counters = [Term(w.spellings[0], code, w.about, w.spellings[1:]) for code, w in enumerate(self.counters)]
        vocabulary = Vocabulary(effects, triggers=moments, counters=counters, sets=True)
        return lambda ruleset: vocabulary
