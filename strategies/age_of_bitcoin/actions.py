"""Choosing the action. Moves are weighed kind by kind, so that what they share is worked out once."""

import numpy as np

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.moves import Kind, detail_of, kind_of, move_of, slot_of
from sim.games.age_of_bitcoin.play.portfolio import (
    era_of,
    filled_spaces,
    investment_cost,
    learning_cost,
    machine_cost,
    sale_price,
)
from sim.games.age_of_bitcoin.state import EMPTY, MAX_COLUMNS, ROWS, Asset, Seat, State, room
from sim.language.kernels import kernel, lowest_bit
from sim.language.records import Array, Int64, Record
from strategies.age_of_bitcoin.lessons import Needs, best_lesson_worth, experience_worth, find_needs, step_worth
from strategies.age_of_bitcoin.outlook import Outlook, card_money, cash_worth
from strategies.age_of_bitcoin.patience import staying_worth
from strategies.age_of_bitcoin.ranking import LAST_RESORT, NOTHING, WORST, option_of, rank, worth_of
from strategies.age_of_bitcoin.shopping import card_in_last_space, last_space_loss, one_more_card
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.trading import (
    ANY_AMOUNT,
    best_purchase,
    best_sale,
    best_trade,
    bitcoin_given_up,
    crash_worth,
    full_storage_loss,
)
from strategies.age_of_bitcoin.units import clamp, points, quotient, weighted
from strategies.age_of_bitcoin.worth import further_worth, has_more_worth, machine_worth, payout, printed_worth, promise

# Each action in a round raises the bar for the next, so that no two players trade back and forth for ever.
_TIRING = points(0.02)

# The moves on offer fit one word: a bit for each kind, and for the two boards a bit for each slot.
_SLOTS = ROWS * MAX_COLUMNS
_FIRST_BIT = np.arange(len(Kind))
_FIRST_BIT[[Kind.BUY_INVESTMENT, Kind.LEARN]] = len(Kind), len(Kind) + _SLOTS


class Choice(Record):
    offers: Int64
    bar: Int64  # what an action has to be worth for its own sake
    waiting_bar: Int64  # and as a way to stay in the round
    best: Int64  # a `rank`


@kernel
def _is_offered(choice: Choice, kind: int) -> bool:
    return choice.offers >> kind & 1 != 0


@kernel
def _slots_offered(choice: Choice, kind: int) -> int:
    return choice.offers >> _FIRST_BIT[kind] & ((1 << _SLOTS) - 1)


@kernel
def choose_action(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, moves: Array) -> int:
    choice = Choice()
    for move in moves:
        choice.offers |= 1 << (_FIRST_BIT[kind_of(move)] + slot_of(move))
    choice.best = LAST_RESORT + rank(0, Kind.REST, True) if _is_offered(choice, Kind.REST) else WORST
    choice.bar = _TIRING * player.actions_taken
    choice.waiting_bar = choice.bar - staying_worth(state, rules, player, style, outlook)
    if style.pump > 0:
        choice.waiting_bar -= _pump_to_wait_for(state, rules, player, style, outlook)
    if player.actions_taken + 1 >= rules.action_cap:
        choice.waiting_bar = -NOTHING
    _weigh_trades(state, rules, player, style, outlook, choice)
    if _is_offered(choice, Kind.BUY_MACHINE):
        gain = machine_worth(rules, player, style, outlook) + cash_worth(player, outlook, -machine_cost(rules, player))
        _weigh(choice, Kind.BUY_MACHINE, gain + payout(state, rules, player, style, outlook, Kind.BUY_MACHINE))
    if _slots_offered(choice, Kind.LEARN):
        _weigh_learning(state, rules, player, style, outlook, choice)
    if _slots_offered(choice, Kind.BUY_INVESTMENT):
        _weigh_investments(state, rules, player, style, outlook, choice)
    # Until Era II a card earns its keep.
    if _is_offered(choice, Kind.SELL_INVESTMENT) and (era_of(state, rules) or choice.best == WORST):
        _weigh_sales(state, rules, player, style, outlook, choice, moves)
    return option_of(choice.best)


@kernel
def _weigh(choice: Choice, move: int, gain: int, priority: int = 0) -> None:
    """`priority` brings forward a move that is worth making for its own sake."""
    choice.best = max(choice.best, rank(gain + priority * (gain > choice.bar), move, gain > choice.waiting_bar))


@kernel
def _weigh_in_earnest(choice: Choice, move: int, gain: int, priority: int) -> None:
    """For a move that is never made just to wait."""
    choice.best = max(choice.best, rank(gain + priority, move, gain > choice.bar))


@kernel
def _topped_up(player: Seat, outlook: Outlook, gain: int, cost: int) -> tuple[int, int]:
    """The gain and the cost in cash of a card that takes Bitcoin as well, in whole tokens."""
    price = outlook.price[Asset.BITCOIN]
    tokens = min(player.held[Asset.BITCOIN], 1 + quotient(cost - player.cash - 1, price))
    return gain - bitcoin_given_up(player, outlook, tokens), clamp(cost - tokens * price, 0, player.cash)


