"""The panel: `python -m benchmarks.panel [held_out|patch|reports|control]...`."""

import sys
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

import bitbalance
from benchmarks import ROOT
from benchmarks.timing import seconds
from benchmarks.win_rates import FRESH_SEED, GAMES
from experiments.planning.options import Options
from experiments.planning.planner import Planner
from sim.play.playthrough import Playthrough
from strategies.learned.appraisal import Appraiser

SHORT = ("hackers", "empire", "mining-war")
GUILDS = str(ROOT / "examples" / "guilds" / "guilds.py")


def held_out() -> None:
    """Prints how many rates at tables that had no say lie in the panel's range, widened by the tolerance."""
    print("| Game | Left out | Rows within the range | Median range | `depends` |\n|---|---|--:|--:|--:|")
    for game in GAMES:
        panel = bitbalance.verdicts(game, effort="standard").rows
        new = bitbalance.train(game, from_scratch=True, effort="quick", seed=4, games=100)
        tables = {"a new learner": (str(new.folder / "strategy.toml"), GAMES[game] // 5)}
        tables |= {"`search`": ("search:budget=32", 3000)} if game in SHORT else {}
        for name, (strategy, games) in tables.items():
            found = bitbalance.run(game, strategy=strategy, games=games, seed=FRESH_SEED).summary
            rates = {(group, r["name"]): r["win_rate"] for group in ("seat", "character") for r in found[f"by_{group}"]}
            within = sum(
                abs(rates[row["group"], row["name"]] - (row["least"] + row["most"]) / 2)
                <= (row["most"] - row["least"]) / 2 + found["tolerance"] * row["fair"]
                for row in panel
            )
            width, depends = (
                median(r["most"] - r["least"] for r in panel),
                sum(r["verdict"] == "depends" for r in panel),
            )
            print(f"| `{game}` | {name} | {within} of {len(panel)} | {100 * width:.1f} | {depends} |", flush=True)


def patch() -> None:
    """Prints what `balance` finds for Empire, and the gaps at each table."""
    found = bitbalance.balance("empire", players=4)
    print(*found.findings, found.table_gaps, sep="\n")


def reports() -> None:
    """Prints the time of a warm report at each effort."""
    for game in ("empire", GUILDS):
        for effort in ("quick", "standard"):
            bitbalance.report(game, effort=effort, games=200)
            taken = seconds(partial(bitbalance.report, game, effort=effort))
            print(f"report {Path(game).stem} --effort {effort}: {taken:.0f} s", flush=True)


def control(games: int = 2000) -> None:
    """Prints how much of a win's variance the deal's learned value takes away, beyond the seat and the character.

    It is too little for the panel to use that value as a control variate: 13% in Mining War, 5% in Hackers and Empire,
    and under 1% in the long games.
    """
    for game in GAMES:
        (plan,) = Planner(Options(game=game, strategy="learned", seed=FRESH_SEED)).plans
        appraiser, values = Appraiser(plan.match, plan.players[0]), []
        for number in range(games):
            play = Playthrough(plan.match, number)
            values += [appraiser.value(play.state, s, int(play.seating.character[s])) for s in range(plan.count)]
        rows = plan.match.play(0, games).players
        by_seat = np.reshape(values, (games, plan.count))
        characters = rows["character"].reshape(-1, 1)
        known = np.hstack([np.tile(np.eye(plan.count), (games, 1)), characters == np.unique(characters)])
        with_value = np.column_stack([known, (by_seat - by_seat.mean(1, keepdims=True)).ravel()])
        wins = rows["win"].ravel()
        before, after = (np.var(wins - fit @ np.linalg.lstsq(fit, wins)[0]) for fit in (known, with_value))
        print(f"{game}: {1 - after / before:.1%}", flush=True)


if __name__ == "__main__":
    parts = (held_out, patch, reports, control)
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        part()
