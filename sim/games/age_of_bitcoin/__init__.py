"""Age of Bitcoin. The exports are what a strategy needs; `docs/games/age-of-bitcoin.md` describes the game."""

from sim.games.age_of_bitcoin import building, studies, tables
from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.invariants import audit
from sim.games.age_of_bitcoin.market import bitcoin_proceeds
from sim.games.age_of_bitcoin.moves import legal
from sim.games.age_of_bitcoin.narration import narrate
from sim.games.age_of_bitcoin.portfolio import bitcoin_cost, gold_cost, investment_cost, learning_cost, machine_cost
from sim.games.age_of_bitcoin.rounds import setup
from sim.games.age_of_bitcoin.scoring import Result, Totals, finish, income_of, score, standing
from sim.games.age_of_bitcoin.state import (
    MAX_MOVES,
    SEATS,
    Asset,
    Kind,
    Phase,
    State,
    detail_of,
    kind_of,
    room,
    slot_of,
)
from sim.games.age_of_bitcoin.turns import apply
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
    players=range(2, SEATS + 1),
    default_players=4,
    why_not_players={1: "The boards have a side for one player, but the rulebook gives no rules for solo play."},
    settings=tables.SETTINGS,
    tables=tables.TABLES,
    data=tables.DATA,
    problems=building.problems,
    unused=studies.unused,
    build_rules=building.build_rules,
    state=State,
    rules=Rules,
    game_row=Totals,
    player_row=Result,
    max_moves=MAX_MOVES,
    setup=setup,
    legal=legal,
    apply=apply,
    finish=finish,
    standing=standing,
    move_kind=studies.move_kind,
    move_card=studies.move_card,
    kinds=building.KINDS,
    cast=studies.cast,
    cards=studies.cards,
    traits=studies.traits,
    knobs=studies.knobs,
    narrate=narrate,
    audit=audit,
)
