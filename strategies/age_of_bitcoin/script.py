"""The script: take the move that adds the most expected final WP, and rest when none adds enough."""

from sim.games.age_of_bitcoin.actions import pending_cost
from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.market import bitcoin_proceeds
from sim.games.age_of_bitcoin.portfolio import era_of, investment_cost, learning_cost, machine_cost, sale_price
from sim.games.age_of_bitcoin.state import (
    LESSONS,
    Asset,
    Kind,
    Phase,
    Seat,
    State,
    detail_of,
    kind_of,
    move_of,
    room,
    slot_of,
)
from sim.kernels import kernel
from sim.records import Array
from sim.streams import Stream
from strategies.age_of_bitcoin.cards import experience_worth, investment_worth, lesson_worth, machine_worth
from strategies.age_of_bitcoin.outlook import Outlook, larger, look, majority, purse
from strategies.age_of_bitcoin.ranking import LAST_RESORT, NOTHING, WORST, option_of, rank
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.trading import (
    ANY_AMOUNT,
    Deal,
    cash_in_rate,
    crash_worth,
    plan_purchase,
    plan_sale,
)

# Each action in a round raises the bar for the next, so that no two players trade back and forth for ever.
_TIRING = 0.01


@kernel
def play(state: State, rules: Rules, moves: Array, style: Style, stream: Stream) -> int:
    seat, outlook = state.seats[state.active], Outlook()
    look(state, rules, seat, style, outlook)
    if state.phase == Phase.TURN:
        return _choose_action(state, rules, seat, style, outlook, moves)
    if state.phase == Phase.AMOUNT:
        amounts, deal = 0, Deal()
        for move in moves:
            amounts |= 1 << detail_of(move)
        _plan_trade(state, rules, seat, style, outlook, state.pending, amounts, deal)
        return move_of(Kind.AMOUNT, deal.tokens)
    best = WORST
    for option in range(len(moves)):
        best = max(best, rank(_step_worth(state, rules, seat, style, outlook, moves[option]), option, True))
    return moves[option_of(best)]


@kernel
def _choose_action(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, moves: Array) -> int:
    bar = style.least_gain + _TIRING * seat.actions_taken - _reason_to_stay(state, rules, seat, style, outlook)
    bar += purse(seat, outlook, seat.cash)
    may_go_on = seat.actions_taken + 1 < rules.action_cap
    may_sell = era_of(state, rules) > 0  # until then, a card earns its keep
    best, deal = WORST, Deal()
    for option in range(len(moves)):
        if moves[option] == Kind.REST:
            best = max(best, LAST_RESORT + rank(0.0, option, True))
            continue
        if kind_of(moves[option]) == Kind.SELL_INVESTMENT and not may_sell:
            best = max(best, rank(NOTHING, option, False))
            continue
        _appraise(state, rules, seat, style, outlook, moves[option], deal)
        gain = deal.gain + purse(seat, outlook, max(0, seat.cash - deal.cost))
        # Anything that beats keeping the cash is worth doing, but the best use of it comes first.
        is_wanted = may_go_on & (gain - deal.cost * outlook.spare_dollar > bar)
        best = max(best, rank(gain - deal.cost * outlook.dollar, option, is_wanted))
    return moves[option_of(best)]


@kernel
def _reason_to_stay(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook) -> float:
    """A pump needs another action between its two halves, which is worth a small loss."""
    if style.pump == 0 or seat.action != Asset.BITCOIN:
        return 0.0
    if state.rested == rules.players - 1 and state.actions_alone + 2 > rules.last_player_actions:
        return 0.0
    deal, best = Deal(), 0.0
    for kind in (Kind.BUY_BITCOIN, Kind.SELL_BITCOIN):
        _plan_trade(state, rules, seat, style, outlook, kind, ANY_AMOUNT, deal)
        best = max(best, deal.gain - deal.cost * outlook.dollar)
    return 0.5 * style.pump * best


@kernel
def _plan_trade(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, kind: int, amounts: int, deal: Deal
) -> None:
    asset = Asset.BITCOIN if kind <= Kind.SELL_BITCOIN else Asset.GOLD
    if kind == Kind.BUY_BITCOIN or kind == Kind.BUY_GOLD:
        plan_purchase(state, rules, seat, style, outlook, asset, amounts, deal)
    else:
        plan_sale(state, rules, seat, style, outlook, asset, amounts, deal)
    deal.gain += crash_worth(state, rules, style, asset)


