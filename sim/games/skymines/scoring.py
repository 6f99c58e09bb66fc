"""Final scoring, the recorded measures, and the mid-game standing."""

from typing import Any

from sim.game import GameRow, PlayerRow, measure
from sim.games.skymines.cards import open_slots
from sim.games.skymines.components import Rules
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import COMPANIES, Gain
from sim.games.skymines.tracks import track_of
from sim.kernels import bit_count, kernel
from sim.records import Int8, Int16

# For `standing`, in coins for each round still to play.
_PER_PRINTED_COST = 0.4
_PER_SLOT = 3.0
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
    return total + engine * (rules.rounds - state.round)
