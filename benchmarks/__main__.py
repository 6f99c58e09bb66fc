"""Prints the tables of docs/performance.md. Name parts to run only those. Needs Linux and two idle cores."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import probes
from benchmarks.probes import PIG, best_seconds, probe

COMMAND = str(Path(sys.executable).with_name("bitbalance"))
# Game, options for `random`, and the targets for `random` and for the default strategy.
GAMES = [
    ("hackers", {"set": "mode=basic"}, 8, 3),
    ("empire", {}, 6, 2.5),
    ("mining-war", {}, 5, 2),
    ("age-of-bitcoin", {}, 4, 1.5),
    ("skymines", {}, 2, 0.7),
]
Row = tuple[str, str, str]


def quietly(*words: str, cache: Path | None = None) -> str:
    environment = os.environ | ({"BITBALANCE_CACHE": str(cache)} if cache else {})
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, check=True).stderr


def games() -> None:
    baseline = probe(probes.openspiel, "crazy_eights_decisions_per_second")
    print(f"Baseline: {baseline / 1e6:.2f} M decisions/s.\n")
    print("| Game | Players | Games/s | Decisions/s | Against the baseline | Target |\n|---|---|--:|--:|--:|--:|")
    for game, for_random, *targets in GAMES:
        for options, target in zip((for_random | {"strategy": "random"}, {}), targets, strict=True):
            found = probe(probes.speed, game, **options)
            players = ", ".join(f"`{value}`" for value in reversed(options.values())) or "default"
            rates = f"{found['games']:,.0f} | {found['decisions'] / 1e6:.1f} M | {found['decisions'] / baseline:.1f}×"
            print(f"| `{game}` | {players} | {rates} | {target}× |", flush=True)
    print()


def cold() -> None:
    print("| Game | First run, compiling included |\n|---|--:|")
    for game, *_ in GAMES:
        with tempfile.TemporaryDirectory() as cache:
            seconds = best_seconds(lambda g=game: quietly(COMMAND, "run", g, "--games", "100", cache=Path(cache)), 1)
        print(f"| `{game}` | {seconds:.0f} s |", flush=True)
    print()


def pig() -> Iterator[Row]:
    ours, theirs = probe(probes.speed, PIG, strategy="random")["games"], probe(probes.openspiel, "pig_games_per_second")
    yield "Random Pig, games/s against OpenSpiel's", f"{ours / theirs:.1f}× ({ours:,.0f} to {theirs:,.0f})", "≥ 10×"
    ours, theirs = (
        probe(probes.pig_simulations_per_second, 1000),
        probe(probes.openspiel, "pig_simulations_per_second", 1000),
    )
    yield (
        "`search` on Pig, simulations/s against `MCTSBot`",
        f"{ours / theirs:.1f}× ({ours:,.0f} to {theirs:,.0f})",
        "≥ 5×",
    )


def threads() -> Iterator[Row]:
    one, two = (probe(probes.command_seconds, "run", "hackers", games=400_000, threads=n, cores=n) for n in (1, 2))
    yield "Two threads against one", f"{one / two:.2f}×", "≥ 1.8×"


def memory() -> Iterator[Row]:
    options = {"strategy": "greedy", "set": "mode=basic", "cores": 2}
    probe(probes.peak_memory, "run", "hackers", games=10, **options)
    few, many = (probe(probes.peak_memory, "run", "hackers", games=n, **options) for n in (10**6, 10**7))
    yield "Peak memory, 10M games against 1M", f"{many / few:.2f}× ({many:.0f} to {few:.0f} MB)", "≤ 1.25×"


def start() -> Iterator[Row]:
    imports = best_seconds(lambda: quietly(sys.executable, "-c", "import numba, polars"), 7)
    runs = {game: best_seconds(lambda g=game: quietly(COMMAND, "run", g, "--games", "1000"), 7) for game, *_ in GAMES}
    told = ", ".join(f"`{game}` {seconds / imports:.1f}×" for game, seconds in runs.items())
    yield f"A warm 1,000-game run against `import numba, polars` ({imports:.2f} s)", told, "≤ 2×"


def sweep() -> Iterator[Row]:
    def vary(points: int) -> str:
        return f"decision_cap=2001..{2000 + points}"

    run = probe(probes.command_seconds, "run", "hackers", games=2_000_000, cores=2)
    swept = probe(probes.command_seconds, "sweep", "hackers", vary=vary(100), games=20_000, cores=2)
    yield "A 100-point sweep's time against one run of 2M games", f"{swept / run:.2f}×", "≤ 1.2×"
    few, many = (probe(probes.peak_memory, "sweep", "hackers", vary=vary(n), games=20_000, cores=2) for n in (10, 100))
    yield "Its peak memory against 10 points", f"{many / few:.2f}×", "≤ 1.25×"
    compiled = quietly(COMMAND, "sweep", "hackers", "--vary", vary(100), "--games", "10").count("Compiling")
    yield "Its compilations", str(compiled), "0"


def cluster() -> Iterator[Row]:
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
        there = probe(probes.command_seconds, "run", "hackers", games=10**6, scheduler=address, cores=2)
    here = probe(probes.command_seconds, "run", "hackers", games=10**6, threads=2, cores=2)
    yield "Two one-thread Dask workers against two threads", f"{here / there:.2f}×", "≥ 0.8×"


def main(names: list[str]) -> None:
    for table in (games, cold):
        if table.__name__ in names or not names:
            table()
    print("| Measure | Result | Target |\n|---|---|---|")
    for part in (pig, threads, memory, start, sweep, cluster):
        for row in part() if part.__name__ in names or not names else ():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
