"""How much of one seat's move another seat may be told.

A game does not say which moves are made face down, so the other moves are tried: if one of them would have looked the
same to the onlooker, the move is a secret. In doubt it is withheld, and the changes on the table speak for it.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.language.records import Array, pack
from sim.language.streams import streams_in
from sim.play.labels import kind_of
from sim.stepping.moment import Moment, conceals
from sim.stepping.moves import Labeller

HIDDEN_CHOICE = "makes a hidden choice"
_OTHER_WORLDS, _MOVES_IN_EACH = 4, 10


def as_told_to(seat: int, before: Moment, after: Moment) -> str:
    assert after.move is not None
    move, labeller = after.move, Labeller(before, seat)
    if seat == before.state.active or not conceals(before.game):
        return labeller.label(move)
    legal, kind = before.play.legal(), kind_of(before.match, before.state, move)
    is_open = all(before.play.legal(world) == legal for world in labeller.worlds)
    if is_open:
        kinds = _kinds_like_open(before, after, seat)
    else:
        kinds = _kinds_like_private(before, after, seat, labeller.worlds)
    if kinds - {kind} or (kinds and len(before.game.kinds) == 1):
        return HIDDEN_CHOICE
    if kinds:
        return f"{kind} (unseen)"
    if is_open:
        return labeller.label(move)
    try:
        return labeller.plain(move) or kind
    except Exception:
        # The game's label may take for granted that the move is legal, which in these worlds it need not be.
        return kind


def _hidden_fields(moment: Moment, packed: Array) -> Iterator[Array]:
    for path in (*moment.game.hidden, *moment.game.hidden_at_times):
        field = packed
        for name in path.split("."):
            field = field[name]
        yield field


def _played(moment: Moment, world: Any, move: int) -> Any:
    """With the true luck, so that only the move and the hidden cards make a difference."""
    state = world.clone()
    for theirs, ours in zip(streams_in(state), streams_in(moment.state), strict=True):
        theirs.counter = ours.counter
    moment.game.apply(state, moment.match.rules, move)
    return state


def _sight(moment: Moment, seat: int, state: Any) -> Array:
    """Equal for just those states that look alike to the seat."""
    return pack(moment.world(seat, state=state))


def _kinds_like_open(before: Moment, after: Moment, seat: int) -> set[str]:
    """The kinds of the look-alikes, where the onlooker knew what the mover could do."""
    seen, kinds = _sight(before, seat, after.state).tobytes(), set[str]()
    for other in before.play.legal():
        kind = kind_of(before.match, before.state, other)
        if other != after.move and kind not in kinds:
            if _sight(before, seat, _played(before, before.state, other)).tobytes() == seen:
                kinds.add(kind)
    return kinds


def _kinds_like_private(before: Moment, after: Moment, seat: int, worlds: list[Any]) -> set[str]:
    """The same, where the moves came from a hidden hand.

    Only public fields count here: the rest of a hand that is passed on differs with the pick, yet does not reveal it.
    """

    def public(state: Any) -> bytes:
        packed = _sight(before, seat, state)
        for field in _hidden_fields(before, packed):
            field[...] = np.zeros_like(field)
        return packed.tobytes()

    assert after.move is not None
    kind, seen = kind_of(before.match, before.state, after.move), public(after.state)
    # A move that depends on the hand, and was never tried beside another of its kind, may be face down for all we know.
    kinds, is_tested = set[str](), all(after.move in before.play.legal(world) for world in worlds)
    for world in (before.state, *worlds[:_OTHER_WORLDS]):
        kinds_of = {move: kind_of(before.match, world, move) for move in before.play.legal(world)}
        tried = sorted(kinds_of, key=lambda move: kinds_of[move] != kind)
        alike = defaultdict(list)
        for move in tried if world is before.state else tried[:_MOVES_IN_EACH]:
            alike[public(_played(before, world, move))].append(move)
        is_tested |= list(kinds_of.values()).count(kind) > 1
        for sight, moves in alike.items():
            if sight == seen or (len(moves) > 1 and kinds_of[moves[0]] == kind):
                kinds |= {kinds_of[move] for move in moves if move != after.move}
    return kinds if is_tested else kinds | {kind}
