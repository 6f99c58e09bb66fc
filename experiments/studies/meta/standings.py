"""What a search of builds comes to: the mix, who beats whom, and each card's part. All of it is on fresh games."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

import numpy as np

from experiments.statistics.equilibrium import Mix
from experiments.statistics.estimates import Ratio, z_for
from experiments.statistics.rows import Rate, RateRow
from experiments.statistics.verdicts import BuildVerdict, verdict
from experiments.studies.meta.card_trials import InclusionRow, inclusion_rows, rates_with, rates_without
from experiments.studies.meta.double_oracle import Matchups, SearchOutcome, stock_field
from experiments.studies.meta.sizes import SearchSizes
from experiments.studies.meta.space import Build
from experiments.studies.meta.trials import Field, Trials
from sim.language.records import Array

# The bootstrap samples behind a mix that is reported, enough for a 95% interval.
MIX_SAMPLES = 200
# The verdicts on a build that a player can bring without a loss.
GOOD_BUILDS = (BuildVerdict.DOMINANT, BuildVerdict.VIABLE)
# Builds that have this share of their cards in common are one family: one build with small changes.
_FAMILY_OVERLAP = 2 / 3
# Other kinds of player may be slow, so they confirm only this many builds.
_MOST_CONFIRMED = 3
# Shares that are equal to this many decimals differ only by rounding, and are sorted as equal.
_SHARE_DECIMALS = 6


class BuildRow(Rate):
    """One build's standing. `win_rate` is against the stock builds, and a stock build's is against the other ones."""

    name: str
    stock: bool
    share: float
    """Its share of the mix."""
    share_low: float
    share_high: float
    against_mix: float
    fair: float
    verdict: BuildVerdict
    family: str
    """The build with the most share that it is a small change of."""


class ListRow(TypedDict):
    """One card of one build."""

    name: str
    card: str
    count: int


class DuelRow(Rate):
    """One build's win rate against another."""

    name: str
    opponent: str


class SearchRow(TypedDict):
    """One search, and how far its best response wins above the fair share."""

    search: int
    against: Literal["stock", "mix"]
    found: str
    """The build's name, if it gained enough to be kept."""
    gain: float
    low: float
    high: float


class ConfirmedRow(RateRow):
    """A build's win rate against the stock builds, with one kind of player in every seat."""

    table: str


@dataclass(frozen=True)
class Standings:
    """The tables of a search of builds. Each field is stored as the table of its name."""

    builds: list[BuildRow]
    lists: list[ListRow]
    matchups: list[DuelRow]
    searches: list[SearchRow]
    inclusion: list[InclusionRow]


def standings_of(
    trials: Trials, names: Mapping[Build, str], searches: Sequence[SearchOutcome], sizes: SearchSizes, tolerance: float
) -> Standings:
    """Plays the named builds against each other again, tries their cards, and returns the tables."""
    trials.workers.progress.begin("Playing the builds against each other", None)
    matchups = Matchups(trials, sizes.rate_games).add(list(names))
    mix = matchups.mix(MIX_SAMPLES)
    rows = _build_rows(matchups, mix, names, tolerance)
    viable = [build for build, row in zip(names, rows, strict=True) if row["verdict"] in GOOD_BUILDS]
    return Standings(
        builds=sorted(rows, key=lambda row: (-row["share"], -row["against_mix"])),
        lists=[row for build, name in names.items() for row in list_rows(build, name)],
        matchups=list(_duel_rows(matchups, names)),
        searches=[_search_row(number, search, names, trials.fair) for number, search in enumerate(searches, 1)],
        inclusion=_inclusion(matchups, matchups.field(mix), viable, searches, sizes, tolerance),
    )


def list_rows(build: Build, name: str) -> list[ListRow]:
    """Returns the cards of a build, those with the most copies first."""
    most_first = sorted(build.cards, key=lambda entry: -entry[1])
    return [ListRow(name=name, card=card, count=count) for card, count in most_first]


def _rate_against_stock(trials: Trials, build: Build, games: int) -> Ratio:
    (rate,) = trials.against([build], stock_field(trials, but=build), games)
    return rate


def _build_rows(matchups: Matchups, mix: Mix, names: Mapping[Build, str], tolerance: float) -> list[BuildRow]:
    """Plays each build against the stock ones, and returns its row, in the order of the matchups."""
    trials, builds = matchups.trials, matchups.builds
    edges, errors = matchups.edges()
    edges_over_mix = edges @ mix.shares
    heads = _family_heads(builds, best_first=np.lexsort((-edges_over_mix, -mix.shares)))
    verdicts = _build_verdicts(edges, errors, mix.shares, heads, band=trials.fair * tolerance)
    return [
        BuildRow(
            name=names[build],
            stock=bool(build.stock),
            share=float(mix.shares[index]),
            share_low=float(mix.low[index]),
            share_high=float(mix.high[index]),
            **_rate_against_stock(trials, build, matchups.games).rate(),
            against_mix=trials.fair + float(edges_over_mix[index]),
            fair=trials.fair,
            verdict=verdicts[index],
            family=names[builds[heads[index]]],
        )
        for index, build in enumerate(builds)
    ]


