"""An earlier commit as a yardstick: its files from git, and the speed of `run` in them."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks import ROOT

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


def tree(commit: str) -> Path:
    """Returns the folder with a commit's files, which are unpacked on first use."""
    unpacked = ROOT / "build" / commit / "tree"
    if not unpacked.exists():
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        unpacked.parent.mkdir(parents=True, exist_ok=True)
        partial = Path(tempfile.mkdtemp(dir=unpacked.parent))
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(partial, filter="data")
        partial.rename(unpacked)
    return unpacked


def games_per_second(folder: Path, game: str, games: int, *strategy: str) -> float:
    """Returns the speed of `run` in a copy of bitbalance, such as `ROOT` or a `tree`, on one thread and by CPU time."""
    words = [sys.executable, "-c", _TIMED_RUN, game, str(games), *strategy]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return float(subprocess.run(words, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE).stdout)
