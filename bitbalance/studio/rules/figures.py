"""The win rates beside the grid: quick ones before and after the edits, and then the panel's verdict."""

import threading
import time
from typing import Any

from bitbalance.studio.rules.desk import Desk, Rules
from bitbalance.studio.work import jobs
from bitbalance.studio.work.worker import FAILED, Worker

_MOST_KEPT = 200
_SECONDS_BEFORE_SECOND_LOOK = 3.0


class Figures:
    """Work starts when the page looks, and only ever for the rules as they then stand."""

    def __init__(self, desk: Desk, threads: int | None) -> None:
        self._desk, self._threads, self._lock = desk, threads, threading.Lock()
        self._quick, self._slow = Worker(stays_warm=True), Worker()
        self._known: dict[str, dict[str, Any]] = {}
        """By what was played, so that an undo finds its figures again."""
        self._code: object = None
        self._wanted: object = None
        self._since, self._has_looked_again = 0.0, False
        self._unedited = self._last_saved = ""

    def shown(self) -> dict[str, Any]:
        with self._lock:
            rules = self._desk.rules
            if rules.code != self._code:
                self._code, self._wanted = rules.code, None
                self._quick.stop()
                self._known.clear()
            if rules.base.digest != self._unedited:
                self._last_saved, self._unedited = self._unedited, rules.base.digest
            if not rules.edited:
                self._halt()
                return {"is_paused": True}
            return self._figures(rules, rules.edited.digest)

    def _figures(self, rules: Rules, digest: str) -> dict[str, Any]:
        before, after, earlier = (_key(rules, d, rules.strategy) for d in (self._unedited, digest, self._last_saved))
        panel = _key(rules, digest, "the panel")
        if self._wanted != (before, after):
            self._wanted, self._since, self._has_looked_again = (before, after), time.monotonic(), False
            self._slow.stop()
            self._start_quick(rules, {before: False, after: before != after})
        quick = self._quick.job
        is_settled = time.monotonic() - self._since > _SECONDS_BEFORE_SECOND_LOOK
        if is_settled and after in self._known and not self._has_looked_again:
            self._has_looked_again = True
            if panel not in self._known and not (quick and quick.state == FAILED):
                self._slow.start(jobs.second_look, self._keep, key=panel, options=self._options(rules, True))
        slow = self._slow.job if self._has_looked_again and panel not in self._known else None
        return {
            "digest": digest,
            "strategy": rules.strategy,
            "players": rules.base.players,
            "adaptation": "fixed",
            "since": "edits" if before != after else "save" if earlier in self._known else None,
            "before": self._known.get(before if before != after else earlier),
            "after": self._known.get(after),
            "panel": self._known.get(panel),
            "quick": quick and quick.shown(),
            "slow": slow and slow.shown(),
        }

    def _options(self, rules: Rules, is_edited: bool) -> dict[str, Any]:
        return rules.options(edited=is_edited) | {"threads": self._threads}

    def _start_quick(self, rules: Rules, is_edited: dict[str, bool]) -> None:
        sides = {
            key: self._options(rules, edited) | {"strategy": rules.strategy}
            for key, edited in reversed(is_edited.items())
            if not self._known.get(key, {}).get("is_final")
        }
        self._quick.start(jobs.rates, self._keep, sides=sides)

    def _keep(self, found: tuple[str, dict[str, Any]]) -> None:
        """Work that is taken up again starts from the first game, so its figures wait until they are sharper."""
        key, figures = found
        old = self._known.get(key, figures)
        self._known[key] = figures if figures["games"] >= old["games"] else old | {"is_final": figures["is_final"]}
        if len(self._known) > _MOST_KEPT:
            self._known.pop(next(iter(self._known)), None)

    def _halt(self) -> None:
        self._wanted = None
        self._slow.stop()
        if self._quick.is_busy:
            self._quick.start(jobs.rates, self._keep, sides={})

    def rest(self) -> None:
        """While no page shows this game."""
        with self._lock:
            self._quick.stop()
            self._halt()


def _key(rules: Rules, digest: str, who: str) -> str:
    return f"{digest} {rules.base.players} {who}"
