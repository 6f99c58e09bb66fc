"""Information-set Monte Carlo tree search, for any game.

Each iteration redeals what the searcher cannot see, walks the tree and lets a script play on. At the root the script
ranks the moves, and sequential halving tries the survivors on the same deals, so that luck cancels between them.
Without a script there is no ranking to start from, so the root is a node like any other, and rollouts are random.
"""

import functools
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from sim.interface.game import MAX_PLAYERS, Game
from sim.interface.strategy import MAX_WIDTH, Node, Player, Search, SearchParams, params_of
from sim.language.kernels import call_at, clear_record, copy_record, kernel
from sim.language.records import Array, Record
from sim.language.streams import Stream, below, fork, reseed
from sim.native.entry import entry_point
from sim.play.loop import Entrant, apply_and_list_of, loop_of
from strategies.learned.compiled.records import SCORE_UNIT
from strategies.search_tree import MAX_DEPTH, Walk, add_node, most_visited, select_guided, select_unguided

ABOUT = "Looks ahead by Monte Carlo tree search over redeals, with a script to rank moves and play on."
_LEARNED_HORIZON = 60
"""A learned value judges a position far better than the standings do."""
_LEARNED_CAUTION = 2.0
"""A learned player's move is seldom wrong, so more of what seems to beat it is luck."""
_UNGUIDED_GROW = 1
"""Without a script, only the tree can learn how to play, so it grows at every iteration."""
_UNGUIDED_EXPLORE = 0.35
"""The constant of UCB1, for rewards between 0 and 1."""
_UNGUIDED_MARGIN = 0.8
"""A random rollout's margin says more about a position than its bare win does, but the win must still count."""


class _Root(Record):
    """Candidate 0 is the script's choice. Gains are paired differences from it. Candidate `c` is node `c + 1`."""

    alive_count: int
    alive: Annotated[Array, "i4", (MAX_WIDTH,)]
    gain: Annotated[Array, "f8", (MAX_WIDTH,)]
    squared_gain: Annotated[Array, "f8", (MAX_WIDTH,)]


@kernel
def _pool_values(walk: Walk, players: int) -> None:
    """Partners stand or fall together, so each gets the mean of their side."""
    for seat in range(players):
        total, size = 0.0, 0
        for other in range(players):
            if walk.sides[other] == walk.sides[seat]:
                total, size = total + walk.values[other], size + 1
        walk.rewards[seat] = total / size
    for seat in range(players):
        walk.values[seat] = walk.rewards[seat]


@kernel
def _margin(walk: Walk, seat: int, players: int) -> float:
    """Returns the lead over the best opponent, or over nothing where there is none."""
    best_other = -math.inf
    for other in range(players):
        if walk.sides[other] != walk.sides[seat]:
            best_other = max(best_other, walk.values[other])
    return walk.values[seat] - (0.0 if best_other == -math.inf else best_other)


@kernel
def _typical_margin(walk: Walk) -> float:
    return walk.margin_sum / max(walk.margin_count, 1) + 1e-9


