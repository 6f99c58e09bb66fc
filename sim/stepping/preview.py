"""What a move will do, as far as the seat that is to make it can know.

The move is tried in several worlds that the seat cannot tell apart, each with new luck, and never in the true state.
Only what comes out the same in all of them is told.
"""

import copy
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim.interface.scene import BoardView, Scene, Spot, SpotView
from sim.language.streams import stream_total
from sim.play.board_text import changed_spots, spots_of, title_of
from sim.stepping.certainties import Certainties
from sim.stepping.fields import Place, declared_fields
from sim.stepping.moment import Moment, agreed, conceals, has_redeal
from sim.stepping.turns import apply_until_next_turn

# The moves of one decision share so many trials, so the fewer they are, the more worlds each is tried in.
_TRIALS = 240
# With so few worlds, a result that fails one time in four is still taken for certain in 3% of previews.
_FEWEST_WORLDS = 12
_MOST_WORLDS = 48


@dataclass(frozen=True)
class Preview:
    """What a move does up to the next decision or the next turn, whichever comes first."""

    changes: tuple[str, ...] = ()
    """What it costs and gives, as short statements: the mover's own first, then the table's and the rivals'."""
    is_uncertain: bool = False
    """Whether it also does something to a player that depends on chance or on what is hidden."""
    uses_chance: bool = False
    """Whether it rolls or shuffles, so that a rare result may differ from what all the worlds had in common."""
    next_prompt: str = ""
    """The question that the mover is asked next, if the move leads straight to another of their choices."""
    spots: tuple[tuple[Spot, SpotView], ...] = ()
    """The cells and links that it changes, with what will lie there."""
    cards: frozenset[tuple[Place, str]] = frozenset()
    """The cards in sight that it may move or change, each as its zone and its name."""


@dataclass(frozen=True)
class _Trial:
    """A move as it went in one world."""

    state: Any
    scene: Scene
    used_chance: bool
    next_prompt: str


class Previewer:
    """Previews the moves of one moment, for the seat that is to move."""

    def __init__(self, moment: Moment) -> None:
        self._moment, self._game, self._match = moment, moment.game, moment.match
        self._seat = int(moment.state.active)
        self._worlds = min(_MOST_WORLDS, max(_FEWEST_WORLDS, _TRIALS // len(moment.play.legal())))
        self._world = functools.cache(self._world_and_scene)

    def preview(self, move: int) -> Preview:
        """Returns what a move will do. It is empty if the game's code fails, which making the move then reports."""
        if conceals(self._game) and not has_redeal(self._game):
            # With no redeal, every world holds the true secrets.
            return Preview()
        try:
            trials = self._trials(move)
        except TimeoutError:
            raise
        except Exception:
            return Preview()
        befores, afters = [self._world(number)[1] for number in range(len(trials))], [it.scene for it in trials]
        used_chance = any(trial.used_chance for trial in trials)
        certain = Certainties(befores, afters, self._seat, used_chance=used_chance, has_cards=bool(self._game.scene))
        board_lines, spots = _board_changes(befores, afters, self._named_spots(move))
        ends = agreed(trial.state.over for trial in trials)
        ending = ""
        if ends:
            # A win is promised only where nothing had to be guessed.
            ending = "you win the game" if len(trials) == 1 and self._has_won(trials[0].state) else "the game ends"
        return Preview(
            changes=tuple(filter(None, (*certain.statements(), *board_lines, ending))),
            is_uncertain=certain.is_incomplete or ends is None,
            uses_chance=used_chance,
            next_prompt=agreed(trial.next_prompt for trial in trials) or "",
            spots=tuple(spots),
            cards=frozenset(certain.cards_touched()),
        )

    def _trials(self, move: int) -> list[_Trial]:
        """Returns the move as it goes in each world. One is enough where nothing is hidden and no chance is used."""
        first = self._trial(0, move)
        if not (first.used_chance or conceals(self._game)):
            return [first]
        return [first, *(self._trial(number, move) for number in range(1, self._worlds))]

    def _trial(self, number: int, move: int) -> _Trial:
        world, _ = self._world(number)
        state, rules = world.clone(), self._match.rules
        turn_ended = apply_until_next_turn(self._game, state, rules, move)
        asks_again = not (turn_ended or state.over) and state.active == self._seat
        ask = self._game.prompt
        return _Trial(
            state=state,
            scene=self._scene(state),
            used_chance=stream_total(state) != stream_total(world),
            next_prompt=ask(state, rules, self._match.ruleset) if ask and asks_again else "",
        )

    def _world_and_scene(self, number: int) -> tuple[Any, Scene]:
        world = self._moment.world(self._seat, number)
        return world, self._scene(world)

    def _scene(self, state: Any) -> Scene:
        if self._game.scene:
            return self._game.scene(state, self._match.rules, self._match.ruleset, self._seat)
        return declared_fields(self._game, state, self._match.rules, self._seat)

    def _named_spots(self, move: int) -> Sequence[Spot]:
        return self._game.move_spots(self._world(0)[0], self._match.rules, self._match.ruleset, move)

    def _has_won(self, state: Any) -> bool:
        play = copy.copy(self._moment.play)
        play.state = state
        _, rows = play.result()
        return rows[self._seat].win == 1 and not self._game.is_for_score(len(rows))


def _board_changes(
    befores: Sequence[Scene], afters: Sequence[Scene], named: Sequence[Spot]
) -> tuple[list[str], list[tuple[Spot, SpotView]]]:
    """Returns lines for the boards, and the spots that change alike in every world.

    No line is given for a board on which only the spots that the move names change.
    """
    lines, spots = [], []
    for board in afters[0].boards:
        by_world = []
        for before, after in zip(befores, afters, strict=True):
            old, new = (_same_board(scene, board) for scene in (before, after))
            by_world.append(changed_spots(old, new) if new else {})
        certain = {spot: words for spot, words in by_world[0].items() if agreed(it.get(spot) for it in by_world)}
        if not certain.keys() <= set(named):
            lines.append(f"{title_of(board)}: {', '.join(certain.values())}")
        views = spots_of(board)
        spots += [(spot, views[spot]) for spot in certain if spot in views]
    return lines, spots


def _same_board(scene: Scene, board: BoardView) -> BoardView | None:
    return next((other for other in scene.boards if (other.name, other.owner) == (board.name, board.owner)), None)
