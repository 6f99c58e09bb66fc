"""Finds games: the built-in ones by name, a user's by path."""

import functools
import hashlib
import importlib
import sys
from pathlib import Path
from types import ModuleType

from sim.checks.vetting import vetted
from sim.interface.game import Game
from sim.support.errors import USER_MODULE, InputError, fault_in_users_file, pick

_GAMES = Path(__file__).with_name("games")


def game_names() -> list[str]:
    return sorted(path.parent.name.replace("_", "-") for path in _GAMES.glob("*/__init__.py"))


def is_file(name: str) -> bool:
    return name.lower().endswith(".py")


def game_module(name: str) -> ModuleType:
    if is_file(name):
        return load_module(Path(name))
    return importlib.import_module(f"sim.games.{pick(name, game_names(), 'game').replace('-', '_')}")


def find_game(name: str) -> Game:
    game = getattr(game_module(name), "GAME", None)
    if not isinstance(game, Game):
        raise InputError(f"{name} must define GAME = Game(...).")
    return vetted(game, str(Path(name).resolve())) if is_file(name) else game


def load_module(path: Path) -> ModuleType:
    try:
        return _execute(str(path.resolve()), path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


@functools.cache
def _execute(path: str, source: bytes) -> ModuleType:
    """Named by its content, so that two files called `mine.py`, or two versions of one, never mix."""
    module = ModuleType(f"{USER_MODULE}{hashlib.sha256(source).hexdigest()[:16]}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        # A syntax error has no frame in the file.
        unframed = f"{path}, line {getattr(error, 'lineno', 1)}: {type(error).__name__}: {error}"
        raise InputError(fault_in_users_file(error) or unframed) from error
    return module