@kernel
def _drop_worse_half(root: _Root) -> None:
    """Drops the worse half of the root's moves, as in successive halving.

    The script's choice stays, as the yardstick.
    """
    for _ in range((root.alive_count - 1) // 2):
        worst = 1
        for place in range(2, root.alive_count):
            if root.gain[root.alive[place]] <= root.gain[root.alive[worst]]:
                worst = place
        root.alive_count -= 1
        root.alive[worst] = root.alive[root.alive_count]


@kernel
def _best_candidate(root: _Root, deals: int, caution: float) -> int:
    if caution > 0 and deals < 2:
        # One deal says nothing of the noise.
        return 0
    best, best_score = 0, 0.0
    for candidate in root.alive[1 : root.alive_count]:
        mean = root.gain[candidate] / deals
        variance = max(root.squared_gain[candidate] / deals - mean * mean, 0.0) / deals
        score = mean - caution * math.sqrt(variance)
        if score > best_score:
            best, best_score = candidate, score
    return best


@functools.cache
def _search_of(game: Game) -> Any:
    legal, apply_and_list, redeal, standing = game.legal, apply_and_list_of(game), game.redeal, game.standing
    sign, team_of, cooperative = game.score_sign, game.team_of, bool(game.cooperative)
    has_partners = cooperative or bool(game.teams)
    restrict, settle, max_decisions = loop_of(game).restrict, loop_of(game).settle, game.max_decisions

    class World(Record):
        state: game.state  # type: ignore[name-defined]
        game_row: game.game_row  # type: ignore[name-defined]
        player_rows: Annotated[list[game.player_row], (MAX_PLAYERS,)]  # type: ignore[name-defined]
        moves: Annotated[Array, "i8", (game.max_moves,)]
        is_tried: Annotated[Array, "i1", (game.max_moves,)]

    @kernel
    def ask(state: Any, rules: Any, moves: Array, entrant: Entrant, characters: Array, stream: Stream) -> int:
        if len(moves) == 1:
            return moves[0]
        if entrant.script == 0:
            return moves[below(stream, len(moves))]
        return call_at(entrant.script, state, rules, moves, entrant.params[characters[state.active] + 1], stream)

    @kernel
    def judge(world: World, rules: Any, seat: int, walk: Walk, margin_weight: float) -> None:
        state, rows = world.state, world.player_rows[: rules.players]
        if state.over:
            clear_record(world.game_row)
            for row in rows:
                clear_record(row)
            settle(state, rules, world.game_row, rows)
        for other in range(rules.players):
            walk.values[other] = sign * (rows[other].score if state.over else standing(state, rules, other))
            walk.sides[other] = 0 if cooperative else team_of(state, rules, other)
        if has_partners:
            _pool_values(walk, rules.players)
        for other in range(rules.players):
            margin = _margin(walk, other, rules.players)
            soft = 0.5 + 0.5 * margin / (walk.scale + abs(margin))
            hard = rows[other].win if state.over else soft
            walk.rewards[other] = hard + margin_weight * (soft - hard)
        walk.margin_sum += abs(_margin(walk, seat, rules.players))
        walk.margin_count += 1

    @kernel
    def judge_as_learned(state: Any, rules: Any, entrant: Entrant, characters: Array, walk: Walk, nodes: Any) -> None:
        """Judges the position by the learned value, for those who have chosen in the tree.

        The learned value is scaled to lie between about 0 and 1.
        """
        judged = 0
        for index in walk.path[: walk.depth]:
            seat = nodes[index].actor
            if not judged >> seat & 1:
                value = call_at(entrant.judge, state, rules, entrant.params[characters[seat] + 1], seat, walk.stream)
                walk.rewards[seat], judged = max(0.0, 0.5 + value / (8 * SCORE_UNIT)), judged | 1 << seat

    @kernel
    def iterate(
        world: World,
        rules: Any,
        entrant: Entrant,
        characters: Array,
        walk: Walk,
        nodes: Any,
        at: int,
    ) -> float:
        """Makes the move of node `at` in `world`, walks the tree below it, plays on, and backs the rewards up."""
        state, seat, move = world.state, world.state.active, nodes[at].move
        params = entrant.search_params
        walk.path[0], walk.depth = at, 1
        in_tree = nodes[at].visits >= params.grow
        for _ in range(int(params.horizon) or max_decisions):
            listed = apply_and_list(state, rules, move, world.moves)
            if state.over:
                break
            count = listed or legal(state, rules, world.moves)
            if entrant.restricted and state.active == seat:
                count = restrict(state, rules, entrant, world.moves, count) or count
            moves = world.moves[:count]
            move = ask(state, rules, moves, entrant, characters, walk.stream)
            if in_tree and count > 1:
                if entrant.script:
                    at = select_guided(walk, nodes, at, state.active, moves, move, params.explore)
                else:
                    at = select_unguided(walk, nodes, at, state.active, moves, world.is_tried, params.explore)
                move, walk.path[walk.depth] = nodes[at].move, at
                walk.depth += 1
                in_tree = nodes[at].visits >= params.grow and walk.depth < MAX_DEPTH
        if entrant.judge:
            judge_as_learned(state, rules, entrant, characters, walk, nodes)
        else:
            judge(world, rules, seat, walk, params.margin)
        for index in walk.path[: walk.depth]:
            nodes[index].visits += 1
            nodes[index].reward += walk.rewards[nodes[index].actor]
        return walk.rewards[seat]

    @kernel
    def deal_again(deal: Any, state: Any, rules: Any, stream: Stream) -> None:
        copy_record(deal, state)
        reseed(deal, stream)
        redeal(deal, rules, state.active, stream)

    @kernel
    def search_unguided(
        state: Any, rules: Any, moves: Array, entrant: Entrant, characters: Array, stream: Stream, nodes: Any
    ) -> int:
        world, walk, params = World(), Walk(), entrant.search_params
        walk.node_count, walk.scale = 1, 1.0
        root = add_node(walk, nodes, 0, 0, state.active)
        fork(walk.stream, stream)
        for _ in range(int(params.budget)):
            deal_again(world.state, state, rules, stream)
            first = select_unguided(walk, nodes, root, state.active, moves, world.is_tried, params.explore)
            iterate(world, rules, entrant, characters, walk, nodes, first)
            walk.scale = _typical_margin(walk)
        return nodes[most_visited(nodes, root)].move

    @kernel
    def search_guided(
        state: Any, rules: Any, moves: Array, entrant: Entrant, characters: Array, stream: Stream, nodes: Any
    ) -> int:
        world, deal, root, walk, params = World(), World().state, _Root(), Walk(), entrant.search_params
        seat, budget, left = state.active, int(params.budget), len(moves)
        walk.node_count, walk.scale = 1, 1.0
        for index in range(left):
            world.moves[index] = moves[index]
        # Asking again without the last answer ranks the moves.
        while left and root.alive_count < min(params.width, budget):
            move = ask(state, rules, world.moves[:left], entrant, characters, stream)
            left -= 1
            for index in range(left):
                if world.moves[index] == move:
                    world.moves[index] = world.moves[left]
            add_node(walk, nodes, 0, move, seat)
            root.alive[root.alive_count] = root.alive_count
            root.alive_count += 1

        stages = 1
        while 1 << stages < root.alive_count - 1:
            stages += 1
        spent = deals = 0
        stage, luck, yardstick = 1, Stream(), 0.0
        while spent + root.alive_count <= budget:
            deal_again(deal, state, rules, stream)
            fork(luck, stream)
            for candidate in root.alive[: root.alive_count]:
                copy_record(world.state, deal)
                copy_record(walk.stream, luck)
                reward = iterate(world, rules, entrant, characters, walk, nodes, candidate + 1)
                if candidate == 0:
                    yardstick = reward
                root.gain[candidate] += reward - yardstick
                root.squared_gain[candidate] += (reward - yardstick) * (reward - yardstick)
            spent, deals = spent + root.alive_count, deals + 1
            walk.scale = _typical_margin(walk)
            if spent * stages >= budget * stage:
                _drop_worse_half(root)
                stage += 1
        return nodes[_best_candidate(root, deals, params.caution) + 1].move

    @kernel
    def search(
        state: Any, rules: Any, moves: Array, entrant: Entrant, characters: Array, stream: Stream, nodes: Any
    ) -> int:
        if entrant.script:
            return search_guided(state, rules, moves, entrant, characters, stream, nodes)
        return search_unguided(state, rules, moves, entrant, characters, stream, nodes)

    return search


def search_defaults(game: Game) -> dict[str, float]:
    return {name: game.search.get(name, declared.default) for name, declared in params_of(SearchParams).items()}


def learned_defaults(game: Game) -> dict[str, float]:
    horizon = game.search.get("learned_horizon", game.search.get("horizon", _LEARNED_HORIZON))
    return {"horizon": horizon, "caution": game.search.get("caution", _LEARNED_CAUTION)}


def unguided_defaults() -> dict[str, float]:
    return {"grow": _UNGUIDED_GROW, "explore": _UNGUIDED_EXPLORE, "margin": _UNGUIDED_MARGIN}


def make_search(game: Game, values: Mapping[str, float]) -> Search:
    arguments = (game.state, game.rules, ("i8",), Entrant, ("i8",), Stream, (Node,))
    chosen = {name: values.get(name, default) for name, default in search_defaults(game).items()}

    def address() -> int:
        return entry_point(_search_of(game), arguments, f"search for {game.title}").address

    return Search(address, chosen, nodes=int(chosen["budget"]) + MAX_WIDTH + 1)


def with_search(game: Game, learner: Player, budget: int, horizon: int) -> Player:
    """Returns a learned player with a search of this size on top."""
    return replace(learner, search=make_search(game, learned_defaults(game) | {"budget": budget, "horizon": horizon}))
