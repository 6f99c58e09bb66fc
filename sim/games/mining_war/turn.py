"""The course of a game: preparation, the five phases, the end of a turn and elimination."""

from sim.games.mining_war.abilities import UNAIMED, use_ability
from sim.games.mining_war.combat import add_firewalls, destroy, fight, place, restore_characteristics, wound
from sim.games.mining_war.moves import Action, action_of, seat_of, slot_of, source_of, target_of
from sim.games.mining_war.piles import (
    add,
    card_of,
    draw,
    move_all,
    note_change,
    put_from_hand,
    remove,
    return_to_library,
    shuffle_library,
    take_any,
)
from sim.games.mining_war.state import (
    FIGHTERS,
    FIRST_BONUS_CARD,
    MIDDLE,
    NEUTRINO_CARD,
    NEUTRINO_SLOT,
    NO_BONUS,
    NOBODY,
    POOL_CARD,
    POOL_SLOT,
    EmptyDeck,
    Event,
    FaceDown,
    Phase,
    Rules,
    Seat,
    Speed,
    State,
)
from sim.games.mining_war.vocabulary import Trigger
from sim.language.kernels import announce, bit_count, kernel, lowest_bit
from sim.language.records import Array
from sim.language.streams import below


@kernel
def setup(state: State, rules: Rules, characters: Array) -> None:
    for player in range(rules.players):
        seat, deck = state.seats[player], rules.decks[characters[player]]
        seat.deck, seat.library_size = characters[player], deck.size
        for position in range(deck.size):
            seat.library[position] = deck.contents[position]
        shuffle_library(seat)
        place(seat, rules, POOL_SLOT, POOL_CARD)
        add_firewalls(seat, rules, rules.firewalls)
        draw(state, player, rules.starting_hand + rules.second_player_cards * (player > 0))
    place(state.seats[MIDDLE], rules, NEUTRINO_SLOT, NEUTRINO_CARD)
    state.bonus, state.bonus_owner = NO_BONUS, NOBODY
    state.alive = (1 << rules.players) - 1
    state.round = 1
    _begin_turn(state, rules)
    _carry_on(state, rules, False)


@kernel
def _begin_turn(state: State, rules: Rules) -> None:
    """Disengagement and revelation."""
    seat = state.seats[state.active]
    announce(Event.TURN, state.active, state.round)
    state.quiet_turns += 1
    state.began_empty_handed = seat.hand.size == 0
    state.engaged = 0
    state.funds = seat.resources.size + seat.face_down[FaceDown.STASH].size
    if state.active > 0 and state.round <= rules.second_player_resources:
        state.funds += 1
        announce(Event.COMPENSATED, state.active)
    state.lays_left = rules.resources_per_turn
    state.phase = Phase.REVEAL
    while seat.face_down[FaceDown.UPRIGHT].size:
        reveal(state, rules, take_any(seat.face_down[FaceDown.UPRIGHT]))
    move_all(state, seat.face_down[FaceDown.SIDEWAYS], seat.face_down[FaceDown.UPRIGHT])


@kernel
def reveal(state: State, rules: Rules, kind: int) -> None:
    seat = state.seats[state.active]
    number, slot = rules.decks[seat.deck].card[kind], lowest_bit(FIGHTERS & ~seat.in_play)
    card = rules.cards[number]
    announce(Event.REVEAL, state.active, number)
    note_change(state)
    place(seat, rules, slot, number)
    seat.units[slot].kind = kind
    seat.attackers |= int(not card.building) << slot
    seat.multis |= int(card.multi) << slot
    seat.recurring |= int(card.acts_each_turn) << slot
    seat.siege += card.siege
    state.hacks += int(card.hack)
    if card.acts_when_played:
        use_ability(state, rules, number, Trigger.PLAYED, UNAIMED)


@kernel
def hackable(state: State, rules: Rules) -> int:
    """The opponents who have a resource to steal."""
    victims = 0
    for player in range(rules.players):
        victims |= int(state.seats[player].resources.size > state.seats[player].on_loan) << player
    return victims & state.alive & ~(1 << state.active)


