"""Picks stored games that show each finding, from the table that it names. They are the first that fit."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from experiments.planning.plan import Plan
from experiments.report.context import ReportContext
from experiments.report.issues import Exhibit, Issue, Topic
from experiments.report.win_rates import RunsByTable
from sim.interface.game import Outcome
from sim.language.records import Array
from sim.play.match import Chunk

# So many of a table's first games are looked through.
_GAMES_SEARCHED = 200
# So many games are shown for one finding.
_SHOWN = 2
_ENDINGS = {Topic.TIED: Outcome.TIE, Topic.CAPPED: Outcome.CAPPED}


def with_exhibits(context: ReportContext, issues: Sequence[Issue], runs: Mapping[int, RunsByTable]) -> list[Issue]:
    """Returns the issues with their games. Those that were not found in the stored runs get none."""
    plans = {plan.count: context.panel.at(plan) for plan in context.logs.playable}

    @functools.cache
    def first_games(count: int, table: str) -> Chunk:
        return plans[count][table].match.play(0, min(_GAMES_SEARCHED, runs[count][table].tally.games), watch=True)

    def exhibits_of(issue: Issue) -> list[Exhibit]:
        count, table = issue.players, issue.shown_at
        fits = _fitting_seats(issue, plans[count][table], first_games(count, table))
        folder = runs[count][table].folder.relative_to(context.folder).as_posix()
        numbers = np.flatnonzero(fits.any(axis=1))[:_SHOWN].tolist()
        return [Exhibit(table, folder, number, int(fits[number].argmax()) + 1) for number in numbers]

    return [replace(issue, exhibits=exhibits_of(issue)) if issue.shown_at else issue for issue in issues]


def _fitting_seats(issue: Issue, plan: Plan, chunk: Chunk) -> Array:
    """Returns, by game and seat, whether what happened to that player shows the issue."""
    win, outcome = chunk.players["win"], chunk.games["outcome"][:, None]
    if issue.about in _ENDINGS:
        return np.broadcast_to(outcome == _ENDINGS[issue.about].value, win.shape)
    has_the_result = win == 0 if issue.is_shown_by_a_loss else win > 0
    return _concerned_seats(issue, plan, chunk) & has_the_result & (outcome == Outcome.WIN.value)


def _concerned_seats(issue: Issue, plan: Plan, chunk: Chunk) -> Array:
    """Returns, by game and seat, whether the player is one that the issue is about, such as a user of its card."""
    players = chunk.players
    if issue.about == Topic.SEAT:
        return np.broadcast_to(np.arange(plan.count) == int(issue.name) - 1, players.shape)
    if issue.about == Topic.TEAM:
        return players["own_side"] == plan.game.team_names.index(issue.name)
    if issue.about == Topic.CHARACTER:
        return players["character"] == list(plan.match.cast.names).index(issue.name)
    if issue.about == Topic.RUNAWAY:
        is_leading = chunk.midgame == chunk.midgame.max(axis=1, keepdims=True)
        return is_leading & ~is_leading.all(axis=1, keepdims=True)
    has_used = chunk.card_uses[:, :, [plan.match.cards.index(card) for card in issue.subjects]] > 0
    return np.asarray(has_used.all(axis=2))
