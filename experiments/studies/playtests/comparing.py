"""People's rates beside the panel's. A log is small, so its intervals are exact ones."""

import bisect
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scipy.special import betaincinv, stdtrit

from experiments.statistics.estimates import TAIL, Estimate
from experiments.statistics.pooling import PanelTally
from experiments.statistics.rows import Bounds, Rate
from experiments.statistics.verdicts import PlaytestVerdict
from experiments.studies.playtests.outcomes import Outcome

MARGIN = 0.1
"""People agree with the panel once they are known to lie no further than this outside its range."""
# A prior of so many unshared wins, so that a few ties in a short log do not make its intervals too narrow.
_SOLE_WINS_ASSUMED = 10
# The search for the games that would settle a verdict ends here.
_MOST_GAMES = 1_000_000

RateKey = tuple[str, str]
"""Which rate is meant: a group and a name, such as `("seat", "1")`."""


class ComparedRow(Rate):
    """People's `win_rate` beside the panel's figures, which are for the same mix of player counts."""

    group: str
    name: str
    panel_rate: float
    least: float
    most: float
    verdict: PlaytestVerdict
    more_games: int | None
    """The further games that would settle the verdict, if people's rate stays as it is."""


class TimeRow(Bounds):
    """How long people take at one player count. `minutes` is the estimate, and the interval is its own."""

    players: int
    timed_games: int
    logged_median: float | None
    minutes: float


class _Appearance(NamedTuple):
    """One logged game of a seat, a character or a team."""

    players: int
    win: float


@dataclass(frozen=True)
class _BinomialTest:
    """Judges people's rates against a range, by exact binomial intervals."""

    comparisons: int
    """The number of rates that are judged, for a Bonferroni correction."""
    usual_win: float
    """The usual share of a win. Shared wins make a rate vary less, as if there were more games with whole ones."""

    def interval(self, rate: float, games: float, comparisons: int = 1) -> tuple[float, float]:
        """Returns the Clopper-Pearson interval, wide enough for so many to hold together."""
        tail = TAIL / comparisons
        trials = games / self.usual_win
        wins = rate * trials
        losses = (1 - rate) * trials
        low = betaincinv(wins, losses + 1, tail) if wins > 0 else 0.0
        high = betaincinv(wins + 1, losses, 1 - tail) if losses > 0 else 1.0
        return float(low), float(high)

    def verdict(self, rate: float, games: float, least: float, most: float) -> PlaytestVerdict:
        """Returns how a rate over so many games compares with the range from `least` to `most`."""
        low, high = self.interval(rate, games, self.comparisons)
        if low > most or high < least:
            return PlaytestVerdict.DISAGREE
        if least - MARGIN <= low and high <= most + MARGIN:
            return PlaytestVerdict.AGREE
        return PlaytestVerdict.TOO_FEW

    def games_needed(self, rate: float, games: int, least: float, most: float) -> int:
        """Returns the further games at the same rate that would give a verdict, by bisection."""

        def is_settled(total: int) -> bool:
            return self.verdict(rate, total, least, most) != PlaytestVerdict.TOO_FEW

        return bisect.bisect(range(games, _MOST_GAMES), False, key=is_settled)


def compared(outcomes: Sequence[Outcome], panel: Mapping[int, PanelTally]) -> list[ComparedRow]:
    """Returns a row for each rate that both the log and the panel have, seats first. `panel` is by player count."""
    appearances: dict[RateKey, list[_Appearance]] = defaultdict(list)
    for outcome in outcomes:
        tallies = panel[outcome.count].tallies.values()
        for key, win in _wins_by_rate(outcome, next(iter(tallies)).cooperative):
            if all(tally.ratio(*key).bottom for tally in tallies):
                appearances[key].append(_Appearance(outcome.count, win))
    wins = [game.win for games in appearances.values() for game in games if game.win]
    wins += [1.0] * _SOLE_WINS_ASSUMED
    test = _BinomialTest(comparisons=len(appearances), usual_win=sum(win * win for win in wins) / sum(wins))
    return [_row(key, appearances[key], panel, test, len(outcomes)) for key in sorted(appearances, key=_row_order)]


def _row_order(key: RateKey) -> tuple[bool, str, str]:
    """Returns a key that sorts the seats first, and seat 2 before seat 10."""
    group, name = key
    return group != "seat", group, name.zfill(2)


