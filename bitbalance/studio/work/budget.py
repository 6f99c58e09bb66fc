"""How much the studio may spend on an answer."""

from dataclasses import dataclass
from typing import Any

from strategies.learned.choice import SKILLS


@dataclass(frozen=True)
class Budget:
    games: int | None = None
    threads: int | None = None

    @property
    def options(self) -> dict[str, Any]:
        return {"games": self.games, "threads": self.threads}

    @property
    def training(self) -> str | float:
        return 0.3 if self.games else "quick"

    def spec(self, strategy: str) -> str:
        return f"{strategy}:effort={self.training}" if strategy in SKILLS else strategy
