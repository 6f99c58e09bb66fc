"""Lets the players adapt to patched rules, so that a patch is not judged only by those who knew the old ones."""

import functools
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from experiments.planning.plan import Plan
from experiments.players.training.learners import retrained, training_work
from experiments.players.tuning import CandidateEvaluator, optimise
from experiments.studies.balance.budget import TUNING_CANDIDATE_SHARE
from experiments.studies.balance.evaluation import TablePlans
from experiments.studies.balance.levers import Values
from sim.interface.strategy import Player
from strategies.catalog import tunable
from strategies.learned.training.efforts import effort_of

_RETRAINING_EFFORT = 30  # Little is needed, since the player carries on from its weights.
_GAMES_FOR_FULL_EFFORT = 1000  # A smaller `--games` asks for a quick answer, so the training shrinks with it.
_TUNING_GENERATIONS = 4  # Few are needed, since a patch is small.
_TUNING_STEP = 0.08  # Short, since the search starts from a script that is already tuned.


def retraining_effort(scale: float, games: int | None) -> float:
    """Returns the effort of retraining a player, as `learned:effort=` takes it, for this `--effort` and `--games`."""
    fraction = min(games / _GAMES_FOR_FULL_EFFORT, 1) if games else 1
    return max(_RETRAINING_EFFORT * scale * fraction, 1)


def retraining_work(scale: float, games: int | None) -> float:
    """Returns about how many decisions of play take as long as retraining one player."""
    return training_work(effort_of(retraining_effort(scale, games)).warm())


def with_retrained_players(tables: TablePlans, effort: float) -> TablePlans:
    """Returns the tables with each learned player trained further under their rules.

    A player is trained once for each table, at that table's first player count.
    """
    trainings: dict[tuple[str, str], Callable[[], Player]] = {}
    for (table, _), plan in tables.plans.items():
        for player in plan.players:
            if player.learned:
                training = functools.partial(retrained, plan.dealt(), player, tables.workers, effort)
                trainings.setdefault((table, player.label), training)
    trained = tables.workers.side_by_side(list(trainings.values()))
    by_table: dict[str, dict[str, Player]] = defaultdict(dict)
    for (table, label), player in zip(trainings, trained, strict=True):
        by_table[table][label] = player
    plans = {(table, count): _with_players(plan, by_table[table]) for (table, count), plan in tables.plans.items()}
    return replace(tables, plans=plans)


def with_retuned_scripts(tables: TablePlans, patch: Values) -> TablePlans | None:
    """Returns the patched tables with each script tuned briefly against its table, or None if none can be tuned."""
    patched = tables.patched(patch)
    assert patched
    names = dict.fromkeys(table for table, _ in patched.plans)
    tuned_by_table = {table: _tune_scripts(patched, table) for table in names}
    if not any(tuned_by_table.values()):
        return None
    plans = {
        (table, count): _with_players(plan, tuned_by_table[table]) for (table, count), plan in patched.plans.items()
    }
    return replace(patched, plans=plans)


def _tune_scripts(tables: TablePlans, table: str) -> dict[str, Player]:
    """Tunes one table's scripts over all of its player counts, and returns them by label."""
    keys = [(name, count) for name, count in tables.plans if name == table]
    plans = [tables.plans[key] for key in keys]
    if plans[0].searches:
        return {}
    scripts = {player.label: player for player in plans[0].players if tunable(player.strategy)}
    evaluator = CandidateEvaluator(tables.workers, plans)
    games = max(round(tables.games[keys[0]] * TUNING_CANDIDATE_SHARE), 1)
    return {
        label: optimise(evaluator, script, games, _TUNING_GENERATIONS, _TUNING_STEP)
        for label, script in scripts.items()
    }


def _with_players(plan: Plan, by_label: Mapping[str, Player]) -> Plan:
    """Returns the plan with these players in the place of those that have their labels."""
    return plan.but(players=tuple(by_label.get(player.label, player) for player in plan.players))
