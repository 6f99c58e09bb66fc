"""A draft of characters in words and blocks, for a run and for the report."""

from collections.abc import Iterator

from experiments.statistics.drafts import CauseRow, DraftFigures, PickRow, PickVerdict, SeatCause
from experiments.statistics.rows import RateRow
from experiments.statistics.verdicts import UNFAIR
from experiments.storage.study import Row, Study
from reports.blocks import (
    RATE_COLUMNS,
    Block,
    Headings,
    Part,
    Section,
    TableBlock,
    if_several,
    interval,
    rate_table,
    share,
    signed_points,
)
from reports.words import percent, points, rate_words


def _distance_from_fair(row: RateRow | CauseRow) -> float:
    return abs(row["win_rate"] - row["fair"])


def _unfair_characters(draft: DraftFigures) -> list[RateRow]:
    """Returns the characters that are strong or weak when nobody chooses, the furthest from fair first."""
    unfair = [row for row in draft.dealt_characters if row["verdict"] in UNFAIR]
    return sorted(unfair, key=_distance_from_fair, reverse=True)


def culprit(draft: DraftFigures) -> RateRow | None:
    """Returns the character furthest from fair when nobody chooses, if any is strong or weak."""
    return next(iter(_unfair_characters(draft)), None)


def character_words(row: RateRow, draft: DraftFigures) -> str:
    """Returns the sentence on an unfair character: its win rate when dealt, and how often it is picked."""
    evidence = f"dealt at random, it wins {rate_words(row)} against a fair {percent(row['fair'])}"
    for pick in draft.picks:
        if pick["name"] == row["name"]:
            evidence += f", and it is picked from {percent(pick['pick_rate'])} of its offers"
    return f"{row['name']} is {row['verdict']}: {evidence}."


def unpicked_words(row: PickRow) -> str:
    """Returns the sentence on a character that nobody picks by choice."""
    taken = f"it is taken from {percent(row['pick_rate'])} of {row['n']:,} offers"
    return f"Nobody picks {row['name']} by choice: {taken}, where blind picks would give {percent(row['blind_rate'])}."


def seat_words(row: CauseRow, draft: DraftFigures) -> str:
    """Returns the sentence on an unfair seat, which says whether its move or its pick is the cause."""
    seat = f"Seat {row['name']}"
    rate = percent(row["win_rate"])
    if_dealt = f"with characters dealt it wins {percent(row['dealt_rate'])}"
    if row["cause"] == SeatCause.PICKING:
        character = culprit(draft)
        cause = character["name"] if character else "The choice of characters"
        return f"{cause} is why {seat} wins {rate}, through the order of picking: {if_dealt}."
    claim = f"{seat} is {row['verdict']}: it wins {rate} against a fair {percent(row['fair'])}"
    if row["cause"] == SeatCause.MOVING:
        return f"{claim}. That comes from when it moves, not when it picks: {if_dealt}."
    if row["cause"] == SeatCause.BOTH:
        parts = f"{points(row['moving'], '+')} from when it moves, and {points(row['picking'], '+')} from when it picks"
        return f"{claim}: {parts}."
    return f"{claim}. More games would tell whether its move or its pick is the cause."


def draft_findings(draft: DraftFigures) -> Iterator[str]:
    """Yields the findings that replace those on seats and characters, whose rates a draft mixes up.

    The most unfair character leads, since it may explain the seats, which follow it.
    """
    characters = [character_words(row, draft) for row in _unfair_characters(draft)]
    seats = sorted(draft.seat_causes, key=_distance_from_fair, reverse=True)
    # The seats that suffer or gain from the order of picking are one finding, so only the first is told.
    repeats = [row for row in seats if row["cause"] == SeatCause.PICKING][1:]
    yield from characters[:1]
    yield from (seat_words(row, draft) for row in seats if row["cause"] and row not in repeats)
    yield from characters[1:]
    yield from (unpicked_words(row) for row in draft.picks if row["verdict"] == PickVerdict.UNPICKED)


def draft_section(study: Study) -> Section:
    """Returns the section on the draft, which is empty for a study without one."""
    tables = study.tables
    blocks: list[Block] = [
        _picks_table(tables.get("picks", [])),
        rate_table("Characters dealt at random", tables.get("dealt_characters", []), "Character"),
        rate_table("Win rate by pick position", tables.get("pick_positions", []), "Pick"),
        _causes_table(tables.get("seat_causes", [])),
        _character_by_pick_table(tables.get("character_by_pick", [])),
    ]
    intro = (
        "A picked character's win rate is also that of the seats that get it. So the same table plays again with the "
        "characters dealt, which shows each character's and each seat's own edge."
    )
    return Section("The draft", blocks, intro, Part.WHO)


def _picks_table(rows: list[Row]) -> TableBlock:
    """Returns the pick rates. Those that an earlier release stored may have no verdicts."""
    columns: Headings = {
        **if_several(rows, "players"),
        "Character": "name",
        "Picked": share("pick_rate"),
        "95% interval": interval(),
        "Offers": "n",
    }
    if all("verdict" in row for row in rows):
        columns |= {"Blind picks": share("blind_rate"), "Verdict": "verdict"}
    return TableBlock("Pick rates in the draft", rows, columns)


def _causes_table(rows: list[Row]) -> TableBlock:
    columns: Headings = {
        **if_several(rows, "players"),
        "Seat": "name",
        "Win rate": share("win_rate"),
        "If dealt": share("dealt_rate"),
        "From moving": signed_points("moving"),
        "From picking": signed_points("picking"),
        "Cause": "cause",
    }
    return TableBlock("Moving first or picking first", rows, columns)


def _character_by_pick_table(rows: list[Row]) -> TableBlock:
    columns: Headings = {
        **if_several(rows, "players"),
        "Character": "name",
        "Pick": "position",
        **RATE_COLUMNS,
        "Verdict": "verdict",
    }
    return TableBlock("Each character by pick position", rows, columns, folded=True)
