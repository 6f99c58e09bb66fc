"""The tree of a search, and how a walk through it chooses a child."""

import math
from typing import Annotated, Any

from sim.interface.game import MAX_PLAYERS
from sim.language.kernels import clear_record, kernel
from sim.language.records import Array, Record
from sim.language.streams import Stream, below

MAX_DEPTH = 64  # The room for a path through the tree. Below it, the script plays on.
_OTHER_MOVE_PRIOR = 0.25  # The weight of exploring a move, where the script's favourite has 1.


class Walk(Record):
    node_count: int
    depth: int
    path: Annotated[Array, "i4", (MAX_DEPTH,)]
    values: Annotated[Array, "f8", (MAX_PLAYERS,)]
    sides: Annotated[Array, "i1", (MAX_PLAYERS,)]
    rewards: Annotated[Array, "f8", (MAX_PLAYERS,)]
    # Margins are measured in typical margins, which differ from game to game.
    scale: float
    margin_sum: float
    margin_count: int
    stream: Stream


@kernel
def add_node(walk: Walk, nodes: Any, parent: int, move: int, actor: int) -> int:
    index = walk.node_count
    walk.node_count += 1
    node = nodes[index]
    clear_record(node)
    node.move, node.actor, node.available = move, actor, 1
    if parent:
        node.sibling, nodes[parent].child = nodes[parent].child, index
    return index


@kernel
def select_guided(walk: Walk, nodes: Any, parent: int, actor: int, moves: Array, favourite: int, explore: float) -> int:
    """Returns the child to follow. The script's favourite comes first; other moves join as the visits grow."""
    fresh = moves[below(walk.stream, len(moves))]
    has_favourite = has_fresh = False
    best, best_score, tried = 0, -1.0, 0
    index = nodes[parent].child
    while index:
        node = nodes[index]
        is_legal = False
        for move in moves:
            is_legal |= move == node.move
        if is_legal and node.actor == actor:
            node.available += 1
            tried += 1
            has_favourite |= node.move == favourite
            has_fresh |= node.move == fresh
            prior = 1.0 if node.move == favourite else _OTHER_MOVE_PRIOR
            score = (node.reward + explore * prior * math.sqrt(node.available)) / node.visits
            if score > best_score:
                best, best_score = index, score
        index = node.sibling
    if not has_favourite:
        return add_node(walk, nodes, parent, favourite, actor)
    if not has_fresh and 16 * tried * tried < nodes[parent].visits:
        return add_node(walk, nodes, parent, fresh, actor)
    return best


@kernel
def _place_of(move: int, moves: Array, start: int) -> int:
    """Returns the move's place, or -1. It looks downwards from `start`, and then from the top."""
    place = start
    for _ in range(len(moves)):
        if moves[place] == move:
            return place
        place = place - 1 if place else len(moves) - 1
    return -1


@kernel
def select_unguided(
    walk: Walk, nodes: Any, parent: int, actor: int, moves: Array, is_tried: Array, explore: float
) -> int:
    """Returns the child to follow where no script ranks the moves: each is tried once, and then UCB1 chooses.

    Children are added in the order of the moves, from a random one on. So the next child's move is usually the one
    before this child's, and is found at once. `is_tried` has a place for each move, to work in.
    """
    for place in range(len(moves)):
        is_tried[place] = 0
    best, best_score, tried, newest, place = 0, -math.inf, 0, -1, len(moves) - 1
    index, available, bonus = nodes[parent].child, 0, 0.0
    while index:
        node = nodes[index]
        found = _place_of(node.move, moves, place) if node.actor == actor else -1
        if found >= 0:
            node.available += 1
            if node.available != available:
                available, bonus = node.available, explore * math.sqrt(math.log(node.available))
            score = (node.reward + bonus * math.sqrt(node.visits)) / node.visits
            if score > best_score:
                best, best_score = index, score
            if tried == 0:
                newest = found
            is_tried[found], tried, place = 1, tried + 1, max(found - 1, 0)
        index = node.sibling
    if tried == len(moves):
        return best
    place = newest if tried else below(walk.stream, len(moves))
    while is_tried[place]:
        place = (place + 1) % len(moves)
    return add_node(walk, nodes, parent, moves[place], actor)


@kernel
def most_visited(nodes: Any, parent: int) -> int:
    """Returns the child with the most visits, and among those the one with the most reward."""
    best = index = nodes[parent].child
    while index:
        if (nodes[index].visits, nodes[index].reward) > (nodes[best].visits, nodes[best].reward):
            best = index
        index = nodes[index].sibling
    return best
