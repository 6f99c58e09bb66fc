"""Which action to take: a card, a bonus marker, or dropping out."""

from sim.games.skymines.components import Rules
from sim.games.skymines.markers import markers_left
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import NOTHING, Gain, Kind, Move, kind_of, subject_of
from sim.language.kernels import kernel
from sim.language.records import Array
from strategies.skymines import forecast, lab, mining, rows, trading
from strategies.skymines.card_values import CardValues, play_worth, price_owning, price_plays
from strategies.skymines.outlook import Outlook, fixed_worth, price_coins, price_lab, price_steps, rest_worth
from strategies.skymines.params import Style

_FIRST, _PILE, _EXPANSION, _FIELD_WORK, _LAST = 1000, 4, 3, 2, 1  # ranks; a pile adds its size


@kernel
def choose_action(state: State, rules: Rules, seat: Seat, moves: Array, style: Style) -> int:
    action, has_markers = _next_card_action(rules, seat, moves)
    takes_row = kind_of(action) == Move.DROP_OUT and state.round < rules.rounds
    if not (has_markers or takes_row or kind_of(action) == Move.EXPAND):
        return action
    outlook, values = Outlook(), CardValues()
    price_coins(state, rules, seat, style, outlook)
    price_lab(state, rules, seat, style, outlook)
    if has_markers:
        marker = _choose_marker(action, state, rules, seat, moves, style, outlook, values)
        if marker != NOTHING:
            return marker
    if kind_of(action) == Move.EXPAND:
        return mining.choose_company(state, rules, seat, moves, style, outlook)
    if takes_row:
        price_plays(rules, seat, style, outlook, values)
        return rows.choose_row_to_take(state, rules, seat, moves, style, outlook, values)
    return action


@kernel
def _next_card_action(rules: Rules, seat: Seat, moves: Array) -> tuple[int, bool]:
    """Uploads come before the cards that they need, and the largest pile buys first.

    A late expansion leaves the others less time to undo it, and wins deposits for the field scientists after it.
    """
    best, best_rank, has_markers = moves[0], -1, False
    for move in moves:
        kind = kind_of(move)
        has_markers |= kind == Move.MARKER
        rank = _FIRST * (kind == Move.RESEARCH) + _EXPANSION * (kind == Move.EXPAND)
        rank += _FIELD_WORK * (kind == Move.FIELD) + _LAST * (kind == Move.DROP_OUT)
        if kind == Move.RESOURCES:
            rank = _PILE + seat.totals[rules.cards[subject_of(move)].category]
        if rank > best_rank:
            best, best_rank = move, rank
    return best, has_markers


@kernel
def _tile_worth(
    state: State, rules: Rules, seat: Seat, style: Style, outlook: Outlook, values: CardValues, tile: int
) -> float:
    kind = rules.cards[tile].kind
    if kind == Kind.RESEARCH:
        return (style.research_tile + style.guest * forecast.uploads_from_guest(rules, seat)) * outlook.screen
    weight = style.energy_tile if kind == Kind.ENERGY else style.field_tile if kind == Kind.FIELD else style.boost_tile
    return weight * play_worth(state, rules, seat, outlook, values, tile)


@kernel
def _patience(action: int, style: Style) -> float:
    """What a space must be worth to come before the action."""
    kind = kind_of(action)
    if kind == Move.RESOURCES:
        return style.patience
    return style.lab_patience if kind == Move.RESEARCH else style.energy_patience if kind == Move.EXPAND else 0.0


@kernel
def _choose_marker(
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
    price_steps(state, rules, seat, style, outlook)
    price_plays(rules, seat, style, outlook, values)
    has_cards = kind_of(action) != Move.DROP_OUT and kind_of(action) != Move.MARKER
    # The last round has no tiles to race for.
    if outlook.rounds_left > 1:
        outlook.gain[Gain.FIRST_PLAYER] = style.first_player + style.head_start * outlook.screen
    if kind_of(action) == Move.RESEARCH:
        outlook.gain[Gain.RESEARCH] += lab.screens_for_a_point(rules, seat, style) * outlook.screen
    # The last marker is held back for a majority that may fall free as the others use their cards.
    weight = style.reserve if has_cards and markers_left(rules, seat) == 1 else 1.0
    spent = rules.cards[subject_of(action)].category if kind_of(action) == Move.RESOURCES else NOTHING
    best, best_worth = NOTHING, _patience(action, style) if outlook.rounds_left else 0.0
    for move in moves:
        if kind_of(move) == Move.MARKER:
            space = rules.spaces[subject_of(move)]
            worth = fixed_worth(outlook, space.reward) - space.cost
            if space.reward.rest.count:
                worth += rest_worth(state, seat, outlook, space.reward)
            if space.tile != NOTHING and outlook.rounds_left:
                worth += _tile_worth(state, rules, seat, style, outlook, values, space.tile)
            # Few want to sell, so that space can wait.
            sells = space.sale_premium != NOTHING and not (has_cards and outlook.rounds_left)
            if (space.buys or sells) and not values.plays:
                price_owning(rules, seat, style, outlook, values)
            if space.buys:
                coins = seat.coins - space.cost
                worth += style.purchases * trading.best_bargain(state, rules, seat, outlook, values, coins)
            if sells:
                worth += trading.best_sale(state, rules, seat, outlook, values, space.sale_premium)
            if space.majority == NOTHING:
                worth *= weight
            else:
                worth = style.majorities * worth + style.last_call * (space.majority == spent)
            if worth > best_worth:
                best, best_worth = move, worth
    return best
