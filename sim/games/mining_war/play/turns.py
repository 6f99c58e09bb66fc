"""The course of a game: the five phases, the end of a turn and elimination."""

from sim.games.mining_war.components import EmptyDeck, Rules
from sim.games.mining_war.play.abilities import UNAIMED, use_ability
from sim.games.mining_war.play.combat import destroy, place, restore_characteristics, wound
from sim.games.mining_war.play.piles import (
    add,
    draw,
    move_all,
    note_change,
    return_to_library,
    shuffle_library,
    take_any,
)
from sim.games.mining_war.ruleset.vocabulary import Trigger
from sim.games.mining_war.state import FIGHTERS, FIRST_BONUS_CARD, NO_BONUS, POOL_SLOT, FaceDown, Phase, Seat, State
from sim.language.kernels import announce, bit_count, bits, kernel, lowest_bit


@kernel
def begin_turn(state: State, rules: Rules) -> None:
    """Disengagement and revelation."""
    player = state.seats[state.active]
    announce("Round {}, {:seat}", state.round, state.active)
    state.quiet_turns += 1
    state.began_empty_handed = player.hand.size == 0
    state.engaged = 0
    state.funds = player.resources.size + player.face_down[FaceDown.STASH].size
    if state.active > 0 and state.round <= rules.second_player_resources:
        state.funds += 1
        announce("{:seat} has one more resource for not going first.", state.active)
    state.lays_left = rules.resources_per_turn
    state.phase = Phase.REVEAL
    while player.face_down[FaceDown.UPRIGHT].size:
        reveal(state, rules, take_any(player.face_down[FaceDown.UPRIGHT]))
    move_all(state, player.face_down[FaceDown.SIDEWAYS], player.face_down[FaceDown.UPRIGHT])


@kernel
def reveal(state: State, rules: Rules, kind: int) -> None:
    player = state.seats[state.active]
    number, slot = rules.decks[player.deck].card[kind], lowest_bit(FIGHTERS & ~player.in_play)
    card = rules.cards[number]
    announce("{:card} enters the battlefield.", number)
    note_change(state)
    place(player, rules, slot, number)
    player.units[slot].kind = kind
    player.attackers |= int(not card.building) << slot
    player.multis |= int(card.multi) << slot
    player.recurring |= int(card.acts_each_turn) << slot
    player.siege += card.siege
    state.hacks += int(card.hack)
    if card.acts_when_played:
        use_ability(state, rules, number, Trigger.PLAYED, UNAIMED)


@kernel
def hackable(state: State, rules: Rules) -> int:
    """The opponents who have a resource to steal."""
    victims = 0
    for seat in range(rules.players):
        victims |= int(state.seats[seat].resources.size > state.seats[seat].on_loan) << seat
    return victims & state.alive & ~(1 << state.active)


@kernel
def draw_phase(state: State, rules: Rules, count: int) -> None:
    player = state.seats[state.active]
    for _ in range(count):
        if player.library_size == 0 and rules.empty_deck != EmptyDeck.NOTHING:
            _run_out_of_cards(state, rules, player)
        draw(state, state.active, 1)
    state.phase = Phase.RESOURCE
    waiting = player.recurring
    while waiting and not state.fallen >> state.active & 1:
        use_ability(state, rules, player.units[lowest_bit(waiting)].card, Trigger.EACH_TURN, UNAIMED)
        waiting &= (waiting - 1) & player.recurring
    if state.bonus_owner == state.active and state.bonus != NO_BONUS and not state.fallen >> state.active & 1:
        use_ability(state, rules, FIRST_BONUS_CARD + state.bonus, Trigger.EACH_TURN, UNAIMED)


@kernel
def _run_out_of_cards(state: State, rules: Rules, player: Seat) -> None:
    announce("{:seat} has no deck left.", state.active)
    if rules.empty_deck == EmptyDeck.RESHUFFLE:
        return_to_library(player, player.landfill)
        shuffle_library(player)
    elif rules.empty_deck == EmptyDeck.LOSE:
        destroy(state, rules, state.active, POOL_SLOT)
    else:
        player.empty_draws += 1
        note_change(state)
        wound(state, rules, state.active, POOL_SLOT, player.empty_draws * rules.fatigue_damage)


@kernel
def _eliminate_fallen(state: State, rules: Rules) -> None:
    state.alive &= ~state.fallen
    state.last_fallen, state.fallen = state.fallen, 0
    for seat in bits(state.last_fallen):
        announce("{:seat} is eliminated.", seat)
        player = state.seats[seat]
        player.out_in_round = state.round
        for slot in bits(player.in_play & FIGHTERS):
            add(player.landfill, player.units[slot].kind)
        player.in_play = player.attackers = player.multis = player.recurring = 0
        player.fragile = player.wounded = player.siege = 0
        if seat == state.active:
            state.engaged = state.boosted = state.sacrificed = state.hacks = 0
    state.over = bit_count(state.alive) <= 1


@kernel
def close_turn(state: State, rules: Rules) -> None:
    """All of the end of a turn but the discards."""
    player = state.seats[state.active]
    for slot in bits(state.sacrificed):
        announce("{:card} pays for MULTI.", player.units[slot].card)
        destroy(state, rules, state.active, slot)
    restore_characteristics(state, rules)
    if state.has_hacked:
        state.has_hacked = False
        for seat in range(rules.players):
            state.seats[seat].on_loan = 0
    move_all(state, player.face_down[FaceDown.STASH], player.landfill)
    state.phase = Phase.DISCARD


@kernel
def _pass_turn(state: State, rules: Rules) -> None:
    later = state.alive >> state.active + 1 << state.active + 1
    if state.quiet_turns >= rules.stall_rounds * bit_count(state.alive):
        announce("Nothing changes any more: the game is drawn.")
        state.over = state.stalled = True
    elif not later and state.round == rules.max_rounds:
        state.over = state.capped = True
    else:
        state.round += int(not later)
        state.active = lowest_bit(later or state.alive)
        begin_turn(state, rules)


@kernel
def carry_on(state: State, rules: Rules, turn_is_done: bool) -> None:
    """Play on until someone has a decision to make."""
    while not state.over:
        if turn_is_done:
            turn_is_done = False
            _pass_turn(state, rules)
        elif state.fallen:
            _eliminate_fallen(state, rules)
            if not state.alive >> state.active & 1:
                close_turn(state, rules)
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
            draw_phase(state, rules, 1)


@kernel
def _double_draw_matters(state: State, rules: Rules) -> bool:
    can_draw_more = state.seats[state.active].library_size > 1 or rules.empty_deck == EmptyDeck.RESHUFFLE
    return rules.empty_hand_draw > 1 and can_draw_more
