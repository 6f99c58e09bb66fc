"""Bitcoin Empire: mine cards as Bitcoins, lock them on Exchanges, and attack those who have less skill."""

from pathlib import Path

from sim.games.empire import redeal, scoring, studies, tables
from sim.games.empire.actions import apply
from sim.games.empire.audit import audit
from sim.games.empire.moves import (
    MAX_MOVES,
    Action,
    action_of,
    card_of,
    legal,
    move_card,
    move_kind,
    move_of,
    rival_of,
    target_of,
)
from sim.games.empire.narration import narrate
from sim.games.empire.state import CHARACTER, Phase, Rules, State
from sim.games.empire.turns import setup
from sim.interface.game import Game
from sim.rules.schema import read_settings

__all__ = [
    "CHARACTER",
    "GAME",
    "Action",
    "Phase",
    "Rules",
    "State",
    "action_of",
    "card_of",
    "move_of",
    "rival_of",
    "target_of",
]

_DATA = Path(__file__).with_name("data")

GAME = Game(
    name="empire",
    title="Bitcoin Empire",
    about="A short card game: mine Bitcoins, lock them on Exchanges and attack less skilled rivals.",
    players=range(2, 5),
    default_players=4,
    settings=read_settings(_DATA / "settings.toml"),
    tables=tables.TABLES,
    data=_DATA,
    problems=tables.problems,
    unused=studies.unused,
    build_rules=tables.build_rules,
    state=State,
    rules=Rules,
    game_row=scoring.GameMeasures,
    player_row=scoring.PlayerMeasures,
    max_moves=MAX_MOVES,
    # The longest match that the settings allow: 100 games of 120 cards, with 10 idle rounds before each card.
    max_decisions=1_100_000,
    setup=setup,
    legal=legal,
    apply=apply,
    finish=scoring.finish,
    redeal=redeal.redeal,
    standing=scoring.standing,
    move_kind=move_kind,
    move_card=move_card,
    kinds=tables.KINDS,
    cast=studies.cast,
    cards=studies.cards,
    traits=studies.traits,
    knobs=studies.knobs,
    narrate=narrate,
    audit=audit,
    hidden=redeal.HIDDEN,
    view=redeal.view,
)
