"""Self-play: games are played out, and some of their choices are then studied.

To study a choice is to play on from it after other moves, with the same luck as the game itself had, so that luck
cancels. The learned value ends each of these rollouts after a few turns.

Some games have an exploring start: up to a random choice, one seat strays from the usual play. Only what comes after
is studied. The value thereby learns what unusual moves lead to, where it would otherwise have to guess.
"""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from sim.interface.game import MAX_KINDS, GameState
from sim.language.kernels import call_at, copy_record, has, kernel
from sim.language.memory import address_of, array_at, copy_bytes, record_at
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import Stream, below, fork, start, uniform
from sim.language.vectors import BLOCK
from strategies.learned.compiled.choosing import (
    SCRIPT_WORK,
    STEP_WORK,
    choose,
    choose_among,
    list_options,
    reward,
    score_options,
    script_place,
    try_out,
    value_of,
)
from strategies.learned.compiled.environment import Ask, Deal, Result
from strategies.learned.compiled.records import MAX_ROWS, SCORE_UNIT, Address, Binding, Option, Wiring, Workspace, ask
from strategies.learned.compiled.seeing import list_rows, look

MAX_BRANCHES = 3
VIEWS_IN_PROBE = 4
# A prime beyond any game's length, so that stepping by it visits each choice once.
_SCATTER = 1_000_003
_USUAL_SHARE = 0.1
_WHOLE_TABLE_SHARE = 0.3  # Of the exploring starts in which the explorer follows the net, so many have all seats do so.
_REPEAT_SHARE = 0.3  # Of the chances to repeat its random move, an explorer takes so many.
_FIT_WORK, _FIT_WORK_PER_ROW = 5000, 20


class Purpose(IntEnum):
    PROBE = 0  # keep positions, for the survey of the inputs
    VALUE = 1  # only positions with what followed
    STUDY = 2
    REVIEW = 3  # only the scores of every move


class Lesson(Record):
    """What to do."""

    purpose: Int64
    seed: Int64
    work: Int64
    state_bytes: Int64  # as the work counts them
    longest: Int64  # choices after which a game is cut off
    script_share: float  # of the seats
    share: float  # of a game's choices that are looked at, at most
    study_ratio: float  # work on studying a game to work on playing it, at most
    stride: Int64  # own turns between a rollout's looks at the value
    looks: Int64
    repeats: Int64
    memory: float  # the lambda of TD(lambda), for each turn
    evens_kinds: bool  # study each kind of move about as often, however often it is made
    exploring_share: float  # of the games, which have an exploring start
    longest_start: Int64  # choices of all seats, after which exploring ends at the latest
    random_share: float  # of the explorer's moves
    own_share: float  # of the exploring starts, in which the explorer follows the net and not the script
    curiosity: float  # a move that seems this much worse than the best is tried a third as often


class Choice(Record):
    """One choice of the game just played."""

    move: Int64
    stream: Stream  # once the move was chosen
    value: float  # where it opens a turn
    outcome: float  # likewise: the value in hindsight
    seat: Int8
    opens_turn: bool


class Sample(Record):
    start: Int64  # in the rows
    outcome: float
    size: int
    first_branch: int
    branches: int


class Branch(Record):
    """A move that was tried. Its rows are `size` gained ones, then as many lost."""

    start: Int64
    outcome: float
    size: int


class Note(Record):
    """A move in a probe or a review."""

    move: Int64
    score: Int64
    position: int
    card: Int16
    kind: Int8
    rank: Int8


class _Tried(Record):
    places: Annotated[Array, "i8", (MAX_BRANCHES + 1,)]
    moves: Annotated[Array, "i8", (MAX_BRANCHES + 1,)]


