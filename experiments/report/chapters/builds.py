"""The chapter on builds: one quick search for a legal build that beats the stock ones, and for the cards behind it."""

from collections.abc import Iterator
from dataclasses import dataclass

from experiments.report import allowances
from experiments.report.chapters import Chapter
from experiments.report.context import ReportContext
from experiments.report.issues import Issue, Topic
from experiments.statistics.verdicts import InclusionVerdict, Verdict
from experiments.studies.meta.card_trials import InclusionRow, inclusion_rows, rates_without
from experiments.studies.meta.double_oracle import search_once, stock_field
from experiments.studies.meta.players import searcher_of, space_of
from experiments.studies.meta.sizes import search_sizes
from experiments.studies.meta.standings import ConfirmedRow, ListRow, confirmed_rows, list_rows
from experiments.studies.meta.trials import Trials
from sim.support.errors import InputError

_BUILD_NAME = "Best found"
# The search works with this part of the effort of a search in `meta`.
_SEARCH_SCALE = 0.5
# A search tries many builds, so `--games N` sizes it as this many times N would size `meta`.
_GAMES_MULTIPLE = 10
# These give the build's rate at a table to about a point and a half.
_MOST_CONFIRMING_GAMES = 4000
# With the build itself, this many broken cards fill the headlines.
_MOST_BROKEN_CARDS = 2
# An untested card is a gap in the report and no fault of the game, so it ranks last.
_UNTESTED_SEVERITY = 0.02


@dataclass(frozen=True, kw_only=True)
class StrongBuild(Issue):
    """A legal build is strong against the stock ones."""

    searched: ConfirmedRow
    """Its rate on fresh games, at the table whose player searched for it."""
    confirmed: list[ConfirmedRow]
    """Its rate at every table."""
    cards: list[ListRow]


@dataclass(frozen=True, kw_only=True)
class BrokenCard(Issue):
    """No build that was found can compete without this card."""

    card: InclusionRow
    fair: float


@dataclass(frozen=True, kw_only=True)
class UntestedCards(Issue):
    """Some cards were in no stock build, and in no build that the search tried."""

    names: list[str]


@dataclass(kw_only=True)
class BuildsChapter(Chapter):
    """The best build that was found."""

    confirmed: list[ConfirmedRow]
    """Its rate against the stock builds at each table, on fresh games."""
    cards: list[ListRow]
    inclusion: list[InclusionRow]
    """What each card of the pool does for it."""


def build_chapter(context: ReportContext) -> BuildsChapter | None:
    """Searches for the best response to the stock builds. It returns None if the game has no builds to search."""
    planner, plan, band = context.planner, context.plan, context.planner.band
    if not plan.game.builds or plan.game.is_for_score(plan.count):
        return None
    try:
        space = space_of(plan)
    except InputError:
        return None
    if not space:
        return None

    searcher = searcher_of(context.panel, plan)
    trials = Trials(context.workers, searcher.at(plan), space, "builds")
    search_games = _GAMES_MULTIPLE * planner.options.games if planner.options.games else None
    sizes = search_sizes(trials.plan, _SEARCH_SCALE * planner.scale, search_games)
    context.workers.progress.begin("Searching builds", None)
    response = search_once(trials, stock_field(trials), space.stock, sizes, band).response
    if not response.build:
        return None

    confirmed: list[ConfirmedRow] = []
    budget = context.budget(allowances.CONFIRMING_A_BUILD, _MOST_CONFIRMING_GAMES)
    for table, seated in context.panel.at(plan).items():
        fresh_trials = Trials(context.workers, seated, space, "confirming")
        confirmed += confirmed_rows(fresh_trials, table, {_BUILD_NAME: response.build}, budget.games(seated), band)
    searched = next(row for row in confirmed if row["table"] == searcher.name)
    is_strong = searched["verdict"] == Verdict.STRONG

    # Only for a strong build is it worth searching again without each of its best cards.
    only_the_best = {response.build: 1.0}
    without = rates_without(trials, only_the_best, space.stock, response.values, sizes, band) if is_strong else {}
    chapter = BuildsChapter(
        confirmed=confirmed,
        cards=list_rows(response.build, _BUILD_NAME),
        inclusion=list(inclusion_rows(trials, only_the_best, [], response.tried, without, {}, band)),
        outclasses=is_strong,
    )
    chapter.issues += _broken_cards(context, chapter, searched)
    if is_strong:
        chapter.issues.append(_strong_build(context, chapter, searched))
    chapter.issues += _untested_cards(context, chapter)
    return chapter


def _confirming_games(chapter: BuildsChapter) -> int:
    return sum(row["n"] for row in chapter.confirmed)


def _broken_cards(context: ReportContext, chapter: BuildsChapter, searched: ConfirmedRow) -> Iterator[BrokenCard]:
    """Yields an issue for the broken cards that a build can least do without.

    Each is more severe than the build, by the gap that a build without the card falls short of the fair share.
    """
    fair = searched["fair"]
    build_gap = searched["win_rate"] / fair - 1
    broken = [row for row in chapter.inclusion if row["verdict"] == InclusionVerdict.BROKEN]
    broken.sort(key=lambda row: row["rate_without"] or 0)
    for row in broken[:_MOST_BROKEN_CARDS]:
        yield BrokenCard(
            about=Topic.CARD,
            name=row["card"],
            verdict=InclusionVerdict.BROKEN,
            players=context.plan.count,
            severity=build_gap + 1 - (row["rate_without"] or 0) / fair,
            games=_confirming_games(chapter),
            is_headline=True,
            command=context.command("meta"),
            subjects=[row["card"]],
            card=row,
            fair=fair,
        )


def _strong_build(context: ReportContext, chapter: BuildsChapter, searched: ConfirmedRow) -> StrongBuild:
    """Returns the issue for a build that is strong at the table where it was found."""
    return StrongBuild(
        about=Topic.BUILD,
        name=_BUILD_NAME,
        verdict=Verdict.STRONG,
        players=context.plan.count,
        severity=searched["win_rate"] / searched["fair"] - 1,
        games=_confirming_games(chapter),
        tables=len(chapter.confirmed),
        is_agreed=all(row["verdict"] == Verdict.STRONG for row in chapter.confirmed),
        is_headline=True,
        command=context.command("meta"),
        searched=searched,
        confirmed=chapter.confirmed,
        cards=chapter.cards,
    )


def _untested_cards(context: ReportContext, chapter: BuildsChapter) -> Iterator[UntestedCards]:
    """Yields one issue for all the cards that no game of the report has played, if there are any."""
    names = [
        row["card"] for row in chapter.inclusion if row["verdict"] == InclusionVerdict.UNTESTED and not row["in_stock"]
    ]
    if names:
        yield UntestedCards(
            about=Topic.CARD,
            name=", ".join(names),
            verdict=InclusionVerdict.UNTESTED,
            players=context.plan.count,
            severity=_UNTESTED_SEVERITY,
            games=_confirming_games(chapter),
            command=context.command("meta"),
            names=names,
        )
