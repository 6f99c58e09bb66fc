"""What each move does."""

from sim.games.skymines.components import Rules
from sim.games.skymines.moves import Move, kind_of, subject_of
from sim.games.skymines.play import actions, expansion, markers, piles, research, tracks, turns
from sim.games.skymines.play.opening import resolve_tokens, set_aside
from sim.games.skymines.play.rewards import collect
from sim.games.skymines.state import Gain, Perk, Phase, Seat, State
from sim.language.kernels import announce, bits, kernel


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    kind, subject, player = kind_of(move), subject_of(move), state.seats[state.active]
    if kind == Move.PLAN:
        piles.take_from_hand(player, subject)
        player.played[state.slot] = subject
        turns.plan_next_slot(state, rules, player)
    elif kind == Move.LEAVE_EMPTY:
        if rules.linked_slots:
            turns.plan_next_slot(state, rules, player)
        else:
            turns.finish_planning(state, rules)
    elif kind == Move.DROP_OUT:
        turns.drop_out(state, rules, player, subject)
    elif kind == Move.COLLECT:
        turns.collect_card(state, player, subject)
        turns.collect_rest(state, rules, player)
    elif _act(state, rules, player, kind, subject):
        if state.round == 0:
            resolve_tokens(state, rules)
        elif actions.settle(state, rules, player):
            turns.pass_turn(state, rules)


@kernel
def _act(state: State, rules: Rules, player: Seat, kind: int, subject: int) -> bool:
    """Make a move within a turn. True once nothing is left to do but settle."""
    turn = state.turn
    if kind == Move.RESOURCES:
        actions.add_resources(state, rules, player, subject)
        return False
    if state.phase == Phase.SPENDING:
        return _spend(state, rules, player, kind, subject)
    if kind == Move.EXPAND:
        actions.start_expansion(state, rules, player, subject)
        return False
    if Phase.ENTERING <= state.phase <= Phase.RETURNING_OUTPOST:
        return _expand(state, rules, player, kind, subject)
    if kind == Move.RESEARCH:
        state.phase, turn.scientist, turn.may_flip = Phase.UPLOADING, piles.face_up_place(player, subject), True
        return False
    if kind == Move.FLIP:
        research.flip(state, rules, player, subject)
        return False
    if kind == Move.MARKER:
        markers.place_marker(state, rules, player, subject)
    elif kind == Move.FIELD:
        actions.use_scientist(state, rules, player, piles.face_up_place(player, subject), Gain.HELIUM, Perk.HELIUM)
    elif kind == Move.UPLOAD:
        research.upload(state, rules, player, subject)
        actions.use_scientist(state, rules, player, turn.scientist, Gain.RESEARCH, Perk.RESEARCH)
    elif kind == Move.TAKE_PLAN:
        research.take_plan(state, rules, player, subject)
    elif kind == Move.CASH_IN:
        announce("{:seat}: coins +{}.", state.active, turn.points * rules.point_coins)
        player.coins += turn.points * rules.point_coins
        turn.points = 0
    elif kind == Move.PLACE_PLAN:
        research.place_plan(state, player, subject)
    elif kind == Move.PAY_TOLL:
        tracks.step(state, rules, player, subject)
        turn.steps[subject] -= 1
    elif state.phase == Phase.TOLL:
        turn.steps[turn.company] = 0
    elif state.phase == Phase.BUYING:
        turn.cash_purchase = False
        if kind == Move.BUY:
            player.coins -= piles.buy(state, rules, player, subject)
    elif state.phase == Phase.SELLING:
        turn.sale = False
        if kind == Move.SELL:
            piles.sell(state, rules, player, subject)
    else:
        set_aside(player, subject)
    return True


@kernel
def _spend(state: State, rules: Rules, player: Seat, kind: int, subject: int) -> bool:
    turn = state.turn
    turn.may_add = False
    if kind == Move.STOP:
        return True
    if kind == Move.BUY:
        turn.units -= piles.buy(state, rules, player, subject)
        turn.may_buy = False
    else:
        tracks.step(state, rules, player, subject)
        turn.units -= 1
    return not actions.has_more_to_spend(state, player)


@kernel
def _expand(state: State, rules: Rules, player: Seat, kind: int, subject: int) -> bool:
    if kind == Move.ENTER:
        expansion.enter(state, rules, subject)
        player.outposts_placed += 1
        if not (actions.fetch_outpost(state, rules) and actions.send_ousted_home(state, rules)):
            return False
    elif kind == Move.TAKE_OUTPOST:
        expansion.take_outpost(state, rules, subject)
        if not actions.send_ousted_home(state, rules):
            return False
    elif kind == Move.RETURN_OUTPOST:
        expansion.return_outpost(state, rules, subject)
    if kind != Move.STOP and state.turn.units:
        state.phase = Phase.ENTERING
        return False
    for sector in bits(state.turn.entered):
        collect(state, rules, player, rules.sectors[sector].reward)
    state.turn.entered = 0
    return True
