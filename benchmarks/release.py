"""Release 4057214 as a yardstick: its tree from git, and its scripts seated in today's games.

`python -m benchmarks.release GAME [SCRIPT]` prints a path for `--strategy`. The default is the game's default script.
"""

import ast
import functools
import importlib
import io
import os
import pkgutil
import re
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

import tomli_w

from sim.support.files import write_whole
from sim.support.modules import load_module

ROOT = Path(__file__).resolve().parent.parent
COMMIT = "4057214"
_BUILD = ROOT / "build"
_FOLDER = _BUILD / COMMIT
# How the scripts' words are spelt today. A name that only moved to another module is found without an entry.
RESPELLINGS: dict[str, dict[str, str]] = {
    "age_of_bitcoin": {r"\bSEATS\b": "MAX_SEATS"},
    "empire": {},
    "hackers": {},
    "mining_war": {r"\bencode\b": "move_of"},
    "skymines": {},
}
# A whole `run` in the tree that is the working folder, without the start of the process. Both trees understand it.
_TIMED_RUN = """
import sys, time, bitbalance
game, games = sys.argv[1], int(sys.argv[2])
options = dict(zip(["strategy"], sys.argv[3:]), threads=1)
bitbalance.run(game, games=1, **options)
began = time.process_time()
bitbalance.run(game, games=games, **options)
print(games / (time.process_time() - began))
"""


def tree(commit: str = COMMIT) -> Path:
    """Returns the folder with a commit's files, which are unpacked on first use."""
    unpacked = _BUILD / commit / "tree"
    if not unpacked.exists():
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        unpacked.parent.mkdir(parents=True, exist_ok=True)
        partial = Path(tempfile.mkdtemp(dir=unpacked.parent))
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(partial, filter="data")
        partial.rename(unpacked)
    return unpacked


def games_per_second(folder: Path, game: str, games: int, *strategy: str) -> float:
    """Of `run` in a copy of bitbalance, such as `ROOT` or `tree()`, on one thread and by CPU time."""
    words = [sys.executable, "-c", _TIMED_RUN, game, str(games), *strategy]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return float(subprocess.run(words, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE).stdout)


@functools.cache
def scripts(game: str) -> dict[str, str]:
    """The release's scripts by name, the default first. Each is a strategy file that today's game takes."""
    package = game.replace("-", "_")
    released, folder = tree() / "strategies" / package, _FOLDER / "scripts" / package
    for file in released.glob("*.py"):
        name = "listed.py" if file.stem == "__init__" else file.name
        write_whole(folder / name, _for_today(package, file.read_text("utf-8")))
    found = {}
    for strategy in load_module(folder / "listed.py").STRATEGIES:
        script, tuned = strategy.script, released / "tuned" / f"{strategy.name}.toml"
        seated = f"seated_{script.__name__}.py"
        module = script.__module__.rpartition(".")[2]
        write_whole(folder / seated, f"from {module} import {script.__name__} as choose\n")
        values = tomllib.loads(tuned.read_text("utf-8"))["params"] if tuned.exists() else strategy.default_values()
        content = {"name": f"{strategy.name} of {COMMIT}", "strategy": seated, "params": values}
        write_whole(file := folder / f"{strategy.name}.toml", tomli_w.dumps(content))
        found[strategy.name] = str(file)
    return found


def default_script(game: str) -> str:
    return next(iter(scripts(game).values()))


def _for_today(package: str, source: str) -> str:
    """One of the scripts' files as a user's helper, which imports its neighbours by their bare names."""
    for old, new in RESPELLINGS[package].items():
        source = re.sub(old, new, source)
    lines, homes = [], _homes(package)
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("sim."):
            lines += [f"from {homes[alias.name]} import {ast.unparse(alias)}" for alias in node.names]
        else:
            lines.append(ast.unparse(node))
    text = "\n".join(lines).replace(f"from strategies.{package} import", "import")
    return text.replace(f"from strategies.{package}.", "from ") + "\n"


@functools.cache
def _homes(package: str) -> dict[str, str]:
    """For each name, a module of today's game or core that has it. The game's own come first."""
    homes: dict[str, str] = {}
    for parent in (f"sim.games.{package}", "sim.language", "sim.interface", "sim.rules"):
        for module in pkgutil.walk_packages(importlib.import_module(parent).__path__, f"{parent}."):
            homes = dict.fromkeys(vars(importlib.import_module(module.name)), module.name) | homes
    return homes


if __name__ == "__main__":
    game, *named = sys.argv[1:]
    print(scripts(game)[named[0]] if named else default_script(game))
