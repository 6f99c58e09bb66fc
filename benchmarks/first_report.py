"""The wait for a first report: `python -m benchmarks.first_report [CLASSIC]... [--effort E] [--keep FOLDER] [--steps]`.

Each classic is copied as `bitbalance new` copies it, and is reported on in a new process with an empty cache, on two
cores. The time holds all of that process: starting, compiling, training, playing and drawing. Needs Linux.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.report_times import ReportTimes, timed_report
from bitbalance.new_game import copy_example
from bitbalance.shipped import example_games
from experiments.players.training.learners import TRAINING_TITLE

TARGET_SECONDS = {"quick": 120, "standard": 600}


def first_report(classic: str, effort: str, keep: Path | None) -> ReportTimes:
    """Returns the times of a report on a new copy of a classic. In `keep`, the report and the copy stay."""
    with tempfile.TemporaryDirectory() as temporary:
        parent = keep or Path(temporary)
        game = copy_example(parent / f"games-{effort}" / classic, classic)
        return timed_report(
            game, Path(temporary, "cache"), effort=effort, out=os.fspath(parent / f"{classic}-{effort}")
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("classics", nargs="*", default=list(example_games()))
    parser.add_argument("--effort", choices=list(TARGET_SECONDS), default="quick")
    parser.add_argument("--keep", type=lambda text: Path(text).resolve(), help="A folder for the reports.")
    parser.add_argument("--steps", action="store_true", help="Also print the times of each step.")
    options = parser.parse_args()
    print("| Game | Wall | CPU | Training's share of the wall time | Target |\n|---|--:|--:|--:|--:|")
    for classic in options.classics:
        found = first_report(classic, options.effort, options.keep)
        training = found.steps[TRAINING_TITLE].wall / found.whole.wall
        times = f"{found.whole.wall:.0f} s | {found.whole.cpu:.0f} s"
        print(f"| `{classic}` | {times} | {training:.0%} | {TARGET_SECONDS[options.effort]} s |", flush=True)
        if options.steps:
            for title, step in found.steps.items():
                print(f"| - {title} | {step.wall:.1f} s | {step.cpu:.1f} s | | |", flush=True)


if __name__ == "__main__":
    main()
