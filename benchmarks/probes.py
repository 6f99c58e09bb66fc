"""Single measurements. Each runs in a process of its own, pinned to as many cores as it is meant to use."""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from benchmarks import ROOT
from benchmarks.timing import Comparison, Gauge, in_turns, seconds

PIG = str(ROOT / "examples" / "pig.py")
_SECONDS_A_RUN = 1.2
"""Long enough that starting a run counts for little."""


def probe(function: Callable[..., Any], *arguments: Any, cores: int = 1, **options: Any) -> Any:
    """Calls a function of this module in a new process on so many cores, and returns its result by way of JSON."""
    call = json.dumps([function.__name__, cores, arguments, options])
    done = subprocess.run([sys.executable, "-m", __name__, call], cwd=ROOT, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def _games_per_second(game: str, **options: Any) -> Gauge:
    """Returns a gauge of a whole `run`: rules loaded, games played, tallied and written to Parquet."""
    import bitbalance

    def rate(games: int) -> float:
        return games / seconds(lambda: bitbalance.run(game, games=games, **options))

    bitbalance.run(game, games=1, **options)
    games = 1000
    for _ in range(3):
        games = int(rate(games) * _SECONDS_A_RUN)
    return lambda: rate(games)


def decisions_against_baseline(game: str, **options: Any) -> tuple[Comparison, float]:
    """Returns our decisions a second against OpenSpiel's at Crazy Eights, and the decisions in one of our games."""
    import bitbalance
    from benchmarks import openspiel

    length = bitbalance.run(game, games=5000, **options).games["decisions"].mean()
    games = _games_per_second(game, **options)
    return in_turns(lambda: games() * length, openspiel.crazy_eights_decisions()), length


def pig_games() -> Comparison:
    """Returns our random games of Pig a second against OpenSpiel's."""
    from benchmarks import openspiel

    return in_turns(_games_per_second(PIG, strategy="random"), openspiel.pig_games())


def pig_simulations(budget: int, searches: int = 300) -> Comparison:
    """Returns our search's simulations a second against OpenSpiel's, both from the opening position of Pig."""
    from benchmarks import openspiel
    from experiments.planning.options import Options
    from experiments.planning.planner import Planner
    from sim.play.playthrough import Playthrough

    (plan,) = Planner(Options(game=PIG, strategy=f"search:script=random,budget={budget},grow=1")).plans
    play = Playthrough(plan.match)
    play.choose()

    def rate() -> float:
        return budget * searches / seconds(lambda: [play.choose() for _ in range(searches)])

    return in_turns(rate, openspiel.pig_simulations(budget))


def time_against(first: dict[str, Any], second: dict[str, Any], rounds: int) -> Comparison:
    """Returns one command's time against another's. Each is the options of a command on Hackers, by default `run`."""
    import bitbalance

    def gauge(command: str = "run", **options: Any) -> Gauge:
        getattr(bitbalance, command)("hackers", **options | {"games": 100})
        return lambda: seconds(lambda: getattr(bitbalance, command)("hackers", **options))

    return in_turns(gauge(**first), gauge(**second), rounds)


def peak_memory(name: str, game: str, **options: Any) -> float:
    """Runs a command, and returns the most memory that this process has held, in MB."""
    import bitbalance

    getattr(bitbalance, name)(game, **options)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    name, cores, arguments, options = json.loads(sys.argv[1])
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    print(json.dumps(globals()[name](*arguments, **options)))
