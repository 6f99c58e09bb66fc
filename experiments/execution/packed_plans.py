"""A plan packed for another machine: JSON, with the user's files that it needs."""

import functools
import json
import tempfile
import threading
from pathlib import Path

import sim
from experiments.planning.plan import Plan, plan_from_json
from sim.interface.game import Game
from sim.rulefiles.finding import table_named
from sim.sheets.text import separated_files
from sim.support.errors import InputError
from sim.support.files import write_whole
from sim.support.modules import capacities_of, enlarge, sources_of
from strategies.learned.weights import parse_weights

Files = tuple[tuple[tuple[str, ...], bytes], ...]
"""For each file, the parts of its full path and its content."""
_unpacking_lock = threading.Lock()


def pack_plan(plan: Plan) -> tuple[str, Files, tuple[bytes, ...]]:
    """Returns the arguments of `unpack_plan`: the plan as JSON, the user's files, and the files of its weights."""
    contents = {path: text for file in dict.fromkeys(plan.files) if file for path, text in sources_of(file).items()}
    if plan.files[0]:
        contents |= {path.resolve(): path.read_bytes() for path in _data_files(plan.game)}
    room = capacities_of(plan.files[0]) if plan.files[0] else {}
    text = json.dumps([plan.stored, [file and file.parts for file in plan.files], room])
    files = tuple((path.parts, content) for path, content in contents.items())
    return text, files, tuple(weights.file for weights in plan.weights.values())


def _data_files(game: Game) -> list[Path]:
    """Returns the files of a game's tables. `data` may be a folder with much else in it."""
    if not game.data or not game.tables:
        return []
    data, names = Path(game.data), [table.name for table in game.tables]
    if data.is_file():
        return [data]
    return [file for file in separated_files(data) if table_named(file.stem, game.name, names)]


@functools.cache
def _folder_with(files: Files) -> "tempfile.TemporaryDirectory[str]":
    """Returns a temporary folder that holds the files, each under its full path less the root."""
    folder = tempfile.TemporaryDirectory(prefix="bitbalance-")
    for parts, content in files:
        write_whole(Path(folder.name, *parts[1:]), content)
    return folder


@functools.lru_cache(maxsize=512)
def unpack_plan(text: str, files: Files, nets: tuple[bytes, ...]) -> Plan:
    """Returns the plan that was packed, or raises InputError if this machine's code would play it differently."""
    stored, places, room = json.loads(text)
    if stored["code_version"]["bitbalance"] != sim.__version__:
        raise InputError(f"A worker has bitbalance {sim.__version__}, not {stored['code_version']['bitbalance']}.")
    parsed = [parse_weights(content, "A task's weights") for content in nets]
    weights = {net.digest: net for net in parsed}
    # Of two folders that threads made at once, the cache would keep one, and the other would vanish in use.
    with _unpacking_lock:
        folder = _folder_with(files).name if files else ""
    paths = [parts and Path(folder, *parts[1:]) for parts in places]
    if room:
        enlarge(paths[0], room)
    plan = plan_from_json(stored, paths, weights)
    if plan.stored["code_version"] != stored["code_version"]:
        raise InputError("A worker has another version of this game's code. Install the same bitbalance everywhere.")
    return plan
