"""A game in which the user has one seat and bots have the others."""

import itertools
import random
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import pydantic

import bitbalance
from bitbalance.studio.play.moves import move_views
from bitbalance.studio.play.saved_game import GameSetup, SavedGame
from bitbalance.studio.play.session import BackgroundTask, PlaySession, new_turn_id
from bitbalance.studio.play.views import DraftView, GameView, PlayView, draft_view, seat_view
from bitbalance.studio.rules.editor import Editor
from bitbalance.studio.rules.files import FileStamps
from bitbalance.studio.saved import SavedFile
from bitbalance.studio.work.budget import Budget
from experiments.interactive.draft import CharacterDraft
from experiments.interactive.live import GameInProgress
from experiments.planning.flags import whole_number
from sim.stepping.preview import Preview
from sim.support.errors import InputError, pick
from strategies.learned.choice import LEARNED, SKILLS

_SEED_BITS = 53
"""JavaScript holds a whole number of this size exactly."""
_RANDOM_DEALS = 10**9
"""A random deal's number is below this, so that it is easy to type again."""
_SECONDS_BETWEEN_PREVIEWS = 1.0
"""The moves are shown after this long at the latest, with the previews that are ready by then."""
_GETTING_LEARNED = "Getting the learned player ready. If it is new to this game it is trained first, for some minutes"


@dataclass(frozen=True)
class _LivePosition:
    """One position of the game. Threads share it, so a move is always made on a copy of `game`."""

    game: GameInProgress
    seat: int
    """The user's seat."""
    setup: GameSetup
    undo_points: tuple[int, ...] = ()
    """How many moves had been made before each of the user's."""
    turn: int = field(default_factory=new_turn_id)

    def followed_by(self, game: GameInProgress, undo_points: tuple[int, ...]) -> "_LivePosition":
        """Returns the next position to show."""
        return replace(self, game=game, undo_points=undo_points, turn=new_turn_id())

    @property
    def is_users_move(self) -> bool:
        return self.game.active == self.seat

    def view(self, previews: Sequence[Preview]) -> GameView:
        """Returns the position as the user may see it. The moves of a bot are not listed."""
        view = seat_view(self.game, self.seat, self.turn)
        if self.is_users_move:
            view["moves"] = move_views(self.game.view(self.seat), self.game.moves, previews)
            view["prompt"] = self.game.prompt
        if self.game.over:
            view["deal"] = self.game.plan.seed
        view["can_undo"] = bool(self.undo_points)
        view["opponent"] = self.setup.opponent
        view["digest"] = self.setup.digest
        view["rules"] = self.setup.rules
        return view


@dataclass(frozen=True)
class _WaitingPick:
    """A draft of characters that waits for the user's pick."""

    draft: CharacterDraft
    view: DraftView
    begin: Callable[[BackgroundTask, list[str]], None]
    """Begins the game with every seat's character."""


