"""The report's words and layout for how long a game lasts."""

from collections.abc import Iterator

from experiments.report.chapters.length import LengthChapter
from experiments.storage.study import Study
from reports.blocks import Headings, Part, Section, TableBlock, if_several, where
from sim.support.counting import counted

ORDER = 35

_TITLE = "Length"


def tell(chapter: LengthChapter) -> Study:
    """Returns the chapter's one row."""
    row = {name: getattr(chapter, name) for name in ("unit", "games", "tenth", "median", "ninetieth")}
    return Study("report", tables={"sampled_length": [row]})


def sections(study: Study) -> Iterator[Section]:
    """Yields the length in the rounds or turns that the game records, or else in those that were counted for it."""
    recorded = study.tables.get("length", [])
    own = [row for row in recorded if row["name"] != "decisions"]
    if sampled := study.tables.get("sampled_length"):
        table = _sampled_table(study, sampled[0]["unit"], sampled[0]["games"])
    else:
        rows = own or [row | {"name": "moves"} for row in recorded]
        columns: Headings = {
            **if_several(rows, "players"),
            "A typical game": lambda row: f"{row['median']:,} {row['name']}",
            "19 in 20 end within": "p95",
            "The longest": "longest",
        }
        notes = {row["about"] for one in own for row in where(study.tables["measures"], per="game", name=one["name"])}
        table = TableBlock(_TITLE, rows, columns, " ".join(f"{note}." for note in sorted(notes)))
    yield Section(_TITLE, [table], part=Part.COURSE)


def _from_to(least: int, most: int, unit: str) -> str:
    return counted(most, unit) if least == most else f"{least} to {counted(most, unit)}"


def _sampled_table(study: Study, unit: str, games: int) -> TableBlock:
    columns: Headings = {
        "Players": "players",
        "A typical game": lambda row: counted(row["median"], unit),
        "8 in 10 games last": lambda row: _from_to(row["tenth"], row["ninetieth"], unit),
    }
    note = f"Counted in a sample of {counted(games, 'game')}."
    if unit == "turn":
        note += " A turn here is one player's moves in a row, so an answer to a rival counts as a turn too."
    return TableBlock(_TITLE, study.tables["sampled_length"], columns, note)
