"""The report's words and layout for who played, and how well."""

from collections.abc import Iterator

from experiments.report.chapters.players import PlayerRow, PlayersChapter
from experiments.storage.study import Row, Study
from reports import panel
from reports.blocks import Headings, Part, Section, TableBlock

ORDER = 70


def tell(chapter: PlayersChapter) -> Study:
    """Returns a line on how each player plays."""
    return Study("report", tables={"who_played": [{"name": row["name"], "about": _about(row)} for row in chapter.rows]})


def _about(row: PlayerRow) -> str:
    if row["is_learned"]:
        about = "Taught itself the game by playing it, apart from the other learners."
    elif row["script"]:
        about = f"Follows fixed rules of thumb: {row['script'][0].lower()}{row['script'][1:].rstrip('.')}."
    else:
        about = "" if row["searches"] else "Chooses any legal move at random."
    return f"{about} Tries out moves before it chooses.".strip() if row["searches"] else about


def sections(study: Study) -> Iterator[Section]:
    """Yields the players and the challengers, and for the appendix what each table found."""
    if "panel_tables" not in study.facts:
        return
    screening = {row["name"]: row for row in study.tables.get("audition", ())}
    # Earlier releases stored only the names.
    rows = study.tables.get("who_played") or [{"name": name, "about": ""} for name in study.facts["panel_tables"]]
    columns: Headings = {
        "Player": "name",
        "How it plays": "about",
        "Counts in the verdicts": lambda row: _counts_words(study, row, screening.get(row["name"], {})),
    }
    intro = "A table is one of these players in every seat. A win rate is the mean over the tables that count."
    yield Section("The players", [TableBlock("The players", rows, columns)], intro, Part.PLAYERS)
    intro = (
        "A challenger sits alone among copies of the best learner. If it wins far more than they do, they have missed "
        "something, and nothing is called fair."
    )
    yield Section("Challengers", [panel.challenge_table(study.tables.get("competence", []))], intro, Part.PLAYERS)
    if len(study.facts["panel_tables"]) > 1:
        title = "Win rates at each table"
        yield Section(title, [panel.who_finds_what(study.tables["by_table"], title)])


def _counts_words(study: Study, player: Row, screened: Row) -> str:
    """Returns whether a player has a table, or why not."""
    if any(player["name"] == table or player["name"] in table.split(", ") for table in study.facts["panel_tables"]):
        return "Yes"
    if screened.get("misplays"):
        return f"No: it plays {screened['misplays']} far worse than the learners do"
    return "No: it is clearly beaten" if screened.get("beaten") else "No"
