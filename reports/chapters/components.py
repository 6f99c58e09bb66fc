"""The report's tables of characters and cards: what each one says, beside what was measured of it."""

from collections.abc import Iterator, Sequence

from experiments.report.chapters.components import ComponentsChapter
from experiments.storage.study import Row, Study
from reports.blocks import Cell, Headings, Section, TableBlock, share, where
from sim.interface.faces import SEPARATOR
from sim.rules.schema import STAND_IN
from sim.support.counting import counted

ORDER = 80


def tell(chapter: ComponentsChapter) -> Study:
    """Returns the table of components."""
    rows: list[Row] = [
        {
            "kind": row["kind"],
            "name": row["name"],
            "source": row["source"],
            "text": row["text"],
            "copies": row["copies"],
            "understood": SEPARATOR.join(row["understood"]),
        }
        for row in chapter.rows
    ]
    return Study("report", tables={"components": rows})


def sections(study: Study) -> Iterator[Section]:
    """Yields the characters with their win rates, and then the cards with their worths."""
    rates = where(study.tables["by_character"], players=study.facts["main_players"])
    worths = where(study.tables["impact"], kind="card")
    yield _section(study, "character", _measured_columns(rates, "Wins", share("win_rate")))
    yield _section(study, "card", _measured_columns(worths, "Worth", _worth))


def _section(study: Study, kind: str, measured_columns: Headings) -> Section:
    """Returns the table of one kind of component."""
    rows = where(study.tables.get("components", ()), kind=kind)
    columns: Headings = {kind.capitalize(): _marked_name, "What it says": "text"}
    if any(row.get("copies") for row in rows):
        columns["Copies"] = "copies"
    if any(row["understood"] for row in rows):
        columns["Played as"] = "understood"
    note = f"Figures are for {counted(study.facts['main_players'], 'player')}."
    if where(rows, source=STAND_IN):
        note += " † Stand-in values."
    title = f"The {kind}s, as played"
    return Section(title, [TableBlock(title, rows, columns | measured_columns, note)])


def _measured_columns(measured: Sequence[Row], heading: str, figure: Cell) -> Headings:
    """Returns columns for a component's figure and verdict, which are looked up by its name in `measured`."""
    by_name = {row["name"]: row for row in measured}
    if not by_name:
        return {}

    def looked_up(cell: Cell) -> Cell:
        return lambda component: cell(by_name[component["name"]]) if component["name"] in by_name else ""

    return {heading: looked_up(figure), "Verdict": looked_up(lambda row: row.get("verdict", ""))}


def _marked_name(row: Row) -> str:
    return f"{row['name']} †" if row["source"] == STAND_IN else row["name"]


def _worth(row: Row) -> str:
    """Returns a card's worth in points, or nothing where too few games used it to give an interval."""
    return "" if row["low"] is None else f"{100 * row['worth']:+.1f}"
