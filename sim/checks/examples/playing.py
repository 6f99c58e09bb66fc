"""Plays a worked example, and says in words how it fails."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim.checks.examples.expecting import unmet
from sim.checks.examples.labels import legal_labels
from sim.checks.examples.reach import Reach
from sim.checks.examples.reading import Example
from sim.interface.game import Game
from sim.interface.strategy import RANDOM_PLAYER
from sim.kit.arranging.parts import about, comma_list
from sim.play.failures import describe_exception
from sim.play.seated import Seated
from sim.positions.arranged import Way, arranged, first_moment
from sim.rulefiles.loading import load_rules
from sim.rules.ruleset import RuleSet
from sim.stepping.moment import Moment
from sim.support.capacities import Outgrown
from sim.support.errors import InputError, did_you_mean, fold, pick, quote

DEALS = 5
"""An example must hold on this many deals, so that it does not rest on cards or dice that it leaves to chance."""
_MOST_ROWS_SHOWN = 6


class _NotMet(Exception):
    """The example makes sense, but the game does something else. The arguments are the differences."""


def problem_of(example: Example, game: Game, reach: Reach) -> str | None:
    """Returns how the example fails under the game's own rules, or None if it holds."""
    try:
        match = _match_of(example, game)
        failures = [_failure(example, match, deal, reach) for deal in range(DEALS if example.seed is None else 1)]
    except InputError as error:
        return f"{example.place}: {error}"
    failed = [lines for lines in failures if lines]
    if not failed:
        return None
    if len(failed) < len(failures):
        advice = [
            f"It holds on {len(failures) - len(failed)} of {len(failures)} deals, so it rests on cards, characters "
            "or dice that it leaves to chance. Give those too."
        ]
    else:
        advice = list(_rows_it_rests_on(example, match.ruleset))
    return "\n    ".join([f"{example.place}:", *failed[0], *advice])


def _match_of(example: Example, game: Game) -> Seated:
    with about("set"):
        ruleset = load_rules(game, [example.changes])
    named = len(example.characters)
    players = example.players or (named if named > 1 and named in game.players else game.default_players)
    seats = [RANDOM_PLAYER] * players
    return Seated(game, ruleset, seats, seed=example.seed or 0, characters=example.characters, fixed_seats=True).dealt()


def _failure(example: Example, match: Seated, deal: int, reach: Reach) -> list[str]:
    try:
        _play(example, match, deal, reach)
    except _NotMet as not_met:
        return list(not_met.args)
    except (InputError, Outgrown):
        raise
    except Exception as error:
        return [f"The game failed: {describe_exception(error)}"]
    return []


def _play(example: Example, match: Seated, deal: int, reach: Reach) -> None:
    with about("given"):
        moment = first_moment(match, deal, example.steps[0].given)
    way = Way.staying_at(moment)
    for number, step in enumerate(example.steps, 1):
        step_name = f"Step {number}, " if len(example.steps) > 1 else ""
        if number > 1 and step.given:
            with about(f"{step_name}given"):
                moment = arranged(way, step.given)
            way = Way.staying_at(moment)
        for count, label in enumerate(step.moves, 1):
            move = _move_labelled(moment, label, f"{step_name}move {count}".capitalize())
            reach.note_move(moment.play, move)
            way = Way.of_move(moment, move)
            moment = way.follow()
        with about(f"{step_name}expect"):
            if differences := unmet(moment, step.expect, example.game_file):
                raise _NotMet(*(step_name + difference for difference in differences))
    if moment.rolls:
        raise _NotMet(f"next_rolls: the game never rolled the last {len(moment.rolls)}: {comma_list(moment.rolls)}.")


def _move_labelled(moment: Moment, label: str, which: str) -> int:
    legal = legal_labels(moment)
    if not legal:
        raise _NotMet(f"{which}, {quote(label)}, comes after the end of the game.")
    if fold(label) not in map(fold, legal):
        seat = moment.state.active + 1
        raise _NotMet(f"{which}, {quote(label)}, is not legal for seat {seat}. {did_you_mean(label, legal)}")
    return legal[pick(label, legal, "move")]


def _rows_it_rests_on(example: Example, ruleset: RuleSet) -> Iterator[str]:
    """Yields today's cells of the rows that the example names, since an edit of one is the usual cause of a failure."""
    said = [example.characters, *([step.moves, step.expect, step.given] for step in example.steps)]
    texts = [f" {fold(text)} " for text in _texts_in(said)]
    named = dict.fromkeys(
        (table, name, index)
        for text in texts
        for table in ruleset.tables
        for index, name in enumerate(ruleset.names(table))
        if f" {fold(name)} " in text
    )
    if named:
        yield "It names these rows, which now read:"
    for table, name, index in list(named)[:_MOST_ROWS_SHOWN]:
        declared, row = ruleset.declared_tables[table], ruleset.tables[table][index]
        columns = [column for column in declared.columns[declared.key_columns :] if row[column.name] != ""]
        cells = ", ".join(f"{column.name} = {column.show(row[column.name])}" for column in columns)
        yield f"  {table}.{name}: {cells}"
    if named:
        yield (
            "If you changed a cell or a setting on purpose, change the example too, or pin the value that it needs "
            "with set.TABLE.ROW.COLUMN = VALUE or set.SETTING = VALUE."
        )
    elif ruleset.settings:
        yield "If you changed a setting on purpose, change the example too, or pin it with set.SETTING = VALUE."


def _texts_in(written: Any) -> Iterator[str]:
    if isinstance(written, str):
        yield written
    elif isinstance(written, Mapping):
        yield from _texts_in([*written.values(), *written])
    elif isinstance(written, list):
        for item in written:
            yield from _texts_in(item)
