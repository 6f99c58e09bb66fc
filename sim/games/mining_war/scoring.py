"""The result, the standing, and what is recorded of games and moves."""

from enum import IntEnum

import numpy as np

from sim.games.mining_war.moves import Action, action_of, seat_of, source_of
from sim.games.mining_war.piles import card_of
from sim.games.mining_war.state import FIGHTERS, FIREWALLS, MIDDLE, NO_BONUS, POOL, FaceDown, Pile, Rules, Seat, State
from sim.interface.game import NO_CARD, GameRow, PlayerRow, measure
from sim.language.kernels import kernel, lowest_bit
from sim.language.records import Int8, Int16

# In base health: what a resource's worth of fighters, a laid resource and a card in hand count for.
_ARMY_WEIGHT, _RESOURCE_WEIGHT, _HAND_WEIGHT = 2.0, 2.0, 1.0
_USEFUL_RESOURCES = 7


class Kind(IntEnum):
    END = 0
    PASS = 1
    LAY = 2
    DEPLOY = 3
    CAST = 4
    ATTACK = 5
    MULTI = 6
    HACK = 7
    DOUBLE_DRAW = 8
    STASH = 9
    DISCARD = 10
    NEUTRINO = 11  # any attack or spell at it


KINDS = tuple(kind.name.lower().replace("_", "-") for kind in Kind)
_KIND_OF_ACTION = np.array([Kind.CAST if action == Action.AIM else Kind[action.name] for action in Action])


class GameMeasures(GameRow):
    rounds: Int16 = measure("Rounds begun, each a turn for every player left")
    stalled: bool = measure("Drawn because nothing changed any more")
    neutrino_round: Int16 = measure("The round in which the Neutrino fell, or 0")


class PlayerMeasures(PlayerRow):
    pool: Int16 = measure("Health left on the Mining Pool", points=True)
    firewalls: Int16 = measure("Health left on the Firewalls", points=True)
    neutrino: bool = measure("Destroyed the Neutrino")
    bonus: Int8 = measure("The Neutrino bonus won", labels=lambda ruleset: ruleset.names("bonuses"))
    resources: Int8 = measure("Resources laid")
    deployed: int = measure("Fighters deployed")
    spells: int = measure("Spells cast")
    kills: int = measure("Opposing fighters destroyed in the player's own turns")
    stashed: int = measure("Cards discarded over the hand limit")
    out_in_round: Int16 = measure("The round in which the player was eliminated, or 0")


@kernel
def total_health(seat: Seat, layers: int) -> int:
    total, slots = 0, seat.in_play & layers
    while slots:
        total += seat.units[lowest_bit(slots)].health
        slots &= slots - 1
    return total


@kernel
def finish(state: State, rules: Rules, game: GameMeasures, players: list[PlayerMeasures]) -> None:
    game.capped, game.stalled = state.capped, state.stalled
    game.rounds, game.neutrino_round = state.round, state.neutrino_round
    survivors = state.alive or state.last_fallen
    for player in range(rules.players):
        row, seat = players[player], state.seats[player]
        row.out = not survivors >> player & 1
        row.wins = state.over and not state.capped and not row.out
        row.pool, row.firewalls = total_health(seat, POOL), total_health(seat, FIREWALLS)
        row.score = row.pool + row.firewalls
        row.neutrino = state.bonus_owner == player
        row.bonus = state.bonus if row.neutrino else NO_BONUS
        row.resources, row.deployed, row.spells = seat.resources.size, seat.deployed, seat.spells_cast
        row.kills, row.stashed, row.out_in_round = seat.kills, seat.stashed, seat.out_in_round


@kernel
def _pile_worth(rules: Rules, seat: Seat, pile: Pile) -> float:
    total, kinds = 0.0, pile.kinds
    while kinds:
        total += card_of(rules, seat, lowest_bit(kinds)).worth * pile.copies[lowest_bit(kinds)]
        kinds &= kinds - 1
    return total


@kernel
def standing(state: State, rules: Rules, player: int) -> float:
    """Base health, plus what the army, the resources and the hand are likely to save."""
    seat = state.seats[player]
    if not state.alive >> player & 1:
        return 0.0
    army = _pile_worth(rules, seat, seat.face_down[FaceDown.UPRIGHT])
    army += _pile_worth(rules, seat, seat.face_down[FaceDown.SIDEWAYS])
    fighters = seat.in_play & FIGHTERS & ~(state.sacrificed if player == state.active else 0)
    while fighters:
        army += rules.cards[seat.units[lowest_bit(fighters)].card].worth
        fighters &= fighters - 1
    means = _RESOURCE_WEIGHT * min(seat.resources.size, _USEFUL_RESOURCES) + _HAND_WEIGHT * seat.hand.size
    return total_health(seat, POOL | FIREWALLS) + _ARMY_WEIGHT * army + means


@kernel
def move_kind(state: State, rules: Rules, move: int) -> int:
    return Kind.NEUTRINO.value if seat_of(move) == MIDDLE else _KIND_OF_ACTION[action_of(move)]


@kernel
def move_card(state: State, rules: Rules, move: int) -> int:
    """A card counts as used when it is deployed or cast."""
    if Action.DEPLOY <= action_of(move) <= Action.AIM:
        return card_of(rules, state.seats[state.active], source_of(move)).listed
    return NO_CARD