class LiveGame(PlaySession[_LivePosition]):
    """Plays one game against bots, and saves it so that it goes on after a restart.

    The bots think in a background task, which stops at its next move once a newer task has started.
    """

    def __init__(self, editor: Editor, budget: Budget, saved: SavedFile[SavedGame]) -> None:
        super().__init__()
        self._editor = editor
        self._budget = budget
        self._saved = saved
        self._code_stamps: FileStamps | None = None
        """Identifies the game's code as it was when the game in progress began."""
        self._stored_plan: dict[str, Any] | None = None
        """The game's plan as it is saved, taken before its files could change."""
        self._waiting_pick: _WaitingPick | None = None
        self._last_deal: int | None = None
        last_game = saved.read()
        if last_game.plan:
            self._resume(last_game)

    def view(self) -> PlayView:
        """Returns the position, or else the draft of characters or the number of the last deal."""
        view = super().view()
        with self._lock:
            if self._waiting_pick:
                view["draft"] = self._waiting_pick.view
            elif self._task is None and self._last_deal is not None:
                view["last_deal"] = self._last_deal
        return view

    def start(
        self,
        opponent: str,
        seat: int = 0,
        character: str | None = None,
        deal: Annotated[int, pydantic.Field(ge=0, lt=2**_SEED_BITS)] | None = None,
    ) -> None:
        """Starts a game under the edited rules. `deal` is its seed, which is random by default.

        Where the characters are drafted and the user has named none, the game begins with `pick`.
        """
        rules = self._editor.rules
        playable = rules.playable()
        seed = secrets.randbelow(_RANDOM_DEALS) if deal is None else deal
        seat = whole_number("seat", seat, 0, playable.players - 1)
        opponent = pick(opponent, rules.strategies, "opponent")
        setup = GameSetup(opponent=opponent, digest=playable.digest, rules=rules.in_words())
        characters: list[str] = []
        if character:
            chosen = pick(character, playable.characters, "character")
            characters = _characters_up_to(seat, chosen, playable.characters, seed)

        def begin_with(task: BackgroundTask, picked: list[str]) -> None:
            game = bitbalance.start(**rules.options(), seed=seed, character=picked)
            self._begin(task, _LivePosition(game, seat, setup))

        def deal_and_begin(task: BackgroundTask) -> None:
            game = bitbalance.start(**rules.options(), seed=seed, character=characters)
            if opponent in SKILLS:
                task.status = _GETTING_LEARNED
            draft = None if characters else game.draft(seat, self._budget.spec(opponent))
            if draft is None:
                self._begin(task, _LivePosition(game, seat, setup))
                return
            waiting = _WaitingPick(draft, draft_view(game, draft, new_turn_id()), begin_with)
            with self._lock:
                if task is self._task:
                    self._waiting_pick = waiting

        with self._lock:
            if self._state and not self._state.game.over:
                raise InputError("A game is in progress, perhaps from another tab. Leave it before you start another.")
            self.leave()
            self._code_stamps = rules.code_stamps
            task = self._start_task("Setting the table", deal_and_begin)
        task.wait_briefly()

    def pick(self, turn: int, character: str) -> None:
        """Takes one of the characters that the draft offers, lets the other bots pick, and begins the game."""
        with self._lock:
            waiting = self._waiting_pick
            if waiting is None or waiting.view["turn"] != turn:
                raise InputError("The draft has moved on, perhaps in another tab. This is how it stands now.")
            characters = waiting.draft.finished_with(pick(character, waiting.draft.offer, "character"))
            self._waiting_pick = None
            task = self._start_task("Setting the table", lambda task: waiting.begin(task, characters))
        task.wait_briefly()

    def play(self, turn: int, move: int) -> None:
        """Makes the user's move, given by its place in the list that the page shows, and lets the bots answer."""
        with self._lock:
            position = self._position_at(turn)
            game = position.game.copy()
            chosen = game.moves[whole_number("move", move, 0, len(game.moves) - 1)]
            undo_points = (*position.undo_points, position.game.decisions)

            def move_and_answer(task: BackgroundTask) -> None:
                game.play(chosen)
                self._let_bots_move(task, position.followed_by(game, undo_points))

            if self._game_view:
                self._game_view = {**self._game_view, "moves": [], "hint": None}
            task = self._start_task("Playing", move_and_answer)
        task.wait_briefly()

    def undo(self) -> None:
        """Goes back to before the user's last move."""
        with self._lock:
            position = self._state
            if position is None or not position.undo_points:
                raise InputError("There is no move to take back.")
            game = position.game.copy()
            game.undo(game.decisions - position.undo_points[-1])
            earlier = position.followed_by(game, position.undo_points[:-1])
            task = self._start_task("Taking the move back", lambda task: self._show(task, earlier))
        task.wait_briefly()

    def hint(self, turn: int) -> None:
        """Adds the learned player's opinion of each move to the view."""
        if self._has_old_code():
            raise InputError("The game's code has been saved since this game began. Hints need a new game.")
        with self._lock:
            position = self._position_at(turn)

            def rate_moves(task: BackgroundTask) -> None:
                task.status = _GETTING_LEARNED
                position.game.load_bot(self._budget.spec(LEARNED))
                task.status = "Thinking about your move"
                shortfalls = dict(position.game.preferences(self._budget.spec(LEARNED)))
                self._show(task, position, hint=[shortfalls[move] for move in position.game.moves])

            task = self._start_task("Thinking about your move", rate_moves)
        task.wait_briefly()

    def leave(self) -> None:
        """Discards the game, and its saved copy too."""
        with self._lock:
            if self._state:
                self._last_deal = self._state.game.plan.seed
            self.close()
            self._saved.replace(SavedGame())

    def close(self) -> None:
        """Stops the bots. A saved game stays saved."""
        with self._lock:
            super().close()
            self._waiting_pick = None
            self._code_stamps = None

    def _has_old_code(self) -> bool:
        return self._code_stamps is not None and self._code_stamps != self._editor.rules.code_stamps

    def _position_at(self, turn: int) -> _LivePosition:
        """Returns the current position, provided that the page was showing it and the user is to move."""
        if not (self._state and self._state.turn == turn and self._state.is_users_move):
            raise InputError("The game has moved on, perhaps in another tab. This is how it stands now.")
        return self._state

    def _resume(self, saved: SavedGame) -> None:
        """Takes up the game that an earlier studio has saved."""

        def replay_and_begin(task: BackgroundTask) -> None:
            game = saved.replayed(self._editor.source)
            self._begin(task, _LivePosition(game, saved.seat, saved.about, saved.undo_points))

        self._code_stamps = self._editor.rules.code_stamps
        self._start_task("Setting up your last game", replay_and_begin)

    def _begin(self, task: BackgroundTask, position: _LivePosition) -> None:
        """Reads all that the game needs from its files, which may be edited later, and plays up to the user's move."""
        stored_plan = dict(position.game.plan.stored)
        position.game.load_bot(self._budget.spec(position.setup.opponent))
        with self._lock:
            if task is self._task:
                self._stored_plan = stored_plan
        self._let_bots_move(task, position)

    def _let_bots_move(self, task: BackgroundTask, position: _LivePosition) -> None:
        """Shows the position after each move, until the user is to move, the game is over or the task out of date."""
        while self._show(task, position):
            seat = position.game.active
            if seat is None or position.is_users_move:
                return
            task.status = f"Seat {seat + 1} is thinking"
            game = position.game.copy()
            game.advance(self._budget.spec(position.setup.opponent))
            position = position.followed_by(game, position.undo_points)

    def _show(self, task: BackgroundTask, position: _LivePosition, hint: list[float] | None = None) -> bool:
        """Publishes and saves a position and returns True, or returns False if the task is out of date.

        If the user's moves take long to preview, the position is published on the way, and can be played on at once.
        """
        previews: list[Preview] = []

        def publish() -> bool:
            view = position.view(previews)
            if hint is not None:
                view["hint"] = hint
            with self._lock:
                is_current = self._publish(task, position, view)
                if is_current:
                    self._save(position)
                return is_current

        due = time.monotonic() + _SECONDS_BETWEEN_PREVIEWS
        for move in position.game.moves if position.is_users_move else ():
            previews.append(move.preview)
            if time.monotonic() > due:
                task.status = "Working out what each move does"
                if not publish():
                    return False
                due = time.monotonic() + _SECONDS_BETWEEN_PREVIEWS
        return publish()

    def _save(self, position: _LivePosition) -> None:
        """Saves the game whenever the user is to move, and forgets it once it is over."""
        if position.game.over:
            self._saved.replace(SavedGame())
        elif position.is_users_move:
            saved = SavedGame(
                plan=self._stored_plan,
                moves=list(position.game.position().moves),
                seat=position.seat,
                about=position.setup,
                undo_points=position.undo_points,
            )
            self._saved.replace(saved)


def _characters_up_to(seat: int, chosen: str, characters: list[str], seed: int) -> list[str]:
    """Returns random characters for the seats before the user's, then the chosen one, as `start` fills seats."""
    others = [name for name in characters if name != chosen] or [chosen]
    random.Random(seed).shuffle(others)
    return [*itertools.islice(itertools.cycle(others), seat), chosen]
