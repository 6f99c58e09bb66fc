"""The play loop. One source, compiled together with each game's functions."""

import functools
from dataclasses import dataclass
from typing import Annotated, Any

from sim.interface.game import MAX_CARDS, MAX_CHARACTERS, MAX_KINDS, MAX_PLAYERS, NO_CARD, NO_CHARACTER, Game
from sim.interface.strategy import MAX_PARAMS, Node, SearchParams
from sim.language.kernels import call_at, clear_record, copy_record, kernel
from sim.language.records import Array, Int8, Int16, Int64, Record
from sim.language.streams import (
    Stream,
    below,
    fork,
    mixed,
    next_fraction,
    part_of,
    reseed,
    shuffle,
    skip,
    start,
    stream_total,
)
from sim.play.handicaps import add_handicaps
from sim.play.picking import Picking, Picks, pick_characters
from sim.play.rounds import Rounds, round_noter
from sim.play.steering import Steered, steering_of
from sim.play.winning import share_win, win_together

_CHECKPOINTS = 64  # The standings kept for a game. When they are full, every other one is dropped.
# Streams are forked for this many seats, then for the state, then for further seats. Stored games depend on the order.
_SEATS_FORKED_FIRST = 8


class ParamBlock(Record):
    """Has the layout of any script's `Params`."""

    values: Annotated[Array, "f8", (MAX_PARAMS,)]


class Entrant(Record):
    """A `Player`, for compiled code."""

    script: Int64  # an address; 0 plays at random
    search: Int64
    judge: Int64  # the address of a learned value that ends search's rollouts; 0 is none
    restricted: bool
    forbidden_kinds: Annotated[Array, "i1", (MAX_KINDS,)]
    forbidden_cards: Annotated[Array, "i1", (MAX_CARDS,)]
    eager: bool
    wanted_times: int
    wanted_kinds: Annotated[Array, "i1", (MAX_KINDS,)]
    wanted_cards: Annotated[Array, "i1", (MAX_CARDS,)]
    search_params: SearchParams
    params: Annotated[list[ParamBlock], (MAX_CHARACTERS + 1,)]  # by character + 1


class Lineup(Record):
    seed: Int64
    fixed_seats: bool
    tied: bool  # each entrant keeps the character listed in the same place
    never_redealt: bool
    forced_count: Int8
    forced: Annotated[Array, "i2", (MAX_PLAYERS,)]
    pool_size: Int16
    pool: Annotated[Array, "i2", (MAX_CHARACTERS,)]
    picking: Picking
    # For games that go on from an `Origin`, whose characters keep their seats.
    resumes: bool
    seen_by: Int8
    decisions_before: int


class Seating(Record):
    entrant: Annotated[Array, "i8", (MAX_PLAYERS,)]
    character: Annotated[Array, "i8", (MAX_PLAYERS,)]
    streams: Annotated[list[Stream], (MAX_PLAYERS,)]
    picks: Picks
    steered: Steered


class _Guesses(Record):
    """A random player draws one decision ahead, so that its move need not wait for the generator."""

    is_random: Annotated[Array, "i1", (MAX_PLAYERS,)]
    fraction: Annotated[Array, "i8", (MAX_PLAYERS,)]


class _Spent(Record):
    by_card: Annotated[Array, "i1", (MAX_CARDS,)]


class _Undealt(Record):
    characters: Annotated[Array, "i2", (MAX_CHARACTERS,)]


class _Standings(Record):
    """Standings at every `stride`-th decision. The stride doubles, since a game's length is not yet known."""

    stride: int
    count: int
    values: Annotated[Array, "f8", (_CHECKPOINTS, MAX_PLAYERS)]


