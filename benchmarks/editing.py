"""Times `bitbalance check` after a one-line edit of a game that was checked before. Needs Linux and two idle cores.

Usage: python -m benchmarks.editing [GAME ...]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import ROOT
from benchmarks.timing import seconds

ROUNDS = 5
CORES = 2
TARGET_SECONDS = 5
# For each game, a line within a turn, which every function above it in the game's course has to be compiled again for.
LINES = {
    "shires": "    player.turns += 1\n",
    "routes": "            take_turn(state, rules, player)\n",
    "hearts": "    state.tricks_played += 1\n",
}


def edited(source: str, line: str, number: int) -> str:
    """Returns the source with a new line before `line`. It changes the compiled code, and no game."""
    if source.count(line) != 1:
        raise SystemExit(f"This benchmark edits the line {line!r}, which the game no longer has exactly once.")
    indent = line[: len(line) - len(line.lstrip())]
    return source.replace(line, f"{indent}assert rules.players != {100 + number}\n{line}")


def check(file: Path, cache: Path) -> None:
    """Runs the command with its caches of machine code and of bytecode in this folder."""
    variables = {"BITBALANCE_CACHE": str(cache), "PYTHONPYCACHEPREFIX": str(cache / "bytecode")}
    environment = os.environ | variables | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": ""}
    words = [sys.executable, "-m", "bitbalance", "check", file.name]
    subprocess.run(words, cwd=file.parent, env=environment, capture_output=True, check=True)


def row(name: str) -> str:
    """Returns the table's row for one example: its first check, a check with no edit, and those after an edit."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(shutil.copytree(ROOT / "examples" / name, Path(folder, name)), f"{name}.py")
        source, command = file.read_text(), partial(check, file, Path(folder, "cache"))
        first, unedited, after_edits = seconds(command), seconds(command), []
        for number in range(ROUNDS):
            file.write_text(edited(source, LINES[name], number))
            after_edits.append(seconds(command))
    spread = f"{median(after_edits):.1f} s ({min(after_edits):.1f} to {max(after_edits):.1f})"
    return f"| `{name}` | {first:.1f} s | {unedited:.1f} s | {spread} |"


def main(names: list[str]) -> None:
    if not set(names) <= set(LINES):
        raise SystemExit(f"Name any of these games, or none for all: {', '.join(LINES)}.")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    print(f"| `check` | From an empty cache | With no edit | After a one-line edit (target {TARGET_SECONDS} s) |")
    print("|---|--:|--:|--:|")
    for name in names or LINES:
        print(row(name), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
