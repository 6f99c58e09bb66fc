"""`impact` in words and blocks: the cards that stand out."""

from collections.abc import Iterator, Sequence

from experiments.statistics.verdicts import CardVerdict, PairVerdict
from experiments.storage.study import Row, Study, rows_of
from experiments.studies.impact.items import ItemKind
from experiments.studies.impact.judging import ImpactRow
from experiments.studies.impact.pairs import PairRow
from experiments.studies.impact.study import ImpactResult
from reports.blocks import (
    Block,
    Chart,
    Headings,
    Section,
    TableBlock,
    distinct,
    if_several,
    interval,
    range_column,
    share,
    signed_points,
    where,
)
from reports.layouts import MOST_BARS, POINTS_AXIS
from reports.words import percent, plain_names, points
from sim.sheets.tidy import some
from sim.support.counting import counted

HEADING = "what each card is worth"

# So that the findings stay short, only this many overpowered items get a sentence. The table has them all.
_MOST_OVERPOWERED_TOLD = 5
# A list of names in a finding stops after this many.
_MOST_NAMES = 10
# A chart with too many items for its bars keeps this many of the weakest, and fills the rest with the strongest.
_BOTTOM_BARS = 8
# The verdicts whose items are told as a list, each with the words that open it.
_LISTED_VERDICTS = {
    CardVerdict.DEAD: "Dead, doing nothing for those who use them or are made to try them",
    CardVerdict.HARMFUL: "These players do better without",
    CardVerdict.OVERLOOKED: "These players hardly use these, yet gain when they are made to",
    CardVerdict.UNUSED: "Never used by these players",
}
# What is kept of an item's row in a game that is neither won nor lost.
_SCORE_COLUMNS = ("kind", "name", "against", "points", "points_low", "points_high", "use_rate", "n", "games", "verdict")


def tell(result: ImpactResult) -> Study:
    """Returns the findings and the tables of one player count. Findings on pairs come first."""
    findings: list[str] = []
    tables = {"impact": rows_of(result.rows)}
    if result.is_for_score:
        tables = {"impact": [], "worth_in_score": [_without_win_rates(row) for row in rows_of(result.rows)]}
    if result.pairs is not None:
        findings += _pair_findings(result.pairs)
        tables["pairs"] = rows_of(result.pairs)
    findings += _strongest_findings(result.rows)
    findings += _item_findings([row for row in result.rows if row["kind"] != ItemKind.CHARACTER])
    if result.is_cooperative:
        findings += _points_findings(result.rows)
    return Study("impact", findings, {"worth_in_points": result.is_cooperative}, tables)


def _without_win_rates(row: Row) -> Row:
    return {name: row[name] for name in _SCORE_COLUMNS}


def _points_findings(rows: Sequence[ImpactRow]) -> Iterator[str]:
    """Yields a sentence on the item that adds the most to the score, if one is shown to add anything."""
    gaining = [row for row in rows if (row.get("points_low") or 0) > 0 and row["verdict"] != CardVerdict.BASIC]
    if gaining:
        row = max(gaining, key=lambda row: row["points_low"] or 0)
        size = f"{row['points']:.1f} ({row['points_low']:.1f} to {row['points_high']:.1f})"
        yield f"{row['name']} adds {size} to the score of those who use it, against {row['against']}."


def pair_size(row: PairRow) -> str:
    """Returns the words for what two cards give together beyond what they give alone."""
    return f"a player who uses both gains {points(row['synergy'])} of win rate more than the two give one by one"


def worth_bounds(row: ImpactRow | PairRow) -> str:
    """Returns the interval of a row that has one, in points."""
    assert row["low"] is not None and row["high"] is not None
    return f"{100 * row['low']:.1f} to {100 * row['high']:.1f}"


def _pair_findings(rows: Sequence[PairRow]) -> Iterator[str]:
    """Yields a sentence for each broken pair, and one on the rest."""
    broken = [row for row in rows if row["verdict"] == PairVerdict.BROKEN]
    for row in broken:
        yield f"{row['first']} and {row['second']} are broken together: {pair_size(row)}."
    undecided = [f"{row['first']} with {row['second']}" for row in rows if row["verdict"] == PairVerdict.UNDECIDED]
    if undecided:
        yield f"These pairs are not settled: {some(undecided)}."
    elif not broken:
        yield "No pair of cards was found to do much more together than apart."


def _strongest_findings(rows: Sequence[ImpactRow]) -> list[str]:
    """Returns a sentence for each overpowered item or character, or else one for the most useful item."""
    overpowered = [row for row in rows if row["verdict"] == CardVerdict.OVERPOWERED]
    if overpowered:
        return [_worth_sentence(row, "is overpowered") for row in overpowered[:_MOST_OVERPOWERED_TOLD]]
    if rows and rows[0]["verdict"] == CardVerdict.USEFUL and (rows[0]["low"] or 0) > 0:
        return [_worth_sentence(rows[0], "is worth the most")]
    return []


