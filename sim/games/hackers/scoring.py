"""The result, what is recorded of a game, and the standing part-way through."""

from sim.games.hackers.components import Rules
from sim.games.hackers.play.turns import copies_among
from sim.games.hackers.state import NO_SKILL, Phase, State
from sim.interface.game import NO_CHARACTER, GameRow, PlayerRow, measure
from sim.language.kernels import kernel
from sim.language.records import Int16, Int64


class GameMeasures(GameRow):
    hacks: int = measure("Hacks, self-hacks included")
    self_hacks: int = measure("Hacks of a player by their own card")
    reshuffles: int = measure("Times that the discards became the deck")


class PlayerMeasures(PlayerRow):
    hacked: int = measure("Times that the player was hacked")
    hacks_made: int = measure("Times that the player hacked another")
    skill_uses: int = measure("Times that the player's skill fired")
    cards_left: Int16 = measure("Cards in hand at the end")
    offered: Int64 = measure("The skills that the draft offered", offers=True)


@kernel
def finish(state: State, rules: Rules, game: GameMeasures, rows: list[PlayerMeasures]) -> None:
    game.capped, game.self_hacks, game.reshuffles = state.capped, state.self_hacks, state.reshuffles
    hacks = 0
    for seat in range(rules.players):
        player, row = state.seats[seat], rows[seat]
        row.score, row.wins = player.access, player.access == rules.access_to_win
        row.character = NO_CHARACTER if player.skill == NO_SKILL else player.skill
        row.hacked, row.hacks_made, row.skill_uses = player.hacked, player.hacks_made, player.skill_uses
        row.cards_left, row.offered = player.size, player.offer
        hacks += player.hacked
    game.hacks = hacks


@kernel
def standing(state: State, rules: Rules, seat: int) -> float:
    """Access cards, and the part of the next one that is done: none with a usual new hand, less with a larger one."""
    player = state.seats[seat]
    if player.access == rules.access_to_win or player.size == 0:
        return float(player.access)
    # Cards that need no turn of their own count for a part of one.
    turns = player.size - 0.6 * copies_among(player, rules.returning | rules.alterations)
    turns -= 0.5 * (seat == state.active and state.phase == Phase.TURN)
    usual = 0.8 * rules.new_hand
    return player.access + 0.9 * (usual - max(0.0, turns)) / (usual + 0.25 * max(0.0, turns))
