"""Expansion: which company, which sectors and which columns."""

from typing import Annotated

from sim.games.skymines.components import Rules
from sim.games.skymines.expansion import entry_cost, frontier
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import COMPANIES, NOTHING, Category, Move, Perk, Phase, kind_of, subject_of
from sim.kernels import kernel, lowest_bit
from sim.records import Array, Record
from strategies.skymines.outlook import WORTHLESS, Outlook, outpost_worth, reward_worth
from strategies.skymines.params import Style


class _Stakes(Record):
    outpost: Annotated[Array, "f8", (COMPANIES,)]
    ousting: Annotated[Array, "f8", (COMPANIES,)]


@kernel
def _weigh_stakes(state: State, rules: Rules, style: Style, stakes: _Stakes) -> None:
    for company in range(COMPANIES):
        stakes.outpost[company] = outpost_worth(state, rules, style, company)
        stakes.ousting[company] = style.ousting * stakes.outpost[company]


@kernel
def _sector_worth(
    state: State, rules: Rules, seat: Seat, outlook: Outlook, stakes: _Stakes, company: int, sector: int
) -> float:
    worth = stakes.outpost[company] + reward_worth(state, seat, outlook, rules.sectors[sector].reward)
    return worth if state.owner[sector] == NOTHING else worth - stakes.ousting[state.owner[sector]]


@kernel
def choose_company(state: State, rules: Rules, seat: Seat, moves: Array, style: Style, outlook: Outlook) -> int:
    """Judge each company by its two best sectors for their energy, and by the outposts that it has left."""
    stakes = _Stakes()
    _weigh_stakes(state, rules, style, stakes)
    energy = seat.totals[Category.ENERGY] + seat.perks[Perk.ENERGY]
    best, best_worth = moves[0], WORTHLESS
    for move in moves:
        if kind_of(move) != Move.EXPAND:
            continue
        company = subject_of(move)
        holder = state.companies[company]
        first, second, first_cost, sectors = 0.0, 0.0, 0, frontier(holder)
        while sectors:
            cost = entry_cost(state, rules, holder, lowest_bit(sectors))
            if cost <= energy:
                rate = _sector_worth(state, rules, seat, outlook, stakes, company, lowest_bit(sectors)) / cost
                second = max(second, min(first, rate))
                if rate > first:
                    first, first_cost = rate, cost
            sectors &= sectors - 1
        worth = first * first_cost + 0.85 * second * min(energy - first_cost, 2 * (holder.in_station - 1))
        if worth > best_worth:
            best, best_worth = move, worth
    return best


@kernel
def choose_sector(state: State, rules: Rules, seat: Seat, moves: Array, style: Style, outlook: Outlook) -> int:
    stakes, turn = _Stakes(), state.turn
    _weigh_stakes(state, rules, style, stakes)
    holder = state.companies[turn.company]
    best, best_rate = moves[0], WORTHLESS
    for move in moves:
        rate = 0.0
        if kind_of(move) == Move.ENTER:
            cost = entry_cost(state, rules, holder, subject_of(move))
            rate = _sector_worth(state, rules, seat, outlook, stakes, turn.company, subject_of(move)) / cost
        if rate > best_rate:
            best, best_rate = move, rate
    return best


@kernel
def choose_column(state: State, rules: Rules, moves: Array, style: Style) -> int:
    """Raise the value of a company that the player leads in, and lower that of any other."""
    is_taking = state.phase == Phase.TAKING_OUTPOST
    company = state.turn.company if is_taking else state.turn.ousted
    holder, station = state.companies[company], rules.stations[company]
    favour = 1.0 if outpost_worth(state, rules, style, company) > 0 else -1.0
    best, best_worth = moves[0], WORTHLESS
    for move in moves:
        column = subject_of(move)
        top = holder.vacant[column]
        if is_taking:
            change, weight = 0.0, 1.0
            for place in range(top, station.length[column]):
                change += weight * station.icons[column, place]
                weight *= 0.6 if state.round < rules.rounds or place - top < state.turn.units // 2 else 0.1
        else:
            change = -station.icons[column, top - 1]
        if favour * change > best_worth:
            best, best_worth = move, favour * change
    return best
