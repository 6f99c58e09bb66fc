"""The words that a kit game's abilities may use, and the kernels that count and grant them.

Every number and track of a seat or of the state is an effect and a counter by its name. Every pile can be counted,
whole or by a choice column. `effect` and `counter` add a game's own.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from sim.kit.abilities.cards import CardSites, path_of
from sim.kit.abilities.labels import Labels
from sim.kit.abilities.marks import is_deferred
from sim.kit.abilities.moving import moving_for
from sim.kit.abilities.playing import BITS_IN_A_SET, steps_for, use_for
from sim.kit.layout import Layout, Site
from sim.kit.parts.pieces import Track
from sim.kit.parts.piles import Cards
from sim.kit.rows import Row, base_of, enum_of, members_of
from sim.language.kernels import has, kernel
from sim.language.writing import hints_of, written
from sim.rules.amounts import Count, conditions_by, sizes_by
from sim.rules.columns import Words as AbilityColumn
from sim.rules.effects import NONE, Deal, EffectTerm, Term, Vocabulary
from sim.rules.ruleset import RuleSet
from sim.rules.steps import Ability
from sim.rules.wording.english import is_period
from sim.support.errors import PlayError
from sim.support.names import spoken

_MOST = 999
_ROLE_NAMES = {"play": "play", "discards": "discard pile"}
"""What cards call the piles that have these roles, whatever their fields are called."""
_TALLIES = ("taken", "played", "done", "left", "number", "count", "counter")


@dataclass(frozen=True)
class _Word:
    spellings: tuple[str, ...]
    about: str
    lines: tuple[str, ...]
    function: Any = None
    """The author's kernel, for a word of their own."""
    spare: str = ""
    """For an effect that can be a price, the expression for how much of it the player can pay."""
    is_general: bool = False
    """It may read or change more than one number, as a kernel of the author's may."""
    personal: bool = False
    bookkeeping: bool = False


def _named_sites(layout: Layout) -> list[Site]:
    """A seat's come first, so that they win where the state has the same name."""
    return sorted((site for site in layout.sites if len(site.steps) == 1), key=lambda site: not site.owned)


def _is_number(site: Site) -> bool:
    return site.holds(Track) or base_of(site.hint) is int


def _effects(layout: Layout) -> Iterator[_Word]:
    for site in filter(_is_number, _named_sites(layout)):
        path = path_of(site)
        if site.holds(Track):
            line, spare = f"{path}.gain(amount)", f"{path}.value - {path}._low"
        else:
            line, spare = f"{path} += amount", path
        name = spoken(site.name)
        yield _Word(
            (name,),
            f"Changes {name}",
            (line, "return"),
            spare=spare,
            personal=site.owned,
            bookkeeping=_is_bookkeeping(site),
        )


def _is_bookkeeping(site: Site) -> bool:
    """Returns whether a number counts time, as `turns` and `rounds_played` do, or is private. A track never is."""
    words = spoken(site.name).split()
    counts_time = is_period(words[-1]) or (is_period(words[0]) and words[-1] in _TALLIES)
    return not site.holds(Track) and (counts_time or site.name.startswith("_"))


def _drawing(cards: CardSites, taken: Sequence[_Word]) -> Iterator[_Word]:
    """Gives `draw card` to a game that has a hand and a deck, unless the game has its own words for drawing."""
    hand, deck, discards = map(cards.path_of, ("hand", "deck", "discards"))
    spellings = {spelling.casefold().removesuffix("s") for word in taken for spelling in word.spellings}
    if hand and deck and spellings.isdisjoint(("draw", "draw card", "draw a card")):
        is_reshuffled = cards.reshuffled_into_deck() != NONE
        line = f"state.draw({deck}, {hand}, amount{f', reshuffle={discards}' if is_reshuffled else ''})"
        yield _Word(("draw card",), "Draws from the deck into the hand", (line, "return"), is_general=True)


