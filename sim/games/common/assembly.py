"""Puts a built-in game together from files that all such games name alike."""

import functools
import importlib
import importlib.util
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from sim.games.common.claims import audit_by
from sim.games.common.wording import is_heading
from sim.interface.game import Game, GameRules
from sim.language.records import Array
from sim.language.writing import shaped
from sim.rules.columns import Choice, Column, Flag, Whole, Wholes
from sim.rules.schema import Setting, read_settings

# By file, the members of `Game` that it holds under their own names, in capitals if they are constants.
_MEMBERS = {
    "moves": ("MAX_MOVES", "KINDS", "move_kind", "move_card"),
    "ruleset.tables": ("TABLES",),
    "ruleset.problems": ("problems",),
    "ruleset.building": ("build_rules",),
    "play.opening": ("setup",),
    "play.legal": ("legal",),
    "play.apply": ("apply",),
    "scoring": ("finish", "standing"),
    "studies": ("cast", "cards", "traits", "knobs", "unused"),
}
_IF_ANYTHING_IS_HIDDEN = {"play.redeal": ("redeal", "view", "HIDDEN", "HIDDEN_AT_TIMES")}


@functools.cache
def _settings_in(data: Path) -> tuple[Setting, ...]:
    return read_settings(data / "settings.toml")


def _field_for(column: Column) -> Any:
    if isinstance(column, Flag | Choice):
        return bool if isinstance(column, Flag) else Annotated[int, "i1"]
    assert isinstance(column, Whole)
    code = np.min_scalar_type(min(column.low, -column.high - 1)).str[1:]
    return Annotated[Array, code, (column.longest,)] if isinstance(column, Wholes) else Annotated[int, code]


def settings_record(file: str) -> Any:
    """Returns the base of a game's `Rules`: a field for each setting in the folder `data` beside the file."""
    settings = _settings_in(Path(file).with_name("data"))
    return shaped(GameRules, "Settings", **{setting.name: _field_for(setting.column) for setting in settings})


def assemble(package: str, **members: Any) -> Game:
    """Returns the game in a package. `members` are those that no file holds, and replace those that one does."""

    def file(name: str) -> Any:
        return importlib.import_module(f"{package}.{name}")

    hides = importlib.util.find_spec(f"{package}.play.redeal")
    places = _MEMBERS | (_IF_ANYTHING_IS_HIDDEN if hides else {})
    found = {member.lower(): getattr(file(name), member) for name, held in places.items() for member in held}
    scoring, audit, wording = file("scoring"), file("audit"), file("narration").Narration
    data = Path(scoring.__file__).with_name("data")
    found |= {
        "name": package.rpartition(".")[2].replace("_", "-"),
        "data": data,
        "settings": _settings_in(data),
        "state": file("state").State,
        "rules": file("components").Rules,
        "game_row": scoring.GameMeasures,
        "player_row": scoring.PlayerMeasures,
        "audit": audit_by(audit.table_claims, audit.seat_claims),
        "label": wording.label_of,
        "prompt": wording.prompt_of,
        "explain": wording.explanation_of,
        "begins_turn": is_heading,
        "scene": wording.scene_of,
        "move_spots": wording.spots_of,
        "witness": functools.partial(wording.witness, scoring),
        "narrate": functools.partial(wording.narrate, scoring),
    }
    return Game(**found | members)
