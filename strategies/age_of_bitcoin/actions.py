"""Choosing the action. Moves are weighed kind by kind, so that what they share is worked out once."""

import numpy as np

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.moves import is_open
from sim.games.age_of_bitcoin.portfolio import era_of, investment_cost, learning_cost, machine_cost, sale_price
from sim.games.age_of_bitcoin.state import (
    MAX_COLUMNS,
    ROWS,
    Asset,
    Kind,
    Seat,
    State,
    detail_of,
    kind_of,
    move_of,
    room,
    slot_of,
)
from sim.kernels import kernel, lowest_bit
from sim.records import Array, Int64, Record
from strategies.age_of_bitcoin.cards import further_worth, has_more_worth, machine_worth, printed_worth
from strategies.age_of_bitcoin.lessons import Needs, best_lesson_worth, experience_worth, find_needs, step_worth
from strategies.age_of_bitcoin.outlook import Outlook, majority, purse
from strategies.age_of_bitcoin.ranking import LAST_RESORT, NOTHING, WORST, option_of, rank
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.trading import (
    ANY_AMOUNT,
    Deal,
    bitcoin_given_up,
    cash_in_rate,
    crash_worth,
    full_storage_loss,
    guess_purchase,
    guess_sale,
    plan_trade,
    proceeds_worth,
)
from strategies.age_of_bitcoin.units import POINT, clamp, points, quotient, weighted

# Each action in a round raises the bar for the next, so that no two players trade back and forth for ever.
_TIRING = points(0.01)
# For the same reason, a player stalls only for so many actions in a round.
_PATIENT_ACTIONS = 8
_LAST_ROUND_HASTE = 0.3  # the share of `tokens_first` that is left when cash has no later use

# The moves on offer fit one word: a bit for each kind, and for the two boards a bit for each slot.
_SLOTS = ROWS * MAX_COLUMNS
_FIRST_BIT = np.arange(len(Kind))
_FIRST_BIT[[Kind.BUY_INVESTMENT, Kind.LEARN]] = len(Kind), len(Kind) + _SLOTS


class Choice(Record):
    offers: Int64
    bar: Int64  # what an action has to be worth
    best: Int64  # a `rank`


@kernel
def _is_offered(choice: Choice, kind: int) -> bool:
    return choice.offers >> kind & 1 != 0


@kernel
def _slots_offered(choice: Choice, kind: int) -> int:
    return choice.offers >> _FIRST_BIT[kind] & ((1 << _SLOTS) - 1)


@kernel
def choose_action(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, moves: Array) -> int:
    choice = Choice()
    for move in moves:
        choice.offers |= 1 << (_FIRST_BIT[kind_of(move)] + slot_of(move))
    choice.best = LAST_RESORT + rank(0, Kind.REST, True) if _is_offered(choice, Kind.REST) else WORST
    choice.bar = points(style.least_gain) + _TIRING * seat.actions_taken + outlook.purse
    choice.bar -= _staying_worth(state, rules, seat, style, outlook)
    if seat.actions_taken + 1 >= rules.action_cap:
        choice.bar = -NOTHING
    if style.pump > 0:
        _weigh_pumping(state, rules, seat, style, outlook, choice)
    _weigh_trades(state, rules, seat, style, outlook, choice)
    if _is_offered(choice, Kind.BUY_MACHINE):
        gain = machine_worth(rules, seat, style, outlook)
        _weigh(seat, outlook, choice, Kind.BUY_MACHINE, gain, machine_cost(rules, seat))
    if _slots_offered(choice, Kind.LEARN):
        _weigh_learning(state, rules, seat, style, outlook, choice)
    if _slots_offered(choice, Kind.BUY_INVESTMENT):
        _weigh_investments(state, rules, seat, style, outlook, choice)
    # Until Era II, a card earns its keep.
    if (era_of(state, rules) > 0 or choice.best == WORST) and _is_offered(choice, Kind.SELL_INVESTMENT):
        _weigh_sales(state, rules, seat, style, outlook, choice, moves)
    return option_of(choice.best)