def _counters(layout: Layout, cards: CardSites) -> Iterator[_Word]:
    for site in _named_sites(layout):
        name, path = spoken(site.name), path_of(site)
        if _is_number(site):
            yield _Word((name,), name.capitalize(), (f"return {path}{'.value' * site.holds(Track)}",))
        elif site.holds(Cards):
            role_names = [words for role, words in _ROLE_NAMES.items() if cards.path_of(role) == path and words != name]
            yield _Word(_cards_in(("card", "cards"), name, *role_names), f"Cards in {name}", (f"return len({path})",))
            table = layout.table_of(site.shape.table)
            for column, hint in hints_of(site.shape.table).items():
                for word, code in members_of(hint).items() if enum_of(hint) else ():
                    loop = (f"for card in {path}:", f"    found += rules.{table}[card].{column} == {code}")
                    spellings = _cards_in((word, f"{word}s", f"{word} card", f"{word} cards"), name)
                    spellings += _cards_in((f"{word} card", f"{word} cards"), *role_names)
                    yield _Word(spellings, f"Cards in {name} whose {column} is {word}", (*loop, "return found"))


def _cards_in(nouns: Iterable[str], *piles: str) -> tuple[str, ...]:
    return tuple(f"{noun} in {owner}{pile}" for pile in piles for noun in nouns for owner in ("", "your ", "the "))


def _first_meanings(words: Iterable[_Word]) -> list[_Word]:
    found: dict[str, _Word] = {}
    for word in words:
        found.setdefault(word.spellings[0].removesuffix("s"), word)
    return list(found.values())


def _failures_by(count: Count, spare: Callable[..., int]) -> Callable[..., int]:
    """Makes the kernel that, before a clause, sets a bit for each clause that a condition or a price now rules out."""
    failing_clauses, size_of = conditions_by(count), sizes_by(count)

    @kernel
    def ruled_out(state: Any, rules: Any, player: Any, ability: Ability, clause: int, failed: int) -> int:
        failed |= failing_clauses(state, rules, player, ability, clause, 0)
        if ability.effects[clause].deal != Deal.PRICE:
            return failed
        # The whole of a purchase is checked before any of it is paid.
        can_pay, end = True, clause
        while end < ability.count and ability.effects[end].deal == Deal.PRICE:
            price = ability.effects[end]
            owed = -size_of(state, rules, player, price, 0)
            if has(failed, end) or owed > max(0, spare(state, player, price.what)):
                can_pay = False
            end += 1
        while end < ability.count and ability.effects[end].deal == Deal.BOUGHT:
            end += 1
        if not can_pay:
            for unpaid in range(clause, end):
                failed |= 1 << unpaid
        return failed

    return ruled_out


def _has_steps(ruleset: RuleSet) -> bool:
    if "has steps" not in ruleset.memo:
        ruleset.memo["has steps"] = any(
            getattr(ruleset.ability(name, row, column.name), "has_steps", False)
            for name, table in ruleset.declared_tables.items()
            for column in table.columns
            if isinstance(column, AbilityColumn)
            for row in ruleset.tables[name]
        )
    return bool(ruleset.memo["has steps"])


