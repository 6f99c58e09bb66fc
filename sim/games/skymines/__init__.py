"""Skymines, the base game."""

from pathlib import Path

from sim.games.skymines import audit, moves, narration, scoring, studies
from sim.games.skymines.components import Rules
from sim.games.skymines.moves import Move, kind_of, move_of, subject_of
from sim.games.skymines.play import apply, legal, opening, redeal
from sim.games.skymines.ruleset import building, problems, tables
from sim.games.skymines.state import MAX_SEATS, MIN_SEATS, Category, Gain, Kind, Perk, Phase, State
from sim.interface.game import Game
from sim.rules.schema import read_settings

__all__ = [
    "GAME",
    "Category",
    "Gain",
    "Kind",
    "Move",
    "Perk",
    "Phase",
    "Rules",
    "State",
    "kind_of",
    "move_of",
    "subject_of",
]

_DATA = Path(__file__).with_name("data")

GAME = Game(
    name="skymines",
    title="Skymines",
    about="Plan action cards, buy into four mining companies and expand them across the Moon.",
    players=range(MIN_SEATS, MAX_SEATS + 1),
    default_players=4,
    why_not_players={1: "The solo opponent is not modelled."},
    settings=read_settings(_DATA / "settings.toml"),
    tables=tables.TABLES,
    data=_DATA,
    problems=problems.problems,
    unused=studies.unused,
    build_rules=building.build_rules,
    state=State,
    rules=Rules,
    game_row=scoring.GameMeasures,
    player_row=scoring.PlayerMeasures,
    max_moves=moves.MAX_MOVES,
    # Out of reach: at most 12 rounds of 4 players with 77 turns each, and a turn has under 500 decisions.
    max_decisions=2_000_000,
    setup=opening.setup,
    legal=legal.legal,
    apply=apply.apply,
    finish=scoring.finish,
    redeal=redeal.redeal,
    standing=scoring.standing,
    kinds=moves.KINDS,
    move_kind=moves.move_kind,
    move_card=moves.move_card,
    cast=studies.cast,
    cards=studies.cards,
    traits=studies.traits,
    knobs=studies.knobs,
    # Whole rollouts are long here, but judge far better than standings, and a few are enough.
    search={"budget": 24},
    narrate=narration.narrate,
    audit=audit.audit,
    hidden=redeal.HIDDEN,
    hidden_at_times=redeal.HIDDEN_AT_TIMES,
    view=redeal.view,
)
