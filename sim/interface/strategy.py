"""The strategy interface, and a strategy with its parameters chosen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from sim.language.records import Int8, Int64, Record, fields_of
from sim.rules.columns import Number, Whole

MAX_PARAMS = 64  # The room for a script's parameters in the play loop's records.
MAX_WIDTH = 32  # The room for the moves that a search compares at its root.
Script = Callable[[Any, Any, Any, Any, Any], int]


class Params(Record):
    """Base of a script's parameters. Every field is a `float`, declared with `param`."""


@dataclass(frozen=True)
class Param:
    default: float
    low: float
    high: float
    about: str
    whole: bool
    tunable: bool

    def column(self, name: str) -> Number:
        if self.whole:
            return Whole(name, self.about, low=int(self.low), high=int(self.high))
        return Number(name, self.about, low=self.low, high=self.high)


def param(default: float, low: float, high: float, about: str, *, whole: bool = False, tunable: bool = True) -> Any:
    return Param(default, low, high, about, whole, tunable)


def params_of(cls: type[Params]) -> dict[str, Param]:
    declared = fields_of(cls)
    if len(declared) > MAX_PARAMS or any(f.dtype != float or not isinstance(f.note, Param) for f in declared):
        raise TypeError(f"{cls.__name__} takes up to {MAX_PARAMS} fields, each as `name: float = param(...)`")
    return {f.name: f.note for f in declared}


@dataclass(frozen=True, eq=False)
class Strategy:
    """A script `(state, rules, moves, params, stream) -> move`. Strategies may share one, with other defaults."""

    name: str
    about: str
    script: Script | None
    """None is uniformly random play."""
    params: type[Params] = Params
    defaults: Mapping[str, float] = field(default_factory=dict)

    def default_values(self) -> dict[str, float]:
        return {name: self.defaults.get(name, p.default) for name, p in params_of(self.params).items()}


class SearchParams(Params):
    budget: float = param(256, 2, 1_000_000, "Iterations for each decision", whole=True)
    width: float = param(4, 2, MAX_WIDTH, "How many of the script's favourite moves are tried", whole=True)
    horizon: float = param(0, 0, 100_000, "Decisions before a rollout is judged by standings; 0 is all", whole=True)
    margin: float = param(0.5, 0, 1, "How much the score margin counts against the bare win")
    caution: float = param(1.4, 0, 5, "Standard errors by which a move must beat the script's choice")
    grow: float = param(100, 1, 1_000_000, "Visits before a node grows children", whole=True)
    explore: float = param(0.5, 0, 10, "Weight of exploration inside the tree")


class Node(Record):
    """A node of a search tree. Links are positions in the thread's node array; 0 is none."""

    move: Int64
    reward: float  # the sum, for `actor`
    visits: int
    available: int  # the visits to its parent in which the move was legal
    child: int
    sibling: int
    actor: Int8


@dataclass(frozen=True)
class Search:
    """A compiled function that chooses moves with the help of a player's script, and how many nodes it needs."""

    address: Callable[[], int]
    values: Mapping[str, float]
    nodes: int


class Net(Protocol):
    """Plays in place of a player's script, which it may consult."""

    @property
    def looks_ahead(self) -> bool:
        """Whether it has a search of its own, which then gets the budget of the player's `search`."""

    def install(self, match: Any, entrant: Any) -> object:
        """Points the entrant at itself, for one thread. What it returns must be kept while the entrant plays."""


@dataclass(frozen=True)
class Player:
    """What sits in a seat. `label` names it in results."""

    label: str
    strategy: Strategy
    values: Mapping[str, float]
    by_character: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    search: Search | None = None
    forbidden: tuple[str, ...] = ()
    wanted: tuple[str, ...] = ()
    """Cards that it uses, or kinds of move that it makes, at every chance."""
    wanted_times: int = 0
    """If not 0, it gets a wanted card, or makes a wanted move, just so often."""
    file: str | None = None
    """The user's `.py` file that holds the script."""
    tuned_on: str | None = None
    """The digest of the rule set that the values were tuned on."""
    learned: Net | None = None

    @property
    def tree_search(self) -> Search | None:
        """The player's search, unless its net searches in its place."""
        return None if self.search and self.learned and self.learned.looks_ahead else self.search

    def values_for(self, character: str | None) -> dict[str, float]:
        chosen = {**self.values, **self.by_character.get(character or "", {})}
        return {name: chosen[name] for name in params_of(self.strategy.params)}


RANDOM_PLAYER = Player("random", Strategy("random", "", None), {})
"""For the core's own checks, which cannot ask `strategies` for one."""
