"""Single measurements. Each runs in a process of its own, pinned to as many cores as it is meant to use."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
PIG = str(ROOT / "examples" / "pig.py")
REPEATS = 3


def probe(function: Callable[..., Any], *arguments: Any, cores: int = 1, **options: Any) -> Any:
    call = json.dumps([function.__name__, cores, arguments, options])
    done = subprocess.run([sys.executable, "-m", __name__, call], cwd=ROOT, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def best_seconds(work: Callable[[], Any], repeats: int = REPEATS) -> float:
    """The fastest of a few: other load on the machine only ever adds time."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def openspiel(name: str, *arguments: Any) -> float:
    from benchmarks import openspiel

    return max(getattr(openspiel, name)(*arguments) for _ in range(REPEATS))


def speed(game: str, seconds: float = 1.5, **options: Any) -> dict[str, float]:
    """A whole `run`: rules loaded, games played, tallied and written to Parquet."""
    import bitbalance

    games = 5000
    while (taken := best_seconds(lambda n=games: bitbalance.run(game, games=n, **options), 2)) < seconds / 4:
        games *= 4
    games = int(games * seconds / taken)
    taken = best_seconds(lambda: bitbalance.run(game, games=games, **options))
    decisions = bitbalance.run(game, games=min(games, 50_000), **options).games["decisions"].mean()
    return {"games": games / taken, "decisions": games * decisions / taken}


def command_seconds(name: str, game: str, **options: Any) -> float:
    import bitbalance

    return best_seconds(lambda: getattr(bitbalance, name)(game, **options), 2)


def peak_memory(name: str, game: str, **options: Any) -> float:
    import bitbalance

    getattr(bitbalance, name)(game, **options)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def pig_simulations_per_second(budget: int, searches: int = 300) -> float:
    """From the opening position, as on OpenSpiel's side."""
    from experiments.options import Options
    from sim.playthrough import Playthrough

    (plan,) = Options(game=PIG, strategy=f"search:script=random,budget={budget},grow=1").plans
    play = Playthrough(plan.match)
    play.choose()
    return budget * searches / best_seconds(lambda: [play.choose() for _ in range(searches)])


if __name__ == "__main__":
    name, cores, arguments, options = json.loads(sys.argv[1])
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    print(json.dumps(globals()[name](*arguments, **options)))
