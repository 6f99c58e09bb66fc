"""The result, what is recorded of a game, and the standing part-way through."""

from typing import Any

from sim.games.common.results import best_score_wins
from sim.games.skymines.components import Rules
from sim.games.skymines.play.markers import markers_left
from sim.games.skymines.play.piles import filled_places, open_slots
from sim.games.skymines.play.tracks import track_of
from sim.games.skymines.state import COMPANIES, NOTHING, SLOTS, Category, Gain, Phase, Seat, State
from sim.interface.game import GameRow, PlayerRow, measure
from sim.language.kernels import bit_count, bits, kernel
from sim.language.records import Int8, Int16

# For `standing`, in coins: for each round still to play,
_PER_PRINTED_COST = 0.4
_PER_SLOT = 3.0
# and for what is about to be used.
_PER_UNIT = 2.3
_PER_SCIENTIST = 8.0
_PER_MARKER = 4.5
_PER_TILE = 5.5
_PER_WAITING_PLAN = 2.5
# The part of a station's covered icons that a whole game uncovers.
_UNCOVERED = 0.55


def _track(company: str) -> Any:
    return measure(f"The track that {company} had", labels=lambda ruleset: ruleset.names("tracks"))


class GameMeasures(GameRow):
    astrogo_track: Int8 = _track("Astrogo")
    tawac_track: Int8 = _track("Tawac")
    skymine_track: Int8 = _track("Skymine")
    minerva_track: Int8 = _track("Minerva")
    astrogo_value: Int16 = measure("Final value of an Astrogo share")
    tawac_value: Int16 = measure("Final value of a Tawac share")
    skymine_value: Int16 = measure("Final value of a Skymine share")
    minerva_value: Int16 = measure("Final value of a Minerva share")
    astrogo_shares: Int16 = measure("Astrogo shares held by all players")
    tawac_shares: Int16 = measure("Tawac shares held by all players")
    skymine_shares: Int16 = measure("Skymine shares held by all players")
    minerva_shares: Int16 = measure("Minerva shares held by all players")


class PlayerMeasures(PlayerRow):
    cash: int = measure("Coins in hand", points=True)
    astrogo: int = measure("Coins for Astrogo shares", points=True)
    tawac: int = measure("Coins for Tawac shares", points=True)
    skymine: int = measure("Coins for Skymine shares", points=True)
    minerva: int = measure("Coins for Minerva shares", points=True)
    tank: Int16 = measure("Coins for the tank track", points=True)
    research: Int16 = measure("Coins for the research track", points=True)
    helium: Int8 = measure("Final position on the tank track")
    screens: Int8 = measure("Final position of the upload marker")
    slots: Int8 = measure("Action slots at the end")
    cards_bought: Int16 = measure("Cards bought")
    outposts: Int16 = measure("Outposts placed")


@kernel
def _holding(state: State, player: Seat, company: int) -> int:
    return player.shares[company] * state.companies[company].value


@kernel
def _company_result(state: State, rules: Rules, company: int) -> tuple[int, int, int]:
    shares = 0
    for seat in range(rules.players):
        shares += state.seats[seat].shares[company]
    return state.companies[company].track, state.companies[company].value, shares


@kernel
def record_points(state: State, rules: Rules, player: Seat, row: PlayerMeasures) -> None:
    """Fills in the player's score and its parts, as they would be if the game ended now."""
    row.cash = player.coins
    row.astrogo = _holding(state, player, Gain.ASTROGO)
    row.tawac = _holding(state, player, Gain.TAWAC)
    row.skymine = _holding(state, player, Gain.SKYMINE)
    row.minerva = _holding(state, player, Gain.MINERVA)
    row.tank = rules.tank_coins[player.helium]
    row.research = rules.research_coins[player.uploaded]
    row.score = row.cash + row.astrogo + row.tawac + row.skymine + row.minerva + row.tank + row.research


