"""A game in progress, stepped from Python."""

import copy
import functools
import json
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from experiments.interactive.draft import CharacterDraft
from experiments.planning.flags import Location, whole_number
from experiments.planning.options import Options, listed
from experiments.planning.plan import Plan
from experiments.planning.planner import Planner
from sim.catalog import find_game
from sim.kit.arranging.parts import about
from sim.play.loop import Seating
from sim.play.playthrough import Playthrough
from sim.positions.arranged import after_move, first_moment
from sim.positions.position import Position, dealt_characters
from sim.sizing import grow, growing, is_same_game
from sim.stepping.log import log_lines
from sim.stepping.moment import Moment, conceals
from sim.stepping.moves import Labeller, Move
from sim.stepping.views import View, view_at
from sim.support.capacities import Outgrown
from sim.support.errors import InputError, pick, quote
from strategies.learned.appraisal import Appraiser

T = TypeVar("T")
_MOST_MOVES_LISTED = 12


@dataclass(frozen=True)
class Result:
    """By seat, from 0. `teams` is empty where there are none, and `success` None where there are opponents.

    In a game that is played only for the score, nobody wins, and `success` is None too.
    """

    scores: list[float]
    wins: list[float]
    winners: list[int]
    teams: list[str]
    success: bool | None
    capped: bool


