"""Spending resources and coins: purchases, steps, tolls and sales."""

from sim.games.skymines.cards import cheapest_space, price_at
from sim.games.skymines.components import Rules
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import NOTHING, THRESHOLDS, Gain, Move, Phase, kind_of, subject_of
from sim.games.skymines.tracks import track_of
from sim.kernels import kernel
from sim.records import Array
from strategies.skymines.outlook import WORTHLESS, CardValues, Outlook, owning_worth
from strategies.skymines.params import Style


@kernel
def _last_steps_worth(state: State, rules: Rules, seat: Seat, outlook: Outlook, company: int, steps: int) -> float:
    """In the last round only shares that these steps reach count: the best return for each step taken."""
    track, position = track_of(state, rules, company), seat.position[company]
    best, threshold_coins = WORTHLESS, 0
    for end in range(position + 1, min(track.length, position + steps) + 1):
        tolls = track.tolls_paid[end] - track.tolls_paid[position]
        if tolls > seat.coins + threshold_coins:
            break
        for level in range(THRESHOLDS):
            threshold_coins += track.threshold_coins[level] if track.threshold_after[level] == end - 1 else 0
        shares = track.shares[end] - track.shares[position]
        best = max(best, (shares * outlook.price[company] + threshold_coins - tolls) / (end - position))
    return best


@kernel
def step_worth(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, company: int, steps: int
) -> float:
    if outlook.rounds_left == 0:
        return _last_steps_worth(state, rules, seat, outlook, company, steps) + 0.1 * outlook.gain[company]
    progress = seat.position[company] / track_of(state, rules, company).length
    return outlook.gain[company] * (1.0 + style.loyalty * progress)


@kernel
def choose_step(state: State, rules: Rules, seat: Seat, moves: Array, style: Style, outlook: Outlook) -> int:
    """Also answers a toll."""
    best, best_worth = moves[0], WORTHLESS
    for move in moves:
        kind, company = kind_of(move), subject_of(move)
        worth = 0.0 if kind == Move.STOP else -1.0
        if kind == Move.STEP or kind == Move.PAY_TOLL:
            steps = state.turn.units if kind == Move.STEP else state.turn.steps[company]
            worth = step_worth(state, rules, seat, style, outlook, company, steps)
        if worth > best_worth:
            best, best_worth = move, worth
    return best


@kernel
def choose_purchase(state: State, rules: Rules, seat: Seat, moves: Array, outlook: Outlook, values: CardValues) -> int:
    """The best bargain, or NOTHING if the coins or steps are worth more."""
    unit = outlook.gain[Gain.COINS] if state.phase == Phase.BUYING else outlook.gain[Gain.STEPS]
    best, best_worth = NOTHING, 0.0
    for move in moves:
        if kind_of(move) == Move.BUY:
            worth = owning_worth(state, rules, seat, outlook, values, subject_of(move))
            if worth > best_worth:
                worth -= unit * price_at(state, rules, seat, cheapest_space(state, rules, subject_of(move)))
                if worth > best_worth:
                    best, best_worth = move, worth
    return best


@kernel
def best_bargain(
    state: State, rules: Rules, seat: Seat, outlook: Outlook, values: CardValues, budget: int, unit: float
) -> float:
    """The most to be gained by a purchase with `budget` coins or resources, each worth `unit`."""
    best = 0.0
    for space in range(rules.display_size):
        if state.display[space] != NOTHING:
            price = price_at(state, rules, seat, space)
            if price <= budget:
                worth = owning_worth(state, rules, seat, outlook, values, state.display[space])
                best = max(best, worth - price * unit)
    return best


@kernel
def is_better_split(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, values: CardValues) -> bool:
    """Cards kept for a second action make a second purchase, and earn the permanent bonus again."""
    turn, step = state.turn, outlook.gain[Gain.STEPS]
    kept, bonus = seat.totals[turn.resource], seat.perks[turn.resource]
    together = now = later = 0.0
    for space in range(rules.display_size):
        if state.display[space] != NOTHING:
            price = price_at(state, rules, seat, space)
            if price <= turn.units + kept:
                bargain = owning_worth(state, rules, seat, outlook, values, state.display[space]) - price * step
                together = max(together, bargain)
                if price <= turn.units and bargain > now:
                    now, bargain = bargain, now
                if price <= kept + bonus:
                    later = max(later, bargain)
    return now + style.splitting * later + bonus * step > together


@kernel
def sale_worth(
    state: State, rules: Rules, seat: Seat, outlook: Outlook, values: CardValues, card: int, premium: int
) -> float:
    coins = (rules.cards[card].cost + premium) * outlook.gain[Gain.COINS]
    # Even a weak card fills a slot when the hand runs thin.
    return coins - owning_worth(state, rules, seat, outlook, values, card) - 0.5 * values.plays


@kernel
def choose_sale(state: State, rules: Rules, seat: Seat, moves: Array, outlook: Outlook, values: CardValues) -> int:
    best, best_worth = moves[0], WORTHLESS
    for move in moves:
        worth = 0.0
        if kind_of(move) == Move.SELL:
            worth = sale_worth(state, rules, seat, outlook, values, subject_of(move), state.turn.sale_premium)
        if worth > best_worth:
            best, best_worth = move, worth
    return best
