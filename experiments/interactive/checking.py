"""`games`, `check` and `describe`: what a rule set holds, how it differs from the default, and whether it plays."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from experiments.planning.options import Options
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from experiments.storage.study import Study
from sim.catalog import find_game, game_names, is_file
from sim.checks.admission import GAMES, examine, likely_mistakes
from sim.checks.examples.playing import problem_of
from sim.checks.examples.reach import Reach
from sim.checks.examples.reading import read_examples
from sim.checks.secrets import at_random
from sim.interface.strategy import SearchParams, params_of
from sim.play.seated import Seated
from sim.rulefiles.defaults import default_rules
from sim.rulefiles.listing import ability_rows, guide_grid, settings_grid, table_grid
from sim.rulefiles.provenance import differences, notice, with_source
from sim.rules.ruleset import RuleError
from sim.rules.schema import STAND_IN, UNMODELLED
from sim.support.capacities import Outgrown
from sim.support.counting import counted
from sim.support.errors import InputError, PlayError
from sim.support.watchdog import watchdog
from strategies import search
from strategies.catalog import default_player, strategies_of
from strategies.learned.choice import ABOUT, SKILLS, LearnedParams
from strategies.learned.sight.comparing import compare_sight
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


def check(planner: Planner[Options]) -> Study:
    """Checks the rules, the contract and the worked examples. Raises one InputError with every problem."""
    planner.check()
    game, ruleset = planner.definition, planner.ruleset
    games = int(planner.options.games or GAMES)
    problems = [problem for plan in planner.plans for problem in _breaches(plan, games)]
    if problems:
        raise RuleError(problems)
    study = Study("check", tables={"changes": differences(default_rules(game), ruleset)})
    about_examples = _play_examples(planner, study) if is_file(planner.source) else []
    doubts = list(dict.fromkeys(line for plan in planner.plans for line in likely_mistakes(plan.match, games)))
    verdict = counted(len(doubts), "likely mistake") + ", but no other problems" if doubts else "No problems"
    played = 2 * games * len(planner.plans)
    study.findings += [f"{verdict}: the rules load, and at least {played} games kept the contract.", *doubts]
    study.findings += [*about_examples, *_caps(planner), *_unplayable_counts(planner), _sight(planner.plans[-1])]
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


def _play_examples(planner: Planner[Options], study: Study) -> list[str]:
    """Plays the worked examples and some games, and notes in the study what none reached. Returns the findings."""
    examples, problems = read_examples(Path(planner.source))
    reach = Reach(planner.definition)
    # What a user's code prints has been shown in the games of the contract.
    with contextlib.redirect_stdout(None), watchdog(), reach.tracing():
        problems += filter(None, [problem_of(example, planner.definition, reach) for example in examples])
        if problems:
            raise RuleError(problems)
        reach.play_games([table for plan in planner.plans for table in _quick_tables(plan)])
    study.facts |= {"examples": len(examples), "traced_games": reach.games}
    study.tables["unreached"] = [
        *({"what": "kind", "name": kind, "text": ""} for kind in reach.kinds_not_made()),
        *({"what": "card", "name": card, "text": ""} for card in reach.cards_not_used(planner.plans[0].match)),
        *({"what": "line", "name": found.place, "text": found.text} for found in reach.statements_not_run()),
    ]
    if not examples:
        return []
    verb = "holds" if len(examples) == 1 else "hold"
    changes_rules = planner.ruleset.digest() != default_rules(planner.definition).digest()
    proviso = " under the game's own rules, without your changes" if changes_rules else ""
    return [f"{counted(len(examples), 'worked example')} {verb}{proviso}."]


def _quick_tables(plan: Plan) -> list[Seated]:
    """Returns a table of random players, and one of the plan's scripts if it has any."""
    scripts = tuple(replace(player, search=None, learned=None) for player in plan.players)
    tables = [at_random(plan.match)]
    if any(player.strategy.script for player in scripts):
        tables.append(plan.but(players=scripts).match)
    return [table.dealt() for table in tables]


def _sight(plan: Plan) -> str:
    """Returns what a learned player was found to miss of a seat's view, or else what was compared."""
    with contextlib.redirect_stdout(None), watchdog():
        found = compare_sight(plan.match.dealt())
    if found.missing:
        missing = "; ".join(found.missing)
        return f"A note, in case good play depends on it. A seat sees what a learned player does not read: {missing}."
    return (
        f"In {counted(found.positions, 'position')} with {counted(plan.count, 'player')}, and "
        f"{counted(found.variations, 'small variation')} of them, whatever changed the mover's view also changed "
        "the numbers that a learned player can read."
    )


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
