"""The script: it forecasts the end of the game, prices each move, and makes the best."""

from typing import Annotated

from sim.games.empire.moves import Action, action_of, card_of, meltdowns_of, move_of, rival_of, target_of
from sim.games.empire.state import CHARACTER, MAX_CARD_ROWS, MAX_SEATS, Phase, Rules, State
from sim.games.empire.zones import has, if_positive
from sim.kernels import kernel, lowest_bit
from sim.records import Array, Record
from sim.streams import Stream
from strategies.empire.outlook import Outlook, count_cards, flag, forecast, least, most, price_skills
from strategies.empire.style import Style
from strategies.empire.worth import (
    build_worth,
    coin_worth,
    keep_worth,
    landing_chance,
    learn_worth,
    loss_to_attack,
    meltdown_side_worth,
    strike_worth,
)

_DECISIVE = 1e6


class _Spending(Record):
    cost: Annotated[Array, "f8", (MAX_CARD_ROWS,)]


class _Strikes(Record):
    best_on: Annotated[Array, "f8", (MAX_SEATS,)]


@kernel
def play(state: State, rules: Rules, moves: Array, style: Style, stream: Stream) -> int:
    wanted = 0
    if state.phase == Phase.DRAW:
        wanted = _worth_taking(state, rules, moves, style)
        if not wanted:
            return move_of(Action.DRAW)
    outlook = Outlook()
    forecast(state, rules, style, outlook)
    count_cards(state, rules, style, outlook)
    has_target = 0
    for rival in range(MAX_SEATS):
        has_target |= state.seats[state.active].attacks_on[rival]
    if state.phase == Phase.DRAW:
        return _choose_draw(state, rules, moves, style, outlook, has_target, wanted)
    return _choose_action(state, rules, moves, style, outlook, has_target)


@kernel
def _is_behind(state: State, rules: Rules) -> bool:
    best = 0
    for seat in range(rules.players):
        best = max(best, state.seats[seat].bitcoins)
    return state.seats[state.active].bitcoins < best


@kernel
def _worth_taking(state: State, rules: Rules, moves: Array, style: Style) -> int:
    """The stored cards that deserve a closer look. With none, the player draws from the deck."""
    player, stored, useful = state.seats[state.active], 0, rules.exchanges | rules.blockers
    may_draw = False
    for move in moves:
        is_draw, card = action_of(move) == Action.DRAW, card_of(move)
        may_draw |= is_draw
        stored |= int(not is_draw) << card
        useful |= int(style.keep_skill * rules.cards[card].skill_total > style.fresh_card) << card
    if not may_draw:
        return stored
    if state.deck_size == 1:
        # Drawing the last card ends the game.
        return stored if _is_behind(state, rules) else 0
    for rival in range(MAX_SEATS):
        attacks, other = player.attacks_on[rival], state.seats[rival]
        is_prey = (other.unlocked != 1 << CHARACTER) | (state.deck_size <= style.raid_from)
        useful |= attacks * (is_prey & (attacks & player.in_hand == 0))
    return stored & (useful & ~player.in_hand | rules.meltdowns * rules.nakamoto_obliterate)


@kernel
def _choose_draw(
    state: State, rules: Rules, moves: Array, style: Style, outlook: Outlook, has_target: int, wanted: int
) -> int:
    """A stored card is worth its use this turn, or else the best action already at hand and the card for later."""
    player, strikes = state.seats[state.active], _Strikes().best_on
    at_hand = _best_at_hand(state, rules, style, outlook, wanted, strikes)
    fresh = style.fresh_action + style.fresh_early * outlook.actions
    fresh = most(fresh, at_hand + style.fresh_card * least(1.0, outlook.actions))
    best_move, best = moves[0], -2 * _DECISIVE
    for move in moves:
        card, place = card_of(move), target_of(move)
        if action_of(move) == Action.DRAW:
            worth = fresh if state.deck_size > 1 else -_DECISIVE
        elif has(wanted, card):
            cost = coin_worth(style, outlook, player.holders[place], extra_room=1)
            used = build_worth(rules, style, outlook, card)
            for rival in range(MAX_SEATS):
                used = most(used, strikes[rival] * flag(has(player.attacks_on[rival], card)))
            kept = keep_worth(rules, style, outlook, has_target, card)
            # At worst, the action can put a Bitcoin back.
            worth = most(used, most(at_hand, cost) + kept) - cost - style.take_cost
            if rules.nakamoto_obliterate and has(rules.meltdowns, card):
                worth += _DECISIVE * flag(meltdowns_of(rules, player) + 1 == rules.meltdowns_to_obliterate)
        else:
            continue
        best_move, best = move if worth > best else best_move, most(worth, best)
    return best_move


