"""Rewards. Coins and helium arrive at once; what needs a decision waits in `state.turn`."""

from sim.games.skymines.components import Reward, Rules
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import CATEGORIES, COMPANIES, MAX_AMOUNT, Gain
from sim.language.kernels import announce, kernel
from sim.rules.effects import NONE, Effect, passes, scaled

# Counters are the categories, then each company's deposits.
FIRST_DEPOSIT_COUNTER = CATEGORIES


@kernel
def _counted(state: State, seat: Seat, counter: int) -> int:
    if counter < FIRST_DEPOSIT_COUNTER:
        return seat.totals[counter]
    return state.companies[counter - FIRST_DEPOSIT_COUNTER].deposits


@kernel
def amount_of(state: State, seat: Seat, effect: Effect) -> int:
    """What the clause would give the player now."""
    if effect.test != NONE and not passes(effect, _counted(state, seat, effect.test)):
        return 0
    if effect.per == NONE:
        return effect.amount
    return min(MAX_AMOUNT, scaled(effect, _counted(state, seat, effect.per)))


@kernel
def gain(state: State, rules: Rules, seat: Seat, what: int, amount: int) -> None:
    turn = state.turn
    announce("gain", state.active, what, amount)
    if what == Gain.COINS:
        seat.coins += amount
    elif what == Gain.HELIUM:
        steps = min(amount, rules.tank_end - seat.helium)
        seat.helium += steps
        seat.coins += (amount - steps) * rules.overflow_coins
    elif what == Gain.RESEARCH:
        turn.points = min(MAX_AMOUNT, turn.points + amount)
    elif what < COMPANIES:
        turn.steps[what] = min(MAX_AMOUNT, turn.steps[what] + amount)
    elif what == Gain.STEPS:
        turn.free_steps = min(MAX_AMOUNT, turn.free_steps + amount)
    elif what == Gain.FIRST_PLAYER:
        state.next_first_player = state.active
    elif what == Gain.BUY_CARD:
        turn.cash_purchase = True
    else:
        turn.sale, turn.sale_premium = True, amount


@kernel
def collect(state: State, rules: Rules, seat: Seat, reward: Reward) -> None:
    for clause in range(reward.fixed_count):
        gain(state, rules, seat, reward.what[clause], reward.amount[clause])
    for clause in range(reward.rest.count):
        effect = reward.rest.effects[clause]
        gain(state, rules, seat, effect.what, amount_of(state, seat, effect))
