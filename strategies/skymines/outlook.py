"""What things are worth to the active player, in coins of the final score."""

from typing import Annotated

from sim.games.skymines.components import Reward, Rules, Track
from sim.games.skymines.play.rewards import amount_of
from sim.games.skymines.play.tracks import track_of
from sim.games.skymines.state import COMPANIES, FIXED_CLAUSES, GAINS, NOTHING, Gain, Seat, State
from sim.language.kernels import kernel
from sim.language.records import Array, Record
from strategies.skymines.style import Style

WORTHLESS = -1e9
_ENOUGH_CASH = 10
_RULE_OF_THUMB = 0.2  # its part in the worth of a free step, which the best track alone overstates
_SPACE_AS_BONUS = 0.2  # an extra space only betters one that the marker could have had anyway
_BEHIND_TOLL = 0.3  # part of a step's worth that is left while its toll is too dear
_LAST_HELIUM = 4  # that the last round may still bring
_BEST_PACE = 4.8  # screens in a round
_PLANS_IN_FULL_DEMAND = 4.5


class Outlook(Record):
    rounds_left: int  # after this one
    ahead: float  # the same, as a part of the game
    price: Annotated[Array, "f8", (COMPANIES,)]  # of a share, at the end
    gain: Annotated[Array, "f8", (GAINS,)]  # one unit of each
    screen: float
    wanted_plans: float  # more than already wait on the screens


@kernel
def price_coins(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook) -> None:
    """Comes before all other pricing. Steps get a rule of thumb, which `price_steps` replaces."""
    outlook.rounds_left = rules.rounds - state.round
    outlook.ahead = outlook.rounds_left / rules.rounds
    shortage = max(0, _ENOUGH_CASH - player.coins) * (outlook.rounds_left > 0)
    outlook.gain[Gain.COINS] = 1.0 + style.thrift * shortage * (1 / _ENOUGH_CASH)
    for what in range(Gain.STEPS + 1):
        outlook.gain[what] = style.shares * style.step


@kernel
def price_shares(state: State, style: Style, outlook: Outlook) -> None:
    """Players back the companies that are worth most, and expand those that they back."""
    growth = style.shares * (1.0 + style.momentum * outlook.ahead)
    for company in range(COMPANIES):
        outlook.price[company] = growth * state.companies[company].value


@kernel
def price_steps(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook) -> None:
    """Fill in the worth of shares, and of a step on each track."""
    price_shares(state, style, outlook)
    best = 0.0
    for company in range(COMPANIES):
        track, position = track_of(state, rules, company), player.position[company]
        worth = _step_worth(track, position, style, outlook.rounds_left, outlook.price[company])
        outlook.gain[company] = worth * (1.0 if track.toll[position] <= player.coins else _BEHIND_TOLL)
        best = max(best, outlook.gain[company])
    outlook.gain[Gain.STEPS] = best + _RULE_OF_THUMB * (outlook.gain[Gain.STEPS] - best)


@kernel
def _step_worth(track: Track, position: int, style: Style, rounds_left: int, price: float) -> float:
    """Its part of the shares ahead, and of the next threshold, which so pulls harder as it comes near."""
    # Even a share of no value may gain some.
    worth = price * track.shares_per_step[position] + 0.01
    if position > track.threshold_after[1]:
        return worth
    level = int(position > track.threshold_after[0])
    upgrade = track.upgrades[level]
    bonus = style.resource_bonus * upgrade.resources + style.discount_bonus * upgrade.discount
    bonus += style.track_bonus * (upgrade.other_perks + _SPACE_AS_BONUS * upgrade.spaces)
    return worth + (track.threshold_coins[level] + bonus * rounds_left) / (track.threshold_after[level] + 1 - position)


@kernel
def _helium_worth(rules: Rules, player: Seat, style: Style, outlook: Outlook) -> float:
    room = rules.tank_end - player.helium
    if room == 0:
        return float(rules.overflow_coins)
    mean = (rules.tank_coins[rules.tank_end] - rules.tank_coins[player.helium]) / room
    if outlook.rounds_left:
        return style.helium * mean * (1.0 + style.ripening * (0.5 - outlook.ahead))
    nearest = 0.0
    for helium in range(1, min(room, _LAST_HELIUM) + 1):
        nearest = max(
            nearest, (rules.tank_coins[player.helium + helium] - rules.tank_coins[player.helium]) / (helium + 1)
        )
    return mean + nearest


@kernel
def price_lab(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook) -> None:
    """Fill in the worth of helium and research."""
    outlook.gain[Gain.HELIUM] = _helium_worth(rules, player, style, outlook)
    room = rules.screens - player.uploaded
    if room:
        mean = (rules.research_coins[rules.screens] - rules.research_coins[player.uploaded]) / room
        # A player who may well reach the last screen anyway gains less by hurrying.
        spare_time = max(0.0, 1.0 - room / (_BEST_PACE * outlook.rounds_left + 1.0))
        outlook.screen = style.research * mean * (1.0 - style.slack * spare_time)
        outlook.screen += style.slot * outlook.ahead * (player.uploaded < rules.research_slot_at)
        outlook.wanted_plans = min(room, outlook.rounds_left * style.pace) - plans_waiting(state, rules, player)
    in_demand = max(0.0, min(1.0, outlook.wanted_plans * (1 / _PLANS_IN_FULL_DEMAND)))
    outlook.gain[Gain.RESEARCH] = (
        rules.point_coins * outlook.gain[Gain.COINS] + style.plans * in_demand * outlook.screen
    )


@kernel
def plans_waiting(state: State, rules: Rules, player: Seat) -> int:
    screen = player.uploaded
    while screen < rules.screens and player.screens[screen + 1] != NOTHING:
        screen += 1
    return screen - player.uploaded + state.turn.plans_taken - state.turn.plans_placed


@kernel
def fixed_worth(outlook: Outlook, reward: Reward) -> float:
    worth = outlook.gain[reward.what[0]] * reward.amount[0]
    for clause in range(1, FIXED_CLAUSES):
        worth += outlook.gain[reward.what[clause]] * reward.amount[clause]
    return worth


@kernel
def rest_worth(state: State, player: Seat, outlook: Outlook, reward: Reward) -> float:
    """Few rewards have a rest. The hottest loops test for one themselves, which keeps this code out of them."""
    worth = 0.0
    for clause in range(reward.rest.count):
        effect = reward.rest.effects[clause]
        worth += outlook.gain[effect.what] * amount_of(state, player, effect)
    return worth


@kernel
def reward_worth(state: State, player: Seat, outlook: Outlook, reward: Reward) -> float:
    worth = fixed_worth(outlook, reward)
    return worth + rest_worth(state, player, outlook, reward) if reward.rest.count else worth
