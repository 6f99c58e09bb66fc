"""How a change moves the largest gaps from fair."""

from collections.abc import Iterator

from experiments.statistics.estimates import z_for
from experiments.statistics.rows import GapRow
from experiments.statistics.tally import Tally, worst_gap


def gap_rows(baseline: Tally, tally: Tally, tolerance: float) -> Iterator[GapRow]:
    """Worse means outside the band, and larger beyond doubt."""
    for group in ("seat", "character", "team"):
        before, after = worst_gap(baseline, group), worst_gap(tally, group)
        if before and after:
            error = (baseline.ratio(group, before[0]).variance + tally.ratio(group, after[0]).variance) ** 0.5
            grown = abs(after[1]) - abs(before[1]) > z_for(len(tally.names(group))) * error
            yield {
                "players": tally.seats,
                "group": group,
                "worst_before": before[0],
                "gap_before": abs(before[1]),
                "worst_after": after[0],
                "gap_after": abs(after[1]),
                "worse": grown and abs(after[1]) > tolerance * tally.fair_for(group),
            }
