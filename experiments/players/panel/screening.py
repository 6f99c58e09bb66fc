"""Screens the candidates for a panel, to find those that are clearly weaker than the strongest.

Each candidate plays alone at a table of the strongest. So does `random`, as a yardstick for how much skill matters.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from experiments.execution.measuring import Arm, ArraySums, chunk_size, measure
from experiments.execution.tallies import tally_plans
from experiments.execution.workers import Workers, ranges
from experiments.planning.plan import Plan
from experiments.players.lone import alone, characters_at, lone_rate
from experiments.players.panel.tables import ScreeningRow
from experiments.statistics.estimates import Estimate, Ratio, moments, z_for
from experiments.statistics.tally import Sums
from sim.interface.strategy import Player
from strategies.catalog import RANDOM, untuned_player

# A candidate needs this share of an equal's odds of winning: a rate of 17% for a fair 25%, and of 38% in a duel.
_LEAST_ODDS_RATIO = 0.6
# Chooses the deals, so any other text could seat another panel.
_SEED_KEY = "audition"
_PROGRESS_MESSAGE = "Choosing the panel"


@dataclass(frozen=True)
class FieldRates:
    """The win rates of several players, each alone among players of `field`."""

    field: Player
    rates: dict[str, Ratio]
    """By label. The field has none of its own."""
    fair: float
    """What one of the field's own players wins."""

    def win_rate(self, player: Player) -> float:
        """Returns the player's estimated win rate, which for the field itself is the fair share."""
        return self.rates[player.label].value if player.label in self.rates else self.fair

    def clearly_beats_field(self, player: Player, z: float) -> bool:
        """Returns whether the player's rate is above the fair share by more than `z` standard errors."""
        low, _ = self.rates[player.label].rate_interval(z)
        return low > self.fair


def rates_against(workers: Workers, plan: Plan, players: Sequence[Player], field: Player, games: int) -> FieldRates:
    """Plays each player alone among `field`. In a cooperative game, each fills a table, beside the field's."""
    plan = plan.but(fixed_seats=False, tied=False).reseeded(_SEED_KEY)
    challengers = [player for player in players if player.label != field.label]
    if plan.game.is_cooperative(plan.count):
        pairs = [(plan.with_lone(player, player), plan.with_lone(field, field)) for player in challengers]
        arms = [Arm(ahead_chunk, pair, ranges(0, games, chunk_size(pair[0], games)), ArraySums()) for pair in pairs]
        totals = measure(workers, arms, _PROGRESS_MESSAGE, games * len(arms))
        rates = {
            one.label: Ratio(*total.sums["ahead"].tolist()) for one, total in zip(challengers, totals, strict=True)
        }
        return FieldRates(field, rates, fair=1 / 2)

    plans = [alone(plan.with_lone(player, field), player) for player in challengers]
    tallies = tally_plans(workers, plans, games, _PROGRESS_MESSAGE)
    rates = {player.label: lone_rate(tally) for player, tally in zip(challengers, tallies, strict=True)}
    return FieldRates(field, rates, fair=tallies[0].fair)


def ahead_chunk(plans: Sequence[Plan], first: int, count: int) -> Sums:
    """Returns the sums of how often the first table does better than the second on a deal. Doing as well counts half.

    The score decides where both win or both lose, so skill shows even if the game is never won, or always.
    """
    own, other = (plan.match.play(first, count).players for plan in plans)
    by_win = np.sign(own["win"][:, 0] - other["win"][:, 0])
    by_score = plans[0].game.score_sign * np.sign(own["score"].sum(axis=1) - other["score"].sum(axis=1))
    return {"ahead": moments(((np.where(by_win != 0, by_win, by_score) + 1) / 2, 1.0))}


def screen_candidates(workers: Workers, plan: Plan, candidates: Sequence[Player], games: int) -> list[ScreeningRow]:
    """Returns each candidate's rate against the strongest, and whether it is beaten. The last row is `random`'s.

    The first candidate is taken for the strongest, unless another clearly beats it.
    """
    skilled = [player for player in candidates if player.label != RANDOM.name]
    players = [*skilled, untuned_player(RANDOM)]
    z = z_for(len(players))
    measured = rates_against(workers, plan, players, players[0], games)
    best = max(skilled, key=measured.win_rate)
    if best is not measured.field and measured.clearly_beats_field(best, z):
        measured = rates_against(workers, plan, players, best, games)

    rows: list[ScreeningRow] = []
    for name, rate in measured.rates.items():
        _, high = rate.rate_interval(z)
        rows.append(
            {
                "name": name,
                "field": measured.field.label,
                **rate.rate(),
                "fair": measured.fair,
                "players": plan.count,
                "beaten": high < _pass_mark(name, measured),
                "misplays": "",
            }
        )
    return rows


def misplayed_character(
    workers: Workers, plan: Plan, script: Player, learner: Player, tolerance: float, games: int
) -> str:
    """Returns a character with which the script falls much further behind the learner than usual, or "".

    A table of that script would misjudge the character, and so all who play against it.
    """
    plan = plan.with_lone(script, learner).but(fixed_seats=False, tied=False).reseeded("misplayed characters")
    arm = Arm(by_character_chunk, (plan,), ranges(0, games, chunk_size(plan, games)), ArraySums())
    (total,) = measure(workers, [arm], _PROGRESS_MESSAGE, games)
    rates = {name: Ratio(*sums.tolist()).mean for name, sums in total.sums.items()}
    shortfalls = {}
    for name in characters_at(plan):
        own, learned = rates[f"script {name}"], rates[f"learner {name}"]
        shortfalls[name] = Estimate(learned.value - own.value, math.hypot(learned.error, own.error))
    usual = max(fmean(shortfall.value for shortfall in shortfalls.values()), 0)
    name, worst = max(shortfalls.items(), key=lambda item: item[1].value)
    low, _ = worst.interval(z_for(len(shortfalls)))
    return name if low > usual and worst.value - usual > tolerance / plan.count else ""


def by_character_chunk(plans: Sequence[Plan], first: int, count: int) -> Sums:
    """Returns the sums of each character's win rate, for the plan's first player and for the others."""
    (plan,) = plans
    rows = plan.match.play(first, count).players
    sums = {}
    for number, name in enumerate(plan.match.cast.names):
        for who, is_theirs in (("script", rows["strategy"] == 0), ("learner", rows["strategy"] != 0)):
            holds = is_theirs & (rows["character"] == number)
            sums[f"{who} {name}"] = moments(((rows["win"] * holds).sum(axis=1), holds.sum(axis=1).astype(float)))
    return sums


def beaten_names(rows: Sequence[ScreeningRow]) -> set[str]:
    """Returns the labels of the candidates that a screening found clearly beaten."""
    return {row["name"] for row in rows if row["beaten"]}


def _pass_mark(name: str, measured: FieldRates) -> float:
    """Returns the win rate that a candidate must be clearly below to count as beaten."""
    fair = measured.fair
    if name == RANDOM.name:
        return fair
    at_least_odds = _LEAST_ODDS_RATIO * fair / (1 - fair + _LEAST_ODDS_RATIO * fair)
    # Where luck rules, even random play has good odds, so a player must also be nearer to the best than to that.
    halfway_from_random = (fair + measured.rates[RANDOM.name].value) / 2
    return min(max(at_least_odds, halfway_from_random), fair)