@kernel
def _deal_characters(lineup: Lineup, players: int, stream: Stream, dealt: Array) -> None:
    undealt = _Undealt().characters
    left = 0
    for index in range(lineup.pool_size):
        is_forced = False
        for place in range(lineup.forced_count):
            is_forced |= lineup.forced[place] == lineup.pool[index]
        if not is_forced:
            undealt[left] = lineup.pool[index]
            left += 1
    for seat in range(players):
        if seat < lineup.forced_count:
            dealt[seat] = lineup.forced[seat]
        elif lineup.pool_size == 0:
            dealt[seat] = NO_CHARACTER
        else:
            if left == 0:
                left = lineup.pool_size
                for index in range(left):
                    undealt[index] = lineup.pool[index]
            drawn = below(stream, left)
            left -= 1
            dealt[seat], undealt[drawn] = undealt[drawn], undealt[left]


@kernel
def take_seats(lineup: Lineup, players: int, number: int, seating: Seating, state: Any) -> None:
    """Seats the strategies and characters for one game, and gives the emptied state and each player their streams."""
    root, for_entrants, for_characters = Stream(), Stream(), Stream()
    start(root, lineup.seed, number)
    fork(for_entrants, root)
    fork(for_characters, root)
    for seat in range(min(players, _SEATS_FORKED_FIRST)):
        fork(seating.streams[seat], root)
    skip(root, max(_SEATS_FORKED_FIRST - players, 0))
    clear_record(seating.steered)
    clear_record(state)
    reseed(state, root)
    for seat in range(_SEATS_FORKED_FIRST, players):
        fork(seating.streams[seat], root)
    for seat in range(players):
        seating.entrant[seat] = seat
    _deal_characters(lineup, players, for_characters, seating.character)
    if not lineup.fixed_seats:
        if lineup.tied:
            copy_record(for_characters, for_entrants)
        shuffle(for_entrants, seating.entrant, players)
        if not lineup.resumes:
            shuffle(for_characters, seating.character, players)
    if lineup.picking.pool:
        pick_characters(lineup.picking, players, seating.entrant, seating.character, seating.picks, for_characters)


@kernel
def _draw_ahead(entrants: Any, seating: Seating, guesses: _Guesses) -> None:
    for seat in range(len(entrants)):
        entrant = entrants[seating.entrant[seat]]
        guesses.is_random[seat] = not (entrant.script or entrant.search or entrant.restricted or entrant.eager)
        if guesses.is_random[seat]:
            guesses.fraction[seat] = next_fraction(seating.streams[seat])


@kernel
def _is_among(move: int, moves: Array, count: int) -> bool:
    found = False
    for index in range(count):
        found |= moves[index] == move
    return found


@kernel
def _thin_out(standings: _Standings) -> None:
    standings.stride *= 2
    standings.count //= 2
    for checkpoint in range(standings.count):
        for seat in range(MAX_PLAYERS):
            standings.values[checkpoint, seat] = standings.values[2 * checkpoint, seat]


@kernel
def _with_result(fingerprint: int, rows: Any) -> int:
    """Returns the fingerprint of a game's moves, with who played it and how it ended. It is never 0."""
    for row in rows:
        fingerprint = mixed(mixed(fingerprint, row.character), 2 * int(row.score) + row.wins)
    return max(fingerprint, 1)


@dataclass(frozen=True)
class Loop:
    forbids: Any
    restrict: Any
    steer: Any
    settle: Any
    play: Any
    arguments: tuple[Any, ...]


@functools.cache
def apply_and_list_of(game: Game) -> Any:
    """Returns the kernel that makes a move, and gives the number of moves that it has listed next, or 0."""
    apply = game.apply

    @kernel
    def only_apply(state: Any, rules: Any, move: int, moves: Array) -> int:
        apply(state, rules, move)
        return 0

    return game.apply_and_list or only_apply


