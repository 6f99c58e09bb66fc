"""The report's words and layout for routes, skill and luck."""

from collections.abc import Iterator
from dataclasses import replace

from experiments.report.chapters.routes import DominantRoute, RoutesChapter
from experiments.storage.study import Study, rows_of
from reports.blocks import Section
from reports.chapters import IssueWords, issue_words
from reports.players import player_name
from reports.studies import ladder
from reports.words import interval_words, percent

ORDER = 50


def tell(chapter: RoutesChapter) -> Study:
    """Returns the tables that `ladder` stores, and the table of each character on each route."""
    tables = ladder.tell(chapter.ladder).tables if chapter.ladder else {}
    return Study("report", tables=tables | {"routes": rows_of(chapter.rows)})


@issue_words.register
def _dominant_route(issue: DominantRoute) -> IssueWords:
    row, name = issue.among_default, player_name(issue.name)
    field = player_name(row["field"])
    size = f"wins {percent(row['win_rate'])} among copies of {field}, where {percent(row['fair'])} is fair"
    return IssueWords(
        finding=f"The way that {name} plays is dominant: nobody tried here clearly beats it.",
        size=size,
        change=f"Weaken what {name} relies on, or give the other players a way to answer it.",
        evidence=interval_words(row),
    )


def sections(study: Study) -> Iterator[Section]:
    """Yields the sections of `ladder`, headed by how much skill counts and by any players that beat in a circle."""
    sentences = ["Each player sits alone among copies of each other one."]
    for row in study.tables.get("skill", ()):
        sentences.append(
            f"{row['best']} wins {percent(row['win_rate_among_random'])} of games among players who choose at random: "
            f"{percent(row['skill_share'])} of the way from pure luck to a sure win."
        )
    for row in study.tables.get("cycles", ()):
        sentences.append("{first} beats {second}, which beats {third}, which beats {first}.".format_map(row))
    for section in ladder.sections(study):
        yield replace(section, intro=" ".join(sentences))
