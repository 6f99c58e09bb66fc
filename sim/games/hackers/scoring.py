"""The result of a game, what is recorded of it, and how a seat stands before the end."""

from enum import IntEnum

from sim.games.hackers.state import MASTER, NO_SKILL, Action, Phase, Rules, State, action_of, card_of, second_of
from sim.games.hackers.turns import copies_among
from sim.interface.game import NO_CARD, NO_CHARACTER, GameRow, PlayerRow, measure
from sim.language.kernels import has, kernel
from sim.language.records import Int16, Int64


class Kind(IntEnum):
    NUMBER = 0
    SELF_RETURN = 1
    MASTER_CODE = 2
    MALICIOUS_CODE = 3
    ALTERATION = 4
    BACKDOOR = 5
    TAKE_HACK = 6
    FIREWALL = 7
    SHOW_SET = 8
    SKILL_DISCARD = 9
    SHORT_HAND = 10
    DECLINE = 11
    DRAFT = 12


KINDS = tuple(kind.name.lower().replace("_", "-") for kind in Kind)
_NAMED_OTHERWISE = {
    Action.PLAY: Kind.NUMBER,
    Action.ALTER: Kind.ALTERATION,
    Action.SHORT_BACKDOOR: Kind.BACKDOOR,
    Action.DISCARD: Kind.SKILL_DISCARD,
}
_KIND_BY_ACTION = tuple(int(_NAMED_OTHERWISE[a] if a in _NAMED_OTHERWISE else Kind[a.name]) for a in Action)


class Totals(GameRow):
    hacks: int = measure("Hacks, self-hacks included")
    self_hacks: int = measure("Hacks of a player by their own card")
    reshuffles: int = measure("Times that the discards became the deck")


class PlayerTotals(PlayerRow):
    hacked: int = measure("Times that the player was hacked")
    hacks_made: int = measure("Times that the player hacked another")
    skill_uses: int = measure("Times that the player's skill fired")
    cards_left: Int16 = measure("Cards in hand at the end")
    offered: Int64 = measure("The skills that the draft offered", offers=True)


@kernel
def finish(state: State, rules: Rules, totals: Totals, rows: list[PlayerTotals]) -> None:
    totals.capped, totals.self_hacks, totals.reshuffles = state.capped, state.self_hacks, state.reshuffles
    hacks = 0
    for seat in range(rules.players):
        player, row = state.seats[seat], rows[seat]
        row.score, row.wins = player.access, player.access == rules.access_to_win
        row.character = NO_CHARACTER if player.skill == NO_SKILL else player.skill
        row.hacked, row.hacks_made, row.skill_uses = player.hacked, player.hacks_made, player.skill_uses
        row.cards_left, row.offered = player.size, player.offer
        hacks += player.hacked
    totals.hacks = hacks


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


@kernel
def move_kind(state: State, rules: Rules, move: int) -> int:
    card = card_of(move)
    if action_of(move) != Action.PLAY:
        return _KIND_BY_ACTION[action_of(move)]
    if card == MASTER:
        return Kind.MASTER_CODE.value
    if has(rules.malicious, card):
        return Kind.MALICIOUS_CODE.value
    return Kind.SELF_RETURN.value if has(rules.returning, card) else Kind.NUMBER.value


@kernel
def move_card(state: State, rules: Rules, move: int) -> int:
    """The coded card that is played; of a pair, the alteration."""
    action = action_of(move)
    card = second_of(move) if action == Action.ALTER else card_of(move)
    is_played = action in (Action.PLAY, Action.ALTER, Action.BACKDOOR, Action.SHORT_BACKDOOR)
    return card - rules.first_coded if is_played and card >= rules.first_coded else NO_CARD
