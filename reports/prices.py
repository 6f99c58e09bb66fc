"""Puts what the cards should cost into words and blocks."""

from collections.abc import Iterator, Sequence

from experiments.statistics.verdicts import PriceVerdict
from experiments.storage.study import Row
from experiments.studies.balance.prices import PriceRow, is_mispriced
from reports.blocks import Chart, Headings, Section, TableBlock, interval
from reports.layouts import MOST_BARS
from reports.words import points
from sim.sheets.tidy import some
from sim.support.names import capitalised


def findings(rows: Sequence[PriceRow]) -> Iterator[str]:
    """Yields a sentence on each mispriced card, and then what could not be priced."""
    mispriced = [row for row in rows if is_mispriced(row)]
    yield from map(_mispriced_words, mispriced)
    if not mispriced:
        yield "No card is shown to be mispriced, so patch.toml changes no cost."
    if no_number := [row["card"] for row in rows if row["fair_cost"] is None and not is_mispriced(row)]:
        yield (
            f"These games give no price for {some(no_number)}. A price needs at least five cards of a kind, whose "
            "worth rises with their cost, and enough --effort."
        )


def advice_words(row: PriceRow) -> str:
    """Returns what a mispriced card should cost, or in which direction its cost should move."""
    if row["fair_cost"] is None and row["low"] is not None:
        return f"should cost at least {row['low']:g}, but these games cannot tell what would be fair"
    if row["fair_cost"] is None:
        direction = "more" if row["verdict"] == PriceVerdict.TOO_CHEAP else "less"
        return f"should cost {direction}, but these games cannot tell how much"
    return f"should cost about {round(row['fair_cost'])} ({row['low']:g} to {row['high']:g})"


def edge_words(row: PriceRow) -> str:
    """Returns what a free copy of a card gains, beside what its cost would suggest."""
    if row["denial"] is not None:
        return f"a player who is denied it loses {points(row['denial'])} of win rate, more than for any dearer card"
    unit = "points of score" if row["unit"] == "points" else "points of win rate"
    edge, usual = (_shown_edge(dict(row), column) for column in ("edge", "usual_edge"))
    return f"taking a free copy in place of another move gives {edge} {unit}; for its cost, {usual} would be usual"


def _mispriced_words(row: PriceRow) -> str:
    """Returns what a card should cost, and the edges that show it."""
    evidence = edge_words(row)
    claim = f"{row['card']} is {row['verdict']}: it costs {row['cost']} and {advice_words(row)}."
    return f"{claim} {capitalised(evidence)}."


def _shown_edge(row: Row, column: str) -> str:
    if row[column] is None:
        return ""
    return f"{row[column] if row.get('unit') == 'points' else 100 * row[column]:+.1f}"


def section(rows: Sequence[Row]) -> Section:
    """Returns the page's section on prices, from the stored rows."""
    columns: Headings = {
        "Card": "card",
        "Cost": "cost",
        "Fair cost": "fair_cost",
        "95% interval": lambda row: "" if row["fair_cost"] is None else interval(1)(row),
        "Edge": lambda row: _shown_edge(row, "edge"),
    }
    if any(row.get("usual_edge") is not None for row in rows):
        columns["Usual for its cost"] = lambda row: _shown_edge(row, "usual_edge")
    if any(row.get("denial") is not None for row in rows):
        columns["Lost without it"] = lambda row: "" if row["denial"] is None else f"{100 * row['denial']:.1f}"
    columns["Verdict"] = "verdict"
    if not rows or "unit" not in rows[0]:
        # That is how format 2 measured it.
        note = "The edge is the points of win rate that a player gains by always taking the card over never taking it."
    else:
        unit = "score" if rows[0]["unit"] == "points" else "win rate"
        note = f"The edge is the points of {unit} from taking one free copy in place of another move."
        note += " It differs from the card's worth, which is for players who pay and choose their moment."
        if "Lost without it" in columns:
            note += " What is lost without a card is over all games, and not only those in which it was taken."
        note += " Where a cell is empty, the games cannot tell."
    table = TableBlock("What each card should cost", rows, columns, note)
    return Section("Prices", [_chart(rows), table])


def _chart(rows: Sequence[Row]) -> Chart:
    """Returns the chart of how far each cost is from fair, for the cards that have a fair cost."""
    priced = [row for row in rows if row["fair_cost"] is not None and row["verdict"] != PriceVerdict.NOT_TAKEN]
    # The chart is made for rates, and shows hundredths as points.
    bars = [
        {"label": row["card"]} | {name: (row[name] - row["cost"]) / 100 for name in ("fair_cost", "low", "high")}
        for row in priced[:MOST_BARS]
    ]
    options = {"value": "fair_cost", "axis": "Fair cost less today's", "line": 0}
    return Chart("prices", "How far each cost is from fair", "intervals", bars, options)
