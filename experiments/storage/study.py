"""A result as it is stored and shown: findings in words, tidy tables, and files for the user."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from sim.support.counting import counted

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
        prefix = f"{counted(count, 'player')}: " if len(studies) > 1 else ""
        whole.findings += [prefix + finding for finding in study.findings]
        whole.files |= study.files
        whole.context |= study.context
        whole.facts = study.facts | whole.facts
        for name, rows in study.tables.items():
            whole.tables.setdefault(name, []).extend(row | {"players": row.get("players", count)} for row in rows)
    return whole


def rows_of(rows: Iterable[Mapping[str, Any]]) -> list[Row]:
    return [dict(row) for row in rows]


def frame_of(rows: Sequence[Row]) -> pl.DataFrame:
    return pl.DataFrame(rows, infer_schema_length=None, strict=False)
