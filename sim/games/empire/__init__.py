"""Bitcoin Empire: mine cards as Bitcoins, lock them on Exchanges, and attack those who have less skill."""

from pathlib import Path

from sim.games.empire import audit, moves, narration, scoring, studies
from sim.games.empire.components import Rules
from sim.games.empire.moves import Action, action_of, card_of, move_of, rival_of, target_of
from sim.games.empire.play import apply, legal, opening, redeal
from sim.games.empire.ruleset import building, problems, tables
from sim.games.empire.state import CHARACTER, Phase, State
from sim.interface.drafting import with_draft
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
    problems=problems.problems,
    unused=studies.unused,
    build_rules=building.build_rules,
    state=State,
    rules=Rules,
    game_row=scoring.GameMeasures,
    player_row=scoring.PlayerMeasures,
    max_moves=moves.MAX_MOVES,
    # The longest match that the settings allow: 100 games of 120 cards, with 10 idle rounds before each card.
    max_decisions=1_100_000,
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
    view=redeal.view,
)
# The rulebook has the characters chosen before the first player is.
GAME = with_draft(GAME, "random", on=False, source="rulebook")
