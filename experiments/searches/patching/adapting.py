"""Players who have got used to patched rules."""

from dataclasses import replace

from experiments.searches.patching.bench import Bench, Values
from experiments.searches.tuning import Arena, optimise
from strategies.catalog import tunable

_GENERATIONS, _STEP, _UNITS_FOR_EACH_CANDIDATE = 4, 0.08, 0.2


def relearned(bench: Bench, effort: str) -> Bench:
    return bench


def retuned(bench: Bench, patch: Values) -> Bench | None:
    """The patched bench with each script tuned briefly against its table. None if there is nothing to tune."""
    patched = bench.patched(patch)
    assert patched
    plans, is_tuned = dict(patched.plans), False
    for table in dict.fromkeys(table for table, _ in plans):
        own = {cell: plan for cell, plan in plans.items() if cell[0] == table}
        (cell, first), arena = next(iter(own.items())), Arena(bench.workers, list(own.values()))
        players = {player.label: player for player in first.players if tunable(player.strategy) and not first.searches}
        games = max(round(bench.games[cell] * _UNITS_FOR_EACH_CANDIDATE), 1)
        tuned = {label: optimise(arena, player, games, _GENERATIONS, _STEP) for label, player in players.items()}
        for cell, plan in own.items():
            plans[cell] = plan.but(players=tuple(tuned.get(player.label, player) for player in plan.players))
        is_tuned |= bool(tuned)
    return replace(patched, plans=plans) if is_tuned else None