@kernel
def _appraise(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, move: int, deal: Deal) -> None:
    kind, card = kind_of(move), detail_of(move)
    if kind <= Kind.SELL_GOLD:
        _plan_trade(state, rules, seat, style, outlook, kind, ANY_AMOUNT, deal)
        return
    if kind == Kind.BUY_INVESTMENT:
        deal.cost = investment_cost(state, rules, seat, slot_of(move))
        deal.gain = _purchase_worth(state, rules, seat, style, outlook, card)
    elif kind == Kind.LEARN:
        deal.cost = learning_cost(state, rules, seat, slot_of(move))
        deal.gain = _learning_worth(state, rules, seat, style, outlook, card)
    elif kind == Kind.BUY_MACHINE:
        deal.cost, deal.gain = machine_cost(rules, seat), machine_worth(state, rules, seat, style, outlook)
    else:
        deal.cost, deal.gain = 0, _sale_worth(state, rules, seat, style, outlook, card)
    if deal.cost > seat.cash:
        # The rest comes out of Bitcoin, in whole tokens.
        tokens = min(seat.held[Asset.BITCOIN], 1 + int((deal.cost - seat.cash - 1) / outlook.price[Asset.BITCOIN]))
        deal.gain -= _bitcoin_given_up(seat, outlook, tokens)
        deal.cost = max(0, deal.cost - int(tokens * outlook.price[Asset.BITCOIN]))


@kernel
def _bitcoin_given_up(seat: Seat, outlook: Outlook, tokens: int) -> float:
    held = seat.held[Asset.BITCOIN]
    placing = majority(outlook, Asset.BITCOIN, held) - majority(outlook, Asset.BITCOIN, held - tokens)
    return tokens * outlook.token[Asset.BITCOIN] + placing


@kernel
def _one_more_card(outlook: Outlook, held: int) -> float:
    return majority(outlook, Asset.INVESTMENT, held + 1) - majority(outlook, Asset.INVESTMENT, held)


@kernel
def _purchase_worth(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, card: int) -> float:
    worth = investment_worth(state, rules, seat, style, outlook, card, False)
    if outlook.later > 1:
        # An early card can be sold when its income has dried up.
        resale = (rules.cards[card].price - rules.sale_penalty) * rules.points_per_dollar
        worth += style.resale * larger(0.0, resale - rules.cards[card].points)
    return (
        worth
        + _one_more_card(outlook, seat.held[Asset.INVESTMENT])
        + crash_worth(state, rules, style, Asset.INVESTMENT)
    )


@kernel
def _sale_worth(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, card: int) -> float:
    price = sale_price(state, rules, card, rules.sale_penalty)
    worth = -investment_worth(state, rules, seat, style, outlook, card, True)
    has_time = outlook.later > 0 or (state.rested < rules.players - 1 and seat.cash + price >= rules.typical_price)
    if has_time and room(seat, Asset.INVESTMENT) == 0:
        better = style.investments * rules.typical_points - rules.typical_price * outlook.dollar
        return worth + price * outlook.dollar + better + style.upgrade
    worth += price * cash_in_rate(rules, seat, outlook, Asset.INVESTMENT)
    return worth - _one_more_card(outlook, seat.held[Asset.INVESTMENT] - 1)


@kernel
def _learning_worth(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, index: int) -> float:
    card, best = rules.learning[index], 0.0
    for lesson in range(LESSONS):
        best = larger(best, lesson_worth(state, rules, seat, style, outlook, lesson, card.lessons[lesson]))
    return best + experience_worth(rules, seat, style, outlook, card.experience)


@kernel
def _step_worth(state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, move: int) -> float:
    """Of a payment, a lesson or a forced sale."""
    detail = detail_of(move)
    if state.phase == Phase.PAYMENT:
        cash = max(0, pending_cost(state, rules) - bitcoin_proceeds(state.market, rules, detail))
        worth = purse(seat, outlook, seat.cash - cash) - cash * outlook.dollar
        return worth - _bitcoin_given_up(seat, outlook, detail)
    if state.phase == Phase.LESSON:
        lesson = kind_of(move) - Kind.BITCOIN_TRUST
        steps = rules.learning[state.learning.slots[state.slot]].lessons[lesson]
        # Between options that gain nothing, the most spaces are the best cover against a crash.
        return lesson_worth(state, rules, seat, style, outlook, lesson, steps) + 0.001 * steps
    price = sale_price(state, rules, detail, rules.forced_sale_penalty)
    return price * outlook.spare_dollar - investment_worth(state, rules, seat, style, outlook, detail, True)
