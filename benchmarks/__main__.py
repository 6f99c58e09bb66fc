"""Prints the tables of docs/performance.md. Name parts to run only those. Needs Linux and two idle cores."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import ROOT, probes
from benchmarks.probes import probe
from benchmarks.timing import Comparison, in_turns, seconds

COMMAND = str(Path(sys.executable).with_name("bitbalance"))
# Game, options for `random`, and the targets for `random` and for the default strategy.
GAMES = [
    ("hackers", {"set": "mode=basic"}, 10, 3),
    ("empire", {}, 6, 2.5),
    ("mining-war", {}, 5, 2),
    ("age-of-bitcoin", {}, 4, 1.5),
    ("skymines", {}, 4, 0.7),
    (str(ROOT / "examples" / "guilds" / "guilds.py"), {}, 3, None),
]
Row = tuple[str, str, str]
"""What was measured, the result and the target."""


def quietly(*words: str, **variables: str) -> str:
    """Runs a program in a temporary folder, with these environment variables, and returns its standard error."""
    environment = os.environ | variables
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, check=True).stderr


def games() -> None:
    """Prints each game's speed against the baseline's."""
    print("| Game | Players | Games/s | Decisions/s | Baseline | Ratio | Target |\n|---|---|--:|--:|--:|--:|--:|")
    for game, for_random, *targets in GAMES:
        for options, target in zip((for_random | {"strategy": "random"}, {}), targets, strict=True):
            if not target:
                continue
            compared, length = probe(probes.decisions_against_baseline, game, **options)
            found = Comparison(*compared)
            players = ", ".join(f"`{value}`" for value in reversed(options.values())) or "default"
            rates = f"{found.ours / length:,.0f} | {found.ours / 1e6:.1f} M | {found.theirs / 1e6:.1f} M"
            print(f"| `{Path(game).stem}` | {players} | {rates} | {found} | {target}× |", flush=True)
    print()


def pig() -> Iterator[Row]:
    """Yields the speed of play and of search at Pig against OpenSpiel's."""
    played, searched = Comparison(*probe(probes.pig_games)), Comparison(*probe(probes.pig_simulations, 1000))
    yield f"Random Pig, {played.ours:,.0f} games/s, against OpenSpiel's", str(played), "≥ 10×"
    yield f"`search` on Pig, {searched.ours:,.0f} simulations/s, against `MCTSBot`", str(searched), "≥ 5×"


def time_ratio(first: dict[str, Any], second: dict[str, Any], rounds: int) -> str:
    return str(Comparison(*probe(probes.time_against, first, second, rounds, cores=2)))


def threads() -> Iterator[Row]:
    """Yields what a second thread gains."""
    one, two = ({"games": 400_000, "threads": count} for count in (1, 2))
    yield "Two threads against one", time_ratio(one, two, 5), "≥ 1.8×"


def memory() -> Iterator[Row]:
    """Yields how the peak memory grows with ten times the work."""
    options = {"strategy": "greedy", "set": "mode=basic", "cores": 2}
    probe(probes.peak_memory, "run", "hackers", games=10, **options)
    few, many = (probe(probes.peak_memory, "run", "hackers", games=n, **options) for n in (10**6, 10**7))
    yield "Peak memory, 10M games against 1M", f"{many / few:.2f}× ({many:.0f} to {few:.0f} MB)", "≤ 1.25×"
    for command, option, warm_up, size in (("train", "effort", 0.8, 8), ("report", "games", 200, 2000)):
        probe(probes.peak_memory, command, "empire", players=4, cores=2, **{option: warm_up})
        sized = ({option: size * times, "players": 4, "cores": 2} for times in (1, 10))
        few, many = (probe(probes.peak_memory, command, "empire", **arguments) for arguments in sized)
        yield f"`{command}`, at ten times the {option}", f"{many / few:.2f}× ({many:.0f} to {few:.0f} MB)", "≤ 1.25×"


def start() -> Iterator[Row]:
    """Yields the time of a short warm run against that of importing Numba and Polars."""
    imports = partial(quietly, sys.executable, "-c", "import numba, polars")
    for game, *_ in GAMES[:-1]:
        run = partial(quietly, COMMAND, "run", game, "--games", "1000")
        run()
        found = in_turns(partial(seconds, run), partial(seconds, imports))
        yield f"1,000 warm games of `{game}`, {found.ours:.2f} s, against `import numba, polars`", str(found), "≤ 2×"


def cold() -> Iterator[Row]:
    """Yields how long a short run takes with an empty compile cache."""
    for game, *_ in GAMES[:-1]:
        with tempfile.TemporaryDirectory() as cache:
            taken = seconds(partial(quietly, COMMAND, "run", game, "--games", "100", BITBALANCE_CACHE=cache))
        yield f"The first run of `{game}`, compiling included", f"{taken:.1f} s", ""


def sweep() -> Iterator[Row]:
    """Yields a long sweep's time, memory and compilations."""

    def vary(points: int) -> str:
        return f"decision_cap=2001..{2000 + points}"

    swept = {"command": "sweep", "vary": vary(100), "games": 20_000}
    yield "A 100-point sweep's time against one run of 2M games", time_ratio(swept, {"games": 2 * 10**6}, 3), "≤ 1.2×"
    few, many = (probe(probes.peak_memory, "sweep", "hackers", vary=vary(n), games=20_000, cores=2) for n in (10, 100))
    yield "Its peak memory against 10 points", f"{many / few:.2f}×", "≤ 1.25×"
    compiled = quietly(COMMAND, "sweep", "hackers", "--vary", vary(100), "--games", "10").count("Compiling")
    yield "Its compilations", str(compiled), "0"


def cluster() -> Iterator[Row]:
    """Yields the speed of a Dask cluster on this machine against that of threads."""
    from distributed import Client

    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        file = Path(folder, "scheduler.json")
        local = [
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            file,
        ]
        for role in (["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2):
            process = subprocess.Popen([sys.executable, "-m", "dask", *role, *local], stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
        with Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        address = json.loads(file.read_text())["address"]
        ratio = time_ratio({"games": 10**6, "threads": 2}, {"games": 10**6, "scheduler": address}, 3)
    yield "Two one-thread Dask workers against two threads", ratio, "≥ 0.8×"


def main(names: list[str]) -> None:
    if "games" in names or not names:
        games()
    print("| Measure | Result | Target |\n|---|---|---|")
    for part in (pig, threads, memory, start, cold, sweep, cluster):
        if part.__name__ in names or not names:
            for row in part():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
