"""The report's words and layout for what the cards are worth."""

from collections.abc import Iterator
from dataclasses import replace

from experiments.report.chapters.cards import BrokenPair, CardsChapter, IdleCards, MispricedCard, StrongCard
from experiments.statistics.verdicts import PriceVerdict
from experiments.storage.study import Study, rows_of
from reports import prices
from reports.advice import effects_words, to_strengthen, to_weaken
from reports.blocks import Block, Chart, Part, Section
from reports.chapters import IssueWords, issue_words
from reports.players import player_name
from reports.studies import impact
from reports.words import points
from sim.support.names import listing, spaced

ORDER = 30
# A finding names this many cards and counts the rest, so that it stays one line or two.
_MOST_NAMES = 5
_MISPRICED = (PriceVerdict.TOO_CHEAP, PriceVerdict.TOO_DEAR)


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
        patch=issue.patch,
        patch_command=issue.patch_command,
    )


@issue_words.register
def _strong_card(issue: StrongCard) -> IssueWords:
    card = issue.card
    for_whom = "" if issue.is_agreed else ", for some kinds of player"
    _, _, kind = card["family"].partition(": ")
    peers = f"most other {spaced(kind)} cards" if kind else "most other cards"
    against = "a card that does nothing" if card["against"] == "a blank" else card["against"]
    size = f"adds {points(card['worth'])} of win rate for a player who has it, against {against}"
    if card["least"] != card["most"]:
        size += f", from {100 * card['least']:.1f} ({player_name(card['least_at'])})"
        size += f" to {100 * card['most']:.1f} ({player_name(card['most_at'])})"
    return IssueWords(
        finding=f"The card {card['name']} is worth far more than {peers}{for_whom}.",
        size=size,
        change=to_weaken(card["name"], issue.values),
        evidence=f"95% interval {impact.worth_bounds(card)} points",
    )


@issue_words.register
def _broken_pair(issue: BrokenPair) -> IssueWords:
    pair = issue.pair
    return IssueWords(
        finding=f"The cards {pair['first']} and {pair['second']} are much stronger together than apart.",
        size=impact.pair_size(pair),
        change=" ".join(["Weaken what one of them does for the other.", *_what_each_has(issue)]),
        evidence=f"95% interval {impact.worth_bounds(pair)} points",
    )


def _what_each_has(issue: BrokenPair) -> Iterator[str]:
    for card in issue.subjects:
        if effects := effects_words([value for value in issue.values if value.owner == card]):
            yield f"{card} has {effects}."


@issue_words.register
def _idle_cards(issue: IdleCards) -> IssueWords:
    names = list(issue.subjects[:_MOST_NAMES])
    if len(issue.subjects) > _MOST_NAMES:
        names.append(f"{len(issue.subjects) - _MOST_NAMES} more")
    told = issue.subjects[:_MOST_NAMES]
    if len(issue.subjects) == 1:
        subject, pronoun = f"The card {listing(names)} is", "it"
    else:
        subject, pronoun = f"The cards {listing(names)} are", "them"
    return IssueWords(
        finding=f"{subject} dead: players gain nothing by {pronoun}, even when made to try {pronoun}.",
        size=f"a player who is denied {pronoun} loses next to nothing",
        change=" ".join(to_strengthen(card, [one for one in issue.values if one.owner == card]) for card in told),
    )


def sections(study: Study) -> Iterator[Section]:
    """Yields what the cards are worth and should cost. Figures that bear on no finding go into the appendix."""
    if any(row["kind"] in ("card", "trait") for row in study.tables["impact"]) or study.tables.get("worth_in_score"):
        for section in impact.sections(study):
            charts: list[Block] = [block for block in section.blocks if isinstance(block, Chart)]
            tables: list[Block] = [block for block in section.blocks if not isinstance(block, Chart)]
            if not charts:
                yield replace(section, part=Part.CARDS)
                continue
            yield replace(section, blocks=charts, part=Part.CARDS)
            yield Section("The figures of cards and pairs", tables)
    rows = study.tables.get("prices", [])
    if any(row["fair_cost"] is not None or row["verdict"] in _MISPRICED for row in rows):
        yield replace(prices.section(rows), part=Part.CARDS)
