"""Loads a user's game with records that fit its tables, and loads it larger when they are outgrown."""

import contextlib
import functools
import hashlib
import json
import threading
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

from sim.interface.game import Game
from sim.interface.strategy import RANDOM_PLAYER
from sim.native import cache
from sim.play.playthrough import Playthrough
from sim.play.seated import Seated
from sim.rulefiles.defaults import default_rules
from sim.support.capacities import CARDS, LEAST, MOST, Capacities, Outgrown, size_in
from sim.support.errors import InputError, PlayError
from sim.support.modules import capacities_of, enlarge, load_module, sources_of
from sim.support.watchdog import watchdog

Work = TypeVar("Work", bound=Callable[..., Any])
_AMPLE_CARDS = 256
"""The least room for a table whose cards come into the game during play. Each growth costs a compilation."""


@dataclass(frozen=True)
class _Loading:
    """Describes how a game was loaded."""

    path: Path
    sources: dict[Path, bytes]
    tables: Capacities
    """The room that its own tables need."""
    room: Capacities

    def with_more_cards(self, times: int, least: int = 0) -> dict[str, int]:
        cards = {key: room for key, room in self.room.items() if size_in(key) == CARDS}
        return {key: min(max(times * room, least), MOST[CARDS]) for key, room in cards.items()}

    def lacks(self, wanted: Capacities) -> bool:
        return any(wanted[key] > self.room[key] for key in wanted if key in self.room)


_lock = threading.RLock()
_loadings: dict[type, _Loading] = {}
"""The games that were found to fit their own tables, by the class of their state, which their copies share."""
_in_use: ContextVar[dict[Path, Game] | None] = ContextVar("games_in_use", default=None)
"""The games that the present call of a `growing` function has loaded."""


def fitted_module(path: Path) -> ModuleType:
    """Returns the module of a user's game, whose records have room for its own tables and its set-up."""
    path = path.resolve()
    with _lock:
        enlarge(path, _recall(path)["room"])
        while True:
            module = load_module(path)
            game = getattr(module, "GAME", None)
            if not isinstance(game, Game) or game.room_for is None:
                return module
            if game.state in _loadings or _fit(path, game):
                if (in_use := _in_use.get()) is not None:
                    in_use[path] = game
                return module


def _fit(path: Path, game: Game) -> bool:
    """Returns whether a game has room enough. If it has not, it will be larger when it is next loaded."""
    assert game.room_for
    try:
        tables = game.room_for(default_rules(game))
    except InputError:
        return True  # The faults in the tables are told by whoever reads them next.
    room = {key: capacities_of(path).get(key, LEAST[size_in(key)]) for key in tables}
    loading = _Loading(path, sources_of(path), tables, room)
    if enlarge(path, tables):
        return False
    doubled = loading.with_more_cards(2)
    if loading.lacks(doubled) and _outgrows_in_set_up(game):
        enlarge(path, doubled)
        return False
    _loadings[game.state] = loading
    # Once the tables need other room, what the earlier ones needed is forgotten.
    noted = _recall(path)
    if noted["tables"] != tables:
        _keep(loading, tables if noted["tables"] else room)
    return True


def _outgrows_in_set_up(game: Game) -> bool:
    """Returns whether the set-up for the most players makes more cards than fit. Knowing that spares a compilation."""
    try:
        with watchdog(), contextlib.redirect_stdout(None):
            Playthrough(Seated(game, default_rules(game), [RANDOM_PLAYER] * game.players[-1]).dealt())
    except Exception as error:
        # Any other fault is explained, with its line, when the game is played.
        return isinstance(error, Outgrown)
    return False


def grow(games: Iterable[Game], error: Outgrown) -> None:
    """Has these games' files load with more room from now on, or raises PlayError if none of them can have more."""
    can_grow = False
    with _lock:
        for loading in (_loadings[game.state] for game in games if game.state in _loadings):
            wanted = error.needed or loading.with_more_cards(2, _AMPLE_CARDS)
            if loading.lacks(wanted):
                can_grow = True
                enlarge(loading.path, wanted)
                if not error.needed:
                    _keep(loading, {**loading.tables, **wanted})
    if not can_grow:
        too_many = f"The game makes more than {MOST[CARDS]:,} cards of one table, which is the limit."
        raise PlayError(str(error) if error.needed else too_many) from None


def make_ample(game: Game) -> None:
    """Has a game's file load with room for many cards, for a caller whose records must keep their size."""
    if loading := _loadings.get(game.state):
        enlarge(loading.path, loading.with_more_cards(1, _AMPLE_CARDS))


def growing(work: Work) -> Work:
    """Returns the function so that it starts again, with larger records, whenever it outgrows those of its game."""

    @functools.wraps(work)
    def with_room(*arguments: Any, **options: Any) -> Any:
        in_use = _in_use.get() or {}
        token = _in_use.set(in_use)
        try:
            while True:
                try:
                    return work(*arguments, **options)
                except Outgrown as error:
                    grow(in_use.values(), error)
        finally:
            _in_use.reset(token)

    return cast(Work, with_room)


def is_same_game(first: Game, second: Game) -> bool:
    """Returns whether two games come from the same files, unedited, so that they differ at most in their room."""
    if first.state in _loadings and second.state in _loadings:
        return _loadings[first.state].sources == _loadings[second.state].sources
    return first is second


def _note_name(path: Path) -> str:
    return f"{hashlib.sha256(bytes(path)).hexdigest()[:32]}.room"


def _recall(path: Path) -> dict[str, Capacities]:
    """Returns the `room` that the file was last found to need, and what its `tables` alone needed then.

    With that, a later command loads the file once, and does not outgrow the same records again.
    """
    return json.loads(cache.recall(_note_name(path)) or '{"tables": {}, "room": {}}')


def _keep(loading: _Loading, room: Capacities) -> None:
    cache.keep(_note_name(loading.path), json.dumps({"tables": loading.tables, "room": room}).encode())
