"""Chooses who sits at the panel's tables. It may train players, and it plays the games that choose among them."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from experiments.execution.measuring import Budget
from experiments.execution.workers import Workers
from experiments.players.lone import characters_at
from experiments.players.panel.challenging import challenge, searcher_within
from experiments.players.panel.old_players import BEATEN_WORDS, beaten_old_players
from experiments.players.panel.planner import PanelOptions, PanelPlanner
from experiments.players.panel.playing import measure_panel
from experiments.players.panel.screening import beaten_names, misplayed_character, rates_against, screen_candidates
from experiments.players.panel.steps import CHOOSING, LEARNERS
from experiments.players.panel.tables import Gain, Incompetence, Level, Panel, PanelChoice, PanelTable, ScreeningRow
from experiments.players.training.learners import TRAINING, learners, retrained, slowness_of_learner, trained_on
from experiments.statistics.pooling import PanelTally
from sim.catalog import is_file
from sim.interface.strategy import Player
from sim.support.errors import InputError
from strategies.catalog import RANDOM, untuned_player
from strategies.learned.choice import NOVICE, SKILLS, with_skill
from strategies.specs import SEARCH, parse_spec

# Where the learners' spread alone leaves a rate open, a second sample brings them to this number (Stein's procedure).
_MOST_LEARNERS = 6
# The work for each learner's table in the pilot that decides on that, and on further training.
_PILOT_BUDGET = Budget(decisions=2e7, fewest_games=200, most_games=4000)
# The work at the standard effort for finding the characters that the scripts misplay, all scripts together.
_MISPLAY_DECISIONS = 6e7
# These show a shortfall of two tolerances with one of four characters.
_MOST_MISPLAY_GAMES = 12_000
# The games for each candidate at the standard effort. They give a win rate to about two points.
_SCREENING_GAMES = 2000
# The rollouts for each move of plain search.
_SEARCH_ROLLOUTS = 32
# The work of the challengers at the standard effort.
_CHALLENGE_DECISIONS = 1e8
# These efforts go on where the first results leave something open.
_THOROUGH_EFFORTS = ("standard", "deep")
# The work for asking whether plain search beats the best candidate. Only a wide gap matters, and few games show one.
_PROBE_BUDGET = Budget(decisions=1e8, fewest_games=30, most_games=400)
# That test is strict, since a false alarm withholds every verdict.
_PROBE_STANDARD_ERRORS = 3


def seat_panel(planner: PanelPlanner[PanelOptions], workers: Workers, *, withholds_verdicts: bool = False) -> Panel:
    """Returns the panel that the options ask for. It plays games, so call it once for a study.

    A player that predates the game's code and is clearly beaten is bad input, unless the study has figures to give
    without verdicts and so `withholds_verdicts`.
    """
    panel = _default_panel(planner, workers) if planner.uses_default_panel else _named_panel(planner, workers)
    players = [player for plan in panel.at(planner.main_plan).values() for player in plan.players]
    is_one_script = len({player.label for player in players}) == 1 and not (players[0].learned or players[0].search)
    panel = replace(panel, is_one_script=is_one_script)
    beaten = beaten_old_players(workers, planner.main_plan, planner.old_players())
    if not beaten:
        return panel
    if not withholds_verdicts:
        raise InputError(f"{BEATEN_WORDS} {planner.old_player_words(beaten[0])}")
    return replace(panel, incompetence=Incompetence.OUTDATED)


def panel_context(panel: Panel) -> dict[str, list[str]]:
    """Returns the part of a result's context that says who played, where these are not the plans' own players."""
    return {"strategies": panel.names} if panel.tables[0].player else {}


def _named_panel(planner: PanelPlanner[PanelOptions], workers: Workers) -> Panel:
    """Returns the tables of `--panel`, or else the one table of `--strategy`."""
    plan, players = planner.main_plan, planner.named_players
    if not players:
        incompetence = Incompetence.RANDOM_PLAY if all(map(_is_random, plan.players)) else None
        return Panel([PanelTable(", ".join(plan.labels))], incompetence=incompetence)
    tables = planner.tables_of(players)
    if all(map(_is_random, players)):
        return Panel(tables, PanelChoice.NAMED, incompetence=Incompetence.RANDOM_PLAY)

    # A table that the user names always plays. The screening only tells whether it is beaten.
    without_search = [player for player in players if not player.search]
    if len(without_search) < 2:
        return Panel(tables, PanelChoice.NAMED)
    screening = screen_candidates(workers, plan, without_search, _screening_games(planner))
    labels = {player.label for player in without_search}
    return Panel(tables, PanelChoice.NAMED, [row for row in screening if row["name"] in labels])


def _default_panel(planner: PanelPlanner[PanelOptions], workers: Workers) -> Panel:
    """Returns a table for each learned player and each script that holds its own, with the challengers' results.

    Learned players who have not learned the game train on once, unless the effort is quick.
    """
    workers.progress.enter(TRAINING)
    learned = _learned_players(planner, workers, LEARNERS)
    is_thorough = planner.training in _THOROUGH_EFFORTS
    # A built-in game has only the learners that it ships.
    if is_thorough and is_file(planner.source) and not planner.options.games:
        learned = _after_pilot(planner, workers, learned)
    workers.progress.enter(CHOOSING)
    panel = _screened_panel(planner, workers, learned)
    if not panel.is_competent and is_thorough:
        learned = _train_each(trained_on, planner, workers, learned)
        panel = _screened_panel(planner, workers, learned)
    if planner.is_trial:
        return panel
    slowness = slowness_of_learner(planner.main_plan.dealt(), learned[0], workers)
    panel = replace(panel, slowness=slowness, is_thorough=is_thorough)
    if not panel.is_competent:
        return panel
    best = next(table.player for table in panel.tables if table.player and table.player.learned)
    plan, decisions = planner.main_plan, _CHALLENGE_DECISIONS * planner.work_scale / panel.slowness
    panel = replace(panel, challenges=challenge(workers, plan, best, planner.band, decisions, looks_twice=is_thorough))
    searcher = searcher_within(plan, best, None, decisions)
    if not searcher or any(row["gain"] == Gain.WORSE for row in panel.challenges):
        return panel
    (searching_table,) = planner.tables_of([searcher], first_place=len(panel.tables) + len(panel.other_levels))
    return replace(panel, other_levels={**panel.other_levels, Level.LOOKAHEAD: searching_table})


def _after_pilot(planner: PanelPlanner[PanelOptions], workers: Workers, learned: list[Player]) -> list[Player]:
    """Returns the learners after what a pilot calls for.

    They train further if they contradict each other, and more are added if that would settle a rate.
    """
    pilot = _pilot(planner, workers, learned)
    if pilot.has_contradiction(planner.band):
        learned = _train_each(trained_on, planner, workers, learned)
        pilot = _pilot(planner, workers, learned)
    if pilot.would_settle(planner.band, _MOST_LEARNERS):
        return [*learned, *_learned_players(planner, workers, _MOST_LEARNERS)[len(learned) :]]
    return learned


def _pilot(planner: PanelPlanner[PanelOptions], workers: Workers, learned: Sequence[Player]) -> PanelTally:
    """Plays a few games at each learner's table, on deals that no verdict rests on."""
    plan, panel = planner.main_plan.reseeded("more learners"), Panel(planner.tables_of(learned))
    return measure_panel(workers, panel, plan, _PILOT_BUDGET.games(panel.tables[0].at(plan)), "Choosing the panel")