@kernel
def _draw_phase(state: State, rules: Rules, count: int) -> None:
    seat = state.seats[state.active]
    for _ in range(count):
        if seat.library_size == 0 and rules.empty_deck != EmptyDeck.NOTHING:
            _run_out_of_cards(state, rules, seat)
        draw(state, state.active, 1)
    state.phase = Phase.RESOURCE
    waiting = seat.recurring
    while waiting and not state.fallen >> state.active & 1:
        use_ability(state, rules, seat.units[lowest_bit(waiting)].card, Trigger.EACH_TURN, UNAIMED)
        waiting &= (waiting - 1) & seat.recurring
    if state.bonus_owner == state.active and state.bonus != NO_BONUS and not state.fallen >> state.active & 1:
        use_ability(state, rules, FIRST_BONUS_CARD + state.bonus, Trigger.EACH_TURN, UNAIMED)


@kernel
def _run_out_of_cards(state: State, rules: Rules, seat: Seat) -> None:
    announce(Event.EMPTY_DECK, state.active)
    if rules.empty_deck == EmptyDeck.RESHUFFLE:
        return_to_library(seat, seat.landfill)
        shuffle_library(seat)
    elif rules.empty_deck == EmptyDeck.LOSE:
        destroy(state, rules, state.active, POOL_SLOT)
    else:
        seat.empty_draws += 1
        note_change(state)
        wound(state, rules, state.active, POOL_SLOT, seat.empty_draws * rules.fatigue_damage)


@kernel
def _deploy(state: State, rules: Rules, seat: Seat, kind: int) -> None:
    card = card_of(rules, seat, kind)
    state.phase = Phase.DEPLOY
    state.funds -= card.cost
    seat.deployed += 1
    if card.speed == Speed.FAST:
        remove(seat.hand, kind)
        reveal(state, rules, kind)
    elif card.speed == Speed.MEDIUM:
        put_from_hand(state, seat, kind, seat.face_down[FaceDown.UPRIGHT])
    else:
        put_from_hand(state, seat, kind, seat.face_down[FaceDown.SIDEWAYS])


@kernel
def _cast(state: State, rules: Rules, seat: Seat, kind: int, target: int) -> None:
    state.funds -= card_of(rules, seat, kind).cost
    seat.spells_cast += 1
    remove(seat.hand, kind)
    use_ability(state, rules, rules.decks[seat.deck].card[kind], Trigger.PLAYED, target)
    add(seat.landfill, kind)
    note_change(state)


@kernel
def _attack(state: State, rules: Rules, slot: int, target: int, is_multi: bool) -> None:
    state.phase = Phase.COMBAT
    state.sacrificed |= int(is_multi) << slot
    fight(state, rules, slot, seat_of(target), slot_of(target), rules.multi_factor if is_multi else 1)


@kernel
def _claim_neutrino(state: State, rules: Rules) -> None:
    """Drawing the hidden bonus only now gives the same odds, and leaves nothing to peek at."""
    state.bonus_owner, state.neutrino_round = state.active, state.round
    if rules.bonus_count:
        state.bonus = rules.bonuses[below(state.bonus_draw, rules.bonus_count)]
        announce(Event.BONUS, state.active, state.bonus)
        use_ability(state, rules, FIRST_BONUS_CARD + state.bonus, Trigger.PLAYED, UNAIMED)


@kernel
def _eliminate_fallen(state: State, rules: Rules) -> None:
    state.last_fallen = state.fallen
    state.alive &= ~state.fallen
    while state.fallen:
        player = lowest_bit(state.fallen)
        state.fallen &= state.fallen - 1
        announce(Event.ELIMINATED, player)
        seat = state.seats[player]
        seat.out_in_round = state.round
        fighters = seat.in_play & FIGHTERS
        while fighters:
            add(seat.landfill, seat.units[lowest_bit(fighters)].kind)
            fighters &= fighters - 1
        seat.in_play = seat.attackers = seat.multis = seat.recurring = seat.fragile = seat.wounded = seat.siege = 0
        if player == state.active:
            state.engaged = state.boosted = state.sacrificed = state.hacks = 0
    state.over = bit_count(state.alive) <= 1