def _build_verdicts(edges: Array, errors: Array, shares: Array, heads: Array, band: float) -> list[BuildVerdict]:
    """Returns the verdict on each build, from `Matchups.edges`, the mix and the head of each build's family."""
    z = z_for(len(shares))
    verdicts = []
    for index, edge_over_mix in enumerate(edges @ shares):
        error_over_mix = float(np.linalg.norm(errors[index] * shares))
        least_edges_over_rivals = (edges[index] - z * errors[index])[heads != heads[index]]
        beats_all_rivals = len(least_edges_over_rivals) > 0 and least_edges_over_rivals.min() > band
        if index == shares.argmax() and beats_all_rivals:
            verdicts.append(BuildVerdict.DOMINANT)
        elif edge_over_mix >= -band:
            verdicts.append(BuildVerdict.VIABLE)
        elif edge_over_mix + z * error_over_mix < -band:
            verdicts.append(BuildVerdict.BEATEN)
        else:
            verdicts.append(BuildVerdict.UNDECIDED)
    return verdicts


def _family_heads(builds: Sequence[Build], best_first: Array) -> Array:
    """Returns the place of the head of each build's family. A build that is like no better head is one itself."""
    heads = np.zeros(len(builds), int)
    founders: list[int] = []
    for index in best_first:
        heads[index] = next((head for head in founders if _are_alike(builds[head], builds[index])), index)
        if heads[index] == index:
            founders.append(index)
    return heads


def _are_alike(one: Build, other: Build) -> bool:
    common = sum(min(count, other.counts.get(card, 0)) for card, count in one.cards)
    return common >= _FAMILY_OVERLAP * max(one.size, other.size)


def _duel_rows(matchups: Matchups, names: Mapping[Build, str]) -> Iterator[DuelRow]:
    """Yields each duel from both sides. The two rates lie equally far from the fair share."""

    def mirrored(rate: float) -> float:
        return max(2 * matchups.trials.fair - rate, 0)

    for (first, second), ratio in sorted(matchups.rates.items()):
        one, other = names[matchups.builds[first]], names[matchups.builds[second]]
        rate = ratio.rate()
        yield DuelRow(name=one, opponent=other, **rate)
        yield DuelRow(
            name=other,
            opponent=one,
            n=rate["n"],
            win_rate=mirrored(rate["win_rate"]),
            low=mirrored(rate["high"]),
            high=mirrored(rate["low"]),
        )


def _search_row(number: int, search: SearchOutcome, names: Mapping[Build, str], fair: float) -> SearchRow:
    """Returns the row of one search. One that found no new build gained exactly nothing."""
    rate = search.rate.rate() if search.rate else Rate(n=0, win_rate=fair, low=fair, high=fair)
    return SearchRow(
        search=number,
        against="stock" if search.against_stock else "mix",
        found=names[search.response.build] if search.is_added and search.response.build else "",
        gain=rate["win_rate"] - fair,
        low=rate["low"] - fair,
        high=rate["high"] - fair,
    )


def _inclusion(
    matchups: Matchups,
    mix: Field,
    viable: Sequence[Build],
    searches: Sequence[SearchOutcome],
    sizes: SearchSizes,
    tolerance: float,
) -> list[InclusionRow]:
    """Tries the best builds with and without each card, and returns the cards' rows, the most needed first."""
    trials = matchups.trials
    trials.workers.progress.begin("Trying the best builds with and without each card", None)
    values = searches[-1].response.values
    played = {card for build in (*viable, *mix) for card in build.counts}
    without = rates_without(trials, mix, matchups.builds, values, sizes, tolerance)
    taken_in = rates_with(trials, mix, [card for card in trials.space.cards if card not in played], values, sizes)
    tried = {card for search in searches for card in search.response.tried}

    def rank(row: InclusionRow) -> tuple[float, float, float]:
        return -round(row["share"], _SHARE_DECIMALS), row["rate_without"] or 1, -(row["rate_with"] or 0)

    return sorted(inclusion_rows(trials, mix, viable, tried, without, taken_in, tolerance), key=rank)


def worth_confirming(rows: Sequence[BuildRow]) -> list[str]:
    """Returns the names of the best build against the stock ones, and of those with most share in the mix."""
    best = max(rows, key=lambda row: row["win_rate"])
    in_the_mix = [row["name"] for row in rows if row["share"]]
    return list(dict.fromkeys([best["name"], *in_the_mix]))[:_MOST_CONFIRMED]


def confirmed_rows(
    trials: Trials, table: str, builds: Mapping[str, Build], games: int, tolerance: float
) -> Iterator[ConfirmedRow]:
    """Plays each named build against the stock ones at one table of the panel, and yields its judged win rate."""
    trials.workers.progress.begin("Confirming the builds", None)
    for name, build in builds.items():
        rate = _rate_against_stock(trials, build, games)
        judged = verdict(*rate.rate_interval(z_for(len(builds))), trials.fair, tolerance)
        yield ConfirmedRow(
            name=name, table=table, **rate.rate(), verdict=judged, fair=trials.fair, players=trials.plan.count
        )
