"""Race your pieces from Start to Home, and send the rival's back on the road that you share.

These are Finkel's rules. Each player has their own copy of the route, and `squares.csv` says where the two overlap.
"""

from dataclasses import replace

import bitbalance as bb

# A die is as likely to show a mark as not, so it has two faces, and each die that shows the marked one is a step.
SIDES = 2
MARKED = 2
START = 0


class Square(bb.Row):
    shared: bool = bb.column("Whether both routes pass over this one square, so that pieces meet on it")
    rosette: bool = bb.column("Whether a piece that lands here earns another roll, and is safe")


class Rules(bb.GameRules):
    pieces: int = bb.rule(7, "Pieces that each player must bring home", low=1, high=10)
    dice: int = bb.rule(4, "Dice in a roll", low=1, high=6)
    squares: bb.Rows[Square]


class Player(bb.Seat):
    route: bb.Board = bb.track_of("squares")


class State(bb.KitState):
    seats: bb.Seats[Player]
    dice: bb.Dice
    steps: int


@bb.kernel
def setup(state: State, rules: Rules) -> None:
    for player in state.seats:
        player.route.add(START, player.seat, rules.pieces)


@bb.flow
def play(state: State, rules: Rules) -> None:
    while True:
        for player in state.take_turns():
            take_turn(state, rules, player)
            if score(state, rules, player) == rules.pieces:
                return


@bb.flow
def take_turn(state: State, rules: Rules, player: Player) -> None:
    """Rolls and moves, and does so again for as long as the piece lands on a rosette. Whoever can move must."""
    while True:
        state.dice.roll(rules.dice, SIDES)
        state.steps = state.dice.count(MARKED)
        square = player.choose(
            "Move a piece from {square}",
            rules.squares,
            where=lambda square: can_move(state, rules, player, square),
            kind="move",
            uses_card=False,
            prompt="Which piece moves by the steps rolled? Each die that shows a 2 is one step.",
        )
        if square == bb.NO_CELL:
            return
        target = player.route.ahead(square, state.steps)
        player.route.move(square, target, player.seat)
        if meets_rival(state, rules, player, target):
            rival = state.seats[state.left_of(player.seat)]
            rival.route.move(target, START, rival.seat)
        if not rules.squares[target].rosette:
            return


@bb.kernel
def can_move(state: State, rules: Rules, player: Player, square: int) -> bool:
    if state.steps == 0 or player.route.total(square) == 0:
        return False
    target = player.route.ahead(square, state.steps)
    if target == bb.NO_CELL:
        return False  # Home needs the exact roll.
    if target == home(rules):
        return True
    if meets_rival(state, rules, player, target):
        return not rules.squares[target].rosette
    return player.route.total(target) == 0


@bb.kernel
def meets_rival(state: State, rules: Rules, player: Player, square: int) -> bool:
    rival = state.seats[state.left_of(player.seat)]
    return rules.squares[square].shared and rival.route.total(square) > 0


@bb.kernel
def home(rules: Rules) -> int:
    return len(rules.squares) - 1


@bb.kernel
def score(state: State, rules: Rules, player: Player) -> int:
    return player.route.total(home(rules))


ROUTES = bb.kit_game("Ur", State, Rules, setup, flow=play, score=score, players=range(2, 3))


# The picture. The kit would draw each player's route by itself, so these functions lay the two on one board.
def label_of(square: dict, seat: int) -> str:
    return square["name"] if square["shared"] else f"{square['name']} {'AB'[seat]}"


def columns_of(squares: list[dict]) -> list[int]:
    """Returns where each square is drawn. A route runs left to the shared road, right along it, and then left again."""
    entry = next((number for number, square in enumerate(squares) if square["shared"]), len(squares))
    road = sum(square["shared"] for square in squares)
    exits = len(squares) - entry - road
    return [*reversed(range(entry)), *range(road), *range(road - 1, road - 1 - exits, -1)]


def scene(state: State, rules: Rules, ruleset: bb.RuleSet, viewer: int) -> bb.Scene:
    """The shared road is the middle row, with the first seat's own squares below it and the second's above."""
    cells, squares = {}, ruleset.tables["squares"]
    for number, (square, column) in enumerate(zip(squares, columns_of(squares), strict=True)):
        for seat, row in enumerate((0, 2)):
            is_here = [square["shared"] or player.seat == seat for player in state.seats]
            pieces = [player.route.total(number) * is_here[player.seat] for player in state.seats]
            cells[label_of(square, seat)] = bb.CellView(
                label=label_of(square, seat),
                counters=pieces,
                text="Rosette" if square["rosette"] else "",
                x=column,
                y=1 if square["shared"] else row,
            )
    board = bb.BoardView("board", "square", list(cells.values()))
    return replace(ROUTES.scene(state, rules, ruleset, viewer), boards=[board])


def move_spots(state: State, rules: Rules, ruleset: bb.RuleSet, move: int) -> list[bb.Spot]:
    square = ruleset.tables["squares"][ROUTES.moves["move"].square(move)]
    return [bb.Spot("board", label_of(square, state.active))]


GAME = replace(ROUTES, scene=scene, move_spots=move_spots)