@kernel
def _close_turn(state: State, rules: Rules) -> None:
    """All of the end of a turn but the discards."""
    seat = state.seats[state.active]
    while state.sacrificed:
        announce(Event.SACRIFICE, state.active, seat.units[lowest_bit(state.sacrificed)].card)
        destroy(state, rules, state.active, lowest_bit(state.sacrificed))
    restore_characteristics(state, rules)
    if state.has_hacked:
        state.has_hacked = False
        for player in range(rules.players):
            state.seats[player].on_loan = 0
    move_all(state, seat.face_down[FaceDown.STASH], seat.landfill)
    state.phase = Phase.DISCARD


@kernel
def _pass_turn(state: State, rules: Rules) -> None:
    later = state.alive >> state.active + 1 << state.active + 1
    if state.quiet_turns >= rules.stall_rounds * bit_count(state.alive):
        announce(Event.STALLED)
        state.over = state.stalled = True
    elif not later and state.round == rules.max_rounds:
        state.over = state.capped = True
    else:
        state.round += int(not later)
        state.active = lowest_bit(later or state.alive)
        _begin_turn(state, rules)


@kernel
def _carry_on(state: State, rules: Rules, turn_is_done: bool) -> None:
    """Play on until someone has a decision to make."""
    while not state.over:
        if turn_is_done:
            turn_is_done = False
            _pass_turn(state, rules)
        elif state.fallen:
            _eliminate_fallen(state, rules)
            if not state.alive >> state.active & 1:
                _close_turn(state, rules)
                turn_is_done = True
        elif state.hacks:
            if hackable(state, rules):
                return
            state.hacks = 0
        elif state.phase != Phase.REVEAL:
            return
        elif state.began_empty_handed and _double_draw_matters(state, rules):
            state.phase = Phase.DRAW
        else:
            _draw_phase(state, rules, 1)


@kernel
def _double_draw_matters(state: State, rules: Rules) -> bool:
    can_draw_more = state.seats[state.active].library_size > 1 or rules.empty_deck == EmptyDeck.RESHUFFLE
    return rules.empty_hand_draw > 1 and can_draw_more


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    seat, action, source = state.seats[state.active], action_of(move), source_of(move)
    turn_is_done = False
    if action == Action.END:
        _close_turn(state, rules)
        turn_is_done = seat.hand.size != 1 and seat.hand.size <= rules.hand_limit
    elif action == Action.ATTACK or action == Action.MULTI:
        _attack(state, rules, source, target_of(move), action == Action.MULTI)
    elif action == Action.LAY:
        put_from_hand(state, seat, source, seat.resources)
        state.funds += 1
        state.lays_left -= 1
    elif action == Action.DEPLOY:
        _deploy(state, rules, seat, source)
    elif action == Action.CAST or action == Action.AIM:
        _cast(state, rules, seat, source, target_of(move))
    elif action == Action.STASH:
        put_from_hand(state, seat, source, seat.face_down[FaceDown.STASH])
        seat.stashed += 1
        turn_is_done = seat.hand.size <= rules.hand_limit
    elif action == Action.DISCARD:
        put_from_hand(state, seat, source, seat.landfill)
        turn_is_done = True
    elif action == Action.HACK:
        state.seats[seat_of(move)].on_loan += 1
        state.has_hacked = True
        state.funds += 1
        state.hacks -= 1
    elif state.hacks:
        state.hacks -= 1
    elif state.phase == Phase.DRAW:
        _draw_phase(state, rules, rules.empty_hand_draw if action == Action.DOUBLE_DRAW else 1)
    else:
        turn_is_done = True
    if not state.seats[MIDDLE].in_play and state.bonus_owner == NOBODY:
        _claim_neutrino(state, rules)
    _carry_on(state, rules, turn_is_done)
