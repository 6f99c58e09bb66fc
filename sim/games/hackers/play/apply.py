"""What each move does."""

from sim.games.hackers.components import Rules
from sim.games.hackers.moves import Action, action_of, card_of, second_of
from sim.games.hackers.play.access import choose_new_hand, discard_by_skill, end_discards
from sim.games.hackers.play.coded import lay_alteration, raise_firewall, suffer_attack, use_backdoor
from sim.games.hackers.play.opening import keep_skill
from sim.games.hackers.play.turns import carry_on, play_card, show_set, take_hack
from sim.games.hackers.state import Phase, State
from sim.language.kernels import kernel


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    seat, action = state.active, action_of(move)
    if action == Action.TAKE_HACK:
        take_hack(state, rules, seat)
    else:
        if action == Action.ALTER:
            lay_alteration(state, rules, seat, second_of(move), card_of(move))
        if action == Action.PLAY or action == Action.ALTER:
            unresolved = play_card(state, rules, seat, card_of(move))
        else:
            unresolved = _apply_rare(state, rules, move)
        if unresolved and not state.over:
            carry_on(state, rules)
    state.decisions += 1
    if state.decisions >= rules.decision_cap and not state.over:
        state.over = state.capped = True


@kernel
def _apply_rare(state: State, rules: Rules, move: int) -> bool:
    """Returns whether there is more to resolve."""
    seat, action, card = state.active, action_of(move), card_of(move)
    if action == Action.DRAFT:
        keep_skill(state, rules, seat, card)
        return False
    if action == Action.BACKDOOR or action == Action.SHORT_BACKDOOR:
        use_backdoor(state, rules, seat, card, action == Action.SHORT_BACKDOOR)
        return False
    if action == Action.SHOW_SET:
        show_set(state, rules, seat)
    elif action == Action.FIREWALL:
        raise_firewall(state, rules, seat, card, second_of(move))
    elif action == Action.DISCARD:
        discard_by_skill(state, rules, seat, card)
    elif state.phase == Phase.NEW_HAND:
        choose_new_hand(state, rules, seat, action == Action.SHORT_HAND)
    elif state.phase == Phase.FIREWALL:
        suffer_attack(state, rules, seat)
    else:
        end_discards(state, seat)
    return True
