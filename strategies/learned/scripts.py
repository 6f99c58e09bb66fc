"""Which of a game's scripts a learned player builds on, and which it practises against."""

import functools
import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import sim
from sim.catalog import find_game, is_file, version_of
from sim.checks.admission import admit
from sim.interface.strategy import Player
from sim.native import cache
from sim.play.match import Match
from sim.rulefiles.defaults import default_rules
from sim.support.capacities import Outgrown
from sim.support.errors import InputError, PlayError
from strategies.catalog import default_player, strategies_of
from strategies.learned.training.lessons import results

log = logging.getLogger("bitbalance")
_SEED = 1
_DECISIONS = 4_000_000  # For the whole round robin.
_PILOT_GAMES = 20  # They tell how many decisions a game takes.
_FEWEST_GAMES = 100  # For each table.
_MOST_GAMES = 2000


def scripts_of(game: str) -> list[Player]:
    """Returns the game's scripts, without `random`, in the game's own order."""
    return [default_player(game, strategy) for strategy in strategies_of(game).values() if strategy.script]


def sound_scripts(game: str) -> list[Player]:
    """Returns the game's scripts that pass the quick checks. One that peeks would make every comparison unfair."""
    scripts = scripts_of(game)
    if not is_file(game):
        return scripts
    sound = [script for script in scripts if _passes_checks(game, script)]
    # If none passes, the fault may be the game's own, and playing it tells the user more.
    if 0 < len(sound) < len(scripts):
        left_out = ", ".join(script.label for script in scripts if script not in sound)
        log.warning("Learning leaves out the scripts that fail the quick checks: %s.", left_out)
    return sound


def ranked_scripts(game: str) -> list[Player]:
    """Returns the scripts that a learner is given, with the one that it builds on first.

    A built-in game gives its default script. A user's game gives those that pass the quick checks, as a round robin
    on its default rules ranks them.
    """
    scripts = scripts_of(game)
    if not is_file(game) or len(scripts) < 2:
        return scripts[:1]
    path = Path(game).resolve()
    version = version_of(path) + default_rules(find_game(game)).digest()
    by_name = {script.strategy.name: script for script in scripts}
    # If none passes, playing the first tells the user why.
    return [by_name[name] for name in _ranking(str(path), version)] or scripts[:1]


def rival_scripts(game: str, players: int) -> list[Player]:
    """Returns the scripts that a learner practises against, beside the one that it builds on."""
    if find_game(game).is_cooperative(players):
        return []
    return [replace(script, label=f"rival {script.label}") for script in ranked_scripts(game)[1:]]


@functools.cache
def _ranking(game: str, version: str) -> list[str]:
    """Returns the names of the scripts, the best first. It is kept in the cache, under all that decides it."""
    sources = [Path(__file__), *sorted(Path(sim.__file__).parent.rglob("*.py"))]
    decided_by = [version, *(path.read_text("utf-8") for path in sources)]
    name = f"{cache.LEARNED_FOLDER}/{hashlib.sha256(json.dumps(decided_by).encode()).hexdigest()[:32]}.ranking"
    if kept := cache.recall(name):
        return list(json.loads(kept))
    names = [script.strategy.name for script in _round_robin(game, sound_scripts(game))]
    cache.keep(name, json.dumps(names).encode())
    return names


def _table(game: str, lone: Player, field: Player) -> Match:
    found = find_game(game)
    return Match(found, default_rules(found), [lone, *[field] * (found.default_players - 1)], seed=_SEED)


def _passes_checks(game: str, script: Player) -> bool:
    try:
        admit(_table(game, script, script), Path(game))
    except Outgrown:
        raise
    except (InputError, PlayError):
        return False
    return True


def _round_robin(game: str, scripts: Sequence[Player]) -> list[Player]:
    """Returns the scripts by their mean win rate, then by their lead in points, and then in the game's order.

    Each plays alone at a table of each other script. Where all play together, each plays at a table of its own.
    """
    if len(scripts) < 2:
        return list(scripts)
    found = find_game(game)
    is_cooperative = found.is_cooperative(found.default_players)
    pilots = [_table(game, script, script).play(0, _PILOT_GAMES).games["decisions"] for script in scripts]
    tables = len(scripts) if is_cooperative else len(scripts) * (len(scripts) - 1)
    games = int(np.clip(_DECISIONS / tables / max(np.mean(pilots), 1), _FEWEST_GAMES, _MOST_GAMES))

    def strength(script: Player) -> tuple[float, float]:
        fields = [script] if is_cooperative else [other for other in scripts if other is not script]
        played = np.concatenate([results(_table(game, script, field), games) for field in fields])
        own = played[played["first"]]
        # Rounding keeps the last bits of a sum from deciding.
        return round(float(own["win"].mean()), 9), round(float(own["lead"].mean()), 9)

    return sorted(scripts, key=strength, reverse=True)
