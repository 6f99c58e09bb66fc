"""A plan packed for another machine: JSON, with the user's files that it needs."""

import functools
import json
import tempfile
from pathlib import Path

import sim
from experiments.planning.plan import Plan, plan_from_json
from sim.catalog import is_file
from sim.support.errors import InputError
from sim.support.files import write_whole

Files = tuple[tuple[tuple[str, ...], bytes], ...]


def pack_plan(plan: Plan) -> tuple[str, Files]:
    paths = [Path(player.file) for player in plan.players if player.file]
    if is_file(plan.source):
        paths.append(Path(plan.source))
        if plan.game.data:
            paths += [plan.game.data / f"{table.name}.csv" for table in plan.game.tables]
            paths += plan.game.data.glob("settings.toml")
    return json.dumps(plan.stored), tuple((path.resolve().parts, path.read_bytes()) for path in paths)


@functools.cache
def _landing(files: Files) -> "tempfile.TemporaryDirectory[str]":
    folder = tempfile.TemporaryDirectory(prefix="bitbalance-")
    for parts, content in files:
        write_whole(Path(folder.name, *parts[1:]), content)
    return folder


@functools.lru_cache(maxsize=512)
def unpack_plan(text: str, files: Files) -> Plan:
    stored = json.loads(text)

    def here(path: str) -> str:
        return str(Path(_landing(files).name, *path.replace("\\", "/").split("/")[1:]))

    if stored["code_version"]["bitbalance"] != sim.__version__:
        raise InputError(f"A worker has bitbalance {sim.__version__}, not {stored['code_version']['bitbalance']}.")
    if is_file(stored["game"]):
        stored["game"] = here(stored["game"])
    for player in stored["strategies"]:
        player["file"] = player["file"] and here(player["file"])
    plan = plan_from_json(stored)
    if plan.stored["code_version"] != stored["code_version"]:
        raise InputError("A worker has another version of this game's code. Install the same bitbalance everywhere.")
    return plan
