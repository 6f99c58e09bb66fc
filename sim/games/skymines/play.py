"""The legal moves of each phase, and what each move does."""

from sim.games.skymines import actions, cards, expansion, markers, research, rounds, tracks
from sim.games.skymines.components import Rules
from sim.games.skymines.dealing import resolve_tokens, set_aside
from sim.games.skymines.state import Seat, State
from sim.games.skymines.terms import FIRST_MIDDLE_ROW, Move, Phase, kind_of, move_of, subject_of
from sim.language.kernels import kernel, lowest_bit
from sim.language.records import Array


@kernel
def _list_each(kind: int, subjects: int, moves: Array, count: int) -> int:
    while subjects:
        moves[count] = move_of(kind, lowest_bit(subjects))
        count += 1
        subjects &= subjects - 1
    return count


@kernel
def _or_else(kind: int, moves: Array, count: int) -> int:
    moves[count] = move_of(kind, 0)
    return count + 1


@kernel
def _list_actions(state: State, rules: Rules, seat: Seat, moves: Array) -> int:
    count = markers.list_spaces(state, rules, seat, moves, actions.list_card_actions(rules, seat, moves))
    # After the last round every row comes back, so one stands for all.
    rows = 1 << FIRST_MIDDLE_ROW if state.round == rules.rounds else cards.open_slots(rules, seat)
    return _list_each(Move.DROP_OUT, rows, moves, count)


@kernel
def legal(state: State, rules: Rules, moves: Array) -> int:
    phase, seat, turn = state.phase, state.seats[state.active], state.turn
    if phase == Phase.ACTION:
        return _list_actions(state, rules, seat, moves)
    if phase == Phase.PLANNING:
        return _or_else(Move.LEAVE_EMPTY, moves, cards.list_hand(seat, Move.PLAN, moves))
    if phase == Phase.SPENDING:
        return actions.list_spending(state, rules, seat, moves)
    if phase == Phase.COLLECTING:
        return _list_each(Move.COLLECT, cards.open_slots(rules, seat) & ~turn.rows_used, moves, 0)
    if phase == Phase.ENTERING:
        return _or_else(Move.STOP, moves, expansion.list_entries(state, rules, moves))
    if phase == Phase.TAKING_OUTPOST:
        columns = expansion.stocked_columns(state.companies[turn.company], rules.stations[turn.company])
        return _list_each(Move.TAKE_OUTPOST, columns, moves, 0)
    if phase == Phase.RETURNING_OUTPOST:
        columns = expansion.refillable_columns(state.companies[turn.ousted], rules.stations[turn.ousted])
        return _list_each(Move.RETURN_OUTPOST, columns, moves, 0)
    if phase == Phase.UPLOADING:
        return research.list_uploads(state, rules, seat, moves)
    if phase == Phase.SPENDING_POINTS:
        return research.list_offers(state, rules, moves)
    if phase == Phase.PLACING:
        return research.list_screens(state, rules, seat, moves)
    if phase == Phase.TOLL:
        return _or_else(Move.STOP, moves, _list_each(Move.PAY_TOLL, 1 << turn.company, moves, 0))
    if phase == Phase.BUYING:
        return _or_else(Move.STOP, moves, cards.list_purchases(state, rules, seat, seat.coins, moves, 0))
    if phase == Phase.SELLING:
        return _or_else(Move.STOP, moves, cards.list_hand(seat, Move.SELL, moves))
    return cards.list_hand(seat, Move.SET_ASIDE, moves)


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    kind, subject, seat = kind_of(move), subject_of(move), state.seats[state.active]
    if kind == Move.PLAN:
        cards.take_from_hand(seat, subject)
        seat.played[state.slot] = subject
        rounds.plan_next_slot(state, rules, seat)
    elif kind == Move.LEAVE_EMPTY:
        if rules.linked_slots:
            rounds.plan_next_slot(state, rules, seat)
        else:
            rounds.finish_planning(state, rules)
    elif kind == Move.DROP_OUT:
        rounds.drop_out(state, rules, seat, subject)
    elif kind == Move.COLLECT:
        rounds.collect_card(state, seat, subject)
        rounds.collect_rest(state, rules, seat)
    elif _act(state, rules, seat, kind, subject):
        if state.round == 0:
            resolve_tokens(state, rules)
        elif actions.settle(state, rules, seat):
            rounds.pass_turn(state, rules)


@kernel
def _act(state: State, rules: Rules, seat: Seat, kind: int, subject: int) -> bool:
    """Make a move within a turn. True once nothing is left to do but settle."""
    turn = state.turn
    if kind == Move.RESOURCES:
        actions.add_resources(state, rules, seat, subject)
        return False
    if state.phase == Phase.SPENDING:
        return _spend(state, rules, seat, kind, subject)
    if kind == Move.EXPAND:
        actions.start_expansion(state, rules, seat, subject)
        return False
    if Phase.ENTERING <= state.phase <= Phase.RETURNING_OUTPOST:
        return _expand(state, rules, seat, kind, subject)
    if kind == Move.RESEARCH:
        actions.start_research(state, seat, subject)
        return False
    if kind == Move.FLIP:
        research.flip(state, rules, seat, subject)
        return False
    if kind == Move.MARKER:
        markers.place_marker(state, rules, seat, subject)
    elif kind == Move.FIELD:
        actions.use_field_scientist(state, rules, seat, subject)
    elif kind == Move.UPLOAD:
        research.upload(state, rules, seat, subject)
        actions.finish_research(state, rules, seat)
    elif kind == Move.TAKE_PLAN:
        research.take_plan(state, rules, seat, subject)
    elif kind == Move.CASH_IN:
        seat.coins += turn.points * rules.point_coins
        turn.points = 0
    elif kind == Move.PLACE_PLAN:
        research.place_plan(state, seat, subject)
    elif kind == Move.PAY_TOLL:
        tracks.step(state, rules, seat, subject)
        turn.steps[subject] -= 1
    elif state.phase == Phase.TOLL:
        turn.steps[turn.company] = 0
    elif state.phase == Phase.BUYING:
        turn.cash_purchase = False
        if kind == Move.BUY:
            seat.coins -= cards.buy(state, rules, seat, subject)
    elif state.phase == Phase.SELLING:
        turn.sale = False
        if kind == Move.SELL:
            cards.sell(state, rules, seat, subject)
    else:
        set_aside(seat, subject)
    return True


@kernel
def _spend(state: State, rules: Rules, seat: Seat, kind: int, subject: int) -> bool:
    turn = state.turn
    turn.may_add = False
    if kind == Move.STOP:
        return True
    if kind == Move.BUY:
        turn.units -= cards.buy(state, rules, seat, subject)
        turn.may_buy = False
    else:
        tracks.step(state, rules, seat, subject)
        turn.units -= 1
    return not actions.has_more_to_spend(state, seat)


@kernel
def _expand(state: State, rules: Rules, seat: Seat, kind: int, subject: int) -> bool:
    if kind == Move.ENTER:
        expansion.enter(state, rules, subject)
        seat.outposts_placed += 1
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
    actions.collect_sectors(state, rules, seat)
    return True
