"""Spending resources and coins: purchases, steps, tolls and sales."""

from sim.games.skymines.components import Rules
from sim.games.skymines.moves import Move, kind_of, move_of, subject_of
from sim.games.skymines.play.piles import affordable, price_at
from sim.games.skymines.play.tracks import track_of
from sim.games.skymines.state import NOTHING, RESOURCES, THRESHOLDS, Gain, Phase, Seat, State
from sim.language.kernels import kernel, lowest_bit
from sim.language.records import Array
from strategies.skymines.outlook import WORTHLESS, Outlook
from strategies.skymines.style import Style
from strategies.skymines.worth import CardValues, owning_worth

_FILLER = 1.5  # coins for each unit and play


@kernel
def _last_steps_worth(state: State, rules: Rules, player: Seat, outlook: Outlook, company: int, steps: int) -> float:
    """In the last round only shares that these steps reach count: the best return for each step taken."""
    track, position = track_of(state, rules, company), player.position[company]
    best, end, last = 0.0, int(position), min(track.length, position + steps)
    while track.to_share[end] and end + track.to_share[end] <= last:
        end += track.to_share[end]
        coins = track.tolls_paid[position] - track.tolls_paid[end]
        for level in range(THRESHOLDS):
            after = track.threshold_after[level]
            coins += track.threshold_coins[level] * ((position <= after) & (after < end))
        if player.coins + coins < 0:
            break
        shares = track.shares[end] - track.shares[position]
        best = max(best, (shares * outlook.price[company] + coins) / (end - position))
    if best > 0:
        return best
    passes = (position == track.threshold_after[0]) | (position == track.threshold_after[1])
    return float(passes - track.toll[position])


@kernel
def choose_step(state: State, rules: Rules, player: Seat, moves: Array, outlook: Outlook) -> int:
    """Also answers a toll."""
    later = 0  # steps that the face-up resources will bring
    for resource in range(RESOURCES):
        later += player.totals[resource]
    best, best_worth = moves[0], WORTHLESS
    for move in moves:
        kind, company = kind_of(move), subject_of(move)
        worth = 0.0 if kind == Move.STOP else -1.0
        if kind == Move.STEP or kind == Move.PAY_TOLL:
            worth = outlook.gain[company]
            if outlook.rounds_left == 0:
                steps = state.turn.units if kind == Move.STEP else state.turn.steps[company]
                worth = 0.1 * worth + _last_steps_worth(state, rules, player, outlook, company, steps + later)
        if worth > best_worth:
            best, best_worth = move, worth
    return best


@kernel
def _is_among(wanted: int, moves: Array) -> bool:
    found = False
    for move in moves:
        found |= move == wanted
    return found


@kernel
def choose_purchase(
    state: State, rules: Rules, player: Seat, moves: Array, outlook: Outlook, values: CardValues
) -> int:
    """The best bargain, or NOTHING if the coins or steps are worth more."""
    with_coins = state.phase == Phase.BUYING
    unit = outlook.gain[Gain.COINS] if with_coins else outlook.gain[Gain.STEPS]
    spaces = affordable(state, player, player.coins if with_coins else state.turn.units)
    best, best_worth = NOTHING, 0.0
    while spaces:
        space = lowest_bit(spaces)
        card = state.display[space]
        worth = owning_worth(state, rules, player, outlook, values, card) - unit * price_at(state, rules, player, space)
        if worth > best_worth and _is_among(move_of(Move.BUY, card), moves):
            best, best_worth = move_of(Move.BUY, card), worth
        spaces &= spaces - 1
    return best


@kernel
def best_bargain(state: State, rules: Rules, player: Seat, outlook: Outlook, values: CardValues, coins: int) -> float:
    """The most to be gained by a purchase with these coins."""
    best, spaces = 0.0, affordable(state, player, coins)
    while spaces:
        space = lowest_bit(spaces)
        worth = owning_worth(state, rules, player, outlook, values, state.display[space])
        best = max(best, worth - outlook.gain[Gain.COINS] * price_at(state, rules, player, space))
        spaces &= spaces - 1
    return best


@kernel
def is_better_split(
    state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, values: CardValues
) -> bool:
    """Cards kept for a second action make a second purchase, and earn the permanent bonus again."""
    turn, step = state.turn, outlook.gain[Gain.STEPS]
    kept, bonus = player.totals[turn.resource], player.perks[turn.resource]
    together = now = later = 0.0
    spaces = affordable(state, player, turn.units + kept)
    while spaces:
        space = lowest_bit(spaces)
        price = price_at(state, rules, player, space)
        bargain = owning_worth(state, rules, player, outlook, values, state.display[space]) - price * step
        together = max(together, bargain)
        if price <= turn.units and bargain > now:
            now, bargain = bargain, now
        later = max(later, bargain * (price <= kept + bonus))
        spaces &= spaces - 1
    return now + style.splitting * later + bonus * step > together


@kernel
def _sale_worth(
    state: State, rules: Rules, player: Seat, outlook: Outlook, values: CardValues, card: int, premium: int
) -> float:
    coins = (rules.cards[card].cost + premium) * outlook.gain[Gain.COINS]
    # Even a weak card fills a slot when the hand runs thin.
    filler = _FILLER * values.plays * rules.cards[card].counts
    return coins - owning_worth(state, rules, player, outlook, values, card) - filler


@kernel
def best_sale(state: State, rules: Rules, player: Seat, outlook: Outlook, values: CardValues, premium: int) -> float:
    best = 0.0
    for place in range(player.hand_size):
        best = max(best, _sale_worth(state, rules, player, outlook, values, player.hand[place], premium))
    return best


@kernel
def choose_sale(state: State, rules: Rules, player: Seat, moves: Array, outlook: Outlook, values: CardValues) -> int:
    best, best_worth = moves[0], WORTHLESS
    for move in moves:
        worth = 0.0
        if kind_of(move) == Move.SELL:
            worth = _sale_worth(state, rules, player, outlook, values, subject_of(move), state.turn.sale_premium)
        if worth > best_worth:
            best, best_worth = move, worth
    return best