@kernel
def _weigh_trades(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, choice: Choice) -> None:
    for asset in range(Asset.INVESTMENT):
        buy, sell = Kind.BUY_BITCOIN + 2 * asset, Kind.SELL_BITCOIN + 2 * asset
        if not _is_offered(choice, buy) | _is_offered(choice, sell):
            continue
        spite = crash_worth(state, rules, style, asset)
        risk = full_storage_loss(state, rules, player, style, outlook, asset)
        if _is_offered(choice, buy):
            gain = worth_of(best_purchase(state, rules, player, style, outlook, asset, risk, ANY_AMOUNT))
            priority = points(style.tokens_first + style.bitcoin_first * (asset == Asset.BITCOIN))
            gain += payout(state, rules, player, style, outlook, buy)
            _weigh(choice, buy, gain + spite, priority)
        if _is_offered(choice, sell):
            gain = worth_of(best_sale(state, rules, player, style, outlook, asset, risk, ANY_AMOUNT))
            gain += payout(state, rules, player, style, outlook, sell)
            _weigh(choice, sell, gain + spite, points(style.selling_first))


@kernel
def _pump_to_wait_for(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook) -> int:
    """A pump needs another action between its halves, which is worth a small loss."""
    if player.action != Asset.BITCOIN or not outlook.has_time:
        return 0
    best = 0
    for kind in (Kind.BUY_BITCOIN, Kind.SELL_BITCOIN):
        best = max(best, worth_of(best_trade(state, rules, player, style, outlook, kind, ANY_AMOUNT)))
    return weighted(0.5 * style.pump, best)


@kernel
def _weigh_learning(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, choice: Choice) -> None:
    slots, needs = _slots_offered(choice, Kind.LEARN), Needs()
    find_needs(state, rules, player, style, outlook, needs)
    each, priority = step_worth(rules, player, style, outlook), points(style.learning_first) * (outlook.later > 0)
    of_any = payout(state, rules, player, style, outlook, Kind.LEARN)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        index = state.learning.slots[slot]
        card = rules.learning[index]
        gain = best_lesson_worth(needs, card) + experience_worth(rules, player, style, outlook, card.experience, each)
        cost = learning_cost(state, rules, player, slot)
        if cost > player.cash:
            gain, cost = _topped_up(player, outlook, gain, cost)
        gain += of_any + cash_worth(player, outlook, -cost)
        # A rival may take the card, so the better it is, the less it can wait.
        _weigh(choice, move_of(Kind.LEARN, index, slot), gain, priority + weighted(style.urgency, gain))


@kernel
def _weigh_investments(
    state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, choice: Choice
) -> None:
    slots = _slots_offered(choice, Kind.BUY_INVESTMENT)
    of_any = crash_worth(state, rules, style, Asset.INVESTMENT)
    of_any += payout(state, rules, player, style, outlook, Kind.BUY_INVESTMENT)
    of_any += one_more_card(outlook, player.held[Asset.INVESTMENT])
    takes_last_space = lowest_bit(~filled_spaces(player)) == player.trust[Asset.INVESTMENT]
    of_any -= last_space_loss(state, rules, player, style, outlook) * takes_last_space
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        index, cost = state.investments.slots[slot], investment_cost(state, rules, player, slot)
        card = rules.cards[index]
        gain = of_any + printed_worth(outlook.rates, card) + promise(rules, outlook.rates, card)
        if has_more_worth(player, card):
            gain += further_worth(state, rules, player, style, outlook, index, False)
        if cost > player.cash:
            gain, cost = _topped_up(player, outlook, gain, cost)
        # This is what the money was kept for.
        gain += card_money(outlook, player.cash) - card_money(outlook, player.cash - cost)
        gain += cash_worth(player, outlook, -cost)
        _weigh_in_earnest(choice, move_of(Kind.BUY_INVESTMENT, index, slot), gain, weighted(style.urgency, gain))


@kernel
def _weigh_sales(
    state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, choice: Choice, moves: Array
) -> None:
    is_full, has_company = room(player, Asset.INVESTMENT) == 0, state.rested < rules.players - 1
    is_late, exposed = era_of(state, rules) > 0, card_in_last_space(player)
    relief = last_space_loss(state, rules, player, style, outlook) * (exposed != EMPTY)
    upgrade = points(style.investments * rules.typical_points + style.upgrade) - rules.typical_price * outlook.dollar
    placing = one_more_card(outlook, player.held[Asset.INVESTMENT] - 1)
    of_any = payout(state, rules, player, style, outlook, Kind.SELL_INVESTMENT)
    for move in moves:
        if kind_of(move) == Kind.SELL_INVESTMENT:
            index = detail_of(move)
            card, price = rules.cards[index], sale_price(state, rules, index, rules.sale_penalty)
            # A card of this era was bought to be kept.
            if (card.era == is_late) & (not card.has_drawback) & (choice.best != WORST):
                continue
            can_replace = (outlook.later > 0) | (has_company & (player.cash + price >= rules.typical_price))
            if can_replace & is_full & is_late:
                gain = price * outlook.dollar + upgrade
            else:
                gain = cash_worth(player, outlook, price) - placing
            gain += of_any + relief * (index == exposed) - printed_worth(outlook.rates, card)
            gain -= promise(rules, outlook.rates, card) >> (card.era != is_late)  # half, for a card of the era before
            # An ability without a drawback can only be a further reason to keep the card.
            if (rank(gain, move, gain > choice.waiting_bar) > choice.best) | card.has_drawback:
                if has_more_worth(player, card):
                    gain -= further_worth(state, rules, player, style, outlook, index, True)
                _weigh(choice, move, gain)