@kernel
def _is_last_action(state: State, rules: Rules) -> bool:
    return (state.rested == rules.players - 1) & (state.actions_alone + 2 > rules.last_player_actions)


@kernel
def _staying_worth(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook) -> int:
    """Resting ends the round, so a small loss is worth taking while there is money left for a card."""
    means = seat.cash
    for asset in range(Asset.INVESTMENT):
        means += seat.held[asset] * outlook.price[asset]
    # Cards of Era I cost about half as much.
    could_buy = (room(seat, Asset.INVESTMENT) > 0) & (means * (2 - era_of(state, rules)) >= rules.typical_price)
    is_barred = not is_open(state, rules, seat, Asset.INVESTMENT)
    worth = points(style.patience) * (could_buy & is_barred) + points(style.lingering) * (
        seat.cash > rules.typical_price
    )
    return worth * ((seat.actions_taken < _PATIENT_ACTIONS) & (not _is_last_action(state, rules)))


@kernel
def _weigh(seat: Seat, outlook: Outlook, choice: Choice, move: int, gain: int, cost: int, priority: int = 0) -> None:
    """Anything that beats keeping the cash is worth doing, but the best use of it comes first.

    `priority` brings a move forward without making it any more worth doing.
    """
    gain += purse(seat, outlook, seat.cash - cost)
    is_wanted = gain - cost * outlook.spare_dollar > choice.bar
    choice.best = max(choice.best, rank(gain - cost * outlook.dollar + priority, move, is_wanted))


@kernel
def _weigh_sale(outlook: Outlook, choice: Choice, move: int, gain: int) -> None:
    """`_weigh` for a move that costs nothing."""
    gain += outlook.purse
    choice.best = max(choice.best, rank(gain, move, gain > choice.bar))


@kernel
def _topped_up(seat: Seat, outlook: Outlook, gain: int, cost: int) -> tuple[int, int]:
    """The gain and the cost in cash of a card that takes Bitcoin as well, in whole tokens."""
    price = outlook.price[Asset.BITCOIN]
    tokens = min(seat.held[Asset.BITCOIN], 1 + quotient(cost - seat.cash - 1, price))
    return gain - bitcoin_given_up(seat, outlook, tokens), clamp(cost - tokens * price, 0, seat.cash)


@kernel
def _weigh_trades(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, choice: Choice) -> None:
    priority = points(style.tokens_first if outlook.later else _LAST_ROUND_HASTE * style.tokens_first)
    for asset in range(Asset.GOLD if style.pump > 0 else Asset.BITCOIN, Asset.INVESTMENT):
        buy, sell = Kind.BUY_BITCOIN + 2 * asset, Kind.SELL_BITCOIN + 2 * asset
        if not _is_offered(choice, buy) | _is_offered(choice, sell):
            continue
        spite, exposure = (
            crash_worth(state, rules, style, asset),
            full_storage_loss(state, rules, seat, style, outlook, asset),
        )
        if _is_offered(choice, buy):
            gain, cost = guess_purchase(state, rules, seat, outlook, asset, exposure)
            _weigh(seat, outlook, choice, buy, gain + spite, cost, priority)
        if _is_offered(choice, sell):
            _weigh_sale(outlook, choice, sell, guess_sale(state, rules, seat, outlook, asset, exposure) + spite)


@kernel
def _weigh_pumping(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, choice: Choice) -> None:
    """A pump pays only at certain amounts. It needs another action between its halves, which is worth a small loss."""
    is_waiting = seat.action == Asset.BITCOIN and not _is_last_action(state, rules)
    deal, waiting_for = Deal(), 0
    for kind in (Kind.BUY_BITCOIN, Kind.SELL_BITCOIN):
        if is_waiting or _is_offered(choice, kind):
            plan_trade(state, rules, seat, style, outlook, kind, ANY_AMOUNT, deal)
            gain = deal.gain + crash_worth(state, rules, style, Asset.BITCOIN)
            if is_waiting:
                waiting_for = max(waiting_for, gain - deal.cost * outlook.dollar)
            else:
                _weigh(seat, outlook, choice, kind, gain, deal.cost)
    choice.bar -= weighted(0.5 * style.pump, waiting_for)


