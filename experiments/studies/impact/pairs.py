"""Cards that do more together than apart.

Ordinary games are screened for suspects by a regression, which shows correlation only. Each suspect is then judged by
a two-by-two factorial experiment on fresh deals, in which one player is denied neither card, either, or both.
"""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from experiments.execution.measuring import Arm, ArraySums, measure
from experiments.execution.scores import score_decides
from experiments.execution.workers import Workers, ranges
from experiments.planning.plan import Plan
from experiments.players.panel.tables import first_quick
from experiments.statistics.estimates import Estimate, Ratio, moments, z_for
from experiments.statistics.pooling import by_precision
from experiments.statistics.racing import shortlist
from experiments.statistics.regression import ridge
from experiments.statistics.rows import Bounds
from experiments.statistics.tally import Sums
from experiments.statistics.verdicts import PairVerdict
from experiments.studies.impact.costs import priced_cards, rules_with
from experiments.studies.impact.denial import at_seats, denied_to_lone, lone_seats, outcomes_of, replay_chunks
from experiments.studies.impact.steering import one_copy_for_lone
from experiments.studies.impact.worth import FEWEST_HOLDERS

# The share of the work that goes to screening. The experiments have the rest.
_SCREENING_SHARE = 0.35
# The games that show which cards are used at all.
_PILOT_GAMES = 500
# Only this many of the most used cards are screened, since the pairs grow with the square of their number.
_MOST_CARDS = 150
# Each chunk fits a regression of its own, which needs this many games.
_FEWEST_GAMES_IN_A_FIT = 2000
# A chunk's design matrix is wide, so a chunk of screening is this many times smaller than a usual one.
_SCREENING_CHUNK_DIVISOR = 10
# A chunk's sums are rounded to this many decimals, so that they do not depend on a machine's linear algebra.
_DECIMALS = 6
# A pair is a suspect if its holders win more than expected by this many standard errors.
_LEAST_SUSPICION = 2.0
# Only this many suspects get an experiment, so that each has enough games.
_MOST_SUSPECTS = 6
# Where a smaller share of players use both cards, the experiment's player takes them at every chance.
_RARE_SHARE = 0.1
# A deal of the experiment is played with both cards, with either, and with neither.
_GAMES_PER_DEAL = 4
# The experiment shows nothing if its bans fail in more games than this share of those in which both cards are used.
_MOST_FAILED_BANS = 0.05
# A broken pair leaves its holder a gain of at least this many bands.
_LEAST_GAIN_IN_BANDS = 1.5
# A pair that is not shown to be broken is fine once its synergy is surely below this multiple of the breaking one.
_FINE_MULTIPLE = 2


class PairRow(Bounds):
    """What two cards give a player who uses both, in win rate. The interval is that of `synergy`."""

    first: str
    second: str
    first_alone: float
    second_alone: float
    together: float
    synergy: float
    """What they give together beyond the sum of what each gives alone."""
    verdict: PairVerdict
    n: int
    games: int


@dataclass(frozen=True)
class _Suspect:
    """Two cards whose holders win more than the cards explain one by one."""

    cards: tuple[str, str]
    use_rate: float
    """The share of players who use both."""


@dataclass(frozen=True)
class _Effects:
    """The result of a pair's experiment at one table. Each effect is a ratio over the players whom it concerns."""

    first: Ratio
    second: Ratio
    synergy: Ratio
    synergy_in_points: Ratio
    gain: Ratio
    """What both cards give over neither, in all games."""
    failed_bans: Ratio
    """The games in which a player had to use a card although denied both."""


def find_pairs(
    workers: Workers, tables: Mapping[str, Plan], decisions: float, band: float, left_out: Collection[str] = ()
) -> list[PairRow]:
    """Returns a row for each suspect pair that an experiment can judge, the surest synergy first.

    `band` is the tolerance as a win rate. A card that is `left_out` is in no pair.
    """
    quickest = tables[first_quick(tables)]
    # Points are far less noisy than wins, but serve only where they decide the game.
    in_points = score_decides(quickest)
    games = max(int(decisions * _SCREENING_SHARE / quickest.cost), 2)
    suspects = _screen(workers, quickest, games, left_out, in_points)
    # Players who search are too slow for the games that an interaction needs, unless there are no others.
    plans = [plan for plan in tables.values() if not plan.searches] or list(tables.values())
    effects = {}
    for suspect in suspects:
        allowance = decisions * (1 - _SCREENING_SHARE) / len(suspects) / len(plans) / _GAMES_PER_DEAL
        by_table = [
            _experiment(workers, plan, suspect, max(int(allowance / plan.cost), 2), in_points) for plan in plans
        ]
        if _can_show_synergy(suspect, by_table):
            effects[suspect] = by_table
    z = z_for(len(suspects))
    outlier = _outlier_in_points(effects, z) if in_points else None
    rows = [_pair_row(suspect, by_table, band, z, suspect is outlier) for suspect, by_table in effects.items()]
    return sorted(rows, key=lambda row: (row["verdict"] != PairVerdict.BROKEN, row["low"] is None, -(row["low"] or 0)))


