"""Finds games: the built-in ones by name, a user's by path."""

import hashlib
import importlib
import os
from pathlib import Path
from types import ModuleType

from sim.interface.game import Game
from sim.sizing import fitted_module
from sim.support.errors import InputError, pick
from sim.support.modules import sources_of
from sim.vetting import vetted

_GAMES = Path(__file__).with_name("games")


def game_names() -> list[str]:
    """Returns the names of the built-in games: the folders that have settings, which `common` has not."""
    return sorted(path.parents[1].name.replace("_", "-") for path in _GAMES.glob("*/data/settings.toml"))


def is_file(name: str) -> bool:
    return name.lower().endswith(".py")


def game_module(name: str) -> ModuleType:
    if is_file(name):
        return fitted_module(Path(name))
    return importlib.import_module(f"sim.games.{pick(name, game_names(), 'game').replace('-', '_')}")


def find_game(name: str) -> Game:
    game = getattr(game_module(name), "GAME", None)
    if not isinstance(game, Game):
        raise InputError(f"{name} must define GAME = Game(...).")
    return vetted(game, str(Path(name).resolve())) if is_file(name) else game


def files_of(path: Path) -> tuple[Path, ...]:
    """Returns a user's game or strategy file, then all the user's files that it imports or reads as it loads."""
    return tuple(sources_of(path))


def version_of(path: Path) -> str:
    """Returns the one digest of those files as they were loaded, whatever their folder and their line ends.

    It decides what is checked again, what may be resumed, which learned players are reused and what a worker accepts.
    """
    whole = hashlib.sha256()
    for file, content in sources_of(path).items():
        # Code may make use of a data file's name, as when it loads every map in a folder.
        if not is_file(file.name):
            whole.update(os.fsencode(file.name))
        whole.update(hashlib.sha256(content.replace(b"\r\n", b"\n")).digest())
    return whole.hexdigest()[:16]