def _mark_misplaying_scripts(
    planner: PanelPlanner[PanelOptions], workers: Workers, screening: Sequence[ScreeningRow], learner: Player
) -> None:
    """Counts a script as beaten if it misplays a character, however well it does with the others."""
    plan, scripts = planner.main_plan.dealt(), {script.label: script for script in planner.scripts}
    if len(characters_at(plan)) < 2 or plan.game.is_cooperative(plan.count):
        return
    rows = [row for row in screening if row["name"] in scripts and not row["beaten"]]
    for row in rows:
        script, most_games = scripts[row["name"]], planner.options.games or _MOST_MISPLAY_GAMES
        budget = Budget(_MISPLAY_DECISIONS * planner.work_scale / len(rows), 2, most_games)
        games = budget.games(plan.with_lone(script, learner))
        row["misplays"] = misplayed_character(workers, plan, script, learner, planner.band, games)
        row["beaten"] = bool(row["misplays"])


def _screened_panel(planner: PanelPlanner[PanelOptions], workers: Workers, learned: Sequence[Player]) -> Panel:
    """Returns the panel of these learned players and the scripts that are not beaten, with the best player first."""
    candidates = {player.label: player for player in (*learned, *planner.scripts)}
    screening = screen_candidates(workers, planner.main_plan, list(candidates.values()), _screening_games(planner))
    best = candidates[screening[0]["field"]]
    if best.learned:
        _mark_misplaying_scripts(planner, workers, screening, best)
    beaten = beaten_names(screening)

    others = [one for one in candidates.values() if one is not best and (one.learned or one.label not in beaten)]
    players = [best, *others]
    seated = {player.label for player in players}
    players += [player for player in planner.named_players if player.label not in seated]

    incompetence = None
    if RANDOM.name not in beaten and _search_beats(planner, workers, best):
        incompetence = Incompetence.OUTPLAYED
    elif not best.learned and all(player.label in beaten for player in learned):
        incompetence = Incompetence.UNLEARNED

    weaker = {
        Level.RANDOM: untuned_player(RANDOM),
        Level.BEGINNER: replace(with_skill(learned[0], SKILLS[NOVICE]), label=NOVICE),
    }
    if planner.scripts and planner.scripts[0].label in beaten:
        weaker[Level.SCRIPT] = planner.scripts[0]
    weaker_tables = planner.tables_of(weaker.values(), first_place=len(players))
    return Panel(
        tables=planner.tables_of(players),
        chosen=PanelChoice.DEFAULT,
        screening=screening,
        incompetence=incompetence,
        other_levels=dict(zip(weaker, weaker_tables, strict=True)),
    )


