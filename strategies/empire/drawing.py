"""The Draw phase. Most draws are plain, and need no forecast."""

from typing import Annotated

from sim.games.empire.components import Rules
from sim.games.empire.moves import Action, action_of, card_of, target_of
from sim.games.empire.play.legal import meltdowns_of
from sim.games.empire.play.piles import if_positive
from sim.games.empire.state import CHARACTER, MAX_SEATS, State
from sim.language.kernels import has, kernel, lowest_bit
from sim.language.records import Array, Record
from strategies.empire.outlook import Outlook, flag, least, most
from strategies.empire.style import Style
from strategies.empire.worth import DECISIVE, build_worth, coin_worth, keep_worth, landing_chance, strike_worth


class _Strikes(Record):
    best_on: Annotated[Array, "f8", (MAX_SEATS,)]


@kernel
def _is_behind(state: State, rules: Rules) -> bool:
    best = 0
    for seat in range(rules.players):
        best = max(best, state.seats[seat].bitcoins)
    return state.seats[state.active].bitcoins < best


@kernel
def worth_taking(state: State, rules: Rules, moves: Array, style: Style) -> int:
    """The stored cards that deserve a closer look. With none, the player draws from the deck."""
    player, stored = state.seats[state.active], 0
    useful = rules.exchanges * (state.deck_size >= style.build_until) | rules.blockers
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
        is_prey = (other.unlocked != 1 << CHARACTER) & (state.deck_size >= style.build_until)
        is_prey |= (state.deck_size <= style.raid_from) & (other.capacity >= player.capacity)
        useful |= attacks * (is_prey & (attacks & player.in_hand == 0))
    return stored & (useful & ~player.in_hand | rules.meltdowns * rules.nakamoto_obliterate)


@kernel
def is_sure_to_build(state: State, rules: Rules, style: Style, wanted: int) -> bool:
    """Early on, nothing in storage beats an Exchange, unless it is a Meltdown that may win the game."""
    needs_exchange = wanted & rules.exchanges != 0 and state.seats[state.active].in_hand & rules.exchanges == 0
    return needs_exchange and state.deck_size >= style.sure_build and wanted & rules.meltdowns == 0


@kernel
def choose_draw(
    state: State, rules: Rules, moves: Array, style: Style, outlook: Outlook, has_target: int, wanted: int
) -> int:
    """A stored card is worth its use this turn, or else the best action already at hand and the card for later."""
    player, strikes = state.seats[state.active], _Strikes().best_on
    at_hand = _best_at_hand(state, rules, style, outlook, wanted, strikes)
    fresh = style.fresh_action + style.fresh_early * outlook.actions
    fresh = most(fresh, at_hand + style.fresh_card * least(1.0, outlook.actions))
    best_move, best = moves[0], -2 * DECISIVE
    for move in moves:
        card, place = card_of(move), target_of(move)
        if action_of(move) == Action.DRAW:
            worth = fresh if state.deck_size > 1 else -DECISIVE
        elif has(wanted, card):
            cost = coin_worth(style, outlook, player.holders[place], extra_room=1)
            used = build_worth(rules, style, outlook, card)
            for rival in range(MAX_SEATS):
                used = most(used, strikes[rival] * flag(has(player.attacks_on[rival], card)))
            kept = keep_worth(rules, style, outlook, has_target, card)
            # At worst, the action can put a Bitcoin back.
            worth = most(used, most(at_hand, cost) + kept) - cost - style.take_cost
            if rules.nakamoto_obliterate and has(rules.meltdowns, card):
                worth += DECISIVE * flag(meltdowns_of(rules, player) + 1 == rules.meltdowns_to_obliterate)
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
