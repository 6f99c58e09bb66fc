"""Final scoring, the recorded measures, and the mid-game standing."""

from typing import Any

from sim.games.skymines.cards import open_slots
from sim.games.skymines.components import Rules
from sim.games.skymines.markers import markers_left
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import COMPANIES, NOTHING, PLACES, SLOTS, Category, Gain, Phase
from sim.games.skymines.tracks import track_of
from sim.interface.game import GameRow, PlayerRow, measure
from sim.language.kernels import bit_count, kernel, lowest_bit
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


class SkyminesGame(GameRow):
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


class SkyminesPlayer(PlayerRow):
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
def _holding(state: State, seat: Seat, company: int) -> int:
    return seat.shares[company] * state.companies[company].value


@kernel
def _company_result(state: State, rules: Rules, company: int) -> tuple[int, int, int]:
    shares = 0
    for seat in range(rules.players):
        shares += state.seats[seat].shares[company]
    return state.companies[company].track, state.companies[company].value, shares


@kernel
def finish(state: State, rules: Rules, game: SkyminesGame, players: list[SkyminesPlayer]) -> None:
    game.astrogo_track, game.astrogo_value, game.astrogo_shares = _company_result(state, rules, Gain.ASTROGO)
    game.tawac_track, game.tawac_value, game.tawac_shares = _company_result(state, rules, Gain.TAWAC)
    game.skymine_track, game.skymine_value, game.skymine_shares = _company_result(state, rules, Gain.SKYMINE)
    game.minerva_track, game.minerva_value, game.minerva_shares = _company_result(state, rules, Gain.MINERVA)
    best = 0
    for number in range(rules.players):
        seat, row = state.seats[number], players[number]
        row.cash = seat.coins
        row.astrogo = _holding(state, seat, Gain.ASTROGO)
        row.tawac = _holding(state, seat, Gain.TAWAC)
        row.skymine = _holding(state, seat, Gain.SKYMINE)
        row.minerva = _holding(state, seat, Gain.MINERVA)
        row.tank = rules.tank_coins[seat.helium]
        row.research = rules.research_coins[seat.uploaded]
        row.score = row.cash + row.astrogo + row.tawac + row.skymine + row.minerva + row.tank + row.research
        row.helium, row.screens, row.slots = seat.helium, seat.uploaded, bit_count(open_slots(rules, seat))
        row.cards_bought, row.outposts = seat.cards_bought, seat.outposts_placed
        best = max(best, row.score)
    for number in range(rules.players):
        players[number].wins = players[number].score == best


@kernel
def _about_to_be_used(state: State, rules: Rules, number: int) -> float:
    """Without this, a player who puts off an action would seem to lose by it."""
    seat, turn, rounds_left = state.seats[number], state.turn, rules.rounds - state.round
    units = scientists = tiles = plans = 0
    if state.phase == Phase.PLANNING:
        # Which cards are planned is secret, so slots count as units.
        units = 2 * min(bit_count(open_slots(rules, seat)), seat.hand_size + _filled(seat, 0, SLOTS))
        tiles = _filled(seat, SLOTS, PLACES)
    else:
        for category in range(Category.SCIENTISTS):
            units += seat.totals[category]
        scientists = seat.totals[Category.SCIENTISTS]
        spaces = seat.occupied if rounds_left else 0
        while spaces:
            tiles += rules.spaces[lowest_bit(spaces)].tile != NOTHING
            spaces &= spaces - 1
    if number == state.active and not state.over:
        is_spending = Phase.SPENDING <= state.phase <= Phase.RETURNING_OUTPOST and state.phase != Phase.TOLL
        units += (turn.units if is_spending else 0) + turn.points + bit_count(turn.entered)
        plans = turn.plans_taken - turn.plans_placed
    for screen in range(seat.uploaded + 1, rules.screens + 1):
        plans += seat.screens[screen] != NOTHING
    markers = 0 if seat.dropped_out else markers_left(rules, seat)
    worth = _PER_UNIT * units + _PER_SCIENTIST * scientists + _PER_MARKER * markers + _PER_TILE * tiles
    return worth + _PER_WAITING_PLAN * min(plans, 2 * (rounds_left + scientists))


@kernel
def _filled(seat: Seat, start: int, end: int) -> int:
    count = 0
    for place in range(start, end):
        count += seat.played[place] != NOTHING
    return count


@kernel
def standing(state: State, rules: Rules, number: int) -> float:
    """The score, plus what the rounds left should make of part-earned shares, lab progress, cards and slots."""
    seat = state.seats[number]
    rounds_left = rules.rounds - state.round + (0.0 if seat.dropped_out else 0.5)
    ahead = min(1.0, rounds_left / rules.rounds)
    smoothing = min(1.0, rounds_left)
    total = float(seat.coins)
    for company in range(COMPANIES):
        track, position = track_of(state, rules, company), seat.position[company]
        value = state.companies[company].value
        part_earned = position * track.shares[track.length] / track.length - track.shares[position]
        shares = seat.shares[company] + smoothing * part_earned
        total += shares * (value + _UNCOVERED * ahead * (rules.stations[company].all_icons - value))
    scored = rules.tank_coins[seat.helium] + rules.research_coins[seat.uploaded]
    pro_rata = seat.helium * rules.tank_coins[rules.tank_end] / rules.tank_end
    pro_rata += seat.uploaded * rules.research_coins[rules.screens] / rules.screens
    total += scored + smoothing * (pro_rata - scored)
    engine = _PER_PRINTED_COST * seat.printed_costs + _PER_SLOT * bit_count(open_slots(rules, seat))
    return total + engine * (rules.rounds - state.round) + _about_to_be_used(state, rules, number)
