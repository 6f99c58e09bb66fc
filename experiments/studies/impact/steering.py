"""Measures what a player gains by being made to get a card. It is the other direction to `denial`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from experiments.execution.measuring import Arm, ArraySums
from experiments.execution.workers import ranges
from experiments.planning.plan import Plan
from experiments.players.panel.challenging import steered
from experiments.statistics.estimates import Estimate, Ratio, moments
from experiments.statistics.tally import Sums
from experiments.studies.impact.denial import at_seats, denied_to_all, lone_seats, outcomes_of, outcomes_when_denied
from experiments.studies.impact.worth import FEWEST_HOLDERS

PLAYS_OF_A_DEAL = 2
"""At most: once with the card, and once without if the player used it."""


@dataclass(frozen=True)
class CardGain:
    """What the lone player gains at one table, over the games in which they used the card."""

    wins: Estimate
    points: Estimate
    """In the lead over the others, or in the score where all play together."""
    takers: int
    games: int


def one_copy_for_lone(plan: Plan, card: str) -> Plan:
    """Returns the plan in which the lone player is made to get one copy of the card, and nobody else may have it."""
    return denied_to_all(plan, card).with_lone(steered(plan.players[0], card, 1))


def gain_arm(with_card: Plan, without_card: Plan, card: str, deals: int) -> Arm[ArraySums]:
    """Returns the arm that plays the first plan, and the second where the lone player used the card."""
    return Arm(gain_chunk, (with_card, without_card), ranges(0, deals, with_card.chunk_size), ArraySums(), (card,))


def gain_chunk(plans: Sequence[Plan], first: int, count: int, card: str) -> Sums:
    """Plays one chunk of `gain_arm`, and returns the sums of the gains in wins and in points."""
    with_card, without_card = plans
    chunk = with_card.match.play(first, count, watch=True)
    seats = lone_seats(chunk)
    took = at_seats(chunk.card_uses, seats)[:, with_card.match.cards.index(card)] > 0
    gains = at_seats(outcomes_of(with_card, chunk), seats) - outcomes_when_denied(without_card, chunk, seats, took)
    takers = took.astype(float)
    return {"wins": moments((np.array(gains[:, 0]), takers)), "points": moments((np.array(gains[:, 1]), takers))}


def gain_of(total: ArraySums) -> CardGain:
    """Returns the gain that an arm has measured. Its error is infinite if too few players got the card."""
    wins, points = (Ratio(*total.sums[name].tolist()) for name in ("wins", "points"))

    def estimate(gain: Ratio) -> Estimate:
        # Games that all came out the same still leave room for a rare one that would not.
        error = max(gain.mean.error, 1 / gain.bottom) if gain.bottom >= FEWEST_HOLDERS else math.inf
        return Estimate(gain.value, error)

    return CardGain(estimate(wins), estimate(points), int(wins.bottom), int(wins.games))
