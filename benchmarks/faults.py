"""Whether `report` names the faults of `faults.toml`: `python -m benchmarks.faults [panel|script|sizes] [FOLDER]`.

Each report is kept in the folder, so the benchmark goes on where it stopped.
"""

import json
import sys
import tomllib
from pathlib import Path
from typing import Any

import bitbalance
from benchmarks.release import ROOT
from experiments.issues import HEADLINES
from sim.catalog import find_game, is_file
from sim.support.files import write_whole
from strategies.specs import default_spec

CASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
Finding = tuple[str, str, str]


def location(game: str) -> str:
    return str(ROOT / game) if is_file(game) else game


def script_of(game: str) -> str:
    return str((ROOT / game).with_name("greedy.toml")) if is_file(game) else default_spec(game)


def findings(folder: Path, label: str, case: dict[str, Any], players: str) -> list[Finding]:
    """What each is about, its name and its verdict, in the report's order."""
    kept, game = folder / players / f"{label}.json", case["game"]
    if not kept.exists():
        options = {"strategy": script_of(game)} if players == "script" else {}
        options |= {"set": case.get("set", {}), "seed": case.get("seed", 0), "effort": "quick"}
        report = bitbalance.report(location(game), players=find_game(location(game)).default_players, **options)
        write_whole(
            kept, json.dumps([[row[k] for k in ("about", "name", "verdict")] for row in report.summary["issues"]])
        )
    return [(about, name, verdict) for about, name, verdict in json.loads(kept.read_text())]


def new_findings(folder: Path, label: str, case: dict[str, Any], players: str) -> list[Finding]:
    """A finding that lists several cards counts for those that the clean game's report did not list so."""
    clean = findings(folder, Path(case["game"]).stem, {"game": case["game"]}, players)
    known = {(about, name, verdict) for about, names, verdict in clean for name in names.split(", ")}
    found = [
        (about, ", ".join(new), verdict)
        for about, names, verdict in findings(folder, label, case, players)
        if (new := [name for name in names.split(", ") if (about, name, verdict) not in known])
    ]
    return found[:HEADLINES]


def is_named(case: dict[str, Any], found: Finding) -> bool:
    return found[0] == case["about"] and all(name in found[1] for name in case.get("names", ()))


def detection(folder: Path, players: str) -> None:
    named = alarms = 0
    for label, case in CASES["faults"].items():
        found = new_findings(folder, label, case, players)
        named += (is_found := any(is_named(case, one) for one in found))
        print(f"{label}: {'named' if is_found else 'MISSED'} {found}", flush=True)
    for label, case in CASES["controls"].items():
        # A row on the edge of the band may be decided under one seed only. An alarm is a fault called for sure.
        found = [one for one in new_findings(folder, label, case, players) if one[2] != "depends"]
        alarms += bool(found)
        print(f"{label}: {'ALARM' if found else 'quiet'} {found}", flush=True)
    print(f"{players}: {named} of {len(CASES['faults'])} named; {alarms} alarms in {len(CASES['controls'])} controls")


def sizes() -> None:
    """In tolerances, under the game's script, for the faults of a character or a seat."""
    for label, case in CASES["faults"].items():
        if case["about"] in ("character", "seat"):
            options = {"strategy": script_of(case["game"]), "games": 8000}
            runs = [bitbalance.run(location(case["game"]), set=own, **options) for own in ({}, case["set"])]
            rows = [run.tables[f"by_{case['about']}"].filter(name=case["names"][0]).row(0, named=True) for run in runs]
            gaps = [(row["win_rate"] / row["fair"] - 1) / runs[0].summary["tolerance"] for row in rows]
            print(f"{label}: from {gaps[0]:+.1f} to {gaps[1]:+.1f}", flush=True)


def main(players: str = "panel", folder: str = "runs/faults") -> None:
    sizes() if players == "sizes" else detection(Path(folder), players)


if __name__ == "__main__":
    main(*sys.argv[1:])
