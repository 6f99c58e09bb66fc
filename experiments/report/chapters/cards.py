"""The chapter on cards that are worth too much or nothing, or are mispriced, on the report's budget."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from experiments.planning.planner import Planner
from experiments.players.training.learners import with_retrained
from experiments.report import allowances
from experiments.report.chapters import Chapter
from experiments.report.context import ReportContext
from experiments.report.issues import Issue, Topic
from experiments.statistics.verdicts import CardVerdict, PairVerdict, PriceVerdict
from experiments.studies.balance.adapting import retraining_effort
from experiments.studies.balance.prices import PriceRow, Pricing, cards_with_peers, is_mispriced, patch_of
from experiments.studies.impact.items import ItemKind, items_of
from experiments.studies.impact.judging import ImpactRow
from experiments.studies.impact.pairs import PairRow
from experiments.studies.impact.study import ImpactResult, measure_impact

# Each card needs games of its own, so under `--games N` the cards may take the work of this many times N games.
_GAMES_MULTIPLE = 30
# The single cards get this many times the work that the search for pairs gets.
_CARDS_TO_PAIRS = 3
# More issues about strong or mispriced cards would bury those of the other chapters.
_MOST_STRONG_CARDS = 3
# A good card is meant to beat a blank, so its worth counts for less than a gap from the fair share.
_CARD_WEIGHT = 0.3
# An idle card favours nobody, so it ranks below almost any gap.
_IDLE_SEVERITY = 0.03


@dataclass(frozen=True, kw_only=True)
class StrongCard(Issue):
    """A card is worth far more than the others, at some tables or at all."""

    card: ImpactRow


@dataclass(frozen=True, kw_only=True)
class BrokenPair(Issue):
    """Two cards are worth far more together than apart."""

    pair: PairRow


@dataclass(frozen=True, kw_only=True)
class MispricedCard(Issue):
    """A card costs less or more than its worth suggests."""

    price: PriceRow
    patch: str
    """Its new cost as `--variant` takes it, or "" if the games give none."""
    patch_command: str


@dataclass(frozen=True, kw_only=True)
class IdleCards(Issue):
    """Some cards do nothing for those who use them, and fail those who are made to try them."""


@dataclass(kw_only=True)
class CardsChapter(Chapter):
    """What each card is worth."""

    impact: ImpactResult
    prices: list[PriceRow]


def build_chapter(context: ReportContext) -> CardsChapter:
    """Measures the worth of the cards and of their pairs, at the main player count."""
    options = context.planner.options
    if all(item.kind == ItemKind.MOVE for item in items_of(context.plan)):
        # What a kind of move is worth says nothing of balance.
        return CardsChapter(impact=ImpactResult(rows=[]), prices=[])
    if options.games:
        cheapest_game = min(seated.cost for seated in context.panel.at(context.plan).values())
        decisions = _GAMES_MULTIPLE * options.games * cheapest_game
    else:
        decisions = context.decisions(allowances.CARDS)
    # The report's precision is that of its win rates, and does not bind a card's worth.
    planner = Planner(replace(options, precision=None))
    impact = measure_impact(
        planner, context.panel, context.plan, context.workers, decisions, decisions / _CARDS_TO_PAIRS
    )

    cards = [row for row in impact.rows if row["kind"] == ItemKind.CARD]
    prices = _prices(context, decisions * allowances.PRICES / allowances.CARDS)
    # One finding is enough for a card: a price says more than its strength, and a pair or its death more than both.
    dead = [row for row in cards if row["verdict"] == CardVerdict.DEAD]
    not_judged = {row["name"] for row in cards if row["verdict"] in (CardVerdict.DEAD, CardVerdict.BASIC)}
    for pair in impact.pairs or ():
        if pair["verdict"] == PairVerdict.BROKEN:
            not_judged |= {pair["first"], pair["second"]}
    mispriced = [row for row in prices if is_mispriced(row) and row["card"] not in not_judged]
    not_judged |= {row["card"] for row in mispriced}
    issues = [
        *_mispriced_cards(context, mispriced),
        *_strong_cards(context, [row for row in cards if row["name"] not in not_judged]),
        *_broken_pairs(context, impact.pairs or ()),
        *_idle_cards(context, dead),
    ]
    return CardsChapter(issues=issues, impact=impact, prices=prices)


def _prices(context: ReportContext, decisions: float) -> list[PriceRow]:
    """Returns the cards' prices, or none where there are no costs to compare or no players to trust."""
    panel, planner, plan = context.panel, context.planner, context.plan.dealt()
    if not panel.is_competent or panel.is_one_script or planner.is_trial or not cards_with_peers(plan):
        return []
    tables = {name: seated for name, seated in panel.at(plan).items() if name in context.rates[plan.count].voting}
    effort = retraining_effort(planner.scale, planner.options.games)
    adapted = functools.partial(with_retrained, workers=context.workers, effort=effort)
    return Pricing(context.workers, tables, adapted, panel.is_proven).price(decisions, _MOST_STRONG_CARDS)