class GameInProgress:
    """Seats count from 0; in words, seat 0 is "Seat 1"."""

    def __init__(self, plan: Plan, number: int = 0, moves: Iterable[int] = (), arrangement: str = "") -> None:
        """Begins game `number` of the plan, arranges it as the JSON in `arrangement` says, and makes the moves."""
        self.plan, self._arrangement = plan, arrangement
        self._bots: dict[str, Playthrough] = {}
        self._moments: list[Moment] = []
        self._number = number
        self._with_room(self._begin)
        for move in moves:
            self._make(move)

    def _begin(self) -> None:
        self._moments = [first_moment(self.plan.match, self._number, json.loads(self._arrangement or "{}"))]

    def _with_room(self, action: Callable[[], T]) -> T:
        """Returns what the action does. If that outgrows the game's records, it is done again in larger ones."""
        while True:
            try:
                return action()
            except Outgrown as error:
                grow([self.plan.game], error)
                self._reload()

    def _reload(self) -> None:
        """Plays the game up to this point again, in records of the size that its file now loads with."""
        game = find_game(self.plan.source)
        if not is_same_game(game, self.plan.game):
            raise InputError("The game's file has changed since this game began. Start a new game.")
        self.plan, self._bots, past = self.plan.but(game=game), {}, self._moments
        if past:
            self._begin()
        for moment in past[1:]:
            assert moment.move is not None
            self._make(moment.move, moment.play.seating)

    @property
    def _now(self) -> Moment:
        return self._moments[-1]

    @property
    def players(self) -> int:
        return self.plan.count

    @property
    def decisions(self) -> int:
        """How many moves have been made."""
        return self._now.play.decisions

    @property
    def over(self) -> bool:
        return not self._now.play.running

    @property
    def active(self) -> int | None:
        """The seat that decides next, or None once the game is over."""
        return None if self.over else int(self._now.state.active)

    @property
    def moves(self) -> list[Move]:
        """The legal moves, as the active seat sees them. No other seat may be shown them."""
        if "moves" not in self._now.memo:
            labeller = Labeller(self._now, int(self._now.state.active))
            self._now.memo["moves"] = [] if self.over else [Move(n, labeller) for n in self._now.play.legal()]
        return list(self._now.memo["moves"])

    @property
    def prompt(self) -> str:
        """The question that the active seat is asked, or nothing if the game has none. It is theirs alone."""
        ask, match = self.plan.game.prompt, self._now.match
        return (
            ""
            if self.over or ask is None
            else ask(self._now.world(int(self._now.state.active)), match.rules, match.ruleset)
        )

    @property
    def result(self) -> Result | None:
        """None until the game is over."""
        if not self.over:
            return None
        game, (game_row, rows) = self.plan.game, self._now.play.result()
        is_for_score = game.is_for_score(self.players)
        wins = [0.0 if is_for_score else float(row.win) for row in rows]
        return Result(
            scores=[int(row.score) if row.score == int(row.score) else float(row.score) for row in rows],
            wins=wins,
            winners=[seat for seat, win in enumerate(wins) if win],
            teams=[game.team_names[row.own_side] for row in rows if game.teams],
            success=bool(wins[0]) if game.is_cooperative(self.players) and not is_for_score else None,
            capped=bool(game_row.capped),
        )

    def view(self, seat: int) -> View:
        """All that the seat may see: `zones`, `numbers` and `boards`, and `text` or `print` for words."""
        return view_at(self._now, self._seat(seat))

    def imagined(self, seat: int) -> Any:
        """A state that the seat cannot tell from the true one."""
        return self._now.world(self._seat(seat))

    def log(self, seat: int) -> list[str]:
        """The game so far, in words that the seat may read."""
        return list(log_lines(self._moments, self._seat(seat)))

    def play(self, move: Move | int | str) -> None:
        """Make one of `moves`, given as itself, by its number or by its label."""
        self._check_running()
        self._make(self._number_of(move))

    def advance(self, strategy: Location | None = None) -> Move:
        """Let a bot make one move. `strategy` is any spec that `run` takes; by default, the game's default."""
        self._check_running()
        return self._with_room(lambda: self._advance(strategy))

    def _advance(self, strategy: Location | None) -> Move:
        bot = copy.copy(self._bot(strategy))
        play, moves = self._now.branch(), self.moves
        bot.state, bot.seating, bot.decisions = play.state.clone(), play.seating, play.decisions
        number = bot.choose()
        self._bots[repr(strategy)] = bot
        if number not in map(int, moves):
            raise InputError(f"{bot.player(0).label} chose the illegal move {number}.")
        self._make(number, play.seating)
        return next(move for move in moves if move.number == number)

    def load_bot(self, strategy: Location | None = None) -> None:
        """Loads a bot now, so that it can play this game to its end even if the game's file is edited meanwhile."""
        self._bots[repr(strategy)] = self._bot(strategy)

    def draft(self, seat: int, strategy: Location | None = None) -> CharacterDraft | None:
        """Returns this deal's pick of characters as it comes to a seat among such bots, or None if they are dealt."""
        if not self.plan.match.cast.is_picked:
            return None
        return CharacterDraft.up_to(self._table_of(strategy).but(seed=self.plan.seed), self._seat(seat))

    def preferences(self, strategy: Location = "learned") -> list[tuple[Move, float]]:
        """The moves as a learned player ranks them, each with by how much it seems worse than the first: 0 or less."""
        self._check_running()
        moves, character = {move.number: move for move in self.moves}, self._character(int(self._now.state.active))
        ranked = self._with_room(lambda: self._appraiser(strategy).preferences(self._now.state, list(moves), character))
        return [(moves[number], shortfall) for number, shortfall in ranked.items()]

    def value(self, seat: int, strategy: Location = "learned") -> float:
        """How well a learned player thinks that the seat stands, from what it may see. Results have a spread of 1."""
        return self._appraiser(strategy).value(self._now.state, self._seat(seat), self._character(seat))

    def _character(self, seat: int) -> int:
        return int(self._now.play.seating.character[self._seat(seat)])

    def _appraiser(self, strategy: Location) -> Appraiser:
        match = self._bot(strategy).match
        if not match.players[0].learned:
            raise InputError(f"{match.players[0].label} is not a learned player, so it has no opinion to show.")
        return Appraiser(match, match.players[0])

    def undo(self, moves: int = 1) -> None:
        """Take moves back. The cards and dice stay as they were, so the same move has the same result."""
        if len(self._moments) == 1:
            raise InputError("There is no move to take back.")
        del self._moments[-whole_number("moves", moves, 1, len(self._moments) - 1) :]

    def copy(self) -> Self:
        """A game that goes its own way from here."""
        twin = object.__new__(type(self))
        twin.plan, twin._moments, twin._bots = self.plan, list(self._moments), self._bots
        twin._number, twin._arrangement = self._number, self._arrangement
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Self:
        return self.copy()

    def position(self) -> Position:
        """Returns the way to this point of the game, in the form that a run stores."""
        play, made = self._moments[0].play, [moment.move for moment in self._moments if moment.move is not None]
        characters = dealt_characters(play)
        return Position(
            self.plan.seed, play.number, characters, tuple(made), self.plan.start, arrangement=self._arrangement
        )

    def __repr__(self) -> str:
        return f"<{self.plan.game.title} after {self.decisions} moves>"

    def _seat(self, seat: Any) -> int:
        return whole_number("seat", seat, 0, self.players - 1)

    def _check_running(self) -> None:
        if self.over:
            raise InputError("The game is over.")

    def _number_of(self, move: Any) -> int:
        if isinstance(move, str):
            labelled = {legal.label: legal.number for legal in self.moves}
            return labelled[move if move in labelled else pick(move, labelled, "legal move")]
        if not hasattr(move, "__index__") or operator.index(move) not in map(int, self.moves):
            labels = [legal.label for legal in self.moves[:_MOST_MOVES_LISTED]]
            if len(self.moves) > _MOST_MOVES_LISTED:
                labels.append("...")
            raise InputError(f"{quote(move)} is not a legal move now. Allowed: {', '.join(labels)}.")
        return operator.index(move)

    def _bot(self, strategy: Location | None) -> Playthrough:
        """A whole table of this player. One from a file is read again each time, since it may have been edited."""
        if len(listed(strategy)) > 1:
            raise InputError("advance takes one strategy.")
        if repr(strategy) in self._bots and not any(end in repr(strategy).lower() for end in (".py", ".toml")):
            return self._bots[repr(strategy)]
        return Playthrough(self._table_of(strategy).match)

    def _table_of(self, strategy: Location | None) -> Plan:
        """Returns the plan of this game's rules, with this player in every seat."""
        planner = Planner(Options(self.plan.source, players=self.players, strategy=listed(strategy)))
        if planner.definition is not self.plan.game:
            self._reload()
        return planner.plan_for(self.players, self.plan.ruleset)

    def _make(self, move: int, seating: Seating | None = None) -> None:
        """Makes a move. `seating` holds the players' random streams, if a bot has drawn from one to choose it."""
        moment = self._with_room(lambda: after_move(self._now, move))
        if seating is not None:
            moment.play.seating = seating
        self._moments.append(moment)


