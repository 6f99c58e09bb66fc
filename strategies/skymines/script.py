"""The script: the choice of action, and which adviser answers each other question."""

from sim.games.skymines.components import Rules, Space
from sim.games.skymines.markers import markers_left
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import NOTHING, Category, Gain, Kind, Move, Phase, kind_of, subject_of
from sim.kernels import kernel
from sim.records import Array
from sim.streams import Stream
from strategies.skymines import forecast, lab, mining, planning, rows, trading
from strategies.skymines.outlook import (
    WORTHLESS,
    CardValues,
    Outlook,
    card_worth,
    note_needs,
    price_cards,
    price_coins,
    price_lab,
    price_shares,
    reward_worth,
)
from strategies.skymines.params import Style

_BEFORE_ANY_PILE = 1000


@kernel
def script(state: State, rules: Rules, moves: Array, style: Style, stream: Stream) -> int:
    """Each question prices only as much as it needs."""
    phase, seat, outlook = state.phase, state.seats[state.active], Outlook()
    if phase == Phase.TAKING_OUTPOST or phase == Phase.RETURNING_OUTPOST:
        return mining.choose_column(state, rules, moves, style)
    if phase == Phase.PLACING:
        return lab.choose_screen(state, rules, seat, moves)
    if phase == Phase.COLLECTING:
        return rows.choose_row(state, rules, seat, moves)
    if phase == Phase.PLANNING and planning.is_whole_hand_played(state, rules, seat, moves[0]):
        return moves[0]
    kinds, another_card = 0, NOTHING
    for move in moves:
        if kind_of(move) == Move.RESOURCES and phase == Phase.SPENDING:
            if rules.cards[subject_of(move)].kind == Kind.BOOST:
                return move
            another_card = move
        kinds |= 1 << kind_of(move)
    action, has_markers = NOTHING, kinds >> Move.MARKER & 1 != 0
    if phase == Phase.ACTION:
        action = _next_card_action(rules, seat, moves, style)
        if not has_markers and kind_of(action) != Move.EXPAND and kind_of(action) != Move.DROP_OUT:
            return action
    if phase == Phase.UPLOADING and not kinds >> Move.FLIP & 1:
        return lab.furthest_upload(moves)
    # A purchase is weighed once, before the first step.
    is_shopping = state.turn.may_add and (kinds >> Move.BUY & 1 != 0 or another_card != NOTHING)
    price_coins(state, rules, seat, style, outlook)
    if phase == Phase.TOLL or (phase == Phase.SPENDING and not is_shopping):
        price_shares(state, rules, seat, style, outlook)
        return trading.choose_step(state, rules, seat, moves, style, outlook)

    price_lab(state, rules, seat, style, outlook)
    if phase == Phase.SPENDING_POINTS:
        return lab.choose_offer(state, rules, seat, moves, style, outlook)
    price_shares(state, rules, seat, style, outlook)
    if phase == Phase.ENTERING:
        return mining.choose_sector(state, rules, seat, moves, style, outlook)
    if phase == Phase.UPLOADING:
        return lab.choose_upload(state, rules, seat, moves, style, outlook)

    values = CardValues()
    price_cards(state, rules, seat, style, outlook, values)
    if phase == Phase.SELLING:
        return trading.choose_sale(state, rules, seat, moves, outlook, values)
    if phase == Phase.SETTING_ASIDE:
        return _weakest_card(state, rules, seat, moves, outlook, values)
    if phase != Phase.ACTION:
        note_needs(rules, seat, style, outlook, values)
    if phase == Phase.PLANNING:
        return planning.choose_plan(state, rules, seat, moves, style, outlook, values)
    if phase == Phase.ACTION:
        if has_markers:
            action = _marker_or(action, state, rules, seat, moves, style, outlook, values)
        if kind_of(action) == Move.EXPAND:
            return mining.choose_company(state, rules, seat, moves, style, outlook)
        if kind_of(action) == Move.DROP_OUT:
            return rows.choose_row_to_take(state, rules, seat, moves, style, outlook, values)
        return action
    if another_card != NOTHING and not trading.is_better_split(state, rules, seat, style, outlook, values):
        return another_card
    purchase = trading.choose_purchase(state, rules, seat, moves, outlook, values)
    return purchase if purchase != NOTHING else trading.choose_step(state, rules, seat, moves, style, outlook)


