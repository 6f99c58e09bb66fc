"""Choosing a move and judging a position. Everything here sees the state only after a redeal."""

from typing import Annotated

import numpy as np

from sim.interface.game import GameState
from sim.language.kernels import call_at, copy_record, has, kernel
from sim.language.memory import address_of, array_at, copy_bytes, record_at
from sim.language.records import Array, Record
from sim.language.streams import Stream, below
from sim.language.vectors import BLOCK, WIDTH, read_out
from strategies.learned.compiled.environment import Ask, Result, lead_in
from strategies.learned.compiled.records import (
    NO_ROW,
    RANKED,
    SCORE_UNIT,
    Binding,
    Extras,
    Option,
    Wiring,
    Workspace,
    ask,
)
from strategies.learned.compiled.seeing import add_changes, list_changes, look

# The best of scores with Gumbel noise added is a draw from their softmax, with no `exp` to differ between machines.
_WHIMS = np.round(-256 * np.log(-np.log((np.arange(1024) + 0.5) / 1024))).astype(np.int16)
SCRIPT_WORK, STEP_WORK = 500, 100


class _Sums(Record):
    values: Annotated[Array, "i2", (WIDTH,)]


@kernel
def whim(temperature: int, stream: Stream) -> int:
    """Returns Gumbel noise to add to a score."""
    return int(temperature * _WHIMS[below(stream, len(_WHIMS))] >> 8)


@kernel
def _place_of(move: int, moves: Array) -> int:
    for place in range(len(moves)):
        if moves[place] == move:
            return place
    raise ValueError("illegal move")


@kernel
def script_place(binding: Binding, state: int, rules: int, moves: Array, stream: Stream) -> int:
    """Where the script's choice stands among the moves."""
    if len(moves) == 1:
        return 0
    workspace = record_at(Workspace, binding.workspace)
    workspace.work += SCRIPT_WORK
    return _place_of(call_at(workspace.script, state, rules, moves, binding.params, stream), moves)


@kernel
def _has_any_kind(wiring: Wiring, state: int, rules: int, moves: Array, kinds: int) -> bool:
    for place in range(len(moves)):
        if has(kinds, ask(wiring, Ask.KIND, state, rules, moves[place], 0)):
            return True
    return False


@kernel
def list_options(binding: Binding, state: int, rules: int, moves: Array, stream: Stream, thorough: bool) -> int:
    """The script's choice, then the moves that may be better. Asking again without the last answer ranks them."""
    workspace = record_at(Workspace, binding.workspace)
    wiring, options = record_at(Wiring, workspace.wiring), array_at(Option, workspace.options, len(moves))
    left, count = len(moves), 0
    unranked = array_at(np.int64, workspace.spare_moves, left)
    for place in range(left):
        unranked[place] = moves[place]
    rank = 0 if workspace.script else RANKED
    wanted = wanted_later = -1
    while left and (wanted or wanted_later):
        # Ranking moves that are all unwanted changes nothing, unless the script draws from the player's stream.
        may_skip = 0 < rank < RANKED and left > 1 and not (thorough or workspace.script_uses_chance)
        if may_skip and not _has_any_kind(wiring, state, rules, unranked[:left], wanted | wanted_later):
            break
        place = script_place(binding, state, rules, unranked[:left], stream) if rank < RANKED else left - 1
        option = options[count]
        option.move, option.rank = unranked[place], rank
        option.kind = ask(wiring, Ask.KIND, state, rules, option.move, 0)
        count += has(wanted, option.kind)
        left -= 1
        for later in range(place, left):
            unranked[later] = unranked[later + 1]
        if rank < RANKED:
            rank += 1
            if not thorough:
                shortlist = workspace.shortlist[options[0].kind]
                wanted, wanted_later = shortlist[rank], 0
                for lower in range(rank + 1, RANKED + 1):
                    wanted_later |= shortlist[lower]
    workspace.option_count = count
    return count


@kernel
def _code_row(wiring: Wiring, move: int) -> int:
    place, step = 0, wiring.first_code_step
    while step:
        place += step if wiring.codes[place + step] <= move else 0
        step //= 2
    return wiring.code_rows[place] if wiring.codes[place] == move else NO_ROW


