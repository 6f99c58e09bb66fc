"""A game in words, by a narrator who sees everything."""

from collections.abc import Iterator, Sequence
from typing import Any

from sim.interface.game import NO_CHARACTER, Step
from sim.play.board_text import board_lines, changed_spots, title_of
from sim.play.boards import boards_of
from sim.play.labels import label_of
from sim.play.playthrough import Playthrough
from sim.play.seated import Seated

# The boards are shown again after this many moves at the soonest.
_FEWEST_MOVES_BETWEEN_BOARDS = 10
# In a long game the gap grows to this share of the moves so far, so a thousand moves show them about fifteen times.
_GAP_BETWEEN_BOARDS = 0.3
# A large board waits until there are this many lines of narration for each of its own.
_NARRATION_PER_BOARD_LINE = 2


def seat_names(match: Seated) -> list[str]:
    return [f"Seat {seat + 1}" for seat in range(len(match.players))]


def tell(match: Seated, number: int, moves: Sequence[int] | None = None) -> Iterator[str]:
    """Yields the game in words. Without `moves`, the players choose theirs as Python."""
    return tell_to_end(Playthrough(match, number), moves)


def tell_to_end(
    play: Playthrough, moves: Sequence[int] | None = None, *, numbered: bool = False, with_players: bool = True
) -> Iterator[str]:
    """Yields the rest of a game in words. Its boards are shown at the start, between turns now and then, and last."""
    yield from opening(play)
    boards = _BoardTeller(play)
    yield from boards.changed()
    given = iter(moves or ())
    while play.running:
        before = play.state.clone()
        move = play.choose() if moves is None else int(next(given, -1))
        play.apply(move)
        lines = list(narration(play, before, move))
        # What the move did to the boards comes first, since the rest may run on into the next turn.
        for line in (*lines[:1], *boards.changes_by(before, move), *lines[1:]):
            boards.lines_since += 1
            yield f"[{play.decisions}] {line}" if numbered else line
        if play.running and play.state.active != before.active:
            yield from boards.if_due()
    yield from boards.changed()
    yield from result_lines(play, with_players=with_players)


class _BoardTeller:
    """Shows the boards of a game as text, each only if it has changed since it was last shown."""

    def __init__(self, play: Playthrough) -> None:
        self._play = play
        self._shown: dict[str, list[str]] = {}
        self._next_move = 0
        self._boards = boards_of(play)
        """As they stood after the last move."""
        self.lines_since = 0
        """How many lines of narration have followed the last showing."""

    def changes_by(self, before: Any, move: int) -> list[str]:
        """Returns a line for each board on which the move just made has changed more than the spots that it names."""
        if not self._boards:
            return []
        play, old = self._play, {(board.name, board.owner): board for board in self._boards}
        self._boards = boards_of(play)
        named = set(play.game.move_spots(before, play.rules, play.match.ruleset, move))
        lines = []
        for board in self._boards:
            changed = changed_spots(old.get((board.name, board.owner)), board)
            if not changed.keys() <= named:
                where = f"the {board.name}" if board.owner is None else title_of(board)
                lines.append(f"  On {where}: {', '.join(changed.values())}.")
        return lines

    def changed(self) -> list[str]:
        """Returns the boards that have changed."""
        return self._show(self._unshown())

    def if_due(self) -> list[str]:
        """Returns the boards that have changed, provided that enough has happened since the last showing."""
        if self._play.decisions < self._next_move:
            return []
        unshown = self._unshown()
        if self.lines_since < _NARRATION_PER_BOARD_LINE * sum(map(len, unshown.values())):
            return []
        return self._show(unshown)

    def _unshown(self) -> dict[str, list[str]]:
        texts = {title_of(board): board_lines(board) for board in boards_of(self._play)}
        return {title: lines for title, lines in texts.items() if lines != self._shown.get(title)}

    def _show(self, texts: dict[str, list[str]]) -> list[str]:
        moves = self._play.decisions
        self._next_move = moves + max(_FEWEST_MOVES_BETWEEN_BOARDS, int(_GAP_BETWEEN_BOARDS * moves))
        self._shown |= texts
        self.lines_since = 0
        told = []
        for title, lines in texts.items():
            told += [f"    [{title}]", *(f"      {line}" for line in lines)]
        return told


def opening(play: Playthrough) -> Iterator[str]:
    if play.match.origin:
        yield f"The game goes on after move {play.match.origin.decisions}."
    else:
        yield from narration(play, play.state, None)


def narration(play: Playthrough, before: Any, move: int | None) -> Iterator[str]:
    """Yields the narration of the move that `play` has just made, or of the set-up."""
    match, names = play.match, seat_names(play.match)
    if match.game.narrate:
        yield from match.game.narrate(Step(before, play.state, move, play.events, play.rules, match.ruleset, names))
        return
    if move is not None:
        number = "" if match.game.label else f" ({move})"
        yield f"{names[before.active]}: {label_of(match, before, move)}{number}"
    for event in play.events:
        yield "  " + " ".join(map(str, event))


def result_lines(play: Playthrough, *, with_players: bool) -> Iterator[str]:
    match, (game_row, rows) = play.match, play.result()
    is_for_score = match.game.is_for_score(len(rows))
    for seat, (name, row) in enumerate(zip(seat_names(match), rows, strict=True)):
        notes = [play.player(seat).label] if with_players else []
        notes += [] if row.character == NO_CHARACTER else [match.cast.names[row.character]]
        notes += [match.game.team_names[row.own_side]] if match.game.teams else []
        verdict = "" if is_for_score or not row.win else " and wins" if row.win == 1 else " and shares the win"
        who = f"{name} ({', '.join(notes)})" if notes else name
        yield f"{who} scores {row.score:.15g}{verdict}."
    if game_row.capped:
        yield "The game hit its cap."
    elif not any(row.win for row in rows):
        yield "The game is lost."