@kernel
def _weigh_learning(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, choice: Choice) -> None:
    slots, needs = _slots_offered(choice, Kind.LEARN), Needs()
    find_needs(state, rules, seat, style, outlook, needs)
    each = step_worth(rules, seat, style, outlook)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        index = state.learning.slots[slot]
        card = rules.learning[index]
        gain = best_lesson_worth(needs, card) + experience_worth(rules, seat, style, outlook, card.experience, each)
        cost = learning_cost(state, rules, seat, slot)
        if cost > seat.cash:
            gain, cost = _topped_up(seat, outlook, gain, cost)
        _weigh(seat, outlook, choice, move_of(Kind.LEARN, index, slot), gain, cost)


@kernel
def _one_more_card(outlook: Outlook, held: int) -> int:
    return majority(outlook, Asset.INVESTMENT, held + 1) - majority(outlook, Asset.INVESTMENT, held)


@kernel
def _weigh_investments(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, choice: Choice) -> None:
    slots = _slots_offered(choice, Kind.BUY_INVESTMENT)
    of_any = _one_more_card(outlook, seat.held[Asset.INVESTMENT]) + crash_worth(state, rules, style, Asset.INVESTMENT)
    # An early card can be sold when its income has dried up.
    resale, dollar = style.resale * (outlook.later > 1), points(rules.points_per_dollar)
    # Tokens can wait for a later round, but the income of an early card cannot.
    head_start = points(style.head_start) * (outlook.later > 1)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        index = state.investments.slots[slot]
        card = rules.cards[index]
        gain = of_any + printed_worth(style, outlook, card)
        gain += head_start * (card.points + card.income + card.ability.count > 0)
        gain += weighted(resale, max(0, (card.price - rules.sale_penalty) * dollar - POINT * card.points))
        if has_more_worth(seat, card):
            gain += further_worth(state, rules, seat, style, outlook, index, False)
        cost = investment_cost(state, rules, seat, slot)
        if cost > seat.cash:
            gain, cost = _topped_up(seat, outlook, gain, cost)
        _weigh(seat, outlook, choice, move_of(Kind.BUY_INVESTMENT, index, slot), gain, cost)


@kernel
def _weigh_sales(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, choice: Choice, moves: Array
) -> None:
    is_full, has_company = room(seat, Asset.INVESTMENT) == 0, state.rested < rules.players - 1
    upgrade = points(style.investments * rules.typical_points + style.upgrade) - rules.typical_price * outlook.dollar
    rate = cash_in_rate(seat, outlook, Asset.INVESTMENT)
    placing = _one_more_card(outlook, seat.held[Asset.INVESTMENT] - 1)
    for move in moves:
        if kind_of(move) == Kind.SELL_INVESTMENT:
            index = detail_of(move)
            card, price = rules.cards[index], sale_price(state, rules, index, rules.sale_penalty)
            has_time = (outlook.later > 0) | (has_company & (seat.cash + price >= rules.typical_price))
            if has_time & is_full:
                gain = price * outlook.dollar + upgrade
            else:
                gain = proceeds_worth(seat, outlook, price, rate) - placing
            gain -= printed_worth(style, outlook, card)
            # An ability without a drawback can only be a further reason to keep the card.
            could_win = rank(gain + outlook.purse, move, gain + outlook.purse > choice.bar) > choice.best
            if could_win | card.has_drawback:
                if has_more_worth(seat, card):
                    gain -= further_worth(state, rules, seat, style, outlook, index, True)
                _weigh_sale(outlook, choice, move, gain)
