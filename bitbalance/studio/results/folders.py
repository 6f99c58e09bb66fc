"""Reads what a folder of results holds. The page polls, so each answer is cached until the manifest changes."""

import contextlib
import functools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import bitbalance
from bitbalance.studio.errors import EXPECTED_ERRORS
from bitbalance.studio.results.describing import choices_in_words
from bitbalance.studio.rules.edited_rules import EditedRules
from experiments.interactive.stored_rules import StoredRules, stored_rules
from experiments.planning.stored import StoredPlan
from experiments.players.panel.planner import EFFORTS
from experiments.storage.manifest import MANIFEST, Manifest, RunManifest, read_manifest
from sim.support.files import stamp_of

_UNREADABLE = (*EXPECTED_ERRORS, LookupError, TypeError)
"""What reading a damaged or foreign manifest may raise. One such folder must not hide the others."""
_CACHED_MANIFESTS = 4096
"""Every poll visits every folder, so the cache has to hold them all."""
_CACHED_FINDINGS = 8
"""Findings are read only for the result that is open."""
_NANOSECONDS_PER_MILLISECOND = 10**6


@dataclass(frozen=True)
class FolderSummary:
    """What a manifest says of its folder."""

    game: str
    players: list[int]
    effort: str | None
    kind: str
    """The command that wrote it, such as `run` or `report`."""
    holds_games: bool
    """Whether it is one run. A `run` of several player counts holds its games in a folder for each."""
    strategies: list[str]
    choices: list[str]
    """What else the command was asked for, in words."""
    is_complete: bool
    time: int
    """When the manifest was last written, in milliseconds since 1970."""


@dataclass(frozen=True)
class ExampleGame:
    """A stored game that shows a finding."""

    run: str
    """The key of its run in `runs_in`."""
    number: int
    about: str
    seat: int
    """The one to watch, from 0."""


@dataclass(frozen=True)
class IllustratedFinding:
    """A finding of a report, with the games in which it can be seen."""

    text: str
    games: list[ExampleGame]


def result_folders(parent: Path) -> Iterator[Path]:
    """Yields each folder that may hold a result: those in `parent`, and for a batch those of its experiments."""
    for folder in sorted(parent.glob("*")):
        if summary_of(folder):
            yield folder
        else:
            yield from (manifest.parent for manifest in sorted(folder.glob(f"*/{MANIFEST}")))


def summary_of(folder: Path) -> FolderSummary | None:
    """Returns what a folder holds, or None if it has no readable manifest."""
    stamp = stamp_of(folder / MANIFEST)
    return _read_summary(folder, stamp) if stamp else None


def rules_of(folder: Path, current: EditedRules) -> StoredRules | None:
    """Returns the rules that a folder's results were played with, or None if today's game cannot load them."""
    stamps = repr([stamp_of(folder / MANIFEST), current.code_stamps, current.data_stamps])
    return _read_rules(folder, current.source, stamps)


def runs_in(folder: Path) -> dict[str, Path]:
    """Returns the stored runs within a folder, by their relative paths. A folder that is a run has the key `.`."""
    runs = {}
    for manifest in sorted(folder.rglob(MANIFEST)):
        summary = summary_of(manifest.parent)
        if summary and summary.holds_games:
            runs[manifest.parent.relative_to(folder).as_posix()] = manifest.parent
    return runs


def findings_in(folder: Path) -> list[IllustratedFinding]:
    """Returns a report's findings with their example games. Other results have none."""
    return _read_findings(folder, stamp_of(folder / MANIFEST))


@functools.lru_cache(maxsize=_CACHED_MANIFESTS)
def _read_summary(folder: Path, stamp: tuple[int, ...]) -> FolderSummary | None:
    with contextlib.suppress(*_UNREADABLE):
        manifest = read_manifest(folder)
        plans = _plans(manifest)
        kind = manifest["kind"].replace("runs", "run")
        # A manifest holds the `repr` of each option.
        effort = str(manifest.get("options", {}).get("effort")).strip("'")
        return FolderSummary(
            game=plans[0]["game"],
            players=sorted({plan["players"] for plan in plans}),
            effort=effort if effort in EFFORTS else None,
            kind=kind,
            holds_games=manifest["kind"] == "run",
            strategies=list(dict.fromkeys(player["label"] for player in plans[0]["strategies"])),
            choices=list(choices_in_words(kind, manifest, plans[0])),
            is_complete=manifest["status"] == "complete",
            time=stamp[0] // _NANOSECONDS_PER_MILLISECOND,
        )
    return None


@functools.lru_cache(maxsize=_CACHED_MANIFESTS)
def _read_rules(folder: Path, source: str, cache_key: str) -> StoredRules | None:
    with contextlib.suppress(*_UNREADABLE):
        return stored_rules(source, _plans(read_manifest(folder))[0])
    return None


@functools.lru_cache(maxsize=_CACHED_FINDINGS)
def _read_findings(folder: Path, cache_key: tuple[int, ...]) -> list[IllustratedFinding]:
    issues = bitbalance.load(folder).summary.get("issues", [])
    return [IllustratedFinding(issue["finding"], _example_games(issue.get("games"))) for issue in issues]


def _example_games(stored: str | None) -> list[ExampleGame]:
    """Returns the games in a row of the table `issues`. A report of an earlier release names none."""
    games = json.loads(stored or "[]")
    return [ExampleGame(Path(one["folder"]).as_posix(), one["game"], one["about"], one["seat"] - 1) for one in games]


def _plans(manifest: Manifest) -> list[StoredPlan]:
    """Returns the stored plans of a manifest. That of a run is its one plan."""
    return [cast(RunManifest, manifest)] if manifest["kind"] == "run" else manifest["plans"]
