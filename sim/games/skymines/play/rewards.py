"""Rewards. Coins and helium arrive at once; what needs a decision waits in `state.turn`."""

from sim.games.common.amounts import amounts_like
from sim.games.skymines.components import Reward, Rules
from sim.games.skymines.state import CATEGORIES, COMPANIES, MAX_AMOUNT, Gain, Seat, State
from sim.language.kernels import announce, kernel

# Counters are the categories, then each company's deposits.
FIRST_DEPOSIT_COUNTER = CATEGORIES


@kernel
def _counted(state: State, player: Seat, counter: int) -> int:
    if counter < FIRST_DEPOSIT_COUNTER:
        return player.totals[counter]
    return state.companies[counter - FIRST_DEPOSIT_COUNTER].deposits


amount_of = amounts_like(_counted, MAX_AMOUNT)


@kernel
def gain(state: State, rules: Rules, player: Seat, what: int, amount: int) -> None:
    turn = state.turn
    if amount and what <= Gain.RESEARCH:
        announce("{:seat}: {:gain} +{}.", state.active, what, amount)
    if what == Gain.COINS:
        player.coins += amount
    elif what == Gain.HELIUM:
        steps = min(amount, rules.tank_end - player.helium)
        player.helium += steps
        player.coins += (amount - steps) * rules.overflow_coins
    elif what == Gain.RESEARCH:
        turn.points = min(MAX_AMOUNT, turn.points + amount)
    elif what < COMPANIES:
        turn.steps[what] = min(MAX_AMOUNT, turn.steps[what] + amount)
    elif what == Gain.STEPS:
        turn.free_steps = min(MAX_AMOUNT, turn.free_steps + amount)
    elif what == Gain.FIRST_PLAYER:
        announce("{:seat} becomes the next first player.", state.active)
        state.next_first_player = state.active
    elif what == Gain.BUY_CARD:
        announce("{:seat} may buy a card with coins.", state.active)
        turn.cash_purchase = True
    else:
        announce("{:seat} may sell a card for its printed cost plus {:#coin}.", state.active, amount)
        turn.sale, turn.sale_premium = True, amount


@kernel
def collect(state: State, rules: Rules, player: Seat, reward: Reward) -> None:
    for clause in range(reward.fixed_count):
        gain(state, rules, player, reward.what[clause], reward.amount[clause])
    for clause in range(reward.rest.count):
        effect = reward.rest.effects[clause]
        gain(state, rules, player, effect.what, amount_of(state, player, effect))
