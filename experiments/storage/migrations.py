"""The steps from each released format to the next. `tests/stored/` holds what they must open."""

from experiments.statistics.columns import fixed_groups
from sim.support.formats import Migrations, Stored


def _add_origins(manifest: Stored) -> None:
    """Format 1 names a user's files by their full paths, which serve in place of an origin."""
    if manifest["kind"] == "run":
        manifest["origins"] = [None] * (1 + len(manifest["strategies"]))


def _add_size(results: Stored) -> None:
    results["size"] = None


def _add_caveats(stored: Stored) -> None:
    stored.get("context", stored)["caveats"] = []


def _add_fixed_groups(manifest: Stored) -> None:
    if manifest["kind"] == "run":
        layout = manifest["layout"]
        layout["fixed"] = fixed_groups(manifest["fixed_seats"], layout["strategies"], manifest["characters"])


def _add_what_matters(results: Stored) -> None:
    """Format 1 recommended every unknown with a real shift."""
    for row in results["tables"].get("unknowns", ()):
        row["matters"] = row["real"]


def _add_first_screen(results: Stored) -> None:
    """A report of format 1 has no date or overall verdict, and its issues have no changes."""
    if results["kind"] == "report":
        results["facts"] |= dict.fromkeys(("verdict", "headline", "grounds", "date", "rules_name"), "")
        for place, row in enumerate(results["tables"]["issues"]):
            row |= dict.fromkeys(("change", "sure", "patch", "about", "name", "verdict"), "") | {"headline": place < 3}


MANIFEST_MIGRATIONS: Migrations = {2: [_add_fixed_groups, _add_caveats, _add_origins]}
RESULTS_MIGRATIONS: Migrations = {2: [_add_what_matters, _add_caveats, _add_size, _add_first_screen]}
