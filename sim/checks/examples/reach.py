"""Which kinds of move, which cards and which lines of an author's rules are reached by play as Python."""

import ast
import contextlib
import itertools
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from sim.interface.game import MAX_CARDS, Game
from sim.native.digest import users_code_in
from sim.play.failures import describe_exception
from sim.play.labels import card_of, kind_of
from sim.play.playthrough import Playthrough
from sim.play.seated import Seated
from sim.rules.ruleset import RuleError
from sim.support.capacities import Outgrown
from sim.support.counting import counted

_MOST_GAMES = 100
_ENOUGH_DECISIONS = 5000
"""No further round of games is begun after this many decisions."""
_MOST_DECISIONS_IN_A_GAME = 5000
_NEVER_AN_AUTHORS = ("sim.kit.parts.", "sim.kit.boards.", "sim.language.")  # The modules that hold no author's code.
_NO_RULE = (ast.FunctionDef, ast.Pass, ast.Raise, ast.Assert)


@dataclass(frozen=True)
class Statement:
    place: str
    text: str
    """Its first line."""


class Reach:
    def __init__(self, game: Game) -> None:
        self.games = 0
        self._game = game
        self._kinds: set[str] = set()
        self._cards: set[str | None] = set()
        self._lines_of_code: dict[str, set[int]] = {}
        for code in users_code_in(game.setup, game.legal, game.apply, game.finish):
            self._lines_of_code.setdefault(code.co_filename, set()).update(_lines_of(code))
        self._lines_run: dict[str, set[int]] = {file: set() for file in self._lines_of_code}

    @contextlib.contextmanager
    def tracing(self) -> Iterator[None]:
        """Notes each line of the author's that runs meanwhile."""

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            self._lines_run[frame.f_code.co_filename].add(frame.f_lineno)
            return on_line

        def on_call(frame: FrameType, event: str, _: Any) -> Any:
            # Reading `f_code` calls the audit hooks, and nearly all calls are of the kit's parts.
            if frame.f_globals.get("__name__", "").startswith(_NEVER_AN_AUTHORS):
                return None
            return on_line if frame.f_code.co_filename in self._lines_run else None

        usual = sys.gettrace()
        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(usual)

    def note_move(self, play: Playthrough, move: int) -> None:
        """Notes a move that is about to be made."""
        self._kinds.add(kind_of(play.match, play.state, move))
        self._cards.add(card_of(play.match, play.state, move))
        spent = np.zeros(MAX_CARDS, np.int8)
        self._game.move_spends(play.state, play.rules, move, spent)
        self._cards.update(play.match.cards[card] for card in np.flatnonzero(spent))

    def play_games(self, tables: Sequence[Seated]) -> None:
        """Plays a game at each table in turn, until all is reached or enough have been played."""
        decisions = 0
        for number in itertools.count():
            for match in tables:
                try:
                    decisions += self._play_game(match, number)
                except Outgrown:
                    raise
                except Exception as error:
                    table = counted(len(match.players), "player")
                    raise RuleError([f"{table}: Game {number} failed: {describe_exception(error)}"]) from None
            is_anything_left = self.kinds_not_made() or self.cards_not_used(tables[0]) or self.statements_not_run()
            if not is_anything_left or decisions >= _ENOUGH_DECISIONS or self.games >= _MOST_GAMES:
                return

    def _play_game(self, match: Seated, number: int) -> int:
        """Plays one game, and returns how many decisions it took."""
        play = Playthrough(match, number)
        while play.running and play.decisions < _MOST_DECISIONS_IN_A_GAME:
            move = play.choose()
            self.note_move(play, move)
            play.apply(move)
        play.result()
        self.games += 1
        return play.decisions

    def kinds_not_made(self) -> list[str]:
        """Returns those of the author's kinds of move that were never made."""
        authors = [kind for kind in self._game.kinds if not hasattr(self._game.moves.get(kind), "is_the_kits")]
        return [kind for kind in authors if kind not in self._kinds]

    def cards_not_used(self, match: Seated) -> list[str]:
        return [card for card in match.cards if card not in self._cards]

    def statements_not_run(self) -> list[Statement]:
        """Returns the outermost statements of which no line has run. One that only raises an error is no rule."""
        found = []
        for file in filter(lambda file: Path(file).is_file(), self._lines_of_code):
            for node in self._not_run(ast.parse(Path(file).read_bytes()), file, is_in_function=False):
                is_one_line = node.lineno == node.end_lineno
                lines = f"line {node.lineno}" if is_one_line else f"lines {node.lineno}-{node.end_lineno}"
                found.append(Statement(f"{Path(file).name}, {lines}", ast.unparse(node).partition("\n")[0]))
        return found

    def _not_run(self, parent: ast.AST, file: str, is_in_function: bool) -> Iterator[ast.stmt]:
        for node in ast.iter_child_nodes(parent):
            if is_in_function and isinstance(node, ast.stmt) and not isinstance(node, _NO_RULE):
                lines = set(range(node.lineno, (node.end_lineno or node.lineno) + 1))
                if lines & self._lines_of_code[file] and not lines & self._lines_run[file] and not _is_text(node):
                    yield node
                    continue
            yield from self._not_run(node, file, is_in_function or isinstance(node, ast.FunctionDef))


@contextlib.contextmanager
def untraced() -> Iterator[None]:
    """Pauses `Reach.tracing` for work that plays no rule, which Python then runs twice as fast."""
    tracer = sys.gettrace()
    sys.settrace(None)
    try:
        yield
    finally:
        sys.settrace(tracer)


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _lines_of(code: CodeType) -> set[int]:
    return {line for _, _, line in code.co_lines() if line is not None}