class Episode(Record):
    """The game in hand, and the counts of what has been written down."""

    rules: Address
    bindings: Address  # by character + 1, a parameter block apart
    binding_size: Int64
    rival: Address  # another player's script, which then takes all seats but one; 0 is none
    rival_params: Address  # laid out as the bindings
    state: Address
    history: Address  # the state at each choice
    moves: Address
    views: Address
    deal: Deal
    result: Result
    luck: Stream
    scripted: Int64  # seats, as bits
    rivals: Int64  # likewise
    explorer: Int64  # a seat
    following_net: Int64  # seats, as bits, that play by the net during the exploring start
    random_move: Int64  # the explorer's latest, if it `has_moved_at_random`
    has_moved_at_random: bool
    first_studied: Int64  # the choice at which the exploring start ends
    choices: Int64
    rows: Int64
    samples: Int64
    branches: Int64
    notes: Int64
    positions: Int64
    games: Int64
    all_choices: Int64
    all_turns: Int64
    play_work: Int64
    rollout_work: Int64
    rollouts: Int64
    kinds_seen: Annotated[Array, "i8", (MAX_KINDS,)]
    choices_seen: Int64


@kernel
def _binding_offset(episode: Episode, seat: int) -> int:
    return episode.binding_size * (episode.deal.seating.character[seat] + 1)


@kernel
def _binding(episode: Episode, seat: int) -> Binding:
    return record_at(Binding, episode.bindings + _binding_offset(episode, seat))


@kernel
def _workspace(episode: Episode) -> Workspace:
    return record_at(Workspace, record_at(Binding, episode.bindings).workspace)


@kernel
def _wiring(episode: Episode) -> Wiring:
    return record_at(Wiring, _workspace(episode).wiring)


@kernel
def _past(episode: Episode, index: int) -> int:
    return episode.history + index * _wiring(episode).state_size


@kernel
def _next_choice(episode: Episode, lesson: Lesson) -> int:
    """Make any forced moves, and count those to choose from: none, once the game is over."""
    wiring = _wiring(episode)
    moves = array_at(np.int64, episode.moves, wiring.max_moves)
    for _ in range(16 * lesson.longest):
        _workspace(episode).work += STEP_WORK
        if record_at(GameState, episode.state).over:
            break
        count = ask(wiring, Ask.LEGAL, episode.state, episode.rules, 0, episode.moves)
        if count > 1:
            return count
        ask(wiring, Ask.APPLY, episode.state, episode.rules, moves[0], 0)
    return 0


@kernel
def _pick(episode: Episode, count: int, stream: Stream) -> int:
    seat, moves = record_at(GameState, episode.state).active, array_at(np.int64, episode.moves, count)
    if has(episode.rivals, seat):
        _workspace(episode).work += SCRIPT_WORK
        params = episode.rival_params + _binding_offset(episode, seat)
        return call_at(episode.rival, episode.state, episode.rules, moves, params, stream)
    if not has(episode.scripted, seat):
        return choose(episode.state, episode.rules, moves, _binding(episode, seat), stream)
    if _workspace(episode).script:
        return moves[script_place(_binding(episode, seat), episode.state, episode.rules, moves, stream)]
    return moves[below(stream, len(moves))]


@kernel
def _start_move(episode: Episode, count: int, stream: Stream) -> int:
    """Returns a move of an exploring start that is not random."""
    seat, moves = record_at(GameState, episode.state).active, array_at(np.int64, episode.moves, count)
    if has(episode.following_net & ~episode.rivals, seat):
        return choose_among(episode.state, episode.rules, moves, _binding(episode, seat), stream, True)
    return _pick(episode, count, stream)


@kernel
def _explore(episode: Episode, lesson: Lesson, count: int, stream: Stream) -> int:
    """Returns the explorer's move. It often repeats its last random one, since some pay only when made again."""
    moves = array_at(np.int64, episode.moves, count)
    if uniform(episode.luck) < lesson.random_share:
        episode.random_move, episode.has_moved_at_random = moves[below(episode.luck, count)], True
        return episode.random_move
    if episode.has_moved_at_random and uniform(episode.luck) < _REPEAT_SHARE:
        for move in moves:
            if move == episode.random_move:
                return int(move)
    return _start_move(episode, count, stream)


@kernel
def _plan_start(episode: Episode, lesson: Lesson) -> None:
    """Decides whether the next game has an exploring start, and by whom."""
    episode.first_studied, episode.has_moved_at_random = 0, False
    if uniform(episode.luck) < lesson.exploring_share:
        episode.first_studied = below(episode.luck, lesson.longest_start)
        episode.explorer = below(episode.luck, _wiring(episode).players)
        episode.following_net = 0
        if uniform(episode.luck) < lesson.own_share:
            # A table of learners comes to positions that one learner among scripts never does.
            episode.following_net = -1 if uniform(episode.luck) < _WHOLE_TABLE_SHARE else 1 << episode.explorer


