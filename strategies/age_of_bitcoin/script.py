"""The script: take the move that adds the most expected final WP, and rest when none adds enough."""

from sim.games.age_of_bitcoin.components import Rules
from sim.games.age_of_bitcoin.moves import Kind, detail_of, kind_of, move_of
from sim.games.age_of_bitcoin.play.actions import pending_cost
from sim.games.age_of_bitcoin.play.market import bitcoin_proceeds
from sim.games.age_of_bitcoin.play.portfolio import sale_price
from sim.games.age_of_bitcoin.state import Asset, Phase, Seat, State, room
from sim.language.kernels import kernel
from sim.language.records import Array
from sim.language.streams import Stream
from strategies.age_of_bitcoin.actions import choose_action
from strategies.age_of_bitcoin.finish import best_finish
from strategies.age_of_bitcoin.forecast import value_tokens
from strategies.age_of_bitcoin.lessons import Needs, find_needs, lesson_worth
from strategies.age_of_bitcoin.outlook import Outlook, cash_worth, look, purse
from strategies.age_of_bitcoin.ranking import WORST, option_of, rank, worth_of
from strategies.age_of_bitcoin.shopping import wish
from strategies.age_of_bitcoin.style import Style
from strategies.age_of_bitcoin.trading import best_trade, bitcoin_given_up
from strategies.age_of_bitcoin.worth import find_rates, further_worth, printed_worth


@kernel
def play(state: State, rules: Rules, moves: Array, style: Style, stream: Stream) -> int:
    player, outlook = state.seats[state.active], Outlook()
    look(state, rules, player, style, outlook)
    if state.phase == Phase.LESSON:
        return _choose_lesson(state, rules, player, style, outlook, moves)
    if (outlook.later == 0) & (state.rested == rules.players - 1):
        finish = best_finish(state, rules, moves)
        if worth_of(finish) > 0 or not outlook.has_time:
            return option_of(finish)
    value_tokens(state, rules, style, outlook)
    find_rates(rules, style, outlook)
    if (state.phase <= Phase.AMOUNT) & (room(player, Asset.INVESTMENT) > 0):
        wish(rules, player, style, outlook)
    outlook.purse = purse(player, outlook, player.cash)
    if state.phase == Phase.TURN:
        return choose_action(state, rules, player, style, outlook, moves)
    if state.phase == Phase.AMOUNT:
        amounts = 0
        for move in moves:
            amounts |= 1 << detail_of(move)
        return move_of(Kind.AMOUNT, option_of(best_trade(state, rules, player, style, outlook, state.pending, amounts)))
    best = WORST
    for move in moves:
        if state.phase == Phase.PAYMENT:
            worth = _payment_worth(state, rules, player, outlook, detail_of(move))
        else:
            worth = _forced_sale_worth(state, rules, player, style, outlook, detail_of(move))
        best = max(best, rank(worth, move, True))
    return option_of(best)


@kernel
def _choose_lesson(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, moves: Array) -> int:
    card, needs = rules.learning[state.learning.slots[state.slot]], Needs()
    find_needs(state, rules, player, style, outlook, needs)
    best = WORST
    for move in moves:
        lesson = kind_of(move) - Kind.BITCOIN_TRUST
        # Between options that gain nothing, the most spaces are the best cover against a crash.
        best = max(best, rank(lesson_worth(needs, card, lesson) + card.lessons[lesson], move, True))
    return option_of(best)


@kernel
def _payment_worth(state: State, rules: Rules, player: Seat, outlook: Outlook, tokens: int) -> int:
    cash = max(0, pending_cost(state, rules) - bitcoin_proceeds(state.market, rules, tokens))
    return cash_worth(player, outlook, -cash) - bitcoin_given_up(player, outlook, tokens)


@kernel
def _forced_sale_worth(state: State, rules: Rules, player: Seat, style: Style, outlook: Outlook, card: int) -> int:
    loss = printed_worth(outlook.rates, rules.cards[card]) + further_worth(
        state, rules, player, style, outlook, card, True
    )
    return sale_price(state, rules, card, rules.forced_sale_penalty) * outlook.dollar - loss
