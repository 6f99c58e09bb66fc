"""Finds the lines of a user's kernels at which a computed index is -1.

That index means the last item, so it plays. But it is more often a step off the edge, or "no card" taken for a card.
"""

import ast
import contextlib
import copy
import itertools
import linecache
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from types import CodeType, FrameType
from typing import Any

import numpy as np

from sim.language.records import Record, fields_of
from sim.play.playthrough import Playthrough
from sim.play.seated import Seated
from sim.support.errors import USER_MODULE, at_line

_LIKELY_MISTAKE = (
    "a computed index came out as -1, which means the last item. That is a likely mistake: test for the edge, or for "
    "NO_CARD, first. If you mean it, write `% len(...)`."
)
# An instruction of bytecode takes two bytes.
_INSTRUCTION_BYTES = 2
# Each place is a function's code and the offset of an instruction in it.
_places: ContextVar[set[tuple[CodeType, int]] | None] = ContextVar("places", default=None)
# Every access to an array of the game uses these, so they are looked up once.
_WHOLE = (int, np.integer)
_get_item, _set_item = np.ndarray.__getitem__, np.ndarray.__setitem__


class _Watched(np.ndarray[Any, Any]):
    """An array that notes where a user's code indexes it by -1."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, _WHOLE) and index == -1:
            _note(sys._getframe(1))
        return _get_item(self, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, _WHOLE) and index == -1:
            _note(sys._getframe(1))
        _set_item(self, index, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """A sum is a number, as it is of a plain array."""
        return array[()] if array.ndim == 0 else array


def _note(frame: FrameType) -> None:
    if frame.f_globals["__name__"].startswith(USER_MODULE):
        if (places := _places.get()) is not None:
            places.add((frame.f_code, frame.f_lasti))


class _WatchedList(list[Any]):
    """The same for an array of records, which Python holds as a list."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, _WHOLE) and index == -1:
            _note(sys._getframe(1))
        return super().__getitem__(index)


def _watched(record: Any) -> Any:
    """Returns the record, with each array in it replaced by a watched one."""
    for field in fields_of(record.__class__):
        value = getattr(record, field.name)
        if isinstance(value, Record):
            _watched(value)
        elif isinstance(value, list):
            setattr(record, field.name, _WatchedList(map(_watched, value)))
        elif isinstance(value, np.ndarray):
            setattr(record, field.name, value.view(_Watched))
    return record


@contextlib.contextmanager
def _watching() -> Iterator[set[tuple[CodeType, int]]]:
    """Collects the places, and meanwhile watches the constant arrays of users' files too."""
    scopes = [vars(module) for name, module in list(sys.modules.items()) if name.startswith(USER_MODULE)]
    arrays = [(scope, name, value) for scope in scopes for name, value in scope.items() if type(value) is np.ndarray]
    places: set[tuple[CodeType, int]] = set()
    token = _places.set(places)
    for scope, name, array in arrays:
        scope[name] = array.view(_Watched)
    try:
        yield places
    finally:
        _places.reset(token)
        for scope, name, array in arrays:
            scope[name] = array


def computed_last_items(match: Seated, games: int, fewest_decisions: int) -> list[str]:
    """Returns a warning for each such line that these games, played as Python, come to. Nobody may search."""
    watched_match = copy.copy(match)
    vars(watched_match)["rules"] = _watched(copy.deepcopy(match.rules))
    decisions = 0
    with _watching() as places, contextlib.redirect_stdout(None):
        for number in itertools.count():
            if number >= games and decisions >= fewest_decisions:
                break
            play = Playthrough(watched_match, number, state=_watched(match.game.state()))
            while play.running:
                play.apply(play.choose())
            play.result()
            decisions += play.decisions + 1
    lines = {(code.co_filename, line) for code, offset in places if (line := _line_if_computed(code, offset))}
    return [at_line(file, line, _LIKELY_MISTAKE) for file, line in sorted(lines)]


def _line_if_computed(code: CodeType, offset: int) -> int | None:
    span = list(code.co_positions())[offset // _INSTRUCTION_BYTES]
    linecache.checkcache(code.co_filename)
    for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
        if isinstance(node, ast.Subscript) and span == (
            node.lineno,
            node.end_lineno,
            node.col_offset,
            node.end_col_offset,
        ):
            return None if _is_written_out(node.slice, code) else node.lineno
    return None


def _is_written_out(index: ast.expr, code: CodeType) -> bool:
    """Returns whether the index is a constant, or begins with a minus sign as `-n` and `-1 - n` do."""
    match index:
        case ast.UnaryOp(op=ast.USub() | ast.Invert()):
            return True
        case ast.BinOp(op=ast.Sub() | ast.Mult(), left=ast.UnaryOp() | ast.BinOp() as left):
            return _is_written_out(left, code)
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id=name)):
            return name not in (*code.co_varnames, *code.co_cellvars)
    return False
