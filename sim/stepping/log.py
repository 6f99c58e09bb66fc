"""The game so far, as one seat may read it.

Who sees what of a move is never inferred: the game's `witness` declares it. Without one, a game that hides nothing is
told in full, and any other tells a seat only its own moves and what has changed in its sight.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sim.interface.game import Step
from sim.interface.scene import Scene, Seen
from sim.language.kernels import Event, public_line
from sim.play.labels import label_of
from sim.play.telling import narration, opening, result_lines, seat_names
from sim.stepping.changes import changes
from sim.stepping.fields import declared_fields
from sim.stepping.moment import Moment, conceals
from sim.stepping.moves import Labeller
from sim.stepping.turns import apply_until_next_turn, ends_move
from sim.stepping.views import true_scene, view_at

OTHERS_MOVED = "Meanwhile:"


def log_lines(moments: Sequence[Moment], seat: int) -> Iterator[str]:
    first, last = moments[0], moments[-1]
    yield from _opening(first, seat)
    if first.game.witness or not conceals(first.game):
        yield from _witnessed_moves(moments, seat)
    else:
        yield from _own_moves_and_changes(moments, seat)
    if not last.play.running:
        yield from result_lines(last.play, with_players=False)


def _opening(first: Moment, seat: int) -> Iterator[str]:
    if first.is_arranged:
        yield "The game starts from an arranged position."
    elif first.game.witness and not first.match.origin:
        yield from _witnessed(first.state, first, seat).lines
        yield from _public_lines(first.play.events)
    elif first.match.origin or not conceals(first.game):
        yield from opening(first.play)


def _witnessed_moves(moments: Sequence[Moment], seat: int) -> Iterator[str]:
    """Yields the log of a game that says who sees what.

    What follows a move that the seat does not notice is told with the move before, so the log does not show the gap.
    """
    start = 0
    for end in range(1, len(moments)):
        if end + 1 == len(moments) or not _is_unnoticed(moments[end], moments[end + 1], seat):
            yield from _entry(moments[start : end + 1], seat)
            start = end


def _is_unnoticed(before: Moment, after: Moment, seat: int) -> bool:
    return before.game.witness is not None and _witnessed(before.state, after, seat) == Seen(False)


def _own_moves_and_changes(moments: Sequence[Moment], seat: int) -> Iterator[str]:
    """Yields the log of a game with secrets and no `witness`.

    The others' moves between two of the seat's own are summed up, since even their number may be a secret.
    """
    for is_own, run in itertools.groupby(itertools.pairwise(moments), key=lambda pair: pair[0].state.active == seat):
        steps = list(run)
        if is_own:
            for before, after in steps:
                yield from _entry([before, after], seat)
        elif changed := _changes(steps[0][0], steps[-1][1], seat):
            yield OTHERS_MOVED
            yield from changed


def _entry(moments: Sequence[Moment], seat: int) -> list[str]:
    """Returns the lines of the move that follows the first of these moments, with the changes up to the last."""
    memo = moments[-1].memo
    if ("log", seat) not in memo:
        memo["log", seat] = list(_lines_of_move(moments, seat))
    return memo["log", seat]


def _lines_of_move(moments: Sequence[Moment], seat: int) -> Iterator[str]:
    before, after, until = moments[0], moments[1], moments[-1]
    assert after.move is not None
    game, mover = before.game, int(before.state.active)
    if game.witness:
        seen = _witnessed(before.state, after, seat)
    elif game.narrate and not conceals(game):
        yield from narration(after.play, before.state, after.move)
        return
    else:
        seen = Seen()
    if isinstance(seen.move, str):
        yield f"Seat {mover + 1}: {seen.move}"
    elif seen.move and (seat == mover or not conceals(game)):
        yield f"Seat {mover + 1}: {Labeller(before, seat).label(after.move)}"
    elif seen.move:
        yield f"Seat {mover + 1}: {label_of(before.match, before.state, after.move)}"
    yield from seen.lines
    events = [event for moment in moments[1:] for event in moment.play.events]
    if seen.changes and not seen.lines:
        yield from _changes_by_turn(moments, events, seat)
        return
    # Lines of the witness, such as the sealed moves that are revealed, belong with all that follows them.
    yield from _public_lines(events)
    if seen.changes:
        yield from _changes(before, until, seat)


def _public_lines(events: Iterable[Event]) -> list[str]:
    return [line.in_log for line in map(public_line, events) if line]


def _changes_by_turn(moments: Sequence[Moment], events: Sequence[Event], seat: int) -> list[str]:
    """Returns the game's public lines and what has changed in the seat's sight.

    What the next turn brings, or what follows one of the game's own headings, stands apart from the move.
    """
    first, last = moments[0], moments[-1]
    as_turn_begins = _state_as_turn_begins(moments) if _scene_keeps_secrets(first, seat) else None
    if as_turn_begins is None:
        return _public_lines(events) + _changes(first, last, seat)
    split = next(place for place, event in enumerate(events) if ends_move(first.game, event))
    between = true_scene(first, as_turn_begins, seat)
    of_the_move = _public_lines(events[:split]) + _differences(_in_sight(first, seat), between, first)
    of_the_turn = _public_lines(events[split:]) + _differences(between, _in_sight(last, seat), first)
    needs_heading = of_the_turn and not public_line(events[split])
    heading = [f"Seat {as_turn_begins.active + 1}'s turn begins"] if needs_heading else []
    return of_the_move + heading + of_the_turn


def _scene_keeps_secrets(moment: Moment, seat: int) -> bool:
    """Returns whether the game marks its turns, and its scene of the true state shows only what the seat's view does.

    A state in the middle of a move cannot be redealt, so only such a scene may be asked about it.
    """
    game = moment.game
    return bool(game.begins_turn and game.scene) and true_scene(moment, moment.state, seat) == _in_sight(moment, seat)


def _state_as_turn_begins(moments: Sequence[Moment]) -> Any:
    """Returns the state at which a new turn first begins between these moments, or None."""
    for before, after in itertools.pairwise(moments):
        assert after.move is not None
        # With given die rolls, the move would not go the same way again.
        if before.rolls:
            return None
        state = before.state.clone()
        if apply_until_next_turn(before.game, state, before.match.rules, after.move):
            return state
    return None


def _witnessed(state_before: Any, after: Moment, seat: int) -> Seen:
    match, witness = after.match, after.game.witness
    assert witness is not None
    if ("seen", seat) not in after.memo:
        names = seat_names(match)
        step = Step(state_before, after.state, after.move, after.play.events, match.rules, match.ruleset, names)
        after.memo["seen", seat] = witness(step, seat)
    return after.memo["seen", seat]


def _changes(before: Moment, after: Moment, seat: int) -> list[str]:
    return _differences(_in_sight(before, seat), _in_sight(after, seat), before)


def _differences(before: Scene, after: Scene, moment: Moment) -> list[str]:
    return [f"  {line}" for line in changes(before, after, by_card=bool(moment.game.scene))]


def _in_sight(moment: Moment, seat: int) -> Scene:
    if moment.game.scene:
        view = view_at(moment, seat)
        return Scene(view.zones, view.numbers, view.boards)
    return declared_fields(moment.game, moment.state, moment.match.rules, seat)
