"""What a game's settings used to be, so that rule sets written for an earlier version still load."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sim.interface.game import Game
from sim.sheets.grid import clean
from sim.support.errors import InputError, fold

FORMER = "former.toml"


@dataclass(frozen=True)
class Retired:
    """`now` says how the game plays instead, and `same` lists the old values that played like that."""

    name: str
    now: str
    same: tuple[Any, ...] = ()

    def objection(self, raw: object) -> str:
        spelt = {"true": "yes", "false": "no"}
        given, *same = (spelt.get(fold(clean(value)), fold(clean(value))) for value in (raw, *self.same))
        return "" if given in same else f"{self.name} is no longer a setting. {self.now}"


@dataclass(frozen=True)
class Former:
    added: Mapping[str, Any] = field(default_factory=dict)
    """For a setting that a stored rule set may lack, the value that plays as the game did without it."""
    retired: Mapping[str, Retired] = field(default_factory=dict)
    renamed: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """For a setting, today's name of each old choice."""

    def value_today(self, setting: str, raw: object) -> object:
        return next((new for old, new in self.renamed.get(setting, {}).items() if fold(old) == fold(raw)), raw)


def former_of(game: Game) -> Former:
    if not game.data or not (game.data / FORMER).is_file():
        return Former()
    try:
        content = tomllib.loads((game.data / FORMER).read_text("utf-8"))
        retired = {fold(name): Retired(name, **entry) for name, entry in content.pop("retired", {}).items()}
        return Former(retired=retired, **content)
    except (TypeError, ValueError) as error:
        raise InputError(f"{FORMER}: {error}.") from error
