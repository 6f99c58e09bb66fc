"""The script: it forecasts the end of the game, prices each move, and makes the best."""

from typing import Annotated

from sim.games.empire.components import Rules
from sim.games.empire.moves import Action, action_of, card_of, move_of, rival_of, target_of
from sim.games.empire.play.piles import attacks_with_a_target
from sim.games.empire.state import MAX_CARD_ROWS, Phase, State
from sim.language.kernels import has, kernel, lowest_bit
from sim.language.records import Array, Record
from sim.language.streams import Stream
from strategies.empire.drawing import choose_draw, is_sure_to_build, worth_taking
from strategies.empire.outlook import Outlook, count_cards, flag, forecast, least, most, price_skills, size_up_rivals
from strategies.empire.style import Style
from strategies.empire.worth import (
    DECISIVE,
    build_worth,
    coin_worth,
    keep_worth,
    landing_chance,
    learn_worth,
    loss_to_attack,
    meltdown_side_worth,
    strike_worth,
)


class _Spending(Record):
    cost: Annotated[Array, "f8", (MAX_CARD_ROWS,)]


@kernel
def play(state: State, rules: Rules, moves: Array, style: Style, stream: Stream) -> int:
    player, wanted = state.seats[state.active], 0
    if state.phase == Phase.DRAW:
        wanted = worth_taking(state, rules, moves, style)
        if not wanted:
            return move_of(Action.DRAW)
        if is_sure_to_build(state, rules, style, wanted):
            for move in moves:
                if action_of(move) == Action.TAKE and has(rules.exchanges, card_of(move)):
                    return move
    outlook = Outlook()
    forecast(state, rules, style, outlook)
    count_cards(state, rules, style, outlook)
    has_target = attacks_with_a_target(player)
    if has_target & (player.in_hand | wanted) or (rules.knives_out and state.phase == Phase.DEFENCE):
        size_up_rivals(state, style, outlook)
    if state.phase == Phase.DRAW:
        return choose_draw(state, rules, moves, style, outlook, has_target, wanted)
    price_skills(state, rules, style, outlook)
    if state.phase == Phase.DEFENCE:
        return _choose_defence(state, rules, moves, style, outlook, has_target)
    return _choose_action(state, rules, moves, style, outlook, has_target)


@kernel
def _choose_action(state: State, rules: Rules, moves: Array, style: Style, outlook: Outlook, has_target: int) -> int:
    """Each move is worth what it does, less the card that it spends."""
    player, spending = state.seats[state.active], _Spending()
    cards = player.in_hand
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        spending.cost[card] = keep_worth(rules, style, outlook, has_target, card)

    best_move, best = moves[0], -2 * DECISIVE
    for move in moves:
        action, card, target, rival = action_of(move), card_of(move), target_of(move), rival_of(move)
        worth = -spending.cost[card]
        if action == Action.STORE:
            worth += coin_worth(style, outlook, player.holders[target])
        elif action == Action.LEARN:
            worth += learn_worth(rules, outlook, card)
            if has(rules.purgers | rules.meltdowns * rules.nakamoto_obliterate, card):
                worth += meltdown_side_worth(state, rules, style, outlook, card)
        elif action == Action.ATTACK:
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
        else:
            worth = DECISIVE
        best_move, best = move if worth > best else best_move, most(worth, best)
    return best_move


@kernel
def _choose_defence(state: State, rules: Rules, moves: Array, style: Style, outlook: Outlook, has_target: int) -> int:
    player, attack = state.seats[state.active], state.attack
    best_move, best = moves[0], -2 * DECISIVE
    for move in moves:
        action, card = action_of(move), card_of(move)
        if action == Action.BLOCK:
            worth = -style.block_above * outlook.actions * (1.0 if player.hand[card] == 1 else style.keep_spare)
        elif action == Action.COUNTER:
            worth = strike_worth(state, rules, style, outlook, attack.attacker, target_of(move))
            worth *= landing_chance(state, rules, style, outlook, attack.attacker)
            worth -= keep_worth(rules, style, outlook, has_target, card)
        elif attack.is_hunt:
            worth = -_learned_worth(rules, style, outlook, attack.target)
        else:
            worth = -loss_to_attack(player.holders[attack.target], attack.target, outlook.mine_phases)
        best_move, best = move if worth > best else best_move, most(worth, best)
    return best_move


@kernel
def _learned_worth(rules: Rules, style: Style, outlook: Outlook, card: int) -> float:
    """A learned card that changes hands."""
    in_hand = style.keep_skill * rules.cards[card].skill_total
    in_hand += outlook.meltdown_worth * flag(has(rules.meltdowns, card))
    return style.hunting * learn_worth(rules, outlook, card) + in_hand * least(1.0, outlook.actions)