@kernel
def try_out(binding: Binding, rules: int, option: Option, stream: Stream) -> int:
    """Make the move on a copy of the view, and list the rows by which that differs.

    The script makes the mover's next few choices too, since half an action shows little of its worth.
    """
    workspace, own_stream = record_at(Workspace, binding.workspace), Stream()
    wiring, after, move = record_at(Wiring, workspace.wiring), workspace.after, option.move
    state, moves = record_at(GameState, after), array_at(np.int64, workspace.spare_moves, wiring.max_moves)
    copy_record(own_stream, stream)
    copy_bytes(after, workspace.before, wiring.blocks * BLOCK)
    seat = state.active
    for step in range(workspace.follow + 1):
        ask(wiring, Ask.APPLY, after, rules, move, 0)
        workspace.work += STEP_WORK
        if state.over or state.active != seat or step == workspace.follow:
            break
        count = ask(wiring, Ask.LEGAL, after, rules, 0, workspace.spare_moves)
        if count > 1 and not workspace.script:
            break
        move = moves[script_place(binding, after, rules, moves[:count], own_stream)]
    extras, before = record_at(Extras, after + wiring.extras_at), record_at(Extras, workspace.before + wiring.extras_at)
    ask(wiring, Ask.STANDING, after, rules, seat, address_of(extras))
    extras.gain = extras.standing - before.standing
    kind = option.kind
    count = list_changes(workspace, after, seat, kind + 1)
    for row in (
        wiring.kind_rows[kind],
        wiring.card_rows[ask(wiring, Ask.CARD, workspace.before, rules, option.move, 0) + 1],
        wiring.rank_rows[option.rank],
        wiring.instead_rows[record_at(Option, workspace.options).kind if workspace.script else kind],
        np.int16(_code_row(wiring, option.move)),
    ):
        workspace.gained[count], workspace.lost[count] = row, NO_ROW
        count += 1
    workspace.work += 250
    return count


@kernel
def score_options(binding: Binding, state: int, rules: int, stream: Stream) -> None:
    workspace, seat, sums = record_at(Workspace, binding.workspace), record_at(GameState, state).active, _Sums()
    look(binding, state, rules, seat, address_of(stream))
    for option in array_at(Option, workspace.options, workspace.option_count):
        count = try_out(binding, rules, option, stream)
        copy_bytes(address_of(sums), workspace.sums[seat].ctypes.data, 2 * WIDTH)
        add_changes(workspace, sums.values, count)
        option.score = read_out(sums.values, workspace.move_head)


@kernel
def choose(state: int, rules: int, moves: Array, binding: Binding, stream: Stream) -> int:
    return choose_among(state, rules, moves, binding, stream, False)


@kernel
def choose_among(state: int, rules: int, moves: Array, binding: Binding, stream: Stream, thorough: bool) -> int:
    """Returns the best move of the shortlist or, if it is `thorough`, of all."""
    workspace = record_at(Workspace, binding.workspace)
    options = array_at(Option, workspace.options, len(moves))
    if list_options(binding, state, rules, moves, stream, thorough) == 1:
        return options[0].move
    score_options(binding, state, rules, stream)
    best, best_score = 0, 0
    for index in range(workspace.option_count):
        score = options[index].score + whim(workspace.temperature, stream)
        if options[index].rank == 0:
            score += workspace.caution
        if index == 0 or score > best_score:
            best, best_score = index, score
    return options[best].move


@kernel
def reward(workspace: Workspace, result: Result, seat: int) -> float:
    """What a player plays for: the win, and its side's lead in points."""
    lead = lead_in(result, record_at(Wiring, workspace.wiring).players, seat)
    return workspace.win_worth * result.win[seat] + workspace.point_worth * lead


@kernel
def value_of(binding: Binding, state: int, rules: int, seat: int, stream: int) -> int:
    workspace = record_at(Workspace, binding.workspace)
    look(binding, state, rules, seat, stream)
    return read_out(workspace.sums[seat], workspace.value_head) + workspace.value_bias


@kernel
def judge(state: int, rules: int, binding: Binding, seat: int, stream: Stream) -> int:
    """The reward that the seat can expect, in score units."""
    if not record_at(GameState, state).over:
        return value_of(binding, state, rules, seat, address_of(stream))
    workspace, result = record_at(Workspace, binding.workspace), Result()
    ask(record_at(Wiring, workspace.wiring), Ask.SETTLE, state, rules, 0, address_of(result))
    return int(reward(workspace, result, seat) * SCORE_UNIT)