def _learned_players(planner: PanelPlanner[PanelOptions], workers: Workers, count: int) -> list[Player]:
    """Returns players that have learned these very rules independently."""
    players = learners(planner.main_plan.dealt(), workers, count, planner.training)
    return _train_each(retrained, planner, workers, players)


def _train_each(
    train: Callable[..., Player], planner: PanelPlanner[PanelOptions], workers: Workers, players: Sequence[Player]
) -> list[Player]:
    """Returns what `retrained` or `trained_on` makes of each player."""
    plan = planner.main_plan.dealt()
    # The seed of the games has no say in who plays them, so that a cached player serves every seed.
    trainings = [
        functools.partial(train, plan.but(seed=seed), player, workers, planner.training)
        for seed, player in enumerate(players)
    ]
    return workers.side_by_side(trainings)


def _screening_games(planner: PanelPlanner[PanelOptions]) -> int:
    """Returns the games for each candidate, which grow with the effort and never exceed `--games`."""
    return min(int(_SCREENING_GAMES * planner.scale**0.5), max(planner.options.games or _SCREENING_GAMES, 2))


def _search_beats(planner: PanelPlanner[PanelOptions], workers: Workers, player: Player) -> bool:
    """Tells whether search with random rollouts beats the player: then the game has skill that was not learned."""
    plan = planner.main_plan
    searcher = parse_spec(planner.source, f"{SEARCH}:script={RANDOM.name},budget={_SEARCH_ROLLOUTS}")
    games = min(_PROBE_BUDGET.games(plan.with_lone(searcher, player)), _screening_games(planner))
    measured = rates_against(workers, plan, [searcher, player], player, games)
    return measured.clearly_beats_field(searcher, _PROBE_STANDARD_ERRORS)


def _is_random(player: Player) -> bool:
    return player.strategy is RANDOM and not (player.search or player.learned)