def _wins_by_rate(outcome: Outcome, is_together: bool) -> Iterator[tuple[RateKey, float]]:
    """Yields each rate that a game counts for, with its share of the win. A team counts once for all its members."""
    if is_together:
        yield ("outcome", "success"), outcome.wins[0]
    else:
        for seat, win in zip(outcome.seats, outcome.wins, strict=False):
            if seat:
                yield ("seat", str(seat)), win
    for character, win in zip(outcome.characters, outcome.wins, strict=False):
        if character:
            yield ("character", character), win
    for team, win in dict(zip(outcome.teams, outcome.wins, strict=True)).items():
        if team:
            yield ("team", team), win


def _row(
    key: RateKey,
    appearances: Sequence[_Appearance],
    panel: Mapping[int, PanelTally],
    test: _BinomialTest,
    logged_games: int,
) -> ComparedRow:
    """Returns one rate of people's, judged against the range that the intervals of the panel's tables cover."""
    n = len(appearances)
    rate = statistics.fmean(game.win for game in appearances)
    estimates = _panel_rates(key, appearances, panel)
    intervals = [estimate.interval() for estimate in estimates]
    lowest = min(low for low, _ in intervals)
    highest = max(high for _, high in intervals)
    verdict = test.verdict(rate, n, lowest, highest)
    more_games = None
    if verdict == PlaytestVerdict.TOO_FEW:
        # A character appears in only some of the games, so more must be logged than it needs. This rounds up.
        more_games = -(-test.games_needed(rate, n, lowest, highest) * logged_games // n)
    group, name = key
    low, high = test.interval(rate, n)
    panel_rates = [estimate.value for estimate in estimates]
    return ComparedRow(
        group=group,
        name=name,
        n=n,
        win_rate=rate,
        low=low,
        high=high,
        panel_rate=statistics.fmean(panel_rates),
        least=min(panel_rates),
        most=max(panel_rates),
        verdict=verdict,
        more_games=more_games,
    )


def _panel_rates(key: RateKey, appearances: Sequence[_Appearance], panel: Mapping[int, PanelTally]) -> list[Estimate]:
    """Returns the rate at each of the panel's tables, with the player counts weighted as in these appearances."""
    games = Counter(game.players for game in appearances)
    weights = {count: games[count] / len(appearances) for count in panel if count in games}
    estimates = []
    for table in panel[appearances[0].players].tallies:
        ratios = [(panel[count].tallies[table].ratio(*key), weight) for count, weight in weights.items()]
        value = sum(ratio.value * weight for ratio, weight in ratios)
        variance = sum(ratio.variance * weight**2 for ratio, weight in ratios)
        # An error of 1 already covers every rate, and an infinite one would not be a number to work with.
        estimates.append(Estimate(value, min(variance**0.5, 1.0)))
    return estimates


def playing_times(outcomes: Sequence[Outcome], panel: Mapping[int, PanelTally]) -> list[TimeRow]:
    """Returns the minutes of a game at each player count: people's pace, times the moves of the panel's games.

    The pace is the mean of the minutes per move over all timed games, and has Student's t interval.
    """
    moves_by_count = {
        count: statistics.fmean(tally.ratio("game", "decisions").value for tally in played.tallies.values())
        for count, played in panel.items()
    }
    timed = [(outcome.count, outcome.minutes) for outcome in outcomes if outcome.minutes]
    if not timed:
        return []
    paces = [minutes / max(moves_by_count[count], 1) for count, minutes in timed]
    pace = statistics.fmean(paces)
    half_width = _half_width_of_mean(paces)
    rows = []
    for count, moves in sorted(moves_by_count.items()):
        logged = [minutes for players, minutes in timed if players == count]
        rows.append(
            TimeRow(
                players=count,
                timed_games=len(logged),
                logged_median=statistics.median(logged) if logged else None,
                minutes=pace * moves,
                low=None if half_width is None else max(pace - half_width, 0) * moves,
                high=None if half_width is None else (pace + half_width) * moves,
            )
        )
    return rows


def _half_width_of_mean(sample: Sequence[float]) -> float | None:
    """Returns half of the 95% t interval of a sample's mean, or None for a single value."""
    if len(sample) < 2:
        return None
    return float(stdtrit(len(sample) - 1, 1 - TAIL)) * statistics.stdev(sample) / len(sample) ** 0.5
