"""Which moves are legal."""

from sim.games.skymines.components import Rules
from sim.games.skymines.moves import Move, move_of
from sim.games.skymines.play import actions, expansion, markers, piles, research
from sim.games.skymines.state import FIRST_MIDDLE_ROW, Phase, Seat, State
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
def _list_actions(state: State, rules: Rules, player: Seat, moves: Array) -> int:
    count = markers.list_spaces(state, rules, player, moves, actions.list_card_actions(rules, player, moves))
    # After the last round every row comes back, so one stands for all.
    rows = 1 << FIRST_MIDDLE_ROW if state.round == rules.rounds else piles.open_slots(rules, player)
    return _list_each(Move.DROP_OUT, rows, moves, count)


@kernel
def legal(state: State, rules: Rules, moves: Array) -> int:
    phase, player, turn = state.phase, state.seats[state.active], state.turn
    if phase == Phase.ACTION:
        return _list_actions(state, rules, player, moves)
    if phase == Phase.PLANNING:
        return _or_else(Move.LEAVE_EMPTY, moves, piles.list_hand(player, Move.PLAN, moves))
    if phase == Phase.SPENDING:
        return actions.list_spending(state, rules, player, moves)
    if phase == Phase.COLLECTING:
        return _list_each(Move.COLLECT, piles.open_slots(rules, player) & ~turn.rows_used, moves, 0)
    if phase == Phase.ENTERING:
        return _or_else(Move.STOP, moves, expansion.list_entries(state, rules, moves))
    if phase == Phase.TAKING_OUTPOST:
        columns = expansion.stocked_columns(state.companies[turn.company], rules.stations[turn.company])
        return _list_each(Move.TAKE_OUTPOST, columns, moves, 0)
    if phase == Phase.RETURNING_OUTPOST:
        columns = expansion.refillable_columns(state.companies[turn.ousted], rules.stations[turn.ousted])
        return _list_each(Move.RETURN_OUTPOST, columns, moves, 0)
    if phase == Phase.UPLOADING:
        return research.list_uploads(state, rules, player, moves)
    if phase == Phase.SPENDING_POINTS:
        return research.list_offers(state, rules, moves)
    if phase == Phase.PLACING:
        return research.list_screens(state, rules, player, moves)
    if phase == Phase.TOLL:
        return _or_else(Move.STOP, moves, _list_each(Move.PAY_TOLL, 1 << turn.company, moves, 0))
    if phase == Phase.BUYING:
        return _or_else(Move.STOP, moves, piles.list_purchases(state, rules, player, player.coins, moves, 0))
    if phase == Phase.SELLING:
        return _or_else(Move.STOP, moves, piles.list_hand(player, Move.SELL, moves))
    return piles.list_hand(player, Move.SET_ASIDE, moves)
