"""The one script behind every strategy."""

from sim.games.mining_war.components import EmptyDeck, Rules
from sim.games.mining_war.moves import Action, action_of, move_of, source_of, target_at
from sim.games.mining_war.play.combat import distinct_slots, ready_attackers
from sim.games.mining_war.play.piles import card_of
from sim.games.mining_war.state import MAX_COST, Phase, Seat, State
from sim.language.kernels import kernel, lowest_bit
from sim.language.records import Array
from sim.language.streams import Stream
from strategies.mining_war.arsenal import Arsenal, gather
from strategies.mining_war.assault import plan_assaults
from strategies.mining_war.baskets import NO_KIND, best_fighters
from strategies.mining_war.lethal import lethal_move
from strategies.mining_war.plans import Planning, is_offered, propose
from strategies.mining_war.spells import other_effects
from strategies.mining_war.style import NO_MOVE, Style
from strategies.mining_war.worth import spell_price

_NEEDED_RESOURCE = 6.0  # the worth of a resource in hand while the player has none
_PER_TURN_OF_WAITING = 0.5  # what a card in hand loses for each resource that it still lacks
_IDLE_SPELL = 0.5  # the share of its worth left to a lone spell that found no use this turn
_CARDS_TO_SPARE = 6  # where an empty deck hurts, a deck this small is not drawn any faster


@kernel
def _keep_value(state: State, rules: Rules, style: Style, kind: int) -> float:
    player = state.seats[state.active]
    if rules.decks[player.deck].resources >> kind & 1:
        return _NEEDED_RESOURCE * (1.0 - (player.resources.size + player.hand.copies[kind] - 1) / style.enough)
    card = card_of(rules, player, kind)
    return card.worth - _PER_TURN_OF_WAITING * max(card.cost - player.resources.size - 1, 0)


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
    keep = _keep_value(state, rules, style, source_of(move))
    if action == Action.DISCARD and rules.decks[state.seats[state.active].deck].spells >> source_of(move) & 1:
        keep *= _IDLE_SPELL
    return style.refill * extra_cards - keep


@kernel
def _choose_side_move(state: State, rules: Rules, style: Style, moves: Array) -> int:
    best, best_gain = moves[0], _side_gain(state, rules, style, moves[0])
    for move in moves[1:]:
        gain = _side_gain(state, rules, style, move)
        if gain > best_gain:
            best, best_gain = move, gain
    return best


@kernel
def _own_targets(state: State, rules: Rules, kind: int) -> int:
    """The cards that a helpful spell could do something for, or any one, for the sake of its other effects."""
    player = state.seats[state.active]
    slots = distinct_slots(player) & rules.decks[player.deck].aims[kind]
    return slots & (ready_attackers(state) | player.wounded) or slots & -slots


@kernel
def _plan_other_spells(state: State, rules: Rules, style: Style, planning: Planning, moves: Array, kinds: int) -> None:
    player = state.seats[state.active]
    while kinds:
        kind = lowest_bit(kinds)
        kinds &= kinds - 1
        spell, is_unaimed = card_of(rules, player, kind), rules.decks[player.deck].unaimed >> kind & 1
        slots = 1 if is_unaimed else _own_targets(state, rules, kind)
        while slots:
            aimed = move_of(Action.AIM, kind, target_at(state.active, lowest_bit(slots)))
            move = move_of(Action.CAST, kind, 0) if is_unaimed else aimed
            slots &= slots - 1
            gain, cost = other_effects(state, rules, style, spell, move)
            gain -= spell_price(state, rules, style, spell)
            if (gain > planning.gain or cost < 0) and (not planning.is_restricted or is_offered(moves, move)):
                propose(state, rules, style, planning, gain, move, cost)


@kernel
def _total_cost(rules: Rules, player: Seat, kinds: int) -> int:
    total = 0
    while kinds:
        total += card_of(rules, player, lowest_bit(kinds)).cost * player.hand.copies[lowest_bit(kinds)]
        kinds &= kinds - 1
    return total


@kernel
def _offered_fighters(moves: Array) -> int:
    kinds = 0
    for move in moves:
        kinds |= int(action_of(move) == Action.DEPLOY) << source_of(move)
    return kinds


@kernel
def _choose_turn_move(state: State, rules: Rules, style: Style, moves: Array, is_restricted: bool) -> int:
    """Lay a resource; eliminate an opponent if possible; share the funds between fighters and spells; attack."""
    player, planning = state.seats[state.active], Planning()
    deck = rules.decks[player.deck]
    playable = player.hand.kinds & deck.affordable[min(state.funds, MAX_COST)]
    if state.phase == Phase.RESOURCE and state.lays_left and playable & deck.resources:
        move = move_of(Action.LAY, lowest_bit(playable & deck.resources), 0)
        if not is_restricted or is_offered(moves, move):
            return move

    planning.is_restricted, planning.funds = is_restricted, state.funds
    planning.fighters = 0 if state.phase == Phase.COMBAT else player.hand.kinds & deck.fighters
    if is_restricted:
        planning.fighters &= ~playable | _offered_fighters(moves)
    kind, spells = NO_KIND, playable & deck.spells
    if planning.fighters & playable:
        planning.deploying, kind = best_fighters(state, rules, style, planning.fighters, state.funds)
        if kind != NO_KIND and card_of(rules, player, kind).cost + _total_cost(rules, player, spells) <= state.funds:
            return move_of(Action.DEPLOY, kind, 0)

    _plan_other_spells(state, rules, style, planning, moves, spells & ~deck.at_opponents)
    if spells & (deck.at_opponents | deck.burn) or (kind == NO_KIND and ready_attackers(state)):
        arsenal = Arsenal()
        gather(arsenal, state, rules, style, spells & deck.at_opponents)
        move = lethal_move(state, rules, style, spells, arsenal.siege)
        if move != NO_MOVE and is_offered(moves, move):
            return move
        # What a spell draws can be deployed, and what it wounds finished off, only if it comes before the attacks.
        if kind != NO_KIND or action_of(planning.first_move) != Action.CAST:
            plan_assaults(state, rules, style, arsenal, planning, moves)

    if planning.gain > 0:
        if kind != NO_KIND and planning.cost > 0 and action_of(planning.first_move) != Action.CAST:
            kind = best_fighters(state, rules, style, planning.fighters, state.funds - planning.cost)[1]
            return planning.first_move if kind == NO_KIND else move_of(Action.DEPLOY, kind, 0)
        return planning.first_move
    return move_of(Action.END, 0, 0) if kind == NO_KIND else move_of(Action.DEPLOY, kind, 0)


@kernel
def play(state: State, rules: Rules, moves: Array, style: Style, stream: Stream) -> int:
    if action_of(moves[0]) == Action.LAY:
        return moves[0]
    if state.hacks or not Phase.RESOURCE <= state.phase <= Phase.COMBAT:
        return _choose_side_move(state, rules, style, moves)
    # Nearly always every legal move is on offer, so the first try does not look.
    for is_restricted in (False, True):
        move = _choose_turn_move(state, rules, style, moves, is_restricted)
        if is_offered(moves, move):
            return move
    return moves[0]