def _worth_sentence(row: ImpactRow, claim: str) -> str:
    return (
        f"{row['name']} {claim}: {points(row['worth'])} of win rate ({worth_bounds(row)}) against "
        f"{row['against']}. Its holders win {percent(row['naive_win_rate'] or 0)}."
    )


def _item_findings(rows: Sequence[ImpactRow]) -> Iterator[str]:
    """Yields the sentences on items that are too strong for some players, that do nothing, or that are undecided."""
    for row in rows:
        if row["verdict"] == CardVerdict.DEPENDS:
            most = f"{points(row['most'])} for {plain_names(row['most_at'])}"
            yield f"{row['name']} is overpowered in some hands: {most}."
    # A game's one kind of move is no choice, so nothing is lost without it.
    is_only_move = len(rows) == 1 and rows[0]["kind"] == ItemKind.MOVE
    if not is_only_move:
        for verdict, opening in _LISTED_VERDICTS.items():
            if names := [row["name"] for row in rows if row["verdict"] == verdict]:
                yield f"{opening}: {some(names, _MOST_NAMES)}."
    if undecided := sum(row["verdict"] == CardVerdict.UNDECIDED for row in rows):
        yield f"{undecided} of {len(rows)} are undecided; more --games would settle them."


def sections(study: Study) -> Iterator[Section]:
    """Yields the one section of a stored study: a chart for each player count and kind of item, then the tables."""
    rows = study.tables["impact"]
    blocks: list[Block] = [
        _worth_chart(rows, count, kind, study.context["tolerance"])
        for count in distinct(rows, "players")
        for kind in distinct(rows, "kind")
    ]
    blocks.append(_worth_table(rows, bool(study.facts.get("worth_in_points")), folded=study.kind != "impact"))
    blocks.append(_score_table(study.tables.get("worth_in_score", [])))
    blocks.append(_pairs_table(study.tables.get("pairs", [])))
    intro = (
        "A card's worth is the win rate that a player loses when the same games are played again without it. "
        "A basic card is one that the game is built on, and is not judged."
    )
    if unweighed := sum(row["low"] is None for row in rows):
        intro += f" The charts leave out {unweighed} that were used too seldom to be weighed."
    yield Section("Cards and traits", blocks, intro)


def _worth_chart(rows: Sequence[Row], count: int, kind: str, tolerance: float) -> Chart:
    """Returns the chart of those items of one kind that have an interval, at one player count."""
    bars = [row | {"label": row["name"]} for row in where(rows, players=count, kind=kind) if row["low"] is not None]
    title = f"What each {kind} is worth, {counted(count, 'player')}"
    if len(bars) > MOST_BARS:
        bars = bars[: MOST_BARS - _BOTTOM_BARS] + bars[-_BOTTOM_BARS:]
        title += " (top and bottom)"
    options = {"value": "worth", "axis": POINTS_AXIS, "line": 0, "band": tolerance / count}
    return Chart(f"impact_{kind}_{count}", title, "intervals", bars, options)


def _worth_table(rows: Sequence[Row], in_points: bool, folded: bool) -> TableBlock:
    columns: Headings = {
        **if_several(rows, "players", "kind"),
        "Name": "name",
        "Worth": lambda row: f"{100 * row['worth']:+.1f}" if row["low"] is not None else "",
        "95% interval": interval(),
        **range_column(rows),
    }
    # Studies of format 1 have no worth for each copy.
    if all("worth_per_copy" in row for row in rows):
        columns["For each copy"] = signed_points("worth_per_copy")
    if in_points:
        columns["In score"] = _in_score
    if any(row.get("when_given") is not None for row in rows):
        columns["If made to try it"] = lambda row: (
            "" if row.get("when_given") is None else f"{100 * row['when_given']:+.1f}"
        )
    columns |= {
        "Its users win": share("naive_win_rate"),
        "Players who use it": share("use_rate"),
        "n": "n",
        "Verdict": "verdict",
    }
    note = (
        "Worth is in points of win rate for a player who has it. What its users win flatters what leaders take. "
        "Among many cards some would stand out by chance, so a verdict needs more than the interval that is shown."
    )
    return TableBlock("Worth by experiment", rows, columns, note, folded=folded)


def _score_table(rows: Sequence[Row]) -> TableBlock:
    columns: Headings = {**if_several(rows, "players", "kind"), "Name": "name", "Adds to the score": _in_score}
    columns |= {"Players who use it": share("use_rate"), "n": "n", "Verdict": "verdict"}
    return TableBlock("Worth in points", rows, columns)


def _in_score(row: Row) -> str:
    if row.get("points") is None:
        return ""
    return f"{row['points']:+.1f} ({row['points_low']:.1f} to {row['points_high']:.1f})"


def _pairs_table(rows: Sequence[Row]) -> TableBlock:
    columns: Headings = {
        **if_several(rows, "players"),
        "Card": "first",
        "With": "second",
        "Gain from combining": signed_points("synergy"),
        "95% interval": interval(),
        "Verdict": "verdict",
    }
    note = "The gain is the points of win rate that both cards give, less what the two give one by one."
    return TableBlock("Pairs that might be strong together", rows, columns, note)
