"""Joins the three screens of one game, and lists what the page may read and do."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

import platformdirs

import bitbalance
from bitbalance.studio.play.live_game import LiveGame
from bitbalance.studio.play.replay import ReplayViewer
from bitbalance.studio.play.saved_game import SavedGame
from bitbalance.studio.results.screen import ResultsScreen
from bitbalance.studio.rules.editor import Editor
from bitbalance.studio.rules.suggestion import PatchSuggester
from bitbalance.studio.rules.win_rates import WinRates
from bitbalance.studio.saved import SavedFile
from bitbalance.studio.work.budget import Budget
from experiments.interactive.live import GameInProgress
from sim.catalog import is_file

Action = Callable[..., object]
"""A method that the page may call by its name. Its annotations check the request, and its result is sent as JSON."""


class Workspace:
    """Holds all that the studio knows of one game. Every browser tab that shows the game shares it."""

    def __init__(self, source: str, budget: Budget) -> None:
        """`source` is the name of a built-in game or the path of a game's file."""
        state_folder = _state_folder(source)
        self.editor = editor = Editor(source, state_folder)
        self.win_rates = WinRates(editor, budget)
        self.suggester = suggester = PatchSuggester(editor, budget)
        self.results = results = ResultsScreen(editor, state_folder, budget)
        self.live_game = game = LiveGame(editor, budget, SavedFile(state_folder / "game.json", SavedGame))
        self.replay = ReplayViewer()
        self.last_seen = time.monotonic()
        """When a page last asked for anything of this game."""

        # The keys of both tables are parts of the addresses that the page uses.
        self.views: dict[str, Callable[[], object]] = {
            "rules": editor.view,
            "figures": self.win_rates.view,
            "suggestion": suggester.view,
            "table": game.view,
            "replay": self.replay.view,
            "results": results.view,
        }
        self.actions: dict[str, dict[str, Action]] = {
            "rules": _by_name(
                editor.edit,
                editor.add_row,
                editor.remove_row,
                editor.revert,
                editor.revert_all,
                editor.undo,
                editor.redo,
                editor.choose,
                editor.nearby_files,
                editor.follow,
                editor.drop_file,
            ),
            "suggestion": _by_name(suggester.start, suggester.cancel, suggester.apply),
            "table": _by_name(game.start, game.pick, game.play, game.undo, game.hint, game.leave),
            "replay": _by_name(self.open_stored, self.open_example, self.replay.step, self.replay.leave),
            "results": _by_name(results.start, results.cancel, results.resume, results.details),
        }

    def open_stored(self, report: str, run: str, number: int) -> None:
        """Opens one game of a stored run in the replay viewer."""
        self._open(f"Game {number} of {report}.", self.results.run_folder(report, run), number)

    def open_example(self, report: str, finding: int, place: int) -> None:
        """Opens one of the example games of a report's finding in the replay viewer."""
        text, game = self.results.example(report, finding, place)
        title = f"{text} Game {game.number}: {game.about.removesuffix('.')}."
        self._open(title, self.results.run_folder(report, game.run), game.number, game.seat)

    def _open(self, title: str, run_folder: Path, number: int, seat: int = 0) -> None:
        # The run may have been played before the game's file was moved here.
        game_file = self.editor.source if is_file(self.editor.source) else None

        def load() -> tuple[GameInProgress, str]:
            replay = bitbalance.replay(run_folder, number, game=game_file)
            warning = "" if replay.matches else replay.lines[0]
            return replay.at(replay.decisions), warning

        self.replay.open(title, seat, load)

    def close(self) -> None:
        """Stops all work. What is saved stays saved."""
        self.win_rates.pause()
        self.suggester.cancel()
        self.results.cancel()
        self.live_game.close()
        self.replay.close()


def _state_folder(source: str) -> Path:
    """Returns where a game's edits and game in progress are saved. A hash tells two files of one name apart."""
    source_hash = hashlib.sha256(source.encode(errors="replace")).hexdigest()[:8]
    return Path(platformdirs.user_state_dir("bitbalance"), "studio", f"{Path(source).stem}-{source_hash}")


def _by_name(*methods: Action) -> dict[str, Action]:
    return {method.__name__: method for method in methods}