def _screen(workers: Workers, plan: Plan, games: int, left_out: Collection[str], in_points: bool) -> list[_Suspect]:
    """Returns the pairs whose interaction has the highest score statistic in ordinary games."""
    plan = plan.reseeded("screening pairs")
    cards = _most_used_cards(plan, min(games, _PILOT_GAMES))
    if len(cards) < 2:
        return []
    chunks = ranges(0, games, max(plan.chunk_size // _SCREENING_CHUNK_DIVISOR, _FEWEST_GAMES_IN_A_FIT))
    arm = Arm(screening_chunk, (plan,), chunks, ArraySums(), (cards, in_points))
    (total,) = measure(workers, [arm], "Screening pairs of cards", games)
    # The 1 keeps a pair that was hardly ever seen from scoring high.
    scores = total.sums["excess"] / np.sqrt(total.sums["variance"] + 1)
    names = [plan.match.cards[card] for card in cards]
    pairs = list(itertools.combinations([place for place, name in enumerate(names) if name not in left_out], 2))
    leaders = shortlist(pairs, [scores[pair] for pair in pairs], _MOST_SUSPECTS, above=_LEAST_SUSPICION)
    return [
        _Suspect((names[first], names[second]), float(total.sums["both"][first, second] / games))
        for first, second in leaders
    ]


def _most_used_cards(plan: Plan, games: int) -> list[int]:
    """Returns the numbers of the cards that are worth screening, the most used first."""
    use_rates = (plan.match.play(0, games, watch=True).card_uses > 0).mean(axis=(0, 1))
    return shortlist(range(len(use_rates)), use_rates, _MOST_CARDS, above=0)


def screening_chunk(
    plans: Sequence[Plan], first: int, count: int, cards: Sequence[int], in_points: bool
) -> dict[str, list[float]]:
    """Plays a chunk, and returns three sums with an entry for each pair of cards.

    Wins, or points, are regressed on single cards, seats and characters. `excess` sums the residuals against the
    product of the pair's centred indicators of use, and `variance` is its variance. `both` counts the players of both
    cards, per seat.
    """
    (plan,) = plans
    chunk = plan.match.play(first, count, watch=True)
    # From here on, a row is one player in one game.
    results = outcomes_of(plan, chunk)[:, :, int(in_points)].ravel()
    uses = chunk.card_uses[:, :, cards].reshape(count * plan.count, -1).astype(float)
    used = (uses > 0).astype(float)
    seat_indicators = np.tile(np.eye(plan.count), (count, 1))
    characters = chunk.players["character"].reshape(-1, 1)
    character_indicators = characters == np.unique(characters)
    # If wins curve with the number of cards used, every pair would otherwise seem to interact.
    squared_total = uses.sum(axis=1, keepdims=True) ** 2
    design = np.hstack([used, uses, seat_indicators, character_indicators, squared_total])
    centred = used - used.mean(axis=0)
    with threadpool_limits(1):
        residuals = results - design @ ridge(design, results, np.eye(design.shape[1])).mean
        sums = {
            "excess": centred.T * residuals @ centred,
            "variance": (centred**2).T * residuals**2 @ centred**2,
            "both": used.T @ used / plan.count,
        }
    return {name: np.round(matrix, _DECIMALS).tolist() for name, matrix in sums.items()}


def _experiment(workers: Workers, plan: Plan, suspect: _Suspect, games: int, in_points: bool) -> _Effects:
    """Returns the effects of the two cards at one table."""
    first, second = suspect.cards
    plan = plan.reseeded(f"pair {suspect.cards}")
    if suspect.use_rate < _RARE_SHARE:
        plan = plan.with_lone(replace(plan.players[0], wanted=suspect.cards))
    elif in_points:
        plan = _with_a_free_copy(plan, suspect.cards)
    bans: list[list[str]] = [[], [second], [first], [first, second]]
    plans = tuple(denied_to_lone(plan, banned) for banned in bans)
    arm = Arm(experiment_chunk, plans, replay_chunks(plan, 0, games, _GAMES_PER_DEAL), ArraySums(), (suspect.cards,))
    (total,) = measure(workers, [arm], f"Trying {first} with {second}", games)
    return _Effects(**{effect: Ratio(*sums.tolist()) for effect, sums in total.sums.items()})


def _with_a_free_copy(plan: Plan, pair: Collection[str]) -> Plan:
    """Returns the plan in which the lone player, and nobody else, gets one free copy of the pair's cheaper card.

    Two cards that are bought with the same coins stand in for each other, which would hide what they do together.
    """
    card = min((card for card in priced_cards(plan) if card.name in pair), key=lambda card: card.cost, default=None)
    if card and (ruleset := rules_with(plan, {card.key: card.bounds[0]})):
        return one_copy_for_lone(plan.but(ruleset=ruleset), card.name)
    return plan


def experiment_chunk(plans: Sequence[Plan], first: int, count: int, pair: Sequence[str]) -> Sums:
    """Returns the sums of `_Effects`. The plans deny the lone player neither card, the second, the first, and both."""
    outcomes, used = [], []
    for plan in plans:
        chunk = plan.match.play(first, count, watch=True)
        seats = lone_seats(chunk)
        outcomes.append(at_seats(outcomes_of(plan, chunk), seats))
        used.append(at_seats(chunk.card_uses, seats)[:, [plan.match.cards.index(card) for card in pair]] > 0)
    both, first_only, second_only, neither = outcomes
    wins, points = (both - first_only - second_only + neither).T.copy()
    used_both = used[0].all(axis=1).astype(float)
    return {
        "synergy": moments((wins, used_both)),
        "synergy_in_points": moments((points, used_both)),
        "gain": moments(((both - neither)[:, 0].copy(), 1.0)),
        "failed_bans": moments((used[3].any(axis=1).astype(float), used_both)),
        "first": moments(((first_only - neither)[:, 0].copy(), used[1][:, 0].astype(float))),
        "second": moments(((second_only - neither)[:, 0].copy(), used[2][:, 1].astype(float))),
    }


def _can_show_synergy(suspect: _Suspect, by_table: Sequence[_Effects]) -> bool:
    """Returns whether the experiment is free of the two things that look like synergy and are none.

    A card that must be played cannot be taken away: one ban clogs the hand, and the second does no more harm. And a
    player who is ruined by taking one card at every chance cannot be ruined again by the other.
    """
    bans_hold = all(effects.failed_bans.value <= _MOST_FAILED_BANS for effects in by_table)
    is_ruined = suspect.use_rate < _RARE_SHARE and _pooled([effects.gain for effects in by_table]).value <= 0
    return bans_hold and not is_ruined


def _outlier_in_points(effects: Mapping[_Suspect, Sequence[_Effects]], z: float) -> _Suspect | None:
    """Returns the pair that surely gains points, and surely more than any other suspect, if there is one."""
    intervals = {
        suspect: _pooled([one.synergy_in_points for one in by_table]).interval(z)
        for suspect, by_table in effects.items()
    }
    for suspect, (low, _) in intervals.items():
        others = [high for other, (_, high) in intervals.items() if other is not suspect and math.isfinite(high)]
        if low > max([0, *others]):
            return suspect
    return None


def _pair_row(suspect: _Suspect, by_table: Sequence[_Effects], band: float, z: float, is_outlier: bool) -> PairRow:
    """Returns a pair's effects, pooled over the tables, with its verdict."""
    first = _pooled([effects.first for effects in by_table])
    second = _pooled([effects.second for effects in by_table])
    synergy = _pooled([effects.synergy for effects in by_table])
    if is_outlier:
        # Points simply add up, and have already shown the synergy. What is left to ask is whether it matters.
        verdict = _pair_verdict(*synergy.interval(), band)
    else:
        verdict = _pair_verdict(*synergy.interval(z), breaking_synergy(first.value, second.value, band))
    return PairRow(
        first=suspect.cards[0],
        second=suspect.cards[1],
        first_alone=first.value,
        second_alone=second.value,
        together=first.value + second.value + synergy.value,
        synergy=synergy.value,
        **synergy.bounds(),
        verdict=verdict,
        n=int(sum(effects.synergy.bottom for effects in by_table)),
        games=int(sum(effects.synergy.games for effects in by_table)),
    )


def _pooled(by_table: Sequence[Ratio]) -> Estimate:
    """Returns an effect's mean over the tables at which it concerned enough players."""
    return by_precision(effect.mean for effect in by_table if effect.bottom >= FEWEST_HOLDERS)


def breaking_synergy(first: float, second: float, band: float) -> float:
    """Returns the synergy above which two cards with these worths are broken together.

    It must leave a gain, since two bad cards that do less harm together are not broken. Two good cards gain some wins
    from each other merely because wins curve with the lead, and many games are built on combinations. So the synergy
    must also outweigh the cards alone.
    """
    leaves_a_gain = _LEAST_GAIN_IN_BANDS * band - min(first + second, 0)
    outweighs_the_cards = max(first, 0) + max(second, 0)
    return max(leaves_a_gain, outweighs_the_cards)


def _pair_verdict(low: float, high: float, breaking: float) -> PairVerdict:
    """Returns the verdict on a synergy whose interval runs from `low` to `high`."""
    if low > breaking:
        return PairVerdict.BROKEN
    if high < _FINE_MULTIPLE * breaking:
        return PairVerdict.FINE
    return PairVerdict.UNDECIDED
