"""What must hold between any two moves."""

from collections import Counter
from collections.abc import Iterator

from sim.games.skymines.components import Rules
from sim.games.skymines.play.redeal import held_by, undealt_plans
from sim.games.skymines.state import (
    CATEGORIES,
    COMPANIES,
    COMPANY_NAMES,
    LETTERS,
    NOTHING,
    PLACES,
    SLOTS,
    STACKS,
    Phase,
    Seat,
    State,
)


def _owned(player: Seat) -> list[int]:
    return held_by(player) + [
        card for row in range(SLOTS) for card in player.rows[row, : player.row_size[row]].tolist()
    ]


def audit(state: State, rules: Rules) -> Iterator[str]:
    yield from _audit_cards(state, rules)
    yield from _audit_plans(state, rules)
    for company in range(COMPANIES):
        yield from (f"{COMPANY_NAMES[company]}: {line}" for line in _audit_company(state, rules, company))
    for seat in range(rules.players):
        yield from (f"seat {seat + 1}: {line}" for line in _audit_seat(state, rules, state.seats[seat]))
    if sum(player.occupied for player in state.seats) != state.occupied:
        yield "a bonus space holds two markers"


def _audit_cards(state: State, rules: Rules) -> Iterator[str]:
    size = rules.letter_start[LETTERS]
    expected = Counter(rules.deck[:size].tolist())
    found = Counter(state.deck[state.deck_top : size].tolist())
    found.update(card for card in state.display[: rules.display_size].tolist() if card != NOTHING)
    found.update({card: count for card, count in enumerate(state.discarded.tolist()) if count})
    for seat in range(rules.players):
        expected.update(rules.start_cards[seat, : rules.start_count[seat]].tolist())
        found.update(_owned(state.seats[seat]))
    if state.stocked != sum(1 << space for space in range(rules.display_size) if state.display[space] != NOTHING):
        yield "the stocked spaces differ from the display"
    if found != expected:
        yield f"cards lost: {dict(expected - found)}; cards gained: {dict(found - expected)}"


def _audit_plans(state: State, rules: Rules) -> Iterator[str]:
    plans = [plan for stack in undealt_plans(state, rules) for plan in stack]
    plans += state.offers[: state.offer_count].tolist()
    plans += state.turn.plans[state.turn.plans_placed : state.turn.plans_taken].tolist()
    for player in state.seats[: rules.players]:
        plans += player.screens[: rules.screens + 1].tolist()
    printed = rules.stack_start[STACKS]
    if sum(plan >= 0 for plan in plans) + state.plans_gone != printed + rules.players:
        yield "a plan was lost or gained"
    if any(count > 1 and 0 <= plan < printed for plan, count in Counter(plans).items()):
        yield "a plan lies in two places"


def _audit_company(state: State, rules: Rules, company: int) -> Iterator[str]:
    holder, station = state.companies[company], rules.stations[company]
    sectors = [sector for sector, owner in enumerate(state.owner[: rules.sector_count].tolist()) if owner == company]
    if holder.held != sum(1 << sector for sector in sectors):
        yield "its sectors differ from the map"
    if holder.deposits != sum(rules.sectors[sector].deposits for sector in sectors):
        yield "its deposits differ from the map"
    untaken = state.phase == Phase.TAKING_OUTPOST and state.turn.company == company
    unreturned = state.phase in (Phase.TAKING_OUTPOST, Phase.RETURNING_OUTPOST) and state.turn.ousted == company
    on_map = len(sectors) - 1 - int(untaken) + int(unreturned)
    if on_map + holder.in_station + holder.lost != station.outposts:
        yield "an outpost was lost or gained"
    icons = 0
    for column in range(station.columns):
        printed = station.icons[column, : station.length[column]].tolist()
        icons += sum(printed[: holder.vacant[column]]) + printed[-1] * holder.last_vacant[column]
    if icons != holder.value:
        yield f"its share value is {holder.value}, but {icons} icons are uncovered"


def _audit_seat(state: State, rules: Rules, player: Seat) -> Iterator[str]:
    if player.coins < 0:
        yield f"has {player.coins} coins"
    if player.helium > rules.tank_end or NOTHING in player.screens[1 : player.uploaded + 1].tolist():
        yield "a lab marker is off its track"
    tracks = [rules.tracks[holder.track] for holder in state.companies]
    if any(position > track.length for position, track in zip(player.position, tracks, strict=True)):
        yield "a share marker is off its track"
    shares = [track.shares[position] for position, track in zip(player.position, tracks, strict=True)]
    for card in _owned(player):
        shares[rules.cards[card].company] += rules.cards[card].shares
    if shares != player.shares.tolist():
        yield "its shares differ from its markers and cards"
    surveyed = [rules.cards[card].surveys for card in _owned(player)]
    if player.surveyors.tolist() != [surveyed.count(company) for company in range(COMPANIES)]:
        yield "its surveyors differ from its cards"
    face_up = [rules.cards[player.played[place]] for place in range(PLACES) if player.face_up >> place & 1]
    if player.totals.tolist() != [sum(c.counts for c in face_up if c.category == n) for n in range(CATEGORIES)]:
        yield "its totals differ from its face-up cards"
