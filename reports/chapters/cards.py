"""The report's words and layout for what the cards are worth."""

from collections.abc import Iterator

from experiments.report.chapters.cards import BrokenPair, CardsChapter, IdleCards, MispricedCard, StrongCard
from experiments.storage.study import Study, rows_of
from reports import prices
from reports.blocks import Section
from reports.chapters import IssueWords, issue_words
from reports.studies import impact
from reports.words import listing, points
from sim.support.counting import counted

ORDER = 30
# A finding names this many cards and counts the rest, so that it stays one line or two.
_MOST_NAMES = 5


def tell(chapter: CardsChapter) -> Study:
    """Returns the tables that `impact` stores, and the prices."""
    told = impact.tell(chapter.impact)
    return Study("report", facts=told.facts, tables=told.tables | {"prices": rows_of(chapter.prices)})


@issue_words.register
def _mispriced_card(issue: MispricedCard) -> IssueWords:
    row = issue.price
    return IssueWords(
        finding=f"The card {row['card']} is {row['verdict']}.",
        size=prices.edge_words(row),
        change=f"{row['card']} costs {row['cost']} and {prices.advice_words(row)}.",
    )


@issue_words.register
def _strong_card(issue: StrongCard) -> IssueWords:
    card = issue.card
    return IssueWords(
        finding=f"The card {card['name']} is worth far more than the others of its kind.",
        size=f"adds {points(card['worth'])} of win rate for a player who has it, against {card['against']}",
        change=f"Make {card['name']} dearer or weaker.",
        evidence=f"95% interval {impact.worth_bounds(card)} points",
    )


@issue_words.register
def _broken_pair(issue: BrokenPair) -> IssueWords:
    pair = issue.pair
    return IssueWords(
        finding=f"The cards {pair['first']} and {pair['second']} are much stronger together than apart.",
        size=impact.pair_size(pair),
        change="Weaken what one of them does for the other.",
        evidence=f"95% interval {impact.worth_bounds(pair)} points",
    )


@issue_words.register
def _idle_cards(issue: IdleCards) -> IssueWords:
    names = issue.names[:_MOST_NAMES]
    if len(issue.names) > _MOST_NAMES:
        names.append(f"{len(issue.names) - _MOST_NAMES} more")
    if len(issue.names) == 1:
        subject, pronoun = f"The card {listing(names)} is", "it"
    else:
        subject, pronoun = f"The cards {listing(names)} are", "them"
    return IssueWords(
        finding=f"{subject} dead: players gain nothing by {pronoun}, even when made to try {pronoun}.",
        size=counted(len(issue.names), "card"),
        change=f"Make {pronoun} cheaper or stronger.",
    )


def sections(study: Study) -> Iterator[Section]:
    """Yields the sections of `impact`, unless it could only weigh kinds of move, which tells a publisher nothing."""
    if any(row["kind"] in ("card", "trait") for row in study.tables["impact"]):
        yield from impact.sections(study)
    yield prices.section(study.tables.get("prices", []))
