"""The report's words and layout for ties, and games that never finish."""

from collections.abc import Iterator

from experiments.report.chapters.endings import EndingsChapter, NoWinner
from experiments.report.issues import Topic
from experiments.storage.study import Row, Study
from reports.blocks import Block, Chart, Headings, Part, Section, TableBlock, interval, range_column, share
from reports.chapters import IssueWords, issue_words
from reports.panel import range_words
from reports.studies import run
from reports.words import interval_words, percent
from sim.support.counting import counted

ORDER = 60
_TITLE = "Games with no sole winner"
_ENDING_WORDS = {"tie": "tied", "capped": "unfinished"}
# Above this share, a finding speaks of "many" games and not of "some".
_MANY = 0.1


def tell(chapter: EndingsChapter) -> Study:
    """Returns the table of endings, in which the rate is called `share`, since nobody wins these games."""
    rows: list[Row] = [
        {("share" if column == "win_rate" else column): value for column, value in row.items()} for row in chapter.rows
    ]
    return Study("report", tables={"endings": rows})


@issue_words.register
def _no_winner(issue: NoWinner) -> IssueWords:
    rate = issue.rate
    if issue.about == Topic.TIED:
        ending, change = "end in a tie", "Add a tie-break."
    else:
        ending, change = "never finish", "Add a rule that brings the game to an end, such as a last round."
    amount = "many" if rate["win_rate"] > _MANY else "some"
    size = f"{percent(rate['win_rate'])} of games"
    if issue.tables > 1:
        size += f", {range_words(rate)}"
    return IssueWords(
        finding=f"With {counted(issue.players, 'player')}, {amount} games {ending}.",
        size=size,
        change=change,
        evidence=interval_words(rate),
    )


def sections(study: Study) -> Iterator[Section]:
    """Yields the endings that occur at all, and for the appendix the means of the game's measures."""
    rows: list[Row] = [
        row | {"ending": _ENDING_WORDS[row["name"]]} for row in study.tables.get("endings", ()) if row["share"]
    ]
    bars = [row | {"label": f"{counted(row['players'], 'player')}, {row['ending']}"} for row in rows]
    options = {"value": "share", "axis": "Games (%)", "line": 0}
    columns: Headings = {"Players": "players", "Ending": "ending", "Games": share("share"), "95% interval": interval()}
    blocks: list[Block] = [
        Chart("endings", _TITLE, "intervals", bars, options),
        TableBlock(_TITLE, rows, columns | range_column(rows), folded=True),
    ]
    yield Section(_TITLE, blocks, part=Part.COURSE)
    if "endings" in study.tables:
        yield Section("Moves and means", [run.length_chart(study), *run.mean_tables(study)])
    else:
        # Format 1 stored only the counts of `run`.
        yield run.length_section(study)
