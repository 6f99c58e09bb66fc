"""From what a user types after `--strategy` to a player, and a player to and from JSON."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.catalog import find_game, is_file
from sim.interface.strategy import Player, SearchParams
from sim.rulefiles.defaults import default_rules
from sim.support.errors import InputError, fold, pick, quote
from sim.support.files import read_toml, user_path
from sim.support.paths import without_paths
from sim.support.played import find_played, say_what_runs
from strategies.catalog import default_player, strategies_of, user_player
from strategies.files import parse_values, with_file_values
from strategies.learned import choice
from strategies.learned.choice import SKILLS, LearnedParams
from strategies.learned.player import Learned
from strategies.learned.scripts import ranked_scripts
from strategies.learned.store import first_use, shipped_file
from strategies.learned.training.efforts import DEFAULT_EFFORT, effort_of
from strategies.learned.weights import Weights, read_weights
from strategies.search import learned_defaults, make_search, unguided_defaults

SEARCH = "search"
# The colon after a built-in name or a file's suffix. One letter before a colon and a slash is a Windows drive.
_HEAD_AND_PARAMETERS = re.compile(
    r"(?P<head>(?![a-z]:[/\\])[\w -]+|.+?\.(?:py|toml)):(?P<parameters>.*)", re.IGNORECASE
)
_FILE_END = re.compile(r"\.(?:py|toml)(?=:|$)", re.IGNORECASE)
_SCRIPT_FILE = re.compile(r"(?:^|,)\s*script\s*=\s*(?P<path>.+?\.(?:py|toml))\s*(?=,|$)", re.IGNORECASE)
_NEXT_PARAMETER = re.compile(r",[\s,]*(?=[\w -]+=)")
_TEXT_PARAMETERS = ("script", "forbid")
"""Their values are paths and names, which may hold commas."""


def default_spec(game: str) -> str:
    return next(iter(strategies_of(game)))


def best_spec(game: str) -> str:
    """Returns the script that a learner builds on, or `random` if there is none. It may play a short round robin."""
    scripts = ranked_scripts(game)
    return scripts[0].strategy.name if scripts else default_spec(game)


def parse_spec(game: str, spec: str) -> Player:
    """Returns the player for `name`, `file.py` or `file.toml`, optionally followed by `:param=value,...`."""
    head, given = _split(str(spec).strip())
    # A plus that no name follows ends a name, as in `5+`.
    forbidden = tuple(filter(None, re.split(r"\+(?=[^+])", given.pop("forbid", ""))))
    if fold(head) == SEARCH:
        player = _searcher(parse_spec(game, given.pop("script", default_spec(game))), game, {})
    elif head.lower().endswith(".toml"):
        player = _from_file(game, user_path(head))
    else:
        player = user_player(user_path(head)) if is_file(head) else _built_in(game, head, given)
    _, colon, typed = str(spec).strip()[len(head) :].partition(":")
    label = SEARCH if player.search else player.label
    return replace(
        with_values(game, player, given, spec),
        label=label + colon + without_paths(typed, from_here=False),
        forbidden=forbidden,
    )


def _split(spec: str) -> tuple[str, dict[str, str]]:
    """Returns the name or path, and the parameters. A path on either side may hold `:`, `=` and `,`."""
    found = _HEAD_AND_PARAMETERS.fullmatch(spec)
    # A folder's name may look like a name with parameters.
    if file := next((end for end in _FILE_END.finditer(spec) if os.path.isfile(user_path(spec[: end.end()]))), None):
        head, parameters = spec[: file.end()], spec[file.end() + 1 :]
    elif found:
        head, parameters = found["head"], found["parameters"]
    else:
        return spec, {}
    given: dict[str, str] = {}
    if (script := _SCRIPT_FILE.search(parameters)) and os.path.isfile(user_path(script["path"])):
        given["script"] = script["path"]
        parameters = parameters[: script.start()] + parameters[script.end() :]
    for item in _NEXT_PARAMETER.split(parameters.strip(" ,")):
        name, equals, value = item.partition("=")
        name = name.strip().lower()
        if item and (not equals or ("," in value and name not in _TEXT_PARAMETERS)):
            raise InputError(f"Strategy {quote(spec)}: write parameters as name:param=value,param=value.")
        if item:
            given[name] = value.strip()
    return head, given


def _built_in(game: str, name: str, given: dict[str, str] | None = None) -> Player:
    """Takes from `given` the parameters that say which learned player is meant."""
    known, given = strategies_of(game), given or {}
    name = pick(name, list(dict.fromkeys([*known, SEARCH, *SKILLS])), "strategy")
    if name == SEARCH:
        return parse_spec(game, SEARCH)
    if name in known:
        return default_player(game, known[name])
    number = parse_values(LearnedParams, {"number": given.pop("number", 1)}, name)["number"]
    effort = given.pop("effort", DEFAULT_EFFORT)
    return replace(choice.with_skill(learned_player(game, int(number), effort), SKILLS[name]), label=name)


def learned_player(game: str, number: int = 1, effort: str | float = DEFAULT_EFFORT) -> Player:
    """Returns the shipped player with this number, or else one to be trained with this effort when first needed."""
    script = replace(_built_in(game, best_spec(game)), label=choice.learner_label(number))
    source = first_use(game, number, effort_of(effort), script)
    if not is_file(game) and (path := shipped_file(source.game, number)).exists():
        return choice.with_weights(script, read_weights(path))
    return replace(script, learned=Learned(source), tuned_on=default_rules(find_game(game)).digest())


def _searcher(player: Player, game: str, values: Mapping[str, float]) -> Player:
    found = find_game(game)
    if player.learned:
        values = {**learned_defaults(found), **values}
    elif player.strategy.script is None:
        values = {**unguided_defaults(), **values}
    return replace(player, search=make_search(found, values))


def _from_file(game: str, path: Path) -> Player:
    content = {key.lower(): value for key, value in read_toml(path).items()}
    name = find_game(game).name
    if fold(content.get("game", name)) != fold(name):
        raise InputError(f"{path} is for the game {quote(content['game'])}, not {name}.")
    script = str(content.get("strategy", default_spec(game)))
    player = user_player(_script_of(path, script, content)) if is_file(script) else _built_in(game, script)
    if player.search:
        raise InputError(f"{path}: a file sets a script's parameters. To search with it, use search:script={path}.")
    player = replace(with_file_values(player, content, str(path)), label=str(content.get("name", path.stem)))
    if "weights" not in content:
        return player
    weights = choice.fitting_weights(path.parent / user_path(str(content["weights"])), find_game(game))
    return choice.with_weights(player, weights, trained_with=str(content.get("tuned", {}).get("code", "")))


def _script_of(path: Path, name: str, content: Mapping[str, Any]) -> Path:
    """Returns the script's path: relative to the strategy file, or else the one that was tuned, if this user has played
    it.
    """
    script, tuned = path.parent / user_path(name), content.get("tuned")
    if not script.exists() and isinstance(tuned, dict):
        script = find_played(name, tuned) or script
    if not script.exists():
        raise InputError(f"{path} needs the script {script}. Put it there, or change `strategy` to its path.")
    say_what_runs(path.resolve(), script.resolve())
    return script


def with_values(game: str, player: Player, given: Mapping[str, Any], place: str) -> Player:
    """Returns the player with these parameter values.

    A value given here holds for every character. For `search`, the parameters are the search's own.
    """
    if player.search:
        return _searcher(player, game, {**player.search.values, **parse_values(SearchParams, given, place)})
    if player.learned:
        values = parse_values(LearnedParams, given, place)
        if "number" in values:
            raise InputError(f"{place}: number chooses among a game's own players, as in learned:number=2.")
        return choice.with_skill(player, values.get("skill", choice.net_of(player).skill))
    values = parse_values(player.strategy.params, given, place)
    by_character = {name: {**former, **values} for name, former in player.by_character.items()}
    return replace(player, values={**player.values, **values}, by_character=by_character)


def parameter_names(player: Player) -> list[str]:
    return list(parameter_values(player))


def parameter_values(player: Player) -> Mapping[str, float]:
    """Returns the values of the parameters that `with_values` takes."""
    if player.search:
        return player.search.values
    return {"skill": choice.net_of(player).skill} if player.learned else player.values_for(None)


def player_to_json(player: Player) -> dict[str, Any]:
    return {
        "label": player.label,
        "strategy": player.strategy.name,
        "file": player.file and Path(player.file).name,
        "params": dict(player.values),
        "characters": {name: dict(values) for name, values in player.by_character.items()},
        "search": dict(player.search.values) if player.search else None,
        "forbidden": list(player.forbidden),
        **({"wanted": list(player.wanted)} if player.wanted else {}),
        **({"wanted_times": player.wanted_times} if player.wanted_times else {}),
        **({"learned": choice.net_to_json(player)} if player.learned else {}),
    }


def player_from_json(
    game: str, stored: Mapping[str, Any], file: Path | None, weights: Mapping[str, Weights] | None = None
) -> Player:
    """Returns a stored player. `file` is where the user's script lies, if it is one. `weights` are by digest."""
    player = user_player(file) if file else _built_in(game, stored["strategy"])
    player = replace(
        player,
        label=stored["label"],
        values={**player.values, **stored["params"]},
        by_character=stored["characters"],
        forbidden=tuple(stored["forbidden"]),
        wanted=tuple(stored.get("wanted", ())),
        wanted_times=stored.get("wanted_times", 0),
        learned=choice.net_from_json(stored["learned"], weights or {}) if stored.get("learned") else None,
    )
    return _searcher(player, game, stored["search"]) if stored["search"] else player
