"""All that the studio holds for one game. Every tab that shows the game shares it."""

import hashlib
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import platformdirs

import bitbalance
from bitbalance.studio.rules.desk import Desk
from bitbalance.studio.rules.figures import Figures
from bitbalance.studio.rules.suggestion import Suggestion
from bitbalance.studio.shelf import Shelf
from bitbalance.studio.table import Table
from bitbalance.studio.work.budget import Budget
from experiments.live import GameInProgress
from experiments.planning.flags import Location
from experiments.planning.options import Options
from sim.catalog import is_file
from sim.support.errors import pick

_OWN_GAME = "yours"
_SECONDS_UNSEEN = 5.0


class Bench:
    def __init__(self, source: str, budget: Budget) -> None:
        name = f"{Path(source).stem}-{hashlib.sha256(source.encode(errors='replace')).hexdigest()[:8]}"
        home = Path(platformdirs.user_state_dir("bitbalance"), "studio", name)
        self.desk = desk = Desk(source, home)
        self.figures, self.suggestion = Figures(desk, budget), Suggestion(desk, budget)
        self.shelf, self.table = Shelf(desk, home, budget), Table(desk, budget)
        self.last_seen = time.monotonic()
        self.parts: dict[str, Callable[[], Any]] = {
            "rules": desk.shown,
            "figures": self.figures.shown,
            "suggestion": self.suggestion.shown,
            "table": self.table.shown,
            "shelf": self.shelf.shown,
        }
        self.actions: dict[str, dict[str, Callable[..., Any]]] = {
            "rules": _named(desk.edit, desk.add_row, desk.remove_row, desk.revert, desk.revert_all, desk.undo)
            | _named(desk.redo, desk.choose, desk.nearby_files, desk.follow, desk.drop_file),
            "suggestion": _named(self.suggestion.start, self.suggestion.cancel, self.suggestion.apply),
            "table": _named(self.table.start, self.table.play, self.table.undo, self.table.hint, self.table.leave)
            | _named(self.table.step, self.open_stored, self.open_exhibit),
            "shelf": _named(self.shelf.start, self.shelf.cancel, self.shelf.resume, self.shelf.details),
        }

    def open_stored(self, report: str, run: str, number: int) -> None:
        folder = self.shelf.run_folder(report, run)

        def find() -> tuple[GameInProgress, str]:
            replay = bitbalance.replay(folder, number)
            return replay.at(replay.decisions), "" if replay.matches else replay.lines[0]

        self.table.watch(f"Game {number} of {report}.", 0, find)

    def open_exhibit(self, report: str, finding: int, place: int) -> None:
        words, exhibit = self.shelf.exhibit(report, finding, place)
        title = f"{words} Watch Seat {exhibit.seat + 1} in this game of {' and '.join(exhibit.plan.labels)}."
        self.table.watch(title, exhibit.seat, lambda: (exhibit.played(), ""))

    def close(self) -> None:
        self.figures.rest()
        self.suggestion.cancel()
        self.shelf.cancel()
        self.table.leave()


def _named(*methods: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    return {method.__name__: method for method in methods}


class Benches:
    """The built-in games, and the one on the command line. The page chooses among these, and names no file."""

    def __init__(self, game: Location | None, rules: Sequence[Path], budget: Budget) -> None:
        self._budget, self._lock = budget, threading.Lock()
        self._open: dict[str, Bench] = {}
        self._games = {row["name"]: row | {"source": row["name"]} for row in bitbalance.games().summary["games"]}
        self._first = None
        if game is not None:
            view, source = bitbalance.view_rules(game, rules=rules), Options(game).source
            self._first = _OWN_GAME if is_file(source) else source
            counts = f"{view.player_counts[0]}-{view.player_counts[-1]}"
            entry = {"name": self._first, "title": view.title, "about": view.about, "players": counts}
            self._games = {self._first: entry | {"source": source}} | self._games
            if rules:
                self.open(self._first).desk.use_files(rules)

    def listing(self) -> dict[str, Any]:
        games = [{key: game[key] for key in ("name", "title", "about", "players")} for game in self._games.values()]
        return {"games": games, "first": self._first}

    def open(self, name: str) -> Bench:
        with self._lock:
            name = pick(name, self._games, "game")
            if name not in self._open:
                self._open[name] = Bench(self._games[name]["source"], self._budget)
            self._open[name].last_seen = now = time.monotonic()
            unseen = [bench for bench in self._open.values() if now - bench.last_seen > _SECONDS_UNSEEN]
        for bench in unseen:
            bench.figures.rest()
        return self._open[name]

    def close(self) -> None:
        for bench in list(self._open.values()):
            bench.close()
