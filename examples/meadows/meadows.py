"""Lay matching tiles, and send out shepherds. A meadow pays the most shepherds in it, and half to the second most.

On your turn, lay a tile of the offer beside the land, so that all the sides that touch match. If it has a meadow side,
you may send one of your shepherds onto it. If no tile fits, the offer is discarded and you lose the turn.

All the meadow sides of a tile belong to one meadow, which goes on into the tiles that they touch. It closes when none
of its meadow sides faces an empty cell. Its size is its tiles plus its flowers.

A meadow that closes is worth its size times the closed points. The most shepherds in it get that, and the second most
get half, rounded down. Tied players split the prizes of the places that they fill, also rounded down. Then its
shepherds go home.

The game ends when the tiles run out. Each open meadow then pays in the same way, and is worth its size times the open
points. The most points win.
"""

from enum import IntEnum

import bitbalance as bb

Side = IntEnum("Side", "MEADOW WOOD WATER")
MOST_TILES = 40
TURNS = 4


class Tile(bb.Row):
    max_cards = MOST_TILES
    north: Side = bb.column("Its north side")
    east: Side = bb.column("Its east side")
    south: Side = bb.column("Its south side")
    west: Side = bb.column("Its west side")
    flowers: int = bb.column("Each counts as one more tile when its meadow is scored", high=5, benefit=True)
    copies: int = bb.column("Copies in the stack", high=10)


class Character(bb.Row):
    shepherds: int = bb.column("Shepherds at the start", low=1, high=12)
    flower_bonus: int = bb.column("Points for each flower on a tile that they lay", high=5, benefit=True)
    closing_bonus: int = bb.column("Points for closing a meadow", high=9, benefit=True)
    straggler_bonus: int = bb.column("Points for each shepherd who is still out at the end", high=5, benefit=True)


class Rules(bb.GameRules):
    on_offer: int = bb.rule(2, "Tiles that lie face up", low=1, high=3)
    closed_points: int = bb.rule(2, "Points for each tile and flower of a closed meadow", high=9)
    open_points: int = bb.rule(1, "Points for each tile and flower of a meadow that is open at the end", high=9)
    tiles: bb.Rows[Tile]
    characters: bb.Rows[Character]


class Player(bb.Seat):
    shepherds: int
    points: int


class State(bb.KitState):
    seats: bb.Seats[Player]
    land: bb.Board = bb.growing_grid(Tile, most=MOST_TILES, counter_name="shepherd", joined=Side.MEADOW)
    stack: bb.Deck[Tile]
    offer: bb.Pile[Tile]
    discards: bb.Pile[Tile]


# The course of the game.
@bb.kernel
def setup(state: State, rules: Rules) -> None:
    state.fill(state.stack, rules.tiles)
    state.place_piece(rules.tiles["Spring"].index, state.stack, state.land, state.land.at(0, 0))
    state.shuffle(state.stack)
    state.draw(state.stack, state.offer, rules.on_offer)
    for player in state.seats:
        player.shepherds = rules.characters[player.character].shepherds


@bb.flow
def play(state: State, rules: Rules) -> None:
    while state.offer:
        for player in state.take_turns():
            take_turn(state, rules, player)
    score_open_meadows(state, rules)


@bb.flow
def take_turn(state: State, rules: Rules, player: Player) -> None:
    """The player lays a tile of the offer. If none fits anywhere, the offer is discarded, and the turn is lost."""
    if not player.do_one_of(
        lay.of(
            state.offer,
            state.land.free_cells(),
            range(TURNS),
            where=lambda tile, cell, turn: state.land.fits(tile, cell, turn) and state.land.is_new_turn(tile, turn),
        ),
        prompt="Lay which tile, where, and with how many quarter turns clockwise?",
    ):
        state.put_all(state.offer, state.discards)
    state.draw(state.stack, state.offer, rules.on_offer - len(state.offer))


@bb.move("Lay {tile} at {cell}, turned {turn}")
def lay(state: State, rules: Rules, tile: Tile, cell: bb.Cell, turn: int) -> None:
    player, land = state.me, state.land
    state.place_piece(tile, state.offer, land, cell, turn=turn)
    player.points += rules.characters[player.character].flower_bonus * rules.tiles[tile].flowers
    if len(land.region(cell, Side.MEADOW)) == 0:
        return

    if player.shepherds > 0 and player.may(
        "Send a shepherd",
        or_else="Send nobody",
        kind="send",
        prompt="Send a shepherd onto the new tile? The most shepherds score its meadow, and the second most half.",
    ):
        player.shepherds -= 1
        land.add(cell, player.seat)
    if land.open_sides(land.region(cell, Side.MEADOW), Side.MEADOW) == 0:
        bb.tell_all("The tile closes its meadow.")
        player.points += rules.characters[player.character].closing_bonus
        score_meadow(state, rules, cell, rules.closed_points)


# Scoring.
@bb.kernel
def size_of(state: State, rules: Rules, cell: int) -> int:
    """Returns the tiles and the flowers of this cell's meadow, added up."""
    size = 0
    for part in state.land.region(cell, Side.MEADOW):
        size += 1 + rules.tiles[state.land.piece(part)].flowers
    return size


