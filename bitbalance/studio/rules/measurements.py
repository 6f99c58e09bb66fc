"""Remembers the win rates and verdicts that have been measured, so that an undo finds them again at once."""

from dataclasses import dataclass, replace

from bitbalance.studio.work.jobs import Measurement

PANEL = "the panel"
"""Stands in place of a strategy in the key of the panel's verdicts."""
_MAX_KEPT = 200
"""Beyond this many measurements, the oldest is forgotten."""


@dataclass(frozen=True)
class MeasurementKey:
    """Says what was played, and by whom."""

    digest: str
    players: int
    strategy: str
    adapted: bool = False
    """Whether the learned players were first trained on these rules."""

    def __str__(self) -> str:
        """Returns the key as it travels to a worker and back."""
        suffix = ", adapted" if self.adapted else ""
        return f"{self.digest} {self.players} {self.strategy}{suffix}"


class MeasurementCache:
    """Holds the most precise measurement so far for each key."""

    def __init__(self) -> None:
        self._by_key: dict[str, Measurement] = {}

    def __contains__(self, key: MeasurementKey) -> bool:
        return str(key) in self._by_key

    def get(self, key: MeasurementKey) -> Measurement | None:
        """Returns a key's measurement. Players that were trained on these very rules count as adapted too."""
        unadapted = self._by_key.get(str(replace(key, adapted=False)))
        if unadapted and unadapted.get("has_adapted"):
            return unadapted
        return self._by_key.get(str(key))

    def needs_games(self, key: MeasurementKey) -> bool:
        """Says whether a job should measure this key. One that another key's measurement stands for needs none."""
        measurement = self.get(key)
        if measurement is None:
            return True
        return key in self and not measurement["is_final"]

    def add(self, key: str, measurement: Measurement) -> bool:
        """Keeps a worker's result and returns True, or returns False if it is of other rules than its key says.

        That happens when a file is saved before the worker reads it.
        """
        if not key.startswith(f"{measurement['digest']} "):
            return False
        earlier = self._by_key.get(key)
        if earlier and earlier["games"] > measurement["games"]:
            # A job that is started again begins with the first game, so its figures wait until they are more precise.
            measurement = {**earlier, "is_final": measurement["is_final"]}
        self._by_key[key] = measurement
        if len(self._by_key) > _MAX_KEPT:
            self._by_key.pop(next(iter(self._by_key)), None)
        return True
