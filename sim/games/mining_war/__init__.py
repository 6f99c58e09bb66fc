"""Crypto Mining War: protect your Mining Pool and destroy the others'."""

from pathlib import Path

from sim.games.mining_war import audit, moves, narration, scoring, studies
from sim.games.mining_war.components import Rules
from sim.games.mining_war.moves import Action, action_of, seat_of, slot_of, source_of
from sim.games.mining_war.play import apply, legal, opening, redeal
from sim.games.mining_war.play.combat import exposed, free_damage, ready_attackers
from sim.games.mining_war.play.piles import card_of
from sim.games.mining_war.ruleset import building, legal_decks, problems, tables
from sim.games.mining_war.state import FIGHTERS, FIREWALLS, MAX_SEATS, MIDDLE, POOL, POOL_SLOT, FaceDown, Phase, State
from sim.interface.game import Game
from sim.rules.schema import read_settings

__all__ = [
    "FIGHTERS",
    "FIREWALLS",
    "GAME",
    "MIDDLE",
    "POOL",
    "POOL_SLOT",
    "Action",
    "FaceDown",
    "Phase",
    "Rules",
    "State",
    "action_of",
    "card_of",
    "exposed",
    "free_damage",
    "ready_attackers",
    "seat_of",
    "slot_of",
    "source_of",
]

_DATA = Path(__file__).with_name("data")

GAME = Game(
    name="mining-war",
    title="Crypto Mining War",
    about="A duel of constructed decks: break through fighters and Firewalls to destroy the opposing Mining Pool.",
    players=range(2, MAX_SEATS + 1),
    default_players=2,
    why_not_players=dict.fromkeys((7, 8), "The rulebook sets no upper limit; this one is the simulator's."),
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
    # 200 rounds of 6 turns, in each of which a whole deck could be played, hack, attack or be discarded.
    max_decisions=300_000,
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
    builds=legal_decks.builds,
    cards=studies.cards,
    traits=studies.traits,
    knobs=studies.knobs,
    search={"horizon": 60},
    narrate=narration.narrate,
    audit=audit.audit,
    hidden=redeal.HIDDEN,
    hidden_at_times=redeal.HIDDEN_AT_TIMES,
    view=redeal.view,
)
