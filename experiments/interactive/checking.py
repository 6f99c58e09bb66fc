"""`games`, `check` and `describe`: what a rule set holds, how it differs from the default, and whether it plays."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from experiments.interactive.reviewing import reviewing
from experiments.planning.options import Options
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.storage.study import Study
from sim.catalog import find_game, game_names
from sim.checks.admission import GAMES, examine
from sim.interface.strategy import SearchParams, params_of
from sim.play.match import unoptimised_loops
from sim.rulefiles.defaults import default_rules
from sim.rulefiles.listing import ability_rows, guide_grid, settings_grid, table_grid
from sim.rulefiles.provenance import differences, notice, with_source
from sim.rules.ruleset import RuleError
from sim.rules.schema import STAND_IN, UNMODELLED
from sim.support.capacities import Outgrown
from sim.support.counting import counted
from sim.support.errors import InputError, PlayError
from strategies import search
from strategies.catalog import default_player, strategies_of
from strategies.learned.choice import ABOUT, SKILLS, LearnedParams
from strategies.specs import SEARCH

_COMPILED_GAMES = 1000
_NOTABLE_SHARE_CAPPED = 0.01


def games() -> Study:
    rows = [
        {
            "name": game.name,
            "title": game.title,
            "players": f"{game.players[0]}-{game.players[-1]}",
            "about": game.about,
        }
        for game in map(find_game, game_names())
    ]
    return Study("games", tables={"games": rows})


def _context(planner: Planner[Options], caveats: list[str]) -> dict[str, object]:
    game = planner.definition
    lines = dict.fromkeys(line for count in planner.counts for line in notice(game, planner.ruleset, count))
    return {"game": game.name, "title": game.title, "notice": list(lines), "caveats": caveats}


def check(planner: Planner[Options], *, side_by_side: bool = False) -> Study:
    """Checks the rules, the contract and the worked examples. Raises one InputError with every problem.

    With `side_by_side`, a second process does the part that plays only as Python.
    """
    planner.check()
    games = int(planner.options.games or GAMES)
    # A learned player may have to be trained first. That takes many games, and is done once.
    may_train = any(player.learned for plan in planner.plans for player in plan.players)
    loops = contextlib.nullcontext() if may_train else unoptimised_loops()
    with loops, reviewing(planner, side_by_side and not may_train) as finish_review:
        problems = [problem for plan in planner.plans for problem in _breaches(plan, games)]
        if problems:
            raise RuleError(problems)
        review = finish_review()
        caps = list(_caps(planner))
    game, ruleset, doubts = planner.definition, planner.ruleset, review["doubts"]
    changes = differences(default_rules(game), ruleset)
    study = Study("check", facts=review["facts"], tables={"changes": changes, **review["tables"]})
    verdict = counted(len(doubts), "likely mistake") + ", but no other problems" if doubts else "No problems"
    played = 2 * games * len(planner.plans)
    study.findings += [f"{verdict}: the rules load, and at least {played} games kept the contract.", *doubts]
    study.findings += [*review["about_examples"], *caps, *_unplayable_counts(planner), review["sight"]]
    for name, source in (("stand_ins", STAND_IN), ("unmodelled", UNMODELLED)):
        keys = dict.fromkeys(key for count in planner.counts for key in with_source(game, ruleset, count, source))
        study.tables[name] = [{"key": key} for key in keys]
    study.context = _context(planner, planner.caveats())
    return study


def _breaches(plan: Plan, games: int) -> list[str]:
    try:
        found = examine(plan.match, games)
    except Outgrown:
        raise
    except PlayError as error:
        found = [str(error)]
    return [f"{counted(plan.count, 'player')}: {problem}" for problem in found]


def _caps(planner: Planner[Options]) -> Iterator[str]:
    for plan in planner.plans:
        if not plan.searches:
            capped = plan.match.play(0, _COMPILED_GAMES).games["capped"].mean()
            if capped > _NOTABLE_SHARE_CAPPED:
                yield f"With {counted(plan.count, 'player')}, {capped:.1%} of games hit the cap."


def _unplayable_counts(planner: Planner[Options]) -> Iterator[str]:
    for count in sorted(set(planner.definition.players) - set(planner.counts)):
        try:
            Planner(replace(planner.options, strategy=(), character=(), forbid=())).plan_for(count, planner.ruleset)
        except InputError as error:
            yield f"These rules cannot be played with {counted(count, 'player')}: {error}"


def describe(planner: Planner[Options]) -> Study:
    game, ruleset = planner.definition, planner.ruleset
    if planner.options.players is not None:
        planner.check()
    grids = {"settings": settings_grid(ruleset), "guide": guide_grid(ruleset)}
    grids |= {f"table {name}": table_grid(ruleset, name) for name in ruleset.tables}
    tables = {name: [dict(zip(grid[0], row, strict=True)) for row in grid[1:]] for name, grid in grids.items()}
    tables["abilities"] = list(ability_rows(ruleset))
    players = [default_player(planner.source, strategy) for strategy in strategies_of(planner.source).values()]
    described = [(p.label, p.strategy.about, params_of(p.strategy.params), p.values) for p in players]
    described.append((SEARCH, search.ABOUT, params_of(SearchParams), search.search_defaults(game)))
    described += [(name, ABOUT[name], params_of(LearnedParams), {"skill": SKILLS[name], "number": 1}) for name in ABOUT]
    tables["strategies"] = [{"name": name, "about": about} for name, about, _, _ in described]
    tables["parameters"] = [
        {"strategy": label, "name": name, "value": float(values[name]), "low": p.low, "high": p.high, "about": p.about}
        for label, _, params, values in described
        for name, p in params.items()
    ]
    facts = {"about": game.about, "players": list(game.players), "default_players": game.default_players}
    facts |= {"kinds_of_move": list(game.kinds), "cards": [card.name for card in game.cards(ruleset)]}
    with contextlib.suppress(InputError):
        facts["characters"] = list(dict.fromkeys(name for plan in planner.plans for name in plan.match.cast.names))
    context = _context(planner, list(ruleset.remarks))
    return Study("describe", [], facts, tables, context=context)