class Words:
    """Holds the flow `use`, and gives the state the kernels that it and `total` call. `piles` names piles by role."""

    def __init__(self, layout: Layout, functions: Sequence[Any], piles: Mapping[str, str]) -> None:
        self.cards = CardSites(layout, piles)
        names = {f"own{number}": function for number, function in enumerate(functions)}

        def own(mark: str, *lines: str) -> Iterator[_Word]:
            for name, function in names.items():
                if spellings := vars(function).get(mark):
                    about = function.__doc__ or spellings[0].capitalize()
                    code = tuple(line.format(name) for line in lines)
                    yield _Word(spellings, about, code, is_general=True, function=function)

        def choosing(header: str, words: Sequence[_Word], *ends: str) -> Any:
            cases = [[f"if code == {n}:", *(f"    {line}" for line in word.lines)] for n, word in enumerate(words)]
            return written(header, [*ends[:1], *(line for case in cases for line in case), *ends[1:]], **names)

        self.effects = _first_meanings(
            [*own("effect", "{}(state, rules, player, amount)", "return"), *_effects(layout)]
        )
        self.effects += _drawing(self.cards, self.effects)
        self.counters = _first_meanings(
            [*own("counter", "return {}(state, rules, player)"), *_counters(layout, self.cards)]
        )
        count = choosing("count(state, rules, player, code, extra)", self.counters, "found = 0", "return found")
        purses = [replace(word, lines=(f"return {word.spare or 0}",)) for word in self.effects]
        spare = choosing("spare(state, player, code)", purses, "nothing = 0", "return nothing")
        layout.state._ruled_out = _failures_by(count, spare)
        layout.state._size_of = sizes_by(count)
        numbers = [word if word.spare else replace(word, lines=("return",)) for word in self.effects]
        layout.state._change = choosing("change(state, player, code, amount)", numbers)
        grant = choosing("grant(state, rules, player, code, amount)", self.effects)
        self._use_steps = None
        self.use = written("use(state, rules, ability, player, trigger=-1)", [])
        if any(hint is Ability for row in layout.tables.values() for hint in hints_of(row).values()):
            labels = Labels(layout)
            self._use_steps = steps_for(grant, spare, moving_for(self.cards, labels), labels)
            changes = sum(1 << code for code, word in enumerate(self.effects[:BITS_IN_A_SET]) if word.spare)
            self.use = use_for(grant, self._use_steps, changes)

    def stand_ins_for(self, flow_of: Callable[[Any], Any]) -> Callable[[RuleSet], list[tuple[Any, Any]]]:
        """Gives the game's `stand_ins`: rules in which no ability has steps are played without compiling those."""
        if (played := flow_of(self._use_steps)) is None:
            return lambda ruleset: []
        refusal = "raise PlayError('these rules were compiled without choices in abilities')"
        parameters = ", ".join(inspect.signature(played).parameters)
        stand_in = written(f"no_steps({parameters})", [refusal], PlayError=PlayError)
        return lambda ruleset: [] if _has_steps(ruleset) else [(played, stand_in)]

    def _changes(self) -> dict[int, tuple[int, ...]]:
        """Gives the counters that each effect can change. A number changes itself, and any counter of the author's."""
        return {
            effect_code: tuple(
                code
                for code, counted in enumerate(self.counters)
                if effect.is_general or counted.is_general or counted.spellings == effect.spellings
            )
            for effect_code, effect in enumerate(self.effects)
        }

    def vocabulary_for(
        self, flow_of: Callable[[Any], Any], row: type[Row], triggers: type[IntEnum] | None
    ) -> Callable[[RuleSet], Vocabulary]:
        """Gives the vocabulary of a column of these rows. `flow_of` gives None for a kernel that never asks."""
        moments = [
            Term(word, code, word.capitalize()) for word, code in (members_of(triggers) if triggers else {}).items()
        ]
        codes = tuple(moment.code for moment in moments) or (0,)
        effects = [
            EffectTerm(
                word.spellings[0],
                code,
                word.about,
                word.spellings[1:],
                triggers=codes,
                low=-_MOST,
                high=_MOST,
                payable=bool(word.spare),
                deferred=word.function is not None and is_deferred(word.function, bool(flow_of(word.function))),
                personal=word.personal,
                bookkeeping=word.bookkeeping,
                is_key_word=bool(word.function and word.function.__doc__),
            )
            for code, word in enumerate(self.effects)
        ]
        counters = [Term(w.spellings[0], code, w.about, w.spellings[1:]) for code, w in enumerate(self.counters)]
        vocabulary = Vocabulary(
            effects, triggers=moments, counters=counters, sets=True, early_conditions=True, changes=self._changes()
        )
        return lambda ruleset: replace(vocabulary, cards=self.cards.words(ruleset, row))
