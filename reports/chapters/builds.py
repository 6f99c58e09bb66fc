"""The report's words and layout for the best build that a quick search found."""

from collections.abc import Iterator

from experiments.report.chapters.builds import BrokenCard, BuildsChapter, StrongBuild, UntestedCards
from experiments.storage.study import Study, rows_of
from reports.advice import to_weaken
from reports.blocks import Block, Part, Section, distinct
from reports.builds import confirmed_table, list_words, lists_table
from reports.chapters import IssueWords, issue_words
from reports.players import player_name
from reports.words import interval_words, percent
from sim.sheets.tidy import some
from sim.support.counting import counted
from sim.support.names import listing

ORDER = 20
# A finding names this many cards and counts the rest, so that it stays one line or two.
_MOST_NAMES = 8


def tell(chapter: BuildsChapter) -> Study:
    """Returns the chapter's tables: the build's rates, its list, and what each card does for it."""
    tables = {
        "confirmed": rows_of(chapter.confirmed),
        "lists": rows_of(chapter.cards),
        "inclusion": rows_of(chapter.inclusion),
    }
    return Study("report", tables=tables)


@issue_words.register
def _strong_build(issue: StrongBuild) -> IssueWords:
    rates = listing(f"{percent(row['win_rate'])} with {player_name(row['table'])}" for row in issue.confirmed)
    cards = list_words(issue.cards, issue.name)
    return IssueWords(
        finding="A legal build is far better than the stock ones.",
        size=f"against them it wins {rates}, where {percent(issue.searched['fair'])} is fair",
        change=f"Tighten the rules for a build, or weaken its best cards. It holds {cards}.",
        evidence=f"{interval_words(issue.searched)} with {player_name(issue.searched['table'])}",
    )


@issue_words.register
def _broken_card(issue: BrokenCard) -> IssueWords:
    finding = f"The card {issue.name} is too strong."
    if not issue.card["in_stock"]:
        finding += " No stock build holds it."
    without = percent(issue.card["rate_without"] or 0)
    return IssueWords(
        finding=finding,
        size=f"the best build found without it wins {without} against one with it, where {percent(issue.fair)} is fair",
        change=to_weaken(issue.name, issue.values),
    )


@issue_words.register
def _untested_cards(issue: UntestedCards) -> IssueWords:
    return IssueWords(
        finding=f"Untested, since no build that was tried held them: {some(issue.names, _MOST_NAMES)}.",
        size=counted(len(issue.names), "card"),
        change="None yet. The command under this finding searches the builds for longer.",
    )


def sections(study: Study) -> Iterator[Section]:
    """Yields the build's rates and its list, if a build was found."""
    if rows := study.tables.get("confirmed"):
        blocks: list[Block] = [confirmed_table(rows), lists_table(study.tables["lists"], distinct(rows, "name"))]
        yield Section("Builds", blocks, "One quick search for the best answer to the stock builds.", Part.CARDS)
