"""No rule set that loads may crash, hang or corrupt a kernel."""

import os

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from sim.catalog import find_game, game_names
from sim.checks.contract import check_contract
from sim.play.match import Match
from sim.rulefiles.defaults import default_rules
from sim.rulefiles.loading import load_rules
from sim.rules.columns import Choice, Flag, Number, Reference, References, Whole, Wholes, Words
from sim.support.errors import InputError
from strategies.catalog import strategies_of, untuned_player

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 25))
# Python play of a longer game would take too long; the compiled games cover those.
LONGEST_CHECKED = 600


def numbers(low, high):
    return st.sampled_from([low, high]) | st.integers(low, high)


@st.composite
def clauses(draw, vocabulary):
    def word(terms, codes=None):
        fitting = [term.words for term in terms if codes is None or term.code in codes]
        return draw(st.sampled_from(fitting)) if fitting else ""

    effect = draw(st.sampled_from(vocabulary.effects))
    trigger, target = word(vocabulary.triggers, effect.triggers), word(vocabulary.targets, effect.targets)
    text = f"{trigger}: " * bool(trigger) + f"{effect.words} {draw(numbers(effect.low, effect.high))}"
    text += f" to {target}" * bool(target)
    for form in (" per {}", " if {} >= 1") if effect.counted and vocabulary.counters else ():
        text += form.format(word(vocabulary.counters)) * draw(st.booleans())
    return text


def values(column, ruleset):
    if isinstance(column, Wholes):
        lists = st.lists(numbers(column.low, column.high), min_size=column.shortest, max_size=column.longest)
        return lists | lists.map(sorted)
    if isinstance(column, Whole):
        return numbers(column.low, column.high)
    if isinstance(column, Number):
        return st.floats(column.low, column.high)
    if isinstance(column, Words):
        return st.lists(clauses(ruleset.vocabulary(column)), max_size=3).map("; ".join)
    if isinstance(column, Reference):
        names = st.sampled_from(ruleset.names(column.table))
        return st.lists(names, max_size=column.longest) if isinstance(column, References) else names
    if isinstance(column, Choice):
        return st.sampled_from(column.choices)
    return st.booleans() if isinstance(column, Flag) else st.text("ab 1", min_size=1, max_size=4)


@st.composite
def edits(draw, ruleset):
    """One setting, one cell, a whole column, or rows removed or added."""
    how = draw(st.sampled_from(["setting", "setting", "cell", "column", "remove", "add"]))
    if how == "setting":
        setting = draw(st.sampled_from(list(ruleset.declared_settings.values())))
        return {setting.name: draw(values(setting.column, ruleset))}
    table = draw(st.sampled_from(list(ruleset.declared_tables.values())))
    names = ruleset.names(table.name)
    some = draw(st.lists(st.sampled_from(names), min_size=1, unique=True))
    if how == "remove":
        return {"remove": [f"{table.name}.{name}" for name in some]}
    if how == "add":
        row, spare = ruleset.tables[table.name][names.index(some[0])], table.max_rows - len(names)
        return {table.name: [row | {table.columns[0].name: f"New {n}"} for n in range(draw(numbers(1, max(spare, 1))))]}
    column = draw(st.sampled_from(table.columns[table.key_columns :] or table.columns))
    value = draw(values(column, ruleset))
    return {f"{table.name}.{name}.{column.name}": value for name in (some[:1] if how == "cell" else names)}


@pytest.mark.parametrize("name", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in game_names()])
@settings(max_examples=EXAMPLES)
@given(data=st.data())
def test_a_rule_set_is_refused_or_plays(name, data):
    game = find_game(name)
    count, scripts = data.draw(st.sampled_from(game.players)), list(strategies_of(name).values())
    players = [untuned_player(data.draw(st.sampled_from(scripts))) for _ in range(count)]
    match = None
    for edit in data.draw(st.lists(edits(default_rules(game)), min_size=1, max_size=5)):
        try:
            match = Match(game, load_rules(game, [edit], base=match and match.ruleset), players)
        except InputError:
            continue
    if match is None:
        reject()
    chunk = match.play(0, 20, watch=True)
    assert chunk.players["win"].sum(axis=1) == pytest.approx(1)
    assert (chunk.games["decisions"] < game.max_decisions).all()
    if chunk.games["decisions"][0] <= LONGEST_CHECKED:
        assert check_contract(match, 1, probe_every=40) == []