@growing
def start_game(game: Location, position: Mapping[str, Any] | None = None, **given: Any) -> GameInProgress:
    planner = Planner(Options(game, fixed_seats=bool(listed(given.get("character"))), strategy="random", **given))
    planner.check()
    if len(planner.counts) > 1:
        raise InputError("start takes one number of players.")
    if conceals(planner.definition):
        # A view is only as secret as the game's redeal.
        planner.plans[0].admit()
    with about("position"):
        return GameInProgress(planner.plans[0], arrangement="" if position is None else _as_json(position))


def _as_json(position: Mapping[str, Any]) -> str:
    """Returns the position as it is stored, with a key such as "seat1.hand" opened as TOML would open it."""
    if not isinstance(position, Mapping):
        raise InputError(f"found {quote(position)}; allowed: a dict such as {{'seat1': {{'coins': 3}}}}.")
    nested: dict[str, Any] = {}
    try:
        for key, value in json.loads(json.dumps(dict(position), default=lambda array: array.tolist())).items():
            *outer, name = key.split(".")
            table = functools.reduce(lambda table, step: table.setdefault(step, {}), outer, nested)
            if name in table:
                raise InputError(f"{key} is given twice.")
            table[name] = value
    except (AttributeError, TypeError):
        raise InputError(
            "give each key once, with a number, a name, true or false, or a list or dict of those."
        ) from None
    return json.dumps(nested) if nested else ""
