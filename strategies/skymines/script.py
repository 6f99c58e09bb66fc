"""The script: which adviser answers each question."""

from sim.games.skymines.components import Rules
from sim.games.skymines.moves import Move, kind_of, subject_of
from sim.games.skymines.state import NOTHING, Kind, Phase, Seat, State
from sim.language.kernels import kernel
from sim.language.records import Array
from sim.language.streams import Stream
from strategies.skymines import lab, mining, planning, rows, trading
from strategies.skymines.actions import choose_action
from strategies.skymines.outlook import Outlook, price_coins, price_lab, price_steps
from strategies.skymines.style import Style
from strategies.skymines.worth import CardValues, price_owning, price_plays


@kernel
def play(state: State, rules: Rules, moves: Array, style: Style, stream: Stream) -> int:
    """Each question prices only as much as it needs."""
    phase, player = state.phase, state.seats[state.active]
    if phase == Phase.ACTION:
        return choose_action(state, rules, player, moves, style)
    if phase == Phase.PLANNING:
        return planning.choose_plan(state, rules, player, moves, style)
    if phase == Phase.COLLECTING:
        return rows.choose_row(state, rules, player, moves)
    if phase == Phase.PLACING:
        return lab.choose_screen(state, rules, player, moves)
    if phase == Phase.TAKING_OUTPOST or phase == Phase.RETURNING_OUTPOST:
        return mining.choose_column(state, rules, moves, style)
    if phase == Phase.SETTING_ASIDE:
        return rows.weakest_card(rules, player, moves)
    outlook = Outlook()
    price_coins(state, rules, player, style, outlook)
    if phase == Phase.SPENDING or phase == Phase.TOLL or phase == Phase.BUYING or phase == Phase.SELLING:
        return _trade(state, rules, player, moves, style, outlook)
    if phase == Phase.UPLOADING:
        return lab.choose_upload(state, rules, player, moves, style, outlook)
    price_lab(state, rules, player, style, outlook)
    if phase == Phase.SPENDING_POINTS:
        return lab.choose_offer(state, rules, player, moves, style, outlook)
    return mining.choose_sector(state, rules, player, moves, style, outlook)


@kernel
def _trade(state: State, rules: Rules, player: Seat, moves: Array, style: Style, outlook: Outlook) -> int:
    is_shopping, another_card = state.phase == Phase.BUYING or state.phase == Phase.SELLING, NOTHING
    # A purchase is weighed once, before the first step.
    if state.turn.may_add:
        for move in moves:
            if kind_of(move) == Move.RESOURCES:
                if rules.cards[subject_of(move)].kind == Kind.BOOST:
                    return move
                another_card = move
            is_shopping |= (kind_of(move) == Move.BUY) | (kind_of(move) == Move.RESOURCES)
    price_steps(state, rules, player, style, outlook)
    if is_shopping:
        values = CardValues()
        price_lab(state, rules, player, style, outlook)
        price_plays(rules, player, style, outlook, values)
        price_owning(rules, player, style, outlook, values)
        if state.phase == Phase.SELLING:
            return trading.choose_sale(state, rules, player, moves, outlook, values)
        if another_card != NOTHING and not trading.is_better_split(state, rules, player, style, outlook, values):
            return another_card
        purchase = trading.choose_purchase(state, rules, player, moves, outlook, values)
        if purchase != NOTHING:
            return purchase
    return trading.choose_step(state, rules, player, moves, outlook)
