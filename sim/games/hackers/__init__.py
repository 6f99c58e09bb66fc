"""Bitcoin Hackers: shed your hand three times, while each card decides who must play next."""

from pathlib import Path

from sim.games.hackers import audit, moves, narration, scoring, studies
from sim.games.hackers.components import Rules, skill_of
from sim.games.hackers.moves import Action, action_of, card_of, second_of
from sim.games.hackers.play import apply, legal, opening, redeal
from sim.games.hackers.ruleset import building, problems, tables
from sim.games.hackers.state import ANY_CARD, MASTER, MAX_SEATS, MIN_SEATS, Phase, State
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
    problems=problems.problems,
    unused=studies.unused,
    build_rules=building.build_rules,
    state=State,
    rules=Rules,
    game_row=scoring.GameMeasures,
    player_row=scoring.PlayerMeasures,
    max_moves=moves.MAX_MOVES,
    search={"horizon": 24, "margin": 1},
    setup=opening.setup,
    legal=legal.legal,
    apply=apply.apply,
    finish=scoring.finish,
    redeal=redeal.redeal,
    standing=scoring.standing,
    move_kind=moves.move_kind,
    move_card=moves.move_card,
    kinds=moves.KINDS,
    cast=studies.cast,
    cards=studies.cards,
    traits=studies.traits,
    knobs=studies.knobs,
    narrate=narration.narrate,
    audit=audit.audit,
    hidden=redeal.HIDDEN,
    hidden_at_times=redeal.HIDDEN_AT_TIMES,
    view=redeal.view,
)