@kernel
def _value(episode: Episode, seat: int) -> float:
    return value_of(_binding(episode, seat), episode.state, episode.rules, seat, 0) / SCORE_UNIT


@kernel
def _play(episode: Episode, lesson: Lesson, choices: Any) -> None:
    wiring, stream = _wiring(episode), Stream()
    ask(wiring, Ask.SET_UP, episode.state, episode.rules, episode.games, address_of(episode.deal))
    fork(stream, episode.luck)
    episode.scripted = episode.choices = 0
    for seat in range(wiring.players):
        episode.scripted |= (uniform(episode.luck) < lesson.script_share) << seat
    episode.rivals = ~(1 << below(episode.luck, wiring.players)) if episode.rival else 0
    _plan_start(episode, lesson)
    last = -1
    while episode.choices < lesson.longest:
        count = _next_choice(episode, lesson)
        if count == 0:
            break
        choice, seat = choices[episode.choices], record_at(GameState, episode.state).active
        copy_bytes(_past(episode, episode.choices), episode.state, wiring.state_size)
        choice.seat, choice.opens_turn, last = seat, seat != last or wiring.players == 1, seat
        is_start = episode.choices < episode.first_studied
        if choice.opens_turn and Purpose.VALUE <= lesson.purpose <= Purpose.STUDY and not is_start:
            choice.value = _value(episode, seat)
        if is_start and seat == episode.explorer:
            choice.move = _explore(episode, lesson, count, stream)
        elif is_start:
            choice.move = _start_move(episode, count, stream)
        else:
            choice.move = _pick(episode, count, stream)
        copy_record(choice.stream, stream)
        ask(wiring, Ask.APPLY, episode.state, episode.rules, choice.move, 0)
        episode.choices += 1
        episode.all_turns += choice.opens_turn
    ask(wiring, Ask.SETTLE, episode.state, episode.rules, 0, address_of(episode.result))
    for seat in range(wiring.players):
        outcome = reward(_workspace(episode), episode.result, seat)
        for index in range(episode.choices - 1, episode.first_studied - 1, -1):
            if choices[index].seat == seat and choices[index].opens_turn:
                outcome += (1 - lesson.memory) * (choices[index].value - outcome)
                choices[index].outcome = outcome
    episode.games += 1
    episode.all_choices += episode.choices


@kernel
def _next_turn(episode: Episode, choices: Any, index: int, seat: int) -> int:
    for later in range(index + 1, episode.choices):
        if choices[later].seat == seat and choices[later].opens_turn:
            return later
    return episode.choices


@kernel
def _as_played(episode: Episode, lesson: Lesson, choices: Any, index: int) -> float:
    """What a rollout of the move that was made would give: the game itself is that rollout."""
    seat, total = choices[index].seat, 0.0
    for _ in range(lesson.looks):
        for _turn in range(lesson.stride):
            index = _next_turn(episode, choices, index, seat)
        total += choices[index].value if index < episode.choices else reward(_workspace(episode), episode.result, seat)
    return total / lesson.looks


@kernel
def _rollout(episode: Episode, lesson: Lesson, index: int, choice: Choice, move: int, repeat: int) -> float:
    """The first repeat is in the true state, which is a fair draw from all that the mover may believe."""
    wiring, stream, result, seat = _wiring(episode), Stream(), Result(), choice.seat
    copy_bytes(episode.state, _past(episode, index), wiring.state_size)
    copy_record(stream, choice.stream)
    if repeat:
        start(stream, stream.counter, repeat)
        ask(wiring, Ask.REDEAL, episode.state, episode.rules, seat, address_of(stream))
        _workspace(episode).work += lesson.state_bytes // 2
    total, looks, turns, last = 0.0, 0, 0, seat
    for _ in range(index, lesson.longest):
        ask(wiring, Ask.APPLY, episode.state, episode.rules, move, 0)
        count = _next_choice(episode, lesson)
        if count == 0:
            break
        mover = record_at(GameState, episode.state).active
        if mover == seat and (last != seat or wiring.players == 1):
            turns += 1
            if turns % lesson.stride == 0:
                total, looks = total + _value(episode, seat), looks + 1
                if looks == lesson.looks:
                    return total / looks
        move, last = _pick(episode, count, stream), mover
    ask(wiring, Ask.SETTLE, episode.state, episode.rules, 0, address_of(result))
    return (total + (lesson.looks - looks) * reward(_workspace(episode), result, seat)) / lesson.looks


