"""What each move does."""

from sim.games.mining_war.components import Rules, Speed
from sim.games.mining_war.moves import Action, action_of, seat_of, slot_of, source_of, target_of
from sim.games.mining_war.play.abilities import UNAIMED, use_ability
from sim.games.mining_war.play.combat import fight
from sim.games.mining_war.play.piles import add, card_of, note_change, put_from_hand, remove
from sim.games.mining_war.play.turns import carry_on, close_turn, draw_phase, reveal
from sim.games.mining_war.ruleset.vocabulary import Trigger
from sim.games.mining_war.state import FIRST_BONUS_CARD, MIDDLE, NOBODY, FaceDown, Phase, Seat, State
from sim.language.kernels import announce, kernel
from sim.language.streams import below


@kernel
def _deploy(state: State, rules: Rules, player: Seat, kind: int) -> None:
    card = card_of(rules, player, kind)
    state.phase = Phase.DEPLOY
    state.funds -= card.cost
    player.deployed += 1
    if card.speed == Speed.FAST:
        remove(player.hand, kind)
        reveal(state, rules, kind)
    elif card.speed == Speed.MEDIUM:
        put_from_hand(state, player, kind, player.face_down[FaceDown.UPRIGHT])
    else:
        put_from_hand(state, player, kind, player.face_down[FaceDown.SIDEWAYS])


@kernel
def _cast(state: State, rules: Rules, player: Seat, kind: int, target: int) -> None:
    state.funds -= card_of(rules, player, kind).cost
    player.spells_cast += 1
    remove(player.hand, kind)
    use_ability(state, rules, rules.decks[player.deck].card[kind], Trigger.PLAYED, target)
    add(player.landfill, kind)
    note_change(state)


@kernel
def _claim_neutrino(state: State, rules: Rules) -> None:
    """Drawing the hidden bonus only now gives the same odds, and leaves nothing to peek at."""
    state.bonus_owner, state.neutrino_round = state.active, state.round
    if rules.bonus_count:
        state.bonus = rules.bonuses[below(state.bonus_draw, rules.bonus_count)]
        announce("{:seat} wins the bonus {:bonuses}.", state.active, state.bonus)
        use_ability(state, rules, FIRST_BONUS_CARD + state.bonus, Trigger.PLAYED, UNAIMED)


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    player, action, source = state.seats[state.active], action_of(move), source_of(move)
    turn_is_done = False
    if action == Action.END:
        close_turn(state, rules)
        turn_is_done = player.hand.size != 1 and player.hand.size <= rules.hand_limit
    elif action == Action.ATTACK or action == Action.MULTI:
        state.phase = Phase.COMBAT
        state.sacrificed |= int(action == Action.MULTI) << source
        fight(state, rules, source, seat_of(move), slot_of(move), rules.multi_factor if action == Action.MULTI else 1)
    elif action == Action.LAY:
        put_from_hand(state, player, source, player.resources)
        state.funds += 1
        state.lays_left -= 1
    elif action == Action.DEPLOY:
        _deploy(state, rules, player, source)
    elif action == Action.CAST or action == Action.AIM:
        _cast(state, rules, player, source, target_of(move))
    elif action == Action.STASH:
        put_from_hand(state, player, source, player.face_down[FaceDown.STASH])
        player.stashed += 1
        turn_is_done = player.hand.size <= rules.hand_limit
    elif action == Action.DISCARD:
        put_from_hand(state, player, source, player.landfill)
        turn_is_done = True
    elif action == Action.HACK:
        state.seats[seat_of(move)].on_loan += 1
        state.has_hacked = True
        state.funds += 1
        state.hacks -= 1
    elif state.hacks:
        state.hacks -= 1
    elif state.phase == Phase.DRAW:
        draw_phase(state, rules, rules.empty_hand_draw if action == Action.DOUBLE_DRAW else 1)
    else:
        turn_is_done = True
    if not state.seats[MIDDLE].in_play and state.bonus_owner == NOBODY:
        _claim_neutrino(state, rules)
    carry_on(state, rules, turn_is_done)
