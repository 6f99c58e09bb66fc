"""Cards that are worth too much, or nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from experiments.chapters import Chapter, Sitting
from experiments.issues import Issue
from experiments.studies.impact import CARD, Impact, ImpactResult, ImpactRow

_MOST_STRONG_CARDS = 3
_GAMES_TO_CALL_IDLE = 1000
_CARD_WEIGHT = 0.2
"""A good card is meant to beat a blank, so its worth counts for less than a gap from the fair share."""


@dataclass(frozen=True, kw_only=True)
class StrongCard(Issue):
    card: ImpactRow


@dataclass(frozen=True, kw_only=True)
class IdleCards(Issue):
    names: list[str]


@dataclass(kw_only=True)
class Cards(Chapter):
    impact: ImpactResult


def look(sitting: Sitting) -> Cards:
    study, plan = sitting.study, sitting.plan
    cost = (
        max(seated.cost for seated in sitting.panel.at(plan).values() if not seated.searches)
        if not plan.searches
        else plan.cost
    )
    games = 30 * study.games if study.games else sitting.decisions(0.3) / cost
    impact = study.part(Impact, games=max(int(min(games, 1e7)), 1)).perform_one(plan, sitting.workers, sitting.folder)
    return Cards(issues=list(_issues(sitting, [row for row in impact.rows if row["kind"] == CARD])), impact=impact)


def _issues(sitting: Sitting, cards: Sequence[ImpactRow]) -> Iterator[Issue]:
    count, tables, command = sitting.plan.count, len(sitting.panel.tables), sitting.command("impact")
    even = next(iter(sitting.rates[count].tallies.values())).even
    for row in [row for row in cards if row["verdict"] == "overpowered"][:_MOST_STRONG_CARDS]:
        # A strong card that everyone or no one gets decides fewer games.
        reach = max(4 * row["use_rate"] * (1 - row["use_rate"]), 0.5)
        yield StrongCard(
            about="card",
            name=row["name"],
            verdict=row["verdict"],
            players=count,
            severity=_CARD_WEIGHT * reach * row["worth"] / even,
            games=row["games"],
            tables=tables,
            command=command,
            card=row,
        )
    for idle in ("dead", "unused"):
        if own := [row for row in cards if row["verdict"] == idle and row["games"] >= _GAMES_TO_CALL_IDLE]:
            names = [row["name"] for row in own]
            yield IdleCards(
                about="card",
                name=", ".join(names),
                verdict=idle,
                players=count,
                severity=0.03,
                games=min(row["games"] for row in own),
                tables=tables,
                command=command,
                names=names,
            )