@kernel
def _keep_view(episode: Episode, choices: Any, index: int, seat: int, rows: Array, samples: Any) -> Sample:
    """Write down the workspace's view, with what followed for the seat."""
    workspace, sample, later = _workspace(episode), samples[episode.samples], _next_turn(episode, choices, index, seat)
    sample.start, sample.first_branch, sample.branches = episode.rows, episode.branches, 0
    sample.size = list_rows(_wiring(episode), workspace.before, seat, rows[episode.rows :])
    sample.outcome = choices[later].outcome if later < episode.choices else reward(workspace, episode.result, seat)
    episode.rows += sample.size
    episode.samples += 1
    workspace.work += _FIT_WORK + _FIT_WORK_PER_ROW * sample.size
    return sample


@kernel
def _weigh_all(episode: Episode, index: int, seat: int) -> int:
    wiring, binding, state = _wiring(episode), _binding(episode, seat), _past(episode, index)
    moves = array_at(np.int64, episode.moves, ask(wiring, Ask.LEGAL, state, episode.rules, 0, episode.moves))
    count = list_options(binding, state, episode.rules, moves, episode.luck, True)
    score_options(binding, state, episode.rules, episode.luck)
    return count


@kernel
def _appeal(lesson: Lesson, shortfall: int) -> float:
    base = 1 + shortfall / (3 * SCORE_UNIT * lesson.curiosity)
    return 1 / (base * base * base * base)


@kernel
def _study(
    episode: Episode, lesson: Lesson, choices: Any, index: int, sample: Sample, rows: Array, branches: Any
) -> None:
    """Try the move that was made, and a few of the others: the better they seem, the more often."""
    workspace, choice = _workspace(episode), choices[index]
    options = array_at(Option, workspace.options, workspace.option_count)
    best, made, appeal = options[0].score, 0, 0.0
    for place in range(len(options)):
        best = max(best, options[place].score)
        made = place if options[place].move == choice.move else made
    for place in range(len(options)):
        appeal += _appeal(lesson, best - options[place].score) if place != made else 0.0
    # One draw steps through the appeals, so that no more than MAX_BRANCHES come up.
    step = max(1.0, appeal / (MAX_BRANCHES - 1))
    due, tried = step * uniform(episode.luck), _Tried()
    tried.places[0], count = made, 1
    for place in range(len(options)):
        due -= _appeal(lesson, best - options[place].score) if place != made else 0.0
        if due < 0:
            tried.places[count], count, due = place, count + 1, due + step
    if count == 1:
        return
    for number in range(count):
        option, branch = options[tried.places[number]], branches[episode.branches + number]
        tried.moves[number] = option.move
        branch.start, branch.size = (
            episode.rows,
            try_out(_binding(episode, choice.seat), episode.rules, option, episode.luck),
        )
        for row in range(branch.size):
            rows[episode.rows + row], rows[episode.rows + branch.size + row] = (
                workspace.gained[row],
                workspace.lost[row],
            )
        episode.rows += 2 * branch.size
        workspace.work += _FIT_WORK // 4 + 2 * _FIT_WORK_PER_ROW * branch.size
    for number in range(count):
        total = 0.0 if number else _as_played(episode, lesson, choices, index)
        for repeat in range(0 if number else 1, lesson.repeats):
            episode.rollout_work -= workspace.work
            total += _rollout(episode, lesson, index, choice, tried.moves[number], repeat)
            episode.rollout_work += workspace.work
            episode.rollouts += 1
        branches[episode.branches + number].outcome = total / lesson.repeats
    sample.branches = count
    episode.branches += count


