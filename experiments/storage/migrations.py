"""The steps from each released format to the next. `tests/stored/` holds what they must open."""

from sim.support.formats import Migrations, Stored


def _add_origins(manifest: Stored) -> None:
    """Format 1 names a user's files by their full paths, which serve in place of an origin."""
    if manifest["kind"] == "run":
        manifest["origins"] = [None] * (1 + len(manifest["strategies"]))


def _add_size(results: Stored) -> None:
    results["size"] = None


def _add_caveats(stored: Stored) -> None:
    stored.get("context", stored)["caveats"] = []


MANIFEST_MIGRATIONS: Migrations = {2: [_add_caveats, _add_origins]}
RESULTS_MIGRATIONS: Migrations = {2: [_add_caveats, _add_size]}