@kernel
def _weakest_card(state: State, rules: Rules, seat: Seat, moves: Array, outlook: Outlook, values: CardValues) -> int:
    best, least = moves[0], -WORTHLESS
    for move in moves:
        worth = card_worth(state, rules, seat, outlook, values, subject_of(move))
        if worth < least:
            best, least = move, worth
    return best


@kernel
def _space_worth(state: State, rules: Rules, seat: Seat, outlook: Outlook, values: CardValues, space: Space) -> float:
    worth = reward_worth(state, seat, outlook, space.reward) - space.cost * outlook.gain[Gain.COINS]
    if space.tile != NOTHING and outlook.rounds_left:
        worth += card_worth(state, rules, seat, outlook, values, space.tile)
    for clause in range(space.reward.count):
        effect = space.reward.effects[clause]
        if effect.what == Gain.BUY_CARD:
            coins = seat.coins - space.cost
            worth += trading.best_bargain(state, rules, seat, outlook, values, coins, outlook.gain[Gain.COINS])
        elif effect.what == Gain.SELL_CARD:
            best = 0.0
            for place in range(seat.hand_size):
                best = max(
                    best, trading.sale_worth(state, rules, seat, outlook, values, seat.hand[place], effect.amount)
                )
            worth += best
    return worth


@kernel
def _next_card_action(rules: Rules, seat: Seat, moves: Array, style: Style) -> int:
    """Uploads come before the cards that they need, the largest pile buys first, and dropping out comes last."""
    best, best_rank = moves[0], -1
    for move in moves:
        kind = kind_of(move)
        if kind == Move.RESEARCH:
            return move
        if kind == Move.EXPAND and seat.totals[Category.ENERGY] >= style.haste:
            rank = _BEFORE_ANY_PILE
        elif kind == Move.RESOURCES:
            rank = 4 + seat.totals[rules.cards[subject_of(move)].category]
        else:
            rank = 3 if kind == Move.EXPAND else 2 if kind == Move.FIELD else 1 if kind == Move.DROP_OUT else 0
        if rank > best_rank:
            best, best_rank = move, rank
    return best


@kernel
def _marker_or(
    action: int,
    state: State,
    rules: Rules,
    seat: Seat,
    moves: Array,
    style: Style,
    outlook: Outlook,
    values: CardValues,
) -> int:
    """A good space comes before the cards, since others may take it; any space that pays, before dropping out."""
    has_cards = kind_of(action) != Move.DROP_OUT and kind_of(action) != Move.MARKER
    best, best_worth = action, style.patience if has_cards else 0.0
    if kind_of(action) == Move.RESEARCH and lab.would_run_out(rules, seat):
        outlook.gain[Gain.RESEARCH] += style.opening * outlook.screen
    # The last marker is held back for a majority that may fall free as the others use their cards.
    weight = style.reserve if has_cards and markers_left(rules, seat) == 1 else 1.0
    for move in moves:
        if kind_of(move) == Move.MARKER:
            space = rules.spaces[subject_of(move)]
            worth = _space_worth(state, rules, seat, outlook, values, space)
            if space.tile != NOTHING:
                if rules.cards[space.tile].kind == Kind.RESEARCH and outlook.rounds_left:
                    # Its worth as a card already counts about one screen.
                    worth += style.guest * (forecast.uploads_from_guest(rules, seat) - 1) * outlook.screen
                worth *= style.tiles
            worth *= weight if space.majority == NOTHING else style.majorities
            if worth > best_worth:
                best, best_worth = move, worth
    if best != action and kind_of(action) == Move.RESOURCES:
        resource = rules.cards[subject_of(action)].kind
        units = seat.totals[resource] + seat.perks[resource]
        bargain = trading.best_bargain(state, rules, seat, outlook, values, units, outlook.gain[Gain.STEPS])
        if best_worth <= style.patience + style.urgency * bargain:
            return action
    return best
