"""The script: it forecasts the end of the game, prices each move in Bitcoins, and makes the best."""

from sim.games.empire.moves import Action, action_of, card_of, meltdowns_of, move_of, rival_of, target_of
from sim.games.empire.state import CHARACTER, Phase, Rules, State
from sim.games.empire.zones import has
from sim.kernels import kernel, lowest_bit
from sim.records import Array
from sim.streams import Stream
from strategies.empire.outlook import Outlook, count_cards, forecast, least, most
from strategies.empire.style import Style
from strategies.empire.worth import (
    best_use,
    build_worth,
    coin_worth,
    holding,
    hunt_worth,
    keep_worth,
    landing_chance,
    learn_worth,
    strike_worth,
)

_DECISIVE = 1000.0


@kernel
def play(state: State, rules: Rules, moves: Array, style: Style, stream: Stream) -> int:
    outlook = Outlook()
    is_drawing = state.phase == Phase.DRAW
    forecast(state, rules, style, outlook, state.deck_size - is_drawing)
    count_cards(state, rules, outlook)
    if is_drawing:
        return _choose_draw(state, rules, moves, style, outlook)
    best_move, best = moves[0], -2 * _DECISIVE
    for move in moves:
        worth = _move_worth(state, rules, style, outlook, move)
        if worth > best:
            best_move, best = move, worth
    return best_move


@kernel
def _move_worth(state: State, rules: Rules, style: Style, outlook: Outlook, move: int) -> float:
    player = state.seats[state.active]
    action, card, target, rival = action_of(move), card_of(move), target_of(move), rival_of(move)
    if action == Action.PASS:
        return 0.0
    if action == Action.OBLITERATE:
        return _DECISIVE
    if action == Action.ALLOW:
        return -_loss_if_allowed(state, rules, style, outlook)
    if action == Action.BLOCK:
        return -style.block_above * least(1.0, outlook.rival_actions)
    if action == Action.STORE:
        worth = coin_worth(state, rules, style, outlook, target, player.holders[target].count + 1)
    elif action == Action.BUILD:
        worth = build_worth(state, rules, style, outlook, card)
    elif action == Action.LEARN:
        worth = learn_worth(state, rules, style, outlook, card)
    elif action == Action.HUNT:
        worth = hunt_worth(state, rules, style, outlook, rival, target)
        worth *= landing_chance(state, rules, style, outlook, rival)
    else:
        worth = strike_worth(state, rules, style, outlook, rival, target)
        worth *= landing_chance(state, rules, style, outlook, rival)
    return worth - keep_worth(state, rules, style, outlook, card) * (
        1.0 if player.hand[card] == 1 else style.keep_spare
    )


@kernel
def _loss_if_allowed(state: State, rules: Rules, style: Style, outlook: Outlook) -> float:
    target = state.attack.target
    if state.attack.is_hunt:
        return keep_worth(state, rules, style, outlook, target)
    holder, mines = state.seats[state.active].holders[target], outlook.seats[state.active].mine_phases
    loss = holding(rules, style, outlook, mines, target, holder.capacity, holder.count)
    if target == CHARACTER:
        loss -= holding(rules, style, outlook, mines, target, holder.capacity, 0)
    return loss


@kernel
def _margin(state: State, style: Style, outlook: Outlook) -> float:
    own = outlook.seats[state.active]
    return own.bitcoins - outlook.best + style.action_worth * (own.actions - outlook.rival_actions)


@kernel
def _delay_worth(state: State, rules: Rules, style: Style, outlook: Outlook) -> float:
    """What it is worth that the deck stays one card thicker. Only the last round can be foreseen so finely."""
    if state.deck_size == 1:
        for rival in range(rules.players):
            if state.seats[rival].bitcoins > state.seats[state.active].bitcoins:
                return _DECISIVE
        return -_DECISIVE
    if outlook.seats[state.active].actions >= 1.0:
        return 0.0
    delayed = Outlook()
    forecast(state, rules, style, delayed, state.deck_size)
    return style.timing * (_margin(state, style, delayed) - _margin(state, style, outlook))


@kernel
def _choose_draw(state: State, rules: Rules, moves: Array, style: Style, outlook: Outlook) -> int:
    player = state.seats[state.active]
    at_hand, cards = 0.0, player.in_hand
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        at_hand = most(
            at_hand, best_use(state, rules, style, outlook, card) - keep_worth(state, rules, style, outlook, card)
        )
    for place in range(player.holder_count):
        holder = player.holders[place]
        if holder.count < holder.capacity:
            at_hand = most(at_hand, coin_worth(state, rules, style, outlook, place, holder.count + 1))
    delay = _delay_worth(state, rules, style, outlook)
    best_move, best = moves[0], -2 * _DECISIVE
    for move in moves:
        if move == move_of(Action.DRAW):
            worth = most(style.fresh_action, at_hand + style.fresh_card * least(1.0, outlook.rival_actions))
        else:
            card, place = card_of(move), target_of(move)
            cost = coin_worth(state, rules, style, outlook, place, player.holders[place].count)
            kept = keep_worth(state, rules, style, outlook, card) * (style.keep_spare if player.hand[card] else 1.0)
            worth = most(best_use(state, rules, style, outlook, card), most(at_hand, cost) + kept) - cost + delay
            if rules.nakamoto_obliterate and has(rules.meltdowns, card):
                worth += _DECISIVE * (meltdowns_of(rules, player) + 1 == rules.meltdowns_to_obliterate)
        if worth > best:
            best_move, best = move, worth
    return best_move