@kernel
def _is_routine(episode: Episode, index: int, choice: Choice) -> bool:
    """By lot. Where most choices only lay out a hand, they would crowd out the few that decide the game."""
    kind = ask(_wiring(episode), Ask.KIND, _past(episode, index), episode.rules, choice.move, 0)
    episode.kinds_seen[kind] += 1
    episode.choices_seen += 1
    return uniform(episode.luck) * episode.kinds_seen[kind] > _USUAL_SHARE * episode.choices_seen


@kernel
def _note(episode: Episode, index: int, option: Any, notes: Any) -> None:
    note = notes[episode.notes]
    note.move, note.score, note.kind, note.rank = option.move, option.score, option.kind, option.rank
    note.card = ask(_wiring(episode), Ask.CARD, _past(episode, index), episode.rules, option.move, 0)
    note.position = episode.positions
    episode.notes += 1


@kernel
def _probe(episode: Episode, index: int, choice: Choice, notes: Any) -> None:
    """Two deals of a position, each before and after one move: what differs between them is hidden or luck."""
    workspace, binding, size = _workspace(episode), _binding(episode, choice.seat), _wiring(episode).blocks * BLOCK
    options = array_at(Option, workspace.options, _weigh_all(episode, index, choice.seat))
    option = options[below(episode.luck, len(options)) if below(episode.luck, 2) else 0]
    for deal in range(2):
        look(binding, _past(episode, index), episode.rules, choice.seat, address_of(episode.luck))
        try_out(binding, episode.rules, option, episode.luck)
        place = episode.views + size * (VIEWS_IN_PROBE * episode.notes + 2 * deal)
        copy_bytes(place, workspace.before, size)
        copy_bytes(place + size, workspace.after, size)
    _note(episode, index, option, notes)


@kernel
def practise(
    lesson: Lesson, episode: Episode, choices: Any, rows: Array, samples: Any, branches: Any, notes: Any
) -> int:
    """Play and study until the lesson's work is done or an array is full."""
    workspace, wiring = _workspace(episode), _wiring(episode)
    workspace.counted_bytes = lesson.state_bytes
    start(episode.luck, lesson.seed, -1)
    notes_needed = wiring.max_moves if lesson.purpose == Purpose.REVIEW else 1
    while workspace.work < lesson.work:
        began = workspace.work
        _play(episode, lesson, choices)
        episode.play_work += workspace.work - began
        enough = workspace.work + lesson.study_ratio * (workspace.work - began)
        index = below(episode.luck, episode.choices)
        for _ in range(min(int(lesson.share * episode.choices + uniform(episode.luck)), episode.choices)):
            if episode.rows > len(rows) - MAX_ROWS * 2 * (MAX_BRANCHES + 2) or episode.samples > len(samples) - 2:
                return 0
            if episode.notes > len(notes) - notes_needed:
                return 0
            index = (index + _SCATTER) % episode.choices
            choice = choices[index]
            if index < episode.first_studied:
                continue
            if has(episode.rivals, choice.seat) or (lesson.evens_kinds and _is_routine(episode, index, choice)):
                continue
            if lesson.purpose == Purpose.PROBE:
                _probe(episode, index, choice, notes)
            elif lesson.purpose == Purpose.REVIEW:
                for option in array_at(Option, workspace.options, _weigh_all(episode, index, choice.seat)):
                    _note(episode, index, option, notes)
            elif lesson.purpose == Purpose.STUDY and (
                lesson.script_share == 1 or not has(episode.scripted, choice.seat)
            ):
                _weigh_all(episode, index, choice.seat)
                sample = _keep_view(episode, choices, index, choice.seat, rows, samples)
                _study(episode, lesson, choices, index, sample, rows, branches)
            if lesson.purpose == Purpose.VALUE or (lesson.purpose == Purpose.STUDY and below(episode.luck, 2)):
                # Any seat's view, so that the value serves whoever is to move.
                seat = (
                    below(episode.luck, wiring.players) if below(episode.luck, 2) and not episode.rival else choice.seat
                )
                other = index if seat != choice.seat else _next_turn(episode, choices, index, seat)
                other = other if other < episode.choices else index
                look(_binding(episode, seat), _past(episode, other), episode.rules, seat, 0)
                _keep_view(episode, choices, other, seat, rows, samples)
            episode.positions += 1
            if workspace.work > enough:
                break
    return 0
