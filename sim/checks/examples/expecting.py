"""Compares a moment of a game with what an example expects."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from sim.checks.examples.labels import check_possible, legal_labels
from sim.checks.examples.reading import texts_of
from sim.kit.arranging.handlers import differences
from sim.kit.arranging.numbers import flag_of, is_same, number_of, yes_or_no
from sim.kit.arranging.parts import Position, about, comma_list, items_of, keyed, seat_of, split_off
from sim.positions.arranged import TO_MOVE
from sim.stepping.moment import Moment
from sim.support.errors import InputError, fold


def unmet(moment: Moment, expect: Mapping[str, Any], game_file: Path) -> list[str]:
    """Returns a sentence for each expectation that is not met. Raises InputError for one that makes no sense."""
    comparisons: dict[str, Callable[[Moment, Any], Iterator[str]]] = {
        TO_MOVE: _to_move,
        "legal_moves": partial(_legal_moves, game_file),
        "scores": _scores,
        "winner": _winner,
        "over": _over,
    }
    special, parts = split_off(expect, list(comparisons))
    found = differences(Position(moment.state, moment.play.rules, moment.match.ruleset), parts, list(comparisons))
    for key, written in special.items():
        with about(key):
            found += [f"{key}: {words}." for words in comparisons[key](moment, written)]
    return found


def _to_move(moment: Moment, written: Any) -> Iterator[str]:
    seat = seat_of(written, moment.play.rules.players)
    if not moment.play.running:
        yield f"expected seat {written}, but the game is over"
    elif moment.state.active != seat:
        yield f"expected seat {written}, found seat {moment.state.active + 1}"


def _over(moment: Moment, written: Any) -> Iterator[str]:
    if flag_of(written) == moment.play.running:
        yield f"expected {yes_or_no(written)}, found {yes_or_no(not written)}"


def _scores(moment: Moment, written: Any) -> Iterator[str]:
    """Compares the scores as they would be if the game ended now."""
    scores = [float(row.score) for row in _player_rows(moment)]
    if isinstance(written, Mapping):
        seats = [f"seat{seat + 1}" for seat in range(len(scores))]
        by_seat = {seats.index(name): score for name, score in keyed(written, seats).items()}
    elif len(items_of(written)) == len(scores):
        by_seat = dict(enumerate(items_of(written)))
    else:
        raise InputError(f"give a list with a score for each of the {len(scores)} seats, or one as scores.seat1 = 5.")
    for seat, score in by_seat.items():
        if not is_same(scores[seat], number_of(score, fractions=True)):
            yield f"expected {score} for seat {seat + 1}, found {scores[seat]:.15g}"


def _winner(moment: Moment, written: Any) -> Iterator[str]:
    def in_words(seats: list[int]) -> str:
        return " and ".join(f"seat {seat + 1}" for seat in seats) or "nobody"

    expected = sorted({seat_of(seat, moment.play.rules.players) for seat in items_of(written)})
    # A position that was just given is judged as if the game ended there. Moves must really end it.
    if moment.play.running and not moment.is_arranged:
        yield f"expected {in_words(expected)}, but the game is not over"
    elif (winners := [seat for seat, row in enumerate(_player_rows(moment)) if row.win]) != expected:
        yield f"expected {in_words(expected)}, found {in_words(winners)}"


def _player_rows(moment: Moment) -> list[Any]:
    # A game's `finish` may write to the state.
    ended = moment.branch()
    ended.state.over = True
    return ended.result()[1]


def _legal_moves(game_file: Path, moment: Moment, written: Any) -> Iterator[str]:
    if isinstance(written, Mapping):
        entries = {key: texts_of(labels) for key, labels in keyed(written, ("includes", "excludes")).items()}
        if not all(entries.values()):
            raise InputError("includes and excludes each need at least one move.")
    else:
        entries = {"includes": texts_of(written)}
    legal = list(legal_labels(moment))
    included = set(map(fold, entries.get("includes", [])))
    excluded = set(map(fold, entries.get("excludes", [])))
    if missing := [label for label in entries.get("includes", []) if fold(label) not in map(fold, legal)]:
        yield f"expected {_quoted(missing)} to be legal, but the legal moves are: {_quoted(legal)}"
    elif not isinstance(written, Mapping) and (extra := [label for label in legal if fold(label) not in included]):
        yield f"expected no other move, found {_quoted(extra)} too"
    if offered := [label for label in legal if fold(label) in excluded]:
        yield f"expected {_quoted(offered)} not to be legal"
    for label in entries.get("excludes", []):
        check_possible(label, moment, game_file)


def _quoted(labels: list[str]) -> str:
    return comma_list([f"'{label}'" for label in labels])