def _mispriced_cards(context: ReportContext, prices: Sequence[PriceRow]) -> Iterator[MispricedCard]:
    """Yields an issue for each of these cards. It is the more severe, the further its cost is from the fair one."""
    for row in prices:
        fair_cost = (row["low"] or row["cost"] + 1) if row["fair_cost"] is None else row["fair_cost"]
        patch = "".join(f"{key}={cost}" for key, cost in patch_of([row]).items())
        yield MispricedCard(
            about=Topic.CARD,
            name=row["card"],
            verdict=row["verdict"],
            players=context.plan.count,
            severity=_CARD_WEIGHT * abs(fair_cost - row["cost"]) / max(fair_cost, row["cost"]),
            games=row["games"],
            tables=len(context.panel.tables),
            # The price rests on the tables together, and no table is played enough to show it alone.
            tables_showing=0,
            command=context.command("balance", target="cards"),
            subjects=[row["card"]],
            shown_at=context.panel.names[0],
            is_shown_by_a_loss=row["verdict"] == PriceVerdict.TOO_DEAR,
            patch_command=context.command("compare", variant=patch) if patch else "",
            patch=patch,
            price=row,
        )


def _even_rate(context: ReportContext) -> float:
    """Returns the win rate of one among equals at the main player count, against which a worth is sized."""
    tallies = context.rates[context.plan.count].tallies
    return next(iter(tallies.values())).even


def _strong_cards(context: ReportContext, cards: Sequence[ImpactRow]) -> Iterator[StrongCard]:
    """Yields an issue for each of the first few cards that some table finds overpowered."""
    strong = [row for row in cards if row["verdict"] in (CardVerdict.OVERPOWERED, CardVerdict.DEPENDS)]
    for row in strong[:_MOST_STRONG_CARDS]:
        # A strong card that everyone gets decides fewer games. It counts in full if at most half of them do.
        exclusiveness = min(2 * (1 - row["use_rate"]), 1)
        yield StrongCard(
            about=Topic.CARD,
            name=row["name"],
            verdict=CardVerdict(row["verdict"]),
            players=context.plan.count,
            severity=_CARD_WEIGHT * exclusiveness * row["worth_per_copy"] / _even_rate(context),
            games=row["games"],
            tables=len(context.panel.tables),
            tables_showing=row["tables_showing"],
            is_agreed=row["verdict"] == CardVerdict.OVERPOWERED,
            command=context.command("impact"),
            subjects=[row["name"]],
            shown_at=row["most_at"],
            card=row,
        )


def _broken_pairs(context: ReportContext, pairs: Sequence[PairRow]) -> Iterator[BrokenPair]:
    """Yields an issue for each pair that was found broken."""
    for pair in pairs:
        if pair["verdict"] == PairVerdict.BROKEN:
            yield BrokenPair(
                about=Topic.PAIR,
                name=f"{pair['first']} + {pair['second']}",
                verdict=PairVerdict.BROKEN,
                players=context.plan.count,
                severity=_CARD_WEIGHT * pair["synergy"] / _even_rate(context),
                games=pair["games"],
                tables=len(context.panel.tables),
                tables_showing=0,
                command=context.command("impact", pairs=True),
                subjects=[pair["first"], pair["second"]],
                shown_at=context.panel.names[0],
                pair=pair,
            )


def _idle_cards(context: ReportContext, dead: Sequence[ImpactRow]) -> Iterator[IdleCards]:
    """Yields one issue for all the dead cards, if there are any."""
    if dead:
        names = [row["name"] for row in dead]
        yield IdleCards(
            about=Topic.CARD,
            name=", ".join(names),
            verdict=CardVerdict.DEAD,
            players=context.plan.count,
            severity=_IDLE_SEVERITY,
            games=min(row["games"] for row in dead),
            tables=len(context.panel.tables),
            tables_showing=0,
            command=context.command("impact"),
            subjects=names,
        )
