"""Bitcoin Hackers: shed your hand three times, while each card decides who must play next."""

from pathlib import Path

from sim.games.hackers import building, hiding, invariants, moves, narration, opening, scoring, studies, tables
from sim.games.hackers.state import (
    ANY_CARD,
    MASTER,
    MAX_MOVES,
    MAX_SEATS,
    MIN_SEATS,
    Action,
    Phase,
    Rules,
    State,
    action_of,
    card_of,
    second_of,
    skill_of,
)
from sim.interface.game import Game
from sim.rules.schema import read_settings

__all__ = [
    "ANY_CARD",
    "GAME",
    "MASTER",
    "Action",
    "Phase",
    "Rules",
    "State",
    "action_of",
    "card_of",
    "second_of",
    "skill_of",
]

_DATA = Path(__file__).with_name("data")

GAME = Game(
    name="hackers",
    title="Bitcoin Hackers",
    about="A shedding card game in which each card sets the next player and what they must beat.",
    players=range(MIN_SEATS, MAX_SEATS + 1),
    default_players=4,
    settings=read_settings(_DATA / "settings.toml"),
    tables=tables.TABLES,
    data=_DATA,
    problems=studies.problems,
    unused=studies.unused,
    build_rules=building.build_rules,
    state=State,
    rules=Rules,
    game_row=scoring.Totals,
    player_row=scoring.PlayerTotals,
    max_moves=MAX_MOVES,
    search={"horizon": 24, "margin": 1},
    setup=opening.setup,
    legal=moves.legal,
    apply=moves.apply,
    finish=scoring.finish,
    redeal=hiding.redeal,
    standing=scoring.standing,
    move_kind=scoring.move_kind,
    move_card=scoring.move_card,
    kinds=scoring.KINDS,
    cast=studies.cast,
    cards=studies.cards,
    traits=studies.traits,
    knobs=studies.knobs,
    narrate=narration.narrate,
    audit=invariants.audit,
    hidden=("deck", "seats.held", "seats.copies"),
    hidden_at_times=("seats.offer", "seats.skill"),
    view=hiding.view,
)
