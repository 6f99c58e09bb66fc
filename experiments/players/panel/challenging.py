"""Measures a panel's competence: challengers look for better play than the panel's best player has found.

One challenger searches. Others try what the table neglects, and the best of those is measured again on fresh games.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from experiments.execution.measuring import Budget
from experiments.execution.workers import Workers
from experiments.planning.plan import Plan
from experiments.players.panel.screening import rates_against
from experiments.players.panel.tables import CHALLENGER, ChallengeRow, Gain
from sim.interface.strategy import Player
from strategies.catalog import RANDOM, untuned_player
from strategies.learned.choice import net_of
from strategies.search import with_search

# A challenger gains much if it wins so many tolerances more than its fair share: 62% of duels, or 31% of four.
MUCH_IN_TOLERANCES = 3
# The searcher is the first of these whose games the work pays for.
_SEARCH_BUDGETS = (128, 64, 32, 16)
# For a player who looks ahead by itself, these go two moves and one move deeper.
_LOOKAHEAD_BUDGETS = (16, 4)
# A rollout ends in the learned value after so many decisions, unless the game says how far it must go.
_HORIZON = 10
# With so many games, a challenger that gains nothing is usually shown to gain little.
_GAMES_WANTED = 400
_FEWEST_GAMES = 40
_MOST_GAMES = 2000
# The searcher gets this share of the work. The rest is halved between finding the best neglected thing and trying it.
_SEARCH_SHARE = 0.7
# A searcher whose gain is still open may play again, on this many times the games.
_SECOND_LOOK_MULTIPLE = 4
# So many games show what a table uses.
_WATCHED_GAMES = 200
# A card or a kind of move is neglected if fewer than this share of the players use it in a game.
_NEGLECTED_SHARE = 0.2
# More trials than this would each get too few games.
_MOST_TRIALS = 40
# A neglected card is tried with so many copies.
COPIES_TRIED = (1, 2)


def searcher_within(plan: Plan, player: Player, field: Player | None, decisions: float) -> Player | None:
    """Returns the learned player with the strongest search that the work pays for, or None if it pays for none.

    It is to sit among `field`, or among its like if that is None.
    """
    horizon = int(plan.game.search.get("learned_horizon", _HORIZON))
    for budget in _LOOKAHEAD_BUDGETS if net_of(player).looks_ahead else _SEARCH_BUDGETS:
        searcher = replace(with_search(plan.game, player, budget, horizon), label=CHALLENGER)
        games = decisions / plan.with_lone(searcher, field or searcher).cost
        if games >= _GAMES_WANTED:
            break
    return searcher if games >= _FEWEST_GAMES else None


def challenge(
    workers: Workers, plan: Plan, learner: Player, tolerance: float, decisions: float, *, looks_twice: bool
) -> list[ChallengeRow]:
    """Returns how each challenger does at the learner's table, for about so much work unless it `looks_twice`."""
    is_cooperative = plan.game.is_cooperative(plan.count)
    searcher = searcher_within(plan, learner, None if is_cooperative else learner, _SEARCH_SHARE * decisions)
    budget = Budget(decisions, _FEWEST_GAMES, _MOST_GAMES)
    rows = []
    if searcher:
        row = challenge_row(workers, plan, searcher, learner, tolerance, budget.share(_SEARCH_SHARE))
        if looks_twice and row["n"] < _MOST_GAMES and row["low"] < _much(row["fair"], tolerance) < row["high"]:
            more = budget.share(_SEARCH_SHARE * _SECOND_LOOK_MULTIPLE)
            row = challenge_row(workers, plan.reseeded("second look"), searcher, learner, tolerance, more)
        rows.append(row)
    trials = list(_steered_to_the_neglected(plan.with_lone(learner, learner)))
    if trials:
        half = budget.share((1 - _SEARCH_SHARE) / 2)
        rows.append(
            challenge_row(workers, plan, best_of(workers, plan, trials, learner, half), learner, tolerance, half)
        )
    return rows


def steered(player: Player, name: str, times: int) -> Player:
    """Returns the player made to get a card, or to make a kind of move, so many times. 0 is at every chance."""
    how_often = {0: "at every chance", 1: "once", 2: "twice"}[times]
    return replace(player, label=f"made to use {name} {how_often}", wanted=(name,), wanted_times=times)


def steered_to_cards(player: Player, cards: Sequence[str]) -> list[Player]:
    """Returns the player steered to a copy, and to two, of each card."""
    return [steered(player, card, copies) for card in cards for copies in COPIES_TRIED]


def best_of(workers: Workers, plan: Plan, players: Sequence[Player], field: Player, budget: Budget) -> Player:
    """Returns the player who does best among `field`. Its games have chosen it, so they would flatter it."""
    games = budget.share(1 / len(players)).games(plan.with_lone(field, field))
    measured = rates_against(workers, plan.reseeded("choosing a challenger"), players, field, games)
    return max(players, key=measured.win_rate)


def challenge_row(
    workers: Workers, plan: Plan, challenger: Player, field: Player, tolerance: float, budget: Budget
) -> ChallengeRow:
    """Plays the challenger among `field`, and returns its rate with how much it gains."""
    seated = plan.with_lone(challenger, challenger if plan.game.is_cooperative(plan.count) else field)
    measured = rates_against(workers, plan.reseeded("challenge"), [challenger], field, budget.games(seated))
    rate = measured.rates[challenger.label].rate()
    if challenger.label == CHALLENGER and rate["high"] < measured.fair * (1 - tolerance):
        gain = Gain.WORSE
    elif rate["high"] <= _much(measured.fair, tolerance):
        gain = Gain.LITTLE
    elif rate["low"] > measured.fair:
        gain = Gain.MUCH
    else:
        gain = Gain.UNKNOWN
    row = {"name": challenger.label, "field": field.label, "fair": measured.fair, "players": plan.count, "gain": gain}
    return {**rate, **row}  # type: ignore[typeddict-item]


def _much(fair: float, tolerance: float) -> float:
    """Returns the win rate above which a challenger gains much."""
    return fair * (1 + MUCH_IN_TOLERANCES * tolerance)


def kinds_in_use(plan: Plan) -> list[str]:
    """Returns the kinds of move that are ever made under these rules, by the plan's players or at random."""
    random = untuned_player(RANDOM)
    tables = (plan, plan.with_lone(random, random))
    uses = sum(table.match.play(0, _WATCHED_GAMES, watch=True).kind_uses.sum(axis=(0, 1)) for table in tables)
    return [kind for number, kind in enumerate(plan.game.kinds) if np.take(uses, number)]


def _steered_to_the_neglected(table: Plan) -> Iterator[Player]:
    """Yields the table's player steered to each kind of move and each card that few at the table use."""
    player, chunk = table.players[-1], table.match.play(0, _WATCHED_GAMES, watch=True)
    kind_shares, card_shares = ((uses > 0).mean(axis=(0, 1)) for uses in (chunk.kind_uses, chunk.card_uses))
    share_of_kind = dict(zip(table.game.kinds, kind_shares, strict=True))
    kinds = [kind for kind in kinds_in_use(table) if share_of_kind[kind] < _NEGLECTED_SHARE]
    rarest_first = sorted(zip(card_shares, table.match.cards, strict=True))
    cards = [card for share, card in rarest_first if share < _NEGLECTED_SHARE]
    trials = [steered(player, kind, times) for kind in kinds for times in (0, 1)] + steered_to_cards(player, cards)
    yield from trials[:_MOST_TRIALS]