@kernel
def _best_at_hand(state: State, rules: Rules, style: Style, outlook: Outlook, wanted: int, strikes: Array) -> float:
    """The best action that needs no new card. `strikes` gets the best attack on each rival, with `wanted` cards too."""
    player, best, victims = state.seats[state.active], 0.0, 0
    # An attack already at hand hardly bears on whether to take a blocker.
    cards = (player.in_hand | wanted) & if_positive(wanted & ~rules.blockers)
    for rival in range(MAX_SEATS):
        victims |= 1 << rival & if_positive(cards & player.attacks_on[rival])
    while victims:
        rival = lowest_bit(victims)
        victims &= victims - 1
        places, strike = state.seats[rival].unlocked, 0.0
        while places:
            strike = most(strike, strike_worth(state, rules, style, outlook, rival, lowest_bit(places)))
            places &= places - 1
        strikes[rival] = strike * landing_chance(state, rules, style, outlook, rival)
        best = most(best, strikes[rival] * flag(player.in_hand & player.attacks_on[rival] != 0))
    if player.in_hand & rules.exchanges:
        best = most(best, build_worth(rules, style, outlook, lowest_bit(player.in_hand & rules.exchanges)))
    places = player.with_room
    while places:
        place = lowest_bit(places)
        places &= places - 1
        best = most(best, coin_worth(style, outlook, player.holders[place]))
    return best


@kernel
def _choose_action(state: State, rules: Rules, moves: Array, style: Style, outlook: Outlook, has_target: int) -> int:
    """Also answers attacks. Each move is worth what it does, less the card that it spends."""
    player, spending = state.seats[state.active], _Spending()
    price_skills(state, rules, style, outlook)
    cards = player.in_hand
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        share = 1.0 - (1.0 - style.keep_spare) * flag(player.hand[card] > 1)
        spending.cost[card] = share * keep_worth(rules, style, outlook, has_target, card)

    best_move, best = moves[0], -2 * _DECISIVE
    for move in moves:
        action, card, target, rival = action_of(move), card_of(move), target_of(move), rival_of(move)
        worth = -spending.cost[card]
        if action == Action.STORE:
            worth += coin_worth(style, outlook, player.holders[target])
        elif action == Action.LEARN:
            worth += learn_worth(rules, outlook, card)
            if has(rules.purgers | rules.meltdowns * rules.nakamoto_obliterate, card):
                worth += meltdown_side_worth(state, rules, style, outlook, card)
        elif action == Action.ATTACK or action == Action.COUNTER:
            chance = landing_chance(state, rules, style, outlook, rival)
            worth += chance * strike_worth(state, rules, style, outlook, rival, target)
        elif action == Action.PASS:
            # A captured card that is kept will cost an action to play.
            worth = -style.fresh_action * flag(state.phase == Phase.SPOILS)
        elif action == Action.BUILD:
            worth += build_worth(rules, style, outlook, card)
        elif action == Action.HUNT:
            chance = landing_chance(state, rules, style, outlook, rival)
            worth += chance * _learned_worth(rules, style, outlook, target)
        elif action == Action.BLOCK:
            worth = -style.block_above * outlook.actions * (1.0 if player.hand[card] == 1 else style.keep_spare)
        elif action == Action.ALLOW and state.attack.is_hunt:
            worth = -_learned_worth(rules, style, outlook, state.attack.target)
        elif action == Action.ALLOW:
            worth = -loss_to_attack(player.holders[state.attack.target], state.attack.target, outlook.mine_phases)
        else:
            worth = _DECISIVE
        best_move, best = move if worth > best else best_move, most(worth, best)
    return best_move


@kernel
def _learned_worth(rules: Rules, style: Style, outlook: Outlook, card: int) -> float:
    """A learned card that changes hands."""
    in_hand = style.keep_skill * rules.cards[card].skill_total
    in_hand += outlook.meltdown_worth * flag(has(rules.meltdowns, card))
    return style.hunting * learn_worth(rules, outlook, card) + in_hand * least(1.0, outlook.actions)
