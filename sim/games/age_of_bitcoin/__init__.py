"""Age of Bitcoin. The exports are what a strategy needs; `docs/games/age-of-bitcoin.md` describes the game."""

from sim.games.age_of_bitcoin import audit, moves, narration, scoring, studies
from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.moves import Kind, detail_of, kind_of, slot_of
from sim.games.age_of_bitcoin.play import apply, legal, opening
from sim.games.age_of_bitcoin.play.market import bitcoin_proceeds
from sim.games.age_of_bitcoin.play.portfolio import (
    bitcoin_cost,
    gold_cost,
    investment_cost,
    learning_cost,
    machine_cost,
)
from sim.games.age_of_bitcoin.ruleset import building, problems, tables
from sim.games.age_of_bitcoin.scoring import income_of, score
from sim.games.age_of_bitcoin.state import MAX_SEATS, Asset, Phase, State, room
from sim.interface.drafting import with_draft
from sim.interface.game import Game

__all__ = [
    "GAME",
    "Asset",
    "Kind",
    "Phase",
    "Rules",
    "State",
    "bitcoin_cost",
    "bitcoin_proceeds",
    "detail_of",
    "gold_cost",
    "income_of",
    "investment_cost",
    "kind_of",
    "learning_cost",
    "machine_cost",
    "room",
    "score",
    "slot_of",
]

GAME = Game(
    name="age-of-bitcoin",
    title="Age of Bitcoin",
    about="Five rounds of trading Bitcoin, gold and investments while their bubbles build and burst.",
    players=range(2, MAX_SEATS + 1),
    default_players=4,
    why_not_players={1: "The boards have a side for one player, but the rulebook gives no rules for solo play."},
    settings=tables.SETTINGS,
    tables=tables.TABLES,
    data=tables.DATA,
    problems=problems.problems,
    unused=studies.unused,
    build_rules=building.build_rules,
    state=State,
    rules=Rules,
    game_row=scoring.GameMeasures,
    player_row=scoring.PlayerMeasures,
    max_moves=moves.MAX_MOVES,
    setup=opening.setup,
    legal=legal.legal,
    apply=apply.apply,
    finish=scoring.finish,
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
)
# The rulebook has the characters chosen before the first player is.
GAME = with_draft(GAME, "random", on=False, source="rulebook")
