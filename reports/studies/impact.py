"""`impact` in words and blocks: the cards that stand out."""

from collections.abc import Iterator

from experiments.storage.study import Study, rows_of
from experiments.studies.impact import ImpactResult, ImpactRow
from reports.blocks import (
    Block,
    Chart,
    Headings,
    Section,
    Table,
    distinct,
    if_several,
    interval,
    share,
    where,
)
from reports.layouts import MOST_BARS, POINTS_AXIS
from reports.words import percent, points
from sim.sheets.tidy import some

HEADING = "what each card is worth"
_LISTS = {
    "dead": "Dead, doing no more for a player than a blank would",
    "harmful": "These players do better without",
    "unused": "Never used by these players",
}


def tell(result: ImpactResult) -> Study:
    return Study("impact", list(_findings(result.rows)), tables={"impact": rows_of(result.rows)})


def worth_bounds(row: ImpactRow) -> str:
    assert row["low"] is not None and row["high"] is not None
    return f"{100 * row['low']:.1f} to {100 * row['high']:.1f}"


def _findings(rows: list[ImpactRow]) -> Iterator[str]:
    overpowered = [row for row in rows if row["verdict"] == "overpowered"]
    for row in overpowered[:5] or [row for row in rows[:1] if row["verdict"] == "useful"]:
        claim = "is overpowered" if overpowered else "is worth the most"
        yield (
            f"{row['name']} {claim}: {points(row['worth'])} of win rate ({worth_bounds(row)}) against "
            f"{row['against']}. Its holders win {percent(row['naive_win_rate'] or 0)}."
        )
    for verdict, words in _LISTS.items():
        if names := [row["name"] for row in rows if row["verdict"] == verdict]:
            yield f"{words}: {some(names, 10)}."
    if undecided := sum(row["verdict"] == "undecided" for row in rows):
        yield f"{undecided} of {len(rows)} are undecided; more --games would settle them."


def sections(study: Study) -> Iterator[Section]:
    rows, blocks = study.tables["impact"], list[Block]()
    for count in distinct(rows, "players"):
        for kind in distinct(rows, "kind"):
            own = [
                row | {"label": row["name"]} for row in where(rows, players=count, kind=kind) if row["low"] is not None
            ]
            shown = own if len(own) <= MOST_BARS else own[: MOST_BARS - 8] + own[-8:]
            title = f"What each {kind} is worth, {count} players" + " (top and bottom)" * (len(shown) < len(own))
            options = {"value": "worth", "axis": POINTS_AXIS, "line": 0, "band": study.context["tolerance"] / count}
            blocks.append(Chart(f"impact_{kind}_{count}", title, "intervals", shown, options))
    columns: Headings = {
        **if_several(rows, "players", "kind"),
        "Name": "name",
        "Worth": lambda row: f"{100 * row['worth']:+.1f}" if row["low"] is not None else "",
        "95% interval": interval(),
        "Naive win rate": share("naive_win_rate"),
        "Had by": share("use_rate"),
        "n": "n",
        "Verdict": "verdict",
    }
    note = "Worth is in points of win rate for a player who has it. The naive rate flatters what leaders take."
    blocks.append(Table("Worth by experiment", rows, columns, note, folded=study.kind != "impact"))
    intro = "Games are played again with a card denied to one of its users, or with a trait blanked."
    yield Section("Cards and traits", blocks, intro)
