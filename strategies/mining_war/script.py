"""The one script behind every strategy."""

from sim.games.mining_war.moves import Action, action_of, encode, seat_of, source_of, target_of
from sim.games.mining_war.piles import card_of
from sim.games.mining_war.state import MAX_COST, EmptyDeck, Phase, Rules, State
from sim.kernels import kernel
from sim.records import Array
from sim.streams import Stream
from strategies.mining_war.assault import plan_assault
from strategies.mining_war.baskets import NO_KIND, best_fighters
from strategies.mining_war.blows import spell_price
from strategies.mining_war.lethal import lethal_move
from strategies.mining_war.spells import other_effects
from strategies.mining_war.style import NO_MOVE, Style

_NEEDED_RESOURCE = 6.0  # the worth of a resource in hand while the player has none
_PER_TURN_OF_WAITING = 0.5  # what a card in hand loses for each resource that it still lacks
_CARDS_TO_SPARE = 6  # where an empty deck hurts, a deck this small is not drawn any faster


@kernel
def _keep_value(state: State, rules: Rules, style: Style, kind: int) -> float:
    seat = state.seats[state.active]
    if rules.decks[seat.deck].resources >> kind & 1:
        return _NEEDED_RESOURCE * (1.0 - (seat.resources.size + seat.hand.copies[kind] - 1) / style.enough)
    card = card_of(rules, seat, kind)
    return card.worth - _PER_TURN_OF_WAITING * max(card.cost - seat.resources.size - 1, 0)


@kernel
def _wants_more_cards(state: State, rules: Rules) -> bool:
    running_out_hurts = rules.empty_deck == EmptyDeck.LOSE or rules.empty_deck == EmptyDeck.FATIGUE
    return state.seats[state.active].library_size > (_CARDS_TO_SPARE if running_out_hurts else 1)


@kernel
def _side_gain(state: State, rules: Rules, style: Style, move: int) -> float:
    """The gain from a move outside the run of the turn: a discard, a draw or a HACK."""
    action = action_of(move)
    if action == Action.PASS:
        return 0.0
    if action == Action.HACK:
        return 1.0
    if action == Action.DOUBLE_DRAW:
        return 1.0 if _wants_more_cards(state, rules) or rules.empty_deck == EmptyDeck.RESHUFFLE else -1.0
    extra_cards = rules.empty_hand_draw - 1 if action == Action.DISCARD and _wants_more_cards(state, rules) else 0
    return style.draw * extra_cards - _keep_value(state, rules, style, source_of(move))


@kernel
def _choose_side_move(state: State, rules: Rules, style: Style, moves: Array) -> int:
    best, best_gain = moves[0], _side_gain(state, rules, style, moves[0])
    for move in moves[1:]:
        gain = _side_gain(state, rules, style, move)
        if gain > best_gain:
            best, best_gain = move, gain
    return best


@kernel
def _is_offered(moves: Array, wanted: int) -> bool:
    for move in moves:
        if move == wanted:
            return True
    return False


@kernel
def _best_plan(
    state: State, rules: Rules, style: Style, moves: Array, fighters: int, deploying: float
) -> tuple[int, int]:
    """The first move and the cost of the best attack or spell, counting what its cost takes from deployment.

    While there are fighters to deploy, attacks that need no resources can wait.
    """
    best_gain, best_move, best_cost = 0.0, NO_MOVE, 0
    end = 0
    while end < len(moves):
        start, move = end, moves[end]
        end += 1
        if action_of(move) < Action.CAST:
            continue
        if action_of(move) == Action.CAST or seat_of(move) == state.active:
            spell = card_of(rules, state.seats[state.active], source_of(move))
            gain, cost = other_effects(state, rules, style, spell, move)
            gain -= spell_price(state, rules, style, spell)
        else:
            while end < len(moves) and action_of(moves[end]) > Action.CAST and target_of(moves[end]) == target_of(move):
                end += 1
            if deploying and action_of(moves[end - 1]) != Action.AIM:
                continue
            gain, move, cost = plan_assault(state, rules, style, moves[start:end])
            if deploying and cost == 0:
                continue
        if cost and fighters and (gain > best_gain or cost < 0):
            gain += best_fighters(state, rules, style, fighters, state.funds - cost)[0] - deploying
        if gain > best_gain:
            best_gain, best_move, best_cost = gain, move, cost
    return best_move, best_cost


@kernel
def play(state: State, rules: Rules, moves: Array, style: Style, stream: Stream) -> int:
    """Lay a resource; take a kill if there is one; share the resources between fighters and spells; then attack."""
    if action_of(moves[0]) == Action.LAY:
        return moves[0]
    if state.hacks or not Phase.RESOURCE <= state.phase <= Phase.COMBAT:
        return _choose_side_move(state, rules, style, moves)
    seat = state.seats[state.active]
    deck = rules.decks[seat.deck]
    deployable = spells = 0
    idle = moves[0]
    for move in moves:
        action = action_of(move)
        deployable |= int(action == Action.DEPLOY) << source_of(move)
        spells |= int((action == Action.CAST) | (action == Action.AIM)) << source_of(move)
        if action == Action.LAY:
            return move
        idle = move if action == Action.END else idle

    move = lethal_move(state, rules, style, spells)
    if move != NO_MOVE and _is_offered(moves, move):
        return move

    # Fighters that are too dear for now count as well, since a spell may mine the rest.
    too_dear = seat.hand.kinds & deck.fighters & ~deck.affordable[min(state.funds, MAX_COST)]
    fighters = 0 if state.phase == Phase.COMBAT else deployable | too_dear
    deploying, kind = best_fighters(state, rules, style, deployable, state.funds)
    if spells or kind == NO_KIND:
        move, cost = _best_plan(state, rules, style, moves, fighters, deploying)
        if move != NO_MOVE:
            if kind == NO_KIND or action_of(move) == Action.CAST or cost <= 0:
                return move
            kind = best_fighters(state, rules, style, deployable, state.funds - cost)[1]
            idle = move
    return idle if kind == NO_KIND else encode(Action.DEPLOY, kind, 0)
