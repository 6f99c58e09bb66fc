"""The strategy interface, and a strategy with its parameters chosen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sim.records import Record, fields_of
from sim.rules.columns import Number, Whole

MAX_PARAMS = 64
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


@dataclass(frozen=True)
class Search:
    """A compiled function that chooses moves with a player's script, and the node array it needs."""

    address: Callable[[], int]
    values: Mapping[str, float]
    scratch_words: int


@dataclass(frozen=True)
class Player:
    """What sits in a seat. `label` names it in results."""

    label: str
    strategy: Strategy
    values: Mapping[str, float]
    by_character: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    search: Search | None = None
    forbidden: tuple[str, ...] = ()

    def values_for(self, character: str | None) -> dict[str, float]:
        chosen = {**self.values, **self.by_character.get(character or "", {})}
        return {name: chosen[name] for name in params_of(self.strategy.params)}
