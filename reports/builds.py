"""Builds in words and blocks, for `meta`, the report and `compare`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from experiments.choices.card_trials import InclusionRow
from experiments.choices.standings import ConfirmedRow
from experiments.storage.study import Row
from reports.blocks import Headings, Table, distinct, if_several, rate_table, where
from reports.words import listing, percent


def list_words(lists: Sequence[Mapping[str, Any]], name: str) -> str:
    return ", ".join(f"{row['count']} {row['card']}" for row in lists if row["name"] == name)


def broken_words(row: InclusionRow, fair: float, field: str) -> str:
    unseen = "" if row["in_stock"] else " No stock build holds it."
    without = f"the best build found without it wins {percent(row['rate_without'] or 0)} against {field}"
    return f"{row['card']} is too strong: {without}, where {percent(fair)} is fair.{unseen}"


def confirmation_words(rows: Sequence[ConfirmedRow], searcher: str) -> Iterator[str]:
    """Of one build, which is strong in the hands of `searcher`."""
    others = [row for row in rows if row["table"] != searcher]
    if held := [f"{percent(r['win_rate'])} with {r['table']}" for r in others if r["verdict"] == "strong"]:
        yield f"Other players confirm it: {listing(held)}."
    for row in (row for row in others if row["verdict"] != "strong"):
        doubt = "that takes more games to judge" if row["verdict"] == "undecided" else f"it may only exploit {searcher}"
        yield f"With {row['table']} it wins {percent(row['win_rate'])}, so {doubt}."


def lists_table(lists: Sequence[Row], names: Sequence[str]) -> Table:
    rows = [
        {"players": players, "name": name, "cards": cards}
        for players in distinct(lists, "players")
        for name in names
        if (cards := list_words(where(lists, players=players), name))
    ]
    return Table("What the builds hold", rows, {**if_several(rows, "players"), "Build": "name", "Cards": "cards"})


def confirmed_table(rows: Sequence[Row]) -> Table:
    table = rate_table("Against the stock builds, by kind of player", rows, "Build")
    columns: Headings = {"Played by": "table", **table.columns}
    return Table(table.title, rows, columns)