@kernel
def finish(state: State, rules: Rules, game: GameMeasures, rows: list[PlayerMeasures]) -> None:
    game.astrogo_track, game.astrogo_value, game.astrogo_shares = _company_result(state, rules, Gain.ASTROGO)
    game.tawac_track, game.tawac_value, game.tawac_shares = _company_result(state, rules, Gain.TAWAC)
    game.skymine_track, game.skymine_value, game.skymine_shares = _company_result(state, rules, Gain.SKYMINE)
    game.minerva_track, game.minerva_value, game.minerva_shares = _company_result(state, rules, Gain.MINERVA)
    for seat in range(rules.players):
        player, row = state.seats[seat], rows[seat]
        record_points(state, rules, player, row)
        row.helium, row.screens, row.slots = player.helium, player.uploaded, bit_count(open_slots(rules, player))
        row.cards_bought, row.outposts = player.cards_bought, player.outposts_placed
    best_score_wins(rows)


@kernel
def _about_to_be_used(state: State, rules: Rules, seat: int) -> float:
    """Without this, a player who puts off an action would seem to lose by it."""
    player, turn, rounds_left = state.seats[seat], state.turn, rules.rounds - state.round
    units = scientists = tiles = plans = 0
    if state.phase == Phase.PLANNING:
        # Which cards are planned is secret, so slots count as units.
        tiles = bit_count(filled_places(player) >> SLOTS)
        held = player.hand_size + bit_count(filled_places(player)) - tiles
        units = 2 * min(bit_count(open_slots(rules, player)), held)
    else:
        for category in range(Category.SCIENTISTS):
            units += player.totals[category]
        scientists = player.totals[Category.SCIENTISTS]
        for space in bits(player.occupied if rounds_left else 0):
            tiles += rules.spaces[space].tile != NOTHING
    if seat == state.active and not state.over:
        is_spending = Phase.SPENDING <= state.phase <= Phase.RETURNING_OUTPOST and state.phase != Phase.TOLL
        units += (turn.units if is_spending else 0) + turn.points + bit_count(turn.entered)
        plans = turn.plans_taken - turn.plans_placed
    for screen in range(player.uploaded + 1, rules.screens + 1):
        plans += player.screens[screen] != NOTHING
    markers = 0 if player.dropped_out else markers_left(rules, player)
    worth = _PER_UNIT * units + _PER_SCIENTIST * scientists + _PER_MARKER * markers + _PER_TILE * tiles
    return worth + _PER_WAITING_PLAN * min(plans, 2 * (rounds_left + scientists))


@kernel
def standing(state: State, rules: Rules, seat: int) -> float:
    """The score, plus what the rounds left should make of part-earned shares, lab progress, cards and slots."""
    player = state.seats[seat]
    rounds_left = rules.rounds - state.round + (0.0 if player.dropped_out else 0.5)
    ahead = min(1.0, rounds_left / rules.rounds)
    smoothing = min(1.0, rounds_left)
    total = float(player.coins)
    for company in range(COMPANIES):
        track, position = track_of(state, rules, company), player.position[company]
        value = state.companies[company].value
        part_earned = position * track.shares[track.length] / track.length - track.shares[position]
        shares = player.shares[company] + smoothing * part_earned
        total += shares * (value + _UNCOVERED * ahead * (rules.stations[company].all_icons - value))
    scored = rules.tank_coins[player.helium] + rules.research_coins[player.uploaded]
    pro_rata = player.helium * rules.tank_coins[rules.tank_end] / rules.tank_end
    pro_rata += player.uploaded * rules.research_coins[rules.screens] / rules.screens
    total += scored + smoothing * (pro_rata - scored)
    engine = _PER_PRINTED_COST * player.printed_costs + _PER_SLOT * bit_count(open_slots(rules, player))
    return total + engine * (rules.rounds - state.round) + _about_to_be_used(state, rules, seat)