@functools.cache
def loop_of(game: Game) -> Loop:
    setup, legal, apply_and_list, finish = game.setup, game.legal, apply_and_list_of(game), game.finish
    standing, move_kind, move_card = game.standing, game.move_kind, game.move_card
    new_state, max_decisions, sign = game.state, game.max_decisions, game.score_sign
    team_of, cooperative, forgo_redeal = game.team_of, bool(game.cooperative), game.forgo_redeal
    move_spends, spends_more = game.move_spends, game.move_spends is not Game.move_spends
    note_round = round_noter(game)

    @kernel
    def spends_forbidden(state: Any, rules: Any, entrant: Entrant, move: int) -> bool:
        spent = _Spent().by_card
        move_spends(state, rules, move, spent)
        for card in range(MAX_CARDS):
            if spent[card] and entrant.forbidden_cards[card]:
                return True
        return False

    @kernel
    def count_spent(state: Any, rules: Any, move: int, named: int, card_uses: Array) -> None:
        """Counts a use of each card that the move spends, apart from the one that it names."""
        spent = _Spent().by_card
        move_spends(state, rules, move, spent)
        for card in range(len(card_uses)):
            if spent[card] and card != named:
                card_uses[card] += 1

    @kernel
    def forbids(state: Any, rules: Any, entrant: Entrant, move: int) -> bool:
        card = move_card(state, rules, move)
        if card != NO_CARD and entrant.forbidden_cards[card]:
            return True
        if spends_more and spends_forbidden(state, rules, entrant, move):
            return True
        return entrant.forbidden_kinds[move_kind(state, rules, move)] != 0

    @kernel
    def restrict(state: Any, rules: Any, entrant: Entrant, moves: Array, count: int) -> int:
        """Moves the allowed moves to the front, and returns their number."""
        kept = 0
        for index in range(count):
            if not forbids(state, rules, entrant, moves[index]):
                moves[kept] = moves[index]
                kept += 1
        return kept

    steer = steering_of(game, forbids)

    @kernel
    def settle(state: Any, rules: Any, game_row: Any, player_rows: Any) -> None:
        finish(state, rules, game_row, player_rows)
        if rules._has_handicaps:
            add_handicaps(rules, player_rows, sign)
        game_row.capped |= not state.over
        for seat in range(rules.players):
            player_rows[seat].own_side = team_of(state, rules, seat)
        if cooperative or rules.players == 1:
            win_together(game_row, player_rows)
        else:
            share_win(game_row, player_rows)

    @kernel
    def choose(
        state: Any,
        rules: Any,
        entrants: Any,
        seating: Seating,
        guesses: _Guesses,
        moves: Array,
        listed: int,
        nodes: Any,
    ) -> int:
        seat = state.active
        entrant, stream = entrants[seating.entrant[seat]], seating.streams[seat]
        count = listed or legal(state, rules, moves)
        if count <= 0:
            raise ValueError("no legal move")
        if guesses.is_random[seat] and count > 1:
            fraction, guesses.fraction[seat] = guesses.fraction[seat], next_fraction(stream)
            return moves[part_of(fraction, count)]
        if entrant.eager:
            count = steer(state, rules, entrant, seating.steered, moves, count)
        while count > 1:
            if entrant.search:
                move = call_at(entrant.search, state, rules, moves[:count], entrant, seating.character, stream, nodes)
            elif entrant.script:
                params = entrant.params[seating.character[seat] + 1]
                move = call_at(entrant.script, state, rules, moves[:count], params, stream)
                if not _is_among(move, moves, count):
                    raise ValueError("illegal move")
            else:
                move = moves[below(stream, count)]
            # A ban acts only once the player wants the move, so until then the game equals the unrestricted one.
            if not (entrant.restricted and forbids(state, rules, entrant, move)):
                return move
            count = restrict(state, rules, entrant, moves, count)
            if count == 0:
                return move
        return moves[0]

    @kernel
    def watch(state: Any, rules: Any, move: int, decision: int, standings: _Standings, uses: Array) -> None:
        """Counts the move by kind and card in the seat's stretch of `uses`, and notes the standings."""
        base = state.active * (len(uses) // rules.players)
        uses[base + move_kind(state, rules, move)] += 1
        card = move_card(state, rules, move)
        if MAX_KINDS + card >= len(uses) // rules.players:
            raise ValueError("undeclared card")
        if card != NO_CARD:
            uses[base + MAX_KINDS + card] += 1
        if spends_more:
            count_spent(state, rules, move, card, uses[base + MAX_KINDS : base + len(uses) // rules.players])
        if decision % standings.stride == 0:
            if standings.count == _CHECKPOINTS:
                _thin_out(standings)
            for seat in range(rules.players):
                standings.values[standings.count, seat] = sign * standing(state, rules, seat)
            standings.count += 1

    @kernel
    def play(
        lineup: Lineup,
        entrants: Any,
        rules: Any,
        numbers: Array,
        game_rows: Any,
        player_rows: Any,
        moves: Array,
        nodes: Any,
        uses: Array,
        midgame: Array,
        trace: Array,
        fingerprints: Array,
        origin: Any,
        resume: int,
    ) -> int:
        """Plays the games with these `numbers`. `uses`, `midgame` and `trace` are filled unless empty.

        A game's stretch of `midgame` holds the standings halfway, and then after as many rounds as it has room for.
        Two games without chance have one fingerprint only if they are the same game. A game with chance gets 0.
        Where the lineup resumes, the entry point at the address `resume` starts each game from `origin[0]`.
        """
        state, seating, guesses, standings = new_state(), Seating(), _Guesses(), _Standings()
        players = rules.players
        uses_per_game, stretch = len(uses) // len(game_rows), len(midgame) // len(game_rows)
        rounds = Rounds()
        for index in range(len(game_rows)):
            game_row = game_rows[index]
            # Stays negative if this game fails, which tells the caller which one did.
            game_row.decisions = -1
            take_seats(lineup, players, numbers[index], seating, state)
            _draw_ahead(entrants, seating, guesses)
            if lineup.resumes:
                call_at(resume, state, rules, origin[0], lineup, numbers[index])
                before_chance = stream_total(state)
            else:
                before_chance = stream_total(state)
                if lineup.never_redealt:
                    forgo_redeal(state)
                setup(state, rules, seating.character)
            standings.stride, standings.count = 1, 0
            clear_record(rounds)
            decisions, fingerprint, listed = int(lineup.decisions_before), 0, 0
            dealt_by_chance = stream_total(state) != before_chance
            while not state.over and decisions < max_decisions:
                move = choose(state, rules, entrants, seating, guesses, moves, listed, nodes)
                if uses_per_game:
                    game_uses = uses[index * uses_per_game : (index + 1) * uses_per_game]
                    watch(state, rules, move, decisions, standings, game_uses)
                    if stretch > players:
                        note_round(state, rules, rounds, midgame[index * stretch + players : (index + 1) * stretch])
                if decisions < len(trace):
                    trace[decisions] = move
                listed = apply_and_list(state, rules, move, moves)
                decisions += 1
                if not dealt_by_chance:
                    fingerprint = mixed(fingerprint, move)
            rows = player_rows[index * players : (index + 1) * players]
            for seat in range(players):
                rows[seat].strategy = seating.entrant[seat]
                rows[seat].character = seating.character[seat]
                rows[seat].pick_position = seating.picks.position[seat]
                rows[seat].pick_offer = seating.picks.offer[seat]
                if uses_per_game:
                    midgame[index * stretch + seat] = standings.values[standings.count // 2, seat]
            settle(state, rules, game_row, rows)
            game_row.decisions = decisions
            if not dealt_by_chance and stream_total(state) == before_chance:
                fingerprints[index] = _with_result(fingerprint, rows)
        return 0

    given = (Lineup, (Entrant,), game.rules, ("i8",), (game.game_row,), (game.player_row,))
    working = (("i8",), (Node,), ("i4",), ("f8",), ("i8",), ("i8",))
    return Loop(forbids, restrict, steer, settle, play, (*given, *working, (game.state,), int))