@bb.kernel
def share_of(state: State, cell: int, seat: int, worth: int) -> int:
    """Returns what this cell's meadow pays a seat: its worth for the most shepherds, and half for the second most."""
    return state.land.majority_in(state.land.region(cell, Side.MEADOW), seat, (worth, worth // 2), bb.Ties.SPLIT)


@bb.kernel
def score_meadow(state: State, rules: Rules, cell: int, points_each: int) -> None:
    """Pays each seat its share of this cell's meadow, and sends the shepherds home."""
    meadow, size = state.land.region(cell, Side.MEADOW), size_of(state, rules, cell)
    bb.tell_all("A meadow of size {} is worth {}.", size, points_each * size)
    for player in state.seats:
        shepherds, share = (
            state.land.strength_in(meadow, player.seat),
            share_of(state, cell, player.seat, points_each * size),
        )
        if shepherds > 0:
            bb.tell_all("Seat {} scores {}, with {} of their shepherds there.", player.seat + 1, share, shepherds)
        player.points += share
    for player in state.seats:
        for part in meadow:
            player.shepherds += state.land.remove_all(part, player.seat)


@bb.kernel
def score_open_meadows(state: State, rules: Rules) -> None:
    bb.tell_all("Final scoring: the open meadows, and any straggler bonus")
    for player in state.seats:
        stragglers = state.land.strength_in(state.land.cells(), player.seat)
        player.points += rules.characters[player.character].straggler_bonus * stragglers
    for cell in state.land.cells():
        if state.land.total(cell) > 0:
            score_meadow(state, rules, cell, rules.open_points)


@bb.kernel
def score(state: State, rules: Rules, player: Player) -> int:
    return player.points


# What the player is told of a move, besides its preview.
def explain(state: State, rules: Rules, ruleset: bb.RuleSet, move: int) -> str:
    """Returns how the meadow of the new tile stands after the move, and what it pays the mover."""
    trial = state.clone()
    if lay.matches(move):
        cell = lay.cell(move)
        trial.place_piece(lay.tile(move), trial.offer, trial.land, cell, turn=lay.turn(move))
    else:
        cell = state.flow_frames.lay.cell
        if sending.matches(move):
            trial.land.add(cell, state.active)
    meadow = trial.land.region(cell, Side.MEADOW)
    if len(meadow) == 0:
        return "It has no meadow."
    size, open_sides = size_of(trial, rules, cell), trial.land.open_sides(meadow, Side.MEADOW)
    worth = size * rules.closed_points
    share = share_of(trial, cell, state.active, worth)
    if lay.matches(move):
        if open_sides == 0:
            return f"It closes a meadow that is worth {worth}. Without a further shepherd, you get {share} of that."
        return f"Its meadow has size {size}, so it is worth {worth} once closed. Open sides: {open_sides}."
    if open_sides == 0:
        return f"The meadow closes now, and its shepherds go home. You get {share} of its worth of {worth}."
    return f"If the meadow closed as it then stands, you would get {share} of its worth of {worth}."


# A move is one of up to 3 tiles, on one of up to 82 cells beside the land, with one of 4 turns.
GAME = bb.kit_game(
    "Meadows", State, Rules, setup, flow=play, score=score, players=range(2, 5), max_moves=1000, explain=explain
)


# A script. It lays a tile in the meadow that pays it most, and prefers meadows that will soon close.
sending = GAME.moves["send"]
SECOND_SHARE = 0.5


class Taste(bb.Params):
    patience: float = bb.param(0.7, 0, 1, "The share of a meadow's worth that it counts, for each side that is open")
    envy: float = bb.param(0.5, 0, 2, "How much it minds adding to a meadow that a rival leads")


@bb.kernel
def wish_to_lay(state: State, rules: Rules, tile: int, cell: int, turn: int, taste: Taste) -> float:
    land, me = state.land, state.me
    meadow = land.region_if_laid(tile, cell, turn, Side.MEADOW)
    worth = len(meadow) + rules.tiles[tile].flowers
    for part in meadow:
        if part != cell:
            worth += rules.tiles[land.piece(part)].flowers
    expected = worth * taste.patience ** land.open_sides_if_laid(tile, cell, turn, Side.MEADOW)

    # One more shepherd usually takes a meadow that nobody leads, and wins a share of a rival's.
    leader, can_send = land.leader_in(meadow), me.shepherds > 0
    if leader == me.seat or (leader == bb.NOBODY and can_send):
        return expected
    if leader == bb.NOBODY:
        return 0
    return ((SECOND_SHARE if can_send else 0) - taste.envy) * expected


@bb.kernel
def wish_to_send(state: State) -> float:
    """Returns more than 0 unless the script already leads the meadow of the tile that it has just laid."""
    meadow = state.land.region(state.flow_frames.lay.cell, Side.MEADOW)
    return -1 if state.land.leader_in(meadow) == state.me.seat else 1


@bb.kernel
def herder(state: State, rules: Rules, moves: bb.Array, taste: Taste, stream: bb.Stream) -> int:
    best, most = moves[0], -1e9
    for move in moves:
        wish = 1e-6 * bb.uniform(stream)  # a trace of chance breaks ties
        if lay.matches(move):
            wish += wish_to_lay(state, rules, lay.tile(move), lay.cell(move), lay.turn(move), taste)
        elif sending.matches(move):
            wish += wish_to_send(state)
        if wish > most:
            best, most = move, wish
    return best


STRATEGIES = [bb.Strategy("herder", "Grows and closes the meadows that it can lead", herder, Taste)]
