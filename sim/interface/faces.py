"""A card's or a character's row in words, as the studio and the report show it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sim.interface.scene import Face
from sim.rules.columns import Column, Flag, Words
from sim.rules.ruleset import Row, RuleSet
from sim.rules.schema import COPIES, UNMODELLED
from sim.support.names import capitalised, listing, spoken

SEPARATOR = " · "
"""Stands between the statements of a card's text. The studio starts a new line there."""

_ABILITY_COLUMNS = ("ability", "effect")
_OCCASION = re.compile(r"What .*?\b((?:when|whenever|as|at|after|before|if) .*)")
"""Finds "when played" in a description such as "What it does when played"."""
_EXPLANATION = re.compile(r" \((?:[^()]|\([^()]*\))*\)")
"""Finds words in brackets, which may hold further brackets."""


def face_of(ruleset: RuleSet, table: str, index: int, without: Sequence[str] = ()) -> Face:
    """Returns a row's name with its text."""
    key = ("face", table, int(index), *without)
    if key not in ruleset.memo:
        row = ruleset.tables[table][index]
        name = ruleset.declared_tables[table].row_name(row)
        ruleset.memo[key] = Face(name, row_in_words(ruleset, table, row, without))
    return ruleset.memo[key]


def row_in_words(ruleset: RuleSet, table: str, row: Row, without: Sequence[str] = ()) -> str:
    """Returns what a row says, as short statements with `SEPARATOR` between them.

    They come from the table's own `wording`, or else from each printed column that is filled and not in `without`.
    """
    wording = ruleset.declared_tables[table].wording
    statements = wording(ruleset, row) if wording else _cells_in_words(ruleset, table, row, without)
    return SEPARATOR.join(capitalised(statement) for statement in statements if statement)


def in_brief(text: str) -> list[str]:
    """Returns the statements of a card's text without their explanations, for where there is little room."""
    return [_EXPLANATION.sub("", statement) for statement in text.split(SEPARATOR) if statement]


def ability_text(row: Row, column: str = "ability") -> str:
    """Returns an ability as it is written, with a warning if it is not played."""
    if row[column] and row["source"] == UNMODELLED:
        return f"not modelled: {row[column]}"
    return str(row[column])


def explained_ability(ruleset: RuleSet, table: str, row: Row, column: str = "ability") -> str:
    """Returns an ability as it is written, with what each of its key words means in brackets."""
    words = ruleset.declared_tables[table].by_name[column]
    assert isinstance(words, Words)
    ability = ruleset.ability(table, row, column)
    used = {effect.what for effect in ability.effects[: ability.count]}
    terms = [term for term in ruleset.vocabulary(words).effects if term.code in used and term.is_key_word]

    def explained(clause: str) -> str:
        meanings = [_uncapitalised(term.about) for term in terms if term.words.casefold() in clause.casefold()]
        return f"{clause} ({'; '.join(meanings)})" if meanings else clause

    return "; ".join(map(explained, ability_text(row, column).split("; ")))


def _cells_in_words(ruleset: RuleSet, table: str, row: Row, without: Sequence[str]) -> Iterator[str]:
    declared = ruleset.declared_tables[table]
    for column in declared.columns[declared.key_columns :]:
        is_count = column in declared.count_columns or column.name.endswith(COPIES)
        is_filled = row[column.name] or (column.name == "cost" and row[column.name] == 0)
        if is_count or not (column.printed and is_filled) or column.name in without:
            continue
        if isinstance(column, Words):
            yield _headed_ability(ruleset, column, explained_ability(ruleset, table, row, column.name))
        else:
            yield _cell_in_words(column, row[column.name])


def _headed_ability(ruleset: RuleSet, column: Words, text: str) -> str:
    """Returns an ability after the occasion on which it acts, or after its column's name if that says anything."""
    occasion = _OCCASION.fullmatch(column.about)
    # Where there are several triggers, the text names its own.
    if occasion and len(ruleset.vocabulary(column).triggers) < 2:
        return f"{occasion[1].removesuffix('.')}: {text}"
    return text if column.name in _ABILITY_COLUMNS else f"{spoken(column.name)}: {text}"


def _cell_in_words(column: Column, value: Any) -> str:
    """Returns a cell with its column's name, and with the column's description where that adds to the name."""
    name, about = spoken(column.name), _uncapitalised(column.about)
    only_names_it = about in ("", name, f"the {name}") or (about.startswith("its ") and len(about.split()) <= 3)
    if isinstance(column, Flag):
        return name if only_names_it else f"{name} ({about.removeprefix('whether ')})"
    shown = listing(value) if isinstance(value, tuple | list) else column.show(value)
    if only_names_it:
        return f"{name}: {shown}"
    if about.startswith(f"{name} "):
        return f"{about}: {shown}"
    return f"{name}: {shown} ({about})"


def _uncapitalised(description: str) -> str:
    """Returns a description's first paragraph as it reads within a sentence. A word such as WP keeps its capitals."""
    words = " ".join(description.split("\n\n")[0].split()).removesuffix(".")
    return words if words[:2].isupper() and words[1:2].isalpha() else words[:1].lower() + words[1:]
