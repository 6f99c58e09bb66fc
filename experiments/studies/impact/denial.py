"""Plays games again on the same deals with one thing taken away, and sums what its holders lose by that.

For a card, each game in which it was used is played again with one of its users denied it. The same is done with the
card blanked, and the second loss is subtracted from the first, which leaves what the card does beyond a blank. For a
trait, the games of its holders are played again with the trait blanked.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np

from experiments.execution.measuring import Arm
from experiments.execution.workers import ranges
from experiments.planning.plan import Plan
from experiments.statistics.columns import columns_of, labels_of, layout_of
from experiments.statistics.tally import Sums, Tally, key, observe, repeat_sums, sums_of
from experiments.studies.impact.items import Item, ItemKind
from sim.interface.strategy import Player
from sim.language.records import Array
from sim.play.match import Chunk

# The measures that `denial_chunk` sums for each item. The first four are ratios over the item's holders.
WORTH = "worth"  # The wins that they lose without it.
POINTS = "points"  # The points that they lose without it.
USES = "uses"  # The times that they used it.
NAIVE = "naive"  # Their wins.
BLANK_USES = "blank uses"  # The times that a card's blank was used, over the games.

# The items of one arm share its ordinary games, but each adds a rule set that the worker must hold.
_ITEMS_PER_ARM = 40


class PackedItem(TypedDict):
    """What a worker needs to know of an `Item`, as plain values."""

    id: str
    name: str
    is_trait: bool
    blank_plan: int | None
    """The position, among the arm's plans, of the one in which the item is blank."""
    holder_column: str
    holder_label: str


def forbidding(player: Player, names: Sequence[str]) -> Player:
    """Returns the player with these cards, or kinds of move, forbidden too."""
    return replace(player, forbidden=(*player.forbidden, *names))


def denied_to_lone(plan: Plan, names: Sequence[str]) -> Plan:
    """Returns the plan in which the lone player may not use these cards."""
    return plan.with_lone(forbidding(plan.players[0], names))


def denied_to_all(plan: Plan, card: str) -> Plan:
    """Returns the plan in which nobody may use the card."""
    return plan.but(players=tuple(forbidding(player, [card]) for player in plan.players))


def lone_seats(chunk: Chunk) -> Array:
    """Returns the seat of the plan's first player in each game, who is the lone one of `Plan.with_lone`."""
    return np.argmax(chunk.players["strategy"] == 0, axis=1)


def at_seats(values: Array, seats: Array) -> Array:
    """Returns one player's entry for each game, from an array by game and seat such as `chunk.players["win"]`."""
    return values[np.arange(len(seats)), seats]


def outcomes_of(plan: Plan, chunk: Chunk) -> Array:
    """Returns each player's win and points, by game, seat and those two.

    The points are the lead over the mean of the others, or the mean score where all play together.
    """
    scores = plan.game.score_sign * chunk.players["score"]
    totals = scores.sum(axis=1, keepdims=True)
    if plan.game.is_cooperative(plan.count):
        points = np.broadcast_to(totals / plan.count, scores.shape)
    else:
        points = scores - (totals - scores) / (plan.count - 1)
    return np.stack([chunk.players["win"], points], axis=-1)


def outcomes_when_denied(denying: Plan, chunk: Chunk, seats: Array, used: Array) -> Array:
    """Returns the win and the points that the player in `seats` would have had in each game, if denied a card.

    `denying` is the chunk's plan with the card forbidden to that player, and `used` marks the games in which they used
    it. Only those are played again, on the same deals. In the others the ban changes nothing, so they stay as they are.
    """
    outcomes = at_seats(outcomes_of(denying, chunk), seats)
    if used.any():
        replayed = denying.match.play_numbers(chunk.numbers[used])
        outcomes[used] = at_seats(outcomes_of(denying, replayed), seats[used])
    return outcomes


def denial_arms(plan: Plan, items: Sequence[Item], first: int, count: int, tally: Tally) -> Iterator[Arm[Tally]]:
    """Yields the arms that measure the items on `count` deals from `first` on. All of them add to the tally."""
    for start in range(0, len(items), _ITEMS_PER_ARM):
        group = items[start : start + _ITEMS_PER_ARM]
        plans = [plan]
        packed = []
        for item in group:
            if item.blank:
                plans.append(plan.but(ruleset=item.blank))
            packed.append(
                PackedItem(
                    id=item.id,
                    name=item.name,
                    is_trait=item.kind == ItemKind.TRAIT,
                    blank_plan=len(plans) - 1 if item.blank else None,
                    holder_column=item.holder_column,
                    holder_label=item.holder_label,
                )
            )
        chunks = replay_chunks(plan, first, count, games_per_deal=len(group))
        yield Arm(denial_chunk, tuple(plans), chunks, tally, (packed,), games_per_deal=len(group))


