"""Skymines, the base game."""

from pathlib import Path

from sim.games.skymines import invariants, play, scoring, studies
from sim.games.skymines.build import FEWEST_PLAYERS, build_rules
from sim.games.skymines.components import Rules
from sim.games.skymines.dealing import redeal, setup
from sim.games.skymines.narration import narrate
from sim.games.skymines.problems import problems
from sim.games.skymines.schema import TABLES
from sim.games.skymines.state import State
from sim.games.skymines.terms import (
    MAX_CARD_KINDS,
    SEATS,
    Category,
    Gain,
    Kind,
    Move,
    Perk,
    Phase,
    kind_of,
    move_of,
    subject_of,
)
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
    players=range(FEWEST_PLAYERS, SEATS + 1),
    default_players=4,
    why_not_players={1: "The solo opponent is not modelled."},
    settings=read_settings(_DATA / "settings.toml"),
    tables=TABLES,
    data=_DATA,
    problems=problems,
    unused=studies.unused,
    build_rules=build_rules,
    state=State,
    rules=Rules,
    game_row=scoring.SkyminesGame,
    player_row=scoring.SkyminesPlayer,
    max_moves=MAX_CARD_KINDS + 1,
    # Out of reach: at most 12 rounds of 4 players with 77 turns each, and a turn has under 500 decisions.
    max_decisions=2_000_000,
    setup=setup,
    legal=play.legal,
    apply=play.apply,
    finish=scoring.finish,
    redeal=redeal,
    standing=scoring.standing,
    kinds=studies.KINDS,
    move_kind=studies.move_kind,
    move_card=studies.move_card,
    cast=studies.cast,
    cards=studies.cards,
    traits=studies.traits,
    knobs=studies.knobs,
    # Whole rollouts are long here, but judge far better than standings, and a few are enough.
    search={"budget": 24},
    narrate=narrate,
    audit=invariants.audit,
    hidden=invariants.HIDDEN,
    hidden_at_times=invariants.HIDDEN_WHILE_PLANNING,
    view=invariants.view,
)
