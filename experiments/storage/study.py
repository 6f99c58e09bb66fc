"""The result of any command that plays: findings in words, tidy tables, and files for the user."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

Row = dict[str, Any]


@dataclass
class Study:
    kind: str
    findings: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, list[Row]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    context: dict[str, Any] = field(default_factory=dict)
    """game, title, player_counts, strategies, seed, tolerance, notice, command: what every result must name."""

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.context, "findings": self.findings, **self.facts, **self.tables}


def merged(studies: Sequence[Study], counts: Sequence[int]) -> Study:
    """One study from one for each player count. Every row says which count it is for."""
    whole = Study(studies[0].kind)
    for study, count in zip(studies, counts, strict=True):
        prefix = f"{count} players: " if len(studies) > 1 else ""
        whole.findings += [prefix + finding for finding in study.findings]
        whole.files |= study.files
        whole.context |= study.context
        whole.facts = study.facts | whole.facts
        for name, rows in study.tables.items():
            whole.tables.setdefault(name, []).extend(row | {"players": row.get("players", count)} for row in rows)
    return whole


def frame_of(rows: Sequence[Row]) -> pl.DataFrame:
    return pl.DataFrame(rows, infer_schema_length=None, strict=False)


def percent(rate: float) -> str:
    return f"{100 * rate:.1f}%"


def points(difference: float, sign: str = "") -> str:
    return f"{100 * difference:{sign}.1f} points"


def rate_words(row: Row) -> str:
    return f"{percent(row['win_rate'])} ({100 * row['low']:.1f} to {100 * row['high']:.1f})"


def from_to(before: float, after: float) -> str:
    return f"from {100 * before:.1f} to {points(after)}"


def who(group: str, name: str) -> str:
    return f"Seat {name}" if group == "seat" else name