def replay_chunks(plan: Plan, first: int, count: int, games_per_deal: int) -> Iterator[tuple[int, int]]:
    """Cuts deals that are each played several times into chunks of the usual work, and into two at least."""
    size = min(plan.chunk_size // games_per_deal, math.ceil(count / 2))
    return ranges(first, first + count, max(size, 1))


def denial_chunk(plans: Sequence[Plan], first: int, count: int, items: Sequence[PackedItem]) -> Sums:
    """Plays a chunk under the first plan, and returns its usual sums together with the measures of each item."""
    plan = plans[0]
    chunk = plan.match.play(first, count, watch=True)
    layout = layout_of(plan)
    columns = columns_of(plan, layout, chunk)
    terms = observe(layout, columns)
    for item in items:
        name = item["name"]
        blank = None if item["blank_plan"] is None else plans[item["blank_plan"]]
        if blank and item["is_trait"]:
            uses = _trait_holders(plan, chunk, item["holder_column"], item["holder_label"])
            loss = _loss_when_blanked(blank, chunk, uses)
        else:
            uses = uses_of(plan, chunk, name)
            loss = _loss_when_denied(plan, chunk, name)
            if blank:
                blank_chunk = blank.match.play(first, count, watch=True)
                loss -= _loss_when_denied(blank, blank_chunk, name)
                terms[key(BLANK_USES, item["id"])] = (_sum_over_seats(uses_of(blank, blank_chunk, name)), 1.0)
        holds = uses > 0
        holders = _sum_over_seats(holds)
        terms[key(WORTH, item["id"])] = (loss[:, 0].copy(), holders)
        terms[key(POINTS, item["id"])] = (loss[:, 1].copy(), holders)
        terms[key(USES, item["id"])] = (_sum_over_seats(uses), holders)
        terms[key(NAIVE, item["id"])] = ((chunk.players["win"] * holds).sum(axis=1), holders)
    return sums_of(terms) | repeat_sums(columns)


def _sum_over_seats(counts: Array) -> Array:
    return counts.sum(axis=1).astype(float)


def uses_of(plan: Plan, chunk: Chunk, name: str) -> Array:
    """Returns how often the card or the kind of move was used, by game and seat."""
    if name in plan.match.cards:
        return chunk.card_uses[:, :, plan.match.cards.index(name)]
    return chunk.kind_uses[:, :, list(plan.game.kinds).index(name)]


def _loss_when_denied(plan: Plan, chunk: Chunk, name: str) -> Array:
    """Returns, for each game, an unbiased estimate of the wins and points that the item's users lose if denied it.

    Only one user of a game is denied it, and that loss stands for all of them. The deal's number picks which one.
    """
    used = uses_of(plan, chunk, name) > 0
    users = used.sum(axis=1)
    users_to_skip = chunk.numbers % np.maximum(users, 1)
    seats = np.argmax(used.cumsum(axis=1) > users_to_skip[:, None], axis=1)
    # A plan lists its players in an order of its own, and each game seats them anew.
    entrants = at_seats(chunk.players["strategy"], seats)
    outcomes = at_seats(outcomes_of(plan, chunk), seats)
    loss = np.zeros_like(outcomes)
    for entrant, player in enumerate(plan.players):
        is_denied = (users > 0) & (entrants == entrant)
        if is_denied.any():
            players = list(plan.players)
            players[entrant] = forbidding(player, [name])
            loss += outcomes - outcomes_when_denied(plan.but(players=tuple(players)), chunk, seats, is_denied)
    return loss * users[:, None]


def _trait_holders(plan: Plan, chunk: Chunk, column: str, label: str) -> Array:
    """Returns whether each player has this label in the column, by game and seat."""
    layout = layout_of(plan)
    code = labels_of(layout, "players")[column].index(label)
    return columns_of(plan, layout, chunk).players[column] == code


def _loss_when_blanked(blank: Plan, chunk: Chunk, holds: Array) -> Array:
    """Returns, for each game, the wins and points that a trait's holders lose under the plan in which it is blank."""
    held = holds.any(axis=1)
    loss = np.zeros((len(holds), 2))
    if held.any():
        without = outcomes_of(blank, blank.match.play_numbers(chunk.numbers[held]))
        loss[held] = ((outcomes_of(blank, chunk)[held] - without) * holds[held, :, None]).sum(axis=1)
    return loss
