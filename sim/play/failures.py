"""Finds the cause of a failed game, and its line in the user's file."""

import contextlib
import copy
import functools
import itertools
import sys
import traceback
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any, cast

import numpy as np

from sim.language.records import Record, names_of
from sim.native.digest import users_code_in
from sim.native.faults import KernelFailed
from sim.play.loop import loop_of
from sim.play.playthrough import Playthrough
from sim.play.seated import Seated
from sim.support.errors import USER_MODULE, PlayError, at_line, fault_in_users_file
from sim.support.watchdog import watchdog

WROTE_TO_RULES = "a kernel wrote to the rules, which all games share. Keep what changes in the state."
# Python has wider fields and no limit on a loop, so it would not fail in the same way.
_ONLY_COMPILED = ("OverflowError", "TimeoutError")


def describe_exception(error: Exception) -> str:
    if isinstance(error, PlayError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return fault_in_users_file(error) or f"{frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}"


def _steps(match: Seated, number: int) -> Iterator[None]:
    play = Playthrough(match, number)
    yield
    while play.running:
        move = play.choose()
        if move in play.legal():
            play.check_declared(move)
        for seat in range(play.rules.players):
            if match.game.standing(play.state, play.rules, seat) is None:
                code = match.game.standing.__code__
                raise PlayError(at_line(code.co_filename, code.co_firstlineno, "standing returned no number"))
        play.apply(move)
        yield
    play.result()
    yield


def explain_failure(match: Seated, number: int, failure: KernelFailed) -> PlayError:
    game, scripts = match.game, [player.strategy.script for player in match.players]
    place = failure.place(users_code_in(loop_of(game).play, loop_of(game).arguments, game.redeal, scripts))
    cause = at_line(*place, failure.cause) if place else failure.cause
    # Of a bad index, or of a fault in our own code, Python says more.
    is_clear = failure.cause.startswith(_ONLY_COMPILED) or (place and not failure.cause.startswith("IndexError"))
    cause = cause if is_clear else _failure_as_python(match, number) or cause
    return PlayError(
        f"Game {number} failed: {cause or 'compiled, but not as Python. `bitbalance check` looks closer.'}"
    )


def _failure_as_python(match: Seated, number: int) -> str | None:
    try:
        with watchdog():
            for _ in _steps(match, number):
                pass
    except KernelFailed:
        # Inside search, which stays compiled.
        return None
    except Exception as error:
        is_none_in_ours = isinstance(error, TypeError) and "NoneType" in str(error) and not fault_in_users_file(error)
        return (is_none_in_ours and _missing_return(match, number)) or describe_exception(error)
    return None


def _missing_return(match: Seated, number: int) -> str | None:
    """Returns where the last function of a user's that returned None ended, before the game failed."""
    ends: list[tuple[CodeType, int]] = []

    def follow(frame: FrameType, event: str, result: Any) -> None:
        if event == "return" and result is None and frame.f_globals.get("__name__", "").startswith(USER_MODULE):
            ends.append((frame.f_code, frame.f_lineno))

    usual = sys.getprofile()
    sys.setprofile(follow)
    try:
        with contextlib.suppress(TypeError):
            for _ in _steps(match, number):
                pass
    finally:
        sys.setprofile(usual)
    if not ends:
        return None
    code, line = ends[-1]
    return at_line(code.co_filename, line, f"{code.co_name} must return a number, but ended here without one.")


def explain_changed_rules(match: Seated, number: int) -> PlayError:
    """Finds the decision first, since following every line is slow."""
    place = None
    with contextlib.suppress(Exception), watchdog():
        first, second = (_with_own_rules(match) for _ in range(2))
        before = snapshot(first.rules)
        sound = sum(1 for _ in itertools.takewhile(lambda _: snapshot(first.rules) == before, _steps(first, number)))
        steps = _steps(second, number)
        for _ in range(sound):
            next(steps)
        place = line_that_changes(second.rules, functools.partial(next, steps))
    return PlayError(f"Game {number} failed: {at_line(*place, WROTE_TO_RULES) if place else WROTE_TO_RULES}")


def _with_own_rules(match: Seated) -> Seated:
    twin = copy.copy(match)
    vars(twin).pop("rules", None)
    return twin


def snapshot(record: Any) -> list[Any]:
    """Returns the record's values, to compare with later ones. Far quicker than `pack`."""
    names = names_of(cast(type, type(record)))
    values = [getattr(record, name) for name in names.numbers]
    for name, _ in names.arrays:
        values.append(np.asarray(getattr(record, name)).tobytes())
    for name in names.records:
        values.append(snapshot(getattr(record, name)))
    for name in names.lists:
        values += map(snapshot, getattr(record, name))
    return values


def line_that_changes(record: Record, action: Callable[[], Any]) -> tuple[str, int] | None:
    """Returns the first line of a user's file that changes `record` while `action` runs."""
    before, last = snapshot(record), None
    found: list[tuple[str, int] | None] = []

    def follow(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal last
        if found or not frame.f_globals.get("__name__", "").startswith(USER_MODULE):
            return None
        if snapshot(record) != before:
            found.append(last)
        at = frame.f_back if event == "return" and frame.f_back else frame
        last = (at.f_code.co_filename, at.f_lineno)
        return follow

    usual = sys.gettrace()
    sys.settrace(follow)
    try:
        with contextlib.suppress(Exception):
            action()
    finally:
        sys.settrace(usual)
    return found[0] if found else None
